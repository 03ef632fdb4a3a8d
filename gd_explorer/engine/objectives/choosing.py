"""The one place that picks how an objective is worked out."""

from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.least_squares.factored import FactoredRows
from gd_explorer.engine.objectives.classifier import Classifier
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.objectives.row_by_row import RowByRow
from gd_explorer.engine.objectives.squared_error import LeastSquares
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.schema import Model


def regression_of(
    dataset: Dataset, model: Model, progress: Progress = unwatched, previous: Regression | None = None
) -> Regression:
    """`previous` spares reading the rows again when only the loss or the penalty differs."""
    loss = LOSSES[model.loss]
    dataset = dataset.as_given.as_classes if loss.classifies else dataset.as_given
    if previous and previous.factored.source == (dataset, model.degree, model.fixed_b):
        factored = previous.factored
    else:
        factored = FactoredRows(dataset, model.degree, model.fixed_b, progress)
    if loss.classifies:
        return Classifier(dataset, model, factored, progress)
    if loss.squares:
        return LeastSquares(dataset, model, factored)
    return RowByRow(dataset, model, factored, progress)
