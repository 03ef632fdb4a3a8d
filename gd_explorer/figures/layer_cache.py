"""A panel's slow layers kept as pictures, so that a frame of the window or of a movie draws only what moved."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gd_explorer.figures.panel import Panel

HINTS = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.TextAntialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
    | QPainter.RenderHint.LosslessImageRendering
)


class Film:
    """One place on the board. It outlives its panels, so an edit that leaves the backdrop alone does not redraw it."""

    def __init__(self) -> None:
        self._key: object = None
        self._panel: Panel | None = None
        self._labels: list[QRectF] = []
        self._backdrop = self._runs = self._behind = QImage()
        self._step = 0
        self._zoom = 1.0

    def paint_slow_layers(self, painter: QPainter, panel: Panel, rect: QRect, scale: float, step: int) -> None:
        ratio = painter.device().devicePixelRatioF()
        if panel is not self._panel or scale * ratio != self._zoom or panel.figure.ground_moves:
            self._develop(panel, rect, scale * ratio, ratio, step)
        if panel.tracks and step != self._step:
            # Adding to the last frame would break dashes and the order of crossing paths: it is worth it only if dense.
            if step < self._step or not self._step or not any(track.dense for track in panel.tracks):
                self._behind, self._step = self._runs.copy(), 0
            with self._on(self._behind) as inner:
                panel.paint_behind(inner, self._step, step)
            self._step = step
        self.paint_last(painter, rect)

    def paint_last(self, painter: QPainter, rect: QRect) -> None:
        """Whatever was developed last, if anything."""
        ratio = painter.device().devicePixelRatioF()
        painter.save()
        painter.setClipRect(rect)
        painter.translate(rect.topLeft())
        painter.scale(1 / ratio, 1 / ratio)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(0, 0, self._behind)
        painter.restore()

    def _develop(self, panel: Panel, rect: QRect, zoom: float, ratio: float, step: int) -> None:
        self._panel, self._zoom, key = None, zoom, (panel.backdrop_key, zoom)
        if key != self._key:
            clear = panel.theme.transparent
            kind = QImage.Format.Format_ARGB32_Premultiplied if clear else QImage.Format.Format_RGB32
            self._backdrop, self._key = QImage(rect.size() * ratio, kind), None
            self._backdrop.fill(Qt.GlobalColor.transparent if clear else panel.theme.paper)
            with self._on(self._backdrop) as painter:
                self._labels = panel.paint_backdrop(painter)
        panel.keep_clear_of(self._labels)
        self._runs = self._backdrop.copy()
        with self._on(self._runs) as painter:
            panel.paint_runs(painter, step)
        self._panel, self._key, self._behind, self._step = panel, key, self._runs, 0

    @contextmanager
    def _on(self, image: QImage) -> Iterator[QPainter]:
        with QPainter(image) as painter:
            painter.setRenderHints(HINTS)
            painter.scale(self._zoom, self._zoom)
            yield painter
