"""Words on a PowerPoint slide. Their fonts and colours are the template's; stacked maths goes in as a picture."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import groupby
from math import ceil

from lxml import etree
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.shapes.autoshape import Shape
from pptx.slide import Slide as PptxSlide
from pptx.text.text import TextFrame, _Paragraph, _Run
from pptx.util import Emu
from PySide6.QtCore import QRectF

from gd_explorer.base.i18n import _
from gd_explorer.base.inline_maths import math_pieces
from gd_explorer.exporting.decks.fitting import Passage
from gd_explorer.exporting.decks.master import TextPlace
from gd_explorer.exporting.decks.page_words import width_in_letters
from gd_explorer.exporting.decks.painting import Cutting
from gd_explorer.exporting.decks.pptx_media import SlideMedia
from gd_explorer.exporting.decks.template import Template, lengths, move
from gd_explorer.exporting.formats.latex import NeedsDrawing
from gd_explorer.exporting.formats.maths_runs import MathsRun, runs_of
from gd_explorer.exporting.formats.stills import xml_safe
from gd_explorer.plotting.prose_column import LEADING, Paragraph
from gd_explorer.plotting.theme import Theme

_SINGLE_SPACING = 1.22  # of the size, in the usual fonts
_USUAL_WIDTH = 0.58  # of a letter, in sizes
_BASELINES = {1: "30000", -1: "-25000"}
_CHOICE_GAP = "\u2003\u2003"


class SlideWords:
    """Adds words to one slide."""

    def __init__(self, slide: PptxSlide, template: Template, theme: Theme) -> None:
        self._slide = slide
        self._template = template
        self._theme = theme

    def add_heading(self, passages: Sequence[Passage], holder: Shape | None, place: TextPlace) -> None:
        """Words that stay in the placeholder's own place and style."""
        if holder is None or any(map(_is_drawn, passages)):
            self.add_body([passages], None, place)
            return
        for passage in passages:
            (block,) = passage.blocks
            self._add_text(holder.text_frame.paragraphs[0], xml_safe(block.text).strip())
            _shrink(holder.text_frame, _share_that_fits(passage.text, place))

    def add_body(self, columns: Sequence[Sequence[Passage]], holder: Shape | None, place: TextPlace) -> None:
        """The first stretch of plain text goes in the placeholder, and any other in a text box."""
        for column in columns:
            for is_drawn, group in groupby(column, _is_drawn):
                stretch = list(group)
                if is_drawn:
                    self._draw(stretch)
                elif holder is None:
                    self._add_text_box(stretch)
                else:
                    move(holder, _box_of(stretch), self._template.unit)
                    self._fill(holder.text_frame, stretch)
                    _shrink(holder.text_frame, stretch[0].size / place.size)
                    holder = None

    def add_stop(self, passage: Passage, place: QRectF) -> None:
        """The name of the step, at the right of its place."""
        room = QRectF(passage.room)
        room.setLeft(min(place.left(), room.left()))
        self._add_text_box([replace(passage, room=room)]).paragraphs[0].alignment = PP_ALIGN.RIGHT

    def _draw(self, passages: Sequence[Passage]) -> None:
        media = SlideMedia(self._slide, self._template.unit, self._theme)
        for passage in passages:
            media.add_cutting(Cutting.of_words(passage, self._theme), _("Formula"), passage.text)

    def _add_text_box(self, passages: Sequence[Passage]) -> TextFrame:
        unit = self._template.unit
        frame: TextFrame = self._slide.shapes.add_textbox(*lengths(_box_of(passages), unit)).text_frame
        frame.auto_size = MSO_AUTO_SIZE.NONE
        self._fill(frame, passages)
        ink = self._template.ink
        for paragraph, passage in zip(frame.paragraphs, passages, strict=True):
            for run in paragraph.runs:
                run.font.size = Emu(max(round(passage.size * unit / 6350), 2) * 6350)  # in half points
                if ink is not None and not len(run.font._rPr):
                    run.font._rPr.append(deepcopy(ink))
        return frame

    def _fill(self, frame: TextFrame, passages: Sequence[Passage]) -> None:
        unit = self._template.unit
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Emu(0)
        frame.word_wrap = True
        frame.vertical_anchor = MSO_ANCHOR.TOP
        above = passages[0].box.top()
        for index, passage in enumerate(passages):
            paragraph = frame.add_paragraph() if index else frame.paragraphs[0]  # type: ignore[no-untyped-call]
            paragraph.line_spacing = round(LEADING / _SINGLE_SPACING, 2)
            paragraph.space_before = Emu(max(round((passage.box.top() - above) * unit), 0))
            paragraph.space_after = Emu(0)
            above = passage.box.bottom()
            # A marker is typed, and not a bullet of PowerPoint's, which could not be "10." or a tick.
            indent = round(passage.indent * unit)
            paragraph._pPr.attrib.update({"marL": str(indent), "indent": str(-indent)})
            etree.SubElement(paragraph._pPr, qn("a:buNone"))
            for position, block in enumerate(passage.blocks):
                if position:
                    self._add_run(paragraph, _CHOICE_GAP if block.marker else " ", block, bold=False)
                if block.marker:
                    self._add_run(paragraph, block.marker + ("\t" if indent else "\u00a0\u00a0"), block, bold=True)
                for turn, span in enumerate(block.spans):  # plain and bold by turns
                    if span:
                        self._add_run(paragraph, span, block, bold=turn % 2 == 1 or block.kind != "text")

    def _add_run(self, paragraph: _Paragraph, text: str, block: Paragraph, bold: bool) -> None:
        for run in self._add_text(paragraph, text):
            if bold:
                run.font.bold = True
            if block.tone in self._template.tones:
                fill = etree.SubElement(run.font._rPr, qn("a:solidFill"))
                etree.SubElement(fill, qn("a:schemeClr"), val=self._template.tones[block.tone])

    def _add_text(self, paragraph: _Paragraph, text: str) -> list[_Run]:
        added = []
        for piece in _runs_in(text):
            run = paragraph.add_run()
            # LibreOffice breaks between Chinese punctuation and a name only if told, and else cuts the number.
            run.text = re.sub(r"(?<=[，。：；、])(?=\S+\u00a0)", "\u200b", xml_safe(piece.text))
            if piece.italic:
                run.font.italic = True
            if piece.level:
                run.font._rPr.set("baseline", _BASELINES[piece.level])
            added.append(run)
        return added


