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

    def times(self, index: int) -> Array:
        """When a run reaches each of its steps."""
        run = self.solution.runs[index]
        steps = np.arange(run.steps + 1.0)
        return run.epochs(steps) if self.by_epochs else steps

    def _time(self, index: int, step: int) -> float:
        return float(self.solution.runs[index].epochs(step)) if self.by_epochs else step

    def time_axis(self) -> Axis:
        shown = self.solution.shown or (self.chosen,)
        unit = min(self._time(index, 1) for index in shown)
        end = max(unit, *(self._time(index, self._eventful(index)) for index in shown))
        if self.solution.log_steps:  # to a power of ten, so that the axis seldom moves while the rate is dragged
            allowed = max(self._time(index, self.solution.runs[index].spec.max_steps) for index in shown)
            end = min(10.0 ** math.ceil(math.log10(max(end, 100 * unit))), allowed)
            label = _("epoch (log scale)") if self.by_epochs else _("step (log scale)")
            return Axis(0, max(end, 10 * unit), label, "log-count", unit)
        grain = nice_step(max(end / 20, unit))
        return Axis(0, float(np.ceil(end / grain) * grain), _("epoch") if self.by_epochs else _("step"), unit=unit)

    def _eventful(self, index: int) -> int:
        """The last step worth showing. A run that blows up has nothing more to show once it is far off the plot."""
        run = self.solution.runs[index]
        if run.verdict != "diverged":
            return run.steps
        gone = np.flatnonzero(run.excess / 1e9 > run.excess[0])
        return min(run.steps, max(10, int(gone[0]))) if len(gone) else run.steps

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """Go to the step under the pointer."""
        time = max(float(canvas.value(pointer.position)[0]), 0)
        return {"view.step": min(round(time / canvas.x.unit), self.solution.last_step)}
