"""A sheet of heights over the floor of a 3D box, drawn as shaded cells."""

from functools import lru_cache

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.projection import Camera
from gd_explorer.plotting.theme import Theme, mix

_HEIGHTS = 24  # tones, by height
_LIGHTS = 12  # and by the light that falls on a cell
_SHADOW = "#0b1a30"


def draw_sheet(canvas: Canvas, camera: Camera, mesh: Array, along: int) -> None:
    """`mesh` is (n, n, 3) corners in the cube. Its cells lie in straight strips that run along the axis `along`."""
    cells = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2).reshape(-1, 4, 3)
    cells = cells[_far_to_near(mesh, camera.towards, along)]
    normals = np.cross(cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1])
    has_area = normals[:, 2] > 0  # a bent mesh may be squeezed flat against a wall
    cells, normals = cells[has_area], normals[has_area]
    lamp = camera.towards + np.array([0, 0, 1.0]) + 0.6 * np.cross(camera.towards, (0, 0, 1))
    lit = normals @ lamp / np.linalg.norm(normals, axis=1) / np.linalg.norm(lamp)
    lights = np.round(np.clip(lit, 0, 1) * _LIGHTS).astype(int).tolist()
    heights = np.round(np.clip(cells[:, :, 2].mean(axis=1), 0, 1) * _HEIGHTS).astype(int).tolist()
    tones = _tones(canvas.theme)
    canvas.mesh(camera.project(cells), [tones[height][light] for height, light in zip(heights, lights, strict=True)])


def height_on(heights: Array, shares: Array) -> Array:
    """Interpolate (n, n) heights over an even grid, at (..., 2) shares of its two sides."""
    last = len(heights) - 1
    places = np.clip(np.nan_to_num(shares), 0, 1) * last
    corners = np.minimum(places.astype(np.intp), last - 1)
    i, j = np.moveaxis(corners, -1, 0)
    u, v = np.moveaxis(places - corners, -1, 0)
    near = (1 - v) * heights[i, j] + v * heights[i, j + 1]
    far = (1 - v) * heights[i + 1, j] + v * heights[i + 1, j + 1]
    return np.asarray((1 - u) * near + u * far)


def _far_to_near(mesh: Array, towards: Array, along: int) -> Array:
    """An order of the cells in which none is drawn after one that hides it.

    The strips go from far to near. Within a strip, each edge tells which neighbor is nearer.
    """
    across = 1 - along
    edges = np.delete(np.diff(mesh, axis=across), -1, axis=along)
    facing = edges[..., across] * towards[along] - edges[..., along] * towards[across]
    within = np.cumsum(np.where(facing > 0, 1, -1), axis=along)
    strips = np.indices(within.shape)[across] * (1 if towards[across] > 0 else -1)
    return np.asarray(np.lexsort((within.ravel(), strips.ravel())))


@lru_cache(4)
def _tones(theme: Theme) -> list[list[tuple[str, str]]]:
    """Fill and edge, by height and then by light. The lower cells are deeper in tone, as a contour's bands are."""

    def tone(height: int, light: int) -> tuple[str, str]:
        fill = mix(theme.band(1 - 0.8 * (height / _HEIGHTS) ** 0.7), _SHADOW, 0.24 * (1 - light / _LIGHTS))
        return fill, mix(fill, theme.data, 0.25)

    return [[tone(height, light) for light in range(_LIGHTS + 1)] for height in range(_HEIGHTS + 1)]
