"""A student's own w and b, compared with the chosen run: they match, or the slip is named."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QLineEdit, QProgressBar, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.losses import LOSSES
from gd_explorer.teaching.homework import wording
from gd_explorer.teaching.homework.diagnosis import Diagnosis, diagnose
from gd_explorer.teaching.homework.pasted import example_of
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import Button, describe, parse_whole, row_of
from gd_explorer.ui.widgets.style import plain_label

_WIDTH = 520
_MOST_PARAMETERS = 6  # that are written out


def _listed(solution: Solution, theta: list[float], digits: int) -> str:
    symbols = solution.objective.symbols(solution.scene.view.notation)
    parts = [f"{symbol}\u00a0=\u00a0{number(value, digits)}" for symbol, value in zip(symbols, theta, strict=True)]
    if len(parts) > _MOST_PARAMETERS:
        parts = [*parts[: _MOST_PARAMETERS - 2], "…", parts[-1]]
    return ", ".join(parts)


class DiagnosisDialog(QDialog):
    def __init__(self, parent: QWidget, solution: Solution, step: int) -> None:
        super().__init__(parent)
        self._solution = solution
        self.worker = Worker(self)
        self.setWindowTitle(_("Why don't my numbers match?"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.numbers = QLineEdit()
        self.steps = QLineEdit(str(step if 0 < step < solution.run.steps else 1))  # either end tells nothing
        self.numbers.setObjectName("numbers")
        self.steps.setObjectName("steps")
        self.steps.textChanged.connect(self._show_example)
        self._show_example()
        self.steps.setFixedWidth(90)
        describe(self.numbers, _("Your numbers"), _("Type or paste the parameters that your own program printed"))
        describe(self.steps, _("After steps"), _("How many updates your program made; step 0 is the start"))
        form = QFormLayout()
        form.addRow(_("Your numbers"), self.numbers)
        form.addRow(_("After steps"), self.steps)
        self._answer = QVBoxLayout()
        self._progress = QProgressBar(maximum=100, textVisible=False)
        self._progress.hide()
        compare = Button(_("Compare"), _("Try each common slip, to see which gives your numbers"), self._compare)
        compare.setProperty("primary", True)
        compare.setDefault(True)
        column = QVBoxLayout(self)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(10)
        self._add(column, self._setting(), "muted")
        column.addLayout(form)
        column.addLayout(self._answer)
        column.addWidget(row_of(self._progress, None, Button(_("Close"), _("Back to the plots"), self.reject), compare))
        self.worker.progressed.connect(self._show_progress)
        self.worker.settled.connect(self._progress.hide)
        self.finished.connect(self.worker.stop)
        self.numbers.setFocus()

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
        start = _listed(solution, solution.objective.point(run.start).tolist(), 6)
        text = _("Compared with the run “{name}”: learning rate {rate}, starting from {start}.").format(
            name=solution.name, rate=number(run.learning_rate), start=start
        )
        loss = _("Loss: {loss}.").format(loss=_(LOSSES[solution.scene.model.loss].title))
        return sentences(text, loss) if solution.regression else text

    def _compare(self) -> None:
        text = self.numbers.text()
        solution = self._solution
        try:
            steps = parse_whole(self.steps.text())
        except InputError as error:
            self.worker.cancel()
            self._refuse(error)
            return
        self._say([])
        self.worker.submit(
            lambda progress: diagnose(solution, text, steps, progress),
            lambda diagnosis: self._show(diagnosis, steps),
            self._refuse,
        )

    def _show_progress(self, fraction: float) -> None:
        self._progress.setValue(round(100 * fraction))
        self._progress.show()

    def _refuse(self, error: InputError) -> None:
        self._say([(str(error), "alarm")])

    def _show(self, diagnosis: Diagnosis, steps: int) -> None:
        if diagnosis.expected is None:
            ours = _("This run cannot go on to step {step:,}.").format(step=steps)
        else:
            values = _listed(self._solution, diagnosis.expected.tolist(), 9)
            ours = _("At step {step:,} this run has {values}.").format(step=steps, values=values)
        lines = [(wording.headline(diagnosis), "heading")]
        lines += [(paragraph, "") for paragraph in wording.paragraphs(diagnosis, self._solution.scene.view.symbols)]
        self._say([*lines, (ours, "muted")])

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
