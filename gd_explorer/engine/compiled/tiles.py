"""A loss and its gradient over many rows, as one loop of machine code that takes eight rows at a time.

A tile is (p + 1, 8): a line for each feature, then y. The loop is written for one formula and one p, so that the
parameters and the gradient stay in registers, and each number is read from memory once.
"""

from collections.abc import Sequence
from functools import cache, reduce
from math import factorial, log
from typing import Any

import numpy as np
from llvmlite import ir

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.native import COUNT, FLOAT, Emitter, MachineCode
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ZERO, Apply, Expression, Symbol, substituted

LANES = 8

_FLOATS = ir.VectorType(FLOAT, LANES)
_COUNTS = ir.VectorType(COUNT, LANES)
_LANE = ir.IntType(32)
_POINTER = FLOAT.as_pointer()
_SIGNATURE = ir.FunctionType(FLOAT, [_POINTER, COUNT, _POINTER, _POINTER, _POINTER, FLOAT, FLOAT])

_LOG_OF_ONE_PLUS = "q if 1 + q <= 1 else log(1 + q) * (q / (1 + q - 1))"  # the quotient undoes the rounding of 1 + q
_WHOLE = 1.5 * 2**52  # adding this rounds to a whole number, which is then in the lowest bits
_LOG_2 = (0.6931471803691238, 1.9082149292705877e-10)  # in two parts; the first has an exact product with a whole k
_LAST_POWER = 13  # of the series for exp, which is then right to the last bit within ±(log 2)/2
_VANISHING = -600.0  # below this exp counts as 0: arithmetic on the very smallest floats is a hundred times slower


def tiled(columns: Sequence[Array]) -> Array:
    """(tiles, columns, 8), with zeros after the last row."""
    rows = len(columns[0])
    whole, rest = divmod(rows, LANES)
    tiles = np.zeros((whole + bool(rest), len(columns), LANES))
    for index, column in enumerate(columns):
        tiles[:whole, index] = column[: whole * LANES].reshape(whole, LANES)
        tiles[whole:, index, :rest] = column[whole * LANES :]
    return tiles


@cache
def row_loop(value: Expression, slope: Expression, parameters: int, constants: tuple[str, ...]) -> MachineCode:
    """`float f(float* tiles, int rows, float* z, float* gradient, float* constants, float fixed_b, float weight)`.

    It returns the sum of `value`, a formula in y_hat and y, and adds that sum's gradient times `weight`. It takes at
    most 1,000 rows.
    """
    module = ir.Module()
    _RowLoop(ir.Function(module, _SIGNATURE, "f"), parameters, constants).emit(value, slope)
    return MachineCode(module)


def _split(value: Expression) -> tuple[Expression, Expression]:
    """A loss as a + log(1 + q), with q from 0 to 1. One logarithm, of a product, then serves all the rows."""
    match value:
        case Apply("softplus", (argument,)):
            named: dict[Expression, Expression] = {Symbol("a"): argument}
            return substituted(parse("0 if a < 0 else a"), named), substituted(parse("exp(-abs(a))"), named)
    return value, ZERO


