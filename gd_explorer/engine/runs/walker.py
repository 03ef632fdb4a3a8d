"""One run's settings, made ready for the compiled loop. It walks a path, and replays any part of it in full."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.compiled.kernel import Kernel
from gd_explorer.engine.compiled.l1 import compiled_shrink
from gd_explorer.engine.compiled.updates import compiled_rule
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs import loop
from gd_explorer.engine.runs.batches import Batches, Blocks, batches
from gd_explorer.engine.runs.resumed_batches import ResumedBatches
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES, warm_up
from gd_explorer.scene.schema import Run

_CHUNK_WORK = 2_000_000  # multiplications between two looks at `progress`: a few milliseconds
_LONGEST_CHUNK = 32_768  # steps
_WIDEST_SPACING = 256  # steps between checkpoints
_SLOPES_IN_BOWL = 8  # that a search along a ray asks for
_SLOPES_ELSEWHERE = 40
_NO_MATRIX = np.zeros((0, 0))
_NO_ORDER = np.zeros(0, np.int32)
_NEVER = -np.inf  # as a bound


@dataclass(frozen=True)
class Updates:
    """Consecutive updates, in the run's own coordinates. after = before − effective_rate · direction."""

    rate: Array  # (updates,), from the schedule
    gradient: Array  # (updates, parameters), of the batch if there is one
    effective_rate: Array
    direction: Array
    after: Array
    memory_before: dict[str, Array]  # each field of the optimizer's memory, as (updates, parameters)
    memory_after: dict[str, Array]


def batches_of(objective: Objective, spec: Run) -> Batches | None:
    """The run's mini-batches, or None when every step uses all rows."""
    if 0 < spec.batch_size < objective.rows:
        return batches(objective.rows, spec.batch_size, spec.seed if spec.shuffle else None)
    return None


def kernel_of(objective: Objective, spec: Run) -> Kernel:
    """The objective as the compiled loop sees it in this run."""
    surface = objective.surface(spec.scaling)
    is_batched = 0 < spec.batch_size < objective.rows
    return surface.proximal_kernel(is_batched) if OPTIMIZERS[spec.optimizer].is_proximal else surface.kernel(is_batched)


def rates_of(spec: Run, first: int, count: int) -> Array:
    """The scheduled rates of the updates that leave steps first, first + 1, …"""
    rates = np.full(count, spec.learning_rate if spec.has_rate else 1.0)
    if spec.has_steady_rate:
        return rates
    t = np.arange(first, first + count)
    settings = SimpleNamespace(**spec.settings, max_steps=max(spec.max_steps, 1), warmup=spec.warmup)
    rates *= SCHEDULES[spec.schedule].factor(t, settings)
    if spec.warmup:
        rates *= warm_up(t, settings)
    return rates


def intercept_factor_of(objective: Objective, spec: Run) -> float:
    """The factor on the last parameter's rate."""
    return spec.intercept_rate_factor if objective.has_intercept and spec.has_rate else 1.0


def shrinks(objective: Objective, spec: Run) -> bool:
    """Whether each of the run's steps ends with soft-thresholding."""
    return OPTIMIZERS[spec.optimizer].is_proximal and objective.surface(spec.scaling).l1_costs is not None


