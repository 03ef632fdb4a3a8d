"""Linear regression by gradient descent, with scikit-learn's conventions and no need of scikit-learn."""

import inspect
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Self

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.showing import ShowsItself
from gd_explorer.engine import solving
from gd_explorer.engine.dataset import Dataset, check_magnitude
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.descent import before_first_step, descend
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.array_likes import names_of, require_finite
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.schema import Model, Points, Run, Scene
from gd_explorer.scene.validation import scene_from

_BLOCK = 2048  # rows that stay in the processor's cache
_KEPT_CELLS = 2_000_000  # of X. A model that was fitted on more is not made heavy by keeping them


class ConvergenceWarning(UserWarning):
    """Descent ended away from the minimum. The message says why, and what to change."""


class NotFittedError(InputError, AttributeError):
    """The model was used before `fit`."""


class NotNumbersError(InputError, TypeError):
    """X or y holds something other than real numbers."""


class LinearRegression(ShowsItself):
    """Minimizes the mean squared error plus `l2`·Σw², starting from zero.

    >>> model = LinearRegression().fit([[1], [2], [3]], [5, 7, 9])
    >>> model.predict([[10]]).round(9).tolist()
    [23.0]

    The settings are a run's keys. `learning_rate=None` picks a rate that suits the data, and `tolerance=None` goes on
    until only rounding is left. A flat list or a series is one feature. When y is a column, so are the predictions.

    After `fit`: `coef_`, `intercept_`, `n_features_in_` and `feature_names_in_` (for a data frame). The descent is in
    `n_iter_`, `learning_rate_`, `verdict_`, `coef_path_`, `intercept_path_` and `loss_path_`; if y has several
    columns, each of these is a list. A fitted model goes wherever a scene does, such as to `show` and `export`.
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
        """Descend on X, which is (rows, features). Warns with ConvergenceWarning if that ends away from the minimum."""
        x = _rows(X, may_be_flat=not isinstance(X, np.ndarray))  # scikit-learn's checks demand that refusal
        x = _copy_by_columns(x)  # as the engine reads it. The caller may go on to change X
        target = _target(y, len(x))
        targets = target.reshape(len(x), -1).T.copy()
        model, spec = self._settings(features=x.shape[1])
        runs = [self._descend(x, column, model, spec) for column in targets]
        coef = np.array([run.w[-1] for run in runs])
        intercept = np.array([run.b[-1] for run in runs])
        self.coef_: Array = coef[0] if target.ndim == 1 else coef
        self.intercept_: float | Array = float(intercept[0]) if target.ndim == 1 else intercept
        self.coef_path_ = _lone_or_all([run.w for run in runs])
        self.intercept_path_ = _lone_or_all([run.b for run in runs])
        self.loss_path_ = _lone_or_all([run.loss for run in runs])
        self.n_iter_ = _lone_or_all([run.steps for run in runs])
        self.learning_rate_ = _lone_or_all([run.spec.learning_rate for run in runs])
        self.verdict_ = _lone_or_all([run.verdict for run in runs])
        self.n_features_in_ = x.shape[1]
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, dtype=object)
        self._model = model
        self._specs = [run.spec for run in runs]
        self._rows = (x, targets) if x.size <= _KEPT_CELLS else None
        self._names = (names_of(X), names_of(y))
        for run in runs:
            if run.verdict != "converged":
                message = _("LinearRegression did not converge (η is learning_rate). {explanation}")
                warnings.warn(message.format(explanation=run.explanation), ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """ŷ for each row of X."""
        self._require_fitted()
        x = _rows(X, may_be_flat=self.n_features_in_ == 1)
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
        """R², or its mean over the columns of y."""
        predicted = self.predict(X)
        rows = len(predicted)
        predicted = predicted.reshape(rows, -1).T
        actual = _target(y, rows).reshape(rows, -1).T
        if len(actual) != len(predicted):
            message = _("y has {given} columns, but the model was fitted on {known}.")
            raise InputError(message.format(given=len(actual), known=len(predicted)))
        return float(np.mean(list(map(_r2, predicted, actual))))

    def solution(self, target: int = 0) -> Solution:
        """The fit as a solved scene. `target` chooses among several columns of y."""
        self._require_fitted()
        if self._rows is None:
            message = _("The model keeps its rows only if X has at most {limit:,} numbers. Use Points(X, y) instead.")
            raise InputError(message.format(limit=_KEPT_CELLS))
        x, targets = self._rows
        x_names, y_names = self._names
        points = Points(x, targets[target], x_names, y_names[target] if y_names else "y")  # type: ignore[arg-type]
        return solving.solve(scene_from(plain(Scene(points, self._model, (self._specs[target],)))))

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        if not hasattr(self, "coef_"):
            return {"text/plain": repr(self)}
        return super()._repr_mimebundle_(include, exclude)

    def _require_fitted(self) -> None:
        if hasattr(self, "coef_"):
            return
        kind: type[NotFittedError] = NotFittedError
        if theirs := sys.modules.get("sklearn.exceptions"):  # whoever catches scikit-learn's own has imported it
            kind = type(kind.__name__, (kind, theirs.NotFittedError), {})
        raise kind(_("This LinearRegression is not fitted yet. Call fit(X, y) first."))

    def _settings(self, features: int) -> tuple[Model, Run]:
        keys = plain({key: value for key, value in self.get_params().items() if value is not None})
        intercept = keys.pop("fit_intercept", None)
        if not isinstance(intercept, bool):
            raise InputError(_("fit_intercept must be True or False."))
        model = convert({"l2": keys.pop("l2", 0.0), "fixed_b": None if intercept else 0.0}, Model)
        spec = convert(keys, Run)
        if spec.max_steps * (features + 1) > limits.RECORDED:
            message = _("max_steps × parameters may be at most {limit:,}. Lower max_steps.")
            raise InputError(message.format(limit=limits.RECORDED))
        return model, spec

    def _descend(self, x: Array, y: Array, model: Model, spec: Run) -> SolvedRun:
        check_magnitude(y)  # the basis checks x
        objective = regression_of(Dataset(x, y, x[:0], y[:0], x_names=(), y_name="y"), model)
        if self.learning_rate is None:
            spec = replace(spec, learning_rate=_suitable_rate(objective, spec))
        if self.tolerance is None:  # the engine's own test stops at six digits, which is enough only for a picture
            spec = replace(spec, tolerance=1e-30 * objective.spread or 1e-300)
        run = descend(objective, spec)
        return SolvedRun.of(run, run.steps if run.has_converged else None)  # only a cure asks how many are allowed

    # What scikit-learn's clone, pipelines and searches ask of an estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name."""
        return {name: getattr(self, name) for name in _parameters_of(type(self).__init__)}

    def set_params(self, **params: Any) -> Self:
        """Change settings for the next fit."""
        unknown = params.keys() - self.get_params().keys()
        if unknown:
            message = _("LinearRegression has no parameter {name}. It has: {known}.")
            raise InputError(message.format(name=min(unknown), known=", ".join(self.get_params())))
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("regressor", TargetTags(required=True, multi_output=True), regressor_tags=RegressorTags())

    def __repr__(self) -> str:
        defaults = _parameters_of(type(self).__init__)
        changed = (f"{key}={value!r}" for key, value in self.get_params().items() if value != defaults[key].default)
        return f"{type(self).__name__}({', '.join(changed)})"


