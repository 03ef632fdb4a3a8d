"""A lecture for PowerPoint. Titles and words are text that can be edited; formulas and plots are pictures."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import Any

from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Emu, Pt
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gd_explorer.base.i18n import _
from gd_explorer.exporting import captions
from gd_explorer.exporting.decks.sheet import FOOTER_SIZE, Sheet
from gd_explorer.exporting.decks.storyboard import Card
from gd_explorer.exporting.formats.powerpoint import add_slide, describe_shape, new_deck, rgb, save_deck
from gd_explorer.exporting.formats.stills import png_bytes, xml_safe
from gd_explorer.exporting.slide import Look
from gd_explorer.plotting.prose_column import LEADING, SIZES, SetFormula, SetText, colour_of, gap_between

_SLACK = 0.12  # so that words which PowerPoint wraps anew do not run into the formula below
_FORMULA_PIXELS = 5  # for each point


def write_deck(cards: Iterable[Card], path: Path, look: Look, title: str) -> None:
    deck = None
    for number, card in enumerate(cards, 1):
        sheet = Sheet(card, look, _SLACK)
        deck = deck or new_deck(Pt(sheet.width), title)
        slide = add_slide(deck, look.theme)
        _add_title(slide, sheet)
        for is_text, pieces in groupby(sheet.column.pieces, lambda piece: isinstance(piece, SetText)):
            (_add_words if is_text else _add_formulas)(slide, sheet, list(pieces))  # type: ignore[arg-type]
        notes = [f"{block.marker} {block.text}".strip().replace("\u00a0", " ") for block in card.notes]
        if card.picture:
            figure = sheet.figure()
            describe_shape(_add_picture(slide, figure.image(), sheet.picture_box), _("Plots"), figure.alt_text)
            if not card.asking:  # whose runs are cut short
                notes += ["", captions.notes(card.picture.solution, card.picture.step)]
        footer = sheet.footer_box
        for text, side, box in (
            (card.footer, PP_ALIGN.LEFT, footer.adjusted(0, 0, -40, 0)),
            (str(number), PP_ALIGN.RIGHT, footer.adjusted(footer.width() - 40, 0, 0, 0)),
        ):
            if text:
                paragraph = _frame(slide.shapes.add_textbox(*_placed(box))).paragraphs[0]
                paragraph.alignment = side
                _add_run(paragraph, text, FOOTER_SIZE, look.theme.muted)
        slide.notes_slide.notes_text_frame.text = xml_safe("\n".join(notes).strip())
    save_deck(deck, path)


def _placed(box: QRectF) -> list[Emu]:
    return [Emu(Pt(value)) for value in (box.left(), box.top(), box.width(), box.height())]


def _frame(shape: Any) -> Any:
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    return frame


def _add_run(paragraph: Any, text: str, size: float, colour: str, bold: bool = False) -> None:
    run = paragraph.add_run()
    # LibreOffice does not break between Chinese punctuation and a name unless told, and would cut the number instead.
    run.text = re.sub(r"(?<=[，。：；、])(?=\S+\u00a0)", "\u200b", xml_safe(text))
    run.font.size, run.font.bold, run.font.color.rgb = Pt(max(int(2 * size) / 2, 1)), bold, rgb(colour)


def _add_picture(slide: Any, image: QImage, box: QRectF) -> Any:
    return slide.shapes.add_picture(io.BytesIO(png_bytes(image)), *_placed(box))


def _add_title(slide: Any, sheet: Sheet) -> None:
    shape = slide.shapes.title
    if not sheet.card.title:
        shape.element.getparent().remove(shape.element)
        return
    shape.left, shape.top, shape.width, shape.height = _placed(sheet.title_box)
    frame = _frame(shape)
    frame.vertical_anchor, frame.paragraphs[0].alignment = MSO_ANCHOR.BOTTOM, PP_ALIGN.LEFT
    _add_run(frame.paragraphs[0], " ".join(sheet.card.title.split()), sheet.title_size, sheet.look.theme.ink, True)


def _add_words(slide: Any, sheet: Sheet, pieces: Sequence[SetText]) -> None:
    zoom, box, first, last = sheet.zoom, sheet.words_box, pieces[0], pieces[-1]
    box = QRectF(box.left(), box.top() + zoom * first.top, box.width(), zoom * (last.top + last.height - first.top))
    frame = _frame(slide.shapes.add_textbox(*_placed(box)))
    for before, piece in zip((None, *pieces), pieces, strict=False):
        block, paragraph = piece.block, frame.add_paragraph() if before else frame.paragraphs[0]
        size, colour = zoom * SIZES[block.kind], colour_of(block.tone, sheet.look.theme)
        paragraph.line_spacing = Pt(size * LEADING)
        paragraph.space_before = Pt(zoom * gap_between(before.block, block) if before else 0)
        if block.marker:  # typed, and not a bullet of PowerPoint's, which could not be "10." or a tick
            paragraph._pPr.attrib.update(
                {"marL": str(Pt(zoom * piece.indent)), "indent": str(-Pt(zoom * piece.indent))}
            )
            _add_run(paragraph, block.marker + "\t", size, colour, True)
        for index, span in enumerate(block.spans):
            if span:
                _add_run(paragraph, span, size, colour, bool(index % 2) or block.kind != "text")


def _add_formulas(slide: Any, sheet: Sheet, pieces: Sequence[SetFormula]) -> None:
    for piece in pieces:
        zoom, density = sheet.zoom, sheet.zoom * _FORMULA_PIXELS
        own = QRectF(piece.indent, piece.top, piece.shape.width * piece.scale, piece.height).adjusted(-2, -2, 2, 2)
        image = QImage(
            ceil(own.width() * density), ceil(own.height() * density), QImage.Format.Format_ARGB32_Premultiplied
        )
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(density, density)
            painter.translate(-own.topLeft())
            piece.paint(painter, sheet.look.theme.ink)
        box = QRectF(sheet.words_box.topLeft() + own.topLeft() * zoom, own.size() * zoom)
        describe_shape(_add_picture(slide, image, box), _("Formula"), piece.block.text)
