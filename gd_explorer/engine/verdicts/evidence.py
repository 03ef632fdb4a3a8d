"""What a run shows of why it ended as it did. `causes.py` puts that into words."""

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.runs.walker import rates_of
from gd_explorer.engine.verdicts.verdict import (
    FAR,
    last_rate,
    starting_height,
)

_CANYON = 1000  # the steepest curvature, over that along the way still to go
CLOSE = 0.05  # of the best loss
_BURST = 10  # times the excess loss before and after


def exceeds_limit(run: Trajectory) -> bool:
    """Whether the rate, after any warm-up, passed the limit. Only in a bowl is that more than a guarantee."""
    if not (run.objective.is_quadratic or run.objective.is_squared_error) or run.rate_limit is None:
        return False
    first = run.stretch.first_step
    highest = run.rates(first, max(min(run.spec.warmup, run.steps) - first, 0) + 1).max()
    return bool(highest > run.rate_limit)


def bursts_above_limit(run: Trajectory) -> bool:
    """Its rate is still too large for its batches, and in its last stretch the loss both leaps and drops."""
    if not run.batches or not exceeds_limit(run) or last_rate(run) <= (run.rate_limit or 0):
        return False
    heights = run.excess[-last_points(run) :]
    leaps = heights / _BURST > np.minimum.accumulate(heights)
    drops = heights < np.maximum.accumulate(heights) / _BURST
    return bool(leaps.any() and drops.any())


def first_close(run: Trajectory) -> int:
    """The first step whose loss is close to the best, or 0 if none is."""
    return int((run.excess < CLOSE * run.surface.best_loss).argmax())


def usual_excess(run: Trajectory) -> float:
    """The median of its last points. The very last is as much luck as any other."""
    return float(np.median(run.excess[-min(last_points(run), 2500) :]))


def usual_share(run: Trajectory) -> float:
    """That over the best loss. Infinite for a perfect fit, which gives nothing to measure by."""
    best = run.surface.best_loss
    return usual_excess(run) / best if best > run.near_enough else np.inf


def is_back_from_blowing_up(run: Trajectory) -> bool:
    """Whether it soared while its rate was above the limit, and has not yet made up for that."""
    if not run.spec.has_schedule or run.excess[-1] <= run.excess[0]:
        return False
    return bool(run.excess.max() / FAR > starting_height(run)) and exceeds_limit(run)


def is_held_by_intercept(run: Trajectory) -> bool:
    """The intercept is frozen, and most of the slope that is left lies along it."""
    if run.intercept_factor:
        return False
    slopes = np.abs(run.surface.gradient(run.z[-1]))
    return bool(slopes.argmax() == len(slopes) - 1)


def is_held_by_decay(run: Trajectory) -> bool:
    """Some parameter has all but stopped short of its best, where the decay undoes a whole stride of Adam's."""
    shrinking = run.spec.settings.get("weight_decay", 0.0) * np.abs(run.z[-1])
    is_short = np.abs(run.surface.optimum) > np.abs(run.z[-1])
    return bool((is_short & (np.abs(shrinking - 1) < 0.03)).any())


def finds_nothing_lower(run: Trajectory) -> bool:
    """A search along the whole gradient no longer moves, though the ground slopes steeply."""
    if run.optimizer.has_rate or run.batches or run.steps < 2:
        return False
    has_stopped = np.allclose(run.z[-1], run.z[-2], rtol=1e-13, atol=1e-14)
    slopes = np.abs(run.surface.gradient(run.z[[0, -1]])).max(axis=1)
    return bool(has_stopped and slopes[1] > 1e-4 * slopes[0])


def crosses_corner(run: Trajectory) -> bool:
    """Whether, with all rows and a rate that is not dying away, it goes to and fro across the minimum's corner."""
    if not run.hops_on_corner or run.is_given or run.batches or not run.spec.has_rate or run.ending == Ending.ARRIVED:
        return False
    if run.steps < 4 or last_rate(run) < run.spec.learning_rate / 1000:
        return False
    count = last_points(run)
    if run.objective.has_corner_loss:
        return _doubles_back(run.z[-count:])
    assert run.regression
    sides = np.sign(run.w[-count:, run.regression.zeroed])
    return bool(((sides[1:] != sides[:-1]).sum(axis=0) >= 2).any())


def is_kept_off_by_corner(run: Trajectory) -> bool:
    """Whether those hops are most of what is left, and a rate that is too steep for the bowl is not their cause."""
    if not crosses_corner(run) or last_rate(run) > (run.settling_limit or np.inf):
        return False
    return hops_about(run) and is_slow(run)


