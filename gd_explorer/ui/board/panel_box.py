"""The ViewBox over one panel. It pans and zooms, and holds the items of the figure's handles.

Its coordinates are the logical pixels of the canvas on show, and not the axes' values. These may be logarithmic, as
large as 1e300 or equal to fourteen digits, none of which Qt's transforms survive.
"""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseDragEvent
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsSceneWheelEvent

from gd_explorer.base.arrays import Array
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.scene.view import Zoom
from gd_explorer.ui.board.handle_items import ITEM_FOR, BoardHandle, HandleItem, pixel_of

_FLAG = QGraphicsItem.GraphicsItemFlag
_PIXELS_PER_DELTA = 0.5  # of sideways scrolling; a trackpad then moves the plot as far as the fingers


class PanelBox(pg.ViewBox):  # type: ignore[misc]
    """A ViewBox that paints nothing but its handles, and reports zooms where it would apply them."""

    zoomed = Signal(object, object)  # a Zoom, and the gesture that it is part of
    handle_taken = Signal(bool)  # whether the frames must be held still
    handle_carried = Signal(object, bool)  # the changes, and whether the handle has been let go

    panel: Panel

    def __init__(self, panel_name: str) -> None:
        self._reach = QRectF()  # ViewBox asks for it while it is being set up
        super().__init__(invertY=True, enableMenu=False, defaultPadding=0)
        self.panel_name = panel_name
        self.pointer: Array | None = None  # while it is over the panel
        self.cell = QRect()  # the panel's place on the board
        self._magnification = 1.0
        self._drag_gesture: object = None
        self._handles: list[BoardHandle] = []
        self._are_drawn = True
        self._items: list[HandleItem[Any]] = []  # for those of the handles that could be seen or taken
        self._made: dict[type[BoardHandle], list[HandleItem[Any]]] = defaultdict(list)
        self._plot_area = QGraphicsRectItem(self.childGroup)  # keeps the handles off the axes and the heading
        self._plot_area.setFlags(_FLAG.ItemClipsChildrenToShape | _FLAG.ItemHasNoContents)
        self.setFlags(_FLAG.ItemHasNoContents)
        self.childGroup.setFlag(_FLAG.ItemHasNoContents)
        self.borderRect.hide()
        self.disableAutoRange()
        self.sigRangeChangedManually.connect(self._report_zoom)

    def cover(self, panel: Panel, cell: QRect, magnification: float, awaited: Zoom | None) -> None:
        """Lie over a panel. `awaited` is a zoom that the panel does not show yet, from which the next one goes on."""
        self.panel = panel
        self.cell = cell
        self._magnification = magnification
        self.show()
        canvas = panel.canvas
        plot = canvas.rect
        geometry = QRectF(plot.topLeft() * magnification + QPointF(cell.topLeft()), plot.size() * magnification)
        reach = QRectF(cell).translated(-geometry.topLeft())
        if geometry != self.geometry() or reach != self._reach:
            self.prepareGeometryChange()
            self._reach = reach
            self.setGeometry(geometry)
            self._resetCachedProperties()
            self._plot_area.setRect(plot)
        self._limit_to(panel)
        shown = plot
        if awaited and panel.zoomable:
            corners = np.clip(canvas.px(np.array(awaited.x), np.array(awaited.y)), -1e12, 1e12)
            shown = QRectF(QPointF(*corners[0]), QPointF(*corners[1])).normalized()
        if shown != self.viewRect():
            self.setRange(shown, padding=0)
        self.updateMatrix()

    def _limit_to(self, panel: Panel) -> None:
        axes = panel.axes
        leftmost = -1e300
        if axes and axes.x.unit and axes.x.low > -1e-6 * axes.x.unit:  # a count, which has nothing before 0
            leftmost = float(panel.canvas.px(0, axes.y.low)[0])
        if leftmost != self.state["limits"]["xLimits"][0]:
            self.setLimits(xMin=leftmost)
        if panel.zoomable != self.mouseEnabled()[0]:
            self.setMouseEnabled(panel.zoomable, panel.zoomable)
        self.setAspectLocked(bool(axes and axes.equal))

    def boundingRect(self) -> QRectF:
        """The whole panel, so that a gesture may begin on the ticks too."""
        return self._reach

    def pixel_at(self, position: QPointF) -> Array:
        """The canvas's pixel at a position in the window's board."""
        return pixel_of(position - QPointF(self.cell.topLeft())) / self._magnification

    # Handles

    def offer(self, handles: list[BoardHandle], drawn: bool = True) -> None:
        """Offer these handles. Items are used again in order, so that a dragged one outlives each panel."""
        self._handles = handles
        self._are_drawn = drawn
        used: Counter[type[BoardHandle]] = Counter()
        items = []
        for order, handle in enumerate(handles):
            kind = type(handle)
            if self.pointer is None and ITEM_FOR[kind].waits_for_pointer:
                continue
            if used[kind] == len(self._made[kind]):
                self._made[kind].append(self._new_item(kind))
            item = self._made[kind][used[kind]]
            used[kind] += 1
            if item.zValue() != order:
                item.setZValue(order)
            item.setFlag(_FLAG.ItemHasNoContents, not (drawn and item.is_drawn))
            item.stand_for(handle, self.panel.canvas, self._magnification, self.pointer)
            items.append(item)
        for item in self._items:
            if item not in items:
                item.hide()
        self._items = items

    def _new_item(self, kind: type[BoardHandle]) -> HandleItem[Any]:
        item = ITEM_FOR[kind]()
        item.setCursor(Qt.CursorShape.OpenHandCursor)
        item.setParentItem(self._plot_area)
        item.taken.connect(self.handle_taken)
        item.carried.connect(self.handle_carried)
        return item

    def follow(self, position: QPointF | None) -> None:
        """Take note that the pointer has moved on the board with no button down, or has left it."""
        was_away = self.pointer is None
        self.pointer = None
        if position is not None and self.cell.contains(position.toPoint()):
            self.pointer = self.pixel_at(position)
            if was_away:
                self.offer(self._handles, self._are_drawn)
        for item in self._items:
            item.follow(self.pointer)

    # Panning and zooming

    def zoom_by(self, factor: float, position: QPointF | None = None) -> None:
        """Zoom round a position on the board, or else the middle. A factor below 1 zooms in."""
        centre = None if position is None else self.mapSceneToView(position)
        self.scaleBy((factor, factor), centre)
        self._report_zoom()

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        if event.isStart():
            self._drag_gesture = object()
        super().mouseDragEvent(event, axis)
        if event.isFinish():
            self._drag_gesture = None

    def wheelEvent(self, event: QGraphicsSceneWheelEvent, axis: int | None = None) -> None:
        if event.orientation() == Qt.Orientation.Vertical:
            self.updateMatrix()  # ViewBox waits for a paint to do so, and notches come faster than that
            super().wheelEvent(event, axis)
        else:  # ViewBox would zoom
            event.accept()
            self.translateBy(x=-event.delta() * _PIXELS_PER_DELTA * self.viewRect().width() / self.width())
            self._report_zoom()

    def _report_zoom(self) -> None:
        if self.panel.zoomable:
            zoom = self.panel.zoom_to(self.panel_name, self.viewRect())
            self.zoomed.emit(zoom, self._drag_gesture or ("zoom", self.panel_name))
