"""The loss of one row, with the rows on it: by the residual beside the other losses, or by the chance of class 1."""

from functools import cached_property
from itertools import cycle

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.classifier import Classifier
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import CLASS_MARKERS, DASHED, DOTTED
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.rules.expression.tree import Expression
from gd_explorer.rules.losses import LOSSES, Loss
from gd_explorer.scene.rule_keys import filled_in

_MOST_ROWS = 2000  # that are drawn
_SAMPLES = 401  # along a curve; odd, so that one falls on a corner at zero
_BOLD = 3.0
_LEAST_TOP = 4.0  # of the log loss's axis
_MOST_TOP = 10.0  # beyond which both curves are upright


class _RowsOnLoss(Figure):
    objective: Regression

    @cached_property
    def rows(self) -> Array:
        """The indices of the rows that are drawn."""
        count = self.objective.rows
        return np.arange(count) if count <= _MOST_ROWS else np.random.default_rng(0).choice(count, _MOST_ROWS, False)

    @cached_property
    def y(self) -> Array:
        return np.asarray(self.objective.dataset.y[self.rows])

    @cached_property
    def _design(self) -> Array:
        return self.objective.design(self.objective.dataset.x[self.rows])

    @property
    def is_of_exact_fit(self) -> bool:
        """Whether the view shows the exact fit in place of the run's."""
        return self.shows("best-fit") and not self.shows("line")

    def residuals_of(self, fit: Array) -> Array:
        with np.errstate(all="ignore"):
            residuals = self._design @ fit + self.objective.fixed_b - self.y
        return np.where(np.abs(residuals) <= 1e-13 * np.abs(self.y), 0.0, residuals)  # rounding has no side

    def residuals_at(self, step: int) -> Array:
        return self.residuals_of(self.objective.best_fit if self.is_of_exact_fit else self.run.fit(self.own_step(step)))

    def first_and_best_residuals(self) -> Array:
        """(2, rows). The axes hold both, and so stay put while the rate is dragged."""
        return np.array([self.residuals_at(0), self.residuals_of(self.objective.best_fit)])

    def on_rows(self, loss: Loss, formula: Expression, residuals: Array, y: Array | float = 0.0) -> Array:
        y = np.broadcast_to(y, residuals.shape)
        return loss.on_rows(formula, residuals, y, filled_in(self.scene.model, loss.settings))

    def losses(self, residuals: Array, y: Array | float = 0.0) -> Array:
        return self.on_rows(self.objective.loss, self.objective.loss.value, residuals, y)

    @property
    def dot_size(self) -> float:
        return 4.5 if len(self.rows) <= 60 else 3.0

    @property
    def note_on_sample(self) -> str:
        if len(self.rows) == self.objective.rows:
            return ""
        return _("{shown:,} of {rows:,} points").format(shown=len(self.rows), rows=self.objective.rows)

    def draw_rows(self, canvas: Canvas, points: Array, colour: str, shape: str = "circle") -> None:
        """Each has a rim of paper, to stand out from the curve that it lies on."""
        with canvas.unclipped():
            canvas.scatter(points, canvas.theme.paper, self.dot_size + 1, shape)
            canvas.scatter(points, colour, self.dot_size, shape)

    def name_those_beyond(self, canvas: Canvas, points: Array) -> None:
        if beyond := int((~canvas.holds(points)).sum()):
            text = _("{count:,} beyond the plot").format(count=beyond)
            places = [(canvas.rect.center().x(), canvas.top + drop) for drop in range(12, 80, 18)]
            canvas.label(text, places, canvas.theme.muted)


