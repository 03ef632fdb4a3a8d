"""One run repeated over many learning rates, and over many β, each time by the real engine.

Of a branched run, the last stretch is what varies.
"""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import round_to
from gd_explorer.base.progress import Progress, between, part_of
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import before_first_step, descend
from gd_explorer.engine.verdicts.verdict import verdict_of
from gd_explorer.scene.schema import Run
from gd_explorer.scene.stretches import ending_with, last_settings

RATES = 200
_CLOSER = 20  # of those, so many are spent beside the best
MAP_RATES = 48
MAP_BETAS = 25


@dataclass(frozen=True, eq=False)
class SweepResults:
    """An entry for each run: (rates,), or (betas, rates) for a map."""

    rates: Array
    betas: Array
    steps: Array  # to converge; for a run that does not, those that it took
    excess: Array  # the loss above the best at the end; NaN if there is no best to measure from
    verdicts: Array  # strings

    @property
    def by_steps(self) -> bool:
        """Whether steps rank the runs. When none converges, how near they came does instead."""
        return bool((self.verdicts == "converged").any())

    @property
    def cost(self) -> Array:
        """What to minimize; NaN for a run that does not count."""
        if self.by_steps:
            return np.where(self.verdicts == "converged", self.steps, np.nan)
        return np.where(np.isin(self.verdicts, ("diverged", "undefined")), np.nan, self.excess)

    @property
    def best(self) -> tuple[int, ...] | None:
        if np.isnan(self.cost).all():
            return None
        first = np.lexsort((self.excess.ravel(), self.cost.ravel()))[0]
        return tuple(map(int, np.unravel_index(first, self.steps.shape)))


def without_rate(run: Run) -> Run:
    """All that a sweep depends on. A run that is told never to stop may as well stop once it is at rest."""
    return ending_with(run, name="", hidden=False, learning_rate=1.0, tolerance=run.tolerance or None)


def _range(objective: Objective, run: Run) -> tuple[float, float]:
    """The range of rates to try, from too small to too large."""
    run = last_settings(run)
    still = before_first_step(objective, run)
    limit = still.settling_limit
    if limit is not None and np.isfinite(limit):
        damping = 1 - run.settings.get("beta", 0.0)
        low = limit * 1e-3 * max(damping, 0.1)
        is_sharp = not run.has_schedule and (objective.is_quadratic or not objective.rows)
        high = limit * (3 if is_sharp else 30)  # otherwise rates well beyond the limit may yet do
    else:  # an adaptive step is about as long as the rate
        distance = float(np.abs(still.z[0] - still.surface.optimum).max()) or 1.0
        if still.optimizer.sizes_own_steps:
            distance /= np.sqrt(run.settings["epsilon"]) * 10
        low = distance * 1e-4
        high = distance * 30
    return min(max(low, 1e-300), 1e95), min(max(high, 1e-296), 1e99)


def _tried(objective: Objective, runs: list[Run], shape: tuple[int, ...], progress: Progress) -> SweepResults:
    rows = []
    for index, run in enumerate(runs):
        progress(index / len(runs))
        walked = descend(objective, run, part_of(progress, index, len(runs)))
        steps = walked.steps if walked.converged_at is None else walked.converged_at
        is_aimless = objective.has_no_floor
        ending = steps, np.nan if is_aimless else walked.excess[-1], verdict_of(walked)
        spec = last_settings(run)
        rows.append((spec.learning_rate, spec.settings.get("beta", 0.0), *ending))
    return SweepResults(*(np.reshape(column, shape) for column in zip(*rows, strict=True)))


def _as_shown(rates: Array) -> Array:
    """The rates rounded to a figure's four digits, so that the rate that it names is the one that was tried."""
    return np.unique([round_to(rate, 4) for rate in rates])


def sweep_rates(objective: Objective, run: Run, progress: Progress) -> SweepResults:
    def tried(rates: Array, progress: Progress) -> SweepResults:
        return _tried(
            objective, [ending_with(run, learning_rate=rate) for rate in rates.tolist()], rates.shape, progress
        )

    rates = _as_shown(np.geomspace(*_range(objective, run), RATES - _CLOSER))
    coarse = tried(rates, between(progress, 0, 0.95))
    if coarse.best is None:
        return coarse
    low, high = rates[np.clip(coarse.best[0] + np.array([-1, 1]), 0, len(rates) - 1)]
    closer = _as_shown(np.geomspace(low, high, _CLOSER + 2)[1:-1])
    fine = tried(np.setdiff1d(closer, rates), between(progress, 0.95, 1))
    order = np.argsort(np.append(coarse.rates, fine.rates))
    return SweepResults(*(np.append(getattr(coarse, name), getattr(fine, name))[order] for name in vars(coarse)))


def sweep_momentum(objective: Objective, run: Run, progress: Progress) -> SweepResults:
    """Each run stands for the cell that it is the middle of. `run.beta` has no say."""
    low, high = _range(objective, ending_with(run, beta=0.0))
    rates = [round_to(rate, 3) for rate in np.geomspace(low / 2, high * 1.5, MAP_RATES)]  # as one would type them
    betas = ((np.arange(MAP_BETAS) + 0.5) / MAP_BETAS).tolist()
    runs = [ending_with(run, learning_rate=rate, beta=beta) for beta in betas for rate in rates]
    return _tried(objective, runs, (MAP_BETAS, MAP_RATES), progress)
