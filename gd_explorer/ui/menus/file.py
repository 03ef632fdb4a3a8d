"""The File menu."""

from functools import partial

from gd_explorer.base.i18n import N_
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import File, Landscape
from gd_explorer.ui.filing.exporter import Exporter
from gd_explorer.ui.filing.opener import Opener
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.state.preferences import recent_files
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Act, Command, Menu


def file_menu(workspace: Workspace, opener: Opener, saver: Saver, exporter: Exporter, close: Act) -> Menu:
    store = workspace.store

    def recent() -> list[tuple[str, Act]]:
        return [(f"{path.name}  —  {path.parent}", partial(opener.open, path)) for path in recent_files()]

    def has_table() -> bool:
        return isinstance(store.scene.data, File)

    return Menu("file", N_("&File"), (
        Command("new", N_("New"), opener.new, ("Ctrl+N",)),
        Command("open", N_("Open a scene, a lecture or a table…"), opener.choose_and_open, ("Ctrl+O",),
                tip=N_("Open a table of your own, or a saved scene. You can also drop or paste one")),
        Menu("recent", N_("Open recent"), entries=recent),
        _examples(opener),
        Command("reload", N_("Reload from the file"), lambda: opener.reload(workspace.current),
                applies=lambda: workspace.current.path),
        Command("columns", N_("Choose columns…"), opener.tables.choose_other_columns,
                tip=N_("Choose other columns, or change how the table is read"),
                applies=lambda: has_table() and not store.fault),
        None,
        Command("save", N_("Save"), lambda: saver.save(workspace.current), ("Ctrl+S",)),
        Command("save-as", N_("Save as…"), lambda: saver.save_as(workspace.current), ("Ctrl+Shift+S",)),
        Command("export", N_("Export…"), exporter.export_view, ("Ctrl+E",),
                tip=N_("Make a picture, a movie or slides"), applies=lambda: not store.fault),
        None,
        Command("quit", N_("Quit"), close, ("Ctrl+Q",)),
    ))  # fmt: skip


def _examples(opener: Opener) -> Menu:
    lines_and_curves: list[Command] = []
    classes: list[Command] = []
    landscapes: list[Command] = []
    typed: list[Command] = []
    for title, scene in PRESETS.items():
        group = classes if LOSSES[scene.model.loss].classifies else lines_and_curves
        if isinstance(scene.data, Landscape):
            group = typed if scene.data.formula else landscapes
        group.append(Command(f"example-{title}", title, partial(opener.begin_example, scene, title)))
    return Menu("examples", N_("Examples"), (
        *lines_and_curves,
        None,
        Menu("class-examples", N_("Classification"), classes),
        Menu("landscape-examples", N_("Hills and valleys"), landscapes),
        *typed,
    ))  # fmt: skip