class ResidualLoss(_RowsOnLoss):
    panel = "row-loss"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and not solution.objective.classifies

    def heading(self) -> str:
        return _("Loss of one residual")

    def subtitle(self, step: int) -> str:
        """A row pulls on the fit with the slope of its loss."""
        loss = self.objective.loss
        pulls = np.abs(self.on_rows(loss, loss.slope, self.residuals_at(step)))
        if self.note_on_sample or not 0 < pulls.sum() < np.inf:
            return self.note_on_sample
        share = number(100 * pulls.max() / pulls.sum(), 2)
        return _("the farthest point has {share}% of the pull").format(share=share)

    def axes(self) -> Axes:
        sizes = np.abs(self.first_and_best_residuals())
        reach = 1.1 * float(sizes[np.isfinite(sizes)].max(initial=0)) or 1.0
        top = float(self.losses(np.array([reach]))[0])
        x = Axis(-reach, reach, _("residual r = ŷ − y"))
        return Axes(x, Axis(0, 1, _("loss of one point")).spanning(-0.03 * top, top))

    def _compared(self) -> dict[str, Loss]:
        """One squared loss and each of the others, by their names. The model's own is among them."""
        own = self.objective.loss
        squared = own if own.squares else LOSSES["mse" if own.has_corner else "half-mse"]
        compared = {"r²" if squared.squares == 1 else "r²/2": squared}
        for loss in LOSSES.values():
            if not (loss.squares or loss.classifies):
                compared["|r|" if loss.has_corner else _(loss.title)] = loss
        return compared

    def backdrop_key(self) -> object:
        return self.scene.model.loss, self.scene.model.settings, self.chosen

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        for (name, loss), dash in zip(self._compared().items(), cycle((DASHED, (), DOTTED))):
            residuals = self._samples_of(canvas, loss)
            curve = canvas.px(residuals, self.on_rows(loss, loss.value, residuals))
            if loss is self.objective.loss:
                canvas.curve(curve, theme.run(self.chosen), _BOLD)
                canvas.label_along(name, curve, theme.run(self.chosen), 0.95)
            else:
                canvas.curve(curve, theme.muted, 1.3, dash)
                canvas.label_along(name, curve, theme.muted, 0.95)

    def _samples_of(self, canvas: Canvas, loss: Loss) -> Array:
        """Residuals across the view, with more where this loss is still within it."""
        across = np.linspace(canvas.x.low, canvas.x.high, _SAMPLES)
        outward = max(-canvas.x.low, canvas.x.high) * np.geomspace(1e-6, 1, 120)
        seen = outward[self.on_rows(loss, loss.value, outward) <= 2 * canvas.y.high]
        return np.union1d(across, seen.max(initial=0) * np.linspace(-1, 1, _SAMPLES))

    def draw_step(self, canvas: Canvas, step: int) -> None:
        residuals = self.residuals_at(step)
        points = canvas.px(residuals, self.losses(residuals))
        self.draw_rows(canvas, points, canvas.theme.data)
        self.name_those_beyond(canvas, points)
        farthest = int(np.abs(residuals).argmax())
        loss = self.objective.loss
        slope = float(self.on_rows(loss, loss.slope, residuals)[farthest])
        if slope and canvas.holds(points[farthest]):
            inward = -np.sign(residuals[farthest])
            x, y = points[farthest]
            places = [(x + inward * across, y + down) for across in (12, 30) for down in (-12, 0, -28, 24, 48)]
            text = _("slope {value}").format(value=number(slope, 3))
            canvas.label(text, places, canvas.theme.ink, (0 if inward > 0 else 1, 0.5))

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        residual = np.array([canvas.value(pointer.position)[0]])
        values = {name: self.on_rows(loss, loss.value, residual)[0] for name, loss in self._compared().items()}
        return ",  ".join(f"{name} = {number(value, 3)}" for name, value in {"r": residual[0], **values}.items())


class LogLoss(_RowsOnLoss):
    panel = "row-loss"
    objective: Classifier

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.objective.classifies

    def heading(self) -> str:
        return _("Log loss of one point")

    def subtitle(self, step: int) -> str:
        return self.note_on_sample

    def axes(self) -> Axes:
        worst = float(np.nanmax(self.losses(self.first_and_best_residuals(), self.y), initial=0))
        top = min(max(1.1 * worst, _LEAST_TOP), _MOST_TOP)
        label = _("predicted probability ŷ of {name}").format(name=self._names[1])
        return Axes(Axis(-0.02, 1.02, label), Axis(-0.03 * top, top, _("loss of one point")))

    @property
    def _names(self) -> list[str]:
        return [f"{self.objective.dataset.y_name} = {name}" for name in self.objective.class_names]

    def backdrop_key(self) -> object:
        return self._names

    def draw_backdrop(self, canvas: Canvas) -> None:
        scores = np.linspace(-2 * _MOST_TOP, 2 * _MOST_TOP, _SAMPLES)
        for label, formula in enumerate(("−log(1 − ŷ)", "−log ŷ")):
            colour = canvas.theme.classes[label]
            curve = canvas.px(sigmoid(scores), self.losses(scores - label, label))
            canvas.curve(curve, colour, 2.2)
            canvas.label_along(f"{self._names[label]}:  {formula}", curve, colour, 0.25 if label else 0.75)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        residuals = self.residuals_at(step)
        points = canvas.px(sigmoid(residuals + self.y), self.losses(residuals, self.y))
        for label, shape in enumerate(CLASS_MARKERS):
            self.draw_rows(canvas, points[self.y == label], canvas.theme.classes[label], shape)
        self.name_those_beyond(canvas, points)

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        chance = float(np.clip(canvas.value(pointer.position)[0], 0.001, 0.999))
        values = {"ŷ": chance, "−log ŷ": -np.log(chance), "−log(1 − ŷ)": -np.log1p(-chance)}
        return ",  ".join(f"{name} = {number(value, 3)}" for name, value in values.items())
