"""A regression whose loss has no shortcut, so that every step looks at every row."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from msgspec import structs

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.compiled import rows as code
from gd_explorer.engine.compiled.kernel import EVALUATE, HESSIAN, Kernel, compiled
from gd_explorer.engine.compiled.native import native
from gd_explorer.engine.compiled.tiles import row_loop, tiled
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.least_squares.factored import FactoredRows
from gd_explorer.engine.least_squares.solver import Solver, triangle_of
from gd_explorer.engine.least_squares.whitening import rounding_of
from gd_explorer.engine.objectives.lasso import exact_with_l1
from gd_explorer.engine.objectives.minima.convex_minimum import ConvexProblem
from gd_explorer.engine.objectives.regression import Regression, curvatures_of, inputs_of, steepest_of
from gd_explorer.engine.objectives.surface import Coordinates, Surface
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ZERO, Expression, Symbol, substituted
from gd_explorer.scene.schema import Model


class RowByRow(Regression):
    def __init__(self, dataset: Dataset, model: Model, factored: FactoredRows, progress: Progress = unwatched) -> None:
        super().__init__(dataset, model, factored)
        zero = np.zeros(1)
        self.steepest_weight = self.share * self.loss.on_rows(self.loss.curvature, zero, zero, model.settings)[0] / 2
        if self.has_corner_loss:  # it only sets a scale: that of the bowl which pulls as hard on the usual y
            self.steepest_weight = self.share / (2 * float(np.abs(dataset.y - self.fixed_b).mean()) or 1.0)
        self._find_optimum(progress)
        self.best_loss = self.share * self.row_total(self.best_fit) + self.penalty.of(self.optimum[: self.weights])
        self._measure(progress)

    def _measure(self, progress: Progress) -> None:
        """Set the losses and the weight that others are judged by."""
        dataset = self.dataset
        residuals = self.residuals(self.best_fit)
        self.typical_weight = self._weight_at(float(np.median(np.abs(residuals))))
        losses = self.per_row(self.loss.value, residuals)
        penalty = self.penalty.of(self.optimum[: self.weights])
        # An outlier adds much the same to every fit's loss, so it must not set the scale that fits are judged on.
        self.typical_loss = self._typical(losses) + penalty
        middle = self.flat_prediction() if self.has_intercept else self.fixed_b
        unfitted = self.per_row(self.loss.value, middle - dataset.y)
        self.spread = self._typical(unfitted) or self.share * float(unfitted.sum())
        blur = 1e-15 * (np.abs(dataset.y) + abs(self.fixed_b))  # of each residual
        jitter = np.abs(self.per_row(self.loss.value, residuals + blur) - losses)
        self.rounding = 4e-16 * self.best_loss + self.share * float(np.linalg.norm(jitter)) + self._typical(blur**2)

    @property
    def share(self) -> float:
        """What the sum of the rows' losses is multiplied by."""
        return self.loss.share(self.rows)

    def _weight_at(self, residual: float) -> float:
        """The weight on Σr² that pulls on a residual of this size as hard as this loss does."""
        slope = float(self.per_row(self.loss.slope, np.full(self.rows, residual)).mean())
        return self.share * slope / residual / 2 if slope else self.steepest_weight

    def _typical(self, losses: Array) -> float:
        """About the whole loss, if every row were like the middle one."""
        return 2 * self.share * self.rows * float(np.median(losses))

    def residuals(self, fit: Array) -> Array:
        factored = self.factored
        return np.asarray(self.design(self.dataset.x) @ (fit - self.level) - (self.dataset.y - factored.y_offset))

    def per_row(self, formula: Expression, residuals: Array) -> Array:
        """The loss's value, slope or curvature on each training row."""
        return self.loss.on_rows(formula, residuals, self.dataset.y, self.model.settings)

    def row_total(self, fit: Array) -> float:
        return float(self.per_row(self.loss.value, self.residuals(fit)).sum())

    def exact(self, model: Model, l2: Array | None = None, progress: Progress = unwatched) -> tuple[Array, Array]:
        """The model must have this one's loss."""
        if model.l1 and model.degree:
            return exact_with_l1(self, model, l2, progress)
        strengths = [model.l2] if l2 is None else l2.tolist()
        degree = None if model.degree == self.model.degree else model.degree
        solver = self.factored.solver(model.penalize if any(strengths) else "", degree)
        models = [structs.replace(model, l2=each) for each in strengths]
        unknowns = np.array(
            [self._best(solver, each, part_of(progress, index, len(models))) for index, each in enumerate(models)]
        )
        if l2 is None:
            unknowns = unknowns[0]
        return unknowns @ solver.to_fit.T + self.level, unknowns @ solver.to_weights.T

    def _best(self, solver: Solver, model: Model, progress: Progress) -> Array:
        """The solver's unknowns at the minimum, found in coordinates in which the steepest bowl is round."""
        root = np.sqrt(model.l2 / self.share) * solver.to_costs if model.l2 else solver.to_costs[:0]
        from_round = rounding_of(np.vstack([self.triangle[:, :-1] @ solver.to_fit, root]))
        # From the flat line through the middle y: the least-squares fit may have been dragged anywhere.
        start = np.zeros(len(from_round))
        if self.has_intercept:
            start[-1] = self.flat_prediction() - self.factored.y_offset
        problem = self.unpenalized(solver.to_fit @ from_round, solver.to_fit @ start + self.level)
        problem = replace(problem, root=root @ from_round, costs=root @ start)
        return np.asarray(start + from_round @ self.minimize(problem, model, progress))

    def row_weight(self, model: Model) -> float:
        return self.share

    def unpenalized(self, to_fit: Array, start: Array) -> ConvexProblem:
        return ConvexProblem(
            design=self.design(self.dataset.x) @ to_fit,
            residuals=self.residuals(start),
            root=to_fit[:0],
            costs=np.zeros(0),
            slopes=partial(self.per_row, self.loss.slope),
            curvatures=None if self.has_corner_loss else partial(self.per_row, self.loss.curvature),
        )

    def _surface_in(self, coordinates: Coordinates, optimum: Array) -> Surface:
        return _RowSurface(self, coordinates, optimum)


