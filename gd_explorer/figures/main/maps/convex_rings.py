"""The contours of a convex function of two variables, from few evaluations.

Every ray from the lowest spot crosses a contour once, and following the slope finds where. Between two such points the
contour lies inside the triangle that their tangents make with their chord. An arc is halved until its triangle is flat
or out of view, and is then drawn as the parabola with those tangents. Halving through the chord is the same in any
linear coordinates, so a thin canyon costs no more than a round bowl.

Spots are (..., 2) and in about the units of a pixel, since the tolerances are.
"""

from dataclasses import dataclass, fields
from typing import Protocol

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress

_FLAT = 1.5  # the height of a triangle whose parabola is, at worst, half as far from the contour
_ON_CONTOUR = 0.03  # the distance at which the search along a ray stops
_MOST_SEARCH_STEPS = 40
_MOST_HALVINGS = 40
_MOST_ARCS = 2000  # in one round; only rounding noise asks for more
_USUAL_HALVINGS = 6  # for reporting progress
_SHARES = np.linspace(0, 1, 4, endpoint=False)[:, None]  # along an arc, at which it is drawn


class Terrain(Protocol):
    def height(self, spots: Array) -> Array: ...

    def slope(self, spots: Array) -> Array:
        """The gradient of the height."""


@dataclass(frozen=True)
class _Arcs:
    """Pieces of contours, each running anticlockwise. Every field has a row for each."""

    ring: Array  # the index of its level
    order: Array  # how far round the ring it begins
    start: Array  # (arcs, 2, 2): the spot, and the outward normal there
    end: Array

    def __getitem__(self, which: Array) -> "_Arcs":
        return _Arcs(self.ring[which], self.order[which], self.start[which], self.end[which])

    @staticmethod
    def joined(parts: list["_Arcs"]) -> "_Arcs":
        return _Arcs(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(_Arcs)))

    def triangles(self) -> tuple[Array, Array]:
        """Each one's apex and height. Where the tangents never meet, these are the chord's middle and infinity."""
        chord = self.end[:, 0] - self.start[:, 0]
        outward = chord[:, ::-1] * (1, -1)
        first, second = (
            np.arctan2(np.abs(_dot(normal, chord)), _dot(normal, outward))
            for normal in (self.start[:, 1], self.end[:, 1])
        )
        closed = first + second < np.pi - 1e-9
        bent = closed & (first + second > 1e-9)
        side = np.divide(np.sin(second), np.sin(first + second), out=np.full(len(chord), 0.5), where=bent)
        along = np.where(bent, side * np.cos(first), 0.5)
        out = np.where(bent, side * np.sin(first), 0.0)
        apex = self.start[:, 0] + along[:, None] * chord + out[:, None] * outward
        return apex, np.where(closed, out * np.hypot(*chord.T), np.inf)


