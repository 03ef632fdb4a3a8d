"""Least squares as a Problem. The rows are read once, into a small triangle, and no full-batch step needs them again.

Inside, a fit is a vector c of coefficients on the well-conditioned basis, with the intercept's last.
"""

from functools import cached_property

import numpy as np

from gd_explorer.core.basis import basis_for
from gd_explorer.core.data import Array, Dataset
from gd_explorer.core.errors import Progress, unwatched
from gd_explorer.core.problem import Problem, Surface
from gd_explorer.core.scene import Model
from gd_explorer.core.validation import check_cells

_BLOCK = 8192  # rows at a time: they stay in the processor's cache


def loss_weight(loss: str, rows: int) -> float:
    """What a loss convention multiplies Σr² by."""
    return {"sse": 1.0, "mse": 1 / rows, "half-mse": 0.5 / rows}[loss]


class Regression(Problem):
    def __init__(self, dataset: Dataset, model: Model, progress: Progress = unwatched) -> None:
        self.dataset, self.model, self.rows = dataset, model, len(dataset.y)
        self.weights = dataset.x.shape[1] * model.degree
        check_cells(self.rows + len(dataset.test_y), self.weights)
        self.has_intercept, self.fixed_b = model.fixed_b is None, model.fixed_b or 0.0
        self.basis = basis_for(dataset.x, model.degree, self.has_intercept)
        self.y_mean = float(dataset.y[0] if np.ptp(dataset.y) == 0 else dataset.y.mean())
        self.y_variance = float(np.mean((dataset.y - self.y_mean) ** 2))
        self.weight = loss_weight(model.loss, self.rows)
        # The penalty is l2·Σ(penalized[j]·w[j])².
        self.penalized = self.basis.std if model.penalize == "standardized-weights" else np.ones(self.weights)
        # y is factored less its mean, so that a large offset costs no digits. `level` is the c that adds it back.
        self._y_offset = self.y_mean if self.has_intercept else self.fixed_b
        self.level = np.append(np.zeros(self.weights), [self._y_offset] * self.has_intercept)
        self.triangle = self._factored(dataset.x, dataset.y, progress)
        self._surfaces: dict[str, Bowl] = {}
        self._minimize()

    def design(self, x: Array) -> Array:
        """(rows, parameters), such that ŷ = design @ c + fixed_b."""
        columns = np.ones((self.parameters, len(x)))
        with np.errstate(all="ignore"):
            columns[: self.weights] = self.basis(x).T
        return columns.T

    def _factored(self, x: Array, y: Array, progress: Progress = unwatched) -> Array:
        """R of a QR of [design, y], so that Σr² = ‖R·(c − level, −1)‖²."""
        size = self.parameters + 1
        triangle = np.zeros((size, size))
        for first in range(0, len(y), _BLOCK):
            progress(first / len(y))
            rows = slice(first, first + _BLOCK)
            stacked = np.empty((size + len(y[rows]), size), order="F")
            stacked[:size], stacked[size:, :-1], stacked[size:, -1] = triangle, self.design(x[rows]), y[rows]
            stacked[size:, -1] -= self._y_offset
            triangle = _triangle(stacked)
        return triangle

    def _minimize(self) -> None:
        """Set the optimum, and `factor` and `target` such that loss = best + ‖factor·c − target‖²."""
        scaled = np.sqrt(self.weight) * self.triangle
        left, singular, right = np.linalg.svd(scaled[:-1, :-1])
        rank = int((singular > self.basis.resolution * singular[0]).sum())
        projected = left.T @ scaled[:-1, -1]
        factor, target = singular[:rank, None] * right[:rank], projected[:rank]
        self.best_loss = float(scaled[-1, -1] ** 2 + projected[rank:] @ projected[rank:])
        penalty = np.sqrt(self.model.l2) * self.penalized[:, None] * self.basis.to_raw
        penalty = np.pad(penalty[penalty.any(axis=1)], ((0, 0), (0, 1 + self.has_intercept))) if self.model.l2 else []
        if len(penalty):
            stacked = np.vstack([np.column_stack([factor, target]), penalty, np.zeros_like(scaled)])
            # With the heaviest rows first, a reflection does not drown the light ones.
            reduced = _triangle(stacked[np.argsort(-np.abs(stacked[:, :-1]).max(axis=1))])
            self.rank = min(
                rank + len(penalty), self.parameters - int((self.penalized == 0).sum() * self.has_intercept)
            )
            factor, target = reduced[:-1, :-1], reduced[:-1, -1]
            solver = np.linalg.solve if self.rank == self.parameters else _least_norm
            fit = solver(factor, target)
            missed = factor @ fit - target if self.rank < self.parameters else np.zeros(0)
            self.best_loss += float(reduced[-1, -1] ** 2 + missed @ missed)
            target = factor @ fit if self.rank < self.parameters else target
        else:
            self.rank, fit = rank, right[:rank].T @ (target / singular[:rank])
            if rank < self.parameters and self.model.degree == 1:  # of the many best fits, the smallest weights
                flat = right[rank:].T
                weights = slice(self.weights)
                fit = fit - flat @ _least_norm(self.basis.to_raw @ flat[weights], self.basis.to_raw @ fit[weights])
        self.factor, self.target, self.best_fit = factor, target + factor @ self.level, fit + self.level
        w = self.basis.to_raw @ self.best_fit[: self.weights]
        self.optimum = np.append(w, self.best_fit[self.weights :] - self.basis.shift @ w)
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

    @cached_property
    def _test_triangle(self) -> Array:
        return self._factored(self.dataset.test_x, self.dataset.test_y)


