"""The graph of a function that may jump, have poles, or be undefined in places."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array

_HALVINGS = 24


class BrokenCurve(NamedTuple):
    x: Array
    y: Array  # NaN between its parts
    poles: Array  # values of x
    gaps: Array  # (n, 2): the ends of each stretch on which it is undefined


def broken_curve(function: Callable[[Array], Array], x: Array, height: float) -> BrokenCurve:
    """The samples at rising `x`, with each part carried to its very end. `height` is that of the view."""
    with np.errstate(all="ignore"):
        y = function(x)
        steps = np.abs(np.diff(y))
        is_edge = np.isnan(y[:-1]) != np.isnan(y[1:])
        doubtful = np.flatnonzero(is_edge | (steps > height / 50))
        left, right = _closed_in(function, x[doubtful], x[doubtful + 1])
        jumps = np.abs(function(right) - function(left))
        is_break = is_edge[doubtful] | (jumps > steps[doubtful] / 2)
        poles = left[is_break & (jumps > 100 * steps[doubtful])]
        left = left[is_break]
        right = right[is_break]
        all_x = np.concatenate([x, left, (left + right) / 2, right])
        all_y = np.concatenate([y, function(left), np.full(len(left), np.nan), function(right)])
    order = np.argsort(all_x, kind="stable")
    edges = np.concatenate([x[:1][np.isnan(y[:1])], left[is_edge[doubtful][is_break]], x[-1:][np.isnan(y[-1:])]])
    return BrokenCurve(all_x[order], all_y[order], poles, edges.reshape(-1, 2))


def _closed_in(function: Callable[[Array], Array], left: Array, right: Array) -> tuple[Array, Array]:
    """Each interval, halved again and again towards where the function changes most, or ends."""
    for _halving in range(_HALVINGS if len(left) else 0):
        middle = left + 0.499 * (right - left)  # off the centre, lest it fall on a pole exactly
        before, between, after = function(np.concatenate([left, middle, right])).reshape(3, -1)
        is_left = (np.abs(between - before) > np.abs(after - between)) | (np.isnan(before) != np.isnan(between))
        right = np.where(is_left, middle, right)
        left = np.where(is_left, left, middle)
    return left, right
