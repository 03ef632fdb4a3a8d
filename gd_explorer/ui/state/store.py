"""The scene and its solution, with undo. Every change passes through here."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.files.sources import solve
from gd_explorer.scene.edits import edit
from gd_explorer.scene.schema import Scene
from gd_explorer.ui.state.worker import Job, Then, Worker


class Store(QObject):
    """A scene takes effect, and enters the history, only once it is solved: bad input changes nothing.

    The step is the player's, so the scenes kept here have none.
    """

    solved = Signal()
    failed = Signal(str)
    step_wanted = Signal(int)
    progressed = Signal(float)
    settled = Signal()

    def __init__(self, solution: Solution, parent: QObject) -> None:
        super().__init__(parent)
        self.solution = solution.with_view(step=None)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(500)
        self.worker = Worker(self)
        self.worker.progressed.connect(self.progressed)
        self.worker.settled.connect(self.settled)
        self._wanted: Scene | None = None  # while it is being solved
        self._work = ""  # what the worker was last given: "edit", "open" or "revisit"

    @property
    def scene(self) -> Scene:
        """The newest scene, which the solution may not have caught up with."""
        return self._wanted if self._wanted and self.worker.busy else self.solution.scene

    @property
    def newest(self) -> Solution:
        """The solution with the newest scene, for working out an edit. Its numbers may be behind."""
        old = self.solution
        return Solution(self.scene, old.objective, old.runs) if len(self.scene.runs) == len(old.runs) else old

    @property
    def busy(self) -> bool:
        return self.worker.busy

    def refuse(self, error: InputError) -> None:
        self.failed.emit(str(error))

    def _is_at(self, work: str) -> bool:
        return self.worker.busy and self._work == work

    def undo(self) -> None:
        """An edit that is still being solved is the last one, though the history does not have it yet."""
        if self._is_at("edit") or self._is_at("open"):
            self.worker.cancel()
            self.failed.emit(_("Cancelled."))
        else:
            self.history.undo()

    def edit(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        """Consecutive edits with equal gestures are undone as one."""
        if self._is_at("open"):  # it was meant for the scene that is on its way out
            return
        changes = dict(changes)
        step = changes.pop("view.step", None)
        try:
            scene = edit(self.scene, changes)
        except InputError as error:
            self.failed.emit(str(error))
            return
        if scene != self.scene:
            self._solve("edit", scene, lambda solution: self._record(solution, gesture))
        if step is not None:
            self.step_wanted.emit(step)

    def work_out(self, changes: Callable[[Solution, Progress], Mapping[str, Any]]) -> None:
        """An edit that takes time to find."""

        def begin() -> None:
            old = self.solution
            self._solve(
                "edit", lambda progress: edit(old.scene, changes(old, progress)), lambda new: self._record(new, None)
            )

        self.when_solved(begin)

    def when_solved(self, then: Then) -> None:
        """At once, or as soon as the edit in hand is solved, refused or cancelled."""
        if self.worker.busy:
            QTimer.singleShot(20, self, lambda: self.when_solved(then))
        else:
            then()

    def open(
        self,
        source: Scene | Callable[[Progress], Scene],
        then: Then = lambda: None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Take a whole other scene, at its saved step or at 0. Making it may take long. `then` runs if it worked."""

        def opened(solution: Solution) -> None:
            self._record(solution.with_view(step=None), None)
            self.step_wanted.emit(solution.scene.view.step or 0)
            then()

        self._solve("open", source, opened, failed)

    def read(self, job: Job, done: Callable[[Any], object], failed: Callable[[str], object]) -> None:
        """The first half of opening: finding out what a file holds."""
        self._work, self._wanted = "open", None
        self.worker.submit(job, done, failed)

    def _solve(
        self,
        work: str,
        source: Scene | Callable[[Progress], Scene],
        done: Callable[[Solution], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        previous, self._work = self.solution, work
        self._wanted = at_step(source, None) if isinstance(source, Scene) else None

        def job(progress: Progress) -> Solution:
            solution = solve(source if isinstance(source, Scene) else source(progress), previous, progress)
            # These look at every row and step, so they are worked out here and not on the window's thread.
            _ahead = solution.notes, solution.run.verdict
            return solution

        self.worker.submit(job, done, failed or self.failed.emit)

    def _record(self, solution: Solution, gesture: object) -> None:
        before = self.solution.scene
        self._show(solution)
        if solution.scene != before:
            self.history.push(_Change(self, before, solution.scene, gesture))

    def _show(self, solution: Solution) -> None:
        self.solution = solution
        self.solved.emit()

    def revisit(self, scene: Scene) -> None:
        """Go to a scene of the history."""
        self._solve("revisit", scene, self._show)


class _Change(QUndoCommand):
    def __init__(self, store: Store, before: Scene, after: Scene, gesture: object) -> None:
        super().__init__()
        self.store, self.before, self.after, self.gesture = store, before, after, gesture
        self._done = True  # pushing calls redo, but the scene is already shown

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or self.gesture is None or other.gesture != self.gesture:
            return False
        self.after = other.after
        return True

    def undo(self) -> None:
        self._done = False
        self.store.revisit(self.before)

    def redo(self) -> None:
        if not self._done:
            self.store.revisit(self.after)


def at_step(scene: Scene, step: int | None) -> Scene:
    return scene if scene.view.step == step else replace(scene, view=replace(scene.view, step=step))
