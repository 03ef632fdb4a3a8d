"""Which spots of a sheet lie behind other parts of it. Compiled, because it runs at every move of a turn."""

from math import floor

import numpy as np
from numba import float64, types

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import njit

_GRAZE = 0.004  # of the box's height: a line of sight that dips no deeper into a surface only touches it


@njit((types.Array(float64, 2, "A", readonly=True), float64, float64), cache=True, nogil=True)
def screened(walls: Array, drift: float, rise: float) -> Array:
    """Which of (rows, columns) heights have a line of sight that passes under an earlier row's.

    From one row to the one before, towards the eye, that line moves by `drift` columns and climbs by `rise`.
    """
    rows, columns = walls.shape
    found = np.zeros((rows, columns), np.bool_)
    horizon = np.full(columns, -np.inf)  # the least height in this row that is in sight
    highest = np.empty(columns)
    for row in range(rows):
        for column in range(columns):
            found[row, column] = horizon[column] > walls[row, column] + _GRAZE
            highest[column] = max(horizon[column], walls[row, column])
        for column in range(columns):
            place = column + drift
            if 0 <= place <= columns - 1:
                left = min(floor(place), columns - 2)
                horizon[column] = highest[left] + (place - left) * (highest[left + 1] - highest[left]) - rise
            else:
                horizon[column] = -np.inf
    return found
