"""Keeping the last state on disk, so that it comes back after a crash or a kill."""

import uuid
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from gd_explorer.core.errors import InputError
from gd_explorer.core.validation import scene_from, values_of
from gd_explorer.files.disk import replacing
from gd_explorer.files.saving import portable
from gd_explorer.i18n import _
from gd_explorer.ui import dialogs
from gd_explorer.ui.preferences import home
from gd_explorer.ui.worker import Worker

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


class _State(msgspec.Struct):
    scene: dict[str, Any]
    path: str | None
    title: str
    modified: bool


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
        self._timer = QTimer(self, singleShot=True, interval=500)
        self._timer.timeout.connect(self.keep)
        window.document.changed.connect(self._keep_soon)
        window.player.moved.connect(self._keep_soon)
        window.closed.connect(self._forget)

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        solution, document = self._window.still(), self._window.document
        rest = str(document.path) if document.path else None, document.title, document.is_modified

        def write(progress: object) -> None:
            with replacing(self._file) as (draft,):
                draft.write_bytes(msgspec.json.encode(_State(values_of(portable(solution, None)), *rest)))

        # A home that cannot be written to is no reason to interrupt a lecture.
        self.worker.submit(write, lambda result: None, lambda message: None, patience=0)

    def _forget(self) -> None:
        self._timer.stop()
        self.worker.stop()
        with suppress(OSError):
            self._file.unlink()
        self._lock.unlock()

    def restore(self) -> None:
        """Bring back the newest state that a crash left behind, if there is one."""
        for file in sorted(self._folder.glob("[!.]*.json"), key=lambda file: file.stat().st_mtime, reverse=True):
            lock = _lock_for(file)
            if file != self._file and lock.tryLock(0):
                self._restore(file)
                lock.unlock()
                return

    def _restore(self, file: Path) -> None:
        window = self._window

        def failed(message: str) -> None:
            kept = file.replace(file.with_suffix(".failed"))
            text = _("Your last scene could not be brought back. It is kept in {path}.").format(path=kept)
            dialogs.complain(window, f"{text}\n\n{message}")

        def restored() -> None:
            window.store.history.clear()
            window.document.settle(Path(state.path) if state.path else None, state.title, on_disk=not state.modified)
            window.notify(_("gd-explorer did not close properly. This is the scene that you had open."))
            file.replace(self._file)

        try:
            state = msgspec.json.decode(file.read_bytes(), type=_State)
            window.store.open(scene_from(state.scene), restored, failed)
        except (InputError, msgspec.DecodeError) as error:
            failed(str(error))


def _lock_for(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock
