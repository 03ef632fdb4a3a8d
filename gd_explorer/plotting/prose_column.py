"""Blocks of prose and formulas, set in a column. Sizes are logical pixels."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, cast

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QTextLayout, QTextOption

from gd_explorer.base.errors import InputError
from gd_explorer.base.inline_maths import math_pieces
from gd_explorer.plotting import formula
from gd_explorer.plotting.theme import TEXT, Theme, font, text_width

BODY = 14
SIZES = {"text": BODY, "title": 19, "label": TEXT}
LEADING = 1.42
_FORMULA_SCALE = 1.1
_INLINE_SCALE = 1.1  # the letters of maths are smaller than the text's at the same size
_ROOM = "\u00a0"  # stands in the text for a piece of maths, and is stretched to its width
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_CHINESE_WORDS = re.compile(rf"\\text\{{([^{{}}]*{_CHINESE.pattern}[^{{}}]*)\}}")  # in LaTeX


class Paragraph(Protocol):
    """A paragraph, a heading or a formula."""

    @property
    def spans(self) -> tuple[str, ...]:
        """Plain and bold by turns, with any maths between dollar signs."""

    @property
    def text(self) -> str:
        """The spans together; LaTeX for a formula."""

    @property
    def kind(self) -> str:
        """A key of SIZES, or "formula"."""

    @property
    def tone(self) -> str:
        """A name that `colour_of` knows."""

    @property
    def marker(self) -> str:
        """What hangs to the left, as a bullet does."""


@dataclass(frozen=True)
class _Unparsed:
    """A formula that cannot be typeset, to be shown as typed."""

    text: str
    kind: str = "text"
    tone: str = "wrong"
    marker: str = ""

    @property
    def spans(self) -> tuple[str, ...]:
        return (self.text,)


def colour_of(tone: str, theme: Theme) -> str:
    tones = {"ink": theme.ink, "muted": theme.muted, "accent": theme.run(1), "right": theme.truth, "wrong": theme.alarm}
    return tones[tone]


@dataclass(frozen=True)
class _InlineMaths:
    position: int  # in the text, as Qt counts
    shape: formula.Formula
    scale: float


@dataclass(frozen=True)
class SetText:
    block: Paragraph
    top: float
    height: float
    indent: float
    layout: QTextLayout
    maths: Sequence[_InlineMaths] = ()

    def paint(self, painter: QPainter, colour: str) -> None:
        painter.setPen(QColor(colour))
        self.layout.draw(painter, QPointF(self.indent, self.top))
        for maths in self.maths:
            line = self.layout.lineForTextPosition(maths.position)
            left, _position = cast("tuple[float, int]", line.cursorToX(maths.position))
            baseline = self.top + line.y() + line.ascent()
            maths.shape.draw(painter, self.indent + left, baseline, colour, maths.scale)
        if self.block.marker:
            first = self.layout.lineAt(0)
            painter.setFont(font(BODY, bold=True))
            painter.drawText(QPointF(0, self.top + first.y() + first.ascent()), self.block.marker)


@dataclass(frozen=True)
class SetFormula:
    block: Paragraph
    top: float
    height: float
    indent: float
    shape: formula.Formula
    scale: float

    def paint(self, painter: QPainter, colour: str) -> None:
        self.shape.draw(painter, self.indent, self.top + self.shape.ascent * self.scale, colour, self.scale)


class ProseColumn:
    """Blocks set one under another in a given width."""

    def __init__(self, blocks: Sequence[Paragraph], width: float) -> None:
        self.width = width
        self.height = 0.0
        self.pieces: list[SetText | SetFormula] = []
        for before, block in zip((None, *blocks), blocks, strict=False):
            top = self.height + (gap_between(before, block) if before else 0)
            piece = _set_formula(block, top, width) if block.kind == "formula" else _set_text(block, top, width)
            self.pieces.append(piece)
            self.height = top + piece.height

    def paint(self, painter: QPainter, theme: Theme) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for piece in self.pieces:
            piece.paint(painter, colour_of(piece.block.tone, theme))


def gap_between(before: Paragraph, block: Paragraph) -> float:
    if block.kind == "label":
        return 16
    if "formula" in (before.kind, block.kind):
        return 12
    return 3 if before.kind == "label" or (before.marker and block.marker) else 8


def typeset_with_words(latex: str, inline: bool = False) -> formula.Formula:
    """The math font has no Chinese, so such words are set in the text's font, between the pieces of math."""
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    left = 0.0
    for index, piece in enumerate(_CHINESE_WORDS.split(latex)):
        if index % 2:
            outline.addText(left, 0, font(BODY - 1), piece)
            left += text_width(piece, BODY - 1) + 3
        elif _CHINESE.search(piece):
            raise ValueError(piece)
        elif piece.strip():
            shape = formula.typeset(_in_text_style(piece) if inline else piece)
            outline.addPath(shape.outline.translated(left, 0))
            left += shape.width + 4
    return formula.Formula.around(outline)


