"""A step's stages and their lines, which hold no numbers, and a line written out with a step's numbers."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from gd_explorer.base.formatting import steady
from gd_explorer.base.i18n import _
from gd_explorer.rules.expression.operations import CONSTANTS, evaluate, evaluated_cases
from gd_explorer.rules.expression.symbols import Spelling
from gd_explorer.rules.expression.tree import Expression, names_in, operations_in
from gd_explorer.rules.expression.writing import as_arithmetic

# By name: a number, or a list with an entry for each parameter. In a matrix, each entry is a row.
Values = Mapping[str, Any]
StageKind = Literal["rows", "loss", "gradient", "rate", "memory", "derived", "effective", "update", "units", "outcome"]

_SHOWN_ENTRIES = 3  # of a matrix's row


class Line(NamedTuple):
    """Read as: name sign working = result."""

    name: Spelling
    working: Expression | None
    result: str  # a name among the values
    parameter: int | None = None
    sign: Literal["=", "←"] = "="
    skipped_if: Expression | None = None  # the rule returns before it gets to this line


class WorkedStage(NamedTuple):
    kind: StageKind
    caption: str
    formulas: tuple[str, ...]  # LaTeX, with no number that an edit could change
    lines: tuple[Line, ...] = ()


def _numbers_for(line: Line, expression: Expression, values: Values) -> dict[str, Any]:
    """The numbers that the expression's names stand for on this line."""
    return {name: _own(values[name], line) for name in names_in(expression) if name not in CONSTANTS}


def _own(value: Any, line: Line) -> Any:
    return value[line.parameter or 0] if isinstance(value, list) else value


def _is_skipped(line: Line, values: Values) -> bool:
    return line.skipped_if is not None and bool(evaluate(line.skipped_if, _numbers_for(line, line.skipped_if, values)))


def working_of(
    line: Line, values: Values, digits: int, write: Callable[[Expression, Callable[[str], str]], str] = as_arithmetic
) -> str:
    """The line's arithmetic. Empty if it has none, or if a number in it has overflowed."""
    if line.working is None or _is_skipped(line, values):
        return ""
    working = line.working
    if "where" in operations_in(working):
        working = evaluated_cases(working, _numbers_for(line, working, values))
    numbers = _numbers_for(line, working, values)
    if not all(map(math.isfinite, numbers.values())):
        return ""
    return write(working, lambda name: _written(numbers[name], digits))


def _written(number: float, digits: int) -> str:
    return str(number) if isinstance(number, int) else steady(number, digits)


def result_of(line: Line, values: Values, digits: int) -> str:
    if _is_skipped(line, values):
        assert line.skipped_if
        numbers = _numbers_for(line, line.skipped_if, values)
        return f"— ({as_arithmetic(line.skipped_if, lambda name: _written(numbers[name], min(digits, 4)))})"
    value = _own(values[line.result], line)
    if not isinstance(value, list):
        return steady(value, digits)
    entries = [steady(entry, digits) for entry in value[:_SHOWN_ENTRIES]]
    if len(value) > _SHOWN_ENTRIES:
        entries.append("…")
    return f"({', '.join(entries)})"


def losses_of(values: Values, digits: int) -> str:
    """The loss before and after the step. Empty if either has overflowed."""
    if not (math.isfinite(values["loss"]) and math.isfinite(values["new_loss"])):
        return ""
    return f"{steady(values['loss'], digits)} → {steady(values['new_loss'], digits)}"


def change_of(values: Values, digits: int) -> str:
    """What the step does to the loss, in words."""
    change = values["change"]
    if not math.isfinite(change):
        return ""
    if not change:
        return _("no change")
    text = _("falls by {amount}") if change < 0 else _("rises by {amount}")
    return text.format(amount=steady(abs(change), min(digits, 4)))
