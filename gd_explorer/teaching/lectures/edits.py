"""Changing a lecture so that it is valid again: its cover and its references follow the pages as they move."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, language
from gd_explorer.base.progress import Progress
from gd_explorer.scene.fields import Section
from gd_explorer.teaching.lectures.lecture import MOST_PAGES, Lecture, Page, Text, Translated
from gd_explorer.teaching.lectures.placeholders import (
    LectureNumbers,
    Placeholder,
    Value,
    placeholder,
    with_pages_renumbered,
    with_quotes_written_out,
)


def rewritten(text: Text, words: str) -> Text:
    """The text with new words in the current language. The other language keeps its own."""
    return replace(text, **{language(): words}) if isinstance(text, Translated) else words


def with_page(lecture: Lecture, index: int, page: Page) -> Lecture:
    return replace(lecture, pages=(*lecture.pages[:index], page, *lecture.pages[index + 1 :]))


def extended(lecture: Lecture, pages: Sequence[Page]) -> Lecture:
    if len(lecture.pages) + len(pages) > MOST_PAGES:
        raise InputError(_("A lecture may have at most {limit} pages.").format(limit=MOST_PAGES))
    return replace(lecture, pages=(*lecture.pages, *pages))


def appended(lecture: Lecture, pages: Sequence[Page]) -> Lecture:
    """The lecture with all the pages of another after its own."""
    return extended(lecture, _renumbered(tuple(pages), lambda old: old + len(lecture.pages)))


def standing_alone(page: Page, numbers: LectureNumbers, progress: Progress) -> Page:
    """The page as another lecture can take it: what it quotes from its neighbours is written out."""

    def quoted(asked: Placeholder) -> Value:
        return numbers.value(asked, numbers.of_page(page, progress), progress)

    def bound(side: float | str | None) -> Value | None:
        asked = placeholder(side) if isinstance(side, str) else None
        return quoted(asked) if asked and asked.options.page else side

    if page.task:
        conditions = tuple(
            replace(each, equals=bound(each.equals), at_least=bound(each.at_least), at_most=bound(each.at_most))
            for each in page.task.conditions
        )
        page = replace(page, task=replace(page.task, conditions=conditions))
    alone: Page = _reworded(page, lambda text: with_quotes_written_out(text, quoted))
    return alone


def reordered(lecture: Lecture, order: Sequence[int]) -> Lecture:
    """The lecture with only the pages whose indices `order` lists, in that order."""
    numbers = {old + 1: new for new, old in enumerate(order, 1)}

    def renumber(old: int) -> int:
        if old not in numbers:
            raise InputError(_("Another page quotes numbers from page {number}.").format(number=old), page=old)
        return numbers[old]

    pages = _renumbered(tuple(lecture.pages[index] for index in order), renumber)
    return replace(lecture, pages=pages, cover=numbers.get(lecture.cover, 1))


def _renumbered(pages: tuple[Page, ...], renumber: Callable[[int], int]) -> tuple[Page, ...]:
    return tuple(_reworded(page, lambda text: with_pages_renumbered(text, renumber)) for page in pages)


def _reworded(value: Any, reword: Callable[[str], str]) -> Any:
    """A page or a part of one, with `reword` applied to all that may hold a placeholder."""
    if isinstance(value, str):
        return reword(value)
    if isinstance(value, tuple):
        return tuple(_reworded(item, reword) for item in value)
    if isinstance(value, Section):
        names = (name for name in value.__struct_fields__ if name not in ("scene", "formulas", "image", "folder"))
        return replace(value, **{name: _reworded(getattr(value, name), reword) for name in names})
    return value
