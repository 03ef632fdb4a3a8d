"""Qt's pens, polygons and marker shapes, made from numpy arrays without a Python loop."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPixmap, QPolygonF
from shiboken6 import Shiboken

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.theme import Dash

EDGE_OF_MARKER = 1.4
_PHASES = 4  # places within a pixel, along each side, at which a marker is kept


def _address_of(rows: Array) -> int:
    """`rows.ctypes` would go through an import each time."""
    address: int = rows.__array_interface__["data"][0]
    return address


# pyqtgraph has the like of the next three, but importing it would be a tenth of an export's time.


def draw_lines(painter: QPainter, segments: Array) -> None:
    """Rows of x, y, x, y, which Qt reads where they lie."""
    rows = np.ascontiguousarray(segments, np.float64)
    if len(rows):
        painter.drawLines(cast(QLineF, Shiboken.wrapInstance(_address_of(rows), QLineF)), len(rows))


def draw_stamps(painter: QPainter, stamps: Array, sprite: QPixmap) -> None:
    """Rows of the ten fields of a `PixmapFragment`."""
    rows = np.ascontiguousarray(stamps, np.float64)
    if len(rows):
        first = Shiboken.wrapInstance(_address_of(rows), QPainter.PixmapFragment)
        painter.drawPixmapFragments(cast(QPainter.PixmapFragment, first), len(rows), sprite)


def polygon_of(points: Array) -> QPolygonF:
    polygon = QPolygonF()
    if len(points):
        polygon.resize(len(points))
        memory: Any = Shiboken.VoidPtr(polygon.data(), 16 * len(points), True)  # type: ignore[arg-type, call-arg]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points
    return polygon


@lru_cache(1024)
def pen_of(colour: str, width: float, dash: Dash, square: bool = False) -> QPen:
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap if square else Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dash:
        pen.setDashPattern(dash)
    return pen


@lru_cache(1024)
def brush_of(colour: str) -> QBrush:
    return QBrush(QColor(colour))


def _star(corners: int, radii: tuple[float, ...], turn: float) -> Array:
    """The outline of a shape with so many corners, which repeats these radii round each, turned by degrees."""
    angles = np.radians(turn) + 2 * np.pi * np.arange(corners * len(radii)) / (corners * len(radii))
    reach = np.tile(radii, corners)
    return np.column_stack([reach * np.sin(angles), -reach * np.cos(angles)])


_SHAPES = {
    "square": _star(4, (1.25,), 45),
    "triangle": _star(3, (1.4,), 0),
    "diamond": _star(4, (1.3,), 0),
    "down": _star(3, (1.4,), 180),
    "plus": _star(4, (1.45, 0.6), 0),
    "star": _star(5, (1.0, 0.42), 0),
}


def outline_of(shape: str, size: float) -> Array:
    """The corners of any marker but the circle, from its middle."""
    return _SHAPES[shape] * size


def draw_marker(painter: QPainter, x: float, y: float, size: float, shape: str) -> None:
    if shape == "circle":
        painter.drawEllipse(QPointF(x, y), size, size)
    else:
        painter.drawPolygon(_polygon_of_marker(shape, size).translated(x, y))


@lru_cache(128)
def _polygon_of_marker(shape: str, size: float) -> QPolygonF:
    return polygon_of(outline_of(shape, size))


def copy_markers(
    painter: QPainter, points: Sequence[Sequence[float]], size: float, shape: str, fill: str | None, edge: str | None
) -> None:
    """Upright markers from kept bitmaps. Qt takes several times as long to outline and fill each anew."""
    to_pixels = painter.deviceTransform()
    scale = to_pixels.m11()
    left = to_pixels.dx()
    top = to_pixels.dy()
    for x, y in points:
        column, across = divmod(round((left + x * scale) * _PHASES), _PHASES)
        row, down = divmod(round((top + y * scale) * _PHASES), _PHASES)
        sprite, half = _shifted_sprite(size, shape, fill, edge, scale, across, down)
        painter.drawPixmap(QPointF((column - half - left) / scale, (row - half - top) / scale), sprite)


@lru_cache(4096)
def _shifted_sprite(
    size: float, shape: str, fill: str | None, edge: str | None, scale: float, across: int, down: int
) -> tuple[QPixmap, int]:
    """A marker so many phases from the middle of a clear square, and half that square's side in pixels."""
    half = math.ceil((1.5 * size + EDGE_OF_MARKER) * scale) + 1
    sprite = QPixmap(2 * half, 2 * half)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half + across / _PHASES, half + down / _PHASES)
        painter.scale(scale, scale)
        painter.setPen(pen_of(edge, EDGE_OF_MARKER, ()) if edge else Qt.PenStyle.NoPen)
        painter.setBrush(brush_of(fill) if fill else Qt.BrushStyle.NoBrush)
        draw_marker(painter, 0, 0, size, shape)
    sprite.setDevicePixelRatio(scale)
    return sprite, half


@lru_cache(128)
def sprite_of(colour: str, size: float, shape: str) -> QPixmap:
    """One marker on a clear ground."""
    side = 2 * math.ceil(1.5 * size) + 2
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush_of(colour))
        draw_marker(painter, side / 2, side / 2, size, shape)
    return sprite
