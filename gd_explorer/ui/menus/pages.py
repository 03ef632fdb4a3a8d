"""What the commands that add, move, delete and edit pages do."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.teaching.lectures.edits import extended
from gd_explorer.teaching.lectures.lecture import Lecture, Page
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.lectures.page_list import page_names
from gd_explorer.ui.lectures.pictures import choose_picture
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft, new_page
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.tour import Tour
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.commands import Act, as_typed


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

    def entries(self, tour: Tour) -> list[tuple[str, Act]]:
        """Each page's name, and what goes there."""
        lecture = self._workspace.lecture
        names = page_names(lecture.content) if lecture else []
        return [(name, partial(tour.jump, index)) for index, name in enumerate(names)]

    def offer(self, tour: Tour) -> None:
        """List the pages over the window that has the keyboard, which may be the speaker's own."""
        assert self._workspace.lecture
        window = QApplication.activeWindow() or self._parent
        menu = QMenu(window)
        for name, go in self.entries(tour):
            menu.addAction(as_typed(name), go)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(window.mapToGlobal(window.rect().center()) - QRect(QPoint(), menu.sizeHint()).center())
        menu.setActiveAction(menu.actions()[self._workspace.lecture.index])

    def restore(self) -> None:
        self._apply(lambda lecture: lecture.change(lecture.draft.without_trial()))

    def update(self) -> None:
        self._apply(LectureDocument.update_page)

    def save_view(self) -> None:
        self._apply(self._saver.save_view)

    def move(self, way: int) -> None:
        def move(lecture: LectureDocument) -> None:
            if self.has_beyond(way):
                lecture.change(lecture.draft.with_page_moved(lecture.index + way))

        self._apply(move)

    def delete(self) -> None:
        def delete(lecture: LectureDocument) -> None:
            if len(lecture.content.pages) > 1:
                news = _("Deleted page {number}. Undo brings it back.").format(number=lecture.index + 1)
                lecture.change(lecture.draft.without_page())
                self._notify_when_shown(news)

        self._apply(delete)

    def duplicate(self) -> None:
        self._insert(lambda lecture: [lecture.page])

    def add_words(self) -> None:
        self._insert(lambda lecture: [Page(show="words", scene=lecture.page.scene)])

    def add_picture(self) -> None:
        choose_picture(self._parent, lambda path: self._apply(partial(self._add_picture_to, path)))

    def _add_picture_to(self, path: Path, lecture: LectureDocument) -> None:
        lecture.add_picture(path)
        self._enter_editor(lecture)

    def take_from_lessons(self) -> None:
        """Offer the pages of other lectures. With none open, those that are taken begin one."""
        from gd_explorer.ui.lectures.lender import PageLender

        workspace = self._workspace
        style = workspace.lecture.content.layout if workspace.lecture else Lecture().layout

        def take(pages: list[Page]) -> None:
            if workspace.lecture:
                self._insert(lambda lecture: pages)
            else:
                self._begin(pages)

        PageLender(self._parent, workspace.store.scene.view.notation, style, take).open()

    def _insert(self, pages_for: Callable[[LectureDocument], list[Page]]) -> None:
        def insert(lecture: LectureDocument) -> None:
            lecture.insert_pages(pages_for(lecture))
            self._enter_editor(lecture)

        self._apply(insert)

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
        if workspace.store.fault:
            workspace.notify(_("No page was added, because this figure cannot be shown."))
        elif workspace.lecture:
            self._apply(self._add_to)
        else:
            self._begin([new_page(at_step(workspace.store.solution.scene, workspace.scene.step_for_page))])

    def _begin(self, pages: list[Page]) -> None:
        workspace = self._workspace
        lecture = workspace.new_lecture(LectureDraft(extended(Lecture(), pages), editing=True))
        lecture.trust_as(workspace.scene)
        lecture.mark_unsaved()
        workspace.open_lecture(lecture)
        self._announce_page(_("This is page 1 of a new lecture."))

    def _add_to(self, lecture: LectureDocument) -> None:
        news = _("Added this view as page {new}.")
        if lecture.add_page():
            news = _("The changed figure is page {new}'s, and page {old} has its own again. Undo gives it to both.")
        self._enter_editor(lecture)
        self._announce_page(news.format(new=lecture.index + 1, old=lecture.index))

    def _announce_page(self, news: str) -> None:
        """A page that was added before its run was played makes a slide on which nothing has happened yet."""
        lecture = self._workspace.lecture
        if lecture and lecture.page.still.view.step == 0:
            news = sentences(news, _("Its slide shows step 0. For another, go to that step and choose Update view."))
        self._notify_when_shown(news)

    def _enter_editor(self, lecture: LectureDocument) -> None:
        if not lecture.editing:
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
