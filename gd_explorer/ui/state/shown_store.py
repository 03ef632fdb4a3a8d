"""The store that widgets are given: it stands for that of whichever document is on screen."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QMetaObject, QObject, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.schema import Scene
from gd_explorer.ui.state.reading_pace import ReadingPace
from gd_explorer.ui.state.store import SlowEdit, Store
from gd_explorer.ui.state.worker import Failed, Job, Then, Worker

T = TypeVar("T")


class ShownStore(QObject):
    solved = Signal()  # also when another document comes on screen
    to_describe = Signal()  # follows `solved`, at the `pace` of reading
    failed = Signal(InputError)
    fault_changed = Signal()
    step_wanted = Signal(int)
    progressed = Signal(float)
    settled = Signal()
    grew = Signal()  # `growing` has changed
    _part_came = Signal()
    remarked = Signal(str)  # on what an edit changed besides what was asked

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._relays: list[QMetaObject.Connection] = []
        self.pace = ReadingPace(self)
        self.pace.due.connect(self.to_describe)
        self._loader = Worker(self)
        self._loader.progressed.connect(self.progressed)
        self._loader.settled.connect(self.settled)
        self.grew.connect(lambda: self._part_came.emit() if self.growing else None)
        self.follow(store)

    def follow(self, store: Store) -> None:
        for relay in self._relays:
            QObject.disconnect(relay)
        self._store = store
        self._relays = [
            store.solved.connect(self._tell_solved),
            store.failed.connect(self.failed),
            store.fault_changed.connect(self.fault_changed),
            store.step_wanted.connect(self.step_wanted),
            store.growth.changed.connect(self.grew),
            store.worker.progressed.connect(self.progressed),
            store.worker.settled.connect(self.settled),
        ]
        self._tell_solved()
        self.settled.emit()

    def _tell_solved(self) -> None:
        self.solved.emit()
        self.pace.tell()

    @property
    def solution(self) -> Solution:
        return self._store.solution

    @property
    def scene(self) -> Scene:
        """The newest scene, which the solution may not have caught up with."""
        return self._store.scene

    @property
    def growing(self) -> Solution | None:
        """The runs of a long solve, as far as they have got. They are only ever shown."""
        return self._store.growth.solution

    @property
    def drawn(self) -> Solution:
        """What the board draws, and the controls show."""
        return self.growing or self.solution

    def on_drawn(self, refresh: Then) -> None:
        """Call back whenever there is a new solution to describe, or a new part of one."""
        self.to_describe.connect(refresh)
        self._part_came.connect(refresh)

    @property
    def is_picture_outdated(self) -> bool:
        """Whether there is nothing to draw yet of what is being loaded or solved."""
        return self._loader.busy or (self._store.worker.busy and not self._store.growth.is_current)

    @property
    def newest(self) -> Solution:
        """The solution with the newest scene, for working out an edit. Its numbers may be behind."""
        old = self.solution
        if len(self.scene.runs) != len(old.runs):
            return old
        return Solution(self.scene, old.objective, old.runs)

    @property
    def fault(self) -> InputError | None:
        return self._store.fault

    @property
    def busy(self) -> bool:
        return self._store.worker.busy or self._loader.busy

    @property
    def is_loading(self) -> bool:
        return self._loader.busy

    def edit(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        self._store.edit(changes, gesture)

    def work_out(self, changes: SlowEdit, gesture: object = None) -> None:
        self._store.work_out(changes, gesture)

    def refuse(self, error: InputError) -> None:
        """Tell the user that an edit cannot be made. The controls spring back."""
        self.failed.emit(error)

    def when_solved(self, then: Then) -> None:
        """Call back as the document's store does, unless another document is on screen by then."""
        store = self._store
        store.when_solved(lambda: then() if self._store is store else None)

    def load(self, job: Job[T], done: Callable[[T], object], failed: Failed) -> None:
        """Read or solve what is to come on screen next. The open documents stay as they are meanwhile."""
        self._loader.submit(job, done, failed)

    def cancel(self) -> None:
        if self._loader.busy:
            self._loader.cancel()
            self.refuse(InputError(_("Cancelled.")))
        else:
            self._store.cancel()

    def finish(self) -> None:
        """Wait until nothing is being loaded or solved."""
        while self.busy:
            self._loader.finish()
            self._store.worker.finish()
