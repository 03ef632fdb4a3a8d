"""The template of a deck that was given none. Its slides inherit everything too, so its master restyles them."""

import pptx
from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.shapes.base import BaseShape
from pptx.slide import SlideMaster
from pptx.util import Pt

from gd_explorer.exporting.decks.master import FOOTER_SIZE, HEIGHT, Master
from gd_explorer.exporting.decks.template import Element, Template, move, placeholders_of
from gd_explorer.plotting.theme import Theme

_KEPT_LAYOUTS = ("title", "obj", "titleOnly", "blank")


def plain_template(width: float, theme: Theme) -> Template:
    """python-pptx's own, made as wide as this, with our places and colours."""
    deck = pptx.Presentation()
    deck.slide_width = Pt(width)
    deck.slide_height = Pt(HEIGHT)
    assert deck.element.sldSz is not None
    deck.element.sldSz.attrib.pop("type", None)
    for layout in list(deck.slide_layouts):
        if layout.element.get("type") not in _KEPT_LAYOUTS:
            deck.slide_layouts.remove(layout)
    places = Master.plain(width)
    _restyle(deck.slide_master, places)
    _recolour(deck.slide_master, theme)
    for shape, place in zip(deck.slide_layouts[0].placeholders, (places.opening_title, places.subtitle), strict=False):
        move(shape, place.box, Pt(1))
        _set_style(_first_level(shape), place.size)
    for holder in (deck.slide_master, deck.slide_layouts[0]):  # the footers' and the subtitle's grey is too pale
        for tint in holder.element.xpath(".//p:sp//a:schemeClr/a:tint"):
            tint.getparent().set("val", "tx2")
            tint.getparent().remove(tint)
    return Template(deck, {"accent": "accent1", "right": "accent2"})


def _restyle(master: SlideMaster, places: Master) -> None:
    footer = places.footer
    boxes = {
        PP_PLACEHOLDER.TITLE: places.title.box,
        PP_PLACEHOLDER.BODY: places.body.box,
        PP_PLACEHOLDER.FOOTER: footer.adjusted(0, 0, -footer.width() / 4, 0),
        PP_PLACEHOLDER.DATE: footer.adjusted(0.75 * footer.width(), 0, 0, 0),
        PP_PLACEHOLDER.SLIDE_NUMBER: places.number,
    }
    for shape in placeholders_of(master):
        kind = shape.placeholder_format.type
        move(shape, boxes[kind], Pt(1))
        (frame,) = shape.element.xpath("p:txBody/a:bodyPr")
        frame.attrib.update(dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), "0"))
        if kind == PP_PLACEHOLDER.TITLE:
            frame.set("anchor", "b")
        elif kind != PP_PLACEHOLDER.BODY:
            _set_style(_first_level(shape), FOOTER_SIZE, "r" if kind == PP_PLACEHOLDER.SLIDE_NUMBER else "l")
    (title,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    _set_style(title, places.title.size).set("b", "1")
    for depth, level in enumerate(master.element.xpath("p:txStyles/p:bodyStyle/*")):
        _set_style(level, max(places.body.size - 2 * depth, 16))


def _first_level(shape: BaseShape) -> Element:
    (styles,) = shape.element.xpath("p:txBody/a:lstStyle")
    return _child(styles, "a:lvl1pPr")


def _set_style(level: Element, size: float, side: str = "l") -> Element:
    """Returns the style of the level's letters."""
    level.set("algn", side)
    letters = _child(level, "a:defRPr")
    letters.set("sz", str(round(100 * size)))
    return letters


def _child(parent: Element, tag: str) -> Element:
    found = parent.find(qn(tag))
    return etree.SubElement(parent, qn(tag)) if found is None else found


def _recolour(master: SlideMaster, theme: Theme) -> None:
    colours = {
        "dk1": theme.ink,
        "lt1": theme.paper,
        "dk2": theme.muted,
        "lt2": theme.grid,
        "accent1": theme.run(1),
        "accent2": theme.truth,
        "accent3": theme.run(0),
    }
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    scheme = parse_xml(part.blob)
    for name, colour in colours.items():
        slot = scheme.find(f".//{qn(f'a:{name}')}")
        slot.clear()
        etree.SubElement(slot, qn("a:srgbClr"), val=colour.removeprefix("#").upper())
    part.blob = etree.tostring(scheme, xml_declaration=True, encoding="UTF-8", standalone=True)
