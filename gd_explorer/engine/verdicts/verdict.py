"""How a run ended, judged against the exact optimum. `causes.py` says why, and `cures.py` what would mend it."""

import numpy as np

from gd_explorer.base.i18n import N_, ngettext
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.verdicts.on_typed import typed_verdict

VERDICTS = {
    "converged": N_("Converged"),
    "stalled": N_("Stalled"),
    "unfinished": N_("Unfinished"),
    "diverged": N_("Diverged"),
    "local-minimum": N_("Local minimum"),
    "saddle": N_("Saddle point"),
    "no-minimum": N_("No minimum"),
    "undefined": N_("Undefined"),
}

FAR = 100  # times the starting height
_FLUNG = 1e6


def count_steps(steps: int) -> str:
    return ngettext("{count:,} step", "{count:,} steps", steps).format(count=steps)


def verdict_of(run: Trajectory) -> str:
    """A key of VERDICTS."""
    if run.is_growing:
        return "unfinished"
    if run.objective.is_typed and (verdict := typed_verdict(run)):
        return verdict
    if run.ending == Ending.OVERFLOW:
        return "diverged"
    if not run.objective.has_minimum:
        return "no-minimum"
    if run.has_converged:
        return "converged"
    if run.ending == Ending.NO_STEP:
        return "stalled"
    if _rests_above_the_best(run):
        gentlest = run.surface.curvatures(run.z[-1])[0][-1]
        return "local-minimum" if gentlest > 0 else "saddle"
    if _must_grow(run) or _has_soared(run):
        return "diverged"
    return "stalled" if run.ending == Ending.SMALL_CHANGE else "unfinished"


def starting_height(run: Trajectory) -> float:
    """The excess loss to measure growth by. It is not tiny just because the run began near the minimum."""
    return float(abs(run.excess[0]) + 1e4 * run.near_enough)


def last_rate(run: Trajectory) -> float:
    return float(run.rates(max(run.steps - 1, 0), 1)[0])


def _rests_above_the_best(run: Trajectory) -> bool:
    """Whether it is at a point where the ground is level but not lowest."""
    if run.objective.is_convex:
        return False
    here = run.z[-1]
    curvatures, axes = run.surface.curvatures(here)
    with np.errstate(all="ignore"):
        to_level = -(axes @ run.surface.gradient(here) / curvatures) @ axes
        return bool((np.abs(to_level) <= 1e-3).all() and run.surface.excess(here + to_level) > run.near_enough)


def _must_grow(run: Trajectory) -> bool:
    """Whether it has full batches at a constant rate above a bowl's limit, which diverge however slowly."""
    if not run.objective.is_quadratic or run.batches or run.spec.has_schedule or not run.steps:
        return False
    limit = run.settling_limit
    return limit is not None and last_rate(run) > limit * (1 + 1e-9)


def _has_soared(run: Trajectory) -> bool:
    """Whether it ends far above its start, and did more to get there than bounce in long steps."""
    height = starting_height(run)
    last_steps = max(len(run.excess) // 20, 1) if run.batches else 1  # batches blow up in bursts
    end = run.excess[-last_steps:].max()
    if end / FAR <= height or _cannot_explode(run) or is_recovering(run):
        return False
    if run.batches and _keeps_coming_back(run):
        return False
    if end / _FLUNG > height:
        return True
    is_stable = run.spec.learning_rate <= (run.rate_limit or 0)  # then it is loud noise, which stays bounded
    return not is_stable and bool(run.excess.max() / FAR > run.excess[1])


def had_soared_before_change(run: Trajectory) -> bool:
    """Whether it was already far above its start when its last settings took over."""
    return bool(run.excess[run.stretch.first_step] / FAR > starting_height(run))


def is_recovering(run: Trajectory) -> bool:
    """Whether it had soared, and has come down since its settings changed."""
    return had_soared_before_change(run) and bool(run.excess[-1] < run.excess[run.stretch.first_step])


def _keeps_coming_back(run: Trajectory) -> bool:
    """Whether, from its first burst in the last quarter on, it spends a tenth of its time below its start."""
    height = starting_height(run)
    heights = run.excess[-max(len(run.excess) // 4, 1) :]
    first_burst = (heights / FAR > height).argmax()
    return bool(np.mean(heights[first_burst:] < height) >= 0.1)


def _cannot_explode(run: Trajectory) -> bool:
    """A convex loss that is no bowl straightens out, so with no penalty its steps stay within a multiple of η."""
    regression = run.regression
    if regression is None or regression.is_squared_error or run.is_given:
        return False
    return run.optimizer.stability is not None and not regression.model.l2
