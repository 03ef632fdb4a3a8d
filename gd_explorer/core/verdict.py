"""How a run ended, judged against the exact optimum, with a sentence on cause and cure."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from gd_explorer.core import loop
from gd_explorer.core.numbers import number, round_down
from gd_explorer.core.regression import Regression
from gd_explorer.core.terrain import TerrainProblem
from gd_explorer.i18n import N_, _, ngettext

if TYPE_CHECKING:
    from gd_explorer.core.descent import Descent

VERDICTS = {
    "converged": N_("Converged"),
    "stalled": N_("Stalled"),
    "unfinished": N_("Unfinished"),
    "diverged": N_("Diverged"),
    "local-minimum": N_("Local minimum"),
    "saddle": N_("Saddle point"),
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
        return _(self.template).format(steps=count_steps(self.steps), cure=cure, **self.numbers)


def count_steps(steps: int) -> str:
    return ngettext("{count:,} step", "{count:,} steps", steps).format(count=steps)


def near_enough(run: "Descent") -> float:
    """The excess loss that nobody would care about."""
    problem = run.problem
    if isinstance(problem, Regression):
        return 1e-4 * problem.best_loss + 1e-8 * (problem.spread or run.excess[0]) + 100 * problem.rounding
    return 1e-6


def judge(run: "Descent") -> Judgement:
    numbers = {"gap": number(run.excess[-1], 3), "rate": number(run.spec.learning_rate)}
    verdict, template, cure = _at_rest(run, numbers) or _blowing_up(run, numbers) or _short_of_it(run, numbers)
    if isinstance(cure, str):
        return Judgement(verdict, template, run.steps, numbers, scaling=cure)
    return Judgement(verdict, template, run.steps, numbers, cure)


Finding = tuple[str, str, float | str | None]  # verdict, sentence, and the rate or scaling that it recommends


def _at_rest(run: "Descent", numbers: dict[str, str]) -> Finding | None:
    if run.ending == loop.OVERFLOW:
        return None
    # A noisy or swinging run can pass through the minimum by luck, so its last few steps must all be there.
    restless = run.ending == loop.RUNNING and (run.batches or "m" in run.optimizer.memory)
    recent = run.excess[-min(5, (run.steps + 1) // 2) :] if restless else run.excess[-1:]
    if recent.max() <= near_enough(run):
        if isinstance(run.problem, TerrainProblem):
            return "converged", N_("Converged to a global minimum in {steps}."), None
        if run.spec.tolerance == 0 and 0 < (there := arrival(run)) < run.steps:
            numbers["arrival"] = f"{there:,}"
            return "converged", N_("Converged by step {arrival}, and ran for {steps} in all."), None
        return "converged", N_("Converged in {steps}.") if run.steps else N_("It starts at the minimum."), None
    if isinstance(run.problem, TerrainProblem):
        curvatures, axes = run.surface.curvatures(run.z[-1])
        # Newton's step is the way to the nearest level point.
        if (np.abs(axes @ run.surface.gradient(run.z[-1])) <= 1e-3 * np.abs(curvatures)).all():
            if curvatures[-1] > 0:
                text = N_("Stuck in a local minimum after {steps}, {gap} above the global one: try another start.")
                return "local-minimum", text, None
            if curvatures[0] < 0:
                return (
                    "saddle",
                    N_("Resting on a peak after {steps}, where the gradient is zero: nudge the start."),
                    None,
                )
            return "saddle", N_("Resting on a saddle after {steps}: level, but no minimum. Nudge the start."), None
    return None


def arrival(run: "Descent") -> int:
    """The step from which it stays near enough; past its last step if it never does."""
    return int(np.flatnonzero(run.excess > near_enough(run)).max(initial=-1)) + 1


def _blowing_up(run: "Descent", numbers: dict[str, str]) -> Finding | None:
    limit, excess = run.rate_limit, run.excess
    exact = limit is not None and isinstance(run.problem, Regression)  # then the limit is a theorem
    last_rate = run.rates(max(run.steps - 1, 0), 1)[0]
    doomed = exact and limit and not run.batches and run.spec.schedule == "constant" and last_rate > limit * (1 + 1e-9)
    late, early = excess[-max(1, len(excess) // 4) :].max(), excess[: max(1, len(excess) // 2)].max()
    soaring = late / 100 > excess[0] + near_enough(run) * 1e4 and late / 10 > early
    if limit is None or (exact and limit and not run.batches and last_rate < limit):
        soaring = soaring and run.spec.optimizer == "adadelta"  # the other adaptive steps are bounded by the rate
    if not (run.ending == loop.OVERFLOW or (doomed and run.steps) or soaring):
        return None
    if exact and limit and run.spec.learning_rate > limit and not run.batches:
        numbers["limit"] = number(limit)
        if _whitened_penalty(run):
            text = N_(
                "Diverged: whitening makes the penalty steep, and the stable limit is now {limit}. Standardize instead."
            )
            return "diverged", text, "standardize"
        text = N_(
            "Diverged: η = {rate} is above the stable limit {limit}, so each step overshoots more. Try η = {cure}."
        )
        return "diverged", text, _safe_rate(run)
    if run.batches and limit:
        text = N_("Diverged: η = {rate} overshoots on the steepest batches. Try η = {cure}.")
    else:
        text = N_("Diverged: at η = {rate} each step overshoots more than the last. Try η = {cure}.")
    return "diverged", text, _safe_rate(run)


def _whitened_penalty(run: "Descent") -> bool:
    """Whitening stretches the directions that the data hardly sees, and the penalty along them with it."""
    problem = run.problem
    if not (isinstance(problem, Regression) and problem.model.l2 and run.spec.scaling == "whiten"):
        return False
    return problem.surface("standardize").condition < run.surface.condition


def _safe_rate(run: "Descent") -> float:
    problem, rate = run.problem, run.spec.learning_rate
    if isinstance(problem, TerrainProblem):
        steepest = np.abs(problem.curvatures(run.z[0])[0]).max()
        return round_down(min(problem.terrain.rate, rate / 2, 1 / max(steepest, 1e-9)))
    limit = run.rate_limit
    if limit is None or not np.isfinite(limit):
        return round_down(min(rate / 10, 1.0))
    limit = min(limit, run.stable_below)
    if run.batches:  # no batch is steeper than copies of the steepest row
        assert isinstance(problem, Regression)
        rows = problem.surface(run.spec.scaling).samples[:, :-1]
        per_row = problem.weight * (run.batches.size if problem.model.loss == "sse" else problem.rows)
        steepest = 2 * per_row * np.einsum("ij,ij->i", rows, rows).max() * max(run.spec.intercept_rate_factor, 1)
        limit = min(limit, 2 / steepest) * (1 - run.spec.settings.get("beta", 0))
    return round_down(min(limit, rate) / 2)


def _short_of_it(run: "Descent", numbers: dict[str, str]) -> Finding:
    if run.ending == loop.SMALL_CHANGE:
        text = N_(
            "Stalled after {steps}: the loss changed by less than the tolerance, yet is {gap} above the best. "
            "Lower the tolerance, or change η."
        )
        return "stalled", text, None
    limit, rate = run.rate_limit, run.spec.learning_rate
    tail = run.excess[-max(4, len(run.excess) // 4) :]
    rises = np.mean(tail[1:] > tail[:-1]) if run.steps >= 3 else 0
    last_hops = np.diff(run.z[-3:], axis=0)
    with np.errstate(all="ignore"):
        reverses = run.steps >= 2 and last_hops[0] @ last_hops[1] < 0
    faded = run.spec.schedule != "constant" and run.rates(max(run.steps - 1, 0), 1)[0] < rate / 20
    cure: float | str | None = None
    if run.batches and rises > 0.25:
        text = N_("Wandering in mini-batch noise after {steps}, {gap} above the best: decay η or enlarge the batch.")
    elif not run.batches and (reverses or rises > 0.25) and tail[-1] > tail[0] / 2:
        text = N_("Still bouncing after {steps}, {gap} above the best: η is too large to settle. Try η = {cure}.")
        cure = round_down(rate / 2)
    elif run.problem.has_intercept and run.spec.intercept_rate_factor == 0:
        text = N_("Unfinished after {steps}, {gap} above the best: the intercept's rate is zero, so it cannot move.")
    elif faded and tail[-1] > tail[0] / 2:
        text = N_(
            "Unfinished after {steps}, {gap} above the best: the rate has decayed too soon. Raise η or decay less."
        )
    elif limit is None and run.steps and rate < _adaptive_rate(run) / 10:
        text = N_("Still crawling after {steps}, {gap} above the best: η is small. Try η = {cure}.")
        cure = _adaptive_rate(run)
    elif run.steps >= 50 and (cure := _rounder_scaling(run)):
        numbers["condition"] = number(run.surface.condition, 3)
        if cure == "standardize":
            text = N_("Crawling along a canyon (condition number {condition}) after {steps}: standardize the data.")
        else:
            text = N_("Crawling along a canyon (condition number {condition}) after {steps}: whiten the features.")
    elif limit and rate < limit / 10 and run.steps and not run.batches and run.spec.schedule == "constant":
        text = N_("Still crawling after {steps}, {gap} above the best: η is small. Try η = {cure}.")
        cure = _gentle_rate(run, limit)
    else:
        text = N_("Unfinished after {steps}, {gap} above the best: allow more steps.")
    return "unfinished", text, cure


def _rounder_scaling(run: "Descent") -> str | None:
    """A scaling that would turn this run's canyon into much more of a bowl."""
    if not (isinstance(run.problem, Regression) and 1000 < run.surface.condition < np.inf):
        return None
    standardized, whitened = (run.problem.surface(name).condition for name in ("standardize", "whiten"))
    scaling, condition = ("standardize", standardized) if standardized < 100 * whitened else ("whiten", whitened)
    return scaling if condition < run.surface.condition / 10 else None


def _adaptive_rate(run: "Descent") -> float:
    """These rules move each parameter by about η a step, so the distance to go sets the rate."""
    distance = float(np.abs(run.z[0] - run.surface.optimum).max())
    share = {"adagrad": 0.1, "adadelta": 1.0}.get(run.spec.optimizer, 0.01)
    return round_down(min(max(share * distance, 1e-100), 1e100))


def _gentle_rate(run: "Descent", limit: float) -> float:
    if isinstance(run.problem, TerrainProblem):
        return max(run.problem.terrain.rate, round_down(2 * run.spec.learning_rate))
    return round_down(min(limit, run.stable_below, 1e100) / 2)
