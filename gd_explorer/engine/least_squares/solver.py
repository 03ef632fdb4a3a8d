"""Exact fits, plain or penalized, of problems that have been reduced to a few rows. Many are solved at once.

The data is well conditioned on the basis and the penalty on the weights, but the change from one to the other may span
a hundred orders of magnitude. So the unknowns v are a third set of coordinates, in which both are harmless.
"""

from decimal import localcontext
from typing import Any

import numpy as np

from gd_explorer.engine.dataset import Array
from gd_explorer.engine.least_squares.basis import DIGITS, Basis, PolynomialBasis, decimals

_NEGLIGIBLE = 1e-60  # even times the square root of the largest l2


class Solver:
    """For the first `weights` features of a basis, and the intercept if it has one.

    `seen` has orthonormal rows that span the directions of the basis which the data can tell apart. Without `sizes`
    there is no penalty, and the other directions stay at zero. With them, Σ(sizes·w)² is penalized, or at l2 = 0 just
    made as small as the best fit allows. A size of zero exempts a constant feature.
    """

    def __init__(self, basis: Basis, weights: int, seen: Array, sizes: Array | None = None) -> None:
        own, rank = slice(weights), len(seen)
        if sizes is None or not rank:
            fit, w, penalty = seen.T, basis.to_raw[own, own] @ seen.T, np.zeros((0, rank))
        else:
            # One exempt constant stands in for a missing intercept. Any other is redundant, so a penalty zeroes it.
            stand_in = np.flatnonzero((sizes == 0) & (basis.mean[own] != 0) & (not basis.centered))[:1]
            sizes = np.where(sizes > 0, sizes, 1.0)
            sizes[stand_in] = _NEGLIGIBLE * np.abs(basis.mean[stand_in])
            fit, w, penalty = _balanced(basis, seen, sizes)
        unknowns = rank + basis.centered
        self._fit = np.zeros((len(basis.std) + basis.centered, unknowns))
        self._w, self._penalty = np.zeros((weights, unknowns)), np.zeros((len(penalty), unknowns))
        self._fit[own, :rank], self._w[:, :rank], self._penalty[:, :rank] = fit, w, penalty
        self._fit[len(basis.std) :, rank:] = 1.0

    def solve(self, design: Array, targets: Array, l2: Any = 0.0, sizes: Array | None = None) -> tuple[Array, Array]:
        """Minimize ‖design·c − target‖² + l2·penalty, for each column of `targets`.

        `design` is (..., rows, parameters), `targets` (..., rows, k) and `l2` (...); `sizes` (..., weights) gives each
        problem a penalty of its own. Returns c as (..., k, parameters) and w as (..., k, weights).
        """
        unknowns, rows = self._fit.shape[1], design.shape[-2]
        penalty = self._penalty if sizes is None else sizes[..., None] * self._w
        penalty = np.sqrt(l2)[..., None, None] * penalty if np.any(l2) else self._penalty[:0]
        batch = np.broadcast_shapes(design.shape[:-2], penalty.shape[:-2])
        stacked = np.zeros((*batch, max(rows + penalty.shape[-2], unknowns), unknowns + targets.shape[-1]))
        stacked[..., :rows, :unknowns], stacked[..., :rows, unknowns:] = design @ self._fit, targets
        if penalty.size:
            stacked[..., rows : rows + penalty.shape[-2], :unknowns] = penalty
            # With the heaviest rows first, a reflection does not drown the light ones.
            order = np.argsort(-np.abs(stacked[..., :unknowns]).max(axis=-1))
            stacked = np.take_along_axis(stacked, order[..., None], axis=-2)
        reduced = triangle_of(stacked)[..., :unknowns, :]
        v = np.linalg.solve(reduced[..., :unknowns], reduced[..., unknowns:]).swapaxes(-1, -2)
        return v @ self._fit.T, v @ self._w.T

    def telling_range(self, design: Array) -> tuple[float, float]:
        """The l2 at which the penalty halves the direction that the data holds least firmly, and most firmly."""
        data = design @ self._fit
        if not self._penalty.size:
            return 1.0, 1.0
        with np.errstate(all="ignore"):
            gentlest = 1 / np.linalg.norm(self._penalty @ np.linalg.pinv(data), 2)
            costs = np.abs(self._penalty).max(axis=0)
            paid = costs > 1e3 * _NEGLIGIBLE
            steepest = np.linalg.norm(data[:, paid] / costs[paid], 2) if paid.any() else gentlest
            return float(gentlest**2), float(steepest**2)


def triangle_of(matrix: Array) -> Array:
    """R of a QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _balanced(basis: Basis, seen: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """c, w and a triangular penalty as matrices on v, the most heavily penalized unknown first."""
    own = slice(len(sizes))
    if isinstance(basis, PolynomialBasis):  # the data sees the lowest degrees
        with localcontext(prec=DIGITS):
            lower, pivots, upper = _eliminated(basis.precise_from_raw[: len(seen), own] / decimals(sizes))
    else:
        lower, pivots, upper = _eliminated(seen @ basis.from_raw / sizes)
    # v = pivots·upper·u, where u = sizes·w. The smallest such u is q·penalty·v.
    q, r = np.linalg.qr(upper.T)
    penalty = np.linalg.inv(r).T / pivots
    fit, w = seen.T @ lower, q @ penalty / sizes[:, None]
    if len(seen) < len(sizes):  # what the data cannot see follows from the weights
        unseen = np.linalg.svd(seen)[2][len(seen) :]
        fit = fit + unseen.T @ (unseen @ basis.from_raw[own, own] @ w)
    return fit[:, ::-1], w[:, ::-1], penalty[::-1, ::-1]


def _eliminated(matrix: Array) -> tuple[Array, Array, Array]:
    """matrix = lower·diag(pivots)·upper. Complete pivoting leaves all the bad scaling in the pivots."""
    rest, rows, columns = matrix, np.arange(len(matrix)), np.arange(matrix.shape[1])
    lower, pivots, upper = np.zeros((len(rows), len(rows))), np.zeros(len(rows)), np.zeros(matrix.shape)
    for k in range(len(matrix)):
        row, column = divmod(int(np.abs(rest).argmax()), len(columns))
        pivots[k], factors = rest[row, column], rest[:, column] / rest[row, column]
        lower[rows, k], upper[k, columns] = factors, rest[row] / rest[row, column]
        rest = (rest - factors[:, None] * rest[row])[rows != rows[row]][:, columns != columns[column]]
        rows, columns = rows[rows != rows[row]], columns[columns != columns[column]]
    return lower, pivots, upper
