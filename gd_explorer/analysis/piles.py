"""The squared gradients that an adaptive rule piles up for each parameter, and the rates that they leave it."""

from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.walker import Updates
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.parsing import parse


class Piled(NamedTuple):
    """One parameter at one update, where rate = base / (√pile + ε)."""

    gradient: float
    before: float  # the pile without this gradient
    pile: float
    base: float
    rate: float


def piles_in(run: Trajectory, memory: dict[str, Array]) -> Array:
    """(updates, parameters), from the memory before or after them. A mean of no gradients counts as 0."""
    assert run.optimizer.pile
    piles = np.asarray(evaluate(parse(run.optimizer.pile.formula), memory))
    return np.where(np.isnan(piles), 0.0, piles)


def piled(run: Trajectory, updates: Updates, place: int, parameter: int) -> Piled:
    is_last = parameter == run.objective.parameters - 1
    return Piled(
        gradient=float(updates.gradient[place, parameter]),
        before=float(piles_in(run, updates.memory_before)[place, parameter]),
        pile=float(piles_in(run, updates.memory_after)[place, parameter]),
        base=float(updates.rate[place]) * (run.intercept_factor if is_last else 1.0),
        rate=float(updates.effective_rate[place, parameter]),
    )
