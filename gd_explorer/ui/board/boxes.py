"""Keeping a ViewBox, with the handles of its figure and its marks, over each panel of the board."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtWidgets import QGraphicsScene

from gd_explorer.figures.board import Board
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.handles import PointHandle
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.board.gestures import Gestures
from gd_explorer.ui.board.handle_items import BoardHandle
from gd_explorer.ui.board.marks.marking import Marking
from gd_explorer.ui.board.panel_box import PanelBox
from gd_explorer.ui.state.shown_store import ShownStore


class PanelBoxes:
    def __init__(self, scene: QGraphicsScene, store: ShownStore, gestures: Gestures, marking: Marking) -> None:
        self.covered: Board | None = None  # the board that the boxes lie over
        self.editing_points = False
        self.pointed_panel = ""  # the last that was under the pointer
        self._scene = scene
        self._store = store
        self._gestures = gestures
        self._marking = marking
        self._boxes: dict[str, PanelBox] = {}  # kept for good: a Qt item that is collected on a worker's thread aborts
        self._offered_for: object = None  # the step and the chosen mark

    def __getitem__(self, panel: str) -> PanelBox:
        return self._boxes[panel]

    def cover(self, board: Board, step: int, moment: float) -> None:
        """Bring the boxes and their handles up to date with the board."""
        is_new = board is not self.covered
        if is_new:
            self._uncover_unready(board)
        pulled_back = board.follow(moment)
        offered_for = (step, self._marking.chosen)
        for name, panel in board.panels.items():
            is_reframed = is_new or name in pulled_back
            if is_reframed:
                self._cover_panel(board, name, panel)
            handles_move = panel.figure.handles_move or panel.figure.view.annotations
            if is_reframed or (handles_move and offered_for != self._offered_for):
                self._boxes[name].offer(self._handles_of(panel, step), drawn=panel.figure.shows_handles)
        self.covered = board
        self._offered_for = offered_for

    def follow(self, position: QPointF | None) -> list[QRect]:
        """Take note of where the pointer is. Returns the cells that it is in, or has just left."""
        touched = []
        for name, box in self._boxes.items():
            was_inside = box.pointer is not None
            box.follow(position if box.isVisible() else None)
            if box.pointer is not None:
                self.pointed_panel = name
            if was_inside or box.pointer is not None:
                touched.append(box.cell)
        return touched

    def _handles_of(self, panel: Panel, step: int) -> list[BoardHandle]:
        """The topmost last. A mark never keeps the hand from a start, unless it is the chosen one."""
        own: list[BoardHandle] = list(panel.figure.handles(panel.canvas, step, self.editing_points))
        if not panel.figure.view.annotations:
            return own
        marks, chosen = self._marking.handles(panel, step)
        points = [handle for handle in own if isinstance(handle, PointHandle)]
        wider = [handle for handle in own if not isinstance(handle, PointHandle)]
        return [*wider, *marks, *points, *chosen]

    def _uncover_unready(self, board: Board) -> None:
        """A panel that waits for its study loses its handles, but goes on being zoomed if it has not moved."""
        for name, box in self._boxes.items():
            if name not in board.panels:
                box.offer([])
                box.setVisible(name in board.places and board.places[name].rect == box.cell)

    def _cover_panel(self, board: Board, name: str, panel: Panel) -> None:
        if name not in self._boxes:
            self._boxes[name] = self._new_box(name)
        box = self._boxes[name]
        zooms = self._store.scene.view.zooms
        awaited = next((zoom for zoom in zooms if zoom.panel == name and zoom not in panel.figure.view.zooms), None)
        box.cover(panel, board.places[name].rect, board.scale, awaited)
        if self.editing_points and PANELS[name].edits_points:
            box.setCursor(Qt.CursorShape.CrossCursor)
        elif box.hasCursor():
            box.unsetCursor()

    def _new_box(self, name: str) -> PanelBox:
        box = PanelBox(name)
        self._scene.addItem(box)
        box.zoomed.connect(self._gestures.zoom)
        box.handle_taken.connect(lambda holds_frames: self._gestures.take_handle(name, box.panel, holds_frames))
        box.handle_carried.connect(self._gestures.carry_handle)
        return box