def typeset_ahead(block: Paragraph) -> None:
    """Typeset its maths, perhaps on another thread, so that setting it will be quick."""
    if block.kind == "formula":
        with suppress(Exception):  # which is shown when it is set
            typeset_with_words(block.text)
    else:
        for span in block.spans:
            list(_with_maths_typeset(span))


def _in_text_style(latex: str) -> str:
    """The formula with small fractions, and with limits beside their signs, so that it fits in a line."""
    return r"\textstyle " + re.sub(r"(\\(?:sum|prod|lim|max|min))\s*(?=[_^])", r"\1\\nolimits", latex)


def _set_formula(block: Paragraph, top: float, width: float) -> SetText | SetFormula:
    try:
        shape = typeset_with_words(block.text)
    except InputError as error:
        return _set_text(_Unparsed(f"{block.text}\u2028{error}"), top, width)
    except Exception:  # the typesetter has no error of its own; what it cannot parse is shown as typed
        return _set_text(_Unparsed(block.text), top, width)
    scale = min(_FORMULA_SCALE, (width - 2) / max(shape.width, 1))
    return SetFormula(block, top, shape.height * scale, (width - shape.width * scale) / 2, shape, scale)


def _set_text(block: Paragraph, top: float, width: float) -> SetText:
    size = SIZES[block.kind]
    pitch = size * LEADING
    indent = 0.0
    if block.marker:
        least = 13 if block.marker == "•" else 20
        indent = max(text_width(block.marker, BODY, bold=True) + 6, least)
    text, formats, maths = _marked_up(block, size, width - indent)
    layout = QTextLayout(text, font(size, bold=block.kind != "text"))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.beginLayout()
    height = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width - indent)
        within = [each for each in maths if 0 <= each.position - line.textStart() < line.textLength()]
        above = max([1.06 * size, *(each.shape.ascent * each.scale + 1 for each in within)])
        below = max([pitch - 1.06 * size, *(each.shape.descent * each.scale for each in within)])
        # By the baseline, because a line with Chinese in it is taller.
        line.setPosition(QPointF(0, height + above - line.ascent()))
        height += above + below
    layout.endLayout()
    return SetText(block, top, height, indent, layout, maths)


def _marked_up(
    block: Paragraph, size: int, width: float
) -> tuple[str, list[QTextLayout.FormatRange], list[_InlineMaths]]:
    """The block's characters, their formats, and the maths for which they leave room."""
    text = ""
    formats = []
    maths = []
    for index, span in enumerate(block.spans):
        is_bold = index % 2 == 1
        for piece, shape in _with_maths_typeset(span):
            part = QTextLayout.FormatRange()
            part.start = _qt_length(text)
            part.length = _qt_length(piece)
            if is_bold:
                part.format.setFontWeight(QFont.Weight.DemiBold)
            if shape:
                scale = min(_INLINE_SCALE * size / formula.SIZE, (width - 2) / max(shape.width, 1))
                room = text_width(_ROOM, size, bold=is_bold or block.kind != "text")
                part.format.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                part.format.setFontLetterSpacing(shape.width * scale + 1 - room)
                maths.append(_InlineMaths(part.start, shape, scale))
            if is_bold or shape:
                formats.append(part)
            text += piece
    return text, formats, maths


def _with_maths_typeset(span: str) -> Iterator[tuple[str, formula.Formula | None]]:
    for index, piece in enumerate(math_pieces(span)):
        if index % 2 == 0:
            yield piece, None
            continue
        try:
            shape = typeset_with_words(piece, inline=True)
        except Exception:  # as for a formula on its own
            yield f"${piece}$", None
        else:
            yield _ROOM, shape


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
