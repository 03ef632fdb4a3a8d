"""The loss over two parameters, with the paths on it."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from gd_explorer.analysis.basins import Basins
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.surface import Surface
from gd_explorer.figures.figure import Path, Pointer, Study
from gd_explorer.figures.handles import Handle, PointHandle
from gd_explorer.figures.main import overlays
from gd_explorer.figures.main.traced_contours import QUICK_WORK, PlaneWindow, TracedContours, trace_contours
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.levels import draw_bowl, draw_landscape
from gd_explorer.plotting.theme import text_width
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.schema import SCALINGS

_WIDENING = 2.0  # how much of their size equal axes may gain at each end, to fill a long panel


class Contour(PlaneFigure):
    panel = "contour"
    result: Basins | TracedContours | None

    @cached_property
    def surface(self) -> Surface:
        """The chosen run's surface; but beside the raw contours, a scaled run's, so that the two always differ."""
        scaled = [run.surface for run in (self.run, *self.solution.runs) if run.spec.scaling != "none"]
        return scaled[0] if scaled and "raw-contour" in self.view.panels else self.run.surface

    def heading(self) -> str:
        text = _("Loss over ({first}, {second})") if self.shows("contours") else _("The plane of ({first}, {second})")
        return text.format(first=self.plane_symbols[0], second=self.plane_symbols[1])

    def subtitle(self, step: int) -> str:
        notes = []
        if self.surface.scaling != "none":
            notes.append(_("Scaling: {scaling}").format(scaling=_(SCALINGS[self.surface.scaling])))
        if self._basins:
            notes.append(_("colored by the minimum that a start leads to; plain if it reaches none"))
        if self.rest:
            notes.append(self._note_on_rest())
        elif not self.objective.formula:
            notes += self._notes_on_shape()
        return " · ".join(notes)

    def _note_on_rest(self) -> str:
        if self.sliced and self._is_slow:
            return _("too many rows to draw the slice through each step")
        if self.sliced:
            return _("a slice: the other parameters are held where the run is now")
        if self.rest_at_best:
            return _("the path's shadow, over the least loss that the other parameters allow")
        return _("the path's shadow, over a slice with the other parameters held at the minimum")

    def _notes_on_shape(self) -> list[str]:
        if self.surface.condition == np.inf:
            return [_("a whole line of minima") if self.surface.bowl else _("flat in some direction at the minimum")]
        equal = self.solution.equal_axes(self.surface.scaling)
        if not self.shows("bowl-axes") and (equal or not self.run.spec.max_steps):
            return []
        notes = [] if equal else [_("unequal axes")]
        condition = number(self.surface.condition, 3)
        if self.surface.bowl:
            notes.append(_("condition number {value}").format(value=condition))
        else:
            notes.append(_("condition number {value} at the minimum").format(value=condition))
        return notes

    @cached_property
    def sliced(self) -> bool:
        """Whether the other parameters are held where the run is, so that the ground changes with the step."""
        return bool(self.rest) and self.view.others == "current"

    def _held(self, step: int) -> Array | None:
        return self.point(self.chosen, self.own_step(step)) if self.sliced else None

    # The ground

    @property
    def _is_slow(self) -> bool:
        """Whether the contours must be traced, and that would be felt."""
        return not (self.surface.bowl or self.objective.formula) and self.surface.work_per_point > QUICK_WORK

    @property
    def _basins(self) -> Basins | None:
        return self.result if isinstance(self.result, Basins) else None

    def study(self) -> Study | None:
        if self._is_slow and self.shows("contours") and not self.sliced:
            axes = self.zoomed_axes(self.panel) or self.axes()
            window = PlaneWindow(self.surface, tuple(self.pair), axes.x.span, axes.y.span)
            return Study(trace_contours, (replace(window, margin=_WIDENING) if axes.equal else window,))
        return overlays.basin_study(self) if "basins" in PANELS[self.panel].layers else None

    def backdrop_key(self) -> object:
        return self.surface, self.pair, self.sliced, self.result

    def draw_backdrop(self, canvas: Canvas) -> None:
        if self.shows("optimum") and len(self.surface.minima):
            canvas.reserve(canvas.px(*self.surface.optimum[self.pair]), 12)
        if self.sliced:
            return
        if self.shows("contours"):
            self._draw_contours(canvas, None)
        if self._basins:
            overlays.draw_basins(self, canvas, self._basins)
        if self.solution.regression and self.shows("bowl-axes"):
            overlays.draw_bowl_axes(self, canvas)
        if self.shows("penalty"):
            overlays.draw_penalty(self, canvas)

    @property
    def ground_moves(self) -> bool:
        return self.sliced

    def draw_under_paths(self, canvas: Canvas, step: int) -> None:
        if self.shows("contours") and not self._is_slow:
            self._draw_contours(canvas, self._held(step))

    def _draw_contours(self, canvas: Canvas, held: Array | None) -> None:
        if self.surface.bowl:
            draw_bowl(canvas, *self.section(held))
        elif self.objective.formula:
            draw_landscape(
                canvas, lambda spots: self.surface.excess(self.completed(spots, held)), self.surface.best_loss
            )
        elif isinstance(self.result, TracedContours):
            self.result.draw(canvas)
        else:
            through = None if held is None else tuple(held)
            window = PlaneWindow(self.surface, tuple(self.pair), canvas.x.span, canvas.y.span, held=through)
            trace_contours(window, unwatched).draw(canvas)

    # The runs

    def paths(self) -> list[Path]:
        return [Path(index, *self.points(index)[:, self.pair].T) for index in self.solution.shown]

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        if self.shows("optimum") and self.solution.regression and len(self.surface.minima):
            x, y = canvas.px(*self.surface.optimum[self.pair])
            aside = text_width(_("minimum")) / 2 + 17
            canvas.label(_("minimum"), [(x - aside, y), (x + aside, y), (x, y - 22), (x, y + 22)], theme.muted)
        if self.shows("path") and self.solution.shown:
            for index in self.solution.shown:
                canvas.marker(self._spot(canvas, index, 0), theme.paper, 6.5, edge=theme.run(index))
            x, y = self._spot(canvas, self.solution.shown[-1], 0)
            canvas.reserve((x, y), 7)
            aside = text_width(_("start")) / 2 + 12
            canvas.label(_("start"), [(x - aside, y), (x, y + 17), (x + aside, y)], theme.muted)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        if self.shows("optimum"):
            self._draw_minima(canvas)
        own = self.own_step(step)
        if self.shows("path") and self.shows("arrow") and own < self.run.steps and not self.scene.run.hidden:
            here = self._spot(canvas, self.chosen, own)
            if self.run.batches:
                overlays.draw_gradients(self, canvas, own)
            elif canvas.holds(here):
                self._draw_next_step(canvas, here, self._spot(canvas, self.chosen, own + 1) - here)

    def _draw_minima(self, canvas: Canvas) -> None:
        for index, minimum in enumerate(self.surface.minima):
            spot = canvas.px(*minimum[self.pair])
            if self._basins:
                canvas.marker(spot, overlays.basin_colour(canvas, index), 12)
            lowest = index == 0 or bool(self.surface.excess(minimum) < 1e-9)
            overlays.draw_minimum(canvas, spot, lowest)

    def _draw_next_step(self, canvas: Canvas, here: Array, hop: Array) -> None:
        """Draw it as an arrow. One too short to see is drawn longer, if there is room to say by how much."""
        length = float(np.hypot(*hop))
        if 1e-3 < length < 16:
            factor = nice_step(26 / length)
            tip = here + factor * hop
            x, y = tip
            text = _("next step ×{factor:,.0f}").format(factor=factor)
            aside = text_width(text) / 2 + 10
            places = [(x + aside, y + 8), (x - aside, y - 8), (x, y + 18), (x, y - 18)]
            if canvas.holds(tip) and canvas.label(text, places, canvas.theme.muted):
                hop = factor * hop
        canvas.arrow(here, here + hop, canvas.theme.ink, 1.6)

    def _spot(self, canvas: Canvas, index: int, step: int) -> Array:
        return canvas.px(*self.point(index, step)[self.pair])

    # Gestures

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        starts = {index: self.point(index, 0)[self.pair] for index in self.distinct_starts()}
        return [
            PointHandle((x, y), partial(self._start_at, index), canvas.theme.run(index))
            for index, (x, y) in starts.items()
        ]

    def _start_at(self, index: int, x: float, y: float) -> Changes:
        start = self.completed(np.array([x, y]), self.point(index, 0))
        return self.move_start(self.surface.to_data(start), index)

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        point = self.completed(np.array(canvas.value(pointer.position)), self._held(pointer.step))
        theta = self.surface.to_data(point)
        values = [f"{self.symbols[index]} = {number(theta[index], 4)}" for index in self.pair]
        return ",  ".join([f"{self.view.loss_symbol} = {number(float(self.surface.loss(point)), 5)}", *values])


class RawContour(Contour):
    """The same in the data's own units, to stand beside a scaled one."""

    panel = "raw-contour"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and any(run.scaling != "none" for run in solution.scene.runs)

    @cached_property
    def surface(self) -> Surface:
        return self.objective.surface("none")
