"""The terms of a polynomial in several features."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import comb

from gd_explorer.base.formatting import subscript, superscript
from gd_explorer.rules.expression.symbols import Spelling

Term = tuple[int, ...]  # the features that are multiplied: (0, 0, 1) is x₁²x₂


def term_count(features: int, degree: int) -> int:
    """How many products there are up to this degree, the constant aside."""
    return comb(features + degree, degree) - 1


@cache
def terms(features: int, degree: int) -> tuple[Term, ...]:
    """Those products, in the order of scikit-learn's PolynomialFeatures."""
    return tuple(
        term for power in range(1, degree + 1) for term in combinations_with_replacement(range(features), power)
    )


def term_name(term: Term) -> Spelling:
    """Such as x₁²x₂."""
    latex = []
    text = []
    for feature, power in Counter(term).items():
        latex.append(f"x_{{{feature + 1}}}" + (f"^{{{power}}}" if power > 1 else ""))
        text.append("x" + subscript(feature + 1) + (superscript(power) if power > 1 else ""))
    return Spelling(" ".join(latex), "".join(text))
