"""A figure whose x axis is time, in steps or in epochs."""

import math
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.plotting.axes import Axis, nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.scene.edits import Changes


class TimelineFigure(Figure):
    @cached_property
    def by_epochs(self) -> bool:
        return self.view.clock == "epochs" and self.solution.regression is not None

    @cached_property
    def _counts(self) -> dict[int, Array]:
        """0, 1, … by their last. Runs that share one array have it laid on the axis once."""
        return {}

    def times(self, index: int) -> Array:
        """The times at which a run reaches each of its steps."""
        run = self.solution.runs[index]
        if run.steps not in self._counts:
            self._counts[run.steps] = np.arange(run.steps + 1.0)
        steps = self._counts[run.steps]
        return run.epochs(steps) if self.by_epochs else steps

    def _time(self, index: int, step: int) -> float:
        return float(self.solution.runs[index].epochs(step)) if self.by_epochs else step

    def time_axis(self) -> Axis:
        """An axis that ends at a round number, so that it seldom moves while the rate is dragged."""
        shown = self.solution.shown or (self.chosen,)
        unit = min(self._time(index, 1) for index in shown)
        end = max(unit, *(self._time(index, self.steps_worth_showing(index)) for index in shown))
        allowed = max(unit, *(self._time(index, self._most_steps(index)) for index in shown))
        if self.solution.log_steps:
            end = min(_power_of_ten_above(max(end, 100 * unit)), allowed)
            label = _("epoch (log scale)") if self.by_epochs else _("step (log scale)")
            return Axis(0, max(end, 10 * unit), label, "log-count", unit)
        if self.solution.explodes:
            end = nice_step(1.15 * end)
        elif end > 100 * unit:  # a power of ten could squeeze it all into the first tenth
            end = nice_step(end)
        else:
            end = _power_of_ten_above(max(end, 10 * unit))
        return Axis(0, min(end, allowed), _("epoch") if self.by_epochs else _("step"), unit=unit)

    def _most_steps(self, index: int) -> int:
        run = self.solution.runs[index]
        return max(run.spec.max_steps, run.steps)

    def steps_worth_showing(self, index: int) -> int:
        """How many of a run's steps the axis holds. One that blows up has nothing more to show once it has."""
        run = self.solution.runs[index]
        if run.is_growing:  # so that the axis holds still
            return run.plan.max_steps
        return run.telling_steps if run.verdict == "diverged" else run.steps

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """Go to the step under the pointer."""
        time = max(float(canvas.value(pointer.position)[0]), 0)
        return {"view.step": min(round(time / canvas.x.unit), self.solution.last_step)}


def _power_of_ten_above(value: float) -> float:
    return float(10.0 ** math.ceil(math.log10(value)))
