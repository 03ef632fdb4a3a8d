"""A verdict as a sentence. It names a cause only where the run shows it, and gives no advice: `cures.py` does."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_down
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.objectives.classifier import Classifier, with_classes
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.runs.walker import rates_of
from gd_explorer.engine.verdicts.on_typed import typed_template
from gd_explorer.engine.verdicts.verdict import (
    FAR,
    count_steps,
    had_soared_before_change,
    is_recovering,
    last_rate,
    starting_height,
)
from gd_explorer.scene.notation import USUAL, Symbols

_CANYON = 1000  # the steepest curvature, over that along the way still to go
_CLOSE = 0.05  # of the best loss
_BURST = 10  # times the excess loss before and after


@dataclass(frozen=True)
class Judgement:
    """The sentence is put together when it is asked for, in the language of that moment."""

    verdict: str
    template: str
    step_counts: dict[str, int]
    numbers: dict[str, str]

    def sentence(self, symbols: Symbols = USUAL) -> str:
        counts = {name: count_steps(count) for name, count in self.step_counts.items()}
        return _(self.template).format(s=symbols, **counts, **self.numbers)


def judge(run: Trajectory, verdict: str) -> Judgement:
    """What there is to say of a run with this verdict."""
    template = (run.objective.is_typed and typed_template(run, verdict)) or _TEMPLATES[verdict](run)
    numbers = {
        "loss": number(run.loss[-1], 4),
        "gap": number(run.excess[-1], 3),
        "rate": number(run.spec.learning_rate),
        "last_rate": number(last_rate(run), 2),
    }
    if "{limit}" in template and run.rate_limit:
        numbers["limit"] = number(round_down(run.rate_limit, 3) if run.batches else run.rate_limit)
    if "{condition}" in template:
        numbers["condition"] = number(run.surface.condition, 3)
    if "{peak}" in template:
        numbers["peak"] = number(run.loss[-_last_points(run) :].max(), 2)
    if "{usual" in template:
        numbers |= _usual_height(run)
    step_counts = {"steps": run.steps, "needed": run.converged_at or 0}
    numbers["change"] = f"{run.stretch.first_step:,}"
    if "{early}" in template:
        step_counts["early"] = _first_close(run)
    return Judgement(verdict, template, step_counts, numbers)


def _usual_height(run: Trajectory) -> dict[str, str]:
    """Where a wandering run's loss lies, in each of the ways that a sentence may put it."""
    share = _usual_share(run)
    return {
        "usual_gap": number(_usual_excess(run), 2),
        "usual_percent": number(100 * share, 2),
        "usual_times": number(1 + share, 2),
    }


def _converged(run: Trajectory) -> str:
    if not run.steps:
        return N_("It starts at the minimum.")
    if run.batches and 0 < 10 * _first_close(run) < (run.converged_at or 0):  # lest batches be thought slow
        return N_("Converged in {needed}, though its loss first came within 5% of the best after only {early}.")
    if _crosses_corner(run) and run.objective.has_corner_loss:
        return N_("Converged in {needed}, though it goes on hopping round the corner in tiny steps.")
    if _crosses_corner(run):
        return N_("Converged in {needed}, though a weight that should be exactly zero only jitters round it.")
    ran_on = run.converged_at != run.steps
    if run.objective.is_convex and ran_on:
        return N_("Converged in {needed}. Later steps only polish the last digits.")
    if run.objective.is_convex:
        return N_("Converged in {needed}.")
    if ran_on:
        return N_("Converged to a global minimum in {needed}. Later steps only polish the last digits.")
    return N_("Converged to a global minimum in {needed}.")


def _parted_classes(classifier: Classifier) -> str:
    if not classifier.y_variance:
        return N_("No minimum: every point is of one class, so more certainty always lowers the loss.")
    if classifier.parted(classifier.model).all():
        return N_("No minimum: a boundary separates the two classes, so larger weights always lower the loss.")
    return N_(
        "No minimum: a boundary separates the two classes but for the points that lie on it, "
        "so larger weights always lower the loss."
    )


def _no_minimum(run: Trajectory) -> str:
    if classifier := with_classes(run.objective):
        if classifier.y_variance and run.excess[-1] > run.excess[0]:
            return N_("No minimum, as a boundary separates the classes. This run overshot: its loss rose to {loss}.")
        return _parted_classes(classifier)
    return N_("There is no minimum to reach: the loss can always fall further.")


def _local_minimum(run: Trajectory) -> str:
    return N_("Stuck in a local minimum after {steps}, {gap} above the global one.")


