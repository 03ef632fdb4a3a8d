"""An optimizer's rule, adapted to the one form that the loop calls:

    update(kernel, settings, memory, t, rate, last_factor, point, work)

`memory` has a record for each parameter. `work` is three lines of p: the gradient, then room for the effective rate
and the direction. The new point is written just after the old one.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import carray, extending, float64, from_dtype, types

from gd_explorer.engine.compiled.addresses import call, pointer_to
from gd_explorer.engine.compiled.kernel import FLOATS, KERNEL, compiled
from gd_explorer.rules.expression.parsing import source_of
from gd_explorer.rules.update_rule import MovingRule, Optimizer

_numba: Any = extending


def compiled_rule(optimizer: Optimizer, variant: MovingRule | None = None) -> int:
    """The address of its `update`, or of that of a variant which has the same settings and memory."""
    keys = tuple(setting.key for setting in optimizer.settings)
    if variant:
        return _compiled_rule(_adapt_moving_rule, variant, (), keys, optimizer.memory)
    adapt = _adapt_vector_rule if optimizer.sees_whole_point else _adapt_scalar_rule
    return _compiled_rule(adapt, optimizer.rule, tuple(optimizer.helpers), keys, optimizer.memory)


@cache
def _compiled_rule(
    adapt: Callable[..., Any],
    rule: Callable[..., Any],
    helpers: tuple[Callable[..., Any], ...],
    keys: tuple[str, ...],
    memory: tuple[str, ...],
) -> int:
    for function in (rule, *helpers):
        _numba.register_jitable(error_model="numpy")(function)
    # numba keys its cache by what a function closes over, so with the source among that it notices an edit.
    update = adapt(rule, "".join(map(source_of, (rule, *helpers))))
    update.__qualname__ = f"update_{rule.__name__}"  # which names its cache file
    memory_type = _floats_named("t", *memory)
    settings = from_dtype(_floats_named(*keys, "spare"))  # a record may not be empty
    memories = types.CPointer(from_dtype(memory_type))
    signature = float64(KERNEL, settings, memories, float64, float64, float64, FLOATS, FLOATS)
    return int(compiled(update, signature).address)


def _floats_named(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, float) for name in names], align=True)


def _adapt_scalar_rule(rule: Any, source: str) -> Any:
    sees_own_value = rule.__code__.co_argcount == 4  # numba compiles only the branch that this chooses

    def update(
        kernel: Any, settings: Any, memory: Any, t: float, rate: float, last_factor: float, point: Any, work: Any
    ) -> float:
        _cache_key = source
        p = kernel.parameters
        memories = carray(memory, p)
        for j in range(p):
            memories[j].t = t
            if sees_own_value:
                gain, direction = rule(point[j], work[j], memories[j], settings)
            else:
                gain, direction = rule(work[j], memories[j], settings)
            _move(j, p, rate * gain, last_factor, direction, point, work)
        return 0.0

    return update


def _adapt_moving_rule(rule: Any, source: str) -> Any:
    def update(
        kernel: Any, settings: Any, memory: Any, t: float, rate: float, last_factor: float, point: Any, work: Any
    ) -> float:
        _cache_key = source
        p = kernel.parameters
        memories = carray(memory, p)
        for j in range(p):
            memories[j].t = t
            own_rate = rate * last_factor if j == p - 1 else rate
            _move(j, p, 1.0, 1.0, rule(work[j], own_rate, memories[j], settings), point, work)
        return 0.0

    return update


def _adapt_vector_rule(rule: Any, source: str) -> Any:
    _teach_numba_the_objective()

    def update(
        kernel: Any, settings: Any, memory: Any, t: float, rate: float, last_factor: float, point: Any, work: Any
    ) -> float:
        _cache_key = source
        p = kernel.parameters
        memories: Any = carray(memory, p)
        memories.t[:] = t
        objective = _KernelObjective(kernel, kernel.rows > 0)
        gain, direction = rule(carray(point, p), carray(work, p), objective, memories, settings)
        for j in range(p):
            _move(j, p, rate * gain, last_factor, direction[j], point, work)
        return 0.0

    return update


def _move(j: int, p: int, rate: float, last_factor: float, direction: float, point: Any, work: Any) -> None:
    if j == p - 1:
        rate *= last_factor
    work[p + j] = rate
    work[2 * p + j] = direction
    point[p + j] = point[j] - rate * direction


_numba.register_jitable(_move)


class _KernelObjective(NamedTuple):
    """What a compiled rule gets as its objective."""

    kernel: Any
    is_convex: bool  # every loss over rows is


@cache
def _teach_numba_the_objective() -> None:
    """Give _KernelObjective the methods of `SeenObjective`. Each returns the code for numba to compile."""

    @_numba.overload_method(types.BaseNamedTuple, "loss")  # type: ignore[untyped-decorator]
    def _loss(objective: Any, point: Any) -> Any:
        def loss(objective: Any, point: Any) -> Any:
            kernel = objective.kernel
            both = np.concatenate((point, point))  # the point, then room for its gradient
            both[0] = call(kernel.evaluate, (kernel, pointer_to(both, 0), pointer_to(both, len(point)), 0, 0))
            return kernel.best + both[0]

        return loss

    @_numba.overload_method(types.BaseNamedTuple, "slope")  # type: ignore[untyped-decorator]
    def _slope(objective: Any, point: Any, way: Any, distance: Any) -> Any:
        def slope(objective: Any, point: Any, way: Any, distance: Any) -> Any:
            kernel = objective.kernel
            p = len(point)
            both = np.empty(2 * p)  # the point, then room for its gradient
            for j in range(p):
                both[j] = point[j] + distance * way[j]
            excess = call(kernel.evaluate, (kernel, pointer_to(both, 0), pointer_to(both, p), 0, 0))
            total = 0.0
            for j in range(p):
                total += both[p + j] * way[j]
            return np.nan if np.isnan(excess) else total

        return slope

    @_numba.overload_method(types.BaseNamedTuple, "hessian")  # type: ignore[untyped-decorator]
    def _hessian(objective: Any, point: Any) -> Any:
        def hessian(objective: Any, point: Any) -> Any:
            p = len(point)
            both = np.zeros((p + 1, p))  # the matrix, then the point
            for j in range(p):
                both[p, j] = point[j]
            call(objective.kernel.hessian, (objective.kernel, pointer_to(both, p * p), pointer_to(both, 0)))
            return both[:p]

        return hessian
