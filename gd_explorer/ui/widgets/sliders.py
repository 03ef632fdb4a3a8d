"""Sliders that jump to the pointer and paint their own scale."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from gd_explorer.base.formatting import number, power_of_ten, round_down
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.theme import DARK, LIGHT, Theme, font, text_width
from gd_explorer.ui.widgets.fields import claims
from gd_explorer.ui.widgets.style import accent

_INSET, _TRACK = 9, 10  # pixels from the sides to the track's ends, and from the top to its middle


class Slider(QSlider):
    """Over whole numbers. `gesture` is the same object throughout one drag."""

    changed = Signal(object)

    def __init__(self, low: int = 0, high: int = 1000) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(2 * _TRACK)
        self.setMinimumWidth(6 * _INSET)
        self.gesture: object = None
        self.actionTriggered.connect(lambda: self.changed.emit(self.value_at(self.sliderPosition())))

    def value_at(self, position: int) -> Any:
        return position

    def show_value(self, value: Any, solution: Solution) -> None:
        if self.gesture is None:
            self.setValue(value)

    @property
    def theme(self) -> Theme:
        return DARK if self.palette().window().color().lightness() < 128 else LIGHT

    def x_of(self, position: float) -> float:
        share = (position - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return _INSET + share * (self.width() - 2 * _INSET)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture is not None:
            share = (event.position().x() - _INSET) / max(self.width() - 2 * _INSET, 1)
            self.setValue(round(self.minimum() + min(max(share, 0), 1) * (self.maximum() - self.minimum())))
            self.changed.emit(self.value_at(self.value()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change it

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Left, Qt.Key.Key_Right) or super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        x = self.x_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.bar(painter, _INSET, self.width() - _INSET, theme.faint(theme.rule, 0.8))
            self.paint_scale(painter)
            painter.setPen(QPen(self.palette().text() if self.hasFocus() else self.palette().base(), 1.5))
            painter.setBrush(self.palette().highlight())
            painter.drawEllipse(QPointF(x, _TRACK), 7.5, 7.5)

    def paint_scale(self, painter: QPainter) -> None:
        self.bar(painter, _INSET, self.x_of(self.value()), accent(self.theme))

    def bar(self, painter: QPainter, left: float, right: float, colour: str) -> None:
        painter.fillRect(QRectF(left, _TRACK - 2, right - left, 4), colour)


class LogSlider(Slider):
    """Over the decades that `span` finds worth dragging through. With `zero`, the far left is 0."""

    PER_DECADE = 100

    def __init__(
        self,
        span: Callable[[Solution], tuple[float, float]],
        limit: Callable[[Solution], float | None] = lambda solution: None,
        zero: bool = False,
    ) -> None:
        super().__init__()
        self._span = span
        self._limit_of = limit
        self._zero = zero
        self._limit: float | None = None
        self.setSingleStep(5)
        self.setFixedHeight(2 * _TRACK + 14)

    def value_at(self, position: int) -> float:
        if self._zero and position == self.minimum():
            return 0.0
        return float(f"{10 ** (position / self.PER_DECADE):.3g}")

    def position_of(self, value: float) -> float:
        return math.log10(value) * self.PER_DECADE if value > 0 else self.minimum()

    def show_value(self, value: Any, solution: Solution) -> None:
        limit = self._limit_of(solution)
        self._limit = limit if limit and math.isfinite(limit) else None
        if self.gesture is None:
            low, high = self._span(solution)
            low = max(min(low, value or low), 1e-300)
            high = min(max(high, value), 1e100)
            first_decade = math.floor(math.log10(low) + 1e-9)
            last_decade = math.ceil(math.log10(high) - 1e-9)
            self.setRange(first_decade * self.PER_DECADE, last_decade * self.PER_DECADE)
            self.setValue(round(self.position_of(value)))
        self.update()

    def paint_scale(self, painter: QPainter) -> None:
        theme = self.theme
        taken: list[QRectF] = []
        painter.setFont(font(11))

        def mark(position: float, text: str, colour: str, height: float, thickness: int = 1) -> None:
            x = self.x_of(position)
            width = text_width(text, 11)
            painter.fillRect(QRectF(round(x - 0.5), _TRACK - height, thickness, 2 * height), colour)
            room = QRectF(min(max(x - width / 2, 0), self.width() - width), _TRACK + 9, width + 5, 14)
            if not any(room.intersects(other) for other in taken):
                taken.append(room)
                painter.setPen(colour)
                painter.drawText(room, text)

        position = self.position_of(self._limit or 0)
        if self._limit and self.minimum() <= position <= self.maximum():
            self.bar(painter, self.x_of(position), self.width() - _INSET, theme.faint(theme.alarm, 0.45))
            mark(position, _("limit {rate}").format(rate=number(round_down(self._limit, 3))), theme.alarm, 7, 2)
        for position in range(self.minimum(), self.maximum() + 1, self.PER_DECADE):
            value = self.value_at(position)
            power = position // self.PER_DECADE
            mark(position, number(value) if abs(power) < 3 or not value else power_of_ten(power), theme.muted, 3)
