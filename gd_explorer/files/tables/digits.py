"""Arithmetic on a matrix of digits: one row per cell, one column per digit, left to right."""

from collections.abc import Callable

import numpy as np

# From the digits of cells that are written alike to their values; NaN where they make no sense.
Reader = Callable[[np.ndarray], np.ndarray]

_EXACT_POWERS = np.array([float(10**power) for power in range(23)])


def whole(digits: np.ndarray) -> np.ndarray:
    """Exact up to 18 digits; up to 19 when viewed as unsigned."""
    total = np.zeros(len(digits), np.int64)
    for column in digits.T:
        total *= 10
        total += column
    return total


def real(digits: np.ndarray, before: int, after: int, exponent_sign: int) -> np.ndarray:
    """The nearest float, given how many digits stand before and after the decimal mark. The rest is the exponent."""
    count = before + after
    power = exponent_sign * whole(digits[:, count:]) - after
    if count <= 15 and np.abs(power).max() < len(_EXACT_POWERS):
        # Both operands are exact, so the one rounding is the right one.
        mantissa, scale = whole(digits[:, :count]), _EXACT_POWERS[np.abs(power)]
        return np.where(power < 0, mantissa / scale, mantissa * scale)
    if count <= 19 and power.min() >= -20 and power.max() <= 0:
        return _quotient(whole(digits[:, :count]).view(np.uint64), _EXACT_POWERS[-power])
    marks = list(b".e-0" if exponent_sign < 0 else b".e+0")
    written = np.ascontiguousarray(np.insert(digits + ord("0"), [before, count, count, count], marks, axis=1))
    with np.errstate(over="ignore", under="ignore"):
        values = written.view(f"S{written.shape[1]}").ravel().astype(float)
    return np.where(np.isfinite(values), values, np.nan)


def _quotient(numerator: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    """Correctly rounded for numerators too long for a float, by finding the exact remainder (Dekker's product)."""
    high = numerator.astype(float)
    low = (numerator - high.astype(np.uint64)).view(np.int64)
    quotient = high / divisor
    (a, b), (c, d) = _halves(quotient), _halves(divisor)
    product = quotient * divisor
    error = ((a * c - product) + a * d + b * c) + b * d
    return quotient + ((high - product) - error + low) / divisor


def _halves(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scaled = values * (2**27 + 1)
    upper = scaled - (scaled - values)
    return upper, values - upper
