"""The terms of a polynomial in several features."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb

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
