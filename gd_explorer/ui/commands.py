"""Every command, as a row in one table that feeds the menus, the buttons, the shortcuts and the help."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from gd_explorer.analysis import races
from gd_explorer.analysis.point_edits import can_edit_points
from gd_explorer.base import limits
from gd_explorer.base.i18n import LANGUAGES, N_, language
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.catalog import figure_for, title_of
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.panels import DESCENT_PANELS, MAIN_PANELS, MODEL_PANELS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import File, Generated, Landscape, View
from gd_explorer.teaching.worked_step.worked import worked_latex, worked_text
from gd_explorer.ui.widgets.style import APPEARANCES, chosen_appearance

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

Act = Callable[["MainWindow"], object]


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Act
    keys: tuple[str, ...] = ()
    tip: str = ""
    applies: Act | None = None
    checked: Act | None = None
    yields_keys: bool = False  # to the control in focus, while it does not apply


@dataclass(frozen=True)
class Menu:
    name: str
    text: str
    items: tuple["Command | Menu | None", ...] = ()  # None is a separator


def _later(module: str, function: str) -> Act:
    """A function whose module loads only when the command is first used."""
    return lambda w: getattr(import_module(f"gd_explorer.ui.{module}"), function)(w)


def _studies_on_screen(w: "MainWindow") -> dict:
    shown = (place.panel.figure for place in w.board_view.board.places.values() if place.panel)
    return {study: figure.result for figure in shown if (study := figure.study())}


def _export(w: "MainWindow") -> None:
    from gd_explorer.ui.dialogs.export_dialog import show_export_dialog

    w.player.pause()
    show_export_dialog(w, w.still(), w.document.name, w.theme, _studies_on_screen(w), w.notify)


def _copy_picture(w: "MainWindow") -> None:
    from gd_explorer.ui.dialogs.export_dialog import copy_picture

    copy_picture(w, w.still(), w.theme, _studies_on_screen(w), w.notify)


def _once_solved(act: Act) -> Act:
    return lambda w: w.store.when_solved(lambda: act(w))


def _copy_worked_step(written: Callable[[Solution, int], str]) -> Act:
    return lambda w: QApplication.clipboard().setText(written(w.store.solution, w.player.step))


def _compute(changes: Callable[[Solution, Progress], Changes]) -> Act:
    """An edit that takes some working out."""
    return lambda w: w.store.work_out(changes)


def _suited(solution: Solution, progress: Progress) -> Changes:
    return {"run.learning_rate": races.suitable_rate(solution.objective, solution.scene.run, progress)}


def _continue(w: "MainWindow") -> None:
    if changes := races.continued(w.store.solution):
        w.player.resume()
        w.store.edit(changes)


def _reset(w: "MainWindow") -> None:
    w.store.edit({"view.zooms": (), "view.step": 0})


def _next_sample(w: "MainWindow") -> None:
    data = w.store.scene.data
    assert isinstance(data, Generated)
    w.store.edit({"data.seed": (data.seed + 1) % 2**32})


def _editable(w: "MainWindow") -> bool:
    return (problem := w.store.solution.regression) is not None and can_edit_points(problem)


def _has_room(w: "MainWindow") -> bool:
    return len(w.store.scene.runs) < limits.RUNS


def _toggle_panel(w: "MainWindow", panel: str) -> None:
    """On a full board, a new one takes the last one's place."""
    shown = [name for name in w.store.scene.view.panels if figure_for(name, w.store.solution)]
    panels = [name for name in shown if name != panel] if panel in shown else [*shown[: limits.PANELS - 1], panel]
    w.store.edit({"view.panels": tuple(panels or shown)})


def _panel(panel: str) -> Command:
    return Command(
        f"panel-{panel}", title_of(panel), lambda w: _toggle_panel(w, panel),
        applies=lambda w: figure_for(panel, w.store.solution), checked=lambda w: panel in w.store.scene.view.panels,
    )  # fmt: skip


