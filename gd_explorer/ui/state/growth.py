"""The part of a long solve that is done, for the board to show meanwhile."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from gd_explorer.base.progress import Onlooker
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.view import View
from gd_explorer.ui.state.worker import Worker

# In seconds:
_FIRST_WAIT = 0.25
_WAIT = 0.12  # between two parts
_WAIT_PER_STEP = 1e-7  # more for long paths, or drawing them would hold up the walk


class Growth(QObject):
    """Its solution is only ever shown. The document, its history and every export know nothing of it."""

    changed = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.solution: Solution | None = None
        self.is_current = False  # whether that is of the solve in hand, and not of one that a newer edit has cancelled
        self._worker = worker
        self._solve: object = None
        self._view: View | None = None  # that the user has chosen since it began

    def onlooker(self) -> Onlooker[Solution]:
        """Begin to follow a new solve, which is to be given the result. It is called on the worker's thread."""
        self._solve = solve = object()
        self._view = None
        self.is_current = False
        due = monotonic() + _FIRST_WAIT

        def look(so_far: Callable[[], Solution]) -> None:
            nonlocal due
            if monotonic() >= due:
                solution = so_far()
                _ahead = solution.notes, solution.run.rate_limit
                self._worker.post(partial(self._take, solve, solution))
                due = monotonic() + _WAIT + _WAIT_PER_STEP * sum(run.steps for run in solution.runs)

        return look

    def look_with(self, view: View) -> None:
        """Go on under another view, as after a zoom."""
        assert self.solution
        self._view = view
        self._take(self._solve, self.solution)

    def in_view(self, solution: Solution) -> Solution:
        """A part of the solve in hand, or its result, under the newest view."""
        if self._view is None:
            return solution
        return Solution(replace(solution.scene, view=self._view), solution.objective, solution.runs)

    def end(self) -> None:
        """Forget the parts, and any that are still on their way."""
        self._solve = None
        self.is_current = False
        if self.solution:
            self.solution = None
            self.changed.emit()

    def _take(self, solve: object, solution: Solution) -> None:
        if solve is self._solve:
            self.is_current = True
            self.solution = self.in_view(solution)
            self.changed.emit()
