"""What only the window draws about marks: which is chosen, how many are set aside, and the pointer's prediction."""

from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gd_explorer.base.i18n import _, ngettext
from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Pointer
from gd_explorer.figures.framing.marks import Mark, set_aside_on
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.framing.titles import titles_set_aside
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import text_width, translucent
from gd_explorer.ui.board.marks.marking import Marking
from gd_explorer.ui.widgets.style import accent


def paint_overlay(painter: QPainter, board: Board, name: str, marking: Marking, pointer: Pointer | None) -> None:
    """Over one panel. `pointer` is None unless it rests on this one."""
    panel = board.panels[name]
    if pointer is None and not (panel.figure.view.annotations or panel.figure.view.titles):
        return
    device = Device(painter)
    with board.inside(painter, board.places[name].rect):
        panel.canvas.device = device
        guide = marking.prediction_at(panel, pointer) if pointer else None
        if guide:
            mark, can_pin = guide
            if can_pin and not marking.layouts.presenting:
                mark.annotation = replace(mark.annotation, text=_("click to pin"))
            mark.draw(device)
        if marking.layouts.presenting:
            return
        _note_set_aside(panel)
        chosen = marking.chosen_mark
        if chosen and chosen.annotation.panel == name:
            _show_as_chosen(chosen, device)


def _note_set_aside(panel: Panel) -> None:
    notes = []
    if count := len(set_aside_on(panel)):
        notes.append(ngettext("{count} mark set aside", "{count} marks set aside", count).format(count=count))
    if count := len(titles_set_aside(panel.figure.scene, panel.figure.panel)):
        notes.append(ngettext("{count} name set aside", "{count} names set aside", count).format(count=count))
    if notes:
        text = " · ".join(notes)
        canvas = panel.canvas
        room = QRectF(canvas.right - text_width(text) - 10, canvas.bottom - LINE - 4, text_width(text) + 8, LINE + 2)
        canvas.device.rectangle(room, translucent(panel.theme.paper, 0.85), panel.theme.rule, radius=3)
        canvas.text(text, (room.left() + 4, room.center().y()), panel.theme.muted)


def _show_as_chosen(mark: Mark, device: Device) -> None:
    canvas = mark.canvas
    canvas.device = device
    colour = accent(canvas.theme)
    canvas.stroke(mark.strokes, translucent(colour, 0.25), 7.0)
    if mark.block:
        device.rectangle(mark.block.rect, None, colour, radius=3)
    for end in mark.ends.values():
        if canvas.holds(end):
            canvas.marker(end, canvas.theme.paper, 4.5, "square", colour)
