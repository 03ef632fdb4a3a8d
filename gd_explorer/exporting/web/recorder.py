"""A Device that paints nothing, and lists what it is asked to paint as SVG shapes."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from gd_explorer.base.arrays import Array
from gd_explorer.exporting.web import paths
from gd_explorer.exporting.web.archive import ShapeStyle, StyledShape
from gd_explorer.exporting.web.paths import OUTLINE_UNITS, UNITS, whole
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.formula import typeset
from gd_explorer.plotting.primitives import EDGE_OF_MARKER
from gd_explorer.plotting.theme import Dash, text_width

_Attributes = dict[str, str | float]
_SEAMLESS: _Attributes = {"shape-rendering": "crispEdges"}


class Recorder(Device):
    def __init__(self) -> None:
        self.drawn: list[StyledShape] = []
        self._transform = QTransform()
        self._clip: tuple[int, ...] = ()

    @property
    def is_bitmap(self) -> bool:
        return False

    @contextmanager
    def moved(self, x: float, y: float, scale: float = 1.0, turn: float = 0.0) -> Iterator[None]:
        before = self._transform
        self._transform = QTransform(before).translate(x, y).scale(scale, scale).rotate(turn)
        try:
            yield
        finally:
            self._transform = before

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        before = self._clip
        box = self._transform.mapRect(rect)
        self._clip = (whole(box.left()), whole(box.top()), whole(box.width()), whole(box.height()))
        try:
            yield
        finally:
            self._clip = before

    def segments(self, segments: Array, colour: str, width: float) -> None:
        self.polylines(segments, colour, width or 1.0, ())

    def polylines(self, segments: Array, colour: str, width: float, dash: Dash) -> None:
        attributes = _paint(None, colour, width)
        if dash:
            attributes["stroke-dasharray"] = " ".join(str(whole(part * max(width, 1.0))) for part in dash)
        self._add("path", paths.of_segments(segments), attributes)

    def rectangle(self, rect: QRectF, fill: str | None, edge: str | None = None, radius: float = 0.0) -> None:
        self._add("path", paths.of_box(rect, radius), _paint(fill, edge))

    def rule(self, rect: QRectF, colour: str) -> None:
        self.rectangle(rect, colour)

    def tiles(self, xs: Sequence[float], ys: Sequence[float], fills: Sequence[Sequence[str]]) -> None:
        for row, colours in enumerate(fills):
            for column, fill in enumerate(colours):
                tile = QRectF(QPointF(xs[column], ys[row]), QPointF(xs[column + 1], ys[row + 1]))
                self._add("path", paths.of_box(tile.normalized()), _paint(fill) | _SEAMLESS)

    def polygon(self, corners: Array, fill: str | None, edge: str | None = None, width: float = 1.0) -> None:
        self._add("path", paths.of_rings([corners]), _paint(fill, edge, width))

    def rings(self, rings: Sequence[Array], fill: str, smooth: bool = True) -> None:
        attributes = _paint(fill) if smooth else _paint(fill) | _SEAMLESS
        self._add("path", paths.of_rings(rings), attributes)

    def image(self, rgba: Array, rect: QRectF) -> None:
        file = io.BytesIO()
        Image.fromarray(np.ascontiguousarray(rgba)).save(file, "webp", lossless=True, method=1)
        box: _Attributes = {
            "x": whole(rect.left()),
            "y": whole(rect.top()),
            "width": whole(rect.width()),
            "height": whole(rect.height()),
        }
        self._add("image", data_address("image/webp", file.getvalue()), box)

    def markers(
        self, points: Sequence[Sequence[float]], size: float, shape: str, fill: str | None, edge: str | None = None
    ) -> None:
        if len(points):
            places = paths.listed(paths.moves_through(np.array(points, dtype=float)))
            self._add("markers", places, _paint(fill, edge, EDGE_OF_MARKER), paths.of_marker(shape, size))

    def stamps(self, points: Array, size: float, shape: str, fill: str) -> None:
        self.markers(points.tolist(), size, shape, fill)

    def text(self, text: str, left: float, baseline: float, colour: str, size: int, bold: bool) -> None:
        """The width goes with it, so that it fits its room in whichever font the reader has."""
        if text.strip():
            attributes = _paint(colour) | {"font-size": whole(size), "font-weight": 600 if bold else 400}
            width = text_width(text, size, bold)
            self._add("text", f"{whole(left)} {whole(baseline)} {whole(width)} {text}", attributes)

    def formula(self, latex: str, left: float, baseline: float, colour: str, scale: float) -> None:
        with self.moved(left, baseline, scale * UNITS / OUTLINE_UNITS):
            self._add("path", _formula_path(latex), _paint(colour) | {"fill-rule": "nonzero"})

    def _add(self, kind: str, shape: str, attributes: _Attributes, marker: str = "") -> None:
        moved = self._transform
        if not moved.isIdentity():
            turn = " ".join(f"{part:.4g}" for part in (moved.m11(), moved.m12(), moved.m21(), moved.m22()))
            attributes["transform"] = f"matrix({turn} {whole(moved.dx())} {whole(moved.dy())})"
        if shape:
            self.drawn.append(StyledShape(ShapeStyle(kind, self._clip, tuple(attributes.items()), marker), shape))


def data_address(mime: str, data: bytes) -> str:
    """An address that holds the file itself."""
    return f"data:{mime};base64,{base64.b64encode(data).decode('ascii')}"


@lru_cache(256)
def _formula_path(latex: str) -> str:
    return paths.of_outline(typeset(latex).outline)


def _paint(fill: str | None, edge: str | None = None, width: float = 1.0) -> _Attributes:
    attributes: _Attributes = {"fill": _css_colour(fill) if fill else "none"}
    if edge:
        attributes["stroke"] = _css_colour(edge)
        attributes["stroke-width"] = whole(width)
    return attributes


def _css_colour(colour: str) -> str:
    """Qt puts the opacity first, and CSS last."""
    return "#" + colour[-6:] + colour[1:-6]
