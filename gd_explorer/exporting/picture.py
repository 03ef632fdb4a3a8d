"""One frame drawn at one size: its title, its board of panels and its caption."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec.structs import replace
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gd_explorer.base.progress import unwatched
from gd_explorer.exporting import captions
from gd_explorer.exporting.fonts import require_glyphs
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.options import SIZES, ExportOptions
from gd_explorer.figures.board import Board, LayerCaches, largest_scale
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study
from gd_explorer.figures.framing.titles import heading_of
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.text import LINE, wrapped
from gd_explorer.plotting.theme import TEXT, THEMES, TITLE, Theme

StudyResults = Callable[[Study], object]

_SCALE_OF_ONE = 2.5  # at 1080p: text of 30 pixels, paths of 5.5
_SCALE_OF_SEVERAL = 1.9  # text of 23 pixels, paths of 4.2
_LEAST_PANEL = (230, 150)  # logical pixels; everything shrinks rather than squeeze a panel below this
_LEAST_ON_A_SLIDE = (180, 140)  # where the back row needs large type more than roomy plots
_MARGIN = 5
_LEFT = _MARGIN + 10  # with a panel's own indent, so that the title lines up with the headings
_TITLE_SIZES = (22, 18, TITLE + 1)
_TITLE_LEADING = 1.3


def _each_study_once() -> StudyResults:
    return lru_cache(12)(lambda study: study.run(unwatched))


@dataclass(frozen=True)
class Look:
    """The size in pixels and the colours that all the pictures of one export share."""

    width: int
    height: int
    theme: Theme
    studies: StudyResults = field(default_factory=_each_study_once)
    fixed_zoom: float = 0.0  # for a picture that fills only a part of its slide
    least_scale: float = 0.0  # pixels for each logical one, unless the panels would then be too small

    @classmethod
    def of(cls, options: ExportOptions) -> "Look":
        width, height = options.pixels
        return cls(width, height, THEMES[options.theme])

    @property
    def zoom(self) -> float:
        """Pixels here for each of a 1080p slide, if this is shown as large as the slide allows."""
        slide_width, slide_height = SIZES["1080p"]
        return self.fixed_zoom or max(self.width / slide_width, self.height / slide_height)


class Picture:
    """A frame that is laid out, ready to be painted as pixels or as vectors."""

    def __init__(self, frame: Frame, look: Look) -> None:
        require_glyphs(frame)
        self.frame = frame
        self.look = look
        alone = len(figures_of(frame.solution)) == 1
        scale = max(look.zoom * (_SCALE_OF_ONE if alone else _SCALE_OF_SEVERAL), look.least_scale)
        room = self._lay_out(scale)
        while room < 1:
            scale *= min(max(room, 0.7), 0.97)
            room = self._lay_out(scale)
        self._figures = [panel.figure for panel in self.board.panels.values()]
        if frame.hidden_layers:
            self._hide_layers()

    def _lay_out(self, scale: float) -> float:
        """Place everything at this scale. Returns the tightest panel's size over the least that a panel needs."""
        look = self.look
        width = look.width / scale - 2 * _LEFT
        title = " ".join(self.frame.title.split())
        on_one_line = (size for size in _TITLE_SIZES if len(wrapped(title, width, size, bold=True)) <= 1)
        self._title_size = next(on_one_line, _TITLE_SIZES[-1])
        self._title = wrapped(title, width, self._title_size, bold=True)
        self._caption = wrapped(" ".join(self.frame.caption.splitlines()), width)

        top = _MARGIN + (_TITLE_LEADING * self._title_size * len(self._title) + 10 if self._title else 0)
        bottom = _MARGIN + (LINE * len(self._caption) + 6 if self._caption else 0)
        side = round(_MARGIN * scale)
        rect = QRect(0, 0, look.width, look.height).adjusted(side, round(top * scale), -side, -round(bottom * scale))
        self.board = Board(self.frame.solution, rect, look.theme, scale, studies=look.studies)
        cells = [place.rect for place in self.board.places.values()]
        return largest_scale(cells, _LEAST_ON_A_SLIDE if look.least_scale else _LEAST_PANEL) / scale

    def _hide_layers(self) -> None:
        for figure in self._figures:
            shown = tuple(layer for layer in figure.view.layers if layer not in self.frame.hidden_layers)
            figure.view = replace(figure.view, layers=shown)
            if not figure.study():  # it was a hidden layer's
                figure.result = None

    @property
    def headings(self) -> list[str]:
        return [heading_of(figure) or figure.heading() for figure in self._figures]

    @property
    def alt_text(self) -> str:
        return captions.alt_text(self.frame.solution, self.frame.step, self.headings)

    def paint(self, painter: QPainter) -> None:
        self._paint_surround(painter)
        self.board.follow(self.frame.framed_step)
        self.board.paint(painter, self.frame.step)

    def _paint_surround(self, painter: QPainter) -> None:
        """Paint the paper, the title and the caption."""
        look = self.look
        theme = look.theme
        if not theme.transparent:
            painter.fillRect(QRect(0, 0, look.width + 1, look.height + 1), theme.paper)  # a PDF page rounds up
        canvas = Canvas(QRectF(), None, theme, on_screen=False)
        canvas.device = Device(painter)
        caption_top = look.height / self.board.scale - _MARGIN - 5 - LINE * len(self._caption)
        with self.board.inside(painter, QRect()):
            for index, line in enumerate(self._title):
                top = _MARGIN + 7 + _TITLE_LEADING * self._title_size * index
                canvas.text(line, (_LEFT, top), theme.ink, (0, 0), self._title_size, bold=True)
            for index, line in enumerate(self._caption):
                canvas.text(line, (_LEFT, caption_top + LINE * index), theme.muted, (0, 0), TEXT)

    def image(self, shrink: float = 1.0) -> QImage:
        """The picture as pixels. `shrink` makes a preview with the very same layout."""
        image = self._blank(shrink)
        with QPainter(image) as painter:
            painter.scale(shrink, shrink)
            self.paint(painter)
        dots_per_metre = round(144 * self.look.zoom / 0.0254)  # so that it lands on a slide at the right size
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        return image

    def camera(self) -> Callable[[float], QImage]:
        """A function from a moment to its image, for a movie. It draws only what moves, over the image before."""
        image = self._blank(1.0)
        caches: LayerCaches = {}
        with QPainter(image) as painter:
            self._paint_surround(painter)
            self.board.paint_key(painter)

        @lru_cache(1)  # a slow pace stays on a step for several frames
        def image_at(moment: float) -> QImage:
            self.board.follow(moment)
            with QPainter(image) as painter:
                for name in self.board.places:
                    self.board.paint_panel(painter, name, int(moment), caches)
            return image

        return image_at

    def _blank(self, shrink: float) -> QImage:
        kind = QImage.Format.Format_ARGB32_Premultiplied if self.look.theme.transparent else QImage.Format.Format_RGB32
        image = QImage(max(round(self.look.width * shrink), 1), max(round(self.look.height * shrink), 1), kind)
        image.fill(Qt.GlobalColor.transparent)
        return image
