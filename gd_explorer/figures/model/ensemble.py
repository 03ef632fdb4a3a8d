"""The fits of many data sets: as ghosts beside the truth, and as darts round it."""

from functools import cached_property

import numpy as np
from PySide6.QtGui import QColor

from gd_explorer.analysis.bias_variance import FEW, GRID, Drawing, Ensemble, affordable, ensemble_of, grid_of
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _, ngettext
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Study
from gd_explorer.figures.model.sweeps import top_degree
from gd_explorer.plotting.axes import Axes, Axis, around, nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import MarkerSwatch, draw_legend
from gd_explorer.plotting.theme import DOTTED, translucent
from gd_explorer.scene.schema import Generated

_STEADY = 100  # data sets that are always drawn. They alone set the axes, so that adding one moves nothing.
_MOST_LINES = 100  # more ghosts are drawn as a haze


def counted(count: int) -> str:
    return ngettext("{count:,} data set", "{count:,} data sets", count).format(count=count)


class EnsembleFigure(Figure):
    moves = False
    objective: Regression

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        objective = solution.regression
        return (
            objective is not None and isinstance(solution.scene.data, Generated) and objective.dataset.x.shape[1] == 1
        )

    @cached_property
    def drawing(self) -> Drawing:
        data, view = self.scene.data, self.view
        assert isinstance(data, Generated)
        count = affordable(data, max(view.data_sets, _STEADY))
        degree = top_degree(self.objective, np.abs(grid_of(data)).max())
        return Drawing(data, count, view.redraw_x, degree, self.scene.model.fixed_b)

    @property
    def count(self) -> int:
        return min(self.view.data_sets, self.drawing.count)

    def backdrop_key(self) -> object:
        return self.drawing, self.count, self.scene.model, self.chosen


class _Fits(EnsembleFigure):
    result: Ensemble

    def study(self) -> Study:
        return Study(ensemble_of, (self.drawing,))

    @cached_property
    def _all_fits(self) -> Array:
        return self.result.fits(self.scene.model)

    @property
    def fits(self) -> Array:
        return self._all_fits[: self.count]


class Ghosts(_Fits):
    panel = "ghosts"
    title = N_("Many fits")

    @cached_property
    def _summary(self) -> str:
        bias2, variance = (number(part, 3) for part in self.result.bias2_and_variance(self.fits))
        text = _("{data_sets} · bias² {bias} · variance {variance}")
        data_sets = counted(self.count)
        return text.format(data_sets=data_sets, bias=bias2, variance=variance) if self.count > 1 else data_sets

    def subtitle(self, step: int) -> str:
        return self._summary

    def axes(self) -> Axes:
        truth, dataset, room = self.result.truth, self.objective.dataset, 3 * self.drawing.data.noise
        heights = around([truth.min() - room, truth.max() + room], dataset.y_name, pad=0.12)
        return Axes(around(self.result.grid, dataset.x_names[0], pad=0.02), heights)

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme, ensemble, x = canvas.theme, self.result, self.result.grid[:, 0]
        colour, few, curves = theme.run(self.chosen), self.count <= FEW, ensemble.curves(self.fits)
        if self.count > _MOST_LINES:
            _draw_haze(canvas, x, curves, theme.data)
        else:
            ghost = translucent(theme.data, float(np.interp(self.count, (5, FEW, _MOST_LINES), (0.5, 0.3, 0.14))))
            for points in canvas.px(x, curves[: -1 if few else None]):
                canvas.curve(points, ghost, 1.0)
        truth, mean = canvas.px(x, ensemble.truth), canvas.px(x, curves.mean(axis=0))
        if few:
            canvas.curve(canvas.px(x, curves[-1]), theme.data, 1.8)
            size = 3.5 if self.drawing.data.n <= 30 else 2.2
            canvas.scatter(canvas.px(*ensemble.points[self.count - 1]), theme.data, size, opacity=0.8)
            draw_legend(canvas, [(MarkerSwatch(theme.data), _("newest data set"))])
        if self.count > 1:
            canvas.curve(mean, colour, 2.6)
        canvas.curve(truth, theme.truth, 2.4, DOTTED)
        canvas.label_along(_("truth"), truth, theme.truth, 0.25)
        if self.count > 1:
            canvas.label_along(_("mean fit"), mean, colour, 0.7)


