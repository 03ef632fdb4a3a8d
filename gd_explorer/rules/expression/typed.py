"""A formula as people write it, such as `10y² + sin 3x`, as a tree. Nothing is run, and nothing doubtful is guessed."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from gd_explorer.base import limits
from gd_explorer.base.i18n import N_, _
from gd_explorer.rules.expression.operations import CONSTANTS, evaluate
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tokens import FormulaError, Token, plain_text, tokens_of
from gd_explorer.rules.expression.tree import Expression, Number, Symbol, apply, names_in, renamed, substituted

VARIABLES = ("w1", "w2")  # of every tree, whatever letters were typed

# The letters that go together, the fewest first.
_FAMILIES = (
    ("w",),
    ("x",),
    ("theta",),
    ("w1",),
    ("theta1",),
    ("w1", "w2"),
    ("x", "y"),
    ("w", "b"),
    ("x1", "x2"),
    ("theta1", "theta2"),
    ("theta0", "theta1"),
)
_OF_ONE = {
    **{name: f"{name}(a)" for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "abs")},
    "ln": "log(a)",
    "log2": "log(a) / log(2)",
    "log10": "log(a) / log(10)",
    "sinh": "(exp(a) - exp(-a)) / 2",
    "cosh": "(exp(a) + exp(-a)) / 2",
    "sigmoid": "sigmoid(a)",
    "relu": "max(0, a)",
}
_OF_SEVERAL = ("min", "max")
_FUNCTIONS = (*_OF_ONE, *_OF_SEVERAL, "frac")
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}
_HEAD = re.compile(r"\s*(?P<name>[^\W\d]\w*)\s*(?:\((?P<letters>[^()=]*)\))?\s*:?=")
_DOUBTFUL = N_("This could mean {one} or {other}. Add brackets.")


@dataclass(frozen=True)
class TypedFormula:
    tree: Expression  # in VARIABLES
    letters: tuple[str, ...]  # that were typed for them


@lru_cache(256)
def read_formula(text: str) -> TypedFormula:
    """Raises FormulaError."""
    if len(text) > limits.FORMULA_LENGTH:
        reason = _("A formula may have at most {limit} characters.").format(limit=limits.FORMULA_LENGTH)
        raise FormulaError(reason, text, limits.FORMULA_LENGTH, len(text))
    head = _HEAD.match(plain_text(text))
    declared = _declared(text, head) if head and head["letters"] is not None else None
    families = (declared,) if declared else _FAMILIES
    words = {*_FUNCTIONS, *CONSTANTS, *(letter for family in (*_FAMILIES, *families) for letter in family)}
    tokens = tokens_of(text, head.end() if head else 0, words)
    operands = [token for token in tokens if token.kind in ("number", "name")]
    if len(operands) > limits.FORMULA_WORDS:
        reason = _("A formula may have at most {limit} numbers and names.").format(limit=limits.FORMULA_WORDS)
        raise FormulaError(reason, text, operands[limits.FORMULA_WORDS].start, len(text))
    tree = _Parser(text, tokens).whole()
    used = [token for token in tokens if token.kind == "name" and token.text not in (*_FUNCTIONS, *CONSTANTS)]
    letters = _letters(text, used, families)
    if head and head["name"] in letters:
        raise FormulaError(_("This is an equation. Type only the loss."), text, head.start("name"), head.end())
    return TypedFormula(renamed(tree, dict(zip(letters, VARIABLES, strict=False))), letters)


def _declared(text: str, head: re.Match[str]) -> tuple[str, ...]:
    """The letters in the brackets of `f(x, y) =`."""
    letters = tuple(re.sub(r"[\s_{}\\]", "", head["letters"]).replace("θ", "theta").split(","))
    are_letters = all(re.fullmatch(r"([a-df-z]|theta)[0-9]?", letter) for letter in letters)
    if not are_letters or len(letters) > len(VARIABLES) or len(set(letters)) < len(letters):
        raise FormulaError(_("Name one or two variables here, as in f(x, y)."), text, *head.span("letters"))
    return letters


def _letters(text: str, used: list[Token], families: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    if not used:
        raise FormulaError(_("A loss needs a variable, such as x."), text, 0, len(text))
    for token in used:
        families = tuple(family for family in families if token.text in family)
        if not families:
            reason = _("“{name}” does not go with the other variables. Use x and y, w1 and w2, or w and b.")
            raise FormulaError(reason.format(name=text[token.start : token.end]), text, token.start, token.end)
    if {token.text for token in used} == {"x2"}:
        raise FormulaError(_("For a square, type x^2."), text, used[0].start, used[0].end)
    return families[0]


def _is_constant(expression: Expression) -> bool:
    return names_in(expression) <= CONSTANTS.keys()


class _Parser:
    """Recursive descent, from the loosest binding to the tightest: sum, product, sign, power, atom."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self._text = text
        self._tokens = tokens
        self._place = 0
        self._depth = 0
        self._open: list[str] = []  # the brackets that wait to be closed

    @property
    def _next(self) -> Token:
        return self._tokens[self._place]

    @property
    def _last(self) -> Token:
        return self._tokens[self._place - 1]

    def _take(self, *texts: str) -> bool:
        is_there = self._next.text in texts
        if is_there:
            self._place += 1
        return is_there

    def _error(self, reason: str, first: Token, last: Token | None = None) -> FormulaError:
        return FormulaError(reason, self._text, first.start, (last or first).end)

    def _doubt(self, first: Token, one: str, other: str) -> FormulaError:
        return self._error(_(_DOUBTFUL).format(one=one, other=other), first, self._next)

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > limits.FORMULA_DEPTH:
            reason = _("Brackets, powers and functions may be nested at most {limit} deep.")
            raise self._error(reason.format(limit=limits.FORMULA_DEPTH), self._last)
        yield
        self._depth -= 1

    def _checked(self, expression: Expression, first: Token) -> Expression:
        """The part just read, unless it is one such as 1/0 or 9^9^9."""
        if _is_constant(expression) and not abs(evaluate(expression, {})) <= limits.MAGNITUDE:
            raise self._error(_("This part is undefined, or too large."), first, self._last)
        return expression

    def whole(self) -> Expression:
        tree = self._sum()
        if self._next.kind != "end":
            raise self._stray()
        return tree

    def _stray(self) -> FormulaError:
        if self._next.text == ",":
            return self._error(_("A comma belongs only in min and max. Write decimals with a point."), self._next)
        return self._error(_("This bracket closes nothing."), self._next)

    def _sum(self) -> Expression:
        total = self._product()
        while self._take("+", "-"):
            total = apply("add" if self._last.text == "+" else "subtract", total, self._product())
        return total

    def _product(self) -> Expression:
        is_negative = self._minus()  # of the whole product, so that -2x is not written (−2)·x
        first = self._next
        product = self._power()
        while True:
            if self._take("/"):
                product = apply("divide", product, self._denominator())
            elif self._take("*"):
                product = apply("multiply", product, self._signed())
            elif self._factor_follows():
                product = apply("multiply", product, self._power())
            else:
                return apply("negate", product) if is_negative else product
            self._checked(product, first)

    def _denominator(self) -> Expression:
        slash = self._last
        before = self._tokens[self._place - 2]
        denominator = self._signed()
        if _is_constant(denominator) and evaluate(denominator, {}) == 0:
            raise self._error(_("This divides by zero."), slash, self._last)
        is_fraction = before.kind == "number" and isinstance(denominator, Number) and not self._is_tight()
        if self._factor_follows() and not is_fraction:  # 1/2 x is half of x
            raise self._doubt(slash, "(a/b)·c", "a/(b·c)")
        return denominator

    def _is_tight(self) -> bool:
        return self._last.end == self._next.start

    def _factor_follows(self) -> bool:
        """Whether a product goes on with no sign."""
        if self._next.kind == "number":
            raise self._error(_("A sign such as * or ^ is missing before this number."), self._next)
        if self._next.text == "|":
            return self._open[-1:] != ["|"]
        return self._next.kind == "name" or self._next.text in _CLOSING

    def _minus(self) -> bool:
        """Take any signs, and say whether they come to a minus."""
        is_negative = False
        while self._take("+", "-"):
            is_negative ^= self._last.text == "-"
        return is_negative

    def _signed(self) -> Expression:
        is_negative = self._minus()
        power = self._power()
        return apply("negate", power) if is_negative else power

    def _power(self) -> Expression:
        first = self._next
        base = self._checked(self._atom(), first)
        if not self._take("^"):
            return base
        with self._deeper():
            exponent = self._signed()
        if _is_constant(base) and self._last.kind != "sign" and self._is_tight() and self._factor_follows():
            raise self._doubt(first, "(a^b)·c", "a^(b·c)")
        power = apply("exp", exponent) if base == Symbol("e") else apply("power", base, exponent)
        return self._checked(power, first)

    def _atom(self) -> Expression:
        token = self._next
        if token.text in _CLOSING:
            (inside,) = self._bracketed(most=1)
            return apply("abs", inside) if token.text == "|" else inside
        if token.kind in ("sign", "end"):
            raise self._error(_("A number or a variable is missing here."), token)
        self._place += 1
        if token.kind == "number":
            return Number(float(token.text))
        if token.text not in _FUNCTIONS:
            return Symbol(token.text)
        if token.text in _OF_ONE:
            return self._function(token)
        with self._deeper():
            return apply("divide", self._atom(), self._atom()) if token.text == "frac" else self._extreme(token)

    def _bracketed(self, most: float) -> list[Expression]:
        opening = self._next
        self._place += 1
        self._open.append(opening.text)
        with self._deeper():
            entries = [self._sum()]
            while len(entries) < most and self._take(","):
                entries.append(self._sum())
        if self._next.text == ",":
            raise self._stray()
        if not self._take(_CLOSING[self._open.pop()]):
            raise self._error(_("This bracket is not closed."), opening)
        return entries

    def _extreme(self, name: Token) -> Expression:
        entries = self._bracketed(most=math.inf) if self._next.text in ("(", "[", "{") else []
        if len(entries) < 2:
            reason = _("{name} needs two or more entries, as in {name}(0, x).").format(name=name.text)
            raise self._error(reason, name, self._last)
        extreme = entries[0]
        for entry in entries[1:]:
            extreme = apply(name.text, extreme, entry)
        return extreme

    def _function(self, name: Token) -> Expression:
        exponent = None
        if self._take("^"):  # sin² x
            with self._deeper():
                exponent = self._signed()
            if not isinstance(exponent, Number):
                raise self._error(_("Put this power after the brackets, as in sin(x)^2."), name, self._last)
        if self._next.text in ("(", "[", "{"):
            (argument,) = self._bracketed(most=1)
        else:
            with self._deeper():
                argument = self._bare_argument(name)
        value = substituted(parse(_OF_ONE[name.text]), {Symbol("a"): argument})
        return value if exponent is None else apply("power", value, exponent)

    def _bare_argument(self, name: Token) -> Expression:
        """The 3x of `sin 3x cos y`."""
        argument = self._signed()
        while self._factor_follows() and self._next.text not in _FUNCTIONS:
            goes_on = self._next.kind == "name" and (self._is_tight() or _is_constant(argument))
            if name.text == "sqrt" or not goes_on:
                raise self._doubt(name, f"{name.text}(a)·b", f"{name.text}(a·b)")
            argument = apply("multiply", argument, self._power())
        if self._next.text == "/" and self._is_tight() and self._tokens[self._place + 1].kind == "number":
            raise self._doubt(name, f"{name.text}(a)/b", f"{name.text}(a/b)")
        return argument
