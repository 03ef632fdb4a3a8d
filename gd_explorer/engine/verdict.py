"""How a run ended, judged against the exact optimum, with a sentence on cause and cure."""

from dataclasses import dataclass, field

import numpy as np

from gd_explorer.base.formatting import number, round_down
from gd_explorer.base.i18n import N_, _, ngettext
from gd_explorer.engine import cures
from gd_explorer.engine.trajectory import Ending, Trajectory
from gd_explorer.scene.schema import SCALINGS

VERDICTS = {
    "converged": N_("Converged"),
    "stalled": N_("Stalled"),
    "unfinished": N_("Unfinished"),
    "diverged": N_("Diverged"),
    "local-minimum": N_("Local minimum"),
    "saddle": N_("Saddle point"),
    "no-minimum": N_("No minimum"),
}


@dataclass(frozen=True)
class Judgement:
    verdict: str
    template: str
    steps: int
    numbers: dict[str, str] = field(default_factory=dict)
    cure: float | None = None  # a learning rate that the sentence recommends
    scaling: str | None = None  # or a scaling

    def sentence(self) -> str:
        cure = number(self.cure) if self.cure else ""
        scaling = _(SCALINGS[self.scaling]) if self.scaling else ""
        return _(self.template).format(steps=count_steps(self.steps), cure=cure, scaling=scaling, **self.numbers)


def count_steps(steps: int) -> str:
    return ngettext("{count:,} step", "{count:,} steps", steps).format(count=steps)


def near_enough(run: Trajectory) -> float:
    """The excess loss that nobody would care about."""
    return run.objective.near_enough(run.excess[0])


def judge(run: Trajectory) -> Judgement:
    numbers = {"gap": number(run.excess[-1], 3), "rate": number(run.spec.learning_rate)}
    verdict, template, cure = (
        _without_minimum(run)
        or _at_minimum(run, numbers)
        or _without_step(run)
        or _at_level_point(run)
        or _blowing_up(run, numbers)
        or _stalled(run)
        or _unfinished(run, numbers)
    )
    if isinstance(cure, str):
        return Judgement(verdict, template, run.steps, numbers, scaling=cure)
    return Judgement(verdict, template, run.steps, numbers, cure)


Finding = tuple[str, str, float | str | None]  # verdict, sentence, and the rate or scaling that it recommends


def arrival(run: Trajectory) -> int:
    """The step from which it stays near enough; past its last step if it never does."""
    return int(np.flatnonzero(run.excess > near_enough(run)).max(initial=-1)) + 1


def _without_minimum(run: Trajectory) -> Finding | None:
    if run.objective.has_minimum or run.ending == Ending.OVERFLOW:
        return None
    return "no-minimum", N_("There is no minimum to reach: the loss can always fall further."), None


def _without_step(run: Trajectory) -> Finding | None:
    return ("stalled", run.optimizer.without_step, None) if run.ending == Ending.NO_STEP else None


