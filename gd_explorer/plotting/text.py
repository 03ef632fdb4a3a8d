"""Fitting plain text into a width."""

import re
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout

from gd_explorer.plotting.theme import TEXT, font, metrics, text_width

LINE = TEXT + 4  # from one line of text to the next
_CONTROLS = re.compile("[\\x00-\\x09\\x0b-\\x1f\\x7f\\ufffe\\uffff]")


def printable(text: str) -> str:
    """The text without the control characters that an SVG file may not hold. Line breaks stay."""
    return _CONTROLS.sub(" ", "\n".join(text.splitlines()))


@lru_cache(256)
def elided(text: str, width: float, size: int = TEXT, bold: bool = False, middle: bool = False) -> str:
    """The text on one line, cut short with an ellipsis at its end or in its middle if it is wider than `width`."""
    text = " ".join(text.splitlines())
    if text_width(text, size, bold) <= width:
        return text
    mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
    return metrics(size, bold).elidedText(text, mode, width)


@lru_cache(256)
def wrapped(text: str, width: float, size: int = TEXT, bold: bool = False) -> tuple[str, ...]:
    """Lines no wider than `width`, broken where the language allows."""
    if text_width(text, size, bold) <= width and "\n" not in text:
        return (text,) if text else ()
    text = text.replace("\n", "\u2028")
    units = text.encode("utf-16-le")  # Qt counts in these, two bytes each
    lines = []
    layout = QTextLayout(text, font(size, bold))
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        piece = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
        lines.append(elided(piece.decode("utf-16-le").strip(), width, size, bold))
    layout.endLayout()
    return tuple(lines)
