"""An objective with rows: a linear model, a loss and a penalty. `choosing.py` picks how it is minimized."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.least_squares import whitening
from gd_explorer.engine.least_squares.basis import PolynomialBasis, features
from gd_explorer.engine.least_squares.factored import FactoredRows, squares
from gd_explorer.engine.objectives.l1_surface import L1Surface
from gd_explorer.engine.objectives.minima.convex_minimum import ConvexProblem, minimum_of
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.polynomial import CenteredForm
from gd_explorer.engine.objectives.surface import Coordinates, Surface
from gd_explorer.rules.expression.symbols import Spelling
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.penalties import Penalty, sizes_for
from gd_explorer.scene.schema import Model
from gd_explorer.scene.terms import term_count, term_name, terms


class Regression(Objective):
    """A fit is a vector of coefficients on the well-conditioned basis, with the intercept's last."""

    is_convex = True

    best_fit: Array
    steepest_weight: float  # on Σr², in the quadratic that curves as much as this loss ever does
    typical_weight: float  # the same, for one that pulls on the best fit's middle residual as this loss does
    # Losses to judge others by
    typical_loss: float  # the best loss, less what no fit could feel the lack of
    spread: float  # what there is to explain
    rounding: float  # what rounding alone leaves

    def __init__(self, dataset: Dataset, model: Model, factored: FactoredRows) -> None:
        self.dataset = dataset
        self.model = model
        self.factored = factored
        self.basis = factored.basis
        self.triangle = factored.triangle
        self.level = factored.level
        self.y_variance = factored.y_variance
        self.rows = len(dataset.y)
        self.weights = factored.weights
        self.has_intercept = model.has_intercept
        self.fixed_b = model.fixed_b or 0.0
        self.loss = LOSSES[model.loss]
        self.penalized = sizes_for(model.penalize, self.basis.std)
        self.penalty = Penalty(model.l1 if self.weights else 0.0, model.l2, self.penalized)
        self.has_corner_loss = self.loss.has_corner
        self._surfaces: dict[str, Surface] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the rows and makes the rest anew, as addresses of compiled code mean nothing elsewhere."""
        return type(self), (self.dataset, self.model, self.factored)

    @abstractmethod
    def exact(self, model: Model, l2: Array | None = None, progress: Progress = unwatched) -> tuple[Array, Array]:
        """The best fit and its weights under another penalty or a lower degree. `l2` may list many, all above 0."""

    @abstractmethod
    def row_total(self, fit: Array) -> float:
        """Σr² for a squared error, and otherwise the sum of the rows' losses."""

    @abstractmethod
    def row_weight(self, model: Model) -> float:
        """What that total is multiplied by, in a model's loss."""

    @abstractmethod
    def unpenalized(self, to_fit: Array, start: Array) -> ConvexProblem:
        """The problem of minimizing that total over the fits start + to_fit·u."""

    @abstractmethod
    def _surface_in(self, coordinates: Coordinates, optimum: Array) -> Surface:
        """The surface without any L1 penalty."""

    def minimize(self, problem: ConvexProblem, model: Model, progress: Progress) -> Array:
        """The best u of the problem that a model poses."""
        return minimum_of(problem, progress)

    def flat_prediction(self) -> float:
        """What a model that ignores x might fairly predict."""
        return float(np.median(self.dataset.y))

    @cached_property
    def product_names(self) -> tuple[Spelling, ...]:
        """What the weights multiply, such as x₁x₂, if those are products of several features. Otherwise empty."""
        features = self.dataset.x.shape[1]
        if features == 1 or self.model.degree <= 1:
            return ()
        return tuple(map(term_name, terms(features, self.model.degree)))

    def weights_at(self, degree: int) -> int:
        """How many weights the model has at this degree, which is at most its own."""
        return term_count(self.dataset.x.shape[1], degree)

    @property
    def zeroed(self) -> Array:
        """Which weights an L1 penalty holds at exactly zero in the optimum."""
        return np.asarray((self.optimum[: self.weights] == 0) & (self.penalty.l1 * self.basis.std > 0))

    def _find_optimum(self, progress: Progress) -> None:
        self.best_fit, w = self.exact(self.model, progress=progress)
        self.optimum = np.append(w, self.best_fit[self.weights :] - self.basis.shift @ w)
        self.rests_on_corner = self.has_corner_loss or bool(self.zeroed.any())

    def near_enough(self, first_excess: float) -> float:
        return 1e-4 * self.typical_loss + 1e-8 * (self.spread or first_excess) + 100 * self.rounding

    def resting_point(self, first_excess: float) -> tuple[float, None]:
        return 1e-12 * (self.spread or first_excess) + self.rounding, None

    @property
    def rank(self) -> int:
        """How many directions of the parameters the data and the penalty settle."""
        if not self.model.l2:
            return len(self.factored.seen) + self.has_intercept
        # Only constant features escape the penalty, and together with the intercept they are one direction.
        is_free = self.penalized == 0
        has_constant = self.has_intercept or bool(self.basis.mean[is_free].any())
        return int((~is_free).sum()) + has_constant

    # Fits

    def design(self, x: Array) -> Array:
        """(rows, parameters), such that ŷ = design @ fit + fixed_b."""
        return self.basis.design(x)

    def predict(self, fit: Array, x: Array) -> Array:
        """ŷ as (..., rows), for fits (..., parameters)."""
        with np.errstate(all="ignore"):
            return np.asarray(fit @ self.design(x).T + self.fixed_b)

    def mse(self, fit: Array) -> Array:
        return squares(self.triangle, fit - self.level) / self.rows

    def test_mse(self, fit: Array) -> Array:
        return squares(self.factored.test_triangle, fit - self.level) / len(self.dataset.test_y)

    def r2(self, fit: Array) -> Array:
        """NaN when y is constant."""
        with np.errstate(all="ignore"):
            return 1 - self.mse(fit) / (self.y_variance or np.nan)

    def scores(self, fit: Array) -> dict[str, Array]:
        """How good a fit is, by the names that reports give the measures."""
        scores = {"r2": self.r2(fit)}
        if self.has_test:
            scores["test_mse"] = self.test_mse(fit)
        return scores

    @property
    def has_test(self) -> bool:
        return len(self.dataset.test_y) > 0

    @property
    def steepest_design(self) -> Array:
        """F, such that ‖F·fit‖² curves as much as the loss of the rows ever does."""
        return np.asarray(np.sqrt(self.steepest_weight) * self.triangle[:, :-1])

    @property
    def least_squares_fit(self) -> Array:
        """The fit with the least squared error, under no penalty."""
        fit, _w = self.factored.solver().solve(self.triangle[:, :-1], self.triangle[:, -1:])
        return np.asarray(fit[0] + self.level)

    @cached_property
    def centered(self) -> CenteredForm | None:
        """A way to write its fits that evaluates rightly, if they are polynomials of one feature."""
        if self.model.degree <= 1 or not isinstance(self.basis, PolynomialBasis):
            return None
        return CenteredForm.of(self.basis, self.fixed_b)

    # Scalings

    def surface(self, scaling: str) -> Surface:
        if scaling not in self._surfaces:
            coordinates, optimum = self._scaled(scaling)
            surface = self._surface_in(coordinates, optimum)
            if self.penalty.l1:
                costs = self.penalty.l1 * self.penalized[:, None] * coordinates.data_from_z[: self.weights]
                surface = L1Surface(coordinates, self.best_loss, surface, costs)
            self._surfaces.setdefault(scaling, surface)
        return self._surfaces[scaling]

    def _scaled(self, scaling: str) -> tuple[Coordinates, Array]:
        """A scaling's coordinates, and the optimum in them. Each is formed in the way that loses no digits."""
        basis = self.basis
        weights = slice(self.weights)
        shift = self._shift(scaling)
        fit_from_z = np.eye(self.parameters)
        data_from_z = np.eye(self.parameters)
        z_from_data = np.eye(self.parameters)
        if scaling == "whiten" and self.weights:
            whitened = self._whitening()
            fit_from_z[weights, weights] = whitened.fit_from_z
            data_from_z[weights, weights] = whitened.data_from_z
            z_from_data[weights, weights] = whitened.z_from_data
            optimum = np.append(whitened.optimum, self.best_fit[self.weights :])
        else:
            divisors = {"standardize": basis.std, "min-max": (basis.high - basis.low) / 2}
            divisor = np.where(basis.constant, 1.0, divisors.get(scaling, 1.0))
            fit_from_z[weights, weights] = basis.from_raw / divisor
            data_from_z[weights, weights] = np.diag(1 / divisor)
            z_from_data[weights, weights] = np.diag(divisor)
            w = self.optimum[weights]
            optimum = np.append(w * divisor, self.best_fit[self.weights :] - (basis.shift - shift) @ w)
        if self.has_intercept:
            fit_from_z[-1, weights] = (basis.shift - shift) @ data_from_z[weights, weights]
            data_from_z[-1, weights] = -shift @ data_from_z[weights, weights]
            z_from_data[-1, weights] = shift
        return Coordinates(scaling, shift, data_from_z, z_from_data, fit_from_z), optimum

    def _whitening(self) -> whitening.Whitening:
        """No direction then curves more than the intercept can, whatever the penalty."""
        weights = slice(self.weights)
        data = self.triangle[:, weights] / np.sqrt(self.rows)
        if not self.model.l2:
            return whitening.of_data(self.basis, data, self.best_fit[weights])
        solver = self.factored.solver(self.model.penalize)
        l2 = self.model.l2 / (self.typical_weight * self.rows)  # beside the mean of the squares
        return whitening.with_penalty(self.basis, data, solver, l2, self.best_fit[weights], self.optimum[weights])

    def _shift(self, scaling: str) -> Array:
        """What a scaling takes from each feature. With no intercept to make up for it, that is nothing."""
        if scaling == "none" or not self.has_intercept:
            return np.zeros(self.weights)
        if scaling == "min-max":
            return np.asarray((self.basis.low + self.basis.high) / 2)
        return self.basis.mean

    def penalty_root(self, surface: Surface) -> Array:
        """(weights, parameters), such that the penalty is ‖root·z‖²."""
        return np.asarray(self.penalty.root[:, None] * surface.data_from_z[: self.weights])

    def penalty_steepness(self, surface: Surface) -> float:
        """The most that each unit of l2 adds to a curvature."""
        return steepest_of(self.penalized[:, None] * surface.data_from_z[: self.weights], 1.0)

    def penalty_hessian(self, surface: Surface) -> Array | None:
        """The penalty's second derivatives, or None when there is no penalty."""
        if not self.model.l2:
            return None
        root = self.penalty_root(surface)
        return np.asarray(2 * root.T @ root)


