"""A lecture as a vector PDF. The speaker's notes follow the last slide, where the room never sees them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from gd_explorer.base.i18n import _
from gd_explorer.exporting.decks.sheet import FOOTER_SIZE, Sheet
from gd_explorer.exporting.decks.storyboard import Card
from gd_explorer.exporting.formats.stills import pdf_pages
from gd_explorer.exporting.slide import Look
from gd_explorer.plotting.prose_column import BODY, Column
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import font
from gd_explorer.teaching.lectures.prose import Block, line


def write_deck(cards: Iterable[Card], path: Path, look: Look, title: str) -> None:
    with pdf_pages(path, look, title) as new_page:
        noted = []
        for number, card in enumerate(cards, 1):
            _paint(new_page(), Sheet(card, look), str(number))
            noted.append((number, replace(card, picture=None)))
        for card in _note_cards(noted, look):
            _paint(new_page(), Sheet(card, look), "")


def _paint(painter: QPainter, sheet: Sheet, number: str) -> None:
    theme, box, footer = sheet.look.theme, sheet.title_box, sheet.footer_box
    if not theme.transparent:
        painter.fillRect(0, 0, sheet.look.width + 2, sheet.look.height + 2, theme.paper)
    if sheet.card.picture:
        painter.save()
        painter.translate(sheet.picture_box.topLeft() * sheet.pixels)
        sheet.figure().paint(painter)
        painter.restore()
    painter.save()
    painter.scale(sheet.pixels, sheet.pixels)
    painter.setPen(theme.ink)
    painter.setFont(font(sheet.title_size, bold=True))
    for above, text in enumerate(reversed(sheet.title_lines)):
        painter.drawText(QPointF(box.left(), box.bottom() - sheet.title_size * (0.3 + 1.2 * above)), text)
    painter.setPen(theme.muted)
    painter.setFont(font(FOOTER_SIZE))
    painter.drawText(footer, Qt.AlignmentFlag.AlignLeft, elided(sheet.card.footer, footer.width() - 40, FOOTER_SIZE))
    painter.drawText(footer, Qt.AlignmentFlag.AlignRight, number)
    painter.translate(sheet.words_box.topLeft())
    painter.scale(sheet.zoom, sheet.zoom)
    sheet.column.paint(painter, theme)
    painter.restore()


def _note_cards(noted: list[tuple[int, Card]], look: Look) -> Iterator[Card]:
    card = Card(_("Notes for the speaker"))
    room, held = Sheet(card, look).words_box, list[Block]()
    for _page, group in groupby(noted, lambda entry: (entry[1].title, entry[1].fullest)):
        numbers, cards = zip(*group, strict=True)
        notes = list(dict.fromkeys(block for each in cards for block in each.notes))
        if not notes:
            continue
        span = "–".join(map(str, sorted({numbers[0], numbers[-1]})))
        entry = [line(f"{span}   {cards[0].title}", "label", "accent"), *notes]
        if held and Column([*held, *entry], room.width()).height > room.height():
            yield replace(card, blocks=held, largest=BODY)
            held = []
        held += entry
    if held:
        yield replace(card, blocks=held, largest=BODY)
