"""The probability of a class over a plot, as bands between the contours of its log-odds."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import Theme, mix, translucent

if TYPE_CHECKING:
    from contourpy import ContourGenerator

_PROBABILITIES = np.array([0.5, 0.6, 0.7, 0.8, 0.9])  # of either class, at which its tint deepens
_LOG_ODDS = np.log(_PROBABILITIES / (1 - _PROBABILITIES))
_HUGE = 1e150
_SEE_THROUGH = 0.17  # the opacity of each band in a transparent picture, where they lie one over another
_PITCH = 4.0  # pixels from one node of the grid to the next, on screen
_FINE_PITCH = 2.0  # and on paper
_MOST_NODES = 160  # along a side, at the coarser pitch


def grid_over(canvas: Canvas, is_flat: bool) -> tuple[Array, Array]:
    """The pixels across and down of a grid over the plot. Its four corners are exact for log-odds that are a plane."""
    pitch = _PITCH if canvas.on_screen else _FINE_PITCH
    sides = []
    for low, high in ((canvas.left - 2, canvas.right + 2), (canvas.top - 2, canvas.bottom + 2)):
        nodes = min((high - low) / pitch, _MOST_NODES * _PITCH / pitch)
        sides.append(np.linspace(low, high, 2 if is_flat else int(nodes) + 2))
    return sides[0], sides[1]


def tints(theme: Theme, label: int) -> list[str]:
    """The colours of one class's bands, from the least sure to the surest."""
    count = len(_LOG_ODDS)
    return [mix(theme.paper, theme.class_grounds[label], (band + 0.8) / (count - 0.2)) for band in range(count)]


class OddsMap:
    """Log-odds as (down, across) values at the nodes of a grid of pixels."""

    def __init__(self, grid: tuple[Array, Array], log_odds: Array) -> None:
        self._grid = grid
        largest = np.abs(log_odds).max()
        # A run that has overflowed predicts nothing.
        self._log_odds = log_odds * min(1, _HUGE / largest) if 0 < largest < np.inf else np.zeros_like(log_odds)

    @cached_property
    def _tracer(self) -> "ContourGenerator":
        import contourpy

        return contourpy.contour_generator(*self._grid, self._log_odds, fill_type="OuterOffset", line_type="Separate")

    @property
    def is_undecided(self) -> bool:
        """Whether both classes are equally likely everywhere."""
        return not self._log_odds.any()

    @cached_property
    def boundary(self) -> Array:
        """The (n, 2) pixels at which both classes are equally likely, with NaN between separate pieces."""
        gap = np.full((1, 2), np.nan)
        return np.vstack([gap, *(np.vstack([np.asarray(piece), gap]) for piece in self._tracer.lines(0.0))])

    def shade(self, canvas: Canvas) -> None:
        """Paint the bands. On paper each lies over the one before, so that no viewer shows a seam between them."""
        if self.is_undecided:
            return
        theme = canvas.theme
        far_edges = [*_LOG_ODDS[1:], np.inf] if canvas.on_screen else [np.inf] * len(_LOG_ODDS)
        for label, sign in enumerate((-1, 1)):
            for near, far, tint in zip(_LOG_ODDS, far_edges, tints(theme, label), strict=True):
                rings = self._rings_between(*sorted((sign * near, sign * far)))
                if rings:
                    fill = translucent(theme.class_grounds[label], _SEE_THROUGH) if theme.transparent else tint
                    canvas.rings(rings, fill, smooth=not canvas.on_screen)

    def _rings_between(self, low: float, high: float) -> list[Array]:
        areas = zip(*self._tracer.filled(low, high), strict=True)
        return [ring for points, offsets in areas for ring in np.split(points, offsets[1:-1])]
