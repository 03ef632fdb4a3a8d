"""A landscape as an objective. It has no scalings, so it has one surface."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.compiled import formula as loops
from gd_explorer.engine.compiled.kernel import EVALUATE, HESSIAN, Kernel, compiled
from gd_explorer.engine.objectives.formulas.formula_code import FormulaCode
from gd_explorer.engine.objectives.formulas.survey import surveyed
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.surface import Coordinates, Surface
from gd_explorer.rules.landscapes import LANDSCAPES, LossFormula
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.scene.schema import Landscape, Start

# For a loss that spans at least 1 in its frame:
_LEVEL = 1e-14  # a squared gradient at which a run has come to rest
_NEAR = 1e-6


class FormulaObjective(Objective):
    formula: LossFormula

    def __init__(self, formula: LossFormula) -> None:
        code = FormulaCode(formula)
        self.formula = surveyed(formula, code) if formula.is_typed else formula
        self.weights = len(formula.variables)
        self.has_minimum = self.formula.floor is None
        self._surface = FormulaSurface(code, self.formula)
        self.optimum = self._surface.optimum
        self.best_loss = self._surface.best_loss
        self._span = 1.0 if self.formula.ceiling is None else min(self.formula.ceiling - self.best_loss, 1.0)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle only names the landscape, as addresses of compiled code mean nothing elsewhere."""
        if self.is_typed:
            return objective_on, (Landscape(formula=self.formula.text),)
        [name] = (name for name, formula in LANDSCAPES.items() if formula == self.formula)
        return objective_on, (Landscape(name),)

    def surface(self, scaling: str) -> Surface:
        return self._surface

    def near_enough(self, first_excess: float) -> float:
        return max(_NEAR * self._span, 1e-14 * abs(self.best_loss))

    def resting_point(self, first_excess: float) -> tuple[None, float]:
        return None, _LEVEL * self._span**2

    def point(self, start: Start) -> Array:
        """Raises InputError for a start at which the formula has no value."""
        point = super().point(start) if start.w else np.array(self.formula.start)
        if self.is_typed and np.isnan(self._surface.excess(point)):
            raise InputError(_("The formula is undefined at this start."), key="run.start")
        return point

    def parameter_names(self, notation: str = "w") -> tuple[str, ...]:
        return NOTATIONS[notation].for_letters(self.formula.letters)


objective_of = lru_cache(32)(FormulaObjective)  # so that undoing, or a new rate, neither searches nor compiles


def objective_on(landscape: Landscape) -> Objective:
    return objective_of(landscape.loss)


class FormulaSurface(Surface):
    """Its excess is negative wherever the loss is below a best that is only the least found, or worth seeing."""

    def __init__(self, code: FormulaCode, formula: LossFormula) -> None:
        self._code = code
        self._rate = formula.rate
        minima = np.reshape(formula.minima, (-1, code.size))
        if formula.floor is None:
            optimum = minima[0]
            best_loss = float(code.loss(optimum))
            if formula.ceiling and abs(best_loss) < min(1e-24 * formula.ceiling, 1e-24):  # the square of a rounding
                best_loss = 0.0
        else:
            optimum = np.mean(formula.box, axis=1)
            best_loss = formula.floor
        self._rounding = float(10 * code.rounding(optimum)) if formula.floor is None else 0.0
        same = np.eye(code.size)
        super().__init__(Coordinates("none", np.zeros(code.size), same, same, same), best_loss, optimum, minima)

    def excess(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            excess = self._code.loss(z) - self.best_loss
            return np.where((-self._rounding <= excess) & (excess < 0), 0.0, excess)[()]

    def gradient(self, z: Array) -> Array:
        return self._code.gradient(z)

    def hessian(self, z: Array) -> Array:
        return self._code.hessian(z)

    def steepest_curvature(self, start: Array, intercept_factor: float) -> float:
        """The curvature at the minimum nearest to the start, or at the start itself if there is none."""
        if not len(self.minima):
            return float(np.abs(self.curvatures(start)[0]).max())
        return self._steepest_at_minima[int(np.abs(self.minima - start).sum(axis=1).argmin())]

    @cached_property
    def _steepest_at_minima(self) -> list[float]:
        """0 at a kink, a cusp or a flat bottom, whose curvature says nothing about the rates that work."""
        steepest = [float(self.curvatures(minimum)[0][0]) for minimum in self.minima]
        return [each if 1e-5 < each * self._rate < 1e5 else 0.0 for each in steepest]

    def kernel(self, batched: bool = False) -> Kernel:
        return self._kernel

    @cached_property
    def _kernel(self) -> Kernel:
        numbers = {
            "evaluate": compiled(loops.evaluate, EVALUATE).address,
            "hessian": compiled(loops.hessian, HESSIAN).address,
            "slopes": self._code.slopes.address,
            "curvatures": self._code.curvatures.address,
            "parameters": self._code.size,
            "best": self.best_loss,
        }
        return Kernel(numbers, {})
