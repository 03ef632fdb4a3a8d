"""Pictures and movies on a PowerPoint slide."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.parts.image import ImagePart
from pptx.shapes.base import BaseShape
from pptx.slide import Slide as PptxSlide
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.exporting.decks.layout import PlacedFrame
from gd_explorer.exporting.decks.painting import Cutting
from gd_explorer.exporting.decks.template import lengths
from gd_explorer.exporting.formats.palette import small_png
from gd_explorer.exporting.formats.stills import picture_svg, png_bytes, svg_of, xml_safe
from gd_explorer.exporting.picture import Picture
from gd_explorer.plotting.image_file import read_image
from gd_explorer.plotting.theme import Theme

_FALLBACK_PIXELS = 4  # for each point of words or of a drawing

_VECTOR = f"""<a:extLst {nsdecls("a", "r")}><a:ext uri="{{{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}}}">
<asvg:svgBlip xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{{relation}}"/>
</a:ext></a:extLst>"""

# The movie is the first effect of the slide's main sequence, which is what "next" advances.
_PLAY_ON_NEXT = f"""<p:timing {nsdecls("p")}><p:tnLst><p:par>
<p:cTn id="1" dur="indefinite" restart="never" nodeType="tmRoot"><p:childTnLst>
 <p:seq concurrent="1" nextAc="seek">
  <p:cTn id="2" dur="indefinite" nodeType="mainSeq"><p:childTnLst><p:par>
   <p:cTn id="3" fill="hold"><p:stCondLst><p:cond delay="indefinite"/></p:stCondLst><p:childTnLst><p:par>
    <p:cTn id="4" fill="hold"><p:stCondLst><p:cond delay="0"/></p:stCondLst><p:childTnLst><p:par>
     <p:cTn id="5" presetID="1" presetClass="mediacall" presetSubtype="0" fill="hold" nodeType="clickEffect">
      <p:stCondLst><p:cond delay="0"/></p:stCondLst>
      <p:childTnLst><p:cmd type="call" cmd="playFrom(0.0)"><p:cBhvr>
       <p:cTn id="6" dur="{{milliseconds}}" fill="hold"/><p:tgtEl><p:spTgt spid="{{shape}}"/></p:tgtEl>
      </p:cBhvr></p:cmd></p:childTnLst>
     </p:cTn>
    </p:par></p:childTnLst></p:cTn>
   </p:par></p:childTnLst></p:cTn>
  </p:par></p:childTnLst></p:cTn>
  <p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
  <p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst>
 </p:seq>
 <p:video><p:cMediaNode vol="80000">
  <p:cTn id="7" fill="hold" display="0"><p:stCondLst><p:cond delay="indefinite"/></p:stCondLst></p:cTn>
  <p:tgtEl><p:spTgt spid="{{shape}}"/></p:tgtEl>
 </p:cMediaNode></p:video>
</p:childTnLst></p:cTn>
</p:par></p:tnLst></p:timing>"""


class SlideMedia:
    """Adds to one slide, with `unit` of the file's lengths in a point."""

    def __init__(self, slide: PptxSlide, unit: float, theme: Theme) -> None:
        self._slide = slide
        self._unit = unit
        self._theme = theme

    def add_plots(self, figure: PlacedFrame, tells_numbers: bool) -> None:
        picture = Picture(figure.frame, figure.look)
        alt_text = picture.alt_text if tells_numbers else "; ".join(picture.headings)
        shape = self._add_vector(picture_svg(picture, alt_text).encode(), picture.image(), figure.box)
        _describe(shape, _("Plots"), alt_text)

    def add_movie(self, figure: PlacedFrame, scratch: Path, filming: Progress) -> None:
        """`scratch` is a free name, where the movie can be put together."""
        from gd_explorer.exporting.formats.mp4 import write_mp4

        frame = figure.frame
        timing = frame.movie
        assert timing
        opaque = replace(figure.look, theme=replace(figure.look.theme, transparent=False))
        poster = Picture(replace(frame, step=int(timing.steps[0])), opaque)
        write_mp4(frame, opaque, timing, scratch, filming)
        place = lengths(figure.box, self._unit)
        shape = self._slide.shapes.add_movie(str(scratch), *place, _png(poster.image()), mime_type="video/mp4")
        _describe(shape, _("Movie"), Picture(frame, opaque).alt_text)
        milliseconds = round(1000 * (timing.seconds + timing.hold))
        (on_a_click,) = self._slide.element.xpath("p:timing")
        on_next = parse_xml(_PLAY_ON_NEXT.format(shape=shape.shape_id, milliseconds=milliseconds))
        self._slide.element.replace(on_a_click, on_next)

    def add_cutting(self, cutting: Cutting, name: str, alt_text: str) -> None:
        """Something that is painted in points."""
        size = (cutting.box.size() * _FALLBACK_PIXELS).toSize().expandedTo(QSize(1, 1))

        def paint(painter: QPainter) -> None:
            cutting.paint_alone(painter, _FALLBACK_PIXELS)

        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            paint(painter)
        _describe(self._add_vector(svg_of(paint, size).encode(), image, cutting.box), name, alt_text)

    def add_image(self, path: Path, box: QRectF, alt_text: str) -> None:
        """The user's picture. A drawing is painted anew, so that the deck shows what the window does."""
        image = read_image(path)
        place = image.fitted(box)
        if image.pixels is None:
            self.add_cutting(Cutting(place, lambda painter: image.paint(painter, box)), _("Picture"), alt_text)
        else:
            shape = self._slide.shapes.add_picture(io.BytesIO(image.data), *lengths(place, self._unit))
            _describe(shape, _("Picture"), alt_text)

    def _add_vector(self, svg: bytes, fallback: QImage, box: QRectF) -> BaseShape:
        """A viewer that knows no SVG shows the fallback."""
        # The parts are named here, as python-pptx would search the whole deck for each free name.
        shapes = self._slide.shapes
        part = self._slide.part
        stem = f"/ppt/media/{Path(part.partname).stem}-{len(part.rels)}"
        pixels = png_bytes(_bled(fallback, self._theme.muted)) if fallback.hasAlphaChannel() else small_png(fallback)
        png = ImagePart(PackURI(f"{stem}.png"), CONTENT_TYPE.PNG, part.package, pixels)
        vector = Part(PackURI(f"{stem}.svg"), "image/svg+xml", part.package, svg)
        place = lengths(box, self._unit)
        picture = shapes._add_pic_from_image_part(png, part.relate_to(png, RELATIONSHIP_TYPE.IMAGE), *place)
        extension = _VECTOR.format(relation=part.relate_to(vector, RELATIONSHIP_TYPE.IMAGE))
        picture.xpath(".//a:blip")[0].append(parse_xml(extension))
        return shapes[-1]


def _describe(shape: BaseShape, name: str, alt_text: str) -> None:
    shape.name = name
    shape.element.xpath(".//p:cNvPr")[0].set("descr", xml_safe(alt_text))


def _bled(image: QImage, colour: str) -> QImage:
    """The image with a colour under its clear pixels, for viewers that shrink it and would smear black into it."""
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    pixels = np.frombuffer(image.bits(), np.uint32)
    pixels[pixels >> 24 == 0] = QColor(colour).rgb() & 0xFFFFFF
    return image


def _png(image: QImage) -> io.BytesIO:
    return io.BytesIO(png_bytes(image))
