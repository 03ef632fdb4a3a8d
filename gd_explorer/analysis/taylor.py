"""What the derivatives at a point say about the loss nearby, beside what is really there."""

from typing import Any, NamedTuple

import numpy as np

from gd_explorer.engine.dataset import Array
from gd_explorer.engine.objective import Surface

# Gauss's rule on [0, 1], which is exact for a loss of degree up to ten.
_NODES, _WEIGHTS = (np.array(np.polynomial.legendre.leggauss(5)) + np.array([[1], [0]])) / 2


class Change(NamedTuple):
    predicted: Array  # by the tangent plane
    error: Array  # what the curvature adds

    @property
    def true(self) -> Array:
        with np.errstate(all="ignore"):
            return self.predicted + self.error


def downhill(surface: Surface, z: Array, pair: list[int]) -> float:
    """The angle of the negative gradient in the plane of two parameters, in degrees."""
    across, up = np.nan_to_num(-surface.gradient(z)[pair])
    return float(np.degrees(np.arctan2(up, across)))


def towards(angles: Any) -> Array:
    """(..., 2) unit vectors."""
    return np.stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))], axis=-1)


def change(surface: Surface, z: Array, pair: list[int], radius: float, angles: Any) -> Change:
    """Of the loss, on moving so far at each angle while the other parameters stay."""
    moves = np.zeros((*np.shape(angles), len(z)))
    moves[..., pair] = radius * towards(angles)
    with np.errstate(all="ignore"):
        # Taylor's remainder, ∫(1 − t)·moveᵀH·move dt, since a difference of two large losses would be all rounding.
        # A complex step gives H·move.
        points = z + np.multiply.outer(_NODES + 1e-20j, moves)
        bends = (surface.gradient(points).imag * 1e20 * moves).sum(axis=-1)
        return Change(moves @ surface.gradient(z), (_WEIGHTS * (1 - _NODES)) @ bends)


class Slope(NamedTuple):
    """Along one parameter."""

    first: float
    second: float

    @property
    def distance(self) -> float | None:
        """Back to the bottom of the parabola that has these derivatives, if it has a bottom."""
        distance = self.first / self.second if self.second > 0 else np.inf
        return distance if np.isfinite(distance) else None


def slope(surface: Surface, z: Array, parameter: int) -> Slope:
    with np.errstate(all="ignore"):
        return Slope(float(surface.gradient(z)[parameter]), float(surface.hessian(z)[parameter, parameter]))


def loss_along(surface: Surface, z: Array, parameter: int, values: Array) -> Array:
    points = np.tile(z, (len(values), 1))
    points[:, parameter] = values
    with np.errstate(all="ignore"):
        return surface.loss(points)
