"""Exact fits, plain or penalized, of problems that have been reduced to a few rows. Many are solved at once.

The data is well conditioned on the basis and the penalty on the weights, but the change from one to the other may span
a hundred orders of magnitude. So the unknowns v are a third set of coordinates, in which both are harmless.
"""

from decimal import localcontext
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.engine.least_squares.basis import DIGITS, Basis

_NEGLIGIBLE = 1e-60  # even times the square root of the largest l2


class Solver:
    """Least squares on the first `weights` features of a basis, and the intercept if it has one.

    `seen` has orthonormal rows that span the directions of the basis which the data can tell apart. Without `sizes`
    there is no penalty, and the other directions stay at zero. With them, Σ(sizes·w)² is penalized, or at l2 = 0 just
    made as small as the best fit allows. A size of zero exempts a constant feature.
    """

    def __init__(self, basis: Basis, weights: int, seen: Array, sizes: Array | None = None) -> None:
        rank = len(seen)
        self.seen = seen
        self.sizes = np.ones(weights) if sizes is None else _without_zeros(sizes, basis)
        self._basis = basis
        if sizes is None or not rank:
            fit = seen.T
            w = basis.to_raw[:weights, :weights] @ seen.T
            costs = np.zeros((0, rank))
            self._free = np.eye(weights)[:, rank:]
        else:
            fit, w, costs, self._free = _balanced(basis, seen, self.sizes)
        # Three matrices on the unknowns, of which the intercept is the last. The penalty is l2·‖to_costs·v‖².
        unknowns = rank + basis.centered
        features = len(basis.std)
        self.to_fit = np.zeros((features + basis.centered, unknowns))
        self.to_fit[:weights, :rank] = fit
        self.to_fit[features:, rank:] = 1.0
        self.to_weights = np.zeros((weights, unknowns))
        self.to_weights[:, :rank] = w
        self.to_costs = np.zeros((len(costs), unknowns))
        self.to_costs[:, :rank] = costs

    def unseen(self) -> tuple[Array, Array]:
        """The directions that only the penalty feels, as columns of c and of w. Each has a penalty of 1."""
        w = self._free / self.sizes[:, None]
        return _unseen_part(self._basis, self.seen, w), w

    def solve(
        self, design: Array, targets: Array, l2: float | Array = 0.0, sizes: Array | None = None
    ) -> tuple[Array, Array]:
        """Minimize ‖design·c − target‖² + l2·penalty, for each column of `targets`.

        `design` is (..., rows, parameters), `targets` (..., rows, k) and `l2` (...); `sizes` (..., weights) gives each
        problem a penalty of its own. Returns c as (..., k, parameters) and w as (..., k, weights).
        """
        unknowns = self.to_fit.shape[1]
        rows = design.shape[-2]
        penalty = self.to_costs if sizes is None else sizes[..., None] * self.to_weights
        penalty = np.sqrt(l2)[..., None, None] * penalty if np.any(l2) else self.to_costs[:0]
        batch = np.broadcast_shapes(design.shape[:-2], penalty.shape[:-2])
        stacked = np.zeros((*batch, max(rows + penalty.shape[-2], unknowns), unknowns + targets.shape[-1]))
        stacked[..., :rows, :unknowns] = design @ self.to_fit
        stacked[..., :rows, unknowns:] = targets
        if penalty.size:
            stacked[..., rows : rows + penalty.shape[-2], :unknowns] = penalty
            # With the heaviest rows first, a reflection does not drown the light ones.
            order = np.argsort(-np.abs(stacked[..., :unknowns]).max(axis=-1))
            stacked = np.take_along_axis(stacked, order[..., None], axis=-2) if batch else stacked[order]
        reduced = triangle_of(stacked)[..., :unknowns, :]
        v = np.linalg.solve(reduced[..., :unknowns], reduced[..., unknowns:]).swapaxes(-1, -2)
        return v @ self.to_fit.T, v @ self.to_weights.T

    def telling_range(self, design: Array) -> tuple[float, float]:
        """The l2 at which the penalty halves the direction that the data holds least firmly, and most firmly."""
        data = design @ self.to_fit
        if not self.to_costs.size:
            return 1.0, 1.0
        with np.errstate(all="ignore"):
            gentlest = 1 / np.linalg.norm(self.to_costs @ np.linalg.pinv(data), 2)
            costs = np.abs(self.to_costs).max(axis=0)
            paid = costs > 1e3 * _NEGLIGIBLE
            steepest = np.linalg.norm(data[:, paid] / costs[paid], 2) if paid.any() else gentlest
            return float(gentlest**2), float(steepest**2)


