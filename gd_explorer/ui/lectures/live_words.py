"""The words of the page on screen, with the numbers of the figure on screen, and how its task stands."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.prose_column import typeset_ahead
from gd_explorer.teaching.lectures.following import following, has_new_numbers
from gd_explorer.teaching.lectures.lecture import Page, changed
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, without_numbers
from gd_explorer.teaching.lectures.prose import ProseBlock, body_of, line
from gd_explorer.teaching.lectures.tasks import feedback_on, outcome
from gd_explorer.ui.controls.catalog import CONTROL_BY_KEY
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.state.workspace import Workspace

Preview = Literal["step", "question", "ending"]  # the moment of its page that the editor shows


@dataclass(frozen=True)
class PageReading:
    """What is worked out for a page."""

    page: Page  # in the current language, with its numbers
    feedback: tuple[ProseBlock, ...] = ()  # on its task
    asked: Solution | None = None  # in the editor: the figure while its question is open
    answered: Solution | None = None  # in the editor: the figure after its task's answer
    answer_passes: bool = False
    is_done: bool = False
    has_new_numbers: bool = False  # its words were written for another figure than the one on screen


class LiveWords(QObject):
    """Its worker is the one thread that uses a lecture's numbers. Until it has them, each shows as "…"."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.reading = PageReading(Page())
        self.preview: Preview = "step"
        self.worker = Worker(self)
        self._typesetter = Worker(self)
        self._prepared_from: tuple[Page, ...] = ()
        self._workspace = workspace
        self._worked_on: tuple[Page, Solution | None, bool] | None = None
        # Not at once: the store speaks before the page has turned, and the scene may be another page's.
        self._soon = QTimer(self, singleShot=True, interval=0, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self.refresh)
        workspace.store.solved.connect(self._soon.start)
        workspace.changed.connect(self._soon.start)

    @property
    def has_ended(self) -> bool:
        """Whether the page has come to its last stop."""
        lecture = self._workspace.lecture
        if not lecture or lecture.asking:
            return False
        if not lecture.page.has_figure or (lecture.editing and self.preview == "ending"):
            return True
        store = lecture.store
        return not store.is_opening and self._workspace.player.step >= lecture.page.stops(store.solution)[-1]

    def set_preview(self, preview: Preview) -> None:
        if preview != self.preview:
            self.preview = preview
            self.changed.emit()

    def refresh(self) -> None:
        lecture = self._workspace.lecture
        if not lecture:
            self.worker.cancel()
            self._worked_on = None
            return
        store = lecture.store
        page = lecture.draft.shown_page
        shown = None if lecture.asking or store.is_opening or store.fault else store.solution
        if self._worked_on and self._worked_on[1] is shown and self._worked_on[::2] == (page, lecture.editing):
            return
        self._worked_on = page, shown, lecture.editing
        job = partial(_read, page, shown, lecture.numbers, lecture.editing)
        self.worker.submit(job, self._take, partial(self._refuse, lecture, page), patience=0.015)
        if self.worker.busy:
            self._take(PageReading(without_numbers(page)))
        self._prepare_neighbours(lecture)

    def _prepare_neighbours(self, lecture: LectureDocument) -> None:
        """Typeset the next page and the one before, so that turning to either is not felt."""
        pages = lecture.content.pages
        near = tuple(pages[index] for index in (lecture.index + 1, lecture.index - 1) if 0 <= index < len(pages))
        if near != self._prepared_from:
            self._prepared_from = near
            self._typesetter.submit_quietly(partial(_typeset_pages, near))

    def cancel(self) -> None:
        """Leave the page's numbers out."""
        self.worker.cancel()
        self.changed.emit()

    def show_answer(self) -> None:
        """Do the page's task."""
        lecture = self._workspace.lecture
        assert lecture and lecture.page.task
        scene = changed(lecture.page.scene, lecture.page.task.answer, lecture.page.folder)
        lecture.store.edit({"data": scene.data, "model": scene.model, "runs": scene.runs, "view": scene.view})

    def _take(self, reading: PageReading) -> None:
        self.reading = reading
        self.changed.emit()

    def _refuse(self, lecture: LectureDocument, page: Page, error: InputError) -> None:
        self._take(PageReading(without_numbers(page), (line(str(error), tone="wrong"),)))
        if not (lecture.store.fault or lecture.index in lecture.draft.trials):  # a fault is on show already
            self._workspace.store.refuse(error)


def _typeset_pages(pages: tuple[Page, ...], progress: Progress) -> None:
    blocks = [block for page in pages for block in body_of(without_numbers(page))]
    for block in watched(blocks, progress):
        typeset_ahead(block)


def _read(
    page: Page, shown: Solution | None, numbers: LectureNumbers, editing: bool, progress: Progress
) -> PageReading:
    if shown is None:
        return PageReading(numbers.filled(page, progress))
    reading = PageReading(following(page, shown, numbers, progress), has_new_numbers=has_new_numbers(page, shown.scene))
    if page.task:
        is_done, feedback = _feedback_on(page, shown, numbers, progress)
        reading = replace(reading, feedback=tuple(feedback), is_done=is_done)
    if editing and page.prediction:
        reading = replace(reading, asked=numbers.solution(page.scene_while_asking, shown, progress))
    if editing and page.task:
        answered = numbers.solution(changed(shown.scene, page.task.answer, page.folder), shown, progress)
        reading = replace(reading, answered=answered, answer_passes=outcome(page, answered, numbers, progress).done)
    return reading


def _feedback_on(
    page: Page, solution: Solution, numbers: LectureNumbers, progress: Progress
) -> tuple[bool, list[ProseBlock]]:
    """Whether the task is done, and what the student is told."""
    assert page.task
    found = outcome(page, solution, numbers, progress)
    if not found.strayed:
        return found.done, feedback_on(page, found, solution, numbers, progress)
    key = found.strayed[0]
    if key in CONTROL_BY_KEY:
        setting = CONTROL_BY_KEY[key].label_in(solution.scene.view.symbols)
        text = _('This task keeps "{setting}" as it was. Restore the page to go on.').format(setting=setting)
    elif key.startswith("data"):
        text = _("This task keeps the data as it was. Restore the page to go on.")
    else:
        text = _("This task keeps the other settings as they were. Restore the page to go on.")
    return False, [line(text, tone="muted")]
