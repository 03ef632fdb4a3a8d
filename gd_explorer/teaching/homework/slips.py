"""The slips that people make in their own gradient descent, each as a change to what the engine is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from msgspec import structs

from gd_explorer.base.i18n import N_
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.squared_error import squares_weight
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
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

    def with_run(self, **changes: Any) -> "StudentProgram":
        return replace(self, run=structs.replace(self.run, **changes))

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
        return program


@dataclass(frozen=True)
class Slip:
    name: str
    family: str  # nobody makes two slips of one family
    cause: str
    cure: str
    made: Callable[[StudentProgram], StudentProgram | None] = lambda program: program  # None where it cannot be made


def _loss(name: str, program: StudentProgram) -> StudentProgram | None:
    if not program.is_squared_error or program.model.loss == name:
        return None
    return replace(program, model=structs.replace(program.model, loss=name))


def _half_sum(program: StudentProgram) -> StudentProgram | None:
    if not program.is_squared_error or not program.follows_gradient:
        return None
    halved = program.with_run(learning_rate=program.run.learning_rate / 2)
    model = program.model
    return replace(halved, model=structs.replace(model, loss="sse", l1=2 * model.l1, l2=2 * model.l2))


def _intercept_lacks(program: StudentProgram, *, two: bool, count: bool) -> StudentProgram | None:
    """Only a factor that the loss's gradient has can be left out."""
    loss = LOSSES[program.model.loss]
    if not program.objective.has_intercept or not program.follows_gradient:
        return None
    factor = program.run.intercept_rate_factor
    if two:
        if loss.squares != 1:
            return None
        factor /= 2
    if count:
        if not loss.is_mean:
            return None
        factor *= program.rows
    return program.with_run(intercept_rate_factor=factor)


def _in_turn(turns: str, program: StudentProgram) -> StudentProgram | None:
    is_plain = program.run.optimizer == "gd" and not program.run.batch_size and program.is_squared_error
    if program.model.l1:  # the replay needs a gradient that is linear
        return None
    if turns == "one-by-one" and program.objective.weights < 2:  # it would be one of the other two
        return None
    if turns != "one-by-one" and not program.objective.has_intercept:
        return None
    return replace(program, turns=turns) if is_plain else None


def _uphill(program: StudentProgram) -> StudentProgram:
    return program.with_run(learning_rate=-program.run.learning_rate)


def _scaled(scaling: str, program: StudentProgram, *, reported: bool) -> StudentProgram | None:
    if not program.rows or (program.run.scaling == scaling and not reported):
        return None
    return replace(program.with_run(scaling=scaling), reports_scaled=reported)


def _own_scaling(name: str, program: StudentProgram) -> StudentProgram | None:
    return replace(program.with_run(scaling="none"), own_scaling=name) if program.objective.has_intercept else None


def _penalized_intercept(program: StudentProgram) -> StudentProgram | None:
    model = program.model
    run = program.run
    on_own_weights = (run.scaling, model.penalize) in (("none", "weights"), ("standardize", "standardized-weights"))
    possible = model.l2 and program.objective.has_intercept and on_own_weights and run.intercept_rate_factor == 1
    return replace(program, penalizes_b=True) if possible else None


_SAME_LOSS = N_("Use the same loss here and in your code.")
_SAME_FACTOR = N_("Give the gradient for {s.intercept} the same factor as the gradient for {s.slope}.")
_TOGETHER = N_("Work out every gradient first, and only then move the parameters.")
_CONVERT = N_(
    "With x′ = (x − shift) / size, convert back: "
    "{s.slope} = {s.slope}′ / size and {s.intercept} = {s.intercept}′ − {s.slope} · shift."
)
_SAME_SCALING = N_("Scaling changes the path, though not the answer. Use the same scaling here and in your code.")

