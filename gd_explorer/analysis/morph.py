"""From raw features to scaled ones by degrees, with plain descent run afresh at each stage.

A share s of the way, a feature is x′ = (x − s·shift) / divisor^s. Each stage is thus a scaling in its own right.
The plane of two parameters stays the same throughout: only the coordinates on it change.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array, on_unit_circle
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.solution import MORPH_STAGES
from gd_explorer.scene.schema import Start

_FEWEST_STEPS = 20
_MOST_STEPS = 3000
_MOST_WORK = 100_000_000  # multiplications in the steps beyond the fewest
# The contours' sizes, as shares of the one through the start. Only a canyon's view reaches the largest.
_RING_SIZES = np.array([24, 12, 6, 3.6, 2.4, 1.8, 1.5, 1.25, 1, 0.8, 0.6, 0.4, 0.2])
_RAYS = 96
_RADII = np.geomspace(1 / 32, 64, 23)  # at which the loss is measured along each ray


class ScalingStage(NamedTuple):
    """One stage of scaling. Its pairs of numbers are the plane's two parameters, in its own coordinates."""

    shift: Array  # (weights,): taken from each feature
    divisor: Array  # (weights,)
    optimum: Array
    stretch: Array  # (2, 2): from offsets in the last stage's coordinates to offsets in these
    rates: Array  # that would take the steepest direction to its floor in one step, and the gentlest
    directions: Array  # those two, as rows

    @property
    def condition(self) -> float:
        return float(self.rates[1] / self.rates[0])

    def placed(self, offsets: Array) -> Array:
        """(..., 2) offsets from the optimum in the last stage's coordinates, as spots in these."""
        return np.asarray(self.optimum + offsets @ self.stretch.T)


@dataclass(frozen=True, eq=False)
class Morph:
    """Paths and rings are offsets, for a stage to place."""

    stages: list[ScalingStage]
    paths: list[Array]  # (points, 2): the first steps of each stage, at its rate for the steepest direction
    needed: list[int | None]  # the steps in which each converges; None if that is more than `tried`
    tried: int
    rings: Array  # (rings, points, 2): closed contours, the highest first
    heights: Array  # the excess loss on each


@dataclass(frozen=True)
class _ScaledPlane:
    """The loss over a pair of scaled parameters, with all others held at the minimum."""

    surface: Surface
    pair: list[int]

    def _points(self, offsets: Array) -> Array:
        points = np.tile(self.surface.optimum, (len(offsets), 1))
        points[:, self.pair] += offsets
        return points

    def excess(self, offsets: Array) -> Array:
        return self.surface.excess(self._points(offsets))

    def gradient(self, offsets: Array) -> Array:
        return self.surface.gradient(self._points(offsets))[:, self.pair]


def morph(objective: Regression, scaling: str, pair: tuple[int, ...], start: Start, progress: Progress) -> Morph:
    """`scaling` must treat each feature by itself, as all but whitening do."""
    surface = objective.surface(scaling)
    plane = _ScaledPlane(surface, list(pair))
    factor = _steepest_factor(objective, surface)[:, plane.pair]
    with np.errstate(all="ignore"):
        stages = [_stage(objective, plane, factor, share) for share in np.linspace(0, 1, MORPH_STAGES + 1)]
        offset = (surface.from_data(objective.point(start)) - surface.optimum)[plane.pair]
        first_excess = float(plane.excess(offset[None])[0])
        near_enough = objective.near_enough(first_excess)
        spots, excess = _descents(plane, stages, offset, near_enough, part_of(progress, 0, 2))
        if surface.bowl:
            needed = [_steps_in_bowl(*each, near_enough) for each in zip(stages, excess, strict=True)]
        else:
            needed = [int(is_near.argmax()) if is_near.any() else None for is_near in excess <= near_enough]
        through = offset if first_excess > near_enough else np.ones(2)  # a start at the minimum lies on no contour
        rings, heights = _rings(plane, factor, through, part_of(progress, 1, 2))
    tried = spots.shape[1] - 1
    most_drawn = tried if needed[-1] is None else max(needed[-1], _FEWEST_STEPS)
    drawn = [most_drawn if count is None else min(count, most_drawn) for count in needed]
    paths = [path[: count + 1] for path, count in zip(spots, drawn, strict=True)]
    return Morph(stages, paths, needed, tried, rings, heights)


