"""Slides for PowerPoint. Titles, words and notes are text that can be edited; formulas and plots are pictures."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from math import ceil
from pathlib import Path

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.presentation import Presentation
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.shapetree import SlideShapes
from pptx.text.text import TextFrame, _Paragraph
from pptx.util import Emu, Length, Pt
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gd_explorer.base.i18n import _, language
from gd_explorer.base.progress import Progress
from gd_explorer.exporting import captions
from gd_explorer.exporting.decks.layout import (
    BAND_HEIGHT,
    BAND_INSET,
    FOOTER_SIZE,
    Medium,
    PlacedFooter,
    PlacedFrame,
    PlacedTitle,
    PlacedWords,
    SlideLayout,
    lay_out,
)
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.formats.stills import png_bytes, xml_safe
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.plotting.prose_column import LEADING, SIZES, SetFormula, SetText, colour_of, gap_between
from gd_explorer.plotting.theme import Theme

_TITLE_ONLY = 5  # among the template's layouts
_FORMULA_PIXELS = 5  # for each point
_SIDES = {Qt.AlignmentFlag.AlignLeft: PP_ALIGN.LEFT, Qt.AlignmentFlag.AlignRight: PP_ALIGN.RIGHT}


def write_pptx(slides: Iterable[Slide], path: Path, look: Look, title: str, filming: Progress) -> None:
    """Write the slides one at a time. `filming` follows the making of each movie."""
    medium = Medium(look, editable=True)
    deck = _new_deck(title)
    for number, slide in enumerate(slides, 1):
        layout = lay_out(slide, number, medium)
        if number == 1:
            _set_width(deck, _length(layout.width))
        added = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
        if not look.theme.transparent:
            added.background.fill.solid()
            added.background.fill.fore_color.rgb = _rgb(look.theme.paper)
        _add_title_and_words(added.shapes, layout, look.theme)
        if layout.figure:
            _add_figure(added.shapes, layout.figure, path.with_name("descent.mp4"), filming)
        for footer in layout.footers:
            _add_footer(added.shapes, footer, look.theme)
        added.notes_slide.notes_text_frame.text = _notes(slide)
    _save(deck, path)


def _new_deck(title: str) -> Presentation:
    deck = pptx.Presentation()
    about = deck.core_properties
    about.title = xml_safe(title)[:255]
    about.author = ""
    about.comments = ""
    about.last_modified_by = "gd-explorer"
    about.created = about.modified = datetime.now(UTC)
    return deck


def _set_width(deck: Presentation, width: Length) -> None:
    """Stretch the 4:3 template, whose placeholders would otherwise stay where they are."""
    assert deck.slide_width and deck.element.sldSz is not None
    stretch = width / deck.slide_width
    deck.slide_width = width
    deck.element.sldSz.attrib.pop("type", None)
    for holder in (deck.slide_master, *deck.slide_layouts):
        for shape in holder.shapes:
            if shape.element.xpath("p:spPr/a:xfrm"):  # the others follow the master
                shape.left = round(shape.left * stretch)
                shape.width = round(shape.width * stretch)
    band = QRectF(BAND_INSET, BAND_INSET, width.pt - 2 * BAND_INSET, BAND_HEIGHT - BAND_INSET)
    _move(deck.slide_layouts[_TITLE_ONLY].placeholders[0], band)


def _save(deck: Presentation, path: Path) -> None:
    if language() == "zh":  # or a viewer may choose a Japanese face, and begin lines with full stops
        for slide in deck.slides:
            for run in slide.element.xpath(".//a:r"):
                run.get_or_add_rPr().set("lang", "zh-CN")
    written = io.BytesIO()  # a zip file that meets a full disk complains again when it is collected
    deck.save(written)
    path.write_bytes(written.getvalue())


def _notes(slide: Slide) -> str:
    """The speaker's notes, and then the numbers behind the picture."""
    lines = [f"{block.marker} {block.text}".strip().replace("\u00a0", " ") for block in slide.notes]
    if slide.frame and not slide.asking:
        lines += ["", captions.notes(slide.frame.solution, slide.frame.step)]
    return xml_safe("\n".join(lines).strip())


def _add_title_and_words(shapes: SlideShapes, layout: SlideLayout, theme: Theme) -> None:
    placeholder = shapes.title
    assert placeholder
    if layout.title:
        _set_title(placeholder, layout.title, theme)
    else:
        placeholder.element.getparent().remove(placeholder.element)
    if layout.words:
        _add_words(shapes, layout.words, theme)


def _set_title(shape: Shape, title: PlacedTitle, theme: Theme) -> None:
    if title.box:
        _move(shape, title.box)
        _bare_frame(shape).vertical_anchor = MSO_ANCHOR.BOTTOM
    else:
        shape.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    paragraph = shape.text_frame.paragraphs[0]
    paragraph.alignment = PP_ALIGN.LEFT
    _add_run(paragraph, " ".join(xml_safe(title.text).split()), title.size, theme.ink, bold=True)


