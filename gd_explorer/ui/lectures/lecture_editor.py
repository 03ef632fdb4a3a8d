"""Writing a lecture: its list of pages, and the words of the current one. Every keystroke is in the lecture at once."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.scene.validation import convert, plain
from gd_explorer.teaching.lectures.edits import rewritten
from gd_explorer.teaching.lectures.lecture import Lecture, Page, said
from gd_explorer.teaching.lectures.placeholders import defused
from gd_explorer.ui.controls.form import row_of
from gd_explorer.ui.widgets.fields import describe
from gd_explorer.ui.widgets.style import plain_label

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


class LectureEditor(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._lectern, self._showing = window, window.lectern, False
        button = partial(window.commands.button, hides=False)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._fields: dict[str, Any] = {}
        self._field("lecture-title", _("Title of the lecture"), _("Shown on the first slide"), self._set_title)
        self._pages = QListWidget()
        self._pages.setObjectName("pages")
        describe(self._pages, _("Pages"), _("Choose a page to show and edit"))
        self._pages.currentRowChanged.connect(self._choose)
        self._column.addWidget(self._pages, 4)
        self._column.addWidget(
            row_of(button("add-page", _("Add this view")), button("update-page", _("Update view")), None)
        )
        order = button("page-up", "↑"), button("page-down", "↓"), button("delete-page", _("Delete"))
        self._column.addWidget(row_of(*order, None, button("save-lecture", _("Save"))))
        self._column.addSpacing(4)
        words = self._set_words
        self._field("page-title", _("Title"), _("The heading of this page"), partial(words, "title"))
        self._field("page-words", _("Text"), _("Use **bold**, lists with -, and numbers such as {loss step=1}"),
                    partial(words, "text"), stretch=5)  # fmt: skip
        self._field("page-formulas", _("Formulas"), _("LaTeX, one on each line"), self._set_formulas, stretch=2)
        self._field("page-steps", _("Stops"), _("Where PageDown pauses, such as 0, 1, 10, last"), self._set_steps)
        self._field("page-notes", _("Notes"), _("For the speaker"), partial(words, "notes"), stretch=3)
        self._problem = plain_label(role="alarm", wrap=True)
        self._problem.setObjectName("editor-problem")
        self._column.addWidget(self._problem)
        self.refresh()

    def _field(self, name: str, label: str, tip: str, put: Callable[[str], str | None], stretch: int = 0) -> None:
        field: Any = QPlainTextEdit(tabChangesFocus=True) if stretch else QLineEdit()
        field.setObjectName(name)
        field.setPlaceholderText(tip)
        describe(field, label, tip)
        field.textChanged.connect(lambda: self._typed(put, field.toPlainText() if stretch else field.text()))
        self._fields[name] = field
        caption = plain_label(label, "muted")
        if stretch:
            field.setMinimumHeight(44)
            field.setSizePolicy(field.sizePolicy().Policy.Ignored, field.sizePolicy().Policy.Ignored)
            self._column.addWidget(caption)
        self._column.addWidget(field if stretch else row_of(caption, field), stretch)

    @property
    def _lecture(self) -> Lecture:
        assert self._lectern.book
        return self._lectern.book.lecture

    def refresh(self) -> None:
        page, self._showing = self._lectern.page, True
        texts = {
            "lecture-title": said(self._lecture.title),
            "page-title": said(page.title),
            "page-words": said(page.text),
            "page-formulas": "\n".join(" ".join(said(formula).split()) for formula in page.formulas),
            "page-steps": ", ".join(map(str, page.steps)),
            "page-notes": said(page.notes),
        }
        for name, field in self._fields.items():
            (field.setText if isinstance(field, QLineEdit) else field.setPlainText)(texts[name])
        self._pages.clear()
        self._pages.addItems([self._entry(index) for index in range(len(self._lecture.pages))])
        self._pages.setCurrentRow(self._lectern.index)
        self._problem.hide()
        self._showing = False

    def _entry(self, index: int) -> str:
        return f"{index + 1}. {said(self._lecture.pages[index].title) or _('Untitled')}"

    def _choose(self, index: int) -> None:
        if not self._showing and index >= 0:
            self._lectern.turn_to(index, then=self._pages.setFocus)

    def _typed(self, put: Callable[[str], str | None], text: str) -> None:
        if self._showing:
            return
        try:
            problem = put(text) or ""
        except InputError as error:
            problem = str(error)
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self._pages.item(self._lectern.index).setText(self._entry(self._lectern.index))

    def _change(self, key: str, value: object) -> None:
        self._window.lecture.change_page(**{key: getattr(convert({key: plain(value)}, Page), key)})

    def _set_title(self, text: str) -> None:
        title = convert({"title": plain(rewritten(self._lecture.title, text))}, Lecture).title
        self._window.lecture.revise(replace(self._lecture, title=title))

    def _set_words(self, key: str, text: str) -> str:
        page = self._lectern.page
        text, problem = defused(text, page.scene, self._lecture)
        self._change(key, rewritten(getattr(page, key), text))
        return problem

    def _set_formulas(self, text: str) -> None:
        rows, old = [row.strip() for row in text.splitlines() if row.strip()], self._lectern.page.formulas
        self._change(
            "formulas", [rewritten(old[index] if index < len(old) else "", row) for index, row in enumerate(rows)]
        )

    def _set_steps(self, text: str) -> None:
        entries = re.findall(r"[^\s,，]+", text)
        self._change("steps", [int(entry) if re.fullmatch("[0-9]{1,9}", entry) else entry for entry in entries])
