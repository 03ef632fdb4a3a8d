"""Losses that are formulas, with no data behind them. Each is stated once: its derivatives are worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_, _
from gd_explorer.rules.expression.derivatives import derivative
from gd_explorer.rules.expression.tokens import FormulaError
from gd_explorer.rules.expression.tree import Expression, names_in, operations_in, size_of
from gd_explorer.rules.expression.typed import VARIABLES, read_formula

_KINKS = {"abs", "min", "max"}


@dataclass(frozen=True)
class LossFormula:
    """A formula and what is known of its shape. A typed one has only its text, until it is surveyed."""

    title: str
    text: str  # as people write it
    box: tuple[tuple[float, float], ...] = ()  # the range worth seeing, per parameter
    minima: tuple[tuple[float, ...], ...] = ()  # the lowest first
    start: tuple[float, ...] = ()
    rate: float = 0.0  # that suits plain descent from the start
    valley: Callable[[Array], Array] | None = None  # w2 for each w1, along a narrow floor that a mesh must follow
    floor: float | None = None  # only if no minimum is lowest: the least loss worth seeing
    ceiling: float | None = None  # the greatest loss worth seeing, if that is not simply the greatest in view
    has_poles: bool = False  # in its box
    is_typed: bool = False  # then its minima come from a search, which may have missed some

    @property
    def letters(self) -> tuple[str, ...]:
        """The variables as the text names them."""
        return read_formula(self.text).letters

    @property
    def variables(self) -> tuple[str, ...]:
        """The same as the trees name them."""
        return VARIABLES[: len(self.letters)]

    @cached_property
    def loss(self) -> Expression:
        return read_formula(self.text).tree

    @cached_property
    def gradient(self) -> tuple[Expression, ...]:
        return tuple(derivative(self.loss, name) for name in self.variables)

    @cached_property
    def hessian(self) -> tuple[Expression, ...]:
        """Row after row."""
        return tuple(derivative(slope, name) for slope in self.gradient for name in self.variables)

    def worth_seeing(self, losses: Array) -> tuple[float, float]:
        """The range to draw of the losses all over a view."""
        return without_poles(losses) if self.has_poles else (float(losses.min()), float(losses.max()))

    @property
    def has_kinks(self) -> bool:
        return bool(operations_in(self.loss) & _KINKS)

    @property
    def has_constant_curvature(self) -> bool:
        return not self.has_kinks and not any(names_in(entry) & set(VARIABLES) for entry in self.hessian)


def without_poles(losses: Array) -> tuple[float, float]:
    """The range of some losses, less the few that are far from the rest."""
    low, high = np.quantile(losses, (0.1, 0.9))
    margin = (high - low) / 2
    return float(max(losses.min(), low - margin)), float(min(losses.max(), high + margin))


@lru_cache(256)
def typed_formula(text: str) -> LossFormula:
    """Raises FormulaError, also if its derivatives would be too long to work with."""
    formula = LossFormula(" ".join(text.split()), text, is_typed=True)
    is_too_long = size_of(formula.loss) > limits.FORMULA_PARTS
    if is_too_long or max(map(size_of, formula.gradient)) > limits.FORMULA_PARTS:
        reason = _("This formula or its slope has more than {limit} parts. Use fewer factors, or less nesting.")
        raise FormulaError(reason.format(limit=limits.FORMULA_PARTS), text, 0, len(text))
    return formula


_DEEP_WELL = -1.300839565941577
_SHALLOW_WELL = 1.1309011226299859

LANDSCAPES = {
    "double-well": LossFormula(
        N_("Double well"),
        "w^4 - 3w^2 + w",
        box=((-2.1, 2.0),),
        minima=((_DEEP_WELL,), (_SHALLOW_WELL,)),
        start=(1.9,),
        rate=0.01,
    ),
    "double-well-2d": LossFormula(
        N_("Double well in 2D"),
        "w1^4 - 3w1^2 + w1 + w2^2",
        box=((-2.2, 2.2), (-2.0, 2.0)),
        minima=((_DEEP_WELL, 0.0), (_SHALLOW_WELL, 0.0)),
        start=(0.4, 1.7),
        rate=0.02,
    ),
    "stretched-bowl": LossFormula(
        N_("Stretched bowl"),
        "w1^2 + 100w2^2",
        box=((-1.0, 3.6), (-1.0, 1.0)),
        minima=((0.0, 0.0),),
        start=(3.0, 0.5),
        rate=0.009,
    ),
    "saddle": LossFormula(
        N_("Saddle"),
        "w1^2 - w2^2 + 1/4 w2^4",
        box=((-2.2, 2.2), (-2.2, 2.2)),
        minima=((0.0, 2**0.5), (0.0, -(2**0.5))),
        start=(1.8, 0.0),
        rate=0.05,
    ),
    "rosenbrock": LossFormula(
        "Rosenbrock",
        "(1 - w1)^2 + 100(w2 - w1^2)^2",
        box=((-2.0, 2.0), (-1.0, 3.0)),
        minima=((1.0, 1.0),),
        start=(-1.2, 1.0),
        rate=0.0015,
        valley=lambda w1: w1**2,
    ),
    "himmelblau": LossFormula(
        "Himmelblau",
        "(w1^2 + w2 - 11)^2 + (w1 + w2^2 - 7)^2",
        box=((-5.0, 5.0), (-5.0, 5.0)),
        minima=(
            (3.0, 2.0),
            (-2.805118086952745, 3.131312518250573),
            (-3.779310253377747, -3.283185991286170),
            (3.584428340330492, -1.848126526964404),
        ),
        start=(0.0, 0.0),
        rate=0.005,
    ),
    "beale": LossFormula(
        "Beale",
        "(1.5 - w1 + w1 w2)^2 + (2.25 - w1 + w1 w2^2)^2 + (2.625 - w1 + w1 w2^3)^2",
        box=((-4.0, 4.0), (-2.5, 2.5)),
        minima=((3.0, 0.5),),
        start=(1.0, 1.5),
        rate=0.02,
    ),
}
