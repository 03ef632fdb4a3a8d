"""Noise, bias² and variance, stacked to the expected test error: by degree and by λ."""

import dataclasses
from abc import abstractmethod
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from gd_explorer.analysis.bias_variance import Parts, decompose
from gd_explorer.analysis.generalization import first_lowest
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Pointer, Study
from gd_explorer.figures.model.ensemble import EnsembleFigure, counted
from gd_explorer.figures.model.sweeps import DegreeSweep, PenaltySweep, SettingSweep, unbroken
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import MarkerSwatch, draw_legend
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.schema import Model

_HEADROOM = 1.22  # for the legend
_CUT = 1.04  # times the highest error shown: where a taller stack ends


class _ErrorStack(EnsembleFigure, SettingSweep):
    """The parts over all the data sets drawn, however few are shown: the mean of a few wild fits passes for bias."""

    result: Parts

    @abstractmethod
    def models(self) -> tuple[Model, ...]:
        """The model at each of the settings."""

    def study(self) -> Study:
        return Study(decompose, (self.drawing, self.models()))

    def summed(self, setting: float, bias2: float, variance: float) -> str:
        noise = self.result.noise
        text = _("{setting}: bias² {bias} + variance {variance} + noise {noise} = {total}").format(
            setting=self.named(setting),
            bias=number(bias2, 3),
            variance=number(variance, 3),
            noise=number(noise, 3),
            total=number(bias2 + variance + noise, 3),
        )
        return " + ".join(map(unbroken, text.split(" + ")))

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        at = self.nearest(canvas, pointer.position)
        return self.summed(self.settings[at], self.result.bias2[at], self.result.variance[at])

    @cached_property
    def _top(self) -> float:
        """The highest error shown. Those far above the best run off it, or the trade-off would be too small to see."""
        totals = np.nan_to_num(self.result.total, nan=1e290, posinf=1e290)
        return float(min(totals.max(), 8 * (totals.min() or np.inf))) or 1.0

    def axes(self) -> Axes:
        across = self.setting_axis()
        across = dataclasses.replace(across, label=f"{across.label} · {counted(self.drawing.count)}")
        return Axes(across, Axis(0, _HEADROOM * self._top, _("expected test error")))

    def bands(self, theme: Theme) -> list[tuple[str, str, Array]]:
        """Each part's name, its color and the height that it reaches, from the bottom up."""
        parts = self.result
        ceiling = self._top * _CUT
        # Variance goes under bias², so that a wild fit's stack, cut at the top, shows its cause.
        return [
            (_("noise"), theme.faint(theme.rule, 0.6), np.full(len(parts.bias2), min(parts.noise, ceiling))),
            (_("variance"), theme.faint(theme.test, 0.8), np.fmin(parts.noise + parts.variance, ceiling)),
            (_("bias²"), theme.data, np.fmin(parts.total, ceiling)),
        ]

    def draw_marks(self, canvas: Canvas) -> None:
        """Draw the legend, and a star over the best setting."""
        theme = canvas.theme
        key = [(MarkerSwatch(colour, "square"), name) for name, colour, _heights in reversed(self.bands(theme))]
        if not self.shows("optimum"):
            draw_legend(canvas, key)
            return
        draw_legend(canvas, [*key, (MarkerSwatch(theme.best, "star"), _("best"))])
        best = first_lowest(np.nan_to_num(self.result.total, nan=np.inf))
        with canvas.unclipped():
            point = canvas.px(self.settings[best], self.result.total[best]) - (0, 10)
            canvas.marker(point, theme.best, 8, "star", theme.paper)

    def draw_overflow(self, canvas: Canvas, indices: range) -> None:
        """Put arrows on whatever was cut at the top."""
        for at in indices:
            if not self.result.total[at] <= self._top * _CUT:
                x, y = canvas.px(self.settings[at], self._top * _CUT)
                canvas.arrowhead((x, y - 8), (0, -1), canvas.theme.muted, 7)


class StackByDegree(_ErrorStack, DegreeSweep):
    panel = "bias-variance"

    @cached_property
    def settings(self) -> Array:
        return self.degrees(self.drawing.degree)

    def models(self) -> tuple[Model, ...]:
        return tuple(replace(self.scene.model, degree=int(degree)) for degree in self.settings)

    def subtitle(self, step: int) -> str:
        return self.summed(self.scene.model.degree, self.result.bias2[self.current], self.result.variance[self.current])

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_current(canvas, canvas.top + LINE + 3)
        below = np.zeros(len(self.settings))
        for _name, colour, heights in self.bands(canvas.theme):
            corners = canvas.px(self.settings - 0.36, below), canvas.px(self.settings + 0.36, heights)
            for corner, opposite in zip(*corners, strict=True):
                canvas.rectangle(corner, opposite, colour)
            below = heights
        self.draw_overflow(canvas, range(len(self.settings)))
        self.draw_marks(canvas)


class StackByPenalty(_ErrorStack, PenaltySweep):
    panel = "bias-variance-lambda"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return EnsembleFigure.applies(solution) and PenaltySweep.applies(solution)

    def models(self) -> tuple[Model, ...]:
        return tuple(replace(self.scene.model, l2=float(l2)) for l2 in self.settings)

    @cached_property
    def _summary(self) -> str:
        """The current λ lies between those of the study, and is one more small solve of the data sets it drew."""
        return self.summed(self.scene.model.l2, *self.result.ensemble.parts(self.scene.model))

    def subtitle(self, step: int) -> str:
        return self._summary

    def draw_backdrop(self, canvas: Canvas) -> None:
        below = canvas.px(self.settings, 0.0)
        for _name, colour, heights in self.bands(canvas.theme):
            above = canvas.px(self.settings, heights)
            canvas.polygon(np.vstack([above, below[::-1]]), colour)
            below = above
        self.draw_current(canvas, canvas.top + LINE + 3)
        self.draw_overflow(canvas, range(2, len(self.settings), 4))
        self.draw_marks(canvas)
        self.draw_no_penalty(canvas)
