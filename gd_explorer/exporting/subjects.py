"""What can be exported: one scene, a list of scenes, or lectures. Qt loads only when something is drawn."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched, watched
from gd_explorer.engine import solving
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.options import DECKS, NUMBERS, ExportOptions, format_of
from gd_explorer.exporting.timing import chosen_steps
from gd_explorer.files import lectures, sources
from gd_explorer.plotting.qt import start_qt
from gd_explorer.scene.schema import File, Scene
from gd_explorer.teaching.lectures.lecture import Lecture, in_language, on_page
from gd_explorer.teaching.lectures.letters import lecture_in_notation

if TYPE_CHECKING:
    from gd_explorer.exporting.decks.slides import Slide
    from gd_explorer.exporting.picture import Look


@dataclass(frozen=True)
class ExportReport:
    files: list[Path]
    tables: list[Path]  # every one that was read
    notes: tuple[str, ...] = ()  # on the data, such as rows that were left out


class Subject(Protocol):
    @property
    def tables(self) -> list[Path]:
        """The tables that it points to. A lecture's placeholders may read more."""

    def write(self, path: Path, options: ExportOptions, progress: Progress) -> ExportReport:
        """Write straight to `path`, and beside it, with no care for what is there."""


@dataclass(frozen=True)
class HeldTables:
    """Rows that are already in memory. They are exported as the user saw them, though the file has moved or changed."""

    rows: Mapping[File, Dataset] = field(default_factory=dict)

    @classmethod
    def of(cls, solutions: Iterable[Solution]) -> "HeldTables":
        rows = {}
        for solution in solutions:
            if solution.regression and isinstance(solution.scene.data, File):
                rows[solution.scene.data] = solution.regression.dataset
        return cls(rows)

    def solve(self, scene: Scene, previous: Solution | None, progress: Progress) -> Solution:
        if isinstance(scene.data, File) and scene.data in self.rows:
            return solving.solve(scene, previous, progress, lambda data, reading: self.rows[data])
        return sources.solve(scene, previous, progress)


@dataclass(frozen=True)
class SolvedScene:
    solution: Solution
    look: "Look | None" = None  # in place of the options' own, as it knows studies that are already done

    @property
    def tables(self) -> list[Path]:
        return sources.tables_in(self.solution.scene)

    def write(self, path: Path, options: ExportOptions, progress: Progress) -> ExportReport:
        if format_of(path, options) in NUMBERS:
            _write_numbers(self.solution, path, options, progress)
            files = [path]
        elif format_of(path, options) == "html":
            start_qt(window=False)
            from gd_explorer.exporting.web.scene_page import scene_page

            page = scene_page(self.solution, options, HeldTables.of([self.solution]).solve, progress)
            path.write_text(page, encoding="utf-8")
            files = [path]
        else:
            look = self.look or _start_drawing(options)
            from gd_explorer.exporting.drawing import draw_scene

            files = draw_scene(self.solution, path, options, look, progress)
        return ExportReport(files, self.tables, tuple(self.solution.notes))


@dataclass(frozen=True)
class OneScene:
    scene: Scene
    held: HeldTables = field(default_factory=HeldTables)

    @property
    def tables(self) -> list[Path]:
        return sources.tables_in(self.scene)

    def write(self, path: Path, options: ExportOptions, progress: Progress) -> ExportReport:
        solution = self.held.solve(self.scene, None, unwatched)
        return SolvedScene(solution).write(path, options, progress)


@dataclass(frozen=True)
class ListedScene:
    scene: Scene
    options: ExportOptions
    notes: str = ""
    solution: Solution | None = None  # if it was given solved


