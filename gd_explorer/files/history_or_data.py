"""Whether what was handed to the window is a history or a table of data, judged by its first rows."""

from enum import Enum, auto
from pathlib import Path

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.engine.solution import Solution
from gd_explorer.files.histories import NPY, history_in_table, is_packed, text_of
from gd_explorer.files.tables import read_table
from gd_explorer.teaching.homework.columns import history_from
from gd_explorer.teaching.homework.history import History
from gd_explorer.teaching.homework.printed import printed_history

_GLANCE = 10_000  # characters of a text, or rows of an array
_FIRST_BYTES = 200_000  # of a file. A larger workbook is cut short by this, and so counts as data
_JUDGED_ROWS = 5
_LINES_PER_POINT = 8  # that a log spends at most


class Likeness(Enum):
    DATA = auto()
    EITHER = auto()  # only the user knows
    HISTORY = auto()


def likeness_of(source: Path | str, solution: Solution) -> Likeness:
    try:
        return _of_file(source, solution) if isinstance(source, Path) else _of_text(source, solution)
    except (InputError, OSError, ValueError, IndexError):  # it is no history, and the table's dialog says the rest
        return Likeness.DATA


def _of_file(path: Path, solution: Solution) -> Likeness:
    if not path.is_file():
        return Likeness.DATA
    with path.open("rb") as file:
        content = file.read(_FIRST_BYTES)
    if content.startswith(NPY):
        history = history_from(np.load(path, mmap_mode="r")[:_GLANCE], solution.objective)
        return _of_rows(history, solution, has_header=False)
    if is_packed(content):
        return _of_table(content, solution)
    return _of_text(text_of(content[: 4 * _GLANCE], path.name), solution)


def _of_text(text: str, solution: Solution) -> Likeness:
    if len(text) > _GLANCE:
        text = text[:_GLANCE].rpartition("\n")[0] or text[:_GLANCE].rpartition("],")[0]
    history = printed_history(text, solution.objective)
    if not history:
        return _of_table(text.encode(errors="replace"), solution)
    is_labeled = history.named or history.counts is not None
    is_json = text.lstrip("[ \n").startswith("{")
    fills_text = len(history) > 2 and len(history) * _LINES_PER_POINT > text.count("\n")
    if is_labeled and not is_json and (fills_text or "\n" not in text.strip()):  # a log, which is no table at all
        return Likeness.HISTORY
    return _of_rows(history, solution, has_header=False)


def _of_table(content: bytes, solution: Solution) -> Likeness:
    table = read_table(content, "")
    return _of_rows(history_in_table(table, solution.objective), solution, bool(table.reading.header_row))


def _of_rows(history: History, solution: Solution, has_header: bool) -> Likeness:
    """Names prove nothing, since data too has columns called weight, b or step. Moves along the gradient do."""
    by_names = Likeness.EITHER if history.named else Likeness.DATA
    if len(history) < 3:
        return by_names
    head = history.head(_JUDGED_ROWS)
    rates = [_rates(points, solution) for points in (head.values, head.intercept_last().values)]
    is_plain_descent = any(_are_alike(each.ravel(), 0.01) for each in rates)
    if is_plain_descent and solution.objective.parameters > 1 and len(head) == _JUDGED_ROWS:
        return Likeness.HISTORY
    if has_header:
        return by_names
    if len(head) == _JUDGED_ROWS and any(_are_alike(column, 0.01) for each in rates for column in each.T):
        return Likeness.EITHER  # a bug in one parameter leaves the others following the gradient
    is_at_start = head.head(1).fits_in_some_order(solution.objective.point(solution.scene.run.start))
    return Likeness.EITHER if is_at_start or any(_are_alike(each, 0.2) for each in rates) else by_names


def _rates(points: Array, solution: Solution) -> Array:
    """(moves, parameters): the rate at which plain descent would make each move."""
    with np.errstate(all="ignore"):
        return np.asarray(-np.diff(points, axis=0) / solution.objective.surface("none").gradient(points[:-1]))


def _are_alike(rates: Array, share: float) -> bool:
    with np.errstate(all="ignore"):
        return bool((np.ptp(rates, axis=0) < share * np.abs(rates.mean(axis=0))).all())
