"""Linear regression by gradient descent, with scikit-learn's conventions and no need of scikit-learn."""

import inspect
import warnings
from typing import Any, Self

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import split
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.schema import Model, Run


class ConvergenceWarning(UserWarning):
    """Descent ended away from the minimum. The message says why, and what to change."""


class NotFittedError(InputError, AttributeError):
    """The model was used before `fit`."""


class LinearRegression:
    """Minimizes the mean squared error plus `l2`·Σw², starting from zero.

    >>> model = LinearRegression().fit([[1], [2], [3]], [5, 7, 9])
    >>> model.predict([[10]]).round(9).tolist()
    [23.0]

    The settings are a run's keys. `learning_rate=None` picks a rate that suits the data, and `tolerance=None` goes on
    until only rounding is left. A flat X is one feature. When y is a column, so are the predictions.

    After `fit`: `coef_`, `intercept_`, `n_iter_`, `n_features_in_`, `feature_names_in_` (for a data frame),
    `learning_rate_`, `verdict_`, and every step from the start in `coef_path_`, `intercept_path_` and `loss_path_`.
    """

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        l2: float = 0.0,
        optimizer: str = "gd",
        learning_rate: float | None = None,
        schedule: str = "constant",
        batch_size: int = 0,
        scaling: str = "whiten",
        max_steps: int = 10_000,
        tolerance: float | None = None,
        seed: int = 0,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.l2 = l2
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.schedule = schedule
        self.batch_size = batch_size
        self.scaling = scaling
        self.max_steps = max_steps
        self.tolerance = tolerance
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x = _rows(X)
        target = _target(y, len(x))
        run = self._descend(x, target.ravel())
        self.coef_path_ = run.w
        self.intercept_path_ = run.b
        self.loss_path_ = run.loss
        self.coef_: Array = run.w[-1].copy() if target.ndim == 1 else run.w[-1:].copy()
        self.intercept_: float | Array = float(run.b[-1]) if target.ndim == 1 else run.b[-1:].copy()
        self.n_iter_ = run.steps
        self.n_features_in_ = x.shape[1]
        self.learning_rate_ = run.spec.learning_rate
        self.verdict_ = run.verdict
        vars(self).pop("feature_names_in_", None)
        names = _column_names(X)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        if run.verdict != "converged":
            message = _("LinearRegression did not converge (η is learning_rate). {explanation}")
            warnings.warn(message.format(explanation=run.explanation), ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Array:
        if not hasattr(self, "coef_"):
            raise NotFittedError(_("This LinearRegression is not fitted yet. Call fit(X, y) first."))
        x = _rows(X)
        given = _column_names(X)
        known = list(getattr(self, "feature_names_in_", ()))
        if given and known and given != known:
            message = _("X has the columns {given}, but the model was fitted on {known}, in that order.")
            raise InputError(message.format(given=given, known=known))
        if x.shape[1] != self.n_features_in_:
            message = _("X has {given} features, but LinearRegression is expecting {known} features as input.")
            raise InputError(message.format(given=x.shape[1], known=self.n_features_in_))
        return np.asarray(x @ self.coef_.T + self.intercept_)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R². For a constant y it is 1 if the predictions are right and 0 otherwise, as in scikit-learn."""
        predicted = self.predict(X).ravel()
        actual = _target(y, len(predicted)).ravel()
        if not np.ptp(actual):
            return float(np.allclose(predicted, actual, rtol=1e-12, atol=0))
        with np.errstate(over="ignore"):
            return float(1 - np.mean((actual - predicted) ** 2) / actual.var())

    def _descend(self, x: Array, y: Array) -> SolvedRun:
        keys = plain({key: value for key, value in self.get_params().items() if value is not None})
        intercept = keys.pop("fit_intercept", None)
        if not isinstance(intercept, bool):
            raise InputError(_("fit_intercept must be True or False."))
        model = convert({"l2": keys.pop("l2", 0.0), "fixed_b": None if intercept else 0.0}, Model)
        spec = convert(keys, Run)
        if spec.max_steps * (x.shape[1] + 1) > limits.RECORDED:
            message = _("max_steps × parameters may be at most {limit:,}. Lower max_steps.")
            raise InputError(message.format(limit=limits.RECORDED))
        objective = regression_of(split(x, y, (), "y", 0.0, 0), model)
        if self.learning_rate is None:
            spec = replace(spec, learning_rate=_suitable_rate(objective, spec))
        if self.tolerance is None:  # the engine's own test stops at six digits, which is enough only for a picture
            spec = replace(spec, tolerance=1e-30 * objective.spread or 1e-300)
        return SolvedRun.of(descend(objective, spec))

    # What scikit-learn's clone, pipelines and searches ask of an estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        unknown = params.keys() - self.get_params().keys()
        if unknown:
            message = _("LinearRegression has no parameter {name}. It has: {known}.")
            raise InputError(message.format(name=min(unknown), known=", ".join(self.get_params())))
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (f"{key}={value!r}" for key, value in self.get_params().items() if value != defaults[key].default)
        return f"{type(self).__name__}({', '.join(changed)})"


def _suitable_rate(objective: Regression, spec: Run) -> float:
    """In a round bowl, plain descent at this rate halves the distance at each step."""
    unmoved = descend(objective, replace(spec, max_steps=0))
    limit = unmoved.settling_limit
    if unmoved.optimizer.sizes_own_steps:
        return 1.0
    if limit is None:  # an adaptive step is about as long as the rate, so it follows the size of y
        return 0.1 * float(np.sqrt(unmoved.loss[0])) or 1.0
    if unmoved.optimizer.own_limit:
        return limit / 2
    if not np.isfinite(limit):  # the loss is flat
        return 1.0
    if unmoved.batches:  # a small batch can be steeper than all the rows together, by about the number of parameters
        limit *= spec.batch_size / (spec.batch_size + objective.parameters)
    return limit / 4


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
            array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError, np.exceptions.ComplexWarning) as error:
        message = _("{name} must be a dense table of real numbers, with rows of equal length: {error}")
        raise InputError(message.format(name=name, error=error)) from None
    if array.ndim not in (1, 2) or not array.size:
        message = _("{name} must have one or two dimensions and at least one value, but its shape is {shape}.")
        raise InputError(message.format(name=name, shape=array.shape))
    finite = np.isfinite(array)
    if not finite.all():
        message = _("{name} has NaN or infinity, first in row {row} (counted from 0). Drop or fill those rows.")
        raise InputError(message.format(name=name, row=np.argwhere(~finite)[0, 0]))
    return array


def _rows(values: ArrayLike) -> Array:
    x = _numbers(values, "X")
    return x.reshape(len(x), -1)


def _target(values: ArrayLike, rows: int) -> Array:
    y = _numbers(values, "y")
    if y.size != len(y):
        raise InputError(_("y must be flat or one column, but its shape is {shape}.").format(shape=y.shape))
    if len(y) != rows:
        raise InputError(_("X has {x:,} rows but y has {y:,}.").format(x=rows, y=len(y)))
    return y


def _column_names(table: ArrayLike) -> list[str]:
    names = list(getattr(table, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []
