"""Keeping the last state on disk, so that it comes back after a crash or a kill."""

import uuid
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.progress import Progress
from gd_explorer.files.disk import replacing
from gd_explorer.ui.filing.recovery_file import KeptWorkspace, Snapshots, bring_back
from gd_explorer.ui.state.preferences import home
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts


class Recovery(QObject):
    """Each window has a file, and a lock that shows it to be alive. A file with no live lock was left by a crash."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._parent = parent
        self._folder = home() / "recovery"
        self._file = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_for(self._file)
        self._has_warned = QTimer(self, singleShot=True, interval=60_000)
        self._claim()
        self._snapshots = Snapshots(workspace)
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=500)
        self._timer.timeout.connect(self.keep)
        for signal in (workspace.changed, workspace.turned, workspace.player.moved):
            signal.connect(self._keep_soon)

    def _claim(self) -> None:
        """Make the folder and the lock, again if they have been deleted. Writing reports a failure."""
        if not self._file.with_suffix(".lock").exists():
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.unlock()
            self._lock.tryLock(0)

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        if self._worker.busy:  # cancelling it each time could keep a large lecture from ever being written
            self._keep_soon()
            return
        self._claim()
        kept = self._snapshots.take()

        def write(progress: Progress) -> None:
            content = msgspec.json.encode(kept())
            with replacing(self._file) as (draft,):
                draft.write_bytes(content)

        self._worker.submit(write, lambda _result: None, self._warn, patience=0)

    def _warn(self, error: InputError) -> None:
        """Say so once a minute, in the status line: it is no reason to interrupt a lecture with a box."""
        if not self._has_warned.isActive():
            self._has_warned.start()
            warning = _("Unsaved work would not come back after a crash, so save it yourself.")
            self._workspace.store.refuse(InputError(sentences(warning, str(error)), path=error.path))

    def forget(self) -> None:
        """The window has closed properly."""
        self._timer.stop()
        self._timer.blockSignals(True)
        self._worker.stop()
        with suppress(OSError):
            self._file.unlink()
        self._lock.unlock()

    def restore(self, path: Path | None = None) -> None:
        """Bring back the newest state that a crash left behind; with a path, only unsaved work on that file."""
        for file in sorted(self._folder.glob("[!.]*.json"), key=_written_at, reverse=True):
            lock = _lock_for(file)
            if file != self._file and lock.tryLock(0):
                wanted = path is None or _has_work_on(file, path)
                if wanted:
                    self._restore(file)
                lock.unlock()
                if wanted:
                    return

    def _restore(self, file: Path) -> None:
        try:
            bring_back(_read(file), self._workspace, _written_at(file))
        except (InputError, OSError, msgspec.DecodeError) as error:
            with suppress(OSError):
                file = file.replace(file.with_suffix(".failed"))
            text = _("Your last scene could not be brought back. It is kept in {path}.").format(path=file)
            prompts.complain(self._parent, f"{text}\n\n{error}")
            return
        with suppress(OSError):
            file.replace(self._file)
        news = _("gd-explorer did not close properly. This is the scene that you had open.")
        self._workspace.store.when_solved(lambda: self._workspace.notify(news))


def _read(file: Path) -> KeptWorkspace:
    return msgspec.json.decode(file.read_bytes(), type=KeptWorkspace)


def _written_at(file: Path) -> float:
    with suppress(OSError):  # another window may have just closed
        return file.stat().st_mtime
    return 0.0


def _has_work_on(file: Path, path: Path) -> bool:
    with suppress(OSError, msgspec.DecodeError):
        return _read(file).has_work_on(path)
    return False


def _lock_for(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock
