"""What is minimized: a model, a loss and a penalty on rows of data, or else a formula."""

from abc import ABC, abstractmethod

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.scene.schema import Start


class Objective(ABC):
    weights: int
    has_intercept = False  # as a parameter; a fixed b is not one
    fixed_b = 0.0
    best_loss: float  # with no minimum, the loss that it falls towards
    optimum: Array  # in the data's units

    # What callers may ask of it
    rows = 0  # of training data
    formula: LossFormula | None = None
    is_quadratic = False
    is_squared_error = False  # whatever its penalty; the rows are then reduced once, by QR
    has_corner_loss = False  # each row's loss is straight but for a corner, so that no rate is the stable limit
    rests_on_corner = False  # its minimum lies where the slope jumps, and so steps do not shorten near it
    is_convex = False
    has_minimum = True
    classifies = False

    @abstractmethod
    def surface(self, scaling: str) -> Surface:
        """The loss as a run with this scaling sees it."""

    @abstractmethod
    def near_enough(self, first_excess: float) -> float:
        """The excess loss that nobody would care about, for a run that began with this much."""

    @abstractmethod
    def resting_point(self, first_excess: float) -> tuple[float | None, float | None]:
        """Where a run with no tolerance stops: at an excess loss, or else at a squared gradient."""

    @property
    def parameters(self) -> int:
        return self.weights + self.has_intercept

    @property
    def is_typed(self) -> bool:
        """Whether it is a typed formula, whose minima are only those that a search found."""
        return self.formula is not None and self.formula.is_typed

    @property
    def has_no_floor(self) -> bool:
        """Whether it is a typed formula with no minimum, so that its `best_loss` bounds nothing."""
        return self.is_typed and not self.has_minimum

    def parameter_names(self, notation: str = "w") -> tuple[str, ...]:
        """Their names as a formula has them, such as w1 or theta0."""
        return NOTATIONS[notation].parameter_names(self.weights, self.has_intercept)

    def symbols(self, notation: str = "w") -> tuple[str, ...]:
        """The same as plain text, such as w₁ or θ₀."""
        return tuple(spelling(name).text for name in self.parameter_names(notation))

    def point(self, start: Start) -> Array:
        """A run's start as a vector of parameters."""
        theta = np.zeros(self.parameters)
        given = start.w[: self.weights]
        theta[: len(given)] = given
        theta[self.weights :] = start.b
        return theta

    def is_defined_at(self, theta: Array) -> bool:
        """Whether the loss has a value there, as a formula need not."""
        return bool(np.isfinite(self.surface("none").excess(theta)))

    def start_at(self, theta: Array) -> Start:
        return Start(tuple(theta[: self.weights].tolist()), float(theta[-1]) if self.has_intercept else 0.0)

    def w_and_b(self, theta: Array) -> tuple[Array, Array]:
        b = theta[..., -1] if self.has_intercept else np.full(theta.shape[:-1], self.fixed_b)
        return theta[..., : self.weights], b
