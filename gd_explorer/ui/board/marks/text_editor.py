"""Typing on a plot, where the text will stand."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import TITLE, font
from gd_explorer.ui.widgets.fields import claims, describe

_WIDTH = 240
_MOST_LINES = 8


class InPlaceEditor(QPlainTextEdit):
    """Enter, or leaving it, hands the text on. Shift+Enter begins a new line, and Esc drops what was typed."""

    def __init__(self, parent: QWidget, refuse: Callable[[InputError], object]) -> None:
        super().__init__(parent)
        self._board = parent
        self._refuse = refuse
        self._take: Callable[[str], object] | None = None
        self._at = QPointF()
        self._given = ""
        self.setObjectName("in-place")
        self.setProperty("typed_in_place", True)
        self.setFont(font(TITLE))
        self.setTabChangesFocus(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # it would take the focus
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._follow_text)
        self.hide()

    def ask(self, at: QPointF, text: str, hint: str, take: Callable[[str], object]) -> None:
        """Open with the top left corner at a point of the board. `take` gets the text, if it is changed."""
        self.finish()
        self._at = at
        self._take = take
        self.setPlaceholderText(hint)
        describe(self, hint, _("Enter keeps it, Shift+Enter begins a new line, and Esc cancels"))
        self.show()
        self.raise_()
        self.setPlainText(text)
        self._given = self.toPlainText()
        self.selectAll()
        self.setFocus()

    def finish(self, keep: bool = True) -> None:
        take = self._take
        if take is None:
            return
        self._take = None
        if self.window().focusWidget() in (self, None):
            self._board.setFocus()
        self.hide()
        if keep and self.toPlainText() != self._given:
            try:
                take(self.toPlainText().strip())
            except InputError as error:
                self._refuse(error)

    def _follow_text(self) -> None:
        if len(self.toPlainText()) > limits.CHARACTERS:
            self._drop_excess()
        lines = min(max(round(self.document().size().height()), 1), _MOST_LINES)
        height = lines * self.fontMetrics().lineSpacing() + 14
        left = min(max(round(self._at.x()), 0), self._board.width() - _WIDTH)
        top = min(max(round(self._at.y()), 0), self._board.height() - height)
        self.setGeometry(left, top, _WIDTH, height)

    def _drop_excess(self) -> None:
        """Take it from the end of what was just typed or pasted, and not from what stood there."""
        text = self.toPlainText()
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        after = text[len(text) - len(cursor.selectedText()) :][: limits.CHARACTERS]
        before = text[: limits.CHARACTERS - len(after)]
        self.setPlainText(before + after)
        cursor = self.textCursor()
        cursor.setPosition(len(before.encode("utf-16-le", "replace")) // 2)  # Qt counts in these units
        self.setTextCursor(cursor)
        self._refuse(
            InputError(_("Text on a plot may have at most {count} characters.").format(count=limits.CHARACTERS))
        )

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Escape) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish(keep=False)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.finish()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:  # one may go to fetch the text from elsewhere
            self.finish()
