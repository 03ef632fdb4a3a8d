"""The three kinds of node, and walking over them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property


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

    # These are asked for on every frame of the worked step.

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*map(names_in, self.arguments))

    @cached_property
    def operations(self) -> frozenset[str]:
        return frozenset({self.operation}).union(*map(operations_in, self.arguments))

    @cached_property
    def size(self) -> int:
        return 1 + sum(map(size_of, self.arguments))

    @cached_property
    def _hash(self) -> int:
        return hash((self.operation, self.arguments))

    def __hash__(self) -> int:
        """Worked out once: a typed formula's derivatives are looked up part by part."""
        return self._hash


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


def names_in(expression: Expression) -> frozenset[str]:
    """The names of its symbols."""
    match expression:
        case Apply():
            return expression.names
        case Symbol(name):
            return frozenset({name})
    return frozenset()


def operations_in(expression: Expression) -> frozenset[str]:
    match expression:
        case Apply():
            return expression.operations
    return frozenset()


def size_of(expression: Expression) -> int:
    """How many nodes it has."""
    return expression.size if isinstance(expression, Apply) else 1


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
