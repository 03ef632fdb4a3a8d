"""Slides for PowerPoint and Keynote. Titles, words and notes are text that can be edited; plots are SVG."""

import io
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import qn
from pptx.presentation import Presentation
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.slide import Slide as PptxSlide

from gd_explorer.base.i18n import _, language
from gd_explorer.base.progress import Progress
from gd_explorer.exporting import captions
from gd_explorer.exporting.decks.fitting import passages_of
from gd_explorer.exporting.decks.layout import SlideLayout, lay_out
from gd_explorer.exporting.decks.master import HEIGHT, Medium
from gd_explorer.exporting.decks.plain_template import plain_template
from gd_explorer.exporting.decks.pptx_media import SlideMedia
from gd_explorer.exporting.decks.pptx_words import SlideWords
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.decks.template import Template, placeholders_of, read_template
from gd_explorer.exporting.formats.stills import xml_safe
from gd_explorer.exporting.picture import Look

# No slides are counted, which is how an export is told from a deck that an editor has saved.
_APPLICATION = (
    b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    b'<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties">'
    b"<Application>gd-explorer</Application><Slides>0</Slides></Properties>"
)


@dataclass(frozen=True)
class Ground:
    """What a PowerPoint deck is built on, and what it is therefore laid out for."""

    template: Template
    medium: Medium

    @classmethod
    def of(cls, look: Look, template_path: str) -> "Ground":
        if template_path:
            template = read_template(Path(template_path))
            return cls(template, template.medium(look))
        # The slide has one of PowerPoint's two shapes, so that it can be pasted into a talk.
        is_four_to_three = look.width * 3 == look.height * 4
        width = HEIGHT * 4 / 3 if is_four_to_three else HEIGHT * 16 / 9
        pixels = round(1080 * look.zoom)
        whole = replace(look, width=round(pixels * width / HEIGHT), height=pixels)
        return cls(plain_template(width, look.theme), Medium(whole, True, widest_scene=look.width * HEIGHT / pixels))


def write_pptx(slides: Iterable[Slide], path: Path, ground: Ground, title: str, notes: bool, filming: Progress) -> None:
    """Write the slides one at a time. `filming` follows the making of each movie."""
    template = ground.template
    for number, slide in enumerate(slides, 1):
        layout = lay_out(slide, number, ground.medium)
        added = _add_worded_slide(layout, ground, is_opening=slide.arrangement == "opening")
        media = SlideMedia(added, template.unit, ground.medium.look.theme)
        if layout.figure and layout.figure.frame.movie:
            media.add_movie(layout.figure, path.with_name("descent.mp4"), filming)
        elif layout.figure:
            media.add_plots(layout.figure, tells_numbers=not slide.asking)
        elif layout.image and layout.figure_box:
            media.add_image(layout.image, layout.figure_box, slide.title)
        if layout.number:
            _add_footers(added, layout)
        if notes:
            _add_notes(added, _notes(slide))
    _describe(template.deck, title)
    _save(template.deck, path)


def _add_worded_slide(layout: SlideLayout, ground: Ground, is_opening: bool) -> PptxSlide:
    template = ground.template
    master = ground.medium.master
    stencil = template.opening if is_opening else template.content
    added: PptxSlide = template.deck.slides.add_slide(stencil.layout)
    words = SlideWords(added, template, ground.medium.look.theme)
    title = passages_of(layout.title) if layout.title else []
    words.add_heading(title, _holder(added, stencil.title), master.opening_title if is_opening else master.title)
    if not is_opening:
        words.add_body(layout.columns, _holder(added, stencil.body), master.body)
    elif layout.words:
        words.add_heading(layout.columns[0], _holder(added, stencil.body), master.subtitle)
    if layout.stop:
        words.add_stop(passages_of(layout.stop)[0], master.stop)
    for shape in list(added.placeholders):
        if not _has_text(shape):  # or it would ask for a click to add text
            shape.element.getparent().remove(shape.element)
    return added


def _holder(slide: PptxSlide, pattern: Shape | None) -> Shape | None:
    """The slide's placeholder that follows one of its layout's."""
    if pattern is None:
        return None
    wanted = pattern.placeholder_format
    for shape in slide.placeholders:
        if (shape.placeholder_format.idx, shape.placeholder_format.type) == (wanted.idx, wanted.type):
            return shape if isinstance(shape, Shape) else None
    return None


