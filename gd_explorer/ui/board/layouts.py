"""Laying the board out for the store's solution, and getting its studies done in the background."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QElapsedTimer, QObject, QRect, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Study, results_of
from gd_explorer.plotting.formula import NotTypeset, in_a_hurry
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.state.worker import Job, Worker

_LaidOut = tuple[Board, list[Study]]  # a board, and the studies that it asked for

UNNOTICED = 200  # milliseconds for which the old picture may stand in for one that is being worked out
_KEPT_STUDIES = 12
_HEAVY = 400_000  # steps and cells, beyond which laying out would be felt
_PASSES = 5  # over the rows, that a figure may ask for when the loss has no shortcut


class BoardLayouts(QObject):
    changed = Signal()  # there is something new to paint

    def __init__(self, store: ShownStore, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.theme = theme
        self.zoom = 1.0
        self.presenting = False
        self.rect = QRect()
        self.studies: dict[Study, Any] = {}  # with their results, the most recently used last
        self.refusal = ""  # why the missing studies cannot be done
        self.fraction = 0.0  # of the missing studies that is done
        self.study_worker = Worker(self)
        self._layout_worker = Worker(self)
        self._store = store
        self._stale = True
        self._board: Board | None = None
        self._missing: list[Study] = []
        self._waiting = QElapsedTimer()
        store.solved.connect(self.refresh)
        store.grew.connect(self.refresh)
        self._layout_worker.settled.connect(self.changed)
        self.study_worker.progressed.connect(self._show_progress)

    @property
    def board(self) -> Board:
        """Laid out when first needed, so that several edits between two frames cost one layout."""
        while self._stale and not self._layout_worker.busy:
            self._stale = False
            solution = self._store.drawn
            board_with = partial(
                Board, solution, self.rect, self.theme, self.zoom, on_screen=True, shows_handles=not self.presenting
            )
            job = partial(_laid_out, board_with, dict(self.studies))
            laid_out = _done_at_once(job, solution) if self._board else job(unwatched)
            if laid_out:
                self._adopt(laid_out)
            else:  # the old picture stays until the new one is ready
                self._layout_worker.submit(job, self._adopt, self._refuse, self._patience(0.01))
        assert self._board
        return self._board

    @property
    def is_stale(self) -> bool:
        return self._stale or self._layout_worker.busy

    @property
    def wait_is_noticed(self) -> bool:
        return self._waiting.elapsed() > UNNOTICED

    def refresh(self) -> None:
        self._stale = True
        self.changed.emit()

    def _adopt(self, laid_out: _LaidOut) -> None:
        self._board, wanted = laid_out
        missing = []
        for study in wanted:
            if study in self.studies:
                self.studies[study] = self.studies.pop(study)
            else:
                missing.append(study)
        if not missing:
            self.study_worker.cancel()
        elif missing != self._missing or not (self.study_worker.busy or self.refusal):
            self._missing = missing
            self.refusal = ""
            self._waiting.start()
            self.study_worker.submit(partial(results_of, missing), self._learn, self._refuse, self._patience(0.025))

    def _patience(self, seconds: float) -> float:
        """How long to wait for work before painting without it. Beside a long solve it would not come in time."""
        return 0.0 if self._store.busy else seconds

    def _learn(self, results: dict[Study, Any]) -> None:
        known = list((self.studies | results).items())
        self.studies = dict(known[-_KEPT_STUDIES:])
        self.refresh()

    def _refuse(self, error: InputError) -> None:
        self.refusal = str(error)
        self.changed.emit()

    def _show_progress(self, fraction: float) -> None:
        if self.wait_is_noticed and round(fraction * 20) != round(self.fraction * 20):
            self.fraction = fraction
            self.changed.emit()


def _done_at_once(job: Job[_LaidOut], solution: Solution) -> _LaidOut | None:
    """The layout, unless it would be felt: for its many steps or rows, or for a formula that is new."""
    if _is_heavy(solution):
        return None
    try:
        with in_a_hurry():
            return job(unwatched)
    except NotTypeset:
        return None


def _is_heavy(solution: Solution) -> bool:
    objective = solution.objective
    cells = solution.regression.dataset.x.size if solution.regression else 0
    if not objective.is_squared_error:
        cells = _PASSES * objective.rows * objective.parameters
    return cells + sum(solution.runs[index].steps for index in solution.shown) > _HEAVY


def _laid_out(board_with: Callable[..., Board], results: dict[Study, Any], progress: Progress) -> _LaidOut:
    """The board with its paths thinned and its formulas typeset."""
    wanted: list[Study] = []

    def result_of(study: Study) -> Any:
        wanted.append(study)
        return results.get(study)

    board = board_with(studies=result_of)
    for panel in board.panels.values():
        progress(0.0)
        panel.prepare()
    return board, wanted
