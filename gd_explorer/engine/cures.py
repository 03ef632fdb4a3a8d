"""The rates and scalings that a verdict recommends. They come from formulas, so a drag never waits for them."""

import numpy as np

from gd_explorer.base.formatting import round_down
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.trajectory import Trajectory

_CANYON, _HOPELESS = 1e3, 1e6  # condition numbers


def _rounded(rate: float) -> float:
    return round_down(min(max(rate, 1e-300), 1e100))


def safe_rate(run: Trajectory) -> float:
    """For a run that diverged."""
    objective = run.objective
    rate = run.spec.learning_rate
    if run.optimizer.own_limit:
        return _rounded(min(run.optimizer.own_limit, rate) / 2)
    if objective.formula:
        steepest = np.abs(run.surface.curvatures(run.z[0])[0]).max()
        return _rounded(min(objective.formula.rate, rate / 2, 1 / max(steepest, 1e-9)))
    # An adaptive rule moves by about η, which must not climb the steepest wall by more than the start's height.
    leap = min(adaptive_rate(run), float(np.sqrt(run.excess[0]) * np.sqrt(run.stable_below)) or np.inf)
    limit = min(run.rate_limit or leap, run.stable_below)
    if run.batches:  # no batch is steeper than copies of the steepest row
        assert isinstance(objective, Regression)
        rows = objective.inputs(run.surface)
        per_row = 1 if objective.loss.is_mean else run.batches.size
        steepest = 2 * per_row * np.einsum("ij,ij->i", rows, rows).max() * max(run.spec.intercept_rate_factor, 1)
        limit = min(limit, 2 / max(steepest, 1e-100)) * (1 - run.spec.settings.get("beta", 0))
    return _rounded(min(limit, rate) / 2)


def brisker_rate(run: Trajectory) -> float:
    """For a run that crawls far below its limit."""
    if run.optimizer.own_limit:
        return run.optimizer.own_limit / 2
    if run.objective.formula:
        return max(run.objective.formula.rate, _rounded(2 * run.spec.learning_rate))
    return _rounded(min(run.rate_limit or np.inf, run.stable_below) / 2)


def adaptive_rate(run: Trajectory) -> float:
    """These rules move each parameter by about η a step, so the distance to go sets the rate."""
    return _rounded(run.optimizer.stride * float(np.abs(run.z[0] - run.surface.optimum).max()))


def rounder_scaling(run: Trajectory) -> str | None:
    """A scaling that would turn this run's canyon into much more of a bowl."""
    if run.optimizer.own_limit or not (run.objective.rows and _CANYON < run.surface.condition < np.inf):
        return None
    standardized, whitened = (run.objective.surface(name).condition for name in ("standardize", "whiten"))
    scaling, condition = ("standardize", standardized) if standardized < 100 * whitened else ("whiten", whitened)
    return scaling if condition < run.surface.condition / 10 else None


def needed_scaling(run: Trajectory) -> str | None:
    """The same, when no stable rate would do. Whitening can be the fault, as it stretches a penalty with the data."""
    return rounder_scaling(run) if run.surface.condition > _HOPELESS or run.spec.scaling == "whiten" else None
