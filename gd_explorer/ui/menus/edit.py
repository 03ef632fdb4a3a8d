"""The Edit menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from gd_explorer.analysis.point_edits import can_edit_points
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.main.fits.fit_parts import shows_classes
from gd_explorer.scene.schema import Classes, Generated
from gd_explorer.teaching.worked_step.copying import worked_latex, worked_text
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.controls.docks import Docks
from gd_explorer.ui.filing.exporter import Exporter
from gd_explorer.ui.filing.opener import Opener
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Command, Menu

_POINT_HELP = N_("On the fit: click to add a point, drag to move one, right-click to delete one")
_CLASS_HELP = N_("Click to add a point, and click a point to change its class. Drag to move, right-click to delete")


def edit_menu(
    workspace: Workspace, opener: Opener, saver: Saver, exporter: Exporter, board: BoardView, docks: Docks
) -> Menu:
    store = workspace.store

    def has_figure() -> bool:
        return not store.fault

    def copy_step(written: Callable[[Solution, int], str]) -> None:
        QApplication.clipboard().setText(written(store.solution, workspace.player.step))

    def copy_numpy() -> None:
        from gd_explorer.exporting.formats.short_loop import has_short_loop, numpy_code

        solution = store.solution
        try:
            QApplication.clipboard().setText(numpy_code(solution))
        except InputError as error:
            workspace.notify(str(error))
            return
        if has_short_loop(solution.run):
            workspace.notify(_("Copied the numpy loop of “{name}”").format(name=solution.name))
        else:
            workspace.notify(_("Copied the full script, as this run does not fit a short loop"))

    def toggle_point_editing() -> None:
        regression = store.solution.regression
        most_features = 2 if store.solution.classifier else 1  # that can be pointed at
        if regression and regression.dataset.x.shape[1] > most_features:
            docks.toggle("points")
            return
        board.editing_points = not board.editing_points
        if board.editing_points:
            workspace.notify(_(_CLASS_HELP if shows_classes(store.solution) else _POINT_HELP))

    return Menu("edit", N_("&Edit"), (
        Command("undo", N_("Undo"), workspace.undo, ("Ctrl+Z",),
                applies=lambda: workspace.current.history.canUndo() or store.busy),
        Command("redo", N_("Redo"), lambda: workspace.current.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"),
                applies=lambda: workspace.current.history.canRedo()),
        None,
        Command("copy-picture", N_("Copy the picture"), exporter.copy_picture, ("Ctrl+Shift+C",), applies=has_figure),
        Command("copy-scene", N_("Copy the scene as text"), lambda: saver.copy_view(workspace.current), ("Ctrl+C",),
                applies=has_figure),
        Command("copy-step", N_("Copy this step as text"), partial(copy_step, worked_text), applies=has_figure),
        Command("copy-latex", N_("Copy this step as LaTeX"), partial(copy_step, worked_latex), applies=has_figure),
        Command("copy-numpy", N_("Copy as numpy"), lambda: store.when_solved(copy_numpy),
                tip=N_("A short loop that gives this run's numbers"), applies=has_figure),
        Command("paste", N_("Paste a table or a scene"), lambda: opener.take(QApplication.clipboard().mimeData()),
                ("Ctrl+V",)),
        None,
        Command("new-sample", N_("New sample"), partial(_draw_next_sample, store), ("N",),
                tip=N_("Draw other points from the same truth"),
                applies=lambda: isinstance(store.scene.data, Generated | Classes)),
        Command("edit-points", N_("Edit points"), toggle_point_editing, ("E",), tip=_POINT_HELP,
                applies=partial(has_editable_points, store), checked=lambda: board.editing_points),
    ))  # fmt: skip


def has_editable_points(store: ShownStore) -> bool:
    regression = store.solution.regression
    return regression is not None and can_edit_points(regression) and not store.fault


def _draw_next_sample(store: ShownStore) -> None:
    data = store.scene.data
    assert isinstance(data, Generated | Classes)
    store.edit({"data.seed": (data.seed + 1) % 2**32})
