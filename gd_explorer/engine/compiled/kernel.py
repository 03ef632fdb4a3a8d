"""An objective as compiled code sees it: two functions, and the numbers that they read.

evaluate(kernel, z, gradient, batch, count)   returns the loss above the best, over all rows. It writes the gradient
                                              over `count` rows listed at `batch`, or over all if that is 0
hessian(kernel, z, matrix)                    adds the Hessian over all rows to a matrix
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numba import float64, from_dtype, int32, intp, types

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import cfunc, njit
from gd_explorer.engine.compiled.addresses import call, pointer_to

KERNEL_TYPE = np.dtype(
    [
        ("evaluate", np.intp),
        ("hessian", np.intp),
        ("parameters", np.intp),
        ("best", float),  # the least loss there is
        ("weight", float),  # on the sum of the rows' losses, and on 1/rows too if `is_mean`
        ("is_mean", np.intp),
        ("rows", np.intp),
        ("table_rows", np.intp),
        ("fixed_b", float),
        # The addresses of arrays, or 0. Each kind of objective says what it keeps in them.
        ("table", np.intp),
        ("samples", np.intp),
        ("penalty", np.intp),  # its Hessian
        ("constants", np.intp),
        # The addresses of native functions.
        ("slopes", np.intp),
        ("curvatures", np.intp),
    ],
    align=True,
)
KERNEL: Any = from_dtype(KERNEL_TYPE)
FLOATS: Any = types.CPointer(float64)
EVALUATE = float64(KERNEL, FLOATS, FLOATS, types.CPointer(int32), intp)
HESSIAN = float64(KERNEL, FLOATS, FLOATS)


@cache
def compiled(function: Callable[..., float], signature: Any, reorders_sums: bool = False) -> Any:
    """The function as machine code, with an `address`. It is compiled, or loaded, when first asked for."""
    fastmath = {"reassoc"} if reorders_sums else False
    return cfunc(signature, cache=True, error_model="numpy", fastmath=fastmath)(function)


class Kernel:
    """The record, and the arrays that its addresses point into."""

    def __init__(self, numbers: Mapping[str, float], arrays: Mapping[str, Array | None]) -> None:
        self.record = np.zeros(1, KERNEL_TYPE)
        self._arrays = {name: np.ascontiguousarray(array, float) for name, array in arrays.items() if array is not None}
        for name, number in numbers.items():
            self.record[name] = number
        for name, array in self._arrays.items():
            self.record[name] = array.ctypes.data

    def evaluate(self, points: Array) -> tuple[Array, Array]:
        """The loss above the best, and the gradient, at each of (..., parameters)."""
        flat = np.array(points, float, order="C").reshape(-1, points.shape[-1])
        excess = np.empty(len(flat))
        gradients = np.empty_like(flat)
        _evaluate_each(self.record, flat, excess, gradients)
        return excess.reshape(points.shape[:-1])[()], gradients.reshape(points.shape)

    def hessian(self, point: Array) -> Array:
        matrix = np.zeros((len(point), len(point)))
        _add_hessian(self.record, np.array(point, float), matrix)
        return matrix


@njit(cache=True, nogil=True)
def _evaluate_each(record: Array, points: Array, excess: Array, gradients: Array) -> None:
    kernel = record[0]
    for index in range(len(points)):
        offset = index * kernel.parameters
        excess[index] = call(kernel.evaluate, (kernel, pointer_to(points, offset), pointer_to(gradients, offset), 0, 0))


@njit(cache=True, nogil=True)
def _add_hessian(record: Array, point: Array, matrix: Array) -> None:
    call(record[0].hessian, (record[0], pointer_to(point, 0), pointer_to(matrix, 0)))
