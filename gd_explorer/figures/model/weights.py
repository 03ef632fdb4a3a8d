"""The weights: as bars that follow the step, and as the exact fit's paths against λ."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, superscript
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.reported import ReportedParameters
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.figures.model.sweeps import PenalizedFits
from gd_explorer.plotting import thinning
from gd_explorer.plotting.axes import Axes, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.label_search import CurveName
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import TEXT, text_width
from gd_explorer.scene.terms import term_name, terms

_LABELLED = 12  # paths
_CERTAIN = 10.0  # log-odds for one standard deviation of a feature


def _feature_names(objective: Regression, variable: str = "x") -> tuple[str, ...]:
    if objective.model.degree == 1:
        return objective.dataset.x_names
    names = objective.dataset.x_names
    if len(names) > 1:
        return tuple(term_name(term).text for term in terms(len(names), objective.model.degree))
    powers = range(1, objective.weights + 1)
    return tuple(variable + superscript(power) if power > 1 else variable for power in powers)


def _zeros_among(w: Array) -> str:
    return _("exactly zero: {count} of {weights}").format(count=int((w == 0).sum()), weights=len(w))


class _BarLayout(NamedTuple):
    """Where the bars go, in pixels. Each row has a name, a bar and, if there is room, its numbers."""

    rows: Array  # the middle of each
    pitch: float
    left: float  # of the bars
    right: float
    column: float  # the width of a number; 0 when there is no room for them
    lists_exact: bool  # whether the exact weights have a column, beside the current ones


class Weights(Figure):
    panel = "weights"
    zoomable = False
    objective: Regression

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and solution.regression.weights > 0

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.reported = ReportedParameters(solution)
        self.exact = self.reported.optimum[: self.objective.weights]
        self.features = _feature_names(self.objective, self.reported.variable)
        self.names = [f"{self.reported.symbols[index]}  {name}" for index, name in enumerate(self.features)]
        # Raw powers have weights of such unlike sizes that only the first would have a bar.
        model = self.scene.model
        self.is_standardized = model.degree > 1 and model.penalize != "weights" and not self.reported.definition
        self.stretch = self.objective.basis.std if self.is_standardized else 1.0

    def _weights(self, index: int, step: int) -> Array:
        """A run's weights at a step of the timeline."""
        run = self.solution.runs[index]
        return self.reported.at(run, self.solution.step_of(index, step))[: self.objective.weights]

    def _said(self, parameter: int, value: str) -> str:
        """A parameter's value, and the exact one if there is a minimum."""
        symbol = self.reported.symbols[parameter]
        if not self.objective.has_minimum:
            return f"{symbol} = {value}"
        exact = number(self.reported.optimum[parameter], 4)
        return _("{symbol} = {value}, exact {exact}").format(symbol=symbol, value=value, exact=exact)

    def subtitle(self, step: int) -> str:
        reported = self.reported
        notes = [reported.definition] if reported.definition else []
        if len(reported.symbols) > self.objective.weights:  # there is a constant
            notes.append(self._said(-1, number(reported.at(self.run, self.own_step(step))[-1], 4, zeros=True)))
        if self.objective.penalty.l1 and not reported.definition:
            notes.insert(0, _zeros_among(self._weights(self.chosen, step)))
        if self.is_standardized:
            notes.append(_("bars are standardized"))
        return " · ".join(notes)

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Zero, the starts and the exact weights, with room to overshoot. It stays put while the rate is dragged."""
        starts = [self._weights(index, 0) for index in self.solution.shown]
        ends = self.exact if self.objective.has_minimum else self._weights(self.chosen, self.solution.resting_step)
        axis = around(np.append(np.array([ends, *starts]) * self.stretch, 0.0), pad=0.1)
        return axis.low, axis.high

    def _table(self, canvas: Canvas) -> _BarLayout:
        pitch = min((canvas.rect.height() - LINE) / len(self.exact), 64)
        names = min(max(map(text_width, self.names)), canvas.rect.width() * 0.3)
        column = text_width("−8.888×10⁻⁸") + 4 if pitch >= TEXT else 0.0
        rows = canvas.top + LINE + pitch * (np.arange(len(self.exact)) + 0.5)
        columns = 2 if column and canvas.rect.width() > 400 and self.objective.has_minimum else 1
        left = canvas.left + names + 10
        right = canvas.right - columns * column
        return _BarLayout(rows, pitch, left, right, column, lists_exact=columns == 2)

    def _x(self, table: _BarLayout, values: Array | float) -> Array:
        """The pixels at which bars of these lengths end."""
        low, high = self._range
        with np.errstate(all="ignore"):
            return np.asarray(table.left + (table.right - table.left) * (values - np.float64(low)) / (high - low))

    def backdrop_key(self) -> object:
        return self.objective, self._range, self.view.notation

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        table = self._table(canvas)
        rows_per_name = int(np.ceil(TEXT / max(table.pitch, 1)))
        for row in range(0, len(self.exact), rows_per_name):
            y = table.rows[row]
            canvas.text(elided(self.names[row], table.left - canvas.left - 9), (canvas.left, y), theme.ink)
            canvas.line((table.left, y), (table.right, y), theme.grid)
            if table.lists_exact:
                text = number(self.exact[row], 4, zeros=bool(self.exact[row]))
                canvas.text(text, (canvas.right, y), theme.muted, (1, 0.5))
        zero = float(self._x(table, 0.0))
        canvas.line((zero, canvas.top + LINE), (zero, table.rows[-1] + table.pitch / 2), theme.rule)
        self._draw_heads(canvas, table, zero)

    def _draw_heads(self, canvas: Canvas, table: _BarLayout, zero: float) -> None:
        theme = canvas.theme
        y = canvas.top + LINE / 2 - 2
        canvas.text("0", (zero, y), theme.muted, (0.5, 0.5))
        if table.column:
            canvas.text(_("now"), (table.right + table.column, y), theme.muted, (1, 0.5))
        if not self.objective.has_minimum:
            return
        # The name of the diamonds heads their column if there is one, and otherwise keeps away from the zero.
        width = text_width(_("exact"))
        right = canvas.right if table.lists_exact else table.right
        if abs(right - width / 2 - zero) < width:
            right = table.left + width + 14
        canvas.text(_("exact"), (right, y), theme.muted, (1, 0.5))
        canvas.marker((right - width - 9, y), theme.best, 3.5, "diamond")
        if not table.column:  # with no numbers beside the bars, the largest weight gives the scale
            largest = max(self.exact * self.stretch, key=abs)
            text = _("largest {value}").format(value=number(largest, 3))
            fits_before_zero = zero > canvas.left + text_width(text) + 16
            canvas.text(text, (canvas.left if fits_before_zero else zero + 16, y), theme.muted)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        table = self._table(canvas)
        shown = sorted(self.solution.shown)
        thickness = min(0.7 * table.pitch, 16 + 8 * len(shown)) / max(len(shown), 1)
        for place, index in enumerate(shown):
            w = self._weights(index, step)
            middles = table.rows + thickness * (place + 0.5 - len(shown) / 2)
            self._draw_bars(canvas, table, w, middles, thickness, theme.run(index))
            if table.column and index == self.chosen:
                for value, y in zip(w, table.rows, strict=True):
                    text = number(value, 4 if 1e-9 < abs(value) < 1e9 else 2, zeros=bool(value))
                    canvas.text(text, (table.right + table.column, y), theme.run(index), (1, 0.5))
        if not self.objective.has_minimum:
            return
        size = min(4.5, max(table.pitch / 2.6, 2.5))
        for point in zip(self._x(table, self.exact * self.stretch), table.rows, strict=True):
            canvas.marker(point, theme.best, size, "diamond", theme.paper)

    def _draw_bars(
        self, canvas: Canvas, table: _BarLayout, w: Array, middles: Array, thickness: float, colour: str
    ) -> None:
        zero = float(self._x(table, 0.0))
        ends = np.nan_to_num(self._x(table, w * self.stretch), nan=zero)
        for end, y in zip(ends.tolist(), middles.tolist(), strict=True):
            top, bottom = y - thickness / 2, y + thickness / 2
            if not table.left <= end <= table.right:  # off the scale, so it ends in a point
                tip, end = (table.right, table.right - 8) if end > zero else (table.left, table.left + 8)
                canvas.polygon(np.array([(end, top), (tip, y), (end, bottom)]), colour)
            canvas.rectangle((zero, top), (end, bottom), colour)

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        row = int(np.abs(self._table(canvas).rows - pointer.position[1]).argmin())
        value = number(self._weights(self.chosen, pointer.step)[row], 4)
        return f"{self._said(row, value)} · {self.features[row]}"


class WeightPaths(PenalizedFits):
    panel = "weight-paths"
    zoomable = True  # the weights of a good fit can be a hundredth of the largest

    @cached_property
    def weights(self) -> Array:
        """(settings, weights), in the units that the penalty sees."""
        return np.multiply(self.fits_and_weights[1], self.objective.penalized)

    @cached_property
    def _first(self) -> int:
        """The first setting on the axis. The weights of classes can grow without end as λ falls."""
        if not self.objective.classifies:
            return 0
        sizes = np.abs(self.fits_and_weights[1] * self.objective.basis.std).max(axis=1)
        is_held = (sizes <= max(_CERTAIN, sizes.min())) | (self.settings >= (self.strength or np.inf) / 3)
        return min(int(is_held.argmax()), len(self.settings) - 2)

    def subtitle(self, step: int) -> str:
        if self.key != "l1":
            return self.named(self.strength)
        return f"{self.named(self.strength)} · {_zeros_among(self.objective.optimum[: self.objective.weights])}"

    def axes(self) -> Axes:
        label = _("weight") if self.scene.model.penalize == "weights" else _("standardized weight")
        across = replace(self.setting_axis(), low=self.settings[self._first])
        return Axes(across, around(np.append(self.weights[self._first :], 0), label, pad=0.1))

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        canvas.curve(canvas.px(self.settings[[0, -1]], 0.0), theme.rule, 1.0)
        self.draw_current(canvas, canvas.top)
        curves = canvas.px(self.settings, self.weights.T)
        for index, curve in enumerate(curves):
            canvas.curve(curve, theme.run(index + 1), 1.8, theme.dash(index))
        if self.key == "l1":
            self._mark_arrivals(canvas)
        if self.strength:
            now = self.objective.optimum[: self.objective.weights] * self.objective.penalized
            for index, point in enumerate(canvas.px(self.strength, now)):
                canvas.marker(point, theme.run(index + 1), 3.5, edge=theme.paper)
        canvas.inked = [np.concatenate([curves[:, :-1], curves[:, 1:]], axis=-1).reshape(-1, 4)]
        self._name_paths(canvas, curves)
        self.draw_no_penalty(canvas)
        canvas.inked = []

    def _mark_arrivals(self, canvas: Canvas) -> None:
        """Ring the spot from which each weight stays at zero."""
        for index, path in enumerate(self.weights.T):
            if path[self._first :].any() and not path[-1]:
                spot = canvas.px(self.settings[np.flatnonzero(path)[-1] + 1], 0.0)
                canvas.marker(spot, canvas.theme.paper, 4, edge=canvas.theme.run(index + 1))

    def _name_paths(self, canvas: Canvas, curves: Array) -> None:
        """Name the largest weights, where each stands clear of zero, or the name could be any path's."""
        several_features = len(self.objective.dataset.x_names) > 1
        names = _feature_names(self.objective) if several_features else self.symbols
        sizes = np.abs(self.weights.T)
        largest = sizes[:, self._first :].max(axis=1)
        for index in np.argsort(-largest)[:_LABELLED]:
            segments = thinning.thin(curves[index], canvas.box)
            apart = sizes[index, segments[:, 4].astype(int)] >= largest[index] / 3
            name = elided(names[index], canvas.rect.width() / 3)
            canvas.name_curve(CurveName(name, segments, canvas.theme.run(index + 1), 0.1, apart))

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        at = self.nearest(canvas, pointer.position)
        index = int(np.abs(self.weights[at] - canvas.value(pointer.position)[1]).argmin())
        name = _feature_names(self.objective)[index]
        value = number(self.weights[at, index], 4)
        return f"{self.named(self.settings[at])} · {name}: {value}"