@dataclass(frozen=True)
class SceneList:
    """Scenes that share one deck."""

    entries: tuple[ListedScene, ...]

    @property
    def tables(self) -> list[Path]:
        return list(dict.fromkeys(table for entry in self.entries for table in sources.tables_in(entry.scene)))

    def write(self, path: Path, options: ExportOptions, progress: Progress) -> ExportReport:
        look = _start_drawing(options)
        from gd_explorer.exporting.drawing import draw_deck

        return ExportReport(draw_deck(self._slides(progress), path, look, options), self.tables)

    def _slides(self, progress: Progress) -> Iterator["Slide"]:
        from gd_explorer.exporting.decks.slides import scene_slides
        from gd_explorer.exporting.frames import frames_of

        solution = None
        for number, entry in enumerate(watched(self.entries, progress), 1):
            with on_page(number):
                solution = entry.solution or sources.solve(entry.scene, solution)
                frames = frames_of(solution, entry.options)
            yield from scene_slides(frames, entry.notes, number)


@dataclass(frozen=True)
class LectureDeck:
    title: str
    parts: tuple[Lecture, ...]  # one lecture, or the lessons of the course
    held: HeldTables = field(default_factory=HeldTables)

    @classmethod
    def of(cls, lecture: Lecture) -> "LectureDeck":
        return cls(in_language(lecture.title), (lecture,))

    @classmethod
    def of_lesson(cls, name: str, notation: str) -> "LectureDeck":
        """A lesson's deck, or that of the whole course."""
        whole = lectures.lesson(name, notation)
        if name != lectures.COURSE:
            return cls.of(whole)
        return cls(in_language(whole.title), tuple(lectures.lesson(each, notation) for each in lectures.lesson_paths()))

    @property
    def tables(self) -> list[Path]:
        return [table for part in self.parts for table in sources.tables_in(part)]

    def write(self, path: Path, options: ExportOptions, progress: Progress) -> ExportReport:
        look = _start_drawing(options)
        from gd_explorer.exporting.decks.storyboard import lecture_slides
        from gd_explorer.exporting.drawing import draw_deck
        from gd_explorer.exporting.web.lecture_page import lecture_page
        from gd_explorer.teaching.lectures.placeholders import LectureNumbers

        options = replace(options, title=options.title or self.title)
        parts = [LectureNumbers(part, self.held.solve) for part in self.parts]
        paths = list(dict.fromkeys([path, path.with_suffix(".tex")] if options.beamer else [path]))
        files = []
        for index, each in enumerate(paths):
            share = part_of(progress, index, len(paths))
            if format_of(each, ExportOptions()) == "html":
                each.write_text(lecture_page(parts, options, share), encoding="utf-8")
                files.append(each)
            else:
                files += draw_deck(lecture_slides(parts, options.title, options, share), each, look, options)
        return ExportReport(files, list(dict.fromkeys(table for part in parts for table in part.tables_read)))


def deck_of(source: str | Path, path: Path, options: ExportOptions, notation: str | None = None) -> LectureDeck | None:
    """The source's deck, if it is a lecture and its deck is asked for. Other exports show one scene of it."""
    is_deck = format_of(path, options) in (*DECKS, "html") or options.beamer
    if not is_deck or not options.suit_a_lecture:
        return None
    if sources.is_lesson(source):
        deck = LectureDeck.of_lesson(str(source), notation or "w")
    else:
        found = sources.identify(source)
        if not isinstance(found, Lecture):
            return None
        deck = LectureDeck.of(lecture_in_notation(found, notation) if notation else found)
    if options.vary:
        raise InputError(
            _("vary applies to one scene. Choose a page with --page, or with load() in Python."), key="vary"
        )
    return deck


def _start_drawing(options: ExportOptions) -> "Look":
    start_qt(window=False)  # before Qt is imported, because it explains a missing system library
    from gd_explorer.exporting.picture import Look

    return Look.of(options)


def _write_numbers(solution: Solution, path: Path, options: ExportOptions, progress: Progress) -> None:
    if format_of(path, options) == "csv":
        from gd_explorer.exporting.formats.steps_csv import write_steps

        write_steps(solution, chosen_steps(options, solution.last_step), path, progress)
    else:
        from gd_explorer.exporting.formats.script import script_of

        path.write_text(script_of(solution), encoding="utf-8")
