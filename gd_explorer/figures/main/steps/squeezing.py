"""Getting numbers and lines of arithmetic into the room that there is, with fewer digits or on more rows."""

import re
from collections.abc import Callable
from itertools import product

from gd_explorer.base.formatting import steady
from gd_explorer.plotting.theme import text_width


def fitted_number(value: float, digits: int, room: float, bold: bool = False) -> str:
    """The number, with fewer digits where leading zeros or a power of ten need the room."""
    for count in range(digits, 0, -1):
        text = steady(value, count)
        if text_width(text, bold=bold) <= room:
            return text
    return "…"


def broken_into_rows(written: Callable[[int], str], digits: int, ending: str, room: float, span: int) -> list[str]:
    """A working in at most `span` rows, broken before signs, with room after the last for `ending`. Or no rows."""
    for count, outermost in product(range(digits, 2, -1), (True, False)):
        rows = [""]
        for piece in (*_terms(written(count), outermost), ending):
            if rows[-1] and text_width(f"{rows[-1]} {piece}", bold=piece is ending) > room:
                rows.append("")
            if piece is not ending:
                rows[-1] = f"{rows[-1]} {piece}".lstrip()
        if rows[0] and len(rows) <= span and max(map(text_width, rows)) <= room:
            return rows
    return []


def _terms(working: str, outermost: bool) -> list[str]:
    """Cut before every sign, or only before those that are in no brackets and bind least."""
    terms = [""]
    for piece in re.split(r"(?= [+−/] )" if outermost else r"(?= [+−·/] )", working):
        if outermost and terms[-1].count("(") > terms[-1].count(")"):
            terms[-1] += piece
        else:
            terms.append(piece.lstrip())
    return terms[1:]


def fitted_text(written: Callable[[int], str], digits: int, room: float, bold: bool = False) -> str:
    """The number with fewer digits if need be, and empty rather than cut."""
    for count in range(digits, 2, -1):
        text = written(count)
        if text_width(text, bold=bold) <= room:
            return text
    return ""
