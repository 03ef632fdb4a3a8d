"""What the derivatives at a point say about the loss nearby, beside what is really there."""

from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.surface import Surface


class TaylorChange(NamedTuple):
    predicted: Array  # by the tangent plane
    error: Array  # what the curvature adds

    @property
    def true(self) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.predicted + self.error)[()]


def downhill(surface: Surface, z: Array, pair: list[int]) -> float:
    """The angle of the negative gradient in the plane of two parameters, in degrees."""
    across, up = np.nan_to_num(-surface.gradient(z)[pair])
    return float(np.degrees(np.arctan2(up, across)))


def towards(angles: float | Array) -> Array:
    """(..., 2) unit vectors."""
    return np.stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))], axis=-1)


def change(surface: Surface, z: Array, pair: list[int], radius: float, angles: float | Array) -> TaylorChange:
    """The change in the loss on moving so far at each angle while the other parameters stay."""
    moves = np.zeros((*np.shape(angles), len(z)))
    moves[..., pair] = radius * towards(angles)
    with np.errstate(all="ignore"):
        predicted = moves @ surface.gradient(z)
        by_curvature = (moves @ surface.hessian(z) * moves).sum(axis=-1) / 2
        here = surface.excess(z)
        there = surface.excess(z + moves)
        measured = there - here - predicted
        # A difference of two large losses is all rounding, and then the curvature is the better witness.
        rounding = 1e-13 * (abs(surface.best_loss) + abs(here) + abs(there))
        return TaylorChange(
            predicted, np.where(np.abs(measured - by_curvature) <= rounding, by_curvature, measured)[()]
        )


class Slope(NamedTuple):
    """The loss's derivatives along one parameter."""

    first: float
    second: float

    @property
    def distance(self) -> float | None:
        """The way back to the bottom of the parabola that has these derivatives, if it has a bottom."""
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
