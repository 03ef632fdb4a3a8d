"""Drawing over the slide by hand, while presenting. The ink is no part of any document."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

_INK = "#b535e8"  # unlike the first runs, and at least 3:1 on the light paper and on the dark
_WIDTHS_TO_A_SCREEN = 170  # of its height


class PenLayer(QWidget):
    """While the pen is down it takes the pointer. It never takes the keyboard, so a clicker keeps working."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.is_down = False
        self._strokes: list[QPolygonF] = []
        self.setObjectName("pen-layer")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.hide()

    def set_down(self, down: bool) -> None:
        self.is_down = down
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not down)
        self.setVisible(down or bool(self._strokes))
        self.raise_()

    def erase(self) -> None:
        self._strokes = []
        self.setVisible(self.is_down)
        self.update()

    @property
    def _width(self) -> float:
        return max(self.height() / _WIDTHS_TO_A_SCREEN, 3.0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._strokes.append(QPolygonF([event.position()]))
            self._extend(event.position() + QPointF(0.01, 0))  # so that a tap leaves a dot

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._strokes and event.buttons() & Qt.MouseButton.LeftButton:
            self._extend(event.position())

    def _extend(self, point: QPointF) -> None:
        stroke = self._strokes[-1]
        width = self._width
        fresh = QRectF(stroke.last(), point).normalized().adjusted(-width, -width, width, width)
        stroke.append(point)
        self.update(fresh.toAlignedRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            round_ends = (Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
            painter.setPen(QPen(QColor(_INK), self._width, *round_ends))
            for stroke in self._strokes:
                painter.drawPolyline(stroke)
