"""Expressions as machine code. LLVM takes milliseconds over one where numba would take a second, so none is cached."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from llvmlite import binding, ir

from gd_explorer.rules.expression.operations import CONSTANTS
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ONE, Apply, Expression, Number, Symbol, apply, substituted

FLOAT = ir.DoubleType()
COUNT = ir.IntType(64)
_SIGNATURE = ir.FunctionType(FLOAT, [FLOAT.as_pointer(), FLOAT.as_pointer(), COUNT, FLOAT.as_pointer()])

# Each takes a builder and the arguments. Any other operation is LLVM's intrinsic function of the same name.
_INSTRUCTIONS: dict[str, Callable[..., Any]] = {
    "add": ir.IRBuilder.fadd,
    "subtract": ir.IRBuilder.fsub,
    "multiply": ir.IRBuilder.fmul,
    "divide": ir.IRBuilder.fdiv,
    "negate": ir.IRBuilder.fneg,
    "where": ir.IRBuilder.select,
    "at_most": lambda builder, left, right: builder.fcmp_ordered("<=", left, right),
    "below": lambda builder, left, right: builder.fcmp_ordered("<", left, right),
}
_INTRINSICS = {"abs": "fabs", "power": "pow", "min": "minnum", "max": "maxnum"}
_SPELLED_OUT = {
    "sign": "1 if 0 < a else (0 - 1 if a < 0 else 0)",
    "sigmoid": "(exp(-abs(a)) if a < 0 else 1) / (1 + exp(-abs(a)))",
    "softplus": "(0 if a < 0 else a) + log(1 + exp(-abs(a)))",
}
_LONGEST_PRODUCT = 16  # a whole power up to this is multiplied out


class MachineCode:
    """A module's function f, compiled for this processor. It has an `address` for as long as this lives.

    Code that `is_hasty` takes half as long to compile, and runs a little more slowly.
    """

    def __init__(self, module: Any, is_hasty: bool = False) -> None:
        machine = _target_machine(effort=0 if is_hasty else 2)
        parsed = binding.parse_assembly(str(module))
        parsed.triple = machine.triple
        parsed.data_layout = str(machine.target_data)
        self._engine = binding.create_mcjit_compiler(parsed, machine)  # which owns the code
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address("f")


class NativeFunction(MachineCode):
    """`float f(float* inputs, float* outputs, int count, float* constants)`, for `count` cases at a time.

    `inputs` has a row of `count` numbers for each variable, and `outputs` gets one for each of `written`. It returns
    the sum of `summed` over the cases.
    """

    def __init__(
        self,
        summed: Expression,
        written: Sequence[Expression],
        variables: Sequence[str],
        constants: Sequence[str] = (),
        is_hasty: bool = False,
    ) -> None:
        module = ir.Module()
        _emit_loop(ir.Function(module, _SIGNATURE, "f"), summed, written, variables, constants)
        super().__init__(module, is_hasty)


native = cache(NativeFunction)  # which also keeps the code alive


def _target_machine(effort: int) -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    features = binding.get_host_cpu_features().flatten()
    return target.create_target_machine(cpu=binding.get_host_cpu_name(), features=features, opt=effort, jit=True)


def _emit_loop(
    function: Any, summed: Expression, written: Sequence[Expression], variables: Sequence[str], constants: Sequence[str]
) -> None:
    builder = ir.IRBuilder(function.append_basic_block())
    emitter = Emitter(builder)
    inputs, outputs, count, given = function.args
    for index, name in enumerate(constants):
        emitter.known[Symbol(name)] = builder.load(builder.gep(given, [COUNT(index)]))
    entry = builder.block
    body = function.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    case = builder.phi(COUNT)
    total = builder.phi(FLOAT)

    def cell(rows: Any, row: int) -> Any:
        return builder.gep(rows, [builder.add(builder.mul(count, COUNT(row)), case)])

    for row, name in enumerate(variables):
        emitter.known[Symbol(name)] = builder.load(cell(inputs, row))
    for row, expression in enumerate(written):
        builder.store(emitter.value(expression), cell(outputs, row))
    new_total = builder.fadd(total, emitter.value(summed))
    next_case = builder.add(case, COUNT(1))
    case.add_incoming(COUNT(0), entry)
    case.add_incoming(next_case, body)
    total.add_incoming(FLOAT(0.0), entry)
    total.add_incoming(new_total, body)
    end = function.append_basic_block()
    builder.cbranch(builder.icmp_signed("<", next_case, count), body, end)
    builder.position_at_end(end)
    builder.ret(new_total)


class Emitter:
    """Writes the instructions for expressions whose symbols are `known`. A part that recurs is computed once."""

    kind: Any = FLOAT
    suffix = "f64"  # what the names of LLVM's intrinsic functions end in, for that kind

    def __init__(self, builder: Any) -> None:
        self.builder = builder
        self.known: dict[Expression, Any] = {Symbol(name): self.number(value) for name, value in CONSTANTS.items()}

    def number(self, value: float) -> Any:
        return self.kind(float(value))

    def intrinsic(self, name: str, *arguments: Any) -> Any:
        signature = ir.FunctionType(self.kind, [self.kind] * len(arguments))
        function = self.builder.module.declare_intrinsic(f"llvm.{name}.{self.suffix}", (), signature)
        return self.builder.call(function, arguments)

    def value(self, expression: Expression) -> Any:
        if expression not in self.known:
            self.known[expression] = self.computed(expression)
        return self.known[expression]

    def computed(self, expression: Expression) -> Any:
        match expression:
            case Number(value):
                return self.number(value)
            case Apply("power", (base, Number(exponent))) if exponent in range(_LONGEST_PRODUCT + 1):
                lower = apply("power", base, Number(exponent - 1))
                return self.value(apply("multiply", lower, base) if exponent else ONE)
            case Apply(operation, (argument,)) if operation in _SPELLED_OUT:
                return self.value(substituted(parse(_SPELLED_OUT[operation]), {Symbol("a"): argument}))
            case Apply(operation, arguments) if operation in _INSTRUCTIONS:
                return _INSTRUCTIONS[operation](self.builder, *map(self.value, arguments))
            case Apply(operation, arguments):
                return self.intrinsic(_INTRINSICS.get(operation, operation), *map(self.value, arguments))
        raise KeyError(expression)
