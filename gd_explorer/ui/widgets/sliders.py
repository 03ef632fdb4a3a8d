"""Sliders that jump to the pointer and paint their own scale."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from gd_explorer.base.formatting import number, power_of_ten, round_down, round_to
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.primitives import brush_of, pen_of
from gd_explorer.plotting.theme import DARK, LIGHT, Theme, font, metrics, text_width
from gd_explorer.ui.widgets.fields import claims
from gd_explorer.ui.widgets.style import accent

_DECADE = (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90)
_ROUND_COUNTS = (*range(1, 10), *(count * 10**power for power in range(6) for count in _DECADE))


class _Size(NamedTuple):
    """A slider's measures, in logical pixels."""

    knob: float  # its radius
    track: float  # its thickness
    text: int

    @property
    def inset(self) -> int:
        """The distances from the sides to the track's ends, and from the top to its middle."""
        return round(self.knob + 2)


_USUAL = _Size(knob=7, track=4, text=11)
_LARGE = _Size(knob=10, track=7, text=12)


class Slider(QSlider):
    """Over whole numbers. `gesture` is the same object throughout one drag."""

    SCALE_HEIGHT = 0  # under the track

    changed = Signal(object)

    def __init__(self, low: int = 0, high: int = 1000) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._take_size(_USUAL)
        self.gesture: object = None
        self.actionTriggered.connect(lambda: self.changed.emit(self.value_at(self.sliderPosition())))

    def enlarge(self) -> None:
        self._take_size(_LARGE)

    def _take_size(self, size: _Size) -> None:
        self._size = size
        self.setFixedHeight(2 * size.inset + self.SCALE_HEIGHT)
        self.setMinimumWidth(6 * size.inset)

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
        return self._size.inset + share * (self.width() - 2 * self._size.inset)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture is not None:
            share = (event.position().x() - self._size.inset) / max(self.width() - 2 * self._size.inset, 1)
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
            self.bar(painter, self._size.inset, self.width() - self._size.inset, theme.faint(theme.rule, 0.8))
            self.paint_scale(painter)
            painter.setPen(pen_of(theme.ink if self.hasFocus() else theme.paper, 1.5, ()))
            painter.setBrush(brush_of(accent(theme)))
            painter.drawEllipse(QPointF(x, self._size.inset), self._size.knob, self._size.knob)

    def paint_scale(self, painter: QPainter) -> None:
        self.bar(painter, self._size.inset, self.x_of(self.value()), accent(self.theme))

    def bar(self, painter: QPainter, left: float, right: float, colour: str) -> None:
        track = self._size.track
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush_of(colour))
        painter.drawRoundedRect(QRectF(left, self._size.inset - track / 2, right - left, track), track / 2, track / 2)


Span = Callable[[Solution], tuple[float, float]]


