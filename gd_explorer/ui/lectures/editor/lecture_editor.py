"""Writing a lecture: its title, its list of pages, and the sheets of the current one."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSizePolicy,
    QTabWidget,
)

from gd_explorer.base.i18n import _
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.teaching.lectures.edits import rewritten
from gd_explorer.teaching.lectures.lecture import Lecture, in_language
from gd_explorer.ui.lectures.editor.number_picker import NumberPicker
from gd_explorer.ui.lectures.editor.page_sheets import ShowSheet, WordsSheet
from gd_explorer.ui.lectures.editor.prediction_sheet import prediction_sheet
from gd_explorer.ui.lectures.editor.sheet import FieldSheet
from gd_explorer.ui.lectures.editor.task_sheet import task_sheet
from gd_explorer.ui.lectures.editor.writer import PageWriter, TypedField
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.lectures.page_list import show_pages
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import BareScrollArea, Button, describe, row_of
from gd_explorer.ui.widgets.style import plain_label


class LectureEditor(FieldSheet):
    def __init__(self, lecture: LectureDocument, words: LiveWords, commands: Commands) -> None:
        super().__init__(PageWriter(lecture, words))
        self.writer.setParent(self)
        self.lecture = lecture
        self._add_heading()
        self._pages = QListWidget()
        self._pages.setObjectName("pages")
        self._pages.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self._pages.setMinimumHeight(60)
        self._pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        describe(self._pages, _("Pages"), _("Choose a page to show and edit, or drag it to another place"))
        self._pages.currentRowChanged.connect(self._choose)
        self._pages.model().rowsMoved.connect(self._follow_drop)
        self.column.addWidget(self._pages, 1)

        button = partial(commands.button, hides=False)
        others = commands.menu_button("add-other", _("Add"), _("Add words, a picture, a copy, or a lesson's pages"))
        order = button("page-up", "↑"), button("page-down", "↓"), button("delete-page", _("Delete"))
        self.column.addWidget(row_of(button("add-page", _("Add this view")), others, None, *order))

        self._sheets = {
            _("Words"): WordsSheet(self.writer),
            _("Slide"): ShowSheet(self.writer),
            _("Prediction"): prediction_sheet(self.writer),
            _("Task"): task_sheet(self.writer),
        }
        self._tabs = QTabWidget(documentMode=True)
        self._tabs.setObjectName("sheets")
        self._tabs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._tabs.setMinimumHeight(160)
        for title, sheet in self._sheets.items():
            self._tabs.addTab(_scrolling(sheet), title)
        self._tabs.currentChanged.connect(self._follow_tab)
        self.column.addWidget(self._tabs, 3)

        self._problem = plain_label(role="alarm", wrap=True)
        self._problem.setObjectName("editor-problem")
        self.column.addWidget(self._problem)
        insert = Button(_("Insert a number…"), _("One that the figure works out, where you were typing"), self._pick)
        insert.setObjectName("insert-number")
        insert.setShortcut("Ctrl+I")
        insert.setToolTip(f"{insert.toolTip()} ({insert.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        self.column.addWidget(row_of(insert, None, button("update-page", _("Update view")), button("save", _("Save"))))
        self.writer.told.connect(self._tell)
        self.refresh()
        self._follow_tab()

    def _add_heading(self) -> None:
        lecture = self.lecture
        title = QLineEdit()
        label = _("Title of the lecture")
        self.bind(title, "lecture-title", label, label, lambda: in_language(lecture.content.title), self._set_title)
        styles = {"talk": _("Picture first"), "reading": _("For reading")}
        tip = _("The layout of the slides: here, in a hall and in a deck")

        def set_layout(style: str) -> None:
            lecture.change(lecture.draft.with_lecture(layout=style))

        layout = self.choice("lecture-layout", tip, styles, lambda: lecture.content.layout, set_layout)
        self.column.addWidget(row_of(title, layout))

    def refresh(self) -> None:
        super().refresh()
        for sheet in self._sheets.values():
            sheet.refresh()
        self._tell("")

    def _tell(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        show_pages(self._pages, self.lecture)

    def _set_title(self, text: str) -> None:
        title = convert({"title": plain(rewritten(self.lecture.content.title, text))}, Lecture).title
        self.lecture.write(self.lecture.draft.with_lecture(title=title), gesture="title")

    def _choose(self, index: int) -> None:
        if index >= 0 and self._pages.state() != QAbstractItemView.State.DraggingState:
            self.lecture.turn_to(index)

    def _follow_drop(self, _parent: QModelIndex, old: int, _last: int, _to: QModelIndex, before: int) -> None:
        lecture = self.lecture

        def move() -> None:
            lecture.change(lecture.draft.at(old).with_page_moved(before - 1 if before > old else before))

        QTimer.singleShot(0, self, partial(lecture.store.when_edited, move))  # once the list has finished its drop

    @property
    def _sheet(self) -> FieldSheet:
        return list(self._sheets.values())[self._tabs.currentIndex()]

    def _follow_tab(self) -> None:
        self.writer.words.set_preview(self._sheet.preview)

    def _pick(self) -> None:
        """Insert where the user last typed, or else in the sheet's first field."""
        fields: list[TypedField] = [*self._sheet.findChildren(QLineEdit), *self._sheet.findChildren(QPlainTextEdit)]
        usable = [field for field in fields if field.isVisible() and field.property("takes_numbers")]
        last = [field for field in usable if field is self._sheet.focusWidget()]
        field = next(iter(last or usable), None)
        if field is None:
            self._tell(_("First click in the words that the number should go into."))
        else:
            with_letters = not field.property("holds_one")
            NumberPicker(self.lecture, self, partial(_insert, field), with_letters).open()


def _insert(field: TypedField, text: str) -> None:
    if field.property("holds_one"):
        field.selectAll()
    if isinstance(field, QLineEdit):
        field.insert(text)
    else:
        field.insertPlainText(text)
    field.setFocus()


def _scrolling(sheet: FieldSheet) -> BareScrollArea:
    area = BareScrollArea()
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setBackgroundRole(QPalette.ColorRole.Base)
    sheet.setContentsMargins(0, 6, 2, 2)
    area.setWidget(sheet)
    return area
