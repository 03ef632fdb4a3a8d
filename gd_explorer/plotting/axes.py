"""An axis: its range, its scale and its ticks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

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
    ticks: Ticks | None = None  # in place of the automatic ones

    def warp(self, values: Any) -> Any:
        """Values as they are spaced along the axis. On a log axis, zero and below lie far beneath any view."""
        if self.scale == "linear":
            return values
        return np.log10(np.maximum(values if self.scale == "log" else 1 + values / self.unit, 1e-320))

    def unwarp(self, values: Any) -> Any:
        if self.scale == "linear":
            return values
        raised = 10.0 ** np.clip(values, -300, 300)
        return raised if self.scale == "log" else (raised - 1) * self.unit

    @property
    def span(self) -> tuple[float, float]:
        return float(self.warp(self.low)), float(self.warp(self.high))

    def spanning(self, low: float, high: float) -> "Axis":
        """Over a warped range, widened if floating point could not tell its pixels apart."""
        low, high = (0.0 if math.isnan(end) else min(max(end, -_FAR), _FAR) for end in (low, high))
        if self.scale != "linear":
            low, high = min(max(low, -300), 299), min(max(high, -299), 300)
        if self.scale == "log-count":  # there is nothing before 0
            low, high = max(low, 0), max(high, 0.1)
        least = max(1e-14 * max(abs(low), abs(high), self.scale != "linear"), 1e-290)
        if high - low < least:
            half = least if high > low else abs(low) / 10 or 1.0
            low, high = low - half, low + half
        return replace(self, low=float(self.unwarp(low)), high=float(self.unwarp(high)))

    def padded(self, share: float = 0.06) -> "Axis":
        low, high = self.span
        return self.spanning(low - share * (high - low), high + share * (high - low))

    def marks(self, length: float, room: Callable[[str], float]) -> Ticks:
        """As many ticks as fit into `length` pixels, when a label needs `room(label)` of them."""
        low, high = self.span
        for count in range(max(int(length / 40), 2), 0, -1):
            ticks = self._ticks(count) if self.ticks is None else self.ticks[:: -(-len(self.ticks) // count) or 1]
            ticks = tuple(tick for tick in ticks if -1e-9 <= (self.warp(tick[0]) - low) / (high - low) <= 1 + 1e-9)
            if self.scale == "log-count" and len(ticks) > 2 and self.warp(ticks[1][0]) / high * length < 24 and not low:
                ticks = (ticks[0], *ticks[2:])  # 1 stands too close to 0
            places = [(self.warp(value) - low) / (high - low) * length for value, _text in ticks]
            sizes = [room(text) for _value, text in ticks]
            if all(places[i + 1] - places[i] >= (sizes[i] + sizes[i + 1]) / 2 for i in range(len(ticks) - 1)):
                break
        return ticks

    def _ticks(self, count: int) -> Ticks:
        low, high = self.span
        if self.scale == "linear" or high - low < 0.8:
            return _even_ticks(self.low, self.high, count, self.unit)
        if self.scale == "log-count":
            low, high = math.log10(max(self.low, self.unit)), math.log10(max(self.high, self.unit))
        stride = max(1, round(nice_step((high - low) / count)))
        powers = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
        parts = (1, 2, 5) if count >= 3 * (high - low) or high - low < 1.3 else (1,)
        plain = low > -4.5 and high < 6.5
        ticks = [
            (value, f"{value:,.0f}" if value >= 1 else number(value)) if plain else (value, _scientific(part, power))
            for power in powers
            for part in parts
            if (value := part * 10.0**power)
        ]
        return ((0.0, "0"), *ticks) if self.scale == "log-count" else tuple(ticks)


@dataclass(frozen=True)
class Axes:
    x: Axis
    y: Axis
    equal: bool = False  # one unit is as long on both
    bare: bool = False  # coordinates only: no lines, ticks or labels
    grid: bool = True


def around(values: Any, label: str = "", log: bool = False, pad: float = 0.06) -> Axis:
    """An axis that shows all the values that can be shown."""
    values = np.asarray(values, dtype=float)
    values = values[np.isfinite(values) & (values > 0)] if log else values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if values.size else (1.0, 1.0)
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
        style = f"{',' if largest >= 1e4 else ''}.{decimals}f"
        return tuple((value, format(value, style).replace("-", "−") if value else "0") for value in values)
    return tuple((value, number(value, digits)) for value in values)


def _scientific(part: int, power: int) -> str:
    return power_of_ten(power) if part == 1 else f"{part}×{power_of_ten(power)}"
