"""Drawing in a plot's pixels. Lines are clipped and thinned here, so callers may pass any numbers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting import thinning
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.dashes import dashes_of
from gd_explorer.plotting.density import Density
from gd_explorer.plotting.device import HAIRLINE, Device
from gd_explorer.plotting.label_search import CurveName, Ink, LabelSearch
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import PATH_WIDTH, TEXT, Dash, Theme, channels, text_width, translucent

DENSE = 1200  # segments; on screen, a line of more is drawn as a hairline, which is clearer and ten times faster
CLOUD = 4000  # points; more are drawn as a density
_MARGIN = 12  # pixels kept beyond the plot, so that no cut end shows
_BLOCK = 32_768  # points
_FEW_MARKERS = 20  # on screen, more are stamped

Point = Sequence[Any] | Array  # a pair of numbers
Anchor = tuple[float, float]  # the spot of a text's box that is placed: (0, 0) is top left and (1, 1) bottom right


class Canvas:
    """One plot area. `px` and `value` convert between the axes' values and pixels; all drawing takes pixels.

    `device` is set only while drawing, so a canvas also serves to make sense of the pointer.
    """

    device: Device

    def __init__(self, rect: QRectF, axes: Axes | None, theme: Theme, on_screen: bool) -> None:
        self.rect = rect
        self.theme = theme
        self.on_screen = on_screen
        self.left, self.right = rect.left(), rect.right()
        self.top, self.bottom = rect.top(), rect.bottom()
        self.box = (self.left - _MARGIN, self.top - _MARGIN, self.right + _MARGIN, self.bottom + _MARGIN)
        self._plot = (self.left - 1, self.top - 1, self.right + 1, self.bottom + 1)
        self.taken: list[QRectF] = []  # by labels
        self.inked: list[Array] = []  # segments that `label` keeps off
        self.ink = Ink()  # all that is drawn, which `label_along` keeps off
        self.waiting_names: list[CurveName] | None = None  # while a layer is being drawn
        self._warped_x: tuple[Array, Array] | None = None  # the last path's x, and the same warped
        if axes:
            self.x, self.y = axes.x, axes.y
            x_low, x_high = axes.x.span
            y_low, y_high = axes.y.span
            across = rect.width() / (x_high - x_low)
            up = -rect.height() / (y_high - y_low)
            self._placing = np.array([(x_low, y_low), (across, up), (self.left, self.bottom)], dtype=float)
            self.pixels_per_unit: Array = self._placing[1]

    def inset(self, rect: QRectF, axes: Axes | None) -> "Canvas":
        """Another plot area, drawn on the same device."""
        inner = Canvas(rect, axes, self.theme, self.on_screen)
        inner.device = self.device
        return inner

    # Coordinates

    def px(self, x: Array | float, y: Array | float) -> Array:
        """(..., 2) pixels, for numbers or arrays that broadcast together."""
        points = np.empty((*np.broadcast(x, y).shape, 2))
        points[..., 0] = self.x.warp(x)
        points[..., 1] = self.y.warp(y)
        thinning.place(points.reshape(-1, 2), self._placing)
        return points

    def path_px(self, x: Array, y: Array, room: Array | None = None) -> Array:
        """The same for a long path, perhaps into the `room` of its earlier pixels, as fresh memory is slow."""
        assert len(x) == len(y), "compiled code checks no index"
        if self._warped_x is None or self._warped_x[0] is not x:  # the paths of a race share their times
            self._warped_x = x, np.asarray(self.x.warp(x), float)
        points = np.empty((len(x), 2)) if room is None else room
        thinning.place_apart(self._warped_x[1], np.asarray(self.y.warp(y), float), self._placing, points)
        return points

    def value(self, point: Point) -> tuple[Any, Any]:
        """The x and y at (..., 2) pixels: numbers for one point, and arrays for several."""
        pixels = np.asarray(point)
        (x_low, y_low), (across, up), (left, bottom) = self._placing
        x = (pixels[..., 0] - left) / across + x_low
        y = (pixels[..., 1] - bottom) / up + y_low
        return self.x.unwarp(x), self.y.unwarp(y)

    def holds(self, points: Array) -> Array:
        """Which of (..., 2) pixels lie in the plot area."""
        inside: Array = thinning.inside(points.reshape(-1, 2).astype(float, copy=False), self._plot)
        return inside.reshape(points.shape[:-1])[()]

    def holds_spot(self, x: float, y: float) -> bool:
        """The same for one spot, in a tenth of the time."""
        left, top, right, bottom = self._plot
        return left <= x <= right and top <= y <= bottom

    def hops(self, points: Array, least: float) -> Array:
        """The indices of the pixels in the plot area that lie at least so far from the one before."""
        found: Array = thinning.hops(points, least, self._plot)
        return found

    def moved(self, origin: Point, scale: float = 1.0, turn: float = 0.0) -> AbstractContextManager[None]:
        """Draw from a new origin, enlarged by `scale` and turned clockwise by `turn` degrees."""
        return self.device.moved(origin[0], origin[1], scale, turn)

    def clipped(self, rect: QRectF) -> AbstractContextManager[None]:
        """Draw only inside `rect`, in place of any earlier clip."""
        return self.device.clipped(rect)

    def unclipped(self, margin: float = _MARGIN) -> AbstractContextManager[None]:
        """Let marks overhang the plot area."""
        return self.clipped(self.rect.adjusted(-margin, -margin, margin, margin))

    # Lines

    def curve(self, points: Array, colour: str, width: float = PATH_WIDTH, dash: Dash = ()) -> None:
        """A polyline through (n, 2) points, broken at any that are not finite."""
        segments = thinning.thin(points, self.box)
        self.stroke(segments, colour, width, dash, len(segments) > DENSE)

    def segments(self, starts: Array, ends: Array, colour: str, width: float = 1.0, dash: Dash = ()) -> None:
        segments = thinning.clip(starts, ends, self.box)
        if not self.on_screen:  # Qt writes invalid PDF for a translucent line of no length
            segments = segments[np.abs(segments[:, 2:4] - segments[:, :2]).max(axis=1) > 1e-6]
        self.stroke(segments, colour, width, dash, len(segments) > DENSE)

    def line(self, start: Point, end: Point, colour: str, width: float = 1.0, dash: Dash = ()) -> None:
        ends = np.array([start, end], dtype=float)
        self.segments(ends[:1], ends[1:], colour, width, dash)

    def stroke(self, segments: Array, colour: str, width: float, dash: Dash = (), dense: bool = False) -> None:
        """Draw rows (x₀, y₀, x₁, y₁, …) that are already clipped."""
        if not len(segments):
            return
        self.ink.lines.append(segments)
        if not dash and self.on_screen:
            self.device.segments(segments[:, :4], colour, HAIRLINE if dense else width)
        elif self.on_screen and not dense:
            pattern = max(width, 1.0) * np.array(dash, dtype=float)
            self.device.segments(dashes_of(segments, pattern), colour, width)
        elif not dash and dense and self.device.is_bitmap:
            self.device.segments(segments[:, :4], colour, width)
        else:
            self.device.polylines(segments[:, :4], colour, width, dash)

    def rule(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        """A thin filled box from its top left corner, for axes and tables. It is crisp on whole pixels."""
        self.device.rule(QRectF(x, y, width, height), colour)

    def arrow(self, start: Point, end: Point, colour: str, width: float = 1.8, head: float = 9.0) -> None:
        """An arrow, cut at the plot's edge if it is too long, and left out if it is too short to see."""
        for x0, y0, x1, y1 in _within(start, end, (self.left, self.top, self.right, self.bottom)):
            length = math.hypot(x1 - x0, y1 - y0)
            if length >= 3:
                head = min(head, max(length * 0.6, 3))
                back = 0.8 * head / length
                self.line((x0, y0), (x1 - back * (x1 - x0), y1 - back * (y1 - y0)), colour, width)
                self.arrowhead((x1, y1), (x1 - x0, y1 - y0), colour, head)

    def arrowhead(self, tip: Point, direction: Point, colour: str, size: float = 9.0) -> None:
        x, y = tip
        angle = math.atan2(direction[1], direction[0])
        wings = [(x - size * math.cos(angle + side), y - size * math.sin(angle + side)) for side in (-0.45, 0.45)]
        self.device.polygon(np.array([(x, y), *wings]), colour)

    # Areas

    def polygon(self, points: Array, fill: str | None, edge: str | None = None, width: float = 1.0) -> None:
        """Exact for corners within 20,000 pixels of the plot, and for upright rectangles of any size."""
        if not np.isnan(points).any():
            self.device.polygon(np.clip(points, -2e4, 2e4), fill, edge, width)

    def rectangle(self, corner: Point, opposite: Point, fill: str | None, edge: str | None = None) -> None:
        left, top, right, bottom = self.box
        x0 = min(max(corner[0], left), right)
        x1 = min(max(opposite[0], left), right)
        y0 = min(max(corner[1], top), bottom)
        y1 = min(max(opposite[1], top), bottom)
        if math.isfinite(x0 + y0 + x1 + y1):
            self.device.rectangle(QRectF(x0, y0, x1 - x0, y1 - y0).normalized(), fill, edge)

    def rings(self, rings: Sequence[Array], fill: str, smooth: bool = True) -> None:
        """Fill the area inside closed (n, 2) outlines near the view. A ring inside another is a hole."""
        self.device.rings(rings, fill, smooth)

    def tiles(self, xs: Array, ys: Array, fills: Sequence[Sequence[str]]) -> None:
        """A seamless grid of boxes between these edges, with `fills[row][column]` in each."""
        left, top, right, bottom = self.box
        self.device.tiles(np.clip(xs, left, right).tolist(), np.clip(ys, top, bottom).tolist(), fills)

    def image(self, rgba: Array, rect: QRectF | None = None) -> None:
        """(rows, columns, 4) bytes, top row first, stretched over `rect` or else the plot area."""
        self.device.image(rgba, rect or self.rect)

    def wash(self, colour: str, opacity: Array, rect: QRectF | None = None) -> None:
        """An image in one colour, from (rows, columns) opacities between 0 and 255."""
        pixel = np.array([*channels(colour), 0], np.uint8).view(np.uint32)  # filling by threes is ten times as slow
        rgba = np.full((*opacity.shape, 1), pixel).view(np.uint8)
        rgba[..., 3] = opacity
        self.image(rgba, rect)

    # Points

    def marker(
        self, point: Point, fill: str | None, size: float = 5, shape: str = "circle", edge: str | None = None
    ) -> None:
        """`size` is a radius. Nothing is drawn far outside the plot."""
        x, y = float(point[0]), float(point[1])
        left, top, right, bottom = self.box
        if left <= x <= right and top <= y <= bottom:
            self.ink.dots.append(np.array([(x, y)]))
            self.device.markers([(x, y)], size, shape, fill, edge)

    def whole_marker(self, x: float, y: float, fill: str, size: float, shape: str, edge: str) -> None:
        """The same, overhanging the plot area if it lies at the edge."""
        is_clear_of_edge = min(x - self.left, self.right - x, y - self.top, self.bottom - y) > _MARGIN
        with nullcontext() if is_clear_of_edge else self.unclipped():
            self.marker((x, y), fill, size, shape, edge)

    def scatter(self, points: Array, fill: str, size: float = 3.0, shape: str = "circle", opacity: float = 1.0) -> None:
        if len(points) > CLOUD and self._drew_density([points], fill):
            return
        points = points[self.holds(points)]
        self.ink.dots.append(points.take(points[:, 0].argsort(), axis=0))  # a search is quickest among neighbours
        self._mark_each(points, translucent(fill, opacity), size, shape)

    def dots(self, points: Array, fill: str, size: float, shape: str) -> None:
        """The same for a few points along a path, which are known to lie in the plot area."""
        if len(points):
            self.ink.dots.append(points)
            self._mark_each(points, fill, size, shape)

    def _mark_each(self, points: Array, fill: str, size: float, shape: str) -> None:
        if self.on_screen and len(points) > _FEW_MARKERS:
            self.device.stamps(points, size, shape, fill)
        else:
            self.device.markers(points.tolist(), size, shape, fill)

    def scatter_values(
        self, x: Array, y: Array, fill: str, size: float = 3.0, shape: str = "circle", opacity: float = 1.0
    ) -> None:
        """The same for values. They are placed a block at a time, as fresh memory for millions would be felt."""

        def blocks() -> Iterator[Array]:
            for first in range(0, len(x), _BLOCK):
                yield self.px(x[first : first + _BLOCK], y[first : first + _BLOCK])

        if len(x) <= CLOUD:
            self.scatter(self.px(x, y), fill, size, shape, opacity)
        elif not self._drew_density(blocks(), fill):
            in_view = [points[self.holds(points)] for points in blocks()]
            self.scatter(np.concatenate(in_view), fill, size, shape, opacity)

    def _drew_density(self, blocks: Iterable[Array], fill: str) -> bool:
        """Draw these points as a density, unless too few are in view."""
        density = Density(blocks, self.rect)
        if density.in_view <= CLOUD:
            return False
        self.ink.dots.append(density.inked_spots())
        self.wash(fill, density.opacity(), density.rect)
        return True

    # Text

    def text(
        self, text: str, at: Point, colour: str, anchor: Anchor = (0, 0.5), size: int = TEXT, bold: bool = False
    ) -> None:
        """One line of plain text."""
        shift = anchor[0] * text_width(text, size, bold) if anchor[0] else 0.0
        self.device.text(text, at[0] - shift, at[1] + size * (0.96 - 1.2 * anchor[1]), colour, size, bold)

    def formula(self, latex: str, left: float, baseline: float, colour: str, scale: float = 1.0) -> None:
        """Typeset LaTeX, which `formula.typeset` measures."""
        self.device.formula(latex, left, baseline, colour, scale)

    def label(
        self, text: str, places: Iterable[Point], colour: str, anchor: Anchor = (0.5, 0.5), paper: str = ""
    ) -> bool:
        """Write at the first place that is inside the plot and clear of labels and paths, if there is one."""
        width = text_width(text) + 6
        for x, y in places:
            room = QRectF(x - anchor[0] * width, y - anchor[1] * LINE, width, LINE)
            if math.isfinite(x + y) and self.claim(room, paper):
                self.text(text, (room.left() + 3, room.center().y()), colour)
                return True
        return False

    def claim(self, room: QRectF, paper: str = "") -> bool:
        """Take this room for a label and fade what lies under it, if it is inside the plot and clear."""
        if not self.rect.contains(room) or not self.is_clear(room):
            return False
        self.take(room, paper)
        return True

    def take(self, room: QRectF, paper: str = "") -> None:
        """Take this room for a label, and fade what lies under it."""
        self.taken.append(room)
        if paper or not self.theme.bare_labels:
            self.device.rectangle(room, paper or translucent(self.theme.paper, 0.8), radius=3)

    def is_clear(self, room: QRectF) -> bool:
        """Whether no label, leader or path is in this room."""
        box = (room.left(), room.top(), room.right(), room.bottom())
        if any(map(room.intersects, self.taken)):
            return False
        return not any(thinning.crosses(lines, box) for lines in self.inked + self.ink.leaders)

    def reserve(self, point: Point, radius: float) -> None:
        """Keep later labels off a mark."""
        self.taken.append(QRectF(point[0] - radius, point[1] - radius, 2 * radius, 2 * radius))

    @contextmanager
    def as_ground(self) -> Iterator[None]:
        """Draw what a curve's name may cover, such as contours."""
        ink = self.ink
        self.ink = Ink()
        yield
        self.ink = ink

    def label_along(self, text: str, points: Array, colour: str, first: float = 0.8) -> None:
        """Name the curve that was drawn through these points, as near as may be to a share `first` of its length."""
        self.name_curve(CurveName(text, thinning.thin(points, self.box), colour, first))

    def name_curve(self, name: CurveName) -> None:
        """Write a name beside its curve, or joined to it by a leader. With no room for either it is left out."""
        if self.waiting_names is not None:
            self.waiting_names.append(name)
            return
        if not len(name.segments):
            return
        found = LabelSearch(name, (text_width(name.text) + 6, LINE), self.rect, self.ink, self.taken).best()
        if found is None:
            return
        self.take(found.room)
        if found.leader is not None:
            foot, end = found.leader
            self.line(foot, end, name.colour, 1.0)
            self.ink.leaders.append(found.leader.reshape(1, 4))
            self.marker(foot, name.colour, 2.0)
        self.text(name.text, (found.room.left() + 3, found.room.center().y()), name.colour)

    def write_waiting_names(self) -> None:
        names = self.waiting_names or []
        self.waiting_names = None
        for name in names:
            self.name_curve(name)


def _within(start: Point, end: Point, box: thinning.Box) -> Array:
    """The part of a segment inside a box: one row (x₀, y₀, x₁, y₁), or none."""
    return thinning.clip(np.array([start], dtype=float), np.array([end], dtype=float), box)
