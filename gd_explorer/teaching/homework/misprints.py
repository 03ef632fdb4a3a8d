"""Small formulas as trees, and every formula that is one misprint away from a given one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gd_explorer.base.arrays import Array


def sigmoid(z: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(z / 2))


# Values are (points, rows, features), or have length 1 where they do not vary.
_OPERATIONS: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "−": np.subtract,
    "·": np.multiply,
    "/": np.divide,
    "^": np.power,
    "dot": lambda left, right: (left * right).sum(axis=2, keepdims=True),
    "σ": sigmoid,
    "abs": np.abs,
    "sign": np.sign,
    "square": np.square,
    "round": np.round,
    "int": np.trunc,
    "exp": np.exp,
    "tanh": np.tanh,
    "relu": lambda value: np.maximum(value, 0),
    "mean": lambda value: value.mean(axis=1, keepdims=True),
    "sum": lambda value: value.sum(axis=1, keepdims=True),
    "minus": np.negative,
}
_BINDING = {"+": 1, "−": 1, "minus": 1, "·": 2, "/": 2, "dot": 2, "square": 3, "^": 3}
_BINARY = ("+", "−", "·", "/", "^")
_UNARY = tuple(name for name in _OPERATIONS if name not in (*_BINARY, "dot"))


@dataclass(frozen=True)
class Tree:
    """An operation on its parts or, with none, a name."""

    head: str
    parts: tuple["Tree", ...] = ()

    def value(self, names: dict[str, Array]) -> Array:
        if not self.parts:
            return names[self.head]
        return _OPERATIONS[self.head](*(part.value(names) for part in self.parts))

    def written(self, letters: dict[str, str], within: int = 0) -> str:
        """In brackets, if it binds less tightly than `within`."""
        if not self.parts:
            text = letters.get(self.head, self.head)
            return f"({text})" if within and " " in text else text
        if self.head not in _BINDING:
            return f"{self.head}({self.parts[0].written(letters)})"
        binding = _BINDING[self.head]
        last = self.parts[-1].written(letters, binding + 1)
        if len(self.parts) == 1:
            text = f"−{last}" if self.head == "minus" else f"{last}²"
        else:
            text = f"{self.parts[0].written(letters, binding)} {self.head.replace('dot', '·')} {last}"
        return f"({text})" if binding < within else text


def tree(head: str, *parts: Tree | str) -> Tree:
    return Tree(head, tuple(Tree(part) if isinstance(part, str) else part for part in parts))


def misprints(right: Tree, names: Sequence[str]) -> list[Tree]:
    """Each differs in one name, operation or pair of brackets, or by one more or one fewer. The shortest come first."""
    found = dict.fromkeys(_anywhere(right, names))
    found.pop(right, None)
    return sorted(found, key=lambda each: len(each.written({})))


def _anywhere(right: Tree, names: Sequence[str]) -> Iterator[Tree]:
    yield from _at_the_top(right, names)
    for index, part in enumerate(right.parts):
        for other in _anywhere(part, names):
            yield tree(right.head, *right.parts[:index], other, *right.parts[index + 1 :])


def _at_the_top(right: Tree, names: Sequence[str]) -> Iterator[Tree]:
    yield from right.parts
    yield from (tree(name) for name in names)
    yield from (tree(head, right) for head in _UNARY)
    yield from (tree(head, right, name) for head in _BINARY[:4] for name in names)
    if len(right.parts) == 1:
        inner = right.parts[0]
        yield from (tree(head, inner) for head in _UNARY)
        if len(inner.parts) == 2:  # its bracket closes early, or opens late
            yield tree(inner.head, tree(right.head, inner.parts[0]), inner.parts[1])
            yield tree(inner.head, inner.parts[0], tree(right.head, inner.parts[1]))
    elif right.parts:
        left, last = right.parts
        yield tree("^", last, left)
        yield from (tree(head, left, last) for head in _BINARY)
        if len(left.parts) == 2:
            yield tree(left.head, left.parts[0], tree(right.head, left.parts[1], last))
            yield tree(left.head, left.parts[1], tree(right.head, left.parts[0], last))
