"""The fits of many data sets: as ghosts beside the truth, and as darts round it."""

from functools import cached_property

import numpy as np

from gd_explorer.analysis.bias_variance import FEW, GRID, Drawing, Ensemble, affordable, ensemble_of, grid_of
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Study
from gd_explorer.figures.model.sweeps import top_degree
from gd_explorer.plotting.axes import Axes, Axis, around, nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.haze import draw_haze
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
        objective = solution.least_squares  # only squared error splits into bias² and variance
        if objective is None:
            return False
        return isinstance(solution.scene.data, Generated) and objective.dataset.x.shape[1] == 1

    @cached_property
    def drawing(self) -> Drawing:
        data = self.scene.data
        assert isinstance(data, Generated)
        count = affordable(data, max(self.view.data_sets, _STEADY))
        degree = top_degree(self.objective, np.abs(grid_of(data)).max())
        return Drawing(data, count, self.view.redraw_x, degree, self.scene.model.fixed_b)

    @property
    def count(self) -> int:
        """How many of the data sets are shown."""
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

    @cached_property
    def _summary(self) -> str:
        bias2, variance = (number(part, 3) for part in self.result.bias2_and_variance(self.fits))
        text = _("{data_sets} · bias² {bias} · variance {variance}")
        data_sets = counted(self.count)
        return text.format(data_sets=data_sets, bias=bias2, variance=variance) if self.count > 1 else data_sets

    def subtitle(self, step: int) -> str:
        return self._summary

    def axes(self) -> Axes:
        truth = self.result.truth
        dataset = self.objective.dataset
        room = 3 * self.drawing.data.noise
        heights = around([truth.min() - room, truth.max() + room], dataset.y_name, pad=0.12)
        return Axes(around(self.result.grid, dataset.x_names[0], pad=0.02), heights)

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        colour = theme.run(self.chosen)
        ensemble = self.result
        x = ensemble.grid[:, 0]
        curves = ensemble.curves(self.fits)
        few = self.count <= FEW  # then the newest stands out, with its points
        if self.count > _MOST_LINES:
            draw_haze(canvas, x, curves, theme.data)
        else:
            ghost = translucent(theme.data, float(np.interp(self.count, (5, FEW, _MOST_LINES), (0.5, 0.3, 0.14))))
            for points in canvas.px(x, curves[:-1] if few else curves):
                canvas.curve(points, ghost, 1.0)
        truth = canvas.px(x, ensemble.truth)
        mean = canvas.px(x, curves.mean(axis=0))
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


class Dartboard(_Fits):
    """A dart is one fit's error at two values of x: in each half of the range, where the fits miss most."""

    panel = "dartboard"
    zoomable = False

    def _errors(self, fits: Array) -> Array:
        """(fits, grid): how far each fit lies from the truth."""
        return np.subtract(self.result.curves(fits), self.result.truth)

    @cached_property
    def _steady_errors(self) -> Array:
        return self._errors(self._all_fits[:_STEADY])

    @cached_property
    def probes(self) -> list[int]:
        """The two indices into the grid. Of equal misses, the one nearer the end is taken."""
        misses = np.abs(self._steady_errors).mean(axis=0)
        half = GRID // 2
        return [int(misses[:half].argmax()), GRID - 1 - int(misses[::-1][:half].argmax())]

    @cached_property
    def darts(self) -> Array:
        return self._errors(self.fits)[:, self.probes]

    @cached_property
    def _ring(self) -> float:
        """The width of each of the three rings. It is no finer than the noise, so good models share one scale."""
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
        """How many digits tell neighbors on the grid apart."""
        grid = self.result.grid
        return 3 + int(np.log10(max(np.abs(grid).max() / (np.ptp(grid) or np.inf), 1)))

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        colour = theme.run(self.chosen)
        angles = np.linspace(0, 2 * np.pi, 121)
        for ring in (3, 2, 1):
            circle = canvas.px(ring * self._ring * np.cos(angles), ring * self._ring * np.sin(angles))
            canvas.polygon(circle, theme.band(0.75 - 0.2 * ring), theme.faint(theme.rule, 0.7))
        darts = canvas.px(*self.darts.T)
        centre = canvas.px(0.0, 0.0)
        mean = canvas.px(*self.darts.mean(axis=0))
        size = float(np.interp(np.log10(self.count), (1, 3.5), (3.6, 1.5)))
        opacity = float(np.interp(np.log10(self.count), (1, 3.5), (0.85, 0.35)))
        canvas.scatter(darts, theme.data, size, opacity=opacity)
        if self.count <= FEW:
            canvas.marker(darts[-1], None, 7, edge=theme.data)
        canvas.marker(centre, theme.truth, 7, "plus", theme.paper)
        canvas.arrow(centre, mean, colour)
        canvas.marker(mean, colour, 4, "diamond", theme.paper)
        key = [(MarkerSwatch(theme.truth, "plus"), _("truth")), (MarkerSwatch(colour, "diamond"), _("mean fit"))]
        draw_legend(canvas, key, stacked=True)
        canvas.label(_("arrow: bias"), [(canvas.right - 2, canvas.top + 1)], colour, (1, 0))
        canvas.label(_("scatter: variance"), [(canvas.right - 2, canvas.bottom - 1)], theme.data, (1, 1))
        missing = np.count_nonzero(~canvas.holds(darts))
        if missing:
            text = _("{count:,} out of view").format(count=missing)
            canvas.label(text, [(canvas.left + 2, canvas.bottom - 1)], theme.muted, (0, 1))
