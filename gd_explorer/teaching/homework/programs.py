"""Someone's own gradient descent as a record, and a slip as a change to that record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.squared_error import squares_weight
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.update_rule import MovingRule
from gd_explorer.scene.schema import Model, Run


@dataclass(frozen=True)
class StudentProgram:
    """What someone's code computes."""

    model: Model
    run: Run
    rows: int  # in one step's gradient; 0 on a landscape
    objective: Objective  # the right one
    turns: str = ""  # the order in which parameters move, if they do not move together
    own_scaling: str = ""  # one that the engine does not offer
    reports_scaled: bool = False
    penalizes_b: bool = False
    targets: str = ""  # what it fits in place of y
    # What no run's settings can do
    keeps_gradient: bool = False
    lacks_x: bool = False
    truncates: bool = False
    rate_power: float = 0.0  # the rate is divided by the update's number to this power
    own_rule: MovingRule | None = None
    is_endless: bool = False  # it does not end at its loss's minimum

    def with_run(self, **changes: Any) -> "StudentProgram":
        return replace(self, run=structs.replace(self.run, **changes))

    def with_model(self, **changes: Any) -> "StudentProgram":
        return replace(self, model=structs.replace(self.model, **changes))

    @property
    def needs_own_loop(self) -> bool:
        quirks = (self.turns, self.keeps_gradient, self.lacks_x, self.truncates, self.rate_power, self.own_rule)
        return any(quirks)

    @property
    def suits_own_loop(self) -> bool:
        """Whether its rule sees one parameter at a time, its settings stay, and its penalty is smooth."""
        return not (OPTIMIZERS[self.run.optimizer].sees_whole_point or self.run.later or self.model.l1)

    @property
    def has_plain_rule(self) -> bool:
        return OPTIMIZERS[self.run.optimizer].is_plain

    @property
    def is_plain(self) -> bool:
        """Whether it is plain descent on all rows."""
        return self.has_plain_rule and not self.run.batch_size

    @property
    def is_squared_error(self) -> bool:
        return self.rows > 0 and LOSSES[self.model.loss].squares is not None

    @property
    def follows_gradient(self) -> bool:
        """Whether a factor on the gradient is a factor on the rate. Adaptive rules and Newton's divide it out."""
        return OPTIMIZERS[self.run.optimizer].stability is not None

    def loss_over(self, other: "StudentProgram") -> float:
        """How many times the other's squared error its own is."""
        return squares_weight(self.model, self.rows) / squares_weight(other.model, other.rows)

    def rate_with_loss_of(self, other: "StudentProgram") -> float:
        """The rate at which the other's loss would give steps as long as its own."""
        rate = abs(self.run.learning_rate)
        return rate * self.loss_over(other) if self.follows_gradient else rate

    def after(self, slips: Sequence["Slip"]) -> "StudentProgram | None":
        """The program with these slips made, or None if one of them cannot be."""
        program: StudentProgram | None = self
        for slip in slips:
            if program:
                program = slip.made(program)
        if program and program.needs_own_loop and not program.suits_own_loop:
            return None
        return program


@dataclass(frozen=True)
class Slip:
    name: str
    family: str  # nobody makes two slips of one family
    cause: str
    cure: str
    made: Callable[[StudentProgram], StudentProgram | None] = lambda program: program  # None where it cannot be made
    is_convention: bool = False  # a library's or a course's way, and no mistake
