"""From what the user names (a scene, a table or a lesson) to a Scene, and from a Scene to its Solution."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from gd_explorer.analysis.new_formula import with_formula
from gd_explorer.analysis.table_runs import TableRuns, scene_for_table
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.progress import Onlooker, Progress, unseen, unwatched
from gd_explorer.engine import solving
from gd_explorer.engine.dataset import Dataset, dataset_of
from gd_explorer.engine.solution import Solution
from gd_explorer.files import lectures
from gd_explorer.files.disk import FileVersion, is_file, read_bytes
from gd_explorer.files.scenes import scene_in
from gd_explorer.files.table_paths import location
from gd_explorer.files.toml_text import parse_toml, read_text
from gd_explorer.scene.conversion import plain, suggestion
from gd_explorer.scene.edits import edit
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.schema import Data, File, Points, Scene
from gd_explorer.scene.validation import check, feature_count
from gd_explorer.teaching.lectures.lecture import Lecture

if TYPE_CHECKING:
    from gd_explorer.files.tables import Table  # the reader loads with the first table

Column = str | int

# The tables last read, by content and reading: choosing other columns, or undoing, does not go back to the disk.
_recent: dict[tuple[str, Reading], "Table"] = {}
_RECENT_TABLES = 3

# Each table's fingerprint when it was last read, and the stamp that the system gave the file then.
_fingerprints: dict[str, tuple[tuple[int, ...], str]] = {}


class TableChanged(InputError):
    """A scene's table is no longer the one that it was saved with."""


