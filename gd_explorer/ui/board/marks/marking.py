"""Adding, choosing, moving, rewording and deleting the user's marks, and renaming a panel's titles."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.figures.figure import Pointer
from gd_explorer.figures.framing.marks import MARKS, Mark, PredictionMark, canvas_for_marks, marks_on, round_spot
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.framing.titles import own_title, retitled
from gd_explorer.figures.handles import REACH
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.panels import TitlePart
from gd_explorer.scene.units import suits, units_of
from gd_explorer.scene.view import Annotation, AnnotationKind
from gd_explorer.ui.board.handle_items import ShapeHandle
from gd_explorer.ui.board.layouts import BoardLayouts
from gd_explorer.ui.board.marks.shapes import disc_at, outline_of, title_rooms
from gd_explorer.ui.board.marks.text_editor import InPlaceEditor
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import parse_number, typed

_KEY = Qt.Key
_NUDGES = {_KEY.Key_Left: (-4, 0), _KEY.Key_Right: (4, 0), _KEY.Key_Up: (0, -4), _KEY.Key_Down: (0, 4)}
_DELETING = (_KEY.Key_Delete, _KEY.Key_Backspace)
_REWORDING = (_KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_F2)
MARK_KEYS = (*_NUDGES, *_DELETING, *_REWORDING, _KEY.Key_Escape)  # a chosen mark takes them from the player

_NEW_ENDS = {"arrow": (60.0, -45.0), "highlight": (80.0, 55.0)}  # pixels from a new mark's spot to its other end
_EDITOR_INSET = QPointF(3, 5)  # from the editor's corner to its text


class _Addition(NamedTuple):
    annotation: Annotation
    gesture: object


class Marking(QObject):
    chosen_changed = Signal()

    def __init__(self, store: ShownStore, player: Player, layouts: BoardLayouts, widget: QWidget) -> None:
        super().__init__(widget)
        self.store = store
        self.player = player
        self.layouts = layouts
        self.chosen: Annotation | None = None  # by value, so that an undo or another page simply drops it
        self.asked_at: Array | None = None  # the pixel of its panel at which a menu was asked for
        self._just_pinned: _Addition | None = None  # by a click that may turn out to be half of a double one
        self._widget = widget
        self._editor: InPlaceEditor | None = None  # made when first needed

    def choose(self, annotation: Annotation | None) -> None:
        if annotation != self.chosen:
            self.chosen = annotation
            self.chosen_changed.emit()
        if annotation:
            self._widget.setFocus()

    @property
    def chosen_mark(self) -> Mark | None:
        """The chosen annotation, if it is on show."""
        chosen = self.chosen
        if chosen is None or chosen not in self.store.scene.view.annotations or chosen.from_step > self.player.step:
            return None
        return self._laid_out(chosen)

    def _laid_out(self, annotation: Annotation) -> Mark | None:
        panel = self.layouts.board.panels.get(annotation.panel)
        if panel is None or not suits(annotation, panel.figure.scene):
            return None
        return MARKS[annotation.kind](annotation, panel, self._step_on(panel))

    def _step_on(self, panel: Panel) -> int:
        return min(self.player.step, panel.figure.solution.last_step)

    # Edits

    def add(self, kind: AnnotationKind, panel: Panel, pixel: Array) -> _Addition | None:
        """Put a new mark at a pixel of a panel, and ask for its text."""
        canvas = canvas_for_marks(panel)
        name = panel.figure.panel
        other_end = None
        if kind in _NEW_ENDS:
            reach = np.array(_NEW_ENDS[kind])
            other_end = round_spot(canvas, pixel + reach if canvas.holds(pixel + reach) else pixel - reach)
        x, y = np.where(MARKS[kind].free, round_spot(canvas, pixel), 0.0).tolist()
        new = Annotation(name, (x, y), "", kind, other_end, made_for=units_of(panel.figure.scene, name))
        if len(self.store.scene.view.annotations) >= limits.ANNOTATIONS:
            message = _("A scene may have at most {count} marks. Delete one first.")
            self.store.refuse(InputError(message.format(count=limits.ANNOTATIONS), key="view.annotations"))
            return None
        gesture = object()  # the mark and its first text are undone together
        if kind != "text":  # which is nothing until it is typed
            self.swap(None, new, gesture)
        if kind != "prediction":
            self.reword(new, gesture)
        return _Addition(new, gesture)

    def swap(self, old: Annotation | None, new: Annotation | None, gesture: object = None) -> None:
        """Add, replace or delete one annotation."""
        self.store.edit(_swapped(self.store.scene.view.annotations, old, new), gesture)
        self.choose(None if self.layouts.presenting else new)

    def reword(self, annotation: Annotation, gesture: object = None) -> None:
        """Open the editor on a mark's text, or on a prediction's x."""
        mark = self._laid_out(annotation)
        if mark is None:
            return
        spot = mark.text_spot
        at = mark.canvas.rect.center() if spot is None else QPointF(*spot) + QPointF(6, -8)
        if mark.block:
            at = mark.block.rect.topLeft()

        def take_x(text: str) -> None:
            self.swap(annotation, replace(annotation, at=(parse_number(text), 0.0)))

        def take_text(text: str) -> None:
            is_nothing = annotation.kind == "text" and not text
            self.swap(annotation, None if is_nothing else replace(annotation, text=text), gesture)

        if annotation.kind == "prediction":
            self._ask(annotation.panel, at, typed(annotation.at[0]), _("The x to predict at"), take_x)
        else:
            hint = _("Your text") if annotation.kind == "text" else _("A label, if you want one")
            self._ask(annotation.panel, at, annotation.text, hint, take_text)

    def rename(self, panel: Panel, part: TitlePart) -> None:
        """Open the editor on a heading or an axis name."""
        figure = panel.figure
        axes = figure.axes()
        usual = figure.heading() if part == "heading" or axes is None else getattr(axes, part).label
        own = own_title(figure.scene, figure.panel, part)
        room = title_rooms(panel)[part]
        at = {"heading": QPointF(8, 8), "x": room.topLeft(), "y": room.center()}[part]

        def take(text: str) -> None:
            text = " ".join(text.split())
            self.store.edit(retitled(self.store.scene, figure.panel, part, None if text == usual else text))

        self._ask(figure.panel, at, usual if own is None else own, _("Left empty, it is hidden"), take)

    def _ask(self, panel: str, at: QPointF, text: str, hint: str, take: Callable[[str], object]) -> None:
        board = self.layouts.board
        if self._editor is None:
            self._editor = InPlaceEditor(self._widget, self.store.refuse)
        self.player.pause()
        if panel in board.places:
            corner = at * board.scale + QPointF(board.places[panel].rect.topLeft())
            self._editor.ask(corner - _EDITOR_INSET, text, hint, take)

    # The pointer

    def handles(self, panel: Panel, step: int) -> tuple[list[ShapeHandle], list[ShapeHandle]]:
        """Those of the panel's other marks, and those of the chosen one."""
        others: list[ShapeHandle] = []
        chosen: list[ShapeHandle] = []
        for mark in marks_on(panel, step):
            is_chosen = mark.annotation == self.chosen
            handles = [ShapeHandle(partial(outline_of, mark, is_chosen), partial(self._carried, mark, ""))]
            for end, pixel in mark.ends.items():
                handles.append(ShapeHandle(partial(disc_at, pixel), partial(self._carried, mark, end)))
            (chosen if is_chosen else others).extend(handles)
        return others, chosen

    def _carried(self, mark: Mark, end: str, shift: Array) -> Changes:
        moved = mark.moved(shift, end)
        if not self.layouts.presenting:
            self.chosen = moved
        return _swapped(mark.figure.view.annotations, mark.annotation, moved)

    def mark_at(self, panel: Panel, pixel: Array, filled: bool = False) -> Mark | None:
        for mark in reversed(marks_on(panel, self._step_on(panel))):
            if outline_of(mark, filled).contains(QPointF(*pixel)):
                return mark
        return None

    def prediction_at(self, panel: Panel, pointer: Pointer) -> tuple[PredictionMark, bool] | None:
        """The guide for where the pointer is, if the panel has one, and whether a click would pin it."""
        if panel.figure.panel != "fit" or pointer.editing_points or not panel.axes:
            return None
        if not panel.canvas.holds(pointer.position) or self.mark_at(panel, pointer.position):
            return None
        step = self._step_on(panel)

        def guide(shift: float) -> PredictionMark:
            x, _y = round_spot(panel.canvas, pointer.position + np.array([shift, 0]))
            return PredictionMark(Annotation("fit", (x, 0.0), kind="prediction"), panel, step)

        here = guide(0)
        if here.predicted is None:
            return None
        heights = [mark.tip[1] for mark in (guide(-REACH / 2), here, guide(REACH / 2))]  # a steep line is near too
        return here, bool(min(heights) - REACH <= pointer.position[1] <= max(heights) + REACH)

    def click(self, panel: Panel, pointer: Pointer) -> bool:
        """Choose the mark under the pointer, or pin a prediction. Returns whether the click is used up."""
        self._just_pinned = None
        hit = self.mark_at(panel, pointer.position)
        guide = self.prediction_at(panel, pointer)
        if guide and guide[1]:
            self._just_pinned = self.add("prediction", panel, pointer.position)
            self.choose(None)  # the arrow keys stay with the player, so that the pin is seen to follow
            return True
        mark = hit or self.mark_at(panel, pointer.position, filled=True)
        self.choose(mark.annotation if mark and not self.layouts.presenting else None)
        return hit is not None

    def double_click(self, panel: Panel, pixel: Array) -> bool:
        """Edit the mark or the title under the pointer. Returns whether there is one."""
        if self._just_pinned:
            self.swap(self._just_pinned.annotation, None, self._just_pinned.gesture)
            return False
        if self.layouts.presenting:
            return False
        if mark := self.mark_at(panel, pixel):
            self.reword(mark.annotation)
            return True
        for part, room in title_rooms(panel).items():
            if room.contains(QPointF(*pixel)):
                self.rename(panel, part)
                return True
        return False

    # The keyboard

    def press(self, event: QKeyEvent) -> bool:
        """Act on the chosen mark. Returns whether the key was for it."""
        key = Qt.Key(event.key()) if event.key() in MARK_KEYS else None
        mark = self.chosen_mark
        if mark is None or key is None:
            return False
        if key in _NUDGES:
            end = "other_end" if mark.ends and event.modifiers() & Qt.KeyboardModifier.ShiftModifier else ""
            self.swap(mark.annotation, mark.moved(np.array(_NUDGES[key]), end), ("nudge", mark.annotation.text))
        elif key in _DELETING:
            self.swap(mark.annotation, None)
        elif key in _REWORDING:
            self.reword(mark.annotation)
        else:
            self.choose(None)
        return True


def _swapped(annotations: tuple[Annotation, ...], old: Annotation | None, new: Annotation | None) -> Changes:
    index = annotations.index(old) if old in annotations else len(annotations)
    between = () if new is None else (new,)
    return {"view.annotations": (*annotations[:index], *between, *annotations[index + 1 :])}
