"""Figures whose x axis is a setting of the model: the degree or λ. A click or a drag sets it."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from gd_explorer.analysis.generalization import fits_at_penalties, highest_degree, penalties_for, swept_penalty
from gd_explorer.analysis.model_changes import with_degree, with_penalty
from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_to
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Pointer, Study
from gd_explorer.figures.handles import AreaHandle, Handle
from gd_explorer.plotting.axes import Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import translucent
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.terms import term_count

_MOST_FOR_CLASSES = 10  # degrees; beyond, the classes are all but separable and each fit takes long
_MOST_SWEPT_WEIGHTS = 65  # of products of several features: degree 10 of two


class SettingSweep(Figure, ABC):
    moves = False
    zoomable = False
    objective: Regression

    @cached_property
    @abstractmethod
    def settings(self) -> Array:
        """The values along the x axis."""

    @abstractmethod
    def setting_axis(self) -> Axis: ...

    @abstractmethod
    def named(self, setting: float) -> str:
        """A setting in words."""

    @abstractmethod
    def draw_current(self, canvas: Canvas, top: float) -> None:
        """Mark the current setting, from the pixel `top` down."""

    @abstractmethod
    def choosing(self, canvas: Canvas, position: Array) -> Changes:
        """The changes that choose the setting at this pixel."""

    def nearest(self, canvas: Canvas, position: Array) -> int:
        """The index of the setting nearest to a pixel."""
        return int(np.abs(canvas.px(self.settings, canvas.y.low)[:, 0] - position[0]).argmin())

    def backdrop_key(self) -> object:
        return self.objective, self.view.data_sets, self.view.redraw_x, self.view.notation, self.chosen

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        return None if pointer.secondary else self.choosing(canvas, pointer.position)

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        return [AreaHandle(lambda press, pointer: self.choosing(canvas, pointer))]


def unbroken(text: str) -> str:
    """The text with no-break spaces, so that a subtitle does not wrap between a name and its number."""
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def top_degree(objective: Regression, reach: float = 0.0) -> int:
    """The highest degree that can be fitted to these rows, and to x within ±reach."""
    extents = objective.dataset.extent[:-1]
    rows = objective.dataset.all_rows
    allowed = min(highest_degree(size, rows) for size in (*(max(-low, high) for low, high in extents), reach))
    if objective.classifies:
        allowed = min(allowed, _MOST_FOR_CLASSES)
    if len(extents) > 1:
        most_weights = min(_MOST_SWEPT_WEIGHTS, limits.CELLS // rows)
        allowed = max(degree for degree in range(allowed + 1) if term_count(len(extents), degree) <= most_weights)
    return max(allowed, objective.model.degree)


class DegreeSweep(SettingSweep):
    @classmethod
    def applies(cls, solution: Solution) -> bool:
        regression = solution.regression
        return regression is not None and (regression.dataset.x.shape[1] == 1 or top_degree(regression) > 1)

    def degrees(self, top: int) -> Array:
        """The degrees up to the one that passes through every point, or to the current one if that is higher."""
        if self.objective.has_intercept:
            first = 0
            through_all = self.objective.rows - 1
        else:
            first = 1
            through_all = self.objective.rows
        features = self.objective.dataset.x.shape[1]
        enough = (degree for degree in range(2, top) if term_count(features, degree) >= through_all)
        last = next(enough, top)
        return np.arange(first, max(last, self.scene.model.degree) + 1)

    @property
    def current(self) -> int:
        """The index of the model's own degree in `settings`."""
        return self.scene.model.degree - int(self.settings[0])

    def setting_axis(self) -> Axis:
        return Axis(self.settings[0] - 0.6, self.settings[-1] + 0.6, _("degree"), unit=1)

    def named(self, setting: float) -> str:
        return _("degree {degree}").format(degree=int(setting))

    def draw_current(self, canvas: Canvas, top: float) -> None:
        left, right = canvas.px(self.scene.model.degree + np.array([-0.5, 0.5]), canvas.y.low)[:, 0]
        canvas.rectangle((left, top), (right, canvas.bottom), translucent(canvas.theme.run(self.chosen), 0.14))

    def choosing(self, canvas: Canvas, position: Array) -> Changes:
        return with_degree(self.solution, int(self.settings[self.nearest(canvas, position)]))


class PenaltySweep(SettingSweep):
    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and bool(solution.regression.basis.std.any())

    @cached_property
    def settings(self) -> Array:
        return np.array(penalties_for(self.objective))

    @property
    def key(self) -> str:
        return swept_penalty(self.scene.model)

    @property
    def strength(self) -> float:
        """The scene's own λ."""
        return self.scene.model.penalties.get(self.key, 0.0)

    @property
    def symbol(self) -> str:
        return self.scene.model.penalty_symbol(self.key).text

    def setting_axis(self) -> Axis:
        label = _("{symbol} of the L1 penalty (log scale)") if self.key == "l1" else _("λ (log scale)")
        return Axis(self.settings[0], self.settings[-1], label.format(symbol=self.symbol), "log")

    def named(self, setting: float) -> str:
        return f"{self.symbol} = {number(setting, 2)}"

    def draw_current(self, canvas: Canvas, top: float) -> None:
        if self.strength:
            colour = canvas.theme.run(self.chosen)
            x = canvas.px(self.strength, canvas.y.low)[0]
            canvas.rectangle((x - 4, top), (x + 4, canvas.bottom), translucent(colour, 0.14))
            canvas.line((x, top), (x, canvas.bottom), colour, 1.2)
            canvas.inked.append(np.array([[x, top, x, canvas.bottom]]))

    def draw_no_penalty(self, canvas: Canvas) -> None:
        """A log axis has no place for zero, so an arrow points towards it."""
        if not self.strength:
            places = [(canvas.left + 2, canvas.bottom - rise) for rise in range(12, int(canvas.rect.height()), 18)]
            canvas.label("← " + self.named(0), places, canvas.theme.run(self.chosen), (0, 0.5))

    def choosing(self, canvas: Canvas, position: Array) -> Changes:
        strength = np.clip(canvas.value(position)[0], self.settings[0], self.settings[-1])
        return with_penalty(self.solution, round_to(strength, 2), self.key)


class PenalizedFits(PenaltySweep):
    """A figure of the exact fit at each λ. Least squares gives them at once, and any other loss as a study."""

    result: tuple[Array, Array] | None

    def study(self) -> Study | None:
        if self.objective.is_quadratic:
            return None
        model = self.scene.model.with_penalty(self.key, 1.0)  # so that choosing another λ keeps the study
        return Study(fits_at_penalties, (self.objective.dataset, model, tuple(self.settings.tolist())))

    @cached_property
    def fits_and_weights(self) -> tuple[Array, Array]:
        """(settings, parameters) coefficients, and (settings, weights) in the data's units."""
        return self.result or self.objective.exact(self.scene.model, self.settings)
