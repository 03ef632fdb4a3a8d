"""PNG, SVG and PDF. Qt writes into memory and Python writes the file, because Qt keeps quiet about a full disk."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gd_explorer.exporting.pages import Page
from gd_explorer.exporting.slide import Look, Slide
from gd_explorer.plotting.qt import start_qt

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def png_bytes(image: QImage) -> bytes:
    buffer = _buffer()
    image.save(buffer, "PNG", 70)  # type: ignore[call-overload]  # light compression: twice as quick
    return bytes(buffer.data().data())


def write_png(page: Page, path: Path, look: Look) -> None:
    path.write_bytes(png_bytes(Slide(page, look).image()))


class _SvgPainter(QPainter):
    def restore(self) -> None:
        """Qt's SVG engine would keep an inner clip when an outer one comes back."""
        super().restore()
        if self.hasClipping():
            self.setClipRect(self.clipBoundingRect())


def write_svg(page: Page, path: Path, look: Look) -> None:
    slide, buffer = Slide(page, look), _buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(look.width, look.height))
    generator.setViewBox(QRect(0, 0, look.width, look.height))
    generator.setResolution(96)
    generator.setTitle(page.title)
    generator.setDescription(slide.alt_text)
    with _SvgPainter(generator) as painter:
        slide.paint(painter)
    text = xml_safe(bytes(buffer.data().data()).decode())
    text = re.sub(r'<svg width="\S+" height="\S+"', f'<svg width="{look.width}" height="{look.height}"', text, count=1)
    # SVG embeds no fonts, and a viewer that lacks ours would turn to a serif.
    path.write_text(re.sub(r'( font-family="[^"]*)"', r'\1,Arial,sans-serif"', text), encoding="utf-8")


def write_pdf(pages: Iterable[Page], path: Path, look: Look, title: str = "") -> None:
    with pdf_pages(path, look, title) as new_page:
        for page in pages:
            Slide(page, look).paint(new_page())


@contextmanager
def pdf_pages(path: Path, look: Look, title: str) -> Iterator[Callable[[], QPainter]]:
    """Yields a function that begins a page and returns its painter."""
    start_qt(window=False)
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("gd-explorer")
    writer.setResolution(144)  # 1080p is then as large as a PowerPoint slide
    points = QSizeF(math.ceil(look.width / 2), math.ceil(look.height / 2))
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    begun = count()

    def new_page() -> QPainter:
        if next(begun):
            writer.newPage()
        return painter

    with QPainter(writer) as painter:
        yield new_page
    path.write_bytes(buffer.data().data())


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
