"""What every open document has: a store, a history and a file of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gd_explorer.engine.solution import Solution
from gd_explorer.files.disk import FileVersion
from gd_explorer.files.sources import tables_in
from gd_explorer.files.wording import Wording
from gd_explorer.scene.edits import edit
from gd_explorer.scene.schema import File, Points, Scene
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.state.store import Store
from gd_explorer.ui.state.worker import Then

_UNDO_LIMIT = 500


@dataclass(frozen=True)
class _KnownFile:
    """What a document knew of its file at one time."""

    version: FileVersion | None
    saved: Scene | Lecture | None


class Document(QObject):
    changed = Signal()  # its contents, its file, or whether it is saved

    def __init__(self, solution: Solution, version: FileVersion | None, parent: QObject) -> None:
        super().__init__(parent)
        self.store = Store(solution, self)
        self.history = QUndoStack(self, undoLimit=_UNDO_LIMIT)
        self.step = solution.scene.view.step or 0
        self.version = version  # its file, as last read or written
        self._saved: Scene | Lecture | None = None  # what that holds. None: nothing like it can be opened again
        self.is_at_odds = False  # its file is known to have gone or to hold something else
        self.chosen_tables: set[Path] = set()  # those that the user picked or agreed to, which saving may copy in
        self.edited_tables: set[Path] = set()  # those whose rows have become points, by being edited
        self.left_tables: dict[Path, set[Path]] = {}  # by folder: those that a file there need not be able to reach
        self.store.edited.connect(self._take_edit)

    @property
    def path(self) -> Path | None:
        return self.version.path if self.version else None

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def is_modified(self) -> bool:
        """Whether closing it would lose anything."""
        raise NotImplementedError

    @property
    def content(self) -> Solution | Lecture:
        """What saving writes."""
        raise NotImplementedError

    @property
    def wording(self) -> Wording:
        """How its file was written when it was read. Saving revises this, and not what an earlier save left."""
        raise NotImplementedError

    @property
    def solutions(self) -> Iterable[Solution]:
        """Solutions that hold the rows of its tables, should those have gone from the disk."""
        return ()

    @property
    def still(self) -> Solution:
        """The figure at the current step, for saving and exporting."""
        return self.store.solution.with_view(step=self.step)

    @property
    def step_for_page(self) -> int | None:
        """The current step, or None at the run's end. A page that shows the end goes on doing so if the run changes."""
        return None if 0 < self.step == self.store.solution.resting_step else self.step

    def mark_saved(self, version: FileVersion) -> None:
        """The document is now just what this file holds."""
        self.version = version
        self.is_at_odds = False
        self.changed.emit()

    def mark_unsaved(self) -> None:
        """Nothing like it can be opened again."""
        self._saved = None
        self.changed.emit()

    def merger(self, version: FileVersion) -> Then:
        """What takes in the changes of this newer version and keeps its own. Raises InputError if they clash."""
        raise NotImplementedError

    def mark_at_odds(self, at_odds: bool = True) -> None:
        if at_odds != self.is_at_odds:
            self.is_at_odds = at_odds
            self.changed.emit()

    def trust_as(self, other: "Document") -> None:
        """Take over what the user has agreed to for a document whose figure this one has been given."""
        self.chosen_tables |= other.chosen_tables
        self.edited_tables |= other.edited_tables

    def replace_figure(self, solution: Solution) -> None:
        """Put a whole other figure in place of the one on screen, as one edit."""
        raise NotImplementedError

    def relocate_table(self, path: Path) -> None:
        """The table of the figure on screen is now at `path`."""
        raise NotImplementedError

    def retry(self) -> None:
        """Solve again a figure that had a fault."""
        self.store.revisit(self.store.scene)

    def undo(self) -> None:
        """An edit that is still being solved is the last one, though the history does not have it yet."""
        if self.store.is_solving_edit:
            self.store.cancel()
        else:
            self.history.undo()

    def redo(self) -> None:
        self.store.when_edited(self.history.redo)

    def dispose(self) -> None:
        self.store.worker.cancel()
        self.deleteLater()

    def _take_edit(self, scene: Scene, gesture: object) -> None:
        raise NotImplementedError

    def _note_edited_table(self, before: Scene, after: Scene) -> None:
        if isinstance(before.data, File) and isinstance(after.data, Points):
            self.edited_tables.update(tables_in(before))

    def _record_reading(self, version: FileVersion, saved: Scene | Lecture, undo: Then, redo: Then) -> None:
        """Enter a change that came from reading the file again.

        Undoing it forgets that the file was read, so saving meets the other side's changes again and asks.
        """
        before = _KnownFile(self.version, self._saved)
        after = _KnownFile(version, saved)
        self._know(after)

        def forget() -> None:
            nonlocal before, after
            after = _KnownFile(self.version, self._saved)
            if before.version and self.path:  # which is another file after Save as, with those changes in it too
                before = replace(before, version=replace(before.version, path=self.path))
                self._know(before)
            undo()

        def remember() -> None:
            if self.version is before.version:  # it has not been saved since
                self._know(after)
            redo()

        self._record(forget, remember, None)

    def _know(self, file: _KnownFile) -> None:
        self.version = file.version
        self._saved = file.saved
        self.is_at_odds = file.version is not None and file.version.has_changed()

    def _record(self, undo: Then, redo: Then, gesture: object) -> None:
        """Enter a change that has been made. Consecutive ones with equal gestures are undone as one."""
        self.history.push(_Change(undo, redo, gesture))
        self.changed.emit()


class _Change(QUndoCommand):
    def __init__(self, undo: Then, redo: Then, gesture: object) -> None:
        super().__init__()
        self._undo = undo
        self._redo = redo
        self._gesture = gesture
        self._was_undone = False  # pushing calls redo, but the change is already made

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or self._gesture is None or other._gesture != self._gesture:
            return False
        self._redo = other._redo
        return True

    def undo(self) -> None:
        self._was_undone = True
        self._undo()

    def redo(self) -> None:
        if self._was_undone:
            self._redo()


def with_table_at(scene: Scene, path: Path) -> Scene:
    """The scene with its table at another path, whatever that now holds."""
    return edit(scene, {"data.path": str(path), "data.sha256": None})
