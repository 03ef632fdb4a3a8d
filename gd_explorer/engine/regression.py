"""Least squares as a Objective. The rows are read once, into a small triangle, and no full-batch step needs them again.

Inside, a fit is a vector c of coefficients on the well-conditioned basis, with the intercept's last.
"""

from functools import cached_property
from typing import Any

import numpy as np

from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.dataset import Array, Dataset
from gd_explorer.engine.least_squares.basis import Basis, PolynomialBasis, basis_for
from gd_explorer.engine.least_squares.solver import Solver, triangle_of
from gd_explorer.engine.objective import Objective, Surface
from gd_explorer.scene.schema import Model
from gd_explorer.scene.validation import check_cells

_BLOCK = 8192  # rows at a time: they stay in the processor's cache


def loss_weight(loss: str, rows: int) -> float:
    """What a loss convention multiplies Σr² by."""
    return {"sse": 1.0, "mse": 1 / rows, "half-mse": 0.5 / rows}[loss]


class Regression(Objective):
    """`previous` spares reading the rows again when only the loss or the penalty differs."""

    def __init__(
        self, dataset: Dataset, model: Model, progress: Progress = unwatched, previous: "Regression | None" = None
    ) -> None:
        self.dataset, self.model, self.rows = dataset, model, len(dataset.y)
        self.weights = dataset.x.shape[1] * model.degree
        check_cells(self.rows + len(dataset.test_y), self.weights)
        self.has_intercept, self.fixed_b = model.fixed_b is None, model.fixed_b or 0.0
        self._source: tuple[object, ...] = (dataset, model.degree, model.fixed_b)
        read = previous if previous and previous._source == self._source else None
        self.basis: Basis = read.basis if read else basis_for(dataset.x, model.degree, self.has_intercept)
        self.y_mean = float(dataset.y[0] if np.ptp(dataset.y) == 0 else dataset.y.mean())
        self.y_variance = float((spread := dataset.y - self.y_mean) @ spread) / self.rows
        self.weight = loss_weight(model.loss, self.rows)
        # The penalty is l2·Σ(penalized[j]·w[j])².
        self.penalized = self.basis.std if model.penalize == "standardized-weights" else np.ones(self.weights)
        # y is factored less its mean, so that a large offset costs no digits. `level` is the c that adds it back.
        self._y_offset = self.y_mean if self.has_intercept else self.fixed_b
        self.level = np.append(np.zeros(self.weights), [self._y_offset] * self.has_intercept)
        self.triangle: Array = read.triangle if read else self._factored(dataset.x, dataset.y, progress)
        self._test_triangle: Array = (
            read._test_triangle if read else self._factored(dataset.test_x, dataset.test_y, progress)
        )
        self._solvers: dict[tuple[int, str], Solver] = read._solvers if read else {}
        self._surfaces: dict[str, Bowl] = {}
        self._minimize()

    def design(self, x: Array) -> Array:
        """(rows, parameters), such that ŷ = design @ c + fixed_b."""
        return self.basis.design(x)

    def _factored(self, x: Array, y: Array, progress: Progress) -> Array:
        """R of a QR of [design, y], so that Σr² = ‖R·(c − level, −1)‖²."""
        size = self.parameters + 1
        triangle = np.zeros((size, size))
        for first in range(0, len(y), _BLOCK):
            progress(first / len(y))
            rows = slice(first, first + _BLOCK)
            stacked = np.empty((size + len(y[rows]), size), order="F")
            stacked[:size], stacked[size:, :-1], stacked[size:, -1] = triangle, self.design(x[rows]), y[rows]
            stacked[size:, -1] -= self._y_offset
            triangle = triangle_of(stacked)
        return triangle

    @cached_property
    def _seen(self) -> Array:
        """Orthonormal rows that span the directions of the weights which the data can tell apart."""
        if isinstance(self.basis, PolynomialBasis):
            return np.eye(self.weights)[: self.basis.live]
        _, singular, axes = np.linalg.svd(self.triangle[: self.weights, : self.weights])
        kept = singular > self.basis.resolution * singular[0]
        if kept.all():
            return np.eye(self.weights)
        return np.where(np.abs(axes[kept]) > 1e-15, axes[kept], 0.0)

    def solver(self, penalize: str = "", degree: int | None = None) -> Solver:
        """With no penalty, of many best fits it finds the lowest degree, or else the smallest weights."""
        weights = self.weights if degree is None else degree
        if (weights, penalize) not in self._solvers:
            seen = self._seen[:weights, :weights]
            sizes = self.basis.std[:weights] if penalize == "standardized-weights" else np.ones(weights)
            plain = not penalize and (len(seen) == weights or isinstance(self.basis, PolynomialBasis))
            self._solvers[weights, penalize] = Solver(self.basis, weights, seen, None if plain else sizes)
        return self._solvers[weights, penalize]

    def exact(self, model: Model, l2: Any = None) -> tuple[Array, Array]:
        """The best fit and its weights under another loss, penalty or lower degree; `l2` may list many, all above 0."""
        l2 = model.l2 if l2 is None else l2
        degree = None if model.degree == self.model.degree else model.degree
        solver = self.solver(model.penalize if np.any(l2) else "", degree)
        fit, w = solver.solve(self.triangle[:, :-1], self.triangle[:, -1:], l2 / loss_weight(model.loss, self.rows))
        return fit[..., 0, :] + self.level, w[..., 0, :]

    def _minimize(self) -> None:
        """Set the optimum, and `factor` and `target` such that the data's loss is its least + ‖factor·c − target‖²."""
        self.best_fit, w = self.exact(self.model)
        self.optimum = np.append(w, self.best_fit[self.weights :] - self.basis.shift @ w)
        scaled = np.sqrt(self.weight) * self.triangle
        span = np.eye(self.parameters + 1)[self.weights :]  # the intercept and y
        span = np.vstack([np.pad(self._seen, ((0, 0), (0, len(span)))), span])
        reduced = triangle_of(scaled @ span.T) @ span
        self.factor, self.rank = reduced[:-1, :-1], len(reduced) - 1
        self.target, self.best_loss = reduced[:-1, -1] + self.factor @ self.level, float(reduced[-1, -1] ** 2)
        if self.model.l2:
            missed, cost = self.factor @ (self.best_fit - self.level) - reduced[:-1, -1], self.penalized * w
            self.best_loss += float(missed @ missed + self.model.l2 * cost @ cost)
            # Only constant features escape the penalty, and together with the intercept they are one direction.
            free = self.penalized == 0
            self.rank = int((~free).sum()) + bool(self.has_intercept or self.basis.mean[free].any())
        # Losses to judge others by: what there is to explain, and what rounding alone leaves.
        spread = float(scaled[:, -1] @ scaled[:, -1])
        magnitude = self.weight * self.rows * (self.y_variance + self.y_mean**2 + self.fixed_b**2)
        self.spread, self.rounding = spread or magnitude, 1e-29 * magnitude
        if self.best_loss < 1e-29 * spread:
            self.best_loss = 0.0

    def surface(self, scaling: str) -> "Bowl":
        return self._surfaces.get(scaling) or self._surfaces.setdefault(scaling, Bowl(self, scaling))

    def predict(self, fit: Array, x: Array) -> Array:
        """ŷ as (..., rows), for coefficients (..., parameters)."""
        with np.errstate(all="ignore"):
            return fit @ self.design(x).T + self.fixed_b

    def mse(self, fit: Array) -> Array:
        return _squares(self.triangle, fit - self.level) / self.rows

    def test_mse(self, fit: Array) -> Array:
        return _squares(self._test_triangle, fit - self.level) / len(self.dataset.test_y)

    def r2(self, fit: Array) -> Array:
        """NaN when y is constant."""
        with np.errstate(all="ignore"):
            return 1 - self.mse(fit) / (self.y_variance or np.nan)

    @property
    def has_test(self) -> bool:
        return len(self.dataset.test_y) > 0


