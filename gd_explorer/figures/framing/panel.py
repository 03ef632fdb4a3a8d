"""A figure fitted into a rectangle, with its heading and axes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.figures.figure import Figure, Path
from gd_explorer.figures.framing.axes_frame import AxesFrame, fitted_frame
from gd_explorer.figures.framing.pull_back import PullBack
from gd_explorer.figures.framing.titles import heading_of, named_axes
from gd_explorer.figures.track import Track, with_history
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.label_search import Ink
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.plotting.theme import TITLE, Theme, text_width
from gd_explorer.scene.view import Zoom

_PAD = 10.0
_MOST_SUBTITLE_LINES = 3


class Occupied(NamedTuple):
    """What the layers so far have put on a plot, which later labels keep off."""

    taken: list[QRectF]
    ink: Ink


class Panel:
    """A figure at one size, drawn in logical pixels from (0, 0).

    `axes` overrides the figure's own, for a zoom. `corner` pixels at the end of the heading's line are left free.
    """

    def __init__(
        self,
        figure: Figure,
        width: float,
        height: float,
        theme: Theme,
        on_screen: bool,
        axes: Axes | None = None,
        corner: float = 0.0,
    ) -> None:
        self.figure = figure
        self.width = width
        self.height = height
        self.theme = theme
        self.corner = corner
        self._on_screen = on_screen
        self.heading = elided(heading_of(figure), width - 2 * _PAD - corner, TITLE, bold=True)
        self._subtitle_left, self._subtitle_lines = self._place_subtitle()
        top = _PAD + TITLE + 10 + LINE * self._subtitle_lines
        self._box = (_PAD, top, max(width - 2 * _PAD, 10), max(height - top - _PAD, 10))
        self._home = named_axes(figure, axes or figure.axes())
        self._least_left = 0.0
        self._tracks: list[Track] = []
        self._moment: float | None = None  # that was last followed
        self._frame_with(fitted_frame(self._home, self._box) if self._home else None)

    def _frame_with(self, frame: AxesFrame | None) -> None:
        self._frame = frame
        self.axes = frame.axes if frame else None
        self.canvas = Canvas(frame.plot if frame else QRectF(*self._box), self.axes, self.theme, self._on_screen)
        self._are_tracks_laid = False  # on this canvas
        self._under_runs = self._under_step = Occupied([], Ink())

    def follow(self, moment: float) -> bool:
        """Frame a step, or a moment between two, of runs that explode. Returns whether that made a new canvas."""
        if moment == self._moment or not self.figure.solution.explodes or self._pull_back is None:
            return False
        self._moment = moment
        frame = fitted_frame(self._pull_back.axes_at(moment), self._box, self._least_left)
        if frame == self._frame:
            return False
        self._frame_with(frame)
        return True

    @cached_property
    def _pull_back(self) -> PullBack | None:
        figure = self.figure
        solution = figure.solution
        zoom = figure.zoom_of(figure.panel)
        if self._home is None or self.axes is None or (zoom and not zoom.yields):
            return None
        paths = figure.kept_in_view()
        if not paths:
            return None
        on_timeline = {index: solution.steps_of(index) for index in {path.run for path in paths}}
        spots = [(path.x[on_timeline[path.run]], path.y[on_timeline[path.run]]) for path in paths]
        pull_back = PullBack(self.axes if self.axes.equal else self._home, spots)
        # The ticks grow longer on the way, and must not nudge the plot each time.
        self._least_left = fitted_frame(pull_back.axes_at(solution.resting_step), self._box).plot.left()
        return pull_back

    def _place_subtitle(self) -> tuple[float, int]:
        """Where the subtitle begins, and how many lines it takes under the heading: none if it fits beside it."""
        first = self.figure.subtitle(0)
        solution = self.figure.solution
        ends = sorted({solution.resting_step, solution.last_step})  # a run that explodes goes on past its rest
        later = [self.figure.subtitle(step) for step in ends]
        longest = max(first, *later, key=text_width)
        beside = 2 * _PAD + text_width(self.heading, TITLE, bold=True) + 6 if self.heading else _PAD
        slack = 0 if first == later[0] else 24  # for the steps in between
        if beside + text_width(longest) + slack + _PAD + self.corner <= self.width:
            return beside, 0
        return _PAD, min(len(wrapped(longest, self.width - 2 * _PAD - slack)), _MOST_SUBTITLE_LINES)

    @property
    def zoomable(self) -> bool:
        return self.axes is not None and self.figure.zoomable

    def zoom_to(self, name: str, pixels: QRectF) -> Zoom:
        """The zoom under which this rectangle of the canvas would fill the plot."""
        corners = np.array([(pixels.left(), pixels.bottom()), (pixels.right(), pixels.top())])
        with np.errstate(all="ignore"):
            x, y = np.clip(self.canvas.value(corners), -1e300, 1e300).tolist()
        return Zoom(name, tuple(x), tuple(y))

    def held_frame(self, name: str) -> Zoom | None:
        """The zoom that keeps it framed as it is now, if a zoom can."""
        if inset := self.figure.inset_axes():
            return Zoom(name, (float(inset.x.low), float(inset.x.high)), (float(inset.y.low), float(inset.y.high)))
        return self.zoom_to(name, self.canvas.rect) if self.zoomable else None

    def _diverges(self, path: Path) -> bool:
        return self.figure.solution.runs[path.run].verdict == "diverged"

    @cached_property
    def paths(self) -> list[Path]:
        """Those that are on show."""
        return self.figure.paths() if self.figure.shows("path") else []

    @property
    def tracks(self) -> list[Track]:
        """Those that diverge come first, to lie underneath, as they cross everything."""
        if not self._are_tracks_laid:
            paths = sorted(self.paths, key=self._diverges, reverse=True)
            self._tracks = [
                Track(self.canvas, with_history(path, self.figure.solution, paths), self._diverges(path), earlier)
                for path, earlier in zip_longest(paths, self._tracks)
            ]
            self._are_tracks_laid = True
        return self._tracks

    @property
    def is_dense(self) -> bool:
        """Whether a path is too long to be drawn afresh in each frame."""
        return any(track.dense for track in self.tracks)

    @property
    def has_runs_layer(self) -> bool:
        """Whether `paint_runs` has anything to draw."""
        return bool(self.tracks) or self.figure.ground_moves or type(self.figure).draw_runs is not Figure.draw_runs

    def prepare(self) -> None:
        """Go through the paths now, perhaps on another thread, rather than when painting."""
        _ahead = self.tracks, self.figure.solution.explodes and self._pull_back
        self.figure.prepare(self.canvas)

    @property
    def backdrop_key(self) -> object:
        figure = self.figure
        frame = (type(figure), self.width, self.height, self.canvas.rect, self.axes, self.heading, self.theme)
        return frame, figure.view.layers, figure.view.notation, figure.backdrop_key()

    def paint(self, device: Device, step: int) -> None:
        self.paint_backdrop(device)
        self.paint_runs(device, step)
        self.paint_behind(device, 0, step)
        self.paint_step(device, step)

    def paint_backdrop(self, device: Device) -> Occupied:
        """Paint it, and return what it occupies, for `keep_clear_of` on a panel that reuses it."""
        canvas = self.canvas
        canvas.device = device
        canvas.text(self.heading, (_PAD, _PAD + TITLE / 2), self.theme.ink, size=TITLE, bold=True)
        if self._frame:
            self._frame.draw(canvas)
        with self._layer(device, Occupied([], Ink())):
            self.figure.draw_backdrop(canvas)
        self.keep_clear_of(Occupied(canvas.taken, canvas.ink))
        return self._under_runs

    def keep_clear_of(self, backdrop: Occupied) -> None:
        self._under_runs = self._under_step = backdrop

    def paint_runs(self, device: Device, step: int, is_last_step: bool = False) -> None:
        """Paint what follows the runs. It serves for every step, unless the ground moves or it `is_last_step`."""
        canvas = self.canvas
        with self._layer(device, self._under_runs):
            canvas.inked = [track.segments for track in self.tracks]
            canvas.ink.lines += canvas.inked  # whole, so that no name has to give way as they are travelled
            with canvas.as_ground():
                if self.figure.ground_moves:
                    self.figure.draw_under_paths(canvas, step)
                if self.figure.shows("ahead"):
                    for track in self.tracks:
                        track.draw_ahead(is_travelled=is_last_step)
            self.figure.draw_runs(canvas)
            if self.figure.shows("ahead"):
                if not is_last_step or self.theme.dashed_runs:
                    self.figure.draw_endings(canvas)
                for order, track in enumerate(self.tracks):
                    track.draw_label(order)
            canvas.inked = []
        self._under_step = Occupied(canvas.taken, canvas.ink)

    def paint_behind(self, device: Device, since: int, step: int) -> None:
        step_of = self.figure.solution.step_of
        self.canvas.ink = Ink()
        with self._plotting(device):
            for track in self.tracks:
                track.draw_behind(step_of(track.path.run, since), step_of(track.path.run, step))

    def paint_step(self, device: Device, step: int, subtitle: str = "") -> None:
        """Paint what moves. `subtitle` stands in for the figure's own, as when the pointer asks about a spot."""
        with self._layer(device, self._under_step):
            self.figure.draw_step(self.canvas, step)
            names_move = not self.figure.shows("ahead")
            for order, track in enumerate(self.tracks):
                own = self.figure.solution.step_of(track.path.run, step)
                track.draw_head(own)
                if names_move:
                    track.draw_label(order, own)
        self._draw_subtitle(subtitle or self.figure.subtitle(step))

    @contextmanager
    def _layer(self, device: Device, under: Occupied) -> Iterator[None]:
        """Draw one layer over others. Its curves are named last, when all that a name could cover is known."""
        canvas = self.canvas
        canvas.taken = list(under.taken)
        canvas.ink = under.ink.copy()
        canvas.waiting_names = []
        with self._plotting(device):
            yield
            canvas.write_waiting_names()

    def _draw_subtitle(self, text: str) -> None:
        room = self.width - self._subtitle_left - _PAD
        if not self._subtitle_lines:
            room -= self.corner
        lines = wrapped(text, room)[: self._subtitle_lines] if self._subtitle_lines > 1 else (elided(text, room),)
        first = _PAD + TITLE / 2 + 0.7
        if self._subtitle_lines:
            first += LINE + 2
        for index, line in enumerate(lines):
            self.canvas.text(line, (self._subtitle_left, first + LINE * index), self.theme.muted)

    def _plotting(self, device: Device) -> AbstractContextManager[None]:
        self.canvas.device = device
        return self.canvas.clipped(self.canvas.rect if self.axes else QRectF(0, 0, self.width, self.height))
