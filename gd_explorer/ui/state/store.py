"""One document's scene and its solution. Every change to a scene passes through here."""

from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from gd_explorer.analysis.branching import on_last_stretch
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Onlooker, Progress, unseen
from gd_explorer.engine.solution import Solution
from gd_explorer.files.sources import solve
from gd_explorer.scene.edits import Changes, edit
from gd_explorer.scene.schema import Scene
from gd_explorer.ui.state.growth import Growth
from gd_explorer.ui.state.worker import Job, Then, Worker, nothing

SlowEdit = Callable[[Solution, Progress], Mapping[str, Any]]


class _Work(Enum):
    EDIT = auto()  # the user's change, which counts only once it is solved
    REVISIT = auto()  # an earlier state of the figure on screen
    OPEN = auto()  # another figure altogether


class Store(QObject):
    """An edit takes effect only once it is solved, so bad input changes nothing.

    The step is the player's, so the scenes kept here have none.
    """

    edited = Signal(object, object)  # the solved scene and its gesture, for the document's history
    solved = Signal()
    failed = Signal(InputError)
    fault_changed = Signal()
    step_wanted = Signal(int)

    def __init__(self, solution: Solution, parent: QObject) -> None:
        super().__init__(parent)
        self.solution = solution.with_view(step=None)
        self.fault: InputError | None = None  # why the scene has no solution; `solution` is then an earlier one's
        self.worker = Worker(self)
        self.growth = Growth(self.worker)
        self._work = _Work.EDIT
        self._wanted: Scene | None = None
        self._held: Changes = {}  # edits made while an earlier state, or something typed, is being solved
        self._is_typing = False  # whether the work in hand is that, which a later edit must not cancel
        self._waiting: deque[Then] = deque()

    @property
    def scene(self) -> Scene:
        """The newest scene, which the solution may not have caught up with."""
        if self._wanted and (self.worker.busy or self.fault):
            return self._wanted
        return self.solution.scene

    @property
    def is_solving_edit(self) -> bool:
        return self._is_at(_Work.EDIT)

    @property
    def is_opening(self) -> bool:
        return self._is_at(_Work.OPEN)

    def _is_at(self, work: _Work) -> bool:
        return self.worker.busy and self._work is work

    def edit(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        """Consecutive edits with equal gestures are undone as one."""
        if self.is_opening or self.fault:  # it was meant for a figure that is no longer the document's
            return
        if self._is_at(_Work.REVISIT) or (self._is_at(_Work.EDIT) and self._is_typing):
            self._held.update(changes)
            return
        changes = dict(changes)
        step = changes.pop("view.step", None)
        try:
            scene = edit(self.scene, on_last_stretch(self.scene, changes))
        except InputError as error:
            self.failed.emit(error)
            return
        if self._is_only_another_view(scene):
            self._wanted = scene
            self.growth.look_with(scene.view)
        elif scene != self.scene:
            self._solve(_Work.EDIT, scene, partial(self._take_edit, gesture))
        if step is not None:
            self.step_wanted.emit(step)

    def _is_only_another_view(self, scene: Scene) -> bool:
        """Whether runs are growing that serve this scene too, so that they need not begin again."""
        is_growing = self.is_solving_edit and self.growth.is_current and self._wanted is not None
        return is_growing and replace(scene, view=self.scene.view) == self.scene

    def work_out(self, changes: SlowEdit, gesture: object = None) -> None:
        """Make an edit that takes time to find. With a gesture it is part of a bout of typing."""

        def begin() -> None:
            old = self.solution

            def find(progress: Progress) -> Scene:
                return edit(old.scene, on_last_stretch(old.scene, changes(old, progress)))

            if not self.fault:
                self._solve(_Work.EDIT, find, partial(self._take_edit, gesture), is_typing=gesture is not None)

        self.when_solved(begin)

    def open(self, scene: Scene, then: Then = nothing) -> None:
        """Show another figure of the document. `then` runs if it could be solved; if not, there is a `fault`."""
        self._held = {}

        def opened(solution: Solution) -> None:
            self._show(solution)
            then()

        self._solve(_Work.OPEN, at_step(scene, None), opened)

    def revisit(self, scene: Scene) -> None:
        """Show a scene from the document's history."""
        self._solve(_Work.REVISIT, at_step(scene, None), self._show)

    def adopt(self, solution: Solution) -> None:
        """Show a figure that is already solved, at its saved step or at 0."""
        self.worker.cancel()
        self.growth.end()
        self._held = {}
        self._show(solution.with_view(step=None))
        self.step_wanted.emit(solution.scene.view.step or 0)
        self._release()

    def cancel(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self._fail(InputError(_("Cancelled.")))

    def when_solved(self, then: Then) -> None:
        """Call back at once, or as soon as the work in hand is solved, refused or cancelled."""
        if self.worker.busy:
            self._waiting.append(then)
        else:
            then()

    def when_edited(self, then: Then) -> None:
        """Call back as soon as the document holds every edit that was made."""
        if self.is_solving_edit or self._held:
            self._waiting.append(then)
        else:
            then()

    def _solve(
        self, work: _Work, source: Scene | Job[Scene], done: Callable[[Solution], object], is_typing: bool = False
    ) -> None:
        previous = self.solution
        self._is_typing = is_typing
        self._work = work
        self._wanted = source if isinstance(source, Scene) else None
        onlooker = self.growth.onlooker()
        if work is _Work.OPEN:  # its step is not known yet, and a page may not give its ending away
            self.growth.end()

        def job(progress: Progress) -> Solution:
            scene = source if isinstance(source, Scene) else source(progress)
            return solved_fully(scene, previous, progress, onlooker)

        def finished(solution: Solution) -> None:
            solution = self.growth.in_view(solution)
            self.growth.end()
            done(solution)
            self._release()

        self.worker.submit(job, finished, self._fail)

    def _take_edit(self, gesture: object, solution: Solution) -> None:
        is_new = solution.scene != self.solution.scene
        self.solution = solution
        if is_new:
            self.edited.emit(solution.scene, gesture)
        self.solved.emit()

    def _show(self, solution: Solution) -> None:
        had_fault = self.fault is not None
        self.solution = solution
        self.fault = None
        self.solved.emit()
        if had_fault:
            self.fault_changed.emit()

    def _fail(self, error: InputError) -> None:
        self.growth.end()
        if self._work is _Work.EDIT:
            self.failed.emit(error)
        else:
            self.fault = error
            self.fault_changed.emit()
        self._release()

    def _release(self) -> None:
        """Go on with whatever waited for the work that has just ended."""
        if self._held:
            held = self._held
            self._held = {}
            self.edit(held)
        while self._waiting and not self.worker.busy:
            self._waiting.popleft()()


def solved_fully(
    scene: Scene, previous: Solution | None, progress: Progress, onlooker: Onlooker[Solution] = unseen
) -> Solution:
    """The solution, with all that looks at every row or step worked out, so the window's thread need not."""
    solution = solve(scene, previous, progress, onlooker)
    _ahead = solution.notes, solution.run.judgement, solution.run.rate_limit
    return solution


def at_step(scene: Scene, step: int | None) -> Scene:
    if scene.view.step == step:
        return scene
    return replace(scene, view=replace(scene.view, step=step))