class _RowLoop(Emitter):
    kind = _FLOATS
    suffix = f"v{LANES}f64"

    def __init__(self, function: Any, parameters: int, constants: Sequence[str]) -> None:
        super().__init__(ir.IRBuilder(function.append_basic_block()))
        self._function = function
        self._parameters = parameters
        for index, name in enumerate(constants):
            self.known[Symbol(name)] = self._spread(self.builder.load(self._cell(function.args[4], index)))

    def emit(self, value: Expression, slope: Expression) -> None:
        builder = self.builder
        tiles, rows, z, gradient, _constants, fixed_b, weight = self._function.args
        point = [self._spread(builder.load(self._cell(z, j))) for j in range(self._parameters)]
        offset = self._spread(fixed_b)
        row_count = self._spread(builder.sitofp(rows, FLOAT))
        entry = builder.block
        body = self._function.append_basic_block()
        builder.branch(body)

        builder.position_at_end(body)
        first = builder.phi(COUNT)  # the tile's first row
        numbers = builder.phi(_FLOATS)  # and the numbers of all its rows
        total = builder.phi(_FLOATS)
        excess = builder.phi(_FLOATS)  # the product of every 1 + q, less 1
        pulls = [builder.phi(_FLOATS) for _j in point]
        tile = builder.gep(tiles, [builder.mul(first, COUNT(self._parameters + 1))])
        *features, y = (self._line(tile, j) for j in range(self._parameters + 1))
        self.known[Symbol("y")] = y
        self.known[Symbol("y_hat")] = self._prediction(point, features, offset)
        is_row = builder.fcmp_ordered("<", numbers, row_count)
        zero = self.number(0)
        plain, q, pull = (builder.select(is_row, self.value(each), zero) for each in (*_split(value), slope))
        new_total = builder.fadd(total, plain)
        new_excess = self._compounded(excess, q)
        new_pulls = [self._fused(pull, feature, sum_) for feature, sum_ in zip(features, pulls, strict=True)]
        next_first = builder.add(first, COUNT(LANES))
        for variable, at_first, after in (
            (first, COUNT(0), next_first),
            (numbers, _FLOATS([float(lane) for lane in range(LANES)]), builder.fadd(numbers, self.number(LANES))),
            (total, zero, new_total),
            (excess, zero, new_excess),
            *((old, zero, new) for old, new in zip(pulls, new_pulls, strict=True)),
        ):
            variable.add_incoming(at_first, entry)
            variable.add_incoming(after, body)
        end = self._function.append_basic_block()
        builder.cbranch(builder.icmp_signed("<", next_first, rows), body, end)

        builder.position_at_end(end)
        for j, pulled in enumerate(new_pulls):
            cell = self._cell(gradient, j)
            share = builder.fmul(weight, self._folded(pulled, builder.fadd))
            builder.store(builder.fadd(builder.load(cell), share), cell)
        scalars = Emitter(builder)
        scalars.known[Symbol("q")] = self._folded(new_excess, self._compounded)
        logarithms = scalars.value(parse(_LOG_OF_ONE_PLUS) if _split(value)[1] != ZERO else ZERO)
        builder.ret(builder.fadd(self._folded(new_total, builder.fadd), logarithms))

    def _prediction(self, point: list[Any], features: list[Any], offset: Any) -> Any:
        """Many products go into several sums, which the processor can work on side by side."""
        sums = [offset, *(self.number(0) for _sum in range(min(len(point) // 8, 3)))]
        for j, (parameter, feature) in enumerate(zip(point, features, strict=True)):
            sums[j % len(sums)] = self._fused(parameter, feature, sums[j % len(sums)])
        return reduce(self.builder.fadd, sums)

    def computed(self, expression: Expression) -> Any:
        match expression:
            case Apply("exp", (Apply("negate", (Apply("abs"),)) as argument,)):
                return self._exp_below_zero(self.value(argument))
        return super().computed(expression)

    def _exp_below_zero(self, a: Any) -> Any:
        """2ᵏ·exp(a − k·log 2), by a series. The library's exp takes one number at a time."""
        builder = self.builder
        shifted = self._fused(a, self.number(1 / log(2)), self.number(_WHOLE))
        k = builder.fsub(shifted, self.number(_WHOLE))
        is_vanishing = builder.fcmp_ordered("<", a, self.number(_VANISHING))
        rest = a
        for part in _LOG_2:
            rest = self._fused(k, self.number(-part), rest)
        series = self.number(1 / factorial(_LAST_POWER))
        for power in reversed(range(_LAST_POWER)):
            series = self._fused(series, rest, self.number(1 / factorial(power)))
        exponent = builder.shl(builder.bitcast(shifted, _COUNTS), _COUNTS([52] * LANES))
        scaled = builder.bitcast(builder.add(builder.bitcast(series, _COUNTS), exponent), _FLOATS)
        return builder.select(is_vanishing, self.number(0), scaled)

    def _compounded(self, first: Any, second: Any) -> Any:
        """(1 + first)(1 + second) − 1, without losing a tiny one to the 1."""
        return self._fused(first, second, self.builder.fadd(first, second))

    def _fused(self, left: Any, right: Any, added: Any) -> Any:
        return self.intrinsic("fmuladd", left, right, added)

    def _folded(self, lanes: Any, combine: Any) -> Any:
        """All eight lanes as one number."""
        for distance in (4, 2, 1):
            lanes = combine(lanes, self._shuffled(lanes, [lane ^ distance for lane in range(LANES)]))
        return self.builder.extract_element(lanes, _LANE(0))

    def _spread(self, number: Any) -> Any:
        return self._shuffled(self.builder.insert_element(self.number(0), number, _LANE(0)), [0] * LANES)

    def _shuffled(self, lanes: Any, order: list[int]) -> Any:
        return self.builder.shuffle_vector(lanes, lanes, ir.VectorType(_LANE, LANES)(order))

    def _line(self, tile: Any, index: int) -> Any:
        return self.builder.load(self.builder.bitcast(self._cell(tile, index * LANES), _FLOATS.as_pointer()), align=8)

    def _cell(self, array: Any, index: int) -> Any:
        return self.builder.gep(array, [COUNT(index)])