def _draw_haze(canvas: Canvas, x: Array, curves: Array, colour: str) -> None:
    """Each pixel as dark as the faint lines through it would make it, for the price of two counts."""
    columns, rows = max(int(canvas.rect.width()), 1), max(int(canvas.rect.height()), 1)
    edges = np.linspace(canvas.x.low, canvas.x.high, columns + 1)
    place = np.interp(edges, x, np.arange(GRID))
    before = np.minimum(place.astype(np.intp), GRID - 2)
    with np.errstate(all="ignore"):
        share = (place - before).astype(np.float32)[:, None]
        down = np.nan_to_num((canvas.y.high - curves.T) * (rows / (canvas.y.high - canvas.y.low)))
        down = np.clip(down, -1e6, 1e6).astype(np.float32, order="C")
    down = down[before] * (1 - share) + down[before + 1] * share + 1  # (columns + 1, sets); row 0 is above the plot
    cells = np.clip(down, 0, rows + 1, out=down).astype(np.int32)
    first = np.arange(columns, dtype=np.int32)[:, None] * (rows + 3)
    enter, leave = np.minimum(cells[:-1], cells[1:]) + first, np.maximum(cells[:-1], cells[1:]) + first + 1
    counts = [np.bincount(ends.ravel(), minlength=columns * (rows + 3)) for ends in (enter, leave)]
    lines = (counts[0] - counts[1]).reshape(columns, -1).cumsum(axis=1)[:, 1 : rows + 1]
    lines[(edges[1:] < x[0]) | (edges[:-1] > x[-1])] = 0
    # A floor under the opacity, so that a lone wild fit still shows.
    opacity = 0.1 + 0.8 * (1 - np.exp(-10 * np.arange(len(curves) + 1) / len(curves)))
    opacity[0] = 0
    rgba = np.empty((rows, columns, 4), np.uint8)
    rgba[..., :3], rgba[..., 3] = QColor(colour).getRgb()[:3], (255 * opacity).astype(np.uint8)[lines.T]  # type: ignore[index]
    canvas.image(rgba)


class Dartboard(_Fits):
    """A dart is one fit's error at two values of x: in each half of the range, where the fits miss most."""

    panel = "dartboard"
    title = N_("Dartboard")
    zoomable = False

    @cached_property
    def _steady_errors(self) -> Array:
        return self.result.curves(self._all_fits[:_STEADY]) - self.result.truth

    @cached_property
    def probes(self) -> list[int]:
        """Indices into the grid."""
        misses, half = np.abs(self._steady_errors).mean(axis=0), GRID // 2
        return [int(misses[:half].argmax()), GRID - 1 - int(misses[:half:-1].argmax())]

    @cached_property
    def darts(self) -> Array:
        return (self.result.curves(self.fits) - self.result.truth)[:, self.probes]

    @cached_property
    def _ring(self) -> float:
        """A third of the board. It is no finer than the noise, so that good models are seen on one scale."""
        reach = np.quantile(np.hypot(*self._steady_errors[:, self.probes].T), 0.9)
        least = max(self.drawing.data.noise, 1e-9 * np.abs(self.result.truth).max())
        return nice_step(min(max(least, np.nan_to_num(reach) / 3), 1e290) or 1.0)

    def subtitle(self, step: int) -> str:
        return _("One dart per fit, where the fits miss most")

    def axes(self) -> Axes:
        labels = (_("error at x = {x}").format(x=number(self.result.grid[at, 0], self._digits)) for at in self.probes)
        across, up = (Axis(-3.3 * self._ring, 3.3 * self._ring, label, unit=self._ring) for label in labels)
        return Axes(across, up, equal=True, grid=False)

    @property
    def _digits(self) -> int:
        """Enough to tell neighbors on the grid apart."""
        grid = self.result.grid
        return 3 + int(np.log10(max(np.abs(grid).max() / (np.ptp(grid) or np.inf), 1)))

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme, colour, angles = canvas.theme, canvas.theme.run(self.chosen), np.linspace(0, 2 * np.pi, 121)
        for ring in (3, 2, 1):
            circle = canvas.px(ring * self._ring * np.cos(angles), ring * self._ring * np.sin(angles))
            canvas.polygon(circle, theme.band(0.75 - 0.2 * ring), theme.faint(theme.rule, 0.7))
        darts, centre, mean = canvas.px(*self.darts.T), canvas.px(0.0, 0.0), canvas.px(*self.darts.mean(axis=0))
        size, opacity = (np.interp(np.log10(self.count), (1, 3.5), ends) for ends in ((3.6, 1.5), (0.85, 0.35)))
        canvas.scatter(darts, theme.data, float(size), opacity=float(opacity))
        if self.count <= FEW:
            canvas.marker(darts[-1], None, 7, edge=theme.data)
        canvas.marker(centre, theme.truth, 7, "plus", theme.paper)
        canvas.arrow(centre, mean, colour)
        canvas.marker(mean, colour, 4, "diamond", theme.paper)
        for corner, text, tone in ((0, "+ " + _("truth"), theme.truth), (1, "◆ " + _("mean fit"), colour)):
            canvas.label(text, [(canvas.left + 2, canvas.top + 1 + 17 * corner)], tone, (0, 0))
        canvas.label(_("arrow: bias"), [(canvas.right - 2, canvas.top + 1)], colour, (1, 0))
        canvas.label(_("scatter: variance"), [(canvas.right - 2, canvas.bottom - 1)], theme.data, (1, 1))
        if missing := int((~canvas.holds(darts)).sum()):
            text = _("{count:,} out of view").format(count=missing)
            canvas.label(text, [(canvas.left + 2, canvas.bottom - 1)], theme.muted, (0, 1))
