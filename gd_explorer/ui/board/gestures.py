"""The pointer on the board: dragging a figure's handles, panning, zooming, clicking and hovering."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.engine.dataset import Array
from gd_explorer.figures.figure import Drag, Pointer
from gd_explorer.figures.panel import Panel
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import Zoom

if TYPE_CHECKING:
    from gd_explorer.ui.board.view import BoardView

# These are framed on the start and the data. While either is dragged they hold still, so that the motion shows.
_HELD = ("fit", "contour", "raw-contour")


class Gestures(pg.GraphicsObject):
    menu_wanted = Signal(str)  # for a panel

    def __init__(self, view: "BoardView") -> None:
        super().__init__()
        self.view, self.editing_points = view, False
        self._hover: QPointF | None = None
        self._last_panel = ""
        self._move: Callable[[QPointF, bool], None] | None = None

    def _under(self, position: QPointF, secondary: bool = False) -> tuple[str, Panel, Pointer] | None:
        for name, place in self.view.board.places.items():
            if place.panel and place.rect.contains(position.toPoint()):
                spot = self._within(name, position)
                return name, place.panel, Pointer(spot, self.view.player.step, self.editing_points, secondary)
        return None

    def _within(self, name: str, position: QPointF) -> Array:
        board = self.view.board
        return np.array((position - QPointF(board.places[name].rect.topLeft())).toTuple()) / board.scale

    def remark(self, name: str) -> str:
        """What a panel has to say about the spot under the pointer."""
        found = self._under(self._hover) if self._hover is not None else None
        if found and found[0] == name and found[1].canvas.holds(found[2].position):
            return found[1].figure.hover(found[1].canvas, found[2])
        return ""

    def hoverEvent(self, event: Any) -> None:
        self._hover = None if event.isExit() or self._move else event.pos()
        shape = Qt.CursorShape.ArrowCursor
        if self._hover is not None and (found := self._under(self._hover)):
            self._last_panel, panel, pointer = found
            if panel.figure.grab(panel.canvas, pointer):
                shape = Qt.CursorShape.OpenHandCursor
            elif self.editing_points and found[0] == "fit":
                shape = Qt.CursorShape.CrossCursor
        self.view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor if self._move else shape)
        self.view.redraw()

    def mouseClickEvent(self, event: Any) -> None:
        secondary = event.button() == Qt.MouseButton.RightButton
        if not (found := self._under(event.pos(), secondary)):
            return
        event.accept()
        name, panel, pointer = found
        editing = self.editing_points and name == "fit"
        store, inside = self.view.store, panel.canvas.holds(pointer.position)
        if editing and inside:  # each on the points that the one before has left
            store.when_solved(partial(self._edit_point, panel, pointer))
        elif event.double():
            store.edit({"view.zooms": self._zooms_but(name)})
        elif secondary:
            self.menu_wanted.emit(name)
        elif inside and (changes := panel.figure.click(panel.canvas, pointer)):
            store.edit(changes)

    def _edit_point(self, panel: Panel, pointer: Pointer) -> None:
        store, kind = self.view.store, type(panel.figure)
        try:
            changes = kind(store.solution).click(panel.canvas, pointer) if kind.applies(store.solution) else None
        except InputError as error:
            store.failed.emit(str(error))
            return
        if changes:
            store.edit(changes | {"view.zooms": self._pinned(("fit",))})

    def mouseDragEvent(self, event: Any) -> None:
        if event.isStart():
            found = self._under(event.buttonDownPos()) if event.button() == Qt.MouseButton.LeftButton else None
            self._move = self._begin(*found, event.buttonDownPos()) if found else None
        if self._move:
            event.accept()
            self._move(event.pos(), event.isFinish())
        if event.isFinish():
            self._move = None

    def _begin(self, name: str, panel: Panel, pointer: Pointer, origin: QPointF) -> Callable[[QPointF, bool], None]:
        store, gesture, scale = self.view.store, object(), self.view.board.scale
        # A picture of data that has since been edited would drag the old data back in.
        drag: Drag | None = (
            panel.figure.grab(panel.canvas, pointer) if panel.figure.scene.data == store.scene.data else None
        )
        own, held, others = store.scene.view.zooms, self._pinned(_HELD), self._zooms_but(name)

        def move(position: QPointF, last: bool) -> None:
            shift = np.array((position - origin).toTuple()) / scale
            if drag:
                changes: Changes = drag(pointer.position + shift)
                moves_frame = any(key == "data" or key.startswith("run") for key in changes) and name in _HELD
                store.edit(changes | ({"view.zooms": held} if moves_frame else {}), gesture)
                if last and moves_frame:
                    store.edit({"view.zooms": tuple(z for z in held if z in own or self._is_framed(z.panel))}, gesture)
            elif _can_zoom(panel):
                store.edit(
                    {"view.zooms": (*others, _zoom(name, panel.canvas, _corners(panel.canvas) - shift))}, gesture
                )

        return move

    def _is_framed(self, name: str) -> bool:
        place = self.view.board.places.get(name)
        return bool(place and place.panel and place.panel.figure.is_framed(place.panel.canvas))

    def wheelEvent(self, event: Any) -> None:
        if found := self._under(event.pos()):
            event.accept()
            self._zoom_by(0.8 ** (event.delta() / 120), found[0], found[1], found[2].position)

    def zoom_by(self, factor: float) -> None:
        """For the keyboard: round the middle of the panel last under the pointer, or else of the contour."""
        places = self.view.board.places
        name = next((name for name in (self._last_panel, "contour", *places) if name in places), "")
        if panel := places[name].panel:
            self._zoom_by(factor, name, panel, np.array(panel.canvas.rect.center().toTuple()))

    def _zoom_by(self, factor: float, name: str, panel: Panel, centre: Array) -> None:
        if _can_zoom(panel):
            zoom = _zoom(name, panel.canvas, centre + factor * (_corners(panel.canvas) - centre))
            self.view.store.edit({"view.zooms": (*self._zooms_but(name), zoom)}, ("zoom", name))

    def _zooms_but(self, *names: str) -> tuple[Zoom, ...]:
        return tuple(zoom for zoom in self.view.store.scene.view.zooms if zoom.panel not in names)

    def _pinned(self, names: tuple[str, ...]) -> tuple[Zoom, ...]:
        """The view's zooms, and these panels as they are framed now."""
        own = self.view.store.scene.view.zooms
        free = set(names) - {zoom.panel for zoom in own}
        panels = {name: place.panel for name, place in self.view.board.places.items() if name in free}
        frames = (_zoom(name, p.canvas, _corners(p.canvas)) for name, p in panels.items() if p and _can_zoom(p))
        return (*own, *frames)


def _can_zoom(panel: Panel) -> bool:
    return panel.axes is not None and panel.figure.zoomable


def _corners(canvas: Canvas) -> Array:
    return np.array([(canvas.left, canvas.bottom), (canvas.right, canvas.top)])


def _zoom(name: str, canvas: Canvas, corners: Array) -> Zoom:
    with np.errstate(all="ignore"):
        x, y = np.clip(canvas.value(corners), -1e300, 1e300).tolist()
    return Zoom(name, tuple(x), tuple(y))
