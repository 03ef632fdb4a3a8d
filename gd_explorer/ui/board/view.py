"""The board's widget. The figures are its background, and over each lies a ViewBox that takes the pointer."""

import math
import sys
from dataclasses import replace
from functools import partial
from typing import Any

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QMenu

from gd_explorer.base.arrays import Array
from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Pointer, Study
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.board.boxes import PanelBoxes
from gd_explorer.ui.board.corners import PanelCorners
from gd_explorer.ui.board.gestures import Gestures
from gd_explorer.ui.board.layouts import UNNOTICED, BoardLayouts
from gd_explorer.ui.board.marks.marking import MARK_KEYS, Marking
from gd_explorer.ui.board.marks.menus import add_mark_entries, add_panel_entries
from gd_explorer.ui.board.marks.overlay import paint_overlay
from gd_explorer.ui.board.picture import BoardPicture
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import claims

_REST = 150  # milliseconds without a change, after which the plots are described anew


class _BoardScene(pg.GraphicsScene):  # type: ignore[misc]
    def sendHoverEvents(self, event: QEvent, exitOnly: bool = False) -> None:
        """In a drag no item may answer, and the search for them would take its time at every move."""
        if not self.dragButtons:
            super().sendHoverEvents(event, exitOnly)


class BoardView(pg.GraphicsView):  # type: ignore[misc]
    menu_wanted = Signal(str, QPoint)  # for a panel, at a point of the screen

    def __init__(self, store: ShownStore, player: Player, theme: Theme) -> None:
        super().__init__(background=None)
        self.sceneObj = _BoardScene(parent=self)
        self.setScene(self.sceneObj)
        self._store = store
        self._player = player
        self.layouts = BoardLayouts(store, theme, self)
        self._picture = BoardPicture(self.layouts)
        self._gestures = Gestures(store, self.layouts)
        self.marking = Marking(store, player, self.layouts, self)
        self._corners = PanelCorners(store, self)
        self._boxes = PanelBoxes(self.scene(), store, self._gestures, self.marking)
        self._pointer: QPointF | None = None
        self._exposed = QRegion()
        self._unpaintable: object = None
        self._fading = QTimer(self, singleShot=True, interval=2 * UNNOTICED)
        self._resting = QTimer(self, singleShot=True, interval=_REST)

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
        store.grew.connect(self._fade_if_outdated)
        self._fading.timeout.connect(self._fade_if_outdated)
        self.marking.chosen_changed.connect(self.redraw)
        self._corners.menu_wanted.connect(self._ask_for_menu)
        for signal in (self.layouts.changed, player.moved):
            signal.connect(lambda: self._resting.start())
        self._resting.timeout.connect(self._describe)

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
        return self._boxes.editing_points

    @editing_points.setter
    def editing_points(self, editing: bool) -> None:
        self._boxes.editing_points = editing
        self.layouts.refresh()

    def set_presenting(self, presenting: bool) -> None:
        """A hall sees no handles and no buttons."""
        self.layouts.presenting = presenting
        self.marking.choose(None)
        self.layouts.refresh()

    def add_menu_entries(self, menu: QMenu, panel: str) -> None:
        """Add what a panel's menu says about the user's marks and titles."""
        add_panel_entries(menu, self.marking, panel)
        self.marking.asked_at = None

    def set_look(self, theme: Theme, zoom: float = 1.0) -> None:
        self.layouts.theme = theme
        self.layouts.zoom = zoom
        self.layouts.refresh()

    def zoom_by(self, factor: float) -> None:
        """Zoom by the keyboard: round the middle of the panel last under the pointer, or else of the contour."""
        panels = self._cover_panels().panels
        for name in (self._boxes.pointed_panel, "contour", *panels):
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

    def _describe(self) -> None:
        if self._boxes.covered:
            self._corners.describe(self._boxes.covered, self._step_on(self._boxes.covered))

    # Painting

    def redraw(self) -> None:
        self.viewport().update()

    def _redraw_step(self) -> None:
        if self._boxes.covered is None or self.layouts.is_stale:
            self.redraw()
            return
        for place in self._boxes.covered.places.values():
            if place.panel and (place.panel.figure.moves or place.panel.figure.view.annotations):
                self.viewport().update(place.rect)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._exposed = event.region()
        try:
            self._cover_panels()
        except Exception as error:
            self._boxes.covered = None
            self._raise_later(error)
        QGraphicsView.paintEvent(self, event)  # pyqtgraph's would first ask each box to update, as they just have

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        try:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            if board := self._boxes.covered:
                self._picture.paint(painter, board, self._step_on(board), self._exposed, self.remarks())
                self.paint_overlays(painter, board)
            else:
                painter.fillRect(rect, self.theme.paper)
        except Exception as error:
            painter.fillRect(rect, self.theme.paper)
            self._raise_later(error)
        finally:
            painter.restore()

    def paint_overlays(self, painter: QPainter, board: Board) -> None:
        """Paint what the window shows and no export does."""
        found = None if self._pointer is None else self._under(self._pointer)
        for name in board.panels:
            if self._exposed.intersects(board.places[name].rect):
                paint_overlay(painter, board, name, self.marking, found[2] if found and found[0] == name else None)
        self._corners.paint(painter)

    def _raise_later(self, error: Exception) -> None:
        """Once for each solution. An exception that escapes from painting can crash PySide."""
        if self._store.solution is not self._unpaintable:
            self._unpaintable = self._store.solution
            QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))

    def _step_on(self, board: Board) -> int:
        return self._player.step_in(board.solution)

    def _watch_solve(self) -> None:
        if not (self._picture.outdated or self._fading.isActive()):
            self._fading.start()

    def _fade_if_outdated(self) -> None:
        self._fading.stop()
        self._picture.outdated = self._store.is_picture_outdated
        self.redraw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "layouts"):  # pyqtgraph calls this while it is being set up
            self.layouts.rect = self.viewport().rect()
            self.layouts.refresh()

    def _cover_panels(self) -> Board:
        """Bring the boxes and the buttons up to date with the board, which is returned."""
        board = self.board
        if board is not self._boxes.covered:
            self._corners.follow(board, self.layouts.presenting)
        self._boxes.cover(board, self._step_on(board), self._player.moment)
        return board

    # The pointer

    def _under(self, position: QPointF) -> tuple[str, Panel, Pointer] | None:
        """The panel that is on show at a position, with its name, and the position as the panel sees it."""
        if self._boxes.covered is None:
            return None
        for name, panel in self._boxes.covered.panels.items():
            box = self._boxes[name]
            if box.cell.contains(position.toPoint()):
                return name, panel, Pointer(box.pixel_at(position), self._player.step, self._boxes.editing_points)
        return None

    def _point_at(self, position: QPointF | None) -> None:
        """Tell the boxes where the pointer is before pyqtgraph looks for an item there, as some go to meet it."""
        self._pointer = position
        self._cover_panels()
        for cell in self._boxes.follow(position):
            self.viewport().update(cell)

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
        if inside and self._boxes.editing_points and PANELS[name].edits_points:
            self._gestures.edit_point(name, panel, replace(pointer, secondary=secondary))
        elif secondary:
            self._right_click(name, panel, pointer, event.screenPos().toPoint())
        elif event.double():
            if not self.marking.double_click(panel, pointer.position):
                self._gestures.reset_zoom(name)
        elif not self.marking.click(panel, pointer) and inside:
            self._gestures.click(panel, pointer)

    def _right_click(self, name: str, panel: Panel, pointer: Pointer, on_screen: QPoint) -> None:
        mark = self.marking.mark_at(panel, pointer.position)
        if mark is None:
            self._ask_for_menu(name, on_screen, pointer.position)
            return
        menu = QMenu(self)
        add_mark_entries(menu, self.marking, mark.annotation)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(on_screen)

    def _ask_for_menu(self, name: str, on_screen: QPoint, pixel: Array | None = None) -> None:
        self.marking.asked_at = pixel
        self.menu_wanted.emit(name, on_screen)

    # The keyboard

    def event(self, event: QEvent) -> bool:
        is_for_mark = event.type() == QEvent.Type.ShortcutOverride and self.hasFocus() and self.marking.chosen_mark
        return bool((is_for_mark and claims(event, *MARK_KEYS)) or super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.marking.press(event))  # otherwise arrows are for the player, not for scrolling
