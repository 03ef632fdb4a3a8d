"""A PowerPoint file as the ground for a deck: its layouts, the places on them, and its colours."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pptx
from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.slide import SlideLayout as PptxLayout
from pptx.slide import SlideMaster
from pptx.util import Emu
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.exporting.decks.master import HEIGHT, Master, Medium, TextPlace
from gd_explorer.exporting.picture import Look
from gd_explorer.plotting.theme import DARK, LIGHT, Theme, mix

Element = Any  # of lxml, which has no types

MOST_BYTES = 300_000_000  # unpacked
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_CONTENTS = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.SUBTITLE)
_FURNITURE = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
_LEAST_BODY = 0.35  # of the slide's area, for a placeholder that is to hold a figure
_ROOMY_BODY = 0.5  # in less, plots take the free room round the placeholder too
_CLEARANCE = 6
_STOP_HEIGHT = 20
_INSETS = {"lIns": 91440, "tIns": 45720, "rIns": 91440, "bIns": 45720}  # where a file names none
_UNREADABLE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, etree.LxmlError, PythonPptxError)


@dataclass(frozen=True)
class Stencil:
    """One of a template's layouts, and the placeholders that a slide of ours fills."""

    layout: PptxLayout
    title: Shape | None
    body: Shape | None


class Template:
    """A presentation without slides. Lengths are in points on a slide that is 540 high."""

    def __init__(self, deck: Presentation, tones: dict[str, str] | None = None) -> None:
        """`tones` names a colour of the presentation's scheme for each tone of words that is not plain."""
        assert deck.slide_width and deck.slide_height
        self.deck = deck
        self.tones = tones or {"accent": "accent1", "right": "accent1"}
        self.unit = deck.slide_height / HEIGHT  # the file's lengths in a point
        self._width = deck.slide_width / self.unit
        layouts = [layout for master in deck.slide_masters for layout in master.slide_layouts]
        self.content = self._stencil(max(layouts, key=self._fitness), least_body=_LEAST_BODY)
        openings = (layout for layout in layouts if _is_opening(layout))
        self.opening = next((self._stencil(layout, least_body=0) for layout in openings), self.content)

    def medium(self, look: Look) -> Medium:
        """The template's places, and a look of its shape whose colours suit its background."""
        width = round(look.height * self._width / HEIGHT)
        return Medium(replace(look, width=width, theme=self._theme(look.theme)), True, self.master)

    @property
    def master(self) -> Master:
        plain = Master.plain(self._width)
        title = self._place(self.content.layout, self.content.title) or plain.title
        opening_title = self._place(self.opening.layout, self.opening.title) or plain.opening_title
        body = self._place(self.content.layout, self.content.body) or self._under(title, plain.body)
        stage = self._stage(title.box, body.box)
        stop = QRectF(stage.left(), stage.bottom(), stage.width(), _STOP_HEIGHT)
        stop.moveBottom(min(stop.bottom(), max(self._floor, stage.bottom())))
        return replace(
            plain,
            title=title,
            body=body,
            stage=stage,
            stop=stop,  # as a logo may stand beside the title
            opening_title=opening_title,
            subtitle=self._place(self.opening.layout, self.opening.body) or self._under(opening_title, plain.subtitle),
        )

    @property
    def ink(self) -> Element | None:
        """The fill of the body's text, for words that stand outside its placeholder."""
        return next(
            iter(_text_style(self.content.layout, self.content.body or self.content.title, "a:solidFill")), None
        )

    @property
    def _floor(self) -> float:
        """Where the footers begin."""
        footers = [shape.top / self.unit for shape in _placeholders(self.content.layout, _FURNITURE)]
        return min((top for top in footers if top > 0.75 * HEIGHT), default=HEIGHT - 30)

    def _stage(self, title: QRectF, body: QRectF) -> QRectF:
        """A small body, grown to the title's sides and foot and to the footers, wherever nothing stands in the way."""
        layout = self.content.layout
        holders = (layout, layout.slide_master)
        is_small = body.width() * body.height() < _ROOMY_BODY * self._width * HEIGHT
        if not is_small or any(holder.element.xpath("p:cSld/p:bg//a:blip") for holder in holders):
            return body  # a background's picture may have a logo anywhere
        artwork = [shape for holder in holders for shape in holder.shapes if not shape.is_placeholder]
        shapes = [*artwork, *_placeholders(layout, _FURNITURE)]
        taken = [title, *(self._box(shape) for shape in shapes if shape.width is not None)]
        taken = [box.adjusted(-1, -1, 1, 1) for box in taken]  # a rule has no height
        sides = (
            (QRectF.setLeft, title.left()),
            (QRectF.setRight, title.right()),
            (QRectF.setTop, title.bottom() + _CLEARANCE),
            (QRectF.setBottom, self._floor - _STOP_HEIGHT - _CLEARANCE),
        )
        stage = body
        for move_side, place in sides:
            grown = QRectF(stage)
            move_side(grown, place)
            is_larger = grown.width() + grown.height() > stage.width() + stage.height()
            if is_larger and all(grown.intersected(box) == stage.intersected(box) for box in taken):
                stage = grown
        return stage

    def _box(self, shape: BaseShape) -> QRectF:
        return QRectF(*(length / self.unit for length in (shape.left, shape.top, shape.width, shape.height)))

    def _fitness(self, layout: PptxLayout) -> tuple[bool, bool, bool, int]:
        """How well a layout suits a headline over a figure."""
        stencil = self._stencil(layout, _LEAST_BODY)
        others = [shape for shape in placeholders_of(layout) if shape.placeholder_format.type not in _FURNITURE]
        is_usual = layout.element.get("type") == "obj"
        has_headline = stencil.title is not None and not _is_opening(layout)
        return has_headline, stencil.body is not None, is_usual, -len(others)

    def _stencil(self, layout: PptxLayout, least_body: float) -> Stencil:
        bodies = [shape for shape in _placeholders(layout, _CONTENTS) if self._share(shape) >= least_body]
        return Stencil(layout, next(_placeholders(layout, _TITLES), None), max(bodies, key=self._share, default=None))

    def _share(self, shape: Shape) -> float:
        return float(shape.width * shape.height / self.unit**2 / (self._width * HEIGHT))

    def _place(self, layout: PptxLayout, shape: Shape | None) -> TextPlace | None:
        if shape is None:
            return None
        left, top, right, bottom = (
            int(next(iter(_inherited(layout, shape, f"p:txBody/a:bodyPr/@{name}")), usual))
            for name, usual in _INSETS.items()
        )
        box = QRectF(shape.left, shape.top, shape.width, shape.height).adjusted(left, top, -right, -bottom)
        box = QRectF(box.topLeft() / self.unit, box.size() / self.unit)
        hundredths = next(iter(_text_style(layout, shape, "@sz")), 1800)
        size = int(hundredths) * 127 / self.unit
        box.setHeight(max(box.height(), 1.45 * min(size, 24)))  # designers let one line stand out of its box
        return TextPlace(box, size)

    def _under(self, title: TextPlace, usual: TextPlace) -> TextPlace:
        """The room between a title and the footers, for a layout that has no placeholder there."""
        box = QRectF(usual.box)
        if title.box.center().y() < 0.7 * HEIGHT:
            box.setTop(title.box.bottom() + 6)
            box.setBottom(max(self._floor - _STOP_HEIGHT, box.top() + 60))
        else:
            box.setBottom(title.box.top() - 6)
        return replace(usual, box=box)

    def _theme(self, asked: Theme) -> Theme:
        layout = self.content.layout
        ink = _colour(layout, self.ink, "tx1")
        backgrounds = [*layout.element.xpath("p:cSld/p:bg"), *layout.slide_master.element.xpath("p:cSld/p:bg")]
        fills = backgrounds[0].iter(qn("a:solidFill"), qn("p:bgRef"), qn("a:gs")) if backgrounds else iter(())
        paper = _colour(layout, next(fills, None), "bg1")
        is_dark = ink.lightnessF() > 0.6
        theme = DARK if is_dark else LIGHT
        if asked.dashed_runs and not is_dark:  # greyscale
            theme = asked
        is_seen = (paper.lightnessF() < 0.5) == is_dark  # or else a picture or a shape lies between it and the words
        if is_seen:
            theme = replace(theme, paper=paper.name(), grid=mix(paper.name(), ink.name(), 0.09))
        return replace(theme, ink=ink.name(), transparent=True, bare_labels=not is_seen)


