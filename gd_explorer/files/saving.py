"""Saving a scene or a lecture, so that nothing is lost and nothing private goes with it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.analysis.point_edits import as_points
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources, table_paths
from gd_explorer.files.disk import FileChanged, FileVersion, check_writable, write_text
from gd_explorer.files.lecture_text import lecture_text, revised_lecture_text
from gd_explorer.files.lectures import check_page, is_lecture
from gd_explorer.files.scenes import revised_scene_text, scene_text, with_table_accepted
from gd_explorer.files.toml_edits import with_comments_of
from gd_explorer.files.toml_text import MAX_BYTES, parse_toml, read_text
from gd_explorer.scene.schema import Data, File, Run, Scene
from gd_explorer.teaching.lectures.lecture import Lecture

MOST_COPIED = 50_000  # numbers. A larger table is pointed to, for as long as it is there.


class TableGone(InputError):
    """A scene's table has moved or changed, and the user has not agreed to its rows being copied in."""


@dataclass(frozen=True)
class Saved:
    version: FileVersion
    copied: tuple[Path, ...]  # the tables whose rows are in the file


def save(
    content: Solution | Lecture,
    path: Path,
    *,
    since: FileVersion | None = None,
    overwrite: bool = False,
    chosen: Collection[Path] = (),
    solutions: Iterable[Solution] = (),
) -> Saved:
    """Write a scene or a lecture, keeping the comments and wording of the file that it replaces or came from.

    `since` is the version that it came from. If that file has changed, only `overwrite` replaces it.
    Rows are copied in only from the `chosen` tables. `solutions` may hold the rows of one that has gone.
    """
    if not sources.is_scene(path):
        if isinstance(content, Lecture):
            message = _("A lecture's file name must end in .toml, and {name} does not.")
        else:
            message = _("A scene's file name must end in .toml, and {name} does not.")
        raise InputError(message.format(name=path.name), path=path)
    check_writable(path)
    old_text = _text_at(path)
    same_file = since is not None and since.is_at(path)
    if since and same_file and not overwrite and since.has_changed():
        message = _("{name} has been changed by something else since it was opened or saved here.")
        raise FileChanged(message.format(name=path.name), path=path)
    if isinstance(content, Solution):
        _check_no_lecture(old_text, path)
        _check_table(content.scene.data, chosen)
    if since and not (same_file and old_text):
        old_text = since.text or _text_at(since.path)

    packer = _TablePacker(path.parent, chosen, solutions)
    text = _text_over(old_text, packer.packed(content))
    if isinstance(content, Lecture) and len(text.encode()) > MAX_BYTES:  # its words matter more than its rows
        text = _text_over(old_text, packer.with_paths_only(content))
    if len(text.encode()) > MAX_BYTES:
        raise InputError(_("These points are too many for one file. Keep them in a table, and open that."), path=path)
    write_text(path, text)
    return Saved(FileVersion.of(path, text), tuple(packer.copied))


def document_text(
    content: Solution | Lecture,
    folder: Path | None,
    *,
    chosen: Collection[Path] = (),
    solutions: Iterable[Solution] = (),
) -> str:
    """What `save` would write to a new file in `folder`. Text for the clipboard has no folder."""
    return _new_text(_TablePacker(folder, chosen, solutions).packed(content))


class _TablePacker:
    """Puts in each table's place what a file holds for it: its rows, or the way to it."""

    def __init__(self, folder: Path | None, chosen: Collection[Path], solutions: Iterable[Solution]) -> None:
        self.copied: list[Path] = []
        self._folder = folder
        self._chosen = chosen
        self._solutions = list(solutions)
        self._packed: dict[File, Data] = {}
        self._may_copy = True

    def packed(self, content: Solution | Lecture) -> Scene | Lecture:
        if isinstance(content, Solution):
            self._solutions.append(content)
            return self._scene(content.scene)
        lecture = self._lecture(content)
        if self.copied and not _words_suit_scenes(lecture):  # such as {r2 data.y=price}, which needs the whole table
            return self.with_paths_only(content)
        return lecture

    def with_paths_only(self, lecture: Lecture) -> Lecture:
        self._may_copy = False
        self._packed.clear()
        self.copied.clear()
        return self._lecture(lecture)

    def _lecture(self, lecture: Lecture) -> Lecture:
        return replace(lecture, pages=tuple(replace(page, scene=self._scene(page.scene)) for page in lecture.pages))

    def _scene(self, scene: Scene) -> Scene:
        if not isinstance(scene.data, File):
            return scene
        if scene.data not in self._packed:
            self._packed[scene.data] = self._table(scene.data)
        return with_table_accepted(replace(scene, data=self._packed[scene.data]))

    def _table(self, data: File) -> Data:
        location = table_paths.location(data)
        solution = self._rows(data) if location in self._chosen else None
        if solution is None or solution.regression is None:
            return table_paths.as_written(data, self._folder)
        dataset = solution.regression.dataset
        numbers = dataset.x.size + dataset.y.size + dataset.test_x.size + dataset.test_y.size
        if (numbers > MOST_COPIED or not self._may_copy) and sources.is_intact(data):
            # What was worked out is written down, so that no later guess can read the table differently.
            reading = sources.table_of(data)[0].reading
            path = table_paths.way_to(data, self._folder) or location.as_posix()
            return replace(sources.pinned(data), path=path, reading=reading)
        if not self._may_copy:
            return table_paths.as_written(data, self._folder)
        self.copied.append(location)
        return as_points(solution)

    def _rows(self, data: File) -> Solution | None:
        """A solution that has the table's rows, unless they are neither in memory nor on disk."""
        for solution in self._solutions:
            if solution.scene.data == data:
                return solution
        with suppress(InputError):
            return sources.solve(Scene(data, runs=(Run(max_steps=0),)))
        return None


def _words_suit_scenes(lecture: Lecture) -> bool:
    try:
        for page in lecture.pages:
            check_page(page, lecture)
    except InputError:
        return False
    return True


def _check_no_lecture(text: str, path: Path) -> None:
    try:
        holds_lecture = "pages" in text and is_lecture(parse_toml(text))
    except InputError:  # half edited
        holds_lecture = "[[pages]]" in text
    if holds_lecture:
        message = _("{name} holds a lecture, and a scene would replace all its pages. Choose another name.")
        raise InputError(message.format(name=path.name), path=path)


def _check_table(data: Data, chosen: Collection[Path]) -> None:
    if not isinstance(data, File):
        return
    location = table_paths.location(data)
    if location not in chosen and not sources.is_intact(data):
        message = _("{path} has moved or changed, so the scene would open only with its rows copied in.")
        raise TableGone(message.format(path=location), path=location)


def _text_at(path: Path) -> str:
    try:
        return read_text(path)
    except InputError:
        return ""


def _new_text(document: Scene | Lecture) -> str:
    return lecture_text(document) if isinstance(document, Lecture) else scene_text(document)


def _text_over(old_text: str, document: Scene | Lecture) -> str:
    """The document's text, as like the old text as can be. It is read back, so that only what opens is written."""
    newline = "\r\n" if "\r\n" in old_text else "\n"
    old_text = old_text.removeprefix("\ufeff").replace("\r\n", "\n")
    with suppress(InputError):  # the old text is no such document
        if isinstance(document, Lecture):
            text = revised_lecture_text(old_text, document)
        else:
            text = revised_scene_text(old_text, document)
        if sources.document_in(text, None) == document:
            return text.replace("\n", newline)
    text = with_comments_of(old_text, _new_text(document))
    sources.document_in(text, None)
    return text.replace("\n", newline)
