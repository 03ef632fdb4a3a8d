"""The drawings of a page, with all that they have in common kept once.

    shape     text: a path, a list of points, some words, or the address of an image
    style     how a shape is shown: its kind, its clip and its SVG attributes
    drawing   the numbers of two lists, one of shapes and one of their styles

Light and dark drawings differ only in their styles. A run's path at one step is the beginning of its path at a later
one, so a list names a long shape by its number and a length.
"""

import base64
import zlib
from collections.abc import Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

import msgspec

_LONG = 40  # characters; a shorter shape is cheaper to repeat than to name

_Entry = TypeVar("_Entry", bound=Hashable)
NamedShape = str | tuple[int, int]


class ShapeStyle(NamedTuple):
    kind: str  # a key of BUILDERS in the player
    clip: tuple[int, ...]  # left, top, width and height, or empty
    attributes: tuple[tuple[str, str | float], ...]
    marker: str = ""  # the outline that is put at each point


class StyledShape(NamedTuple):
    style: ShapeStyle
    shape: str


class _Numbered(dict[_Entry, int], Generic[_Entry]):
    """Gives each new entry the next number."""

    def __missing__(self, entry: _Entry) -> int:
        self[entry] = len(self)
        return self[entry]


class Archive:
    def __init__(self) -> None:
        self._long_shapes: list[str] = []
        self._by_beginning: dict[str, list[int]] = {}
        self._styles = _Numbered[ShapeStyle]()
        self._shape_lists = _Numbered[tuple[NamedShape, ...]]()
        self._style_lists = _Numbered[tuple[int, ...]]()
        self._unweighed: list[object] = []
        self._weight = 0

    def add(self, drawn: Sequence[StyledShape]) -> tuple[int, int]:
        """Keep a drawing. Returns the numbers of its list of shapes and of its list of styles."""
        shapes = tuple(self._named(each.shape) for each in drawn)
        if shapes not in self._shape_lists:
            self._unweighed.append(shapes)
        styles = tuple(self._styles[each.style] for each in drawn)
        if styles not in self._style_lists:
            self._unweighed.append(styles)
        return self._shape_lists[shapes], self._style_lists[styles]

    def _named(self, shape: str) -> NamedShape:
        if len(shape) < _LONG:
            return shape
        alike = self._by_beginning.setdefault(shape[:_LONG], [])
        for number in reversed(alike):
            known = self._long_shapes[number]
            if known.startswith(shape):
                return number, len(shape)
            if shape.startswith(known):
                self._long_shapes[number] = shape
                self._unweighed.append(shape[len(known) :])
                return number, len(shape)
        alike.append(len(self._long_shapes))
        self._long_shapes.append(shape)
        self._unweighed.append(shape)
        return alike[-1], len(shape)

    def weight(self) -> int:
        """About how many bytes the drawings so far will take in the page."""
        self._weight += len(packed(self._unweighed))
        self._unweighed = []
        return self._weight

    def tables(self) -> dict[str, object]:
        return {
            "longShapes": self._long_shapes,
            "styles": list(self._styles),
            "shapeLists": list(self._shape_lists),
            "styleLists": list(self._style_lists),
        }


def packed(value: object) -> str:
    """JSON, deflated and in base 64. Whatever text it holds, it then means nothing to HTML."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(value))).decode("ascii")
