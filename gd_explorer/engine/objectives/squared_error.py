"""A regression whose loss is quadratic. After one QR of the rows, no full-batch step needs them again."""

from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.compiled import squares as code
from gd_explorer.engine.compiled.kernel import EVALUATE, HESSIAN, Kernel, compiled
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.least_squares.factored import FactoredRows, squares
from gd_explorer.engine.least_squares.solver import triangle_of
from gd_explorer.engine.objectives.lasso import exact_with_l1
from gd_explorer.engine.objectives.minima.convex_minimum import ConvexProblem
from gd_explorer.engine.objectives.regression import Regression, curvatures_of, inputs_of, on_z, steepest_of
from gd_explorer.engine.objectives.surface import Bowl, Coordinates, Surface
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.schema import Model


def squares_weight(model: Model, rows: int) -> float:
    """What a quadratic loss multiplies Σr² by."""
    loss = LOSSES[model.loss]
    assert loss.squares
    return loss.squares * loss.share(rows)


class LeastSquares(Regression):
    """The data's loss is its least + ‖factor·fit − target‖²."""

    is_squared_error = True

    def __init__(self, dataset: Dataset, model: Model, factored: FactoredRows) -> None:
        super().__init__(dataset, model, factored)
        self.is_quadratic = not self.penalty.l1
        self._find_optimum(unwatched)
        weight = squares_weight(model, self.rows)
        self.steepest_weight = weight
        self.typical_weight = weight
        scaled = np.sqrt(weight) * self.triangle
        reduced = self._without_unseen(scaled)
        self.factor = reduced[:-1, :-1]
        self.target = reduced[:-1, -1] + self.factor @ self.level
        self.least_data_loss = float(reduced[-1, -1] ** 2)
        self.best_loss = self.least_data_loss
        if model.l2 or model.l1:
            missed = self.factor @ (self.best_fit - self.level) - reduced[:-1, -1]
            self.best_loss += float(missed @ missed) + self.penalty.of(self.optimum[: self.weights])
        spread = float(scaled[:, -1] @ scaled[:, -1])
        magnitude = weight * self.rows * (factored.y_variance + factored.y_mean**2 + self.fixed_b**2)
        self.spread = spread or magnitude
        self.rounding = 1e-29 * magnitude
        if self.best_loss < 1e-29 * spread:
            self.best_loss = 0.0
        self.typical_loss = self.best_loss

    def _without_unseen(self, triangle: Array) -> Array:
        """The triangle with a row only for each direction that the data can tell apart, the intercept, and y."""
        seen = self.factored.seen
        if len(seen) == self.weights:
            return triangle
        others = np.eye(self.parameters + 1)[self.weights :]
        span = np.vstack([np.pad(seen, ((0, 0), (0, len(others)))), others])
        return np.asarray(triangle_of(triangle @ span.T) @ span)

    def exact(self, model: Model, l2: Array | None = None, progress: Progress = unwatched) -> tuple[Array, Array]:
        """The model may have any quadratic loss."""
        if model.l1 and model.degree:
            return exact_with_l1(self, model, l2, progress)
        strength = model.l2 if l2 is None else l2
        degree = None if model.degree == self.model.degree else model.degree
        if l2 is None and not strength and degree is None and len(self.factored.seen) == self.weights:
            fit = np.linalg.solve(self.triangle[:-1, :-1], self.triangle[:-1, -1])  # the triangle is all that it takes
            return fit + self.level, self.basis.to_raw @ fit[: self.weights]
        solver = self.factored.solver(model.penalize if np.any(strength) else "", degree)
        fit, w = solver.solve(self.triangle[:, :-1], self.triangle[:, -1:], strength / squares_weight(model, self.rows))
        return fit[..., 0, :] + self.level, w[..., 0, :]

    def row_total(self, fit: Array) -> float:
        return float(self.mse(fit)) * self.rows

    def row_weight(self, model: Model) -> float:
        return squares_weight(model, self.rows)

    def unpenalized(self, to_fit: Array, start: Array) -> ConvexProblem:
        """The triangle's few rows stand for all."""
        return ConvexProblem(
            design=self.triangle[:, :-1] @ to_fit,
            residuals=self.triangle @ np.append(start - self.level, -1.0),
            root=to_fit[:0],
            costs=np.zeros(0),
            slopes=lambda residuals: 2 * residuals,
            curvatures=lambda residuals: np.full(len(residuals), 2.0),
        )

    def _surface_in(self, coordinates: Coordinates, optimum: Array) -> Surface:
        return _QuadraticSurface(self, coordinates, optimum)


