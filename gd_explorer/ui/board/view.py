"""The board's widget. The figures are its background, and over each lies a ViewBox that takes the pointer."""

import math
import sys
from dataclasses import replace
from functools import partial
from typing import Any

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QWidget

from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Pointer, Study
from gd_explorer.figures.panel import Panel
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.board.gestures import Gestures
from gd_explorer.ui.board.layouts import UNNOTICED, BoardLayouts
from gd_explorer.ui.board.panel_box import PanelBox
from gd_explorer.ui.board.picture import BoardPicture
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore


class BoardView(pg.GraphicsView):  # type: ignore[misc]
    menu_wanted = Signal(str)  # for a panel

    def __init__(self, store: ShownStore, player: Player, theme: Theme, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self._store = store
        self._player = player
        self.layouts = BoardLayouts(store, theme, self)
        self._picture = BoardPicture(self.layouts)
        self._gestures = Gestures(store, self.layouts)
        self._boxes: dict[str, PanelBox] = {}  # kept for good: a Qt item that is collected on a worker's thread aborts
        self._covered: Board | None = None  # the board that the boxes lie over
        self._handles_step = 0
        self._editing_points = False
        self._pointer: QPointF | None = None
        self._pointed_panel = ""  # the last that was under the pointer
        self._exposed = QRegion()
        self._unpaintable: object = None
        self._fading = QTimer(self, singleShot=True, interval=2 * UNNOTICED)

        # Items move just before each paint, and must not ask for another.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setAcceptDrops(False)  # the window takes them
        self.setMinimumSize(420, 300)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)

        self.scene().sigMouseClicked.connect(self._click)
        self.layouts.changed.connect(self.redraw)
        player.moved.connect(self._redraw_step)
        player.reframed.connect(self._redraw_step)
        store.progressed.connect(self._watch_solve)
        store.settled.connect(self._fade_if_outdated)
        self._fading.timeout.connect(self._fade_if_outdated)

    @property
    def board(self) -> Board:
        self.layouts.rect = QRect(0, 0, self.viewport().width(), self.viewport().height())
        return self.layouts.board

    @property
    def theme(self) -> Theme:
        return self.layouts.theme

    @property
    def zoom(self) -> float:
        """How much larger than usual everything is drawn, as for a hall."""
        return self.layouts.zoom

    @property
    def studies(self) -> dict[Study, Any]:
        """Those that are worked out, with their results."""
        return dict(self.layouts.studies)

    @property
    def editing_points(self) -> bool:
        return self._editing_points

    @editing_points.setter
    def editing_points(self, editing: bool) -> None:
        self._editing_points = editing
        self.layouts.refresh()

    def set_look(self, theme: Theme, zoom: float = 1.0) -> None:
        self.layouts.theme = theme
        self.layouts.zoom = zoom
        self.layouts.refresh()

    def zoom_by(self, factor: float) -> None:
        """Zoom by the keyboard: round the middle of the panel last under the pointer, or else of the contour."""
        panels = self._cover_panels().panels
        for name in (self._pointed_panel, "contour", *panels):
            if name in panels and panels[name].zoomable:
                self._boxes[name].zoom_by(factor)
                return

    def remarks(self) -> dict[str, str]:
        """What the panel under the pointer has to say about that spot, by the panel's name."""
        found = None if self._pointer is None else self._under(self._pointer)
        if found is None:
            return {}
        name, panel, pointer = found
        return {name: panel.figure.hover(panel.canvas, pointer)} if panel.canvas.holds(pointer.position) else {}

    # Painting

    def redraw(self) -> None:
        self.viewport().update()

    def _redraw_step(self) -> None:
        if self._covered is None or self.layouts.is_stale:
            self.redraw()
            return
        for place in self._covered.places.values():
            if place.panel and place.panel.figure.moves:
                self.viewport().update(place.rect)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._exposed = event.region()
        try:
            self._cover_panels()
        except Exception as error:
            self._covered = None
            self._raise_later(error)
        QGraphicsView.paintEvent(self, event)  # pyqtgraph's would first ask each box to update, as they just have

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        try:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            if self._covered:
                self._picture.paint(painter, self._covered, self._step_on(self._covered), self._exposed, self.remarks())
            else:
                painter.fillRect(rect, self.theme.paper)
        except Exception as error:
            painter.fillRect(rect, self.theme.paper)
            self._raise_later(error)
        finally:
            painter.restore()

    def _raise_later(self, error: Exception) -> None:
        """Once for each solution. An exception that escapes from painting can crash PySide."""
        if self._store.solution is not self._unpaintable:
            self._unpaintable = self._store.solution
            QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))

    def _step_on(self, board: Board) -> int:
        return min(self._player.step, board.solution.last_step)

    def _watch_solve(self) -> None:
        if not (self._picture.outdated or self._fading.isActive()):
            self._fading.start()

    def _fade_if_outdated(self) -> None:
        self._fading.stop()
        self._picture.outdated = self._store.busy
        self.redraw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "layouts"):  # pyqtgraph calls this while it is being set up
            self.layouts.rect = self.viewport().rect()
            self.layouts.refresh()

    # The boxes

    def _cover_panels(self) -> Board:
        """Bring the boxes and their handles up to date with the board, which is returned."""
        board = self.board
        step = self._step_on(board)
        is_new = board is not self._covered
        if is_new:
            self._uncover_unready(board)
        pulled_back = board.follow(self._player.moment)
        for name, panel in board.panels.items():
            is_reframed = is_new or name in pulled_back
            if is_reframed:
                self._cover(board, name, panel)
            if is_reframed or (panel.figure.handles_move and step != self._handles_step):
                self._boxes[name].offer(panel.figure.handles(panel.canvas, step, self._editing_points))
        self._covered = board
        self._handles_step = step
        return board

    def _uncover_unready(self, board: Board) -> None:
        """A panel that waits for its study loses its handles, but goes on being zoomed if it has not moved."""
        for name, box in self._boxes.items():
            if name not in board.panels:
                box.offer([])
                box.setVisible(name in board.places and board.places[name].rect == box.cell)

    def _cover(self, board: Board, name: str, panel: Panel) -> None:
        if name not in self._boxes:
            self._boxes[name] = self._new_box(name)
        box = self._boxes[name]
        zooms = self._store.scene.view.zooms
        awaited = next((zoom for zoom in zooms if zoom.panel == name and zoom not in panel.figure.view.zooms), None)
        box.cover(panel, board.places[name].rect, board.scale, awaited)
        if self._editing_points and PANELS[name].edits_points:
            box.setCursor(Qt.CursorShape.CrossCursor)
        elif box.hasCursor():
            box.unsetCursor()

    def _new_box(self, name: str) -> PanelBox:
        box = PanelBox(name)
        self.addItem(box)
        box.zoomed.connect(self._gestures.zoom)
        box.handle_taken.connect(lambda: self._gestures.take_handle(name, box.panel))
        box.handle_carried.connect(self._gestures.carry_handle)
        return box

    # The pointer

    def _under(self, position: QPointF) -> tuple[str, Panel, Pointer] | None:
        """The panel that is on show at a position, with its name, and the position as the panel sees it."""
        if self._covered is None:
            return None
        for name, panel in self._covered.panels.items():
            box = self._boxes[name]
            if box.cell.contains(position.toPoint()):
                return name, panel, Pointer(box.pixel_at(position), self._player.step, self._editing_points)
        return None

    def _point_at(self, position: QPointF | None) -> None:
        """Tell the boxes where the pointer is before pyqtgraph looks for an item there, as some go to meet it."""
        self._pointer = position
        self._cover_panels()
        for name, box in self._boxes.items():
            was_inside = box.pointer is not None
            box.follow(position if box.isVisible() else None)
            if box.pointer is not None:
                self._pointed_panel = name
            if was_inside or box.pointer is not None:
                self.viewport().update(box.cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self._pointer = None  # the subtitles follow the drag
        else:
            self._point_at(event.position())
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == event.button():  # a finger or a pen may come down without having moved there
            self._point_at(event.position())
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not event.buttons():
            self._point_at(event.position())
        self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.scene().dragButtons:
            self._point_at(None)
        super().leaveEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        """Zoom at a trackpad's pinch, of which pyqtgraph knows nothing."""
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            found = self._under(event.position())
            if found:
                self._boxes[found[0]].zoom_by(math.exp(-event.value()), event.position())
            return True
        return bool(super().viewportEvent(event))

    def _click(self, event: MouseClickEvent) -> None:
        found = self._under(event.scenePos())
        if found is None or self.scene().dragButtons:
            return
        name, panel, pointer = found
        secondary = event.button() == Qt.MouseButton.RightButton
        inside = panel.canvas.holds(pointer.position)
        if inside and self._editing_points and PANELS[name].edits_points:
            self._gestures.edit_point(name, panel, replace(pointer, secondary=secondary))
        elif event.double():
            self._gestures.reset_zoom(name)
        elif secondary:
            self.menu_wanted.emit(name)
        elif inside:
            self._gestures.click(panel, pointer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # arrows are for the player, not for scrolling
