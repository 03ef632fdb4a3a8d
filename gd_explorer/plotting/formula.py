"""LaTeX as filled outlines, which look the same in the window and in every export.

Typesetting takes milliseconds, so keep changing numbers out of a formula. Keep users' text out too: it may not parse.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath

from gd_explorer.base.latex_limits import affordable_latex
from gd_explorer.plotting.primitives import brush_of

SIZE = 15.0  # of the letters, to sit beside text of theme.TEXT


@dataclass(frozen=True)
class Formula:
    """Measured in pixels at SIZE, from the left end of the baseline."""

    outline: QPainterPath
    width: float
    ascent: float
    descent: float

    @classmethod
    def around(cls, outline: QPainterPath) -> "Formula":
        box = outline.boundingRect()
        return cls(outline, width=box.right(), ascent=-box.top(), descent=box.bottom())

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def draw(self, painter: QPainter, left: float, baseline: float, colour: str, scale: float = 1.0) -> None:
        painter.save()
        painter.translate(left, baseline)
        painter.scale(scale, scale)
        painter.fillPath(self.outline, brush_of(colour))
        painter.restore()


# Each formula's strokes, as in an SVG path. The app keeps these between launches, as ziamath is slow to load.
STROKES: dict[str, str] = {}
_TYPESETTER = Lock()  # it reads its font through one file position
_is_hurried = ContextVar("is_hurried", default=False)


class NotTypeset(Exception):
    """A new formula was asked for `in_a_hurry`."""


@contextmanager
def in_a_hurry() -> Iterator[None]:
    """Refuse new formulas, which can take a third of a second, so that the caller can give the work to a worker."""
    token = _is_hurried.set(True)
    try:
        yield
    finally:
        _is_hurried.reset(token)


@lru_cache(512)
def typeset(latex: str) -> Formula:
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    moves = {"M": "moveTo", "L": "lineTo", "Q": "quadTo", "C": "cubicTo", "Z": "closeSubpath", "R": "addRect"}
    latex = latex.replace(":=", r"\coloneq ")  # one sign, and not two that are spaced apart
    if latex not in STROKES:
        if _is_hurried.get():
            raise NotTypeset
        with _TYPESETTER:
            STROKES[latex] = _strokes(latex)
    for stroke, numbers in re.findall(r"([MLQCZR])([^MLQCZR]*)", STROKES[latex]):
        getattr(outline, moves[stroke])(*map(float, numbers.replace(",", " ").split()))
    return Formula.around(outline)


def _strokes(latex: str) -> str:
    """Raises InputError for a formula that would take too long to typeset."""
    latex = affordable_latex(latex)
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # each glyph as a path of its own
    latex = latex.replace(r"\epsilon", r"\varepsilon")  # the ε of the controls
    return "".join(
        "R{x} {y} {width} {height}".format(**element.attrib) if element.tag == "rect" else element.get("d", "")
        for element in Latex(latex, size=SIZE, margin=0).svgxml().iter()
    )
