"""Axes that grow, step by step, just enough to keep some paths in view."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.axes import Axes, Axis

_FILLED = 0.88  # of the way to the edge, where a path begins to push it
_FARTHEST = 1e300


class PullBack:
    """`home` is the axes at step 0, and each of `paths` is an x and a y for every step, as far as it goes.

    Each axis grows about one fixed spot, so the picture shrinks without swaying as a run swings from side to side.
    """

    def __init__(self, home: Axes, paths: Sequence[tuple[Array, Array]]) -> None:
        self._home = home
        steps = max(len(x) for x, _y in paths)
        self._x_pivot, self._x_growth = _growth(home.x, [x for x, _y in paths], steps)
        self._y_pivot, self._y_growth = _growth(home.y, [y for _x, y in paths], steps)
        if home.equal:
            self._x_growth = self._y_growth = np.maximum(self._x_growth, self._y_growth)

    def axes_at(self, moment: float) -> Axes:
        """The axes at a step, or part of the way from one step to the next."""
        x = _grown(self._home.x, self._x_pivot, self._x_growth, moment)
        y = _grown(self._home.y, self._y_pivot, self._y_growth, moment)
        return replace(self._home, x=x, y=y)


def _growth(axis: Axis, paths: list[Array], steps: int) -> tuple[float, Array]:
    """The share of the axis about which it grows, and the logarithm of its growth at each step."""
    with np.errstate(all="ignore"):
        shares = [np.clip(axis.share(values), -_FARTHEST, _FARTHEST) for values in paths]
    for each in shares:
        each[np.isnan(each)] = 0.5
    passes_low = any(each.min() < 0 for each in shares)
    passes_high = any(each.max() > 1 for each in shares)
    pivot = 0.5
    if passes_low != passes_high:
        pivot = 1.0 if passes_low else 0.0
    needed = np.ones(steps)
    if passes_low or passes_high:
        for each in shares:
            reach = np.abs(each - pivot) / max(pivot, 1 - pivot)  # 1 at the edge
            allowed = min(max(reach[0], _FILLED), 1.0)
            needed[1 : len(each)] = np.maximum(needed[1 : len(each)], reach[1:] / allowed)
    return pivot, np.log(np.maximum.accumulate(needed))


def _grown(axis: Axis, pivot: float, growth: Array, moment: float) -> Axis:
    step = min(int(moment), len(growth) - 1)
    following = min(step + 1, len(growth) - 1)
    factor = math.exp(growth[step] + (moment - step) * (growth[following] - growth[step]))
    if factor == 1:
        return axis
    low, high = axis.span
    added = min((factor - 1) * (high - low), _FARTHEST)
    return replace(axis.spanning(low - pivot * added, high + (1 - pivot) * added), foot=axis.foot)
