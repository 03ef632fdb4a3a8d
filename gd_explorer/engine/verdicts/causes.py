"""A verdict as a sentence. It names a cause only where the run shows it, and gives no advice: `cures.py` does."""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base.formatting import number, round_down
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.objectives.classifier import Classifier, with_classes
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.verdicts import evidence
from gd_explorer.engine.verdicts.on_typed import typed_template
from gd_explorer.engine.verdicts.verdict import (
    count_steps,
    had_soared_before_change,
    is_recovering,
    last_rate,
    starting_height,
)
from gd_explorer.scene.notation import USUAL, Symbols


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
        numbers["peak"] = number(run.loss[-evidence.last_points(run) :].max(), 2)
    if "{usual" in template:
        numbers |= _usual_height(run)
    step_counts = {"steps": run.steps, "needed": run.converged_at or 0}
    numbers["change"] = f"{run.stretch.first_step:,}"
    if "{early}" in template:
        step_counts["early"] = evidence.first_close(run)
    return Judgement(verdict, template, step_counts, numbers)


def _usual_height(run: Trajectory) -> dict[str, str]:
    """Where a wandering run's loss lies, in each of the ways that a sentence may put it."""
    share = evidence.usual_share(run)
    return {
        "usual_gap": number(evidence.usual_excess(run), 2),
        "usual_percent": number(100 * share, 2),
        "usual_times": number(1 + share, 2),
    }


def _converged(run: Trajectory) -> str:
    if not run.steps:
        return N_("It starts at the minimum.")
    if run.batches and 0 < 10 * evidence.first_close(run) < (run.converged_at or 0):  # lest batches be thought slow
        return N_("Converged in {needed}, though its loss first came within 5% of the best after only {early}.")
    if evidence.crosses_corner(run) and run.objective.has_corner_loss:
        return N_("Converged in {needed}, though it goes on hopping round the corner in tiny steps.")
    if evidence.crosses_corner(run):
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
    if had_soared_before_change(run) and not evidence.exceeds_limit(run):
        return N_("Diverged: it had blown up before the change at step {change}, and has not come back.")
    if not evidence.exceeds_limit(run):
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
    if evidence.has_decayed(run):
        return N_("Stalled after {steps}, {gap} above the best: {s.rate} has decayed to {last_rate}.")
    return N_("Stalled after {steps}: the loss changed by less than the tolerance, yet is {gap} above the best.")


def _unfinished(run: Trajectory) -> str:
    if run.is_given and run.excess[-1] > run.near_enough:  # any cause would lie in a rule that is not known
        return N_("Unfinished after {steps}, {gap} above the best.")
    if is_recovering(run) and run.excess[-1] > run.excess[0]:
        return N_("Unfinished after {steps}, {gap} above the best: it blew up before the change at step {change}.")
    if evidence.is_back_from_blowing_up(run):
        return N_("Unfinished after {steps}, {gap} above the best: it blew up before {s.rate} had decayed.")
    if evidence.is_kept_off_by_corner(run) and run.objective.has_corner_loss:
        return N_("Unfinished after {steps}, {gap} above the best: it hops round a corner, which never flattens.")
    if evidence.is_kept_off_by_corner(run) and evidence.usual_excess(run) > starting_height(run):
        return N_("Unfinished after {steps}, {gap} above the best: the L1 penalty flings the weights to and fro.")
    if evidence.is_kept_off_by_corner(run):
        return N_("Unfinished after {steps}, {gap} above the best: a weight jitters round zero, and never lands.")
    if run.excess[-1] <= run.near_enough and not (run.batches and evidence.hops_about(run)):
        return N_("Unfinished after {steps}: it is at the minimum, but has not yet shown that it stays there.")
    if evidence.is_held_by_decay(run):
        return N_("Unfinished after {steps}, {gap} above the best: weight decay holds it back, nearer to zero.")
    if evidence.finds_nothing_lower(run):
        return N_("Unfinished after {steps}, {gap} above the best: it rests on an edge, where the ray leads no lower.")
    if run.steps >= 3:
        if evidence.bursts_above_limit(run):
            return N_(
                "Unfinished and unstable: {s.rate} = {rate} is above {limit}, the limit for batches of this size. "
                "The loss bursts as high as {peak}, and falls back."
            )
        if evidence.hops_about(run):
            if run.batches and evidence.would_settle_without_noise(run):
                return _wandering(run)
            return N_("Unfinished after {steps}, {gap} above the best: it is still bouncing.")
        if evidence.is_slow(run) and (template := _slowness(run)):
            return template
    return N_("Unfinished after {steps}, {gap} above the best.")


def _wandering(run: Trajectory) -> str:
    if evidence.usual_excess(run) <= run.near_enough:
        return N_("Unfinished, but close: it reaches the minimum, and mini-batch noise keeps knocking it off.")
    share = evidence.usual_share(run)
    if share < evidence.CLOSE:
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
    is_steady = evidence.scatter(run) < 0.1
    is_rate_small = (
        run.spec.has_rate and evidence.is_small(run, run.spec.learning_rate) and evidence.sets_off_gently(run)
    )
    if is_steady and evidence.is_held_by_intercept(run):
        return N_("Unfinished after {steps}, {gap} above the best: the intercept's rate is zero, so it cannot move.")
    if evidence.is_in_canyon(run):
        return N_(
            "Unfinished after {steps}, {gap} above the best: it crawls along a canyon (condition number {condition})."
        )
    if evidence.has_decayed(run):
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
