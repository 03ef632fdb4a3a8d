"""What an optimizer is. `optimizers.py` holds the optimizers themselves.

A rule returns `(gain, direction)`, and the point moves by −rate · gain · direction. It is written once, as a short
Python function: the engine compiles it, exported scripts quote it, and the worked step reads its lines as formulas.
So it uses only assignments, the operations of `expression.operations`, and helpers.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

from gd_explorer.base.arrays import Array
from gd_explorer.rules.expression.operations import OPERATIONS, Binding, Operation, WrittenForm
from gd_explorer.rules.settings import Setting

Numbers = Any  # a record with a field for each name that the rule declares


class SeenObjective(Protocol):
    """The loss over all rows, in the run's coordinates, as a rule may ask about it."""

    @property
    def is_convex(self) -> bool: ...

    def loss(self, point: Array, /) -> Any: ...

    def slope(self, point: Array, way: Array, distance: float, /) -> float:
        """The derivative of the loss at point + distance · way, by the distance."""

    def hessian(self, point: Array, /) -> Array: ...


# (theta, g, objective, memory, s): the whole point and its gradient. Each field of memory is an array.
VectorRule = Callable[[Array, Array, SeenObjective, Numbers, Numbers], tuple[float, Array]]
# (g, memory, s): one parameter at a time.
ScalarRule = Callable[[float, Numbers, Numbers], tuple[float, float]]
# (theta, g, memory, s): the same, with the parameter's value.
ValuedRule = Callable[[float, float, Numbers, Numbers], tuple[float, float]]
# (g, rate, memory, s): one parameter's whole move. Only the rules of other libraries, which `check` tries, are so.
MovingRule = Callable[[float, float, Numbers, Numbers], float]
Rule = ScalarRule | ValuedRule | VectorRule

_QUESTIONS = {"is_convex", "loss", "slope", "hessian"}  # that SeenObjective answers


@dataclass(frozen=True)
class Pile:
    """What a rule makes of a parameter's squared gradients, if its gain is 1 / (√pile + ε)."""

    formula: str  # over the fields of memory
    title: str  # says what it is; marked with N_
    is_sum: bool = False  # each squared gradient is added whole, and stays


@dataclass(frozen=True)
class Optimizer:
    title: str
    rule: Rule
    settings: tuple[Setting, ...] = ()
    memory: tuple[str, ...] = ()  # all zero at first. `memory.t`, which counts updates from 1, is always there
    # Memory that only spares the loop a slow power, and what the worked step writes in its place.
    shortcuts: Mapping[str, str] = field(default_factory=dict)
    meanings: Mapping[str, str] = field(default_factory=dict)  # LaTeX for what a field of memory amounts to

    # Traits
    common: bool = False  # most courses teach it, so it is listed before "More"
    is_plain: bool = False  # its whole step is the rate times the gradient
    adaptive: bool = False  # each parameter gets a rate of its own, and moves by about η a step
    pile: Pile | None = None
    coasts: bool = False  # it can swing through the minimum and out again
    stability: Callable[[Mapping[str, float]], float] | None = None  # its largest stable rate over plain descent's
    own_limit: float | None = None  # its largest stable rate, if no curvature has a say in it
    stride: float = 0.01  # for an adaptive rule, a rate that gets there, per unit of distance to go
    sizes_own_steps: bool = False  # its steps begin √ε long and grow by themselves, so its rate has no units
    has_rate: bool = True  # else it works out `eta` itself, and returns that as its gain
    is_proximal: bool = False  # its gradient leaves out an L1 penalty, and soft-thresholding follows its step
    picture: Literal["", "bowl", "ray", "decay"] = ""  # of one step, where an arrow does not say enough
    sits_out: str = ""  # why it is left out of the race of all optimizers; marked with N_
    without_step: str = ""  # the verdict's sentence for where its direction is NaN; marked with N_

    @property
    def sees_whole_point(self) -> bool:
        return "objective" in self._arguments

    @property
    def sees_own_value(self) -> bool:
        return "theta" in self._arguments and not self.sees_whole_point

    @cached_property
    def _arguments(self) -> tuple[str, ...]:
        return self.rule.__code__.co_varnames[: self.rule.__code__.co_argcount]

    @cached_property
    def helpers(self) -> list[Callable[..., Any]]:
        """The helpers that its rule calls."""
        return [HELPERS[name] for name in self.rule.__code__.co_names if name in HELPERS]

    @cached_property
    def asks_objective(self) -> set[str]:
        """The names of what its rule and its helpers ask of the objective."""
        functions = (self.rule, *self.helpers)
        return _QUESTIONS & {name for function in functions for name in function.__code__.co_names}


HELPERS: dict[str, Callable[..., Any]] = {}


def _opaque(function: Callable[..., Any], latex: str) -> Operation:
    """An operation with a formula and a value, but no line of arithmetic."""
    written = WrittenForm(latex, Binding.PRODUCT, (Binding.ATOM,) * 5)
    return Operation(function, derivative=None, code=WrittenForm(""), latex=written, arithmetic=None)


def helper(latex: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Let rules call a function that has loops in it. `latex` writes a call, with {0}, {1}, … for the arguments."""

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        HELPERS[function.__name__] = function
        OPERATIONS[function.__name__] = _opaque(function, latex)
        return function

    return register


OPERATIONS["loss"] = _opaque(lambda objective, point: objective.loss(point), "{0}({1})")
OPERATIONS["hessian"] = _opaque(lambda objective, point: objective.hessian(point), r"\nabla^2 {0}")
