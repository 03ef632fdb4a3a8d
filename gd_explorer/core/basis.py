"""A well-conditioned stand-in for the model's features, so that fits stay accurate on badly scaled data.

The features φ (columns, or powers of x) are `basis(x) @ from_raw + shift`. Weights w on φ are therefore
`from_raw @ w` on the basis, and `to_raw` is the way back.
"""

import numpy as np

from gd_explorer.core import limits
from gd_explorer.core.data import Array, check_magnitude
from gd_explorer.core.errors import InputError
from gd_explorer.i18n import _


def features(x: Array, degree: int) -> Array:
    """φ, as (rows, weights)."""
    with np.errstate(over="ignore"):
        return x if degree == 1 else np.vander(x[:, 0], degree + 1, increasing=True)[:, 1:]


class Basis:
    """Each feature, shifted to mean zero if there is an intercept, and divided by its size."""

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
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


class PolynomialBasis(Basis):
    """Polynomials that are orthonormal on the training x, from Arnoldi's recurrence."""

    def __init__(self, x: Array, degree: int, centered: bool) -> None:
        super().__init__(x, degree, centered)
        values = x[:, 0]
        self._middle, self._half = (values.max() + values.min()) / 2, np.ptp(values) / 2 or 1.0
        self._centered, self._first = centered, 1.0 if centered else np.sqrt(np.mean(values**2)) or 1.0
        self.resolution = 1e-10
        size = degree + centered  # q₀ is 1 with an intercept, and x without
        self._steps = steps = np.zeros((size, size))  # t·qₖ = Σⱼ steps[j, k]·qⱼ, where t is x mapped onto [−1, 1]
        self._live = size  # with few distinct x, the later polynomials vanish on the data
        t, q = self._begin(values)
        for k in range(size - 1):
            fresh = t * q[k]
            for _pass in range(2):  # the second removes what rounding left
                overlap = q[: k + 1] @ fresh / len(t)
                fresh -= overlap @ q[: k + 1]
                steps[: k + 1, k] += overlap
            norm = np.sqrt(fresh @ fresh / len(t))
            self._live = min(self._live, k + 1) if norm < 1e-13 else self._live
            steps[k + 1, k], q[k + 1] = (norm, fresh / norm) if k + 1 < self._live else (1.0, 0.0)
        times_x = self._half * steps + self._middle * np.eye(size)
        powers, monomials = np.zeros((size, size)), np.zeros((size, size))  # each as columns in terms of the other
        powers[0, 0], monomials[0, 0] = self._first, 1 / self._first
        for k in range(size - 1):
            powers[:, k + 1] = times_x @ powers[:, k]
            raised = np.roll(monomials[:, k], 1) - monomials @ times_x[:, k]
            monomials[:, k + 1] = raised / times_x[k + 1, k]
        self.from_raw, self.to_raw = powers[centered:, centered:], monomials[centered:, centered:]

    def _begin(self, values: Array) -> tuple[Array, Array]:
        q = np.empty((len(self._steps), len(values)))
        q[0] = 1.0 if self._centered else values / self._first
        return (values - self._middle) / self._half, q

    def __call__(self, x: Array) -> Array:
        t, q = self._begin(x[:, 0])
        for k in range(len(q) - 1):
            q[k + 1] = (t * q[k] - self._steps[: k + 1, k] @ q[: k + 1]) / self._steps[k + 1, k]
        return q[self._centered :].T


def basis_for(x: Array, degree: int, centered: bool) -> Basis:
    return (Basis if degree == 1 else PolynomialBasis)(x, degree, centered)
