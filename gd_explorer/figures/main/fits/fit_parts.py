"""What the pictures of a fit share, be it of numbers or of classes."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, subscript
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.theme import translucent

MOST_POINTS = 2000

_EARLIER = 5  # fading lines
_ROUNDING = 1e-13  # of the largest y: a term that adds less is written as 0


def can_threshold(solution: Solution) -> bool:
    """Whether a fit of numbers could be read as a classifier: it has one feature, and its y are 0 and 1."""
    regression = solution.regression
    if regression is None or solution.classifier or regression.dataset.x.shape[1] != 1:
        return False
    return regression.dataset.extent[-1] == (0, 1) and regression.dataset.two_values is not None


def shows_classes(solution: Solution) -> bool:
    return solution.classifier is not None or ("threshold" in solution.scene.view.layers and can_threshold(solution))


def drawn_rows(count: int) -> Array:
    """The indices of all the rows, or of so few that a frame costs the same for a million."""
    if count <= MOST_POINTS:
        return np.arange(count)
    return np.random.default_rng(0).choice(count, MOST_POINTS, replace=False)


def note_on_sample(rows: int) -> list[str]:
    """Words for the subtitle, if only some of so many rows are drawn."""
    return [_("{drawn:,} of {rows:,} rows drawn").format(drawn=MOST_POINTS, rows=rows)] if rows > MOST_POINTS else []


def accuracy_text(share: Array | float) -> str:
    return _("accuracy {share:.1%}").format(share=float(share))


def accuracy_at(solution: Solution, step: int) -> list[str]:
    """The chosen run's accuracy in words, if it classifies and has not overflowed."""
    if solution.classifier is None:
        return []
    fit = solution.run.fit(solution.own_step(step))
    return [accuracy_text(solution.classifier.accuracy(fit))] if np.isfinite(fit).all() else []


def exact_name(solution: Solution) -> str:
    if solution.scene.model.penalties:
        return _("exact fit, with the penalty")
    return _("least squares") if solution.objective.is_squared_error else _("exact fit")


def line_in_words(objective: Regression, theta: Array, digits: int = 4) -> str:
    """A fit of degree 1, such as "3.000 x − 4.000"."""
    weights, intercept = objective.w_and_b(theta)
    *x_sizes, y_size = (max(map(abs, ends)) for ends in objective.dataset.extent)
    names = [" x"] if len(weights) == 1 else [f" x{subscript(index + 1)}" for index in range(len(weights))]
    text = ""
    for value, size, name in zip([*weights.tolist(), float(intercept)], [*x_sizes, 1.0], [*names, ""], strict=True):
        if size and abs(value) * size <= _ROUNDING * y_size:
            value = 0.0
        if text:
            text += " − " if value < 0 else " + "
            value = abs(value)
        text += number(value, digits, zeros=True) + name
    return text


def earlier_steps(own: int) -> Array:
    """Steps one apart at first and then further, so that their lines never all hide under the current one."""
    stride = 1 + 2 * (own // 24)  # odd, so that a line which swings is seen on both sides
    return np.unique(np.maximum(own - stride * np.arange(1, _EARLIER + 1), 0))


def faded(colour: str, age: int) -> str:
    """The colour of the line that is so many before the current one."""
    return translucent(colour, 0.55 - 0.09 * age)