def inputs_of(factored: FactoredRows, surface: Surface) -> Array:
    """(rows, parameters): the training rows' features as the optimizer sees them, with ones for an intercept."""
    dataset, degree, fixed_b = factored.source
    if surface.scaling == "none":  # exactly the data, so that a residual which is zero by hand is zero here
        ones = np.ones((len(dataset.y), int(fixed_b is None)))
        return np.hstack([features(dataset.x, degree), ones])
    return on_z(factored.basis.design(dataset.x), factored, surface)


def on_z(rows: Array, factored: FactoredRows, surface: Surface) -> Array:
    """Training rows that multiply a fit, or a factor of them, as rows that multiply z.

    The product of two words of one category is zero on every row, and must be so exactly: Newton's method and the
    adaptive rules would divide by the rounding that is left.
    """
    columns: Array = rows @ surface.fit_from_z
    basis = factored.basis
    if basis.constant.any() and surface.scaling != "whiten":  # which mixes the features
        columns[:, np.flatnonzero(basis.constant & (basis.low == surface.shift))] = 0.0
    return columns


def with_rows(objective: Objective) -> Regression | None:
    """The objective, if it has rows."""
    return objective if isinstance(objective, Regression) else None


def steepest_of(factor: Array, intercept_factor: float) -> float:
    """The largest curvature of ‖factor·z‖², as descent meets it when the last parameter's rate has this factor."""
    if not len(factor):
        return 0.0
    stretches = np.ones(factor.shape[1])
    stretches[-1] = np.sqrt(intercept_factor)
    return float(2 * np.linalg.svd(factor * stretches, compute_uv=False)[0] ** 2)


def curvatures_of(factor: Array, rank: int) -> tuple[Array, Array]:
    """The curvatures of ‖factor·z‖², largest first, and their directions as rows. All but `rank` of them are zero."""
    size = factor.shape[1]
    _, singular, axes = np.linalg.svd(np.vstack([factor, np.zeros((size, size))]), full_matrices=False)
    singular[rank:] = 0
    return 2 * singular**2, axes
