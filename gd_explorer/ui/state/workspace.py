"""The documents that are open in one window, and which of them is on screen."""

from PySide6.QtCore import QObject, Signal

from gd_explorer.engine.solution import Solution
from gd_explorer.files import lectures, table_paths
from gd_explorer.files.disk import FileVersion
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.scene_document import SceneDocument
from gd_explorer.ui.state.shown_store import ShownStore


class Workspace(QObject):
    """There is always a scene. A lecture, while one is open, stands in front of it."""

    turned = Signal()  # another document or page is on screen, or the same in another mode
    changed = Signal()  # anything in any document
    said = Signal(str)  # news for the status line

    def __init__(self, solution: Solution, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = SceneDocument(solution, None, self)
        self.scene.chosen_tables.update(table_paths.named_by_the_user(solution.scene))
        self.lecture: LectureDocument | None = None
        self.passed_lessons: list[LectureDocument] = []  # paged through to reach this one, with their trials
        self.all_controls = False  # are shown, and not just the page's
        self.store = ShownStore(self.scene.store, self)
        self.player = Player(self.store, self)
        self.player.go_to(self.scene.step)
        self.player.moved.connect(self._keep_step)
        self.scene.changed.connect(self.changed)

    @property
    def current(self) -> Document:
        return self.lecture or self.scene

    @property
    def lectures(self) -> list[LectureDocument]:
        """Every open one, with the one on screen first."""
        return [self.lecture, *self.passed_lessons] if self.lecture else []

    @property
    def documents(self) -> list[Document]:
        return [*self.lectures, self.scene]

    @property
    def asking(self) -> bool:
        return self.lecture is not None and self.lecture.asking

    @property
    def editing(self) -> bool:
        return self.lecture is not None and self.lecture.editing

    @property
    def guide(self) -> LectureDocument | None:
        """The lecture, if its page and not the user decides what is on show."""
        return None if self.editing or self.all_controls else self.lecture

    @property
    def notation(self) -> str:
        """The letters that lessons and examples open in: those of the lesson on screen, or else the user's scene's."""
        if self.lecture and self.lecture.lesson:
            return self.lecture.page.scene.view.notation
        return self.scene.store.scene.view.notation

    def notify(self, message: str) -> None:
        self.said.emit(message)

    def toggle_all_controls(self) -> None:
        self.all_controls = not self.all_controls
        self.turned.emit()

    def undo(self) -> None:
        if self.store.is_loading:
            self.store.cancel()
        else:
            self.current.undo()

    # Whoever calls these has asked about the unsaved work that they replace.

    def open_scene(self, solution: Solution, version: FileVersion | None = None) -> SceneDocument:
        """Put a new document, with a history of its own, in place of all that are open."""
        old = self.scene
        self.scene = SceneDocument(solution, version, self)
        self.scene.changed.connect(self.changed)
        self.close_lectures()
        old.dispose()
        return self.scene

    def new_lecture(self, draft: LectureDraft, version: FileVersion | None = None) -> LectureDocument:
        """A document that is not on screen yet."""
        document = LectureDocument(draft, self.store.solution, version, self)
        document.changed.connect(self.changed)
        document.turned.connect(self.turned)
        document.relettered.connect(self._share_notation)
        return document

    def new_lesson(self, name: str) -> LectureDocument:
        document = self.new_lecture(LectureDraft(lectures.lesson(name, self.notation)))
        document.origin = name
        return document

    def open_lecture(self, document: LectureDocument, index: int = 0, step: int | None = None) -> None:
        """Put it in place of the lectures that are open."""
        old = self.lectures
        self.passed_lessons = []
        self._bring_forward(document)
        document.turn_to(index, step=step)
        for each in old:
            each.dispose()

    def pass_to_lesson(self, name: str, at_end: bool) -> None:
        """Go on to another lesson with no question asked. The one that is left stays open behind it."""
        document = next((each for each in self.passed_lessons if each.lesson == name), None) or self.new_lesson(name)
        document.take_notation(self.notation)
        self.passed_lessons = [each for each in self.lectures if each is not document]
        self._bring_forward(document)
        document.turn_to(len(document.content.pages) - 1 if at_end else 0, at_end)

    def close_lectures(self) -> None:
        old = self.lectures
        self.passed_lessons = []
        self.all_controls = False
        self._bring_forward(None)
        self.turned.emit()
        for each in old:
            each.dispose()

    def _bring_forward(self, lecture: LectureDocument | None) -> None:
        self.lecture = lecture
        step = self.current.step
        self.store.follow(self.current.store)
        self.player.go_to(step)
        self._keep_step(self.player.step)

    def _share_notation(self, notation: str) -> None:
        self.scene.take_notation(notation)

    def _keep_step(self, step: int) -> None:
        self.current.step = step
