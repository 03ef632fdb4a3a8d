"""The Help menu. Its dialogs load only when they are first asked for."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from gd_explorer.base.i18n import N_
from gd_explorer.ui.state.language import chinese_font_problem
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Command, Menu


def help_menu(workspace: Workspace, all_commands: Callable[[], Iterable[Command]], parent: QWidget) -> Menu:
    def diagnose() -> None:
        from gd_explorer.ui.dialogs.diagnosis_dialog import DiagnosisDialog

        solution = workspace.store.solution
        DiagnosisDialog(parent, workspace.store, solution.own_step(workspace.player.step)).open()

    def shortcuts() -> None:
        from gd_explorer.ui.dialogs.help import show_shortcuts

        show_shortcuts(parent, all_commands())

    def glossary() -> None:
        from gd_explorer.ui.dialogs.help import show_glossary

        show_glossary(parent)
        if problem := chinese_font_problem():
            workspace.notify(problem)

    def about() -> None:
        from gd_explorer.ui.dialogs.help import show_about

        show_about(parent)

    return Menu("help", N_("&Help"), (
        Command("diagnosis", N_("Why don't my numbers match?"), diagnose,
                applies=lambda: not workspace.store.fault),
        None,
        Command("shortcuts", N_("Keyboard shortcuts"), shortcuts, ("F1",)),
        Command("glossary", N_("Glossary"), glossary),
        Command("about", N_("About gd-explorer"), about),
    ))  # fmt: skip
