"""A small map for each run, all on the same axes, so that no path hides another."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Pointer, Study, under_zoom
from gd_explorer.figures.framing.axes_frame import equalized
from gd_explorer.figures.main.maps.ground import MapFigure
from gd_explorer.figures.main.maps.overlays import draw_minimum
from gd_explorer.figures.track import Track, with_history
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import text_width
from gd_explorer.scene.edits import Changes

_GAP = 8  # pixels between maps
_BEST_ASPECT = 1.15  # of a map's width to its height


class _Cell(NamedTuple):
    run: int
    canvas: Canvas
    track: Track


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

    def study(self) -> Study | None:
        return self.tracing(self._frame_of_each) if self.is_slow else None

    # The layout

    @cached_property
    def _captions(self) -> list[tuple[str, str]]:
        """Each run's name without its rate, and its rate."""
        captions = []
        for run, name in zip(self.scene.runs, self.solution.names, strict=True):
            rate = f"{self.view.symbols.rate} = {number(run.learning_rate)}"
            if run.later or not run.has_rate:
                captions.append((name, ""))
                continue
            before, _rate, after = name.partition(rate)
            captions.append(((before.rstrip(", ，") + after).strip(", ，"), rate))
        return captions

    @cached_property
    def _caption_lines(self) -> int:
        return 2 if any(self._captions[index][0] for index in self.solution.shown) else 1

    def _rooms(self, rect: QRectF) -> list[QRectF]:
        """A rectangle for each map, in the grid that makes them largest, with room above for a caption.

        The maps of a short last row share its whole width.
        """
        count = max(len(self.solution.shown), 1)
        caption = self._caption_lines * LINE + 2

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
            rooms = self._rooms(canvas.rect)
            axes = equalized(self._frame_of_each, rooms[0])
            self._cells = []
            for index, room in zip(sorted(self.solution.shown), rooms, strict=False):
                inner = Canvas(room, equalized(axes, room), canvas.theme, canvas.on_screen)  # a wider one shows more
                diverges = self.solution.runs[index].verdict == "diverged"
                self._cells.append(
                    _Cell(index, inner, Track(inner, with_history(self.path_of(index), self.solution), diverges))
                )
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
        return self.ground_key, self._frame_of_each, len(self.solution.shown), self._caption_lines

    def draw_backdrop(self, canvas: Canvas) -> None:
        first_by_width: dict[float, Canvas] = {}
        for cell in self._cells_to_draw(canvas):  # the same map each time
            first = first_by_width.setdefault(cell.canvas.rect.width(), cell.canvas)
            with canvas.moved((cell.canvas.left - first.left, cell.canvas.top - first.top)), first.clipped(first.rect):
                self.draw_ground(first)

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        for index, inner, track in self._cells_to_draw(canvas):
            chosen = index == self.chosen
            corners = [inner.rect.topLeft(), inner.rect.topRight(), inner.rect.bottomRight(), inner.rect.bottomLeft()]
            outline = np.array([corner.toTuple() for corner in corners])
            canvas.polygon(outline, None, theme.run(index) if chosen else theme.rule, 2.0 if chosen else 1.0)
            name, rate = self._captions[index]
            width = inner.rect.width()
            canvas.text(elided(name, width), (inner.left, inner.top - 1.5 * LINE - 1), theme.run(index))
            canvas.text(elided(rate, width, bold=True), (inner.left, inner.top - LINE / 2 - 2), theme.ink, bold=True)
            if self.shows("path"):
                with inner.clipped(inner.rect):
                    if self.shows("ahead"):
                        track.draw_ahead()
                    inner.marker(track.points[0], theme.paper, 5, edge=theme.run(index))

    def draw_step(self, canvas: Canvas, step: int) -> None:
        for index, inner, track in self._cells_to_draw(canvas):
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
            if left + text_width(loss) + _GAP < inner.right:
                canvas.text(loss, (left, inner.top - LINE / 2 - 2), canvas.theme.muted)

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        under = [cell.run for cell in self.cells(canvas) if cell.canvas.rect.contains(QPointF(*pointer.position))]
        return {"view.run": under[0]} if under else None


def _draw_hop(track: Track, step: int) -> None:
    if step + 1 < len(track.points) and track.path.recorded is None:
        track.canvas.arrow(track.points[step], track.points[step + 1], track.canvas.theme.ink, 2.6, head=13)
