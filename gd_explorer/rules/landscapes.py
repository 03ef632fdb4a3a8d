"""Losses that are formulas, with no data behind them.

Each function gives (loss, ∂/∂x, ∂/∂y) in plain arithmetic, so it serves the compiled loop, numpy grids and
exported scripts alike. A landscape of one parameter ignores y.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gd_explorer.base.i18n import N_

Number = Any  # a float or an array
Height = tuple[Number, Number, Number]


def double_well(x: Number, y: Number) -> Height:
    return x**4 - 3 * x**2 + x, 4 * x**3 - 6 * x + 1, 0 * y


def double_well_2d(x: Number, y: Number) -> Height:
    return x**4 - 3 * x**2 + x + y**2, 4 * x**3 - 6 * x + 1, 2 * y


def stretched_bowl(x: Number, y: Number) -> Height:
    return x**2 + 100 * y**2, 2 * x, 200 * y


def saddle(x: Number, y: Number) -> Height:
    return x**2 - y**2 + y**4 / 4, 2 * x, y**3 - 2 * y


def rosenbrock(x: Number, y: Number) -> Height:
    return (1 - x) ** 2 + 100 * (y - x**2) ** 2, -2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)


def himmelblau(x: Number, y: Number) -> Height:
    p, q = x**2 + y - 11, x + y**2 - 7
    return p**2 + q**2, 4 * x * p + 2 * q, 2 * p + 4 * y * q


def beale(x: Number, y: Number) -> Height:
    p, q, r = 1.5 - x + x * y, 2.25 - x + x * y**2, 2.625 - x + x * y**3
    by_x = 2 * (p * (y - 1) + q * (y**2 - 1) + r * (y**3 - 1))
    return p**2 + q**2 + r**2, by_x, 2 * x * (p + 2 * q * y + 3 * r * y**2)


@dataclass(frozen=True)
class LossFormula:
    title: str
    height: Callable[[Number, Number], Height]
    formula: str  # LaTeX
    gradient: tuple[str, ...]  # LaTeX, per parameter; it may be broken at a newline
    box: tuple[tuple[float, float], ...]  # the range worth seeing, per parameter
    minima: tuple[tuple[float, ...], ...]  # a global one first
    start: tuple[float, ...]
    rate: float  # at which plain descent gets there from the start
    valley: Callable[[Number], Number] | None = None  # y for each x, along a narrow floor that a mesh must follow


_DEEP_WELL, _SHALLOW_WELL = -1.300839565941577, 1.1309011226299859

LANDSCAPES = {
    "double-well": LossFormula(
        N_("Double well"), double_well, "w^4 - 3 w^2 + w", ("4 w^3 - 6 w + 1",),
        ((-2.1, 2.0),), ((_DEEP_WELL,), (_SHALLOW_WELL,)), (1.9,), 0.01,
    ),
    "double-well-2d": LossFormula(
        N_("Double well in 2D"), double_well_2d, "w_1^4 - 3 w_1^2 + w_1 + w_2^2", ("4 w_1^3 - 6 w_1 + 1", "2 w_2"),
        ((-2.2, 2.2), (-2.0, 2.0)), ((_DEEP_WELL, 0.0), (_SHALLOW_WELL, 0.0)), (0.4, 1.7), 0.02,
    ),
    "stretched-bowl": LossFormula(
        N_("Stretched bowl"), stretched_bowl, "w_1^2 + 100 w_2^2", ("2 w_1", "200 w_2"),
        ((-1.0, 3.6), (-1.0, 1.0)), ((0.0, 0.0),), (3.0, 0.5), 0.009,
    ),
    "saddle": LossFormula(
        N_("Saddle"), saddle, r"w_1^2 - w_2^2 + \frac{1}{4} w_2^4", ("2 w_1", "w_2^3 - 2 w_2"),
        ((-2.2, 2.2), (-2.2, 2.2)), ((0.0, 2**0.5), (0.0, -(2**0.5))), (1.8, 0.0), 0.05,
    ),
    "rosenbrock": LossFormula(
        "Rosenbrock", rosenbrock, "(1 - w_1)^2 + 100 (w_2 - w_1^2)^2",
        ("2 (w_1 - 1) - 400 w_1 (w_2 - w_1^2)", "200 (w_2 - w_1^2)"),
        ((-2.0, 2.0), (-1.0, 3.0)), ((1.0, 1.0),), (-1.2, 1.0), 0.0015, valley=lambda x: x**2,
    ),
    "himmelblau": LossFormula(
        "Himmelblau", himmelblau, "(w_1^2 + w_2 - 11)^2 + (w_1 + w_2^2 - 7)^2",
        ("4 w_1 (w_1^2 + w_2 - 11) + 2 (w_1 + w_2^2 - 7)", "2 (w_1^2 + w_2 - 11) + 4 w_2 (w_1 + w_2^2 - 7)"),
        ((-5.0, 5.0), (-5.0, 5.0)),
        (
            (3.0, 2.0), (-2.805118086952745, 3.131312518250573),
            (-3.779310253377747, -3.283185991286170), (3.584428340330492, -1.848126526964404),
        ),
        (0.0, 0.0), 0.005,
    ),
    "beale": LossFormula(
        "Beale", beale, "(1.5 - w_1 + w_1 w_2)^2 + (2.25 - w_1 + w_1 w_2^2)^2 + (2.625 - w_1 + w_1 w_2^3)^2",
        (
            "2 (w_2 - 1) (1.5 - w_1 + w_1 w_2)\n+ 2 (w_2^2 - 1) (2.25 - w_1 + w_1 w_2^2)"
            "\n+ 2 (w_2^3 - 1) (2.625 - w_1 + w_1 w_2^3)",
            "2 w_1 (1.5 - w_1 + w_1 w_2)\n+ 4 w_1 w_2 (2.25 - w_1 + w_1 w_2^2)"
            "\n+ 6 w_1 w_2^2 (2.625 - w_1 + w_1 w_2^3)",
        ),
        ((-4.0, 4.0), (-2.5, 2.5)), ((3.0, 0.5),), (1.0, 1.5), 0.02,
    ),
}  # fmt: skip
