"""The scene as a file: new, open, save, recent files, the clipboard, and asking before work is lost."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files import lectures, scenes, sources
from gd_explorer.files.scene_saving import is_carried, portable, save_scene
from gd_explorer.files.tables import TABLE_SUFFIXES
from gd_explorer.scene.presets import scene_for_table
from gd_explorer.scene.schema import Data, File, Points, Scene
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.state.preferences import remembered_list, settings
from gd_explorer.ui.state.worker import Then
from gd_explorer.ui.widgets import prompts

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_RECENT = 10
_SCENE_TEXT = re.compile(r"^\s*(format\s*=|runs\s*=|\[(data|model|view)\]|\[\[(runs|pages)\]\])", re.MULTILINE)


def file_name(name: str, suffix: str) -> str:
    """One to suggest, that any system takes."""
    return re.sub(r'[<>:"/\\|?*]', "", re.sub(r"\.\w+$", "", name)) + suffix


def _name_of(path: Path | None, title: str) -> str:
    return path.name if path else _(title) or _("Untitled")


@dataclass(frozen=True)
class Aside:
    """The user's own scene, while a lecture's page has its place."""

    still: Solution
    path: Path | None
    title: str
    is_modified: bool
    lent: bool = False  # it is also a page, so the question about the lecture covers it

    @property
    def needs_saving(self) -> bool:
        return self.is_modified and not self.lent


class Document(QObject):
    changed = Signal()
    replaced = Signal()  # by a scene that is no lecture's page

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self.path: Path | None = None
        self.title = ""  # of an example or a table, until it is saved
        self.saved: Scene | None = self._store.scene  # None: nothing like it is on disk
        self.aside: Aside | None = None
        self._store.solved.connect(self.changed)

    @property
    def name(self) -> str:
        return _name_of(self.path, self.title)

    @property
    def is_modified(self) -> bool:
        if self.aside:
            return self.aside.needs_saving or self._page_holds_work
        return self._store.scene != self.saved

    @property
    def _page_holds_work(self) -> bool:
        return self._store.scene != self.saved and self._window.lectern.holds_work

    def settle(self, path: Path | None, title: str = "", on_disk: bool = True) -> None:
        """Take the store's scene as the document's unmodified state."""
        self.path, self.title, self.saved = path, title, self._store.scene if on_disk else None
        self.aside = None
        if path:
            self.remember(path)
        self.changed.emit()

    def as_aside(self) -> Aside:
        return self.aside or Aside(self._window.still(), self.path, self.title, self.is_modified)

    def set_aside(self, aside: Aside) -> None:
        self.path, self.title, self.saved, self.aside = None, "", None, aside
        self.changed.emit()

    def lend(self) -> None:
        """The scene has become a page. Unless it has a file of its own, it is saved with the lecture."""
        aside = self.as_aside()
        self.set_aside(aside if self.aside or aside.path else replace(aside, lent=True))

    def end_loan(self, saved: bool) -> None:
        """The lecture has been saved, or given up. In that case the scene is as unsaved as it was."""
        if self.aside and self.aside.lent:
            self.aside = replace(self.aside, lent=False, is_modified=self.aside.is_modified and not saved)

    def bring_back(self, then: Then) -> None:
        if aside := self.aside:
            self._open_afresh(aside.still.scene, aside.path, aside.title, not aside.is_modified, then)
        else:
            then()

    def recent(self) -> list[Path]:
        return [Path(path) for path in remembered_list("recent")]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        settings().setValue("recent", [str(each) for each in paths][:_RECENT])

    def leave(self, then: Then, undoable: bool = False) -> None:
        """Ask about unsaved work first. What Undo can bring back is asked about only if it is more than settings."""
        self._window.lecture.keep_edits()
        if self.aside and undoable:
            self._leave_aside(then)
            return
        if self.aside:
            self.leave_page(lambda: self._leave_aside(then))
            return
        data = self._store.scene.data
        own_points = isinstance(data, Points) and (self.saved is None or data != self.saved.data)
        if not self.is_modified or (undoable and not self.path and not own_points):
            then()
        else:
            self._ask(_("Save the changes to {name}?").format(name=self.name), lambda: self.save(then), then)

    def leave_page(self, then: Then) -> None:
        self._window.lecture.keep_edits()
        if self._page_holds_work:
            self._ask(_("You have changed this page's scene. Save it as a scene?"), lambda: self.save_as(then), then)
        else:
            then()

    def _leave_aside(self, then: Then) -> None:
        # Points that were lent to a lecture are about to lose their way back, should the lecture be given up.
        at_risk = self.aside and self.aside.is_modified and isinstance(self.aside.still.scene.data, Points)
        if self.aside and (self.aside.needs_saving or at_risk):
            name = _name_of(self.aside.path, self.aside.title)
            question = _("Save the changes to {name}, the scene that you had open before?").format(name=name)
            self._ask(question, lambda: self.bring_back(lambda: self.save(then)), then)
        else:
            then()

    def _ask(self, question: str, save: Then, discard: Then) -> None:
        prompts.ask(self._window, question, {_("Save"): save, _("Don't save"): discard})

    def new(self) -> None:
        self.leave(lambda: self._open_afresh(Scene(), None))

    def begin_from(self, scene: Scene, title: str, on_disk: bool = True) -> None:
        def begun() -> None:
            self.settle(None, title, on_disk)
            self.replaced.emit()

        self.leave(lambda: self._store.open(scene, begun, self._complain), undoable=True)

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (".toml", *sorted(TABLE_SUFFIXES)))
        filters = [f"{_('Scenes, lectures and tables')} ({patterns})", f"{_('All files')} (*)"]
        prompts.choose_file(self._window, _("Open"), filters, self.open)

    def open(self, path: Path, changed_table: bool = False) -> None:
        def identified(progress: object) -> object:
            with suppress(sources.TableChanged):
                return sources.identify(path, changed_table)
            return None

        if sources.is_scene(path):
            self._store.read(identified, partial(self._take, path, changed_table), self._complain)
        else:
            self.choose_columns(File(str(path.absolute())))

    def choose_columns(self, data: File) -> None:
        from gd_explorer.ui.dialogs.table_dialog import choose_columns

        def take(chosen: Data) -> None:
            assert isinstance(chosen, File)
            if not data.sha256:
                self.remember(Path(chosen.path))
                self.begin_from(scene_for_table(chosen), Path(chosen.path).name, on_disk=True)
            elif len(chosen.x) > 1 == len(data.x):
                self._store.open(scene_for_table(chosen))
            else:
                self._store.edit({"data": chosen})

        choose_columns(self._window, data, self._window.theme, take)

    def _take(self, path: Path, changed_table: bool, found: Scene | Lecture | None) -> None:
        if found is None:
            question = _("The table of {name} has changed since the scene was saved.").format(name=path.name)
            prompts.ask(self._window, question, {_("Use the new table"): partial(self.open, path, True)})
        elif isinstance(found, Lecture):
            self._window.lecture.open(found, path)
        else:
            self.leave(lambda: self._open_afresh(found, path, on_disk=not changed_table))

    def _open_afresh(
        self, scene: Scene, path: Path | None, title: str = "", on_disk: bool = True, then: Then = lambda: None
    ) -> None:
        def opened() -> None:
            self._store.history.clear()  # or Undo and Save would put another scene into this file
            self.settle(path, title, on_disk)
            self.replaced.emit()
            then()

        self._store.open(scene, opened, self._complain)

    def save(self, then: Then = lambda: None) -> None:
        # The path is read after the wait, because what is being solved may be another document.
        self._store.when_solved(lambda: self._write(self.path, then) if self.path else self._choose_path(then))

    def save_as(self, then: Then = lambda: None) -> None:
        self._store.when_solved(lambda: self._choose_path(then))

    def _choose_path(self, then: Then) -> None:
        name = file_name(self.name, ".toml")
        filters = [f"{_('Scenes')} (*.toml)"]
        prompts.choose_file(self._window, _("Save the scene"), filters, lambda path: self._write(path, then), name)

    def _write(self, path: Path, then: Then) -> None:
        try:
            save_scene(self._window.still(), path)
        except InputError as error:
            self._complain(str(error))
        else:
            if self.aside:  # a copy of the page's scene
                self.saved = self._store.scene
                self.remember(path)
            else:
                self.settle(path)
            carried = isinstance(self._store.scene.data, File) and is_carried(self._store.solution)
            text = _("Saved {name}, with the columns in use inside it.") if carried else _("Saved {name}.")
            self._window.notify(text.format(name=path.name))
            then()

    def copy(self) -> None:
        QApplication.clipboard().setText(scenes.scene_text(portable(self._window.still(), None)))
        self._window.notify(_("The scene is on the clipboard, as text."))

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, offered: QMimeData | None) -> None:
        """What was pasted or dropped: a file, a scene's text, or a table's."""
        files = [url.toLocalFile() for url in offered.urls() if url.isLocalFile()] if offered else []
        text = offered.text() if offered else ""
        if files:
            self.open(Path(files[0]))
        elif _SCENE_TEXT.search(text[:10_000]):
            try:
                if lectures.is_lecture(values := scenes.parse_toml(text)):
                    self._window.lecture.open(lectures.lecture_in(values, Path.cwd()), None)
                else:
                    self.begin_from(scenes.scene_in(values, Path.cwd()), "", on_disk=False)
            except InputError as error:
                self._complain(str(error))
        elif text.strip():
            from gd_explorer.ui.dialogs.table_dialog import choose_pasted_columns

            def take(points: Data) -> None:
                self.begin_from(scene_for_table(points), "Pasted table", on_disk=False)

            choose_pasted_columns(self._window, text, self._window.theme, take)
        else:
            self._window.notify(_("There is no table or scene on the clipboard."))

    def _complain(self, message: str) -> None:
        prompts.complain(self._window, message)
