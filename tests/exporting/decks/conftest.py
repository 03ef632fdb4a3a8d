"""Templates as universities build them."""

import io
import re
import zipfile

import pytest
from lxml import etree
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Inches, Pt

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def restyle(deck, font, **colours):
    part = deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    text = part.blob.decode().replace('latin typeface="Calibri"', f'latin typeface="{font}"')
    for name, value in colours.items():
        text = re.sub(f"<a:{name}>.*?</a:{name}>", f'<a:{name}><a:srgbClr val="{value}"/></a:{name}>', text, flags=re.S)
    part.blob = text.encode()


def place(shape, *inches):
    shape.left, shape.top, shape.width, shape.height = map(Inches, inches)


def add_band(deck, colour, *inches):
    """A band on the master, by way of a sample slide that stays in the template."""
    sample = deck.slides.add_slide(deck.slide_layouts[1])
    sample.shapes.title.text = "Sample slide"
    sample.notes_slide.notes_text_frame.text = "Sample notes"
    band = sample.shapes.add_shape(1, *map(Inches, inches))
    band.fill.solid()
    band.fill.fore_color.rgb = RGBColor.from_string(colour)
    deck.slide_master.element.cSld.spTree.insert(2, band.element)


def classic(folder):
    """4:3, with a serif, a footer of its own and a sample slide, saved as .potx."""
    deck = Presentation()
    restyle(deck, "Liberation Serif", accent1="8C1515", dk1="2E2D29", lt1="FAF6EE")
    add_band(deck, "8C1515", 0, 0, 10, 0.25)
    deck.slide_layouts[1].placeholders[3].text = "University of Somewhere"
    saved = io.BytesIO()
    deck.save(saved)
    path = folder / "classic.potx"
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"ml.presentation.main", b"ml.template.main"))
    return path


def dark(folder):
    """16:9 at ten inches, light on dark through the master's map of colours, with a band down its side."""
    deck = Presentation()
    deck.slide_height = Inches(5.625)
    restyle(deck, "Liberation Sans", dk1="0B2545", accent1="FFC857")
    master = deck.slide_master
    master.element.xpath("p:clrMap")[0].attrib.update({"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"})
    boxes = [(0.8, 0.2, 8.9, 0.7), (0.8, 0.95, 8.9, 4.25), (0.8, 5.25, 2, 0.3), (3, 5.25, 4, 0.3), (8, 5.25, 1.7, 0.3)]
    for shape, box in zip(master.placeholders, boxes, strict=True):
        place(shape, *box)
    title, body = master.element.xpath("p:txStyles/*/a:lvl1pPr")[:2]
    title.set("algn", "l")
    title.find(f"{DRAWING}defRPr").set("sz", "2400")
    body.find(f"{DRAWING}defRPr").set("sz", "1600")
    place(deck.slide_layouts[0].placeholders[0], 0.8, 1.5, 8.9, 1.2)
    place(deck.slide_layouts[0].placeholders[1], 0.8, 2.8, 8.9, 1.2)
    add_band(deck, "FFC857", 0, 0, 0.5, 5.625)
    deck.save(folder / "dark.pptx")
    return folder / "dark.pptx"


def odd(folder):
    """Untyped layouts, none for a title's slide and none with a large placeholder, in colours set by hand."""
    deck = Presentation()
    deck.slide_width = Pt(864)
    for layout in list(deck.slide_layouts):
        if layout.element.attrib.pop("type") not in ("blank", "twoTxTwoObj"):
            deck.slide_layouts.remove(layout)
    master = deck.slide_master
    master.background.fill.solid()
    master.background.fill.fore_color.rgb = RGBColor.from_string("203020")
    for fill in master.element.xpath("p:txStyles//a:solidFill"):
        fill.clear()
        etree.SubElement(fill, f"{DRAWING}srgbClr", val="F0F0E0")
    place(deck.slide_layouts[0].placeholders[0], 0.5, 0.2, 11, 0.9)
    deck.save(folder / "odd.pptx")
    return folder / "odd.pptx"


@pytest.fixture
def template(request, tmp_path):
    return {"classic": classic, "dark": dark, "odd": odd}[request.param](tmp_path)
