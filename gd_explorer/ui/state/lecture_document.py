"""A lecture as an open document: the page that is on screen, and every change to its pages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, QTimer, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.files import lectures, sources
from gd_explorer.files.disk import FileVersion
from gd_explorer.files.lecture_sources import with_tables_rejoined
from gd_explorer.files.merging import Clash, WordedLecture
from gd_explorer.files.wording import Wording
from gd_explorer.plotting.image_file import read_image
from gd_explorer.scene.schema import Data, File, Points, Scene
from gd_explorer.teaching.lectures.lecture import Lecture, Page, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lecture_draft import LectureDraft, new_page
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.worker import Then


class LectureDocument(Document):
    """An open lecture. In the editor, a change to the figure is the page's at once; while reading, only a trial."""

    turned = Signal()  # to another page, from a question to its answer, or into or out of the editor
    relettered = Signal(str)  # a built-in lesson has taken this notation

    def __init__(self, draft: LectureDraft, stand_in: Solution, version: FileVersion | None, parent: QObject) -> None:
        """`stand_in` fills the store until the first page is solved."""
        super().__init__(stand_in, version, parent)
        if version and not draft.wording:
            draft = replace(draft, wording=Wording.of(version.text))
        self._with_rows: dict[Data, Solution] = {}
        draft = replace(draft, lecture=self._rejoined(draft.lecture, version))
        self.draft = draft
        self.origin = ""  # the name of the built-in lesson that it was opened as
        self.asking = False  # the page's prediction is still open
        self.answer: int | None = None  # the one that was given, counted from 1
        self.saved_as_scenes: list[Scene] = []  # trials that have a file of their own
        self.numbers = LectureNumbers(draft.lecture, sources.solve)
        self._saved = draft.lecture
        self.store.solved.connect(self._keep_rows)

    def _rejoined(self, lecture: Lecture, version: FileVersion | None) -> Lecture:
        """The lecture as it was before saving copied its tables' rows in, which the next save does again."""
        lecture, solutions = with_tables_rejoined(lecture, version.path.parent if version else Path())
        for solution in solutions:
            self.chosen_tables.update(sources.tables_in(solution.scene))
            self._with_rows[solution.scene.data] = solution
        return lecture

    @property
    def content(self) -> Lecture:
        return self.draft.lecture

    @property
    def wording(self) -> Wording:
        return self.draft.wording

    @property
    def page(self) -> Page:
        return self.draft.page

    @property
    def index(self) -> int:
        return self.draft.index

    @property
    def editing(self) -> bool:
        return self.draft.editing

    @property
    def name(self) -> str:
        if self.path:
            return self.path.name
        return in_language(self.content.title) or _("Untitled lecture")

    @property
    def lesson(self) -> str:
        """Its name, while it is a built-in lesson as shipped."""
        return "" if self.path or self.has_unsaved_pages else self.origin

    def _is_shipped(self, lecture: Lecture) -> bool:
        """Whether that is the lesson which this was opened as, in whatever notation."""
        if self.path or self.origin not in (*lectures.lesson_paths(), lectures.COURSE):
            return False
        return lecture == lectures.lesson(self.origin, _notation_of(lecture))

    @property
    def has_unsaved_pages(self) -> bool:
        return self.is_at_odds or self.content != self._saved

    @property
    def unsaved_trials(self) -> dict[int, Scene]:
        """The changed figures that hold work and are in no file, by page."""
        draft = self.draft
        if self.store.is_solving_edit and not self.asking:
            draft = draft.with_trial(self.store.scene)
        return {index: scene for index, scene in draft.worked_trials.items() if scene not in self.saved_as_scenes}

    @property
    def is_modified(self) -> bool:
        return self.has_unsaved_pages or bool(self.unsaved_trials) or (self.editing and self.store.is_solving_edit)

    @property
    def solutions(self) -> Iterable[Solution]:
        return list(self._with_rows.values())

    def _keep_rows(self) -> None:
        solution = self.store.solution
        if isinstance(solution.scene.data, File) and self.chosen_tables.issuperset(sources.tables_in(solution.scene)):
            self._with_rows[solution.scene.data] = solution

    def mark_saved(self, version: FileVersion) -> None:
        self._saved = self.content
        self.draft = self.draft.at(self.index)
        super().mark_saved(version)

    # Going through it

    def turn_to(self, index: int, at_end: bool = False, step: int | None = None) -> None:
        """A page asks its question whenever it is entered from the front, as it was written."""

        def turn() -> None:
            self.draft = self.draft.at(min(max(index, 0), len(self.content.pages) - 1))
            from_front = not at_end and step is None
            as_written = not (self.editing or self.index in self.draft.trials)
            self.asking = self.page.prediction is not None and from_front and as_written
            self.answer = None
            self._open_page(partial(self._go_to_stop, at_end, step))

        self.store.when_edited(turn)

    def reveal(self, answer: int | None, then: Then) -> None:
        """Close the page's question. `then` runs once the whole run is on screen."""
        self.asking = False
        self.answer = answer
        self._open_page(then)

    def _open_page(self, then: Then) -> None:
        self.store.open(self.page.scene_while_asking if self.asking else self.draft.figure, then)
        self.turned.emit()

    def _go_to_stop(self, at_end: bool = False, step: int | None = None) -> None:
        stops = self.page.stops(self.store.solution)
        if step is None:
            step = stops[-1] if at_end else stops[0]
        self.store.step_wanted.emit(step)

    # Changing it

    def change(self, draft: LectureDraft, gesture: object = None) -> None:
        """Make a change that Undo takes back, and show it."""
        before = self.draft
        self._enter(draft, gesture)
        self._show(before)

    def write(self, draft: LectureDraft, gesture: object) -> None:
        """Make a change to the words alone, which the editor is already showing."""
        if draft.lecture != self.content:
            self._enter(draft, gesture)

    def set_editing(self, editing: bool) -> None:
        """The editor shows the pages as they were written, so trials that hold no unsaved work go."""
        before = self.draft
        trials = self.unsaved_trials if editing else before.trials
        self.draft = replace(before.at(self.index), editing=editing, trials=trials)
        self._show(before)

    def take_notation(self, notation: str) -> None:
        """Put a built-in lesson, before it is shown, into these letters."""
        if self._is_shipped(self.content):
            self._enter(self.draft.relettered(lectures.lesson(self.origin, notation)), None)

    def add_page(self) -> bool:
        """Add the view as a page after this one. Returns whether this one went back to its earlier figure.

        A figure that was changed after the page's last word was written is being set up for the new page. Giving
        the page its earlier one back is a change of its own, so one Undo leaves the changed figure on both.
        But a page that only repeated the one before was still waiting for its figure, and keeps it.
        """
        old_index = self.index
        earlier = self.draft.earlier_figure
        was_repeat = old_index > 0 and earlier == self.content.pages[old_index - 1].scene
        is_restored = earlier is not None and earlier != self.page.scene and not was_repeat
        self.change(
            self.draft.without_trial().with_pages_inserted([new_page(at_step(self.draft.figure, self.step_for_page))])
        )
        if is_restored:
            self._enter(self.draft.at(old_index).with_page(scene=earlier).at(self.index), None)
        return is_restored

    def insert_pages(self, pages: Sequence[Page]) -> None:
        """Put pages after this one, and show the first of them."""
        self.change(self.draft.with_pages_inserted(pages))

    def add_picture(self, path: Path) -> None:
        """Add a page that shows the picture in this file. Raises InputError if it holds none."""
        read_image(path)
        self.insert_pages([Page(image=str(path.absolute()), scene=self.page.scene)])

    def update_page(self) -> None:
        """Make the figure on screen, at this step, the page's."""
        self.change(self.draft.with_page(scene=at_step(self.draft.figure, self.step_for_page)).without_trial())

    def reload(self, lecture: Lecture, version: FileVersion) -> None:
        """Take what its file now holds. Undo brings back what the window had."""
        lecture = self._rejoined(lecture, version)
        index = min(self.index, len(lecture.pages) - 1)
        draft = LectureDraft(lecture, index, self.editing, wording=Wording.of(version.text))
        self._take_reading(version, lecture, draft)

    def merger(self, version: FileVersion) -> Then:
        assert self.version
        theirs = _lecture_in(version)
        draft = self.draft.merged(_lecture_in(self.version), theirs)
        return partial(self._take_reading, version, theirs.lecture, draft)

    def _take_reading(self, version: FileVersion, saved: Lecture, draft: LectureDraft) -> None:
        before = self.draft
        self._set(draft)
        self._record_reading(version, saved, partial(self._revisit, before), partial(self._revisit, draft))
        self._show(before)

    def replace_figure(self, solution: Solution) -> None:
        self.asking = False
        self.store.adopt(solution)
        self._take_figure(at_step(solution.scene, None), None)

    def relocate_table(self, path: Path) -> None:
        self.change(self.draft.with_table_at(path))

    def retry(self) -> None:
        self._open_page(self._go_to_stop)

    def _take_edit(self, scene: Scene, gesture: object) -> None:
        before = self.page.scene_while_asking if self.asking else self.draft.figure
        self._note_edited_table(before, scene)
        if not self.asking and scene.view.notation != before.view.notation:
            self._take_lettered_figure(scene)
        elif not self.asking:
            self._take_figure(scene, gesture)
        elif isinstance(scene.data, Points) and scene.data != before.data:
            # The scene on screen has its runs cut short, so only its points can be the user's work.
            self._take_figure(structs.replace(self.draft.figure, data=scene.data), gesture)

    def _take_lettered_figure(self, scene: Scene) -> None:
        """A notation is for the whole of a built-in lesson, but for one page of a user's own lecture."""
        if self._is_shipped(self.content):
            lesson = lectures.lesson(self.origin, scene.view.notation)
            self._enter(self.draft.with_trial(scene).relettered(lesson), None)
        else:
            self._take_figure(scene, None)
        QTimer.singleShot(0, self, self._show_letters)  # the store is still in the middle of the edit

    def _show_letters(self) -> None:
        if not (self.asking or self.store.worker.busy) and self.draft.figure != self.store.scene:
            self.store.revisit(self.draft.figure)  # for its runs' names
        self.turned.emit()

    def _take_figure(self, scene: Scene, gesture: object) -> None:
        draft = self.draft.with_trial(scene)
        if self.editing:
            try:
                draft = self.draft.with_figure(scene)
            except InputError as error:
                message = sentences(
                    _("This figure does not fit the page's words, so it is not the page's."), str(error)
                )
                # After the `solved` that follows, which clears the status line.
                QTimer.singleShot(0, self, partial(self.store.failed.emit, InputError(message, page=self.index + 1)))
        self._enter(draft, None if gesture is None else (self.index, gesture))

    def _enter(self, draft: LectureDraft, gesture: object) -> None:
        before = self.draft
        if draft != before:
            self._set(draft)
            self._record(partial(self._revisit, before), partial(self._revisit, draft), gesture)

    def _set(self, draft: LectureDraft) -> None:
        notation = _notation_of(draft.lecture)
        is_relettered = notation != _notation_of(self.content) and self._is_shipped(draft.lecture)
        before = self.draft
        self.draft = draft
        self.numbers.lecture = draft.lecture
        if is_relettered:  # what was saved in the old letters is no less saved in the new
            self._saved = draft.lecture
            saved = self.saved_as_scenes
            saved += [trial for index, trial in draft.trials.items() if before.trials.get(index) in saved]
            self.relettered.emit(notation)

    def _revisit(self, draft: LectureDraft) -> None:
        before = self.draft
        self._set(draft)
        self._show(before)
        self.changed.emit()

    def _show(self, before: LectureDraft) -> None:
        """Bring the screen from an earlier draft to the present one."""
        draft = self.draft
        same_place = (draft.index, len(draft.lecture.pages)) == (before.index, len(before.lecture.pages))
        if self.asking or self.store.is_opening or not same_place:
            self.asking = False
            self.answer = None
            self._open_page(self._go_to_stop)
            return
        if draft.figure != self.store.scene:
            self.store.revisit(draft.figure)
        has_other_letters = draft.figure.view.notation != before.figure.view.notation
        if draft.lecture != before.lecture or draft.editing != before.editing or has_other_letters:
            self.turned.emit()


def _notation_of(lecture: Lecture) -> str:
    return lecture.pages[0].scene.view.notation


def _lecture_in(version: FileVersion) -> WordedLecture:
    found = sources.document_in(version.text, version.path.parent)
    if not isinstance(found, Lecture):
        raise Clash
    return WordedLecture(found, Wording.of(version.text))
