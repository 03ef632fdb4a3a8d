"""The kernel of any loss that is summed row by row.

`samples` is (p + 1, rows): a line for each feature, then y. `slopes` and `curvatures` take a block of predictions and
their y. The first returns the sum of the block's losses.
"""

from math import isfinite
from typing import Any

import numpy as np
from numba import carray

from gd_explorer.base.compiling import njit
from gd_explorer.engine.compiled.addresses import call, floats_at, pointer_to

_BLOCK = 512  # rows at a time: they stay in the processor's nearest cache


def evaluate(kernel: Any, z: Any, gradient: Any, batch: Any, count: int) -> float:
    p = kernel.parameters
    samples = carray(floats_at(kernel.samples), (p + 1, kernel.rows))
    loss = _summed(kernel, samples, z, gradient)
    if count:
        chosen = np.empty((p + 1, count))
        for j in range(p + 1):
            for k in range(count):
                chosen[j, k] = samples[j, batch[k]]
        _summed(kernel, chosen, z, gradient)
    if kernel.penalty:
        penalty = floats_at(kernel.penalty)
        for i in range(p):
            for j in range(p):
                gradient[i] += penalty[i * p + j] * z[j]
        root = floats_at(kernel.table)  # (table_rows, p): as a sum of squares, it suffers no cancellation
        for i in range(kernel.table_rows):
            cost = 0.0
            for j in range(p):
                cost += root[i * p + j] * z[j]
            loss += cost * cost
    return max(loss - float(kernel.best), 0.0) if isfinite(loss) else np.inf


@njit(inline="always")
def _summed(kernel: Any, samples: Any, z: Any, gradient: Any) -> float:
    """The loss of these rows, without the penalty. Writes its gradient."""
    p = kernel.parameters
    rows = samples.shape[1]
    weight = kernel.weight / (rows if kernel.is_mean else 1)
    work = np.empty(3 * min(rows, _BLOCK))
    total = 0.0
    for j in range(p):
        gradient[j] = 0.0
    for first in range(0, rows, _BLOCK):
        count = min(_BLOCK, rows - first)
        total += _through(kernel.slopes, kernel, samples, first, count, z, work)
        slopes = pointer_to(work, 2 * count)
        for j in range(p):
            feature = pointer_to(samples, j * rows + first)
            pull = 0.0
            for k in range(count):
                pull += slopes[k] * feature[k]
            gradient[j] += weight * pull
    return float(weight * total)


@njit(inline="always")
def _through(function: int, kernel: Any, samples: Any, first: int, count: int, z: Any, work: Any) -> float:
    """Fill `work` with three lines of `count`: a block's predictions, its y, and what the function makes of them."""
    p = kernel.parameters
    rows = samples.shape[1]
    predictions = pointer_to(work, 0)
    own_y = pointer_to(work, count)
    y = pointer_to(samples, p * rows + first)
    fixed_b = kernel.fixed_b
    for k in range(count):
        predictions[k] = fixed_b
        own_y[k] = y[k]
    for j in range(p):
        feature = pointer_to(samples, j * rows + first)
        parameter = z[j]
        for k in range(count):
            predictions[k] += parameter * feature[k]
    return float(call(function, (predictions, pointer_to(work, 2 * count), count, kernel.constants)))


def hessian(kernel: Any, z: Any, matrix: Any) -> float:
    p = kernel.parameters
    samples = carray(floats_at(kernel.samples), (p + 1, kernel.rows))
    weight = kernel.weight / (kernel.rows if kernel.is_mean else 1)
    work = np.empty(3 * _BLOCK)
    for first in range(0, kernel.rows, _BLOCK):
        count = min(_BLOCK, kernel.rows - first)
        _through(kernel.curvatures, kernel, samples, first, count, z, work)
        for i in range(p):
            for j in range(p):
                bend = 0.0
                for k in range(count):
                    bend += work[2 * count + k] * samples[i, first + k] * samples[j, first + k]
                matrix[i * p + j] += weight * bend
    if kernel.penalty:
        for index in range(p * p):
            matrix[index] += floats_at(kernel.penalty)[index]
    return 0.0
