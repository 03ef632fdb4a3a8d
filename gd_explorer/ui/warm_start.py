"""Formulas that one launch typesets for the next."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

import msgspec
from PySide6.QtCore import QObject, QTimer

from gd_explorer.base.errors import InputError
from gd_explorer.files.disk import replacing
from gd_explorer.plotting.formula import STROKES
from gd_explorer.ui.state.preferences import home
from gd_explorer.ui.state.worker import Worker

_KEPT_FORMULAS = 300


def keep_formulas(parent: QObject) -> Callable[[], None]:
    """Load the formulas of the last launch, and return the function that saves them for the next.

    The first picture then needs no typesetter, which loads in the background before another formula does.
    """
    path = home() / "formulas.json"
    with suppress(OSError, msgspec.DecodeError):
        STROKES.update(msgspec.json.decode(path.read_bytes(), type=dict[str, str]))

    def save() -> None:
        with suppress(InputError), replacing(path) as (draft,):
            draft.write_bytes(msgspec.json.encode(dict(list(STROKES.items())[:_KEPT_FORMULAS])))

    worker = Worker(parent)
    QTimer.singleShot(400, worker, lambda: worker.submit_quietly(lambda progress: import_module("ziamath")))
    return save