def _layout(name: str, text: str, *panels: str) -> Command:
    def show(w: "MainWindow") -> None:
        data = w.store.scene.data  # test points are drawn last, so adding them leaves the training points alone
        untested = isinstance(data, Generated) and not data.n_test and {"by-degree", "by-lambda"} & set(panels)
        w.store.edit({"view.panels": panels} | ({"data.n_test": 1000} if untested else {}))

    return Command(f"layout-{name}", text, show, applies=lambda w: figure_for(panels[-1], w.store.solution))


def _example(title: str) -> Command:
    return Command(f"example-{title}", title, lambda w: w.document.begin_from(PRESETS[title], title))


def _race(name: str, race: races.Race) -> Command:
    return Command(f"race-{name}", race.title, _compute(race.changes), applies=lambda w: race.applies(w.store.solution))


def _option(name: str, text: str, choose: str, current: Callable[[], str]) -> Command:
    return Command(f"{choose}-{name}", text, lambda w: getattr(w, choose)(name), checked=lambda w: current() == name)


def _save(w: "MainWindow") -> None:
    (w.lecture if w.lectern.editing or w.lecture.is_modified else w.document).save()


def _walk(w: "MainWindow", way: int) -> None:
    if not w.presenter.lift_curtain():
        w.lectern.walk(way)


def _has_lecture(w: "MainWindow") -> bool:
    return w.lectern.book is not None


def _page_beyond(way: int) -> Act:
    return lambda w: w.lectern.book and 0 <= w.lectern.index + way < len(w.lectern.book.lecture.pages)


def _toggle_all_controls(w: "MainWindow") -> None:
    w.lectern.all_controls = not w.lectern.all_controls
    w.stage.arrange()


def _in_hall(name: str, text: str, run: Act, *keys: str) -> Command:
    return Command(name, text, run, keys, applies=lambda w: w.presenter.active, yields_keys=True)


def _deck(name: str, text: str, kind: str, whole_course: bool) -> Command:
    return Command(
        name, text, lambda w: w.lecture.export(kind, whole_course), applies=None if whole_course else _has_lecture
    )


VIEWS = Menu("views", N_("Views"), (
    _layout("usual", N_("The usual four"), *View().panels),
    _layout("why", N_("Why this step"), "contour", "taylor", "step", "slices"),
    _layout("rate", N_("Choosing the rate"), "loss", "contour", "rates", "sweep"),
    _layout("overfitting", N_("Overfitting"), "fit", "errors", "weights", "by-degree"),
    _layout("penalty", N_("Regularization"), "fit", "contour", "weight-paths", "by-lambda"),
    _layout("resampling", N_("Bias and variance"), "ghosts", "dartboard", "bias-variance"),
    None,
    *map(_panel, MAIN_PANELS),
    Menu("descent-panels", N_("About descent"), tuple(map(_panel, DESCENT_PANELS))),
    Menu("model-panels", N_("About the model"), tuple(map(_panel, MODEL_PANELS))),
    None,
    Command("step-table", N_("Table of steps"), lambda w: w.docks.toggle("steps"), ("Ctrl+T",),
            checked=lambda w: w.docks.is_open("steps")),
    Command("point-table", N_("Table of points"), lambda w: w.docks.toggle("points"), applies=_editable,
            checked=lambda w: w.docks.is_open("points")),
))  # fmt: skip

_LANDSCAPES = [title for title, scene in PRESETS.items() if isinstance(scene.data, Landscape)]

