"""The few operations that every picture is made of, carried out by a QPainter.

Nothing that draws a figure sees the painter, so the calls that a Device receives describe the whole picture.
They take finite pixels near the view; `Canvas` does the clipping.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPainterPath

from gd_explorer.base.arrays import Array
from gd_explorer.plotting import primitives
from gd_explorer.plotting.formula import typeset
from gd_explorer.plotting.primitives import EDGE_OF_MARKER, brush_of, draw_marker, pen_of, polygon_of
from gd_explorer.plotting.theme import Dash, font

HAIRLINE = 0.0  # a width: one device pixel at any scale
# Qt takes seconds over the outline of one long, wide zigzag
_LONGEST_PIECE = 48
_PIECES_PER_PATH = 8
_MOST_DASHED = 400  # segments; a longer dashed line is cut into pieces too, although each restarts the pattern


class Device:
    """A window, an image, an SVG file or a PDF page. Colours are "#rrggbb" or "#aarrggbb", and None paints nothing."""

    def __init__(self, painter: QPainter, copies_markers: bool = False) -> None:
        """With `copies_markers`, each is a small bitmap that lies within an eighth of a pixel of its place."""
        self._painter = painter
        self._copies_markers = copies_markers

    @property
    def is_bitmap(self) -> bool:
        """Whether the picture ends as pixels, and not as vectors."""
        return self._painter.paintEngine().type() == QPaintEngine.Type.Raster

    @contextmanager
    def moved(self, x: float, y: float, scale: float = 1.0, turn: float = 0.0) -> Iterator[None]:
        """Draw from a new origin, enlarged by `scale` and turned clockwise by `turn` degrees."""
        self._painter.save()
        try:
            self._painter.translate(x, y)
            self._painter.scale(scale, scale)
            self._painter.rotate(turn)
            yield
        finally:
            self._painter.restore()

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        """Draw only inside `rect`, in place of any earlier clip."""
        self._painter.save()
        try:
            self._painter.setClipRect(rect)
            yield
        finally:
            self._painter.restore()

    # Lines

    def segments(self, segments: Array, colour: str, width: float) -> None:
        """Rows (x₀, y₀, x₁, y₁), each on its own and with square ends, which is the quickest way to draw many."""
        self._painter.setPen(pen_of(colour, width, (), square=True))
        if len(segments) == 1:
            self._painter.drawLine(QLineF(*segments[0].tolist()))
        else:
            primitives.draw_lines(self._painter, segments)

    def polylines(self, segments: Array, colour: str, width: float, dash: Dash) -> None:
        """Rows (x₀, y₀, x₁, y₁) with round ends, joined wherever one begins at the end of the one before."""
        joined = (segments[1:, :2] == segments[:-1, 2:]).all(axis=1)
        if not dash or len(segments) >= _MOST_DASHED:
            joined[_LONGEST_PIECE - 1 :: _LONGEST_PIECE] = False
        cuts = (np.flatnonzero(~joined) + 1).tolist()
        pieces = [segments[start:end] for start, end in pairwise([0, *cuts, len(segments)])]
        self._painter.setPen(pen_of(colour, width, dash))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        for first in range(0, len(pieces), _PIECES_PER_PATH):
            path = QPainterPath()
            for piece in pieces[first : first + _PIECES_PER_PATH]:
                path.addPolygon(polygon_of(np.concatenate([piece[:1, :2], piece[:, 2:]])))
            self._painter.drawPath(path)

    # Areas

    def rectangle(self, rect: QRectF, fill: str | None, edge: str | None = None, radius: float = 0.0) -> None:
        """`radius` rounds the corners."""
        self._style(fill, edge)
        if radius:
            self._painter.drawRoundedRect(rect, radius, radius)
        else:
            self._painter.drawRect(rect)

    def rule(self, rect: QRectF, colour: str) -> None:
        """A plain filled box."""
        self._painter.fillRect(rect, brush_of(colour))

    def tiles(self, xs: Sequence[float], ys: Sequence[float], fills: Sequence[Sequence[str]]) -> None:
        """A grid of boxes between these edges, with `fills[row][column]` in each."""
        self._painter.save()
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams would show
        for row, colours in enumerate(fills):
            for column, fill in enumerate(colours):
                tile = QRectF(QPointF(xs[column], ys[row]), QPointF(xs[column + 1], ys[row + 1]))
                self.rectangle(tile.normalized(), fill)
        self._painter.restore()

    def polygon(self, corners: Array, fill: str | None, edge: str | None = None, width: float = 1.0) -> None:
        self._style(fill, edge, width)
        self._painter.drawPolygon(polygon_of(corners))

    def rings(self, rings: Sequence[Array], fill: str, smooth: bool = True) -> None:
        """Fill the area inside closed outlines. A ring inside another is a hole.

        Areas that are not `smooth` are quicker, and meet without a seam.
        """
        area = QPainterPath()
        for ring in rings:
            area.addPolygon(polygon_of(ring))
        hints = self._painter.renderHints()
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        self._painter.fillPath(area, brush_of(fill))
        self._painter.setRenderHints(hints)

    def image(self, rgba: Array, rect: QRectF) -> None:
        """(rows, columns, 4) bytes, top row first, stretched over `rect`."""
        pixels = np.ascontiguousarray(rgba)
        picture = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
        self._painter.drawImage(rect, picture)

    # Points

    def markers(
        self, points: Sequence[Sequence[float]], size: float, shape: str, fill: str | None, edge: str | None = None
    ) -> None:
        """`size` is a radius."""
        if self._copies_markers:
            primitives.copy_markers(self._painter, points, size, shape, fill, edge)
            return
        self._style(fill, edge, EDGE_OF_MARKER)
        for x, y in points:
            draw_marker(self._painter, x, y, size, shape)

    def stamps(self, points: Array, size: float, shape: str, fill: str) -> None:
        """Markers as copies of one small bitmap, which is far quicker for many."""
        scale = self._painter.deviceTransform().m11()
        sprite = primitives.sprite_of(fill, size * scale, shape)
        stamps = np.empty((len(points), 10))
        stamps[:, :2] = points
        stamps[:, 2:6] = 0, 0, sprite.width(), sprite.height()  # the part of the sprite
        stamps[:, 6:] = 1 / scale, 1 / scale, 0, 1  # two scales, rotation and opacity
        primitives.draw_stamps(self._painter, stamps, sprite)

    # Text

    def text(self, text: str, left: float, baseline: float, colour: str, size: int, bold: bool) -> None:
        self._painter.setFont(font(size, bold))
        self._painter.setPen(pen_of(colour, 1.0, ()))
        self._painter.drawText(QPointF(left, baseline), text)

    def formula(self, latex: str, left: float, baseline: float, colour: str, scale: float) -> None:
        typeset(latex).draw(self._painter, left, baseline, colour, scale)

    def _style(self, fill: str | None, edge: str | None, width: float = 1.0) -> None:
        self._painter.setPen(pen_of(edge, width, ()) if edge else Qt.PenStyle.NoPen)
        self._painter.setBrush(brush_of(fill) if fill else Qt.BrushStyle.NoBrush)
