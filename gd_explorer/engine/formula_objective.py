"""A landscape as a Objective. It has no scalings, so it is its own Surface."""

import numpy as np

from gd_explorer.engine.dataset import Array
from gd_explorer.engine.objective import Objective, Surface
from gd_explorer.rules.landscapes import LANDSCAPES, Height, LossFormula
from gd_explorer.scene.schema import Start


class FormulaObjective(Objective, Surface):
    scaling, has_intercept, fixed_b = "none", False, 0.0

    formula: LossFormula

    def __init__(self, name: str) -> None:
        self.formula = LANDSCAPES[name]
        self.minima = np.array(self.formula.minima)
        self.optimum, self.weights = self.minima[0], self.minima.shape[1]
        self.data_from_z = self.z_from_data = np.eye(self.weights)
        self.best_loss = float(self._height(self.optimum)[0])

    def surface(self, scaling: str) -> Surface:
        return self

    def point(self, start: Start) -> Array:
        return super().point(start) if start.w else np.array(self.formula.start)

    def _height(self, z: Array) -> Height:
        with np.errstate(all="ignore"):
            return self.formula.height(z[..., 0], z[..., -1])

    def excess(self, z: Array) -> Array:
        return np.maximum(self._height(z)[0] - self.best_loss, 0)

    def gradient(self, z: Array) -> Array:
        return np.stack(self._height(z)[1 : 1 + self.weights], axis=-1)

    def hessian(self, z: Array) -> Array:
        # A complex step differentiates a polynomial to the last digit.
        return self.gradient(z + 1e-20j * np.eye(self.weights)).imag * 1e20

    def curvatures(self, z: Array) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(np.nan_to_num(self.hessian(z), posinf=1e300, neginf=-1e300))
        return values[::-1], vectors.T[::-1]
