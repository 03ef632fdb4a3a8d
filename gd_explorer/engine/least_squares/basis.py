"""A well-conditioned stand-in for the model's features, so that fits stay accurate on badly scaled data.

The features φ (columns, or powers of x) are `basis(x) @ from_raw + shift`. Weights w on φ are therefore
`from_raw @ w` on the basis, and `to_raw` is the way back.
"""

from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import Array, check_magnitude

DIGITS = 250  # of `precise_from_raw`: the limits let powers of x differ by 200 orders of magnitude


def decimals(values: Array) -> Array:
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(values))


def features(x: Array, degree: int) -> Array:
    """φ, as (rows, weights)."""
    with np.errstate(over="ignore"):
        return x if degree == 1 else np.vander(x[:, 0], degree + 1, increasing=True)[:, 1:]


class Basis:
    """Each feature, shifted to mean zero if there is an intercept, and divided by its size."""

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
        self.centered = centered
        raw = np.ascontiguousarray(features(x, degree).T)  # (weights, rows): sums along a row are quick and exact
        self.low, self.high = raw.min(axis=1), raw.max(axis=1)
        check_magnitude(self.low, self.high)
        reach = np.maximum(-self.low, self.high)
        if ((reach < 1 / limits.MAGNITUDE) & (np.abs(x).max() > 0 if degree > 1 else reach > 0)).any():
            message = _("x, or a power of it, stays within ±{limit:g}. Use smaller units or a lower degree.")
            raise InputError(message.format(limit=1 / limits.MAGNITUDE))
        self.constant = self.low == self.high
        self.mean = np.where(self.constant, self.low, raw.mean(axis=1))
        self.std = np.sqrt([row @ row / len(row) for row in (r - m for r, m in zip(raw, self.mean, strict=True))])
        self.shift = self.mean if centered else np.zeros(len(raw))
        size = np.hypot(self.std, self.mean - self.shift)
        self._size = np.where(size > 0, size, 1.0)
        self.from_raw, self.to_raw = np.diag(self._size), np.diag(1 / self._size)
        # A spread far below the values themselves has lost digits, so columns can be told apart only so finely.
        self.resolution = min(1e-14 * max(len(raw), 1) * (reach / self._size)[size > 0].max(initial=1), 1e-6)

    def __call__(self, x: Array) -> Array:
        return (x - self.shift) / self._size

    def design(self, x: Array) -> Array:
        """(rows, parameters): the basis, then ones for an intercept."""
        columns = np.ones((len(self.std) + self.centered, len(x)))
        with np.errstate(all="ignore"):
            columns[: len(self.std)] = self(x).T
        return columns.T


class PolynomialBasis(Basis):
    """Polynomials of degree 1, 2, … that are orthonormal on the training x. All but the first `live` vanish there.

    They are combinations of Newton's products pₖ₊₁ = pₖ·(x − nodeₖ)/scaleₖ, each node being the x at which pₖ is
    largest. A product keeps every digit however skewed x is; a recurrence between orthogonal polynomials does not.
    """

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
        super().__init__(x, degree, centered)
        values, self.resolution, self.live = x[:, 0], 1e-10, 0
        self._nodes, self._scales = np.zeros(degree), np.full(degree, np.ptp(values) or np.abs(values).max() or 1.0)
        products = np.ones((degree + 1, len(values)))
        node = values[np.abs(values - values.mean()).argmin()] if centered else 0.0
        for k in range(degree):
            self._nodes[k], product = node, products[k] * _distance(values, node)
            largest = np.abs(product).argmax()
            if product[largest]:
                self.live, self._scales[k], node = k + 1, abs(product[largest]), values[largest]
            products[k + 1] = product / self._scales[k]
        self._means = products[1:].mean(axis=1, keepdims=True) * centered
        live, mixed = products[1 : self.live + 1] - self._means[: self.live], np.eye(degree)
        mixed[: self.live, : self.live] = np.linalg.cholesky(live @ live.T / len(values)).T
        self._unmixed = np.linalg.inv(mixed)
        monomials = np.eye(degree + 1)  # the products, as columns of coefficients
        for k, (node, scale) in enumerate(zip(self._nodes, self._scales, strict=True)):
            monomials[:, k + 1] = (np.roll(monomials[:, k], 1) - node * monomials[:, k]) / scale
        self.from_raw, self.to_raw = mixed @ _powers(self._nodes, self._scales), monomials[1:, 1:] @ self._unmixed
        self._mixed = mixed

    @cached_property
    def precise_from_raw(self) -> Array:
        """As Decimals. Beside an outlier, the high powers of x look alike to more digits than a float has."""
        with localcontext(prec=DIGITS):
            return decimals(self._mixed) @ _powers(decimals(self._nodes), decimals(self._scales))

    def __call__(self, x: Array) -> Array:
        values, products = x[:, 0], np.ones((len(self._nodes) + 1, len(x)))
        for k, (node, scale) in enumerate(zip(self._nodes, self._scales, strict=True)):
            products[k + 1] = products[k] * _distance(values, node) / scale
        return (self._unmixed.T @ (products[1:] - self._means)).T


def _powers(nodes: Array, scales: Array) -> Array:
    """x, x², … as columns of coefficients on p₁, p₂, …, from x·pₖ = nodeₖ·pₖ + scaleₖ·pₖ₊₁."""
    powers = np.eye(len(nodes) + 1, dtype=nodes.dtype)
    for k in range(len(nodes)):
        powers[:-1, k + 1], powers[-1, k + 1] = nodes * powers[:-1, k], 0
        powers[1:, k + 1] += scales * powers[:-1, k]
    return powers[1:, 1:]


def _distance(values: Array, node: float) -> Array:
    """Values that differ only by rounding, as 0.1 + 0.2 and 0.3 do, count as the same."""
    distance = values - node
    distance[np.abs(distance) <= 1e-15 * abs(node)] = 0.0
    return distance


def basis_for(x: Array, degree: int, centered: bool) -> Basis:
    return (Basis if degree == 1 else PolynomialBasis)(x, degree, centered)
