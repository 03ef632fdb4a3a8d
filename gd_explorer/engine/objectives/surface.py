"""An objective in the coordinates z that one run works in. Points are (..., parameters): weights, then intercept."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.kernel import Kernel

CANYON = 1000  # the condition number above which a bowl counts as a canyon


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A scaling, as (parameters, parameters) matrices. The optimizer's features are (φ − shift) @ data_from_z."""

    scaling: str
    shift: Array  # (weights,)
    data_from_z: Array
    z_from_data: Array
    fit_from_z: Array  # to the coefficients that a Regression predicts with


@dataclass(frozen=True, eq=False)
class Bowl:
    """A quadratic loss: best_loss + ‖factor·(z − optimum)‖²."""

    factor: Array
    optimum: Array
    best_loss: float


class Surface(ABC):
    work_per_point = 1  # multiplications that the loss at one point costs
    bowl: Bowl | None = None  # if it is quadratic
    l1_costs: Array | None = None  # (weights, parameters), if the loss includes Σ|l1_costs·z|

    def __init__(self, coordinates: Coordinates, best_loss: float, optimum: Array, minima: Array) -> None:
        self.scaling = coordinates.scaling
        self.shift = coordinates.shift
        self.data_from_z = coordinates.data_from_z
        self.z_from_data = coordinates.z_from_data
        self.fit_from_z = coordinates.fit_from_z
        self.best_loss = best_loss
        self.optimum = optimum  # with no minima, only a point to frame pictures on
        self.minima = minima  # (known minima, parameters), the optimum first

    @abstractmethod
    def kernel(self, batched: bool = False) -> Kernel:
        """The same loss for the compiled loop."""

    def proximal_kernel(self, batched: bool) -> Kernel:
        """The same, with a gradient that leaves out any L1 penalty."""
        return self.kernel(batched)

    @abstractmethod
    def excess(self, z: Array) -> Array:
        """The loss above the best."""

    @abstractmethod
    def gradient(self, z: Array) -> Array: ...

    @abstractmethod
    def hessian(self, z: Array) -> Array:
        """The matrix of second derivatives at one point."""

    @abstractmethod
    def steepest_curvature(self, start: Array, intercept_factor: float) -> float:
        """The curvature that limits plain descent from a start, when the last parameter's rate has this factor."""

    def curvatures(self, z: Array) -> tuple[Array, Array]:
        """The Hessian's eigenvalues, largest first, and its eigenvectors as rows."""
        values, vectors = np.linalg.eigh(np.nan_to_num(self.hessian(z), posinf=1e300, neginf=-1e300))
        return values[::-1], vectors.T[::-1]

    @cached_property
    def condition(self) -> float:
        """The steepest curvature at the optimum over the gentlest; infinite when a direction is flat."""
        values = self.curvatures(self.optimum)[0]
        with np.errstate(over="ignore"):
            return float(values[0] / values[-1]) if values[-1] > 0 else np.inf

    def loss(self, z: Array) -> Array:
        return self.best_loss + self.excess(z)

    @property
    def prime(self) -> str:
        """The mark on the symbols of parameters that are not the data's own."""
        return "" if self.scaling == "none" else "′"

    def to_data(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            return z if self.scaling == "none" else z @ self.data_from_z.T

    def from_data(self, theta: Array) -> Array:
        with np.errstate(all="ignore"):
            return theta if self.scaling == "none" else theta @ self.z_from_data.T

    def adopt(self, z: Array, source: "Surface") -> Array:
        """Another run's points in these coordinates."""
        return z if source is self else self.from_data(source.to_data(z))

    def fit(self, z: Array) -> Array:
        """Coefficients for a Regression's `predict`, `mse` and `r2`."""
        with np.errstate(all="ignore"):
            return np.asarray(z @ self.fit_from_z.T)
