"""Two classes along one feature: the curve of their probability, and the threshold at which it passes one half."""

from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.handles import PointHandle
from gd_explorer.figures.main.fits.editable_classes import EditableClasses
from gd_explorer.figures.main.fits.fit_handles import StartingLine, sigmoid_handles
from gd_explorer.figures.main.fits.fit_parts import accuracy_text, shows_classes
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, DOTTED, PATH_WIDTH, translucent
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.scene.example_names import shown_name

_SAMPLES = 600  # along a curve
_MOST_NAMED = 2  # thresholds
_MOST_RESIDUALS = 300


class Sigmoid(EditableClasses):
    """It also serves for a least-squares line that is read as a classifier, to show why that is none."""

    panel = "fit"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        regression = solution.regression
        return regression is not None and regression.dataset.x.shape[1] == 1 and shows_classes(solution)

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self._is_logistic = solution.classifier is not None
        # x across the plot, and its design
        self._grids: WeakKeyDictionary[Canvas, tuple[Array, Array]] = WeakKeyDictionary()

    def scores(self, design: Array, fit: Array) -> Array:
        """How far each row is on the second class's side."""
        return super().scores(design, fit) - (0.0 if self._is_logistic else 0.5)

    def heights(self, design: Array, fit: Array) -> Array:
        """What a fit predicts at each row of a design."""
        scores = self.scores(design, fit)
        return sigmoid(scores) if self._is_logistic else scores + 0.5

    def accuracy_in_words(self, fit: Array) -> list[str]:
        if self._is_logistic:
            return super().accuracy_in_words(fit)
        right = (self.scores(self.objective.design(self.dataset.x), fit) >= 0) == self.dataset.y
        return [accuracy_text(float(right.mean()))]

    def chance_in_words(self, x: Array, fit: Array) -> str:
        return super().chance_in_words(x, fit) if self._is_logistic else ""

    def axes(self) -> Axes:
        x = around(self.dataset.extent[0], shown_name(self.dataset.x_names[0]))
        if self._is_logistic:
            return Axes(x, Axis(-0.095, 1.095, f"P({self.class_in_words(1)})"), grid=False)
        return Axes(x, Axis(-0.4, 1.4, shown_name(self.dataset.y_name)), grid=False)

    def spots(self, x: Array, y: Array) -> tuple[Array, Array]:
        return x[:, 0], y

    def row_at(self, across: float, up: float, label: float) -> tuple[tuple[float, ...], float]:
        return (across,), float(up >= 0.5)

    def start_handles(self, canvas: Canvas) -> list[PointHandle]:
        return sigmoid_handles(self, canvas) if self._is_logistic else StartingLine(self, canvas).point_handles()

    def backdrop_key(self) -> object:
        return None

    def _grid(self, canvas: Canvas) -> tuple[Array, Array]:
        if canvas not in self._grids:
            x = np.linspace(canvas.x.low, canvas.x.high, _SAMPLES)
            self._grids[canvas] = x, self.objective.design(x[:, None])
        return self._grids[canvas]

    def line_of(self, canvas: Canvas, fit: Array) -> Array:
        x, design = self._grid(canvas)
        return canvas.px(x, self.heights(design, fit))

    def thresholds(self, canvas: Canvas, fit: Array) -> Array:
        """The x in view at which a fit changes its mind."""
        x, design = self._grid(canvas)
        scores = self.scores(design, fit)
        before = np.flatnonzero(np.diff(scores >= 0))
        with np.errstate(all="ignore"):
            found = x[before] + (x[1] - x[0]) * scores[before] / (scores[before] - scores[before + 1])
        return np.asarray(found[np.isfinite(found)])

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        fit = self.subject(step)
        colour = theme.run(self.chosen) if self.shows("line") else theme.best
        if fit is not None:
            self._shade_sides(canvas, fit)
        with canvas.as_ground():
            for height, dash in ((0.0, ()), (0.5, DOTTED), (1.0, ())):
                y = canvas.px(0, height)[1]
                canvas.line((canvas.left, y), (canvas.right, y), theme.muted if dash else theme.rule, 1.0, dash)
        if fit is not None and self.shows("residuals"):
            self._draw_residuals(canvas, fit, colour)
        if self.shows("line"):
            self.draw_past_and_future(canvas, step)
        self.draw_exact_fit(canvas)
        if self.shows("line"):
            for index in self.solution.shown:
                self._draw_run(canvas, index, self.fit_at(index, step))
        if self.shows("data"):
            self.draw_rows(canvas, fit, step)
        if fit is not None:
            self._draw_thresholds(canvas, fit, colour)

    def _shade_sides(self, canvas: Canvas, fit: Array) -> None:
        """Tint each stretch of x with the class that is predicted there."""
        scores = self.scores(self._grid(canvas)[1], fit)
        if not (scores.any() and np.isfinite(scores).all()):
            return
        theme = canvas.theme
        edges = [canvas.left, *canvas.px(self.thresholds(canvas, fit), 0)[:, 0].tolist(), canvas.right]
        for label, (left, right) in enumerate(pairwise(edges), start=int(scores[0] >= 0)):
            fill = translucent(theme.class_grounds[label % 2], 0.36)
            canvas.rectangle((left, canvas.top), (right, canvas.bottom), fill)

    def _draw_residuals(self, canvas: Canvas, fit: Array, colour: str) -> None:
        x, y, design = (column[:_MOST_RESIDUALS] for column in self.training)
        feet = canvas.px(x[:, 0], self.heights(design, fit))
        canvas.segments(canvas.px(x[:, 0], y), feet, translucent(colour, 0.55), 1.2)

    def _draw_run(self, canvas: Canvas, index: int, fit: Array) -> None:
        theme = canvas.theme
        curve = self.line_of(canvas, fit)
        canvas.curve(curve, theme.run(index), PATH_WIDTH + 0.4, theme.dash(index))
        if not self.alone:
            spot = curve[round(_SAMPLES * (0.6 + 0.03 * index))]
            canvas.marker(spot, theme.run(index), 4.5, theme.marker(index), theme.paper)

    def _draw_thresholds(self, canvas: Canvas, fit: Array, colour: str) -> None:
        theme = canvas.theme
        thresholds = self.thresholds(canvas, fit)
        for threshold in thresholds.tolist():
            x, y = canvas.px(threshold, 0.5)
            canvas.line((x, canvas.top), (x, canvas.bottom), theme.ink, 1.2, DASHED)
            canvas.marker((x, y), theme.paper, 4.5, edge=colour)
            if len(thresholds) <= _MOST_NAMED:
                # The curve leaves one side free below the crossing, and the other above it.
                step = 1e-6 * (canvas.x.high - canvas.x.low)
                before, after = self.scores(self.objective.design(threshold + np.array([[-step], [step]])), fit)
                down = LINE if after > before else -LINE
                text = _("threshold {value}").format(value=number(threshold, 3, zeros=True))
                if not canvas.label(text, [(x + 6, y + down)], theme.ink, (0, 0.5)):
                    canvas.label(text, [(x - 6, y - down)], theme.ink, (1, 0.5))
