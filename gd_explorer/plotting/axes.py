"""An axis: its range, its scale and its ticks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gd_explorer.base.formatting import number, power_of_ten

Ticks = tuple[tuple[float, str], ...]
_FAR = 1e300


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    scale: Literal["linear", "log", "log-count"] = "linear"  # log-count is log(1 + value/unit), so that it has a 0
    unit: float = 0.0  # ticks are no finer than this
    foot: float = 0.0  # pixels that a y axis goes on below `low`, with no ticks, to make room for a label

    def warp(self, values: Any) -> Any:
        """Values as they are spaced along the axis. On a log axis, zero and below lie far beneath any view."""
        if self.scale == "linear":
            return values
        warped = np.array(values, float)  # worked on in place, as there may be millions
        if self.scale == "log-count":
            warped /= self.unit
            warped += 1
        np.maximum(warped, 1e-320, out=warped)
        return np.log10(warped, out=warped)[()]

    def unwarp(self, values: Any) -> Any:
        if self.scale == "linear":
            return values
        raised = 10.0 ** np.clip(values, -300, 300)
        return raised if self.scale == "log" else (raised - 1) * self.unit

    @property
    def span(self) -> tuple[float, float]:
        """Both ends, warped."""
        return float(self.warp(self.low)), float(self.warp(self.high))

    def spanning(self, low: float, high: float) -> "Axis":
        """The same axis over a warped range, widened if floating point could not tell its pixels apart."""
        low, high = (0.0 if math.isnan(end) else min(max(end, -_FAR), _FAR) for end in (low, high))
        if self.scale != "linear":
            low, high = min(max(low, -300), 299), min(max(high, -299), 300)
        if self.scale == "log-count":  # there is nothing before 0
            low, high = max(low, 0), max(high, 0.1)
        size = max(abs(low), abs(high))
        if self.scale != "linear":
            size = max(size, 1.0)
        least = max(1e-14 * size, 1e-290)
        if high - low < least:
            half = least if high > low else abs(low) / 10 or 1.0
            low, high = low - half, low + half
        return replace(self, low=float(self.unwarp(low)), high=float(self.unwarp(high)), foot=0.0)

    def padded(self, share: float = 0.06) -> "Axis":
        """The same axis, longer at each end by this share."""
        low, high = self.span
        return self.spanning(low - share * (high - low), high + share * (high - low))

    def share(self, values: Any) -> Any:
        """How far along the axis values lie, from 0 at its low end to 1 at its high end."""
        low, high = self.span
        return (self.warp(values) - low) / (high - low)

    def marks(self, length: float, room: Callable[[str], float]) -> Ticks:
        """As many ticks as fit into `length` pixels, when a label needs `room(label)` of them."""
        low, high = self.span
        for count in range(max(int(length / 40), 2), 0, -1):
            shares = [((self.warp(value) - low) / (high - low), value, text) for value, text in self._ticks(count)]
            ticks = [(share * length, value, text) for share, value, text in shares if -1e-9 <= share <= 1 + 1e-9]
            if self.scale == "log-count" and low == 0 and len(ticks) > 2 and ticks[1][0] < 24:
                del ticks[1]  # 1 stands too close to 0
            extents = [(place - room(text) / 2, place + room(text) / 2) for place, _value, text in ticks]
            if all(end <= start for (_, end), (start, _) in pairwise(extents)):
                break
        return tuple((value, text) for _place, value, text in ticks)

    def _ticks(self, count: int) -> Ticks:
        """About so many ticks, some of which may lie beyond the ends."""
        low, high = self.span
        if self.scale == "linear" or high - low < 0.8:
            return _even_ticks(self.low, self.high, count, self.unit)
        if self.scale == "log":
            return _log_ticks(low, high, count)
        low, high = math.log10(max(self.low, self.unit)), math.log10(max(self.high, self.unit))
        return ((0.0, "0"), *_log_ticks(low, high, count))


@dataclass(frozen=True)
class Axes:
    x: Axis
    y: Axis
    equal: bool = False  # one unit is as long on both
    grid: bool = True


def around(values: ArrayLike, label: str = "", log: bool = False, pad: float = 0.06) -> Axis:
    """An axis that shows all the values that can be shown."""
    shown = np.asarray(values, dtype=float)
    shown = shown[np.isfinite(shown)]
    if log:
        shown = shown[shown > 0]
    low, high = (shown.min(), shown.max()) if shown.size else (1.0, 1.0)
    return Axis(float(low), float(high), label, "log" if log else "linear").padded(pad)


def nice_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(part * power for part in (1, 2, 5, 10) if part * power >= least * (1 - 1e-9))


def _even_ticks(low: float, high: float, count: int, unit: float) -> Ticks:
    step = nice_step(max((high - low) / count, unit, 1e-300))
    while math.floor(high / step) - math.ceil(low / step) < 1 and step / 2.5 >= max(unit, 1e-300):
        step = nice_step(step / 2.5)  # one tick alone gives no scale
    largest = max(abs(low), abs(high))
    digits = max(1, math.floor(math.log10(largest)) - math.floor(math.log10(step) + 1e-9) + 1)
    values = [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    if 1e-3 <= largest < 1e7 or (digits > 5 and 1 <= largest < 1e15):
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        style = f",.{decimals}f" if largest >= 1e4 else f".{decimals}f"
        return tuple((value, format(value, style).replace("-", "−") if value else "0") for value in values)
    return tuple((value, number(value, digits)) for value in values)


def _log_ticks(low: float, high: float, count: int) -> Ticks:
    """About so many ticks from 10^low to 10^high: powers of ten, with 2 and 5 between them if there is room."""
    decades = high - low
    stride = max(1, round(nice_step(decades / count)))
    powers = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
    parts = (1, 2, 5) if count >= 3 * decades or decades < 1.3 else (1,)
    written = _in_full if low > -4.5 and high < 6.5 else _scientific
    ticks = ((part * 10.0**power, written(part, power)) for power in powers for part in parts)
    return tuple((value, text) for value, text in ticks if value > 0)


def _in_full(part: int, power: int) -> str:
    value = part * 10.0**power
    return f"{value:,.0f}" if value >= 1 else number(value)


def _scientific(part: int, power: int) -> str:
    return power_of_ten(power) if part == 1 else f"{part}×{power_of_ten(power)}"
