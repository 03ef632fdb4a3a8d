"""The rows, read once into a small triangle. Squared errors and exact least-squares fits need only that.

A fit is a vector c of coefficients on the well-conditioned basis, with the intercept's last.
"""

from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.least_squares.absorbing import absorb
from gd_explorer.engine.least_squares.basis import basis_for
from gd_explorer.engine.least_squares.solver import Solver, triangle_of
from gd_explorer.rules.penalties import sizes_for
from gd_explorer.scene.terms import term_count
from gd_explorer.scene.validation import check_cells

_BLOCK = 2048  # rows at a time: they stay in the processor's cache


class FactoredRows:
    def __init__(self, dataset: Dataset, degree: int, fixed_b: float | None, progress: Progress) -> None:
        self.source = (dataset, degree, fixed_b)
        self.weights = term_count(dataset.x.shape[1], degree)
        check_cells(dataset.all_rows, self.weights)
        self.basis = basis_for(dataset.x, degree, centered=fixed_b is None)
        self.y_mean = float(dataset.y[0] if (dataset.y == dataset.y[0]).all() else dataset.y.sum() / len(dataset.y))
        deviations = dataset.y - self.y_mean
        self.y_variance = float(deviations @ deviations) / len(dataset.y)
        # y is factored less its mean, so that a large offset costs no digits. `level` is the c that adds it back.
        self.y_offset = self.y_mean if fixed_b is None else fixed_b
        self.level = np.zeros(self.weights + (fixed_b is None))
        self.level[self.weights :] = self.y_offset
        self.triangle = self._factored(dataset.x, dataset.y, progress)
        self.test_triangle = self._factored(dataset.test_x, dataset.test_y, progress)
        self._solvers: dict[tuple[int, str], Solver] = {}

    def _factored(self, x: Array, y: Array, progress: Progress) -> Array:
        """R of a QR of [design, y], so that Σr² = ‖R·(c − level, −1)‖²."""
        size = len(self.level) + 1
        triangle = np.zeros((size, size))
        for first in range(0, len(y), _BLOCK):
            progress(first / len(y))
            rows = slice(first, first + _BLOCK)
            columns = np.empty((size, len(y[rows])))
            self.basis.design(x[rows], out=columns[:-1].T)
            np.subtract(y[rows], self.y_offset, out=columns[-1])
            if first:
                absorb(triangle, columns)
            else:  # most data ends here, and then no compiled code need be loaded
                begun = triangle_of(np.vstack([triangle, columns.T]))
                triangle = np.ascontiguousarray(begun)
        return triangle

    @cached_property
    def seen(self) -> Array:
        """Orthonormal rows that span the directions of the weights which the data can tell apart."""
        return self.basis.seen(self.triangle[: self.weights, : self.weights])

    def solver(self, penalize: str = "", degree: int | None = None) -> Solver:
        """A solver that, with no penalty and many best fits, finds the lowest degree, or else the smallest weights."""
        weights = self.weights if degree is None else term_count(self.source[0].x.shape[1], degree)
        if (weights, penalize) not in self._solvers:
            seen = self.seen if weights == self.weights else self.basis.seen(self.triangle[:weights, :weights])
            is_settled = len(seen) == weights or self.basis.is_nested
            sizes = None if is_settled and not penalize else sizes_for(penalize, self.basis.std[:weights])
            self._solvers[weights, penalize] = Solver(self.basis, weights, seen, sizes)
        return self._solvers[weights, penalize]


def squares(table: Array, vectors: Array) -> Array:
    """‖table·(v, −1)‖² for each vector v."""
    with np.errstate(all="ignore"):
        residuals = vectors @ table[:, :-1].T - table[:, -1]
        total: Array = np.einsum("...i,...i->...", residuals, residuals)
        return total
