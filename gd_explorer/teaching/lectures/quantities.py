"""The numbers that a lecture's words and tasks can name. docs/lecture-files.md lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from gd_explorer.analysis import taylor
from gd_explorer.analysis.bias_variance import Drawing, affordable, ensemble_of
from gd_explorer.analysis.generalization import errors_by_degree
from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.objectives.classifier import Classifier
from gd_explorer.engine.objectives.polynomial import CenteredForm
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.walker import Updates
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.scene.schema import Generated

Fitted = TypeVar("Fitted", bound=Regression)


@dataclass(frozen=True)
class Where:
    """What a quantity is asked of. One that does not exist there raises LookupError."""

    solution: Solution
    run: SolvedRun
    step: int  # of that run
    index: int  # of a parameter: the weights, then the intercept
    row: int  # among the training rows

    @property
    def regression(self) -> Regression:
        if not self.solution.regression:
            raise LookupError
        return self.solution.regression

    @property
    def numeric(self) -> Regression:
        """A regression whose errors are distances in y, as those of classes are not."""
        if self.regression.classifies:
            raise LookupError
        return self.regression

    @property
    def classifier(self) -> Classifier:
        if not self.solution.classifier:
            raise LookupError
        return self.solution.classifier

    @property
    def best_fit(self) -> Array:
        if not self.regression.has_minimum:
            raise LookupError
        return self.regression.best_fit

    @property
    def centered(self) -> CenteredForm:
        if not self.regression.centered:
            raise LookupError
        return self.regression.centered

    def w_and_b(self, theta: Array) -> tuple[Array, Array]:
        """There are none to show for a polynomial whose weights on powers of x, once rounded, are another curve."""
        regression = self.solution.regression
        if regression and regression.centered and regression.centered.is_needed:
            raise LookupError
        return self.run.objective.w_and_b(theta)

    @property
    def generated(self) -> Generated:
        if not isinstance(self.solution.scene.data, Generated):
            raise LookupError
        return self.solution.scene.data

    @property
    def fit(self) -> Array:
        if not self.solution.regression:
            raise LookupError
        return self.run.fit(self.step)

    @property
    def z(self) -> Array:
        return np.asarray(self.run.z[self.step])

    @property
    def best(self) -> tuple[Array, Array]:
        if not self.run.objective.has_minimum:
            raise LookupError
        return self.w_and_b(self.run.objective.optimum)

    @property
    def update(self) -> Updates:
        """The one that leaves the step."""
        return self.run.updates(self.step)


def _tested(objective: Fitted) -> Fitted:
    if not objective.has_test:
        raise LookupError
    return objective


def _threshold(at: Where, w: Array, b: Array) -> float:
    """The x at which a model of one feature predicts ½."""
    if at.regression.weights != 1 or not w[0]:
        raise LookupError
    level = 0.0 if at.regression.classifies else 0.5
    return float((level - b) / w[0])


def _probability(at: Where) -> float:
    """The chance of class 1 that the run gives one row."""
    return float(at.classifier.probability(at.fit, at.classifier.dataset.x[[at.row]])[0])


def _residuals(at: Where, fit: Array) -> Array:
    dataset = at.regression.dataset
    return np.asarray(at.regression.predict(fit, dataset.x) - dataset.y)


def _residual(at: Where) -> float:
    """What is predicted for one row, less its y."""
    if at.regression.classifies:
        return float(_probability(at) - at.regression.dataset.y[at.row])
    return float(_residuals(at, at.fit)[at.row])


def _share(at: Where, fit: Array) -> float:
    """One row's percentage of the rows' loss."""
    objective = at.regression
    losses = objective.loss.on_rows(
        objective.loss.value, _residuals(at, fit), objective.dataset.y, objective.model.settings
    )
    return float(100 * losses[at.row] / losses.sum())


def _standard_error(at: Where) -> float:
    """How far an exact weight typically falls from the true one, when the noise is drawn afresh."""
    model = at.solution.scene.model
    x = at.regression.dataset.x
    if not at.regression.is_quadratic or model.l2 or model.degree != 1 or model.fixed_b is not None:
        raise LookupError
    centered = x - x.mean(axis=0)
    scatter = centered.T @ centered
    if np.linalg.matrix_rank(scatter) < len(scatter):
        raise LookupError
    return float(at.generated.noise * np.sqrt(np.linalg.inv(scatter)[at.index, at.index]))


def _best_degree(at: Where) -> int:
    """The degree whose exact fit has the least test error, from degree 0 to 9 or the scene's own."""
    objective = _tested(at.regression)
    wanted = range(max(objective.model.degree, 9) + 1)
    degrees = tuple(degree for degree in wanted if objective.weights_at(degree) <= limits.WEIGHTS)
    if not objective.has_intercept:
        degrees = degrees[1:]
    best = errors_by_degree(objective.dataset, objective.model, degrees, unwatched).best
    assert best is not None
    return degrees[best]