def _add_words(shapes: SlideShapes, words: PlacedWords, theme: Theme) -> None:
    """A text box for each stretch of paragraphs, and a picture for each formula between them."""
    paragraphs: list[SetText] = []
    for piece in words.column.pieces:
        if isinstance(piece, SetText):
            paragraphs.append(piece)
            continue
        _add_paragraphs(shapes, words, paragraphs, theme)
        paragraphs = []
        _add_formula(shapes, words, piece, theme)
    _add_paragraphs(shapes, words, paragraphs, theme)


def _add_paragraphs(shapes: SlideShapes, words: PlacedWords, pieces: Sequence[SetText], theme: Theme) -> None:
    if not pieces:
        return
    zoom = words.zoom
    top = pieces[0].top
    bottom = pieces[-1].top + pieces[-1].height
    box = QRectF(words.box.left(), words.box.top() + zoom * top, words.box.width(), zoom * (bottom - top))
    frame = _bare_frame(shapes.add_textbox(*_lengths(box)))
    for index, piece in enumerate(pieces):
        block = piece.block
        size = zoom * SIZES[block.kind]
        colour = colour_of(block.tone, theme)
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]  # type: ignore[no-untyped-call]
        paragraph.line_spacing = Pt(size * LEADING)
        paragraph.space_before = Pt(zoom * gap_between(pieces[index - 1].block, block) if index else 0)
        if block.marker:  # typed, and not a bullet of PowerPoint's, which could not be "10." or a tick
            indent = Pt(zoom * piece.indent)
            paragraph._pPr.attrib.update({"marL": str(indent), "indent": str(-indent)})
            _add_run(paragraph, block.marker + "\t", size, colour, bold=True)
        for position, span in enumerate(block.spans):  # plain and bold by turns
            if span:
                _add_run(paragraph, span, size, colour, bold=position % 2 == 1 or block.kind != "text")


def _add_formula(shapes: SlideShapes, words: PlacedWords, piece: SetFormula, theme: Theme) -> None:
    density = words.zoom * _FORMULA_PIXELS
    own = QRectF(piece.indent, piece.top, piece.shape.width * piece.scale, piece.height).adjusted(-2, -2, 2, 2)
    image = QImage(ceil(own.width() * density), ceil(own.height() * density), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        painter.translate(-own.topLeft())
        piece.paint(painter, theme.ink)
    box = QRectF(words.box.topLeft() + own.topLeft() * words.zoom, own.size() * words.zoom)
    _describe(shapes.add_picture(_png(image), *_lengths(box)), _("Formula"), piece.block.text)


def _add_figure(shapes: SlideShapes, figure: PlacedFrame, movie: Path, filming: Progress) -> None:
    """`movie` is a free name, where one can be put together."""
    frame = figure.frame
    picture = Picture(frame, figure.look)
    if not frame.movie:
        _describe(shapes.add_picture(_png(picture.image()), *_lengths(figure.box)), _("Plots"), picture.alt_text)
        return
    from gd_explorer.exporting.formats.mp4 import write_mp4

    opaque = replace(figure.look, theme=replace(figure.look.theme, transparent=False))
    poster = _png(Picture(replace(frame, step=int(frame.movie.steps[0])), opaque).image())
    write_mp4(frame, opaque, frame.movie, movie, filming)
    shape = shapes.add_movie(str(movie), *_lengths(figure.box), poster_frame_image=poster, mime_type="video/mp4")
    _describe(shape, _("Movie"), picture.alt_text)


def _add_footer(shapes: SlideShapes, footer: PlacedFooter, theme: Theme) -> None:
    paragraph = _bare_frame(shapes.add_textbox(*_lengths(footer.box))).paragraphs[0]
    paragraph.alignment = _SIDES[footer.side]
    _add_run(paragraph, footer.text, FOOTER_SIZE, theme.muted)


def _add_run(paragraph: _Paragraph, text: str, size: float, colour: str, bold: bool = False) -> None:
    run = paragraph.add_run()
    # LibreOffice does not break between Chinese punctuation and a name unless told, and would cut the number instead.
    run.text = re.sub(r"(?<=[，。：；、])(?=\S+\u00a0)", "\u200b", xml_safe(text))
    run.font.size = Pt(max(int(2 * size) / 2, 1))  # in half points, rounded down so that it still fits
    run.font.bold = bold
    run.font.color.rgb = _rgb(colour)


def _bare_frame(shape: Shape) -> TextFrame:
    """The shape's text frame, made to fill it exactly."""
    frame: TextFrame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Emu(0)
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.NONE
    return frame


def _describe(shape: BaseShape, name: str, alt_text: str) -> None:
    shape.name = name
    shape.element.xpath(".//p:cNvPr")[0].set("descr", xml_safe(alt_text))


def _move(shape: BaseShape, box: QRectF) -> None:
    shape.left, shape.top, shape.width, shape.height = _lengths(box)


def _lengths(box: QRectF) -> tuple[Length, Length, Length, Length]:
    return _length(box.left()), _length(box.top()), _length(box.width()), _length(box.height())


def _length(points: float) -> Length:
    return Emu(round(points * Pt(1)))


def _png(image: QImage) -> io.BytesIO:
    return io.BytesIO(png_bytes(image))


def _rgb(colour: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(colour.removeprefix("#")))  # type: ignore[no-untyped-call]