def last_points(run: Trajectory) -> int:
    """How many points at the end show what the run is doing now. It is even, so that a zigzag cancels."""
    since_change = len(run.excess) - run.stretch.first_step
    return max(4, min(len(run.excess) // 8, since_change // 4) * 2)


def scatter(run: Trajectory) -> float:
    """The share of its excess loss that would go if it stood at the middle of its last points."""
    count = last_points(run)
    with np.errstate(all="ignore"):
        middle = np.ones(count) @ run.z[-count:] / count
        return float(1 - run.surface.excess(middle) / run.excess[-count // 2 :].mean())


def hops_about(run: Trajectory) -> bool:
    """Whether it doubles back, and either scatters round a lower point or keeps rising and gets no lower."""
    count = last_points(run)
    heights = run.excess[-count:]
    if run.batches:  # any noise makes the loss rise half of the time, but a rate that has all but gone makes none
        is_restless = np.ptp(heights[-max(count // 8, 4) :]) > 0.1 * heights[-1] and scatter(run) > 0.5
    else:
        keeps_rising = np.mean(heights[1:] / 1.01 > heights[:-1]) > 0.2 and is_slow(run)
        is_restless = keeps_rising or scatter(run) > 0.5
    return bool(is_restless) and _doubles_back(run.z[-count:])


def _doubles_back(points: Array) -> bool:
    """Whether some parameter travels much further than from its first value to its last."""
    with np.errstate(all="ignore"):
        travelled = np.ones(len(points) - 1) @ np.abs(np.diff(points, axis=0))
        return bool((travelled > 1.5 * np.abs(points[-1] - points[0])).any())


def would_settle_without_noise(run: Trajectory) -> bool:
    """Whether the batches are to blame for its hops. An adaptive rule, or too large a rate, hops without them."""
    if run.settling_limit is not None:
        rate = run.rates(max(run.steps - last_points(run), run.stretch.first_step), 1)[0]
        return bool(rate < max(run.settling_limit, run.rate_limit or 0))
    if run.optimizer.sizes_own_steps:  # they grow until it bounces, noise or no noise
        return False
    assert run.regression and run.batches
    count = min(run.steps, 8)
    slopes = run.surface.gradient(run.z[-count - 1 : -1])
    if not run.regression.loss.is_mean:
        slopes = slopes * run.batches.size / run.regression.rows
    noise = run.updates(run.steps - count, count).gradient - slopes
    return bool(np.abs(noise).mean() > 1.5 * np.abs(slopes).mean())


def is_slow(run: Trajectory) -> bool:
    """Whether its last stretch has not cut the excess loss by much. It goes by peaks, since one step says little."""
    count = last_points(run)
    heights = run.excess[-count:]
    return bool(heights[count // 2 :].max() > 0.5 * heights[: count // 2].max())


def is_small(run: Trajectory, rate: float) -> bool:
    """Whether a rate is under a tenth of what this run could bear."""
    return rate < (run.rate_limit or run.settling_limit or run.adaptive_rate) / 10


def sets_off_gently(run: Trajectory) -> bool:
    """Whether its first steps show that there was room for longer ones, where there is no limit to go by."""
    if run.rate_limit is not None:
        return True
    first = run.excess[run.stretch.first_step :][:6]
    return bool(0.5 * first[0] < first.min() and first.max() <= 1.001 * first[0])


def has_decayed(run: Trajectory) -> bool:
    """The schedule has left a small rate, and has cost the run most of the way that it could have gone."""
    if not run.spec.has_schedule or not run.spec.has_rate or run.steps <= run.spec.warmup:
        return False
    rate = last_rate(run)
    if rate > run.spec.learning_rate / 10 or not is_small(run, rate):
        return False
    halfway_rate = rates_of(replace(run.spec, warmup=0), run.steps // 2, 1)[0]
    return bool(halfway_rate < 0.4 * run.spec.learning_rate)


def is_in_canyon(run: Trajectory) -> bool:
    """The way that is left lies along a floor far gentler than the walls. A rule that undoes curvature feels none."""
    if run.optimizer.own_limit or not _CANYON < run.surface.condition < np.inf:
        return False
    curvatures, axes = run.surface.curvatures(run.surface.optimum)
    with np.errstate(all="ignore"):
        heights = curvatures * (axes @ (run.z[-1] - run.surface.optimum)) ** 2
        is_on_floor = heights[curvatures < curvatures[0] / _CANYON].sum() > 0.9 * heights.sum()
    return bool(is_on_floor)
