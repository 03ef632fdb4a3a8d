"""Where everything on a slide goes, in points. The writers place what they find here and know no arrangement."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF, Qt

from gd_explorer.exporting.decks.slides import Arrangement, Slide
from gd_explorer.exporting.fonts import require_characters
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look
from gd_explorer.plotting.prose_column import BODY, ProseColumn
from gd_explorer.plotting.text import wrapped

HEIGHT = 540
TITLE_LEADING = 1.2
FOOTER_SIZE = 11
# Where the slide master has its title: a band across the top, inset from the slide's edges.
BAND_HEIGHT = 61.2
BAND_INSET = 7.2

_MARGIN = 24
_NUMBER_WIDTH = 40
_WORDS_SHARE = 0.32  # of the slide's width, beside a figure
_SLACK = 0.12  # of each editable line is left free, so that a viewer's wider font does not run into the formula below


@dataclass(frozen=True)
class PlacedTitle:
    text: str
    size: int
    lines: tuple[str, ...]
    box: QRectF | None  # the lines stand on its bottom; None is the slide master's band, in an editable deck


@dataclass(frozen=True)
class PlacedWords:
    column: ProseColumn
    box: QRectF
    zoom: float  # points for each of the column's pixels


@dataclass(frozen=True)
class PlacedFrame:
    frame: Frame
    look: Look  # with the pixels that fill the box
    box: QRectF


@dataclass(frozen=True)
class PlacedFooter:
    text: str
    box: QRectF
    side: Qt.AlignmentFlag


@dataclass(frozen=True)
class SlideLayout:
    width: float
    title: PlacedTitle | None = None
    words: PlacedWords | None = None
    figure: PlacedFrame | None = None
    footers: tuple[PlacedFooter, ...] = ()


@dataclass(frozen=True)
class Medium:
    """What a deck is laid out for."""

    look: Look
    editable: bool  # the viewer sets the text anew, and each slide needs a title of its own

    @property
    def pixels_per_point(self) -> float:
        return self.look.height / HEIGHT

    @property
    def width(self) -> float:
        return self.look.width / self.pixels_per_point


def lay_out(slide: Slide, number: int | None, medium: Medium) -> SlideLayout:
    """The places of a slide's parts. `number` is the one that its footer may show."""
    return _ARRANGEMENTS[slide.arrangement](slide, number, medium)


def _figure(slide: Slide, number: int | None, medium: Medium) -> SlideLayout:
    frame = slide.frame
    look = medium.look
    assert frame
    if not medium.editable:
        return SlideLayout(medium.width, figure=PlacedFrame(frame, look, QRectF(0, 0, medium.width, HEIGHT)))

    # The slide has one of PowerPoint's two shapes, so that it can be pasted into a talk.
    is_four_to_three = look.width * 3 == look.height * 4
    width = HEIGHT * 4 / 3 if is_four_to_three else HEIGHT * 16 / 9
    title = _fitted_title(frame.headline, (28, 22, 18, 15, 12), width - 4 * BAND_INSET, BAND_HEIGHT - 2 * BAND_INSET)

    points_per_pixel = HEIGHT / (1080 * look.zoom)
    rows = int((HEIGHT - BAND_HEIGHT) / points_per_pixel) // 2 * 2  # even, as a movie's must be
    look = replace(look, height=min(look.height, rows), fixed_zoom=look.zoom)
    box = QRectF(0, 0, look.width * points_per_pixel, look.height * points_per_pixel)
    box.moveCenter(QRectF(0, BAND_HEIGHT, width, HEIGHT - BAND_HEIGHT).center())
    return SlideLayout(width, title, figure=PlacedFrame(replace(frame, title=""), look, box))


@dataclass(frozen=True)
class _Proportions:
    """The measures of a slide with words."""

    margin: float = _MARGIN
    title_top: float = 10
    title_height: float = 50
    largest_title: int = 28
    largest_words: int = 18


def _with_words(proportions: _Proportions, slide: Slide, number: int | None, medium: Medium) -> SlideLayout:
    texts = [slide.title, slide.footer, *(block.text for block in (*slide.words, *slide.notes))]
    require_characters("".join(texts))
    left = proportions.margin
    inner_width = medium.width - 2 * left

    title = None
    top = _MARGIN / 2
    if slide.title:
        box = QRectF(left, proportions.title_top, inner_width, proportions.title_height)
        sizes = tuple(range(proportions.largest_title, 7, -2))
        title = replace(_fitted_title(slide.title, sizes, box.width(), box.height()), box=box)
        top = box.bottom() + 6

    footer_box = QRectF(left, HEIGHT - 26, inner_width, 18)
    words_box = QRectF(left, top + 6, inner_width, footer_box.top() - top - 12)
    figure = None
    if slide.frame:
        figure_left = _MARGIN / 2
        if slide.words:
            words_box.setRight(_WORDS_SHARE * medium.width)
            figure_left = words_box.right() + 10
        box = QRectF(figure_left, top, medium.width - figure_left - 6, footer_box.top() - top)
        figure = _placed_frame(slide.frame, box, medium)

    words = _fitted_words(slide, words_box, proportions.largest_words, medium)
    return SlideLayout(medium.width, title, words, figure, _footers(slide.footer, number, footer_box))


_ARRANGEMENTS: dict[Arrangement, Callable[[Slide, int | None, Medium], SlideLayout]] = {
    "figure": _figure,
    "reading": partial(_with_words, _Proportions()),
    "opening": partial(_with_words, _Proportions(3 * _MARGIN, title_top=150, title_height=130, largest_title=40)),
    "notes": partial(_with_words, _Proportions(largest_words=BODY)),
}


def _fitted_title(title: str, sizes: tuple[int, ...], width: float, height: float) -> PlacedTitle:
    """The title at the first of the sizes that fits, or else at the last."""
    text = " ".join(title.split())
    for size in sizes:
        lines = wrapped(text, width, size, bold=True)
        if TITLE_LEADING * size * len(lines) <= height:
            break
    return PlacedTitle(text, size, lines, box=None)


def _fitted_words(slide: Slide, box: QRectF, largest: int, medium: Medium) -> PlacedWords:
    """The words as large as fits. Nothing is ever cut off."""
    width = (1 - _SLACK) * box.width() if medium.editable else box.width()
    zoom = largest / BODY
    for blocks in (slide.fullest, slide.words):
        column = ProseColumn(blocks, width / zoom)
        while column.height * zoom > box.height():
            zoom *= 0.95
            column = ProseColumn(blocks, width / zoom)
    return PlacedWords(column, box, zoom)


def _placed_frame(frame: Frame, box: QRectF, medium: Medium) -> PlacedFrame:
    """The frame in a part of the slide, with type as large as if it had the whole."""
    density = medium.pixels_per_point
    width = round(box.width() * density)
    height = round(box.height() * density)
    return PlacedFrame(frame, replace(medium.look, width=width, height=height, fixed_zoom=density / 2), box)


def _footers(text: str, number: int | None, box: QRectF) -> tuple[PlacedFooter, ...]:
    footers = []
    if text:
        footers.append(PlacedFooter(text, box.adjusted(0, 0, -_NUMBER_WIDTH, 0), Qt.AlignmentFlag.AlignLeft))
    if number:
        corner = box.adjusted(box.width() - _NUMBER_WIDTH, 0, 0, 0)
        footers.append(PlacedFooter(str(number), corner, Qt.AlignmentFlag.AlignRight))
    return tuple(footers)
