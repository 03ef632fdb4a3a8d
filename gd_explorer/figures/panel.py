"""A figure fitted into a rectangle, with its heading and axes."""

from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.figures.axes_frame import fitted_frame
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.track import Track
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.plotting.theme import TITLE, Theme, text_width
from gd_explorer.scene.schema import Zoom

_PAD = 10.0
_MOST_SUBTITLE_LINES = 3


class Panel:
    """A figure at one size, drawn in logical pixels from (0, 0). `axes` overrides the figure's own, for a zoom."""

    def __init__(
        self, figure: Figure, width: float, height: float, theme: Theme, on_screen: bool, axes: Axes | None = None
    ) -> None:
        self.figure = figure
        self.width = width
        self.height = height
        self.theme = theme
        self.heading = elided(figure.heading(), width - 2 * _PAD, TITLE, bold=True)
        self._subtitle_left, self._subtitle_lines = self._place_subtitle()
        top = _PAD + TITLE + 10 + LINE * self._subtitle_lines
        rect = QRectF(_PAD, top, max(width - 2 * _PAD, 10), max(height - top - _PAD, 10))
        asked = axes or figure.axes()
        self._frame = fitted_frame(asked, (rect.x(), rect.y(), rect.width(), rect.height())) if asked else None
        self.axes = self._frame.axes if self._frame else None
        if self._frame:
            rect = self._frame.plot
        self.canvas = Canvas(rect, self.axes, theme, on_screen)
        self._labels: list[QRectF] = []

    def _place_subtitle(self) -> tuple[float, int]:
        """Where the subtitle begins, and how many lines it takes under the heading: none if it fits beside it."""
        first = self.figure.subtitle(0)
        last = self.figure.subtitle(self.figure.solution.last_step)
        longest = max(first, last, key=text_width)
        beside = 2 * _PAD + text_width(self.heading, TITLE, bold=True) + 6
        slack = 0 if first == last else 24  # for the steps in between
        if beside + text_width(longest) + slack + _PAD <= self.width:
            return beside, 0
        return _PAD, min(len(wrapped(longest, self.width - 2 * _PAD)), _MOST_SUBTITLE_LINES)

    @property
    def zoomable(self) -> bool:
        return self.axes is not None and self.figure.zoomable

    def zoom_to(self, name: str, pixels: QRectF) -> Zoom:
        """The zoom under which this rectangle of the canvas would fill the plot."""
        corners = np.array([(pixels.left(), pixels.bottom()), (pixels.right(), pixels.top())])
        with np.errstate(all="ignore"):
            x, y = np.clip(self.canvas.value(corners), -1e300, 1e300).tolist()
        return Zoom(name, tuple(x), tuple(y))

    @cached_property
    def tracks(self) -> list[Track]:
        paths = self.figure.paths() if self.figure.shows("path") else []
        runs = self.figure.solution.runs
        diverged = {path.run for path in paths if runs[path.run].verdict == "diverged"}
        underneath_first = sorted(paths, key=lambda path: path.run not in diverged)  # as they cross everything
        return [Track(self.canvas, path, path.run in diverged) for path in underneath_first]

    @cached_property
    def is_dense(self) -> bool:
        """Whether a path is too long to be drawn afresh in each frame."""
        return any(track.dense for track in self.tracks)

    @property
    def has_runs_layer(self) -> bool:
        """Whether `paint_runs` has anything to draw."""
        return bool(self.tracks) or self.figure.ground_moves or type(self.figure).draw_runs is not Figure.draw_runs

    def prepare(self) -> int:
        """Thin the paths now, perhaps on another thread, rather than when painting. Returns how many there are."""
        return len(self.tracks)

    @property
    def backdrop_key(self) -> object:
        figure = self.figure
        frame = (type(figure), self.width, self.height, self.canvas.rect, self.axes, self.heading, self.theme)
        return frame, figure.view.layers, figure.backdrop_key()

    def paint(self, device: Device, step: int) -> None:
        self.paint_backdrop(device)
        self.paint_runs(device, step)
        self.paint_behind(device, 0, step)
        self.paint_step(device, step)

    def paint_backdrop(self, device: Device) -> list[QRectF]:
        """Paint it, and return the room that its labels took, for `keep_clear_of` on a panel that reuses it."""
        canvas = self.canvas
        canvas.device = device
        canvas.taken = []
        canvas.text(self.heading, (_PAD, _PAD + TITLE / 2), self.theme.ink, size=TITLE, bold=True)
        if self._frame:
            self._frame.draw(canvas)
        with self._plotting(device):
            self.figure.draw_backdrop(canvas)
        self._labels = canvas.taken
        return self._labels

    def keep_clear_of(self, labels: list[QRectF]) -> None:
        self._labels = labels
        self.canvas.taken = list(labels)

    def paint_runs(self, device: Device, step: int) -> None:
        self.canvas.taken = list(self._labels)
        self.canvas.inked = [track.segments for track in self.tracks]
        with self._plotting(device):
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

    def paint_behind(self, device: Device, since: int, step: int) -> None:
        step_of = self.figure.solution.step_of
        with self._plotting(device):
            for track in self.tracks:
                track.draw_behind(step_of(track.path.run, since), step_of(track.path.run, step))

    def paint_step(self, device: Device, step: int, subtitle: str = "") -> None:
        """Paint what moves. `subtitle` stands in for the figure's own, as when the pointer asks about a spot."""
        canvas = self.canvas
        kept = len(canvas.taken)
        with self._plotting(device):
            self.figure.draw_step(canvas, step)
            reached = [(track, self.figure.solution.step_of(track.path.run, step)) for track in self.tracks]
            for track, own in reached:
                track.draw_head(own)
            if not self.figure.shows("ahead") and any(track.path.label for track in self.tracks):
                self._label_tracks([track.behind(own) for track, own in reached])
        del canvas.taken[kept:]
        self._draw_subtitle(subtitle or self.figure.subtitle(step))

    def _draw_subtitle(self, text: str) -> None:
        room = self.width - self._subtitle_left - _PAD
        lines = wrapped(text, room)[: self._subtitle_lines] if self._subtitle_lines > 1 else (elided(text, room),)
        first = _PAD + TITLE / 2 + 0.7
        if self._subtitle_lines:
            first += LINE + 2
        for index, line in enumerate(lines):
            self.canvas.text(line, (self._subtitle_left, first + LINE * index), self.theme.muted)

    def _plotting(self, device: Device) -> AbstractContextManager[None]:
        self.canvas.device = device
        return self.canvas.clipped(self.canvas.rect if self.axes else QRectF(0, 0, self.width, self.height))
