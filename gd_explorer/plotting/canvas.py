"""Drawing in pixels on any Qt paint device. Lines are clipped and thinned here, so callers may pass any numbers."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
)

from gd_explorer.engine.dataset import Array
from gd_explorer.plotting import thinning
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.primitives import LINES, STAMPS, brush_of, draw_marker, filled, pen_of, polygon_of, sprite_of
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import PATH_WIDTH, TEXT, Dash, Theme, font, text_width, translucent

DENSE = 1200  # segments; on screen, a line of more is drawn as a hairline, which is clearer and ten times faster
CLOUD = 4000  # points; more are drawn as a density
_RASTER = QPaintEngine.Type.Raster
_MARGIN = 12  # pixels kept beyond the plot, so that no cut end shows

Point = Any  # a pair of numbers
Anchor = tuple[float, float]  # the spot of a text's box that is placed: (0, 0) is top left and (1, 1) bottom right


class Canvas:
    """One plot area. `px` and `value` convert between the axes' values and pixels; all drawing takes pixels.

    `painter` is set only while drawing, so a canvas also serves to make sense of the pointer.
    """

    painter: QPainter

    def __init__(self, rect: QRectF, axes: Axes | None, theme: Theme, on_screen: bool) -> None:
        self.rect, self.theme, self.on_screen = rect, theme, on_screen
        self.left, self.top, self.right, self.bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
        self.box = (self.left - _MARGIN, self.top - _MARGIN, self.right + _MARGIN, self.bottom + _MARGIN)
        self.taken: list[QRectF] = []  # by labels
        self.inked: list[Array] = []  # segments that labels should not sit on
        if axes:
            self.x, self.y = axes.x, axes.y
            (x_low, x_high), (y_low, y_high) = axes.x.span, axes.y.span
            self._low, self._corner = np.array([x_low, y_low]), np.array([self.left, self.bottom])
            self.pixels_per_unit = np.array([rect.width() / (x_high - x_low), -rect.height() / (y_high - y_low)])

    def px(self, x: Any, y: Any) -> Array:
        """(..., 2) pixels, for numbers or arrays that broadcast together."""
        points = np.empty((*np.broadcast(x, y).shape, 2))
        with np.errstate(all="ignore"):
            for k, warped in enumerate((self.x.warp(x), self.y.warp(y))):
                points[..., k] = (warped - self._low[k]) * self.pixels_per_unit[k] + self._corner[k]
        return points

    def value(self, point: Point) -> tuple[Any, Any]:
        warped = (np.asarray(point) - self._corner) / self.pixels_per_unit + self._low
        return self.x.unwarp(warped[..., 0]), self.y.unwarp(warped[..., 1])

    def holds(self, points: Array) -> Any:
        x, y = points[..., 0], points[..., 1]
        return (self.left - 1 <= x) & (x <= self.right + 1) & (self.top - 1 <= y) & (y <= self.bottom + 1)

    @contextmanager
    def unclipped(self, margin: float = _MARGIN) -> Iterator[None]:
        """For marks that may overhang the plot area."""
        self.painter.save()
        self.painter.setClipRect(self.rect.adjusted(-margin, -margin, margin, margin))
        try:
            yield
        finally:
            self.painter.restore()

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
        if not dash and (self.on_screen or (dense and self.painter.paintEngine().type() == _RASTER)):
            # Qt strokes square-ended lines one by one, where it would take seconds over a wide zigzag's outline.
            self.painter.setPen(pen_of(colour, 0.0 if dense and self.on_screen else width, (), square=True))
            if len(segments) == 1:
                self.painter.drawLine(QLineF(*segments[0, :4]))
            else:
                self.painter.drawLines(*filled(LINES, segments[:, :4]).drawargs())
            return
        joined = (segments[1:, :2] == segments[:-1, 2:4]).all(axis=1)
        joined[47::48] &= bool(dash) and len(segments) < 400  # short pieces, for the same reason
        pieces = np.split(segments, np.flatnonzero(~joined) + 1)
        self.painter.setPen(pen_of(colour, width, dash))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for first in range(0, len(pieces), 8):
            path = QPainterPath()
            for piece in pieces[first : first + 8]:
                path.addPolygon(polygon_of(np.vstack([piece[:1, :2], piece[:, 2:4]])))
            self.painter.drawPath(path)

    def arrow(self, start: Point, end: Point, colour: str, width: float = 1.8, head: float = 9.0) -> None:
        """Cut at the plot's edge if it is too long, and left out if it is too short to see."""
        inner = (self.left, self.top, self.right, self.bottom)
        for x0, y0, x1, y1 in thinning.clip(np.array([start], dtype=float), np.array([end], dtype=float), inner):
            length = math.hypot(x1 - x0, y1 - y0)
            if length >= 3:
                head = min(head, max(length * 0.6, 3))
                back = 0.8 * head / length
                self.line((x0, y0), (x1 - back * (x1 - x0), y1 - back * (y1 - y0)), colour, width)
                self.arrowhead((x1, y1), (x1 - x0, y1 - y0), colour, head)

    def arrowhead(self, tip: Point, direction: Point, colour: str, size: float = 9.0) -> None:
        (x, y), angle = tip, math.atan2(direction[1], direction[0])
        wings = [
            QPointF(x - size * math.cos(angle + side), y - size * math.sin(angle + side)) for side in (-0.45, 0.45)
        ]
        self._style(colour, None)
        self.painter.drawPolygon([QPointF(x, y), *wings])

    # Areas

    def polygon(self, points: Array, fill: str | None, edge: str | None = None, width: float = 1.0) -> None:
        """Right for corners within 20,000 pixels of the plot, and for upright rectangles of any size."""
        if not np.isnan(points).any():
            self._style(fill, edge, width)
            self.painter.drawPolygon(polygon_of(np.clip(points, -2e4, 2e4)))

    def rectangle(self, corner: Point, opposite: Point, fill: str | None, edge: str | None = None) -> None:
        left, top, right, bottom = self.box
        (x0, y0), (x1, y1) = ((min(max(x, left), right), min(max(y, top), bottom)) for x, y in (corner, opposite))
        if math.isfinite(x0 + y0 + x1 + y1):
            self._style(fill, edge)
            self.painter.drawRect(QRectF(x0, y0, x1 - x0, y1 - y0).normalized())

    def image(self, rgba: Any, rect: QRectF | None = None) -> None:
        """(rows, columns, 4) bytes, top row first, stretched over the plot area."""
        picture = pg.functions.ndarray_to_qimage(np.ascontiguousarray(rgba), QImage.Format.Format_RGBA8888)
        self.painter.drawImage(rect or self.rect, picture)

    # Points

    def marker(
        self, point: Point, fill: str | None, size: float = 5, shape: str = "circle", edge: str | None = None
    ) -> None:
        """`size` is a radius. Nothing is drawn far outside the plot."""
        x, y = point
        if self.box[0] <= x <= self.box[2] and self.box[1] <= y <= self.box[3]:
            self._style(fill, edge, 1.4)
            draw_marker(self.painter, x, y, size, shape)

    def scatter(self, points: Array, fill: str, size: float = 3.0, shape: str = "circle", opacity: float = 1.0) -> None:
        if len(points) > CLOUD:
            columns, rows = int(self.rect.width()) + 5, int(self.rect.height()) + 5
            counts = thinning.count(points, self.left - 2, self.top - 2, columns, rows)
            if counts.sum() > CLOUD:
                self._density(counts, fill)
                return
        points, colour = points[self.holds(points)], translucent(fill, opacity)
        if self.on_screen and len(points) > 20:
            scale = self.painter.deviceTransform().m11()
            sprite = sprite_of(colour, size * scale, shape)
            stamps = np.empty((len(points), 10))  # x, y, the source's box, two scales, rotation, opacity
            stamps[:, :2], stamps[:, 2:] = points, (0, 0, sprite.width(), sprite.height(), 1 / scale, 1 / scale, 0, 1)
            self.painter.drawPixmapFragments(*filled(STAMPS, stamps).drawargs(), sprite)  # type: ignore[call-arg]
        else:
            self._style(colour, None)
            for x, y in points.tolist():
                draw_marker(self.painter, x, y, size, shape)

    def _density(self, counts: Array, fill: str) -> None:
        """Darker by the logarithm of the count, and never so pale or small that a lone outlier is lost."""
        counts = counts[:-2] + counts[1:-1] + counts[2:]
        counts = counts[:, :-2] + counts[:, 1:-1] + counts[:, 2:]
        depth = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2))
        rgba = np.empty((*counts.shape, 4), np.uint8)
        rgba[..., :3] = QColor(fill).getRgb()[:3]  # type: ignore[index]
        rgba[..., 3] = (counts > 0) * (90 + 165 * depth**1.5)
        self.image(rgba, QRectF(self.left - 1, self.top - 1, counts.shape[1], counts.shape[0]))

    # Text

    def text(
        self, text: str, at: Point, colour: str, anchor: Anchor = (0, 0.5), size: int = TEXT, bold: bool = False
    ) -> None:
        """One line of plain text."""
        shift = anchor[0] * text_width(text, size, bold) if anchor[0] else 0.0
        self.painter.setFont(font(size, bold))
        self.painter.setPen(pen_of(colour, 1.0, ()))
        self.painter.drawText(QPointF(at[0] - shift, at[1] + size * (0.96 - 1.2 * anchor[1])), text)

    def label(
        self, text: str, places: Iterable[Point], colour: str, anchor: Anchor = (0.5, 0.5), paper: str = ""
    ) -> bool:
        """Write at the first place that is inside the plot and clear of labels and paths, if there is one."""
        width, height = text_width(text) + 6, TEXT + 4
        for x, y in places:
            room = QRectF(x - anchor[0] * width, y - anchor[1] * height, width, height)
            if math.isfinite(x + y) and self.rect.contains(room) and self._is_clear(room):
                self.taken.append(room)
                if paper or not self.theme.transparent:
                    self._style(paper or translucent(self.theme.paper, 0.8), None)
                    self.painter.drawRoundedRect(room, 3, 3)
                self.text(text, (room.left() + 3, room.center().y()), colour)
                return True
        return False

    def _is_clear(self, room: QRectF) -> bool:
        box = (room.left(), room.top(), room.right(), room.bottom())
        crossed = any(len(thinning.clip(lines[:, :2], lines[:, 2:4], box)) for lines in self.inked)
        return not crossed and not any(map(room.intersects, self.taken))

    def reserve(self, point: Point, radius: float) -> None:
        """Keep later labels off a mark."""
        self.taken.append(QRectF(point[0] - radius, point[1] - radius, 2 * radius, 2 * radius))

    def label_along(self, text: str, points: Array, colour: str, first: float = 0.8) -> bool:
        """Label a line just above or below it, as near as may be to a share `first` of its visible length."""
        segments = thinning.thin(points, self.box)
        if not len(segments):
            return False
        lengths = np.cumsum(np.hypot(*(segments[:, 2:4] - segments[:, :2]).T))
        for share in sorted(np.linspace(0.03, 0.97, 24), key=lambda share: abs(share - first)):
            index = int(np.searchsorted(lengths, share * lengths[-1]))
            x0, y0, x1, y1 = segments[index, :4]
            back = (lengths[index] - share * lengths[-1]) / (math.hypot(x1 - x0, y1 - y0) or 1)
            x, y = x1 - back * (x1 - x0), y1 - back * (y1 - y0)
            falls = (x1 - x0) * (y1 - y0) > 0  # then the free corners are upper right and lower left
            above, below = (0 if falls else 1, 1), (1 if falls else 0, 0)
            if self.label(text, [(x, y - 3)], colour, above) or self.label(text, [(x, y + 3)], colour, below):
                return True
        return False

    def write_along(self, text: str, start: Point, end: Point, colour: str) -> None:
        """On top of a straight line and turned with it, up against the plot's upper or right edge."""
        inner = (self.left + LINE, self.top + LINE, self.right - 4, self.bottom - 4)
        for x0, y0, x1, y1 in thinning.clip(np.array([start], dtype=float), np.array([end], dtype=float), inner):
            (x0, y0), (x1, y1) = sorted([(x0, y0), (x1, y1)])
            from_left = y1 - y0 > (x1 - x0) / 2  # it falls steeply, so its upper end is the left one
            self.painter.save()
            self.painter.translate(*((x0, y0) if from_left else (x1, y1)))
            self.painter.rotate(math.degrees(math.atan2(y1 - y0, x1 - x0)))
            self.text(text, (0, -2), colour, (0 if from_left else 1, 1))
            self.painter.restore()

    def _style(self, fill: str | None, edge: str | None, width: float = 1.0) -> None:
        self.painter.setPen(pen_of(edge, width, ()) if edge else Qt.PenStyle.NoPen)
        self.painter.setBrush(brush_of(fill) if fill else Qt.BrushStyle.NoBrush)
