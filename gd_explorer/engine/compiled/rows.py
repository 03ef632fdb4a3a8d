"""The kernel of any loss that is summed row by row.

`samples` holds the rows in tiles, and `slopes` is the loop over them: see `tiles.py`. `curvatures` takes a block of
predictions and their y.
"""

from math import isfinite
from typing import Any

import numpy as np

from gd_explorer.base.compiling import njit
from gd_explorer.engine.compiled.addresses import call, floats_at, pointer_to

_BLOCK = 512  # rows at a time
_LANES = 8  # rows in a tile


def evaluate(kernel: Any, z: Any, gradient: Any, batch: Any, count: int) -> float:
    p = kernel.parameters
    loss = _summed(kernel, kernel.samples, kernel.rows, z, gradient)
    if count:
        samples = floats_at(kernel.samples)
        chosen = np.zeros((count + _LANES) * (p + 1))
        for k in range(count):
            source = _place(batch[k], p)
            target = _place(k, p)
            for j in range(p + 1):
                chosen[target + j * _LANES] = samples[source + j * _LANES]
        _summed(kernel, chosen.ctypes.data, count, z, gradient)
        chosen[0] = 0.0  # numba would free it at the last line that names it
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
def _place(row: int, p: int) -> int:
    """Where a row's first feature lies among the tiles."""
    return row // _LANES * _LANES * (p + 1) + row % _LANES


@njit(inline="always")
def _summed(kernel: Any, tiles: int, rows: int, z: Any, gradient: Any) -> float:
    """The loss of the rows at this address, without the penalty. Writes its gradient."""
    p = kernel.parameters
    weight = kernel.weight / (rows if kernel.is_mean else 1)
    total = 0.0
    for j in range(p):
        gradient[j] = 0.0
    for first in range(0, rows, _BLOCK):
        block = np.intp(tiles) + 8 * _place(first, p)  # in bytes
        count = min(_BLOCK, rows - first)
        total += call(kernel.slopes, (block, count, z, gradient, kernel.constants, kernel.fixed_b, weight))
    return float(weight * total)


def hessian(kernel: Any, z: Any, matrix: Any) -> float:
    p = kernel.parameters
    samples = floats_at(kernel.samples)
    weight = kernel.weight / (kernel.rows if kernel.is_mean else 1)
    for first in range(0, kernel.rows, _BLOCK):
        count = min(_BLOCK, kernel.rows - first)
        lines = np.empty((p + 3, count))  # the features, then the predictions, y and the curvatures
        for k in range(count):
            place = _place(first + k, p)
            prediction = kernel.fixed_b
            for j in range(p):
                lines[j, k] = samples[place + j * _LANES]
                prediction += z[j] * lines[j, k]
            lines[p, k] = prediction
            lines[p + 1, k] = samples[place + p * _LANES]
        bends = pointer_to(lines, (p + 2) * count)
        call(kernel.curvatures, (pointer_to(lines, p * count), bends, count, kernel.constants))
        for i in range(p):
            for j in range(i + 1):
                bend = 0.0
                for k in range(count):
                    bend += bends[k] * lines[i, k] * lines[j, k]
                matrix[i * p + j] += weight * bend
                if j < i:
                    matrix[j * p + i] += weight * bend
    if kernel.penalty:
        for index in range(p * p):
            matrix[index] += floats_at(kernel.penalty)[index]
    return 0.0
