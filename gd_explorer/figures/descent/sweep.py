"""How quickly the chosen run gets there at every learning rate."""

from functools import cached_property
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.analysis.sweeps import SweepResults, sweep_rates, without_rate
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_to
from gd_explorer.base.i18n import _, labeled
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import VERDICTS, count_steps
from gd_explorer.figures.figure import Figure, Pointer, Study
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, Theme, text_width
from gd_explorer.scene.change_words import from_last_change
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.stretches import last_settings

_STAR = 9  # the radius of the best rate's mark


class RateFigure(Figure):
    """A figure whose x axis is the learning rate."""

    moves = False
    result: SweepResults

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.scene.run.max_steps > 0 and last_settings(solution.scene.run).has_rate

    def backdrop_key(self) -> object:
        return self.result, self.chosen

    def rate_axis(self, low: float, high: float) -> Axis:
        label = _("learning rate {s.rate}").format(s=self.view.symbols)
        return Axis(low, high, from_last_change(label, self.scene.run), "log")

    @property
    def limit(self) -> float | None:
        """The run's stability limit, where it holds: for full batches at a constant rate."""
        if self.run.batches or self.run.spec.has_schedule:
            return None
        if self.objective.is_typed and not len(self.run.surface.minima):
            return None
        limit = self.run.settling_limit
        return limit if limit is not None and np.isfinite(limit) else None

    @cached_property
    def best(self) -> tuple[int, ...] | None:
        """The best run, unless all diverge or none is better than another."""
        costs = self.result.cost
        return None if (costs == costs.flat[0]).all() else self.result.best

    def why_none_is_best(self) -> str:
        if np.isnan(self.result.excess).all():
            return _("no lowest point was found, so no rate is best")
        if self.result.best is None and (self.result.verdicts == "undefined").any():
            return _("no rate tried stays where the formula is defined")
        if self.result.best is None:
            return _("every rate tried diverges")
        return _("every rate tried ends alike: {outcome}").format(outcome=self.outcome(self.result.best))

    def outcome(self, at: tuple[int, ...]) -> str:
        """How one run of the sweep ended, in words."""
        result = self.result
        verdict = str(result.verdicts[at])
        if verdict == "converged" and result.by_steps:
            return count_steps(int(result.steps[at]))
        if verdict in ("diverged", "undefined") or np.isnan(result.excess[at]):
            return _(VERDICTS[verdict])
        text = _("{verdict}, {gap} above the best")
        return text.format(verdict=_(VERDICTS[verdict]), gap=number(result.excess[at], 3))


def shade(theme: Theme, verdict: str) -> str:
    """The ground of the rates that end in this verdict."""
    return theme.faint(theme.alarm, 0.13) if verdict == "diverged" else theme.faint(theme.muted, 0.1)


def verdict_ink(theme: Theme, verdict: str) -> str:
    return theme.alarm if verdict == "diverged" else theme.muted


