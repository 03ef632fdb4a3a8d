"""The arrays in which a table's cells and rows are held."""

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.uint8]  # (rows, a multiple of 8): each cell's UTF-8, padded with at least one zero
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

WIDEST = 64  # bytes; a cell that long is text
