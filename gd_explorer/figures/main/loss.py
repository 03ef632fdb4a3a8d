"""The loss by step."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.notes import best_in_words
from gd_explorer.figures.figure import Path
from gd_explorer.figures.main.fits.fit_parts import accuracy_at
from gd_explorer.figures.main.notices import divergence_notice, has_risen
from gd_explorer.figures.timeline import TimelineFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED

_DEEPEST = 1e-16  # of the starting loss: where a log axis ends when the loss goes on to zero
_MOST_LABELLED = 5  # runs
_USUAL_STEPS = 100


class LossByStep(TimelineFigure):
    panel = "loss"

    def heading(self) -> str:
        return _("Loss by epoch") if self.by_epochs else _("Loss by step")

    def subtitle(self, step: int) -> str:
        if not self.shows("path"):
            return ""
        solution = self.solution
        if len(solution.shown) <= 1:
            own = self.own_step(step)
            loss = f"{self.view.symbols.loss} = {number(self.run.loss[own], 4, zeros=True)}"
            return " · ".join([_("step {step:,}").format(step=own), loss, *accuracy_at(solution, step)])
        if self.by_epochs:
            epoch = max(solution.runs[index].epochs(solution.step_of(index, step)) for index in solution.shown)
            return _("epoch {epoch}").format(epoch=number(epoch, 4))
        return _("step {step:,}").format(step=step)

    def steps_worth_showing(self, index: int) -> int:
        """The steps before a long level tail, which on linear axes would squeeze the elbow into the corner."""
        whole = super().steps_worth_showing(index)
        run = self.solution.runs[index]
        if self._is_log or self.solution.log_steps or self.view.log_steps is False or run.is_growing:
            return whole
        return min(whole, max(run.telling_steps, _USUAL_STEPS))

    @property
    def _above_best(self) -> bool:
        """Whether the excess is drawn. A log axis could not show a landscape's negative loss."""
        if self.objective.has_no_floor:  # there is no best to measure from
            return False
        return self.view.above_best or (self.view.log_loss and self.objective.best_loss < 0)

    @cached_property
    def _is_log(self) -> bool:
        """Whether the loss axis is logarithmic. It cannot be where a typed formula's runs fall below its zero."""
        if not (self.view.log_loss and self.objective.is_typed):
            return self.view.log_loss
        return all(self._values(index).min() >= -self.run.near_enough for index in self.solution.shown)

    def _values(self, index: int) -> Array:
        run = self.solution.runs[index]
        return run.excess if self._above_best else run.loss

    def axes(self) -> Axes:
        curves = [self._values(index) for index in self.solution.shown or (self.chosen,)]
        best = 0.0 if self._above_best else self.objective.best_loss
        if self.objective.has_no_floor:  # follow the fall, as far as the start still shows
            deepest = best - 3 * max(abs(curve[0] - best) for curve in curves)
            best = max(min(curve.min() for curve in curves), deepest)
        label = _("loss above the best") if self._above_best else _("loss")
        axis = _log_axis if self._is_log else _linear_axis
        loss = axis(curves, best, label).padded(0.05)
        return Axes(self.time_axis(), replace(loss, foot=LINE + 3) if self._shows_best else loss)

    @property
    def _shows_best(self) -> bool:
        return self.shows("optimum") and not self._above_best and self.objective.has_minimum

    def backdrop_key(self) -> object:
        return None

    def draw_runs(self, canvas: Canvas) -> None:
        if self._shows_best:
            self._draw_best(canvas)
        # A curve that only ends on the floor needs no note, but one that runs along it would look like a plateau.
        if self._is_log and any((self._values(index) < self._floor).sum() > 2 for index in self.solution.shown):
            text = _("below {floor} is drawn at {floor}").format(floor=number(self._floor, 2))
            canvas.label(text, [(canvas.right - 4, canvas.top + 2)], canvas.theme.muted, (1, 0))

    def draw_step(self, canvas: Canvas, step: int) -> None:
        map_says_it = "contour" in self.view.panels and self.objective.parameters > 1
        if self.shows("path") and not map_says_it and has_risen(self, step):
            notice = divergence_notice(self, canvas)
            if notice:
                notice.write(canvas, canvas.theme.alarm)

    def _draw_best(self, canvas: Canvas) -> None:
        best = self.objective.best_loss
        y = canvas.px(0, best)[1]
        if canvas.top <= y <= canvas.bottom:
            line = np.array([(canvas.left, y), (canvas.right, y)])
            canvas.curve(line, canvas.theme.best, 1.0, DASHED)
            text = best_in_words(self.objective, 4)
            # Under its line, where no loss can be, unless a zoom has left no room there.
            if not canvas.label(text, [(canvas.left + 2, y + 2)], canvas.theme.muted, (0, 0)):
                canvas.label_along(text, line, canvas.theme.muted, 0.0)

    @cached_property
    def _floor(self) -> float:
        """The least loss that a logarithmic axis draws as it is."""
        start = max((float(self._values(index)[0]) for index in self.solution.shown), default=0.0)
        return (start or 1.0) * _DEEPEST

    def paths(self) -> list[Path]:
        labelled = 1 < len(self.solution.shown) <= _MOST_LABELLED
        paths = []
        for index in self.solution.shown:
            values = np.maximum(self._values(index), self._floor) if self._is_log else self._values(index)
            paths.append(Path(index, self.times(index), values, self.solution.names[index] if labelled else ""))
        return paths


def _linear_axis(curves: list[Array], best: float, label: str) -> Axis:
    """Room for a rise comes in a few sizes, so that the axis seldom moves while the rate is dragged."""
    base = min(best, 0.0)
    start = max(curve[0] for curve in curves) - base or 1.0
    peak = max(curve.max() for curve in curves) - base
    room = next((factor for factor in (1, 1.5, 2) if peak <= factor * start * 1.02), 3)
    return Axis(base, base + room * start, label)


def _log_axis(curves: list[Array], best: float, label: str) -> Axis:
    start = max(curve[0] for curve in curves) or 1.0
    peak = max(curve.max() for curve in curves)
    if peak <= 1.02 * start:
        top = start
    elif peak < 1e300:
        top = min(10 * peak, 1e6 * start)
    else:
        top = 1e6 * start
    low = best
    if best <= start * _DEEPEST:
        least = max(min(curve.min() for curve in curves), 1e-300)
        low = max(10.0 ** np.floor(np.log10(least)), start * _DEEPEST)
    return Axis(min(low, top / 2), top, label, "log")