class RateSweep(RateFigure):
    panel = "sweep"

    def study(self) -> Study:
        return Study(sweep_rates, (self.objective, without_rate(self.run.plan)))

    def subtitle(self, step: int) -> str:
        best = self.best
        if best is None:
            return self.why_none_is_best()
        rate = number(self.result.rates[best], 4)
        if self.result.by_steps:
            text = _("best {s.rate} = {rate}: {steps}")
            return text.format(s=self.view.symbols, rate=rate, steps=self.outcome(best))
        text = _("none arrives before {steps}; {s.rate} = {rate} comes nearest")
        if not self.objective.has_minimum:
            text = _("no minimum to arrive at; {s.rate} = {rate} gets lowest in {steps}")
        return text.format(s=self.view.symbols, rate=rate, steps=count_steps(self.run.spec.max_steps))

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
        unit = 1.0 if self.result.by_steps else 0.0
        y = Axis(1, 10, label, "log", unit).spanning(low - 0.16 * room, high + 0.3 * room)
        return Axes(self.rate_axis(*self.result.rates[[0, -1]]), y, grid=False)

    def draw_backdrop(self, canvas: Canvas) -> None:
        result = self.result
        theme = canvas.theme
        points = canvas.px(result.rates, self._heights)
        counted = ~np.isnan(result.cost)
        widest = self._shade_failures(canvas, points[:, 0], counted)
        canvas.curve(points, theme.data, 2.0)
        padded = np.pad(counted, 1)
        alone = counted & ~padded[:-2] & ~padded[2:]  # a curve would not show these
        canvas.scatter(points[alone], theme.data, 2.0)
        canvas.inked = [np.hstack([points[:-1], points[1:]])]
        for verdict, (width, middle) in widest.items():
            _name_stretch(canvas, verdict, width, middle)
        if self.limit is not None:
            self._draw_limit(canvas, self.limit)
        if self.best:
            canvas.marker(points[self.best], theme.best, _STAR, "star")
            canvas.reserve(points[self.best], _STAR)
        canvas.inked = []

    def _shade_failures(self, canvas: Canvas, xs: Array, counted: Array) -> dict[str, tuple[float, float]]:
        """Shade the rates that do not count. Returns the width and middle of each verdict's widest stretch."""
        edges = np.concatenate([xs[:1], (xs[1:] + xs[:-1]) / 2, xs[-1:]])
        widest: dict[str, tuple[float, float]] = {}
        for verdict, group in groupby(range(len(xs)), key=lambda index: str(self.result.verdicts[index])):
            indices = list(group)
            if not counted[indices[0]]:
                left, right = edges[indices[0]], edges[indices[-1] + 1]
                canvas.rectangle((left, canvas.top), (right, canvas.bottom), shade(canvas.theme, verdict))
                stretch = (right - left, (left + right) / 2)
                widest[verdict] = max(stretch, widest.get(verdict, stretch))
        return widest

    def _draw_limit(self, canvas: Canvas, limit: float) -> None:
        x = canvas.px(limit, 1)[0]
        canvas.line((x, canvas.top), (x, canvas.bottom), canvas.theme.alarm, 1.2, DASHED)
        if self.run.surface.bowl:
            text = _("stable below {limit}")
        elif self.solution.classifier:  # its loss curves most where it is least sure, which is not at the minimum
            text = _("stable to at least {limit}")
        elif self.solution.regression:  # from the steepest curvature anywhere, so larger rates may yet do
            text = _("stable at the minimum to at least {limit}")
        else:
            text = _("stable at the minimum below {limit}")
        canvas.label(text.format(limit=number(limit, 4)), [(x - 3, canvas.top + 1)], canvas.theme.alarm, (1, 0))

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        colour = theme.run(self.chosen)
        rate = self.run.spec.learning_rate
        x = canvas.px(rate, 1)[0]
        text = f"{self.view.symbols.rate} = {number(rate, 4)}"
        if x < canvas.left:
            text = f"← {text}"
        elif x > canvas.right:
            text = f"{text} →"
        else:
            self._draw_cursor(canvas, x, colour)
        height = self._own_height()
        if height is not None:
            canvas.marker(canvas.px(rate, height), colour, 5.5, theme.marker(self.chosen), theme.paper)
        x = min(max(x, canvas.left), canvas.right)
        aside = text_width(text) / 2 + 6
        places = [(x + side * aside, canvas.bottom - rise) for rise in (10, 30, 50) for side in (-1, 1)]
        canvas.label(text, places, colour)

    def _draw_cursor(self, canvas: Canvas, x: float, colour: str) -> None:
        """Draw an upright line that passes behind the labels."""
        crossed = [room for room in canvas.taken if room.left() < x < room.right()]
        if self.best:
            star = QPointF(*self._best_spot(canvas, self.best))
            crossed = [room for room in crossed if not room.contains(star)]
        top = canvas.top + LINE + 2
        for room in sorted(crossed, key=QRectF.top):
            canvas.line((x, top), (x, max(room.top(), top)), colour, 1.4)
            top = max(room.bottom(), top)
        canvas.line((x, top), (x, canvas.bottom), colour, 1.4)

    def _own_height(self) -> float | None:
        """Where the chosen run lies on the y axis, if it counts."""
        run = self.run
        if self.result.by_steps:
            return None if run.converged_at is None else max(run.converged_at, 1)
        is_counted = run.verdict not in ("diverged", "undefined") and not np.isnan(self.result.excess).all()
        return float(run.excess[-1]) if is_counted else None

    def _best_spot(self, canvas: Canvas, best: tuple[int, ...]) -> Array:
        return canvas.px(self.result.rates[best], self._heights[best])

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """Take the rate under the pointer, or exactly the best one near its star."""
        best = self.best
        if best and pointer.near(self._best_spot(canvas, best)):
            return {"run.learning_rate": round_to(self.result.rates[best], 6)}
        rate = np.clip(canvas.value(pointer.position)[0], 1e-300, 1e99)
        return {"run.learning_rate": round_to(rate, 3)}

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        nearest = int(np.abs(canvas.px(self.result.rates, 1)[:, 0] - pointer.position[0]).argmin())
        rate = number(self.result.rates[nearest], 3)
        return labeled(f"{self.view.symbols.rate} = {rate}", self.outcome((nearest,)))


def _name_stretch(canvas: Canvas, verdict: str, width: float, middle: float) -> None:
    """Write a verdict across its stretch of rates, or upwards in a narrow one."""
    name = _(VERDICTS[verdict])
    colour = verdict_ink(canvas.theme, verdict)
    centre = (middle, canvas.rect.center().y())
    if width > text_width(name) + 8:
        canvas.label(name, [centre], colour, paper=shade(canvas.theme, verdict))
    elif width > LINE - 4:
        with canvas.moved(centre, turn=-90):
            canvas.text(name, (0, 0), colour, (0.5, 0.5))
