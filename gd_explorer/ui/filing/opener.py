"""Bringing things into the window: files, lessons, examples, and whatever is pasted or dropped."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from gd_explorer.analysis.model_changes import following
from gd_explorer.analysis.table_runs import TableRuns, scene_for_table
from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources, table_paths
from gd_explorer.files.disk import FileVersion
from gd_explorer.files.wording import Wording
from gd_explorer.plotting.image_file import IMAGE_SUFFIXES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.edits import edit, in_notation
from gd_explorer.scene.presets import FIRST_SCENE, panels_for
from gd_explorer.scene.schema import SCALINGS, Data, File, Scene
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft
from gd_explorer.ui.state.preferences import remember_file
from gd_explorer.ui.state.scene_document import SceneDocument
from gd_explorer.ui.state.store import solved_fully
from gd_explorer.ui.state.worker import Then
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.formula_field import FormulaField
from gd_explorer.ui.widgets.style import current_theme

_SCENE_TEXT = re.compile(r"^\s*(format\s*=|runs\s*=|\[(data|model|view)\]|\[\[(runs|pages)\]\])", re.MULTILINE)

Found = Callable[[Solution | Lecture, FileVersion, bool], object]  # and whether its table differs from the saved one


class Opener:
    """What is opened is read and solved first, and unsaved work is asked about last, so no edit falls in between."""

    def __init__(self, workspace: Workspace, saver: Saver, parent: QWidget) -> None:
        self._workspace = workspace
        self._saver = saver
        self._parent = parent

    def new(self) -> None:
        def begin(solution: Solution) -> None:
            self._saver.leave(self._workspace.documents, partial(self._workspace.open_scene, solution))

        self._solve(self._in_own_notation(FIRST_SCENE), begin)

    def choose_and_open(self) -> None:
        filters = _filters(_("Scenes, lectures and tables"), ".toml", *_table_suffixes())
        prompts.choose_file(self._parent, _("Open"), filters, self.open)

    def open(self, path: Path) -> None:
        if sources.is_scene(path):
            self._read(path, self._take_file)
        elif self._workspace.editing and path.suffix.lower() in IMAGE_SUFFIXES:
            self._add_picture(path)
        else:
            self._take_rows(path, partial(self._choose_columns, path))

    def _choose_columns(self, path: Path) -> None:
        from gd_explorer.ui.dialogs.tables.table_dialog import choose_columns

        table = File(str(path.absolute()))
        choose_columns(self._parent, table, current_theme(), partial(self._begin_from_table, path.name))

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

    def _add_picture(self, path: Path) -> None:
        lecture = self._workspace.lecture
        assert lecture

        def add() -> None:
            try:
                lecture.add_picture(path)
            except InputError as error:
                self._complain(error)

        lecture.store.when_edited(add)

    def open_lesson(self, name: str, index: int = 0) -> None:
        workspace = self._workspace
        self._saver.leave(workspace.lectures, lambda: workspace.open_lecture(workspace.new_lesson(name), index))

    def close_lecture(self) -> None:
        self._saver.leave(self._workspace.lectures, self._workspace.close_lectures)

    def begin_example(self, scene: Scene, title: str) -> None:
        self.begin_from(self._in_own_notation(scene), title)

    def _in_own_notation(self, scene: Scene) -> Scene:
        """The scene in the letters of the figure that it replaces."""
        workspace = self._workspace
        return in_notation(scene, workspace.store.scene.view.notation if workspace.editing else workspace.notation)

    def _scene_for(self, data: Data, loss: str) -> Scene:
        scene = scene_for_table(data, loss)
        return self._in_own_notation(edit(scene, {"view.panels": panels_for(scene)}))

    def begin_from(self, scene: Scene, title: str, has_source: bool = True, chosen: bool = False) -> None:
        """Take a scene that has no file. With `has_source` it can be had again; with `chosen` its table was picked."""
        workspace = self._workspace

        def take(solution: Solution) -> None:
            if workspace.editing:
                self._give_to_page(solution, chosen)
                return
            at_risk = workspace.lectures if workspace.scene.holds_only_settings else workspace.documents
            self._saver.leave(at_risk, partial(begin, solution))

        def begin(solution: Solution) -> None:
            if workspace.lecture:
                workspace.close_lectures()
            _replace_figure(workspace.scene, solution, chosen)
            workspace.scene.detach(title)
            if not has_source:
                workspace.scene.mark_unsaved()
            if chosen:
                self._say_what_suits(workspace.scene)
            if has_source and solution.objective.is_typed:
                workspace.scene.store.when_solved(self._invite_typing)

        self._solve(scene, take, is_table=chosen)

    def _invite_typing(self) -> None:
        """Send the keys to the formula. Anywhere else, its letters and signs would be shortcuts."""
        for field in self._parent.findChildren(FormulaField):
            if field.isVisible():
                field.setFocus()
                field.selectAll()

    def _say_what_suits(self, document: Document) -> None:
        """Name the rate and the scaling that a table was given."""

        def say() -> None:
            scene = document.store.scene
            text = _("To suit this table, {s.rate} was set to {rate} and the scaling to {scaling}.")
            if scene.run.scaling == "none":
                text = _("To suit this table, {s.rate} was set to {rate}. It is in its own units.")
            rate = number(scene.run.learning_rate)
            self._workspace.notify(text.format(s=scene.view.symbols, rate=rate, scaling=_(SCALINGS[scene.run.scaling])))

        document.store.when_solved(say)

    def take(self, offered: QMimeData | None) -> None:
        """What was pasted or dropped: a file, a scene's or lecture's text, or a table's."""
        urls = offered.urls() if offered else []
        files = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        text = offered.text() if offered else ""
        if files:
            self.open(files[0])
        elif _SCENE_TEXT.search(text[:10_000]):
            self._take_text(text)
        elif not text.strip():
            self._workspace.notify(_("There is no table or scene on the clipboard."))
        else:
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
            self._say_what_suits(document)

        def take(data: Data, loss: str) -> None:
            gains_features = isinstance(data, File) and len(data.x) > 1 and len(old.x) == 1
            is_other_task = LOSSES[loss].classifies != LOSSES[document.store.scene.model.loss].classifies
            if gains_features or is_other_task:  # which need another scaling or rate
                self._solve(self._scene_for(data, loss), replace_figure, is_table=True)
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
                self._complain(error)

        filters = _filters(_("Tables"), *_table_suffixes())
        prompts.choose_file(self._parent, _("Locate the table"), filters, found)

    def reload(self, document: Document) -> None:
        """Take what its file now holds, as a change that Undo takes back."""

        def take(found: Solution | Lecture, version: FileVersion, table_differs: bool) -> None:
            if document not in self._workspace.documents:
                return
            if isinstance(document, LectureDocument) and isinstance(found, Lecture):
                document.reload(found, version)
            elif isinstance(document, SceneDocument) and isinstance(found, Solution):
                document.reload(found, version)
                if table_differs:
                    document.mark_unsaved()
            else:  # it has become the other kind of file
                self._take_file(found, version, table_differs)
                return
            news = _("Reloaded {name}. Undo brings back what the window had.").format(name=document.name)
            self._workspace.store.when_solved(partial(self._workspace.notify, news))

        assert document.path
        self._read(document.path, lambda *found: document.store.when_edited(partial(take, *found)))

    def _read(self, path: Path, then: Found, changed_table: bool = False) -> None:
        def read(progress: Progress) -> tuple[Solution | Lecture, FileVersion]:
            found, version = sources.open_document(path, changed_table)
            if isinstance(found, Lecture):
                return found, version
            return solved_fully(found, None, progress), version

        def failed(error: InputError) -> None:
            if isinstance(error, sources.TableChanged):
                question = _("The table of {name} has changed since the scene was saved.").format(name=path.name)
                prompts.ask(self._parent, question, {_("Use the new table"): partial(self._read, path, then, True)})
            else:
                self._complain(error)

        self._workspace.store.load(read, lambda result: then(*result, changed_table), failed)

    def _take_file(self, found: Solution | Lecture, version: FileVersion, table_differs: bool) -> None:
        workspace = self._workspace
        remember_file(version.path)

        def show() -> None:
            if version.has_changed():  # by the saving that was just asked about
                self.open(version.path)
            elif isinstance(found, Lecture):
                workspace.open_lecture(workspace.new_lecture(LectureDraft(found), version))
            else:
                document = workspace.open_scene(found, version)
                if table_differs:
                    document.mark_unsaved()

        if isinstance(found, Lecture):
            self._saver.leave(workspace.lectures, show)
        elif workspace.editing:
            self._give_to_page(found, chosen=False)
        else:
            self._saver.leave(workspace.documents, show)

    def _take_text(self, text: str) -> None:
        workspace = self._workspace
        try:
            found = sources.document_in(text, Path.cwd())
        except InputError as error:
            self._complain(error)
            return

        def show(lecture: Lecture) -> None:
            document = workspace.new_lecture(LectureDraft(lecture, wording=Wording.of(text)))
            document.mark_unsaved()
            workspace.open_lecture(document)

        if isinstance(found, Lecture):
            self._saver.leave(workspace.lectures, partial(show, found))
        else:
            self.begin_from(found, "", has_source=False)

    def _begin_from_table(self, title: str, data: Data, loss: str) -> None:
        if isinstance(data, File):
            remember_file(Path(data.path))
        self.begin_from(self._scene_for(data, loss), title, has_source=isinstance(data, File), chosen=True)

    def _give_to_page(self, solution: Solution, chosen: bool) -> None:
        """What the editor shows is the page, so a scene that is opened there becomes its figure."""
        document = self._workspace.current

        def give() -> None:
            _replace_figure(document, solution, chosen)
            news = _("This is now the page's figure. “Add this view” makes it a new page instead.")
            self._workspace.notify(news)

        document.store.when_edited(give)

    def _solve(self, scene: Scene, then: Callable[[Solution], object], is_table: bool = False) -> None:
        store = self._workspace.store
        solve = _solved_table if is_table else solved_fully
        store.load(partial(solve, scene, store.solution), then, self._complain)

    def _complain(self, error: InputError) -> None:
        prompts.complain(self._parent, str(error))


def _solved_table(scene: Scene, previous: Solution | None, progress: Progress) -> Solution:
    """The table solved, and in its own units if plain descent does well there."""
    scaled = sources.solve(scene, previous, progress)
    regression = scaled.regression
    assert regression
    runs = TableRuns(lambda data: regression.dataset, regression, progress)
    return solved_fully(runs.opened(scene), scaled, progress)


def _replace_figure(document: Document, solution: Solution, chosen: bool) -> None:
    if chosen:
        document.chosen_tables.update(sources.tables_in(solution.scene))
    document.replace_figure(solution)


def _table_suffixes() -> list[str]:
    from gd_explorer.files.tables import TABLE_SUFFIXES  # the first screen does not need the reader

    return sorted(TABLE_SUFFIXES)


def _filters(kind: str, *suffixes: str) -> list[str]:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return [f"{kind} ({patterns})", f"{_('All files')} (*)"]
