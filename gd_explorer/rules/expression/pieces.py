"""A typed formula as LaTeX in pieces: they can wrap, and a keystroke leaves most of them as they were typeset."""

from collections.abc import Mapping

from gd_explorer.rules.expression.tree import Apply, Expression, Symbol, apply
from gd_explorer.rules.expression.writing import as_latex

_MOST_WORK = 160  # for one formula, which then takes a few hundredths of a second
_STACKED = ("divide", "sqrt", "where")  # the typesetter lays out what is inside these twice
_DOTS = r"\cdots"


def latex_terms(expression: Expression, symbols: Mapping[str, str]) -> list[str]:
    """Each term with its sign. Dots stand for what would take too long to typeset."""
    pieces: list[str] = []
    work_left = _MOST_WORK
    for operation, term in _terms(expression):
        work_left -= _work(term)
        if work_left < 0:
            return [*pieces, "+ " + _DOTS] if pieces else [_DOTS]
        if operation:  # written after an empty term, so that it gets its sign and any brackets
            pieces.append(as_latex(apply(operation, Symbol("before"), term), {**symbols, "before": "{}"}))
        else:
            pieces.append(as_latex(term, symbols))
    return pieces


def _terms(expression: Expression) -> list[tuple[str | None, Expression]]:
    match expression:
        case Apply("add" | "subtract" as operation, (left, right)):
            return [*_terms(left), (operation, right)]
    return [(None, expression)]


def _work(expression: Expression) -> int:
    match expression:
        case Apply("power", (base, exponent)):
            return _work(base) + 2 * _work(exponent)
        case Apply(operation, arguments):
            return 1 + (2 if operation in _STACKED else 1) * sum(map(_work, arguments))
    return 1