def _at_minimum(run: Trajectory, numbers: dict[str, str]) -> Finding | None:
    # A noisy or swinging run can pass through the minimum by luck, so its last few steps must all be there.
    restless = run.ending == Ending.OUT_OF_STEPS and (run.batches or run.optimizer.coasts)
    recent = run.excess[-min(5, (run.steps + 1) // 2) :] if restless else run.excess[-1:]
    if run.ending == Ending.OVERFLOW or recent.max() > near_enough(run):
        return None
    if not run.objective.is_convex:
        return "converged", N_("Converged to a global minimum in {steps}."), None
    if run.ending == Ending.OUT_OF_STEPS and 0 < (there := arrival(run)) < run.steps:
        numbers["arrival"] = f"{there:,}"
        return "converged", N_("Converged, near enough, by step {arrival}; it ran for {steps} in all."), None
    return "converged", N_("Converged in {steps}.") if run.steps else N_("It starts at the minimum."), None


def _at_level_point(run: Trajectory) -> Finding | None:
    """On a landscape, at rest where the ground is level but not lowest."""
    if run.ending == Ending.OVERFLOW or run.objective.is_convex:
        return None
    here = run.z[-1]
    curvatures, axes = run.surface.curvatures(here)
    with np.errstate(all="ignore"):
        newton = axes @ run.surface.gradient(here) / curvatures  # the way to the nearest level point
        if not (np.abs(newton) <= 1e-3).all() or run.surface.excess(here - newton @ axes) <= near_enough(run):
            return None
    if curvatures[-1] > 0:
        text = N_("Stuck in a local minimum after {steps}, {gap} above the global one: try another start.")
        return "local-minimum", text, None
    if curvatures[0] < 0:
        return "saddle", N_("Resting on a peak after {steps}, where the gradient is zero: nudge the start."), None
    return "saddle", N_("Resting on a saddle after {steps}: level, but no minimum. Nudge the start."), None


def _is_blowing_up(run: Trajectory) -> bool:
    limit, excess, usual = run.rate_limit, run.excess, run.excess[0] + 1e4 * near_enough(run)
    if run.ending == Ending.OVERFLOW:
        return True
    if limit is None:  # an adaptive rule does not grow without end, but it can be flung far away
        return bool(excess[-1] / 1e6 > usual)
    if run.objective.is_quadratic and not run.batches:  # then the limit is a theorem
        if run.rates(max(run.steps - 1, 0), 1)[0] <= limit * (1 + 1e-9):
            return False
        if run.spec.schedule == "constant":
            return run.steps > 0
    late, early = excess[-max(1, len(excess) // 4) :].max(), excess[: max(1, len(excess) // 2)].max()
    return bool(late / 100 > usual and late / 10 > early)


def _blowing_up(run: Trajectory, numbers: dict[str, str]) -> Finding | None:
    if not _is_blowing_up(run):
        return None
    limit = run.rate_limit
    if limit is None:
        text = N_("Diverged: at η = {rate} it was flung far from the minimum. Try η = {cure}.")
    elif run.batches:
        text = N_("Diverged: η = {rate} overshoots on the steepest batches. Try η = {cure}.")
    elif run.objective.is_quadratic and run.spec.learning_rate > limit:
        numbers["limit"] = number(limit)
        if scaling := cures.needed_scaling(run):
            text = N_(
                "Diverged: η = {rate} is above the stable limit {limit}, and any rate below it would crawl. "
                "Try another scaling: {scaling}."
            )
            return "diverged", text, scaling
        text = N_(
            "Diverged: η = {rate} is above the stable limit {limit}, so each step overshoots more. Try η = {cure}."
        )
    else:
        text = N_("Diverged: at η = {rate} each step overshoots more than the last. Try η = {cure}.")
    return "diverged", text, cures.safe_rate(run)


def _has_faded(run: Trajectory) -> bool:
    return run.spec.schedule != "constant" and run.rates(max(run.steps - 1, 0), 1)[0] < run.spec.learning_rate / 20


def _stalled(run: Trajectory) -> Finding | None:
    if run.ending != Ending.SMALL_CHANGE:
        return None
    if _has_faded(run):
        return (
            "stalled",
            N_("Stalled after {steps}, {gap} above the best: the rate has decayed away. Decay less."),
            None,
        )
    text = N_(
        "Stalled after {steps}: the loss changed by less than the tolerance, yet is {gap} above the best. "
        "Lower the tolerance, or change η."
    )
    return "stalled", text, None


def _unfinished(run: Trajectory, numbers: dict[str, str]) -> Finding:
    limit, rate = run.rate_limit, run.spec.learning_rate
    tail = run.excess[-max(4, len(run.excess) // 4) :]
    rises = np.mean(tail[1:] > tail[:-1]) if run.steps >= 3 else 0
    # By its peaks, since a single step of a bouncing run says little.
    stuck = tail[len(tail) // 2 :].max() > tail[: len(tail) // 2].max(initial=0) * 0.7
    last_hops = np.diff(run.z[-3:], axis=0)
    with np.errstate(all="ignore"):
        reverses = run.steps >= 2 and last_hops[0] @ last_hops[1] < 0
    cure: float | str | None = None
    if limit and rate > limit and run.spec.schedule != "constant" and run.excess[-1] / 100 > run.excess[0]:
        text = N_("Unfinished after {steps}, {gap} above the best: it blew up before η had decayed. Try η = {cure}.")
        cure = cures.safe_rate(run)
    elif run.batches and rises > 0.25 and not cures.rounder_scaling(run):
        text = N_("Wandering in mini-batch noise after {steps}, {gap} above the best: decay η or enlarge the batch.")
    elif not run.batches and (reverses or rises > 0.2) and stuck:
        text = N_("Still bouncing after {steps}, {gap} above the best: η is too large to settle. Try η = {cure}.")
        cure = round_down(rate / 2)
    elif run.intercept_factor == 0:
        text = N_("Unfinished after {steps}, {gap} above the best: the intercept's rate is zero, so it cannot move.")
    elif _has_faded(run) and stuck:
        text = N_(
            "Unfinished after {steps}, {gap} above the best: the rate has decayed too soon. Raise η or decay less."
        )
    elif limit is None and run.steps and rate < cures.adaptive_rate(run) / 10:
        text = N_("Still crawling after {steps}, {gap} above the best: η is small. Try η = {cure}.")
        cure = cures.adaptive_rate(run)
    elif run.steps >= 50 and (cure := cures.rounder_scaling(run)):
        numbers["condition"] = number(run.surface.condition, 3)
        if cure == "standardize":
            text = N_("Crawling along a canyon (condition number {condition}) after {steps}: standardize the data.")
        else:
            text = N_("Crawling along a canyon (condition number {condition}) after {steps}: whiten the features.")
    elif limit and rate < limit / 10 and run.steps and not run.batches and run.spec.schedule == "constant":
        text = N_("Still crawling after {steps}, {gap} above the best: η is small. Try η = {cure}.")
        cure = cures.brisker_rate(run)
    else:
        text = N_("Unfinished after {steps}, {gap} above the best: allow more steps.")
    return "unfinished", text, cure