@cache
def _parameters_of(constructor: Callable[..., None]) -> Mapping[str, inspect.Parameter]:
    """The parameters after `self`."""
    return dict(list(inspect.signature(constructor).parameters.items())[1:])


def _lone_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def _r2(predicted: Array, actual: Array) -> float:
    """For a constant y it is 1 if the predictions are right and 0 otherwise, as in scikit-learn."""
    if not np.ptp(actual):
        return float(np.allclose(predicted, actual, rtol=1e-12, atol=0))
    with np.errstate(over="ignore"):
        return float(1 - np.mean((actual - predicted) ** 2) / actual.var())


def _suitable_rate(objective: Regression, spec: Run) -> float:
    """In a round bowl, plain descent at this rate halves the distance at each step."""
    if spec.scaling == "whiten" and OPTIMIZERS[spec.optimizer].is_plain and not spec.batch_size:
        return 0.25  # whitening makes the curvature 2, so there is no need to measure it
    unmoved = before_first_step(objective, spec)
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
    """Some of the messages hold the phrases that scikit-learn's checks look for."""
    if hasattr(values, "toarray"):
        raise InputError(_("{name} is sparse, which is not supported. Pass {name}.toarray().").format(name=name))
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("Complex data not supported")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        message = _("{name} must be a dense table of real numbers, with rows of equal length: {error}")
        raise NotNumbersError(message.format(name=name, error=error)) from None
    if array.shape[1:] == (0,):
        message = _("{name} has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
        raise InputError(message.format(name=name, shape=array.shape))
    if array.ndim not in (1, 2) or not array.size:
        message = _("{name} must have one or two dimensions and at least one value, but its shape is {shape}.")
        raise InputError(message.format(name=name, shape=array.shape))
    require_finite(array, name)
    return array


def _rows(values: ArrayLike, may_be_flat: bool) -> Array:
    x = _numbers(values, "X")
    if x.ndim == 1 and not may_be_flat:
        message = _("X is flat. Reshape your data: X.reshape(-1, 1) is one feature, and X.reshape(1, -1) is one row.")
        raise InputError(message)
    return x.reshape(len(x), -1)


def _copy_by_columns(x: Array) -> Array:
    copy = np.empty(x.shape, order="F")
    for first in range(0, len(x), _BLOCK):
        copy[first : first + _BLOCK] = x[first : first + _BLOCK]
    return copy


def _target(values: ArrayLike | None, rows: int) -> Array:
    if values is None:
        raise InputError(_("y must be given: LinearRegression requires y to be passed, but the target y is None."))
    y = _numbers(values, "y")
    if len(y) != rows:
        raise InputError(_("X has {x:,} rows but y has {y:,}.").format(x=rows, y=len(y)))
    return y


def _column_names(table: ArrayLike) -> list[str]:
    return list(names_of(table)) if hasattr(table, "columns") else []
