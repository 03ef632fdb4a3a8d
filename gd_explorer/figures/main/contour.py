"""The loss over two parameters, with the paths on it."""

from functools import cached_property, partial

import numpy as np

from gd_explorer.analysis.basins import Basins
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.dataset import Array
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.objective import Surface
from gd_explorer.engine.regression import Bowl
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Path, Pointer, Study
from gd_explorer.figures.handles import Handle, PointHandle
from gd_explorer.figures.main import overlays
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.levels import draw_bowl, draw_landscape
from gd_explorer.plotting.theme import text_width
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import SCALINGS


class Contour(PlaneFigure):
    panel = "contour"
    title = N_("Loss contours")
    result: Basins | None

    @cached_property
    def surface(self) -> Surface:
        """The chosen run's; but beside the raw contours, a scaled run's, so that the two always differ."""
        scaled = [run.surface for run in (self.run, *self.solution.runs) if run.spec.scaling != "none"]
        return scaled[0] if scaled and "raw-contour" in self.view.panels else self.run.surface

    def heading(self) -> str:
        text = _("Loss over ({first}, {second})") if self.shows("contours") else _("The plane of ({first}, {second})")
        return text.format(first=self.plane_symbols[0], second=self.plane_symbols[1])

    def subtitle(self, step: int) -> str:
        notes = []
        if self.surface.scaling != "none":
            notes.append(_("Scaling: {scaling}").format(scaling=_(SCALINGS[self.surface.scaling])))
        if self.study():
            notes.append(_("colored by the minimum that a start leads to; plain if it reaches none"))
        if self._sliced:
            notes.append(_("a slice: the other parameters are held where the run is now"))
        elif self.rest:
            notes.append(_("the path's shadow, over the least loss that the other parameters allow"))
        elif isinstance(self.surface, Bowl) and self.surface.condition == np.inf:
            notes.append(_("a whole line of minima"))
        elif isinstance(self.surface, Bowl) and (
            self.shows("bowl-axes") or (self.run.spec.max_steps and not self.solution.equal_axes(self.surface.scaling))
        ):
            notes += [] if self.solution.equal_axes(self.surface.scaling) else [_("unequal axes")]
            notes.append(_("condition number {value}").format(value=number(self.surface.condition, 3)))
        return " · ".join(notes)

    @cached_property
    def _sliced(self) -> bool:
        return bool(self.rest) and self.view.others == "current"

    def _held(self, step: int) -> Array | None:
        own = self.own_step(step)
        return self.points(self.chosen, slice(own, own + 1))[0] if self._sliced else None

    def study(self) -> Study | None:
        return overlays.basin_study(self)

    def backdrop_key(self) -> object:
        return self.surface, self.pair, self._sliced, self.result

    def draw_backdrop(self, canvas: Canvas) -> None:
        optimum = self.surface.optimum[self.pair]
        if self.shows("optimum"):
            canvas.reserve(canvas.px(*optimum), 12)
        if isinstance(self.objective, FormulaObjective):
            if self.shows("contours"):
                draw_landscape(
                    canvas, lambda spots: self.surface.excess(self.completed(spots)), self.objective.best_loss
                )
            if self.result:
                overlays.draw_basins(self, canvas, self.result)
        elif not self._sliced:
            if self.shows("contours"):
                draw_bowl(canvas, *self.section())
            if self.shows("bowl-axes"):
                overlays.draw_bowl_axes(self, canvas)
            if self.shows("penalty"):
                overlays.draw_penalty(self, canvas)

    def paths(self) -> list[Path]:
        return [Path(index, *self.points(index)[:, self.pair].T) for index in self.solution.shown]

    def draw_under_paths(self, canvas: Canvas, step: int) -> None:
        if self.shows("contours"):
            draw_bowl(canvas, *self.section(self._held(step)))

    @property
    def ground_moves(self) -> bool:
        return self._sliced

    def draw_runs(self, canvas: Canvas) -> None:
        if self.shows("optimum") and self.solution.regression:
            x, y = canvas.px(*self.surface.optimum[self.pair])
            aside = text_width(_("minimum")) / 2 + 17
            canvas.label(_("minimum"), [(x - aside, y), (x + aside, y), (x, y - 22), (x, y + 22)], canvas.theme.muted)
        if self.shows("path"):
            for index in self.solution.shown:
                start = self._spot(canvas, index, 0)
                canvas.marker(start, canvas.theme.paper, 6.5, edge=canvas.theme.run(index))
            if self.solution.shown:
                x, y = self._spot(canvas, self.solution.shown[-1], 0)
                canvas.reserve((x, y), 7)
                aside = text_width(_("start")) / 2 + 12
                canvas.label(_("start"), [(x - aside, y), (x, y + 17), (x + aside, y)], canvas.theme.muted)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        if self.shows("optimum"):
            for index, minimum in enumerate(self.surface.minima):
                if self.result:
                    canvas.marker(canvas.px(*minimum[self.pair]), overlays.basin_colour(canvas, index), 12)
                lowest = not isinstance(self.objective, FormulaObjective) or bool(self.surface.excess(minimum) < 1e-9)
                overlays.draw_minimum(canvas, canvas.px(*minimum[self.pair]), lowest)
        own = self.own_step(step)
        if self.shows("path") and self.shows("arrow") and own < self.run.steps and not self.scene.run.hidden:
            here = self._spot(canvas, self.chosen, own)
            if self.run.batches:
                overlays.draw_gradients(self, canvas, own)
            elif canvas.holds(here):
                self._draw_next_step(canvas, here, self._spot(canvas, self.chosen, own + 1) - here)

    def _draw_next_step(self, canvas: Canvas, here: Array, hop: Array) -> None:
        """A step too short to see is drawn longer, if there is room to say by how much."""
        length = float(np.hypot(*hop))
        if 1e-3 < length < 16:
            factor = nice_step(26 / length)
            x, y = tip = here + factor * hop
            text = _("next step ×{factor:,.0f}").format(factor=factor)
            aside = text_width(text) / 2 + 10
            places = [(x + aside, y + 8), (x - aside, y - 8), (x, y + 18), (x, y - 18)]
            if canvas.holds(tip) and canvas.label(text, places, canvas.theme.muted):
                hop = factor * hop
        canvas.arrow(here, here + hop, canvas.theme.ink, 1.6)

    def _spot(self, canvas: Canvas, index: int, step: int) -> Array:
        return canvas.px(*self.points(index, slice(step, step + 1))[0, self.pair])

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        starts = {index: self.points(index, slice(1))[0, self.pair] for index in self.solution.shown}
        return [
            PointHandle((x, y), partial(self._start_at, index), canvas.theme.run(index))
            for index, (x, y) in starts.items()
        ]

    def _start_at(self, index: int, x: float, y: float) -> Changes:
        start = self.completed(np.array([x, y]), self.points(index, slice(1))[0])
        return self.move_start(self.surface.to_data(start), index)

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        point = self.completed(np.array(canvas.value(pointer.position)), self._held(pointer.step))
        theta = self.surface.to_data(point)
        values = [f"{self.symbols[index]} = {number(theta[index], 4)}" for index in self.pair]
        return ",  ".join([f"{self.view.loss_symbol} = {number(float(self.surface.loss(point)), 5)}", *values])


class RawContour(Contour):
    """The same in the data's own units, to stand beside a scaled one."""

    panel = "raw-contour"
    title = N_("Contours in the data's units")

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and any(run.scaling != "none" for run in solution.scene.runs)

    @cached_property
    def surface(self) -> Surface:
        return self.objective.surface("none")
