"""A dashed line cut into its dashes, which Qt then draws eight times as fast as it would the line."""

from math import hypot

import numpy as np
from numba import float64, types

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import njit


@njit((types.Array(float64, 2, "A", readonly=True), float64[::1]), cache=True, nogil=True, error_model="numpy")
def dashes_of(segments: Array, pattern: Array) -> Array:
    """The inked parts of finite rows (x₀, y₀, x₁, y₁). `pattern` is the lengths of a dash, a gap, a dash and so on."""
    total = 0.0
    for row in segments:
        total += hypot(row[2] - row[0], row[3] - row[1])
    period = 0.0
    for part in pattern:
        period += part
    dashes = np.empty((len(segments) + len(pattern) * (int(total / period) + 1), 4))
    found = 0
    phase = 0
    left_of_phase = pattern[0]
    for row in segments:
        across = row[2] - row[0]
        down = row[3] - row[1]
        length = hypot(across, down)
        start = 0.0
        while start < length:
            end = min(start + left_of_phase, length)
            if phase % 2 == 0:
                dashes[found, 0] = row[0] + across * start / length
                dashes[found, 1] = row[1] + down * start / length
                dashes[found, 2] = row[0] + across * end / length
                dashes[found, 3] = row[1] + down * end / length
                found += 1
            left_of_phase -= end - start
            start = end
            if left_of_phase < 1e-6:
                phase = (phase + 1) % len(pattern)
                left_of_phase = pattern[phase]
    return dashes[:found]
