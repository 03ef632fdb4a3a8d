"""LaTeX as filled outlines, which look the same in the window and in every export.

Typesetting takes milliseconds, so keep changing numbers out of a formula. Keep users' text out too: it may not parse.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath

from gd_explorer.figures.primitives import brush_of

SIZE = 15.0  # of the letters, to sit beside text of theme.TEXT


@dataclass(frozen=True)
class Formula:
    """Measured in pixels at SIZE, from the left end of the baseline."""

    outline: QPainterPath
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def draw(self, painter: QPainter, left: float, baseline: float, colour: str, scale: float = 1.0) -> None:
        painter.save()
        painter.translate(left, baseline)
        painter.scale(scale, scale)
        painter.fillPath(self.outline, brush_of(colour))
        painter.restore()


@lru_cache(512)
def typeset(latex: str) -> Formula:
    import ziamath  # a tenth of a second, which a board without formulas is spared

    ziamath.config.svg2 = False  # each glyph as a path of its own
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    strokes = {"M": "moveTo", "L": "lineTo", "Q": "quadTo", "C": "cubicTo", "Z": "closeSubpath"}
    latex = latex.replace(r"\epsilon", r"\varepsilon")  # the ε of the controls
    for element in ziamath.Latex(latex, size=SIZE, margin=0).svgxml().iter():
        if element.tag == "rect":
            outline.addRect(*(float(element.attrib[key]) for key in ("x", "y", "width", "height")))
        for stroke, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", element.get("d", "")):
            getattr(outline, strokes[stroke])(*map(float, numbers.replace(",", " ").split()))
    box = outline.boundingRect()
    return Formula(outline, box.right(), -box.top(), box.bottom())
