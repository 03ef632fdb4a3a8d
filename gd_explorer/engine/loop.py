"""The one descent loop, compiled by numba. It releases the GIL and is called in chunks, so work can be cancelled."""

from collections.abc import Callable
from functools import cache
from math import isfinite
from typing import Any

import numpy as np
from numba import float64, from_dtype, intp, types

from gd_explorer.base.compiling import cfunc, njit
from gd_explorer.rules.optimizers import MEMORY, SETTINGS, Rule

MEMORY_TYPE = np.dtype([(name, float) for name in MEMORY], align=True)
SETTINGS_TYPE = np.dtype([(name, float) for name in SETTINGS], align=True)
JOB_TYPE = np.dtype(
    [
        ("best", float),  # the least loss there is
        ("arrived", float),  # stop once the excess stays at or below this
        ("level", float),  # or once the squared gradient does
        ("tolerance", float),  # or once an update changes the loss by less than this
        ("intercept_factor", float),  # on the last parameter's rate
        ("batch_size", np.intp),  # 0 for all rows
        ("loss_weight", float),  # on Σr², and on 1/rows when `mean` is set
        ("mean", np.intp),
    ],
    align=True,
)
CHECKPOINT = 256  # steps between copies of the optimizer's memory
RUNNING, ARRIVED, SMALL_CHANGE, OVERFLOW = range(4)

_Memory, _Settings = from_dtype(MEMORY_TYPE), from_dtype(SETTINGS_TYPE)
_Rule = types.UniTuple(float64, 2)(float64, _Memory, _Settings)
_Height = types.UniTuple(float64, 3)(float64, float64)
_Vector, _Matrix = float64[::1], float64[:, ::1]


@cache
def compiled_rule(rule: Rule) -> Any:
    return _Compiled(rule, _Rule)


@cache
def compiled_height(height: Callable[..., Any]) -> Any:
    return _Compiled(height, _Height)


class _Compiled(types.WrapperAddressProtocol):
    """A compiled function whose type numba need not work out anew at each call."""

    def __init__(self, function: Callable[..., Any], signature: Any) -> None:
        self._function = cfunc(signature, cache=True, error_model="numpy")(function)
        self._numba_type_ = types.FunctionType(signature)

    def __wrapper_address__(self) -> Any:
        return self._function.address

    def signature(self) -> Any:
        return self._numba_type_.signature


_Descend = types.UniTuple(intp, 2)(
    types.FunctionType(_Rule),
    _Settings[::1],
    types.FunctionType(_Height),
    _Matrix,  # table
    from_dtype(JOB_TYPE)[::1],
    _Matrix,  # samples
    _Matrix,  # penalty
    types.int32[::1],  # order
    intp,  # cursor
    _Vector,  # rates
    _Memory[::1],
    _Memory[:, ::1],  # checkpoints
    intp,  # first
    _Matrix,  # path
    _Vector,  # excess
    float64[:, :, ::1],  # trace
    _Memory[:, ::1],  # memories
)


def compiled_loop(parameters: int) -> Any:
    """A line gets a copy of its own: told that there are two parameters, the compiler unrolls the inner loops."""
    return _loop_for(2 if parameters == 2 else 0)


@cache
def _loop_for(known_parameters: int) -> Any:
    @njit(_Descend, cache=True, nogil=True, error_model="numpy")
    def descend(
        rule: Any,
        settings: Any,  # (1,)
        height: Any,  # the landscape, used when `table` has no columns
        table: Any,  # (k, p + 1): the excess loss is ‖table·(z, −1)‖²
        jobs: Any,  # (1,)
        samples: Any,  # (rows, p + 1), for mini-batches
        penalty: Any,  # (p, p) Hessian of the penalty, or empty
        order: Any,  # whole epochs of shuffled rows
        cursor: int,  # where in `order` the first batch begins
        rates: Any,  # (n,)
        memory: Any,  # (p,), updated in place
        checkpoints: Any,  # (steps / CHECKPOINT, p), or empty
        first: int,  # the step that path[0] is
        path: Any,  # (n + 1, p), filled from path[0]
        excess: Any,  # (n + 1,), filled
        trace: Any,  # (n, 3, p) gradient, effective rate and direction of each update, or empty
        memories: Any,  # (n, p) memory after each update, if there is a trace
    ) -> tuple[int, int]:
        """Make up to n updates. Returns the last step that counts, from `first`, and why the loop ended."""
        job, s, p = jobs[0], settings[0], known_parameters or path.shape[1]
        gradient = np.empty(p)
        epoch_end = (cursor // max(len(samples), 1) + 1) * len(samples)
        was_there = False
        for t in range(len(rates) + 1):
            loss, there = 0.0, False
            for j in range(p):
                gradient[j] = 0.0
            if table.shape[1]:
                for i in range(len(table)):
                    residual = -table[i, p]
                    for j in range(p):
                        residual += table[i, j] * path[t, j]
                    loss += residual * residual
                    for j in range(0 if job.batch_size else p):
                        gradient[j] += 2 * residual * table[i, j]
                there = loss <= job.arrived
            else:
                loss, by_x, by_y = height(path[t, 0], path[t, p - 1])
                loss = max(loss - job.best, 0.0) if isfinite(loss) else np.inf
                gradient[p - 1], gradient[0] = by_y, by_x
                there = by_x * by_x + by_y * by_y <= job.level
            excess[t] = loss
            if not isfinite(loss):
                return t - 1, OVERFLOW
            if there and was_there:  # twice running, so that momentum cannot merely be passing through
                return t - 1, ARRIVED
            was_there = there
            if t and abs(loss - excess[t - 1]) < job.tolerance:
                return t, SMALL_CHANGE
            if t == len(rates):
                break

            if job.batch_size:
                end = min(cursor + job.batch_size, epoch_end)
                weight = 2 * job.loss_weight / (end - cursor if job.mean else 1)
                for k in range(cursor, end):
                    i = order[k]
                    residual = -samples[i, p]
                    for j in range(p):
                        residual += samples[i, j] * path[t, j]
                    for j in range(p):
                        gradient[j] += weight * residual * samples[i, j]
                for i in range(len(penalty)):
                    for j in range(p):
                        gradient[i] += penalty[i, j] * path[t, j]
                cursor = end
                epoch_end += len(samples) if end == epoch_end else 0

            if len(checkpoints) and (first + t) % CHECKPOINT == 0:
                for j in range(p):
                    checkpoints[(first + t) // CHECKPOINT, j] = memory[j]
            for j in range(p):
                memory[j].t = first + t + 1
                gain, direction = rule(gradient[j], memory[j], s)
                rate = rates[t] * gain * (job.intercept_factor if j == p - 1 else 1.0)
                path[t + 1, j] = path[t, j] - rate * direction
                if len(trace):
                    trace[t, 0, j], trace[t, 1, j], trace[t, 2, j] = gradient[j], rate, direction
                    memories[t, j] = memory[j]
        return len(rates), RUNNING

    return descend
