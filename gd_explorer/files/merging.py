"""Keeping both of two sets of changes to one scene or lecture, where they touch different pages or keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_field
from typing import Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.lecture_text import page_origins
from gd_explorer.files.lectures import check_page
from gd_explorer.files.wording import Wording
from gd_explorer.scene.fields import Section
from gd_explorer.scene.schema import File, Points, Scene
from gd_explorer.scene.validation import check
from gd_explorer.teaching.lectures.edits import reordered
from gd_explorer.teaching.lectures.lecture import MOST_PAGES, Lecture, Page

PageKey = tuple[str, int]  # the side that first had a page, and its index there


class Clash(InputError):
    def __init__(self) -> None:
        super().__init__(_("The window and the file have both changed the same thing."))


@dataclass(frozen=True)
class WordedLecture:
    lecture: Lecture
    wording: Wording


def check_builds_on(newer: str, saved: str, read: Wording) -> None:
    """Raise InputError unless the newer text has every line that saving has added to the text that was read.

    An editor that still held the text from before a save undoes that save, though nobody meant it to.
    """
    added = set(saved.removeprefix("\ufeff").splitlines()) - set(read.text.splitlines())
    if not added <= set(newer.splitlines()):
        raise Clash


def merged_scene(base: Scene, mine: Scene, theirs: Scene) -> Scene:
    """The scene with what each side changed in `base`. Raises InputError if the changes do not go together."""
    return check(_merged(base, mine, theirs))


def merged_lecture(
    base: WordedLecture, mine: WordedLecture, theirs: WordedLecture
) -> tuple[WordedLecture, dict[int, int]]:
    """Both sets of changes in their wording, and the new index of each of my pages that is still there."""
    base_keys = [("base", index) for index in range(len(base.lecture.pages))]
    my_keys = _keys("mine", base, mine)
    their_keys = _keys("theirs", base, theirs)
    for index, key in enumerate(base_keys):
        if key in my_keys and key not in their_keys:  # the window may have the only copy, so it is not dropped here
            raise Clash
        if key in their_keys and key not in my_keys:  # they must have left alone what was deleted
            _check_same(base.lecture.pages[index], theirs.lecture.pages[their_keys.index(key)])
            _check_same(base.wording.page(index).strip(), theirs.wording.page(their_keys.index(key)).strip())
    order = _merged_order(base_keys, my_keys, their_keys)
    if not 0 < len(order) <= MOST_PAGES:
        raise Clash
    lecture: Lecture = _merged(
        _aligned(base.lecture, base_keys, order),
        _aligned(mine.lecture, my_keys, order),
        _aligned(theirs.lecture, their_keys, order),
    )
    for page in lecture.pages:
        check(page.scene)
        check_page(page, lecture)
    texts = {key: mine.wording.page(index) for index, key in enumerate(my_keys)}
    texts |= {key: theirs.wording.page(index) for index, key in enumerate(their_keys)}
    wording = replace_field(theirs.wording, pages=tuple(texts[key] for key in order))
    places = {index: order.index(key) for index, key in enumerate(my_keys) if key in order}
    return WordedLecture(lecture, wording), places


def _keys(name: str, base: WordedLecture, side: WordedLecture) -> list[PageKey]:
    origins = page_origins(base.lecture.pages, side.lecture.pages)
    return [(name, index) if origin is None else ("base", origin) for index, origin in enumerate(origins)]


def _check_same(old: object, new: object) -> None:
    if old != new:
        raise Clash


def _merged_order(base: list[PageKey], mine: list[PageKey], theirs: list[PageKey]) -> list[PageKey]:
    """The pages that both have, as whichever side moved them, and each new page after the one that it follows."""
    shared = set(mine) & set(theirs)
    order: list[PageKey] = _merged(*([key for key in side if key in shared] for side in (base, mine, theirs)))
    for side in (theirs, mine):
        place = 0
        for key in side:
            if key not in base:
                order.insert(place, key)
            if key in order:
                place = order.index(key) + 1
    return order


def _aligned(lecture: Lecture, keys: Sequence[PageKey], order: Sequence[PageKey]) -> Lecture:
    """The lecture in the merged order, with its references renumbered and a blank for each page that it lacks."""
    blank = len(lecture.pages)
    padded = replace(lecture, pages=(*lecture.pages, Page()))
    return reordered(padded, [keys.index(key) if key in keys else blank for key in order])


def _merged(base: Any, mine: Any, theirs: Any) -> Any:
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    if not type(base) is type(mine) is type(theirs):
        raise Clash
    if isinstance(base, Section) and not isinstance(base, Points | File):  # whose keys make sense only together
        keys = base.__struct_fields__
        return replace(base, **{key: _merged(*(getattr(side, key) for side in (base, mine, theirs))) for key in keys})
    if isinstance(base, tuple) and len(base) == len(mine) == len(theirs) and isinstance(base[0], Section):
        if any(new != old and new in base for side in (mine, theirs) for old, new in zip(base, side, strict=True)):
            raise Clash  # they have changed places, so an index no longer says which is which
        return tuple(map(_merged, base, mine, theirs))
    raise Clash
