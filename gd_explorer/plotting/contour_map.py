"""A map of the loss in a canvas's pixels: exact ellipses for a bowl, and traced from a grid for a landscape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import Legend, RampSwatch
from gd_explorer.plotting.levels import EvenRelief, Level, Relief, even_levels, levels
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import text_width, translucent
from gd_explorer.plotting.undefined import draw_undefined, name_undefined

CONTOUR_WIDTH = 1.0
_LONG_LADDER = 100  # the ratio of its highest level to its lowest
_PLACES = 8  # that are tried for each label
_BEYOND_RELIEF = 8  # how many times higher than the scale of colours a view may reach
_HIGHEST = 1e308
_KEY_TONES = 8
_BOWL_LIKE = 0.36  # of the height in view, under which half of a bowl lies
_EVEN_LEVELS = 14  # at most
_SEE_THROUGH = 0.6  # the opacity of the ground in a transparent picture

Band = Sequence[Array]  # the rings of pixels that enclose everything below one level


class Ellipses:
    """The contours of ‖factor·(v − centre)‖² over a canvas's two axes. Parallel lines are ellipses without an end."""

    def __init__(self, canvas: Canvas, factor: Array, centre: Array) -> None:
        self._centre = canvas.px(*centre)
        _, sizes, self._axes = np.linalg.svd(np.vstack([factor / canvas.pixels_per_unit, np.zeros((2, 2))]))
        if sizes[1] > sizes[0] * (1 - 1e-9):  # rounding would choose a circle's axes, and so where its labels go
            self._axes = np.eye(2)
        self._steep = float(sizes[0])
        self._gentle = float(max(sizes[1], sizes[0] * 1e-12))
        left, top, right, bottom = canvas.box
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        self._corners = (corners - self._centre) @ self._axes.T  # across the valley, and along it
        self._low = self._corners.min(axis=0).tolist()
        self._high = self._corners.max(axis=0).tolist()
        self._holds_centre = left <= self._centre[0] <= right and top <= self._centre[1] <= bottom

    def heights(self) -> tuple[float, float]:
        """The lowest and the highest contour that the view has room for."""
        with np.errstate(all="ignore"):
            stretched = self._corners * (self._steep, self._gentle)
            # A contour narrower than this would only blacken the valley's floor.
            lowest = np.square(self._steep * (5 if self._steep > 8 * self._gentle else 6.5))
            if not self._holds_centre:
                border = np.linspace(stretched, np.roll(stretched, 1, axis=0), 200)
                lowest = max(lowest, (border**2).sum(axis=-1).min())
            return float(lowest), float((stretched**2).sum(axis=-1).max())

    def outline(self, height: float) -> Array:
        """Pixels round the part of one contour that is near the view."""
        return self.outlines([height])[0]

    def outlines(self, heights: Sequence[float]) -> list[Array]:
        """The same for several, which cost little more than one."""
        if not heights:
            return []
        roots = np.sqrt(heights)
        with np.errstate(all="ignore"):
            along = roots / self._gentle
            first, last = np.arcsin(np.clip(np.array([[self._low[1]], [self._high[1]]]) / along, -1, 1))
            counts = np.clip(3 * np.sqrt(along), 16, 56).astype(int)
            sizes = 2 * counts + 1
            across, along, first, last = np.array([roots / self._steep, along, first, last]).repeat(sizes, axis=1)
            shares, sides = np.concatenate([_there_and_back(count) for count in counts.tolist()], axis=1)
            angles = first + shares * (last - first)
            x = np.clip(across * sides * np.cos(angles), self._low[0] - 5e3, self._high[0] + 5e3)
            pixels = np.column_stack([x, along * np.sin(angles)]) @ self._axes + self._centre
        return [pixels[start:end] for start, end in pairwise([0, *sizes.cumsum().tolist()])]


@cache
def _there_and_back(count: int) -> Array:
    """Two rows: shares from 0 to 1 for one side of a ring, back for the other and 0 to close it, and their sides."""
    there = [index / (count - 1) for index in range(count)]
    return np.array([[*there, *reversed(there), 0], [1] * count + [-1] * count + [1]])


