"""A landscape as an objective. It has no scalings, so it has one surface."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled import formula as code
from gd_explorer.engine.compiled.kernel import EVALUATE, HESSIAN, Kernel, compiled
from gd_explorer.engine.compiled.native import native
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.surface import Coordinates, Surface
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.tree import ZERO, Expression
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.scene.schema import Start

_LEVEL = 1e-14  # a squared gradient at which a run has come to rest
_NEAR = 1e-6


class FormulaObjective(Objective):
    formula: LossFormula

    def __init__(self, formula: LossFormula) -> None:
        self.formula = formula
        self.weights = len(formula.variables)
        self.has_minimum = bool(formula.minima)
        self._surface = FormulaSurface(formula)
        self.optimum = self._surface.optimum
        self.best_loss = self._surface.best_loss

    def surface(self, scaling: str) -> Surface:
        return self._surface

    def near_enough(self, first_excess: float) -> float:
        return _NEAR

    def resting_point(self, first_excess: float) -> tuple[None, float]:
        return None, _LEVEL

    def point(self, start: Start) -> Array:
        return super().point(start) if start.w else np.array(self.formula.start)


class FormulaSurface(Surface):
    def __init__(self, formula: LossFormula) -> None:
        self._formula = formula
        size = len(formula.variables)
        minima = np.reshape(formula.minima, (-1, size))
        if formula.minima:
            optimum = minima[0]
            best_loss = float(self._values([formula.loss], optimum)[0])
        else:
            optimum = np.mean(formula.box, axis=1)
            best_loss = formula.floor
        same = np.eye(size)
        super().__init__(Coordinates("none", np.zeros(size), same, same, same), best_loss, optimum, minima)

    def _values(self, expressions: Sequence[Expression], z: Array) -> Array:
        """(..., expressions) at each of (..., parameters)."""
        variables = {name: z[..., index] for index, name in enumerate(self._formula.variables)}
        values = np.empty((*z.shape[:-1], len(expressions)))
        for index, expression in enumerate(expressions):
            values[..., index] = evaluate(expression, variables)
        return values

    def excess(self, z: Array) -> Array:
        return np.asarray(np.maximum(self._values([self._formula.loss], z)[..., 0] - self.best_loss, 0))[()]

    def gradient(self, z: Array) -> Array:
        return self._values(self._formula.gradient, z)

    def hessian(self, z: Array) -> Array:
        return self._values(self._formula.hessian, z).reshape(len(z), len(z))

    def steepest_curvature(self, start: Array, intercept_factor: float) -> float:
        """The curvature at the minimum nearest to the start, or at the start itself if there is none."""
        if not len(self.minima):
            return float(np.abs(self.curvatures(start)[0]).max())
        return self._steepest_at_minima[int(np.abs(self.minima - start).sum(axis=1).argmin())]

    @cached_property
    def _steepest_at_minima(self) -> list[float]:
        return [float(self.curvatures(minimum)[0][0]) for minimum in self.minima]

    def kernel(self, batched: bool = False) -> Kernel:
        return self._kernel

    @cached_property
    def _kernel(self) -> Kernel:
        formula = self._formula
        numbers = {
            "evaluate": compiled(code.evaluate, EVALUATE).address,
            "hessian": compiled(code.hessian, HESSIAN).address,
            "slopes": native(formula.loss, formula.gradient, formula.variables).address,
            "curvatures": native(ZERO, formula.hessian, formula.variables).address,
            "parameters": len(formula.variables),
            "best": self.best_loss,
        }
        return Kernel(numbers, {})
