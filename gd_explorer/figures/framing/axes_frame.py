"""A plot's axes as they are drawn: the ticks, the labels, and the plot area that these leave."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.plotting.axes import Axes, Axis, Ticks
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.plotting.theme import TEXT, text_width


@dataclass(frozen=True)
class AxesFrame:
    axes: Axes  # as they are shown, which for equal axes is wider than was asked
    room: QRectF  # for the plot, the ticks and the labels
    plot: QRectF
    x_ticks: Ticks
    y_ticks: Ticks

    def draw(self, canvas: Canvas) -> None:
        axes = self.axes
        theme = canvas.theme

        def rule(x: float, y: float, width: float, height: float, colour: str) -> None:
            canvas.rule(round(x), round(y), round(width), round(height), colour)

        heights = canvas.px(axes.x.low, np.array([value for value, _text in self.y_ticks]))[:, 1] - 0.5
        for y, (_value, text) in zip(heights.tolist(), self.y_ticks, strict=True):
            if axes.grid and not theme.transparent:
                rule(canvas.left, y, canvas.rect.width(), 1, theme.grid)
            rule(canvas.left - 4, y, 4, 1, theme.rule)
            canvas.text(text, (canvas.left - 7, y), theme.muted, (1, 0.5))
        panel_width = self.room.right() + self.room.left()
        places = canvas.px(np.array([value for value, _text in self.x_ticks]), axes.y.low)[:, 0] - 0.5
        for x, (_value, text) in zip(places.tolist(), self.x_ticks, strict=True):
            rule(x, canvas.bottom, 1, 5, theme.rule)
            half = text_width(text) / 2
            centre = min(max(x, half + 2), panel_width - half - 2)
            canvas.text(text, (centre, canvas.bottom + 6), theme.muted, (0.5, 0))
        rule(canvas.left - 1, canvas.top, 1, canvas.rect.height() + 1, theme.rule)
        rule(canvas.left, canvas.bottom, canvas.rect.width(), 1, theme.rule)
        self._draw_labels(canvas)

    def _draw_labels(self, canvas: Canvas) -> None:
        ink = canvas.theme.ink
        centre = self.plot.center()
        x_label = elided(self.axes.x.label, self.plot.width())
        canvas.text(x_label, (centre.x(), canvas.bottom + LINE + 7), ink, (0.5, 0))
        turn = -90 if text_width(self.axes.y.label) > LINE + 4 else 0  # a lone symbol reads better upright
        lines = _y_label_lines(self.axes.y.label, self.plot.height())
        middle = max(centre.y(), self.plot.top() + max(map(text_width, lines)) / 2)  # a long one keeps off the heading
        with canvas.moved((self.room.left() + TEXT / 2, middle), turn=turn):
            for index, line in enumerate(lines):
                canvas.text(line, (0, LINE * index), ink, (0.5, 0.5))


def _y_label_lines(label: str, plot_height: float) -> tuple[str, ...]:
    """The label on one line or, if it is too long, on two. They part before a bracket if they can."""
    length = plot_height + 2 * LINE
    label = " ".join(label.splitlines())
    if text_width(label) <= length:
        return (label,)
    first = next(iter(wrapped(label, length)), "")
    if bracket := re.search(r"(?<=.)[(（]", first):
        first = first[: bracket.start()].rstrip()
    rest = label.lstrip().removeprefix(first).strip()
    return first, elided(rest, length)


@lru_cache(64)  # most edits leave most axes as they were
def fitted_frame(asked: Axes, box: tuple[float, float, float, float], least_left: float = 0.0) -> AxesFrame:
    """The frame that fills a box, which is given as left, top, width and height. The plot begins no further left."""
    room = QRectF(*box)
    under = LINE + 4 + (LINE if asked.x.label else 0)
    plot = room.adjusted(0, 0, -12, -under)
    plot.setHeight(max(plot.height(), 10))
    label_width = LINE * len(_y_label_lines(asked.y.label, plot.height())) + 2 if asked.y.label else 0
    margin = 0.0
    for _attempt in range(3):  # equal axes tie the y range to the width, which depends on the y ticks
        y_ticks = equalized(asked, plot).y.marks(plot.height(), lambda text: 2 * LINE)
        widest = max((text_width(text) for _value, text in y_ticks), default=0)
        steadied = max(math.ceil(widest / 8) * 8, 24)  # so that a digit more or less does not move the plot
        needed = max(label_width + steadied + 7, least_left - room.left())
        if needed <= margin:
            break
        margin = needed
        plot.setLeft(min(room.left() + margin, plot.right() - 10))
        if not asked.equal:
            break
    axes = _with_foot(equalized(asked, plot), plot)
    x_ticks = axes.x.marks(plot.width(), lambda text: text_width(text) + 16)
    return AxesFrame(axes, room, plot, x_ticks, y_ticks)


def _with_foot(axes: Axes, plot: QRectF) -> Axes:
    if not axes.y.foot:
        return axes
    low, high = axes.y.span
    share = min(axes.y.foot / plot.height(), 0.25)
    return replace(axes, y=axes.y.spanning(low - (high - low) * share / (1 - share), high))


def equalized(axes: Axes, plot: QRectF) -> Axes:
    """The axes with one widened until a unit is as long on both, if they ask for that."""
    if not axes.equal:
        return axes
    per_pixel = max((axes.x.high - axes.x.low) / plot.width(), (axes.y.high - axes.y.low) / plot.height())

    def widened(axis: Axis, pixels: float) -> Axis:
        middle = (axis.low + axis.high) / 2
        half = per_pixel * pixels / 2
        return axis.spanning(middle - half, middle + half)

    return replace(axes, x=widened(axes.x, plot.width()), y=widened(axes.y, plot.height()))
