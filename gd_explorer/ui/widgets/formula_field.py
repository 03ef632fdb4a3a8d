"""A field for a formula, which reports every keystroke that leaves a sound one, with the loss typeset beneath."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Progress, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.formula import STROKES, typeset
from gd_explorer.rules.expression.pieces import latex_terms
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.expression.tokens import FormulaError
from gd_explorer.rules.landscapes import typed_formula
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.style import plain_label

_PAUSE = 3000  # milliseconds without a keystroke, after which the next one begins a new step to undo
_LULL = 200  # milliseconds before new formulas are typeset, which would slow the answer to the next keystroke
_LINES = (2, 6)  # the fewest and the most that are shown
_GAP = 5.0  # pixels between pieces, and between rows
_INDENT = 16.0


class FormulaField(QPlainTextEdit):
    """A mistake stays in the field, marked and explained, and is never reported. `beneath` goes under the field."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.gesture = object()  # the same for a whole bout of typing
        self._value = ""  # the scene's formula
        self._reported: set[str] = set()  # in this bout, so that a late answer does not overwrite newer typing
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._end_bout_if_sound)
        self.mistake = plain_label(role="alarm", wrap=True)
        self.typeset = TypesetLoss()
        self.beneath = QWidget()
        column = QVBoxLayout(self.beneath)
        column.setContentsMargins(0, 3, 0, 3)
        column.addWidget(self.mistake)
        column.addWidget(self.typeset)
        self.mistake.hide()
        self.setUndoRedoEnabled(False)  # the document's history holds the typing
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.textChanged.connect(self._read)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    def show_value(self, value: str, solution: Solution) -> None:
        is_news = value != self._value and value not in self._reported
        self._value = value
        if is_news:
            self._restore()
        self.typeset.show_loss(solution)

    def show_refusal(self, error: InputError) -> None:
        """Explain why a formula that reads well could not be used."""
        if error.key == "data.formula":
            self._explain(str(error))

    def _restore(self) -> None:
        self._end_bout()
        self.blockSignals(True)
        self.setPlainText(self._value)
        self.blockSignals(False)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self._explain("")

    def _end_bout(self) -> None:
        self.gesture = object()
        self._reported.clear()

    def _end_bout_if_sound(self) -> None:
        if self.toPlainText() == self._value:
            self._end_bout()

    def _read(self) -> None:
        text = self.toPlainText()
        self._pause.start()
        try:
            typed_formula(text)
        except FormulaError as error:
            self._explain(error.reason)
            self._mark(text, error)
            return
        self._explain("")
        self._reported.add(text)
        self.changed.emit(text)

    def _explain(self, reason: str) -> None:
        self.setExtraSelections([])
        self.mistake.setText(reason)
        self.mistake.setVisible(bool(reason))
        self.typeset.setEnabled(not reason)

    def _mark(self, text: str, error: FormulaError) -> None:
        """Underline the characters at fault, or the last one if something is missing after it."""
        start = max(min(error.start, len(text.rstrip()) - 1), 0)
        cursor = self.textCursor()
        cursor.setPosition(_position(text, start))
        cursor.setPosition(_position(text, error.end), QTextCursor.MoveMode.KeepAnchor)
        self.mistake.ensurePolished()
        colour = self.mistake.palette().windowText().color()
        look = QTextCharFormat()
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(colour)
        colour.setAlphaF(0.25)
        look.setBackground(colour)
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format = look
        self.setExtraSelections([mark])

    def _fit_height(self) -> None:
        fewest, most = _LINES
        lines = min(max(round(self.document().size().height()), fewest), most)
        margins = 2 * (self.document().documentMargin() + self.frameWidth()) + 3
        self.setFixedHeight(round(lines * self.fontMetrics().lineSpacing() + margins))

    def event(self, event: QEvent) -> bool:
        """Undo and Redo are the window's, unless there is a mistake to take back."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_undo = event.matches(QKeySequence.StandardKey.Undo)
            if is_undo or event.matches(QKeySequence.StandardKey.Redo):
                self._end_bout()
                event.setAccepted(is_undo and bool(self.mistake.text()))
                return True
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_escape = event.key() == Qt.Key.Key_Escape
        if self.mistake.text() and (is_escape or event.matches(QKeySequence.StandardKey.Undo)):
            self._restore()
        elif is_escape or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not self.mistake.text():
                self.clearFocus()  # so that Space and the arrows drive the player again
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._end_bout()
        super().focusOutEvent(event)


def _position(text: str, characters: int) -> int:
    """Qt counts a letter such as 𝑥 as two."""
    return len(text[:characters].encode("utf-16-le", "surrogatepass")) // 2


class TypesetLoss(QWidget):
    """The loss and its slopes, each wrapped between its terms."""

    def __init__(self) -> None:
        super().__init__()
        self.equations: list[list[str]] = []  # the LaTeX of each one's pieces
        self._placed: list[tuple[str, float, float, float]] = []  # LaTeX, left, baseline, scale
        self._typesetter = Worker(self)
        self._lull = QTimer(self, singleShot=True)
        self._lull.timeout.connect(self._typeset)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_loss(self, solution: Solution) -> None:
        formula = solution.objective.formula
        assert formula
        loss = solution.scene.view.symbols.latex.loss
        letters = [spelling(name).latex for name in solution.objective.parameter_names(solution.scene.view.notation)]
        symbols = dict(zip(formula.variables, letters, strict=True))
        names = [loss, *(rf"\partial {loss}/\partial {letter}" for letter in letters)]
        sides = zip(names, (formula.loss, *formula.gradient), strict=True)
        equations = [[name + " =", *latex_terms(side, symbols)] for name, side in sides]
        if equations != self.equations:
            self.equations = equations
            self._typesetter.cancel()
            is_known = all(latex in STROKES for equation in equations for latex in equation)
            self._lull.start(0 if is_known else _LULL)

    def _typeset(self) -> None:
        pieces = [latex for equation in self.equations for latex in equation]

        def typeset_all(progress: Progress) -> None:
            for latex in watched(pieces, progress):
                typeset(latex)

        self._typesetter.submit(typeset_all, lambda _done: self._place(), lambda error: None, patience=0)

    def _place(self) -> None:
        self._placed = []
        top = 0.0
        for pieces in self.equations:
            for row in self._rows(pieces):
                baseline = top + max(11, *(scale * typeset(latex).ascent for latex, _left, scale in row))
                self._placed += [(latex, left, baseline, scale) for latex, left, scale in row]
                top = baseline + max(4, *(scale * typeset(latex).descent for latex, _left, scale in row)) + _GAP
        self.setFixedHeight(round(top))
        self.update()

    def _rows(self, pieces: list[str]) -> list[list[tuple[str, float, float]]]:
        """Each piece with its left edge and its scale. One that is too wide for a row of its own shrinks."""
        rows: list[list[tuple[str, float, float]]] = [[]]
        left = 0.0
        room = max(self.width() - 2, 4 * _INDENT)
        for latex in pieces:
            width = typeset(latex).width
            if left and left + width > room:
                rows.append([])
                left = _INDENT
            scale = min((room - left) / width, 1.0)
            rows[-1].append((latex, left, scale))
            left += scale * width + (_GAP if latex.endswith("=") else _GAP / 3)
        return rows

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_typeset = not (self._lull.isActive() or self._typesetter.busy)
        if is_typeset and event.size().width() != event.oldSize().width():
            self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for latex, left, baseline, scale in self._placed:
                typeset(latex).draw(painter, left, baseline, self.palette().windowText().color().name(), scale)
