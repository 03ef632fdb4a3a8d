"""The minimum of a bowl plus an L1 penalty, by an active set: each weight is exactly zero or has a known sign."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.least_squares.solver import triangle_of

_MOST_CHANGES = 20  # of the set, for each unknown


def lasso_step(factor: Array, gradient: Array, point: Array, strengths: Array, noise: float) -> Array:
    """The d that minimizes gradient·d + ‖factor·d‖²/2 + Σ strengths·|point + d|. `factor` must have full rank.

    An unknown leaves zero only if it is pulled harder than its strength by more than `noise`.
    """
    step = np.zeros(len(point))
    signs = np.sign(point)
    is_free = (point != 0) | (strengths == 0)
    for _change in range(_MOST_CHANGES * len(point)):
        slopes = gradient + (factor @ step) @ factor + strengths * signs
        move = np.zeros(len(point))
        if is_free.any():
            triangle = triangle_of(factor[:, is_free])
            move[is_free] = -np.linalg.solve(triangle, np.linalg.solve(triangle.T, slopes[is_free]))
        lengths = lengths_to_zero(point + step, move, strengths * signs)
        first = int(lengths.argmin())
        if lengths[first] == 0:  # it was freed by rounding alone
            break
        if lengths[first] <= 1:
            step += lengths[first] * move
            step[first] = -point[first]
            signs[first] = 0.0
            is_free[first] = False
            continue
        step += move
        slopes = gradient + (factor @ step) @ factor
        surplus = np.where(is_free, 0.0, np.abs(slopes) - strengths)
        keenest = int(surplus.argmax())
        if surplus[keenest] <= noise:
            break
        signs[keenest] = -np.sign(slopes[keenest])
        is_free[keenest] = True
    return step


def lengths_to_zero(point: Array, move: Array, sides: Array) -> Array:
    """The multiple of a move that takes each unknown to zero from its side. Infinite where none does."""
    is_closing = np.sign(sides) * move < 0
    lengths = np.full(len(point), np.inf)
    np.divide(np.abs(point), np.abs(move), out=lengths, where=is_closing)
    return lengths
