"""The one descent loop, compiled by numba. It releases the GIL and is called in chunks, so work can be cancelled."""

from math import isfinite
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import njit
from gd_explorer.engine.compiled.addresses import call, pointer_to, prefetch

JOB_TYPE = np.dtype(
    [
        ("update", np.intp),  # the address of the rule
        ("shrink", np.intp),  # of what follows it in a proximal step, or 0
        ("intercept_factor", float),  # on the last parameter's rate
        ("batch_size", np.intp),  # 0 for all rows
        ("spacing", np.intp),  # steps between copies of the optimizer's memory
        ("arrived", float),  # stop once the excess stays at or below this
        ("level", float),  # or once the squared gradient does
        ("tolerance", float),  # or once an update changes the loss by less than this
    ],
    align=True,
)
RUNNING, ARRIVED, SMALL_CHANGE, OVERFLOW = range(4)
_LOOK_AHEAD = 32  # rows


@njit(cache=True, nogil=True, error_model="numpy")
def walk(
    kernels: Array,  # (1,)
    jobs: Array,  # (1,)
    settings: Array,  # the optimizer's, in its own order
    order: Array,  # int32: whole epochs of shuffled rows
    cursor: int,  # where in `order` the first batch begins
    rates: Array,  # (n,)
    memory: Array,  # (p · fields,), updated in place
    checkpoints: Array,  # (updates / spacing, p · fields), filled; or empty
    earlier: int,  # updates that this memory has seen
    path: Array,  # (n + 1, p), filled from path[0]
    excess: Array,  # (n + 1,), filled
    trace: Array,  # (n, 3p + p · fields): each update's gradient, effective rate, direction and memory; or empty
) -> tuple[int, int]:
    """Make up to n updates. Returns the last row of the path that counts, and why the loop ended."""
    kernel: Any = kernels[0]
    job: Any = jobs[0]
    p = path.shape[1]
    work = np.zeros(3 * p)
    epoch_end = (cursor // max(kernel.rows, 1) + 1) * kernel.rows
    checkpoint = (earlier + job.spacing - 1) // job.spacing  # the next one
    was_there = False
    for t in range(len(rates) + 1):
        point = pointer_to(path, t * p)
        count = min(job.batch_size, epoch_end - cursor) if t < len(rates) else 0
        here = call(kernel.evaluate, (kernel, point, pointer_to(work, 0), pointer_to(order, cursor), count))
        excess[t] = here
        if not isfinite(here):
            return t - 1, OVERFLOW
        there = here <= job.arrived
        if job.level >= 0:
            squared_gradient = 0.0
            for j in range(p):
                squared_gradient += work[j] * work[j]
            there = squared_gradient <= job.level
        if there and was_there:  # twice running, so that momentum cannot merely be passing through
            return t - 1, ARRIVED
        was_there = there
        if t and abs(here - excess[t - 1]) < job.tolerance:
            return t, SMALL_CHANGE
        if t == len(rates):
            break

        cursor += count
        if cursor + _LOOK_AHEAD < len(order):  # a step is over sooner than a shuffled row comes from memory
            prefetch(kernel.samples + 8 * (p + 1) * order[cursor + _LOOK_AHEAD])
        if cursor == epoch_end:
            epoch_end += kernel.rows
        if len(checkpoints) and earlier + t == checkpoint * job.spacing:
            for k in range(len(memory)):
                checkpoints[checkpoint, k] = memory[k]
            checkpoint += 1
        state = (kernel, pointer_to(settings, 0), pointer_to(memory, 0), float(earlier + t + 1))
        call(job.update, (*state, rates[t], job.intercept_factor, point, pointer_to(work, 0)))
        if job.shrink:
            call(job.shrink, (kernel, point, pointer_to(work, 0)))
        if len(trace):
            for k in range(len(work)):
                trace[t, k] = work[k]
            for k in range(len(memory)):
                trace[t, len(work) + k] = memory[k]
    return len(rates), RUNNING
