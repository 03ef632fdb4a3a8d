"""The minimum of any convex loss over rows, by Newton's method with a line search. It owes nothing to the runs.

Corners need more. Under an L1 penalty, each step goes to the minimum of the fitted bowl plus that penalty. The absolute
loss is rounded off within a threshold, and that minimum moves along a straight line as the threshold falls to zero.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.least_squares.solver import triangle_of
from gd_explorer.engine.objectives.minima.lasso_step import lasso_step, lengths_to_zero

_MOST_STEPS = 2000
_FLATTEST = 1e-12  # the curvature that a straight stretch is taken to have, so that its step is long but finite
_UNSEEN = 1e-9  # the root of the same for a direction that no row feels
_NARROWEST = 1e-13  # threshold, as a share of the first
_STAGES = 14  # of a tenfold narrowing, at most
_NEAR_ROWS = 2000  # that are always told apart


@dataclass(frozen=True, eq=False)
class L1Term:
    """Σ strengths·|start + u|."""

    strengths: Array
    start: Array


@dataclass(frozen=True, eq=False)
class ConvexProblem:
    """Σ loss(residuals + design·u) + ‖costs + root·u‖², where [design; root] has about orthonormal columns.

    With an L1 term, they need only have about unit length.
    """

    design: Array  # (rows, unknowns)
    residuals: Array  # at u = 0
    root: Array  # (penalties, unknowns)
    costs: Array  # at u = 0
    slopes: Callable[[Array], Array]  # of each row's loss, at its residual
    curvatures: Callable[[Array], Array] | None  # None for the absolute loss
    l1: L1Term | None = None

    def moved(self, u: Array) -> "ConvexProblem":
        """The same problem, measured from u."""
        l1 = self.l1 and L1Term(self.l1.strengths, self.l1.start + u)
        return replace(self, residuals=self.residuals + self.design @ u, costs=self.costs + self.root @ u, l1=l1)


def minimum_of(problem: ConvexProblem, progress: Progress, most_steps: int = _MOST_STEPS) -> Array:
    """The best u."""
    if problem.curvatures is None:
        return _least_absolute(problem, progress)
    u = np.zeros(problem.design.shape[1])
    step_from = _lasso_newton_step if problem.l1 else _newton_step
    if problem.l1:  # beyond a few steps for each unknown, it only stirs rounding errors
        most_steps = min(most_steps, 100 + 10 * len(u))
    for step in range(most_steps if len(u) else 0):
        progress(step / (step + 8))
        here = problem.moved(u)
        move = step_from(here, problem.curvatures(here.residuals))
        u += move
        if problem.l1 and here.l1:
            lands = here.l1.start + move == 0
            u[lands] = -problem.l1.start[lands]
        if np.abs(move).max() <= 4e-16 * np.abs(u).max():  # what is left of the gradient is rounding
            break
    return u


def _gradient(problem: ConvexProblem) -> tuple[Array, float]:
    """The gradient at u = 0, without any L1 term, and the size of its rounding errors."""
    slopes = problem.slopes(problem.residuals)
    gradient = slopes @ problem.design + 2 * problem.costs @ problem.root
    return gradient, 1e-14 * float(np.linalg.norm(slopes) + np.linalg.norm(problem.costs))


def _newton_step(problem: ConvexProblem, curvatures: Array) -> Array:
    gradient, noise = _gradient(problem)
    if np.abs(gradient).max() <= noise:
        return np.zeros(len(gradient))
    hessian = (problem.design.T * curvatures) @ problem.design + 2 * problem.root.T @ problem.root
    try:
        bends, axes = np.linalg.eigh(hessian)
    except np.linalg.LinAlgError:  # LAPACK can fail on many equal eigenvalues, which a penalty in a round bowl gives
        axes, bends, _same_axes = np.linalg.svd(hessian)
    direction = -axes @ (gradient @ axes / np.maximum(bends, _FLATTEST))
    return np.asarray(direction * _best_length(problem, direction))


def _lasso_newton_step(problem: ConvexProblem, curvatures: Array) -> Array:
    """A step that stops where a weight reaches zero, if the loss falls all the way there."""
    assert problem.l1
    strengths = problem.l1.strengths
    point = problem.l1.start
    gradient, noise = _gradient(problem)
    unbalanced = np.where(point == 0, np.abs(gradient) - strengths, np.abs(gradient + strengths * np.sign(point)))
    if unbalanced.max() <= noise:
        return np.zeros(len(point))
    bent = problem.design * np.sqrt(np.maximum(curvatures, _FLATTEST))[:, None]
    factor = triangle_of(np.vstack([bent, np.sqrt(2) * problem.root, _UNSEEN * np.eye(len(point))]))
    direction = lasso_step(factor, gradient, point, strengths, noise)
    pulls = strengths * np.sign(np.where(point == 0, direction, point))
    lengths = lengths_to_zero(point, direction, pulls)
    length = _best_length(problem, direction, tilt=float(pulls @ direction), longest=float(lengths.min()))
    return np.where(lengths <= length, -point, length * direction)


def _best_length(problem: ConvexProblem, direction: Array, tilt: float = 0.0, longest: float = np.inf) -> float:
    """The multiple of a downhill direction at which the loss all but stops falling. `tilt` adds to its slope."""
    residual_rates = problem.design @ direction
    cost_rates = problem.root @ direction

    def slope_at(length: float) -> float:
        pull = problem.slopes(problem.residuals + length * residual_rates) @ residual_rates
        return float(pull + 2 * (problem.costs + length * cost_rates) @ cost_rates) + tilt

    first_slope = slope_at(0.0)
    short = 0.0
    short_slope = first_slope
    long = np.inf
    long_slope = np.inf
    length = min(1.0, longest)
    for attempt in range(400 if first_slope < 0 else 0):
        slope = slope_at(length)
        if abs(slope) <= -1e-6 * first_slope or (slope < 0 and length == longest):
            return length
        if slope < 0:
            short = length
            short_slope = slope
        else:
            long = length
            long_slope = slope
        if long == np.inf:
            length = min(16 * length, longest)
        elif long - short <= 1e-15 * long:
            break
        elif attempt % 2:  # a secant is exact where the slope is straight; halving keeps it from creeping elsewhere
            length = short + (long - short) * short_slope / (short_slope - long_slope)
        else:
            length = float(np.sqrt(short * long)) if short else long / 16
    return short


def _least_absolute(problem: ConvexProblem, progress: Progress) -> Array:
    sizes = np.abs(problem.residuals)
    first = float(np.median(sizes) or sizes.max() or np.abs(problem.costs).max(initial=0) or 1.0)
    threshold = first
    u = np.zeros(problem.design.shape[1])
    drift = np.zeros(len(u))  # of the minimum, as the threshold grows
    move = np.zeros(len(u))
    fall = np.inf
    sides = np.zeros(0)
    here = problem  # measured from each minimum in turn, so that the small residuals keep their digits
    while True:
        stage = round(np.log10(first / threshold))
        correction = _rounded_minimum(here, threshold, part_of(progress, stage, _STAGES))
        here = here.moved(correction)
        u += move + correction
        drift = -(move + correction) / fall
        if here.l1:
            drift[here.l1.start == 0] = 0.0
        if threshold <= 2 * _NARROWEST * first:
            break
        earlier_sides = sides
        sides = np.sign(here.residuals) * (np.abs(here.residuals) > threshold)
        share = 1e-4 if np.array_equal(sides, earlier_sides) else 0.1
        lower = max(share * threshold, _NARROWEST * first)
        fall = threshold - lower
        threshold = lower
        move = -fall * drift
        here = here.moved(move)
    u -= threshold * drift
    if problem.l1 and here.l1:
        is_zero = (np.abs(here.l1.start) <= 100 * threshold * np.sqrt(len(sizes))) & (problem.l1.strengths > 0)
        u[is_zero] = -problem.l1.start[is_zero]
    return u


def _rounded_minimum(problem: ConvexProblem, threshold: float, progress: Progress) -> Array:
    """The best u when |r| is rounded off within the threshold. Rows far from the fit pull alike on any fit near it."""
    is_near = np.abs(problem.residuals) <= 3 * threshold
    if len(is_near) > 2 * _NEAR_ROWS:
        is_near[np.argpartition(np.abs(problem.residuals), _NEAR_ROWS)[:_NEAR_ROWS]] = True
    else:
        is_near[:] = True
    sides = np.sign(problem.residuals)
    while True:
        u = minimum_of(_rounded(_with_far_rows_summed(problem, is_near), threshold), progress)
        has_come_near = ~is_near & (sides * (problem.residuals + problem.design @ u) < threshold)
        if not has_come_near.any():
            return u
        is_near |= has_come_near


def _with_far_rows_summed(problem: ConvexProblem, is_near: Array) -> ConvexProblem:
    """The problem with one row for all those far above the fit, and one for those far below."""
    if is_near.all():
        return problem
    sums = np.array([~is_near & (problem.residuals > 0), ~is_near & (problem.residuals < 0)], float)
    design = np.vstack([problem.design[is_near], sums @ problem.design])
    return replace(problem, design=design, residuals=np.append(problem.residuals[is_near], sums @ problem.residuals))


def _rounded(problem: ConvexProblem, threshold: float) -> ConvexProblem:
    """The problem with |r| rounded off to a parabola within the threshold, all multiplied by that threshold."""
    return replace(
        problem,
        root=np.sqrt(threshold) * problem.root,
        costs=np.sqrt(threshold) * problem.costs,
        slopes=lambda residuals: np.minimum(np.maximum(residuals, -threshold), threshold),
        curvatures=lambda residuals: (np.abs(residuals) <= threshold).astype(float),
        l1=problem.l1 and L1Term(threshold * problem.l1.strengths, problem.l1.start),
    )