def _saddle(run: Trajectory) -> str:
    if run.surface.curvatures(run.z[-1])[0][0] < 0:
        return N_("Resting on a peak after {steps}, where the gradient is zero.")
    return N_("Resting on a saddle after {steps}: level, but no minimum.")


def _diverged(run: Trajectory) -> str:
    if run.is_given and run.ending == Ending.OVERFLOW:
        return N_("Diverged: after {steps}, its numbers or their loss are no longer finite.")
    if run.is_given:
        return N_("Diverged: it ends far from the minimum, {gap} above the best.")
    if had_soared_before_change(run) and not _exceeds_limit(run):
        return N_("Diverged: it had blown up before the change at step {change}, and has not come back.")
    if not _exceeds_limit(run):
        if run.ending == Ending.OVERFLOW:
            return N_("Diverged: at {s.rate} = {rate} the numbers overflowed after {steps}.")
        return N_("Diverged: at {s.rate} = {rate} it was flung far from the minimum, and ends {gap} above the best.")
    if run.batches:
        return N_("Diverged: {s.rate} = {rate} is above {limit}, the stable limit for batches of this size.")
    if run.spec.has_schedule:
        return N_("Diverged: {s.rate} = {rate} starts above the stable limit {limit}, and the decay comes too late.")
    return N_("Diverged: {s.rate} = {rate} is above the stable limit {limit}, so each step overshoots more.")


def _stalled(run: Trajectory) -> str:
    if run.ending == Ending.NO_STEP:
        return run.optimizer.without_step
    if _has_decayed(run):
        return N_("Stalled after {steps}, {gap} above the best: {s.rate} has decayed to {last_rate}.")
    return N_("Stalled after {steps}: the loss changed by less than the tolerance, yet is {gap} above the best.")


def _unfinished(run: Trajectory) -> str:
    if run.is_given and run.excess[-1] > run.near_enough:  # any cause would lie in a rule that is not known
        return N_("Unfinished after {steps}, {gap} above the best.")
    if is_recovering(run) and run.excess[-1] > run.excess[0]:
        return N_("Unfinished after {steps}, {gap} above the best: it blew up before the change at step {change}.")
    if _is_back_from_blowing_up(run):
        return N_("Unfinished after {steps}, {gap} above the best: it blew up before {s.rate} had decayed.")
    if _is_kept_off_by_corner(run) and run.objective.has_corner_loss:
        return N_("Unfinished after {steps}, {gap} above the best: it hops round a corner, which never flattens.")
    if _is_kept_off_by_corner(run) and _usual_excess(run) > starting_height(run):
        return N_("Unfinished after {steps}, {gap} above the best: the L1 penalty flings the weights to and fro.")
    if _is_kept_off_by_corner(run):
        return N_("Unfinished after {steps}, {gap} above the best: a weight jitters round zero, and never lands.")
    if run.excess[-1] <= run.near_enough and not (run.batches and _hops_about(run)):
        return N_("Unfinished after {steps}: it is at the minimum, but has not yet shown that it stays there.")
    if _is_held_by_decay(run):
        return N_("Unfinished after {steps}, {gap} above the best: weight decay holds it back, nearer to zero.")
    if _finds_nothing_lower(run):
        return N_("Unfinished after {steps}, {gap} above the best: it rests on an edge, where the ray leads no lower.")
    if run.steps >= 3:
        if _bursts_above_limit(run):
            return N_(
                "Unfinished and unstable: {s.rate} = {rate} is above {limit}, the limit for batches of this size. "
                "The loss bursts as high as {peak}, and falls back."
            )
        if _hops_about(run):
            if run.batches and _would_settle_without_noise(run):
                return _wandering(run)
            return N_("Unfinished after {steps}, {gap} above the best: it is still bouncing.")
        if _is_slow(run) and (template := _slowness(run)):
            return template
    return N_("Unfinished after {steps}, {gap} above the best.")


def _wandering(run: Trajectory) -> str:
    if _usual_excess(run) <= run.near_enough:
        return N_("Unfinished, but close: it reaches the minimum, and mini-batch noise keeps knocking it off.")
    share = _usual_share(run)
    if share < _CLOSE:
        return N_(
            "Unfinished, but close: it wanders in mini-batch noise, "
            "with a loss typically just {usual_percent}% above the best."
        )
    if share < 1:
        return N_("Unfinished: it wanders in mini-batch noise, with a loss typically {usual_percent}% above the best.")
    if share < np.inf:
        return N_("Unfinished: it wanders in mini-batch noise, with a loss typically {usual_times} times the best.")
    return N_("Unfinished: it wanders in mini-batch noise, with a loss typically {usual_gap} above the best.")


