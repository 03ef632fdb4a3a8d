"""A few lines of the user's text, set beside a spot and kept inside the plot."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting import thinning
from gd_explorer.plotting.canvas import Canvas, Point
from gd_explorer.plotting.text import elided, printable, wrapped
from gd_explorer.plotting.theme import TEXT, TITLE, text_width, translucent

_WIDTH = 220.0  # at which text wraps, unless it is too long for that
_PAD = 3.0
_LEADING = 1.3


@dataclass(frozen=True)
class TextBlock:
    lines: tuple[str, ...]
    size: int
    rect: QRectF

    @classmethod
    def beside(cls, text: str, spot: Point, side: tuple[float, float], gap: float, plot: QRectF) -> "TextBlock":
        """`side` is −1, 0 or 1 to the right, and the same downward. Without room there, it takes the other side."""
        lines, size = _fitted(printable(text).strip(), plot)
        width = max(text_width(line, size) for line in lines) + 2 * _PAD
        height = _LEADING * size * len(lines) + 2
        left = _start(spot[0], side[0], gap, width, plot.left(), plot.right())
        top = _start(spot[1], side[1], gap / 2, height, plot.top(), plot.bottom())
        return cls(lines, size, QRectF(left, top, width, height))

    def count_under(self, points: Array, margin: float = _PAD) -> int:
        """How many of these (n, 2) pixels it would cover, or come within a margin of."""
        room = self.rect.adjusted(-margin, -margin, margin, margin)
        inside = (points >= (room.left(), room.top())) & (points <= (room.right(), room.bottom()))
        return int(inside.all(axis=1).sum())

    def is_crossed_by(self, segments: Array) -> bool:
        """Whether any of the rows (x₀, y₀, x₁, y₁) passes through it."""
        rect = self.rect
        box = (rect.left(), rect.top(), rect.right(), rect.bottom())
        return bool(thinning.crosses(np.ascontiguousarray(segments), box))

    def draw(self, canvas: Canvas, colour: str) -> None:
        if not canvas.theme.bare_labels:
            canvas.device.rectangle(self.rect, translucent(canvas.theme.paper, 0.85), radius=3)
        for index, line in enumerate(self.lines):
            middle = self.rect.top() + 1 + _LEADING * self.size * (index + 0.5)
            canvas.text(line, (self.rect.left() + _PAD, middle), colour, size=self.size)


def _fitted(text: str, plot: QRectF) -> tuple[tuple[str, ...], int]:
    """Lines and the size of their type. Long text is set wider and smaller, and only then cut short."""
    widest = max(plot.width() - 2 * _PAD, 20.0)
    for width, size in ((min(_WIDTH, widest), TITLE), (widest, TEXT)):
        lines = wrapped(text, width, size) or ("",)
        most = max(int((plot.height() - 2) / (_LEADING * size)), 1)
        if len(lines) <= most:
            return lines, size
    return (*lines[: most - 1], elided(lines[most - 1] + "…", width, size)), size


def _start(spot: float, side: float, gap: float, length: float, low: float, high: float) -> float:
    """Where the block begins, along one direction."""
    wanted, opposite = (spot + way * gap + (way - 1) * length / 2 for way in (side, -side))
    if not low <= wanted <= high - length and low <= opposite <= high - length:
        return opposite
    return max(min(wanted, high - length), low)