@dataclass(frozen=True, eq=False)
class ContourMap:
    """A band for each level, the highest first. With no `relief` the colours are spread over these levels."""

    rect: QRectF
    bands: Sequence[Band]
    levels: Sequence[Level]
    relief: Relief | None = None
    lowest: float = 0.0  # the least height in the plane, which in a slice is above the floor
    undefined: Band = ()  # where a formula has no value
    in_undefined: Array | None = None  # (n, 2) pixels at which that can be said

    @cached_property
    def tones(self) -> list[float]:
        """The tone outside the first band, and then that of each band, taken at its lower edge."""
        heights = [level.excess for level in self.levels]
        if not heights:
            return [self.relief.tone(self.lowest) if self.relief else 0.0]
        relief = self.relief or Relief.up_to(heights[0], heights[-1])
        last = relief.lower_edge(heights[-1], self.lowest)
        return [relief.tone(height) for height in (*heights, last)]

    def draw(self, canvas: Canvas) -> None:
        """Paint the ground and the lines."""
        theme = canvas.theme
        left, top, right, bottom = canvas.box
        outside: Band = [np.array([(left, top), (right, top), (right, bottom), (left, bottom)])]
        for outer, inner, tone in zip([outside, *self.bands], [*self.bands, ()], self.tones, strict=True):
            fill = translucent(theme.ground(tone), _SEE_THROUGH) if theme.transparent else theme.ground(tone)
            canvas.rings([*outer, *inner], fill, smooth=False)  # the lines cover the edges
        with canvas.as_ground():
            for rings, above, below in zip(self.bands, self.tones, self.tones[1:], strict=False):
                for ring in rings:
                    canvas.curve(ring, theme.contour(below, above), CONTOUR_WIDTH)
            if self.undefined:
                draw_undefined(canvas, self.undefined)

    def label(self, canvas: Canvas) -> None:
        """Write the levels on their lines, wherever that covers nothing."""
        theme = canvas.theme
        if self.in_undefined is not None:
            name_undefined(canvas, self.in_undefined)
        for index, places in self._places:
            if canvas.label(self.levels[index].text, places, theme.ink, paper=theme.ground(self.tones[index])):
                canvas.taken[-1].adjust(-5, -3, 5, 3)  # or two numbers would read as one

    @cached_property
    def _places(self) -> list[tuple[int, list[tuple[float, float]]]]:
        """The bands that get a label, each with the places for it, the best first."""
        middle = complex(*self.rect.center().toTuple())
        width, height = self.rect.width(), self.rect.height()
        # Paths mostly run from the lower left to the upper right, so the numbers go to the upper left.
        towards = middle - complex(0.25 * width, 0.4 * height)
        found = []
        for index, (rings, level) in enumerate(zip(self.bands, self.levels, strict=True)):
            if not self._is_labelled(level):
                continue
            outlines = [ring @ (1, 1j) for ring in rings]
            size = text_width(level.text)
            # On a narrower band the number would be taken for that of a neighbour.
            if not _half_width(outlines) > 0.9 * max(LINE, size):
                continue
            points = np.concatenate(outlines)
            offsets = 2 * (points - middle)
            points = points[(abs(offsets.real) < width - size - 10) & (abs(offsets.imag) < height - LINE - 4)]
            if len(points):
                nearest = points[abs(points - towards).argsort()[:: len(points) // _PLACES + 1]]
                found.append((index, [(point.real, point.imag) for point in nearest.tolist()]))
        return found

    def _is_labelled(self, level: Level) -> bool:
        """Every other rung of a long ladder, chosen by its height, so that no label blinks as the view pulls back."""
        if self.relief and not self.relief.has_ladder:
            return True
        is_long = self.levels[0].excess > _LONG_LADDER * self.levels[-1].excess
        return not is_long or round(3 * math.log10(level.excess)) % 2 == 1


def _half_width(rings: list[Array]) -> float:
    """The area inside rings of complex numbers over their length, which for a strip is half its width."""
    area = sum(abs(np.vdot(ring[:-1], ring[1:]).imag) / 2 for ring in rings)
    length = sum(abs(ring[1:] - ring[:-1]).sum() for ring in rings)
    return float(area / length) if length else 0.0


def bowl_map(
    canvas: Canvas, factor: Array, centre: Array, floor: float, relief: Relief | None = None, lowest: float = 0.0
) -> ContourMap:
    """The map of floor + lowest + ‖factor·(v − centre)‖²."""
    if not (factor.any() and np.isfinite(canvas.px(*centre)).all()):
        return ContourMap(canvas.rect, [], [], relief, lowest)
    ellipses = Ellipses(canvas, factor, centre)
    low, high = ellipses.heights()
    high = min(high, _HIGHEST)
    if relief and high > _BEYOND_RELIEF * relief.top:  # the colours follow a view that pulls far back, smoothly
        relief = Relief.up_to(high / _BEYOND_RELIEF)
    found = [level for level in levels(lowest + low, lowest + high, floor) if level.excess > lowest]
    bands = [[ring] for ring in ellipses.outlines([level.excess - lowest for level in found])]
    return ContourMap(canvas.rect, bands, found, relief, lowest)


def landscape_map(
    canvas: Canvas,
    excess: Callable[[Array], Array],
    best: float,
    relief: Relief | None,
    worth_seeing: Callable[[Array], tuple[float, float]] | None = None,
    has_floor: bool = True,
) -> ContourMap:
    """`excess` gives the loss above the best at (..., 2) values of the axes.

    `worth_seeing` gives the range to draw of a typed formula's heights, whose shape then decides the levels.
    """
    import contourpy

    left, top, right, bottom = canvas.box
    across, down = np.meshgrid(np.linspace(left, right, 260), np.linspace(top, bottom, 220))
    spots = np.stack(canvas.value(np.stack([across, down], axis=-1)), axis=-1)
    with np.errstate(all="ignore"):
        grid = excess(spots).clip(-1e300, 1e300)
    is_undefined = np.isnan(grid)
    heights = grid[~is_undefined]
    found: list[Level] = []
    lowest = 0.0
    if len(heights):
        low, high = worth_seeing(heights) if worth_seeing else (0.0, float(heights.max()))
        is_bowl_like = has_floor and low > -1e-6 * high and np.median(heights) < _BOWL_LIKE * high
        if is_bowl_like or not worth_seeing:
            found = levels(max(float(np.quantile(heights, 0.012)), 1e-300), high, best)
        elif high > low:
            rises = even_levels(0.0, high - low, best + low, _EVEN_LEVELS)
            if rises and np.median(heights) - low < 3 * rises[-1].excess:  # or the broad bottom would be bare
                rises += levels((high - low) / 100, 0.6 * rises[-1].excess, best + low, fewest=0)
            found = [Level(low + rise, text) for rise, text in rises]
            relief = EvenRelief(low, high)
            lowest = low

    def bands_below(values: Array, tops: list[float]) -> list[Band]:
        tracer = contourpy.contour_generator(across, down, values, fill_type="OuterOffset")
        filled = (zip(*tracer.filled(-np.inf, each), strict=True) for each in tops)
        return [[ring for points, offsets in areas for ring in np.split(points, offsets[1:-1])] for areas in filled]

    bands = bands_below(grid, [level.excess for level in found])
    if not is_undefined.any():
        return ContourMap(canvas.rect, bands, found, relief, lowest)
    (undefined,) = bands_below(1.0 - is_undefined, [0.99])
    inside = np.stack([across, down], axis=-1)[_deep_inside(is_undefined)]
    middlemost = inside[np.linalg.norm(inside - inside.sum(axis=0) / max(len(inside), 1), axis=1).argsort()]
    places = middlemost[:: len(inside) // _PLACES + 1]
    return ContourMap(canvas.rect, bands, found, relief, lowest, undefined=undefined, in_undefined=places)


def _deep_inside(region: Array) -> Array:
    """The cells of a region that have room for a word round them."""
    inner = np.zeros_like(region)
    inner[8:-8, 22:-22] = region[:-16, :-44] & region[16:, 44:] & region[:-16, 44:] & region[16:, :-44]
    return inner & region


def draw_height_key(canvas: Canvas) -> None:
    """Say which colours are low and which high, under the plot's right end, if the axis's name leaves room."""
    colours = tuple(canvas.theme.ground(tone / (_KEY_TONES - 1)) for tone in range(_KEY_TONES))
    key = Legend([(RampSwatch(colours, _("low")), _("high"))], room=0)
    if key.width + text_width(canvas.x.label) / 2 < canvas.rect.width() / 2:
        room = QRectF(canvas.right + 4 - key.width, canvas.bottom + LINE + 6, key.width, key.height)
        with canvas.clipped(room):
            key.draw(canvas.inset(room, None), (room.left(), room.top()))
