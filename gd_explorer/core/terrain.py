"""A landscape as a Problem. It has no scalings, so it is its own Surface."""

import numpy as np

from gd_explorer.core.data import Array
from gd_explorer.core.landscapes import LANDSCAPES, Height
from gd_explorer.core.problem import Problem, Surface
from gd_explorer.core.scene import Start


class TerrainProblem(Problem, Surface):
    scaling, has_intercept, fixed_b = "none", False, 0.0

    def __init__(self, name: str) -> None:
        self.terrain = LANDSCAPES[name]
        self.minima = np.array(self.terrain.minima)
        self.optimum, self.weights = self.minima[0], self.minima.shape[1]
        self.data_from_z = self.z_from_data = np.eye(self.weights)
        self.best_loss = float(self._height(self.optimum)[0])

    def surface(self, scaling: str) -> Surface:
        return self

    def point(self, start: Start) -> Array:
        return super().point(start) if start.w else np.array(self.terrain.start)

    def _height(self, z: Array) -> Height:
        with np.errstate(all="ignore"):
            return self.terrain.height(z[..., 0], z[..., -1])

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