class Bowl(Surface):
    """The loss of a Regression under one scaling: best + ‖factor·z − target‖²."""

    def __init__(self, objective: Regression, scaling: str) -> None:
        self.objective, self.scaling, self.best_loss = objective, scaling, objective.best_loss
        basis, weights = objective.basis, slice(objective.weights)
        shift = {"none": 0.0, "min-max": (basis.low + basis.high) / 2}.get(scaling, basis.mean)
        divisor = {"standardize": basis.std, "min-max": (basis.high - basis.low) / 2}.get(scaling, 1.0)
        # The optimizer's features are (φ − shift) @ data_from_z[weights, weights].
        self.shift = shift * np.full(objective.weights, float(objective.has_intercept))
        self.fit_from_z, self.data_from_z, self.z_from_data = (np.eye(objective.parameters) for _ in range(3))
        if scaling == "whiten" and objective.weights:
            _, sizes, axes = np.linalg.svd(objective.triangle[:, weights] / np.sqrt(objective.rows))
            sizes = np.where(sizes > basis.resolution * sizes[0], sizes, 1.0)
            self.fit_from_z[weights, weights] = whitener = axes.T / sizes @ axes
            self.data_from_z[weights, weights] = basis.to_raw @ whitener
            self.z_from_data[weights, weights] = axes.T * sizes @ axes @ basis.from_raw
            self.optimum = objective.best_fit.copy()
            self.optimum[weights] = axes.T * sizes @ axes @ objective.best_fit[weights]
        else:
            divisor = np.where(basis.constant, 1.0, divisor)
            self.fit_from_z[weights, weights] = basis.from_raw / divisor
            self.data_from_z[weights, weights] = np.diag(1 / divisor)
            self.z_from_data[weights, weights] = np.diag(divisor)
            w = objective.optimum[weights]
            self.optimum = np.append(
                w * divisor, objective.best_fit[objective.weights :] - (basis.shift - self.shift) @ w
            )
        if objective.has_intercept:
            self.fit_from_z[-1, weights] = (basis.shift - self.shift) @ self.data_from_z[weights, weights]
            self.data_from_z[-1, weights] = -self.shift @ self.data_from_z[weights, weights]
            self.z_from_data[-1, weights] = self.shift
        self.minima = self.optimum[None]
        self.factor, self.target = objective.factor @ self.fit_from_z, objective.target
        if objective.model.l2:  # about the optimum, whose pull on both parts is known with no cancellation
            root, w = np.sqrt(objective.model.l2) * objective.penalized, objective.optimum[weights]
            self.factor = np.vstack([self.factor, root[:, None] * self.data_from_z[weights]])
            self.target = np.append(objective.factor @ objective.best_fit, root * w)
        self.table = np.column_stack([self.factor, self.target])  # as the compiled loop takes it

    @property
    def bowl(self) -> "Bowl":
        return self

    def fit(self, z: Array) -> Array:
        """Coefficients for `Regression.predict`, `mse` and `r2`."""
        with np.errstate(all="ignore"):
            return z @ self.fit_from_z.T

    def excess(self, z: Array) -> Array:
        return _squares(self.table, z)

    def gradient(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            return 2 * (z @ self.factor.T - self.target) @ self.factor

    def hessian(self, z: Array) -> Array:
        return 2 * self.factor.T @ self.factor

    def curvatures(self, z: Array) -> tuple[Array, Array]:
        return self._curvatures

    @cached_property
    def _curvatures(self) -> tuple[Array, Array]:
        _, singular, axes = np.linalg.svd(np.vstack([self.factor, np.zeros_like(self.fit_from_z)]))
        singular[self.objective.rank :] = 0
        return 2 * singular**2, axes

    @cached_property
    def samples(self) -> Array:
        """(rows, parameters + 1): each row's features as the optimizer sees them, then its y less any fixed b."""
        objective = self.objective
        return np.column_stack(
            [objective.design(objective.dataset.x) @ self.fit_from_z, objective.dataset.y - objective.fixed_b]
        )

    @cached_property
    def penalty_hessian(self) -> Array:
        rows = self.objective.penalized[:, None] * self.data_from_z[: self.objective.weights]
        return 2 * self.objective.model.l2 * rows.T @ rows if self.objective.model.l2 else np.zeros((0, 0))


def _squares(table: Array, vectors: Array) -> Array:
    """‖table·(v, −1)‖² for each vector v."""
    with np.errstate(all="ignore"):
        residuals = vectors @ table[:, :-1].T - table[:, -1]
        return np.einsum("...i,...i->...", residuals, residuals)
