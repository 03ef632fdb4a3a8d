"""A well-conditioned stand-in for the model's features, so that fits stay accurate on badly scaled data.

The features φ (columns, or their powers and products) are `basis(x) @ from_raw + shift`. Weights w on φ are therefore
`from_raw @ w` on the basis, and `to_raw` is the way back.
"""

from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import check_magnitude
from gd_explorer.scene.terms import terms

DIGITS = 250  # of the Decimals: the limits let powers of x differ by 200 orders of magnitude


def _decimals(values: Array) -> Array:
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(values))


def features(x: Array, degree: int) -> Array:
    """φ, as (rows, weights)."""
    if degree == 1:
        return x
    places = {term: place for place, term in enumerate(((), *terms(x.shape[1], degree)))}
    products = np.ones((len(places), len(x)))
    with np.errstate(over="ignore", invalid="ignore"):
        for term in terms(x.shape[1], degree):
            np.multiply(products[places[term[:-1]]], x[:, term[-1]], out=products[places[term]])
    return products[1:].T


class Basis:
    """Each feature, shifted to mean zero if there is an intercept, and divided by its size."""

    is_nested = False  # whether its first k columns span the model of degree k

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
        self.centered = centered
        raw = np.ascontiguousarray(features(x, degree).T)  # (weights, rows): sums along a row are quick and exact
        self.low: Array = raw.min(axis=1)
        self.high: Array = raw.max(axis=1)
        check_magnitude(self.low, self.high)
        reach = np.maximum(-self.low, self.high)
        # A power of x may have underflowed to zero though x has not.
        is_nonzero = features(x != 0, degree).any(axis=0) if degree > 1 else reach > 0
        if ((reach < 1 / limits.MAGNITUDE) & is_nonzero).any():
            message = _("x, or a power of it, stays within ±{limit:g}. Use smaller units or a lower degree.")
            raise InputError(message.format(limit=1 / limits.MAGNITUDE))
        self.constant = self.low == self.high
        self.mean: Array = np.where(self.constant, self.low, raw.sum(axis=1) / len(x))
        deviations = (feature - mean for feature, mean in zip(raw, self.mean, strict=True))
        self.std: Array = np.sqrt([each @ each / len(each) for each in deviations])
        self.shift: Array = self.mean if centered else np.zeros(len(raw))
        size = np.hypot(self.std, self.mean - self.shift)
        self._size = np.where(size > 0, size, 1.0)
        self.from_raw: Array = np.diag(self._size)
        self.to_raw: Array = np.diag(1 / self._size)
        # A spread far below the values themselves has lost digits, so columns can be told apart only so finely.
        offset = (reach / self._size)[size > 0].max(initial=1)
        self.resolution: float = min(1e-14 * max(len(raw), 1) * offset, 1e-6)

    def __call__(self, x: Array) -> Array:
        columns: Array = x - self.shift
        columns /= self._size
        return columns

    def seen(self, triangle: Array) -> Array:
        """Orthonormal rows that span the directions which the data can tell apart, from R of the basis's QR."""
        if len(triangle) == 1 and triangle[0, 0]:  # the usual line, which needs no SVD
            return np.ones((1, 1))
        _, singular, axes = np.linalg.svd(triangle)
        kept = singular > self.resolution * singular.max(initial=0)
        if kept.all():
            return np.eye(len(triangle))
        return np.where(np.abs(axes[kept]) > 1e-15, axes[kept], 0.0)

    def on_weights(self, seen: Array, sizes: Array) -> Array:
        """What the seen directions make of the first weights, each multiplied by its size."""
        return np.asarray(seen @ self.from_raw[: len(sizes), : len(sizes)] / sizes)

    def design(self, x: Array, out: Array | None = None) -> Array:
        """(rows, parameters): the basis, then ones for an intercept."""
        columns = np.empty((len(self.std) + self.centered, len(x))) if out is None else out.T
        columns[len(self.std) :] = 1.0
        with np.errstate(all="ignore"):
            columns[: len(self.std)] = self(x).T
        return columns.T


class ProductBasis(Basis):
    """Products of several features, each standardized first: far from zero, their own products all look alike."""

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
        super().__init__(x, degree, centered)
        self._degree = degree
        self._factors = Basis(x, 1, centered)
        self._products = Basis(features(self._factors(x), degree), 1, centered)
        self.resolution = max(self._factors.resolution, self._products.resolution)
        shift = self._factors.shift
        size = np.diag(self._factors.from_raw)
        self.from_raw = self._products.from_raw @ _expanded(shift, size, degree)
        self.to_raw = _expanded(-shift / size, 1 / size, degree) @ self._products.to_raw

    def __call__(self, x: Array) -> Array:
        return self._products(features(self._factors(x), self._degree))


def _expanded(shift: Array, size: Array, degree: int) -> Array:
    """The products of the features shift + size·u, as columns of coefficients on the products of u."""
    every = ((), *terms(len(shift), degree))
    places = {term: place for place, term in enumerate(every)}
    lower = [term for term in every if len(term) < degree]
    raised = [[places[tuple(sorted((*term, feature)))] for term in lower] for feature in range(len(shift))]
    columns = np.eye(len(every))
    for term in every[1:]:
        last = term[-1]
        before = columns[:, places[term[:-1]]]
        column = shift[last] * before
        column[raised[last]] += size[last] * before[: len(lower)]
        columns[:, places[term]] = column
    return columns[1:, 1:]


