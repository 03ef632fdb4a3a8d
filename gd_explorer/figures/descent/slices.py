"""A slice of the loss along each of two parameters, through the current point: steep is not the same as far."""

import math
from functools import cached_property

import numpy as np

from gd_explorer.analysis.taylor import slope
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.descent.cost import is_quick
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.main.maps.profile import Profile
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import DASHED, text_width


class Slice(Profile):
    """One of the plots. Its numbers stand where a heading would."""

    def __init__(self, solution: Solution, parameter: int) -> None:
        super().__init__(solution)
        self.parameter = parameter

    def own_span(self) -> tuple[float, float]:
        """A range round the start and, in a bowl, the bottom of the start's slice."""
        start = self.run.z[0]
        spots = [start[self.parameter]]
        if self.run.surface.bowl:
            spots.append(spots[0] - (slope(self.run.surface, start, self.parameter).distance or 0))
        return self.span(np.array(spots))

    def axes_over(self, low: float, high: float, height: float) -> Axes:
        loss = self.loss_axis(self.objective.best_loss + height, self.view.symbols.loss)
        return Axes(Axis(0, 1, self.symbol).spanning(low, high), loss, grid=False)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        own = self.own_step(step)
        z = self.run.z[own]
        here = self.on_curve(canvas, z, z[self.parameter])
        canvas.curve(self.curve(canvas, z), theme.data, 1.8)
        if not canvas.holds(here):  # beyond any axis
            x = min(max(here[0], canvas.left + 6), canvas.right - 6)
            canvas.arrow((x, canvas.top + 1.5 * LINE), (x, canvas.top), theme.run(self.chosen), 2.0, 12)
            canvas.label(_("far above"), [(canvas.rect.center().x(), canvas.top + 2.2 * LINE)], theme.muted)
        self.draw_tangent(canvas, z)
        distance = slope(self.run.surface, z, self.parameter).distance
        if distance is not None:
            landing = self.on_curve(canvas, z, z[self.parameter] - distance)
            canvas.line(landing, (landing[0], canvas.bottom), theme.rule, 1.0, DASHED)
            canvas.marker(landing, theme.paper, 4.5, "diamond", theme.ink)
        self.draw_hop(canvas, own)
        canvas.marker(here, theme.run(self.chosen), 5.5, theme.marker(self.chosen), theme.paper)

    def draw_hop(self, canvas: Canvas, step: int) -> None:
        """Draw the step to the loss that it really reaches, which is off this slice as the others move too."""
        if step >= self.run.steps:
            return
        theme = canvas.theme
        colour = theme.run(self.chosen)
        ends = [step, self.run.next_step(step)]
        here, there = canvas.px(self.run.z[ends, self.parameter], self.run.loss[ends])
        canvas.curve(self.curve(canvas, self.run.z[ends[1]]), theme.faint(colour, 0.6), 1.2, DASHED)
        canvas.marker(there, theme.paper, 5.0, theme.marker(self.chosen), colour)
        if canvas.holds(here):
            canvas.arrow(here, there, theme.ink, 1.5)

    def notes(self, step: int, room: float) -> tuple[str, str]:
        """Two lines of numbers, each no wider than `room` pixels."""
        found = slope(self.run.surface, self.run.z[self.own_step(step)], self.parameter)
        first, second = (number(value, 4 if room > 200 and abs(value) < 1e6 else 3) for value in found)
        both = _("slope {slope}, curvature {curvature}").format(slope=first, curvature=second)
        if room < 200 or text_width(both) > room:
            return _("slope {slope}").format(slope=first), _("curvature {curvature}").format(curvature=second)
        if found.distance is None:
            return both, _("no ◇: not curving up here")
        return both, _("◇ lies {distance} away").format(distance=number(abs(found.distance), 4))


class Slices(PlaneFigure):
    panel = "slices"
    zoomable = False

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.slices = [Slice(solution, parameter) for parameter in self.pair]
        self._laid_out: dict[tuple[float, float], list[Panel]] = {}  # by what `_frame` gives

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and is_quick(solution.run.surface)

    def subtitle(self, step: int) -> str:
        own = self.own_step(step)
        before, after = (
            number(self.run.loss[self.run.clamp(each)], 4, zeros=True) for each in (own, self.run.next_step(own))
        )
        text = _("{loss}: {before} → {after}, as all move at once · ◇ where slope ÷ curvature would land")
        return text.format(loss=self.view.symbols.loss, before=before, after=after)

    def axes(self) -> None:  # type: ignore[override]
        return None

    @cached_property
    def _spans(self) -> Array:
        """Each plot's x range. They share one scale if the contour's axes do, so they can be compared by eye."""
        spans = np.array([each.own_span() for each in self.slices])
        widths = np.ptp(spans, axis=1)
        if self.solution.equal_axes(self.surface.scaling) and widths.max() < 10 * widths.min():
            spans = spans.mean(axis=1, keepdims=True) + widths.max() * np.array([-0.5, 0.5])
        return spans

    def _frame(self, step: int) -> tuple[float, float]:
        """How much wider than at first the plots are, and how high. Both double until they hold the step."""
        own = self.own_step(step)
        both_ends = slice(own, self.run.next_step(own) + 1)
        offsets = np.abs(self.run.z[both_ends, self.pair] - self._spans.mean(axis=1)) / np.ptp(self._spans, axis=1)
        wider = _doubled(1.0, min(2 * float(offsets.max()), 1e200))
        first_height = 1.35 * float(self.run.excess[0])
        excess = min(1.05 * float(self.run.excess[both_ends].max()), 1e300)
        if first_height <= 0:  # a formula's start may lie below the lowest point that was found
            return wider, max(first_height, excess)
        return wider, _doubled(first_height, excess)

    def backdrop_key(self) -> object:
        return None

    def _panels(self, canvas: Canvas, step: int, width: float, height: float) -> list[Panel]:
        frame = self._frame(step)
        if frame not in self._laid_out:
            wider, top = frame
            spans = self._spans + (wider - 1) * (self._spans - self._spans.mean(axis=1, keepdims=True))
            self._laid_out[frame] = [
                Panel(each, width, height, canvas.theme, canvas.on_screen, each.axes_over(low, high, top))
                for each, (low, high) in zip(self.slices, spans, strict=True)
            ]
        return self._laid_out[frame]

    def draw_step(self, canvas: Canvas, step: int) -> None:
        width = canvas.right + canvas.left
        height = canvas.rect.height() + 10
        if canvas.rect.height() > max(0.9 * canvas.rect.width(), 360):  # one above the other
            height /= 2
            corners = [(0.0, canvas.top), (0.0, canvas.top + height)]
        else:
            width /= 2
            corners = [(0.0, canvas.top), (width, canvas.top)]
        for each, panel, corner in zip(self.slices, self._panels(canvas, step, width, height), corners, strict=True):
            left = panel.canvas.left if width > 300 else 16
            room = width - left - 6
            first, second = each.notes(step, room)
            with canvas.moved(corner):
                panel.paint_backdrop(canvas.device)
                panel.paint_step(canvas.device, step)
                canvas.text(elided(first, room), (left, 5), canvas.theme.ink)
                canvas.text(elided(second, room), (left, 5 + LINE), canvas.theme.muted)


def _doubled(size: float, needed: float) -> float:
    """The size, doubled until it is enough."""
    return math.ldexp(size, math.ceil(math.log2(needed) - math.log2(size))) if needed > size else size
