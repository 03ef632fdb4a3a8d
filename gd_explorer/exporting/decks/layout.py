"""Where everything on a slide goes, in points. The writers place what they find here and know no arrangement."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSizeF

from gd_explorer.exporting.decks.fitting import (
    GUTTER,
    Passage,
    PlacedWords,
    Setter,
    bottom_of,
    depth_of,
    in_one_column,
    in_rows,
    in_two_columns,
    largest_size,
    passages_of,
    passages_of_rows,
)
from gd_explorer.exporting.decks.master import HEIGHT, Medium, TextPlace
from gd_explorer.exporting.decks.slides import Arrangement, Slide, Wording, spreads
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look
from gd_explorer.figures.board import arrange
from gd_explorer.figures.catalog import figures_of
from gd_explorer.plotting.prose_column import BODY, SIZES
from gd_explorer.plotting.theme import TEXT
from gd_explorer.teaching.lectures.prose import line

FIGURE_SCALE = 14.05 / TEXT  # points for each of a figure's logical pixels, so that its ticks have 14 points

_LINE_SIZES = (20.0, 19.0, 18.0, 17.0)  # of a talk's words: the largest at which the fewest rows are broken
_READING_SIZES = (17.0, 16.0, 15.0, 14.0)
_COLUMN_SHARES = (0.26, 0.32, 0.38, 0.44)  # of the body's width, for words beside a figure
_MOST_FOR_WORDS = 0.45  # of the body's height, above a figure
_WIDEST_PANEL = 1.8  # its width over its height
_NARROWEST_PANEL = 0.95
_LEAST_NARROWED = 560  # points, which a key and a heading need
_ROOM_FOR_THREE = 820  # side by side
_ROOM_FOR_A_STACK = 440  # of two, which are flat in less
_LEAST_FOR_THREE = 646  # in which they keep type of full size side by side,
_LEAST_FOR_A_STACK = 342  # and in which a stack does
_THREE_IN_A_ROW = 2.62  # the shape from which a board sets them so
_KEY_ROW = 24  # the least that a key takes off the panels
_STOP_SIZE = 14
_BLEED = 12  # a figure's own margin, by which it may stand out of the body


@dataclass(frozen=True)
class PlacedFrame:
    frame: Frame
    look: Look  # with the pixels that fill the box
    box: QRectF


@dataclass(frozen=True)
class SlideLayout:
    title: PlacedWords | None = None
    words: Sequence[PlacedWords] = ()
    row_width: float = 0  # if the words are the pieces of a few rows, and not columns
    figure_box: QRectF | None = None  # for the frame or the image
    figure: PlacedFrame | None = None
    image: Path | None = None
    footer: str = ""
    stop: PlacedWords | None = None
    number: int | None = None
    choice_boxes: Sequence[QRectF] = ()  # of an open question, in order

    @property
    def columns(self) -> list[list[Passage]]:
        """The words as paragraphs, one under another in each column."""
        if self.row_width and self.words:
            return [passages_of_rows(self.words, self.row_width)]
        return [passages_of(each) for each in self.words]


def lay_out(slide: Slide, number: int | None, medium: Medium) -> SlideLayout:
    """The places of a slide's parts. `number` is the one that its footer may show."""
    if slide.arrangement == "figure" and not medium.editable:
        assert slide.frame
        box = QRectF(0, 0, medium.master.width, HEIGHT)
        return SlideLayout(figure_box=box, figure=PlacedFrame(slide.frame, medium.look, box))
    if slide.frame:
        solution = slide.frame.solution
        scene = solution.scene
        slide = replace(slide, panels=len(figures_of(solution)), spreads=spreads(scene), has_key=len(scene.runs) > 1)
    layout = _ARRANGEMENTS[slide.arrangement](slide, medium)
    figure = None
    if slide.frame and layout.figure_box:
        figure = _placed_frame(replace(slide.frame, title=""), layout.figure_box, medium)
    if slide.arrangement == "figure":  # it is made to be pasted into another talk
        number = None
    choices = _choice_boxes(layout.words, slide)
    return replace(layout, figure=figure, image=slide.image, footer=slide.footer, number=number, choice_boxes=choices)