class _QuadraticSurface(Surface):
    """best + ‖factor·z − target‖².

    It does not keep its objective, which keeps it. In such a ring, old rows would wait long for the garbage collector.
    """

    def __init__(self, objective: LeastSquares, coordinates: Coordinates, optimum: Array) -> None:
        best = objective.best_loss if objective.is_quadratic else objective.least_data_loss
        super().__init__(coordinates, best, optimum, optimum[None])
        self._factored = objective.factored
        self._rank = objective.rank
        self._penalty_hessian = objective.penalty_hessian(self)
        self._row_weight = squares_weight(objective.model, rows=1)
        self._is_mean = objective.loss.is_mean
        self._factor = on_z(objective.factor, objective.factored, self)
        self._target = objective.target
        if objective.model.l2:
            self._factor = np.vstack([self._factor, objective.penalty_root(self)])
            self._target = np.append(objective.target, np.zeros(objective.weights))
        if objective.model.l2 and objective.is_quadratic:
            # About the optimum, whose pull on both parts is known with no cancellation.
            w = objective.optimum[: objective.weights]
            self._target = np.append(objective.factor @ objective.best_fit, objective.penalty.root * w)
        self._table = np.column_stack([self._factor, self._target])
        if objective.is_quadratic:
            self.bowl = Bowl(self._factor, optimum, best)
        self._kernels: dict[bool, Kernel] = {}
        self._steepest: dict[float, float] = {}

    def excess(self, z: Array) -> Array:
        return squares(self._table, z)

    def gradient(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(2 * (z @ self._factor.T - self._target) @ self._factor)

    def hessian(self, z: Array) -> Array:
        return np.asarray(2 * self._factor.T @ self._factor)

    def curvatures(self, z: Array) -> tuple[Array, Array]:
        return self._curvatures

    @cached_property
    def _curvatures(self) -> tuple[Array, Array]:
        return curvatures_of(self._factor, self._rank)

    def steepest_curvature(self, start: Array, intercept_factor: float) -> float:
        if intercept_factor not in self._steepest:
            self._steepest[intercept_factor] = steepest_of(self._factor, intercept_factor)
        return self._steepest[intercept_factor]

    def kernel(self, batched: bool = False) -> Kernel:
        if batched not in self._kernels:
            self._kernels.setdefault(batched, self._new_kernel(batched))
        return self._kernels[batched]

    def _new_kernel(self, batched: bool) -> Kernel:
        dataset, _degree, fixed_b = self._factored.source
        parameters = len(self.optimum)
        numbers = {
            "evaluate": compiled(code.evaluate_line if parameters == 2 else code.evaluate, EVALUATE).address,
            "hessian": compiled(code.hessian, HESSIAN).address,
            "parameters": parameters,
            "best": self.best_loss,
            "weight": self._row_weight,
            "is_mean": self._is_mean,
            "rows": len(dataset.y),
            "table_rows": len(self._table),
        }
        if not batched:
            return Kernel(numbers, {"table": self._table})
        samples = np.column_stack([inputs_of(self._factored, self), dataset.y - (fixed_b or 0.0)])
        return Kernel(numbers, {"table": self._table, "samples": samples, "penalty": self._penalty_hessian})
