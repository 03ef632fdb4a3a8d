"""A regression on two classes. Its prediction z is the log-odds of class 1, and its dataset's y is 0 or 1."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.dataset import Dataset, label_text
from gd_explorer.engine.least_squares.basis import basis_for
from gd_explorer.engine.least_squares.factored import FactoredRows
from gd_explorer.engine.least_squares.solver import triangle_of
from gd_explorer.engine.least_squares.whitening import rounding_of
from gd_explorer.engine.objectives.minima.convex_minimum import ConvexProblem, minimum_of
from gd_explorer.engine.objectives.minima.separation import parted_rows
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.row_by_row import RowByRow
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.scene.schema import Model

_TETHERS = np.logspace(-4, -24, 11)  # weights on Σz² that keep a fit finite where the loss alone would not
_FLAT = 1e-14  # the root of the least curvature that is reckoned with
_STEPS_A_ROUND = 12  # of Newton's method
_MOST_ROUNDS = 12
_CELLS = 1_000_000  # predictions at a time


class Classifier(RowByRow):
    """With no minimum, `best_fit` and `optimum` only stand in for one: they part the classes, and are finite."""

    classifies = True

    def __init__(self, dataset: Dataset, model: Model, factored: FactoredRows, progress: Progress = unwatched) -> None:
        self._signs = 2 * dataset.y - 1
        self._parted: dict[int, NDArray[np.bool_]] = {}  # by degree
        super().__init__(dataset, model, factored, progress)

    @property
    def class_names(self) -> tuple[str, str]:
        """The values of y that 0 and 1 stand for."""
        assert self.dataset.labels
        first, second = map(label_text, self.dataset.labels)
        return first, second

    def probability(self, fit: Array, x: ArrayLike) -> Array:
        """The chance of class 1 as (..., rows), for fits (..., parameters)."""
        rows = np.asarray(x, float).reshape(-1, self.dataset.x.shape[1])
        return np.asarray(sigmoid(self.predict(fit, rows)))

    def accuracy(self, fit: Array) -> Array:
        """The share of training rows that each fit gets right. A probability of exactly ½ counts as class 1."""
        return self._mean_of(_is_right, fit, self._design, self.dataset.y)

    def test_accuracy(self, fit: Array) -> Array:
        return self._mean_of(_is_right, fit, self._test_design, self.dataset.test_y)

    def log_loss(self, fit: Array) -> Array:
        """The mean loss of the training rows, without the penalty."""
        return self._mean_of(self._losses, fit, self._design, self.dataset.y)

    def test_log_loss(self, fit: Array) -> Array:
        return self._mean_of(self._losses, fit, self._test_design, self.dataset.test_y)

    def scores(self, fit: Array) -> dict[str, Array]:
        scores = {"accuracy": self.accuracy(fit)}
        if self.has_test:
            scores["test_accuracy"] = self.test_accuracy(fit)
            scores["test_loss"] = self.test_log_loss(fit)
        return scores

    @cached_property
    def _design(self) -> Array:
        return self.design(self.dataset.x)

    @cached_property
    def _test_design(self) -> Array:
        return self.design(self.dataset.test_x)

    def _losses(self, z: Array, y: Array) -> Array:
        return self.loss.on_rows(self.loss.value, z - y, y, self.model.settings)

    def _mean_of(self, measure: Callable[[Array, Array], Array], fit: Array, design: Array, y: Array) -> Array:
        """The mean over some rows of a measure of z and y, for each of (..., parameters)."""
        fits = fit.reshape(-1, self.parameters)
        means = np.empty(len(fits))
        at_a_time = max(_CELLS // len(y), 1)
        with np.errstate(all="ignore"):
            for first in range(0, len(fits), at_a_time):
                some = slice(first, first + at_a_time)
                means[some] = measure(fits[some] @ design.T + self.fixed_b, y).mean(axis=1)
        return means.reshape(fit.shape[:-1])[()]

    # Whether there is a minimum

    def parted(self, model: Model, progress: Progress = unwatched) -> NDArray[np.bool_]:
        """The training rows whose loss falls for ever under another penalty or a lower degree. None do, if it has a
        minimum; all do, if a boundary parts the classes without touching a point."""
        if model.l1 or model.l2:  # then only the intercept is free to grow, which helps only a class on its own
            return np.full(self.rows, self.has_intercept and not self.y_variance)
        if model.degree not in self._parted:
            self._parted[model.degree] = parted_rows(self.rows, partial(self._signed, model.degree), progress)
        return self._parted[model.degree]

    def _signed(self, degree: int, rows: NDArray[np.intp]) -> Array:
        """Some rows on a basis of their own, with those of class 0 negated."""
        x = self.dataset.x[rows]
        reach = np.abs(x).max(axis=0)
        x /= np.where(reach > 0, 2.0 ** np.frexp(reach)[1], 1.0)  # no power then underflows, and no digit changes
        return np.asarray(self._signs[rows, None] * basis_for(x, degree, self.has_intercept).design(x))

    def minimize(self, problem: ConvexProblem, model: Model, progress: Progress) -> Array:
        parted = self.parted(model, progress)
        if not parted.any():
            return _deep_minimum(problem, progress)
        unknowns = problem.design.shape[1]
        costs = np.append(problem.costs, np.zeros(unknowns))
        u = np.zeros(unknowns)
        for tether in _TETHERS:
            root = np.vstack([problem.root, np.sqrt(tether) * np.eye(unknowns)])
            u += _deep_minimum(replace(problem, root=root, costs=costs).moved(u), progress)
            z = problem.moved(u).residuals + self.dataset.y
            if (self._signs * z)[parted].min() > 0:
                break
        return u

    def flat_prediction(self) -> float:
        return 0.0

    def _measure(self, progress: Progress) -> None:
        parted = self.parted(self.model, progress)
        self.has_minimum = not parted.any()
        if not self.has_minimum:
            self.best_loss = self._least_loss_of(~parted, progress)
        self.typical_weight = self.steepest_weight
        self.typical_loss = self.best_loss
        self.spread = float(np.log(2))  # the loss of a coin toss
        self.rounding = 4e-16 * self.best_loss

    def _least_loss_of(self, rows: NDArray[np.bool_], progress: Progress) -> float:
        """What the rows that no boundary parts add to the loss at best."""
        if not rows.any():
            return 0.0
        y = self.dataset.y[rows]
        loss = self.loss
        left, sizes, _axes = np.linalg.svd(self._design[rows], full_matrices=False)
        design = left[:, sizes > 1e-10 * sizes[0]]
        problem = ConvexProblem(
            design=design,
            residuals=self.fixed_b - y,
            root=design[:0],
            costs=np.zeros(0),
            slopes=lambda residuals: loss.on_rows(loss.slope, residuals, y, self.model.settings),
            curvatures=lambda residuals: loss.on_rows(loss.curvature, residuals, y, self.model.settings),
        )
        residuals = problem.residuals + design @ _deep_minimum(problem, progress)
        return self.share * float(loss.on_rows(loss.value, residuals, y, self.model.settings).sum())


def _deep_minimum(problem: ConvexProblem, progress: Progress) -> Array:
    """The best u, even where the rows far from the boundary leave some directions all but flat.

    The search then goes on in coordinates that make the bowl round where it stands.
    """
    if problem.l1:  # its corners lie on the axes, so no other coordinates will do
        return minimum_of(problem, progress)
    u = minimum_of(problem, progress, _STEPS_A_ROUND)
    for _round in range(_MOST_ROUNDS if len(u) else 0):
        assert problem.curvatures
        here = problem.moved(u)
        bent = triangle_of(problem.design * np.sqrt(problem.curvatures(here.residuals))[:, None])
        factor = np.vstack([bent, problem.root, _FLAT * np.eye(len(u))])
        from_round = rounding_of(factor)
        rounder = replace(here, design=here.design @ from_round, root=here.root @ from_round)
        rest = minimum_of(rounder, progress, _STEPS_A_ROUND)
        u += from_round @ rest
        if np.abs(rest).max() < 1e-4:
            break
    return u


def _is_right(z: Array, y: Array) -> Array:
    return np.asarray((z >= 0) == (y == 1))


def with_classes(objective: Objective) -> Classifier | None:
    """The objective, if it tells two classes apart."""
    return objective if isinstance(objective, Classifier) else None