def _slowness(run: Trajectory) -> str | None:
    is_steady = _scatter(run) < 0.1
    is_rate_small = run.spec.has_rate and _is_small(run, run.spec.learning_rate) and _sets_off_gently(run)
    if is_steady and _is_held_by_intercept(run):
        return N_("Unfinished after {steps}, {gap} above the best: the intercept's rate is zero, so it cannot move.")
    if _is_in_canyon(run):
        return N_(
            "Unfinished after {steps}, {gap} above the best: it crawls along a canyon (condition number {condition})."
        )
    if _has_decayed(run):
        return N_("Unfinished after {steps}, {gap} above the best: {s.rate} has decayed to {last_rate}.")
    if is_rate_small and is_steady and run.excess[-1] <= run.excess[0]:
        return N_("Unfinished after {steps}, {gap} above the best: {s.rate} is small, so it crawls.")
    return None


_TEMPLATES = {
    "converged": _converged,
    "no-minimum": _no_minimum,
    "local-minimum": _local_minimum,
    "saddle": _saddle,
    "diverged": _diverged,
    "stalled": _stalled,
    "unfinished": _unfinished,
}


# The evidence


def _exceeds_limit(run: Trajectory) -> bool:
    """Whether the rate, after any warm-up, passed the limit. Only in a bowl is that more than a guarantee."""
    if not (run.objective.is_quadratic or run.objective.is_squared_error) or run.rate_limit is None:
        return False
    first = run.stretch.first_step
    highest = run.rates(first, max(min(run.spec.warmup, run.steps) - first, 0) + 1).max()
    return bool(highest > run.rate_limit)


def _bursts_above_limit(run: Trajectory) -> bool:
    """Its rate is still too large for its batches, and in its last stretch the loss both leaps and drops."""
    if not run.batches or not _exceeds_limit(run) or last_rate(run) <= (run.rate_limit or 0):
        return False
    heights = run.excess[-_last_points(run) :]
    leaps = heights / _BURST > np.minimum.accumulate(heights)
    drops = heights < np.maximum.accumulate(heights) / _BURST
    return bool(leaps.any() and drops.any())


def _first_close(run: Trajectory) -> int:
    """The first step whose loss is close to the best, or 0 if none is."""
    return int((run.excess < _CLOSE * run.surface.best_loss).argmax())


def _usual_excess(run: Trajectory) -> float:
    """The median of its last points. The very last is as much luck as any other."""
    return float(np.median(run.excess[-min(_last_points(run), 2500) :]))


def _usual_share(run: Trajectory) -> float:
    """That over the best loss. Infinite for a perfect fit, which gives nothing to measure by."""
    best = run.surface.best_loss
    return _usual_excess(run) / best if best > run.near_enough else np.inf


def _is_back_from_blowing_up(run: Trajectory) -> bool:
    """Whether it soared while its rate was above the limit, and has not yet made up for that."""
    if not run.spec.has_schedule or run.excess[-1] <= run.excess[0]:
        return False
    return bool(run.excess.max() / FAR > starting_height(run)) and _exceeds_limit(run)


def _is_held_by_intercept(run: Trajectory) -> bool:
    """The intercept is frozen, and most of the slope that is left lies along it."""
    if run.intercept_factor:
        return False
    slopes = np.abs(run.surface.gradient(run.z[-1]))
    return bool(slopes.argmax() == len(slopes) - 1)


def _is_held_by_decay(run: Trajectory) -> bool:
    """Some parameter has all but stopped short of its best, where the decay undoes a whole stride of Adam's."""
    shrinking = run.spec.settings.get("weight_decay", 0.0) * np.abs(run.z[-1])
    is_short = np.abs(run.surface.optimum) > np.abs(run.z[-1])
    return bool((is_short & (np.abs(shrinking - 1) < 0.03)).any())


def _finds_nothing_lower(run: Trajectory) -> bool:
    """A search along the whole gradient no longer moves, though the ground slopes steeply."""
    if run.optimizer.has_rate or run.batches or run.steps < 2:
        return False
    has_stopped = np.allclose(run.z[-1], run.z[-2], rtol=1e-13, atol=1e-14)
    slopes = np.abs(run.surface.gradient(run.z[[0, -1]])).max(axis=1)
    return bool(has_stopped and slopes[1] > 1e-4 * slopes[0])


def _crosses_corner(run: Trajectory) -> bool:
    """Whether, with all rows and a rate that is not dying away, it goes to and fro across the minimum's corner."""
    if not run.hops_on_corner or run.is_given or run.batches or not run.spec.has_rate or run.ending == Ending.ARRIVED:
        return False
    if run.steps < 4 or last_rate(run) < run.spec.learning_rate / 1000:
        return False
    count = _last_points(run)
    if run.objective.has_corner_loss:
        return _doubles_back(run.z[-count:])
    assert run.regression
    sides = np.sign(run.w[-count:, run.regression.zeroed])
    return bool(((sides[1:] != sides[:-1]).sum(axis=0) >= 2).any())


