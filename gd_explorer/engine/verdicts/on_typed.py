"""What only a typed formula can do to a run: be undefined, have no lowest point, or be lower than was found."""

import numpy as np

from gd_explorer.base.i18n import N_
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.tree import nodes_of

_BESIDE = 1e-3  # of the frame's width


def typed_verdict(run: Trajectory) -> str | None:
    """A key of VERDICTS, or None where the usual tests decide."""
    has_minimum = run.objective.has_minimum
    if run.ending == Ending.OVERFLOW:
        if _lacks_gradient(run) or _steps_outside(run):
            return "undefined"
        return "no-minimum" if not has_minimum and run.excess[-1] <= run.excess[0] else "diverged"
    if run.ending == Ending.NO_STEP or run.has_converged:
        return None
    if _is_beside_local_minimum(run):
        return "local-minimum"
    if not has_minimum:
        return _level_point(run) or "no-minimum"
    if run.ending == Ending.ARRIVED:
        return _level_point(run) or "stalled"
    return None


def typed_template(run: Trajectory, verdict: str) -> str | None:
    """The sentence for that verdict, or None where the usual one is true."""
    match verdict:
        case "undefined" if _lacks_gradient(run):
            return N_("Stopped after {steps}, at a point where the formula has no gradient.")
        case "undefined":
            return N_("Stopped after {steps}: the next step lands where the formula is undefined.")
        case "converged" if run.excess[-1] < -run.near_enough:
            return N_("It ends at a loss of {loss}, below the lowest minimum that the search had found.")
        case "converged" if run.steps:
            return N_("Converged in {needed}, to the lowest minimum found.")
        case "converged":
            return N_("It starts at the lowest minimum found.")
        case "local-minimum" if run.objective.has_minimum:
            return N_("Stuck in a local minimum after {steps}, {gap} above the lowest found.")
        case "local-minimum":
            return N_("Resting in a local minimum after {steps}. Elsewhere the loss is lower, with no bottom found.")
        case "no-minimum" if run.ending == Ending.OVERFLOW and run.loss[-1] < -1e30:
            return N_("No lowest point was found: the loss fell until the numbers overflowed, after {steps}.")
        case "no-minimum":
            return N_("No lowest point was found. After {steps} the loss is {loss}.")
        case "stalled" if run.ending == Ending.ARRIVED:
            return N_("Stalled on flat ground after {steps}, {gap} above the lowest found: it finds no slope.")
        case "unfinished" if _hops_across_a_kink(run):
            return N_("Unfinished after {steps}, {gap} above the lowest found: it hops to and fro across a kink.")
        case "unfinished" if run.stable_below == np.inf and (np.diff(run.excess[-9:]) <= 0).all():
            return N_("Unfinished after {steps}, {gap} above the best.")  # with no limit, no rate counts as small
    return None


def _hops_across_a_kink(run: Trajectory) -> bool:
    """Whether its last step crosses a place where some slope leaps to the other sign."""
    formula = run.objective.formula
    assert formula
    if not (formula.has_kinks and run.steps):
        return False
    slopes = run.surface.gradient(np.linspace(run.z[-2], run.z[-1], 65))
    leaps = np.abs(np.diff(slopes, axis=0)).max(axis=0) > np.ptp(slopes, axis=0) / 2
    return bool((leaps & (slopes[0] * slopes[-1] < 0)).any())


def _lacks_gradient(run: Trajectory) -> bool:
    return abs(run.loss[-1]) < 1e30 and not np.isfinite(run.surface.gradient(run.z[-1])).all()


def _steps_outside(run: Trajectory) -> bool:
    """Whether the loss after the last step is undefined, and not merely a difference of parts that overflowed."""
    formula = run.objective.formula
    assert formula
    there = dict(zip(formula.variables, run.updates(run.steps).after[0], strict=True))
    parts = np.array([evaluate(part, there) for part in nodes_of(formula.loss)], float)
    return bool(np.isnan(parts[0]) and not np.isinf(parts).any() and np.isfinite(list(there.values())).all())


def _is_beside_local_minimum(run: Trajectory) -> bool:
    """Whether its last points are all at one that was found. A kink has no curvature to tell that by."""
    formula = run.objective.formula
    assert formula
    minima = run.surface.minima
    local = minima[run.surface.excess(minima) > run.near_enough] if run.objective.has_minimum else minima
    distances = np.abs(run.z[-1 if run.ending == Ending.ARRIVED else -5 :, None] - local).max(axis=(0, 2))
    return bool((distances < _BESIDE * np.ptp(formula.box[0])).any())


def _level_point(run: Trajectory) -> str | None:
    """The verdict on a run that has come to rest where the ground curves, as it does not on a plain."""
    here = run.z[-1]
    curvatures, axes = run.surface.curvatures(here)
    with np.errstate(all="ignore"):
        to_level = axes @ run.surface.gradient(here) / curvatures
    if run.ending != Ending.ARRIVED or not (np.abs(to_level) <= 1e-3).all():
        return None
    return "local-minimum" if curvatures[-1] > 0 else "saddle"
