"""A walk as someone's own program would make it: by another library's rule, or with a slip in its loop."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.kernel import Kernel
from gd_explorer.engine.compiled.quirks import QuirkyKernel, compiled_quirks
from gd_explorer.engine.compiled.updates import compiled_rule
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression, inputs_of, with_rows
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.runs.walker import Walker, rates_of
from gd_explorer.rules.update_rule import MovingRule
from gd_explorer.scene.schema import Run


@dataclass(frozen=True)
class Quirks:
    """What no run's settings can say. The rule must be one that sees one parameter at a time."""

    rule: MovingRule | None  # in place of the optimizer's
    rate_power: float  # the rate is divided by the update's number to this power
    turns: list[list[int]]  # the parameters that move together. Each group sees the moves of those before it
    keeps_gradient: bool
    lacks_x: bool
    truncates: bool


class QuirkyWalker(Walker):
    def __init__(self, objective: Objective, spec: Run, quirks: Quirks) -> None:
        super().__init__(objective, spec)
        self._quirks = quirks

    def _compiled_rule(self) -> int:
        return compiled_quirks()

    def _rates(self, first: int, count: int, earlier: Array) -> Array:
        if not self._quirks.rate_power:
            return super()._rates(first, count, earlier)
        updates = first + np.arange(1, count + 1)
        return np.asarray(rates_of(self.spec, first, count) / updates**self._quirks.rate_power)

    def _kernel(self) -> Kernel:
        quirks = self._quirks
        kernel = QuirkyKernel(
            super()._kernel(),
            compiled_rule(self._optimizer, quirks.rule),
            memory_fields=len(self._fields),
            turns=quirks.turns,
            keeps_gradient=quirks.keeps_gradient,
            truncates=quirks.truncates,
        )
        if quirks.lacks_x and (regression := with_rows(self._objective)):
            summing = _with_intercept(regression, self._surface).kernel(self.batches is not None)
            kernel.leave_out_x(summing, regression.fixed_b, regression.penalty_hessian(self._surface))
        return kernel


def _with_intercept(regression: Regression, surface: Surface) -> Surface:
    """The surface itself, or one on the same inputs where the fixed intercept is one more parameter."""
    if regression.has_intercept:
        return surface
    x = inputs_of(regression.factored, surface)
    rows = replace(regression.dataset, x=x, test_x=x[:0], test_y=regression.dataset.y[:0], uncoded=None)
    return regression_of(rows, structs.replace(regression.model, degree=1, fixed_b=None)).surface("none")
