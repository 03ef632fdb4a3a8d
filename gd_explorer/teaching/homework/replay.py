"""What a student's program would print, found by having the engine make the same slips."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import FAR, starting_height, verdict_of
from gd_explorer.scene.schema import Run
from gd_explorer.teaching.homework.own_loop import own_path
from gd_explorer.teaching.homework.programs import StudentProgram

PATIENCE = 20_000  # steps that a mere guess may take, of a program that needs its own loop


@dataclass(frozen=True, eq=False)
class Printout:
    """A program's parameters as it prints them."""

    points: Array  # (steps + 1, parameters)
    minimum: Array | None  # where it ends if it converges, if that is one known place

    def at(self, step: int) -> Array | None:
        return self.points[step] if step < len(self.points) else None


def printout_of(
    program: StudentProgram, solution: Solution, steps: int, progress: Progress, patience: int = PATIENCE
) -> Printout:
    """A printout of so many steps, or of fewer if it overflows or outlasts the patience. Raises InputError."""
    objective, run = as_run(program, solution, progress)
    if program.needs_own_loop:
        z = own_path(program, objective, run, steps, patience, progress)
    else:
        keeps_length = run.rates_follow_max_steps and steps <= run.max_steps + 1
        length = run.max_steps if keeps_length else steps
        later = tuple(change for change in run.later if change.step < length)
        z = descend(objective, structs.replace(run, max_steps=length, later=later), progress).z

    surface = objective.surface(run.scaling)
    minimum = surface.optimum
    if not program.reports_scaled:
        printed = solution.objective.surface(program.run.scaling) if program.penalizes_b else surface
        z = printed.to_data(z)
        minimum = printed.to_data(minimum)
    return Printout(z, minimum if objective.has_minimum and not program.is_endless else None)


def diverges(program: StudentProgram, solution: Solution, progress: Progress) -> bool:
    """Whether it does when it is left to run for the run's full length."""
    objective, run = as_run(program, solution, progress)
    if not program.needs_own_loop:
        return verdict_of(descend(objective, run, progress)) == "diverged"
    unmoved = descend(objective, structs.replace(run, tolerance=np.inf))
    end = own_path(program, objective, run, run.max_steps, PATIENCE // 10, progress)[-1]
    with np.errstate(all="ignore"):
        return not unmoved.surface.excess(end) / FAR <= starting_height(unmoved)  # NaN, once it overflows


def as_run(program: StudentProgram, solution: Solution, progress: Progress) -> tuple[Objective, Run]:
    """What the engine must descend, and how, to do as the program does."""
    objective = _objective_of(program, solution, progress)
    run = program.run
    start = solution.objective.point(run.start)
    units = solution.objective.surface(run.scaling)
    if program.reports_scaled:  # so its start is in scaled units too
        start = start if program.penalizes_b else units.to_data(start)
    elif program.penalizes_b:
        start = units.from_data(start)
    if program.penalizes_b:  # its objective has the scaling built in
        run = structs.replace(run, scaling="none")
    return objective, structs.replace(run, start=objective.start_at(start))


def _objective_of(program: StudentProgram, solution: Solution, progress: Progress) -> Objective:
    own = solution.regression
    if not own:
        return solution.objective
    if program.targets:
        y = _targets(program.targets, own.dataset.y)
        own = regression_of(replace(own.dataset, y=y, uncoded=None), own.model, progress)
    if not program.own_scaling and not program.penalizes_b:
        return own if program.model == own.model else regression_of(own.dataset, program.model, progress, own)
    x = _scaled_features(program, own)
    model = structs.replace(program.model, degree=min(own.weights, 1))
    if program.penalizes_b:  # the intercept as one more weight, on a feature that is always 1
        x = np.column_stack([x, np.ones(own.rows)])
        model = structs.replace(model, degree=1, penalize="weights", fixed_b=0.0)
    elif not own.weights:
        x = own.dataset.x
    rows = replace(own.dataset, x=x, test_x=x[:0], test_y=own.dataset.y[:0], uncoded=None)
    return regression_of(rows, model, progress)


def _scaled_features(program: StudentProgram, objective: Regression) -> Array:
    basis = objective.basis
    x = features(objective.dataset.x, objective.model.degree)
    sample_std = basis.std * np.sqrt(objective.rows / max(objective.rows - 1, 1))
    shifts_and_sizes = {
        "unit-range": (basis.low, basis.high - basis.low),
        "sample": (basis.mean, sample_std),
        "standardize": (basis.mean, basis.std),
    }
    scaling = program.own_scaling or program.run.scaling
    if scaling == "none":
        return x
    shift, size = shifts_and_sizes[scaling]
    return np.asarray((x - shift) / np.where(basis.constant, 1, size))


def _targets(kind: str, y: Array) -> Array:
    """Against a column of predictions, a row of y pulls each of them towards its mean."""
    if kind == "mean":
        return np.full(len(y), y.mean())
    shift = y.min() if kind == "unit-range" else y.mean()
    sizes = {"standardize": y.std(), "sample": y.std(ddof=min(len(y) - 1, 1)), "unit-range": np.ptp(y)}
    return np.asarray((y - shift) / (sizes[kind] or 1))
