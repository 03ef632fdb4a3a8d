"""What the hand does on the board, as edits to the scene: zooms, dragged handles and clicks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Pointer
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.view import Zoom
from gd_explorer.ui.board.layouts import BoardLayouts
from gd_explorer.ui.state.shown_store import ShownStore


@dataclass(frozen=True, eq=False)
class _HandleDrag:
    """One drag of a handle. As the gesture of its edits, it makes them one step to undo."""

    own_zooms: tuple[Zoom, ...]  # the user's, from before
    held_frames: tuple[Zoom, ...]  # of the panels that would otherwise move with the handle, and hide its motion


class Gestures:
    def __init__(self, store: ShownStore, layouts: BoardLayouts) -> None:
        self._store = store
        self._layouts = layouts
        self._drag: _HandleDrag | None = None

    def zoom(self, zoom: Zoom, gesture: object) -> None:
        self._store.edit({"view.zooms": (*self._zooms_but(zoom.panel), zoom)}, gesture)

    def reset_zoom(self, name: str) -> None:
        self._store.edit({"view.zooms": self._zooms_but(name)})

    def take_handle(self, name: str, panel: Panel, holds_frames: bool) -> None:
        scene = self._store.scene
        if panel.figure.scene.data != scene.data:  # a picture of data since edited would drag the old data back in
            self._drag = None
            return
        held: tuple[Zoom, ...] = ()
        if holds_frames and PANELS[name].holds_still and panel.held_frame(name):
            held = self._frames_of(record.name for record in PANELS.values() if record.holds_still)
        self._drag = _HandleDrag(scene.view.zooms, held)
        self._store.pace.slow_down()

    def carry_handle(self, changes: Changes, let_go: bool) -> None:
        drag = self._drag
        if drag is None:
            return
        if drag.held_frames:
            changes = {**changes, "view.zooms": _overlaid(drag.own_zooms, drag.held_frames)}
        self._store.edit(changes, drag)
        if let_go and drag.held_frames:  # a frame that still shows what matters is kept, so that nothing jumps
            board = self._layouts.board
            kept = _yielding(zoom for zoom in drag.held_frames if _is_framed(board, zoom.panel))
            held = {zoom.panel for zoom in drag.held_frames}
            own = [zoom for zoom in drag.own_zooms if zoom.panel not in held]
            self._store.edit({"view.zooms": (*own, *kept)}, drag)
        if let_go:
            self._drag = None
            self._store.pace.catch_up()

    def click(self, panel: Panel, pointer: Pointer) -> None:
        changes = panel.figure.click(panel.canvas, pointer)
        if changes:
            self._store.edit(changes)

    def edit_point(self, name: str, panel: Panel, pointer: Pointer) -> None:
        """Add or delete a point. Quick clicks each work on the points that the one before has left."""
        self._store.when_solved(partial(self._edit_point_now, name, panel, pointer))

    def _edit_point_now(self, name: str, panel: Panel, pointer: Pointer) -> None:
        solution = self._store.solution
        kind = type(panel.figure)
        if not kind.applies(solution):
            return
        try:
            changes = kind(solution).click(panel.canvas, pointer)
        except InputError as error:
            self._store.refuse(error)
            return
        if changes:
            zooms = _overlaid(self._store.scene.view.zooms, _yielding(self._frames_of([name])))
            self._store.edit({**changes, "view.zooms": zooms})

    def _zooms_but(self, name: str) -> tuple[Zoom, ...]:
        return tuple(zoom for zoom in self._store.scene.view.zooms if zoom.panel != name)

    def _frames_of(self, names: Iterable[str]) -> tuple[Zoom, ...]:
        """Zooms that keep these panels as they are framed now. One that the user has zoomed needs no other."""
        zoomed = {zoom.panel for zoom in self._store.scene.view.zooms if not zoom.yields}
        panels = self._layouts.board.panels
        frames = (panels[name].held_frame(name) for name in names if name in panels and name not in zoomed)
        return tuple(frame for frame in frames if frame)


def _overlaid(zooms: tuple[Zoom, ...], frames: tuple[Zoom, ...]) -> tuple[Zoom, ...]:
    framed = {frame.panel for frame in frames}
    return (*(zoom for zoom in zooms if zoom.panel not in framed), *frames)


def _yielding(frames: Iterable[Zoom]) -> tuple[Zoom, ...]:
    """The user did not ask for them, so the view may still pull back from them when a run explodes."""
    return tuple(replace(frame, yields=True) for frame in frames)


def _is_framed(board: Board, name: str) -> bool:
    panel = board.panels.get(name)
    return panel is not None and not board.solution.explodes and panel.figure.is_framed(panel.canvas)
