"""Someone's own numbers, compared with the chosen run. A history also joins the plots, at its first difference."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, sentences
from gd_explorer.files.histories import checked_history
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.edits import Changes
from gd_explorer.teaching.homework.diagnosis import with_rule_chosen
from gd_explorer.teaching.homework.printed import example_of
from gd_explorer.teaching.homework.report import Check
from gd_explorer.teaching.homework.wording import written
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.fields import Button, describe, make_default, parse_whole, row_of
from gd_explorer.ui.widgets.style import plain_label

_WIDTH = 520
_SHOWN = 5000  # characters of a pasted history


class _NumbersField(QPlainTextEdit):
    """Enter compares. So does pasting several lines, or dropping a file."""

    def __init__(self, take: Callable[[Path | str], None]) -> None:
        super().__init__()
        self._take = take
        self.setTabChangesFocus(True)
        self.setFixedHeight(70)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_shifted:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        files = prompts.files_in(source)
        text = source.text()
        if files or "\n" in text.strip() or len(text) > _SHOWN:
            self._take(files[0] if files else text)
        else:
            super().insertFromMimeData(source)


class DiagnosisDialog(QDialog):
    def __init__(self, parent: QWidget, store: ShownStore, step: int) -> None:
        super().__init__(parent)
        self._store = store
        has_rule = not all(run.is_given for run in store.solution.runs)
        solution = with_rule_chosen(store.solution) if has_rule else store.solution
        self._solution = solution
        self._taken: Path | str = ""  # what the field stands for, until it is edited
        self._is_aside = False
        self.worker = Worker(self)
        self.setWindowTitle(_("Why don't my numbers match?"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.numbers = _NumbersField(self.take)
        self.steps = QLineEdit(str(step if 0 < step < solution.run.steps else 1))  # either end tells nothing
        self.numbers.setObjectName("numbers")
        self.steps.setObjectName("steps")
        self.steps.textChanged.connect(self._show_example)
        self._show_example()
        self.steps.setFixedWidth(90)
        describe(self.numbers, _("Your numbers"), _("Type or paste the parameters that your own program printed"))
        steps_tip = _("Updates before your numbers, or between a history's rows. A history usually tells by itself")
        describe(self.steps, _("After steps"), steps_tip)
        form = QFormLayout()
        form.addRow(_("Your numbers"), self.numbers)
        form.addRow(_("After steps"), self.steps)
        choose = Button(_("Open a history…"), _("A table, a log or a .npy with a row for each step"), self._choose)
        self._answer = QVBoxLayout()
        self._progress = QProgressBar(maximum=100, textVisible=False)
        self._progress.hide()
        compare = Button(_("Compare"), _("Try each common slip, to see which gives your numbers"), self._compare)
        make_default(compare)
        column = QVBoxLayout(self)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(10)
        self._add(column, self._setting(), "muted")
        column.addLayout(form)
        column.addLayout(self._answer)
        close = Button(_("Close"), _("Back to the plots"), self.reject)
        column.addWidget(row_of(choose, self._progress, None, close, compare))
        self.worker.progressed.connect(self._show_progress)
        self.worker.settled.connect(self._progress.hide)
        self.finished.connect(self.worker.stop)
        self.numbers.setFocus()

    def take(self, source: Path | str) -> None:
        """Compare a file, or a text that may be too long to show whole."""
        self._taken = source
        self.numbers.setPlainText(str(source)[:_SHOWN])
        self.steps.clear()
        self._compare()

    def _choose(self) -> None:
        prompts.choose_file(self, _("Open"), [prompts.all_files()], self.take)

    def _show_example(self) -> None:
        """The run's own numbers at the step asked for, so that the example is one that works."""
        run = self._solution.run
        text = self.steps.text()
        example = ""
        if text.isdecimal() and len(text) < 10 and int(text) <= run.steps:
            numbers = example_of(run.objective, run.theta[int(text)], self._solution.scene.view.symbols)
            example = _("such as {numbers}").format(numbers=numbers)
        self.numbers.setPlaceholderText(example)

    def _setting(self) -> str:
        solution = self._solution
        run = solution.scene.run
        start = written(solution, solution.objective.point(run.start), 6)
        text = _("Compared with the run “{name}”: learning rate {rate}, starting from {start}.").format(
            name=solution.name, rate=number(run.learning_rate), start=start
        )
        loss = _("Loss: {loss}.").format(loss=_(LOSSES[solution.scene.model.loss].title))
        return sentences(text, loss) if solution.regression else text

    def _compare(self) -> None:
        text = self.numbers.toPlainText()
        source = self._taken if text == str(self._taken)[:_SHOWN].replace("\r\n", "\n") else text
        solution = self._solution
        try:
            steps = parse_whole(self.steps.text()) if self.steps.text().strip() else None
        except InputError as error:
            self.worker.cancel()
            self._refuse(error)
            return
        self._say([])
        self.worker.submit(
            lambda progress: checked_history(solution, source, steps, progress), self._show, self._refuse
        )

    def _show_progress(self, fraction: float) -> None:
        self._progress.setValue(round(100 * fraction))
        self._progress.show()

    def _refuse(self, error: InputError) -> None:
        self._say([(str(error), "alarm")])

    def _show(self, check: Check) -> None:
        lines = check.paragraphs()
        if check.is_path:
            try:
                self._store.edit(_laid_over(check))
            except InputError as error:
                lines.append((str(error), "alarm"))
            else:
                step = max((check.first_difference or 0) - 1, 0)
                store = self._store
                store.when_solved(lambda: store.edit({"view.step": step}))
                self._step_aside()
        self._say(lines)

    def _step_aside(self) -> None:
        """Move off the contour and the worked step, which the answer points to. After that it stays where it is put."""
        parent = self.parentWidget()
        if parent and not self._is_aside:
            self.move(parent.window().geometry().topLeft() + QPoint(8, 36))
            self._is_aside = True

    def _say(self, lines: list[tuple[str, str]]) -> None:
        while item := self._answer.takeAt(0):
            label = item.widget()
            if label:
                label.hide()
                label.deleteLater()
        for text, role in lines:
            self._add(self._answer, text, role)

    def _add(self, column: QVBoxLayout, text: str, role: str) -> None:
        label = plain_label(text, role, wrap=True)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setFixedWidth(_WIDTH)
        column.addWidget(label)


def _laid_over(check: Check) -> Changes:
    """The changes that add the path, with the worked step in view if it differs."""
    scene = check.scene
    panels = scene.view.panels
    if check.first_difference is not None and "step" not in panels:
        panels = (*panels[:3], "step")
    return {"runs": scene.runs, "view.run": scene.view.run, "view.panels": panels}
