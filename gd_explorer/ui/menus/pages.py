"""What the commands that add, move, delete and edit pages do."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft, new_page
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts


class PageCommands:
    def __init__(self, workspace: Workspace, saver: Saver, parent: QWidget) -> None:
        self._workspace = workspace
        self._saver = saver
        self._parent = parent

    def has_figure(self) -> bool:
        """Whether a whole figure is on screen: not one with a fault, nor one cut short for a question."""
        return not (self._workspace.asking or self._workspace.store.fault)

    def has_trial(self) -> bool:
        lecture = self._workspace.lecture
        return lecture is not None and lecture.index in lecture.draft.trials and not lecture.asking

    def has_beyond(self, way: int) -> bool:
        lecture = self._workspace.lecture
        return lecture is not None and 0 <= lecture.index + way < len(lecture.content.pages)

    def restore(self) -> None:
        self._apply(lambda lecture: lecture.change(lecture.draft.without_trial()))

    def update(self) -> None:
        self._apply(LectureDocument.update_page)

    def save_view(self) -> None:
        self._apply(self._saver.save_view)

    def move(self, way: int) -> None:
        def move(lecture: LectureDocument) -> None:
            if self.has_beyond(way):
                lecture.change(lecture.draft.with_page_moved(way))

        self._apply(move)

    def delete(self) -> None:
        def delete(lecture: LectureDocument) -> None:
            if len(lecture.content.pages) > 1:
                news = _("Deleted page {number}. Undo brings it back.").format(number=lecture.index + 1)
                lecture.change(lecture.draft.without_page())
                self._notify_when_shown(news)

        self._apply(delete)

    def toggle_editing(self) -> None:
        if self._workspace.editing:
            self._apply(lambda lecture: lecture.set_editing(False))
        else:
            self._apply(self._enter_editor)

    def add(self) -> None:
        """Add the view after the current page. With no lecture open, begin one with it."""
        self._workspace.store.when_solved(self._add)

    def _add(self) -> None:
        workspace = self._workspace
        if not self.has_figure():
            return
        if workspace.lecture:
            self._apply(self._add_to)
            return
        first = new_page(workspace.scene.still.scene)
        lecture = workspace.new_lecture(LectureDraft(Lecture(pages=(first,)), editing=True))
        lecture.trust_as(workspace.scene)
        lecture.mark_unsaved()
        workspace.open_lecture(lecture)

    def _add_to(self, lecture: LectureDocument) -> None:
        if lecture.add_page():
            news = _("The changed figure is page {new}'s, and page {old} has its own again. Undo gives it to both.")
            self._notify_when_shown(news.format(new=lecture.index + 1, old=lecture.index))
        if not lecture.editing:
            self._enter_editor(lecture)

    def _enter_editor(self, lecture: LectureDocument) -> None:
        self._saver.settle_trials(lecture, partial(lecture.set_editing, True))

    def _notify_when_shown(self, news: str) -> None:
        self._workspace.store.when_solved(partial(self._workspace.notify, news))

    def _apply(self, act: Callable[[LectureDocument], object]) -> None:
        """Act on the lecture once it holds every edit. A change that it refuses changes nothing."""
        lecture = self._workspace.lecture
        assert lecture

        def apply() -> None:
            try:
                act(lecture)
            except InputError as error:
                prompts.complain(self._parent, str(error))

        lecture.store.when_edited(apply)