class PolynomialBasis(Basis):
    """Polynomials of degree 1, 2, … that are orthonormal on the training x. All but the first `live` vanish there.

    They are combinations of Newton's products pₖ₊₁ = pₖ·(x − nodeₖ)/scaleₖ, each node being the x at which pₖ is
    largest. A product keeps every digit however skewed x is; a recurrence between orthogonal polynomials does not.
    """

    is_nested = True

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
        super().__init__(x, degree, centered)
        self.resolution = 1e-10
        self.live = 0
        values = x[:, 0]
        self._nodes = np.zeros(degree)
        self._scales = np.full(degree, np.ptp(values) or np.abs(values).max() or 1.0)
        products = self._choose_nodes(values)
        self._means = products.mean(axis=1, keepdims=True) if centered else np.zeros((degree, 1))
        live = products[: self.live] - self._means[: self.live]
        self._mixed = np.eye(degree)
        self._mixed[: self.live, : self.live] = np.linalg.cholesky(live @ live.T / len(values)).T
        self._unmixed = np.linalg.inv(self._mixed)
        self.from_raw = self._mixed @ _powers(self._nodes, self._scales)
        self.to_raw = _monomials(self._nodes, self._scales)[1:] @ self._unmixed

    def _choose_nodes(self, values: Array) -> Array:
        """Set the nodes, the scales and `live`. Returns the products p₁, p₂, … on these x."""
        products = np.ones((len(self._nodes) + 1, len(values)))
        node = values[np.abs(values - values.mean()).argmin()] if self.centered else 0.0
        for k in range(len(self._nodes)):
            self._nodes[k] = node
            product = products[k] * _distance(values, node)
            largest = np.abs(product).argmax()
            if product[largest]:
                self.live = k + 1
                self._scales[k] = abs(product[largest])
                node = values[largest]
            products[k + 1] = product / self._scales[k]
        return products[1:]

    def seen(self, triangle: Array) -> Array:
        return np.eye(len(triangle))[: self.live]

    def on_weights(self, seen: Array, sizes: Array) -> Array:
        """As Decimals. Beside an outlier, the high powers of x look alike to more digits than a float has."""
        with localcontext(prec=DIGITS):
            return np.asarray(self._precise_from_raw[: len(seen), : len(sizes)] / _decimals(sizes))

    def in_powers_of(self, center: float, scale: float) -> Array:
        """(degree + 1, parameters): the design's columns on u, u², …, then 1, where u = (x − center) / scale."""
        products = _monomials((self._nodes - center) / scale, self._scales / scale)
        products[0] -= self._means[:, 0]
        columns = products @ self._unmixed
        if self.centered:
            columns = np.column_stack([columns, np.eye(len(columns))[0]])
        return np.asarray(np.roll(columns, -1, axis=0))

    @cached_property
    def _precise_from_raw(self) -> Array:
        with localcontext(prec=DIGITS):
            return np.asarray(_decimals(self._mixed) @ _powers(_decimals(self._nodes), _decimals(self._scales)))

    def __call__(self, x: Array) -> Array:
        products = np.ones((len(self._nodes) + 1, len(x)))
        for k, (node, scale) in enumerate(zip(self._nodes, self._scales, strict=True)):
            products[k + 1] = products[k] * _distance(x[:, 0], node) / scale
        return np.asarray(self._unmixed.T @ (products[1:] - self._means)).T


def _monomials(nodes: Array, scales: Array) -> Array:
    """p₁, p₂, … as columns of coefficients on 1, x, x², …"""
    monomials = np.eye(len(nodes) + 1)
    for k, (node, scale) in enumerate(zip(nodes, scales, strict=True)):
        following = -node * monomials[:, k]
        following[1:] += monomials[:-1, k]
        monomials[:, k + 1] = following / scale
    return monomials[:, 1:]


def _powers(nodes: Array, scales: Array) -> Array:
    """x, x², … as columns of coefficients on p₁, p₂, …, from x·pₖ = nodeₖ·pₖ + scaleₖ·pₖ₊₁."""
    powers = np.eye(len(nodes) + 1, dtype=nodes.dtype)
    for k in range(len(nodes)):
        powers[:-1, k + 1] = nodes * powers[:-1, k]
        powers[-1, k + 1] = 0
        powers[1:, k + 1] += scales * powers[:-1, k]
    return powers[1:, 1:]


def _distance(values: Array, node: float) -> Array:
    """Values that differ only by rounding, as 0.1 + 0.2 and 0.3 do, count as the same."""
    distance = values - node
    distance[np.abs(distance) <= 1e-15 * abs(node)] = 0.0
    return distance


def basis_for(x: Array, degree: int, centered: bool) -> Basis:
    if degree == 1:
        return Basis(x, degree, centered)
    if x.shape[1] > 1:
        return ProductBasis(x, degree, centered)
    return PolynomialBasis(x, degree, centered)
