"""The minimum of any convex loss over rows, by Newton's method with a line search. It owes nothing to the runs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress

_MOST_STEPS = 2000
_FLATTEST = 1e-12  # the curvature that a straight stretch is taken to have, so that its step is long but finite


@dataclass(frozen=True, eq=False)
class ConvexProblem:
    """Σ loss(residuals + design·u) + ‖costs + root·u‖², where [design; root] has about orthonormal columns."""

    design: Array  # (rows, unknowns)
    residuals: Array  # at u = 0
    root: Array  # (penalties, unknowns)
    costs: Array  # at u = 0
    slopes: Callable[[Array], Array]  # of each row's loss, at its residual
    curvatures: Callable[[Array], Array]


def minimum_of(problem: ConvexProblem, progress: Progress) -> Array:
    """The best u."""
    design = problem.design
    root = problem.root
    u = np.zeros(design.shape[1])
    for step in range(_MOST_STEPS if len(u) else 0):
        progress(step / (step + 8))
        residuals = problem.residuals + design @ u
        costs = problem.costs + root @ u
        slopes = problem.slopes(residuals)
        gradient = slopes @ design + 2 * costs @ root
        if np.abs(gradient).max() <= 1e-14 * (np.linalg.norm(slopes) + np.linalg.norm(costs)):
            break
        hessian = (design.T * problem.curvatures(residuals)) @ design + 2 * root.T @ root
        bends, axes = np.linalg.eigh(hessian)
        direction = -axes @ (gradient @ axes / np.maximum(bends, _FLATTEST))
        move = direction * _best_length(problem, residuals, costs, direction)
        u += move
        if np.abs(move).max() <= 4e-16 * np.abs(u).max():  # what is left of the gradient is rounding
            break
    return u


def _best_length(problem: ConvexProblem, residuals: Array, costs: Array, direction: Array) -> float:
    """The multiple of a downhill direction at which the loss all but stops falling."""
    residual_rates = problem.design @ direction
    cost_rates = problem.root @ direction

    def slope_at(length: float) -> float:
        pull = problem.slopes(residuals + length * residual_rates) @ residual_rates
        return float(pull + 2 * (costs + length * cost_rates) @ cost_rates)

    first_slope = slope_at(0.0)
    short = 0.0
    short_slope = first_slope
    long = np.inf
    long_slope = np.inf
    length = 1.0
    for attempt in range(400 if first_slope < 0 else 0):
        slope = slope_at(length)
        if abs(slope) <= -1e-6 * first_slope:
            return length
        if slope < 0:
            short = length
            short_slope = slope
        else:
            long = length
            long_slope = slope
        if long == np.inf:
            length *= 16
        elif long - short <= 1e-15 * long:
            break
        elif attempt % 2:  # a secant is exact where the slope is straight; halving keeps it from creeping elsewhere
            length = short + (long - short) * short_slope / (short_slope - long_slope)
        else:
            length = float(np.sqrt(short * long)) if short else long / 16
    return short