def placeholders_of(holder: PptxLayout | SlideMaster) -> list[Shape]:
    return [shape for shape in holder.shapes if shape.is_placeholder and isinstance(shape, Shape)]


def lengths(box: QRectF, unit: float) -> tuple[Emu, Emu, Emu, Emu]:
    """A box's left, top, width and height as the file has them, with `unit` of its lengths in a point."""
    left, top, width, height = (Emu(round(side * unit)) for side in (box.x(), box.y(), box.width(), box.height()))
    return left, top, width, height


def move(shape: BaseShape, box: QRectF, unit: float) -> None:
    shape.left, shape.top, shape.width, shape.height = lengths(box, unit)


def read_template(path: Path) -> Template:
    """The template in a .potx or .pptx file, without the slides that it has. Raises InputError."""
    try:
        deck = pptx.Presentation(_as_presentation(path))
        _drop_slides(deck)
        template = Template(deck)
        template.medium(Look(960, HEIGHT, LIGHT))  # which reads all that a deck will
    except InputError:
        raise
    except OSError as error:
        message = _("Cannot read the template {path}: {cause}.").format(path=path, cause=error.strerror or error)
        raise InputError(message, key="template", path=path) from None
    except (*_UNREADABLE, AssertionError, AttributeError):
        message = _("{path} is not a PowerPoint template. Save it as .potx or .pptx, without a password or macros.")
        raise InputError(message.format(path=path), key="template", path=path) from None
    return template


