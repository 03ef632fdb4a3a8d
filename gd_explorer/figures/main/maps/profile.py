"""The loss along one parameter: the whole picture when there is only one, and a slice when there are more."""

from functools import cached_property, partial

import numpy as np

from gd_explorer.analysis.basins import NOWHERE, Basins
from gd_explorer.analysis.broken_curve import BrokenCurve, broken_curve
from gd_explorer.analysis.taylor import loss_along, slope
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.notes import what_was_found
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Path, Pointer, Study
from gd_explorer.figures.handles import Handle, PointHandle
from gd_explorer.figures.main.maps.overlays import basin_colour, basin_study, draw_minimum
from gd_explorer.figures.main.maps.step_pictures import draw_fitted_parabola
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import DASHED, DOTTED, text_width, translucent
from gd_explorer.plotting.undefined import draw_undefined, fill_beneath, name_undefined
from gd_explorer.scene.edits import Changes

_TANGENT = 62.0  # pixels to each side
_SAMPLES = 240  # of a curve
_TYPED_SAMPLES = 1200  # of one that may wiggle
_FEWEST_SAMPLES = 32  # where each is costly; so many rows make a smooth curve
_WORK_PER_CURVE = 20_000_000


class Profile(Figure):
    """A figure of the loss along one parameter, in the coordinates that the chosen run works in."""

    parameter = 0

    @property
    def symbol(self) -> str:
        return self.symbols[self.parameter] + self.run.surface.prime

    def span(self, starts: Array) -> tuple[float, float]:
        """A range round the starts and the optimum, so that the picture stays put while the rate is dragged."""
        if self.objective.formula:
            ends = np.append(self.objective.formula.box[self.parameter], starts)
            return ends.min(), ends.max()
        centre = self.run.surface.optimum[self.parameter]
        reach = np.abs(starts - centre).max()
        if reach > 1e-9 * abs(centre):
            reach *= 1.25
        else:  # it starts at the optimum
            reach = abs(centre) or 1.0
        return centre - reach, centre + reach

    def loss_axis(self, top: float, label: str, bottom: float = np.inf) -> Axis:
        best = min(self.objective.best_loss, bottom)
        height = min(top - best, 1e300) or abs(best) or 1.0
        return Axis(0, 1, label).spanning(best - 0.09 * height, best + 1.03 * height)

    def curve(self, canvas: Canvas, z: Array) -> Array:
        """Pixels of the loss through the point z, across the whole plot."""
        if self.objective.is_typed:
            found = self._broken_curve(canvas, z)
            return canvas.px(found.x, found.y.clip(*_far_beyond(canvas.y)))
        affordable = _WORK_PER_CURVE // self.run.surface.work_per_point
        values = np.linspace(canvas.x.low, canvas.x.high, min(max(affordable, _FEWEST_SAMPLES), _SAMPLES))
        distance = slope(self.run.surface, z, self.parameter).distance or 0.0
        if abs(distance) < 10 * (values[1] - values[0]):  # a narrow valley could fall between the samples
            values = np.sort(np.append(values, z[self.parameter] + distance * np.linspace(-5, 3, 33)))
        return canvas.px(values, loss_along(self.run.surface, z, self.parameter, values))

    def _broken_curve(self, canvas: Canvas, z: Array) -> BrokenCurve:
        minima = self.run.surface.minima[:, self.parameter]  # so that a kink is sharp
        evenly = np.linspace(canvas.x.low, canvas.x.high, _TYPED_SAMPLES)
        values = np.union1d(evenly, minima[(canvas.x.low < minima) & (minima < canvas.x.high)])
        return broken_curve(
            partial(loss_along, self.run.surface, z, self.parameter), values, canvas.y.high - canvas.y.low
        )

    def on_curve(self, canvas: Canvas, z: Array, value: float) -> Array:
        return canvas.px(value, loss_along(self.run.surface, z, self.parameter, np.array([value]))[0])

    def draw_tangent(self, canvas: Canvas, z: Array) -> None:
        here = self.on_curve(canvas, z, z[self.parameter])
        rise = slope(self.run.surface, z, self.parameter).first
        if canvas.holds(here) and np.isfinite(rise):  # a formula may have a value and no slope, as √x has at 0
            along = canvas.pixels_per_unit * (1, rise)
            along *= max(_TANGENT, canvas.rect.width() / 9) / np.hypot(*along)
            canvas.line(here - along, here + along, canvas.theme.truth, 1.6)

    def draw_hop(self, canvas: Canvas, step: int) -> None:
        """Draw the next step sideways, since it moves the parameter; the loss then follows."""
        if step < self.run.steps:
            z = self.run.z[step]
            here, there = (
                self.on_curve(canvas, z, value)
                for value in self.run.z[[step, self.run.next_step(step)], self.parameter]
            )
            if canvas.holds(here):
                canvas.line((there[0], here[1]), there, canvas.theme.muted, 1.0, DOTTED)
                canvas.arrow(here, (there[0], here[1]), canvas.theme.ink, 1.5)


