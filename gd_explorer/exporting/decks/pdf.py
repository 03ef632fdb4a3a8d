"""Slides as a vector PDF. The speaker's notes, if they are asked for, follow the last slide."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from gd_explorer.base.i18n import _
from gd_explorer.exporting.decks.layout import SlideLayout, lay_out
from gd_explorer.exporting.decks.master import Medium
from gd_explorer.exporting.decks.painting import paint_slide
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.formats.pdf_pages import PdfPages
from gd_explorer.exporting.picture import Look
from gd_explorer.plotting.prose_column import ProseColumn
from gd_explorer.teaching.lectures.prose import ProseBlock, line


def write_pdf(slides: Iterable[Slide], path: Path, look: Look, title: str, with_notes: bool) -> None:
    """Write the slides one at a time, so that only one scene need be in memory."""
    medium = Medium(look)
    with PdfPages(path, title) as pages:
        for layout in _pages(slides, medium, with_notes):
            paint_slide(pages.add(look.width, look.height), layout, medium)


def _pages(slides: Iterable[Slide], medium: Medium, with_notes: bool) -> Iterator[SlideLayout]:
    shown = []
    for number, slide in enumerate(slides, 1):
        yield lay_out(slide, number, medium)
        shown.append((number, replace(slide, frame=None)))
    if with_notes:
        for slide in _note_slides(list(_note_entries(shown)), medium):
            yield lay_out(slide, None, medium)


def _note_entries(shown: list[tuple[int, Slide]]) -> Iterator[list[ProseBlock]]:
    """The notes of each page that has any, under the numbers and the title of its slides."""
    for _page, group in groupby(shown, lambda numbered: numbered[1].page):
        numbers, slides = zip(*group, strict=True)
        notes = dict.fromkeys(block for slide in slides for block in slide.notes)
        if notes:
            span = f"{numbers[0]}–{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
            yield [line(f"{span}   {slides[0].title}", "label", "accent"), *notes]


def _note_slides(entries: list[list[ProseBlock]], medium: Medium) -> Iterator[Slide]:
    """The entries on as few slides as hold them."""
    room = medium.master.body.box
    held: list[ProseBlock] = []
    for entry in entries:
        if held and ProseColumn([*held, *entry], room.width()).height > room.height() - 12:
            yield Slide("notes", _("Notes for the speaker"), (tuple(held),))
            held = []
        held += entry
    if held:
        yield Slide("notes", _("Notes for the speaker"), (tuple(held),))