def _is_kept_off_by_corner(run: Trajectory) -> bool:
    """Whether those hops are most of what is left, and a rate that is too steep for the bowl is not their cause."""
    if not _crosses_corner(run) or last_rate(run) > (run.settling_limit or np.inf):
        return False
    return _hops_about(run) and _is_slow(run)


def _last_points(run: Trajectory) -> int:
    """How many points at the end show what the run is doing now. It is even, so that a zigzag cancels."""
    since_change = len(run.excess) - run.stretch.first_step
    return max(4, min(len(run.excess) // 8, since_change // 4) * 2)


def _scatter(run: Trajectory) -> float:
    """The share of its excess loss that would go if it stood at the middle of its last points."""
    count = _last_points(run)
    with np.errstate(all="ignore"):
        middle = np.ones(count) @ run.z[-count:] / count
        return float(1 - run.surface.excess(middle) / run.excess[-count // 2 :].mean())


def _hops_about(run: Trajectory) -> bool:
    """Whether it doubles back, and either scatters round a lower point or keeps rising and gets no lower."""
    count = _last_points(run)
    heights = run.excess[-count:]
    if run.batches:  # any noise makes the loss rise half of the time, but a rate that has all but gone makes none
        is_restless = np.ptp(heights[-max(count // 8, 4) :]) > 0.1 * heights[-1] and _scatter(run) > 0.5
    else:
        keeps_rising = np.mean(heights[1:] / 1.01 > heights[:-1]) > 0.2 and _is_slow(run)
        is_restless = keeps_rising or _scatter(run) > 0.5
    return bool(is_restless) and _doubles_back(run.z[-count:])


def _doubles_back(points: Array) -> bool:
    """Whether some parameter travels much further than from its first value to its last."""
    with np.errstate(all="ignore"):
        travelled = np.ones(len(points) - 1) @ np.abs(np.diff(points, axis=0))
        return bool((travelled > 1.5 * np.abs(points[-1] - points[0])).any())


def _would_settle_without_noise(run: Trajectory) -> bool:
    """Whether the batches are to blame for its hops. An adaptive rule, or too large a rate, hops without them."""
    if run.settling_limit is not None:
        rate = run.rates(max(run.steps - _last_points(run), run.stretch.first_step), 1)[0]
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


def _is_slow(run: Trajectory) -> bool:
    """Whether its last stretch has not cut the excess loss by much. It goes by peaks, since one step says little."""
    count = _last_points(run)
    heights = run.excess[-count:]
    return bool(heights[count // 2 :].max() > 0.5 * heights[: count // 2].max())


def _is_small(run: Trajectory, rate: float) -> bool:
    """Whether a rate is under a tenth of what this run could bear."""
    return rate < (run.rate_limit or run.settling_limit or run.adaptive_rate) / 10


def _sets_off_gently(run: Trajectory) -> bool:
    """Whether its first steps show that there was room for longer ones, where there is no limit to go by."""
    if run.rate_limit is not None:
        return True
    first = run.excess[run.stretch.first_step :][:6]
    return bool(0.5 * first[0] < first.min() and first.max() <= 1.001 * first[0])


def _has_decayed(run: Trajectory) -> bool:
    """The schedule has left a small rate, and has cost the run most of the way that it could have gone."""
    if not run.spec.has_schedule or not run.spec.has_rate or run.steps <= run.spec.warmup:
        return False
    rate = last_rate(run)
    if rate > run.spec.learning_rate / 10 or not _is_small(run, rate):
        return False
    halfway_rate = rates_of(replace(run.spec, warmup=0), run.steps // 2, 1)[0]
    return bool(halfway_rate < 0.4 * run.spec.learning_rate)


def _is_in_canyon(run: Trajectory) -> bool:
    """The way that is left lies along a floor far gentler than the walls. A rule that undoes curvature feels none."""
    if run.optimizer.own_limit or not _CANYON < run.surface.condition < np.inf:
        return False
    curvatures, axes = run.surface.curvatures(run.surface.optimum)
    with np.errstate(all="ignore"):
        heights = curvatures * (axes @ (run.z[-1] - run.surface.optimum)) ** 2
        is_on_floor = heights[curvatures < curvatures[0] / _CANYON].sum() > 0.9 * heights.sum()
    return bool(is_on_floor)
