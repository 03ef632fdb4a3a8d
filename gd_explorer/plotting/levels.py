"""Contour bands: exact ellipses for a bowl, and traced from a grid for a landscape."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import mix

_MOST_LEVELS = 18
_LEAST_LABELLED = 80  # pixels across a contour that has room for its number

Band = Sequence[Array]  # the rings of pixels that enclose everything below one level


def levels(low: float, high: float) -> Array:
    """Values of the excess loss, highest first: 1, 2, 5, 10, …, which crowd towards the minimum."""
    if not 0 < low < high < math.inf:
        return np.zeros(0)
    if high < 12 * low:  # a view far from the minimum
        return np.linspace(high, low, 11)[1:-1]
    powers = range(math.ceil(math.log10(high)), math.floor(math.log10(low)) - 1, -1)
    for parts in ((5, 2, 1), (3, 1), (1,)):
        candidates = (part * 10.0 ** min(power, 307) for power in powers for part in parts)
        found = [level for level in candidates if low < level < high]
        if len(found) <= _MOST_LEVELS:
            break
    return np.array(found[:_MOST_LEVELS])


class Ellipses:
    """The contours of ‖factor·(v − centre)‖² over a canvas's two axes. Parallel lines are ellipses without an end."""

    def __init__(self, canvas: Canvas, factor: Array, centre: Array) -> None:
        self._centre = canvas.px(*centre)
        _, sizes, self._axes = np.linalg.svd(np.vstack([factor / canvas.pixels_per_unit, np.zeros((2, 2))]))
        self._steep = float(sizes[0])
        self._gentle = float(max(sizes[1], sizes[0] * 1e-12))
        left, top, right, bottom = canvas.box
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        self._corners = (corners - self._centre) @ self._axes.T  # across the valley, and along it
        self._holds_centre = left <= self._centre[0] <= right and top <= self._centre[1] <= bottom

    def levels(self) -> Array:
        """The heights of the contours that suit the view."""
        border = np.linspace(self._corners, np.roll(self._corners, 1, axis=0), 200)
        with np.errstate(all="ignore"):
            heights = ((border * (self._steep, self._gentle)) ** 2).sum(axis=-1)
            # A contour narrower than this would only blacken the valley's floor.
            finest = np.square(self._steep * (1.5 if self._steep > 8 * self._gentle else 5))
        lowest_in_view = 0 if self._holds_centre else heights.min()
        return levels(max(finest, lowest_in_view), heights.max())

    def outline(self, level: float) -> Array:
        """Pixels round the part of one contour that is near the view."""
        across = math.sqrt(level) / self._steep
        along = math.sqrt(level) / self._gentle
        low, high = self._corners.min(axis=0), self._corners.max(axis=0)
        first, last = np.arcsin(np.clip(np.array([low[1], high[1]]) / along, -1, 1))
        angles = np.linspace(first, last, int(min(max(4 * math.sqrt(along), 16), 72)))
        side = np.column_stack([across * np.cos(angles), along * np.sin(angles)])
        ring = np.vstack([side, side[::-1] * (-1, 1), side[:1]])
        ring[:, 0] = np.clip(ring[:, 0], low[0] - 5e3, high[0] + 5e3)
        pixels: Array = ring @ self._axes + self._centre
        return pixels


def draw_bowl(canvas: Canvas, factor: Array, centre: Array, floor: float) -> None:
    """`floor` is the loss at the centre."""
    bands: list[Band] = []
    heights = np.zeros(0)
    if factor.any() and np.isfinite(canvas.px(*centre)).all():
        ellipses = Ellipses(canvas, factor, centre)
        heights = ellipses.levels()
        bands = [[ellipses.outline(level)] for level in heights]
    draw_bands(canvas, bands, floor + heights, floor)


def draw_landscape(canvas: Canvas, excess: Callable[[Array], Array], best: float) -> None:
    """`excess` gives the loss above the best at (..., 2) values of the axes."""
    import contourpy

    left, top, right, bottom = canvas.box
    across, down = np.meshgrid(np.linspace(left, right, 260), np.linspace(top, bottom, 220))
    spots = np.stack(canvas.value(np.stack([across, down], axis=-1)), axis=-1)
    grid = np.nan_to_num(excess(spots), nan=1e300, posinf=1e300)
    heights = levels(max(float(np.quantile(grid, 0.002)), 1e-300), grid.max())
    tracer = contourpy.contour_generator(across, down, grid, fill_type="OuterOffset")
    bands = []
    for level in heights:
        areas = zip(*tracer.filled(-1.0, level), strict=True)
        bands.append([ring for points, offsets in areas for ring in np.split(points, offsets[1:-1])])
    draw_bands(canvas, bands, best + heights, best)


def draw_bands(canvas: Canvas, bands: Sequence[Band], losses: Array, floor: float) -> None:
    """Paint the ground, and each band over the one before. `losses` has each band's level, and `floor` is the least."""
    theme = canvas.theme
    canvas.rectangle((canvas.left, canvas.top), (canvas.right, canvas.bottom), theme.band(0))
    fills = [theme.band((index + 1) / len(bands)) for index in range(len(bands))]
    for rings, fill in zip(bands, fills, strict=True):
        canvas.rings(rings, fill)
    for rings, fill in zip(bands, fills, strict=True):
        for ring in rings:
            canvas.curve(ring, mix(fill, theme.data, 0.28), 0.9)
    for index in range(1, len(bands), 2):
        if len(bands[index]):
            _label_band(canvas, np.vstack(bands[index]), _level_text(losses[index], floor), fills[index])


def _level_text(loss: float, floor: float) -> str:
    """A level, with enough digits to tell it from the floor."""
    if abs(loss) < 1e-9 * abs(floor):
        loss = 0.0
    digits = 2 + np.log10(max(abs(loss), 1e-300) / max(loss - floor, 1e-300))
    return number(loss, int(np.clip(digits, 3, 9)))


def _label_band(canvas: Canvas, outline: Array, text: str, fill: str) -> None:
    points = outline[canvas.holds(outline)]
    if len(points) and np.ptp(points, axis=0).min() > _LEAST_LABELLED:
        # Paths mostly come from the lower left, so the numbers go to the upper right.
        towards = np.array([canvas.right - 0.2 * canvas.rect.width(), canvas.top + 0.12 * canvas.rect.height()])
        nearest = np.argsort(np.hypot(*(points - towards).T))[:6]
        canvas.label(text, points[nearest], canvas.theme.muted, paper=fill)
