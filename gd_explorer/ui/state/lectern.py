"""The open lecture and the place in it: turning pages, walking stops, and revealing answers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _, language
from gd_explorer.base.progress import Progress
from gd_explorer.files import lectures, sources
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import Lecture, Page, said
from gd_explorer.teaching.lectures.placeholders import Numbers
from gd_explorer.teaching.lectures.tasks import strays
from gd_explorer.ui.state.glide import Glide
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.worker import Then
from gd_explorer.ui.widgets import prompts

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


UNPLACED = N_("The scene on screen is on no page yet: add it as a page, or update this page's view.")


@dataclass(eq=False)
class Book:
    """A lecture, with where it came from and what has happened to it since."""

    lecture: Lecture
    saved: Lecture | None  # None: nothing like it is on disk
    path: Path | None = None
    lesson: str = ""  # its name, while it is a built-in lesson as shipped
    drafts: dict[int, Scene] = field(default_factory=dict)  # by page: the scene as the user left it
    broken: set[int] = field(default_factory=set)  # pages that failed to open, which paging passes over

    def __post_init__(self) -> None:
        self.numbers = Numbers(self.lecture, sources.solve)

    @property
    def name(self) -> str:
        return self.path.name if self.path else said(self.lecture.title) or _("Untitled lecture")

    @property
    def is_modified(self) -> bool:
        return self.lecture != self.saved


class Lectern(QObject):
    """A page borrows the store. The user's own scene waits in the document's `aside` until the lecture is closed."""

    turned = Signal()  # to another page or lecture, or from a question to its answer
    edited = Signal()  # the lecture's contents, or its file

    asking: bool  # the page's prediction is still open
    editing: bool
    all_controls: bool

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store, self._document = window, window.store, window.document
        self.book: Book | None = None
        self.index, self.asking, self.editing, self.all_controls = 0, False, False, False
        self.chosen: int | None = None  # the answer that was given, counted from 1
        self.glide = Glide(window.player, self)
        self._lessons: dict[str, Book] = {}
        self._words: tuple[Page, str, Page] | None = None
        self._turning = False
        self._queued: Then | None = None
        self._document.replaced.connect(self._make_way)

    @property
    def page(self) -> Page:
        assert self.book
        return self.book.lecture.pages[self.index]

    @property
    def words(self) -> Page:
        """The page in the current language, with its numbers filled in."""
        assert self.book
        page = self.page
        if not self._words or self._words[0] is not page or self._words[1] != language():
            try:
                self._words = page, language(), self.book.numbers.filled(page)
            except InputError as error:
                self._store.failed.emit(str(error))
                self._words = page, language(), page
        return self._words[2]

    @property
    def on_page(self) -> bool:
        """Whether the store holds a page's scene, and not something that was opened since."""
        return self.book is not None and self._document.aside is not None

    @property
    def is_guided(self) -> bool:
        """Whether the page, and not the user, decides what is on show."""
        return self.book is not None and not (self.editing or self.all_controls)

    @property
    def is_changed(self) -> bool:
        return self.book is not None and not self.asking and self._store.scene != at_step(self.page.scene, None)

    @property
    def holds_work(self) -> bool:
        """Using the page's controls, dragging the start and looking around are not work to be saved."""
        changes = strays(self.page, self._store.scene) if self.on_page and not self.asking else ()
        return any(not key.startswith("run.start") for key in changes)

    def lesson(self, name: str) -> Book:
        """The same book each time, so that its drafts last."""
        if name not in self._lessons or self._lessons[name].lesson != name:
            lecture = lectures.lesson(name)
            self._lessons[name] = Book(lecture, lecture, lesson=name)
        return self._lessons[name]

    def walk(self, way: int) -> None:
        """What a clicker does: 1 is on, and -1 is back."""
        player = self._window.player
        if not self.book:
            player.move(way)
        elif self._turning and self._store.worker.busy:
            self._queued = lambda: self.walk(way)
        elif not self.on_page:
            self.turn_to(self.index)
        elif self.asking and way > 0:
            self.reveal()
        elif self.glide.running and way > 0:
            self.glide.finish()
        elif stops := self._stops_beyond(way):
            self.glide.to(stops[0] if way > 0 else stops[-1])
        else:
            self.turn(way)

    def _stops_beyond(self, way: int) -> list[int]:
        stops = [] if self.asking else self.page.stops(self._store.solution)
        return [stop for stop in stops if way * (stop - self._window.player.step) > 0]

    def turn(self, way: int) -> None:
        """To the next page or the one before, and on through the course."""
        assert self.book
        book, names = self.book, list(lectures.lesson_paths())
        further = range(self.index + 1, len(book.lecture.pages)) if way > 0 else range(self.index - 1, -1, -1)
        index = next((index for index in further if index not in book.broken), None)
        if index is not None:
            self.turn_to(index, at_end=way < 0)
        elif book.lesson in names and 0 <= (place := names.index(book.lesson) + way) < len(names):
            book = self.lesson(names[place])
            self.turn_to(0 if way > 0 else len(book.lecture.pages) - 1, book, at_end=way < 0)
        else:
            self._window.notify(_("This is the last page.") if way > 0 else _("This is the first page."))

    def turn_to(self, index: int, book: Book | None = None, at_end: bool = False, then: Then = lambda: None) -> None:
        """A page asks its question whenever it is entered from the front, as it was written."""
        self._window.board_view.setFocus()  # what is half typed belongs to the page that is being left
        book = book or self.book
        assert book
        if self.editing and self._store.worker.busy and not self._turning:  # an edit of the page is being solved
            self._store.when_solved(lambda: self.turn_to(index, book, at_end, then) if self.book else None)
            return
        if not self._window.lecture.keep_edits():
            return
        if self.book and self.on_page and not (self.asking or self.editing):
            self.book.drafts.pop(self.index, None)
            self.book.drafts |= {self.index: self._store.scene} if self.is_changed else {}
        page, left_work = book.lecture.pages[index], self.holds_work
        editing = self.editing and book is self.book
        asking = bool(page.prediction) and not (at_end or editing or index in book.drafts)
        scene = page.veiled if asking else page.scene if editing else book.drafts.get(index, page.scene)

        def shown() -> None:
            self._window.player.go_to(page.stops(self._store.solution)[-1 if at_end else 0])
            if left_work:
                self._window.notify(_("Your changes stay on the page that you left, but are not saved."))
            then()

        self._show(book, index, scene, asking, None, shown)

    def reveal(self, chosen: int | None = None) -> None:
        """Give the answer, and play on to the next stop."""
        assert self.book

        def shown() -> None:
            stops = self.page.stops(self._store.solution)
            self._window.player.go_to(stops[0])
            self.glide.to(stops[:2][-1])

        self._show(self.book, self.index, self.page.scene, False, chosen, shown)

    def restore_page(self, then: Then = lambda: None) -> None:
        if self.on_page:
            self._store.open(at_step(self.page.scene, self._window.player.step), then)  # which Undo takes back
        else:
            self.turn_to(self.index)

    def _show(self, book: Book, index: int, scene: Scene, asking: bool, chosen: int | None, then: Then) -> None:
        page, aside = book.lecture.pages[index], self._document.as_aside()
        words = [page]

        def prepare(progress: Progress) -> Scene:
            words[0] = book.numbers.filled(page)
            return scene

        def shown() -> None:
            self.editing &= book is self.book
            self.book, self.index, self.asking, self.chosen = book, index, asking, chosen
            self._words, self._turning = (page, language(), words[0]), False
            self._store.history.clear()
            self._document.set_aside(aside)
            then()
            self.turned.emit()
            if queued := self._queued:
                self._queued = None
                queued()

        def failed(message: str) -> None:
            self._turning = False
            book.broken.add(index)
            prompts.complain(self._window, _("Page {number}: {cause}").format(number=index + 1, cause=message))

        self.glide.stop()
        self._turning, self._queued = True, None
        self._store.open(prepare, shown, failed)

    def put_away(self) -> None:
        self.glide.stop()
        self.book, self.asking, self.editing, self.all_controls = None, False, False, False
        self.turned.emit()

    def _make_way(self) -> None:
        """Another scene has been opened. A lecture that is being written stays, to take it as a page."""
        if self.book and (self.editing or self.book.is_modified):
            self.asking = False
            self.turned.emit()
            self._window.notify(_(UNPLACED))
        elif self.book:
            self.put_away()
