"""The user's own scene, as an open document."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSignalBlocker

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files.disk import FileVersion
from gd_explorer.files.merging import Clash, merged_scene
from gd_explorer.files.sources import document_in
from gd_explorer.files.wording import Wording
from gd_explorer.scene.edits import in_notation
from gd_explorer.scene.schema import Points, Scene
from gd_explorer.ui.state.document import Document, with_table_at
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.worker import Then


class SceneDocument(Document):
    _saved: Scene | None

    def __init__(self, solution: Solution, version: FileVersion | None, parent: QObject) -> None:
        super().__init__(solution, version, parent)
        self.title = ""  # of an example or a table, until it is saved
        self._scene = self.store.scene  # the last that entered the history
        self._saved = self._scene
        self._wording = Wording.of(version.text if version else "")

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

    @property
    def wording(self) -> Wording:
        return self._wording

    def mark_saved(self, version: FileVersion) -> None:
        self._saved = self._scene
        self._wording = self._wording or Wording.of(version.text)
        super().mark_saved(version)

    def reload(self, solution: Solution, version: FileVersion) -> None:
        """Take what its file now holds. Undo brings back what the window had."""
        scene = at_step(solution.scene, None)
        self._take_reading(version, scene, scene)
        self.store.adopt(solution)
        self.changed.emit()

    def merger(self, version: FileVersion) -> Then:
        assert self.version
        theirs = _scene_in(version)
        scene = merged_scene(_scene_in(self.version), self._scene, theirs)

        def merge() -> None:
            self._take_reading(version, theirs, scene)
            self._revisit(scene)

        return merge

    def _take_reading(self, version: FileVersion, saved: Scene, scene: Scene) -> None:
        undo = partial(self._revisit_worded, self._scene, self._wording)
        self._scene = scene
        self._wording = Wording.of(version.text)
        self._record_reading(version, saved, undo, partial(self._revisit_worded, scene, self._wording))

    def _revisit_worded(self, scene: Scene, wording: Wording) -> None:
        self._wording = wording
        self._revisit(scene)

    def detach(self, title: str) -> None:
        """Forget the file, and count as a scene that can be had again elsewhere, such as an example."""
        self.title = title
        self.version = None
        self._wording = Wording()
        self.is_at_odds = False
        self._saved = self._scene
        self.changed.emit()

    def recover(self, scene: Scene, wording: Wording) -> None:
        """Begin with this scene, even if it cannot be solved just now."""
        self._scene = self._saved = at_step(scene, None)
        self._wording = wording or self._wording
        self.step = scene.view.step or 0
        self.store.open(scene, partial(self.store.step_wanted.emit, self.step))

    def take_notation(self, notation: str) -> None:
        """Follow a choice that was made in a lesson. That is no edit, so a scene with a file keeps its own."""
        if self.path or notation == self._scene.view.notation:
            return
        if self._saved:
            self._saved = in_notation(self._saved, notation)
        self._revisit(in_notation(self._scene, notation))

    def replace_figure(self, solution: Solution) -> None:
        self._change_to(at_step(solution.scene, None))
        self.store.adopt(solution)
        self.changed.emit()

    def begin_anew(self, solution: Solution, title: str) -> None:
        """Replace the figure and `detach`, as one change, so that the title never calls it unsaved in between."""
        with QSignalBlocker(self):
            self._change_to(at_step(solution.scene, None))
            self.detach(title)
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


def _scene_in(version: FileVersion) -> Scene:
    found = document_in(version.text, version.path.parent)
    if not isinstance(found, Scene):
        raise Clash
    return at_step(found, None)
