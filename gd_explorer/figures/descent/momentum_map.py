"""How quickly momentum gets there, at every learning rate and every β."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gd_explorer.analysis.sweeps import sweep_momentum, without_rate
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _, labeled
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdict import VERDICTS, count_steps
from gd_explorer.figures.descent.sweep import SweepFigure, shade
from gd_explorer.figures.figure import Pointer, Study
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import DASHED, Theme, mix, text_width, translucent
from gd_explorer.scene.edits import Changes

_TONES = 10


class MomentumMap(SweepFigure):
    panel = "momentum-map"
    title = N_("Momentum map")

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and "beta" in solution.scene.run.settings

    def study(self) -> Study:
        return Study(sweep_momentum, (self.objective, replace(without_rate(self.run.spec), beta=None)))

    def _describe(self, at: tuple[int, ...]) -> str:
        cell = f"η = {number(self.result.rates[at], 3)}, β = {number(self.result.betas[at], 2)}"
        return labeled(cell, self.outcome(at))

    def subtitle(self, step: int) -> str:
        best = self.result.best
        if best is None:
            return _("every rate tried diverges")
        if self.result.by_steps:
            return _("best {cell}").format(cell=self._describe(best))
        text = _("the loss left after {steps}")
        return text.format(steps=count_steps(self.run.spec.max_steps))

    @cached_property
    def _edges(self) -> tuple[Array, Array]:
        rates = self.result.rates[0]
        half = np.sqrt(rates[1] / rates[0])
        return np.append(rates / half, rates[-1] * half), np.linspace(0, 1, len(self.result.rates) + 1)

    def axes(self) -> Axes:
        return Axes(self.rate_axis(*self._edges[0][[0, -1]]), Axis(0, 1, "β"), grid=False)

    def draw_backdrop(self, canvas: Canvas) -> None:
        result, theme, (rates, betas) = self.result, canvas.theme, self._edges
        # A few runs on the edge of diverging would otherwise use up all the tones.
        ceiling = np.inf if result.by_steps or not result.best else max(np.nanquantile(result.cost, 0.85), 1e-300)
        costs = np.clip(result.cost, 1 if result.by_steps else 1e-300, ceiling)
        low, high = (np.nanmin(costs), np.nanmax(costs)) if result.best else (1.0, 1.0)
        shares = (np.log(high) - np.log(costs)) / max(np.log(high) - np.log(low), 1e-3)
        xs, ys = canvas.px(rates, 0)[:, 0].tolist(), canvas.px(1, betas)[:, 1].tolist()
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams would show between cells
        for (row, column), share in np.ndenumerate(shares):
            fill = shade(theme, str(result.verdicts[row, column])) if np.isnan(share) else _tone(theme, share)
            canvas.rectangle((xs[column], ys[row]), (xs[column + 1], ys[row + 1]), fill)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if result.best:
            spot = canvas.px(result.rates[result.best], result.betas[result.best])
            self._draw_key(canvas, low, high)
            with canvas.unclipped():
                canvas.marker(spot, theme.best, 10, "star", theme.paper)
            canvas.reserve(spot, 9)
        for verdict in np.unique(result.verdicts[np.isnan(costs)]).tolist():
            self._name_region(canvas, verdict)
        stability = self.run.optimizer.stability
        if self.has_limit and stability:
            limits = [self.run.stable_below * stability({"beta": beta}) for beta in betas]
            canvas.curve(canvas.px(np.array(limits), betas), theme.alarm, 1.3, DASHED)

    def _name_region(self, canvas: Canvas, verdict: str) -> None:
        """Along the row in which it is widest."""
        there, name = self.result.verdicts == verdict, _(VERDICTS[verdict])
        rows = sorted(range(3, len(there) - 1), key=lambda row: -there[row].sum())
        places = []
        for row in (row for row in rows if there[row].sum() >= 3):
            x, y = np.median(canvas.px(self.result.rates[row, there[row]], self.result.betas[row, 0]), axis=0)
            half = text_width(name) / 2 + 4
            places.append((min(max(x, canvas.left + half), canvas.right - half), y))
        canvas.label(name, places, canvas.theme.alarm if verdict == "diverged" else canvas.theme.muted)

    def _draw_key(self, canvas: Canvas, low: float, high: float) -> None:
        first, last = f"≥ {number(high, 2)}", number(low, 2)
        if self.result.by_steps:
            first, last = f"{high:,.0f}", count_steps(round(low))
        left, y, theme = canvas.left + 4, canvas.bottom - 13, canvas.theme
        bar = left + text_width(first) + 10
        right = bar + 6 * _TONES + text_width(last) + 10
        canvas.rectangle((left, y - 9), (right, y + 9), translucent(theme.paper, 0.88))
        canvas.taken.append(QRectF(left, y - 9, right - left, 18))
        canvas.text(first, (left + 4, y), theme.ink)
        canvas.text(last, (right - 4, y), theme.ink, (1, 0.5))
        for tone in range(_TONES):
            canvas.rectangle((bar + 6 * tone, y - 5), (bar + 6 * _TONES, y + 5), _tone(theme, (tone + 0.5) / _TONES))

    def draw_runs(self, canvas: Canvas) -> None:
        spec, theme = self.run.spec, canvas.theme
        spot = canvas.px(spec.learning_rate, spec.settings["beta"])
        with canvas.unclipped():
            if canvas.holds(spot):
                canvas.marker(spot, theme.run(self.chosen), 6, theme.marker(self.chosen), theme.paper)
            elif canvas.top <= spot[1] <= canvas.bottom:
                edge = min(max(spot[0], canvas.left), canvas.right)
                canvas.arrowhead((edge, spot[1]), (spot[0] - edge, 0), theme.run(self.chosen), 14)

    def _cell(self, canvas: Canvas, pointer: Pointer) -> tuple[int, ...]:
        offsets = canvas.px(self.result.rates, self.result.betas) - pointer.position
        return tuple(map(int, np.unravel_index(np.abs(offsets).sum(axis=-1).argmin(), self.result.rates.shape)))

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """The cell's own run, so that what follows is what the map promised."""
        cell = self._cell(canvas, pointer)
        return {"run.learning_rate": float(self.result.rates[cell]), "run.beta": float(self.result.betas[cell])}

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        return self._describe(self._cell(canvas, pointer))


def _tone(theme: Theme, share: float) -> str:
    """Stronger for the better runs."""
    return mix(theme.band(0.45), theme.run(1), min(int(share * _TONES), _TONES - 1) / _TONES)
