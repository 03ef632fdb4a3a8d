"""Saving a scene or a lecture, so that nothing is lost and nothing private goes with it."""

import csv
import hashlib
import io
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from gd_explorer.analysis.point_edits import as_points
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import dataset_of
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources, table_paths
from gd_explorer.files.disk import FileChanged, FileVersion, check_writable, is_file, write_text
from gd_explorer.files.lecture_text import lecture_text, revised_lecture_text, wording_for
from gd_explorer.files.lectures import check_page, is_lecture
from gd_explorer.files.scenes import revised_scene_text, scene_text, with_table_accepted
from gd_explorer.files.toml_edits import with_comments_of
from gd_explorer.files.toml_text import MAX_BYTES, parse_toml, read_text
from gd_explorer.files.wording import Wording
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.schema import Data, File, Points, Run, Scene
from gd_explorer.scene.validation import feature_count
from gd_explorer.teaching.lectures.lecture import Lecture

MOST_COPIED = 50_000  # numbers. A larger table is pointed to, for as long as it is there.


class TableGone(InputError):
    """A scene's table has moved or changed, and the user has not agreed to its rows being copied in."""


class TableLeftBehind(TableGone):
    """The path that a file gave for its table does not lead there from the folder of the copy."""


@dataclass(frozen=True)
class Saved:
    version: FileVersion
    copied: tuple[Path, ...]  # the tables whose rows are in the file
    beside: tuple[Path, ...]  # the tables that were written for rows that did not fit


def save(
    content: Solution | Lecture,
    path: Path,
    *,
    since: FileVersion | None = None,
    wording: Wording | None = None,
    overwrite: bool = False,
    chosen: Collection[Path] = (),
    left: Collection[Path] = (),
    solutions: Iterable[Solution] = (),
) -> Saved:
    """Write a scene or a lecture, keeping the comments and wording of the file that it replaces or came from.

    `since` is the version that it came from. If that file has changed, only `overwrite` replaces it.
    Rows are copied in only from the `chosen` tables. `solutions` may hold the rows of one that has gone.
    Any other table keeps its path. If that does not lead to it from the new folder, it must be one of those `left`.
    A `wording` has its pages in the order of the content's, and is used in place of any file's.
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
    _check_tables_found(content, path.parent, {*chosen, *left})
    if since and not (same_file and old_text):
        old_text = since.text or _text_at(since.path)

    def text_of(document: Scene | Lecture) -> str:
        return _text_in(wording or _wording_in(old_text, document), document)

    packer = _TablePacker(path.parent, chosen, solutions)
    text = text_of(packer.packed(content))
    if len(text.encode()) > MAX_BYTES:
        text = text_of(packer.with_rows_beside(content, path.stem))
    if len(text.encode()) > MAX_BYTES:
        raise InputError(_("These points are too many for one file. Keep them in a table, and open that."), path=path)
    for table, rows in packer.beside.items():
        write_text(table, rows)
    write_text(path, text)
    return Saved(FileVersion.of(path, text), tuple(packer.copied), tuple(packer.beside))


def document_text(
    content: Solution | Lecture,
    folder: Path | None,
    *,
    chosen: Collection[Path] = (),
    solutions: Iterable[Solution] = (),
    absolute: bool = False,
) -> str:
    """What `save` would write to a new file in `folder`. Text for the clipboard has no folder.

    With `absolute`, which is for text that only this user reads, a path leads to its table from anywhere.
    """
    return _new_text(_TablePacker(folder, chosen, solutions, absolute).packed(content))


class _TablePacker:
    """Puts in each table's place what a file holds for it: its rows, or the way to it."""

    def __init__(
        self, folder: Path | None, chosen: Collection[Path], solutions: Iterable[Solution], absolute: bool = False
    ) -> None:
        self.copied: list[Path] = []
        self.beside: dict[Path, str] = {}  # the text of each table that must be written with the file
        self._stem = ""  # of their names, once there may be any
        self._absolute = absolute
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
            self._stop_copying()
            return self._lecture(content)
        return lecture

    def with_rows_beside(self, content: Solution | Lecture, stem: str) -> Scene | Lecture:
        """The document with no rows copied in. Those of a table that has gone make a new table, as many points do."""
        self._stop_copying()
        self._stem = stem
        return self.packed(content)

    def _stop_copying(self) -> None:
        self._may_copy = False
        self._packed.clear()
        self.copied.clear()

    def _lecture(self, lecture: Lecture) -> Lecture:
        pages = tuple(
            replace(page, scene=self._scene(page.scene), image=self._way_to(page.image), folder="")
            for page in lecture.pages
        )
        copied = (self._source(table) for table, packed in self._packed.items() if isinstance(packed, Points))
        return replace(lecture, pages=pages, sources=tuple(dict.fromkeys((*lecture.sources, *copied))))

    def _source(self, table: File) -> File:
        """The way back from rows that were copied in to their table."""
        if sources.is_intact(table):
            table = sources.pinned(table)
        return replace(table, path=self._way_to(table.path))

    def _way_to(self, path: str) -> str:
        if not path or self._absolute:
            return path
        return table_paths.way_to(File(path), self._folder) or Path(path).name

    def _scene(self, scene: Scene) -> Scene:
        if (
            self._stem
            and isinstance(scene.data, Points)
            and len(scene.data.y) * feature_count(scene.data) > MOST_COPIED
        ):
            return with_table_accepted(replace(scene, data=self._new_table(scene.data)))
        if not isinstance(scene.data, File):
            return scene
        if scene.data not in self._packed:
            self._packed[scene.data] = self._table(scene.data)
        return with_table_accepted(replace(scene, data=self._packed[scene.data]))

    def _table(self, data: File) -> Data:
        location = table_paths.location(data)
        solution = self._rows(data) if location in self._chosen else None
        if solution is None or solution.regression is None:
            return self._named(data)
        dataset = solution.regression.dataset
        numbers = dataset.x.size + dataset.y.size + dataset.test_x.size + dataset.test_y.size
        if (numbers > MOST_COPIED or not self._may_copy) and sources.is_intact(data):
            # What was worked out is written down, so that no later guess can read the table differently.
            reading = sources.table_of(data)[0].reading
            path = table_paths.way_to(data, self._folder) or location.as_posix()
            return replace(sources.pinned(data), path=path, reading=reading)
        if self._stem:
            return self._new_table(as_points(solution))
        if not self._may_copy:
            return self._named(data)
        self.copied.append(location)
        return as_points(solution)

    def _named(self, data: File) -> File:
        written = table_paths.as_written(data, self._folder)
        return replace(written, path=data.path) if self._absolute else written

    def _new_table(self, points: Points) -> File:
        """A table that is named after its rows, so that saving again writes the same file and replaces no other."""
        assert self._folder
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        x_names = points.x_names or dataset_of(points).x_names
        writer.writerow((*x_names, points.y_name))
        features = np.reshape(points.x, (len(points.y), -1)).tolist()
        writer.writerows((*x, y) for x, y in zip(features, points.y, strict=True))
        fingerprint = hashlib.sha256(text.getvalue().encode()).hexdigest()
        name = f"{self._stem}-{fingerprint[:8]}.csv"
        self.beside[self._folder / name] = text.getvalue()
        columns: tuple[str | int, ...] = (*x_names, points.y_name)
        if len(set(columns)) < len(columns):  # a name that comes twice would find the first column both times
            columns = tuple(range(1, len(columns) + 1))
        return File(
            name,
            x=columns[:-1],
            y=columns[-1],
            reading=Reading(separator=",", decimal=".", header_row=1, encoding="utf-8"),
            sha256=fingerprint,
            test_fraction=points.test_fraction,
            seed=points.seed,
        )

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