MENUS = (
    Menu("file", N_("&File"), (
        Command("new", N_("New"), lambda w: w.document.new(), ("Ctrl+N",)),
        Command("open", N_("Open a scene, a lecture or a table…"), lambda w: w.document.choose_and_open(), ("Ctrl+O",),
                N_("Open a table of your own, or a saved scene. You can also drop or paste one")),
        Menu("recent", N_("Open recent")),
        Menu("examples", N_("Examples"), (
            *(_example(title) for title in PRESETS if title not in _LANDSCAPES), None, *map(_example, _LANDSCAPES),
        )),
        Command("columns", N_("Choose columns…"), lambda w: w.document.choose_columns(w.store.scene.data),
                tip=N_("Choose other columns, or change how the table is read"),
                applies=lambda w: isinstance(w.store.scene.data, File)),
        None,
        Command("save", N_("Save"), _save, ("Ctrl+S",)),
        Command("save-as", N_("Save as…"), lambda w: w.document.save_as(), ("Ctrl+Shift+S",)),
        Command("export", N_("Export…"), _once_solved(_export),
                ("Ctrl+E",),
                N_("Make a picture, a movie or slides")),
        None,
        Command("quit", N_("Quit"), lambda w: w.close(), ("Ctrl+Q",)),
    )),
    Menu("edit", N_("&Edit"), (
        Command("undo", N_("Undo"), lambda w: w.store.undo(), ("Ctrl+Z",),
                applies=lambda w: w.store.history.canUndo() or w.store.worker.busy),
        Command("redo", N_("Redo"), lambda w: w.store.history.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"),
                applies=lambda w: w.store.history.canRedo()),
        None,
        Command("copy-picture", N_("Copy the picture"), _copy_picture,
                ("Ctrl+Shift+C",)),
        Command("copy-scene", N_("Copy the scene as text"), lambda w: w.document.copy(), ("Ctrl+C",)),
        Command("copy-step", N_("Copy this step as text"), _copy_worked_step(worked_text)),
        Command("copy-latex", N_("Copy this step as LaTeX"), _copy_worked_step(worked_latex)),
        Command("paste", N_("Paste a table or a scene"), lambda w: w.document.paste(), ("Ctrl+V",)),
        None,
        Command("new-sample", N_("New sample"), _next_sample, ("N",), N_("Draw other points from the same truth"),
                lambda w: isinstance(w.store.scene.data, Generated)),
        Command("edit-points", N_("Edit points"), lambda w: w.toggle_point_editing(), ("E",),
                N_("On the fit: click to add a point, drag to move one, right-click to delete one"), _editable,
                lambda w: w.board_view.editing_points),
    )),
    Menu("run", N_("&Run"), (
        Command("play", N_("Play or pause"), lambda w: w.player.toggle(), ("Space",)),
        Command("forward", N_("One step forward"), lambda w: w.player.move(1), ("Right",)),
        Command("back", N_("One step back"), lambda w: w.player.move(-1), ("Left",)),
        Command("first", N_("First step"), lambda w: w.player.go_to(0), ("Home",)),
        Command("last", N_("Last step"), lambda w: w.player.go_to(math.inf), ("End",)),
        Command("reset", N_("Reset the step and the zoom"), _reset, ("R",)),
        Command("continue", N_("Continue"), _continue, tip=N_("Let this run go on for as long again"),
                applies=lambda w: races.continued(w.store.solution)),
        None,
        Command("suit-rate", N_("Find a rate that suits this run"), _compute(_suited)),
        Menu("races", N_("Compare"), tuple(_race(name, race) for name, race in races.RACES.items())),
        Command("add-run", N_("Add a run"), lambda w: w.store.edit(races.with_run_added(w.store.scene, copy=False)),
                tip=N_("Add a run of plain descent from the same start"), applies=_has_room),
        Command("duplicate-run", N_("Duplicate this run"),
                lambda w: w.store.edit(races.with_run_added(w.store.scene, copy=True)), ("Ctrl+D",), applies=_has_room),
        Command("remove-run", N_("Remove this run"), lambda w: w.store.edit(races.without_run(w.store.scene)),
                applies=lambda w: len(w.store.scene.runs) > 1),
    )),
    Menu("view", N_("&View"), (
        VIEWS,
        None,
        Command("zoom-in", N_("Zoom in"), lambda w: w.board_view.zoom_by(0.7), ("+", "=")),
        Command("zoom-out", N_("Zoom out"), lambda w: w.board_view.zoom_by(1 / 0.7), ("-",)),
        Command("fit-to-view", N_("Fit to view"), lambda w: w.store.edit({"view.zooms": ()}), ("F",)),
        None,
        Menu("appearance", N_("Appearance"),
             tuple(_option(name, text, "set_appearance", chosen_appearance) for name, text in APPEARANCES.items())),
        Menu("language", N_("Language"),
             tuple(_option(code, text, "set_language", language) for code, text in LANGUAGES.items())),
    )),
    Menu("lessons", N_("&Lessons"), (
        Command("gallery", N_("All lessons…"), _later("lectures.gallery", "show_gallery"), ("Ctrl+L",)),
        Command("next", N_("Next stop or page"), lambda w: _walk(w, 1), ("PgDown",)),
        Command("previous", N_("Previous stop or page"), lambda w: _walk(w, -1), ("PgUp",)),
        Command("next-page", N_("Next page"), lambda w: w.lectern.turn(1), ("Ctrl+PgDown",), applies=_has_lecture),
        Command("previous-page", N_("Previous page"), lambda w: w.lectern.turn(-1), ("Ctrl+PgUp",),
                applies=_has_lecture),
        Command("all-controls", N_("Show all the controls"), _toggle_all_controls,
                applies=lambda w: (_has_lecture(w) or w.presenter.active) and not w.lectern.asking,
                checked=lambda w: w.lectern.all_controls),
        Command("restore-page", N_("Restore the page"), lambda w: w.lectern.restore_page(),
                tip=N_("Put the scene back as the page has it"), applies=lambda w: w.lectern.is_changed),
        Command("close-lecture", N_("Close the lesson or lecture"), lambda w: w.lecture.close(), ("Ctrl+W",),
                N_("Close this, and go back to your own scene"), _has_lecture),
        None,
        Command("present", N_("Present"), lambda w: w.presenter.start(), ("F5", "Shift+F5"),
                N_("Fill the screen, with type for a hall")),
        Menu("presenting", N_("While presenting"), (
            _in_hall("blank", N_("Blank the screen"), lambda w: w.presenter.toggle_blank(), "B", "."),
            _in_hall("hall-controls", N_("Show or hide the controls"), lambda w: w.presenter.toggle_controls(), "C"),
            _in_hall("leave-presenting", N_("Leave presenting"), lambda w: w.presenter.leave(), "Esc"),
        )),
        None,
        Command("add-page", N_("Add this view as a page"), lambda w: w.lecture.add_page(), ("Ctrl+M",),
                N_("Add this view to your lecture, after the current page"), lambda w: not w.lectern.asking),
        Menu("lecture", N_("Your lecture"), (
            Command("edit-lecture", N_("Edit the pages"), lambda w: w.lecture.toggle_editing(),
                    tip=N_("Write, add and reorder pages. A lesson becomes your own copy"), applies=_has_lecture,
                    checked=lambda w: w.lectern.editing),
            Command("update-page", N_("Update this page's view"), lambda w: w.lecture.update_view(),
                    tip=N_("Make the current view this page's"),
                    applies=lambda w: _has_lecture(w) and not w.lectern.asking),
            Command("page-up", N_("Move this page up"), lambda w: w.lecture.move_page(-1), applies=_page_beyond(-1)),
            Command("page-down", N_("Move this page down"), lambda w: w.lecture.move_page(1), applies=_page_beyond(1)),
            Command("delete-page", N_("Delete this page"), lambda w: w.lecture.delete_page(),
                    applies=lambda w: _page_beyond(1)(w) or _page_beyond(-1)(w)),
            None,
            Command("save-lecture", N_("Save the lecture"), lambda w: w.lecture.save(), applies=_has_lecture),
            Command("save-lecture-as", N_("Save the lecture as…"), lambda w: w.lecture.save_as(), applies=_has_lecture),
        )),
        Menu("decks", N_("Export as slides"), (
            _deck("deck-pptx", N_("This lesson or lecture, for PowerPoint…"), "pptx", False),
            _deck("deck-pdf", N_("This lesson or lecture, as PDF…"), "pdf", False),
            _deck("course-pptx", N_("The whole course, for PowerPoint…"), "pptx", True),
            _deck("course-pdf", N_("The whole course, as PDF…"), "pdf", True),
        )),
    )),
    Menu("help", N_("&Help"), (
        Command("diagnosis", N_("Why don't my numbers match?"), _later("dialogs.diagnosis_dialog", "show_diagnosis")),
        None,
        Command("shortcuts", N_("Keyboard shortcuts"), _later("dialogs.help", "show_shortcuts"), ("F1",)),
        Command("glossary", N_("Glossary"), _later("dialogs.help", "show_glossary")),
        Command("about", N_("About gd-explorer"), _later("dialogs.help", "show_about")),
    )),
)  # fmt: skip