class Bowl(Surface):
    """The loss of a Regression under one scaling: best + ‖factor·z − target‖²."""

    def __init__(self, problem: Regression, scaling: str) -> None:
        self.problem, self.scaling, self.best_loss = problem, scaling, problem.best_loss
        basis, weights = problem.basis, slice(problem.weights)
        shift = {"none": 0.0, "min-max": (basis.low + basis.high) / 2}.get(scaling, basis.mean)
        divisor = {"standardize": basis.std, "min-max": (basis.high - basis.low) / 2}.get(scaling, 1.0)
        # The optimizer's features are (φ − shift) @ data_from_z[weights, weights].
        self.shift = shift * np.full(problem.weights, float(problem.has_intercept))
        self.fit_from_z, self.data_from_z, self.z_from_data = (np.eye(problem.parameters) for _ in range(3))
        if scaling == "whiten" and problem.weights:
            _, sizes, axes = np.linalg.svd(problem.triangle[:, weights] / np.sqrt(problem.rows))
            sizes = np.where(sizes > basis.resolution * sizes[0], sizes, 1.0)
            self.fit_from_z[weights, weights] = whitener = axes.T / sizes @ axes
            self.data_from_z[weights, weights] = basis.to_raw @ whitener
            self.z_from_data[weights, weights] = axes.T * sizes @ axes @ basis.from_raw
            self.optimum = problem.best_fit.copy()
            self.optimum[weights] = axes.T * sizes @ axes @ problem.best_fit[weights]
        else:
            divisor = np.where(basis.constant, 1.0, divisor)
            self.fit_from_z[weights, weights] = basis.from_raw / divisor
            self.data_from_z[weights, weights] = np.diag(1 / divisor)
            self.z_from_data[weights, weights] = np.diag(divisor)
            w = problem.optimum[weights]
            self.optimum = np.append(w * divisor, problem.best_fit[problem.weights :] - (basis.shift - self.shift) @ w)
        if problem.has_intercept:
            self.fit_from_z[-1, weights] = (basis.shift - self.shift) @ self.data_from_z[weights, weights]
            self.data_from_z[-1, weights] = -self.shift @ self.data_from_z[weights, weights]
            self.z_from_data[-1, weights] = self.shift
        self.factor, self.target = problem.factor @ self.fit_from_z, problem.target
        self.table = np.column_stack([self.factor, self.target])  # as the compiled loop takes it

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
        singular[self.problem.rank :] = 0
        return 2 * singular**2, axes

    @cached_property
    def samples(self) -> Array:
        """(rows, parameters + 1): each row's features as the optimizer sees them, then its y less any fixed b."""
        problem = self.problem
        return np.column_stack(
            [problem.design(problem.dataset.x) @ self.fit_from_z, problem.dataset.y - problem.fixed_b]
        )

    @cached_property
    def penalty_hessian(self) -> Array:
        rows = self.problem.penalized[:, None] * self.data_from_z[: self.problem.weights]
        return 2 * self.problem.model.l2 * rows.T @ rows if self.problem.model.l2 else np.zeros((0, 0))


def _squares(table: Array, vectors: Array) -> Array:
    """‖table·(v, −1)‖² for each vector v."""
    with np.errstate(all="ignore"):
        residuals = vectors @ table[:, :-1].T - table[:, -1]
        return np.einsum("...i,...i->...", residuals, residuals)


def _triangle(matrix: Array) -> Array:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _least_norm(matrix: Array, target: Array) -> Array:
    return np.linalg.lstsq(matrix, target)[0]