def _check_tables_found(content: Solution | Lecture, folder: Path, exempt: Collection[Path]) -> None:
    for scene in sources.scenes_in(content):
        data = scene.data
        if not isinstance(data, File) or table_paths.is_found_from(data, folder):
            continue
        location = table_paths.location(data)
        if location not in exempt and is_file(location):
            message = _("The table {path} is named as “{written}”, which does not lead to it from {folder}.")
            written = table_paths.as_written(data, folder).path
            raise TableLeftBehind(message.format(path=location, written=written, folder=folder), path=location)


def _text_at(path: Path) -> str:
    try:
        return read_text(path)
    except InputError:
        return ""


def _new_text(document: Scene | Lecture) -> str:
    return lecture_text(document) if isinstance(document, Lecture) else scene_text(document)


def _wording_in(text: str, document: Scene | Lecture) -> Wording:
    if isinstance(document, Lecture):
        with suppress(InputError):  # the text is no lecture
            return wording_for(document, text)
    return Wording.of(text)


def _text_in(wording: Wording, document: Scene | Lecture) -> str:
    """The document's text, as like the wording as can be. It is read back, so that only what opens is written."""
    if wording:
        with suppress(InputError):  # the wording is of no such document
            if isinstance(document, Lecture):
                text = revised_lecture_text(wording, document)
            else:
                text = revised_scene_text(wording.text, document)
            if sources.document_in(text, None) == document:
                return text.replace("\n", wording.newline)
    text = with_comments_of(wording.text, _new_text(document))
    sources.document_in(text, None)
    return text.replace("\n", wording.newline)
