"""The losses, each as one formula for one row. Its slope, curvature, LaTeX and machine code all follow from that."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.rules.expression.derivatives import derivative, tidied
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ZERO, Expression, Number, Symbol, apply, names_in, substituted
from gd_explorer.rules.settings import POSITIVE, Setting, by_key


@dataclass(frozen=True)
class Loss:
    """A loss for one row. It must be convex in the prediction, and curve most where y_hat = y = 0."""

    title: str
    formula: str  # in the residual r = y_hat − y, or in y_hat and y, and in its settings
    is_mean: bool = True  # over the rows; else a sum
    settings: tuple[Setting, ...] = ()
    # For two classes, the same as textbooks show it, in y and p = sigmoid(y_hat). It is never computed.
    by_probability: str = ""

    @property
    def classifies(self) -> bool:
        """Whether y is 0 or 1. Swapping the classes must then be the same as negating y_hat."""
        return bool(self.by_probability)

    @cached_property
    def value(self) -> Expression:
        return parse(self.formula)

    @cached_property
    def slope(self) -> Expression:
        """Its derivative by the prediction."""
        return derivative(self.value, "r", "y_hat")

    @cached_property
    def curvature(self) -> Expression:
        return derivative(self.slope, "r", "y_hat")

    @cached_property
    def squares(self) -> float | None:
        """What it multiplies r² by, if it is nothing but that."""
        match self.curvature:
            case Number(curvature) if curvature:
                return curvature / 2
        return None

    def precise(self, formula: Expression) -> Expression:
        """Its value, slope or curvature, written so that a prediction far on the right side keeps its digits."""
        return self._mirrored.get(formula, formula)

    @cached_property
    def _mirrored(self) -> dict[Expression, Expression]:
        """Each of those for classes, with a row of class 1 seen in a mirror as one of class 0. Nothing then cancels."""
        if not self.classifies:
            return {}
        side = parse("1 - 2 * y")

        def mirrored(formula: Expression) -> Expression:
            of_class_zero = tidied(substituted(formula, {Symbol("y"): ZERO}))
            return substituted(of_class_zero, {Symbol("y_hat"): apply("multiply", side, Symbol("y_hat"))})

        return {
            self.value: mirrored(self.value),
            self.slope: apply("multiply", side, mirrored(self.slope)),
            self.curvature: mirrored(self.curvature),
        }

    @property
    def has_corner(self) -> bool:
        """Whether it is straight on both sides of a right prediction, so that it curves nowhere."""
        return self.curvature == Number(0)

    def on_rows(self, formula: Expression, residuals: Array, y: Array, settings: Mapping[str, float]) -> Array:
        """Its value, slope or curvature on each of some rows."""
        values = {**settings, "r": residuals, "y": y}
        if "y_hat" in names_in(formula):
            values["y_hat"] = y + residuals
        return np.broadcast_to(np.asarray(evaluate(self.precise(formula), values), float), residuals.shape)

    def share(self, rows: int) -> float:
        """What the sum over so many rows is multiplied by."""
        return 1 / rows if self.is_mean else 1.0


_DELTA = Setting(
    "delta",
    1.0,
    POSITIVE,
    label=N_("Threshold δ"),
    tip=N_("A residual beyond this, in the units of y, pulls no harder"),
)

LOSSES = {
    "mse": Loss(N_("Mean of squares"), "r**2"),
    "sse": Loss(N_("Sum of squares"), "r**2", is_mean=False),
    "half-mse": Loss(N_("Half the mean"), "r**2 / 2"),
    "mae": Loss(N_("Mean absolute"), "abs(r)"),
    "huber": Loss("Huber", "r**2 / 2 if abs(r) <= delta else delta * (abs(r) - delta / 2)", settings=(_DELTA,)),
    "logistic": Loss(
        N_("Logistic"), "softplus(y_hat) - y * y_hat", by_probability="-(y * log(p)) - (1 - y) * log(1 - p)"
    ),
}
LOSS_SETTINGS = by_key(each.settings for each in LOSSES.values())
