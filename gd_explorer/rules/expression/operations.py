"""Every operation that a formula may use, each as one row."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from gd_explorer.rules.expression.tree import Apply, Expression, Number, Symbol

Value = Any  # a number or an array of them


class Binding(IntEnum):
    """How tightly a written form holds together. A looser one inside a tighter one needs brackets."""

    ANY = 0
    COMPARISON = 1
    SUM = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class WrittenForm:
    """A template with {0}, {1}, … for the arguments, and the least binding that each may have without brackets."""

    template: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, ...] = (Binding.ANY,) * 3


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Value]
    derivative: str | None  # of arguments a, b, c, whose own derivatives are da, db, dc. None if it has none
    code: WrittenForm  # Python with numpy
    latex: WrittenForm
    arithmetic: WrittenForm | None  # plain text round numbers. None if it cannot be worked by hand in a line


def _between(sign: str, binding: Binding) -> WrittenForm:
    """A sign between two arguments, read from left to right."""
    return WrittenForm("{0}" + sign + "{1}", binding, (binding, Binding(binding + 1)))


def _infix(function: Callable[..., Value], derivative: str | None, binding: Binding, *signs: str) -> Operation:
    """`signs` are those of code, LaTeX and arithmetic."""
    code, latex, arithmetic = (_between(sign, binding) for sign in signs)
    return Operation(function, derivative, code, latex, arithmetic)


def _named(name: str, function: np.ufunc, derivative: str, latex_name: str = "") -> Operation:
    arguments = "({0})" if function.nin == 1 else "({0}, {1})"
    return Operation(
        function,
        derivative,
        code=WrittenForm(f"np.{function.__name__}{arguments}"),
        latex=WrittenForm((latex_name or "\\" + name) + arguments),
        arithmetic=WrittenForm(name + arguments),
    )


def _signed(minus: str) -> WrittenForm:
    return WrittenForm(minus + "{0}", Binding.SUM, (Binding.PRODUCT,))


def sigmoid(a: Value) -> Value:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-a))


def _softplus(a: Value) -> Value:
    """log(1 + eᵃ), which does not overflow. numpy's own logaddexp takes several times as long."""
    return np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))


OPERATIONS: dict[str, Operation] = {
    "add": _infix(operator.add, "da + db", Binding.SUM, " + ", " + ", " + "),
    "subtract": _infix(operator.sub, "da - db", Binding.SUM, " - ", " - ", " − "),
    "multiply": _infix(operator.mul, "da * b + a * db", Binding.PRODUCT, " * ", r"\, ", " · "),
    "at_most": _infix(operator.le, None, Binding.COMPARISON, " <= ", r" \le ", " ≤ "),
    "below": _infix(operator.lt, None, Binding.COMPARISON, " < ", " < ", " < "),
    # In braces, LaTeX sets a minus close to its number.
    "negate": Operation(operator.neg, "-da", _signed("-"), _signed("{{-}}"), _signed("−")),
    "divide": Operation(
        np.divide,
        "da / b - a * db / b**2",
        code=_between(" / ", Binding.PRODUCT),
        latex=WrittenForm(r"\frac{{{0}}}{{{1}}}", Binding.POWER),
        arithmetic=_between(" / ", Binding.PRODUCT),
    ),
    "floor_divide": Operation(
        np.floor_divide,
        "0",
        code=_between(" // ", Binding.PRODUCT),
        latex=WrittenForm(r"\lfloor {0} / {1} \rfloor", needs=(Binding.PRODUCT, Binding.POWER)),
        arithmetic=WrittenForm("⌊{0} / {1}⌋", needs=(Binding.PRODUCT, Binding.POWER)),
    ),
    "power": Operation(
        lambda base, exponent: np.asarray(base, float) ** exponent,
        "b * a**(b - 1) * da + a**b * log(a) * db",
        code=WrittenForm("{0}**{1}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
        latex=WrittenForm("{0}^{{{1}}}", Binding.POWER, (Binding.ATOM, Binding.ANY)),
        arithmetic=WrittenForm("{0}^{1}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
    ),
    "where": Operation(
        np.where,
        "db if a else dc",
        code=WrittenForm("np.where({0}, {1}, {2})"),
        latex=WrittenForm(r"\begin{{cases}} {1} & \quad {0} \\ {2} & \quad \text{{else}} \end{{cases}}", Binding.SUM),
        arithmetic=None,  # only the case that holds is worked: see `evaluated_cases`
    ),
    "sqrt": Operation(
        np.sqrt,
        "da / (2 * sqrt(a))",
        code=WrittenForm("np.sqrt({0})"),
        latex=WrittenForm(r"\sqrt{{{0}}}", Binding.POWER),
        arithmetic=WrittenForm("√{0}", Binding.POWER, (Binding.ATOM,)),
    ),
    "abs": Operation(np.abs, "sign(a) * da", WrittenForm("abs({0})"), WrittenForm("|{0}|"), WrittenForm("|{0}|")),
    "sign": _named("sign", np.sign, "0", r"\mathrm{{sign}}"),
    "exp": _named("exp", np.exp, "exp(a) * da"),
    "log": _named("log", np.log, "da / a"),
    "softplus": Operation(
        _softplus,
        "sigmoid(a) * da",
        code=WrittenForm("np.logaddexp(0, {0})"),
        latex=WrittenForm(r"\log(1 + e^{{{0}}})"),
        arithmetic=WrittenForm("log(1 + exp({0}))"),
    ),
    "sigmoid": Operation(
        sigmoid,
        "sigmoid(a) * sigmoid(-a) * da",
        code=WrittenForm("np.exp(-np.logaddexp(0, -{0}))", needs=(Binding.ATOM,)),
        latex=WrittenForm(r"\sigma({0})"),
        arithmetic=WrittenForm("σ({0})"),
    ),
    "sin": _named("sin", np.sin, "cos(a) * da"),
    "cos": _named("cos", np.cos, "-sin(a) * da"),
    "tan": _named("tan", np.tan, "da / cos(a)**2"),
    "tanh": _named("tanh", np.tanh, "(1 - tanh(a)**2) * da"),
    "min": _named("min", np.minimum, "da if a <= b else db"),
    "max": _named("max", np.maximum, "db if a < b else da"),
}

CONSTANTS = {"pi": np.pi, "e": np.e}


def evaluate(expression: Expression, values: Mapping[str, Value]) -> Value:
    """Its value, for numbers or for arrays that broadcast together. What overflows is infinite, with no warning."""
    with np.errstate(all="ignore"):
        return _value(expression, {**CONSTANTS, **values})


def _value(expression: Expression, values: Mapping[str, Value]) -> Value:
    match expression:  # patterns that unpack take several times as long, and this runs in every frame
        case Apply():
            arguments = [_value(argument, values) for argument in expression.arguments]
            return OPERATIONS[expression.operation].function(*arguments)
        case Symbol():
            return values[expression.name]
        case Number():
            return expression.value


def evaluated_cases(expression: Expression, values: Mapping[str, Value]) -> Expression:
    """The expression with each choice between cases replaced by the case that holds at these numbers."""
    match expression:
        case Apply("where", (condition, then, otherwise)):
            return evaluated_cases(then if evaluate(condition, values) else otherwise, values)
        case Apply(operation, arguments) if "where" in expression.operations:
            return Apply(operation, tuple(evaluated_cases(argument, values) for argument in arguments))
    return expression
