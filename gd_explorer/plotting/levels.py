"""Which contours a map of the loss gets, what is written on them, and how high each counts for its colour."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from gd_explorer.base.formatting import number
from gd_explorer.plotting.axes import nice_step

_MOST_LEVELS = 18
_MOST_DIGITS = 7  # in a label; a level that needs more is named by its height over the minimum
_DEPTH = 500  # the ratio of the heights that the colours are spread over
_TOP_TONE = 0.85  # the rest of the colours are kept for a view that pulls back

# Three levels to a power of ten. Each may move within its bounds, to where the loss itself is a round number.
_RUNGS = ((5, 3.6, 6.6), (2, 1.6, 2.9), (1, 0.8, 1.35))


class Level(NamedTuple):
    excess: float  # over the floor
    text: str


@dataclass(frozen=True)
class Relief:
    """The scale of colours: it is spread from `bottom` to `top`, which are heights over the least loss."""

    bottom: float
    top: float

    has_ladder: ClassVar[bool] = True  # its levels crowd towards the floor

    @staticmethod
    def up_to(top: float, lowest: float = 0.0) -> "Relief":
        top = min(max(top, 1e-290), 1e308)
        return Relief(min(max(lowest, top / _DEPTH), top * (1 - 1e-12)), top)

    def tone(self, excess: float) -> float:
        """A tone from 0 to 1, and never less for a greater loss."""
        if not excess > self.bottom:
            return 0.0
        share = math.log(excess / self.bottom) / math.log(self.top / self.bottom)
        return _TOP_TONE * share if share <= 1 else 1 - (1 - _TOP_TONE) / share**2

    def lower_edge(self, last_level: float, lowest: float) -> float:
        """The height whose tone the innermost band takes."""
        return max(lowest, last_level / 2.2)


class EvenRelief(Relief):
    """A scale for ground that has no floor to crowd towards, such as waves or a slope."""

    has_ladder = False

    def tone(self, excess: float) -> float:
        return min(max((excess - self.bottom) / (self.top - self.bottom), 0.0), 1.0) * _TOP_TONE

    def lower_edge(self, last_level: float, lowest: float) -> float:
        return lowest


def levels(low: float, high: float, floor: float, fewest: int = 4) -> list[Level]:
    """Round losses between two heights over the floor, highest first. They crowd towards the minimum.

    They come from one ladder, so a view that widens keeps the contours that it had. Where the ladder has
    too few, as far from the minimum, they are evenly spaced.
    """
    if not 0 < low < high < math.inf:
        return []
    powers = range(min(math.ceil(math.log10(high)), 307), max(math.floor(math.log10(low)), -306) - 1, -1)
    rungs = _RUNGS if 3 * math.log10(high / low) <= _MOST_LEVELS else _RUNGS[-1:]
    ladder = (_rung(10.0**power, rung, floor) for power in powers[: _MOST_LEVELS + 2] for rung in rungs)
    found = [level for level in ladder if low < level.excess < high]
    return found[:_MOST_LEVELS] if len(found) >= fewest else even_levels(low, high, floor)


def even_levels(low: float, high: float, floor: float, most: int = 10) -> list[Level]:
    """Evenly spaced round losses between two heights over the floor, highest first."""
    if not high - low > max(1e-13 * high, 1e-290):
        return []
    step = nice_step((high - low) / most)
    by_height = _digits(floor + high, step) > max(_MOST_DIGITS, _digits(high, step) + 1)
    base = 0.0 if by_height else floor
    values = [count * step for count in range(math.ceil((base + high) / step) - 1, math.floor((base + low) / step), -1)]
    if by_height:
        return [_over_minimum(value, step) for value in values]
    return [Level(value - floor, _written(value, step)) for value in values if value > floor]


def _rung(unit: float, rung: tuple[float, float, float], floor: float) -> Level:
    """The roundest loss whose height over the floor is within a rung's bounds."""
    wanted, least, most = (part * unit for part in rung)
    if _digits(floor, unit) > _MOST_DIGITS:
        return _over_minimum(wanted, unit)
    for step in (10 * unit, 5 * unit, unit, unit / 2):
        loss = round((floor + wanted) / step) * step
        if least <= loss - floor <= most:
            break
    return Level(loss - floor, _written(loss, step))


def _over_minimum(excess: float, step: float) -> Level:
    return Level(excess, f"min + {_written(excess, step)}")


def _digits(value: float, step: float) -> int:
    """How many it takes to write a multiple of `step`."""
    return math.floor(math.log10(max(abs(value), step))) - math.floor(math.log10(step) + 1e-9) + 1


def _written(value: float, step: float) -> str:
    return number(value, max(_digits(value, step), 3))
