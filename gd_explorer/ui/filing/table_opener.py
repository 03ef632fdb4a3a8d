"""Taking rows into the window: as data to fit, or as the history of someone's own loop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gd_explorer.analysis.model_changes import following
from gd_explorer.analysis.table_runs import scene_for_table
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.files import table_paths
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.edits import edit
from gd_explorer.scene.presets import panels_for
from gd_explorer.scene.schema import Data, File, Scene
from gd_explorer.ui.filing.new_figure import NewFigure
from gd_explorer.ui.state.preferences import remember_file
from gd_explorer.ui.state.worker import Then
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.style import current_theme


class TableOpener:
    def __init__(self, workspace: Workspace, figure: NewFigure, parent: QWidget) -> None:
        self._workspace = workspace
        self._figure = figure
        self._parent = parent

    def open(self, path: Path) -> None:
        self._take_rows(path, partial(self._choose_columns, path))

    def paste(self, text: str) -> None:
        from gd_explorer.ui.dialogs.tables.table_dialog import choose_pasted_columns

        begin = partial(self._begin_from_table, N_("Pasted table"))
        self._take_rows(text, partial(choose_pasted_columns, self._parent, text, current_theme(), begin))

    def choose_other_columns(self) -> None:
        from gd_explorer.ui.dialogs.tables.table_dialog import choose_columns

        document = self._workspace.current
        old = document.store.scene.data
        assert isinstance(old, File)

        def replace_figure(solution: Solution) -> None:
            document.replace_figure(solution)
            self._figure.say_what_suits(document)

        def take(data: Data, loss: str) -> None:
            gains_features = isinstance(data, File) and len(data.x) > 1 and len(old.x) == 1
            is_other_task = LOSSES[loss].classifies != LOSSES[document.store.scene.model.loss].classifies
            if gains_features or is_other_task:  # which need another scaling or rate
                self._figure.solve(self._scene_for(data, loss), replace_figure, is_table=True)
            else:
                document.store.edit(following("data", document.store.solution, data))

        choose_columns(self._parent, old, current_theme(), take)

    def locate_table(self) -> None:
        """Ask where the table of the figure on screen is now."""
        document = self._workspace.current

        def found(path: Path) -> None:
            document.chosen_tables.add(table_paths.location(File(str(path.absolute()))))
            try:
                document.relocate_table(path.absolute())
            except InputError as error:
                prompts.complain(self._parent, str(error))

        filters = [prompts.files_of_kind(_("Tables"), *table_suffixes()), prompts.all_files()]
        prompts.choose_file(self._parent, _("Locate the table"), filters, found)

    def _take_rows(self, source: Path | str, take_as_data: Callable[[], None]) -> None:
        """They are data, or else the history of someone's own loop. Where they may be either, the user says."""
        from gd_explorer.files.history_or_data import Likeness, likeness_of

        store = self._workspace.store
        likeness = Likeness.DATA if store.fault else likeness_of(source, store.solution)
        if likeness == Likeness.DATA:
            take_as_data()
        elif likeness == Likeness.HISTORY:
            self._check_history(source)
        else:
            answers: dict[str, Then] = {
                _("Data to fit"): take_as_data,
                _("Steps to check"): partial(self._check_history, source),
            }
            prompts.ask(self._parent, _("Are these rows data, or the steps of your own loop?"), answers)

    def _check_history(self, source: Path | str) -> None:
        from gd_explorer.ui.dialogs.diagnosis_dialog import DiagnosisDialog

        dialog = DiagnosisDialog(self._parent, self._workspace.store, 1)
        dialog.open()
        dialog.take(source)

    def _choose_columns(self, path: Path) -> None:
        from gd_explorer.ui.dialogs.tables.table_dialog import choose_columns

        table = File(str(path.absolute()))
        choose_columns(self._parent, table, current_theme(), partial(self._begin_from_table, path.name))

    def _begin_from_table(self, title: str, data: Data, loss: str) -> None:
        if isinstance(data, File):
            remember_file(Path(data.path))
        self._figure.begin_from(self._scene_for(data, loss), title, has_source=isinstance(data, File), chosen=True)

    def _scene_for(self, data: Data, loss: str) -> Scene:
        scene = scene_for_table(data, loss)
        return self._figure.in_own_notation(edit(scene, {"view.panels": panels_for(scene)}))


def table_suffixes() -> list[str]:
    from gd_explorer.files.tables import TABLE_SUFFIXES  # the first screen does not need the reader

    return sorted(TABLE_SUFFIXES)
