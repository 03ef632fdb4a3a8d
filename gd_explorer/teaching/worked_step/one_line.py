"""The worked step in one line. Whatever the optimizer, each parameter moves by a rate times a direction."""

import math
from typing import NamedTuple

from gd_explorer.base.formatting import number, steady
from gd_explorer.base.i18n import _
from gd_explorer.engine.runs.walker import shrinks
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.teaching.worked_step.notation import Notation
from gd_explorer.teaching.worked_step.replays import Replays

_DIGITS = 4  # of a parameter. The factors get one more, so that their product is right to its last digit.
_MOST_EXTRA_DIGITS = 3


class Move(NamedTuple):
    """Read as: name ← before − product = after. `before` and `product` are empty once a number has overflowed."""

    name: str
    before: str
    product: str
    after: str

    def __str__(self) -> str:
        working = f"{self.before} − {self.product} = " if self.product else ""
        return f"{self.name} ← {working}{self.after}"


class OneLine:
    """The chosen run's moves, in its own coordinates. Steps are the timeline's."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self._run = solution.run
        self._replays = Replays(self._run)
        self._notation = Notation(self._run, solution.scene.view.symbols)
        self._order = parameters_by_interest(solution)

    def caption(self, step: int) -> str:
        if not self._replays.has_step:
            return _("No step")
        return _("Last step") if self._replays.is_last(self.solution.own_step(step)) else _("Next step")

    def rule(self) -> str:
        """What the factors are."""
        name = self._notation.own[0].text
        if shrinks(self._run.objective, self._run.spec):
            return _("A plain step without the L1 penalty, then one towards zero that never passes it")
        if self._run.is_given:
            return _("Your own points: each move is the difference between two of them")
        if not all(OPTIMIZERS[stretch.spec.optimizer].is_plain for stretch in self._run.stretches):
            return _("{name} ← {name} − its effective rate · the optimizer's direction").format(name=name)
        return f"{name} ← {name} − {self._notation.symbols.rate} · {self._notation.slope(0).text}"

    def losses(self, step: int) -> str:
        """The loss before and after the step."""
        own = self.solution.own_step(step)
        ends = [self._replays.leaving(own), self._replays.reached(own)]
        losses = [float(self._run.loss[end]) for end in ends if end <= self._run.steps]
        return f"{self._notation.symbols.loss}: " + " → ".join(number(loss, _DIGITS, zeros=True) for loss in losses)

    def moves(self, step: int, count: int) -> list[Move]:
        """Those of the `count` parameters of most interest."""
        leaving = self._replays.leaving(self.solution.own_step(step))
        before = self._run.z[leaving].tolist()
        updates, place = self._replays.around(leaving)
        after = updates.after[place].tolist()
        is_shrunk = shrinks(self._run.objective, self._run.spec)
        directions = updates.gradient if is_shrunk else updates.direction
        factors = list(zip(updates.effective_rate[place].tolist(), directions[place].tolist(), strict=True))
        shown = sorted(self._order[:count])
        if self._run.is_given:
            return [_observed_move(self._notation.own[index].text, before[index], after[index]) for index in shown]
        names = self._notation.own
        return [_move(names[index].text, before[index], factors[index], after[index], is_shrunk) for index in shown]


def parameters_by_interest(solution: Solution) -> tuple[int, ...]:
    """Those on the map's axes, the last, which is the intercept if there is one, and then the rest."""
    count = solution.objective.parameters
    wanted = (*solution.scene.view.parameters, count - 1, *range(count))
    return tuple(dict.fromkeys(index for index in wanted if index < count))


def _move(name: str, before: float, factors: tuple[float, float], after: float, is_shrunk: bool) -> Move:
    """Where the subtraction cancels leading digits, its terms get more, so that the result can still be redone."""
    if not math.isfinite(before + math.prod(factors) + after):
        return Move(name, "", "", number(after, _DIGITS, zeros=True))
    largest = max(abs(before), abs(math.prod(factors)))
    lost = max(_exponent(largest) - _exponent(after), 0) if largest and after else 0
    digits = _DIGITS + min(lost, _MOST_EXTRA_DIGITS)
    result_digits = digits - lost
    rate, direction = (steady(factor, digits + 1) for factor in factors)
    product = f"{rate}·({direction})"  # the brackets keep the dot apart from the decimal points
    if is_shrunk and (shrinkage := before - math.prod(factors) - after):
        product += f" {'−' if shrinkage > 0 else '+'} {steady(abs(shrinkage), digits + 1)}"
    result = steady(after, result_digits) if result_digits > 0 else "0"
    return Move(name, steady(before, digits), product, result)


def _observed_move(name: str, before: float, after: float) -> Move:
    """The move as one number, as nothing is known of its factors."""
    return Move(name, steady(before, _DIGITS), f"({steady(before - after, _DIGITS)})", steady(after, _DIGITS))


def _exponent(value: float) -> int:
    return math.floor(math.log10(abs(value)))
