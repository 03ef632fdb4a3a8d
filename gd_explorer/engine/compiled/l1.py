"""The kernel that adds an L1 penalty to another kernel, and the soft-thresholding that ends a proximal step.

`slopes` and `curvatures` are the other kernel's two functions, and `samples` is its record. `table` is (table_rows, p),
and the penalty is Σ|table·z|. Its slope is added `weight` times. `fixed_b` is the other kernel's best loss.
"""

from math import isfinite
from typing import Any

import numpy as np
from numba import float64

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.addresses import call, floats_at
from gd_explorer.engine.compiled.kernel import EVALUATE, FLOATS, HESSIAN, KERNEL, Kernel, compiled

_SHRINK = float64(KERNEL, FLOATS, FLOATS)


class L1Kernel(Kernel):
    def __init__(self, smooth: Kernel, table: Array, best: float, smooth_best: float, has_slope: bool) -> None:
        inner = smooth.record[0]
        numbers = {
            "evaluate": compiled(evaluate, EVALUATE).address,
            "hessian": compiled(hessian, HESSIAN).address,
            "slopes": inner["evaluate"],
            "curvatures": inner["hessian"],
            "samples": smooth.record.ctypes.data,
            "parameters": inner["parameters"],
            "rows": inner["rows"],
            "table_rows": len(table),
            "best": best,
            "fixed_b": smooth_best,
            "weight": float(has_slope),
        }
        super().__init__(numbers, {"table": table})
        self._smooth = smooth  # which must outlive the addresses into it


def evaluate(kernel: Any, z: Any, gradient: Any, batch: Any, count: int) -> float:
    p = kernel.parameters
    loss = call(kernel.slopes, (kernel.samples, z, gradient, batch, count))
    table = floats_at(kernel.table)
    for i in range(kernel.table_rows):
        cost = 0.0
        for j in range(p):
            cost += table[i * p + j] * z[j]
        loss += abs(cost)
        slope = kernel.weight * np.sign(cost)
        for j in range(p):
            gradient[j] += slope * table[i * p + j]
    return max(float(loss + kernel.fixed_b - kernel.best), 0.0) if isfinite(loss) else np.inf


def hessian(kernel: Any, z: Any, matrix: Any) -> float:
    return float(call(kernel.curvatures, (kernel.samples, z, matrix)))


def shrink(kernel: Any, point: Any, work: Any) -> float:
    """Soft-threshold the new point that a rule has just written, and make its direction lead there."""
    p = kernel.parameters
    table = floats_at(kernel.table)
    for j in range(kernel.table_rows):
        rate = work[p + j]
        u = point[p + j]
        threshold = rate * table[j * p + j]
        point[p + j] = 0.0 if abs(u) <= threshold else u - np.sign(u) * threshold
        if rate:
            work[2 * p + j] = (point[j] - point[p + j]) / rate
    return 0.0


def compiled_shrink() -> int:
    """The address of `shrink`."""
    return int(compiled(shrink, _SHRINK).address)
