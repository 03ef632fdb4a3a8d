"""What a formula may cost. The typesetter lays out every row twice, so its time doubles with each level of nesting."""

import math
import re
from xml.etree import ElementTree

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

MOST_WORK = 6000  # symbols laid out, which take a third of a second or so
_MOST_EXPANDED = 100_000  # characters that macros may grow to
_LONGEST = 1000  # points. A bracket round something taller is built from thousands of pieces.

_GROWING_BRACKET = re.compile(r"\\(?:left|right|middle)(?![A-Za-z])\s*\.?")
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator)\W*?(\\?[A-Za-z]+|\\.)")
_LENGTH = re.compile(r"\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*([a-z%]*)\s*")
_POINTS = {"em": 15, "ex": 8, "in": 72, "cm": 29, "mm": 3, "pc": 12, "%": 0.15}
_ROWS = ("math", "mrow", "mtd", "mpadded", "mphantom")
_MAKE_A_ROW = ("msqrt", "menclose")  # when they hold several things


def affordable_latex(latex: str) -> str:
    """The formula, with plain brackets for `\\left` and `\\right` if only that makes it quick to typeset.

    Raises InputError if it would still be slow. One that does not parse raises what the typesetter would.
    """
    if _expanded_length(latex) <= _MOST_EXPANDED:
        for form in (latex, _GROWING_BRACKET.sub(" ", latex)):
            if _cost(form) <= MOST_WORK:
                return form
    raise InputError(_("This formula is too large or too deeply nested to typeset. Split it into simpler ones."))


def _expanded_length(latex: str) -> float:
    """A bound on the formula's length once its macros are expanded, which parsing does with no limit."""
    _before, *parts = _DEFINITION.split(latex)
    length = float(len(latex))
    for name, definition in zip(parts[::2], parts[1::2], strict=True):
        arguments = re.findall(r"#\d", re.sub(r"^(#\d)+", "", definition))
        if len(set(arguments)) < len(arguments):  # it doubles an argument, and may be given its own result
            return math.inf
        length *= max(latex.count(name) - 1, 1)
    return length


def _cost(latex: str) -> float:
    from ziamath.tex import tex2mml  # slow to load

    try:
        return _work(ElementTree.fromstring(tex2mml(latex)))
    except RecursionError:
        return math.inf


def _work(element: ElementTree.Element) -> float:
    """How many symbols are laid out for a MathML element."""
    if any(_points(value) > _LONGEST for value in element.attrib.values()):
        return math.inf
    if len(element) == 0:
        return max(1, len(element.text or ""))
    tag = element.tag.rpartition("}")[2]
    is_row = tag in _ROWS or (tag in _MAKE_A_ROW and len(element) > 1)
    passes = 2 if is_row else 1
    return 1 + passes * sum(map(_work, element))


def _points(attribute: str) -> float:
    """The length that an attribute gives, or 0 if it is no length."""
    found = _LENGTH.fullmatch(attribute)
    return abs(float(found[1])) * _POINTS.get(found[2], 1) if found else 0
