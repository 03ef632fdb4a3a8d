"""How many steps the limits leave to a scene's runs."""

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.walker import step_work, work_per_step
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.schema import Run, Scene
from gd_explorer.scene.stretches import all_stretches
from gd_explorer.scene.terms import term_count


def check_work(objective: Objective, runs: tuple[Run, ...]) -> None:
    """Refuse runs that together would take more arithmetic than the limits allow."""
    batch_rows = sum(run.most_steps * _batch_rows(objective, run) for run in runs)
    if batch_rows * objective.parameters > limits.BATCH_WORK:
        message = _("max_steps × batch_size × parameters, over all runs, may be at most {limit:,}.")
        raise InputError(message.format(limit=limits.BATCH_WORK), key="run.max_steps")


def check_row_work(scene: Scene, dataset: Dataset) -> None:
    """Refuse runs that would visit these rows too often. It needs no objective, whose optimum takes long to find."""
    model = scene.model
    if LOSSES[model.loss].squares:
        return
    rows = len(dataset.y)
    parameters = term_count(dataset.x.shape[1], model.degree) + model.has_intercept
    work = 0
    for run in scene.runs:
        specs = (spec for _step, spec in all_stretches(run))
        costs = (step_work(spec, rows, parameters, rows * parameters, is_quadratic=False) for spec in specs)
        work += run.most_steps * max(costs)
    if work > limits.ROW_WORK:
        most = sum(run.most_steps for run in scene.runs) * limits.ROW_WORK // work
        message = _("This loss visits all {rows:,} rows at every step, so max_steps may be at most {most:,} in all.")
        raise InputError(message.format(rows=rows, most=most), key="run.max_steps")


def _batch_rows(objective: Objective, run: Run) -> int:
    """The rows in the run's largest mini-batch."""
    return max(spec.batch_size if spec.batch_size < objective.rows else 0 for _step, spec in all_stretches(run))


def _step_work(objective: Objective, run: Run) -> int:
    """The multiplications in the run's costliest step."""
    return max(work_per_step(objective, spec) for _step, spec in all_stretches(run))


def allowed_steps(objective: Objective, runs: list[Run]) -> list[int]:
    """The largest max_steps for each run that keeps all of them within the limits."""
    costs_by_limit = [(limits.RECORDED, [objective.weights + 1 for _run in runs])]
    batch_sizes = [_batch_rows(objective, run) for run in runs]
    costs_by_limit.append((limits.BATCH_WORK, [size * objective.parameters for size in batch_sizes]))
    if objective.rows and not objective.is_squared_error:
        costs_by_limit.append((limits.ROW_WORK, [_step_work(objective, run) for run in runs]))
    allowed = [limits.STEPS for _run in runs]
    for limit, costs in costs_by_limit:
        spare = limit - sum(run.most_steps * cost for run, cost in zip(runs, costs, strict=True))
        for index, (run, cost) in enumerate(zip(runs, costs, strict=True)):
            if cost:
                allowed[index] = min(allowed[index], run.most_steps + spare // cost)
    return allowed