class _RowSurface(Surface):
    def __init__(self, objective: RowByRow, coordinates: Coordinates, optimum: Array) -> None:
        best = 0.0 if objective.penalty.l1 else objective.best_loss  # the penalty's surface takes off the best
        minima = optimum[None] if objective.has_minimum else np.zeros((0, len(optimum)))
        super().__init__(coordinates, best, optimum, minima)
        self._objective = objective
        self.work_per_point = objective.rows * objective.parameters

    def excess(self, z: Array) -> Array:
        return self._kernel.evaluate(z)[0]

    def gradient(self, z: Array) -> Array:
        return self._kernel.evaluate(z)[1]

    def hessian(self, z: Array) -> Array:
        return self._kernel.hessian(z)

    def curvatures(self, z: Array) -> tuple[Array, Array]:
        return self._at_optimum if np.array_equal(z, self.optimum) else super().curvatures(z)

    @cached_property
    def _at_optimum(self) -> tuple[Array, Array]:
        """The curvatures at the optimum, from a factor of the Hessian, which keeps a thin canyon's gentle one."""
        objective = self._objective
        bends = objective.per_row(objective.loss.curvature, objective.residuals(objective.best_fit))
        if objective.has_corner_loss:  # it curves nowhere, but seen from afar it has the shape of this bowl
            bends = np.full(objective.rows, 2 * objective.steepest_weight / objective.share)
        bent = objective.design(objective.dataset.x) * np.sqrt(objective.share * bends / 2)[:, None]
        triangle = triangle_of(bent)
        rank = objective.rank if objective.model.l2 else int(np.linalg.matrix_rank(triangle, rtol=1e-12))
        return curvatures_of(self._with_penalty(triangle), rank)

    def _with_penalty(self, triangle: Array) -> Array:
        return np.vstack([triangle @ self.fit_from_z, self._objective.penalty_root(self)])

    def steepest_curvature(self, start: Array, intercept_factor: float) -> float:
        """The most that it curves anywhere."""
        objective = self._objective
        factor = self._with_penalty(objective.steepest_design)
        return steepest_of(factor, intercept_factor)

    def kernel(self, batched: bool = False) -> Kernel:
        return self._kernel

    @cached_property
    def _kernel(self) -> Kernel:
        objective = self._objective
        loss = objective.loss
        settings = objective.model.settings
        value, slope, curvature = (
            substituted(loss.precise(formula), {Symbol("r"): parse("y_hat - y")})
            for formula in (loss.value, loss.slope, loss.curvature)
        )
        numbers = {
            "evaluate": compiled(code.evaluate, EVALUATE, reorders_sums=True).address,
            "hessian": compiled(code.hessian, HESSIAN, reorders_sums=True).address,
            "slopes": row_loop(value, slope, objective.parameters, tuple(settings)).address,
            "curvatures": native(ZERO, (curvature,), ("y_hat", "y"), tuple(settings)).address,
            "parameters": objective.parameters,
            "best": self.best_loss,
            "weight": 1.0,
            "is_mean": loss.is_mean,
            "rows": objective.rows,
            "table_rows": objective.weights,
            "fixed_b": objective.fixed_b,
        }
        arrays = {
            "samples": tiled([*inputs_of(objective.factored, self).T, objective.dataset.y]),
            "table": objective.penalty_root(self),
            "penalty": objective.penalty_hessian(self),
            "constants": np.array(list(settings.values())),
        }
        return Kernel(numbers, arrays)
