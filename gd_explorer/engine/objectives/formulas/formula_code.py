"""A formula's loss and derivatives at many points at once. Points are (..., variables)."""

import ctypes
from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.compiled.native import NativeFunction
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import ZERO, Apply, Expression, Symbol, apply, substituted
from gd_explorer.rules.landscapes import LossFormula

_CALL = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)
_PRECISION = 1e-15
_MANY = 12_000  # numbers. For more, numpy is the quicker; for the few that a search asks about, machine code is

# The processor's min and max pass over an undefined entry. With these, it makes the whole loss undefined.
_STRICT = {"min": "a if a <= b else (b if b < a else a + b)", "max": "b if a <= b else (a if b < a else a + b)"}


class FormulaCode:
    """Derivatives are machine code, which works out each repeated part once. It lives as long as this does."""

    def __init__(self, formula: LossFormula) -> None:
        self.formula = formula
        self.size = len(formula.variables)

    @cached_property
    def slopes(self) -> NativeFunction:
        """Returns the loss and writes the gradient."""
        return NativeFunction(_strict(self.formula.loss), self.formula.gradient, self.formula.variables)

    @cached_property
    def curvatures(self) -> NativeFunction:
        return NativeFunction(ZERO, self.formula.hessian, self.formula.variables, is_hasty=True)

    @cached_property
    def _heights(self) -> NativeFunction:
        """Writes the loss, and the size that it would have if none of its terms cancelled."""
        loss = _strict(self.formula.loss)
        return NativeFunction(ZERO, (loss, _uncancelled(loss)), self.formula.variables, is_hasty=True)

    def loss(self, points: Array) -> Array:
        """NaN where the formula is undefined."""
        if self.formula.is_typed and points.size < _MANY:
            return self._called(self._heights, points, 2)[..., 0]
        variables = {name: _unrepeated(points[..., index]) for index, name in enumerate(self.formula.variables)}
        losses = np.empty(points.shape[:-1])
        losses[...] = evaluate(self.formula.loss, variables)
        return losses

    def rounding(self, points: Array) -> Array:
        """About how far off the loss may be, where large terms cancel."""
        return _PRECISION * self._called(self._heights, points, 2)[..., 1]

    def gradient(self, points: Array) -> Array:
        return self._called(self.slopes, points, self.size)

    def hessian(self, points: Array) -> Array:
        return self._called(self.curvatures, points, self.size**2).reshape(*points.shape, self.size)

    def _called(self, function: NativeFunction, points: Array, entries: int) -> Array:
        inputs = np.ascontiguousarray(points.reshape(-1, self.size).T, float)
        count = inputs.shape[1]
        outputs = np.empty((entries, count))
        if count:
            _CALL(function.address)(inputs.ctypes.data, outputs.ctypes.data, count, None)
        return outputs.T.reshape(*points.shape[:-1], entries)


def _unrepeated(values: Array) -> Array:
    """One row or column of a grid whose others repeat it, so that a term in one variable is worked out once."""
    if values.ndim == 2:
        for line in (values[:1], values[:, :1]):
            if (values == line).all():
                return line
    return values


def _strict(expression: Expression) -> Expression:
    if not isinstance(expression, Apply):
        return expression
    arguments = tuple(map(_strict, expression.arguments))
    if expression.operation in _STRICT:
        return substituted(parse(_STRICT[expression.operation]), {Symbol("a"): arguments[0], Symbol("b"): arguments[1]})
    return Apply(expression.operation, arguments)


def _uncancelled(expression: Expression) -> Expression:
    """The size that the expression would have if none of its terms cancelled."""
    match expression:
        case Apply("add" | "subtract", arguments):
            return apply("add", *map(_uncancelled, arguments))
        case Apply("multiply", arguments):
            return apply("multiply", *map(_uncancelled, arguments))
        case Apply("divide", (top, bottom)):
            return apply("divide", _uncancelled(top), apply("abs", bottom))
        case Apply("negate", (inner,)):
            return _uncancelled(inner)
    return apply("abs", expression)