def _choice_boxes(words: Sequence[PlacedWords], slide: Slide) -> list[QRectF]:
    if not slide.choices:
        return []
    return [passage.room for each in words for passage in passages_of(each) if passage.blocks[0] in slide.choices]


def _figure(slide: Slide, medium: Medium) -> SlideLayout:
    """A scene under its title. A size that is narrower than the slide, such as half of one, stays so."""
    room = medium.master.stage or medium.master.body.box
    box = _figure_box(_narrowed(room, medium.widest_scene - 2 * _BLEED), slide)
    return SlideLayout(_title(slide, medium.master.title), figure_box=box)


def _talk(slide: Slide, medium: Medium) -> SlideLayout:
    body = _body(slide, medium)
    wordings = [slide.words, *slide.wordings]
    room = QRectF(body.left(), body.top(), body.width(), _MOST_FOR_WORDS * body.height())
    size = min(_LINE_SIZES, key=lambda size: _rows_taken(wordings, room, size))
    size = largest_size(in_rows, wordings, room, min(size, medium.master.body.size))
    below = body.adjusted(0, depth_of(in_rows, wordings, room, size), 0, 0)
    return SlideLayout(
        _title(slide, medium.master.title),
        in_rows(slide.words, room, size),
        row_width=room.width(),
        figure_box=_figure_box(below, slide),
        stop=_stop(slide, medium),
    )


def _rows_taken(wordings: Sequence[Wording], room: QRectF, size: float) -> int:
    """The lines of all the wordings together."""
    return sum(_rows_of(wording, room.width(), size) for wording in wordings)


def _rows_of(wording: Wording, width: float, size: float) -> int:
    return round(depth_of(in_rows, [wording], QRectF(0, 0, width, 0), size) / (1.6 * size))


@dataclass(frozen=True)
class _Division:
    """One way to share the body between words and a figure."""

    setter: Setter
    words: QRectF
    size: float
    figure: QRectF


def _reading(slide: Slide, medium: Medium) -> SlideLayout:
    if not (slide.panels or slide.image):
        return _words(in_two_columns, 20, slide, medium)
    body = _body(slide, medium)
    wordings = [slide.words, *slide.wordings]

    def worth(division: _Division) -> float:
        return _useful_area(_figure_box(division.figure, slide), max(slide.panels, 1)) * math.pow(division.size, 1.5)

    best = max(_divisions(wordings, body), key=worth)
    return SlideLayout(
        _title(slide, medium.master.title),
        best.setter(slide.words, best.words, best.size),
        figure_box=_figure_box(best.figure, slide),
        stop=_stop(slide, medium),
    )


def _divisions(wordings: Sequence[Wording], body: QRectF) -> list[_Division]:
    """The words above the figure or beside it, with no more room than they need."""
    divisions = []
    for setter in (in_one_column, in_two_columns):
        for size in _READING_SIZES:
            depth = depth_of(setter, wordings, body, size)
            if depth <= _MOST_FOR_WORDS * body.height():
                divisions.append(_Division(setter, body, size, body.adjusted(0, depth + 4, 0, 0)))
    for share in _COLUMN_SHARES:
        column = QRectF(body.left(), body.top() + 8, share * body.width(), body.height() - 8)
        size = largest_size(in_one_column, wordings, column, _READING_SIZES[0])
        if size >= _READING_SIZES[-1] or share == _COLUMN_SHARES[-1]:
            divisions.append(_Division(in_one_column, column, size, body.adjusted(column.width() + GUTTER, 0, 0, 0)))
    return divisions


def _useful_area(box: QRectF, panels: int) -> float:
    """The area of the smallest panel, without what makes it a strip, and less if it is one all the same."""
    areas = []
    for cell in _cells(panels, box):
        width = min(cell.width(), _WIDEST_PANEL * cell.height())
        squatness = min(width / (_NARROWEST_PANEL * cell.height()), 1)
        areas.append(width * cell.height() * squatness**3)
    return min(areas)


def _words(setter: Setter, largest: float, slide: Slide, medium: Medium) -> SlideLayout:
    box = _body(slide, medium).adjusted(0, 12, 0, 0)
    size = largest_size(setter, [slide.words, *slide.wordings], box, min(largest, medium.master.body.size))
    return SlideLayout(_title(slide, medium.master.title), setter(slide.words, box, size))


