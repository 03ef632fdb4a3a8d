"""One page laid out at one size: its title, its board of panels and its caption."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gd_explorer.base.progress import unwatched
from gd_explorer.exporting import captions
from gd_explorer.exporting.fonts import require_glyphs
from gd_explorer.exporting.options import SIZES, Options
from gd_explorer.exporting.pages import Page
from gd_explorer.figures.board import Board, Films, largest_scale
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.qt import start_qt
from gd_explorer.plotting.text import LINE, wrapped
from gd_explorer.plotting.theme import TEXT, THEMES, TITLE, Theme

Studies = Callable[[Study], Any]

_SCALE_OF_ONE, _SCALE_OF_SEVERAL = 2.5, 1.9  # at 1080p: text of 30 and 23 pixels, paths of 5.5 and 4.2
_LEAST_PANEL = 230, 150  # logical pixels; everything shrinks rather than squeeze a panel below this
_MARGIN, _INDENT = 5, 10  # the indent is a panel's own, so that the title lines up with the headings
_TITLE_SIZES = (22, 18, TITLE + 1)


def _each_study_once() -> Studies:
    return lru_cache(12)(lambda study: study.run(unwatched))


@dataclass(frozen=True)
class Look:
    """What all the pages of one export share."""

    width: int
    height: int
    theme: Theme
    studies: Studies = field(default_factory=_each_study_once)
    fixed_zoom: float = 0.0  # for a picture that fills only a part of its slide

    @classmethod
    def of(cls, options: Options) -> "Look":
        return cls(*options.pixels, THEMES[options.theme])

    @property
    def zoom(self) -> float:
        """Pixels here for each of a 1080p slide, if this is shown as large as the slide allows."""
        return self.fixed_zoom or max(self.width / SIZES["1080p"][0], self.height / SIZES["1080p"][1])


class Slide:
    def __init__(self, page: Page, look: Look) -> None:
        start_qt(window=False)
        require_glyphs(page)
        self.page, self.look = page, look
        scale = look.zoom * (_SCALE_OF_ONE if len(figures_of(page.solution)) == 1 else _SCALE_OF_SEVERAL)
        while (room := self._lay_out(scale)) < 1:
            scale *= min(max(room, 0.7), 0.97)
        self._panels = [place.panel for place in self.board.places.values() if place.panel]
        for figure in (panel.figure for panel in self._panels if page.hidden_layers):
            shown = tuple(layer for layer in figure.view.layers if layer not in page.hidden_layers)
            figure.view = replace(figure.view, layers=shown)
            figure.result = figure.result if figure.study() else None

    def _lay_out(self, scale: float) -> float:
        """Returns the tightest panel's size over the least that a panel needs."""
        page, look = self.page, self.look
        width, title = look.width / scale - 2 * (_MARGIN + _INDENT), " ".join(page.title.split())
        fitting = (size for size in _TITLE_SIZES if len(wrapped(title, width, size, True)) <= 1)
        self._title_size = next(fitting, _TITLE_SIZES[-1])
        self._title = wrapped(title, width, self._title_size, True)
        self._caption = wrapped(" ".join(page.caption.splitlines()), width)
        top = _MARGIN + (1.3 * self._title_size * len(self._title) + 10 if self._title else 0)
        bottom = _MARGIN + (LINE * len(self._caption) + 6 if self._caption else 0)
        side = round(_MARGIN * scale)
        rect = QRect(0, 0, look.width, look.height).adjusted(side, round(top * scale), -side, -round(bottom * scale))
        self.board = Board(page.solution, rect, look.theme, scale, studies=look.studies)
        cells = [place.rect for place in self.board.places.values()]
        return largest_scale(cells, _LEAST_PANEL) / scale

    @property
    def alt_text(self) -> str:
        headings = (panel.figure.heading() for panel in self._panels)
        return captions.alt_text(self.page.solution, self.page.step, headings)

    def paint(self, painter: QPainter) -> None:
        self.paint_surround(painter)
        self.board.paint(painter, self.page.step)

    def paint_surround(self, painter: QPainter) -> None:
        """The paper, the title and the caption."""
        look, theme = self.look, self.look.theme
        if not theme.transparent:
            painter.fillRect(QRect(0, 0, look.width + 1, look.height + 1), theme.paper)  # a PDF page rounds up
        canvas = Canvas(QRectF(), None, theme, on_screen=False)
        canvas.painter = painter
        with self.board.inside(painter, QRect()):
            for index, line in enumerate(self._title):
                at = (_MARGIN + _INDENT, _MARGIN + 7 + 1.3 * self._title_size * index)
                canvas.text(line, at, theme.ink, (0, 0), self._title_size, bold=True)
            for index, line in enumerate(self._caption, -len(self._caption)):
                at = (_MARGIN + _INDENT, look.height / self.board.scale - _MARGIN - 5 + LINE * index)
                canvas.text(line, at, theme.muted, (0, 0), TEXT)

    def image(self, shrink: float = 1.0) -> QImage:
        """`shrink` makes a preview with the very same layout."""
        image = self._blank(shrink)
        with QPainter(image) as painter:
            painter.scale(shrink, shrink)
            self.paint(painter)
        dots_per_metre = round(144 * self.look.zoom / 0.0254)  # so that it lands on a slide at the right size
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        return image

    def camera(self) -> Callable[[int], QImage]:
        """Takes the frames of a movie, drawing only what moves. Each is painted over the one before."""
        image, films = self._blank(1.0), Films()
        with QPainter(image) as painter:
            self.paint_surround(painter)
            self.board.paint_key(painter)

        @lru_cache(1)  # a slow pace stays on a step for several frames
        def frame(step: int) -> QImage:
            with QPainter(image) as painter:
                for name in self.board.places:
                    self.board.paint_panel(painter, name, step, films)
            return image

        return frame

    def _blank(self, shrink: float) -> QImage:
        kind = QImage.Format.Format_ARGB32_Premultiplied if self.look.theme.transparent else QImage.Format.Format_RGB32
        image = QImage(max(round(self.look.width * shrink), 1), max(round(self.look.height * shrink), 1), kind)
        image.fill(Qt.GlobalColor.transparent)
        return image
