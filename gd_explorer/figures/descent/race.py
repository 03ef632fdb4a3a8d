"""A small map for each run, all on the same axes, so that no path hides another."""

import math
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Pointer, Study, under_zoom
from gd_explorer.figures.framing.axes_frame import equalized
from gd_explorer.figures.handles import Handle, PointHandle
from gd_explorer.figures.main.maps.ground import MapFigure
from gd_explorer.figures.main.maps.overlays import draw_minimum
from gd_explorer.figures.track import Track, with_history
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import TEXT, text_width
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.run_names import split_rate

_GAP = 8  # pixels between maps
_BEST_ASPECT = 1.15  # of a map's width to its height
_NAME_SIZES = range(TEXT, TEXT - 4, -1)


class _Cell(NamedTuple):
    run: int
    canvas: Canvas
    track: Track
    shows_rate: bool


class RaceMaps(MapFigure):
    panel = "race"
    zoomable = False

    _cells: list[_Cell] | None = None

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and len(solution.runs) > 1

    def subtitle(self, step: int) -> str:
        text = _("across: {x} · up: {y}").format(x=self._frame_of_each.x.label, y=self._frame_of_each.y.label)
        if self._shows_hops:
            first = self._hop_from(step)
            text += " · " + _("arrows: step {first:,} → {second:,}").format(first=first, second=first + 1)
        return text

    @property
    def _shows_hops(self) -> bool:
        """Whether each map marks the step whose valley is cut open beside it."""
        return "along-step" in self.view.panels and self.shows("path")

    def _hop_from(self, step: int) -> int:
        return max(min(step, self.solution.last_step - 1), 0)

    def axes(self) -> None:  # type: ignore[override]
        return None

    @cached_property
    def _frame_of_each(self) -> Axes:
        zoom = self.zoom_of(self.panel)
        return super().axes() if zoom is None else under_zoom(super().axes(), zoom)

    def inset_axes(self) -> Axes:
        return self._frame_of_each

    def study(self) -> Study | None:
        return self.tracing(self._frame_of_each) if self.is_slow else None

    # The layout

    @cached_property
    def _captions(self) -> list[tuple[str, str]]:
        """Each run's name without its rate, and its rate."""
        named = zip(self.scene.runs, self.solution.names, strict=True)
        return [split_rate(run, name, self.view.symbols) for run, name in named]

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """The shown runs' names, without their rates."""
        return tuple(self._captions[index][0] for index in sorted(self.solution.shown))

    def _shows_rates(self, rect: QRectF) -> bool:
        """Narrow maps give up the line of rates for wider names, if those alone tell the runs apart."""
        names = self._names
        if not all(names) or len(set(names)) < len(names):
            return True
        width = self._rooms(rect, 2)[0].width()
        usual_rate = f"{self.view.symbols.rate} = 0.001"  # not their own, or the maps would jump as one is dragged
        is_legible = len({elided(name, width) for name in names}) == len(names)
        return is_legible and text_width(usual_rate, bold=True) <= width

    def _name_size(self, width: float) -> int:
        """The largest type in which the first word of every name is whole."""
        words = [name.partition(" ")[0] for name in self._names]
        fitting = (size for size in _NAME_SIZES if all(text_width(word, size) <= width for word in words))
        return next(fitting, _NAME_SIZES[-1])

    def _rooms(self, rect: QRectF, caption_lines: int) -> list[QRectF]:
        """A rectangle for each map, in the grid that makes them largest, with room above for a caption.

        The maps of a short last row share its whole width.
        """
        count = max(len(self.solution.shown), 1)
        caption = caption_lines * LINE + 2

        def size(columns: int) -> tuple[float, float]:
            width = (rect.width() + _GAP) / columns - _GAP
            height = (rect.height() + _GAP) / math.ceil(count / columns) - _GAP - caption
            return max(width, 4), max(height, 4)

        columns = max(range(1, count + 1), key=lambda each: min(size(each)[0], _BEST_ASPECT * size(each)[1]))
        height = size(columns)[1]
        rooms = []
        for order in range(count):
            row, column = divmod(order, columns)
            width = size(min(columns, count - row * columns))[0]
            top = rect.top() + caption + row * (height + _GAP + caption)
            rooms.append(QRectF(rect.left() + column * (width + _GAP), top, width, height))
        return rooms

    def cells(self, canvas: Canvas) -> list[_Cell]:
        """The shown runs' maps, in the order of the runs."""
        if self._cells is None:
            shows_rates = self._shows_rates(canvas.rect)
            rooms = self._rooms(canvas.rect, 2 if shows_rates and any(self._names) else 1)
            axes = equalized(self._frame_of_each, rooms[0])
            self._cells = []
            for index, room in zip(sorted(self.solution.shown), rooms, strict=False):
                inner = Canvas(room, equalized(axes, room), canvas.theme, canvas.on_screen)  # a wider one shows more
                diverges = self.solution.runs[index].verdict == "diverged"
                track = Track(inner, with_history(self.path_of(index), self.solution), diverges)
                self._cells.append(_Cell(index, inner, track, shows_rates))
        return self._cells

    def prepare(self, canvas: Canvas) -> None:
        self.cells(canvas)

    def _cells_to_draw(self, canvas: Canvas) -> list[_Cell]:
        for cell in self.cells(canvas):
            cell.canvas.device = canvas.device
            cell.canvas.ink = canvas.ink
        return self.cells(canvas)

    # Drawing

    def backdrop_key(self) -> object:
        return self.ground_key, self._frame_of_each, self._names

    def draw_backdrop(self, canvas: Canvas) -> None:
        first_by_width: dict[float, Canvas] = {}
        for cell in self._cells_to_draw(canvas):  # the same map each time
            first = first_by_width.setdefault(cell.canvas.rect.width(), cell.canvas)
            with canvas.moved((cell.canvas.left - first.left, cell.canvas.top - first.top)), first.clipped(first.rect):
                self.draw_ground(first)

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        cells = self._cells_to_draw(canvas)
        size = self._name_size(min((cell.canvas.rect.width() for cell in cells), default=0))
        for index, inner, track, shows_rate in cells:
            chosen = index == self.chosen
            corners = [inner.rect.topLeft(), inner.rect.topRight(), inner.rect.bottomRight(), inner.rect.bottomLeft()]
            outline = np.array([corner.toTuple() for corner in corners])
            canvas.polygon(outline, None, theme.run(index) if chosen else theme.rule, 2.0 if chosen else 1.0)
            name, rate = self._captions[index]
            width = inner.rect.width()
            y = inner.top - LINE / 2 - 2
            if shows_rate:
                canvas.text(elided(rate, width, bold=True), (inner.left, y), theme.ink, bold=True)
                y -= LINE - 1
            canvas.text(elided(name, width, size), (inner.left, y), theme.run(index), size=size)
            if self.shows("path"):
                with inner.clipped(inner.rect):
                    if self.shows("ahead"):
                        track.draw_ahead()
                    inner.marker(track.points[0], theme.paper, 5, edge=theme.run(index))

    def draw_step(self, canvas: Canvas, step: int) -> None:
        for index, inner, track, shows_rate in self._cells_to_draw(canvas):
            own = self.solution.step_of(index, step)
            with inner.clipped(inner.rect):
                if self.shows("path"):
                    track.draw_behind(0, own)
                for order, minimum in enumerate(self.minima if self.shows("optimum") else ()):
                    draw_minimum(inner, inner.px(*minimum), self.is_lowest(order))
                if self.shows("path"):
                    track.draw_head(own)
                if self._shows_hops:
                    _draw_hop(track, self.solution.step_of(index, self._hop_from(step)))
            loss = f"{self.view.symbols.loss} = {number(float(self.solution.runs[index].loss[own]), 3, zeros=True)}"
            left = inner.left + text_width(self._captions[index][1], bold=True) + 10
            if shows_rate and left + text_width(loss) + _GAP < inner.right:
                canvas.text(loss, (left, inner.top - LINE / 2 - 2), canvas.theme.muted)

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        if not self.can_place_start:
            return []
        handles: list[Handle] = []
        for cell in self.cells(canvas):
            if not self.solution.runs[cell.run].is_given:
                x, y = self.spot(cell.run, 0)
                moved = partial(self.start_at, cell.run)
                handles.append(PointHandle((x, y), moved, canvas.theme.run(cell.run), inset=cell.canvas))
        return handles

    def is_framed(self, canvas: Canvas) -> bool:
        cells = self.cells(canvas)
        return bool(cells) and super().is_framed(cells[0].canvas)

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        under = [cell.run for cell in self.cells(canvas) if cell.canvas.rect.contains(QPointF(*pointer.position))]
        return {"view.run": under[0]} if under else None


def _draw_hop(track: Track, step: int) -> None:
    if step + 1 < len(track.points) and track.path.recorded is None:
        track.canvas.arrow(track.points[step], track.points[step + 1], track.canvas.theme.ink, 2.6, head=13)
