"""The menu of a single panel: what it draws, how, and what else could stand in its place."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidgetAction

from gd_explorer.base.i18n import _
from gd_explorer.figures.catalog import figure_for
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.controls.control import Control
from gd_explorer.ui.controls.form import ControlRow
from gd_explorer.ui.controls.view_controls import controls_of
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import Choice

_ROW_WIDTH = 250


def show_panel_menu(panel: str, at: QPoint, store: ShownStore, commands: Commands, board: BoardView) -> None:
    menu = QMenu(board.window(), toolTipsVisible=True)
    controls = controls_of(panel, store.solution)
    for control in controls:
        if not control.more:
            _add_control(menu, control, store)
    if folded := [control for control in controls if control.more]:
        more = menu.addMenu(_("Show or hide"))
        more.setToolTipsVisible(True)
        for control in folded:
            _add_control(more, control, store)
    menu.addSeparator()
    board.add_menu_entries(menu, panel)
    menu.addSeparator()
    _add_arranging(menu, panel, store, commands)
    menu.addSeparator()
    menu.addActions([commands.actions[name] for name in (*PANELS[panel].commands, "copy-picture", "export")])
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(at)


def _add_control(menu: QMenu, control: Control, store: ShownStore) -> None:
    """A switch becomes a tick, a choice a submenu, and a number keeps its field and slider."""
    solution = store.solution
    symbols = solution.scene.view.symbols
    label = control.label_in(symbols)
    value = control.value(solution)

    def edit(new: object) -> None:
        store.edit(control.changes(store.newest, new))

    if control.field is None:
        action = _add_tick(menu, label, bool(value), partial(edit, not value))
    elif isinstance(field := control.field(), Choice):
        choices = menu.addMenu(label)
        group = QActionGroup(choices)
        for each, text in field.choices_in(solution).items():
            group.addAction(_add_tick(choices, text, each == value, partial(edit, each)))
        action = choices.menuAction()
    else:
        action = _add_row(menu, control, store)
    action.setObjectName(control.key)
    action.setToolTip(control.tip_in(symbols))


def _add_tick(menu: QMenu, text: str, checked: bool, chosen: Callable[[], None]) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(True)
    action.setChecked(checked)
    action.triggered.connect(lambda: chosen())
    return action


def _add_row(menu: QMenu, control: Control, store: ShownStore) -> QAction:
    row = ControlRow(control, store)
    row.setContentsMargins(26, 2, 12, 2)
    row.setMinimumWidth(_ROW_WIDTH)
    row.setFocusProxy(row.field)
    row.setFocusPolicy(row.field.focusPolicy())  # a menu's arrow keys pass over whatever takes no focus
    row.refresh()
    store.solved.connect(row.refresh)
    store.failed.connect(row.refresh)
    action = QWidgetAction(menu)
    action.setDefaultWidget(row)
    menu.addAction(action)
    return action


def _add_arranging(menu: QMenu, panel: str, store: ShownStore, commands: Commands) -> None:
    panels = store.scene.view.panels

    def show_instead(other: str) -> None:
        store.edit({"view.panels": tuple(other if name == panel else name for name in panels)})

    others = menu.addMenu(_("Show here instead"))
    for other, record in PANELS.items():
        if other not in panels and figure_for(other, store.solution):
            others.addAction(_(record.title), partial(show_instead, other))
    if len(panels) > 1:
        menu.addAction(_("Show only this"), lambda: store.edit({"view.panels": (panel,)}))
        menu.addAction(_("Hide this"), partial(commands.run, f"panel-{panel}"))
    else:
        menu.addAction(commands.actions["layout-usual"])
