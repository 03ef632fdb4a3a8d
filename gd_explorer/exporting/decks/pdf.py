"""Slides as a vector PDF. The speaker's notes follow the last slide, where the room never sees them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QMarginsF, QPointF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from gd_explorer.base.i18n import _
from gd_explorer.exporting.decks.layout import FOOTER_SIZE, TITLE_LEADING, Medium, PlacedTitle, SlideLayout, lay_out
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.formats.stills import memory_file
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.plotting.prose_column import ProseColumn
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import font
from gd_explorer.teaching.lectures.prose import ProseBlock, line


def write_pdf(slides: Iterable[Slide], path: Path, look: Look, title: str) -> None:
    """Write the slides one at a time, so that only one scene need be in memory."""
    buffer = memory_file()
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("gd-explorer")
    writer.setResolution(144)  # 1080p is then as large as a PowerPoint slide
    points = QSizeF(math.ceil(look.width / 2), math.ceil(look.height / 2))
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    medium = Medium(look, editable=False)
    with QPainter(writer) as painter:
        for index, layout in enumerate(_pages(slides, medium)):
            if index > 0:
                writer.newPage()
            _paint(painter, layout, medium)
    path.write_bytes(buffer.data().data())


def _pages(slides: Iterable[Slide], medium: Medium) -> Iterator[SlideLayout]:
    shown = []
    for number, slide in enumerate(slides, 1):
        yield lay_out(slide, number, medium)
        shown.append((number, replace(slide, frame=None)))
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
    if not entries:
        return
    empty = Slide("notes", _("Notes for the speaker"))
    room = lay_out(empty, None, medium).words
    assert room
    held: list[ProseBlock] = []
    for entry in entries:
        if held and ProseColumn([*held, *entry], room.box.width()).height > room.box.height():
            yield replace(empty, words=held)
            held = []
        held += entry
    yield replace(empty, words=held)


def _paint(painter: QPainter, layout: SlideLayout, medium: Medium) -> None:
    look = medium.look
    theme = look.theme
    if not theme.transparent:
        painter.fillRect(0, 0, look.width + 2, look.height + 2, theme.paper)  # the page's size is rounded up
    if layout.figure:
        painter.save()
        painter.translate(layout.figure.box.topLeft() * medium.pixels_per_point)
        Picture(layout.figure.frame, layout.figure.look).paint(painter)
        painter.restore()

    painter.save()
    painter.scale(medium.pixels_per_point, medium.pixels_per_point)
    if layout.title:
        painter.setPen(theme.ink)
        _paint_title(painter, layout.title)
    for footer in layout.footers:
        painter.setPen(theme.muted)
        painter.setFont(font(FOOTER_SIZE))
        painter.drawText(footer.box, footer.side, elided(footer.text, footer.box.width(), FOOTER_SIZE))
    if layout.words:
        painter.translate(layout.words.box.topLeft())
        painter.scale(layout.words.zoom, layout.words.zoom)
        layout.words.column.paint(painter, theme)
    painter.restore()


def _paint_title(painter: QPainter, title: PlacedTitle) -> None:
    assert title.box
    painter.setFont(font(title.size, bold=True))
    for lines_below, text in enumerate(reversed(title.lines)):
        baseline = title.box.bottom() - title.size * (0.3 + TITLE_LEADING * lines_below)
        painter.drawText(QPointF(title.box.left(), baseline), text)
