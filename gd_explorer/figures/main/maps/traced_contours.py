"""The contours of a loss that is convex but no bowl, over the plane of two parameters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_explorer.base.arrays import Array, on_unit_circle
from gd_explorer.base.progress import Progress
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.figures.main.maps.convex_rings import RingTracer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import ContourMap
from gd_explorer.plotting.levels import Level, Relief, levels

QUICK_WORK = 12_000  # for each point; up to this, contours are traced while the window waits

_SIDE = 500.0  # of a window, in the tracer's units, which are then about a pixel
_CORNERS = _SIDE * np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
_NARROWEST = 8.0  # the half width of the innermost contour; a narrower one would only blacken the floor
_WORK_AT_ONCE = 20_000_000  # between chances to cancel
_DESCENT_STEPS = 8
_FIELD_PITCH = 50.0


@dataclass(frozen=True)
class PlaneWindow:
    """A rectangle in the plane of two parameters, with all others held."""

    surface: Surface
    pair: tuple[int, ...]
    x: tuple[float, float]
    y: tuple[float, float]
    margin: float = 0.03  # how much of its size may be seen beyond each edge
    held: tuple[float, ...] | None = None  # a point of the plane, if that does not pass through the optimum
    field: bool = False  # whether the gradients are wanted too


@dataclass(frozen=True, eq=False)
class TracedContours:
    rings: list[Array]  # (points, 2) values of the pair, for the highest loss first
    levels: list[Level]
    lowest: float  # the least excess loss in the plane
    field: tuple[Array, Array]  # (n, 2) values of the pair, and the gradient at each
    corners: Array  # (2, 2) values of the pair, between which the rings are true

    def on(self, canvas: Canvas, relief: Relief | None) -> ContourMap:
        return ContourMap(canvas.rect, [[canvas.px(*ring.T)] for ring in self.rings], self.levels, relief, self.lowest)


class _Plane:
    """The excess loss over a window, whose corners are at the spots (0, 0) and (_SIDE, _SIDE)."""

    def __init__(self, window: PlaneWindow, progress: Progress) -> None:
        self._surface = window.surface
        self._pair = list(window.pair)
        self._held = window.surface.optimum if window.held is None else np.array(window.held, dtype=float)
        self._corner, opposite = np.array([window.x, window.y]).T
        self._unit = (opposite - self._corner) / _SIDE
        self._progress = progress
        self._fraction = 0.0

    def report(self, fraction: float) -> None:
        self._fraction = fraction
        self._progress(fraction)

    def values(self, spots: Array) -> Array:
        return np.asarray(self._corner + spots * self._unit)

    def spot_of(self, point: Array) -> Array:
        return np.asarray((point[self._pair] - self._corner) / self._unit)

    def height(self, spots: Array) -> Array:
        heights = [self._surface.excess(points) for points in self._batches(spots)]
        return np.concatenate(heights).reshape(spots.shape[:-1])

    def slope(self, spots: Array) -> Array:
        gradients = np.concatenate([self._surface.gradient(points) for points in self._batches(spots)])
        return np.asarray(gradients[:, self._pair] * self._unit).reshape(spots.shape)

    def field(self, margin: float) -> tuple[Array, Array]:
        """Values of the pair in a grid over the window and some of its margin, and the gradient at each."""
        beyond = _SIDE * min(margin, 0.5)
        side = np.arange(_FIELD_PITCH / 2 - beyond, _SIDE + beyond, _FIELD_PITCH)
        spots = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
        return self.values(spots), self.slope(spots) / self._unit

    def _points(self, spots: Array) -> Array:
        points = np.tile(self._held, (spots.size // 2, 1))
        points[:, self._pair] = self.values(spots.reshape(-1, 2))
        return points

    def _batches(self, spots: Array) -> Iterator[Array]:
        points = self._points(spots)
        size = max(_WORK_AT_ONCE // self._surface.work_per_point, 1)
        for first in range(0, len(points), size):
            self._progress(self._fraction)
            yield points[first : first + size]

    def lowest_from(self, spot: Array) -> Array:
        """The lowest spot that a few steps find. Each tries three ways, at many lengths."""
        shares = 0.5 ** np.arange(24)[:, None]
        for _step in range(_DESCENT_STEPS):
            slope = self.slope(spot)
            hessian = self._surface.hessian(self._points(spot)[0])[np.ix_(self._pair, self._pair)]
            hessian = np.nan_to_num(hessian * np.outer(self._unit, self._unit), posinf=0, neginf=0)
            to_bottom = np.linalg.pinv(hessian) @ slope  # of the bowl that fits here
            # Where the loss has no curvature, the valley runs along what the first way leaves out.
            ways = [to_bottom, *(4 * _SIDE * way / np.hypot(*way) for way in (slope, slope - hessian @ to_bottom))]
            tried = np.vstack([spot, *(spot - shares * way for way in ways)])
            best = int(np.nan_to_num(self.height(tried), nan=np.inf).argmin())
            if np.hypot(*(tried[best] - spot)) < 0.1:
                break
            spot = tried[best]
        return spot


def trace_contours(window: PlaneWindow, progress: Progress) -> TracedContours:
    plane = _Plane(window, progress)
    best = window.surface.best_loss
    with np.errstate(all="ignore"):
        centre = plane.spot_of(window.surface.optimum)
        if window.held is not None:
            centre = plane.lowest_from(centre)
        elif not len(window.surface.minima):  # the loss goes on falling, so it is least somewhere on the edge
            edge = _border(100).reshape(-1, 2)
            centre = edge[plane.height(edge).argmin()]
        floor = float(plane.height(centre))
        found = levels(*_heights_in_view(floor, plane, centre, window.margin), best)
        view = _SIDE * np.array([[-window.margin] * 2, [1 + window.margin] * 2])
        rings = RingTracer(plane, centre, view).rings(np.array([level.excess for level in found]), plane.report)
        field = plane.field(window.margin) if window.field else (np.zeros((0, 2)), np.zeros((0, 2)))
        return TracedContours([plane.values(ring) for ring in rings], found, floor, field, plane.values(view))


def _border(count: int) -> Array:
    """(count, 4, 2) spots along the window's sides."""
    return np.linspace(_CORNERS, np.roll(_CORNERS, 1, axis=0), count)


def _heights_in_view(floor: float, plane: _Plane, centre: Array, margin: float) -> tuple[float, float]:
    """The excess loss of the lowest and of the highest contour that the window has room for."""
    highest = plane.height(_CORNERS + (_CORNERS - _SIDE / 2) * margin).max()  # convex, so it peaks at a corner
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    lowest = plane.height(centre + _NARROWEST * on_unit_circle(angles)).max()
    if not ((centre >= 0) & (centre <= _SIDE)).all():
        lowest = max(lowest, plane.height(_border(40)).min())
    first, last = float(lowest) - floor, float(highest) - floor
    if first < 1e-9 * last:  # a flat bottom, which is no higher round the centre than at it
        first = 2e-3 * last
    return floor + first, floor + last
