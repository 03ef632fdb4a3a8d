"""A laid-out slide on any painter: a PDF's page, a preview or the hall's screen."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from gd_explorer.exporting.decks.fitting import Passage, PlacedWords
from gd_explorer.exporting.decks.layout import SlideLayout, lay_out
from gd_explorer.exporting.decks.master import FOOTER_SIZE, Medium
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.plotting.image_file import read_image
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import Theme, font


@dataclass(frozen=True)
class Cutting:
    """A part of a slide, for a format that takes it as a picture."""

    box: QRectF
    paint: Callable[[QPainter], None]  # in points, at its place on the slide

    @classmethod
    def of_words(cls, passage: Passage, theme: Theme) -> "Cutting":
        def paint(painter: QPainter) -> None:
            for part in passage.parts:
                paint_words(painter, part, theme)

        return cls(passage.box.adjusted(-1, -1, 1, 1), paint)

    def paint_alone(self, painter: QPainter, pixels_per_point: float) -> None:
        """Paint it from the painter's corner."""
        painter.scale(pixels_per_point, pixels_per_point)
        painter.translate(-self.box.topLeft())
        self.paint(painter)


def slide_image(slide: Slide, look: Look, number: int | None = None) -> QImage:
    """The slide as pixels."""
    medium = Medium(look)
    return SlidePicture(lay_out(slide, number, medium), medium).image()


@dataclass(frozen=True)
class SlidePicture:
    layout: SlideLayout
    medium: Medium

    @property
    def look(self) -> Look:
        return self.medium.look

    def image(self, shrink: float = 1.0) -> QImage:
        """The slide as pixels. `shrink` makes a preview with the very same layout."""
        size = (QSize(self.look.width, self.look.height) * shrink).expandedTo(QSize(1, 1))
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.scale(shrink, shrink)
            paint_slide(painter, self.layout, self.medium)
        return image


def paint_slide(painter: QPainter, layout: SlideLayout, medium: Medium) -> None:
    """Paint in the pixels of the medium's look."""
    look = medium.look
    theme = look.theme
    if not theme.transparent:
        painter.fillRect(0, 0, look.width + 2, look.height + 2, theme.paper)  # a PDF page's size is rounded up
    if layout.figure:
        painter.save()
        painter.translate(layout.figure.box.topLeft() * medium.pixels_per_point)
        Picture(layout.figure.frame, layout.figure.look).paint(painter)
        painter.restore()

    painter.save()
    painter.scale(medium.pixels_per_point, medium.pixels_per_point)
    if layout.image and layout.figure_box:
        read_image(layout.image).paint(painter, layout.figure_box)
    for words in (layout.title, *layout.words, layout.stop):
        if words:
            paint_words(painter, words, theme)
    _paint_footer(painter, layout, medium)
    painter.restore()


def paint_words(painter: QPainter, words: PlacedWords, theme: Theme) -> None:
    """Paint in points."""
    painter.save()
    painter.translate(words.box.topLeft())
    painter.scale(words.zoom, words.zoom)
    words.column.paint(painter, theme)
    painter.restore()


def _paint_footer(painter: QPainter, layout: SlideLayout, medium: Medium) -> None:
    master = medium.master
    middle = Qt.AlignmentFlag.AlignVCenter
    painter.setPen(medium.look.theme.muted)
    painter.setFont(font(FOOTER_SIZE))
    painter.drawText(master.footer, middle, elided(layout.footer, master.footer.width(), FOOTER_SIZE))
    if layout.number:
        painter.drawText(master.number, middle | Qt.AlignmentFlag.AlignRight, str(layout.number))
