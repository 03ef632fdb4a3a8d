"""One page, for reading: its words, its prediction, and its task, which is checked as the scene changes."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.lecture import Page, Prediction, Task, changed, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of, body_of, choices_of, line
from gd_explorer.teaching.lectures.tasks import outcome
from gd_explorer.ui.controls.catalog import ALL_CONTROLS
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import Button, hide_in_place, row_of
from gd_explorer.ui.widgets.prose_view import ProseView

_CONTROLS = {control.key: control for control in ALL_CONTROLS}


class PageView(QWidget):
    grown = Signal(QWidget)  # a part that has just appeared, and should be seen
    answered = Signal(int)  # with a choice, counted from 1

    def __init__(self, lecture: LectureDocument, words: Page, theme: Theme, with_notes: bool) -> None:
        """`words` is the lecture's current page, in the current language and with its numbers."""
        super().__init__()
        self._lecture = lecture
        self._page = lecture.page
        self._theme = theme
        self._worker: Worker | None = None
        self._feedback: ProseView | None = None
        self._ending: ProseView | None = None
        self.newest: QWidget | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 4)
        self._column.setSpacing(5)
        title = [line(in_language(words.title), "title")] if in_language(words.title) else []
        self._add("page-text", [*title, *body_of(words)])
        if unknown := [key for key in words.controls if key not in _CONTROLS]:
            self._add("page-fault", [line(_("There is no control {key}.").format(key=unknown[0]), tone="wrong")])
        if words.prediction:
            self._add_prediction(words.prediction)
        if in_language(words.ending) and not lecture.asking:
            self._ending = self._add("ending", blocks_of(words.ending))
            self.follow_step(lecture.step)
        self._controls_place = self._column.count()
        if words.task and not lecture.asking:
            self._add_task(words.task)
        if in_language(words.notes) and with_notes and not lecture.asking:
            notes = [line(_("Notes"), "label", "muted"), *blocks_of(words.notes, "muted")]
            button = Button(_("Notes"), _("Show the speaker's notes"))
            button.setObjectName("show-notes")
            self._column.addWidget(row_of(button, None))
            self._unfold_with(button, "page-notes", notes)
        self._column.addStretch()

    def place_controls(self, controls: QWidget) -> None:
        """Right under the task that needs them, or else under the page's words."""
        self._column.insertWidget(self._controls_place, controls)
        controls.show()

    def follow_step(self, step: int) -> None:
        """Show the ending from the last stop on. Until then its room is kept, so that nothing moves when it comes."""
        if self._ending:
            store = self._lecture.store
            has_ended = not store.is_opening and step >= self._page.stops(store.solution)[-1]
            hide_in_place(self._ending, belongs=True, hidden=not has_ended)

    def _add(self, name: str, blocks: list[ProseBlock], framed: bool = False) -> ProseView:
        prose = ProseView(name, blocks, self._theme, framed)
        self._column.addWidget(prose)
        return prose

    def _unfold_with(self, button: Button, name: str, blocks: list[ProseBlock]) -> None:
        prose = self._add(name, blocks)
        prose.hide()
        button.setCheckable(True)
        button.toggled.connect(prose.setVisible)
        button.toggled.connect(lambda: self.grown.emit(prose))

    def _add_prediction(self, prediction: Prediction) -> None:
        asking = self._lecture.asking
        self._column.addSpacing(6)
        self._add("question", [line(_("Predict"), "label", "accent"), *blocks_of(prediction.question)])
        for number, block in enumerate(choices_of(prediction, not asking, self._lecture.answer), 1):
            if block.tone != "muted":  # once it is answered, the others make room for the explanation
                self.newest = choice = self._add(f"choice-{number}", [block], framed=True)
                if asking:
                    choice.offer(_("Choose this answer, and see what happens"))
                    choice.clicked.connect(partial(self._choose, number))
        if not asking:
            self.newest = self._add("explanation", blocks_of(prediction.explanation))

    def _choose(self, number: int, _checked: bool = False) -> None:
        self.answered.emit(number)

    def _add_task(self, task: Task) -> None:
        self._column.addSpacing(6)
        self._add("task", [line(_("Try it"), "label", "accent"), *blocks_of(task.text)])
        self._controls_place = self._column.count()
        hint = Button(_("Hint"), _("Show a hint"))
        answer = Button(_("Show me"), _("Do the task for me; Undo takes it back"), self._show_answer)
        hint.setObjectName("show-hint")
        answer.setObjectName("show-answer")
        self._column.addWidget(row_of(hint, answer, None))
        hint.setVisible(bool(in_language(task.hint)))
        answer.setVisible(bool(task.answer))
        self._unfold_with(hint, "hint", blocks_of(task.hint, "muted"))
        self._feedback = self._add("feedback", [], framed=True)

    def watch_task(self, worker: Worker) -> None:
        """From now on, check the task at each change. The worker is the one thread that uses the lecture's numbers."""
        if self._feedback:
            self._worker = worker
            # Not at once: the store speaks before the page has turned, and the scene may be another page's.
            soon = QTimer(self, singleShot=True, interval=0, timerType=Qt.TimerType.PreciseTimer)
            soon.timeout.connect(self._check)
            self._lecture.store.solved.connect(soon.start)
            soon.start()

    def retire(self) -> None:
        self._worker = None

    def _show_answer(self) -> None:
        assert self._page.task
        scene = changed(self._page.scene, self._page.task.answer, self._page.folder)
        self._lecture.store.edit({"data": scene.data, "model": scene.model, "runs": scene.runs, "view": scene.view})

    def _check(self) -> None:
        store = self._lecture.store
        if self._worker and not (store.is_opening or store.fault):
            job = partial(_feedback_on, self._page, store.solution, self._lecture.numbers)
            self._worker.submit(job, self._tell, self._refuse, patience=0.005)

    def _refuse(self, error: InputError) -> None:
        self._tell([line(str(error), tone="wrong")])

    def _tell(self, blocks: list[ProseBlock]) -> None:
        assert self._feedback
        if blocks != self._feedback.blocks:
            self._feedback.set_blocks(blocks)
            self.grown.emit(self._feedback)


def _feedback_on(page: Page, solution: Solution, numbers: LectureNumbers, progress: Progress) -> list[ProseBlock]:
    assert page.task
    found = outcome(page, solution, numbers, progress)
    if found.done:
        praise = numbers.fill(page.task.success, solution, progress)
        return [line("✓ " + _("Done"), "label", "right"), *blocks_of(praise)]
    if found.unmet:
        reason = numbers.fill(found.unmet.otherwise, solution, progress)
        return [line(_("Not yet"), "label", "muted"), *blocks_of(reason)]
    if not found.strayed:
        return []
    key = found.strayed[0]
    if key in _CONTROLS:
        setting = _CONTROLS[key].label_in(solution.scene.view.symbols)
        text = _('This task keeps "{setting}" as it was. Restore the page to go on.').format(setting=setting)
    elif key.startswith("data"):
        text = _("This task keeps the data as it was. Restore the page to go on.")
    else:
        text = _("This task keeps the other settings as they were. Restore the page to go on.")
    return [line(text, tone="muted")]
