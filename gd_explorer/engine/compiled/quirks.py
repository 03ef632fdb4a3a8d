"""A kernel and an update that wrap the right ones, and go wrong as someone's own descent does.

Their record begins with a kernel's, so the loop and the right `evaluate` take it for one.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import float64, from_dtype, intp

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.addresses import call, floats_at
from gd_explorer.engine.compiled.kernel import FLOATS, KERNEL_TYPE, Kernel, compiled

_QUIRKS_TYPE = np.dtype(
    [
        ("kernel", KERNEL_TYPE),
        ("right_evaluate", np.intp),
        ("right_update", np.intp),
        ("memory_bytes", np.intp),  # of one parameter
        ("keeps_gradient", np.intp),
        ("truncates", np.intp),
        ("batch", np.intp),  # as `evaluate` last had it
        ("count", np.intp),
        ("single", KERNEL_TYPE),  # of one parameter, so that the right update moves them one at a time
        ("summing", KERNEL_TYPE),  # whose last derivative is that by an intercept; all zeros if x is not left out
        # The addresses of arrays.
        ("turns", np.intp),  # (p, 2): which parameter moves next, and whether the gradient is worked out anew first
        ("kept", np.intp),  # (p,): the sum of the gradients
        ("penalty", np.intp),  # (p, p): its Hessian
        ("summed", np.intp),  # (2, p + 1): the point that `summing` is asked about, and its gradient
        ("scratch", np.intp),  # one parameter before and after, then the three numbers of its work
    ],
    align=True,
)
_QUIRKS: Any = from_dtype(_QUIRKS_TYPE)
_EVALUATE = float64(_QUIRKS, FLOATS, FLOATS, intp, intp)
_UPDATE = float64(_QUIRKS, intp, intp, float64, float64, float64, intp, FLOATS)


class QuirkyKernel(Kernel):
    """It serves one walk, whose update is `compiled_quirks()`. `turns` are the groups that move together, in order."""

    def __init__(
        self,
        right: Kernel,
        right_update: int,
        *,
        memory_fields: int,
        turns: Sequence[Sequence[int]],
        keeps_gradient: bool,
        truncates: bool,
    ) -> None:
        p = int(right.record[0]["parameters"])
        self._whole = np.zeros(1, _QUIRKS_TYPE)
        self._kernels = [right]  # which must outlive the addresses into them
        self._arrays = {}
        self.record = self._whole["kernel"]
        self.record[:] = right.record
        self.record["evaluate"] = compiled(evaluate, _EVALUATE).address
        self._whole["right_evaluate"] = right.record["evaluate"]
        self._whole["right_update"] = right_update
        self._whole["memory_bytes"] = 8 * memory_fields
        self._whole["keeps_gradient"] = keeps_gradient
        self._whole["truncates"] = truncates
        self._whole["single"]["parameters"] = 1
        order = [(index, turn > 0 and index == group[0]) for turn, group in enumerate(turns) for index in group]
        self._hold(turns=np.array(order), kept=np.zeros(p), scratch=np.zeros(5))

    def leave_out_x(self, summing: Kernel, fixed_b: float, penalty: Array | None) -> None:
        """Give every parameter the intercept's derivative. `summing` has an intercept, even where that is fixed."""
        p = int(self.record[0]["parameters"])
        self._kernels.append(summing)
        self._whole["summing"] = summing.record
        self._hold(summed=np.full((2, p + 1), fixed_b), penalty=np.zeros((p, p)) if penalty is None else penalty)

    def _hold(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            self._arrays[name] = np.ascontiguousarray(array, float)
            self._whole[name] = self._arrays[name].ctypes.data


def evaluate(quirks: Any, z: Any, gradient: Any, batch: int, count: int) -> float:
    quirks.batch = batch
    quirks.count = count
    excess: float = call(quirks.right_evaluate, (quirks, z, gradient, batch, count))
    if not quirks.summing.evaluate:
        return excess
    p = quirks.kernel.parameters
    point = floats_at(quirks.summed)
    derivatives = floats_at(quirks.summed + 8 * (p + 1))
    for j in range(p):
        point[j] = z[j]
    call(quirks.summing.evaluate, (quirks.summing, point, derivatives, batch, count))
    penalty = floats_at(quirks.penalty)
    for i in range(p):
        gradient[i] = derivatives[quirks.summing.parameters - 1]
        for j in range(p):
            gradient[i] += penalty[i * p + j] * z[j]
    return excess


def update(
    quirks: Any, settings: int, memory: int, t: float, rate: float, last_factor: float, point: int, gradient: Any
) -> float:
    p = quirks.kernel.parameters
    before = floats_at(point)
    after = floats_at(point + 8 * p)
    turns = floats_at(quirks.turns)
    kept = floats_at(quirks.kept)
    own = floats_at(quirks.scratch)
    own_work = floats_at(quirks.scratch + 16)
    for j in range(p):
        after[j] = before[j]
    for place in range(p):
        j = int(turns[2 * place])
        if turns[2 * place + 1]:
            call(quirks.kernel.evaluate, (quirks, after, gradient, quirks.batch, quirks.count))
        kept[j] = kept[j] + gradient[j] if quirks.keeps_gradient else gradient[j]
        own[0] = before[j]
        own_work[0] = kept[j]
        state = (quirks.single, settings, memory + j * quirks.memory_bytes, t)
        factor = last_factor if j == p - 1 else 1.0
        call(quirks.right_update, (*state, rate, factor, own, own_work))
        after[j] = own[1]
    if quirks.truncates:
        for j in range(p):
            after[j] = np.trunc(after[j])
    return 0.0


def compiled_quirks() -> int:
    """The address of `update`. `evaluate` is compiled with it."""
    compiled(evaluate, _EVALUATE)
    return int(compiled(update, _UPDATE).address)
