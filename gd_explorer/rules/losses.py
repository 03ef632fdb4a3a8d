"""The losses, each as one formula for one row. Its slope, curvature, LaTeX and machine code all follow from that."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.rules.expression.derivatives import derivative
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import Expression, Number, names_in
from gd_explorer.rules.settings import POSITIVE, Setting, by_key


@dataclass(frozen=True)
class Loss:
    """A loss for one row. It must be convex in the prediction, and curve most where the prediction is right."""

    title: str
    formula: str  # in the residual r = y_hat − y, or in y_hat and y, and in its settings
    is_mean: bool = True  # over the rows; else a sum
    settings: tuple[Setting, ...] = ()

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

    def on_rows(self, formula: Expression, residuals: Array, y: Array, settings: Mapping[str, float]) -> Array:
        """Its value, slope or curvature on each of some rows."""
        values = {**settings, "r": residuals, "y": y}
        if "y_hat" in names_in(formula):
            values["y_hat"] = y + residuals
        return np.broadcast_to(np.asarray(evaluate(formula, values), float), residuals.shape)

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
    "huber": Loss("Huber", "r**2 / 2 if abs(r) <= delta else delta * (abs(r) - delta / 2)", settings=(_DELTA,)),
}
LOSS_SETTINGS = by_key(each.settings for each in LOSSES.values())
