"""Handing the figure or the lecture on screen to the export dialogs, which load only when first used."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files.lectures import COURSE
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts


class Exporter:
    def __init__(self, workspace: Workspace, board: BoardView, parent: QWidget) -> None:
        self._workspace = workspace
        self._board = board
        self._parent = parent

    def export_view(self) -> None:
        from gd_explorer.ui.dialogs.export_dialog import show_export_dialog

        workspace = self._workspace
        board = self._board

        def show() -> None:
            document = workspace.current
            if not document.store.fault:
                workspace.player.pause()
                show_export_dialog(
                    self._parent, document.still, document.name, board.theme, board.studies, workspace.notify
                )

        workspace.store.when_solved(show)

    def copy_picture(self) -> None:
        from gd_explorer.ui.dialogs.export_dialog import copy_picture

        workspace = self._workspace
        copy_picture(self._parent, workspace.current.still, self._board.theme, self._board.studies, workspace.notify)

    def export_lecture(self, kind: str) -> None:
        lecture = self._workspace.lecture
        assert lecture

        def choose() -> None:
            self._choose_deck(
                lecture.lesson or lecture.content, lecture.lesson or lecture.name, kind, lecture.solutions
            )

        lecture.store.when_edited(choose)

    def export_course(self, kind: str) -> None:
        self._choose_deck(COURSE, COURSE, kind, ())

    def _choose_deck(self, source: Lecture | str, name: str, kind: str, solutions: Iterable[Solution]) -> None:
        from gd_explorer.ui.dialogs.export_job import export_lecture

        def export(target: Path) -> None:
            export_lecture(self._parent, source, target, self._workspace.notify, solutions, self._workspace.notation)

        filters = [f"{_('Slides')} (*.{kind})"]
        prompts.choose_file(self._parent, _("Export slides"), filters, export, prompts.file_name(name, f".{kind}"))