class Walker:
    """Walks a run from `first_step` on. After a walker with the same optimizer, it keeps that one's memory."""

    def __init__(self, objective: Objective, spec: Run, first_step: int = 0, before: "Walker | None" = None) -> None:
        self.spec = spec
        self.first_step = first_step
        self._objective = objective
        self._surface = objective.surface(spec.scaling)
        self._optimizer = OPTIMIZERS[spec.optimizer]
        self._batches = batches_of(objective, spec)
        self._drawn: int = before._drawn_by(first_step) if before else 0  # rows, by the batches of earlier steps
        self._lead = 0  # steps by which the batches are ahead of where they would be with no change
        if before and self._batches:
            self._batches = ResumedBatches(self._batches, first_step, self._drawn)
            self._lead = self._batches.lead
        self._first_excess: float | None = before._first_excess if before else None  # of the whole run
        self._fields = ("t", *self._optimizer.memory)
        chosen = spec.settings
        self._settings = np.array([*(chosen[setting.key] for setting in self._optimizer.settings), 0.0])
        inherits = before is not None and before.spec.optimizer == spec.optimizer
        self._memory_born: int = before._memory_born if before and inherits else first_step
        width = objective.parameters * len(self._fields)
        self._first_memory: Array = before._last_memory if before and inherits else np.zeros(width)
        self._last_memory: Array = self._first_memory
        self._spacing = checkpoint_spacing(objective, spec)
        self._checkpoints = _NO_MATRIX

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out what holds compiled code."""
        return {name: value for name, value in vars(self).items() if name not in ("_surface", "_optimizer")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._surface = self._objective.surface(self.spec.scaling)
        self._optimizer = OPTIMIZERS[self.spec.optimizer]

    @property
    def batches(self) -> Batches | None:
        return self._batches

    def _drawn_by(self, step: int) -> int:
        return round(float(self._batches.epochs(step)) * self._batches.rows) if self._batches else self._drawn

    def walk(self, z: Array, excess: Array, may_stop: bool, progress: Progress) -> tuple[int, int]:
        """Fill z from z[0], which is the first step. Returns the last row that counts, and the loop's reason."""
        self._last_memory = self._first_memory.copy()
        if not may_stop and self._first_excess is None:
            self._first_excess = float(self._surface.excess(z[0]))
        if self._optimizer.memory:
            updates = self.first_step + len(z) - self._memory_born
            self._checkpoints = np.zeros((updates // self._spacing + 1, len(self._first_memory)))
        job = self._job(z[0], may_stop)
        with self._blocks_ahead(last_step=self.first_step + len(z) - 2) as block_of:
            return self._in_chunks(job, self.first_step, z, excess, self._last_memory, _NO_MATRIX, progress, block_of)

    def _blocks_ahead(self, last_step: int) -> AbstractContextManager[Blocks | None]:
        if self._batches is None or last_step < self.first_step:
            return nullcontext()
        first_block, _cursor = self._batches.place_of(self.first_step)
        last_block, _cursor = self._batches.place_of(last_step)
        return self._batches.drawn_ahead(first_block, last_block)

    def replay(self, path: Array, first: int, count: int) -> Updates:
        """The updates that leave steps first, first + 1, … of a path that this has walked, by the same loop."""
        begin, memory = self._resumption(first, last_step=len(path) - 1)
        length = first + count - begin
        p = path.shape[1]
        z = np.tile(path[begin], (length + 1, 1))
        trace = np.zeros((length + 1, 3 * p + len(memory)))  # its first row holds only the memory before
        trace[0, 3 * p :] = memory
        job = self._job(z[0], may_stop=False)
        self._in_chunks(job, begin, z, np.empty(length + 1), memory.copy(), trace[1:], unwatched)
        trace = trace[first - begin :]
        memories = trace[:, 3 * p :].reshape(count + 1, p, -1)
        return Updates(
            rate=rates_of(self.spec, first, count),
            gradient=trace[1:, :p],
            effective_rate=trace[1:, p : 2 * p],
            direction=trace[1:, 2 * p : 3 * p],
            after=z[first - begin + 1 :],
            memory_before={name: memories[:-1, :, index] for index, name in enumerate(self._fields)},
            memory_after={name: memories[1:, :, index] for index, name in enumerate(self._fields)},
        )

    def _resumption(self, step: int, last_step: int) -> tuple[int, Array]:
        """The latest step, up to this one, whose memory is known, and that memory."""
        if not self._optimizer.memory:  # with nothing to remember, any step will do
            return step, self._first_memory
        # The loop saves memory as it leaves a step, so the last step may have no copy of its own.
        index = (min(step, last_step - 1) - self._memory_born) // self._spacing
        saved_step = self._memory_born + index * self._spacing
        if saved_step <= self.first_step:
            return self.first_step, self._first_memory
        return saved_step, self._checkpoints[index]

    def _compiled_rule(self) -> int:
        return compiled_rule(self._optimizer)

    def _kernel(self) -> Kernel:
        return kernel_of(self._objective, self.spec)

    def _rates(self, first: int, count: int, earlier: Array) -> Array:
        """At least so many rates from a step on. Those of the chunk before serve again if the rate is steady."""
        return earlier if self.spec.has_steady_rate and count <= len(earlier) else rates_of(self.spec, first, count)

    def _job(self, start: Array, may_stop: bool) -> Array:
        tolerance = self.spec.tolerance if may_stop else 0.0
        arrived = level = None
        if tolerance is None:
            first_excess = float(self._surface.excess(start)) if self._first_excess is None else self._first_excess
            arrived, level = self._objective.resting_point(first_excess)
        job = (
            self._compiled_rule(),
            compiled_shrink() if shrinks(self._objective, self.spec) else 0,
            intercept_factor_of(self._objective, self.spec),
            self._batches.size if self._batches else 0,
            self._spacing,
            _NEVER if arrived is None else arrived,
            _NEVER if level is None else level,
            tolerance or 0.0,
        )
        return np.array([job], loop.JOB_TYPE)

    def _in_chunks(
        self,
        job: Array,
        first: int,
        z: Array,
        excess: Array,
        memory: Array,
        trace: Array,
        progress: Progress,
        block_of: Blocks | None = None,
    ) -> tuple[int, int]:
        kernel = self._kernel()
        checkpoints = _NO_MATRIX if len(trace) else self._checkpoints
        total = len(z) - 1
        longest = min(max(1, _CHUNK_WORK // work_per_step(self._objective, self.spec)), _LONGEST_CHUNK)
        rates = np.zeros(0)
        done = 0
        while True:
            step = first + done
            count = min(total - done, longest)
            order = _NO_ORDER
            cursor = 0
            if self._batches and count:
                block, cursor = self._batches.place_of(step)
                order = (block_of or self._batches.block)(block)
                count = min(count, (block + 1) * self._batches.per_block - self._lead - step)
            rates = self._rates(step, count, rates)
            last, ending = loop.walk(
                kernels=kernel.record,
                jobs=job,
                settings=self._settings,
                order=order,
                cursor=cursor,
                rates=rates[:count],
                memory=memory,
                checkpoints=checkpoints,
                earlier=step - self._memory_born,
                path=z[done:],
                excess=excess[done:],
                trace=trace[done:],
            )
            done += last
            if ending != loop.RUNNING or done == total:
                return done, ending
            progress(done / total)


def checkpoint_spacing(objective: Objective, spec: Run) -> int:
    """The steps between copies of the optimizer's memory: so few that replaying them all is not felt."""
    return min(max(1, _CHUNK_WORK // work_per_step(objective, spec)), _WIDEST_SPACING)


def work_per_step(objective: Objective, spec: Run) -> int:
    """About how many multiplications one step costs."""
    per_point = objective.surface(spec.scaling).work_per_point
    return step_work(spec, objective.rows, objective.parameters, per_point, objective.is_quadratic)


def step_work(spec: Run, rows: int, p: int, per_point: int, is_quadratic: bool) -> int:
    """The same from an objective's sizes alone: its rows, its parameters and the cost of its loss at one point."""
    batch_size = spec.batch_size if spec.batch_size < rows else 0
    work = p * (p + 8) + per_point
    asked = OPTIMIZERS[spec.optimizer].asks_objective
    if "hessian" in asked:
        work *= p + 8
    if "slope" in asked:
        work *= _SLOPES_IN_BOWL if is_quadratic else _SLOPES_ELSEWHERE
    return work + p * batch_size