def triangle_of(matrix: Array) -> Array:
    """R of a QR."""
    reflected = np.linalg.qr(matrix, mode="raw")[0].swapaxes(-1, -2)  # mode "r" makes its mask anew each time
    square = reflected[..., : matrix.shape[-1], :]
    return np.where(_below_diagonal(*square.shape[-2:]), 0.0, square)


@lru_cache(16)
def _below_diagonal(rows: int, columns: int) -> NDArray[np.bool_]:
    return np.tri(rows, columns, -1, dtype=bool)


def _without_zeros(sizes: Array, basis: Basis) -> Array:
    """One exempt constant stands in for a missing intercept. Any other is redundant, so a penalty zeroes it."""
    positive = np.where(sizes > 0, sizes, 1.0)
    if not basis.centered:
        stand_in = np.flatnonzero((sizes == 0) & (basis.mean[: len(sizes)] != 0))[:1]
        positive[stand_in] = _NEGLIGIBLE * np.abs(basis.mean[stand_in])
    return positive


def _balanced(basis: Basis, seen: Array, sizes: Array) -> tuple[Array, Array, Array, Array]:
    """c, w and a triangular penalty as matrices on v, the most heavily penalized unknown first.

    Last come orthonormal columns that span the values of sizes·w which the data cannot see.
    """
    with localcontext(prec=DIGITS):
        lower, pivots, upper = _eliminated(basis.on_weights(seen, sizes))
    # v = pivots·upper·u, where u = sizes·w. The smallest such u is q·penalty·v.
    rank = len(seen)
    q, r = np.linalg.qr(upper.T, mode="complete")
    penalty = np.linalg.inv(r[:rank]).T / pivots
    w = q[:, :rank] @ penalty / sizes[:, None]
    fit = seen.T @ lower
    if rank < len(sizes):
        fit += _unseen_part(basis, seen, w)
    return fit[:, ::-1], w[:, ::-1], penalty[::-1, ::-1], q[:, rank:]


def _unseen_part(basis: Basis, seen: Array, w: Array) -> Array:
    """The part of c that the data cannot see, which follows from the weights."""
    weights = len(w)
    unseen = np.linalg.svd(seen)[2][len(seen) :]
    return np.asarray(unseen.T @ (unseen @ basis.from_raw[:weights, :weights] @ w))


def _eliminated(matrix: Array) -> tuple[Array, Array, Array]:
    """matrix = lower·diag(pivots)·upper. Complete pivoting leaves all the bad scaling in the pivots."""
    lower = np.zeros((len(matrix), len(matrix)))
    pivots = np.zeros(len(matrix))
    upper = np.zeros(matrix.shape)
    # What is still to be eliminated, and where its rows and columns stand in the matrix.
    rest = matrix
    rows = np.arange(len(matrix))
    columns = np.arange(matrix.shape[1])
    for k in range(len(matrix)):
        row, column = divmod(int(np.abs(rest).argmax()), len(columns))
        pivot = rest[row, column]
        factors = rest[:, column] / pivot
        pivots[k] = pivot
        lower[rows, k] = factors
        upper[k, columns] = rest[row] / pivot
        other_rows = rows != rows[row]
        other_columns = columns != columns[column]
        rest = (rest - factors[:, None] * rest[row])[other_rows][:, other_columns]
        rows = rows[other_rows]
        columns = columns[other_columns]
    return lower, pivots, upper