def _runs_in(text: str) -> list[MathsRun]:
    """Words, with the maths between their dollar signs. Raises NeedsDrawing."""
    runs = []
    for index, piece in enumerate(math_pieces(text)):
        runs += runs_of(piece) if index % 2 else [MathsRun(piece, italic=False, level=0)]
    return [run for run in runs if run.text]


def _is_drawn(passage: Passage) -> bool:
    try:
        for block in passage.blocks:
            for span in block.spans:
                _runs_in(span)
    except NeedsDrawing:
        return True
    return any(block.kind == "formula" for block in passage.blocks)


def _share_that_fits(text: str, place: TextPlace) -> float:
    """How much of its size a heading can keep, in a font of the usual width."""
    ems = _USUAL_WIDTH * width_in_letters(text)
    size = place.size
    while size > 1 and ceil(ems * size / place.box.width()) * _SINGLE_SPACING * size > place.box.height():
        size *= 0.95
    return size / place.size


def _box_of(passages: Sequence[Passage]) -> QRectF:
    return passages[0].room.united(passages[-1].room)


def _shrink(frame: TextFrame, share: float) -> None:
    """Scale the inherited size down as PowerPoint itself does, where that is needed."""
    if share < 0.99:
        frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
        frame._bodyPr.find(qn("a:normAutofit")).set("fontScale", str(max(int(100 * share), 1) * 1000))
