"""The lecture as a file: opening, closing, saving and exporting it, and changing its pages."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.files import lectures
from gd_explorer.files.lecture_saving import save_lecture
from gd_explorer.teaching.lectures.edits import appended, reordered, with_page
from gd_explorer.teaching.lectures.lecture import Lecture, Page
from gd_explorer.ui.state.document import file_name
from gd_explorer.ui.state.lectern import UNPLACED, Book
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.worker import Then
from gd_explorer.ui.widgets import prompts

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


class LectureDocument:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._lectern, self._document = window, window.lectern, window.document

    @property
    def is_modified(self) -> bool:
        return self._lectern.book is not None and (self._lectern.book.is_modified or self._has_edits)

    @property
    def _has_edits(self) -> bool:
        return self._lectern.editing and self._lectern.on_page and self._lectern.is_changed

    def keep_edits(self) -> bool:
        """What was changed in the editor becomes the page's. Returns False if the page's words do not allow it.

        It is done on leaving or saving the page, not at each change, because the change may be meant for a new page.
        """
        store = self._window.store
        if not self._has_edits or store.worker.busy:
            return True
        try:
            self.change_page(scene=at_step(store.scene, self._lectern.page.scene.view.step))
        except InputError as error:
            prompts.complain(self._window, str(error))
            return False
        self._book.drafts.pop(self._lectern.index, None)
        return True

    def _when_current(self, then: Then) -> None:
        """Once the lecture holds all that the editor shows."""
        self._window.store.when_solved(lambda: self._lectern.book and self.keep_edits() and then())

    @property
    def _book(self) -> Book:
        assert self._lectern.book
        return self._lectern.book

    def leave(self, then: Then) -> None:
        """Ask about unsaved pages first."""

        def discard() -> None:
            self._document.end_loan(saved=False)
            then()

        if self.is_modified:
            question = _("Save the changes to the lecture {name}?").format(name=self._book.name)
            prompts.ask(self._window, question, {_("Save"): lambda: self.save(then), _("Don't save"): discard})
        else:
            then()

    def open_lesson(self, name: str, index: int = 0) -> None:
        self._open(self._lectern.lesson(name), index)

    def open(self, lecture: Lecture, path: Path | None, index: int = 0) -> None:
        """Without a path it came from the clipboard, and so is saved nowhere."""
        if path:
            self._document.remember(path)
        self._open(Book(lecture, lecture if path else None, path), index)

    def _open(self, book: Book, index: int) -> None:
        self.leave(lambda: self._document.leave_page(lambda: self._lectern.turn_to(index, book)))

    def close(self) -> None:
        """And bring back the scene that was there before."""
        self.leave(lambda: self._document.leave_page(lambda: self._document.bring_back(self._lectern.put_away)))

    def save(self, then: Then = lambda: None) -> None:
        self._when_current(lambda: self._write(self._book.path, then) if self._book.path else self._choose_path(then))

    def save_as(self, then: Then = lambda: None) -> None:
        self._when_current(lambda: self._choose_path(then))

    def _choose_path(self, then: Then) -> None:
        filters, name = [f"{_('Lectures')} (*.toml)"], file_name(self._book.name, ".toml")
        prompts.choose_file(self._window, _("Save the lecture"), filters, lambda path: self._write(path, then), name)

    def _write(self, path: Path, then: Then) -> None:
        book = self._book
        try:
            save_lecture(book.lecture, path)
        except InputError as error:
            prompts.complain(self._window, str(error))
            return
        book.path, book.saved, book.lesson = path, book.lecture, ""
        self._document.remember(path)
        self._document.end_loan(saved=True)
        self._lectern.edited.emit()
        unplaced = "" if self._lectern.on_page else _(UNPLACED)
        self._window.notify(sentences(_("Saved {name}.").format(name=path.name), unplaced))
        then()

    def export(self, kind: str, whole_course: bool = False) -> None:
        if whole_course:
            self._choose_deck(kind, whole_course)
        else:
            self._when_current(lambda: self._choose_deck(kind, whole_course))

    def _choose_deck(self, kind: str, whole_course: bool) -> None:
        name = lectures.COURSE if whole_course else self._book.lesson
        lecture = None if name else self._book.lecture
        suggested = file_name(name or self._book.name, f".{kind}")
        filters = [f"{_('Slides')} (*.{kind})"]
        prompts.choose_file(
            self._window, _("Export slides"), filters, lambda path: self._export(name, lecture, path), suggested
        )

    def _export(self, name: str, lecture: Lecture | None, target: Path) -> None:
        from gd_explorer.ui.dialogs.export_job import export_lecture

        export_lecture(self._window, lecture or name, target, self._window.notify)

    def toggle_editing(self) -> None:
        self._when_current(self._toggle_editing)

    def _toggle_editing(self) -> None:
        lectern = self._lectern
        lectern.editing = not lectern.editing
        if self._has_edits:  # made while reading or presenting, and not meant for the file
            message = _("The editor shows the page as it was written. Undo brings back your changes.")
            lectern.restore_page(lambda: self._window.notify(message))
        if not (lectern.editing or lectern.on_page):  # a scene that was opened meanwhile is not the page's
            lectern.turn_to(lectern.index)
        if lectern.asking:
            lectern.reveal()
        else:
            lectern.turned.emit()

    def add_page(self) -> None:
        """The current view, after the current page. With no lecture open, it begins one."""
        self._window.store.when_solved(self._add_page)

    def _add_page(self) -> None:
        lectern = self._lectern
        book = lectern.book or Book(Lecture(), None)
        count, place = len(book.lecture.pages), lectern.index + 1 if lectern.book else 0
        try:
            longer = appended(book.lecture, [Page(controls=("run.learning_rate",), scene=self._window.still().scene)])
        except InputError as error:
            prompts.complain(self._window, str(error))
            return
        book.drafts.pop(lectern.index, None)
        lectern.book, lectern.editing = book, True
        self._document.lend()
        self._arrange(longer, [*range(place), count, *range(place, count)], count)

    def update_view(self) -> None:
        self._window.store.when_solved(lambda: self._update_view() if self._lectern.book else None)

    def _update_view(self) -> None:
        try:
            self.change_page(scene=self._window.still().scene)
        except InputError as error:
            prompts.complain(self._window, str(error))
        else:
            self._document.lend()
            self._lectern.turned.emit()

    def change_page(self, **changes: Any) -> None:
        """Raises InputError."""
        page = replace(self._lectern.page, **changes)
        lectures.check_page(page, self._book.lecture)
        self.revise(with_page(self._book.lecture, self._lectern.index, page))

    def revise(self, lecture: Lecture) -> None:
        """A built-in lesson becomes the user's own copy."""
        book = self._book
        if lecture != book.lecture:
            book.lecture = book.numbers.lecture = lecture
            book.lesson, book.broken = "", set()
            self._lectern.edited.emit()

    def move_page(self, way: int) -> None:
        index, order = self._lectern.index, list(range(len(self._book.lecture.pages)))
        order.insert(index + way, order.pop(index))
        self._arrange(self._book.lecture, order, index)

    def delete_page(self) -> None:
        index, book = self._lectern.index, self._book
        order = [other for other in range(len(book.lecture.pages)) if other != index]

        def delete() -> None:
            self._lectern.turn_to(order[min(index, len(order) - 1)], then=remove)

        def remove() -> None:
            self._arrange(book.lecture, order, self._lectern.index)

        try:
            reordered(book.lecture, order)
        except InputError as error:
            prompts.complain(self._window, str(error))
        else:
            question = _("Delete page {number}, with its text and notes?").format(number=index + 1)
            prompts.ask(self._window, question, {_("Delete"): delete}, cautious=True)

    def _arrange(self, lecture: Lecture, order: Sequence[int], current: int) -> None:
        book = self._book
        book.drafts = {new: book.drafts[old] for new, old in enumerate(order) if old in book.drafts}
        self._lectern.index = order.index(current)
        self.revise(reordered(lecture, order))
        self._lectern.turned.emit()
