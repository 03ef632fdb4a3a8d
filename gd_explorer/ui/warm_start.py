"""What is made ready before it is needed: the formulas of the last launch, and code that is slow to load."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

import msgspec
import numpy as np
from PySide6.QtCore import QObject, QTimer

from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Progress
from gd_explorer.engine.least_squares.absorbing import absorb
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
    QTimer.singleShot(400, worker, lambda: worker.submit_quietly(_load_code))
    return save


def _load_code(progress: Progress) -> None:
    """The typesetter, and what reduces a long table's rows."""
    import_module("ziamath")
    absorb(np.eye(1), np.ones((1, 1)))
