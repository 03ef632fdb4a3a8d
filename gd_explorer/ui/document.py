"""The scene as a file: new, open, save, recent files, the clipboard, and asking before work is lost."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication

from gd_explorer.core.errors import InputError, Progress
from gd_explorer.core.scene import Points, Scene
from gd_explorer.files import scenes, sources
from gd_explorer.files.saving import portable, save_scene
from gd_explorer.files.tables import TABLE_SUFFIXES
from gd_explorer.i18n import _
from gd_explorer.ui import dialogs
from gd_explorer.ui.preferences import remembered_list, settings

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

Then = Callable[[], object]
_RECENT = 10
_SCENE_TEXT = re.compile(r"^\s*(format\s*=|runs\s*=|\[(data|model|view)\]|\[\[runs\]\])", re.MULTILINE)


class Document(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self.path: Path | None = None
        self.title = ""  # of an example or a table, until it is saved
        self.saved: Scene | None = self._store.scene  # None: nothing like it is on disk
        self._store.solved.connect(self.changed)

    @property
    def name(self) -> str:
        return self.path.name if self.path else _(self.title) or _("Untitled")

    @property
    def is_modified(self) -> bool:
        return self._store.scene != self.saved

    def settle(self, path: Path | None, title: str = "", on_disk: bool = True) -> None:
        """Take the store's scene as the document's unmodified state."""
        self.path, self.title, self.saved = path, title, self._store.scene if on_disk else None
        if path:
            self.remember(path)
        self.changed.emit()

    def recent(self) -> list[Path]:
        return [Path(path) for path in remembered_list("recent")]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        settings().setValue("recent", [str(each) for each in paths][:_RECENT])

    def leave(self, then: Then, undoable: bool = False) -> None:
        """Ask about unsaved work first. What Undo can bring back is asked about only if it is more than settings."""
        data = self._store.scene.data
        own_points = isinstance(data, Points) and (self.saved is None or data != self.saved.data)
        if not self.is_modified or (undoable and not self.path and not own_points):
            then()
        else:
            question = _("Save the changes to {name}?").format(name=self.name)
            dialogs.ask(self._window, question, {_("Save"): lambda: self.save(then), _("Don't save"): then})

    def new(self) -> None:
        self.leave(lambda: self._open_afresh(Scene(), None))

    def begin_from(self, scene: Scene, title: str, on_disk: bool = True) -> None:
        def begin() -> None:
            self._store.open(scene, lambda: self.settle(None, title, on_disk), self._complain)

        self.leave(begin, undoable=True)

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (".toml", *sorted(TABLE_SUFFIXES)))
        filters = [f"{_('Scenes and tables')} ({patterns})", f"{_('All files')} (*)"]
        dialogs.choose_file(self._window, _("Open"), filters, self.open)

    def open(self, path: Path) -> None:
        if sources.is_scene(path):
            self.leave(lambda: self._open_afresh(lambda progress: sources.load(path), path))
        else:
            from gd_explorer.ui.table_dialog import open_table

            open_table(self._window, path)

    def _open_afresh(self, source: Scene | Callable[[Progress], Scene], path: Path | None) -> None:
        def opened() -> None:
            self._store.history.clear()  # or Undo and Save would put another scene into this file
            self.settle(path)

        self._store.open(source, opened, self._complain)

    def save(self, then: Then = lambda: None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        name = re.sub(r'[<>:"/\\|?*]', "", Path(self.name).stem) + ".toml"
        filters = [f"{_('Scenes')} (*.toml)"]
        dialogs.choose_file(self._window, _("Save the scene"), filters, lambda path: self._write(path, then), name)

    def _write(self, path: Path, then: Then) -> None:
        self._store.worker.finish()
        try:
            save_scene(self._window.still(), path)
        except InputError as error:
            self._complain(str(error))
        else:
            self.settle(path)
            self._window.notify(_("Saved {name}.").format(name=path.name))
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
                self.begin_from(scenes.scene_in(scenes.parse_toml(text), Path.cwd()), "", on_disk=False)
            except InputError as error:
                self._complain(str(error))
        elif text.strip():
            from gd_explorer.ui.table_dialog import paste_table

            paste_table(self._window, text)
        else:
            self._window.notify(_("There is no table or scene on the clipboard."))

    def _complain(self, message: str) -> None:
        dialogs.complain(self._window, message)
