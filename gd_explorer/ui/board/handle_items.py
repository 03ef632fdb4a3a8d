"""The pyqtgraph items that stand for a figure's handles. They are placed in the logical pixels of its canvas."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseDragEvent
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from gd_explorer.base.arrays import Array
from gd_explorer.figures.handles import (
    REACH,
    AreaHandle,
    Arrows,
    Handle,
    LineHandle,
    NearestHandle,
    PointHandle,
)
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import translucent
from gd_explorer.scene.edits import Changes

Drag = Callable[[Array], Changes]  # from the pixels by which the handle has been carried


@dataclass(frozen=True)
class ShapeHandle:
    """An outline in the canvas's pixels, which is never drawn. `moved(shift)` gets how far it has been carried."""

    outline: Callable[[], QPainterPath]  # asked for only while the pointer is near
    moved: Callable[[Array], Changes]


BoardHandle = Handle | ShapeHandle  # a figure's, or that of one of the user's marks
HandleKind = TypeVar("HandleKind", bound=BoardHandle)

_RESTING = 0.2  # the opacity of a halo
_LIT = 0.4  # and under the pointer
_LINE_REACH = 5.0  # pixels to each side of a line


class HandleItem(pg.GraphicsObject, Generic[HandleKind]):  # type: ignore[misc]
    """What the items share. pyqtgraph carries one along, and the figure then says where it belongs."""

    taken = Signal(bool)  # its `holds_frames`
    carried = Signal(object, bool)  # the changes, and whether it has been let go

    is_drawn: ClassVar[bool] = True
    waits_for_pointer: ClassVar[bool] = True  # whether it is hidden while the pointer is off the panel
    holds_frames: ClassVar[bool] = True  # whether its drag could change how the panels are framed

    handle: HandleKind
    canvas: Canvas
    magnification: float  # the window's pixels to one of the canvas
    _pointer: Array | None = None  # while it is over the panel

    def stand_for(self, handle: HandleKind, canvas: Canvas, magnification: float, pointer: Array | None) -> None:
        self.handle = handle
        self.canvas = canvas
        self.magnification = magnification
        self._pointer = pointer
        self.settle()

    def follow(self, pointer: Array | None) -> None:
        """Take note of where the pointer is, while no button is down."""
        came_or_went = (pointer is None) != (self._pointer is None)
        self._pointer = pointer
        if came_or_went:
            self.settle()

    def settle(self) -> None:
        """Go to where the handle is. An item that can be neither seen nor reached hides, and then costs nothing."""
        raise NotImplementedError

    def drag_from(self, press: Array) -> Drag:
        """The drag that begins at this pixel. It keeps to the handle and the canvas of the moment."""
        raise NotImplementedError

    def mouseDragEvent(self, event: MouseDragEvent) -> None:
        if event.isStart():
            self._origin = pixel_of(self.pos())
            self._drag = self.drag_from(pixel_of(self.mapToParent(event.buttonDownPos())))
        super().mouseDragEvent(event)
        if not event.isAccepted():
            return
        if event.isStart():
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.taken.emit(self.holds_frames)
        if event.isFinish():
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.carried.emit(self._drag(pixel_of(self.pos()) - self._origin), event.isFinish())
        self.settle()

    def mouseClickEvent(self, event: object) -> None:
        """Clicks are the panel's. pyqtgraph would end a drag at a right click, and tell nobody."""


class _Halo(HandleItem[HandleKind], pg.TargetItem):  # type: ignore[misc]
    """A translucent disc, which no data point looks like."""

    def __init__(self) -> None:
        super().__init__(symbol="o", pen=pg.mkPen(None), hoverPen=pg.mkPen(None))
        self.setFlags(self.GraphicsItemFlag(0))  # or each move is announced to Python three times, for nothing
        self._look: tuple[str, float] | None = None

    def _show_at(self, pixel: Array, colour: str) -> None:
        in_view = bool(self.canvas.holds(pixel))
        self.setVisible(in_view)
        if in_view:
            self.setPos(*pixel.tolist())
        if (colour, self.magnification) != self._look:
            self._look = (colour, self.magnification)
            self.setBrush(QColor(translucent(colour, _RESTING)))
            self.setHoverBrush(QColor(translucent(colour, _LIT)))
            self.scale = 2 * REACH * self.magnification  # TargetItem's diameter, in the window's pixels
            self.viewTransformChanged()


class PointItem(_Halo[PointHandle]):
    waits_for_pointer = False

    def stand_for(self, handle: PointHandle, canvas: Canvas, magnification: float, pointer: Array | None) -> None:
        super().stand_for(handle, handle.inset or canvas, magnification, pointer)

    def settle(self) -> None:
        self._show_at(self.canvas.px(*self.handle.at), self.handle.colour)

    def drag_from(self, press: Array) -> Drag:
        handle = self.handle
        canvas = self.canvas
        origin = canvas.px(*handle.at)
        return lambda shift: handle.moved(*canvas.value(origin + shift))

    def paint(self, painter: QPainter, *options: object) -> None:
        super().paint(painter, *options)
        if self.handle.arrows:
            painter.fillPath(_arrowheads(self.handle.arrows), QColor(self.handle.colour))


