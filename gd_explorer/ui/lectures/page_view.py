"""One page, for reading: its words, its prediction, and its task, which is checked as the scene changes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.following import CAUTION
from gd_explorer.teaching.lectures.lecture import Page, Task, in_language
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of, body_of, choices_of, line
from gd_explorer.ui.controls.catalog import CONTROL_BY_KEY
from gd_explorer.ui.lectures.live_words import LiveWords, PageReading
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.widgets.fields import Button, hide_in_place, row_of
from gd_explorer.ui.widgets.prose_view import ProseView

_Blocks = Callable[[Page], list[ProseBlock]]  # of one part, from the page with its numbers


class PageView(QWidget):
    """Its parts stay while their numbers change, so that a slider among them can be held."""

    grown = Signal(QWidget)  # a part that has just appeared, and should be seen
    answered = Signal(int)  # with a choice, counted from 1

    def __init__(self, lecture: LectureDocument, words: LiveWords, theme: Theme) -> None:
        super().__init__()
        self._lecture = lecture
        self._words = words
        self._theme = theme
        self._parts: dict[ProseView, _Blocks] = {}
        self._feedback: ProseView | None = None
        self._ending: ProseView | None = None
        self.newest: QWidget | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 4)
        self._column.setSpacing(5)
        page = lecture.page
        self._add("page-text", _opening_of)
        if unknown := [key for key in page.controls if key not in CONTROL_BY_KEY]:
            fault = line(_("There is no control {key}.").format(key=unknown[0]), tone="wrong")
            self._add("page-fault", lambda page: [fault])
        if page.prediction:
            self._add_prediction(len(page.prediction.choices))
        if _ending_of(page) and not lecture.asking:
            self._ending = self._add("ending", _ending_of)
            self.follow_step()
        self._controls_place = self._column.count()
        if page.task and not lecture.asking:
            self._add_task(page.task)
        self._add("page-changed", lambda page: _caution_on(words.reading))
        if _notes_of(page) and not lecture.asking:
            button = Button(_("Notes"), _("Show the speaker's notes"))
            button.setObjectName("show-notes")
            self._column.addWidget(row_of(button, None))
            self._unfold_with(button, "page-notes", lambda page: [line(_("Notes"), "label", "muted"), *_notes_of(page)])
        self._column.addStretch()

    def place_controls(self, controls: QWidget) -> None:
        """Right under the task that needs them, or else under the page's words."""
        self._column.insertWidget(self._controls_place, controls)
        controls.show()

    def follow_step(self) -> None:
        """Show the ending from the last stop on. Until then its room is kept, so that nothing moves when it comes."""
        if self._ending:
            hide_in_place(self._ending, belongs=True, hidden=not self._words.has_ended)

    def follow_words(self) -> None:
        reading = self._words.reading
        for prose, blocks_in in self._parts.items():
            blocks = blocks_in(reading.page)
            if blocks != prose.blocks:
                prose.set_blocks(blocks)
        if self._feedback and list(reading.feedback) != self._feedback.blocks:
            self._feedback.set_blocks(reading.feedback)
            self.grown.emit(self._feedback)

    def _add(self, name: str, blocks_in: _Blocks, framed: bool = False) -> ProseView:
        prose = ProseView(name, blocks_in(self._words.reading.page), self._theme, framed)
        self._parts[prose] = blocks_in
        self._column.addWidget(prose)
        return prose

    def _unfold_with(self, button: Button, name: str, blocks_in: _Blocks) -> None:
        prose = self._add(name, blocks_in)
        prose.hide()
        button.setCheckable(True)
        button.toggled.connect(prose.setVisible)
        button.toggled.connect(lambda: self.grown.emit(prose))

    def _add_prediction(self, count: int) -> None:
        asking = self._lecture.asking
        answer = self._lecture.answer

        def choice_in(index: int, page: Page) -> list[ProseBlock]:
            return choices_of(page.prediction, not asking, answer)[index : index + 1] if page.prediction else []

        self._column.addSpacing(6)
        self._add("question", _question_of)
        for index in range(count):
            (block,) = choice_in(index, self._lecture.page)
            if block.tone != "muted":  # once it is answered, the others make room for the explanation
                self.newest = choice = self._add(f"choice-{index + 1}", partial(choice_in, index), framed=True)
                if asking:
                    choice.offer(_("Choose this answer, and see what happens"))
                    choice.clicked.connect(partial(self._choose, index + 1))
        if not asking:
            self.newest = self._add("explanation", _explanation_of)

    def _choose(self, number: int, _checked: bool = False) -> None:
        self.answered.emit(number)

    def _add_task(self, task: Task) -> None:
        self._column.addSpacing(6)
        self._add("task", _task_of)
        self._controls_place = self._column.count()
        hint, answer = task_buttons(self._words)
        self._column.addWidget(row_of(hint, answer, None))
        hint.setVisible(bool(in_language(task.hint)))
        answer.setVisible(bool(task.answer))
        self._unfold_with(hint, "hint", hint_of)
        self._feedback = ProseView("feedback", self._words.reading.feedback, self._theme, framed=True)
        self._column.addWidget(self._feedback)


def task_buttons(words: LiveWords) -> tuple[Button, Button]:
    """The one that shows a task's hint, and the one that does the task."""
    hint = Button(_("Hint"), _("Show a hint"))
    hint.setObjectName("show-hint")
    answer = Button(_("Show me"), _("Do the task for me; Undo takes it back"), words.show_answer)
    answer.setObjectName("show-answer")
    return hint, answer


def _caution_on(reading: PageReading) -> list[ProseBlock]:
    return [line(_(CAUTION), tone="muted")] if reading.has_new_numbers else []


def _opening_of(page: Page) -> list[ProseBlock]:
    """The title, and the words that belong beside a picture. Those of a page without one stand in its place."""
    title = [line(in_language(page.title), "title")] if in_language(page.title) else []
    return [*title, *body_of(page)] if page.show == "both" else title


def _ending_of(page: Page) -> list[ProseBlock]:
    return blocks_of(page.ending) or blocks_of(page.ending_line) if page.show == "both" else []


def _notes_of(page: Page) -> list[ProseBlock]:
    left_out = [] if page.has_words else [*body_of(page), *blocks_of(page.ending)]
    return [*left_out, *blocks_of(page.notes, "muted")]


def _question_of(page: Page) -> list[ProseBlock]:
    return [line(_("Predict"), "label", "accent"), *blocks_of(page.prediction.question)] if page.prediction else []


def _explanation_of(page: Page) -> list[ProseBlock]:
    return blocks_of(page.prediction.explanation) if page.prediction else []


def _task_of(page: Page) -> list[ProseBlock]:
    return [line(_("Try it"), "label", "accent"), *blocks_of(page.task.text)] if page.task else []


def hint_of(page: Page) -> list[ProseBlock]:
    return blocks_of(page.task.hint, "muted") if page.task else []
