"""Handing the figure or the lecture on screen to the export dialogs, which load only when first used."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.files.lectures import COURSE
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.state.workspace import Workspace


class Exporter:
    def __init__(self, workspace: Workspace, board: BoardView, parent: QWidget) -> None:
        self._workspace = workspace
        self._board = board
        self._parent = parent
        self._reader = Worker(parent)

    def export_view(self) -> None:
        from gd_explorer.ui.dialogs.exports.export_dialog import show_export_dialog

        workspace = self._workspace
        board = self._board

        def show() -> None:
            document = workspace.current
            if not document.store.fault:
                workspace.player.pause()
                dialog = show_export_dialog(
                    self._parent, document.still, document.name, board.theme, board.studies, workspace.notify
                )
                if workspace.lecture:
                    dialog.offer_instead(_("Export all the pages instead…"), self.export_lecture)

        workspace.store.when_solved(show)

    def copy_picture(self) -> None:
        from gd_explorer.ui.dialogs.exports.export_dialog import copy_picture

        workspace = self._workspace
        copy_picture(self._parent, workspace.current.still, self._board.theme, self._board.studies, workspace.notify)

    def export_lecture(self) -> None:
        lecture = self._workspace.lecture
        assert lecture

        def show() -> None:
            self._show_deck(lecture.lesson or lecture.content, lecture.lesson or lecture.name, lecture.solutions)

        lecture.store.when_edited(show)

    def export_course(self) -> None:
        self._show_deck(COURSE, COURSE, ())

    def _show_deck(self, source: Lecture | str, name: str, solutions: Iterable[Solution]) -> None:
        """`source` is a lecture, or a lesson's name. The rows of `solutions` are not read again."""
        from gd_explorer.exporting.subjects import HeldTables, LectureDeck
        from gd_explorer.ui.dialogs.exports.export_deck import DeckDialog

        workspace = self._workspace
        workspace.player.pause()
        notation = workspace.notation
        held = HeldTables.of(solutions)

        def read(progress: Progress) -> LectureDeck:
            return LectureDeck.of_lesson(source, notation) if isinstance(source, str) else LectureDeck.of(source)

        def show(deck: LectureDeck) -> None:
            DeckDialog(self._parent, replace(deck, held=held), name, self._board.theme, workspace.notify).open()

        self._reader.submit(read, show, workspace.store.refuse, patience=0.01)
