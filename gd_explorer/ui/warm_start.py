"""Formulas that one launch typesets for the next."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

import msgspec
from PySide6.QtCore import QObject, QTimer

from gd_explorer.base.errors import InputError
from gd_explorer.files.disk import replacing
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.edits import edit
from gd_explorer.scene.schema import Scene
from gd_explorer.ui.state.preferences import home

_KEPT_FORMULAS = 300
_ROOMY = (600, 400)  # pixels


def _typeset_losses() -> None:
    """Each loss's worked step. A formula with cases would hold the window when it is first shown."""
    from gd_explorer.engine.solving import solve
    from gd_explorer.figures.main.step import Step
    from gd_explorer.figures.main.step_layout import lay_out

    for name in LOSSES:
        scene = edit(Scene(), {"model.loss": name, "run.max_steps": 1})
        lay_out(Step(solve(scene)).outline, *_ROOMY)


def keep_formulas(parent: QObject) -> Callable[[], None]:
    """Load the formulas of the last launch, and return the function that saves them for the next.

    The first picture then needs no typesetter, which loads in the background before another formula does.
    """
    from gd_explorer.plotting.formula import STROKES
    from gd_explorer.ui.state.worker import Worker

    path = home() / "formulas.json"
    with suppress(OSError, msgspec.DecodeError):
        STROKES.update(msgspec.json.decode(path.read_bytes(), type=dict[str, str]))
    if not STROKES:
        _typeset_losses()

    def save() -> None:
        with suppress(InputError), replacing(path) as (draft,):
            draft.write_bytes(msgspec.json.encode(dict(list(STROKES.items())[:_KEPT_FORMULAS])))

    worker = Worker(parent)
    QTimer.singleShot(400, worker, lambda: worker.submit_quietly(lambda progress: import_module("ziamath")))
    return save
