"""How quickly the chosen run gets there at every learning rate."""

from itertools import groupby

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.sweeps import Sweep, sweep_rates, without_rate
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _, labeled
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdict import VERDICTS, count_steps
from gd_explorer.figures.figure import Figure, Pointer, Study
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, Theme, text_width
from gd_explorer.scene.edits import Changes


class SweepFigure(Figure):
    """A figure whose x axis is the learning rate."""

    moves = False
    result: Sweep

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.scene.run.max_steps > 0

    def backdrop_key(self) -> object:
        return self.result, self.chosen

    def rate_axis(self, low: float, high: float) -> Axis:
        return Axis(low, high, _("learning rate η"), "log")

    @property
    def has_limit(self) -> bool:
        """Whether the run's `rate_limit` holds: it is for full batches at a constant rate."""
        limit, spec = self.run.rate_limit, self.run.spec
        return limit is not None and bool(np.isfinite(limit)) and not self.run.batches and spec.schedule == "constant"

    def outcome(self, at: tuple[int, ...]) -> str:
        result = self.result
        verdict, steps = str(result.verdicts[at]), count_steps(int(result.steps[at]))
        if verdict == "converged" and result.by_steps:
            return steps
        if verdict == "diverged":
            return _(VERDICTS[verdict])
        text = _("{verdict}, {gap} above the best")
        return text.format(verdict=_(VERDICTS[verdict]), gap=number(result.excess[at], 3))

    def rate_under(self, canvas: Canvas, pointer: Pointer) -> float:
        return float(f"{min(max(canvas.value(pointer.position)[0], 1e-300), 1e99):.3g}")


def shade(theme: Theme, verdict: str) -> str:
    return theme.faint(theme.alarm, 0.13) if verdict == "diverged" else theme.faint(theme.muted, 0.1)