def _taylor(at: Where) -> taylor.TaylorChange:
    """The change in the loss that the tangent plane promises at the edge of the view's circle, and the true change."""
    view = at.solution.scene.view
    surface = at.run.surface
    plane = at.solution.pair
    angle = taylor.downhill(surface, at.z, plane) if view.taylor_angle is None else view.taylor_angle
    return taylor.change(surface, at.z, plane, _given(view.taylor_radius), angle)


def _bias2_and_variance(at: Where) -> tuple[float, float]:
    """Over the same data sets as the view draws."""
    view = at.solution.scene.view
    model = at.solution.scene.model
    if at.regression.dataset.x.shape[1] > 1 or not at.regression.is_quadratic:
        raise LookupError
    count = affordable(at.generated, view.data_sets)
    ensemble = ensemble_of(Drawing(at.generated, count, view.redraw_x, max(model.degree, 1), model.fixed_b))
    return ensemble.bias2_and_variance(ensemble.fits(model))


def _given(value: float | None) -> float:
    if value is None:
        raise LookupError
    return value


QUANTITIES: dict[str, Callable[[Where], Any]] = {
    # The scene
    "rows": lambda at: at.regression.rows,
    "degree": lambda at: at.solution.scene.model.degree,
    "l1": lambda at: at.solution.scene.model.l1,
    "l2": lambda at: at.solution.scene.model.l2,
    "x": lambda at: at.regression.dataset.x[at.row, at.index],
    "y": lambda at: at.regression.dataset.y[at.row],
    "feature_mean": lambda at: at.regression.basis.mean[at.index],
    "feature_std": lambda at: at.regression.basis.std[at.index],
    "u": lambda at: at.centered.variable,
    # Many data sets
    "data_sets": lambda at: affordable(at.generated, at.solution.scene.view.data_sets),
    "bias2": lambda at: _bias2_and_variance(at)[0],
    "variance": lambda at: _bias2_and_variance(at)[1],
    "noise_variance": lambda at: at.generated.noise**2,
    "expected_error": lambda at: sum(_bias2_and_variance(at)) + at.generated.noise**2,
    # The exact optimum
    "best_w": lambda at: at.best[0][at.index],
    "best_b": lambda at: at.best[1],
    "best_c": lambda at: at.centered.coefficients(at.best_fit)[at.index],
    "best_loss": lambda at: at.run.objective.best_loss,
    "best_mse": lambda at: at.numeric.mse(at.best_fit),
    "best_rmse": lambda at: np.sqrt(at.numeric.mse(at.best_fit)),
    "best_test_mse": lambda at: _tested(at.numeric).test_mse(at.best_fit),
    "best_test_rmse": lambda at: np.sqrt(_tested(at.numeric).test_mse(at.best_fit)),
    "best_r2": lambda at: at.numeric.r2(at.best_fit),
    "best_accuracy": lambda at: 100 * at.classifier.accuracy(at.best_fit),
    "best_test_accuracy": lambda at: 100 * _tested(at.classifier).test_accuracy(at.best_fit),
    "best_test_loss": lambda at: _tested(at.classifier).test_log_loss(at.best_fit),
    "best_threshold": lambda at: _threshold(at, *at.best),
    "best_share": lambda at: _share(at, at.best_fit),
    "best_weight_norm": lambda at: np.linalg.norm(at.run.objective.optimum[: at.run.objective.weights]),
    "best_zeros": lambda at: int(np.sum(at.best[0] == 0)),
    "best_degree": _best_degree,
    "standard_error": _standard_error,
    # A run
    "rate": lambda at: at.run.during(at.step).spec.learning_rate,
    "batch_size": lambda at: at.run.during(at.step).spec.batch_size,
    "tolerance": lambda at: _given(at.run.spec.tolerance),
    "intercept_rate_factor": lambda at: at.run.during(at.step).spec.intercept_rate_factor,
    "beta": lambda at: at.run.during(at.step).spec.settings["beta"],
    "steps": lambda at: int(at.run.steps),
    "converged_at": lambda at: _given(at.run.converged_at),
    "verdict": lambda at: at.run.verdict,
    "stable_below": lambda at: at.run.stable_below,
    "condition": lambda at: at.run.surface.condition,
    # A run at a step
    "w": lambda at: at.w_and_b(at.run.theta[at.step])[0][at.index],
    "b": lambda at: at.w_and_b(at.run.theta[at.step])[1],
    "c": lambda at: at.centered.coefficients(at.fit)[at.index],
    "scaled": lambda at: at.z[at.index],
    "loss": lambda at: at.run.loss[at.step],
    "excess": lambda at: at.run.excess[at.step],
    "epochs": lambda at: float(at.run.epochs(at.step)),
    "mse": lambda at: at.numeric.mse(at.fit),
    "rmse": lambda at: np.sqrt(at.numeric.mse(at.fit)),
    "test_mse": lambda at: _tested(at.numeric).test_mse(at.fit),
    "test_rmse": lambda at: np.sqrt(_tested(at.numeric).test_mse(at.fit)),
    "r2": lambda at: at.numeric.r2(at.fit),
    "accuracy": lambda at: 100 * at.classifier.accuracy(at.fit),
    "test_accuracy": lambda at: 100 * _tested(at.classifier).test_accuracy(at.fit),
    "test_loss": lambda at: _tested(at.classifier).test_log_loss(at.fit),
    "threshold": lambda at: _threshold(at, *at.w_and_b(at.run.theta[at.step])),
    "probability": _probability,
    "residual": _residual,
    "share": lambda at: _share(at, at.fit),
    "distance": lambda at: abs(at.z - at.run.surface.optimum)[at.index],
    "gradient": lambda at: at.run.surface.gradient(at.z)[at.index],
    "gradient_norm": lambda at: np.linalg.norm(at.run.surface.gradient(at.z)),
    "curvature": lambda at: at.run.surface.hessian(at.z)[at.index, at.index],
    "steepest_curvature": lambda at: at.run.surface.curvatures(at.z)[0][0],
    "gentlest_curvature": lambda at: at.run.surface.curvatures(at.z)[0][-1],
    "scheduled_rate": lambda at: at.update.rate[0],
    "effective_rate": lambda at: at.update.effective_rate[0, at.index],
    "effective_rate_ratio": lambda at: np.divide(*at.update.effective_rate[0, [0, 1]]),
    "move": lambda at: (at.update.after[0] - at.z)[at.index],
    "taylor_radius": lambda at: _given(at.solution.scene.view.taylor_radius),
    "taylor_promise": lambda at: _taylor(at).predicted,
    "taylor_change": lambda at: _taylor(at).true,
    "taylor_error": lambda at: abs(_taylor(at).error),
}
