"""Where libraries and courses define a rule otherwise than PyTorch does. None of it is a mistake."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gd_explorer.base.i18n import N_
from gd_explorer.rules import variants
from gd_explorer.rules.update_rule import MovingRule
from gd_explorer.teaching.homework.programs import Slip, StudentProgram

_KERAS_DEFAULTS = {"epsilon": 1e-7, "rho": 0.9}
_SGD_REGRESSOR_ALPHA = 1e-4


def _with_rule(rules: dict[str, MovingRule], program: StudentProgram) -> StudentProgram | None:
    rule = rules.get(program.run.optimizer)
    return replace(program, own_rule=rule) if rule else None


def _velocity(program: StudentProgram) -> StudentProgram | None:
    if program.run.has_steady_rate:  # it is then the very same path
        return None
    return _with_rule({"momentum": variants.rate_in_velocity, "nesterov": variants.rate_in_velocity_ahead}, program)


def _as_keras(rules: dict[str, MovingRule], program: StudentProgram) -> StudentProgram | None:
    """With Keras's defaults for the settings that the run leaves open."""
    run = program.run
    defaults = {key: value for key, value in _KERAS_DEFAULTS.items() if getattr(run, key) is None}
    return _with_rule(rules, program.with_run(**defaults))


def _averaged_momentum(program: StudentProgram) -> StudentProgram | None:
    run = program.run
    if run.optimizer != "momentum":
        return None
    return program.with_run(learning_rate=run.learning_rate * (1 - run.settings["beta"]))


def _in_file_order(program: StudentProgram) -> StudentProgram | None:
    return program.with_run(shuffle=False) if program.run.batch_size and program.run.shuffle else None


def _penalty_times(factor: Callable[[int], float], program: StudentProgram) -> StudentProgram | None:
    """`factor` takes the number of rows."""
    if not program.model.penalties:
        return None
    times = factor(program.objective.rows)
    return program.with_model(l1=program.model.l1 * times, l2=program.model.l2 * times)


def _quarter_power(program: StudentProgram) -> StudentProgram | None:
    if not program.has_plain_rule or not program.run.batch_size:
        return None
    return replace(program.with_run(schedule="constant"), rate_power=0.25)


def _sgd_regressor(program: StudentProgram) -> StudentProgram | None:
    if not program.has_plain_rule or not program.is_squared_error or program.turns:
        return None
    halved = program.with_model(loss="half-mse", l2=program.model.l2 or _SGD_REGRESSOR_ALPHA / 2)
    one_by_one = halved.with_run(batch_size=1, shuffle=False, schedule="constant")
    return replace(one_by_one, rows=1, rate_power=0.25, is_endless=True)


_convention = partial(Slip, is_convention=True)
_LIKE_PYTORCH = N_("The rules here follow PyTorch.")
_SAME_PENALTY = N_("Convert λ, so that both penalties are the same.")
_IN_ROOT: dict[str, MovingRule] = {"adagrad": variants.adagrad_in_root, "rmsprop": variants.rmsprop_in_root}

CONVENTIONS = (
    _convention(
        "file-order",
        "rows",
        N_("Your batches take the rows in the file's order, and this run shuffles them."),
        N_("Turn shuffling off here to compare."),
        _in_file_order,
    ),
    _convention(
        "penalty-over-n",
        "strength",
        N_("Your λ counts as λ/{s.rows} does here, as alpha does in scikit-learn's Ridge."),
        _SAME_PENALTY,
        partial(_penalty_times, lambda rows: 1 / rows),
    ),
    _convention(
        "penalty-over-2n",
        "strength",
        N_("Your penalty is divided by 2{s.rows}, as in Andrew Ng's course."),
        _SAME_PENALTY,
        partial(_penalty_times, lambda rows: 1 / (2 * rows)),
    ),
    _convention(
        "penalty-times-n",
        "strength",
        N_("Your λ counts as {s.rows} times λ does here."),
        _SAME_PENALTY,
        partial(_penalty_times, float),
    ),
    _convention(
        "half-penalty",
        "strength",
        N_("Your penalty is halved, so its gradient has no 2, as with PyTorch's weight_decay."),
        _SAME_PENALTY,
        partial(_penalty_times, lambda rows: 0.5),
    ),
    _convention(
        "averaged-momentum",
        "rule",
        N_("Your momentum multiplies the gradient by 1 − β, as in Andrew Ng's course."),
        N_("Multiply {s.rate} here by 1 − β to get the same path."),
        _averaged_momentum,
    ),
    _convention(
        "rate-in-velocity",
        "rule",
        N_("Your rate is inside the velocity, as in Keras. That shows once the rate changes."),
        _LIKE_PYTORCH,
        _velocity,
    ),
    _convention(
        "epsilon-in-root",
        "rule",
        N_("Your ε is inside the square root."),
        _LIKE_PYTORCH,
        partial(_with_rule, _IN_ROOT),
    ),
    _convention(
        "keras-rmsprop",
        "rule",
        N_("Your RMSprop is that of Keras: ε is inside the square root, and by default ρ is 0.9."),
        _LIKE_PYTORCH,
        partial(_as_keras, {"rmsprop": variants.rmsprop_in_root}),
    ),
    _convention(
        "adagrad-from-0.1",
        "rule",
        N_("Your Adagrad begins its sum at 0.1, as in Keras and TensorFlow."),
        _LIKE_PYTORCH,
        partial(_as_keras, {"adagrad": variants.adagrad_from_a_tenth}),
    ),
    _convention(
        "epsilon-before-correction",
        "rule",
        N_("Your Adam adds ε before the bias correction, as in Keras and TensorFlow."),
        _LIKE_PYTORCH,
        partial(_as_keras, {"adam": variants.adam_corrected_last}),
    ),
    _convention(
        "quarter-power",
        "rule",
        N_("Your rate falls as t^−0.25, as in scikit-learn's SGDRegressor."),
        N_('Pass learning_rate="constant" to keep it steady.'),
        _quarter_power,
    ),
    _convention(
        "sgd-regressor",
        "rule",
        N_("This is scikit-learn's SGDRegressor: a step per row, half the square, and a rate that falls as t^−0.25."),
        N_('Pass learning_rate="constant" to keep it steady.'),
        _sgd_regressor,
    ),
)
