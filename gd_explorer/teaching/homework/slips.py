"""The slips that people make in their own gradient descent, each as a change to what their program does."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from gd_explorer.base.i18n import N_
from gd_explorer.rules.losses import LOSSES
from gd_explorer.teaching.homework.conventions import CONVENTIONS
from gd_explorer.teaching.homework.programs import Slip, StudentProgram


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
    if turns == "one-by-one" and program.objective.weights < 2:  # it would be one of the other two
        return None
    if turns != "one-by-one" and not program.objective.has_intercept:
        return None
    return replace(program, turns=turns) if program.has_plain_rule and program.rows else None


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


def _not_reset(program: StudentProgram) -> StudentProgram:
    if program.has_plain_rule:  # momentum that forgets nothing
        return replace(program.with_run(optimizer="momentum", beta=1.0), is_endless=True)
    return replace(program, keeps_gradient=True, is_endless=True)


def _without_x(program: StudentProgram) -> StudentProgram | None:
    return replace(program, lacks_x=True, is_endless=True) if program.rows and program.objective.weights else None


def _other_targets(targets: str, program: StudentProgram) -> StudentProgram | None:
    if not program.rows or program.objective.classifies:
        return None
    if targets == "mean" and (program.run.batch_size or not program.is_squared_error):
        return None
    return replace(program, targets=targets)


_UNSCALE_Y = N_("Leave y as it is, or convert {s.slope} and {s.intercept} back to its units.")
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
        is_convention=True,
    ),
    Slip(
        "mean",
        "loss",
        N_("Your loss is the mean of the squares, so its gradient has the factor 2/{s.rows}."),
        _SAME_LOSS,
        partial(_loss, "mse"),
        is_convention=True,
    ),
    Slip(
        "half-mean",
        "loss",
        N_("Your loss is half the mean of the squares, so its gradient has 1/{s.rows} and no 2."),
        _SAME_LOSS,
        partial(_loss, "half-mse"),
        is_convention=True,
    ),
    Slip(
        "half-sum",
        "loss",
        N_("Your gradient is a bare sum, with no 2 and no division by {s.rows}."),
        _SAME_LOSS,
        _half_sum,
        is_convention=True,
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
    Slip(
        "broadcast",
        "targets",
        N_("You subtract a row from a column, ({s.rows}, 1) against ({s.rows},), so every prediction meets every y."),
        N_("Give y and the predictions the same shape, for example with y.reshape(-1, 1)."),
        partial(_other_targets, "mean"),
    ),
    Slip("scaled-y", "targets", N_("You standardize y."), _UNSCALE_Y, partial(_other_targets, "standardize")),
    Slip(
        "sample-scaled-y",
        "targets",
        N_("You standardize y, with {s.rows} − 1 as pandas and PyTorch do it."),
        _UNSCALE_Y,
        partial(_other_targets, "sample"),
    ),
    Slip("unit-range-y", "targets", N_("You scale y onto 0 to 1."), _UNSCALE_Y, partial(_other_targets, "unit-range")),
    Slip(
        "missing-x",
        "gradient",
        N_("Your gradient for {s.slope} lacks the factor x."),
        N_("Multiply each residual by its x before you add them up."),
        _without_x,
    ),
    Slip(
        "integer-parameters",
        "type",
        N_("Your parameters are integers, so each update is cut to a whole number."),
        N_("Start from floats: 0.0, not 0."),
        lambda program: replace(program, truncates=True, is_endless=True),
    ),
    *CONVENTIONS,
    Slip(
        "gradient-not-reset",
        "memory",
        N_("Your gradient is never reset, so each step follows the sum of all gradients so far."),
        N_("Set it to zero before each step. In PyTorch, call zero_grad() before backward()."),
        _not_reset,
    ),
)

OTHER_START = Slip(
    "other-start",
    "start",
    N_("You start from another point."),
    N_("Layers such as nn.Linear start at random. Use the same start here and in your code."),
    is_convention=True,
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
