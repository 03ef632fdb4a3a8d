"""The user's own scene, as an open document."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files.disk import FileVersion
from gd_explorer.scene.schema import Points, Scene
from gd_explorer.ui.state.document import Document, with_table_at
from gd_explorer.ui.state.store import at_step


class SceneDocument(Document):
    def __init__(self, solution: Solution, version: FileVersion | None, parent: QObject) -> None:
        super().__init__(solution, version, parent)
        self.title = ""  # of an example or a table, until it is saved
        self._scene = self.store.scene  # the last that entered the history
        self._saved: Scene | None = self._scene  # None: nothing like it can be opened again

    @property
    def name(self) -> str:
        if self.path:
            return self.path.name
        return _(self.title) or _("Untitled")

    @property
    def is_modified(self) -> bool:
        return self.is_at_odds or self.store.scene != self._saved

    @property
    def holds_only_settings(self) -> bool:
        """Whether it has neither a file nor points of the user's own, so that Undo is safeguard enough."""
        data = self.store.scene.data
        has_own_points = isinstance(data, Points) and (self._saved is None or data != self._saved.data)
        return not (self.path or has_own_points)

    @property
    def content(self) -> Solution:
        return self.still

    def mark_saved(self, version: FileVersion) -> None:
        self._saved = self._scene
        super().mark_saved(version)

    def mark_unsaved(self) -> None:
        self._saved = None
        self.changed.emit()

    def detach(self, title: str) -> None:
        """From now on it has no file, and is a scene that can be had again elsewhere, such as an example."""
        self.title = title
        self.version = None
        self.is_at_odds = False
        self._saved = self._scene
        self.changed.emit()

    def recover(self, scene: Scene) -> None:
        """Begin with this scene, even if it cannot be solved just now."""
        self._scene = self._saved = at_step(scene, None)
        self.step = scene.view.step or 0
        self.store.open(scene, partial(self.store.step_wanted.emit, self.step))

    def replace_figure(self, solution: Solution) -> None:
        self._change_to(at_step(solution.scene, None))
        self.store.adopt(solution)
        self.changed.emit()

    def relocate_table(self, path: Path) -> None:
        self._change_to(with_table_at(self._scene, path))
        self._revisit(self._scene)

    def _take_edit(self, scene: Scene, gesture: object) -> None:
        self._note_edited_table(self._scene, scene)
        self._change_to(scene, gesture)

    def _change_to(self, scene: Scene, gesture: object = None) -> None:
        before = self._scene
        self._scene = scene
        if scene != before:
            self._record(partial(self._revisit, before), partial(self._revisit, scene), gesture)

    def _revisit(self, scene: Scene) -> None:
        self._scene = scene
        self.store.revisit(scene)
        self.changed.emit()
