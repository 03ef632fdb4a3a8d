"""The legend: marks with their names, for whatever has no curve to carry a label."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QRectF

from gd_explorer.plotting.canvas import Anchor, Canvas, Point
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import PATH_WIDTH, Dash, text_width

_PAD = 3  # at each end of an entry
_GAP = 10  # between entries
_PITCH = LINE + 1  # from one row to the next


class Swatch(Protocol):
    """The small picture before a name."""

    @property
    def width(self) -> float: ...

    def draw(self, canvas: Canvas, left: float, middle: float) -> None: ...


@dataclass(frozen=True)
class MarkerSwatch:
    colour: str
    shape: str = "circle"
    width: float = 10

    def draw(self, canvas: Canvas, left: float, middle: float) -> None:
        size = 6 if self.shape == "star" else 4  # a star's radius reaches to its tips
        canvas.marker((left + self.width / 2, middle), self.colour, size, self.shape)


@dataclass(frozen=True)
class RunSwatch:
    """A piece of a run's path, with its head."""

    run: int
    width: float = 33

    def draw(self, canvas: Canvas, left: float, middle: float) -> None:
        theme = canvas.theme
        head = (left + self.width - 5, middle)
        canvas.line((left, middle), head, theme.run(self.run), PATH_WIDTH, theme.dash(self.run))
        canvas.marker(head, theme.run(self.run), 4.5, theme.marker(self.run), theme.paper)


@dataclass(frozen=True)
class ArrowSwatch:
    colour: str
    width: float = 16

    def draw(self, canvas: Canvas, left: float, middle: float) -> None:
        canvas.arrow((left, middle), (left + self.width, middle), self.colour, 1.6, head=7)


@dataclass(frozen=True)
class LineSwatch:
    colour: str
    dash: Dash = ()
    width: float = 24

    def draw(self, canvas: Canvas, left: float, middle: float) -> None:
        canvas.line((left, middle), (left + self.width, middle), self.colour, 2.0, self.dash)


@dataclass(frozen=True)
class RampSwatch:
    """A scale of colours, after the name of its first."""

    colours: tuple[str, ...]
    first_name: str

    @property
    def width(self) -> float:
        return text_width(self.first_name) + 5 + 6 * len(self.colours)

    def draw(self, canvas: Canvas, left: float, middle: float) -> None:
        canvas.text(self.first_name, (left, middle), canvas.theme.ink)
        right = left + self.width
        for index, colour in enumerate(self.colours):  # each over the rest of the one before, so no seam shows
            canvas.rectangle((right - 6 * (len(self.colours) - index), middle - 5), (right, middle + 5), colour)


Entry = tuple[Swatch, str]


class Legend:
    """Entries that flow over as many rows as they need to fit into `room` pixels. With no entries it has no size."""

    def __init__(self, entries: Iterable[Entry], room: float, longest_name: float | None = None) -> None:
        self._placed: list[tuple[Swatch, str, QRectF]] = []
        x = y = 0.0
        for swatch, name in entries:
            if longest_name is not None:
                name = elided(name, longest_name)
            width = swatch.width + 5 + text_width(name) + 2 * _PAD
            if x > 0 and x + width > room:
                x = 0.0
                y += _PITCH
            self._placed.append((swatch, name, QRectF(x, y, width, LINE)))
            x += width + _GAP
        self.width = max((box.right() for _swatch, _name, box in self._placed), default=0.0)
        self.height = max((box.bottom() for _swatch, _name, box in self._placed), default=0.0)

    def draw(self, canvas: Canvas, at: Point, anchor: Anchor = (0, 0), over_marks: bool = False) -> None:
        """`over_marks` treats each entry as a label: it fades what lies under it, or gives way to an earlier one."""
        left = at[0] - anchor[0] * self.width
        top = at[1] - anchor[1] * self.height
        for swatch, name, place in self._placed:
            box = place.translated(left, top)
            if not over_marks or canvas.claim(box):
                middle = box.center().y()
                swatch.draw(canvas, box.left() + _PAD, middle)
                canvas.text(name, (box.left() + _PAD + swatch.width + 5, middle), canvas.theme.ink)


def draw_legend(canvas: Canvas, entries: Iterable[Entry], corner: Anchor = (0, 0), stacked: bool = False) -> None:
    """Draw a legend in a corner of the plot area: (0, 0) is the top left and (1, 1) the bottom right."""
    inside = _inside(canvas)
    Legend(entries, 0 if stacked else inside.width()).draw(canvas, _corner_of(inside, corner), corner, over_marks=True)


def free_corner(canvas: Canvas, entries: Iterable[Entry]) -> Anchor:
    """A corner in which a stack of these entries would meet no label: the bottom right, if it can be."""
    legend = Legend(entries, 0)
    corners = ((1, 1), (0, 1), (1, 0), (0, 0))
    for corner in corners:
        x, y = _corner_of(_inside(canvas), corner)
        room = QRectF(x - corner[0] * legend.width, y - corner[1] * legend.height, legend.width, legend.height)
        if not any(map(room.intersects, canvas.taken)):
            return corner
    return corners[0]


def _inside(canvas: Canvas) -> QRectF:
    return canvas.rect.adjusted(2, 1, -2, -1)


def _corner_of(rect: QRectF, corner: Anchor) -> tuple[float, float]:
    return rect.left() + corner[0] * rect.width(), rect.top() + corner[1] * rect.height()