class LinearSlider(Slider):
    """Over round numbers in `span`. It also takes a tuple of one number, and hides from a longer one."""

    def __init__(self, span: Span) -> None:
        super().__init__()
        self._span = span
        self._notch = 1.0
        self._in_tuple = False

    def value_at(self, position: int) -> float | tuple[float]:
        value = round_to(position * self._notch, 6)
        return (value,) if self._in_tuple else value

    def show_value(self, value: float | tuple[float, ...] | None, solution: Solution) -> None:
        self._in_tuple = isinstance(value, tuple)
        if isinstance(value, tuple):
            self.setVisible(len(value) == 1)
            value = value[0]
        if self.gesture is None:
            low, high = self._span(solution)
            self._notch = 10.0 ** math.floor(math.log10((high - low) / 40))
            self.setRange(round(low / self._notch), round(high / self._notch))
            self.setSingleStep(max((self.maximum() - self.minimum()) // 100, 1))
            self.setValue(round(min(max(value or 0, low), high) / self._notch))

    def paint_scale(self, painter: QPainter) -> None:
        """The bar grows from zero, to either side."""
        left, right = sorted((self.x_of(min(max(0, self.minimum()), self.maximum())), self.x_of(self.value())))
        self.bar(painter, left, right, accent(self.theme))


class CountSlider(Slider):
    """Over 1, 2, … 10, 15, 20, … within `span`. With `zero_is_all`, a value of 0 stands at the far right."""

    def __init__(self, span: Callable[[Solution], tuple[int, int]], zero_is_all: bool = False) -> None:
        super().__init__()
        self._span = span
        self._zero_is_all = zero_is_all
        self._counts = [1]

    def value_at(self, position: int) -> int:
        return self._counts[position]

    def show_value(self, value: int, solution: Solution) -> None:
        if self.gesture is not None:
            return
        low, high = self._span(solution)
        if self._zero_is_all and not value:
            value = high
        within = _ROUND_COUNTS[bisect_left(_ROUND_COUNTS, low) : bisect_right(_ROUND_COUNTS, high)]
        self._counts = sorted({value, high, *within})
        self.setRange(0, len(self._counts) - 1)
        self.setValue(self._counts.index(value))


class LogSlider(Slider):
    """Over the decades that `span` finds worth dragging through. With `zero`, the far left is 0."""

    PER_DECADE = 100
    SCALE_HEIGHT = 15

    def __init__(
        self,
        span: Span,
        limit: Callable[[Solution], float | None] = lambda solution: None,
        zero: bool = False,
    ) -> None:
        super().__init__()
        self._span = span
        self._limit_of = limit
        self._zero = zero
        self._limit: float | None = None
        self.setSingleStep(5)

    def value_at(self, position: int) -> float:
        if self._zero and position == self.minimum():
            return 0.0
        return round_to(10 ** (position / self.PER_DECADE), 3)

    def position_of(self, value: float) -> float:
        return math.log10(value) * self.PER_DECADE if value > 0 else self.minimum()

    def show_value(self, value: Any, solution: Solution) -> None:
        limit = self._limit_of(solution)
        shown = round_down(limit, 3) if limit and math.isfinite(limit) else None
        if shown != self._limit:
            self._limit = shown
            self.update()
        if self.gesture is None:
            low, high = self._span(solution)
            low = max(min(low, value or low), 1e-300)
            high = min(max(high, value), 1e100)
            first_decade = math.floor(math.log10(low) + 1e-9)
            last_decade = math.ceil(math.log10(high) - 1e-9)
            self.setRange(first_decade * self.PER_DECADE, last_decade * self.PER_DECADE)
            self.setValue(round(self.position_of(value)))

    def paint_scale(self, painter: QPainter) -> None:
        theme = self.theme
        size = self._size
        width = self.width()
        first = self.minimum()
        last = self.maximum()
        super().paint_scale(painter)
        marks = []
        position = self.position_of(self._limit or 0)
        if self._limit and first <= position <= last:
            x = self.x_of(position)
            self.bar(painter, x, width - size.inset, theme.faint(theme.alarm, 0.45))
            text = _("stable below {rate}").format(rate=number(self._limit))
            marks.append(_ScaleMark(x, text, theme.alarm, height=2 * size.knob, thickness=2))
        for position in range(first, last + 1, self.PER_DECADE):
            text = "0" if self._zero and position == first else _decade_name(position // self.PER_DECADE)
            x = size.inset + (position - first) / max(last - first, 1) * (width - 2 * size.inset)
            marks.append(_ScaleMark(x, text, theme.muted, height=size.knob - size.track / 2 - 1))
        _paint_marks(painter, marks, size, width)


class _ScaleMark(NamedTuple):
    """A tick that ends just under the track, and its text."""

    x: float
    text: str
    colour: str
    height: float
    thickness: int = 1


def _paint_marks(painter: QPainter, marks: list[_ScaleMark], size: _Size, width: int) -> None:
    """A text is left out where an earlier one has the room."""
    baseline = 2 * size.inset + metrics(size.text).ascent()
    painter.setFont(font(size.text))
    taken: list[tuple[float, float]] = []
    for x, text, colour, height, thickness in marks:
        painter.fillRect(QRectF(round(x - 0.5), size.inset + size.knob - height, thickness, height), brush_of(colour))
        length = text_width(text, size.text)
        left = min(max(x - length / 2, 0), width - length)
        right = left + length + 5
        if all(right <= start or end <= left for start, end in taken):
            taken.append((left, right))
            painter.setPen(pen_of(colour, 1.0, ()))
            painter.drawText(QPointF(left, baseline), text)


@cache
def _decade_name(power: int) -> str:
    return number(10.0**power) if abs(power) < 3 else power_of_ten(power)
