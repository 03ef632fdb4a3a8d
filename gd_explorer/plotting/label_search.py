"""Where a curve's name goes: beside the curve if no other is near, and otherwise at the end of a leader line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting import label_spots, thinning

_GAP = 4.0  # pixels from a curve to a name beside it
_APART = 8.0  # from that name to any other curve
_CLEAR = 2.5  # from any name to any line
_DOT = 5.5  # from a name to the middle of a point
_LEADERS = np.array([16.0, 30.0, 50.0, 80.0, 120.0])  # their lengths
_CLEARANCES = (4.0, 2.0, 1.0)  # from a leader's foot to any other curve, the best first
_MOST_COMPARED = 8  # leaders
_AHEAD = 14.0  # from a run's head to a name in front of it
_DROPS = np.array(sorted(range(-40, 41, 4), key=abs), float)  # how far below the head such a name may stand
_SHARES = np.linspace(0.02, 0.98, 25)


@dataclass
class Ink:
    """What has been drawn on a plot, in pixels."""

    lines: list[Array] = field(default_factory=list)  # each of rows (x₀, y₀, x₁, y₁, …)
    dots: list[Array] = field(default_factory=list)  # each of rows (x, y)
    leaders: list[Array] = field(default_factory=list)  # those of the lines that no label of any kind may cover
    so_far: dict[int, Array] = field(default_factory=dict)  # by a line's `id`: the part on show, if the rest is to come

    def copy(self) -> "Ink":
        return Ink(list(self.lines), list(self.dots), list(self.leaders), dict(self.so_far))

    def on_show(self) -> Array:
        """Rows (x₀, y₀, x₁, y₁) of all lines, without their parts that are still to come."""
        return np.concatenate([np.empty((0, 4)), *(self.so_far.get(id(each), each)[:, :4] for each in self.lines)])


class CurveName(NamedTuple):
    text: str
    segments: Array  # the curve, as it was drawn
    colour: str
    first: float  # the share of its length at which the name would best be
    usable: Array | None = None  # which of the segments the name may belong to, if not all
    head: Array | None = None  # where the usable part ends, while the rest is not on show


class Placement(NamedTuple):
    room: QRectF
    leader: Array | None  # its two ends: on the curve, and at the room


class LabelSearch:
    """The search for room for one name of a given size, inside a plot and off all ink and all rooms that are taken."""

    def __init__(self, name: CurveName, size: tuple[float, float], plot: QRectF, ink: Ink, taken: list[QRectF]) -> None:
        self._size = np.array(size)
        self._plot = np.array(plot.getCoords())
        self._taken = taken
        self._head = name.head
        self._ink = ink
        self._own = name.segments[:, :4]
        others = [lines[:, :4] for lines in ink.lines]
        for index, lines in enumerate(others):
            if lines.shape == self._own.shape and (lines == self._own).all():
                del others[index]
                break
        self._others = np.concatenate([np.empty((0, 4)), *others])
        self._dots = np.concatenate([np.empty((0, 2)), *ink.dots])
        self._spots = _spots_along(name, self._plot)

    def best(self) -> Placement | None:
        return self._beside() or self._before_head() or self._joined()

    def _beside(self) -> Placement | None:
        rooms, _leaders = self._candidates(self._spots, np.array([_GAP]))
        index = next(self._free(rooms, _APART), None)
        return None if index is None else Placement(_rect(rooms[index]), None)

    def _before_head(self) -> Placement | None:
        """In front of a run's head, where the name may lie on what is still to come, as it moves on with the run."""
        if self._head is None:
            return None
        ends = self._head + np.column_stack([_AHEAD + np.abs(_DROPS), _DROPS])
        corners = ends - (0, self._size[1] / 2)
        rooms = np.hstack([corners, corners + self._size])
        for index in self._clear_of(rooms, (self._ink.on_show(), _CLEAR)):
            leader = np.concatenate([self._head, ends[index]])
            if not self._crosses_a_label(leader):
                return Placement(_rect(rooms[index]), leader.reshape(2, 2))
        return None

    def _joined(self) -> Placement | None:
        """A short leader that crosses no label and few lines, from where the curve stands most clearly apart."""
        for spots in self._spots_by_clearance():
            rooms, leaders = self._candidates(spots, _LEADERS)
            crossings = {}
            possible = (index for index in self._free(rooms, _CLEAR) if not self._crosses_a_label(leaders[index]))
            for index in islice(possible, _MOST_COMPARED):
                crossings[index] = self._crossings(*leaders[index].tolist())
                if not crossings[index]:
                    break
            if crossings:
                index = min(crossings, key=crossings.__getitem__)
                return Placement(_rect(rooms[index]), leaders[index].reshape(2, 2))
        return None

    def _spots_by_clearance(self) -> Iterator[Array]:
        feet = self._spots[:, [0, 1, 0, 1]]
        for apart in _CLEARANCES:
            alone = self._spots[~thinning.touched(feet, apart, self._others)]
            if len(alone):
                yield alone
        yield self._spots

    def _candidates(self, spots: Array, lengths: Array) -> tuple[Array, Array]:
        """Rooms at these distances on both sides of each spot, the best first, and the way from the spot to each."""
        width, height = self._size
        return label_spots.rooms_beside(spots, lengths, width, height, self._plot)

    def _free(self, rooms: Array, apart: float) -> Iterator[int]:
        """The indices of the rooms that are in the plot, cover nothing, and lie so far from all other lines."""
        return self._clear_of(rooms, (self._others, apart), (self._own, _CLEAR))

    def _clear_of(self, rooms: Array, *lines: tuple[Array, float]) -> Iterator[int]:
        """The indices of the rooms in the plot that cover no point or label, and keep a margin from these lines."""
        inside = label_spots.within(rooms, self._plot)
        for marks, margin in ((self._dots, _DOT), *lines):
            inside = inside[~thinning.touched(rooms.take(inside, axis=0), margin, marks)]
        return (index for index in inside.tolist() if not any(map(_rect(rooms[index]).intersects, self._taken)))

    def _crosses_a_label(self, leader: Array) -> bool:
        """Whether it passes through a room that is taken, other than that of a mark on which it stands."""
        crossed = thinning.touched(self._taken_boxes, 0.0, leader[None])
        if not crossed.any():
            return False
        under_foot = thinning.touched(self._taken_boxes, 0.0, leader[None, :2])
        return bool((crossed & ~under_foot).any())

    def _crossings(self, x0: float, y0: float, x1: float, y1: float) -> int:
        """How many other lines a leader passes over."""
        box = (min(x0, x1) - 1, min(y0, y1) - 1, max(x0, x1) + 1, max(y0, y1) + 1)
        near = thinning.clip(self._others[:, :2], self._others[:, 2:], box)
        sides = (near[:, 0::2] - x0) * (y1 - y0) - (near[:, 1::2] - y0) * (x1 - x0)  # of both ends of each
        return int(np.count_nonzero(sides[:, 0] * sides[:, 1] < 0))

    @cached_property
    def _taken_boxes(self) -> Array:
        return np.array([room.getCoords() for room in self._taken]).reshape(-1, 4)


def _rect(corners: Array) -> QRectF:
    left, top, right, bottom = corners.tolist()
    return QRectF(left, top, right - left, bottom - top)


def _spots_along(name: CurveName, plot: Array) -> Array:
    """Evenly spaced spots on the curve, the best first. They stay the same as more of the curve becomes usable."""
    usable = np.ones(len(name.segments), bool) if name.usable is None else name.usable
    return label_spots.spots_on(name.segments, _shares_round(name.first), usable, plot)


@lru_cache(64)
def _shares_round(first: float) -> Array:
    return _SHARES[np.abs(_SHARES - first).argsort(kind="stable")]
