"""Blocks of prose and formulas, set in a column. Sizes are logical pixels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QTextLayout, QTextOption

from gd_explorer.base.errors import InputError
from gd_explorer.plotting import formula
from gd_explorer.plotting.theme import TEXT, Theme, font, text_width

BODY = 14
SIZES = {"text": BODY, "title": 19, "label": TEXT}
LEADING = 1.42
_FORMULA_SCALE = 1.1
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_CHINESE_WORDS = re.compile(rf"\\text\{{([^{{}}]*{_CHINESE.pattern}[^{{}}]*)\}}")  # in LaTeX


class Paragraph(Protocol):
    """A paragraph, a heading or a formula."""

    @property
    def spans(self) -> tuple[str, ...]:
        """Plain and bold by turns."""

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
class SetText:
    block: Paragraph
    top: float
    height: float
    indent: float
    layout: QTextLayout

    def paint(self, painter: QPainter, colour: str) -> None:
        painter.setPen(QColor(colour))
        self.layout.draw(painter, QPointF(self.indent, self.top))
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


def _typeset(latex: str) -> formula.Formula:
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
            shape = formula.typeset(piece)
            outline.addPath(shape.outline.translated(left, 0))
            left += shape.width + 4
    return formula.Formula.around(outline)


def _set_formula(block: Paragraph, top: float, width: float) -> SetText | SetFormula:
    try:
        shape = _typeset(block.text)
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
    layout = QTextLayout(block.text, font(size, bold=block.kind != "text"))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(_bold_ranges(block))
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width - indent)
        # By the baseline, because a line with Chinese in it is taller.
        line.setPosition(QPointF(0, pitch * line.lineNumber() + 1.06 * size - line.ascent()))
    layout.endLayout()
    return SetText(block, top, pitch * layout.lineCount(), indent, layout)


def _bold_ranges(block: Paragraph) -> list[QTextLayout.FormatRange]:
    ranges = []
    start = 0
    for index, span in enumerate(block.spans):
        length = len(span.encode("utf-16-le")) // 2  # as Qt counts
        if index % 2:
            bold = QTextLayout.FormatRange()
            bold.start = start
            bold.length = length
            bold.format.setFontWeight(QFont.Weight.DemiBold)
            ranges.append(bold)
        start += length
    return ranges
