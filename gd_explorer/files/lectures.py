"""Lecture files, and the lessons that come with the program. docs/lecture-files.md describes the format."""

import re
from collections.abc import Iterator
from functools import cache, reduce
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.resources import RESOURCES
from gd_explorer.files.scenes import with_table_accepted
from gd_explorer.files.table_paths import anchored
from gd_explorer.files.toml_text import Values, read_toml
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.fields import Section
from gd_explorer.scene.schema import FORMAT, File, Scene
from gd_explorer.scene.validation import check_format, scene_from
from gd_explorer.teaching.lectures.edits import appended
from gd_explorer.teaching.lectures.lecture import Condition, Lecture, Page, changed, on_page
from gd_explorer.teaching.lectures.letters import lecture_in_notation, with_labels_lettered
from gd_explorer.teaching.lectures.placeholders import check_placeholders, placeholder

COURSE = "course"  # the name of all the lessons together
SAME = "same"  # as a scene's data: that of the page before
SCENE_KEYS = ("scene", "changes")  # those of a page that give its scene


def lesson_paths() -> dict[str, Path]:
    """Each lesson's file by its name, in the order of the course."""
    return {re.sub(r"^\d+-", "", path.stem): path for path in sorted((RESOURCES / "lessons").glob("*.toml"))}


def lesson(name: str, notation: str = "w") -> Lecture:
    """A built-in lesson, or the whole course as one lecture."""
    if name == COURSE:
        whole = Lecture(_("Regression and gradient descent"))
        return reduce(appended, (lesson(each, notation).pages for each in lesson_paths()), whole)
    return _read_once(lesson_paths()[name], notation)


@cache
def _read_once(path: Path, notation: str) -> Lecture:
    return with_labels_lettered(lecture_in_notation(read_lecture(path), notation))


def is_lecture(values: Values) -> bool:
    return "pages" in values


def read_lecture(path: Path) -> Lecture:
    return lecture_in(read_toml(path), path.parent)


def lecture_in(values: Values, folder: Path | None) -> Lecture:
    """The lecture that a file's values describe, with every page's scene worked out in full."""
    values = dict(values)
    check_format(values.pop("format", FORMAT))
    entries = values.get("pages")
    if isinstance(entries, list):
        values["pages"] = [without_scene(entry) if isinstance(entry, dict) else entry for entry in entries]
    lecture = convert(values, Lecture)
    if not isinstance(entries, list) or not entries:
        raise InputError(_("A lecture needs at least one page."), key="pages")
    lecture.page()  # the cover must exist
    pages = []
    scene = Scene()
    for number, (page, entry) in enumerate(zip(lecture.pages, entries, strict=True), 1):
        with on_page(number):
            scene = page_scene(entry, scene, folder)
        pages.append(_in_folder(replace(page, scene=scene), folder))
    lecture = replace(lecture, pages=tuple(pages))
    for number, page in enumerate(pages, 1):
        with on_page(number):
            check_page(page, lecture)
    return lecture


def _in_folder(page: Page, folder: Path | None) -> Page:
    """The page, knowing its folder if its placeholders, its prediction or its task may name a table."""
    if folder and page.image:
        page = replace(page, image=str((folder / page.image).absolute()))
    before = page.prediction.before if page.prediction else {}
    answer = page.task.answer if page.task else {}
    scenes = [page.scene, *(changed(page.scene, changes) for changes in (before, answer) if "data" in changes)]
    if folder and any(isinstance(scene.data, File) for scene in scenes):
        return replace(page, folder=str(folder.absolute()))
    return replace(page, folder="")


def check_page(page: Page, lecture: Lecture) -> None:
    """Refuse what is valid key by key, but makes no sense together."""
    prediction = page.prediction
    task = page.task
    if prediction:
        if prediction.answer > len(prediction.choices):
            message = _("prediction.answer counts from 1 and must be one of the choices.")
            raise InputError(message, key="prediction.answer")
        changed(page.scene, prediction.before)
    if task:
        changed(page.scene, task.answer)
        for index, condition in enumerate(task.conditions):
            _check_condition(condition, f"task.conditions[{index}]")
    words = (page.title, page.text, page.ending, page.line, page.ending_line, page.notes)
    for text in _texts((*words, prediction, task)):
        check_placeholders(text, page.scene, lecture)


def _check_condition(condition: Condition, key: str) -> None:
    if not placeholder(condition.value):
        raise InputError(_("A condition's value must be a quantity in braces, such as {steps}."), key=f"{key}.value")
    bounds = (condition.at_least, condition.at_most)
    if condition.equals is None and bounds == (None, None):
        raise InputError(_("A condition needs equals, at_least or at_most."), key=key)
    if any(isinstance(bound, str) and not placeholder(bound) for bound in bounds):
        raise InputError(_("at_least and at_most must be numbers, or quantities in braces."), key=key)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Section):
        yield from _texts(tuple(getattr(value, name) for name in value.__struct_fields__))
    elif isinstance(value, tuple):
        for item in value:
            yield from _texts(item)


def without_scene(entry: Values) -> Values:
    return {key: value for key, value in entry.items() if key not in SCENE_KEYS}


def page_scene(entry: Values, previous: Scene, folder: Path | None) -> Scene:
    """The scene of a page that is written as `entry`, and follows a page with the scene `previous`."""
    for key in SCENE_KEYS:
        if not isinstance(entry.get(key, {}), dict):
            raise InputError(_("{key} must be a table.").format(key=key), key=key)
    values = entry.get("scene")
    if values is None:
        scene = previous
    elif values.get("data") == SAME:
        scene = replace(scene_from({**values, "data": plain(previous.data)}), data=previous.data)
    else:
        scene = scene_from(values)
    scene = changed(scene, entry.get("changes", {}))
    return anchored(with_table_accepted(scene), folder)
