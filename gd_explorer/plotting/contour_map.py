"""A map of the loss in a canvas's pixels: exact ellipses for a bowl, and traced from a grid for a landscape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import Legend, RampSwatch
from gd_explorer.plotting.levels import Level, Relief, levels
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import text_width, translucent

CONTOUR_WIDTH = 1.0
_LEAST_LABELLED = 70  # pixels along a contour that has room for its number
_MOST_LABELS = 5
_PLACES = 8  # that are tried for each
_KEY_TONES = 10
_SEE_THROUGH = 0.6  # the opacity of the ground in a transparent picture

Band = Sequence[Array]  # the rings of pixels that enclose everything below one level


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

    def heights(self) -> tuple[float, float]:
        """The lowest and the highest contour that the view has room for."""
        with np.errstate(all="ignore"):
            stretched = self._corners * (self._steep, self._gentle)
            # A contour narrower than this would only blacken the valley's floor.
            lowest = np.square(self._steep * (5 if self._steep > 8 * self._gentle else 9))
            if not self._holds_centre:
                border = np.linspace(stretched, np.roll(stretched, 1, axis=0), 200)
                lowest = max(lowest, (border**2).sum(axis=-1).min())
            return float(lowest), float((stretched**2).sum(axis=-1).max())

    def outline(self, level: float) -> Array:
        """Pixels round the part of one contour that is near the view."""
        across = math.sqrt(level) / self._steep
        along = math.sqrt(level) / self._gentle
        low, high = self._corners.min(axis=0), self._corners.max(axis=0)
        first, last = np.arcsin(np.clip(np.array([low[1], high[1]]) / along, -1, 1))
        angles = np.linspace(first, last, int(min(max(3 * math.sqrt(along), 16), 56)))
        side = np.column_stack([across * np.cos(angles), along * np.sin(angles)])
        ring = np.vstack([side, side[::-1] * (-1, 1), side[:1]])
        ring[:, 0] = np.clip(ring[:, 0], low[0] - 5e3, high[0] + 5e3)
        pixels: Array = ring @ self._axes + self._centre
        return pixels


@dataclass(frozen=True, eq=False)
class ContourMap:
    """A band for each level, the highest first. With no `relief` the colours are spread over these levels."""

    rect: QRectF
    bands: Sequence[Band]
    levels: Sequence[Level]
    relief: Relief | None = None
    lowest: float = 0.0  # the least height in the plane, which in a slice is above the floor

    @cached_property
    def tones(self) -> list[float]:
        """Of the ground outside the first band, and then of each band. Each is that of the ground's lower edge."""
        heights = [level.excess for level in self.levels]
        if not heights:
            return [self.relief.tone(self.lowest) if self.relief else 0.0]
        relief = self.relief or Relief.up_to(heights[0], heights[-1])
        return [relief.tone(height) for height in (*heights, max(self.lowest, heights[-1] / 2.2))]

    def draw(self, canvas: Canvas) -> None:
        """Paint the ground and the lines."""
        theme = canvas.theme
        left, top, right, bottom = canvas.box
        outside: Band = [np.array([(left, top), (right, top), (right, bottom), (left, bottom)])]
        for outer, inner, tone in zip([outside, *self.bands], [*self.bands, ()], self.tones, strict=True):
            fill = translucent(theme.ground(tone), _SEE_THROUGH) if theme.transparent else theme.ground(tone)
            canvas.device.rings([*outer, *inner], fill, smooth=False)  # the lines cover the edges
        for rings, above, below in zip(self.bands, self.tones, self.tones[1:], strict=False):
            for ring in rings:
                canvas.curve(ring, theme.contour(below, above), CONTOUR_WIDTH)

    def label(self, canvas: Canvas) -> None:
        """Write the levels on their lines, wherever that covers nothing."""
        theme = canvas.theme
        for index, places in self._places:
            if canvas.label(self.levels[index].text, places, theme.ink, paper=theme.ground(self.tones[index])):
                canvas.taken[-1].adjust(-5, -3, 5, 3)  # or two numbers would read as one

    @cached_property
    def _places(self) -> list[tuple[int, list[list[float]]]]:
        """The bands that get a label, each with the places for it, the best first."""
        rect = self.rect
        # Paths mostly run from the lower left to the upper right, so the numbers go to the upper left.
        towards = np.array([rect.left() + 0.25 * rect.width(), rect.top() + 0.1 * rect.height()])
        found = []
        for index, (rings, level) in enumerate(zip(self.bands, self.levels, strict=True)):
            points = np.vstack([*rings, np.zeros((0, 2))])
            room = np.array([rect.width() - text_width(level.text) - 10, rect.height() - LINE - 4]) / 2
            points = points[(np.abs(points - rect.center().toTuple()) < room).all(axis=1)]
            if len(points) and np.ptp(points, axis=0).max() > _LEAST_LABELLED and self._is_wide(rings, level):
                nearest = points[np.argsort(np.hypot(*(points - towards).T))]
                found.append((index, nearest[:: len(nearest) // _PLACES + 1].tolist()))
        return found if len(found) <= _MOST_LABELS + 1 else found[::2][:_MOST_LABELS]

    def _is_wide(self, rings: Band, level: Level) -> bool:
        """Whether a label on these rings could not be taken for that of their neighbours."""
        area = length = 0.0
        for ring in rings:
            x, y = ring.T
            area += abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2
            length += float(np.hypot(np.diff(x), np.diff(y)).sum())
        return area > length * 0.9 * max(LINE, text_width(level.text))


def bowl_map(
    canvas: Canvas, factor: Array, centre: Array, floor: float, relief: Relief | None = None, lowest: float = 0.0
) -> ContourMap:
    """The map of floor + lowest + ‖factor·(v − centre)‖²."""
    if not (factor.any() and np.isfinite(canvas.px(*centre)).all()):
        return ContourMap(canvas.rect, [], [], relief, lowest)
    ellipses = Ellipses(canvas, factor, centre)
    low, high = ellipses.heights()
    found = [level for level in levels(lowest + low, lowest + high, floor) if level.excess > lowest]
    bands = [[ellipses.outline(level.excess - lowest)] for level in found]
    return ContourMap(canvas.rect, bands, found, relief, lowest)


def draw_bowl(canvas: Canvas, factor: Array, centre: Array, floor: float, relief: Relief | None = None) -> None:
    """Draw and label a bowl whose loss at the centre is `floor`. Pass one `relief` to keep the colours steady."""
    contours = bowl_map(canvas, factor, centre, floor, relief)
    contours.draw(canvas)
    contours.label(canvas)


def landscape_map(canvas: Canvas, excess: Callable[[Array], Array], best: float, relief: Relief | None) -> ContourMap:
    """`excess` gives the loss above the best at (..., 2) values of the axes."""
    import contourpy

    left, top, right, bottom = canvas.box
    across, down = np.meshgrid(np.linspace(left, right, 260), np.linspace(top, bottom, 220))
    spots = np.stack(canvas.value(np.stack([across, down], axis=-1)), axis=-1)
    with np.errstate(all="ignore"):
        grid = np.nan_to_num(excess(spots), nan=1e300, posinf=1e300)
    found = levels(max(float(np.quantile(grid, 0.012)), 1e-300), grid.max(), best)
    tracer = contourpy.contour_generator(across, down, grid, fill_type="OuterOffset")
    bands = []
    for level in found:
        areas = zip(*tracer.filled(-np.inf, level.excess), strict=True)
        bands.append([ring for points, offsets in areas for ring in np.split(points, offsets[1:-1])])
    return ContourMap(canvas.rect, bands, found, relief)


def draw_height_key(canvas: Canvas) -> None:
    """Say which colours are low and which high, under the plot's right end, if the axis's name leaves room."""
    colours = tuple(canvas.theme.ground(tone) for tone in np.linspace(0, 1, _KEY_TONES))
    key = Legend([(RampSwatch(colours, _("low")), _("high"))], room=0)
    if key.width + text_width(canvas.x.label) / 2 < canvas.rect.width() / 2:
        room = QRectF(canvas.right + 4 - key.width, canvas.bottom + LINE + 6, key.width, key.height)
        with canvas.clipped(room):
            key.draw(canvas.inset(room, None), (room.left(), room.top()))
