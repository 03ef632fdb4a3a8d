"""One run, walked to its end. Only the path and the loss are kept; the rest of a step is replayed when asked for."""

from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine import loop
from gd_explorer.engine.batches import batches
from gd_explorer.engine.dataset import Array
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.objective import Objective
from gd_explorer.engine.regression import Bowl, Regression, loss_weight
from gd_explorer.engine.verdict import Judgement, judge
from gd_explorer.rules.landscapes import stretched_bowl
from gd_explorer.rules.optimizers import OPTIMIZERS, SETTINGS
from gd_explorer.rules.schedules import SCHEDULES, warm_up
from gd_explorer.scene.schema import Run

_CHUNK_WORK = 2_000_000  # multiplications between two looks at `progress`: a few milliseconds
_NO_MATRIX, _NO_ORDER, _NO_TRACE = np.zeros((0, 0)), np.zeros(0, np.int32), np.zeros((0, 0, 0))
_NO_MEMORIES = np.zeros((0, 0), loop.MEMORY_TYPE)

# Once a block this large has been freed, glibc keeps smaller ones for reuse. Otherwise every solve asks the system
# for its arrays anew, and filling fresh pages takes as long as the arithmetic.
np.empty(1_000_000)


@dataclass(frozen=True)
class Updates:
    """Consecutive updates, in the run's own coordinates. after = before − effective_rate · direction."""

    rate: Array  # (updates,), from the schedule
    gradient: Array  # (updates, parameters), of the batch if there is one
    effective_rate: Array
    direction: Array
    memory: Any  # (updates + 1, parameters) records: before the first update, then after each
    after: Array


