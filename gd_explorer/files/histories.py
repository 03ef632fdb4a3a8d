"""A history from a file: a table, a log, a workbook or a .npy. It is data, and nothing in it is run."""

import io
from pathlib import Path

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.solution import Solution
from gd_explorer.files.disk import read_bytes
from gd_explorer.files.tables import MAX_BYTES
from gd_explorer.files.tables.layout.text import decode, detect_encoding
from gd_explorer.files.tables.layout.workbook import Workbook, is_workbook
from gd_explorer.teaching.homework.columns import history_from
from gd_explorer.teaching.homework.diagnosis import diagnose
from gd_explorer.teaching.homework.history import History
from gd_explorer.teaching.homework.printed import is_log, read_printed
from gd_explorer.teaching.homework.report import Check

_NPY = b"\x93NUMPY"
_GLANCE = 20_000  # bytes or characters
_SMALL = 20_000_000  # bytes of a file that is looked into, to tell whether it is a history


def checked_history(solution: Solution, given: object, every: int | None, progress: Progress = unwatched) -> Check:
    """Compare a file, a printed text or numbers with the chosen run. Raises InputError."""
    name = ""
    if isinstance(given, Path):
        history = _read_history(given, solution.objective, progress)
        name = given.stem
    elif isinstance(given, str):
        history = read_printed(given, solution.objective, solution.scene.view.notation)
    else:
        history = history_from(given, solution.objective)
    return Check(solution, diagnose(solution, history, every, progress), name)


def _read_history(path: Path, objective: Objective, progress: Progress = unwatched) -> History:
    """Raises InputError."""
    content = read_bytes(path, MAX_BYTES)
    try:
        return _history_in(content, path.name, objective, progress)
    except InputError as error:
        message = str(error) if path.name in str(error) else f"{path.name}: {error}"
        raise InputError(message, path=path, line=error.line) from None


def _history_in(content: bytes, name: str, objective: Objective, progress: Progress) -> History:
    if not content.strip():
        raise InputError(_("{name} is empty.").format(name=name))
    if content.startswith(_NPY):
        try:
            return history_from(np.load(io.BytesIO(content), allow_pickle=False), objective)
        except InputError:
            raise
        except (ValueError, EOFError, MemoryError):
            raise _not_plain(name) from None
    if content.startswith(b"\x80") or name.lower().endswith((".pt", ".pth", ".pkl", ".npz")):
        raise _not_plain(name)
    if is_workbook(content):
        book = Workbook(content, name, progress)
        return read_printed(book.text(book.sheets[0], progress).decode(), objective)
    return read_printed(decode(content, name, detect_encoding(content, name), progress).decode(), objective)


def _not_plain(name: str) -> InputError:
    message = _("{name} is not a plain array of numbers. Save one with numpy.save or numpy.savetxt.")
    return InputError(message.format(name=name))


def is_history(source: Path | str, solution: Solution) -> bool:
    """Whether a file or a text that was handed over is a history, and so is not a table of data."""
    objective = solution.objective
    try:
        if isinstance(source, str):
            text = source[:_GLANCE]
        else:
            content = read_bytes(source, _SMALL)
            if content.startswith(_NPY):
                return _begins_downhill(_history_in(content, source.name, objective, unwatched), solution)
            text = content[:_GLANCE].decode(errors="replace").lstrip("\ufeff")
        if len(text) > _GLANCE // 2:
            text = text.rpartition("\n")[0] or text.rpartition("],")[0]
        history = read_printed(text, objective)
    except InputError:
        return False
    heading = text.lower().partition("\n")[0]
    has_plain_names = any(name in heading for name in ("w", "theta", "θ", "slope")) and "y" not in heading
    return is_log(text) or (history.named and has_plain_names) or _begins_downhill(history, solution)


def _begins_downhill(history: History, solution: Solution) -> bool:
    """Whether its first moves follow the gradient, as no table of data does."""
    surface = solution.objective.surface("none")
    if len(history) < 3 or solution.objective.parameters < 2:
        return False
    head = history.head(3)
    for points in (head.values, head.intercept_last().values):
        moves = np.diff(points, axis=0)
        downhill = -surface.gradient(points[:-1])
        lengths = np.linalg.norm(moves, axis=1) * np.linalg.norm(downhill, axis=1)
        if ((moves * downhill).sum(axis=1) > (1 - 1e-5) * lengths).all():
            return True
    return False
