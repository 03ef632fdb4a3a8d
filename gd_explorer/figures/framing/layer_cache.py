"""A panel's slow layers kept as pictures, so that a frame of the window or of a movie draws only what moved."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from gd_explorer.figures.framing.panel import Occupied, Panel
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.label_search import Ink

HINTS = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.TextAntialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
    | QPainter.RenderHint.LosslessImageRendering
)


class LayerCache:
    """The pictures of one place on the board. It outlives its panels, so an edit may leave the backdrop alone."""

    def __init__(self) -> None:
        self._panel: Panel | None = None
        self._canvas: Canvas | None = None  # the panel's, which is another once it has pulled back
        self._zoom = 1.0  # the pictures' pixels to a logical one
        self._backdrop_key: object = None
        self._occupied = Occupied([], Ink())  # by the backdrop
        self._backdrop = QImage()
        self._runs = QImage()  # the backdrop, and what follows the runs
        self._serves_any_step = True  # or only the last, which hides the way ahead
        self._travelled = QImage()  # all that, and dense paths as far as `_step`
        self._step = 0

    def paint_slow_layers(self, painter: QPainter, panel: Panel, rect: QRect, scale: float, step: int) -> None:
        ratio = painter.device().devicePixelRatioF()
        is_drawn = panel is self._panel and panel.canvas is self._canvas
        is_drawn = is_drawn and (self._serves_any_step or step == self._step)
        if not is_drawn or scale * ratio != self._zoom or panel.figure.ground_moves:
            self._panel = None  # until it is drawn, which may fail
            self._zoom = scale * ratio
            self._update_backdrop(panel, rect, ratio)
            self._update_runs(panel, step)
            self._panel = panel
            self._canvas = panel.canvas
        if panel.is_dense and step != self._step:
            self._update_travelled(panel, step)
        self._step = step
        self.paint_last(painter, rect)

    def paint_last(self, painter: QPainter, rect: QRect) -> None:
        """Paint whatever was drawn last, if anything."""
        ratio = painter.device().devicePixelRatioF()
        painter.save()
        try:
            painter.translate(rect.topLeft())
            painter.setClipRect(QRect(0, 0, rect.width(), rect.height()))
            painter.scale(1 / ratio, 1 / ratio)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(0, 0, self._travelled)
            panel = self._panel
            if panel and panel.tracks and self._step and not panel.is_dense:  # quicker than a copy of the picture
                painter.setRenderHints(HINTS)
                painter.scale(self._zoom, self._zoom)
                panel.paint_behind(Device(painter, copies_markers=panel.canvas.on_screen), 0, self._step)
        finally:
            painter.restore()

    def _update_backdrop(self, panel: Panel, rect: QRect, ratio: float) -> None:
        key = (panel.backdrop_key, self._zoom)
        if key == self._backdrop_key:
            return
        self._backdrop_key = None
        is_clear = panel.theme.transparent
        kind = QImage.Format.Format_ARGB32_Premultiplied if is_clear else QImage.Format.Format_RGB32
        if (self._backdrop.size(), self._backdrop.format()) != (rect.size() * ratio, kind):
            self._backdrop = QImage(rect.size() * ratio, kind)  # new memory is slow, so the old serves if it can
        self._backdrop.fill(QColor(Qt.GlobalColor.transparent if is_clear else panel.theme.paper))
        with self._device_on(panel, self._backdrop) as device:
            self._occupied = panel.paint_backdrop(device)
        self._backdrop_key = key

    def _update_runs(self, panel: Panel, step: int) -> None:
        panel.keep_clear_of(self._occupied)
        self._runs = self._backdrop
        is_last_step = 0 < step == panel.figure.solution.last_step
        self._serves_any_step = not (is_last_step and panel.has_runs_layer)
        if panel.has_runs_layer:
            self._runs = self._backdrop.copy()
            with self._device_on(panel, self._runs) as device:
                panel.paint_runs(device, step, is_last_step)
        self._travelled = self._runs
        self._step = 0

    def _update_travelled(self, panel: Panel, step: int) -> None:
        """Add to the last frame if the step has gone forward. That breaks dashes, which dense paths do not show."""
        since = self._step
        if not 0 < since < step:
            self._travelled = self._runs.copy()
            since = 0
        with self._device_on(panel, self._travelled) as device:
            panel.paint_behind(device, since, step)

    @contextmanager
    def _device_on(self, panel: Panel, image: QImage) -> Iterator[Device]:
        with QPainter(image) as painter:
            painter.setRenderHints(HINTS)
            painter.scale(self._zoom, self._zoom)
            yield Device(painter, copies_markers=panel.canvas.on_screen)
