"""A history from a file or a text: a table, a log, a workbook or a .npy. It is data, and nothing in it is run."""

import io
import re
from pathlib import Path

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.solution import Solution
from gd_explorer.files.disk import read_bytes
from gd_explorer.files.tables import MAX_BYTES, Table, read_table
from gd_explorer.files.tables.layout.formats import refuse_other_formats
from gd_explorer.files.tables.layout.text import detect_encoding
from gd_explorer.files.tables.layout.workbook import is_workbook
from gd_explorer.teaching.homework.columns import history_from, history_in
from gd_explorer.teaching.homework.diagnosis import diagnose
from gd_explorer.teaching.homework.history import History, HistoryGap
from gd_explorer.teaching.homework.printed import printed_history, wrong_count
from gd_explorer.teaching.homework.report import Check

NPY = b"\x93NUMPY"
_OVERFLOW = re.compile(r"nan|inf|∞|#num|e\+?[1-9]\d\d|\d{100}", re.IGNORECASE)
_DECIMAL = re.compile(r"[-+−]?\d*[.,]\d")
_REPEATED = re.compile(r"([^,;\s]+)(?:[,;\t\x1f]\1)+")  # such as ###,###
_INTEGER = re.compile(r"[-+−]?\d+")


def checked_history(solution: Solution, given: object, every: int | None, progress: Progress = unwatched) -> Check:
    """Compare a file, a printed text or numbers with the chosen run. Raises InputError."""
    name = ""
    if isinstance(given, Path):
        history = _read_history(given, solution.objective, progress)
        name = given.stem
    elif isinstance(given, str):
        history = history_in_text(given, solution.objective, solution.scene.view.notation)
    else:
        history = history_from(given, solution.objective)
    return Check(solution, diagnose(solution, history, every, progress), name)


def history_in_text(text: str, objective: Objective, notation: str = "w") -> History:
    """The history in what was typed or pasted. Raises InputError."""
    if printed := printed_history(text, objective):
        return printed
    if "\n" not in text.strip():
        raise wrong_count(text, objective, notation)
    return _whole_history(read_table(text.encode(errors="replace"), _("the table")), objective)


def _read_history(path: Path, objective: Objective, progress: Progress) -> History:
    content = read_bytes(path, MAX_BYTES)
    try:
        return _history_in_file(content, path.name, objective, progress)
    except InputError as error:
        message = str(error) if path.name in str(error) else f"{path.name}: {error}"
        raise InputError(message, path=path, line=error.line) from None


def _history_in_file(content: bytes, name: str, objective: Objective, progress: Progress) -> History:
    if not content.strip():
        raise InputError(_("{name} is empty.").format(name=name))
    if content.startswith(NPY):
        try:
            return history_from(np.load(io.BytesIO(content), allow_pickle=False), objective)
        except InputError:
            raise
        except (ValueError, EOFError, MemoryError):
            raise _not_plain(name) from None
    if content.startswith(b"\x80") or name.lower().endswith((".pt", ".pth", ".pkl")):
        raise _not_plain(name)
    refuse_other_formats(content, name)
    printed = None if is_packed(content) else printed_history(text_of(content, name), objective)
    return printed or _whole_history(read_table(content, name, progress=progress), objective)


def is_packed(content: bytes) -> bool:
    """Whether it is a workbook or a .npz, and so no text."""
    return content.startswith(b"PK\3\4") or is_workbook(content)


def text_of(content: bytes, name: str) -> str:
    """The file's text. Unlike a table's, its lines may be of any length: a whole list is printed on one."""
    return content.decode(detect_encoding(content, name), errors="replace").lstrip("\ufeff")


def _not_plain(name: str) -> InputError:
    message = _("{name} is not a plain array of numbers. Save one with numpy.save or numpy.savetxt.")
    return InputError(message.format(name=name))


def _whole_history(table: Table, objective: Objective) -> History:
    """The table's history, unless a garbled first row was passed over as its header or its title."""
    if line := table.reading.header_row:
        if not _are_names(table.headings):
            raise _not_a_row(line, " ".join(table.headings))
    else:
        line, title = table.title
        if _DECIMAL.match(title) or _REPEATED.fullmatch(title):
            raise _not_a_row(line, title)
    return history_in_table(table, objective)


def _are_names(headings: list[str]) -> bool:
    """Whether they tell columns apart, and hold no numbers but such as count the columns."""
    cells = [cell for cell in headings if cell]
    if any(map(_DECIMAL.match, cells)) or len(set(cells)) == 1 < len(cells):
        return False
    numbers = list(filter(_INTEGER.fullmatch, cells))
    countings = [[str(first + index) for index in range(len(numbers))] for first in (0, 1)]
    return not numbers or (numbers in countings and (len(numbers) > 1 or len(cells) == 1))


def history_in_table(table: Table, objective: Objective) -> History:
    """Raises InputError."""
    numbers, lines = table.numbers()
    try:
        history = history_in(numbers, table.usable, objective)
    except HistoryGap as gap:
        line = int(lines[gap.row])
        raise _not_a_row(line, _line_of(table, line)) from None
    if history.overflows:
        line = int(lines[len(history)])
        if not _OVERFLOW.search(_line_of(table, line)):  # a last line that was cut short
            raise _not_a_row(line, _line_of(table, line))
    return history


def _line_of(table: Table, line: int) -> str:
    return " ".join(table.preview(0, [line])[line])


def _not_a_row(line: int, text: str) -> InputError:
    message = _("Line {line} is not a row of numbers like the others: {text}")
    return InputError(message.format(line=line, text=text[:60]), line=line)
