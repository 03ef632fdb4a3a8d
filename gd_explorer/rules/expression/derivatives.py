"""Derivatives, tidied to read as a textbook would write them."""

from functools import lru_cache, reduce

from gd_explorer.rules.expression.operations import OPERATIONS, evaluate
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ONE, ZERO, Apply, Expression, Number, Symbol, apply, names_in


@lru_cache(4096)
def derivative(expression: Expression, *names: str) -> Expression:
    """The derivative by a variable. Several names stand for symbols that all move with it, one for one."""
    if not names_in(expression).intersection(names):
        return ZERO
    match expression:
        case Apply(operation, arguments):
            rule = OPERATIONS[operation].derivative
            if rule is None:  # a condition: only the cases that it chooses between have slopes
                return ZERO
            parts: dict[Expression, Expression] = {}
            for letter, argument in zip("abc", arguments, strict=False):
                parts[Symbol(letter)] = tidied(argument)
                parts[Symbol("d" + letter)] = derivative(argument, *names)
            return _filled(parse(rule), parts)
    return ONE


def _filled(rule: Expression, parts: dict[Expression, Expression]) -> Expression:
    """A rule with tidy parts in place of its letters, tidied in turn."""
    match rule:
        case Apply(operation, arguments):
            return _tidy_top(Apply(operation, tuple(_filled(argument, parts) for argument in arguments)))
    return parts.get(rule, rule)


@lru_cache(4096)
def tidied(expression: Expression) -> Expression:
    """The expression without its zeros and ones, and with each product's numbers gathered at the front."""
    match expression:
        case Apply(operation, arguments):
            return _tidy_top(Apply(operation, tuple(map(tidied, arguments))))
    return expression


def _tidy_top(expression: Apply) -> Expression:
    """The arguments are tidy already."""
    match expression:
        case Apply("multiply", (factor, Apply("divide", (top, bottom)))) if factor == bottom:
            return top
        case Apply("multiply" | "negate"):
            return _product(*_factors(expression))
        case Apply("add", (left, right)):
            return _sum(left, right)
        case Apply("subtract", (left, right)):
            return _sum(left, _negated(right))
        case Apply("divide", (top, Number(bottom))) if bottom and _factors(top)[0] % bottom == 0:
            coefficient, factors = _factors(top)
            return _product(coefficient / bottom, factors)
        case Apply("divide", (Number(0), _)):
            return ZERO
        case Apply("power", (_, Number(0))):
            return ONE
        case Apply("power", (base, Number(1))):
            return base
        case Apply("power", (Apply("power", (base, Number(inner))), Number(outer))) if inner % 1 == outer % 1 == 0:
            return apply("power", base, Number(inner * outer))
        case Apply("where", (_, then, otherwise)) if then == otherwise:
            return then
    return expression


def _factors(expression: Expression) -> tuple[float, list[Expression]]:
    """A product's number, and its other factors."""
    match expression:
        case Number(value):
            return value, []
        case Apply("negate", (inner,)):
            coefficient, factors = _factors(inner)
            return -coefficient, factors
        case Apply("multiply", (left, right)):
            left_coefficient, left_factors = _factors(left)
            right_coefficient, right_factors = _factors(right)
            return left_coefficient * right_coefficient, left_factors + right_factors
        case Apply("divide", (Number(), Number())):
            return float(evaluate(expression, {})), []
    return 1, [expression]


def _product(coefficient: float, factors: list[Expression]) -> Expression:
    if coefficient == 0 or not factors:
        return Number(coefficient)
    ordered = sorted(factors, key=_is_compound)
    if abs(coefficient) != 1:
        ordered.insert(0, Number(abs(coefficient)))
    product = reduce(lambda left, right: apply("multiply", left, right), ordered)
    return apply("negate", product) if coefficient < 0 else product


def _is_compound(factor: Expression) -> bool:
    match factor:
        case Symbol() | Apply("power", (Symbol(), _)):
            return False
    return True


def _negated(expression: Expression) -> Expression:
    coefficient, factors = _factors(expression)
    return _product(-coefficient, factors)


def _sum(left: Expression, right: Expression) -> Expression:
    match left, right:
        case Number(first), Number(second):
            return Number(first + second)
        case Number(0), _:
            return right
        case _, Number(0):
            return left
    if _factors(right)[0] < 0:
        return apply("subtract", left, _negated(right))
    if _factors(left)[0] < 0:
        return apply("subtract", right, _negated(left))
    return apply("add", left, right)
