"""What the editor's fields write with. Every keystroke is in the lecture at once, and Undo takes it back."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from gd_explorer.base.errors import InputError
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.teaching.lectures.edits import rewritten
from gd_explorer.teaching.lectures.lecture import Page
from gd_explorer.teaching.lectures.placeholders import escape_bad_placeholders
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft

Place = tuple[str | int, ...]  # the keys that lead to a part of a page, such as ("prediction", "choices", 0)
TypedField = QLineEdit | QPlainTextEdit


class PageWriter(QObject):
    told = Signal(str)  # what is odd about the last change, or nothing

    def __init__(self, lecture: LectureDocument, words: LiveWords) -> None:
        super().__init__()
        self.lecture = lecture
        self.words = words

    @property
    def page(self) -> Page:
        return self.lecture.page

    def read(self, place: Place) -> Any:
        return reduce(_part_of, place, self.page)

    def type_in(self, place: Place, value: object) -> None:
        """Enter what a field already shows. A run of changes to one place is undone as one. Raises InputError."""
        self.lecture.write(self._draft_with({place: value}), gesture=(self.lecture.index, place))

    def type_words(self, place: Place, text: str) -> str:
        """Enter a text in the current language. Returns what was wrong with anything that looks like a placeholder."""
        text, problem = escape_bad_placeholders(text, self.page.scene, self.lecture.content)
        self.type_in(place, rewritten(self.read(place), text))
        return problem

    def change(self, values: dict[Place, object]) -> None:
        """Make one change that Undo takes back, and show it in every field."""
        self.attempt(lambda: self.lecture.change(self._draft_with(values)))

    def attempt(self, act: Callable[[], str | None]) -> bool:
        """Returns whether the lecture took the change. If not, the user is told why."""
        try:
            self.told.emit(act() or "")
        except InputError as error:
            self.told.emit(str(error))
            return False
        return True

    def _draft_with(self, values: dict[Place, object]) -> LectureDraft:
        page = self.page
        for place, value in values.items():
            page = _with_part(page, place, value)
        keys = {str(place[0]) for place in values}
        checked = convert({key: plain(getattr(page, key)) for key in keys}, Page)
        return self.lecture.draft.with_page(**{key: getattr(checked, key) for key in keys})

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Follow the keyboard. A field with no typing of its own to undo or redo leaves those keys to the lecture."""
        if not isinstance(watched, TypedField):
            return False
        if event.type() == QEvent.Type.FocusIn:
            self.words.set_preview(watched.property("preview") or "step")
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        typing = watched if isinstance(watched, QLineEdit) else watched.document()
        if event.matches(QKeySequence.StandardKey.Undo):
            return not typing.isUndoAvailable()
        return event.matches(QKeySequence.StandardKey.Redo) and not typing.isRedoAvailable()


def _part_of(whole: Any, key: str | int) -> Any:
    return whole[key] if isinstance(key, int) else getattr(whole, key)


def _with_part(whole: Any, place: Place, value: object) -> Any:
    if not place:
        return value
    key = place[0]
    part = _with_part(_part_of(whole, key), place[1:], value)
    if isinstance(key, int):
        return (*whole[:key], part, *whole[key + 1 :])
    return replace(whole, **{key: part})