def _opening(slide: Slide, medium: Medium) -> SlideLayout:
    place = medium.master.subtitle
    size = largest_size(in_one_column, [slide.words], place.box, place.size)
    return SlideLayout(_title(slide, medium.master.opening_title), in_one_column(slide.words, place.box, size))


_ARRANGEMENTS: dict[Arrangement, Callable[[Slide, Medium], SlideLayout]] = {
    "figure": _figure,
    "talk": _talk,
    "reading": _reading,
    "words": partial(_words, in_one_column, 24),
    "opening": _opening,
    "notes": partial(_words, in_one_column, BODY),
}


def _body(slide: Slide, medium: Medium) -> QRectF:
    """The room for the words and the figure, which on our own slides takes in that of a missing title."""
    master = medium.master
    box = QRectF(master.stage if master.stage and (slide.panels or slide.image) else master.body.box)
    if not (slide.title or slide.stop or medium.template):
        box.setTop(master.title.box.top())
    if slide.stop and box.intersects(master.stop):
        box.setBottom(master.stop.top())
    return box


def _title(slide: Slide, place: TextPlace) -> PlacedWords | None:
    """The title as large as fits, standing on the bottom of its place."""
    if not slide.title.strip():
        return None
    wording = ((line(slide.title, "title"),),)
    size = largest_size(in_one_column, [wording], place.box, place.size * BODY / SIZES["title"])
    words = in_one_column(wording, place.box, size)
    words[0].box.translate(0, place.box.bottom() - bottom_of(words, place.box))
    return words[0]


def _stop(slide: Slide, medium: Medium) -> PlacedWords | None:
    if not slide.stop:
        return None
    place = medium.master.stop
    (words,) = in_rows(((line(slide.stop, tone="muted"),),), medium.master.body.box, _STOP_SIZE)
    words.box.moveBottomRight(place.bottomRight())
    return words


def _figure_box(room: QRectF, slide: Slide) -> QRectF:
    """As much of the room as the panels can use without becoming strips. An image, which has none, takes it all."""
    if not slide.panels:
        return room.adjusted(0, 6, 0, -4)
    box = room.adjusted(-_BLEED, 0, _BLEED, 0)
    key = _KEY_ROW if slide.has_key else 0
    if slide.panels == 3 and _suits_a_row_of_three(box, key):
        box.setHeight(min(box.height(), box.width() / _THREE_IN_A_ROW + key))
        return box.translated(0, (room.height() - box.height()) / 3)
    cells = _cells(slide.panels, box)
    aspect = min(cell.width() / cell.height() for cell in cells)
    if slide.panels == 2 and cells[1].left() > 0 and aspect < _NARROWEST_PANEL:
        box.setHeight(box.height() * aspect / _NARROWEST_PANEL)
    if slide.spreads:
        return box
    return _narrowed(box, max(box.width() * _WIDEST_PANEL / aspect, _LEAST_NARROWED))


def _suits_a_row_of_three(box: QRectF, key: float) -> bool:
    """Whether a stack would be flat where a row is roomy, or would shrink its type where a row need not."""
    if box.width() >= _ROOM_FOR_THREE:
        return box.height() < _ROOM_FOR_A_STACK
    return box.width() >= _LEAST_FOR_THREE and box.height() < _LEAST_FOR_A_STACK + 2 * key  # it may take two rows


def _cells(panels: int, box: QRectF) -> list[QRect]:
    return arrange(panels, QRect(0, 0, round(box.width()), round(box.height())))


def _narrowed(box: QRectF, width: float) -> QRectF:
    spare = max(box.width() - width, 0) / 2
    return box.adjusted(spare, 0, -spare, 0)


def _placed_frame(frame: Frame, box: QRectF, medium: Medium) -> PlacedFrame:
    """The frame in a part of the slide, with type for the back row."""
    density = medium.pixels_per_point
    width = max(round(box.width() * density / 2) * 2, 2)  # even, as a movie's must be
    height = max(round(box.height() * density / 2) * 2, 2)
    look = replace(medium.look, width=width, height=height, fixed_zoom=density / 2, least_scale=FIGURE_SCALE * density)
    return PlacedFrame(frame, look, QRectF(box.topLeft(), QSizeF(width, height) / density))
