"""A figure fitted into a rectangle, with its heading and axes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gd_explorer.engine.dataset import Array
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.track import Track
from gd_explorer.plotting.axes import Axes, Axis, Ticks
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.plotting.theme import TEXT, TITLE, Theme, text_width

_PAD = 10.0


class Panel:
    """Drawn in logical pixels from (0, 0). `axes` overrides the figure's own, for a zoom."""

    def __init__(
        self, figure: Figure, width: float, height: float, theme: Theme, on_screen: bool, axes: Axes | None = None
    ) -> None:
        self.figure, self.width, self.height, self.theme = figure, width, height, theme
        self.heading = elided(figure.heading(), width - 2 * _PAD, TITLE, bold=True)
        longest = max(figure.subtitle(0), figure.subtitle(figure.solution.last_step), key=text_width)
        beside = 2 * _PAD + text_width(self.heading, TITLE, bold=True) + 6
        slack = 0 if figure.subtitle(0) == figure.subtitle(figure.solution.last_step) else 24
        fits = beside + text_width(longest) + slack + _PAD <= width
        self._subtitle_left = beside if fits else _PAD
        self._subtitle_lines = 0 if fits else min(len(wrapped(longest, width - 2 * _PAD)), 3)
        top = _PAD + TITLE + 10 + LINE * self._subtitle_lines
        self.axes = axes or figure.axes()
        rect = QRectF(_PAD, top, max(width - 2 * _PAD, 10), max(height - top - _PAD, 10))
        self._x_ticks: Ticks = ()
        self._y_ticks: Ticks = ()
        if self.axes:
            rect = self._fit_axes(self.axes, rect)
        self.canvas = Canvas(rect, self.axes, theme, on_screen)
        self._labels: list[QRectF] = []

    def _fit_axes(self, asked: Axes, room: QRectF) -> QRectF:
        rect = room if asked.bare else room.adjusted(0, 0, -12, -(LINE + 4) - LINE * bool(asked.x.label))
        rect.setHeight(max(rect.height(), 10))
        margin = 0.0
        for _attempt in range(3):  # equal axes tie the y range to the width, which depends on the y ticks
            self.axes = _equalized(asked, rect) if asked.equal else asked
            if asked.bare:
                return rect
            self._y_ticks = self.axes.y.marks(rect.height(), lambda text: 2 * LINE)
            widest = max((text_width(text) for _value, text in self._y_ticks), default=0)
            needed = (LINE + 2) * bool(asked.y.label) + max(-(-widest // 8) * 8, 24) + 7
            if needed <= margin:
                break
            margin = needed
            rect.setLeft(min(room.left() + margin, rect.right() - 10))
        self.axes = _equalized(asked, rect) if asked.equal else asked
        self._x_ticks = self.axes.x.marks(rect.width(), lambda text: text_width(text) + 16)
        return rect

    @cached_property
    def tracks(self) -> list[Track]:
        paths, runs = self.figure.paths() if self.figure.shows("path") else [], self.figure.solution.runs
        diverged = {path.run for path in paths if runs[path.run].verdict == "diverged"}
        underneath_first = sorted(paths, key=lambda path: path.run not in diverged)  # as they cross everything
        return [Track(self.canvas, path, path.run in diverged) for path in underneath_first]

    def prepare(self) -> int:
        """Thin the paths now, perhaps on another thread, rather than when painting. Returns how many there are."""
        return len(self.tracks)

    @property
    def backdrop_key(self) -> object:
        figure = self.figure
        frame = (type(figure), self.width, self.height, self.canvas.rect, self.axes, self.heading, self.theme)
        return frame, figure.view.layers, figure.backdrop_key()

    def paint(self, painter: QPainter, step: int) -> None:
        self.paint_backdrop(painter)
        self.paint_runs(painter, step)
        self.paint_behind(painter, 0, step)
        self.paint_step(painter, step)

    def paint_backdrop(self, painter: QPainter) -> list[QRectF]:
        """Returns the room that its labels took, for `keep_clear_of` on a panel that reuses this backdrop."""
        canvas = self.canvas
        canvas.painter, canvas.taken = painter, []
        canvas.text(self.heading, (_PAD, _PAD + TITLE / 2), self.theme.ink, size=TITLE, bold=True)
        if self.axes and not self.axes.bare:
            self._draw_axes(self.axes)
        with self._plotting(painter):
            self.figure.draw_backdrop(canvas)
        self._labels = canvas.taken
        return self._labels

    def keep_clear_of(self, labels: list[QRectF]) -> None:
        self._labels = labels

    def paint_runs(self, painter: QPainter, step: int) -> None:
        self.canvas.taken = list(self._labels)
        self.canvas.inked = [track.segments for track in self.tracks]
        with self._plotting(painter):
            if self.figure.ground_moves:
                self.figure.draw_under_paths(self.canvas, step)
            if self.figure.shows("ahead"):
                for track in self.tracks:
                    track.draw_ahead()
            self.figure.draw_runs(self.canvas)
            if self.figure.shows("ahead"):
                self._label_tracks([track.segments for track in self.tracks])
        self.canvas.inked = []

    def _label_tracks(self, drawn: list[Array]) -> None:
        self.canvas.inked = drawn
        for order, (track, segments) in enumerate(zip(self.tracks, drawn, strict=True)):
            track.draw_label(order, segments)
        self.canvas.inked = []

    def paint_behind(self, painter: QPainter, since: int, step: int) -> None:
        step_of = self.figure.solution.step_of
        with self._plotting(painter):
            for track in self.tracks:
                track.draw_behind(step_of(track.path.run, since), step_of(track.path.run, step))

    def paint_step(self, painter: QPainter, step: int, subtitle: str = "") -> None:
        """`subtitle` stands in for the figure's own, as when the pointer asks about a spot."""
        canvas, kept = self.canvas, len(self.canvas.taken)
        with self._plotting(painter):
            self.figure.draw_step(canvas, step)
            reached = [(track, self.figure.solution.step_of(track.path.run, step)) for track in self.tracks]
            for track, own in reached:
                track.draw_head(own)
            if not self.figure.shows("ahead") and any(track.path.label for track in self.tracks):
                self._label_tracks([track.behind(own) for track, own in reached])
        del canvas.taken[kept:]
        text, room = subtitle or self.figure.subtitle(step), self.width - self._subtitle_left - _PAD
        lines = wrapped(text, room) if self._subtitle_lines > 1 else (elided(text, room),)
        for index, line in enumerate(lines[: self._subtitle_lines or 1]):
            y = _PAD + TITLE / 2 + 0.7 + (LINE * (index + 1) + 2 if self._subtitle_lines else 0)
            canvas.text(line, (self._subtitle_left, y), self.theme.muted)

    @contextmanager
    def _plotting(self, painter: QPainter) -> Iterator[None]:
        self.canvas.painter = painter
        painter.save()
        try:
            painter.setClipRect(self.canvas.rect if self.axes else QRectF(0, 0, self.width, self.height))
            yield
        finally:
            painter.restore()

    def _draw_axes(self, axes: Axes) -> None:
        canvas, theme, painter = self.canvas, self.theme, self.canvas.painter

        def rule(x: float, y: float, width: float, height: float, colour: str) -> None:
            painter.fillRect(QRectF(round(x), round(y), round(width), round(height)), colour)

        for value, text in self._y_ticks:
            y = canvas.px(axes.x.low, value)[1] - 0.5
            if axes.grid and not theme.transparent:
                rule(canvas.left, y, canvas.rect.width(), 1, theme.grid)
            rule(canvas.left - 4, y, 4, 1, theme.rule)
            canvas.text(text, (canvas.left - 7, y), theme.muted, (1, 0.5))
        for value, text in self._x_ticks:
            x, half = canvas.px(value, axes.y.low)[0] - 0.5, text_width(text) / 2
            rule(x, canvas.bottom, 1, 5, theme.rule)
            centre = min(max(x, half + 2), self.width - half - 2)
            canvas.text(text, (centre, canvas.bottom + 6), theme.muted, (0.5, 0))
        rule(canvas.left - 1, canvas.top, 1, canvas.rect.height() + 1, theme.rule)
        rule(canvas.left, canvas.bottom, canvas.rect.width(), 1, theme.rule)
        centre = canvas.rect.center()
        canvas.text(
            elided(axes.x.label, canvas.rect.width()), (centre.x(), canvas.bottom + LINE + 7), theme.ink, (0.5, 0)
        )
        painter.save()
        painter.translate(_PAD + TEXT / 2, centre.y())
        if text_width(axes.y.label) > LINE + 4:  # a lone symbol reads better upright
            painter.rotate(-90)
        canvas.text(elided(axes.y.label, canvas.rect.height() + 2 * LINE), (0, 0), theme.ink, (0.5, 0.5))
        painter.restore()


def _equalized(axes: Axes, rect: QRectF) -> Axes:
    """Widen one axis until a unit is as long on both."""
    per_pixel = max((axes.x.high - axes.x.low) / rect.width(), (axes.y.high - axes.y.low) / rect.height())

    def widened(axis: Axis, pixels: float) -> Axis:
        middle, half = (axis.low + axis.high) / 2, per_pixel * pixels / 2
        return axis.spanning(middle - half, middle + half)

    return replace(axes, x=widened(axes.x, rect.width()), y=widened(axes.y, rect.height()))
