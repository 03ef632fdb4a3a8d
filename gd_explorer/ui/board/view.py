"""The board on screen: painting it, and getting its studies done in the background."""

import sys
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QElapsedTimer, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.board import Board, Films
from gd_explorer.figures.figure import Study, results_of
from gd_explorer.plotting.theme import Theme, font, translucent
from gd_explorer.ui.board.gestures import Gestures
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.store import Store
from gd_explorer.ui.state.worker import Worker

_KEPT_STUDIES = 12
_HEAVY = 400_000  # steps and cells, beyond which laying out would be felt
_UNNOTICED = 200  # milliseconds for which the old picture may stand in for one that is being worked out


class BoardView(pg.GraphicsView):
    def __init__(self, store: Store, player: Player, theme: Theme, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self.store, self.player, self.theme, self.zoom = store, player, theme, 1.0
        self.worker, self._layouts = Worker(self), Worker(self)
        self._stale = True
        self._board: Board | None = None
        self._films: Films = {}
        self._results: dict[Study, Any] = {}
        self._missing: list[Study] = []
        self._refusal, self._fraction, self._waiting = "", 0.0, QElapsedTimer()
        self.gestures = _Surface(self)
        self.addItem(self.gestures)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)  # the window takes them
        self.setMinimumSize(420, 300)
        store.solved.connect(self.refresh)
        player.moved.connect(self.redraw)
        self._outdated, self._veil = False, QTimer(self, singleShot=True, interval=2 * _UNNOTICED)
        self._veil.timeout.connect(self._fade_if_outdated)
        store.worker.progressed.connect(self._watch_solve)
        store.worker.settled.connect(self._fade_if_outdated)
        self._layouts.settled.connect(self.redraw)
        self.worker.progressed.connect(self._show_progress)

    @property
    def board(self) -> Board:
        """Laid out when first needed, so that several edits between two frames cost one layout."""
        while self._stale and not self._layouts.busy:
            self._stale, solution = False, self.store.solution
            rect = QRect(0, 0, self.viewport().width(), self.viewport().height())
            job = partial(_laid_out, solution, rect, self.theme, self.zoom, dict(self._results))
            if self._board and _is_heavy(solution):  # the old picture stays until the new one is ready
                self._layouts.submit(job, self._adopt, self._refuse, patience=0.01)
            else:
                self._adopt(job(unwatched))
        assert self._board
        return self._board

    def _adopt(self, laid_out: tuple[Board, list[Study]]) -> None:
        self._board, wanted = laid_out
        self._films = {name: film for name, film in self._films.items() if name in laid_out[0].places}
        for study in filter(self._results.__contains__, wanted):
            self._results[study] = self._results.pop(study)  # now the most recently used
        missing = [study for study in wanted if study not in self._results]
        if not missing:
            self.worker.cancel()
        elif missing != self._missing or not (self.worker.busy or self._refusal):
            self._missing, self._refusal = missing, ""
            self._waiting.start()
            self.worker.submit(partial(results_of, missing), self._learn, self._refuse, 0.025)

    def _learn(self, results: dict[Study, Any]) -> None:
        self._results = dict(list((self._results | results).items())[-_KEPT_STUDIES:])
        self.refresh()

    def _refuse(self, message: str) -> None:
        self._refusal = message
        self.redraw()

    def _show_progress(self, fraction: float) -> None:
        if self._waiting.elapsed() > _UNNOTICED and round(fraction * 20) != round(self._fraction * 20):
            self._fraction = fraction
            self.redraw()

    def _watch_solve(self) -> None:
        if not (self._outdated or self._veil.isActive()):
            self._veil.start()

    def _fade_if_outdated(self) -> None:
        """During a long solve, the picture is of the scene before."""
        self._veil.stop()
        self._outdated = self.store.worker.busy
        self.redraw()

    def set_look(self, theme: Theme, zoom: float = 1.0) -> None:
        self.theme, self.zoom = theme, zoom
        self.refresh()

    def refresh(self) -> None:
        self._stale = True
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update()

    def paint_board(self, painter: QPainter) -> None:
        board = self.board
        step = min(self.player.step, board.solution.last_step)
        if board.rect.size() != self.viewport().size():
            painter.fillRect(self.rect(), self.theme.paper)
        if board.key_rect.height():
            painter.fillRect(board.key_rect, self.theme.paper)
            board.paint_key(painter)
        for name, place in board.places.items():
            if place.panel:
                board.paint_panel(painter, name, step, self._films, self.gestures.remark(name))
            else:
                self._paint_waiting(painter, name, place.rect)
        if self._outdated:
            painter.fillRect(self.rect(), QColor(translucent(self.theme.paper, 0.65)))

    def _paint_waiting(self, painter: QPainter, name: str, rect: QRect) -> None:
        painter.fillRect(rect, self.theme.paper)
        if name in self._films and not self._refusal:
            self._films[name].paint_last(painter, rect)
        if self._refusal or self._waiting.elapsed() > _UNNOTICED or name not in self._films:
            painter.fillRect(rect, QColor(translucent(self.theme.paper, 0.8)))
            painter.setPen(self.theme.muted)
            painter.setFont(font())
            text = self._refusal or _("Working… {share:.0%}").format(share=self._fraction)
            painter.drawText(
                rect.adjusted(20, 0, -20, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
            )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "gestures"):  # pyqtgraph calls this while it is being set up
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # arrows are for the player, not for scrolling


class _Surface(Gestures):
    _unpaintable: object = None

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_options: object) -> None:
        # An exception that escapes from painting can crash PySide, so it is raised again afterwards.
        try:
            self.view.paint_board(painter)
        except Exception as error:
            painter.fillRect(self.view.rect(), self.view.theme.paper)
            if self.view.store.solution is not self._unpaintable:
                self._unpaintable = self.view.store.solution
                QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))


def _is_heavy(solution: Solution) -> bool:
    cells = solution.regression.dataset.x.size if solution.regression else 0
    return cells + sum(solution.runs[index].steps for index in solution.shown) > _HEAVY


def _laid_out(
    solution: Solution, rect: QRect, theme: Theme, zoom: float, results: dict[Study, Any], progress: Progress
) -> tuple[Board, list[Study]]:
    """The board with its paths thinned, and the studies that it asked for."""
    wanted: list[Study] = []

    def result_of(study: Study) -> Any:
        wanted.append(study)
        return results.get(study)

    board = Board(solution, rect, theme, zoom, on_screen=True, studies=result_of)
    for place in board.places.values():
        progress(0.0)
        if place.panel:
            place.panel.prepare()
    return board, wanted