class RateSweep(SweepFigure):
    panel = "sweep"
    title = N_("Rate sweep")

    def study(self) -> Study:
        return Study(sweep_rates, (self.objective, without_rate(self.run.spec)))

    def subtitle(self, step: int) -> str:
        best = self.result.best
        if best is None:
            return _("every rate tried diverges")
        rate = number(self.result.rates[best], 4)
        if self.result.by_steps:
            return _("best η = {rate}: {steps}").format(rate=rate, steps=self.outcome(best))
        text = _("none arrives before {steps}; η = {rate} comes nearest")
        return text.format(rate=rate, steps=count_steps(self.run.spec.max_steps))

    @property
    def _heights(self) -> Array:
        return np.maximum(self.result.cost, 1 if self.result.by_steps else 1e-300)

    def axes(self) -> Axes:
        label = _("steps to converge") if self.result.by_steps else _("loss left")
        heights = self._heights
        if not self.result.by_steps:  # a run on the edge of diverging would flatten the others
            heights = np.minimum(heights, 10 * max(self.run.excess[0], 1e-300))
        low, high = around(heights, log=True, pad=0).span
        room = max(high - low, 0.5)
        if room > 0.85 and np.floor(high) - np.ceil(low) < 1:  # so that two powers of ten give the scale
            low = min(low, np.floor(low) + 0.1)
        y = Axis(1, 10, label, "log", unit=float(self.result.by_steps)).spanning(low - 0.16 * room, high + 0.3 * room)
        return Axes(self.rate_axis(*self.result.rates[[0, -1]]), y, grid=False)

    def draw_backdrop(self, canvas: Canvas) -> None:
        result, theme = self.result, canvas.theme
        points = canvas.px(result.rates, self._heights)
        edges = np.concatenate([points[:1, 0], (points[1:, 0] + points[:-1, 0]) / 2, points[-1:, 0]])
        stretches = []
        for verdict, group in groupby(range(len(points)), key=lambda index: str(result.verdicts[index])):
            indices = list(group)
            if np.isnan(result.cost[indices[0]]):
                left, right = edges[indices[0]], edges[indices[-1] + 1]
                canvas.rectangle((left, canvas.top), (right, canvas.bottom), shade(theme, verdict))
                stretches.append((right - left, (left + right) / 2, verdict))
        canvas.curve(points, theme.data, 2.0)
        counted = np.pad(~np.isnan(result.cost), 1)
        canvas.scatter(points[counted[1:-1] & ~counted[:-2] & ~counted[2:]], theme.data, 2.0)  # those with no neighbour
        canvas.inked = [np.hstack([points[:-1], points[1:]])]
        for verdict in {verdict for _width, _middle, verdict in stretches}:
            self._name_stretch(canvas, *max(stretch for stretch in stretches if stretch[2] == verdict))
        if self.has_limit:
            self._draw_limit(canvas)
        if result.by_steps and (~result.early & counted[1:-1]).any():
            x, y = points[~result.early & counted[1:-1]][0]
            canvas.label(_("out of steps, but near enough"), [(x, y - 3)], theme.muted, (0, 1))
        if result.best:
            canvas.marker(points[result.best], theme.best, 9, "star")
            canvas.reserve(points[result.best], 9)
        canvas.inked = []

    def _name_stretch(self, canvas: Canvas, width: float, middle: float, verdict: str) -> None:
        name, colour = _(VERDICTS[verdict]), canvas.theme.alarm if verdict == "diverged" else canvas.theme.muted
        if width > text_width(name) + 8:
            canvas.label(name, [(middle, canvas.rect.center().y())], colour, paper=shade(canvas.theme, verdict))
        elif width > LINE - 4:
            with canvas.moved((middle, canvas.rect.center().y()), turn=-90):
                canvas.text(name, (0, 0), colour, (0.5, 0.5))

    def _draw_limit(self, canvas: Canvas) -> None:
        limit = self.run.rate_limit or 0.0
        x = canvas.px(limit, 1)[0]
        canvas.line((x, canvas.top), (x, canvas.bottom), canvas.theme.alarm, 1.2, DASHED)
        local = isinstance(self.objective, FormulaObjective)
        text = _("stable at the minimum below {limit}") if local else _("stable below {limit}")
        canvas.label(text.format(limit=number(limit, 4)), [(x - 3, canvas.top + 1)], canvas.theme.alarm, (1, 0))

    def draw_runs(self, canvas: Canvas) -> None:
        run, theme, result = self.run, canvas.theme, self.result
        colour, rate = theme.run(self.chosen), run.spec.learning_rate
        x, text = canvas.px(rate, 1)[0], f"η = {number(rate, 4)}"
        if canvas.left <= x <= canvas.right:
            top = canvas.top + LINE + 2
            for room in sorted((room for room in canvas.taken if room.left() < x < room.right()), key=QRectF.top):
                if room.height() == LINE:  # a label, which the line passes behind
                    canvas.line((x, top), (x, max(room.top(), top)), colour, 1.4)
                    top = max(room.bottom(), top)
            canvas.line((x, top), (x, canvas.bottom), colour, 1.4)
        else:
            text = f"← {text}" if x < canvas.left else f"{text} →"
        if run.spec.tolerance != 0 and run.verdict == "converged" and result.by_steps:
            canvas.marker(canvas.px(rate, max(run.steps, 1)), colour, 5.5, theme.marker(self.chosen), theme.paper)
        elif run.verdict != "diverged" and not result.by_steps:
            canvas.marker(canvas.px(rate, run.excess[-1]), colour, 5.5, theme.marker(self.chosen), theme.paper)
        x, aside = min(max(x, canvas.left), canvas.right), text_width(text) / 2 + 6
        places = [(x + side * aside, canvas.bottom - rise) for rise in (10, 30, 50) for side in (-1, 1)]
        canvas.label(text, places, colour)

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        best = self.result.best
        if best and pointer.near(canvas.px(self.result.rates[best], self._heights[best])):
            return {"run.learning_rate": float(f"{self.result.rates[best]:.6g}")}
        return {"run.learning_rate": self.rate_under(canvas, pointer)}

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        nearest = int(np.abs(canvas.px(self.result.rates, 1)[:, 0] - pointer.position[0]).argmin())
        return labeled(f"η = {number(self.result.rates[nearest], 3)}", self.outcome((nearest,)))
