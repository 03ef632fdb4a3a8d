"""The places that a curve's name could take, in pixels. Compiled, because they are sought in every frame."""

from math import hypot

import numpy as np
from numba import boolean, float64, types

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import njit

_Rows = types.Array(float64, 2, "A", readonly=True)
_Values = types.Array(float64, 1, "A", readonly=True)
_Flags = types.Array(boolean, 1, "A", readonly=True)


@njit((_Rows, _Values, _Flags, _Values), cache=True, nogil=True, error_model="numpy")
def spots_on(segments: Array, shares: Array, usable: Array, plot: Array) -> Array:
    """Rows of x, y and the unit normal that points up the page, at these shares of a curve's length.

    Spots outside `plot` (left, top, right, bottom), or on a segment that is not `usable`, are left out.
    """
    lengths = np.empty(len(segments))
    total = 0.0
    for k in range(len(segments)):
        lengths[k] = max(hypot(segments[k, 2] - segments[k, 0], segments[k, 3] - segments[k, 1]), 1e-9)
        total += lengths[k]
    spots = np.empty((len(shares), 4))
    found = 0
    for share in shares:
        rest = total * share
        k = 0
        while rest > lengths[k] and k < len(segments) - 1:
            rest -= lengths[k]
            k += 1
        across = (segments[k, 2] - segments[k, 0]) / lengths[k]
        down = (segments[k, 3] - segments[k, 1]) / lengths[k]
        x = segments[k, 0] + across * rest
        y = segments[k, 1] + down * rest
        if usable[k] and plot[0] <= x <= plot[2] and plot[1] <= y <= plot[3]:
            heading = -1.0 if across < 0 else 1.0
            spots[found, 0] = x
            spots[found, 1] = y
            spots[found, 2] = heading * down
            spots[found, 3] = -heading * across
            found += 1
    return spots[:found]


@njit((_Rows, _Values, float64, float64, _Values), cache=True, nogil=True, error_model="numpy")
def rooms_beside(spots: Array, distances: Array, width: float, height: float, plot: Array) -> tuple[Array, Array]:
    """Boxes at each distance on both sides of each spot, and the segment from the spot to each. Both are (n, 4)."""
    rooms = np.empty((2 * len(distances) * len(spots), 4))
    leaders = np.empty((len(rooms), 4))
    for row in range(len(rooms)):
        distance = distances[row // (2 * len(spots))]
        spot = spots[row // 2 % len(spots)]
        side = -1.0 if row % 2 else 1.0
        across = distance * spot[2] * side
        down = distance * spot[3] * side
        x = spot[0] + across
        y = spot[1] + down
        left = x if across > 0 else x - width
        top = y if down > 0 else y - height
        if abs(across) < 0.03 * abs(down):  # off a level line a room may slide along, to stay in the plot
            left = min(max(x - width / 2, plot[0] + 1), plot[2] - width - 1)
        for column, (corner, end) in enumerate(((left, spot[0]), (top, spot[1]), (left + width, x), (top + height, y))):
            rooms[row, column] = corner
            leaders[row, column] = end
    return rooms, leaders


@njit((_Rows, _Values), cache=True, nogil=True)
def within(boxes: Array, plot: Array) -> Array:
    """The indices of the boxes that lie wholly in the plot."""
    indices = np.empty(len(boxes), np.intp)
    found = 0
    for k in range(len(boxes)):
        if boxes[k, 0] >= plot[0] and boxes[k, 1] >= plot[1] and boxes[k, 2] <= plot[2] and boxes[k, 3] <= plot[3]:
            indices[found] = k
            found += 1
    return indices[:found]
