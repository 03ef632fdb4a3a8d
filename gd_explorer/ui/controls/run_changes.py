"""What else changes in a run when its optimizer is chosen, and where a random start is."""

import numpy as np
from msgspec.structs import replace

from gd_explorer.analysis.model_changes import following
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import round_down, round_to
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import before_first_step
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.rates import is_usable_rate
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import Run
from gd_explorer.scene.stretches import last_settings

STOCHASTIC = "stochastic"  # offered among the optimizers, though it is plain descent with a batch size
PLAIN = Run().optimizer


def method_of(solution: Solution) -> str:
    """The chosen run's optimizer, or STOCHASTIC."""
    run = last_settings(solution.scene.run)
    return STOCHASTIC if run.optimizer == PLAIN and run.batch_size else run.optimizer


def with_method(solution: Solution, method: str) -> Changes:
    """The rate stays, but for Newton's method: there it is a share of a whole step, and means something else."""
    if method == method_of(solution):
        return {}
    name = PLAIN if method == STOCHASTIC else method
    run = last_settings(solution.scene.run)
    own_limit = OPTIMIZERS[name].own_limit
    changes: Changes = {}
    if method == STOCHASTIC:
        changes["run.batch_size"] = run.batch_size or 1
    elif method == PLAIN or own_limit or not OPTIMIZERS[name].has_rate:
        changes["run.batch_size"] = 0
    if own_limit:
        changes["run.learning_rate"] = own_limit / 2
    elif OPTIMIZERS[run.optimizer].own_limit:
        changes["run.learning_rate"] = _safe_rate(solution.objective, replace(run, optimizer=name))
    return changes | following("run.optimizer", solution, name)


def _safe_rate(objective: Objective, run: Run) -> float:
    """A rate that makes good progress, found without taking a step."""
    at_start = before_first_step(objective, run)
    if at_start.optimizer.adaptive:
        rate = at_start.adaptive_rate
    elif objective.formula:
        rate = objective.formula.rate
    else:
        rate = at_start.stable_below / 4
    return round_down(rate) if is_usable_rate(rate) else Run().learning_rate


def random_start(objective: Objective, random: np.random.Generator) -> Changes:
    """Every run starts there, so that a race stays fair."""
    if objective.formula:
        lows, highs = np.transpose(objective.formula.box)
        tried = (_rounded(random.uniform(lows, highs, size=len(lows))) for _attempt in range(200))
        defined = (point for point in tried if objective.is_defined_at(point))
        theta = next(defined, np.array(objective.formula.start))
    elif objective.classifies:
        theta = _random_boundary(objective, random)
    else:
        theta = _as_far_as_zeros(objective, random)
    return {"every_run.start": objective.start_at(theta), "view.step": 0}


def _as_far_as_zeros(objective: Objective, random: np.random.Generator) -> Array:
    """A fit about as bad as that of all zeros, in any direction. Whitening makes that the same in all units."""
    surface = objective.surface("whiten")
    distance = np.linalg.norm(surface.from_data(np.zeros(objective.parameters)) - surface.optimum) or 1.0
    direction = random.normal(size=objective.parameters)
    offset = distance * random.uniform(0.5, 1.0) * direction / np.linalg.norm(direction)
    theta = surface.to_data(surface.optimum + offset)
    rounded = _rounded(theta)
    drift = np.linalg.norm(surface.from_data(rounded) - surface.from_data(theta))
    return rounded if drift < 0.1 * distance else theta  # large weights that cancel need all their digits


def _random_boundary(objective: Objective, random: np.random.Generator) -> Array:
    """A hesitant boundary through the data, which is about as bad as having none."""
    surface = objective.surface("whiten")
    directions = random.normal(size=(64, objective.parameters))
    tried = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    misses = np.abs(surface.excess(tried) - surface.excess(np.zeros(objective.parameters)))
    return surface.to_data(tried[misses.argmin()])


def _rounded(theta: Array) -> Array:
    return np.array([round_to(value, 3) for value in theta])
