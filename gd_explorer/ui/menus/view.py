"""The View menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gd_explorer.base import limits
from gd_explorer.base.i18n import LANGUAGES, N_, _, catalogue, language
from gd_explorer.figures.catalog import figure_for
from gd_explorer.scene.edits import Changes, with_layer
from gd_explorer.scene.panels import LAYERS, PANELS, panels_in
from gd_explorer.scene.presets import USUAL_PANELS
from gd_explorer.scene.schema import Classes, Generated
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.controls.docks import Docks
from gd_explorer.ui.menus.edit import has_editable_points
from gd_explorer.ui.state.language import chinese_font_problem, speak
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.commands import Act, Command, Menu
from gd_explorer.ui.widgets.prompts import complain
from gd_explorer.ui.widgets.style import APPEARANCES, chosen_appearance

_ZOOM = 0.7


def view_menu(store: ShownStore, board: BoardView, docks: Docks, rebuild: Act) -> Menu:
    """`rebuild` makes the window afresh, after its language or appearance has changed."""
    reader = Worker(board)  # of translations
    return Menu("view", N_("&View"), (
        _views(store, docks),
        Menu("panel-menus", N_("Options of a plot"), entries=partial(_panel_menus, board)),
        Command("limit", LAYERS["limit"], partial(_toggle_layer, store, "limit"),
                checked=lambda: "limit" in store.scene.view.layers),
        None,
        Command("zoom-in", N_("Zoom in"), partial(board.zoom_by, _ZOOM), ("+", "=")),
        Command("zoom-out", N_("Zoom out"), partial(board.zoom_by, 1 / _ZOOM), ("-",)),
        Command("fit-to-view", N_("Fit to view"), partial(store.edit, {"view.zooms": ()}), ("F",)),
        None,
        Menu("appearance", N_("Appearance"), [_appearance(name, rebuild) for name in APPEARANCES]),
        Menu("language", N_("Language"), [_language(code, rebuild, board, reader) for code in LANGUAGES]),
    ))  # fmt: skip


def _panel_menus(board: BoardView) -> list[tuple[str, Act]]:
    return [
        (_(PANELS[name].title), partial(board.menu_wanted.emit, name, board.mapToGlobal(place.rect.topLeft())))
        for name, place in board.board.places.items()
    ]


def _toggle_layer(store: ShownStore, layer: str) -> None:
    is_shown = layer in store.scene.view.layers
    store.edit({"view.layers": with_layer(store.scene, layer, not is_shown).view.layers})


def _views(store: ShownStore, docks: Docks) -> Menu:
    layout = partial(_layout, store)
    panel = partial(_panel, store)
    return Menu("views", N_("Views"), (
        layout("usual", N_("The usual three"), USUAL_PANELS),
        layout("why", N_("Why this step"), ("contour", "along-step", "step", "slices")),
        layout("rate", N_("Choosing the rate"), ("loss", "contour", "rates", "sweep")),
        layout("overfitting", N_("Overfitting"), ("fit", "errors", "weights", "by-degree")),
        layout("penalty", N_("Regularization"), ("fit", "contour", "weight-paths", "by-lambda")),
        layout("losses", N_("Comparing losses"), ("fit", "contour", "loss", "row-loss")),
        layout("resampling", N_("Bias and variance"), ("ghosts", "dartboard", "bias-variance")),
        None,
        *map(panel, panels_in("main")),
        Menu("descent-panels", N_("About descent"), [panel(name) for name in panels_in("descent")]),
        Menu("model-panels", N_("About the model"), [panel(name) for name in panels_in("model")]),
        None,
        Command("step-table", N_("Table of steps"), partial(docks.toggle, "steps"), ("Ctrl+T",),
                applies=lambda: not store.fault, checked=partial(docks.is_open, "steps")),
        Command("point-table", N_("Table of points"), partial(docks.toggle, "points"),
                applies=partial(has_editable_points, store), checked=partial(docks.is_open, "points")),
    ))  # fmt: skip


def _layout(store: ShownStore, name: str, text: str, panels: tuple[str, ...]) -> Command:
    def show() -> None:
        changes: Changes = {"view.panels": panels}
        data = store.scene.data
        lacks_test_rows = isinstance(data, Generated | Classes) and not data.n_test
        if lacks_test_rows and any(PANELS[each].needs_test_rows for each in panels):
            changes["data.n_test"] = 1000  # test points are drawn last, so this leaves the training points alone
        store.edit(changes)

    return Command(f"layout-{name}", text, show, applies=lambda: figure_for(panels[-1], store.solution))


def _panel(store: ShownStore, panel: str) -> Command:
    return Command(
        f"panel-{panel}",
        PANELS[panel].title,
        partial(_toggle_panel, store, panel),
        applies=lambda: figure_for(panel, store.solution),
        checked=lambda: panel in store.scene.view.panels,
    )


def _toggle_panel(store: ShownStore, panel: str) -> None:
    """Show or hide a panel. On a full board, a new one takes the last one's place. The only one stays."""
    shown = [name for name in store.scene.view.panels if figure_for(name, store.solution)]
    if panel not in shown:
        shown = [*shown[: limits.PANELS - 1], panel]
    elif len(shown) > 1:
        shown.remove(panel)
    store.edit({"view.panels": tuple(shown)})


def _appearance(name: str, rebuild: Act) -> Command:
    def choose() -> None:
        settings().setValue("appearance", name)
        rebuild()

    return Command(f"set_appearance-{name}", APPEARANCES[name], choose, checked=lambda: chosen_appearance() == name)


def _language(code: str, rebuild: Act, parent: QWidget, reader: Worker) -> Command:
    def choose() -> None:
        reader.submit(lambda progress: catalogue(code), switch, lambda error: complain(parent, str(error)), patience=0)

    def switch(_read: object) -> None:
        if problem := speak(code):
            complain(parent, problem)
        else:
            settings().setValue("language", code)
            rebuild()

    def text() -> str:
        if code == "zh" and chinese_font_problem():  # its own name would be boxes
            return _("Simplified Chinese")
        return LANGUAGES[code]

    return Command(f"set_language-{code}", LANGUAGES[code], choose, checked=lambda: language() == code, text_now=text)