class NearestItem(_Halo[NearestHandle]):
    """One item serves for thousands of spots, by going to whichever is under the pointer."""

    _index: int | None = None

    def follow(self, pointer: Array | None) -> None:
        self._pointer = pointer
        self.settle()

    def settle(self) -> None:
        handle = self.handle
        if not self.moving:
            self._index = None if self._pointer is None else handle.index_near(self.canvas, self._pointer)
        if self._index is None or self._index >= len(handle.x):
            self.hide()
        else:
            self._show_at(self.canvas.px(handle.x[self._index], handle.y[self._index]), handle.colour)

    def drag_from(self, press: Array) -> Drag:
        handle = self.handle
        canvas = self.canvas
        index = self._index
        assert index is not None, "a hidden item cannot be taken"
        origin = canvas.px(handle.x[index], handle.y[index])
        return lambda shift: handle.moved(index, *canvas.value(origin + shift))


class LineItem(HandleItem[LineHandle], pg.InfiniteLine):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(movable=True, angle=0, pen=pg.mkPen(None))

    def settle(self) -> None:
        if self._pointer is None:
            self.hide()
            return
        # pyqtgraph draws wrongly from far away, so it gets a spot that is near the plot.
        centre = pixel_of(self.canvas.rect.center())
        anchor, along = self._nearest_spot(centre)
        near = bool(np.hypot(*(anchor - centre)) < self.canvas.rect.width() + self.canvas.rect.height())
        self.setVisible(near)
        if near:
            colour = QColor(translucent(self.handle.colour, _RESTING))
            self.setHoverPen(colour, width=2 * _LINE_REACH * self.magnification)  # which is also its reach
            self.setAngle(math.degrees(math.atan2(along[1], along[0])))
            self.setPos(QPointF(*anchor))
            self.viewTransformChanged()

    def _nearest_spot(self, pixel: Array) -> tuple[Array, Array]:
        """The pixel of the line that is nearest to this one, and the line's direction."""
        first, second = (self.canvas.px(*spot) for spot in self.handle.through)
        with np.errstate(all="ignore"):
            along = (second - first) / np.hypot(*(second - first))
            return first + along * ((pixel - first) @ along), along

    def drag_from(self, press: Array) -> Drag:
        handle = self.handle
        canvas = self.canvas
        origin, _along = self._nearest_spot(press)
        return lambda shift: handle.moved(*canvas.value(origin + shift))


class _Region(HandleItem[HandleKind], pg.ROI):  # type: ignore[misc]
    """A part of the plot that can be taken, and is never drawn."""

    is_drawn = False

    def __init__(self) -> None:
        super().__init__((0, 0), rotatable=False, resizable=False)
        self._outline = QPainterPath()

    def outline(self) -> QPainterPath:
        raise NotImplementedError

    def settle(self) -> None:
        self.setVisible(self._pointer is not None)
        if self._pointer is None:
            return
        plot = self.canvas.rect
        self._outline = self.outline()
        self.setPos((0, 0), update=False)
        self.setSize((plot.right(), plot.bottom()), update=False)

    def shape(self) -> QPainterPath:
        return self._outline

    def mouseDragEvent(self, event: MouseDragEvent) -> None:
        if event.isFinish() and self.isMoving:  # an ROI neither takes the last move nor accepts it
            self.setPos(self.mapToParent(event.pos()) - self.mapToParent(event.buttonDownPos()), update=False)
        if self.isMoving:
            event.accept()
        super().mouseDragEvent(event)


class AreaItem(_Region[AreaHandle]):
    def outline(self) -> QPainterPath:
        plot = self.canvas.rect
        outline = QPainterPath()
        if self.handle.disc:
            centre, radius = self.handle.disc
            pixels = min(radius * float(self.canvas.pixels_per_unit[0]), plot.width() + plot.height())
            outline.addEllipse(QPointF(*self.canvas.px(*centre)), pixels, pixels)
        else:
            outline.addRect(plot)
        return outline

    def drag_from(self, press: Array) -> Drag:
        handle = self.handle
        return lambda shift: handle.moved(press, press + shift)


class ShapeItem(_Region[ShapeHandle]):
    holds_frames = False

    def outline(self) -> QPainterPath:
        return self.handle.outline()

    def drag_from(self, press: Array) -> Drag:
        return self.handle.moved


ITEM_FOR: dict[type[BoardHandle], type[HandleItem[Any]]] = {
    PointHandle: PointItem,
    NearestHandle: NearestItem,
    LineHandle: LineItem,
    AreaHandle: AreaItem,
    ShapeHandle: ShapeItem,
}


def pixel_of(point: QPointF) -> Array:
    return np.array([point.x(), point.y()])


@cache
def _arrowheads(arrows: Arrows) -> QPainterPath:
    path = QPainterPath()
    for name, sign in (("up", -1), ("down", 1)):
        if name in arrows:
            base = 2.5 if arrows == "up-down" else -2.5  # a lone one stands in the middle
            corners = [(-4, base), (4, base), (0, base + 5)]
            path.addPolygon(QPolygonF([QPointF(x, sign * y) for x, y in corners]))
    return path
