"""What a student's program would print, found by having the engine make the same slips."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import FAR, starting_height, verdict_of
from gd_explorer.scene.schema import Run
from gd_explorer.teaching.homework.slips import StudentProgram

_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Printout:
    """A program's parameters as it prints them."""

    first_step: int
    points: Array  # (steps, parameters), from `first_step` on
    minimum: Array | None  # where it ends if it converges, if that is one known place

    def at(self, step: int) -> Array | None:
        index = step - self.first_step
        return self.points[index] if 0 <= index < len(self.points) else None


def printout_of(program: StudentProgram, solution: Solution, steps: int, whole: bool, progress: Progress) -> Printout:
    """A printout of `steps`, the step on either side and, with `whole`, the full run. Raises InputError."""
    objective, run = _as_run(program, solution, progress)
    if run.schedule == "cosine":  # its rates depend on max_steps
        length = max(run.max_steps, steps)
    else:
        length = max(run.max_steps, steps + 1) if whole else steps + 1
    run = structs.replace(run, max_steps=length)

    if program.turns:
        unmoved = descend(objective, structs.replace(run, tolerance=np.inf))
        first_step = max(steps - 1, 0)
        z = _in_turn(unmoved, program.turns, first_step, progress)
    else:
        first_step = 0
        z = descend(objective, run, progress).z

    surface = objective.surface(run.scaling)
    minimum = surface.optimum
    if not program.reports_scaled:
        printed = solution.objective.surface(program.run.scaling) if program.penalizes_b else surface
        z = printed.to_data(z)
        minimum = printed.to_data(minimum)
    return Printout(first_step, z, minimum if objective.has_minimum else None)


def diverges(program: StudentProgram, solution: Solution, progress: Progress) -> bool:
    """Whether it does when it is left to run for the run's full length."""
    objective, run = _as_run(program, solution, progress)
    if not program.turns:
        return verdict_of(descend(objective, run, progress)) == "diverged"
    unmoved = descend(objective, structs.replace(run, tolerance=np.inf))
    end = _in_turn(unmoved, program.turns, run.max_steps, progress)[0]
    with np.errstate(all="ignore"):
        return not unmoved.surface.excess(end) / FAR <= starting_height(unmoved)  # NaN, once it overflows


def _as_run(program: StudentProgram, solution: Solution, progress: Progress) -> tuple[Objective, Run]:
    """What the engine must descend, and how, to do as the program does."""
    objective = _objective_of(program, solution, progress)
    run = program.run
    start = solution.objective.point(run.start)
    units = solution.objective.surface(run.scaling)
    if program.reports_scaled:  # so its start is in scaled units too
        start = start if program.penalizes_b else units.to_data(start)
    elif program.penalizes_b:
        start = units.from_data(start)
    if program.penalizes_b:  # its objective has the scaling built in
        run = structs.replace(run, scaling="none")
    return objective, structs.replace(run, start=objective.start_at(start))


def _objective_of(program: StudentProgram, solution: Solution, progress: Progress) -> Objective:
    own = solution.regression
    if not own:
        return solution.objective
    if not program.own_scaling and not program.penalizes_b:
        return own if program.model == own.model else regression_of(own.dataset, program.model, progress, own)
    x = _scaled_features(program, own)
    model = structs.replace(program.model, degree=min(own.weights, 1))
    if program.penalizes_b:  # the intercept as one more weight, on a feature that is always 1
        x = np.column_stack([x, np.ones(own.rows)])
        model = structs.replace(model, degree=1, penalize="weights", fixed_b=0.0)
    elif not own.weights:
        x = own.dataset.x
    rows = replace(own.dataset, x=x, test_x=x[:0], test_y=own.dataset.y[:0], uncoded=None)
    return regression_of(rows, model, progress)


def _scaled_features(program: StudentProgram, objective: Regression) -> Array:
    basis = objective.basis
    x = features(objective.dataset.x, objective.model.degree)
    sample_std = basis.std * np.sqrt(objective.rows / max(objective.rows - 1, 1))
    shifts_and_sizes = {
        "unit-range": (basis.low, basis.high - basis.low),
        "sample": (basis.mean, sample_std),
        "standardize": (basis.mean, basis.std),
    }
    scaling = program.own_scaling or program.run.scaling
    if scaling == "none":
        return x
    shift, size = shifts_and_sizes[scaling]
    return np.asarray((x - shift) / np.where(basis.constant, 1, size))


def _in_turn(run: Trajectory, turns: str, first: int, progress: Progress) -> Array:
    """Steps first to first + 2 when each parameter's gradient already sees the moves before it.

    The gradient of least squares is affine, so a step is a matrix on (z, 1), and many steps are a product.
    """
    size = run.objective.parameters
    origin = np.zeros(size)
    gradient = np.column_stack([run.surface.hessian(origin), run.surface.gradient(origin)])
    gradient[-1] *= run.intercept_factor
    w = list(range(size - 1))
    b = [size - 1]
    groups = {"w-then-b": [w, b], "b-then-w": [b, w], "one-by-one": [[j] for j in b + w]}[turns]

    def advance(point: Array, step: int, count: int) -> Array:
        rates = run.rates(step, count)[:, None, None]
        maps = np.tile(np.eye(size + 1), (count, 1, 1))
        for group in groups:
            maps[:, group] -= rates * (gradient[group] @ maps)
        while len(maps) > 1:
            paired = len(maps) // 2 * 2
            maps = np.concatenate([maps[1:paired:2] @ maps[:paired:2], maps[paired:]])
        return np.asarray(maps[0] @ point)

    point = np.append(run.z[0], 1.0)
    chunk = max(1, _CELLS_AT_ONCE // (size + 1) ** 2)
    with np.errstate(all="ignore"):
        for step in range(0, first, chunk):
            progress(step / first)
            point = advance(point, step, min(chunk, first - step))
        second = advance(point, first, 1)
        third = advance(second, first + 1, 1)
    return np.array([point, second, third])[:, :-1]
