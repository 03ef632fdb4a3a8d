"""How quickly momentum gets there, at every learning rate and every β."""

from functools import cached_property

import numpy as np

from gd_explorer.analysis.sweeps import sweep_momentum, without_rate
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, labeled
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import VERDICTS, count_steps
from gd_explorer.figures.descent.sweep import RateFigure, shade, verdict_ink
from gd_explorer.figures.figure import Pointer, Study
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import RampSwatch, draw_legend
from gd_explorer.plotting.theme import DASHED, Theme, mix, text_width
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.stretches import ending_with

_TONES = 10


class MomentumMap(RateFigure):
    panel = "momentum-map"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and "beta" in solution.run.spec.settings

    def study(self) -> Study:
        return Study(sweep_momentum, (self.objective, ending_with(without_rate(self.run.plan), beta=0.0)))

    def _describe(self, at: tuple[int, ...]) -> str:
        rate = number(self.result.rates[at], 3)
        cell = f"{self.view.symbols.rate} = {rate}, β = {number(self.result.betas[at], 2)}"
        return labeled(cell, self.outcome(at))

    def subtitle(self, step: int) -> str:
        best = self.best
        if best is None:
            return self.why_none_is_best()
        if self.result.by_steps:
            return _("best {cell}").format(cell=self._describe(best))
        text = _("the loss left after {steps}")
        return text.format(steps=count_steps(self.run.spec.max_steps))

    @cached_property
    def _edges(self) -> tuple[Array, Array]:
        """The edges of the cells, along the rates and along β."""
        rates = self.result.rates[0]
        half = np.sqrt(rates[1] / rates[0])
        return np.append(rates / half, rates[-1] * half), np.linspace(0, 1, len(self.result.rates) + 1)

    def axes(self) -> Axes:
        return Axes(self.rate_axis(*self._edges[0][[0, -1]]), Axis(0, 1, "β"), grid=False)

    def draw_backdrop(self, canvas: Canvas) -> None:
        result = self.result
        theme = canvas.theme
        rates, betas = self._edges
        costs = self._costs()
        low, high = (np.nanmin(costs), np.nanmax(costs)) if result.best else (1.0, 1.0)
        merits = (np.log(high) - np.log(costs)) / max(np.log(high) - np.log(low), 1e-3)
        fills = np.empty(merits.shape, object)
        for cell, merit in np.ndenumerate(merits):
            fills[cell] = shade(theme, str(result.verdicts[cell])) if np.isnan(merit) else _tone(theme, merit)
        canvas.tiles(canvas.px(rates, 0)[:, 0], canvas.px(1, betas)[:, 1], fills.tolist())
        if self.best:
            self._draw_scale(canvas, low, high)
            spot = canvas.px(result.rates[self.best], result.betas[self.best])
            with canvas.unclipped():
                canvas.marker(spot, theme.best, 10, "star", theme.paper)
            canvas.reserve(spot, 9)
        for verdict in np.unique(result.verdicts[np.isnan(costs)]).tolist():
            self._name_region(canvas, verdict)
        stability = self.run.optimizer.stability
        if self.limit is not None and stability:
            limits = [self.run.stable_below * stability({"beta": beta}) for beta in betas]
            canvas.curve(canvas.px(np.array(limits), betas), theme.alarm, 1.3, DASHED)

    def _costs(self) -> Array:
        """Each cell's cost, within the range that the tones cover; NaN for a run that does not count."""
        cost = self.result.cost
        if self.result.by_steps or not self.result.best:
            return np.maximum(cost, 1)
        # A few runs on the edge of diverging would otherwise use up all the tones.
        return np.clip(cost, 1e-300, max(float(np.nanquantile(cost, 0.85)), 1e-300))

    def _name_region(self, canvas: Canvas, verdict: str) -> None:
        """Write a verdict along the row in which it is widest."""
        name = _(VERDICTS[verdict])
        half = text_width(name) / 2 + 4
        there = self.result.verdicts == verdict
        widths = there.sum(axis=1)
        rows = [row for row in range(3, len(there) - 1) if widths[row] >= 3]  # clear of the scale and the top edge
        places = []
        for row in sorted(rows, key=lambda row: -widths[row]):
            x, y = np.median(canvas.px(self.result.rates[row, there[row]], self.result.betas[row, 0]), axis=0)
            places.append((min(max(x, canvas.left + half), canvas.right - half), y))
        canvas.label(name, places, verdict_ink(canvas.theme, verdict))

    def _draw_scale(self, canvas: Canvas, low: float, high: float) -> None:
        if self.result.by_steps:
            worst = f"{high:,.0f}"
            best = count_steps(round(low))
        else:
            worst = f"≥ {number(high, 2)}"
            best = number(low, 2)
        tones = tuple(_tone(canvas.theme, (tone + 0.5) / _TONES) for tone in range(_TONES))
        draw_legend(canvas, [(RampSwatch(tones, worst), best)], corner=(0, 1))

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        x, y = spot = canvas.px(self.run.spec.learning_rate, self.run.spec.settings["beta"])
        with canvas.unclipped():
            if canvas.holds(spot):
                canvas.marker(spot, theme.run(self.chosen), 6, theme.marker(self.chosen), theme.paper)
            elif canvas.top <= y <= canvas.bottom:
                edge = min(max(x, canvas.left), canvas.right)
                canvas.arrowhead((edge, y), (x - edge, 0), theme.run(self.chosen), 14)

    def _cell(self, canvas: Canvas, pointer: Pointer) -> tuple[int, ...]:
        """The row and column under the pointer."""
        offsets = canvas.px(self.result.rates, self.result.betas) - pointer.position
        distances = np.abs(offsets).sum(axis=-1)
        return tuple(map(int, np.unravel_index(distances.argmin(), distances.shape)))

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """Take the cell's own run, so that what follows is what the map promised."""
        cell = self._cell(canvas, pointer)
        return {"run.learning_rate": float(self.result.rates[cell]), "run.beta": float(self.result.betas[cell])}

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        return self._describe(self._cell(canvas, pointer))


def _tone(theme: Theme, merit: float) -> str:
    """A cell's fill, which grows stronger from 0 for the worst run to 1 for the best."""
    return mix(theme.band(0.45), theme.run(1), min(int(merit * _TONES), _TONES - 1) / _TONES)
