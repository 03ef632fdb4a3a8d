"""Lecture files, and the lessons that come with the program. docs/lessons.md describes the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, reduce
from pathlib import Path
from typing import Any

import tomli_w
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.resources import RESOURCES
from gd_explorer.files.scenes import anchored, read_toml, scene_in
from gd_explorer.scene.fields import Section
from gd_explorer.scene.schema import FORMAT, Scene
from gd_explorer.scene.validation import check_format, convert, plain
from gd_explorer.teaching.lectures.edits import appended
from gd_explorer.teaching.lectures.lecture import Condition, Lecture, Page, changed
from gd_explorer.teaching.lectures.placeholders import check_placeholders, placeholder

COURSE = "course"  # the name of all the lessons together
_SAME = "same"  # as a scene's data: that of the page before


def lesson_paths() -> dict[str, Path]:
    """By name, in the order of the course."""
    return {re.sub(r"^\d+-", "", path.stem): path for path in sorted((RESOURCES / "lessons").glob("*.toml"))}


def lesson(name: str) -> Lecture:
    if name == COURSE:
        whole = Lecture(_("Regression and gradient descent"))
        return reduce(appended, (lesson(each).pages for each in lesson_paths()), whole)
    return _read_once(lesson_paths()[name])


@cache
def _read_once(path: Path) -> Lecture:
    return read_lecture(path)


def is_lecture(values: dict[str, Any]) -> bool:
    return "pages" in values


def read_lecture(path: Path) -> Lecture:
    return lecture_in(read_toml(path), path.parent)


def lecture_in(values: dict[str, Any], folder: Path) -> Lecture:
    """The lecture that a file's values describe, with every page's scene worked out in full."""
    values = dict(values)
    check_format(values.pop("format", FORMAT))
    entries = values.get("pages")
    if isinstance(entries, list):
        values["pages"] = [_without_scene(entry) for entry in entries]
    lecture = convert(values, Lecture)
    if not entries:
        raise InputError(_("A lecture needs at least one page."))
    lecture.page()  # the cover must exist
    pages, scene = [], Scene()
    for number, (page, entry) in enumerate(zip(lecture.pages, entries, strict=True), 1):
        with on_page(number):
            scene = _scene_of(entry, scene, folder)
        pages.append(replace(page, scene=scene))
    lecture = replace(lecture, pages=tuple(pages))
    for number, page in enumerate(pages, 1):
        with on_page(number):
            check_page(page, lecture)
    return lecture


@contextmanager
def on_page(number: int) -> Iterator[None]:
    """Say which page an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(_("Page {number}: {cause}").format(number=number, cause=error)) from None


def lecture_text(lecture: Lecture) -> str:
    """The reverse of `lecture_in`."""
    entries, previous = [], None
    for page in lecture.pages:
        entry = _without_scene(plain(replace(page, scene=Scene())))
        if previous and page.scene != previous and page.scene.data == previous.data != Scene().data:
            entry["scene"] = {**plain(replace(page.scene, data=Scene().data)), "data": _SAME}
        elif page.scene != previous:
            entry["scene"] = plain(page.scene)
        entries.append(entry)
        previous = page.scene
    head = tomli_w.dumps({"format": FORMAT, **plain(replace(lecture, pages=()))}, multiline_strings=True)
    # Under a key of its own, a page is written as tables however short it is.
    pages = (tomli_w.dumps({"pages": entry}, multiline_strings=True).removeprefix("[pages]\n") for entry in entries)
    return head + "".join(f"\n[[pages]]\n{page}" for page in pages)


def check_page(page: Page, lecture: Lecture) -> None:
    """Refuse what is valid key by key, but makes no sense together."""
    prediction, task = page.prediction, page.task
    if prediction:
        if prediction.answer > len(prediction.choices):
            raise InputError(_("prediction.answer counts from 1 and must be one of the choices."))
        changed(page.scene, prediction.before)
    if task:
        changed(page.scene, task.answer)
        for condition in task.conditions:
            _check_condition(condition)
    for text in _texts((page.title, page.text, page.notes, prediction, task)):
        check_placeholders(text, page.scene, lecture)


def _check_condition(condition: Condition) -> None:
    if not placeholder(condition.value):
        raise InputError(_("A condition's value must be a quantity in braces, such as {steps}."))
    bounds = (condition.at_least, condition.at_most)
    if condition.equals is None and bounds == (None, None):
        raise InputError(_("A condition needs equals, at_least or at_most."))
    if any(isinstance(bound, str) and not placeholder(bound) for bound in bounds):
        raise InputError(_("at_least and at_most must be numbers, or quantities in braces."))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Section):
        yield from _texts(tuple(getattr(value, name) for name in value.__struct_fields__))
    elif isinstance(value, tuple):
        for item in value:
            yield from _texts(item)


def _without_scene(entry: Any) -> Any:
    return {key: entry[key] for key in entry if key not in ("scene", "changes")} if isinstance(entry, dict) else entry


def _scene_of(entry: dict[str, Any], previous: Scene, folder: Path) -> Scene:
    for key in ("scene", "changes"):
        if not isinstance(entry.get(key, {}), dict):
            raise InputError(_("{key} must be a table.").format(key=key))
    scene = previous
    if (values := entry.get("scene")) is not None:
        same = values.get("data") == _SAME
        scene = scene_in({**values, "data": plain(previous.data)} if same else values, folder)
        scene = replace(scene, data=previous.data) if same else scene
    return anchored(changed(scene, entry.get("changes", {})), folder)
