"""Leading a saved lecture's rows back to the tables that they were copied from, so that other columns can be chosen."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.analysis.point_edits import as_points
from gd_explorer.base.errors import InputError
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources
from gd_explorer.scene.schema import File, Run, Scene
from gd_explorer.teaching.lectures.lecture import Lecture, Page


def with_tables_rejoined(lecture: Lecture, folder: Path) -> tuple[Lecture, list[Solution]]:
    """The lecture with each table in place of its copied rows, and a solution that holds the rows of each.

    A table that has gone or changed stays among the lecture's sources, and its pages keep their own rows.
    """
    solutions = []
    for source in lecture.sources:
        solution = _rows_of(replace(source, path=str((folder / source.path).absolute())))
        if solution:
            others = tuple(other for other in lecture.sources if other != source)
            lecture = replace(lecture, sources=others, pages=_rejoined(lecture.pages, solution))
            solutions.append(solution)
    return lecture, solutions


def _rows_of(table: File) -> Solution | None:
    if table.sha256 and sources.is_intact(table):
        with suppress(InputError):
            return sources.solve(Scene(table, runs=(Run(max_steps=0),)))
    return None


def _rejoined(pages: tuple[Page, ...], solution: Solution) -> tuple[Page, ...]:
    rows = as_points(solution)
    table = solution.scene.data
    return tuple(
        replace(page, scene=replace(page.scene, data=table)) if page.scene.data == rows else page for page in pages
    )
