"""Numbers as people read them."""

import math
from collections.abc import Sequence
from functools import lru_cache

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 6, zeros: bool = False) -> str:
    """The value with a real minus and power of ten. `zeros` keeps trailing zeros, so that the width stays put."""
    if not math.isfinite(value):
        return "—"
    if 10 ** min(digits, 4) <= abs(value) < 10 ** max(digits, 6):
        return _grouped(value, digits, zeros).replace("-", "−")
    style = f"#.{digits}g" if zeros else f".{digits}g"
    mantissa, _, exponent = format(value + 0.0, style).partition("e")  # adding zero drops the sign of −0
    mantissa = mantissa.rstrip(".").replace("-", "−")
    if not exponent:
        return mantissa
    power = power_of_ten(int(exponent))
    return mantissa.removesuffix("1") + power if mantissa in ("1", "−1") else f"{mantissa}×{power}"


def _grouped(value: float, digits: int, zeros: bool) -> str:
    """The value with commas between the thousands."""
    decimals = max(0, digits - 1 - int(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals and not zeros else text


def power_of_ten(exponent: int) -> str:
    return "10" + superscript(exponent)


def superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPT)


def subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPT)


def round_to(value: float, digits: int) -> float:
    """The nearest value that has so few significant digits, as one would type it."""
    return float(f"{value:.{digits}g}")


def round_down(value: float, digits: int = 1) -> float:
    """The nearest value at or below that has so few significant digits."""
    exponent = math.floor(math.log10(value)) - digits + 1
    return float(f"{math.floor(value / 10.0**exponent * (1 + 1e-9))}e{exponent}")


@lru_cache(256)  # a frame of the worked step writes most numbers more than once
def steady(value: float, digits: int) -> str:
    """Always so many digits, unless the number is exact with few, as a setting is: 0.999 must never read 1."""
    is_exact = math.isclose(value, round_to(value, 5), rel_tol=1e-14)  # but for the rounding of a few sums
    return number(value) if is_exact else number(value, digits, zeros=True)


def in_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, with its cells set to the right of columns that are two spaces apart."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in rows]
