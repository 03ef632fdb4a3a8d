"""Reaching functions and arrays by address, from compiled code.

numba's cache does not notice a change in another file, so compiled code never calls another module's by name. It also
lets one compiled loop serve every objective and every rule.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _call(typing_context: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = cgutils.unpack_tuple(builder, values[1])
        kind = ir.FunctionType(ir.DoubleType(), [value.type for value in unpacked])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), unpacked)

    return types.float64(types.intp, arguments), generate


def _floats_at(typing_context: Any, address: Any) -> Any:
    pointer = types.CPointer(types.float64)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(pointer))

    return pointer(types.intp), generate


def _pointer_to(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = context.make_array(array)(context, builder, values[0]).data
        return builder.gep(first, [values[1]])

    return types.CPointer(array.dtype)(array, types.intp), generate


def _prefetch(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, into the nearest cache, as data
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(flag.type for flag in flags)])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", (), kind)
        builder.call(function, [builder.inttoptr(values[0], cgutils.voidptr_t), *flags])

    return types.void(types.intp), generate


_intrinsic: Any = intrinsic

# call(address, (arguments, …)): the float that the function there returns.
call = _intrinsic(_call)
# floats_at(address): a pointer, to index or to give to `carray`.
floats_at = _intrinsic(_floats_at)
# pointer_to(array, index): a pointer to an entry of a contiguous array, counted as if it were flat. It does not
# keep the array alive: numba frees an array after the last line that names it.
pointer_to = _intrinsic(_pointer_to)
# prefetch(address): a hint that it will soon be read. Any address is harmless.
prefetch = _intrinsic(_prefetch)
