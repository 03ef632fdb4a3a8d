"""Widgets that show one value and report the user's changes to it. Showing a value never reports one."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableView,
    QWidget,
)

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution

ModelIndex = QModelIndex | QPersistentModelIndex  # as the methods of a table's model take it
ROOT = QModelIndex()


def claims(event: QEvent, *keys: Qt.Key) -> bool:
    """Keep these keys from the window's shortcuts, for a control that has the keyboard's focus."""
    if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in keys:
        event.accept()
        return True
    return False


def parse_number(text: str) -> float:
    text = re.sub(r"[\s_]", "", text).replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(_("{text} could be thousands or a decimal. Type it without the comma.").format(text=text))
    grouped = re.fullmatch(r"[-+]?\d{1,3}(,\d{3})+(\.\d*)?", text) and not text.lstrip("-+").startswith("0")
    try:
        return float(text.replace(",", "" if grouped else "."))
    except ValueError:
        raise InputError(_('"{text}" is not a number.').format(text=text[:40])) from None


def parse_whole(text: str) -> int:
    value = parse_number(re.sub(r",(?=\d{3}\b)", "", text))
    if not value.is_integer():
        raise InputError(_('"{text}" is not a whole number.').format(text=text[:40]))
    return int(value)


def parse_numbers(text: str) -> tuple[float, ...]:
    """Separated by blanks or semicolons, so that a bare comma can be a decimal mark."""
    return tuple(parse_number(part) for part in re.split(r",?\s+|;", text.strip().strip(",")) if part)


def typed(value: object) -> str:
    """A value as a user would type it."""
    if isinstance(value, tuple):
        return ", ".join(map(typed, value))
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)


class TextField(QLineEdit):
    """`blank` says what an empty field means; without it, one is refused."""

    changed = Signal(object)
    refused = Signal(InputError)

    def __init__(self, parse: Callable[[str], Any] = parse_number, blank: str = "", empty: Any = None) -> None:
        super().__init__(placeholderText=_(blank))
        self._parse = parse
        self._empty = empty
        self._value: Any = None
        self._clicked = False  # it got the focus from the mouse
        self.setMinimumWidth(36)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self.commit)

    def show_value(self, value: Any, solution: Solution | None = None) -> None:
        if value != self._value or not self.isModified():
            self._value = value
            text = "" if value == self._empty and self.placeholderText() else typed(value)
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)
            self.setModified(False)

    def commit(self) -> None:
        """What was typed stays in sight until it is solved or refused."""
        text = self.text().strip()
        if self.isModified():
            self.setModified(False)
            try:
                self.changed.emit(self._empty if not text and self.placeholderText() else self._parse(text))
            except InputError as error:
                self.show_value(self._value)
                self.refused.emit(error)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._clicked = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}
        if self._parse is parse_whole and event.key() in steps:
            self.changed.emit((self._value or 0) + steps[Qt.Key(event.key())])
        elif event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.show_value(self._value)
            self.clearFocus()
        else:
            super().keyPressEvent(event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._clicked:
                self.clearFocus()  # so that Space and the arrows drive the player again


Choices = Mapping[Any, str]

_MORE = object()  # the entry that stands for the folded choices


class Choice(QComboBox):
    """`choices` gives each value's text, ready to show. The `folded` values wait behind a last entry, "More…"."""

    changed = Signal(object)

    def __init__(self, choices: Callable[[Solution], Choices], folded: Collection[Any] = ()) -> None:
        super().__init__(maxVisibleItems=24)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.choices_in = choices
        self._folded = folded
        self._choices: Choices = {}
        self._listed: Choices = {}
        self._value: Any = None
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.activated.connect(self._choose)

    def show_value(self, value: Any, solution: Solution) -> None:
        self._choices = self.choices_in(solution)
        self._value = value
        self._list()

    def _list(self) -> None:
        listed = {each: text for each, text in self._choices.items() if each == self._value or each not in self._folded}
        if len(listed) < len(self._choices):
            listed[_MORE] = _("More…")
        if listed != self._listed:
            self._listed = listed
            self.clear()
            self.addItems(list(listed.values()))
        self.setCurrentIndex(list(listed).index(self._value) if self._value in listed else -1)

    def _choose(self, index: int) -> None:
        value = list(self._listed)[index]
        if value is _MORE:
            self._folded = ()
            self._list()
            QTimer.singleShot(0, self, self.showPopup)  # once the short list has closed
        else:
            self.changed.emit(value)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change it

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)


class Switch(QCheckBox):
    changed = Signal(object)

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.changed.emit(self.isChecked()))

    def show_value(self, value: Any, solution: Solution) -> None:
        self.setChecked(bool(value))

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)


class Button(QPushButton):
    """A click leaves the keyboard with the player; only Tab brings it here."""

    def __init__(self, text: str, tip: str, action: Callable[[], object] | None = None) -> None:
        super().__init__(text)
        describe(self, text or tip, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        if action:
            self.clicked.connect(lambda: action())

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)


def make_default(button: QPushButton) -> None:
    """Make it the one that stands out in its dialog, and that Enter presses."""
    button.setProperty("primary", True)
    button.setDefault(True)


class BareScrollArea(QScrollArea):
    """It has no frame, sizes its content, and is no stop for Tab."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def row_of(*widgets: QWidget | None) -> QWidget:
    """The widgets side by side, with a stretch for each None."""
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return row


def commit_typing(window: QWidget) -> None:
    """Enter what is half typed in a field or in a table's cell, so that a command takes it into account."""
    field = window.focusWidget()
    if isinstance(field, TextField):
        field.commit()
    elif field and (field.property("typed_in_place") or _is_cell(field, window)):
        field.clearFocus()


def _is_cell(field: QWidget, window: QWidget) -> bool:
    return isinstance(field, QLineEdit) and any(view.isAncestorOf(field) for view in window.findChildren(QTableView))


def hide_in_place(widget: QWidget, belongs: bool, hidden: bool) -> None:
    """Show a widget if it belongs. While it is `hidden` it keeps its room, so that nothing jumps when it returns."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(belongs)
    widget.setSizePolicy(policy)
    widget.setVisible(belongs and not hidden)


def describe(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
