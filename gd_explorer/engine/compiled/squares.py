"""The kernel of squared errors.

`table` is (table_rows, p + 1), and the loss above the best is ‖table·(z, −1)‖². For mini-batches, `samples` is
(rows, p + 1): each row's features, then its y less any fixed b.
"""

from typing import Any

from gd_explorer.base.compiling import njit
from gd_explorer.engine.compiled.addresses import floats_at


def evaluate(kernel: Any, z: Any, gradient: Any, batch: Any, count: int) -> float:
    return _evaluate(kernel, z, gradient, batch, count, kernel.parameters)


def evaluate_line(kernel: Any, z: Any, gradient: Any, batch: Any, count: int) -> float:
    """Told that there are two parameters, the compiler unrolls the inner loops."""
    return _evaluate(kernel, z, gradient, batch, count, 2)


@njit(inline="always")
def _evaluate(kernel: Any, z: Any, gradient: Any, batch: Any, count: int, p: int) -> float:
    table = floats_at(kernel.table)
    excess = 0.0
    for j in range(p):
        gradient[j] = 0.0
    for i in range(kernel.table_rows):
        residual = _residual(table, i, z, p)
        excess += residual * residual
        if count == 0:
            for j in range(p):
                gradient[j] += 2 * residual * table[i * (p + 1) + j]
    if count == 0:
        return excess

    samples = floats_at(kernel.samples)
    weight = 2 * kernel.weight / (count if kernel.is_mean else 1)
    for k in range(count):
        i = batch[k]
        residual = _residual(samples, i, z, p)
        for j in range(p):
            gradient[j] += weight * residual * samples[i * (p + 1) + j]
    if kernel.penalty:
        penalty = floats_at(kernel.penalty)
        for i in range(p):
            for j in range(p):
                gradient[i] += penalty[i * p + j] * z[j]
    return excess


@njit(inline="always")
def _residual(rows: Any, i: int, z: Any, p: int) -> float:
    residual: float = -rows[i * (p + 1) + p]
    for j in range(p):
        residual += rows[i * (p + 1) + j] * z[j]
    return residual


def hessian(kernel: Any, z: Any, matrix: Any) -> float:
    table = floats_at(kernel.table)
    p = kernel.parameters
    for i in range(kernel.table_rows):
        for j in range(p):
            for k in range(p):
                matrix[j * p + k] += 2 * table[i * (p + 1) + j] * table[i * (p + 1) + k]
    return 0.0
