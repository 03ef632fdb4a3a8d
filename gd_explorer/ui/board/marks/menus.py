"""The entries of a panel's menu that are about the user's marks and titles, and the menu of one mark."""

from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_, _
from gd_explorer.figures.framing.marks import MARKS, marks_on, set_aside_on
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.framing.titles import retitled, titles_set_aside
from gd_explorer.figures.main.fits.prediction import predicted_at
from gd_explorer.plotting.text import elided, printable
from gd_explorer.scene.panels import PANELS, TitlePart
from gd_explorer.scene.units import suits, units_of
from gd_explorer.scene.view import Annotation, AnnotationKind
from gd_explorer.ui.board.marks.marking import Marking
from gd_explorer.ui.board.marks.shapes import title_rooms
from gd_explorer.ui.widgets.commands import as_typed

_PARTS: dict[TitlePart, str] = {"heading": N_("Heading"), "x": N_("Horizontal axis"), "y": N_("Vertical axis")}
_CASCADE = 22  # pixels from one new mark to the next, so that none hides another


def add_panel_entries(menu: QMenu, marking: Marking, name: str) -> None:
    """New marks go to where the menu was asked for, if that is in the plot."""
    panel = marking.layouts.board.panels.get(name)
    if panel is None:
        return
    pixel = marking.asked_at
    if pixel is None or not panel.canvas.holds(pixel):
        pixel = _free_spot(panel, marking.player.step)
    adding = menu.addMenu(_("Add a mark"))
    for kind in _kinds_for(panel):
        adding.addAction(_(MARKS[kind].title), partial(marking.add, kind, panel, pixel))
    _add_list(menu, marking, panel)
    renaming = menu.addMenu(_("Rename"))
    for part in title_rooms(panel):
        renaming.addAction(_(_PARTS[part]), partial(marking.rename, panel, part))
    scene = marking.store.scene
    for part, text in titles_set_aside(scene, name).items():
        wording = _("Show “{text}” on these axes").format(text=_in_menu(text))
        renaming.addAction(wording, partial(marking.store.edit, retitled(scene, name, part, text)))
    titles = scene.view.titles
    others = tuple(each for each in titles if each.panel != name)
    if others != titles:
        renaming.addSeparator()
        renaming.addAction(_("Back to the usual names"), partial(marking.store.edit, {"view.titles": others}))


def _kinds_for(panel: Panel) -> list[AnnotationKind]:
    if panel.axes:
        predicts = predicted_at(panel.figure, 0.0, 0, panel.theme) is not None
        return [kind for kind in MARKS if predicts or kind != "prediction"]
    if "view.turn" in PANELS[panel.figure.panel].controls:  # what an arrow points at would turn away from under it
        return ["text"]
    return ["text", "arrow", "highlight"]


def _free_spot(panel: Panel, step: int) -> Array:
    plot = panel.canvas.rect
    shift = _CASCADE * (len(marks_on(panel, step)) % 5)
    wanted = (plot.left() + 0.35 * plot.width() + shift, plot.top() + 0.35 * plot.height() + shift)
    return np.asarray(np.minimum(wanted, (plot.right(), plot.bottom())))


def _add_list(menu: QMenu, marking: Marking, panel: Panel) -> None:
    """Every mark of the panel, so that the keyboard reaches it, even while it is not on show."""
    scene = marking.store.scene
    own = [each for each in scene.view.annotations if each.panel == panel.figure.panel]
    if not own:
        return
    listing = menu.addMenu(_("Your marks"))
    aside = set_aside_on(panel)
    for annotation in own:
        if annotation not in aside:
            add_mark_entries(listing.addMenu(_name_of(annotation)), marking, annotation)
    if aside:
        listing.addSeparator()
        listing.addAction(_("Made for other axes, and back when they are:")).setEnabled(False)
    for annotation in aside:
        add_mark_entries(listing.addMenu(_name_of(annotation)), marking, annotation)


def _name_of(annotation: Annotation) -> str:
    kind = _(MARKS[annotation.kind].title)
    text = _in_menu(annotation.text)
    return f"{kind} · {text}" if text else kind


def _in_menu(text: str) -> str:
    return as_typed(elided(printable(text), 220))


def add_mark_entries(menu: QMenu, marking: Marking, annotation: Annotation) -> None:
    def change(**values: object) -> None:
        marking.swap(annotation, replace(annotation, **values))

    def choose() -> None:
        marking.store.edit({"view.step": max(step, annotation.from_step)})
        marking.choose(annotation)

    scene = marking.store.scene
    step = marking.player.step
    if suits(annotation, scene):
        wording = _("Type its x") if annotation.kind == "prediction" else _("Edit the text")
        menu.addAction(wording, partial(marking.reword, annotation))
        menu.addAction(_("Move with the arrow keys"), choose)
        from_here = menu.addAction(_("Show from this step ({step:,}) on").format(step=step))
        from_here.triggered.connect(lambda: change(from_step=step))
        from_here.setEnabled(step != annotation.from_step)
        if annotation.from_step:
            text = _("Show from the start, not from step {step:,}").format(step=annotation.from_step)
            menu.addAction(text, lambda: change(from_step=0))
    else:
        menu.addAction(_("Show on these axes"), lambda: change(made_for=units_of(scene, annotation.panel)))
    menu.addAction(_("Delete"), partial(marking.swap, annotation, None))
