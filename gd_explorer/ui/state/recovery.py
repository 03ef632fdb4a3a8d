"""Keeping the last state on disk, so that it comes back after a crash or a kill."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files.disk import replacing
from gd_explorer.files.lecture_saving import portable_text
from gd_explorer.files.lectures import lecture_in
from gd_explorer.files.scene_saving import portable
from gd_explorer.files.scenes import parse_toml
from gd_explorer.scene.schema import Scene
from gd_explorer.scene.validation import scene_from, values_of
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.state.lectern import Book
from gd_explorer.ui.state.preferences import home
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.worker import Then, Worker
from gd_explorer.ui.widgets import prompts

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


class _Lecture(msgspec.Struct):
    text: str
    path: str | None
    lesson: str
    modified: bool
    index: int
    editing: bool
    shown: dict[str, Any] | None  # the page's scene as it stood, if it was the page's turn and its answer was out


class _State(msgspec.Struct):
    scene: dict[str, Any]
    path: str | None
    title: str
    modified: bool
    lecture: _Lecture | None = None


class Recovery(QObject):
    """Each window has a file, and a lock that shows it to be alive. A file with no live lock was left by a crash."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._folder = window, home() / "recovery"
        self._file = self._folder / f"{uuid.uuid4().hex}.json"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._lock = _lock_for(self._file)
        self._lock.tryLock(0)
        self.worker = Worker(self)
        self._written: tuple[Lecture | None, str] = None, ""
        self._timer = QTimer(self, singleShot=True, interval=500)
        self._timer.timeout.connect(self.keep)
        window.document.changed.connect(self._keep_soon)
        window.lectern.edited.connect(self._keep_soon)
        window.lectern.turned.connect(self._keep_soon)
        window.player.moved.connect(self._keep_soon)
        window.closed.connect(self._forget)

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        own, lecture = self._window.document.as_aside(), self._lecture_as_it_is()

        def write(progress: object) -> None:
            state = _State(_values(own.still), _text(own.path), own.title, own.is_modified, lecture())
            with replacing(self._file) as (draft,):
                draft.write_bytes(msgspec.json.encode(state))

        # A home that cannot be written to is no reason to interrupt a lecture.
        self.worker.submit_quietly(write)

    def _lecture_as_it_is(self) -> Callable[[], _Lecture | None]:
        """Looked at now, on the window's thread, to be written out later on another."""
        lectern, still = self._window.lectern, self._window.still()
        if not (book := lectern.book):
            return lambda: None
        lecture, shown = book.lecture, lectern.on_page and not lectern.asking
        facts = _text(book.path), book.lesson, self._window.lecture.is_modified, lectern.index, lectern.editing

        def written() -> _Lecture:
            if self._written[0] is not lecture:
                self._written = lecture, portable_text(lecture, None)
            return _Lecture(self._written[1], *facts, _values(still) if shown else None)

        return written

    def _forget(self) -> None:
        self._timer.stop()
        self.worker.stop()
        with suppress(OSError):
            self._file.unlink()
        self._lock.unlock()

    def restore(self, path: Path | None = None) -> None:
        """Bring back the newest state that a crash left behind; with a path, only unsaved work on that file."""
        for file in sorted(self._folder.glob("[!.]*.json"), key=lambda file: file.stat().st_mtime, reverse=True):
            lock = _lock_for(file)
            if file != self._file and lock.tryLock(0):
                wanted = path is None or _has_work_on(file, path)
                if wanted:
                    self._restore(file)
                lock.unlock()
                if wanted:
                    return

    def _restore(self, file: Path) -> None:
        window = self._window

        def failed(message: str) -> None:
            kept = file.replace(file.with_suffix(".failed"))
            text = _("Your last scene could not be brought back. It is kept in {path}.").format(path=kept)
            prompts.complain(window, f"{text}\n\n{message}")

        def restored() -> None:
            window.store.history.clear()
            window.document.settle(Path(state.path) if state.path else None, state.title, on_disk=not state.modified)
            if state.lecture and lecture:
                self._reopen(state.lecture, lecture, shown, announce)
            else:
                announce()

        def announce() -> None:
            window.notify(_("gd-explorer did not close properly. This is the scene that you had open."))
            file.replace(self._file)

        try:
            state = msgspec.json.decode(file.read_bytes(), type=_State)
            lecture = state.lecture and lecture_in(parse_toml(state.lecture.text), self._folder)
            shown = scene_from(state.lecture.shown) if state.lecture and state.lecture.shown else None
            window.store.open(scene_from(state.scene), restored, failed)
        except (InputError, msgspec.DecodeError) as error:
            failed(str(error))

    def _reopen(self, kept: _Lecture, lecture: Lecture, shown: Scene | None, then: Then) -> None:
        lectern = self._window.lectern
        book = Book(lecture, None if kept.modified else lecture, Path(kept.path) if kept.path else None, kept.lesson)
        book.drafts |= {kept.index: at_step(shown, None)} if shown else {}

        def turned() -> None:
            lectern.editing = kept.editing
            if shown:
                self._window.player.go_to(shown.view.step or 0)
            then()

        lectern.turn_to(kept.index, book, then=turned)


def _has_work_on(file: Path, path: Path) -> bool:
    with suppress(OSError, msgspec.DecodeError):
        state = msgspec.json.decode(file.read_bytes(), type=_State)
        return any(part and part.modified and part.path == str(path) for part in (state, state.lecture))
    return False


def _values(solution: Solution) -> dict[str, Any]:
    return values_of(portable(solution, None))


def _text(path: Path | None) -> str | None:
    return str(path.absolute()) if path else None


def _lock_for(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock
