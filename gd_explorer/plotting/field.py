"""A field of arrows that point downhill."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.canvas import Canvas

_PITCH = 40  # pixels from one arrow to the next
_SHORTEST = 7
_LONGEST = 28
_WING = 5.0
_WING_ANGLE = 0.5


def field_spots(canvas: Canvas) -> Array:
    """(n, 2) values of the axes, in an even grid over the plot."""
    sides = []
    for low, high in ((canvas.left, canvas.right), (canvas.top, canvas.bottom)):
        count = max(round((high - low) / _PITCH), 1)
        sides.append(low + (np.arange(count) + 0.5) * (high - low) / count)
    return np.column_stack(canvas.value(np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)))


def draw_field(canvas: Canvas, spots: Array, gradients: Array) -> None:
    """Each arrow points as a step from its middle would, and is longer where the slope is steeper."""
    middles = canvas.px(*spots.T)
    with np.errstate(all="ignore"):
        ways = -gradients * canvas.pixels_per_unit
        ways = ways[:, 0] + 1j * ways[:, 1]
        slopes = np.hypot(*gradients.T)
        drawn = canvas.holds(middles) & np.isfinite(ways) & (np.abs(ways) > 0)
    if not drawn.any():
        return
    ways = ways[drawn] / np.abs(ways[drawn])
    lengths = _SHORTEST + (_LONGEST - _SHORTEST) * np.minimum(slopes[drawn] / np.quantile(slopes[drawn], 0.9), 1)
    tips = middles[drawn] @ (1, 1j) + ways * lengths / 2
    backs = [lengths, *(_WING * np.exp(1j * side * _WING_ANGLE) for side in (-1, 1))]  # the shaft, and two wings
    starts = np.concatenate([tips - ways * back for back in backs])
    ends = np.tile(tips, len(backs))
    colour = canvas.theme.faint(canvas.theme.ink, 0.8)
    with canvas.as_ground():
        canvas.segments(
            np.column_stack([starts.real, starts.imag]), np.column_stack([ends.real, ends.imag]), colour, 1.3
        )
