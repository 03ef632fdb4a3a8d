"""Descent in numpy, for the programs that the engine's loop cannot imitate."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import inputs_of, with_rows
from gd_explorer.engine.runs.walker import VariantWalker, batches_of, intercept_factor_of, rates_of
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.schema import Run
from gd_explorer.teaching.homework.programs import StudentProgram

_ROWS_PER_STEP = 2000  # that cost as much as a step in Python does by itself
_WORTH_COMPILING = 30_000  # steps


class OwnLoop:
    """Makes one update after another, from whatever points it is given, and keeps the rule's memory."""

    def __init__(self, program: StudentProgram, objective: Objective, run: Run, steps: int) -> None:
        self._program = program
        self._surface = objective.surface(run.scaling)
        self._regression = with_rows(objective)
        self._batches = batches_of(objective, run)
        self._optimizer = OPTIMIZERS[run.optimizer]
        self._settings = SimpleNamespace(**run.settings)
        self._rates = (rates_of(run, 0, steps) / np.arange(1, steps + 1) ** program.rate_power).tolist()
        size = objective.parameters
        self._factors = [1.0] * (size - 1) + [intercept_factor_of(objective, run)]
        self._memories = [SimpleNamespace(t=0, **dict.fromkeys(self._optimizer.memory, 0.0)) for _index in range(size)]
        self._kept = np.zeros(size)
        weights = list(range(size - 1))
        orders = {"w-then-b": [weights, [size - 1]], "b-then-w": [[size - 1], weights], "": [list(range(size))]}
        self._groups = orders.get(program.turns) or [[index] for index in (size - 1, *weights)]
        self.uses_rows = bool(self._batches or program.lacks_x)
        if self._regression and self.uses_rows:
            self._inputs = inputs_of(self._regression.factored, self._surface)
            self._penalty = self._regression.penalty_hessian(self._surface)

    def after(self, z: Array, step: int) -> Array:
        """Where the update that leaves this step goes from z."""
        z = z.copy()
        for group in self._groups:
            gradient = self._gradient(z, step)
            for index in group:
                g = float(gradient[index])
                if self._program.keeps_gradient:
                    self._kept[index] += g
                    g = float(self._kept[index])
                rate = self._rates[step] * self._factors[index]
                z[index] -= self._change(float(z[index]), g, rate, self._memories[index])
        return np.trunc(z) if self._program.truncates else z

    def _change(self, value: float, g: float, rate: float, memory: SimpleNamespace) -> float:
        memory.t += 1
        if self._program.own_rule:
            return self._program.own_rule(g, rate, memory, self._settings)
        rule: Any = self._optimizer.rule
        seen = (value, g) if self._optimizer.sees_own_value else (g,)
        gain, direction = rule(*seen, memory, self._settings)
        return float(rate * gain * direction)

    def _gradient(self, z: Array, step: int) -> Array:
        regression = self._regression
        if not (regression and self.uses_rows):
            return self._surface.gradient(z)
        rows = self._batches.at(step) if self._batches else slice(None)
        inputs = self._inputs[rows]
        y = regression.dataset.y[rows]
        residuals = inputs @ z + regression.fixed_b - y
        loss = regression.loss
        if loss.squares:
            slopes = 2 * loss.squares * residuals
        else:
            slopes = loss.on_rows(loss.slope, residuals, y, regression.model.settings)
        gradient = np.full(len(z), slopes.sum()) if self._program.lacks_x else slopes @ inputs
        gradient *= loss.share(len(y))
        return np.asarray(gradient if self._penalty is None else gradient + self._penalty @ z)


def own_path(
    program: StudentProgram, objective: Objective, run: Run, steps: int, patience: int, progress: Progress
) -> Array:
    """The program's points in the run's coordinates. Unless there is a shortcut, `patience` bounds the steps."""
    start = objective.surface(run.scaling).from_data(objective.point(run.start))
    is_steady = program.is_plain and run.has_steady_rate and not program.keeps_gradient and not program.rate_power
    with np.errstate(all="ignore"):
        if is_steady and objective.is_quadratic and not program.truncates:
            return _by_doubling(OwnLoop(program, objective, run, 1), start, steps)
        is_cheap = objective.is_quadratic and not program.lacks_x
        rows = 0 if is_cheap else run.batch_size or objective.rows
        count = min(steps, max(patience // (1 + rows // _ROWS_PER_STEP), 3))
        path = np.empty((steps + 1, len(start)))
        path[0] = start
        suits_engine = not (program.turns or program.keeps_gradient or program.lacks_x or program.truncates)
        if suits_engine and (count > _WORTH_COMPILING or not program.own_rule):
            walker = VariantWalker(objective, run, program.own_rule, program.rate_power)
            last, _reason = walker.walk(path[: count + 1], np.empty(count + 1), may_stop=False, progress=progress)
            return path[: max(last, 0) + 1]
        loop = OwnLoop(program, objective, run, count)
        for step in range(count):
            if step % 100 == 0:
                progress(step / count)
            path[step + 1] = loop.after(path[step], step)
            if not np.abs(path[step + 1]).max() < 1e120:
                return path[: step + 2]
            if is_steady and (path[step + 1] == path[step]).all():  # and so it stays
                path[step + 1 :] = path[step]
                return path
    return path[: count + 1]


def _by_doubling(loop: OwnLoop, start: Array, steps: int) -> Array:
    """The gradient of least squares is affine, so a step is a matrix on (z, 1), and many steps are its power."""
    size = len(start)
    offset = loop.after(np.zeros(size), 0)
    reach = 2.0**40  # so far out that the offset takes no digits from the matrix
    power = np.eye(size + 1)
    power[:-1, :-1] = [(loop.after(reach * unit, 0) - offset) / reach for unit in np.eye(size)]
    power[-1, :-1] = offset
    path = np.ones((steps + 1, size + 1))
    path[0, :-1] = start
    known = 1
    while known <= steps:
        count = min(known, steps + 1 - known)
        path[known : known + count] = path[:count] @ power
        power = power @ power
        known += count
    return path[:, :-1]
