"""Words fitted into boxes, in points: as large as there is room for, and never cut off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from PySide6.QtCore import QRectF

from gd_explorer.exporting.decks.slides import Wording
from gd_explorer.plotting.prose_column import BODY, LEADING, SIZES, Paragraph, ProseColumn, SetFormula, SetText
from gd_explorer.teaching.lectures.prose import ProseBlock

GUTTER = 24  # between columns
_STOPS = tuple(".?!:;。？！：；")
_ROW_GAP = 4
_UNBOUNDED = 100_000


@dataclass(frozen=True)
class PlacedWords:
    column: ProseColumn
    box: QRectF
    zoom: float  # points for each of the column's pixels


@dataclass(frozen=True)
class Passage:
    """A paragraph for a format that sets text anew: one block of a column, or a row of blocks."""

    parts: tuple[PlacedWords, ...]  # each of one block
    room: QRectF  # as wide as its lines may be

    @property
    def blocks(self) -> list[Paragraph]:
        return [part.column.pieces[0].block for part in self.parts]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def box(self) -> QRectF:
        """What its ink takes."""
        last = self.parts[-1]
        (piece,) = last.column.pieces
        right = last.box.left() + last.zoom * _right_edge(piece)
        return QRectF(self.room.left(), self.room.top(), right - self.room.left(), self.room.height())

    @property
    def size(self) -> float:
        """The size of its type."""
        return self.parts[0].zoom * (SIZES["title"] if self.blocks[0].kind == "title" else BODY)

    @property
    def indent(self) -> float:
        """Of its lines, where a marker hangs before them."""
        first = self.parts[0]
        hangs = len(self.parts) == 1 and self.blocks[0].marker
        return first.zoom * first.column.pieces[0].indent if hangs else 0


def passages_of(words: PlacedWords) -> list[Passage]:
    """A passage for each block of a column."""
    passages = []
    for piece in words.column.pieces:
        box = words.box.adjusted(0, words.zoom * piece.top, 0, 0)
        box.setHeight(words.zoom * piece.height)
        alone = PlacedWords(ProseColumn([piece.block], words.column.width), box, words.zoom)
        passages.append(Passage((alone,), box))
    return passages


def passages_of_rows(words: Sequence[PlacedWords], width: float) -> list[Passage]:
    """A passage for each row of what `in_rows` has set in that width."""
    passages = []
    for _middle, group in groupby(words, lambda each: round(each.box.center().y(), 3)):
        row = tuple(group)
        tallest = max((each.box for each in row), key=QRectF.height)
        passages.append(Passage(row, QRectF(row[0].box.left(), tallest.top(), width, tallest.height())))
    return passages


# Sets words from the top of a box, in type of a size. They may run over its bottom.
Setter = Callable[[Wording, QRectF, float], list[PlacedWords]]


def bottom_of(words: Sequence[PlacedWords], box: QRectF) -> float:
    """Where words end that were set in the box."""
    return max((each.box.bottom() for each in words), default=box.top())


def depth_of(setter: Setter, wordings: Sequence[Wording], box: QRectF, size: float) -> float:
    """The height that the longest of the wordings takes."""
    return max(_depth(setter, wording, box.width(), size) for wording in wordings)


@lru_cache(256)  # every stop of a page asks about the same wordings
def _depth(setter: Setter, wording: Wording, width: float, size: float) -> float:
    box = QRectF(0, 0, width, 0)
    return bottom_of(setter(wording, box, size), box)


def largest_size(setter: Setter, wordings: Sequence[Wording], box: QRectF, size: float) -> float:
    """The size, at most the given one, at which every wording fits the box."""
    while depth_of(setter, wordings, box, size) > box.height() and size > 0.5:
        size *= 0.95
    return size


def placed(blocks: Sequence[ProseBlock], box: QRectF, size: float) -> PlacedWords:
    """The blocks one under another, from the top of the box."""
    zoom = size / BODY
    column = ProseColumn(blocks, box.width() / zoom)
    return PlacedWords(column, QRectF(box.left(), box.top(), box.width(), column.height * zoom), zoom)


def in_one_column(wording: Wording, box: QRectF, size: float) -> list[PlacedWords]:
    blocks = [block for group in wording for block in group]
    return [placed(blocks, box, size)] if blocks else []


def in_two_columns(wording: Wording, box: QRectF, size: float) -> list[PlacedWords]:
    """The first group on the left, and the rest on the right."""
    width = (box.width() - GUTTER) / 2
    left = QRectF(box.left(), box.top(), width, box.height())
    right = left.translated(width + GUTTER, 0)
    return [*in_one_column(wording[:1], left, size), *in_one_column(wording[1:], right, size)]


def in_rows(wording: Wording, box: QRectF, size: float) -> list[PlacedWords]:
    """Each group's blocks side by side, going on below when a row is full. Formulas that find no room are left out."""
    words = []
    top = box.top()
    for group in wording:
        for row in _broken(group, box.width(), size):
            set_blocks = [placed([block], QRectF(box.left() + left, top, width, 0), size) for block, left, width in row]
            height = max(size * LEADING, *(each.box.height() for each in set_blocks))
            for each in set_blocks:
                each.box.translate(0, (height - each.box.height()) / 2)
            words += set_blocks
            top += height + _ROW_GAP
    return words


def _broken(group: Sequence[ProseBlock], room: float, size: float) -> list[list[tuple[ProseBlock, float, float]]]:
    """The blocks in rows, each with its left edge and its width."""
    rows: list[list[tuple[ProseBlock, float, float]]] = [[]]
    left = 0.0
    for block in group:
        width = min(_natural_width(block) * size / BODY, room)
        if rows[-1]:
            follows_formula = rows[-1][-1][0].kind == "formula"
            gap = size * (0.3 if _leads_on(rows[-1][-1][0]) and not block.marker else 1.4)
            if left + gap + width <= room:
                left += gap
            elif block.kind == "formula" and follows_formula:
                continue
            else:
                rows.append([])
                left = 0.0
        rows[-1].append((block, left, width))
        left += width
    return rows


def _leads_on(block: ProseBlock) -> bool:
    """Whether words may follow after a mere space. They would run on from a line that has no stop."""
    return block.kind == "label" or (block.kind != "formula" and block.text.rstrip().endswith(_STOPS))


@lru_cache(256)
def _natural_width(block: ProseBlock) -> float:
    """The width of the block on one line, with a little to spare."""
    (piece,) = ProseColumn([block], _UNBOUNDED).pieces
    if isinstance(piece, SetFormula):
        return piece.shape.width * piece.scale + 3
    return _right_edge(piece) + 3


def _right_edge(piece: SetText | SetFormula) -> float:
    if isinstance(piece, SetFormula):
        return piece.indent + piece.shape.width * piece.scale
    lines = map(piece.layout.lineAt, range(piece.layout.lineCount()))
    return piece.indent + max(line.naturalTextWidth() for line in lines)
