"""A fitted polynomial in u = (x − center) / scale. Far from zero, the weights on powers of x cancel each other."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import round_to
from gd_explorer.engine.least_squares.basis import PolynomialBasis

_MOST_CANCELLATION = 100  # that still leaves a weight of four digits two good ones


@dataclass(frozen=True, eq=False)
class CenteredForm:
    """The center and the scale are short decimals, so that printing them loses nothing."""

    center: float
    scale: float
    from_fit: Array  # (degree + 1, parameters): to the weights on u, u², …, then the constant
    fixed_b: float

    @classmethod
    def of(cls, basis: PolynomialBasis, fixed_b: float) -> "CenteredForm":
        low = float(basis.low[0])
        high = float(basis.high[0])
        scale = round_to((high - low) / 2 or 1.0, 2)
        decimals = 1 - math.floor(math.log10(scale))
        center = round((low + high) / 2, decimals) + 0.0  # adding zero drops the sign of −0
        return cls(center, scale, basis.in_powers_of(center, scale), fixed_b)

    @property
    def is_needed(self) -> bool:
        """Whether the weights on powers of x can cancel so much that, once rounded, they are another curve."""
        degree = len(self.from_fit) - 1
        return degree * math.log1p(2 * abs(self.center) / self.scale) > math.log(_MOST_CANCELLATION)

    @property
    def variable(self) -> str:
        """Such as "u = (x − 2005) / 15"."""
        sign = "+" if self.center < 0 else "−"
        return f"u = (x {sign} {_in_full(abs(self.center))}) / {_in_full(self.scale)}"

    def coefficients(self, fit: Array) -> Array:
        """(..., degree + 1): the weights on u, u², …, then the constant, for fits (..., parameters)."""
        with np.errstate(all="ignore"):
            coefficients: Array = fit @ self.from_fit.T
        coefficients[..., -1] += self.fixed_b
        return coefficients

    def summary(self, fit: Array) -> dict[str, Any]:
        """Plain numbers for `run --json`; None where one is not finite."""
        *w, b = (value if math.isfinite(value) else None for value in self.coefficients(fit).tolist())
        return {"center": self.center, "scale": self.scale, "w": w, "b": b}


def digits_for(coefficients: Array, y_size: float, least: int) -> int:
    """How many digits a polynomial in u needs, for its values to be right to a ten-thousandth of `y_size`."""
    with np.errstate(all="ignore"):
        lost = np.log10(np.abs(coefficients).sum() / y_size)
    return int(np.clip(np.ceil(lost) + 5, least, 17)) if np.isfinite(lost) else least


def _in_full(value: float) -> str:
    return repr(value).removesuffix(".0")
