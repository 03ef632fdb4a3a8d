"""A lecture as text: written afresh, or over what its author wrote."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.files.lectures import SAME, SCENE_KEYS, is_lecture, lecture_in, page_scene, without_scene
from gd_explorer.files.scenes import revised
from gd_explorer.files.toml_edits import TomlText
from gd_explorer.files.toml_text import Values, parse_toml, toml_text
from gd_explorer.files.wording import Wording
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.fields import Section
from gd_explorer.scene.schema import FORMAT, Scene
from gd_explorer.teaching.lectures.lecture import UNSET, Lecture, Page

# How much each part of a page, if it is unchanged, shows that it is still the same page.
_LIKENESS = {"title": 4, "text": 4, "notes": 3, "formulas": 2, "prediction": 2, "task": 2, "scene": 2, "steps": 1}


def lecture_text(lecture: Lecture) -> str:
    """The reverse of `lecture_in`."""
    head = toml_text({"format": FORMAT, **plain(replace(lecture, pages=()))}, prose=True)
    entries = [_new_entry(page, previous) for page, previous in _with_previous(lecture)]
    return head + "".join(map(_page_text, entries))


def revised_lecture_text(wording: Wording, lecture: Lecture) -> str:
    """The lecture in this wording, which is changed only as far as it must be."""
    head = TomlText(wording.head)
    if is_lecture(head.values):
        return _with_listed_pages(head, lecture)
    parts = [head.with_values(_revised_top(head.values, lecture))]
    for index, (page, previous) in enumerate(_with_previous(lecture)):
        if text := wording.page(index):
            written = TomlText(text)
            entry = written.values["pages"][0]
            parts.append(written.with_values({"pages": [_revised_entry(entry, page, previous)]}))
        else:
            parts.append(_page_text(_new_entry(page, previous)))
    return "".join(part if part.endswith("\n") else part + "\n" for part in parts if part)


def wording_for(lecture: Lecture, text: str) -> Wording:
    """The wording of another lecture's text, with each page's given to the page that is most like it."""
    was = lecture_in(parse_toml(text), None)
    return Wording.of(text).reordered(page_origins(was.pages, lecture.pages))


def _with_listed_pages(text: TomlText, lecture: Lecture) -> str:
    """The revised text of a file that has its pages as `pages = [..]`."""
    values = text.values
    origins = page_origins(lecture_in(values, None).pages, lecture.pages)
    entries = []
    for (page, previous), origin in zip(_with_previous(lecture), origins, strict=True):
        if origin is None:
            entries.append(_new_entry(page, previous))
        else:
            entries.append(_revised_entry(values["pages"][origin], page, previous))
    return text.with_values({**_revised_top(values, lecture), "pages": entries})


def _revised_top(values: Values, lecture: Lecture) -> Values:
    was = convert({key: value for key, value in values.items() if key not in ("format", "pages")}, Lecture)
    top: Values = revised(values, was, replace(lecture, pages=()))
    return top


def _with_previous(lecture: Lecture) -> Iterator[tuple[Page, Scene]]:
    """Each page, and the scene that it would inherit."""
    previous = Scene()
    for page in lecture.pages:
        yield page, previous
        previous = page.scene


def _page_text(entry: Values) -> str:
    # Under a key of its own, a page is written as tables however short it is.
    return "\n[[pages]]\n" + toml_text({"pages": entry}, prose=True).removeprefix("[pages]\n")


def page_origins(old: Sequence[Page], new: Sequence[Page]) -> list[int | None]:
    """The index of the old page that each new page was made from, if any. The most alike pair off first."""
    origins: list[int | None] = [None] * len(new)
    unclaimed = list(range(len(old)))
    for index, page in enumerate(new):
        same = next((origin for origin in unclaimed if old[origin] == page), None)
        if same is not None:
            origins[index] = same
            unclaimed.remove(same)
    pairs = [
        (-_likeness(old[origin], page), abs(origin - index), index, origin)
        for index, page in enumerate(new)
        if origins[index] is None
        for origin in unclaimed
    ]
    for unlikeness, distance, index, origin in sorted(pairs):
        if origins[index] is None and origin in unclaimed and (unlikeness < 0 or distance == 0):
            origins[index] = origin
            unclaimed.remove(origin)
    return origins


def _likeness(old: Page, new: Page) -> int:
    return sum(
        weight for key, weight in _LIKENESS.items() if getattr(new, key) and getattr(old, key) == getattr(new, key)
    )


def _new_entry(page: Page, previous: Scene) -> Values:
    words = without_scene(plain(replace(page, scene=Scene())))
    return words if page.scene == previous else {**words, "scene": _whole_scene(page.scene, previous)}


def _whole_scene(scene: Scene, previous: Scene) -> Any:
    if scene.data == previous.data != Scene().data:
        return {**plain(replace(scene, data=Scene().data)), "data": SAME}
    return plain(scene)


def _revised_entry(entry: Values, page: Page, previous: Scene) -> Values:
    was = convert(without_scene(entry), Page)
    words = without_scene(revised(entry, was, replace(page, scene=was.scene)))
    written = {key: entry[key] for key in SCENE_KEYS if key in entry}
    for revise in (_unrevised, _with_scene_revised, _with_changes_revised):
        with suppress(InputError):  # what was written may make no sense after another page
            keys = revise(written, page.scene, previous)
            if page_scene(keys, previous, None) == page.scene:
                return words | keys
    return words | {"scene": _whole_scene(page.scene, previous)}


def _unrevised(written: Values, scene: Scene, previous: Scene) -> Values:
    return written


def _with_scene_revised(written: Values, scene: Scene, previous: Scene) -> Values:
    """The page's keys, with what differs put into its `scene`."""
    if "scene" not in written:
        return written
    was = page_scene(written, previous, None)
    values = revised(written["scene"], replace(was, data=scene.data), scene)
    if was.data != scene.data:
        own_data = values.get("data")
        data = plain(scene.data) if own_data == SAME else revised(own_data, was.data, scene.data)
        values = {**values, "data": data}
    return {**written, "scene": values}


def _with_changes_revised(written: Values, scene: Scene, previous: Scene) -> Values:
    """The page's keys, with what differs put into its `changes`."""
    was = page_scene(written, previous, None)
    changes = dict(written.get("changes", {}))
    for key in ("data", "model", "view"):
        changes[key] = _changes(changes.get(key), getattr(was, key), getattr(scene, key))
    if was.runs != scene.runs:
        if len(was.runs) == len(scene.runs) == 1 and "runs" not in changes:
            changes["run"] = _changes(changes.get("run"), was.run, scene.run)
        else:
            runs = revised(changes.get("runs"), was.runs, scene.runs)
            changes |= {"runs": runs, "run": None, "every_run": None}
    return {**written, "changes": {key: value for key, value in changes.items() if value is not None}}


def _changes(written: Any, was: object, now: object) -> Any:
    """A page's `changes`, revised like a scene, except that leaving a key out does not clear it."""
    if was == now:
        return written
    if not isinstance(now, Section) or type(was) is not type(now):
        return UNSET if now is None else plain(now)
    if written and "kind" in written:  # it replaces the data whole
        return revised(written, was, now)
    values = dict(written or {})
    for key in now.__struct_fields__:
        values[key] = _changes(values.get(key), getattr(was, key), getattr(now, key))
    return {key: value for key, value in values.items() if value is not None}