class Trajectory:
    """`z` is the path in the run's own coordinates; `w`, `b` and `theta` are in the data's units."""

    def __init__(self, objective: Objective, spec: Run, progress: Progress = unwatched) -> None:
        self.objective, self.spec = objective, spec
        self.surface = objective.surface(spec.scaling)
        self.optimizer = OPTIMIZERS[spec.optimizer]
        rows = objective.rows if isinstance(objective, Regression) else 0
        self.batches = batches(rows, spec.batch_size, spec.seed) if 0 < spec.batch_size < rows else None
        self._settings = np.array([tuple(spec.settings.get(key, 0) for key in SETTINGS)], loop.SETTINGS_TYPE)

        z, excess = np.empty((spec.max_steps + 1, objective.parameters)), np.empty(spec.max_steps + 1)
        self._checkpoints = np.zeros((spec.max_steps // loop.CHECKPOINT + 1, objective.parameters), loop.MEMORY_TYPE)
        z[0] = self.surface.from_data(objective.point(spec.start))
        memory = np.zeros(objective.parameters, loop.MEMORY_TYPE)
        self.steps, self.ending = self._walk(self._job(z[0], stops=True), 0, z, excess, memory, progress)
        if self.steps < 0:
            raise InputError(_("The start is so far out that its loss overflows. Start nearer to zero."))
        if self.steps < spec.max_steps:  # copies, so that the unused room is freed
            z, excess = z[: self.steps + 1].copy(), excess[: self.steps + 1].copy()
        self.z, self.excess = z, excess

    @cached_property
    def theta(self) -> Array:
        """(steps + 1, parameters)"""
        if self.spec.scaling == "none":
            return self.z
        theta = self.surface.to_data(self.z)
        theta[0] = self.objective.point(
            self.spec.start
        )  # as it was typed, with no rounding from the way there and back
        return theta

    @property
    def w(self) -> Array:
        return self.objective.w_and_b(self.theta)[0]

    @property
    def b(self) -> Array:
        return self.objective.w_and_b(self.theta)[1]

    @cached_property
    def loss(self) -> Array:
        return self.surface.best_loss + self.excess

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self)

    @property
    def verdict(self) -> str:
        return self.judgement.verdict

    @property
    def explanation(self) -> str:
        return self.judgement.sentence()

    @cached_property
    def stable_below(self) -> float:
        """The rate under which plain full-batch descent converges; on a landscape, to the nearest minimum."""
        if isinstance(self.surface, Bowl):
            factors = np.ones(self.objective.parameters)
            factors[-1] = np.sqrt(self.intercept_factor)
            steepest = 2 * np.linalg.norm(self.surface.factor * factors, 2) ** 2 if len(self.surface.factor) else 0
        else:
            assert isinstance(self.objective, FormulaObjective)
            nearest = np.abs(self.objective.minima - self.z[0]).sum(axis=1).argmin()
            steepest = self.surface.curvatures(self.objective.minima[nearest])[0][0]
        return float(2 / steepest) if steepest else np.inf

    @property
    def rate_limit(self) -> float | None:
        """`stable_below` for this run's own optimizer, or None if it has no such limit."""
        stability = self.optimizer.stability
        return self.stable_below * stability(self.spec.settings) if stability else None

    def clamp(self, step: int) -> int:
        return min(step, self.steps)

    def epochs(self, steps: Any) -> Any:
        return self.batches.epochs(steps) if self.batches else steps

    def fit(self, step: Any) -> Array:
        """Coefficients for the Regression's `predict`, `mse` and `r2`, at a step, a slice or an array of steps."""
        assert isinstance(self.surface, Bowl)
        return self.surface.fit(self.z[step])

    def data_gradient(self, step: Any) -> Array:
        """The gradient over all rows, in the data's units."""
        with np.errstate(all="ignore"):
            return self.surface.gradient(self.z[step]) @ self.surface.z_from_data

    def rates(self, first: int, count: int) -> Array:
        spec, t = self.spec, np.arange(first, first + count)
        s = SimpleNamespace(**spec.settings, max_steps=max(spec.max_steps, 1), warmup=spec.warmup)
        rates = np.full(count, spec.learning_rate)
        rates *= SCHEDULES[spec.schedule].factor(t, s)
        return rates * warm_up(t, s) if spec.warmup else rates

    def updates(self, first: int, count: int = 1) -> Updates:
        """The updates that leave steps first, first + 1, … up to and including the last step, by the same loop."""
        count = min(count, self.steps + 1 - first)
        # The loop saves memory as it leaves a step, so the last step may have no copy of its own.
        begin = min(first, max(self.steps - 1, 0)) // loop.CHECKPOINT * loop.CHECKPOINT
        begin = begin if self.optimizer.memory else first  # with nothing to remember, any step will do
        length, p = first + count - begin, self.objective.parameters
        z, trace = np.full((length + 1, p), self.z[begin]), np.zeros((length, 3, p))
        memories = np.zeros((length + 1, p), loop.MEMORY_TYPE)
        memories[0] = self._checkpoints[begin // loop.CHECKPOINT]
        job = self._job(z[0], stops=False)
        self._walk(job, begin, z, np.empty(length + 1), memories[0].copy(), unwatched, trace, memories[1:])
        skip = first - begin
        gradient, effective_rate, direction = trace[skip:].transpose(1, 0, 2)
        return Updates(self.rates(first, count), gradient, effective_rate, direction, memories[skip:], z[skip + 1 :])

    @property
    def intercept_factor(self) -> float:
        """On the last parameter's rate."""
        return self.spec.intercept_rate_factor if self.objective.has_intercept else 1.0

    def _job(self, start: Array, stops: bool) -> Any:
        objective, tolerance = self.objective, self.spec.tolerance if stops else 0.0
        arrived, level, loss = -1.0, -1.0, objective.model.loss if isinstance(objective, Regression) else "sse"
        if tolerance is None and isinstance(objective, Regression):
            arrived = 1e-12 * (objective.spread or float(self.surface.excess(start))) + objective.rounding
        elif tolerance is None:
            level = 1e-14
        size = self.batches.size if self.batches else 0
        stopping = (objective.best_loss, arrived, level, tolerance or 0.0)
        return np.array([(*stopping, self.intercept_factor, size, loss_weight(loss, 1), loss != "sse")], loop.JOB_TYPE)

    def _walk(
        self,
        job: Any,
        first: int,
        z: Array,
        excess: Array,
        memory: Any,
        progress: Progress,
        trace: Array = _NO_TRACE,
        memories: Any = _NO_MEMORIES,
    ) -> tuple[int, int]:
        """Fill z from z[0], which is step `first`. Returns the last row that counts, and why it is the last."""
        surface, mini, total = self.surface, self.batches, len(z) - 1
        height = surface.formula.height if isinstance(surface, FormulaObjective) else stretched_bowl
        table = surface.table if isinstance(surface, Bowl) else _NO_MATRIX
        samples = penalty = _NO_MATRIX
        if mini and isinstance(surface, Bowl):
            samples, penalty = surface.samples, surface.penalty_hessian
        descend, rule = loop.compiled_loop(z.shape[1]), loop.compiled_rule(self.optimizer.rule)
        fixed = rule, self._settings, loop.compiled_height(height), table, job, samples, penalty
        checkpoints = _NO_MEMORIES if len(trace) else self._checkpoints
        longest = max(1, _CHUNK_WORK // (z.shape[1] * (z.shape[1] + 8 + (mini.size if mini else 0))))
        done, order, cursor = 0, _NO_ORDER, 0
        rates, steady = np.zeros(0), self.spec.schedule == "constant" and not self.spec.warmup
        while True:
            count = min(total - done, longest, 32_768)
            if mini:
                block, within = divmod(first + done, mini.per_block)
                epoch, batch = divmod(within, mini.per_epoch)
                count = min(count, mini.per_block - within)
                order, cursor = mini.block(block), epoch * mini.rows + batch * mini.size
            rates = rates[:count] if steady and count <= len(rates) else self.rates(first + done, count)
            unfilled = z[done:], excess[done:], trace[done:], memories[done:]
            last, ending = descend(*fixed, order, cursor, rates, memory, checkpoints, first + done, *unfilled)
            done += last
            if ending != loop.RUNNING or done == total:
                return done, ending
            progress(done / total)
