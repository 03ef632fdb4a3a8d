"""The arrays in which a table's cells and rows are held."""

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.uint8]  # (rows, a multiple of 8): each cell's UTF-8, padded with at least one zero
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

WIDEST = 64  # bytes; a cell that long is text


def hashes_of(cells: Cells) -> NDArray[np.uint64]:
    """A number for each cell that tells it from the others, and sorts faster than text."""
    keys = np.zeros(len(cells), np.uint64)
    for word in cells.view(np.uint64).T:
        keys = (keys ^ word) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    return keys
