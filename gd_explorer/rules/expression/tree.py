"""The three kinds of node, and walking over them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Symbol:
    name: str


@dataclass(frozen=True)
class Apply:
    """An operation on its arguments. `operations.py` lists the operations."""

    operation: str
    arguments: tuple["Expression", ...]


Expression = Number | Symbol | Apply

ZERO = Number(0)
ONE = Number(1)


def apply(operation: str, *arguments: Expression) -> Apply:
    return Apply(operation, arguments)


def nodes_of(expression: Expression) -> Iterator[Expression]:
    """The expression and everything inside it."""
    yield expression
    match expression:
        case Apply(_, arguments):
            for argument in arguments:
                yield from nodes_of(argument)


def names_in(expression: Expression) -> set[str]:
    """The names of its symbols."""
    return {node.name for node in nodes_of(expression) if isinstance(node, Symbol)}


def substituted(expression: Expression, replacements: Mapping[Expression, Expression]) -> Expression:
    """The expression with parts replaced. A larger part goes before the parts within it."""
    if expression in replacements:
        return replacements[expression]
    match expression:
        case Apply(operation, arguments):
            return Apply(operation, tuple(substituted(argument, replacements) for argument in arguments))
    return expression


def renamed(expression: Expression, names: Mapping[str, str]) -> Expression:
    return substituted(expression, {Symbol(old): Symbol(new) for old, new in names.items()})
