"""Where a curve's name goes: beside the curve if no other is near, and otherwise at the end of a leader line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting import thinning

Pixel = tuple[float, float]

_GAP = 4.0  # pixels from a curve to a name beside it
_APART = 8.0  # from that name to any other curve
_CLEAR = 2.5  # from any name to any line
_DOT = 5.5  # from a name to the middle of a point
_LEADERS = (16.0, 30.0, 50.0, 80.0, 120.0)  # their lengths
_CLEARANCES = (4.0, 2.0, 1.0)  # from a leader's foot to any other curve, the best first
_MOST_COMPARED = 10  # leaders
_SHARES = np.linspace(0.02, 0.98, 25)


@dataclass
class Ink:
    """What has been drawn on a plot, in pixels."""

    lines: list[Array] = field(default_factory=list)  # each of rows (x₀, y₀, x₁, y₁, …)
    dots: list[Array] = field(default_factory=list)  # each of rows (x, y)

    def copy(self) -> "Ink":
        return Ink(list(self.lines), list(self.dots))


class CurveName(NamedTuple):
    text: str
    segments: Array  # the curve, as it was drawn
    colour: str
    first: float  # the share of its length at which the name would best be
    usable: Array | None = None  # which of the segments the name may belong to, if not all


class Placement(NamedTuple):
    room: QRectF
    leader: tuple[Pixel, Pixel] | None  # from the curve to the room


class _Spot(NamedTuple):
    """A pixel on a curve, and the unit normal there that points up the page."""

    x: float
    y: float
    across: float
    down: float


class LabelSearch:
    """The search for room for one name of a given size, inside a plot and off all ink and all rooms that are taken."""

    def __init__(self, name: CurveName, size: Pixel, plot: QRectF, ink: Ink, taken: list[QRectF]) -> None:
        self._size = size
        self._plot = plot
        self._taken = taken
        self._own = name.segments[:, :4]
        others = [lines[:, :4] for lines in ink.lines]
        for index, lines in enumerate(others):
            if lines.shape == self._own.shape and (lines == self._own).all():
                del others[index]
                break
        self._others = np.concatenate([np.empty((0, 4)), *others])
        self._dots = np.concatenate([np.empty((0, 2)), *ink.dots])
        self._spots = [spot for spot in _spots_along(name) if plot.contains(spot.x, spot.y)]

    def best(self) -> Placement | None:
        return self._beside() or self._joined()

    def _beside(self) -> Placement | None:
        for x, y, across, down in self._spots:
            for side in (_GAP, -_GAP):
                room = self._room_at((x + side * across, y + side * down), side * across, side * down)
                if self._is_free(room, _APART):
                    return Placement(room, None)
        return None

    def _joined(self) -> Placement | None:
        """A short leader that crosses few lines, from where the curve stands most clearly apart from the others."""
        for spots in self._spots_by_clearance():
            found = list(islice(self._leaders_from(spots), _MOST_COMPARED))
            if found:
                room, leader = min(found, key=lambda each: self._crossings(*each[1]))
                return Placement(room, leader)
        return None

    def _spots_by_clearance(self) -> Iterator[list[_Spot]]:
        for apart in _CLEARANCES:
            yield [spot for spot in self._spots if not _touches(self._others, QRectF(spot.x, spot.y, 0, 0), apart)]
        yield self._spots

    def _leaders_from(self, spots: list[_Spot]) -> Iterator[tuple[QRectF, tuple[Pixel, Pixel]]]:
        for length in _LEADERS:
            for x, y, across, down in spots:
                for side in (length, -length):
                    end = (x + side * across, y + side * down)
                    room = self._room_at(end, side * across, side * down)
                    if self._is_free(room, _CLEAR):
                        yield room, ((x, y), end)

    def _room_at(self, pixel: Pixel, across: float, down: float) -> QRectF:
        """The room that touches a pixel and lies beyond it in this direction."""
        width, height = self._size
        left = pixel[0] if across > 0 else pixel[0] - width
        top = pixel[1] if down > 0 else pixel[1] - height
        if abs(across) < 0.03 * abs(down):  # off a level line it may slide along, to stay in the plot
            left = min(max(pixel[0] - width / 2, self._plot.left() + 1), self._plot.right() - width - 1)
        return QRectF(left, top, width, height)

    def _is_free(self, room: QRectF, apart: float) -> bool:
        if not self._plot.contains(room) or _touches(self._others, room, apart) or _touches(self._own, room, _CLEAR):
            return False
        return not _touches(self._dots, room, _DOT) and not any(map(room.intersects, self._taken))

    def _crossings(self, start: Pixel, end: Pixel) -> int:
        """How many other lines and names a leader passes over."""
        (x0, y0), (x1, y1) = start, end
        box = (min(x0, x1) - 1, min(y0, y1) - 1, max(x0, x1) + 1, max(y0, y1) + 1)
        near = thinning.clip(self._others[:, :2], self._others[:, 2:], box)
        sides = (near[:, 0::2] - x0) * (y1 - y0) - (near[:, 1::2] - y0) * (x1 - x0)  # of both ends of each
        leader = np.array([[x0, y0, x1, y1]])
        names = sum(_touches(leader, room, 0) for room in self._taken)
        return int((sides[:, 0] * sides[:, 1] < 0).sum()) + 10 * names


def _touches(marks: Array, room: QRectF, margin: float) -> bool:
    """Whether any segment or point comes within a margin of a room."""
    box = (room.left() - margin, room.top() - margin, room.right() + margin, room.bottom() + margin)
    return bool(len(thinning.clip(marks[:, :2], marks[:, -2:], box)))


def _spots_along(name: CurveName) -> list[_Spot]:
    """Evenly spaced spots on the curve, the best first. They stay the same as more of it becomes usable."""
    starts = name.segments[:, :2]
    moves = name.segments[:, 2:4] - starts
    lengths = np.maximum(np.hypot(*moves.T), 1e-9)
    travelled = lengths.cumsum()
    wanted = travelled[-1] * _SHARES[np.abs(_SHARES - name.first).argsort(kind="stable")]
    index = travelled.searchsorted(wanted)
    along = moves[index] / lengths[index, None]
    pixels = starts[index] + along * (wanted - travelled[index] + lengths[index])[:, None]
    normals = along[:, ::-1] * (1, -1) * np.where(along[:, :1] < 0, -1, 1)
    spots = np.hstack([pixels, normals])
    if name.usable is not None:
        spots = spots[name.usable[index]]
    return [_Spot(*spot) for spot in spots.tolist()]