def _as_presentation(path: Path) -> io.BytesIO:
    """python-pptx opens no .potx, which differs from a .pptx only in the name of its type."""
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(entry.file_size for entry in source.infolist()) > MOST_BYTES:
            message = _("The template {path} holds more than {limit} MB.")
            raise InputError(message.format(path=path, limit=MOST_BYTES // 10**6), key="template", path=path)
        for name in dict.fromkeys(source.namelist()):
            data = source.read(name)
            if name == "[Content_Types].xml":
                data = data.replace(b"presentationml.template.main", b"presentationml.presentation.main")
            target.writestr(name, data)
    return copy


def _drop_slides(deck: Presentation) -> None:
    """Take out the sample slides, and all that points to them."""
    for listing in deck.element.xpath("p:sldIdLst/* | p:custShowLst | p:extLst/*[*[local-name()='sectionLst']]"):
        listing.getparent().remove(listing)
    for key, relation in list(deck.part.rels.items()):
        if relation.reltype in (RELATIONSHIP_TYPE.SLIDE, RELATIONSHIP_TYPE.VIEW_PROPS):
            deck.part.rels.pop(key)
    # PowerPoint is said to ask for a repair where this part is missing.
    views = f"<p:viewPr {nsdecls('p')}/>".encode()
    part = Part(PackURI("/ppt/viewProps.xml"), CONTENT_TYPE.PML_VIEW_PROPS, deck.part.package, views)
    deck.part.relate_to(part, RELATIONSHIP_TYPE.VIEW_PROPS)


def _is_opening(layout: PptxLayout) -> bool:
    return layout.element.get("type") == "title" or any(_placeholders(layout, [PP_PLACEHOLDER.CENTER_TITLE]))


def _placeholders(layout: PptxLayout, kinds: Collection[PP_PLACEHOLDER]) -> Iterator[Shape]:
    """Those of these kinds that have a place, and whose text runs across."""
    for shape in placeholders_of(layout):
        is_upright = not shape.element.xpath(".//p:ph[@orient='vert']")
        if shape.placeholder_format.type in kinds and is_upright and shape.width and shape.height:
            yield shape


def _inherited(layout: PptxLayout, shape: Shape, path: str) -> list[Element]:
    """What the path finds in a placeholder, and then in the master's that it follows."""
    kinds = _TITLES if shape.placeholder_format.type in _TITLES else _CONTENTS
    followed = [each for each in placeholders_of(layout.slide_master) if each.placeholder_format.type in kinds]
    return [found for each in (shape, *followed) for found in each.element.xpath(path)]


def _text_style(layout: PptxLayout, shape: Shape | None, path: str) -> list[Element]:
    """What the path finds in the styles of a placeholder's text, the nearest first."""
    if shape is None:
        return []
    style = "titleStyle" if shape.placeholder_format.type in _TITLES else "bodyStyle"
    own = _inherited(layout, shape, f"p:txBody/a:lstStyle/a:lvl1pPr/a:defRPr/{path}")
    return [*own, *layout.slide_master.element.xpath(f"p:txStyles/p:{style}/a:lvl1pPr/a:defRPr/{path}")]


def _colour(layout: PptxLayout, fill: Element | None, usual: str) -> QColor:
    """The colour of a fill, or else the scheme's colour of the `usual` name."""
    named = fill[0] if fill is not None and len(fill) else etree.Element(qn("a:schemeClr"), val=usual)
    plain = named
    if named.tag == qn("a:schemeClr"):
        master = layout.slide_master
        mapping = [*layout.element.xpath("p:clrMapOvr/a:overrideClrMapping"), *master.element.xpath("p:clrMap")][0]
        name = mapping.get(named.get("val"), named.get("val"))
        scheme = parse_xml(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        plain = scheme.find(f".//{qn('a:clrScheme')}/{qn(f'a:{name}')}/*")
    value = plain.get("lastClr") or plain.get("val", "")
    colour = QColor(value if plain.tag == qn("a:prstClr") else f"#{value}")
    changes = {etree.QName(change).localname: int(change.get("val", 0)) / 100_000 for change in named}
    lightness = colour.lightnessF() * changes.get("lumMod", 1) + changes.get("lumOff", 0)
    return QColor.fromHslF(colour.hslHueF(), colour.hslSaturationF(), min(max(lightness, 0), 1))
