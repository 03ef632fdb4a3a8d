"""The loss by step."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.figures.figure import Path
from gd_explorer.figures.timeline import TimelineFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import DASHED, text_width

_DEEPEST = 1e-16  # of the starting loss: where a log axis ends when the loss goes on to zero


class Loss(TimelineFigure):
    panel = "loss"
    title = N_("Loss by step")

    def heading(self) -> str:
        return _("Loss by epoch") if self.by_epochs else _("Loss by step")

    def subtitle(self, step: int) -> str:
        if not self.shows("path"):
            return ""
        own = self.own_step(step)
        if len(self.solution.shown) > 1 and not self.by_epochs:
            return _("step {step:,}").format(step=step)
        if len(self.solution.shown) > 1:
            epoch = max(
                self.solution.runs[index].epochs(self.solution.step_of(index, step)) for index in self.solution.shown
            )
            return _("epoch {epoch}").format(epoch=number(epoch, 4))
        loss = f"{self.view.loss_symbol} = {number(self.run.loss[own], zeros=True)}"
        return _("step {step:,}").format(step=own) + " · " + loss

    @property
    def _above_best(self) -> bool:
        """A log axis cannot show a landscape's negative loss, so there it shows the excess."""
        return self.view.above_best or (self.view.log_loss and self.objective.best_loss < 0)

    def _values(self, index: int) -> Array:
        run = self.solution.runs[index]
        return run.excess if self._above_best else run.loss

    def axes(self) -> Axes:
        shown = self.solution.shown or (self.chosen,)
        best = 0.0 if self._above_best else self.objective.best_loss
        base = 0.0 if self.view.log_loss else min(best, 0)
        start = max(self._values(index)[0] for index in shown) - base or 1.0
        peak = max(self._values(index).max() for index in shown) - base
        label = _("loss above the best") if self._above_best else _("loss")
        if not self.view.log_loss:
            # Room for a rise comes in a few sizes, so that the axis seldom moves while the rate is dragged.
            top = start * next((factor for factor in (1, 1.5, 2) if peak <= factor * start * 1.02), 3)
            return Axes(self.time_axis(), Axis(base, base + top, label).padded(0.05))
        top = start if peak <= 1.02 * start else min(10 * peak, 1e6 * start) if peak < 1e300 else 1e6 * start
        least = min(self._values(index).min() for index in shown)
        low = best if best > start * _DEEPEST else max(10.0 ** np.floor(np.log10(max(least, 1e-300))), start * _DEEPEST)
        return Axes(self.time_axis(), Axis(min(low, top / 2), top, label, "log").padded(0.05))

    def backdrop_key(self) -> object:
        return None

    def draw_runs(self, canvas: Canvas) -> None:
        best, theme = self.objective.best_loss, canvas.theme
        y = canvas.px(0, best)[1]
        if self.shows("optimum") and not self._above_best and canvas.top <= y <= canvas.bottom:
            canvas.line((canvas.left, y), (canvas.right, y), theme.best, 1.0, DASHED)
            text = _("best possible {loss}").format(loss=number(best))
            ends = (canvas.left + 4, canvas.right - text_width(text) - 8)
            canvas.label(text, [(x, y - rise) for rise in (4, -20, 12, 24, 40) for x in ends], theme.muted, (0, 1))
        if self.view.log_loss and any(self._values(index).min() < self._floor for index in self.solution.shown):
            text = _("below {floor} is drawn at {floor}").format(floor=number(self._floor, 2))
            canvas.label(text, [(canvas.right - 4, canvas.top + 2)], canvas.theme.muted, (1, 0))

    @property
    def _floor(self) -> float:
        starts = (self._values(index)[0] for index in self.solution.shown)
        return (max(starts, default=0) or 1.0) * _DEEPEST if self.view.log_loss else -np.inf

    def paths(self) -> list[Path]:
        shown, names = self.solution.shown, self.solution.names
        labelled = 1 < len(shown) <= 5
        return [
            Path(index, self.times(index), np.maximum(self._values(index), self._floor), names[index] * labelled)
            for index in shown
        ]