class RingTracer:
    """`centre` must be lower than every level, and `view` is the (2, 2) lowest and highest corner of what is seen."""

    def __init__(self, terrain: Terrain, centre: Array, view: Array) -> None:
        self._terrain = terrain
        self._centre = centre
        self._view = view
        self._view_size = float(np.hypot(*(view[1] - view[0])))
        # A contour that never closes, as round a line of minima, is cut off by a circle well out of view.
        self._horizon = 2 * float(np.hypot(*np.abs(view - centre).max(axis=0)))

    def rings(self, levels: Array, progress: Progress) -> list[Array]:
        """A closed (points, 2) outline for each level. It is true in the view, and only roughly so outside."""
        if not len(levels):
            return []
        arcs = self._quarters(levels)
        finished = []
        for halving in range(1, _MOST_HALVINGS + 1):
            progress(min(halving / _USUAL_HALVINGS, 1.0))
            apex, height = arcs.triangles()
            rough = self._is_rough(arcs, apex, height)
            if not 0 < rough.sum() <= _MOST_ARCS:
                break
            finished.append(arcs[~rough])
            arcs = self._halved(arcs[rough], apex[rough], levels, 0.5**halving)
        return self._outlines(_Arcs.joined([*finished, arcs]), len(levels))

    def _quarters(self, levels: Array) -> _Arcs:
        """Four arcs for each level, between the rays along the axes."""
        directions = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])
        floor = self._terrain.height(self._centre)
        rises = self._terrain.height(self._centre + self._horizon * directions) - floor
        # As if it were a parabola along each ray, which gives (levels, 4) shares of the way to the horizon.
        wanted = (levels - floor)[:, None]
        shares = np.sqrt(wanted / np.maximum(rises, wanted))
        guesses = self._centre + self._horizon * shares[..., None] * directions
        ring, order = np.divmod(np.arange(4 * len(levels)), 4)
        start = self._crossings(guesses.reshape(-1, 2), levels[ring])
        return _Arcs(ring, order.astype(float), start, start[4 * ring + (order + 1) % 4])

    def _is_rough(self, arcs: _Arcs, apex: Array, height: Array) -> Array:
        corners = np.stack([arcs.start[:, 0], apex, arcs.end[:, 0]])
        seen = ((corners.max(axis=0) >= self._view[0]) & (corners.min(axis=0) <= self._view[1])).all(axis=1)
        long = np.hypot(*(corners[2] - corners[0]).T) > self._view_size  # its ends must survive `_outlines`
        return np.asarray(np.isinf(height) | (seen & (long | (height > _FLAT))))

    def _halved(self, arcs: _Arcs, apex: Array, levels: Array, half: float) -> _Arcs:
        guesses = (arcs.start[:, 0] + 2 * apex + arcs.end[:, 0]) / 4
        middle = self._crossings(guesses, levels[arcs.ring])
        first = _Arcs(arcs.ring, arcs.order, arcs.start, middle)
        second = _Arcs(arcs.ring, arcs.order + half, middle, arcs.end)
        return _Arcs.joined([first, second])

    def _crossings(self, guesses: Array, levels: Array) -> Array:
        """Where the ray through each guess reaches its level, and the outward normal there, as (guesses, 2, 2)."""
        distances = np.hypot(*(guesses - self._centre).T)
        rays = (guesses - self._centre) / distances[:, None]
        distances = np.minimum(distances, self._horizon)
        normals = rays.copy()
        pending = np.arange(len(rays))
        for _step in range(_MOST_SEARCH_STEPS):
            distance = distances[pending]
            ray = rays[pending]
            spots = self._centre + distance[:, None] * ray
            above = self._terrain.height(spots) - levels[pending]
            slope = self._terrain.slope(spots)
            steepness = np.hypot(*slope.T)
            rise = _dot(slope, ray)
            cut_off = (above < 0) & (distance >= self._horizon)
            found = cut_off | (np.abs(above) <= _ON_CONTOUR * steepness)
            normals[pending] = np.where((cut_off | ~(rise > 0))[:, None], ray, slope / steepness[:, None])
            # On a convex function the tangent overshoots once at most, and then comes in from outside.
            better = np.where(rise > 0, distance - above / rise, 4 * distance)
            distances[pending] = np.where(found, distance, np.clip(better, distance / 1e3, self._horizon))
            pending = pending[~found]
            if not len(pending):
                break
        return np.stack([self._centre + distances[:, None] * rays, normals], axis=1)

    def _outlines(self, arcs: _Arcs, count: int) -> list[Array]:
        arcs = arcs[np.lexsort((arcs.order, arcs.ring))]
        apex, _height = arcs.triangles()
        start, end = arcs.start[:, :1], arcs.end[:, :1]
        points = (1 - _SHARES) ** 2 * start + 2 * _SHARES * (1 - _SHARES) * apex[:, None] + _SHARES**2 * end
        # Qt fills nothing that reaches very far. Drawing in what is far outside changes nothing inside.
        points = np.clip(points, self._view[0] - 2 * self._view_size, self._view[1] + 2 * self._view_size)
        rings = (points[arcs.ring == ring].reshape(-1, 2) for ring in range(count))
        return [np.vstack([ring, ring[:1]]) for ring in rings]


def _dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", first, second))
