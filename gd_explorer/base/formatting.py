"""Numbers as people read them."""

import math

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 6, zeros: bool = False) -> str:
    """With a real minus and a real power of ten; `zeros` keeps trailing zeros, so that the width stays put."""
    if not math.isfinite(value):
        return "—"
    if 10 ** min(digits, 4) <= abs(value) < 10 ** max(digits, 6):
        decimals = max(0, digits - 1 - int(math.log10(abs(value))))
        text, exponent = f"{value:,.{decimals}f}", ""
        text = text.rstrip("0").rstrip(".") if decimals and not zeros else text
    else:
        text, _, exponent = format(value + 0.0, f"{'#' if zeros else ''}.{digits}g").partition("e")
    text = text.rstrip(".").replace("-", "−")
    if not exponent:
        return text
    power = power_of_ten(int(exponent))
    return text.removesuffix("1") + power if text in ("1", "−1") else f"{text}×{power}"


def power_of_ten(exponent: int) -> str:
    return "10" + superscript(exponent)


def superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPT)


def subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPT)


def round_down(value: float, digits: int = 1) -> float:
    """The nearest value at or below that has so few significant digits."""
    exponent = math.floor(math.log10(value)) - digits + 1
    return float(f"{math.floor(value / 10.0**exponent * (1 + 1e-9))}e{exponent}")
