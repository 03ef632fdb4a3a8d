"""Adding rows to the triangle of a QR. LAPACK can, but numpy offers only a whole QR, which copies them three times."""

from math import copysign, sqrt

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import njit

_ROWS = 512  # at a time: they stay in the processor's nearest cache
_NOTHING = 1e-300  # a sum of squares below this is losing its digits


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def absorb(triangle: Array, columns: Array) -> None:
    """Make `triangle` the R of itself stacked on more rows, by Householder reflections. `columns` is used up."""
    for first in range(0, columns.shape[1], _ROWS):
        for j in range(len(triangle)):
            tail = columns[j, first : first + _ROWS]
            squares = _dot(tail, tail)
            if squares < _NOTHING:
                continue
            # The mirror's normal is (head, tail).
            diagonal = -copysign(sqrt(triangle[j, j] ** 2 + squares), triangle[j, j])
            head = triangle[j, j] - diagonal
            triangle[j, j] = diagonal
            for k in range(j + 1, len(triangle)):
                column = columns[k, first : first + _ROWS]
                share = (head * triangle[j, k] + _dot(tail, column)) / (diagonal * head)
                triangle[j, k] += share * head
                for i in range(len(tail)):
                    column[i] += share * tail[i]


@njit(inline="always")
def _dot(left: Array, right: Array) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total
