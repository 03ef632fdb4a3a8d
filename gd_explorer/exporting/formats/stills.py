"""PNG and SVG. Qt writes into memory and Python writes the file, because Qt keeps quiet about a full disk."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from gd_explorer.exporting.picture import Picture

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def png_bytes(image: QImage) -> bytes:
    buffer = memory_file()
    image.save(buffer, "PNG", 70)  # type: ignore[call-overload]  # light compression: twice as quick
    return bytes(buffer.data().data())


def write_png(picture: Picture, path: Path) -> None:
    path.write_bytes(png_bytes(picture.image()))


class _SvgPainter(QPainter):
    def restore(self) -> None:
        """Qt's SVG engine would keep an inner clip when an outer one comes back."""
        super().restore()
        if self.hasClipping():
            self.setClipRect(self.clipBoundingRect())


def write_svg(picture: Picture, path: Path) -> None:
    path.write_text(picture_svg(picture, picture.alt_text), encoding="utf-8")


def picture_svg(picture: Picture, description: str) -> str:
    return svg_of(picture.paint, QSize(picture.look.width, picture.look.height), picture.frame.title, description)


def svg_of(paint: Callable[[QPainter], None], size: QSize, title: str = "", description: str = "") -> str:
    """The text of an SVG file of whatever is painted."""
    buffer = memory_file()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setResolution(96)
    generator.setTitle(title)
    generator.setDescription(description)
    with _SvgPainter(generator) as painter:
        paint(painter)
    text = xml_safe(bytes(buffer.data().data()).decode())
    in_pixels = f'<svg width="{size.width()}" height="{size.height()}"'
    text = re.sub(r'<svg width="\S+" height="\S+"', in_pixels, text, count=1)
    # SVG embeds no fonts, and a viewer that lacks ours would turn to a serif. Verdana has nearly its widths.
    return re.sub(r'( font-family="[^"]*)"', r'\1,Verdana,Arial,sans-serif"', text)


def memory_file() -> QBuffer:
    """A device that Qt can write to."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
