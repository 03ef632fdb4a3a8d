"""A run as data: its points, their losses, the settings along it, and a way to replay it if it has one."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression, with_rows
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.runs.batch_stability import batch_limit
from gd_explorer.engine.runs.batches import Batches
from gd_explorer.engine.runs.stretch import Stretch, epochs_along, joined, pieces_of, rates_along
from gd_explorer.engine.runs.walker import Updates, intercept_factor_of
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.update_rule import Optimizer
from gd_explorer.scene.schema import Run

Steps = int | slice | Array

_LEAST_STAY = 5  # steps


class Ending(Enum):
    OUT_OF_STEPS = auto()
    ARRIVED = auto()
    SMALL_CHANGE = auto()  # the tolerance fired
    OVERFLOW = auto()
    NO_STEP = auto()  # the rule has none from there
    NOT_YET = auto()  # it is still being walked


@dataclass(frozen=True, eq=False)
class Trajectory:
    """`z` is the path in the run's own coordinates; `w`, `b` and `theta` are in the data's units.

    `spec`, and all that follows from it, is about its last stretch. `during` gives the same about any other.
    """

    objective: Objective
    z: Array  # (steps + 1, parameters)
    excess: Array  # (steps + 1,): the loss above the best
    ending: Ending
    stretches: tuple[Stretch, ...]  # they share a start and a scaling
    plan: Run  # as the scene has it, with its later changes
    recorded: NDArray[np.int_] | None = None  # the steps that are known, if not all are. Each holds until the next
    _focus: int = field(default=-1, kw_only=True)  # the stretch that `spec` is about

    @cached_property
    def steps(self) -> int:
        return len(self.z) - 1

    @property
    def spec(self) -> Run:
        """The settings that it ends with."""
        return self.stretch.spec

    @property
    def stretch(self) -> Stretch:
        return self.stretches[self._focus]

    @property
    def span(self) -> range:
        """The steps that its stretch's updates leave."""
        ends = [*(stretch.first_step for stretch in self.stretches[1:]), self.steps]
        return range(self.stretch.first_step, ends[self._focus])

    @property
    def is_given(self) -> bool:
        """Whether its points are the user's own, so that nothing is known of its rule."""
        return self.plan.path is not None

    @property
    def is_growing(self) -> bool:
        """Whether it is only the beginning of a run that is still being walked, so that nothing can be judged."""
        return self.ending == Ending.NOT_YET

    def during(self, step: int) -> "Trajectory":
        """The same path, with the settings of the update that leaves a step: at its end, of the one that led there."""
        if len(self.stretches) == 1:
            return self
        step = min(step, max(self.steps - 1, 0))
        return self.by_stretch[sum(stretch.first_step <= step for stretch in self.stretches[1:])]

    @cached_property
    def by_stretch(self) -> tuple["Trajectory", ...]:
        """The same path, with the settings of each stretch in turn."""
        path = (self.objective, self.z, self.excess, self.ending, self.stretches, self.plan, self.recorded)
        return tuple(Trajectory(*path, _focus=index) for index in range(len(self.stretches)))

    @cached_property
    def surface(self) -> Surface:
        return self.objective.surface(self.spec.scaling)

    @property
    def regression(self) -> Regression | None:
        """The objective, if it has rows."""
        return with_rows(self.objective)

    @property
    def optimizer(self) -> Optimizer:
        return OPTIMIZERS[self.spec.optimizer]

    @property
    def batches(self) -> Batches | None:
        return self.stretch.batches

    @property
    def has_batches(self) -> bool:
        """Whether any stretch has them."""
        return any(stretch.batches for stretch in self.stretches)

    @property
    def paces(self) -> list[int]:
        """The steps per epoch, in each stretch."""
        return [stretch.batches.per_epoch if stretch.batches else 1 for stretch in self.stretches]

    @property
    def intercept_factor(self) -> float:
        """The factor on the last parameter's rate."""
        return intercept_factor_of(self.objective, self.spec)

    # The points

    @cached_property
    def theta(self) -> Array:
        """(steps + 1, parameters)"""
        if self.spec.scaling == "none":
            return self.z
        theta = self.surface.to_data(self.z)
        theta[0] = self.objective.point(self.spec.start)  # as typed, with no rounding from the way there and back
        return theta

    @property
    def w(self) -> Array:
        return self.objective.w_and_b(self.theta)[0]

    @property
    def b(self) -> Array:
        return self.objective.w_and_b(self.theta)[1]

    @cached_property
    def loss(self) -> Array:
        return self.surface.best_loss + self.excess

    def fit(self, steps: Steps) -> Array:
        """Coefficients for the Regression's `predict`, `mse` and `r2`."""
        return self.surface.fit(self.z[steps])

    def data_gradient(self, steps: Steps) -> Array:
        """The gradient over all rows, in the data's units."""
        with np.errstate(all="ignore"):
            return np.asarray(self.surface.gradient(self.z[steps]) @ self.surface.z_from_data)

    def clamp(self, step: int) -> int:
        """The latest step up to this one at which it has a point."""
        if self.recorded is None:
            return min(step, self.steps)
        return int(self.recorded[self.recorded.searchsorted(step, side="right") - 1])

    def next_step(self, step: int) -> int:
        """The first step after this one at which it has a point, or would have if it went on."""
        if self.recorded is None or step >= self.steps:
            return step + 1
        return int(self.recorded[self.recorded.searchsorted(step, side="right")])

    def epochs(self, steps: Any) -> Any:
        """The passes over the data after a number of steps, or after each of an array of them."""
        if len(self.stretches) == 1 or not self.has_batches:
            return self.batches.epochs(steps) if self.batches else steps
        return epochs_along(self.stretches, steps)

    # The one meaning of "converged"

    @property
    def near_enough(self) -> float:
        """The excess loss that nobody would care about."""
        return self.objective.near_enough(self.excess[0])

    @property
    def has_converged(self) -> bool:
        """Whether it ends near enough, and has been there too long for that to be luck."""
        if self.ending in (Ending.OVERFLOW, Ending.NOT_YET) or not self.objective.has_minimum:
            return False
        return bool(self.excess[-1] <= self.near_enough and self.lasting_excess <= self.near_enough)

    @property
    def lasting_excess(self) -> float:
        """The most excess loss in the last steps: as many as it takes to show where the run stays."""
        return float(self.excess[-max(self._telling_stay(), 1) :].max())

    def _telling_stay(self) -> int:
        """A swinging run may be passing through the minimum, and a noisy one can lie near it for long by chance."""
        few = min(_LEAST_STAY, (self.steps + 1) // 2)
        if self.recorded is not None:
            return self.steps + 1 - int(self.recorded[-max(min(_LEAST_STAY, len(self.recorded) // 2), 1)])
        if self.is_given:
            return few
        if self.batches and self.ending != Ending.ARRIVED:
            return max(few, self.steps // (50 if self._is_noise_dying() else 4))
        if self.hops_on_corner and self.ending != Ending.ARRIVED:
            return max(few, min(self.steps // (50 if self._is_noise_dying() else 4), 200))
        may_swing = self.optimizer.coasts or self.objective.is_typed  # at a kink, any rule does
        return few if may_swing and self.ending == Ending.OUT_OF_STEPS else 1

    @property
    def hops_on_corner(self) -> bool:
        """Whether the minimum is a corner that this optimizer can only hop round."""
        return self.objective.has_corner_loss or (self.objective.rests_on_corner and not self.optimizer.is_proximal)

    def _is_noise_dying(self) -> bool:
        """Whether the rate falls to a tenth over the last quarter, so that what is near by then stays near."""
        if self.spec.schedule == "constant" or not self.steps:
            return False
        return bool(self.rates(self.steps - 1, 1)[0] <= self.rates(self.steps * 3 // 4, 1)[0] / 10)

    @cached_property
    def converged_at(self) -> int | None:
        """The step from which it stays near enough, if it has converged. It may run on from there."""
        if not self.has_converged:
            return None
        is_far = self.excess > self.near_enough
        return len(is_far) - int(is_far[::-1].argmax()) if is_far.any() else 0

    # The updates between them

    def rates(self, first: int, count: int) -> Array:
        """The scheduled rates of the updates that leave steps first, first + 1, …; NaN where none is known."""
        return rates_along(self.stretches, first, count)

    def updates(self, first: int, count: int = 1) -> Updates:
        """The updates that leave steps first, first + 1, …, up to and including the last step.

        The memory is left out if the optimizer changes among them.
        """
        pieces = [
            stretch.replay(self.z, begin, length) if stretch.replay else self._observed(begin, length)
            for stretch, begin, length in pieces_of(self.stretches, first, min(count, self.steps + 1 - first))
        ]
        return pieces[0] if len(pieces) == 1 else joined(pieces)

    def _observed(self, first: int, count: int) -> Updates:
        """What the points alone tell: the moves and the gradients, but no rate."""
        before = self.z[first : first + count]
        following = np.arange(first, first + count) + 1
        if self.recorded is not None:
            following = self.recorded[self.recorded.searchsorted(following).clip(max=len(self.recorded) - 1)]
        after = self.z[np.minimum(following, self.steps)]
        unknown = np.full(before.shape, np.nan)
        return Updates(
            rate=unknown[:, 0],
            gradient=self.surface.gradient(before),
            effective_rate=unknown,
            direction=unknown,
            after=after,
            memory_before={},
            memory_after={},
        )

    # Its limits

    @cached_property
    def stable_below(self) -> float:
        """The rate under which plain full-batch descent converges; on a landscape, to the nearest minimum."""
        steepest = self.surface.steepest_curvature(self.z[0], self.intercept_factor)
        return 2 / steepest if steepest else np.inf

    @property
    def settling_limit(self) -> float | None:
        """The rate above which full batches cannot rest at the minimum. None if the optimizer has no such rate."""
        if self.is_given or self.objective.has_corner_loss:  # no constant rate rests on a corner
            return None
        optimizer = self.optimizer
        if optimizer.own_limit:
            return optimizer.own_limit / max(self.intercept_factor, 1.0)
        if optimizer.stability:
            return self.stable_below * optimizer.stability(self.spec.settings)
        return None

    @property
    def rate_limit(self) -> float | None:
        """The rate under which this very run is stable, with its batches and from its start. None if none is known."""
        if self.settling_limit is None or not self._is_curvature_bounded:
            return None
        if self.regression and self.batches:
            return batch_limit(self.regression, self.spec)
        return self.settling_limit

    @property
    def _is_curvature_bounded(self) -> bool:
        """Whether the limit at the minimum holds everywhere. A rule that divides by curvature needs it constant."""
        if formula := self.objective.formula:
            return formula.has_constant_curvature and self.objective.has_minimum
        return self.objective.is_quadratic or not self.optimizer.own_limit

    @property
    def adaptive_rate(self) -> float:
        """A rate that suits a rule which moves each parameter by about η a step: the distance to go sets it."""
        distance = float(np.abs(self.z[0] - self.surface.optimum).max())
        return self.optimizer.stride * (distance or 1.0)  # a start at zero is the minimum of a strong lasso
