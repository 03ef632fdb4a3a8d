"""Shapes as SVG path data. Each point is given from the one before, in whole numbers, which compresses well."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.primitives import outline_of

UNITS = 10  # of a page's drawings, to a logical pixel
OUTLINE_UNITS = 40  # the same for letters and markers, whose curves are finer


def whole(pixels: float) -> int:
    return round(pixels * UNITS)


def moves_through(points: Array) -> Array:
    """(n, 2) whole moves to each point from the one before, the first from the origin."""
    places: Array = np.rint(points * UNITS).astype(np.int64)
    places[1:] -= places[:-1].copy()
    return places


def listed(moves: Array) -> str:
    return " ".join(map(str, moves.ravel().tolist()))


def of_segments(segments: Array) -> str:
    """Rows (x₀, y₀, x₁, y₁). The path of the first rows is the beginning of the path of them all."""
    pieces: list[str] = []
    for to_x, to_y, by_x, by_y in moves_through(segments.reshape(-1, 2)).reshape(-1, 4).tolist():
        is_joined = pieces and not to_x and not to_y
        pieces.append(f" {by_x} {by_y}" if is_joined else f"m{to_x} {to_y} {by_x} {by_y}")
    return "".join(pieces)


def _of_ring(corners: Array) -> str:
    return f"M{listed(moves_through(corners[:1]))}l{listed(moves_through(corners)[1:])}z"


def of_rings(rings: Sequence[Array]) -> str:
    return "".join(_of_ring(ring) for ring in rings if len(ring) > 1)


def of_box(rect: QRectF, radius: float = 0.0) -> str:
    left = whole(rect.left())
    top = whole(rect.top())
    width = whole(rect.right()) - left
    height = whole(rect.bottom()) - top
    bend = min(whole(radius), width // 2, height // 2)
    if bend <= 0:
        return f"M{left} {top}h{width}v{height}h{-width}z"
    across = width - 2 * bend
    down = height - 2 * bend
    return (
        f"M{left + bend} {top}h{across}q{bend} 0 {bend} {bend}v{down}q0 {bend} {-bend} {bend}"
        f"h{-across}q{-bend} 0 {-bend} {-bend}v{-down}q0 {-bend} {bend} {-bend}z"
    )


@lru_cache(128)
def of_marker(shape: str, size: float) -> str:
    """A marker's outline, from its middle."""
    if shape == "circle":
        radius = whole(size)
        return f"m{-radius} 0a{radius} {radius} 0 0 0 {2 * radius} 0a{radius} {radius} 0 0 0 {-2 * radius} 0z"
    return f"m{listed(moves_through(outline_of(shape, size)))}z"


def of_outline(outline: QPainterPath) -> str:
    """Typeset letters, in OUTLINE_UNITS. Each loop is rounded from its own start, so equal letters give equal text."""
    pieces = []
    start_x = start_y = 0.0
    pen_x = pen_y = 0
    for index in range(outline.elementCount()):
        element = outline.elementAt(index)
        if element.isMoveTo():
            start_x, start_y = element.x, element.y
            pen_x = pen_y = 0
            pieces.append(f"M{round(start_x * OUTLINE_UNITS)} {round(start_y * OUTLINE_UNITS)}")
            continue
        x = round((element.x - start_x) * OUTLINE_UNITS)
        y = round((element.y - start_y) * OUTLINE_UNITS)
        if element.isLineTo():
            pieces.append(f"l{x - pen_x} {y - pen_y}")
        elif element.isCurveTo():  # a first control point; the second and the end follow
            pieces.append(f"c{x - pen_x} {y - pen_y}")
        else:
            pieces.append(f" {x - pen_x} {y - pen_y}")
        is_control = element.isCurveTo() or (not element.isLineTo() and outline.elementAt(index - 1).isCurveTo())
        if not is_control:
            pen_x, pen_y = x, y
    return "".join(pieces)
