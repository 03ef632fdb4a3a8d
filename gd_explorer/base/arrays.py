"""The type of the package's numpy arrays, and the one shape that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # float64, unless a comment says otherwise


def on_unit_circle(angles: Array) -> Array:
    """(angles, 2): the points at these angles, in radians."""
    return np.column_stack([np.cos(angles), np.sin(angles)])
