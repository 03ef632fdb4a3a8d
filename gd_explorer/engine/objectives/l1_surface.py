"""A surface with an L1 penalty added. The loss under it keeps its own kernel, and so its speed."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.kernel import Kernel
from gd_explorer.engine.compiled.l1 import L1Kernel
from gd_explorer.engine.objectives.surface import Coordinates, Surface


class L1Surface(Surface):
    """smooth + Σ|l1_costs·z|. At a weight of zero, the penalty's slope is taken to be zero."""

    l1_costs: Array

    def __init__(self, coordinates: Coordinates, best_loss: float, smooth: Surface, l1_costs: Array) -> None:
        super().__init__(coordinates, best_loss, smooth.optimum, smooth.minima)
        self.l1_costs = l1_costs
        self.work_per_point = smooth.work_per_point + l1_costs.size
        self._smooth = smooth
        self._kernels: dict[tuple[bool, bool], Kernel] = {}

    def excess(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            loss = self._smooth.loss(z) + np.abs(z @ self.l1_costs.T).sum(axis=-1)
            excess: Array = np.maximum(loss - self.best_loss, 0.0)
        return excess

    def gradient(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self._smooth.gradient(z) + np.sign(z @ self.l1_costs.T) @ self.l1_costs)

    def hessian(self, z: Array) -> Array:
        return self._smooth.hessian(z)

    def curvatures(self, z: Array) -> tuple[Array, Array]:
        return self._smooth.curvatures(z)

    def steepest_curvature(self, start: Array, intercept_factor: float) -> float:
        return self._smooth.steepest_curvature(start, intercept_factor)

    def kernel(self, batched: bool = False) -> Kernel:
        return self._kernel(batched, has_slope=True)

    def proximal_kernel(self, batched: bool) -> Kernel:
        return self._kernel(batched, has_slope=False)

    def _kernel(self, batched: bool, has_slope: bool) -> Kernel:
        if (batched, has_slope) not in self._kernels:
            smooth = self._smooth
            kernel = L1Kernel(smooth.kernel(batched), self.l1_costs, self.best_loss, smooth.best_loss, has_slope)
            self._kernels.setdefault((batched, has_slope), kernel)
        return self._kernels[batched, has_slope]
