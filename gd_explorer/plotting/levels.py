"""Contour bands: exact ellipses for a bowl, and traced from a grid for a landscape."""

import math
from collections.abc import Callable

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import mix

_MOST_LEVELS = 18


def levels(low: float, high: float) -> Array:
    """Values of the excess loss, highest first: 1, 2, 5, 10, …, which crowd towards the minimum."""
    if not 0 < low < high < math.inf:
        return np.zeros(0)
    if high < 12 * low:  # a view far from the minimum
        return np.linspace(high, low, 11)[1:-1]
    for parts in ((5, 2, 1), (3, 1), (1,)):
        powers = range(math.ceil(math.log10(high)), math.floor(math.log10(low)) - 1, -1)
        found = [level for power in powers for part in parts if low < (level := part * 10.0 ** min(power, 307)) < high]
        if len(found) <= _MOST_LEVELS:
            break
    return np.array(found[:_MOST_LEVELS])


class Ellipses:
    """The contours of ‖factor·(v − centre)‖² over a canvas's two axes. Parallel lines are ellipses without an end."""

    def __init__(self, canvas: Canvas, factor: Array, centre: Array) -> None:
        self._centre = canvas.px(*centre)
        _, sizes, self._axes = np.linalg.svd(np.vstack([factor / canvas.pixels_per_unit, np.zeros((2, 2))]))
        self._steep, self._gentle = float(sizes[0]), float(max(sizes[1], sizes[0] * 1e-12))
        left, top, right, bottom = canvas.box
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        self._corners = (corners - self._centre) @ self._axes.T  # across the valley, and along it
        self._holds_centre = left <= self._centre[0] <= right and top <= self._centre[1] <= bottom

    def levels(self) -> Array:
        border = np.linspace(self._corners, np.roll(self._corners, 1, axis=0), 200)
        with np.errstate(all="ignore"):
            heights = ((border * (self._steep, self._gentle)) ** 2).sum(axis=-1)
            # A contour narrower than this would only blacken the valley's floor.
            finest = np.square(self._steep * (1.5 if self._steep > 8 * self._gentle else 5))
        return levels(max(finest, 0 if self._holds_centre else heights.min()), heights.max())

    def outline(self, level: float) -> Array:
        """Pixels round the part of one contour that is near the view."""
        across, along = math.sqrt(level) / self._steep, math.sqrt(level) / self._gentle
        first, last = np.arcsin(
            np.clip(np.array([self._corners[:, 1].min(), self._corners[:, 1].max()]) / along, -1, 1)
        )
        angles = np.linspace(first, last, int(min(max(4 * math.sqrt(along), 16), 72)))
        side = np.column_stack([across * np.cos(angles), along * np.sin(angles)])
        ring = np.vstack([side, side[::-1] * (-1, 1), side[:1]])
        ring[:, 0] = np.clip(ring[:, 0], self._corners[:, 0].min() - 5e3, self._corners[:, 0].max() + 5e3)
        return ring @ self._axes + self._centre


def draw_bowl(canvas: Canvas, factor: Array, centre: Array, floor: float) -> None:
    """`floor` is the loss at the centre."""
    canvas.rectangle((canvas.left, canvas.top), (canvas.right, canvas.bottom), canvas.theme.band(0))
    if factor.any() and np.isfinite(canvas.px(*centre)).all():
        ellipses = Ellipses(canvas, factor, centre)
        heights = ellipses.levels()
        _draw_bands(canvas, [[ellipses.outline(level)] for level in heights], floor + heights, floor)


def draw_landscape(canvas: Canvas, excess: Callable[[Array], Array], best: float) -> None:
    import contourpy

    left, top, right, bottom = canvas.box
    across, down = np.meshgrid(np.linspace(left, right, 260), np.linspace(top, bottom, 220))
    grid = np.nan_to_num(
        excess(np.stack(canvas.value(np.stack([across, down], axis=-1)), axis=-1)), nan=1e300, posinf=1e300
    )
    heights = levels(max(np.quantile(grid, 0.002), 1e-300), grid.max())
    tracer = contourpy.contour_generator(across, down, grid, fill_type="OuterOffset")
    bands = []
    for level in heights:
        areas = zip(*tracer.filled(-1.0, level), strict=True)
        bands.append([ring for points, offsets in areas for ring in np.split(points, offsets[1:-1])])
    canvas.rectangle((left, top), (right, bottom), canvas.theme.band(0))
    _draw_bands(canvas, bands, best + heights, best)


def _draw_bands(canvas: Canvas, bands: list[list[Array]], losses: Array, floor: float) -> None:
    """Each band is the rings that enclose everything below one level, and is painted over the one before."""
    theme = canvas.theme
    fills = [theme.band((index + 1) / len(bands)) for index in range(len(bands))]
    for rings, fill in zip(bands, fills, strict=True):
        canvas.rings(rings, fill)
    for rings, fill in zip(bands, fills, strict=True):
        for ring in rings:
            canvas.curve(ring, mix(fill, theme.data, 0.28), 0.9)
    # Paths mostly come from the lower left, so the numbers go to the upper right.
    towards = np.array([canvas.right - 0.2 * canvas.rect.width(), canvas.top + 0.12 * canvas.rect.height()])
    for rings, fill, loss in list(zip(bands, fills, losses, strict=True))[1::2]:
        points = np.vstack(rings) if rings else np.zeros((0, 2))
        points = points[canvas.holds(points)]
        if len(points) and np.ptp(points, axis=0).min() > 80:
            loss = 0.0 if abs(loss) < 1e-9 * abs(floor) else loss
            digits = int(np.clip(2 + np.log10(max(abs(loss), 1e-300) / max(loss - floor, 1e-300)), 3, 9))
            places = points[np.argsort(np.hypot(*(points - towards).T))[:6]]
            canvas.label(number(loss, digits), places, theme.muted, paper=fill)
