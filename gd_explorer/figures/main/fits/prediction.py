"""What the fit on show predicts at one x."""

from typing import NamedTuple

import numpy as np

from gd_explorer.figures.figure import Figure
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
    classifier = figure.solution.classifier
    predict = classifier.probability if classifier else regression.predict
    return PredictedValue(float(predict(fit, np.array([[x]]))[0]), colour)