def is_scene(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def is_lesson(source: str | Path) -> bool:
    """Whether a source names a lesson or the course. A file of the same name comes first."""
    return str(source) in (*lectures.lesson_paths(), lectures.COURSE) and not is_file(source)


def identify(source: str | Path) -> Scene | Lecture | Path:
    """What a source holds. A table is not read yet: its path stands for it."""
    path = Path(source)
    if is_lesson(source):
        return lectures.lesson(str(source))
    if is_scene(path):
        return open_document(path)[0]
    if str(source) == path.stem and not os.path.lexists(path):
        message = _('There is no lesson or file named {name}. "gd-explorer lessons" lists the lessons.')
        names = [*lectures.lesson_paths(), lectures.COURSE]
        raise InputError(sentences(message.format(name=source), suggestion(path.stem.lower(), names)), path=path)
    return path


def open_document(path: Path, changed_table: bool = False) -> tuple[Scene | Lecture, FileVersion]:
    """A scene or a lecture, and the version of the file that it came from.

    A scene's table is looked at afresh, and must be as it was saved unless `changed_table` allows otherwise.
    A lecture's tables are not touched until their pages are solved.
    """
    text = read_text(path)
    try:
        document = document_in(text, path.parent)
    except InputError as error:
        error.path = path
        raise
    if isinstance(document, Scene) and isinstance(document.data, File):
        data = replace(document.data, sha256=None) if changed_table else document.data
        document = replace(document, data=replace(data, sha256=_content_of(data)[1]))
    return document, FileVersion.of(path, text)


def document_in(text: str, folder: Path | None) -> Scene | Lecture:
    """The scene or lecture of a text whose paths start from `folder`. With no folder, they stay as written."""
    values = parse_toml(text)
    if lectures.is_lecture(values):
        return lectures.lecture_in(values, folder)
    return scene_in(values, folder)


def scenes_in(content: Scene | Solution | Lecture) -> list[Scene]:
    """The scene of each of a lecture's pages, or else the only one."""
    if isinstance(content, Lecture):
        return [page.scene for page in content.pages]
    return [content.scene if isinstance(content, Solution) else content]


def tables_in(document: Scene | Lecture) -> list[Path]:
    """Where the tables are that a scene or a lecture's pages point to."""
    scenes = scenes_in(document)
    return list(dict.fromkeys(location(scene.data) for scene in scenes if isinstance(scene.data, File)))


def load(
    source: str | Path | None,
    x: Sequence[Column] = (),
    y: Column | None = None,
    reading: Reading | None = None,
    progress: Progress = unwatched,
    page: int | None = None,
    scaled: bool = False,
    classes: bool = False,
) -> Scene:
    """The scene of any source. With `scaled`, a table is not tried in its own units.

    With `classes`, the y that is suggested is a column of two values.
    """
    reading = reading or Reading()
    found = Scene() if source is None else identify(source)
    if page is not None and not isinstance(found, Lecture):
        raise InputError(_("Only a lesson or a lecture has pages to choose from."), key="page")
    if isinstance(found, Path):
        data = File(str(found.absolute()), x=tuple(x), y=y, reading=reading)
        if classes and y is None:
            table, fingerprint = table_of(data, progress)
            data = replace(data, y=table.class_column(x), sha256=fingerprint)
        scene = scene_for_table(pinned(data, progress))
        return scene if scaled else _table_runs(progress).opened(scene)
    scene = found.page(page).still if isinstance(found, Lecture) else found
    changes = {f"data.reading.{key}": value for key, value in plain(reading).items()}
    if x:
        changes["data.x"] = tuple(x)
    if y is not None:
        changes["data.y"] = y
    if changes and not isinstance(scene.data, File):
        raise InputError(_("Columns and reading options apply only to a table, and this scene has none."))
    if not changes:
        return scene
    if x and isinstance(scene.data, File):
        changes["data.x"] = _features_after(scene.data, changes, progress)
    return edit(scene, changes)


def edited(scene: Scene, changes: Mapping[str, Any], progress: Progress = unwatched) -> Scene:
    """The scene with the changes made. A table's run, if it is still as it opened, follows its model."""
    if isinstance(changes.get("data.formula"), str):
        others = {key: value for key, value in changes.items() if key != "data.formula"}
        return edit(edit(scene, with_formula(scene, changes["data.formula"])), others)
    if isinstance(scene.data, File) and "data.x" in changes:
        changes = {**changes, "data.x": _features_after(scene.data, changes, progress)}
    has_same_points = isinstance(scene.data, Points) and not any(key.startswith("data") for key in changes)
    if isinstance(scene.data, File) or has_same_points:
        changes = _table_runs(progress).followed(scene, changes)
    return edit(scene, changes)


def _table_runs(progress: Progress) -> TableRuns:
    @cache
    def rows_of(data: Data) -> Dataset:
        assert isinstance(data, File | Points)
        return _dataset(data, progress) if isinstance(data, File) else dataset_of(data)

    return TableRuns(rows_of, progress=progress)


def pinned(data: File, progress: Progress = unwatched) -> File:
    """The same source with nothing left to guess: its columns by name, and the table's fingerprint."""
    table, fingerprint = table_of(data, progress)
    x, y = table.select(data.x, data.y).columns
    return replace(data, x=tuple(x), y=y, sha256=fingerprint)


def table_of(data: File, progress: Progress = unwatched) -> tuple["Table", str]:
    """The table and its fingerprint."""
    from gd_explorer.files import tables

    table = _recent.get((data.sha256 or "", data.reading))
    if table and data.sha256:
        return table, data.sha256
    content, fingerprint = _content_of(data)
    key = fingerprint, data.reading
    table = _recent.pop(key, None) or tables.read_table(content, Path(data.path), data.reading, progress)
    _recent[key] = table
    for old in list(_recent)[:-_RECENT_TABLES]:
        _recent.pop(old, None)
    return table, fingerprint


def is_intact(data: File) -> bool:
    """Whether the table is still on disk as the scene knows it."""
    stamp = _stamp(data.path)
    if not stamp or data.sha256 is None:
        return bool(stamp)
    if _fingerprints.get(data.path) == (stamp, data.sha256):
        return True
    try:
        _content_of(data)
    except InputError:
        return False
    return True


def _stamp(path: str) -> tuple[int, ...]:
    """Numbers that change when a file does. A missing file has none."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _content_of(data: File) -> tuple[bytes, str]:
    """The table's bytes and their fingerprint."""
    from gd_explorer.files import tables

    stamp = _stamp(data.path)
    content = read_bytes(Path(data.path), tables.MAX_BYTES)
    # Line endings are left out, because version control changes them between systems.
    fingerprint = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    _fingerprints[data.path] = stamp, fingerprint
    if data.sha256 not in (None, fingerprint):
        message = _(
            "{path} has changed since this scene was saved. Delete data.sha256 from the scene to use it as it is."
        )
        raise TableChanged(message.format(path=data.path), key="data.sha256", path=Path(data.path))
    return content, fingerprint


def _dataset(data: File, progress: Progress) -> Dataset:
    return table_of(data, progress)[0].select(data.x, data.y).dataset(data.test_fraction, data.seed)


def _features(data: File, progress: Progress) -> tuple[Column, ...]:
    """The data's x, with a category's features in its place. A scene's weights are counted by these entries."""
    table = table_of(data, progress)[0]
    x = table.suggest(data.x, data.y)[0]
    if len(x) == feature_count(data) and set(x).isdisjoint(table.variables.categories):
        return data.x
    return table.select(data.x, data.y).columns[0]


def _features_after(data: File, changes: Mapping[str, Any], progress: Progress) -> tuple[Column, ...]:
    changed = edit(Scene(data), {key: value for key, value in changes.items() if key.startswith("data.")}).data
    return _features(changed, progress) if isinstance(changed, File) else changes["data.x"]


def solve(
    scene: Scene,
    previous: Solution | None = None,
    progress: Progress = unwatched,
    onlooker: Onlooker[Solution] = unseen,
) -> Solution:
    """The engine's `solve`, for a scene that may point to a table."""
    if isinstance(scene.data, File) and not (previous and previous.scene.data == scene.data):
        features = _features(scene.data, progress)
        if features != scene.data.x:
            scene = check(replace(scene, data=replace(scene.data, x=features)))
    return solving.solve(scene, previous, progress, _dataset, onlooker)
