"""A sheet of heights in a 3D box, drawn as thin layers with contours on it and on the floor beneath.

The eye is above the floor, so of two points in one line of sight the higher is nearer. Painting the layers from the
lowest up therefore hides what should be hidden, from any side, with no sorting.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import CONTOUR_WIDTH
from gd_explorer.plotting.projection import Camera
from gd_explorer.plotting.theme import Theme, translucent

_LAYERS = 24  # besides those that the contours cut
_OPACITY = 0.86  # so that a near wall shows a little of what it hides
_FLOOR_STRENGTH = 0.55


class _Layer(NamedTuple):
    """The part of a sheet between two heights."""

    rings: list[slice]  # of its stack's corners
    lines: slice  # of its stack's lines
    tone: float


class _Stack(NamedTuple):
    """Layers from the lowest up. They share their arrays, so that all are projected at once."""

    corners: Array  # (n, 3) in the cube, ring after ring
    lines: Array  # (m, 2): the corners between which each line runs
    layers: list[_Layer]


class Sheet:
    """`mesh` is (n, n, 3) corners in the cube, and is cut off at its top and bottom. A height of NaN makes a hole.

    `contours` are heights in the cube.
    """

    def __init__(self, mesh: Array, bottom: float, contours: Sequence[float]) -> None:
        import contourpy

        self._mesh = np.nan_to_num(mesh)
        self._bottom = bottom
        self._tracer = contourpy.contour_generator(z=mesh[..., 2].T, corner_mask=False, fill_type="ChunkCombinedOffset")
        lines = sorted({height for height in contours if bottom < height < 0.99})
        even = bottom + (1 - bottom) * np.linspace(0, 1, _LAYERS + 1)[1:-1] ** 1.5
        apart = [height for height in even if all(abs(height - line) > 0.008 for line in lines)]
        self._layers = self._cut([bottom - 1e-3, *sorted([*lines, *apart]), 1.0], lines)
        self._floor = self._cut([-1.0, *lines, 1.0], lines)
        self._floor.corners[:, 2] = 0

    def _cut(self, heights: list[float], lines: list[float]) -> _Stack:
        found: list[tuple[float, float, Array, Array]] = []
        for low, high in pairwise(heights):
            (places,), (offsets,) = cast(
                "tuple[list[Array | None], list[Array | None]]", self._tracer.filled(low, high)
            )
            if places is not None and offsets is not None:
                found.append((low, high, places, offsets))
        if not found:
            return _Stack(np.zeros((0, 3)), np.zeros((0, 2), np.intp), [])
        shares = np.vstack([places for _low, _high, places, _offsets in found]) / (len(self._mesh) - 1)
        corners = height_on(np.moveaxis(self._mesh, -1, 0), shares).T.copy()
        at_wall = np.abs(shares - 0.5) > 0.5 - 1e-9
        along_wall = (at_wall[1:] & (np.abs(np.diff(shares, axis=0)) < 1e-9)).any(axis=1)
        is_level = np.abs(np.diff(corners[:, 2])) < 1e-7
        layers = []
        starts: list[Array] = []  # of each layer's lines
        first = 0
        for low, high, places, offsets in found:
            last = first + len(places) - 1
            height = corners[first:last, 2]
            on_line = height > 1 - 1e-7  # the rim
            if low in lines:
                on_line |= height < low + 1e-7
            lined = along_wall[first:last] | (is_level[first:last] & on_line)
            lined[offsets[1:-1] - 1] = False  # from one ring to the next
            middle = float(max(low, self._bottom) + high) / 2
            tone = max((middle - self._bottom) / (1 - self._bottom), 0.0) ** 0.75
            rings = [slice(start, end) for start, end in pairwise((first + offsets).tolist())]
            earlier = sum(map(len, starts))
            starts.append(first + np.flatnonzero(lined))
            layers.append(_Layer(rings, slice(earlier, earlier + len(starts[-1])), tone))
            first = last + 1
        return _Stack(corners, np.concatenate(starts)[:, None] + (0, 1), layers)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        with canvas.as_ground():
            _draw_stack(canvas, camera, self._floor, _FLOOR_STRENGTH, vivid=False)
            _draw_stack(canvas, camera, self._layers, _OPACITY, vivid=True)


def _draw_stack(canvas: Canvas, camera: Camera, stack: _Stack, opacity: float, vivid: bool) -> None:
    pixels = camera.project(stack.corners)
    lines = pixels.take(stack.lines, axis=0).reshape(-1, 4)
    for layer in stack.layers:
        fill, line = _colours(canvas.theme, layer.tone, opacity, vivid)
        canvas.rings([pixels[ring] for ring in layer.rings], fill, smooth=False)
        canvas.stroke(lines[layer.lines], line, CONTOUR_WIDTH)


def _colours(theme: Theme, tone: float, opacity: float, vivid: bool) -> tuple[str, str]:
    """A layer's fill, and the colour of its lines."""
    return translucent(theme.ground(tone, vivid), opacity), theme.contour(tone, tone, vivid)


def height_on(heights: Array, shares: Array) -> Array:
    """Interpolate (n, n) heights over an even grid, or a stack of such, at (..., 2) shares of its two sides."""
    side = heights.shape[-1]
    places = np.clip(np.nan_to_num(shares), 0, 1) * (side - 1)
    corners = np.minimum(places.astype(np.intp), side - 2)
    i, j = np.moveaxis(corners, -1, 0)
    u, v = np.moveaxis(places - corners, -1, 0)
    flat = heights.reshape(*heights.shape[:-2], -1)
    first = i * side + j
    near = (1 - v) * flat.take(first, -1) + v * flat.take(first + 1, -1)
    far = (1 - v) * flat.take(first + side, -1) + v * flat.take(first + side + 1, -1)
    return np.asarray((1 - u) * near + u * far)
