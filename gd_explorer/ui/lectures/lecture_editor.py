"""Writing a lecture: its list of pages, and the words of the current one. Every keystroke is in the lecture at once."""

import dataclasses
import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QSizePolicy, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.teaching.lectures.edits import rewritten
from gd_explorer.teaching.lectures.lecture import Lecture, Page, in_language
from gd_explorer.teaching.lectures.letters import words_with_letters
from gd_explorer.teaching.lectures.placeholders import escape_bad_placeholders
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import describe, row_of
from gd_explorer.ui.widgets.style import plain_label

Put = Callable[[str], str | None]  # puts a text into the lecture, and may say what is odd about it


class LectureEditor(QWidget):
    def __init__(self, lecture: LectureDocument, commands: Commands) -> None:
        super().__init__()
        self.lecture = lecture
        self._showing = False  # the fields are being set, and not typed in
        self._fields: dict[str, QLineEdit | QPlainTextEdit] = {}
        self._texts: dict[str, str] = {}  # of each field, as the lecture last took it
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._add_line("lecture-title", _("Title of the lecture"), _("Shown on the first slide"), self._set_title)
        self._pages = QListWidget()
        self._pages.setObjectName("pages")
        describe(self._pages, _("Pages"), _("Choose a page to show and edit"))
        self._pages.currentRowChanged.connect(self._choose)
        self._column.addWidget(self._pages, 4)
        button = partial(commands.button, hides=False)
        self._column.addWidget(
            row_of(button("add-page", _("Add this view")), button("update-page", _("Update view")), None)
        )
        order = button("page-up", "↑"), button("page-down", "↓"), button("delete-page", _("Delete"))
        self._column.addWidget(row_of(*order, None, button("save", _("Save"))))
        self._column.addSpacing(4)
        self._add_line("page-title", _("Title"), _("The heading of this page"), partial(self._set_words, "title"))
        tip = _("Use **bold**, lists with -, and numbers such as {loss step=1}")
        self._add_box("page-words", _("Text"), tip, partial(self._set_words, "text"), stretch=5)
        self._add_box("page-formulas", _("Formulas"), _("LaTeX, one on each line"), self._set_formulas, stretch=2)
        self._add_line("page-steps", _("Stops"), _("Where PageDown pauses, such as 0, 1, 10, last"), self._set_steps)
        self._add_box("page-notes", _("Notes"), _("For the speaker"), partial(self._set_words, "notes"), stretch=3)
        self._problem = plain_label(role="alarm", wrap=True)
        self._problem.setObjectName("editor-problem")
        self._column.addWidget(self._problem)
        self.refresh()

    def _add_line(self, name: str, label: str, tip: str, put: Put) -> None:
        field = QLineEdit()
        field.textChanged.connect(partial(self._typed, name, put))
        self._register(field, name, label, tip)
        self._column.addWidget(row_of(plain_label(label, "muted"), field))

    def _add_box(self, name: str, label: str, tip: str, put: Put, stretch: int) -> None:
        field = QPlainTextEdit(tabChangesFocus=True)
        field.textChanged.connect(lambda: self._typed(name, put, field.toPlainText()))
        field.setMinimumHeight(44)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._register(field, name, label, tip)
        self._column.addWidget(plain_label(label, "muted"))
        self._column.addWidget(field, stretch)

    def _register(self, field: QLineEdit | QPlainTextEdit, name: str, label: str, tip: str) -> None:
        field.setObjectName(name)
        field.setPlaceholderText(tip)
        describe(field, label, tip)
        field.installEventFilter(self)
        self._fields[name] = field

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A field with no typing of its own to undo or redo leaves those keys to the lecture."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        assert isinstance(watched, QLineEdit | QPlainTextEdit)
        typing = watched if isinstance(watched, QLineEdit) else watched.document()
        if event.matches(QKeySequence.StandardKey.Undo):
            return not typing.isUndoAvailable()
        return event.matches(QKeySequence.StandardKey.Redo) and not typing.isRedoAvailable()

    def refresh(self) -> None:
        content = self.lecture.content
        page = self.lecture.page
        self._texts = {
            "lecture-title": in_language(content.title),
            "page-title": in_language(page.title),
            "page-words": in_language(page.text),
            "page-formulas": "\n".join(" ".join(in_language(formula).split()) for formula in page.formulas),
            "page-steps": ", ".join(map(str, page.steps)),
            "page-notes": in_language(page.notes),
        }
        for name in self._fields:
            self._show_text(name)
        self._showing = True
        self._pages.clear()
        self._pages.addItems([self._entry(index) for index in range(len(content.pages))])
        self._pages.setCurrentRow(self.lecture.index)
        self._problem.hide()
        self._showing = False

    def _show_text(self, name: str) -> None:
        field = self._fields[name]
        self._showing = True
        if isinstance(field, QLineEdit):
            field.setText(self._texts[name])
        else:
            field.setPlainText(self._texts[name])
            field.moveCursor(QTextCursor.MoveOperation.End)
        self._showing = False

    def _entry(self, index: int) -> str:
        page = self.lecture.content.pages[index]
        title = words_with_letters(in_language(page.title), page.scene.view.symbols)
        return f"{index + 1}. {title or _('Untitled')}"

    def _choose(self, index: int) -> None:
        if not self._showing and index >= 0:
            self.lecture.turn_to(index)

    def _typed(self, name: str, put: Put, text: str) -> None:
        if self._showing:
            return
        try:
            problem = put(text) or ""
            self._texts[name] = text
        except InputError as error:
            problem = str(error)
            # Words past a limit must not look as if they will be saved. But "la" is on its way to "last".
            if name != "page-steps":
                self._show_text(name)
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self._pages.item(self.lecture.index).setText(self._entry(self.lecture.index))

    def _change(self, key: str, value: object) -> None:
        checked = getattr(convert({key: plain(value)}, Page), key)
        self.lecture.write(self.lecture.draft.with_page(**{key: checked}), gesture=(self.lecture.index, key))

    def _set_title(self, text: str) -> None:
        content = self.lecture.content
        title = convert({"title": plain(rewritten(content.title, text))}, Lecture).title
        draft = dataclasses.replace(self.lecture.draft, lecture=replace(content, title=title))
        self.lecture.write(draft, gesture="title")

    def _set_words(self, key: str, text: str) -> str:
        page = self.lecture.page
        text, problem = escape_bad_placeholders(text, page.scene, self.lecture.content)
        self._change(key, rewritten(getattr(page, key), text))
        return problem

    def _set_formulas(self, text: str) -> None:
        rows = [row.strip() for row in text.splitlines() if row.strip()]
        old = dict(enumerate(self.lecture.page.formulas))
        self._change("formulas", [rewritten(old.get(index, ""), row) for index, row in enumerate(rows)])

    def _set_steps(self, text: str) -> None:
        entries = re.findall(r"[^\s,，]+", text)
        self._change("steps", [int(entry) if re.fullmatch("[0-9]{1,9}", entry) else entry for entry in entries])
