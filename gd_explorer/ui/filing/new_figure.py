"""Putting a figure that has no file on screen: an example, a table or a pasted scene."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from gd_explorer.analysis.table_runs import TableRuns
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources
from gd_explorer.scene.edits import in_notation
from gd_explorer.scene.schema import SCALINGS, Scene
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.store import solved_fully
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.formula_field import FormulaField


class NewFigure:
    """The figure is solved first, and unsaved work is asked about last, so no edit falls in between."""

    def __init__(self, workspace: Workspace, saver: Saver, parent: QWidget) -> None:
        self._workspace = workspace
        self._saver = saver
        self._parent = parent

    def begin_from(self, scene: Scene, title: str, has_source: bool = True, chosen: bool = False) -> None:
        """Take a scene that has no file. With `has_source` it can be had again; with `chosen` its table was picked."""
        workspace = self._workspace

        def take(solution: Solution) -> None:
            if workspace.editing:
                self.give_to_page(solution, chosen)
                return
            at_risk = workspace.lectures if workspace.scene.holds_only_settings else workspace.documents
            self._saver.leave(at_risk, partial(begin, solution))

        def begin(solution: Solution) -> None:
            if workspace.lecture:
                workspace.close_lectures()
            _trust_tables(workspace.scene, solution, chosen)
            workspace.scene.begin_anew(solution, title)
            if not has_source:
                workspace.scene.mark_unsaved()
            if chosen:
                self.say_what_suits(workspace.scene)
            if has_source and solution.objective.is_typed:
                workspace.scene.store.when_solved(self._invite_typing)

        self.solve(scene, take, is_table=chosen)

    def give_to_page(self, solution: Solution, chosen: bool) -> None:
        """What the editor shows is the page, so a scene that is opened there becomes its figure."""
        document = self._workspace.current

        def give() -> None:
            _trust_tables(document, solution, chosen)
            document.replace_figure(solution)
            news = _("This is now the page's figure. “Add this view” makes it a new page instead.")
            self._workspace.notify(news)

        document.store.when_edited(give)

    def in_own_notation(self, scene: Scene) -> Scene:
        """The scene in the letters of the figure that it replaces."""
        workspace = self._workspace
        return in_notation(scene, workspace.store.scene.view.notation if workspace.editing else workspace.notation)

    def solve(self, scene: Scene, then: Callable[[Solution], object], is_table: bool = False) -> None:
        store = self._workspace.store
        solve = _solved_table if is_table else solved_fully
        store.load(
            partial(solve, scene, store.solution), then, lambda error: prompts.complain(self._parent, str(error))
        )

    def say_what_suits(self, document: Document) -> None:
        """Name the rate and the scaling that a table was given."""

        def say() -> None:
            scene = document.store.scene
            text = _("To suit this table, {s.rate} was set to {rate} and the scaling to {scaling}.")
            if scene.run.scaling == "none":
                text = _("To suit this table, {s.rate} was set to {rate}. The data keeps its own units.")
            rate = number(scene.run.learning_rate)
            self._workspace.notify(text.format(s=scene.view.symbols, rate=rate, scaling=_(SCALINGS[scene.run.scaling])))

        document.store.when_solved(say)

    def _invite_typing(self) -> None:
        """Send the keys to the formula. Anywhere else, its letters and signs would be shortcuts."""
        for field in self._parent.findChildren(FormulaField):
            if field.isVisible():
                field.setFocus()
                field.selectAll()


def _solved_table(scene: Scene, previous: Solution | None, progress: Progress) -> Solution:
    """The table solved, and in its own units if plain descent does well there."""
    scaled = sources.solve(scene, previous, progress)
    regression = scaled.regression
    assert regression
    runs = TableRuns(lambda data: regression.dataset, regression, progress)
    return solved_fully(runs.opened(scene), scaled, progress)


def _trust_tables(document: Document, solution: Solution, chosen: bool) -> None:
    if chosen:
        document.chosen_tables.update(sources.tables_in(solution.scene))
