"""Changing a lecture so that it is valid again: its cover and its references follow the pages as they move."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, language
from gd_explorer.scene.fields import Section
from gd_explorer.teaching.lectures.lecture import MOST_PAGES, Lecture, Page, Text, Translated
from gd_explorer.teaching.lectures.placeholders import with_pages_renumbered


def rewritten(text: Text, words: str) -> Text:
    """The text with new words in the current language. The other language keeps its own."""
    return replace(text, **{language(): words}) if isinstance(text, Translated) else words


def with_page(lecture: Lecture, index: int, page: Page) -> Lecture:
    return replace(lecture, pages=(*lecture.pages[:index], page, *lecture.pages[index + 1 :]))


def appended(lecture: Lecture, pages: Sequence[Page]) -> Lecture:
    """The lecture with the pages of another after its own."""
    if len(lecture.pages) + len(pages) > MOST_PAGES:
        raise InputError(_("A lecture may have at most {limit} pages.").format(limit=MOST_PAGES))
    return replace(lecture, pages=(*lecture.pages, *_renumbered(tuple(pages), lambda old: old + len(lecture.pages))))


def reordered(lecture: Lecture, order: Sequence[int]) -> Lecture:
    """The lecture with only the pages whose indices `order` lists, in that order."""
    numbers = {old + 1: new for new, old in enumerate(order, 1)}

    def renumber(old: int) -> int:
        if old not in numbers:
            raise InputError(_("Another page quotes numbers from page {number}.").format(number=old), page=old)
        return numbers[old]

    pages = _renumbered(tuple(lecture.pages[index] for index in order), renumber)
    return replace(lecture, pages=pages, cover=numbers.get(lecture.cover, 1))


def _renumbered(value: Any, renumber: Callable[[int], int]) -> Any:
    if isinstance(value, str):
        return with_pages_renumbered(value, renumber)
    if isinstance(value, tuple):
        return tuple(_renumbered(item, renumber) for item in value)
    if isinstance(value, Section):
        names = (name for name in value.__struct_fields__ if name not in ("scene", "formulas", "image", "folder"))
        return replace(value, **{name: _renumbered(getattr(value, name), renumber) for name in names})
    return value
