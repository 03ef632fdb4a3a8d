"""Many parameters on a flat map that keeps every point at its true loss.

No plane holds the path, and a path's shadow on one may climb while the loss falls. So the map's first axis is the
steepest direction through the optimum, and its second is the distance left in all other directions together. Each of
those counts by its curvature, which makes a bowl of any dimension exactly a bowl of two.
"""

from weakref import ref

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.figures.kept import kept

_MOSTLY = 0.85  # the share of a direction's square that names it


class Fold:
    """The second axis is scaled so that it shows the true distance of `start`."""

    def __init__(self, surface: Surface, start: Array) -> None:
        self._surface = surface
        self._sizes, self._directions = kept(("directions", ref(surface)), lambda: _principal_directions(surface))
        offset = self._directions @ (start - surface.optimum)
        rest = np.where(self._sizes[1:] > 1e-12 * self._sizes[0], offset[1:], 0.0)  # along a flat floor nothing is left
        self._rest_of_start = rest @ self._directions[1:]
        with np.errstate(all="ignore"):
            gentle = np.linalg.norm(rest * self._sizes[1:]) / np.linalg.norm(rest)
        if not 0 < gentle < np.inf:
            gentle = self._sizes[0]
        self.factor = np.diag([self._sizes[0], gentle])  # the excess loss at a spot is ‖factor·spot‖²

    def spots(self, points: Array, excess: Array) -> Array:
        """(n, 2) places on the map, for (n, parameters) points whose loss is so far above the best."""
        with np.errstate(all="ignore"):
            offsets = (points - self._surface.optimum) @ self._directions.T
            rest = np.linalg.norm(offsets[:, 1:] * self._sizes[1:], axis=1)
            spots = np.column_stack([offsets[:, 0], rest / self.factor[1, 1]])
            if self._surface.bowl:
                return spots
            # Any other loss keeps its bearing from the optimum, and moves out or in to its own contour.
            height = np.hypot(self._sizes[0] * offsets[:, 0], rest)
            radius = np.sqrt(np.maximum(excess, 0))
            straight_up = np.outer(radius, (0, 1 / self.factor[1, 1]))
            return np.where(height[:, None] == 0, straight_up, spots * (radius / height)[:, None])

    def feet(self, points: Array) -> Array:
        """The spots that (n, parameters) points reach by sliding down the steepest direction alone."""
        steepest = self._directions[0]
        slid = points - np.outer((points - self._surface.optimum) @ steepest, steepest)
        return self.spots(slid, self._surface.excess(slid))

    def ways(self, point: Array, ways: Array) -> Array:
        """(n, 2) directions on the map, for (n, parameters) directions from a point, on the bowl that fits best."""
        rest = (self._directions @ (point - self._surface.optimum))[1:] * self._sizes[1:]
        turned = ways @ self._directions.T
        outward = turned[:, 1:] * self._sizes[1:] @ rest / (np.linalg.norm(rest) or 1.0)
        return np.column_stack([turned[:, 0], outward / self.factor[1, 1]])

    def point_at(self, spot: Array, near: Array) -> Array:
        """The point of a bowl at this spot that lies in the same gentle direction as `near`."""
        offset = self._directions @ (near - self._surface.optimum)
        if not np.linalg.norm(offset[1:] * self._sizes[1:]) > 1e-9 * np.linalg.norm(offset * self._sizes):
            offset = np.eye(len(offset))[1]
        height = np.linalg.norm(offset[1:] * self._sizes[1:])
        offset *= abs(spot[1]) * self.factor[1, 1] / height if height else 0.0
        offset[0] = spot[0]
        return np.asarray(self._surface.optimum + offset @ self._directions)

    def leading_parameters(self) -> tuple[list[int], list[int]]:
        """The one or two parameters that make up most of each axis, or none if it takes more."""
        return _leading(self._directions[0]), _leading(self._rest_of_start)


def _principal_directions(surface: Surface) -> tuple[Array, Array]:
    """The roots of half the curvatures at the optimum, largest first, and their directions as rows."""
    count = len(surface.optimum)
    if surface.bowl:  # its factor keeps digits that the Hessian would lose
        padded = np.vstack([surface.bowl.factor, np.zeros((count, count))])
        _left, sizes, directions = np.linalg.svd(padded, full_matrices=False)
    else:
        curvatures, directions = surface.curvatures(surface.optimum)
        sizes = np.sqrt(np.maximum(curvatures, 0) / 2)
    if not sizes[0] > 0:
        return np.ones(count), np.eye(count)
    largest = np.abs(directions).argmax(axis=1)
    return sizes, directions * np.sign(directions[np.arange(count), largest])[:, None]  # the way its parameter grows


def _leading(direction: Array) -> list[int]:
    with np.errstate(all="ignore"):
        shares = direction**2 / (direction @ direction)
    order = np.argsort(-shares).tolist()
    return next((sorted(order[:count]) for count in (1, 2) if shares[order[:count]].sum() > _MOSTLY), [])
