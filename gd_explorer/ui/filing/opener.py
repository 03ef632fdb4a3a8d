"""Bringing things into the window: files, lessons, examples, and whatever is pasted or dropped."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources
from gd_explorer.files.disk import FileVersion
from gd_explorer.files.wording import Wording
from gd_explorer.plotting.image_file import IMAGE_SUFFIXES
from gd_explorer.scene.presets import FIRST_SCENE
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.filing.new_figure import NewFigure
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.filing.table_opener import TableOpener, table_suffixes
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft
from gd_explorer.ui.state.preferences import remember_file
from gd_explorer.ui.state.scene_document import SceneDocument
from gd_explorer.ui.state.store import solved_fully
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts

_SCENE_TEXT = re.compile(r"^\s*(format\s*=|runs\s*=|\[(data|model|view)\]|\[\[(runs|pages)\]\])", re.MULTILINE)

Found = Callable[[Solution | Lecture, FileVersion, bool], object]  # and whether its table differs from the saved one


class Opener:
    """What is opened is read and solved first, and unsaved work is asked about last, so no edit falls in between."""

    def __init__(self, workspace: Workspace, saver: Saver, parent: QWidget) -> None:
        self._workspace = workspace
        self._saver = saver
        self._parent = parent
        self._figure = NewFigure(workspace, saver, parent)
        self.tables = TableOpener(workspace, self._figure, parent)

    def new(self) -> None:
        def begin(solution: Solution) -> None:
            self._saver.leave(self._workspace.documents, partial(self._workspace.open_scene, solution))

        self._figure.solve(self._figure.in_own_notation(FIRST_SCENE), begin)

    def choose_and_open(self) -> None:
        known = prompts.files_of_kind(_("Scenes, lectures and tables"), ".toml", *table_suffixes())
        prompts.choose_file(self._parent, _("Open"), [known, prompts.all_files()], self.open)

    def open(self, path: Path) -> None:
        if sources.is_scene(path):
            self._read(path, self._take_file)
        elif self._workspace.editing and path.suffix.lower() in IMAGE_SUFFIXES:
            self._add_picture(path)
        else:
            self.tables.open(path)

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
        self.begin_from(self._figure.in_own_notation(scene), title)

    def begin_from(self, scene: Scene, title: str) -> None:
        """Take a scene that has no file, in the notation that it has."""
        self._figure.begin_from(scene, title)

    def take(self, offered: QMimeData | None) -> None:
        """What was pasted or dropped: a file, a scene's or lecture's text, or a table's."""
        files = prompts.files_in(offered) if offered else []
        text = offered.text() if offered else ""
        if files:
            self.open(files[0])
        elif _SCENE_TEXT.search(text[:10_000]):
            self._take_text(text)
        elif not text.strip():
            self._workspace.notify(_("There is no table or scene on the clipboard."))
        else:
            self.tables.paste(text)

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
            self._figure.give_to_page(found, chosen=False)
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
            self._figure.begin_from(found, "", has_source=False)

    def _complain(self, error: InputError) -> None:
        prompts.complain(self._parent, str(error))
