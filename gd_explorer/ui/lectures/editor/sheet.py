"""A column of fields that show a part of the page and write to it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QSizePolicy, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.teaching.lectures.lecture import in_language
from gd_explorer.ui.controls.catalog import CONTROL_BY_KEY
from gd_explorer.ui.lectures.editor.writer import PageWriter, Place, TypedField
from gd_explorer.ui.lectures.live_words import Preview
from gd_explorer.ui.widgets.fields import Button, Choice, describe, row_of
from gd_explorer.ui.widgets.style import plain_label

Put = Callable[[str], str | None]  # puts a text into the lecture, and may say what is odd about it


class FieldSheet(QWidget):
    preview: Preview = "step"  # the moment of the page that goes with it
    label_width = 0  # pixels, so that the fields beside short labels line up

    def __init__(self, writer: PageWriter) -> None:
        super().__init__()
        self.writer = writer
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(4)
        self._showers: list[Callable[[], object]] = []

    def refresh(self) -> None:
        for show in self._showers:
            show()

    def add_row(self, label: str, *widgets: QWidget | None) -> None:
        name = plain_label(label, "muted")
        name.setMinimumWidth(self.label_width)
        name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.column.addWidget(row_of(name, *widgets))

    def add_box(self, label: str, field: QWidget, stretch: int = 1) -> None:
        self.column.addWidget(plain_label(label, "muted"))
        self.column.addWidget(field, stretch)

    def words_line(self, name: str, label: str, tip: str, place: Place, preview: Preview | None = None) -> QLineEdit:
        field = QLineEdit()
        self._bind_words(field, name, label, tip, place, preview)
        return field

    def add_words_line(self, name: str, label: str, tip: str, place: Place, preview: Preview | None = None) -> None:
        self.add_row(label, self.words_line(name, label, tip, place, preview))

    def add_words_box(
        self, name: str, label: str, tip: str, place: Place, stretch: int = 1, preview: Preview | None = None
    ) -> None:
        field = text_box()
        self._bind_words(field, name, label, tip, place, preview)
        self.add_box(label, field, stretch)

    def _bind_words(
        self, field: TypedField, name: str, label: str, tip: str, place: Place, preview: Preview | None
    ) -> None:
        put = partial(self.writer.type_words, place)
        self.bind(field, name, label, tip, lambda: in_language(self.writer.read(place)), put)
        field.setProperty("takes_numbers", True)
        field.setProperty("preview", preview or self.preview)

    def bind(
        self, field: TypedField, name: str, label: str, tip: str, get: Callable[[], str], put: Put, brief: bool = False
    ) -> None:
        """What is refused in a `brief` field may stay there: "la" is on its way to "last".

        Any other goes back to what the lecture holds, as words past a limit must not look as if they will be saved.
        """
        field.setObjectName(name)
        field.setPlaceholderText(tip)
        field.setProperty("preview", self.preview)
        describe(field, label, tip)
        field.installEventFilter(self.writer)
        taken = ""

        def show(text: str) -> None:
            nonlocal taken
            taken = text
            _set_text(field, text)

        def typed(*_text: str) -> None:
            nonlocal taken
            text = field.text() if isinstance(field, QLineEdit) else field.toPlainText()
            if self.writer.attempt(partial(put, text)):
                taken = text
            elif not brief:
                show(taken)

        field.textChanged.connect(typed)
        self._showers.append(lambda: show(get()))

    def choice(
        self, name: str, tip: str, texts: Mapping[Any, str], get: Callable[[], Any], put: Callable[[Any], object]
    ) -> Choice:
        box = Choice(lambda solution: texts)
        box.setObjectName(name)
        describe(box, tip, tip)
        box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        box.changed.connect(put)
        self._showers.append(lambda: box.show_value(get(), self.writer.lecture.store.solution))
        return box

    def ticks(
        self,
        name: str,
        tip: str,
        offered: Callable[[], Mapping[str, str]],
        get: Callable[[], Collection[str]],
        put: Callable[[tuple[str, ...]], object],
    ) -> Button:
        """A button that names what is ticked, and opens the list of what may be."""
        button = Button("", tip)
        button.setObjectName(name)
        button.setProperty("opens_menu", True)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.setStyleSheet("QPushButton { text-align: left; padding-left: 7px }")
        menu = QMenu(button)
        button.setMenu(menu)

        def toggle(key: str, ticked: bool) -> None:
            others = tuple(other for other in get() if other != key)
            put((*others, key) if ticked else others)

        def fill() -> None:
            menu.clear()
            for key, text in offered().items():
                action = menu.addAction(text)
                action.setCheckable(True)
                action.setChecked(key in get())
                action.toggled.connect(partial(toggle, key))

        menu.aboutToShow.connect(fill)
        self._showers.append(lambda: button.setText(", ".join(offered().get(key, key) for key in get()) or _("None")))
        return button

    def control_labels(self, chosen: Collection[str]) -> dict[str, str]:
        """By key, the labels of the controls that apply to the page's figure or are chosen all the same."""
        solution = self.writer.lecture.store.solution
        listed = (control for control in CONTROL_BY_KEY.values() if control.key in chosen or control.applies(solution))
        return {control.key: control.label_in(solution.scene.view.symbols) for control in listed}

    def add_controls(self, name: str) -> None:
        """The row that chooses which controls the page shows."""
        writer = self.writer

        def offered() -> dict[str, str]:
            return self.control_labels(writer.page.controls)

        def put(keys: tuple[str, ...]) -> None:
            page = writer.page
            changes: dict[Place, object] = {("controls",): keys}
            if page.task and page.task.may_change is not None:  # or using a new control would fail the task
                added = [key for key in keys if key not in page.controls]
                changes["task", "may_change"] = tuple(dict.fromkeys((*page.task.may_change, *added)))
            writer.change(changes)

        tip = _("The controls that this page offers to readers and in a hall")
        self.add_row(_("Controls"), self.ticks(name, tip, offered, lambda: writer.page.controls, put))