class LossCurve(Profile):
    panel = "contour"
    result: Basins | None

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.objective.parameters == 1

    def heading(self) -> str:
        return _("Loss over {parameter}").format(parameter=self.symbol)

    def subtitle(self, step: int) -> str:
        first, second = slope(self.run.surface, self.run.z[self.own_step(step)], 0)
        text = _("slope {slope} · curvature {curvature}").format(
            slope=number(first, 4, zeros=bool(first)), curvature=number(second, 4, zeros=bool(second))
        )
        return (
            f"{text} · {what_was_found(self.objective)}" if self.objective.is_typed and self.shows("optimum") else text
        )

    def study(self) -> Study | None:
        return basin_study(self)

    def _positions(self, index: int, steps: slice = slice(None)) -> Array:
        run = self.solution.runs[index]
        return self.run.surface.adopt(run.z[steps], run.surface)[:, 0]

    @cached_property
    def _starts(self) -> dict[int, float]:
        return {index: self._positions(index, slice(1))[0] for index in self.solution.shown}

    def axes(self) -> Axes:
        ends = self.span(np.array([*self._starts.values()] or self.run.z[0]))
        formula = self.objective.formula
        if formula and formula.ceiling is not None:
            starts = [float(self.solution.runs[index].loss[0]) for index in self._starts]
            loss = self.loss_axis(max([formula.ceiling, *starts]), _("loss"), bottom=min(starts, default=np.inf))
            return Axes(Axis(0, 1, self.symbol).spanning(*ends), loss, grid=False)
        top = float(loss_along(self.run.surface, self.run.z[0], 0, np.array(ends)).max())
        return Axes(Axis(0, 1, self.symbol).spanning(*ends), self.loss_axis(top, _("loss")), grid=False)

    def is_framed(self, canvas: Canvas) -> bool:
        optimum = self.run.surface.optimum
        values = [*optimum, *self._starts.values()] if self.objective.has_minimum else self._starts.values()
        return all(canvas.holds(self.on_curve(canvas, optimum, value)) for value in values)

    def backdrop_key(self) -> object:
        return self.run.surface, self.result

    def draw_backdrop(self, canvas: Canvas) -> None:
        if self.result:
            self._draw_basins(canvas, self.result)
        if self.shows("contours"):
            curve = self.curve(canvas, self.run.z[0])
            if not self.result:
                fill_beneath(canvas, curve, canvas.theme.band(0.3))
            if self.objective.is_typed:
                _draw_breaks(canvas, self._broken_curve(canvas, self.run.z[0]))
            canvas.curve(curve, canvas.theme.data, 1.8)

    def _draw_basins(self, canvas: Canvas, found: Basins) -> None:
        edges = canvas.px(np.linspace(*found.box[0], len(found.ends) + 1), 0)[:, 0]
        firsts = np.flatnonzero(np.diff(found.ends, prepend=NOWHERE - 1))
        for first, last in zip(firsts, (*firsts[1:], len(found.ends)), strict=True):
            if found.ends[first] != NOWHERE:
                fill = translucent(basin_colour(canvas, found.ends[first]), 0.16)
                canvas.rectangle((edges[first], canvas.top), (edges[last], canvas.bottom), fill)

    def paths(self) -> list[Path]:
        return [Path(index, self._positions(index), self.solution.runs[index].loss) for index in self.solution.shown]

    def _start(self, canvas: Canvas, index: int) -> Array:
        return canvas.px(self._starts[index], self.solution.runs[index].loss[0])

    def draw_runs(self, canvas: Canvas) -> None:
        if not self.shows("path"):
            return
        for index in self.solution.shown:
            x, y = self._start(canvas, index)
            canvas.marker((x, y), canvas.theme.paper, 6.5, edge=canvas.theme.run(index))
            canvas.reserve((x, y), 7)
            if index == self.solution.shown[-1]:
                aside = text_width(_("start")) / 2 + 12
                canvas.label(_("start"), [(x + aside, y - 12), (x - aside, y - 12), (x, y - 18)], canvas.theme.muted)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        own = self.own_step(step)
        if self.shows("optimum"):
            for order, minimum in enumerate(self.run.surface.minima):
                draw_minimum(canvas, self.on_curve(canvas, minimum, minimum[0]), self.is_lowest(order))
        if self.shows("arrow") and self.shows("path") and not self.scene.run.hidden:
            draw_fitted_parabola(self.run, canvas, own)
            self.draw_tangent(canvas, self.run.z[own])
            self.draw_hop(canvas, own)

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        handles: list[Handle] = []
        for index in self.distinct_starts():
            start = (self._starts[index], self.solution.runs[index].loss[0])
            handles.append(PointHandle(start, partial(self._start_at, index), canvas.theme.run(index)))
        return handles

    def _start_at(self, index: int, position: float, _loss: float) -> Changes:
        return self.move_start(self.run.surface.to_data(np.array([position])), index)

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        z = np.array([canvas.value(pointer.position)[0]])
        loss = float(self.run.surface.loss(z))
        theta = self.run.surface.to_data(z)[0]
        return f"{self.view.symbols.loss} = {number(loss, 5)},  {self.symbols[0]} = {number(theta, 4)}"


def _far_beyond(axis: Axis) -> tuple[float, float]:
    """Values so far out of view that a line to them looks like one to infinity."""
    reach = 1e3 * (axis.high - axis.low)
    return axis.low - reach, axis.high + reach


def _draw_breaks(canvas: Canvas, curve: BrokenCurve) -> None:
    """Draw a dashed line at each pole, and grey out where there is no value."""
    for x in canvas.px(curve.poles, 0)[:, 0]:
        canvas.line((x, canvas.top), (x, canvas.bottom), canvas.theme.muted, 1.0, DASHED)
    gaps = canvas.px(curve.gaps, 0)[..., 0]
    _left, top, _right, bottom = canvas.box
    for left, right in gaps:
        draw_undefined(canvas, [np.array([(left, top), (right, top), (right, bottom), (left, bottom)])])
    name_undefined(
        canvas, np.array([((left + right) / 2, (top + bottom) / 2) for left, right in gaps if right - left > 60])
    )
