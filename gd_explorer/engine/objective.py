"""What descent needs from a loss. A new kind of loss is a Objective and a Surface."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gd_explorer.base.formatting import subscript
from gd_explorer.engine.dataset import Array
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.scene.schema import Start

if TYPE_CHECKING:
    from gd_explorer.engine.regression import Bowl


class Surface(ABC):
    """The loss in the coordinates z that one run works in. Points are (..., parameters): weights, then intercept."""

    scaling: str
    best_loss: float
    optimum: Array
    minima: Array  # (minima, parameters), the optimum first
    data_from_z: Array  # (parameters, parameters)
    z_from_data: Array
    work_per_point = 1  # multiplications that the loss at one point costs

    @property
    def bowl(self) -> "Bowl | None":
        """The same surface, if it is quadratic."""
        return None

    @abstractmethod
    def excess(self, z: Array) -> Array:
        """The loss above the best, with no cancellation."""

    @abstractmethod
    def gradient(self, z: Array) -> Array: ...

    @abstractmethod
    def hessian(self, z: Array) -> Array:
        """At one point."""

    @abstractmethod
    def curvatures(self, z: Array) -> tuple[Array, Array]:
        """The Hessian's eigenvalues, largest first, and its eigenvectors as rows."""

    @property
    def prime(self) -> str:
        """Marks the symbols of parameters that are not the data's own."""
        return "" if self.scaling == "none" else "′"

    def loss(self, z: Array) -> Array:
        return self.best_loss + self.excess(z)

    def to_data(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            return z if self.scaling == "none" else z @ self.data_from_z.T

    def from_data(self, theta: Array) -> Array:
        with np.errstate(all="ignore"):
            return theta if self.scaling == "none" else theta @ self.z_from_data.T

    def adopt(self, z: Array, source: "Surface") -> Array:
        """Another run's points in these coordinates."""
        return z if source is self else self.from_data(source.to_data(z))

    @cached_property
    def condition(self) -> float:
        """The steepest curvature at the optimum over the gentlest; infinite when a direction is flat."""
        values = self.curvatures(self.optimum)[0]
        with np.errstate(over="ignore"):
            return float(values[0] / values[-1]) if values[-1] > 0 else np.inf


class Objective(ABC):
    weights: int
    has_intercept: bool  # as a parameter; a fixed b is not one
    fixed_b: float
    best_loss: float
    optimum: Array  # in the data's units
    formula: LossFormula | None = None  # of a landscape

    @abstractmethod
    def surface(self, scaling: str) -> Surface: ...

    @property
    def parameters(self) -> int:
        return self.weights + self.has_intercept

    def symbols(self, notation: str = "w") -> tuple[str, ...]:
        letter, intercept = ("w", "b") if notation == "w" else ("θ", "θ₀")
        numbered = self.weights > 1 or notation != "w"
        weights = [letter + subscript(index + 1) * numbered for index in range(self.weights)]
        return (*weights, intercept) if self.has_intercept else tuple(weights)

    def point(self, start: Start) -> Array:
        """A run's start as a vector of parameters."""
        theta = np.zeros(self.parameters)
        theta[: min(len(start.w), self.weights)] = start.w[: self.weights]
        theta[self.weights :] = start.b
        return theta

    def start_at(self, theta: Array) -> Start:
        return Start(tuple(theta[: self.weights].tolist()), float(theta[-1]) if self.has_intercept else 0.0)

    def w_and_b(self, theta: Array) -> tuple[Array, Array]:
        b = theta[..., -1] if self.has_intercept else np.full(theta.shape[:-1], self.fixed_b)
        return theta[..., : self.weights], b