# In the order in which they are applied.
SLIPS = (
    Slip(
        "sum",
        "loss",
        N_("Your loss is the sum of the squares, with no division by {s.rows}."),
        _SAME_LOSS,
        partial(_loss, "sse"),
    ),
    Slip(
        "mean",
        "loss",
        N_("Your loss is the mean of the squares, so its gradient has the factor 2/{s.rows}."),
        _SAME_LOSS,
        partial(_loss, "mse"),
    ),
    Slip(
        "half-mean",
        "loss",
        N_("Your loss is half the mean of the squares, so its gradient has 1/{s.rows} and no 2."),
        _SAME_LOSS,
        partial(_loss, "half-mse"),
    ),
    Slip(
        "half-sum",
        "loss",
        N_("Your gradient is a bare sum, with no 2 and no division by {s.rows}."),
        _SAME_LOSS,
        _half_sum,
    ),
    Slip(
        "b-lacks-2/n",
        "intercept",
        N_("Your gradient for {s.intercept} lacks the factor 2/{s.rows}."),
        _SAME_FACTOR,
        partial(_intercept_lacks, two=True, count=True),
    ),
    Slip(
        "b-lacks-1/n",
        "intercept",
        N_("Your gradient for {s.intercept} is not divided by {s.rows}."),
        _SAME_FACTOR,
        partial(_intercept_lacks, two=False, count=True),
    ),
    Slip(
        "b-lacks-2",
        "intercept",
        N_("Your gradient for {s.intercept} lacks the factor 2."),
        _SAME_FACTOR,
        partial(_intercept_lacks, two=True, count=False),
    ),
    Slip(
        "w-then-b",
        "turns",
        N_("You move {s.slope} first, and then use the new {s.slope} in the gradient for {s.intercept}."),
        _TOGETHER,
        partial(_in_turn, "w-then-b"),
    ),
    Slip(
        "b-then-w",
        "turns",
        N_("You move {s.intercept} first, and then use the new {s.intercept} in the gradient for {s.slope}."),
        _TOGETHER,
        partial(_in_turn, "b-then-w"),
    ),
    Slip(
        "one-by-one",
        "turns",
        N_("You move the parameters one by one, so each gradient sees the earlier moves."),
        _TOGETHER,
        partial(_in_turn, "one-by-one"),
    ),
    Slip(
        "sign",
        "sign",
        N_("Your steps go uphill: a sign is wrong."),
        N_("Subtract the gradient. If your residual is y − ŷ, the gradient begins with a minus."),
        _uphill,
    ),
    Slip(
        "standardized-units",
        "scaling",
        N_("Your numbers are for standardized x, not in the data's units."),
        _CONVERT,
        partial(_scaled, "standardize", reported=True),
    ),
    Slip(
        "centered-units",
        "scaling",
        N_("Your numbers are for centered x, not in the data's units."),
        _CONVERT,
        partial(_scaled, "center", reported=True),
    ),
    Slip(
        "min-max-units",
        "scaling",
        N_("Your numbers are for x scaled onto −1 to 1, not in the data's units."),
        _CONVERT,
        partial(_scaled, "min-max", reported=True),
    ),
    Slip(
        "unit-range-units",
        "scaling",
        N_("Your numbers are for x scaled onto 0 to 1, not in the data's units."),
        _CONVERT,
        partial(_own_scaling, "unit-range"),
    ),
    Slip(
        "sample-units",
        "scaling",
        N_("Your numbers are for x standardized with {s.rows} − 1, as pandas does it, not in the data's units."),
        _CONVERT,
        partial(_own_scaling, "sample"),
    ),
    Slip(
        "standardized",
        "scaling",
        N_("You standardize x, and this run does not."),
        _SAME_SCALING,
        partial(_scaled, "standardize", reported=False),
    ),
    Slip(
        "unscaled",
        "scaling",
        N_("This run scales x, and you do not."),
        _SAME_SCALING,
        partial(_scaled, "none", reported=False),
    ),
    Slip(
        "penalized-b",
        "penalty",
        N_("Your penalty includes the intercept."),
        N_("Leave {s.intercept} out of the penalty: it shifts the curve and does not bend it."),
        _penalized_intercept,
    ),
)

# These change only how a run is read.
ONE_MORE = Slip(
    "one-more",
    "count",
    N_("You took one step more than you counted."),
    N_("Step 0 is the start. Check the range of your loop, and whether you print before or after the update."),
)
ONE_FEWER = Slip("one-fewer", "count", N_("You took one step fewer than you counted."), ONE_MORE.cure)
OTHER_STEP = Slip(
    "other-step",
    "count",
    N_("These are the numbers of step {step:,}."),
    N_("Check how many steps you take, any stopping rule, and that your rate and optimizer are the same."),
)
CONVERGED = Slip(
    "converged",
    "count",
    N_("These are the numbers that such a program ends with, once it has converged."),
    N_("An exact solver gives them too."),
)
ORDER = Slip(
    "order",
    "order",
    N_("Your numbers are in the other order."),
    N_("A vector θ usually lists the intercept first, as ({s.intercept}, {s.slope}). Here {s.slope} comes first."),
)
