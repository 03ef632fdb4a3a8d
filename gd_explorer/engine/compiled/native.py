"""Expressions as machine code. LLVM takes milliseconds over one where numba would take a second, so none is cached."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from llvmlite import binding, ir

from gd_explorer.rules.expression.operations import CONSTANTS
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ONE, Apply, Expression, Number, Symbol, apply, substituted

_FLOAT = ir.DoubleType()
_COUNT = ir.IntType(64)
_SIGNATURE = ir.FunctionType(_FLOAT, [_FLOAT.as_pointer(), _FLOAT.as_pointer(), _COUNT, _FLOAT.as_pointer()])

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


class NativeFunction:
    """`float f(float* inputs, float* outputs, int count, float* constants)`, for `count` cases at a time.

    `inputs` has a row of `count` numbers for each variable, and `outputs` gets one for each of `written`. It returns
    the sum of `summed` over the cases. `vectorised` makes it quicker on many cases, but slower to compile.
    """

    def __init__(
        self,
        summed: Expression,
        written: Sequence[Expression],
        variables: Sequence[str],
        constants: Sequence[str] = (),
        vectorised: bool = False,
    ) -> None:
        module = ir.Module()
        _Emitter(ir.Function(module, _SIGNATURE, "f"), variables, constants).emit_loop(summed, written)
        machine = _target_machine()
        parsed = binding.parse_assembly(str(module))
        parsed.triple = machine.triple
        parsed.data_layout = str(machine.target_data)
        if vectorised:
            passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=2))
            passes.getModulePassManager().run(parsed, passes)
        self._engine = binding.create_mcjit_compiler(parsed, machine)  # which owns the code
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address("f")


native = cache(NativeFunction)  # which also keeps the code alive


def _target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    features = binding.get_host_cpu_features().flatten()
    return target.create_target_machine(cpu=binding.get_host_cpu_name(), features=features, jit=True)


class _Emitter:
    def __init__(self, function: Any, variables: Sequence[str], constants: Sequence[str]) -> None:
        self._function = function
        self._variables = variables
        self._builder = ir.IRBuilder(function.append_basic_block())
        self._known: dict[Expression, Any] = {Symbol(name): _FLOAT(value) for name, value in CONSTANTS.items()}
        for index, name in enumerate(constants):
            self._known[Symbol(name)] = self._builder.load(self._builder.gep(function.args[3], [_COUNT(index)]))

    def emit_loop(self, summed: Expression, written: Sequence[Expression]) -> None:
        builder = self._builder
        inputs, outputs, count, _constants = self._function.args
        outputs.add_attribute("noalias")
        entry = builder.block
        body = self._function.append_basic_block()
        builder.branch(body)
        builder.position_at_end(body)
        case = builder.phi(_COUNT)
        total = builder.phi(_FLOAT)

        def cell(rows: Any, row: int) -> Any:
            return builder.gep(rows, [builder.add(builder.mul(count, _COUNT(row)), case)])

        for row, name in enumerate(self._variables):
            self._known[Symbol(name)] = builder.load(cell(inputs, row))
        for row, expression in enumerate(written):
            builder.store(self._value(expression), cell(outputs, row))
        new_total = builder.fadd(total, self._value(summed), flags=("reassoc",))  # in any order, so that it vectorises
        next_case = builder.add(case, _COUNT(1))
        case.add_incoming(_COUNT(0), entry)
        case.add_incoming(next_case, body)
        total.add_incoming(_FLOAT(0.0), entry)
        total.add_incoming(new_total, body)
        end = self._function.append_basic_block()
        builder.cbranch(builder.icmp_signed("<", next_case, count), body, end)
        builder.position_at_end(end)
        builder.ret(new_total)

    def _value(self, expression: Expression) -> Any:
        if expression not in self._known:
            self._known[expression] = self._computed(expression)
        return self._known[expression]

    def _computed(self, expression: Expression) -> Any:
        match expression:
            case Number(value):
                return _FLOAT(float(value))
            case Apply("power", (base, Number(exponent))) if exponent in range(_LONGEST_PRODUCT + 1):
                lower = apply("power", base, Number(exponent - 1))
                return self._value(apply("multiply", lower, base) if exponent else ONE)
            case Apply(operation, (argument,)) if operation in _SPELLED_OUT:
                return self._value(substituted(parse(_SPELLED_OUT[operation]), {Symbol("a"): argument}))
            case Apply(operation, arguments) if operation in _INSTRUCTIONS:
                return _INSTRUCTIONS[operation](self._builder, *map(self._value, arguments))
            case Apply(operation, arguments):
                signature = ir.FunctionType(_FLOAT, [_FLOAT] * len(arguments))
                name = "llvm." + _INTRINSICS.get(operation, operation)
                function = self._function.module.declare_intrinsic(name, [_FLOAT], signature)
                return self._builder.call(function, [self._value(argument) for argument in arguments])
        raise KeyError(expression)