def work_of_morph(objective: Regression, scaling: str) -> int:
    """Roughly the least number of multiplications that it takes."""
    points = 2 * MORPH_STAGES * _FEWEST_STEPS + _RAYS * len(_RADII)
    return points * objective.surface(scaling).work_per_point


def _steepest_factor(objective: Regression, surface: Surface) -> Array:
    """F, such that ‖F·z‖² curves as much as the loss ever does. For a squared error it is the loss's own."""
    data = objective.steepest_design @ surface.fit_from_z
    return np.vstack([data, objective.penalty_root(surface)])


def _stage(objective: Regression, plane: _ScaledPlane, factor: Array, share: float) -> ScalingStage:
    surface = plane.surface
    weights = objective.weights
    shift = share * surface.shift
    divisor = np.diag(surface.z_from_data)[:weights] ** share
    from_data = np.eye(objective.parameters)
    from_data[:weights, :weights] = np.diag(divisor)
    if objective.has_intercept:
        from_data[-1, :weights] = shift
    stretch = from_data[plane.pair] @ surface.data_from_z[:, plane.pair]
    _left, sizes, directions = np.linalg.svd(factor @ np.linalg.inv(stretch), full_matrices=False)
    optimum = from_data[plane.pair] @ objective.optimum
    return ScalingStage(shift, divisor, optimum, stretch, 1 / (2 * sizes**2), directions)


def _descents(
    plane: _ScaledPlane, stages: list[ScalingStage], start: Array, near_enough: float, progress: Progress
) -> tuple[Array, Array]:
    """Offsets as (stages, steps + 1, 2), and their excess losses. In a bowl, a few steps foretell the rest."""
    inverses = np.linalg.inv([stage.stretch for stage in stages])
    rates = np.array([stage.rates[0] for stage in stages])
    # A step of −rate·∇ in a stage's coordinates, as seen in the last stage's.
    moves = rates[:, None, None] * inverses @ inverses.transpose(0, 2, 1)
    affordable = min(_MOST_WORK // (2 * len(stages) * plane.surface.work_per_point), _MOST_STEPS)
    most = _FEWEST_STEPS if plane.surface.bowl else max(affordable, _FEWEST_STEPS)
    spots = [np.tile(start, (len(stages), 1))]
    excess = [plane.excess(spots[0])]
    while len(spots) <= most and (excess[-1] > near_enough).any():
        progress(len(spots) / (most + 1))
        spots.append(spots[-1] - np.einsum("sij,sj->si", moves, plane.gradient(spots[-1])))
        excess.append(plane.excess(spots[-1]))
    return np.stack(spots, axis=1), np.stack(excess, axis=1)


def _steps_in_bowl(stage: ScalingStage, excess: Array, near_enough: float) -> int | None:
    """The first step ends on the floor, and each later one goes the same share of what is left of the way."""
    is_near = excess <= near_enough
    if is_near.any():
        return int(is_near.argmax())
    more = np.log(near_enough / excess[-1]) / (2 * np.log1p(-1 / stage.condition))
    return len(excess) - 1 + math.ceil(more) if 0 <= more < math.inf else None


def _rings(plane: _ScaledPlane, factor: Array, through: Array, progress: Progress) -> tuple[Array, Array]:
    """Contours round the minimum, one of them through an offset, and their heights."""
    _left, sizes, directions = np.linalg.svd(factor, full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, _RAYS, endpoint=False)
    circle = on_unit_circle(angles)
    rays = np.linalg.norm(factor @ through) * (circle / sizes) @ directions  # in a bowl, they end on that contour
    measured = []
    for index, radius in enumerate(_RADII):
        progress(index / len(_RADII))
        measured.append(plane.excess(radius * rays))
    log_excess = np.log(np.maximum(measured, 1e-300))  # (radii, rays)
    inner, outer = np.interp(np.log([0.5, 1.0]), np.log(_RADII), log_excess.mean(axis=1))
    power = (outer - inner) / math.log(2)  # 2 in a bowl, and 1 far up the sides of a cone
    heights = plane.excess(through[None])[0] * _RING_SIZES**power
    # Interpolating between logarithms is exact for any power.
    radii = np.exp([np.interp(np.log(heights), along, np.log(_RADII)) for along in log_excess.T])
    rings = radii.T[:, :, None] * rays
    return np.concatenate([rings, rings[:, :1]], axis=1), heights