class OptionalSheet(FieldSheet):
    """For a part that a page may lack. Until the page has it, there is only the offer to add it."""

    def __init__(self, writer: PageWriter, key: str, fields: FieldSheet, offer: Button, about: str) -> None:
        super().__init__(writer)
        self.preview = fields.preview
        self._key = key
        self._fields = fields
        offer.setObjectName(f"add-{key}")
        self._offer = QWidget()
        offering = QVBoxLayout(self._offer)
        offering.addWidget(plain_label(about, "muted", wrap=True))
        offering.addWidget(row_of(offer, None))
        offering.addStretch()
        remove = Button(_("Remove"), _("Take this off the page; Undo brings it back"), self._remove)
        remove.setObjectName(f"remove-{key}")
        fields.column.addWidget(row_of(None, remove))
        self.column.addWidget(self._offer)
        self.column.addWidget(fields)

    def _remove(self) -> None:
        self.writer.change({(self._key,): None})

    def refresh(self) -> None:
        exists = self.writer.read((self._key,)) is not None
        self._offer.setVisible(not exists)
        self._fields.setVisible(exists)
        if exists:
            self._fields.refresh()


def text_box() -> QPlainTextEdit:
    field = QPlainTextEdit(tabChangesFocus=True)
    field.setMinimumHeight(44)
    field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return field


def remover(name: str, tip: str, action: Callable[[], object]) -> Button:
    button = Button("✕", tip, action)
    button.setObjectName(name)
    button.setProperty("quiet", True)
    button.setFixedWidth(26)
    return button


def _set_text(field: TypedField, text: str) -> None:
    with QSignalBlocker(field):
        if isinstance(field, QLineEdit):
            field.setText(text)
            if not field.hasFocus():
                field.setCursorPosition(0)
        else:
            field.setPlainText(text)
            field.moveCursor(QTextCursor.MoveOperation.End)
    field.update()
