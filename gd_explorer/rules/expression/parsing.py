"""Trees from the package's own formulas, which are written as Python. Nothing is run."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from gd_explorer.rules.expression.operations import OPERATIONS
from gd_explorer.rules.expression.tree import Expression, Number, Symbol, apply

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Pow: "power",
    ast.LtE: "at_most",
    ast.Lt: "below",
}
_REVERSED_SIGNS: dict[type[ast.AST], str] = {ast.GtE: "at_most", ast.Gt: "below"}
_NUMPY_NAMES = {"minimum": "min", "maximum": "max"}


@cache
def parse(text: str) -> Expression:
    return _tree(ast.parse(text, mode="eval").body)


def _tree(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(int(value) | float(value)):
            return Number(value)
        case ast.Name(name) | ast.Attribute(ast.Name(), name):  # s.beta and memory.m are just β and m
            return Symbol(name)
        case ast.Subscript(whole, ast.Slice(None, None, None)):
            return _tree(whole)
        case ast.UnaryOp(ast.USub(), operand):
            return apply("negate", _tree(operand))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
            return apply(_SIGNS[type(sign)], _tree(left), _tree(right))
        case ast.Compare(left, [sign], [right]) if type(sign) in _REVERSED_SIGNS:
            return apply(_REVERSED_SIGNS[type(sign)], _tree(right), _tree(left))
        case ast.IfExp(condition, then, otherwise):
            return apply("where", _tree(condition), _tree(then), _tree(otherwise))
        case ast.Call(ast.Attribute(ast.Name("objective") as owner, name), arguments):
            return apply(name, _tree(owner), *map(_tree, arguments))
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
            operation = _NUMPY_NAMES.get(name, name)
            if operation in OPERATIONS:
                return apply(operation, *map(_tree, arguments))
    raise SyntaxError(f"a formula cannot hold {ast.unparse(node)}")


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Expression
    skipped_if: Expression | None  # the condition of an early return above it


@dataclass(frozen=True)
class FunctionBody:
    """A function as formulas: what it assigns, in order, and then what it returns."""

    assignments: tuple[Assignment, ...]
    results: tuple[Expression, ...]


@cache
def body_of(function: Callable[..., object]) -> FunctionBody:
    """The body may hold assignments, one `if …: return …`, and a last `return`."""
    assignments = []
    exit_condition: Expression | None = None
    early_results: tuple[Expression, ...] = ()
    for statement in definition_of(function).body:
        match statement:
            case ast.Expr(ast.Constant()):  # the docstring
                continue
            case ast.Assign([target], value):
                assignments.append(Assignment(_name_of(target), _tree(value), exit_condition))
            case ast.AugAssign(target, sign, value):
                total = _tree(ast.BinOp(target, sign, value))
                assignments.append(Assignment(_name_of(target), total, exit_condition))
            case ast.If(condition, [ast.Return(ast.expr() as value)], []) if exit_condition is None:
                exit_condition = _tree(condition)
                early_results = _results(value)
            case ast.Return(ast.expr() as value):
                results = _results(value)
                if exit_condition:
                    results = _either(exit_condition, early_results, results)
                return FunctionBody(tuple(assignments), results)
            case _:
                raise SyntaxError(f"a rule cannot hold {ast.unparse(statement)}: move it into a helper")
    raise SyntaxError(f"{function.__name__} returns nothing")


def _name_of(target: ast.expr) -> str:
    match _tree(target):
        case Symbol(name):
            return name
    raise SyntaxError(f"a rule cannot assign to {ast.unparse(target)}")


def _results(returned: ast.expr) -> tuple[Expression, ...]:
    match returned:
        case ast.Tuple(entries):
            return tuple(map(_tree, entries))
    return (_tree(returned),)


def _either(
    condition: Expression, early: tuple[Expression, ...], late: tuple[Expression, ...]
) -> tuple[Expression, ...]:
    pairs = zip(early, late, strict=True)
    return tuple(then if then == otherwise else apply("where", condition, then, otherwise) for then, otherwise in pairs)


@cache
def source_of(function: Callable[..., object]) -> str:
    return textwrap.dedent(inspect.getsource(function))


def definition_of(function: Callable[..., object]) -> ast.FunctionDef:
    match ast.parse(source_of(function)).body:
        case [ast.FunctionDef() as definition]:
            return definition
    raise SyntaxError(f"{function} is not a plain function")
