"""The controls for the chosen run, each as a row in a table."""

from functools import partial

import numpy as np

from gd_explorer.base.formatting import round_down
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS, SCHEDULES
from gd_explorer.scene.mismatches import lacks_curvature
from gd_explorer.scene.schema import SCALINGS
from gd_explorer.scene.stretches import is_branched
from gd_explorer.ui.controls.control import (
    Control,
    choice,
    edited_settings,
    has_rows,
    numbers_field,
    setting_control,
    whole_field,
)
from gd_explorer.ui.controls.run_changes import PLAIN, STOCHASTIC, method_of, with_method
from gd_explorer.ui.widgets.fields import Choice, TextField, parse_number, parse_whole
from gd_explorer.ui.widgets.sliders import CountSlider, LinearSlider, LogSlider


def _rate_span(solution: Solution) -> tuple[float, float]:
    limit = solution.run.rate_limit or solution.run.settling_limit
    return (limit / 2000, limit * 3) if limit and limit < 1e90 else (1e-4, 100.0)


def _rate_mark(solution: Solution) -> float | None:
    return solution.run.rate_limit if "limit" in solution.scene.view.layers else None


def _start_w(solution: Solution) -> tuple[float, ...]:
    return solution.objective.start_at(solution.objective.point(solution.scene.run.start)).w


def _start_span(solution: Solution, index: int) -> tuple[float, float]:
    """Round zero and not round the minimum, which a task may ask for."""
    objective = solution.objective
    if objective.formula:
        return objective.formula.box[index]
    best = np.abs(objective.optimum)
    reach = round_down(3 * float(max(best[index], 0.1 * best.max())) or 1.0)
    return -reach, reach


def _has_intercept(solution: Solution) -> bool:
    return _has_rule(solution) and solution.objective.has_intercept


def _has_rule(solution: Solution) -> bool:
    """Whether the run is made by an optimizer, and is not a path of the user's own."""
    return solution.scene.run.path is None


def _edits_from_start(solution: Solution) -> bool:
    """Whether the controls edit the run from step 0. In a branch, another start or scaling would not keep the path."""
    return _has_rule(solution) and not is_branched(solution.scene.run)


def _steps_through_rows(solution: Solution) -> bool:
    return _has_rule(solution) and has_rows(solution)


def _has_rate(solution: Solution) -> bool:
    return edited_settings(solution).has_rate


def _methods(solution: Solution) -> dict[str, str]:
    methods = {PLAIN: _(OPTIMIZERS[PLAIN].title)}
    if solution.objective.rows > 1:
        methods[STOCHASTIC] = _("Stochastic descent")
    return methods | {name: _(optimizer.title) for name, optimizer in OPTIMIZERS.items() if _is_offered(solution, name)}


def _is_offered(solution: Solution, name: str) -> bool:
    """Without an L1 penalty, the proximal step is only plain descent."""
    scene = solution.scene
    if OPTIMIZERS[name].is_proximal:
        return bool(scene.model.l1) or edited_settings(solution).optimizer == name
    return not lacks_curvature(scene.model, name)


RATE = Control(
    "run.learning_rate",
    N_("Learning rate {s.rate}"),
    N_("The size of each step. Below the red mark, descent is stable"),
    applies=_has_rate,
    slider=lambda: LogSlider(_rate_span, _rate_mark),
)
OPTIMIZER = Control(
    "run.optimizer",
    N_("Optimizer"),
    N_("The rule that turns a gradient into a step"),
    field=lambda: Choice(_methods, folded=[name for name, optimizer in OPTIMIZERS.items() if not optimizer.common]),
    applies=_has_rule,
    get=method_of,
    put=with_method,
)
SCALING = Control(
    "run.scaling",
    N_("Scaling"),
    N_("Changes the path, never the answer"),
    field=choice(SCALINGS),
    applies=lambda solution: _edits_from_start(solution) and has_rows(solution),
)

# The rest of a run's controls.
RUN = (
    Control(
        "run.name",
        N_("Name"),
        N_("What this run is called in the plots"),
        field=partial(TextField, str, N_("automatic"), ""),
        applies=lambda solution: len(solution.runs) > 1 or solution.scene.run.name,
    ),
    *(setting_control("run", setting) for setting in OPTIMIZER_SETTINGS.values()),
    Control(
        "run.schedule",
        N_("Decay"),
        N_("How the rate changes from step to step"),
        field=choice({name: schedule.title for name, schedule in SCHEDULES.items()}),
        applies=_has_rate,
        more=True,
    ),
    *(setting_control("run", setting) for setting in SCHEDULE_SETTINGS.values()),
    Control(
        "run.warmup",
        N_("Warm-up steps"),
        N_("The rate climbs to its full size over this many steps"),
        field=partial(TextField, parse_whole, N_("none"), 0),
        applies=_has_rate,
        more=True,
    ),
    Control(
        "run.batch_size",
        N_("Batch size"),
        N_("How many rows each step looks at"),
        field=partial(TextField, parse_whole, N_("all rows"), 0),
        applies=_steps_through_rows,
        slider=lambda: CountSlider(lambda solution: (1, solution.objective.rows), zero_is_all=True),
        more=True,
    ),
    Control(
        "run.shuffle",
        N_("Shuffle the rows"),
        N_("Off: the batches take the rows in their order, as textbook examples do"),
        field=None,
        applies=lambda solution: solution.run.batches,
        more=True,
    ),
    Control(
        "run.seed",
        N_("Shuffle seed"),
        N_("Decides the order of the mini-batches"),
        field=whole_field,
        applies=lambda solution: solution.run.batches and edited_settings(solution).shuffle,
        more=True,
    ),
    Control(
        "run.start.w",
        N_("Start {s.weight}"),
        N_("The weights at step 0, in the data's units"),
        field=numbers_field,
        applies=lambda solution: _edits_from_start(solution) and solution.objective.weights,
        slider=lambda: LinearSlider(partial(_start_span, index=0)),
        more=True,
        get=_start_w,
    ),
    Control(
        "run.start.b",
        N_("Start {s.intercept}"),
        N_("The intercept at step 0"),
        applies=lambda solution: _edits_from_start(solution) and _has_intercept(solution),
        slider=lambda: LinearSlider(partial(_start_span, index=-1)),
        more=True,
    ),
    Control(
        "run.max_steps",
        N_("Most steps"),
        N_("The run ends here at the latest"),
        field=whole_field,
        applies=_has_rule,
        more=True,
    ),
    Control(
        "run.tolerance",
        N_("Tolerance"),
        N_("Stop once a step changes the loss by less than this. Empty: stop at the minimum. 0: never stop early"),
        field=partial(TextField, parse_number, N_("at the minimum")),
        applies=_has_rule,
        more=True,
    ),
    Control(
        "run.intercept_rate_factor",
        N_("Rate factor for {s.intercept}"),
        N_("The intercept's rate is {s.rate} times this"),
        applies=lambda solution: _has_intercept(solution) and _has_rate(solution),
        more=True,
    ),
)
