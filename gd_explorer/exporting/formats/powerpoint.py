"""PowerPoint: a slide for each page, with a title that can be edited, alternative text and the speaker's notes."""

import io
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from gd_explorer.base.i18n import _, language
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.exporting import captions
from gd_explorer.exporting.formats.stills import png_bytes, xml_safe
from gd_explorer.exporting.pages import Page
from gd_explorer.exporting.slide import Look, Slide
from gd_explorer.plotting.text import wrapped
from gd_explorer.plotting.theme import Theme

_WIDE, _HEIGHT = 12_192_000, Inches(7.5)  # PowerPoint's own 16:9
_TITLE_HEIGHT, _TITLE_INDENT = Inches(0.85), Inches(0.1)
_TITLE_ONLY = 5  # among the template's layouts


def write_pptx(pages: Iterable[Page], path: Path, look: Look, title: str = "", filming: Progress = unwatched) -> None:
    """The slides are 4:3 if the look is, and else 16:9. `filming` follows each movie."""
    deck = new_deck(_HEIGHT * 4 // 3 if look.width * 3 == look.height * 4 else _WIDE, title)
    zoom = look.zoom
    per_pixel = _HEIGHT / (1080 * zoom)
    look = replace(look, height=min(look.height, int((_HEIGHT - _TITLE_HEIGHT) / per_pixel) // 2 * 2), fixed_zoom=zoom)
    width, height = round(look.width * per_pixel), round(look.height * per_pixel)
    box = ((deck.slide_width - width) // 2, (_HEIGHT + _TITLE_HEIGHT - height) // 2, width, height)
    for page in pages:
        slide, untitled = add_slide(deck, look.theme), replace(page, title="")
        picture = Slide(untitled, look)
        if page.movie:
            shape = _add_movie(slide, untitled, look, box, filming)
        else:
            shape = slide.shapes.add_picture(io.BytesIO(png_bytes(picture.image())), *box)
        describe_shape(shape, _("Movie") if page.movie else _("Plots"), picture.alt_text)
        _set_title(slide.shapes.title, page.slide_title, look.theme.ink)
        slide.notes_slide.notes_text_frame.text = xml_safe(captions.notes(page.solution, page.step))
    save_deck(deck, path)


def add_slide(deck: Any, theme: Theme) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
    if not theme.transparent:
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = rgb(theme.paper)
    return slide


def describe_shape(shape: Any, name: str, alt_text: str) -> None:
    shape.name = name
    shape.element.xpath(".//p:cNvPr")[0].set("descr", xml_safe(alt_text))


def save_deck(deck: Any, path: Path) -> None:
    if language() == "zh":  # or a viewer may choose a Japanese face, and begin lines with full stops
        for slide in deck.slides:
            for run in slide.element.xpath(".//a:r"):
                run.get_or_add_rPr().set("lang", "zh-CN")
    written = io.BytesIO()  # a zip file that meets a full disk complains again when it is collected
    deck.save(written)
    path.write_bytes(written.getvalue())


def new_deck(width: int, title: str) -> Any:
    deck: Any = Presentation()
    # The template is 4:3, and its placeholders would stay where they are.
    stretch, deck.slide_width = width / deck.slide_width, width
    deck.element.sldSz.attrib.pop("type", None)
    for holder in (deck.slide_master, *deck.slide_layouts):
        for shape in (shape for shape in holder.shapes if shape.element.xpath("p:spPr/a:xfrm")):
            shape.left, shape.width = round(shape.left * stretch), round(shape.width * stretch)
    heading = deck.slide_layouts[_TITLE_ONLY].placeholders[0]
    heading.left, heading.top = _TITLE_INDENT, _TITLE_INDENT
    heading.width, heading.height = width - 2 * _TITLE_INDENT, _TITLE_HEIGHT - _TITLE_INDENT
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = xml_safe(title)[:255], "", "gd-explorer", ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _set_title(shape: Any, title: str, colour: str) -> None:
    title, room = " ".join(xml_safe(title).split()), (shape.width - 2 * _TITLE_INDENT) / Pt(1)
    height = (shape.height - _TITLE_INDENT) / Pt(1)
    fitting = (size for size in (28, 22, 18, 15) if 1.2 * size * len(wrapped(title, room, size, True)) <= height)
    size = next(fitting, 12)
    shape.text_frame.text, shape.text_frame.vertical_anchor = title, MSO_ANCHOR.MIDDLE
    paragraph = shape.text_frame.paragraphs[0]
    paragraph.alignment = PP_ALIGN.LEFT
    for run in paragraph.runs:
        run.font.size, run.font.bold, run.font.color.rgb = Pt(size), True, rgb(colour)


def _add_movie(slide: Any, page: Page, look: Look, box: tuple[int, ...], progress: Progress) -> Any:
    from gd_explorer.exporting.formats.mp4 import write_mp4

    assert page.movie
    look = replace(look, theme=replace(look.theme, transparent=False))
    poster = io.BytesIO(png_bytes(Slide(replace(page, step=page.movie.steps[0]), look).image()))
    with TemporaryDirectory() as folder:
        write_mp4(page, look, page.movie, movie := Path(folder, "descent.mp4"), progress)
        return slide.shapes.add_movie(str(movie), *box, poster_frame_image=poster, mime_type="video/mp4")


def rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.removeprefix("#"))
