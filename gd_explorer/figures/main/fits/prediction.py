"""What the fit on show predicts at one x."""

from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.main.fits.fit_parts import earlier_steps
from gd_explorer.plotting.theme import Theme


class PredictedValue(NamedTuple):
    y: float  # for classes, the probability of the second
    colour: str  # of the line that it is read from


def predicted_at(figure: Figure, x: float, step: int, theme: Theme) -> PredictedValue | None:
    """The value on the chosen run's line, or else on the exact fit. None if the figure shows neither."""
    regression = figure.solution.regression
    if regression is None or figure.panel != "fit" or regression.dataset.x.shape[1] != 1:
        return None
    if figure.shows("line") and not figure.scene.run.hidden:
        fit = figure.run.fit(figure.own_step(step))
        colour = theme.run(figure.chosen)
    elif figure.shows("best-fit") and regression.has_minimum:
        fit = regression.best_fit
        colour = theme.best
    else:
        return None
    return PredictedValue(float(_heights(figure, fit, np.array([x]))[0]), colour)


def lines_over(figure: Figure, x: Array, step: int) -> list[Array]:
    """The heights of the fit's lines at these x: the exact one, each run's first, present and last, and the trail."""
    solution = figure.solution
    regression = solution.regression
    assert regression
    fits = [regression.best_fit] if figure.shows("best-fit") and regression.has_minimum else []
    for index in solution.shown if figure.shows("line") else ():
        fits += [solution.runs[index].fit(own) for own in (0, solution.step_of(index, step), -1)]
    if figure.shows("earlier") and len(solution.shown) == 1 and figure.own_step(step) > 0:
        fits += list(figure.run.fit(earlier_steps(figure.own_step(step))))
    with np.errstate(all="ignore"):
        return [_heights(figure, fit, x) for fit in fits]


def _heights(figure: Figure, fit: Array, x: Array) -> Array:
    regression = figure.solution.regression
    assert regression
    classifier = figure.solution.classifier
    predict = classifier.probability if classifier else regression.predict
    return predict(fit, x[:, None])
