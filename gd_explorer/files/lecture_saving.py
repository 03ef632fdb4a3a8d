"""Saving a lecture so that it opens the same on a student's machine."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files import lectures, scenes, sources
from gd_explorer.files.disk import write_text
from gd_explorer.files.lecture_text import lecture_text
from gd_explorer.files.scene_saving import portable
from gd_explorer.files.toml_text import MAX_BYTES
from gd_explorer.scene.schema import Data, File, Run, Scene
from gd_explorer.teaching.lectures.lecture import Lecture


def portable_text(lecture: Lecture, folder: Path | None) -> str:
    """Each page carries its table, or points to it, as a saved scene does."""

    @cache
    def carried(data: File) -> Data:
        return portable(sources.solve(Scene(data, runs=(Run(max_steps=0),))), folder).data

    pages = tuple(
        replace(page, scene=replace(page.scene, data=carried(data)))
        if isinstance(data := page.scene.data, File)
        else page
        for page in lecture.pages
    )
    return lecture_text(replace(lecture, pages=pages))


def save_lecture(lecture: Lecture, path: Path) -> None:
    if not sources.is_scene(path):
        raise InputError(_("A lecture's file name must end in .toml, and {name} does not.").format(name=path.name))
    text = portable_text(lecture, path.parent)
    if len(text.encode()) > MAX_BYTES:
        raise InputError(_("These points are too many for a lecture file. Keep them in a table, and open that."))
    lectures.lecture_in(scenes.parse_toml(text), path.parent)  # never write what would not open
    write_text(path, text)
