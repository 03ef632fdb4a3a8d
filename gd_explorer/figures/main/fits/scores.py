"""Two classes over three features or more. No plane shows them, so each row stands at the score that a fit gives it."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.main.fits.class_figure import ClassFigure, LabelledRows
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import CLASS_MARKERS, DASHED, translucent
from gd_explorer.rules.expression.operations import sigmoid

_BAND = 0.26  # the height over which the rows of one class are spread, beyond 0 or 1
_CLEAR = 0.04  # between that band and the curve's end
_LEAST_REACH = 5.0  # of the scores' axis, so that the whole sigmoid shows
_GREATEST_REACH = 40.0
_EDGE = 5  # pixels from the plot's edge, at which rows that are further out are drawn


class Scores(ClassFigure):
    """The sigmoid stands still, and descent pulls the classes apart beneath it."""

    panel = "fit"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.classifier is not None and solution.classifier.dataset.x.shape[1] > 2

    def heading(self) -> str:
        return _("Each row by its score")

    def axes(self) -> Axes:
        """Round the exact fit's scores, so that the axis stays put while the rate is dragged."""
        fit = self.objective.best_fit if self.objective.has_minimum else self.run.fit(-1)
        sizes = np.nan_to_num(np.abs(self.scores(self.training.design, fit)))
        reach = 1.08 * float(np.clip(np.quantile(sizes, 0.97), _LEAST_REACH, _GREATEST_REACH))
        beyond = _BAND + 2 * _CLEAR
        y = Axis(-beyond, 1 + beyond, f"P({self.class_in_words(1)})", unit=0.5)
        return Axes(Axis(-reach, reach, _("score z")), y, grid=False)

    def backdrop_key(self) -> object:
        return self.column_name, *self.class_names

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        middle = canvas.px(0, 0)[0]
        for edge, ground in zip((canvas.left, canvas.right), theme.class_grounds, strict=True):
            canvas.rectangle((middle, canvas.top), (edge, canvas.bottom), translucent(ground, 0.36))
        scores = np.linspace(canvas.x.low, canvas.x.high, 300)
        canvas.curve(canvas.px(scores, sigmoid(scores)), theme.muted, 1.8)
        canvas.line((middle, canvas.top), (middle, canvas.bottom), theme.ink, 1.2, DASHED)
        canvas.label(_("decision boundary"), [canvas.px(0, 0.3) + np.array([5, 0])], theme.ink, (0, 0.5))
        self.draw_key(canvas)

    def _pixels(self, canvas: Canvas, rows: LabelledRows, fit: Array, lane: int = 0, lanes: int = 1) -> Array:
        """Each row keeps a height of its own in its class's band, or in one lane of it, so that few hide each other."""
        within = np.arange(len(rows.y)) * 0.618034 % 1  # the golden ratio spreads any number of them evenly
        depth = _CLEAR + _BAND * (lane + (within if lanes == 1 else 0.25 + within / 2)) / lanes
        points = canvas.px(self.scores(rows.design, fit), np.where(rows.y, 1 + depth, -depth))
        if self.zoom_of(self.panel) is None:
            points[:, 0] = points[:, 0].clip(canvas.left + _EDGE, canvas.right - _EDGE)
        return points

    def draw_step(self, canvas: Canvas, step: int) -> None:
        if self.shows("line") and len(self.solution.shown) > 1:
            self._draw_race(canvas, step)
            return
        fit = self.subject(step)
        if fit is None or not self.shows("data"):
            return
        points = self._pixels(canvas, self.training, fit)
        self.draw_points(canvas, points, self._pixels(canvas, self.test, fit))
        if self.shows("mistakes"):
            self.ring_mistakes(canvas, points, fit)
        self._own_up_to_edges(canvas, points)

    def _draw_race(self, canvas: Canvas, step: int) -> None:
        shown = sorted(self.solution.shown)
        for lane, index in enumerate(shown):
            points = self._pixels(canvas, self.training, self.fit_at(index, step), lane, len(shown))
            for label, shape in enumerate(CLASS_MARKERS):
                own = points[self.training.y == label]
                canvas.scatter(own, canvas.theme.run(index), 0.7 * self.point_size, shape, 0.6)
        self._own_up_to_edges(canvas, points)

    def _own_up_to_edges(self, canvas: Canvas, points: Array) -> None:
        """Count the rows that are drawn at an edge, though they lie beyond it."""
        y = canvas.px(0, 0.5)[1]
        for anchor, edge in enumerate((canvas.left + _EDGE, canvas.right - _EDGE)):
            if count := int((points[:, 0] == edge).sum()):
                further = _("{count:,} further out").format(count=count)
                canvas.label(further, [(edge, y)], canvas.theme.muted, (anchor, 0.5))
