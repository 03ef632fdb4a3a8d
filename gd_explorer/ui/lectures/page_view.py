"""One page, for reading: its words, its prediction, and its task, which is checked as the scene changes."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.teaching.lectures.lecture import Prediction, Task, changed, said
from gd_explorer.teaching.lectures.prose import Block, blocks_of, body_of, choices_of, line
from gd_explorer.teaching.lectures.tasks import outcome
from gd_explorer.ui.controls.form import row_of
from gd_explorer.ui.controls.sidebar import ALL_CONTROLS
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import Button
from gd_explorer.ui.widgets.prose_view import Prose

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_LABELS = {control.key: control.label for control in ALL_CONTROLS}


class PageView(QWidget):
    grown = Signal(QWidget)  # a part that has just appeared, and should be seen

    def __init__(self, window: "MainWindow", worker: Worker) -> None:
        super().__init__()
        self._window, self._lectern, self._worker = window, window.lectern, worker
        self._page, words, asking = self._lectern.page, self._lectern.words, self._lectern.asking
        self.newest: QWidget | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 4)
        self._column.setSpacing(5)
        title = [line(said(words.title), "title")] if said(words.title) else []
        self._add("page-text", [*title, *body_of(words)])
        if unknown := [key for key in words.controls if key not in _LABELS]:
            self._add("page-fault", [line(_("There is no control {key}.").format(key=unknown[0]), tone="wrong")])
        if words.prediction:
            self._add_prediction(words.prediction, asking)
        if words.task and not asking:
            self._add_task(words.task)
        if said(words.notes) and not (asking or window.presenter.active):
            notes = [line(_("Notes"), "label", "muted"), *blocks_of(words.notes, "muted")]
            button = Button(_("Notes"), _("Show the speaker's notes"))
            button.setObjectName("show-notes")
            self._column.addWidget(row_of(button, None))
            self._unfold_with(button, "page-notes", notes)
        self._column.addStretch()

    def _add(self, name: str, blocks: list[Block], framed: bool = False) -> Prose:
        self._column.addWidget(prose := Prose(name, blocks, self._window.theme, framed))
        return prose

    def _unfold_with(self, button: Button, name: str, blocks: list[Block]) -> None:
        prose = self._add(name, blocks)
        prose.hide()
        button.setCheckable(True)
        button.toggled.connect(prose.setVisible)
        button.toggled.connect(lambda: self.grown.emit(prose))

    def _add_prediction(self, prediction: Prediction, asking: bool) -> None:
        self._column.addSpacing(6)
        self._add("question", [line(_("Predict"), "label", "accent"), *blocks_of(prediction.question)])
        for number, block in enumerate(choices_of(prediction, not asking, self._lectern.chosen), 1):
            if block.tone != "muted":  # once it is answered, the others make room for the explanation
                self.newest = choice = self._add(f"choice-{number}", [block], framed=True)
                if asking:
                    choice.offer(_("Choose this answer, and see what happens"))
                    choice.clicked.connect(partial(self._choose, number))
        if not asking:
            self.newest = self._add("explanation", blocks_of(prediction.explanation))

    def _choose(self, number: int, _checked: bool = False) -> None:
        self._lectern.reveal(number)

    def _add_task(self, task: Task) -> None:
        self._column.addSpacing(6)
        self._add("task", [line(_("Try it"), "label", "accent"), *blocks_of(task.text)])
        hint = Button(_("Hint"), _("Show a hint"))
        answer = Button(_("Show me"), _("Do the task for me; Undo takes it back"), self._show_answer)
        hint.setObjectName("show-hint")
        answer.setObjectName("show-answer")
        self._column.addWidget(row_of(hint, answer, None))
        for button, offered in ((hint, said(task.hint)), (answer, task.answer)):
            button.setVisible(bool(offered))
        self._unfold_with(hint, "hint", blocks_of(task.hint, "muted"))
        self._feedback = self._add("feedback", [], framed=True)
        # Not at once: the store speaks before the lectern has turned, and the scene may be another page's.
        self._soon = QTimer(self, singleShot=True, interval=0, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self._check)
        self._window.store.solved.connect(self._soon.start)
        self._soon.start()

    def retire(self) -> None:
        self._worker.cancel()
        for timer in self.findChildren(QTimer):
            timer.blockSignals(True)

    def _show_answer(self) -> None:
        assert self._page.task
        scene = changed(self._page.scene, self._page.task.answer)
        self._window.store.edit({"data": scene.data, "model": scene.model, "runs": scene.runs, "view": scene.view})

    def _check(self) -> None:
        assert self._lectern.book
        page, solution, numbers = self._page, self._window.store.solution, self._lectern.book.numbers

        def feedback(progress: Progress) -> list[Block]:
            assert page.task
            found = outcome(page, solution, numbers)
            if found.done:
                return [line("✓ " + _("Done"), "label", "right"), *blocks_of(numbers.fill(page.task.success, solution))]
            if found.unmet:
                return [line(_("Not yet"), "label", "muted"), *blocks_of(numbers.fill(found.unmet.otherwise, solution))]
            if not found.strayed:
                return []
            key = found.strayed[0]
            if key in _LABELS:
                text = _('This task keeps "{setting}" as it was. Restore the page to go on.')
            elif key.startswith("data"):
                text = _("This task keeps the data as it was. Restore the page to go on.")
            else:
                text = _("This task keeps the other settings as they were. Restore the page to go on.")
            return [line(text.format(setting=_(_LABELS.get(key, ""))), tone="muted")]

        self._worker.submit(feedback, self._tell, lambda message: self._tell([line(message, tone="wrong")]), 0.005)

    def _tell(self, blocks: list[Block]) -> None:
        if blocks != self._feedback.blocks:
            self._feedback.set_blocks(blocks)
            self.grown.emit(self._feedback)
