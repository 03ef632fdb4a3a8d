"""The path of a program that no run's settings can imitate."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.quirky_walker import Quirks, QuirkyWalker
from gd_explorer.scene.schema import Run
from gd_explorer.teaching.homework.programs import StudentProgram

_ROWS_PER_STEP = 2000  # that use up one more step of the patience


def own_path(
    program: StudentProgram, objective: Objective, run: Run, steps: int, patience: int, progress: Progress
) -> Array:
    """The program's points in the run's coordinates. `patience` bounds the steps, but of plain least squares."""
    is_steady = program.is_plain and run.has_steady_rate and not program.truncates
    if not (is_steady and objective.is_quadratic):
        rows = 0 if objective.is_quadratic else run.batch_size or objective.rows
        steps = min(steps, max(patience // (1 + rows // _ROWS_PER_STEP), 3))
    path = np.empty((steps + 1, objective.parameters))
    path[0] = objective.surface(run.scaling).from_data(objective.point(run.start))
    quirks = Quirks(
        rule=program.own_rule,
        rate_power=program.rate_power,
        turns=_groups(program.turns, objective.parameters),
        keeps_gradient=program.keeps_gradient,
        lacks_x=program.lacks_x,
        truncates=program.truncates,
    )
    walker = QuirkyWalker(objective, run, quirks)
    with np.errstate(all="ignore"):
        last, _reason = walker.walk(path, np.empty(steps + 1), may_stop=False, progress=progress)
    return path[: max(last, 0) + 1]


def _groups(turns: str, size: int) -> list[list[int]]:
    """The parameters that move together, in the order of their turns."""
    weights = list(range(size - 1))
    last = [size - 1]
    orders = {"w-then-b": [weights, last], "b-then-w": [last, weights], "": [weights + last]}
    return orders.get(turns) or [last, *([index] for index in weights)]