def _add_footers(slide: PptxSlide, layout: SlideLayout) -> None:
    """Fill those that the template has. A footer with words of its own, such as the university's name, keeps them."""
    for pattern in (each for each in placeholders_of(slide.slide_layout) if each.width):
        kind = pattern.placeholder_format.type
        if kind == PP_PLACEHOLDER.SLIDE_NUMBER:
            _add_footer(slide, pattern, str(layout.number))
        elif kind == PP_PLACEHOLDER.FOOTER and (_has_text(pattern) or layout.footer):
            _add_footer(slide, pattern, layout.footer)


def _add_footer(slide: PptxSlide, pattern: Shape, text: str) -> None:
    slide.shapes.clone_placeholder(pattern)  # type: ignore[arg-type]
    shape = slide.shapes[-1]
    assert isinstance(shape, Shape)
    # Placed outright, or LibreOffice gives it neither the master's place nor its font.
    shape.left, shape.top, shape.width, shape.height = pattern.left, pattern.top, pattern.width, pattern.height
    shape.text_frame.text = xml_safe(text)
    if _has_text(pattern):
        body = shape.text_frame._txBody
        body.clear_content()
        body.extend(deepcopy(paragraph) for paragraph in pattern.element.xpath("p:txBody/a:p"))
        etree.strip_elements(body, qn("a:hlinkClick"))  # whose address stays behind in the layout
        for field in shape.element.xpath(".//a:fld[@type='slidenum']/a:t"):
            field.text = text


def _has_text(shape: BaseShape) -> bool:
    return any(text.strip() for text in shape.element.xpath(".//a:t/text()"))


def _notes(slide: Slide) -> str:
    """The prose and the speaker's notes, and then the numbers behind the picture."""
    lines = [f"{block.marker} {block.text}".strip().replace("\u00a0", " ") for block in slide.notes]
    if slide.frame and not slide.asking:
        lines += ["", captions.notes(slide.frame.solution, slide.frame.step)]
    return xml_safe("\n".join(lines).strip())


def _add_notes(slide: PptxSlide, text: str) -> None:
    page = slide.notes_slide
    if page.notes_text_frame is None:  # the template's page of notes has no place for them
        page.shapes._spTree.add_placeholder(99, _("Notes"), PP_PLACEHOLDER.BODY, "horz", "full", 99)
    assert page.notes_text_frame
    page.notes_text_frame.text = text


def _describe(deck: Presentation, title: str) -> None:
    """Replace what the file says about itself, which was the template's."""
    package = deck.part.package
    about = (RELATIONSHIP_TYPE.CORE_PROPERTIES, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES, RELATIONSHIP_TYPE.THUMBNAIL)
    for key, relation in list(package._rels.items()):
        if relation.reltype in about:
            package.drop_rel(key)
    application = Part(PackURI("/docProps/app.xml"), CONTENT_TYPE.OFC_EXTENDED_PROPERTIES, package, _APPLICATION)
    package.relate_to(application, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
    core = deck.core_properties
    core.title = xml_safe(title)[:255]
    core.last_modified_by = "gd-explorer"
    core.created = core.modified = datetime.now(UTC)


def _list_notes_master(deck: Presentation) -> None:
    """python-pptx leaves it out of the presentation's lists, and Keynote then refuses the deck."""
    for key, relation in deck.part.rels.items():
        if relation.reltype == RELATIONSHIP_TYPE.NOTES_MASTER and not deck.element.xpath("p:notesMasterIdLst"):
            listing = etree.Element(qn("p:notesMasterIdLst"))
            etree.SubElement(listing, qn("p:notesMasterId")).set(qn("r:id"), key)
            deck.element.xpath("p:sldMasterIdLst")[0].addnext(listing)


def _save(deck: Presentation, path: Path) -> None:
    _list_notes_master(deck)
    if language() == "zh":  # or a viewer may choose a Japanese face, and begin lines with full stops
        for slide in deck.slides:
            for run in slide.element.xpath(".//a:r"):
                run.get_or_add_rPr().set("lang", "zh-CN")
    written = io.BytesIO()  # a zip file that meets a full disk complains again when it is collected
    deck.save(written)
    path.write_bytes(written.getvalue())
