"""The panels of one solution, laid out in a rectangle. The window and every export paint a Board."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from gd_explorer.base.progress import unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.catalog import figure_for, figures_of
from gd_explorer.figures.figure import Study
from gd_explorer.figures.framing.layer_cache import HINTS, LayerCache
from gd_explorer.figures.framing.marks import marks_on
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.legend import Legend, RunSwatch
from gd_explorer.plotting.theme import Theme

LayerCaches = dict[str, LayerCache]  # by the panel's name
Shares = tuple[float, float, float, float]  # left, top, right and bottom, from 0 to 1

TWINS = {"contour": "surface", "surface": "contour"}  # one loss, flat and in 3D

# In logical pixels:
MENU_ROOM = 22  # for the window's buttons, at the right end of a heading's line
SWITCH_ROOM = 62
_KEY_CORNER = (9, 6)
_NAME_ROOM = 200  # of a run in the key, even if each then takes a row


@dataclass(frozen=True)
class Place:
    """A cell of the board, and what fills it."""

    rect: QRect
    panel: Panel | None  # None while its study is still at work


class Board:
    """A key to the runs, and under it a cell for each figure.

    `rect` is in the painter's pixels, and `scale` of them make one logical pixel.
    `studies` gives a study's result, or None if it is not ready. `cells` stands in for `arrange`.
    """

    def __init__(
        self,
        solution: Solution,
        rect: QRect,
        theme: Theme,
        scale: float = 1.0,
        on_screen: bool = False,
        studies: Callable[[Study], Any] = lambda study: study.run(unwatched),
        shows_handles: bool = False,
        cells: Callable[[int, QRect], list[QRect]] | None = None,
    ) -> None:
        self.solution = solution
        self.rect = rect
        self.theme = theme
        self.scale = scale
        self._key = _key_to_runs(solution, rect.width() / scale)
        key_height = round(scale * (self._key.height + _KEY_CORNER[1])) if self._key.height else 0
        self.key_rect = QRect(rect.left(), rect.top(), rect.width(), key_height)
        figures = figures_of(solution)
        rects = (cells or arrange)(len(figures), rect.adjusted(0, key_height, 0, 0))
        self.places: dict[str, Place] = {}
        self.panels: dict[str, Panel] = {}  # those that are ready
        for (name, figure), cell in zip(figures.items(), rects, strict=True):
            figure.shows_handles = shows_handles
            study = figure.study()
            figure.result = studies(study) if study else None
            if not study or figure.result is not None:
                width, height = cell.width() / scale, cell.height() / scale
                corner = corner_room(name, solution) if on_screen else 0
                self.panels[name] = Panel(figure, width, height, theme, on_screen, figure.zoomed_axes(name), corner)
            self.places[name] = Place(cell, self.panels.get(name))

    def follow(self, moment: float) -> list[str]:
        """Pull the view back to hold runs that explode. Returns the panels that have a new canvas."""
        return [name for name, panel in self.panels.items() if panel.follow(moment)]

    def paint(self, painter: QPainter, step: int, caches: LayerCaches | None = None) -> None:
        """Paint one step. `caches`, a dictionary that is passed again each time, makes frames quick, but bitmaps."""
        self.paint_key(painter)
        for name in self.places:
            self.paint_panel(painter, name, step, caches)

    def paint_panel(
        self, painter: QPainter, name: str, step: int, caches: LayerCaches | None, subtitle: str = ""
    ) -> None:
        """`subtitle` stands in for the figure's own."""
        panel = self.panels.get(name)
        if panel is None:
            return
        rect = self.places[name].rect
        if caches is not None:
            if name not in caches:
                caches[name] = LayerCache()
            caches[name].paint_slow_layers(painter, panel, rect, self.scale, step)
        with self.inside(painter, rect):
            device = Device(painter, copies_markers=panel.canvas.on_screen)
            if caches is None:
                panel.paint(device, step)
            else:
                panel.paint_step(device, step, subtitle)
            for mark in marks_on(panel, step):
                mark.draw(device)

    def paint_key(self, painter: QPainter) -> None:
        with self.inside(painter, self.key_rect):
            self.draw_key(Device(painter))

    def draw_key(self, device: Device) -> None:
        """Say which run is which, when there are several."""
        whole = QRectF(0, 0, self.rect.width() / self.scale, self.rect.height() / self.scale)
        canvas = Canvas(whole, None, self.theme, on_screen=False)
        canvas.device = device
        self._key.draw(canvas, _KEY_CORNER)

    @contextmanager
    def inside(self, painter: QPainter, rect: QRect) -> Iterator[None]:
        """Paint in logical pixels from a rectangle's corner."""
        painter.save()
        try:
            painter.setRenderHints(HINTS)
            painter.translate(rect.topLeft())
            painter.scale(self.scale, self.scale)
            yield
        finally:
            painter.restore()


def offers_twin(name: str, solution: Solution) -> bool:
    """Whether a panel can be switched between 2D and 3D."""
    twin = TWINS.get(name)
    return twin is not None and twin not in solution.scene.view.panels and figure_for(twin, solution) is not None


def corner_room(name: str, solution: Solution) -> int:
    """The width that the window's buttons take of a panel's heading line."""
    return MENU_ROOM + (SWITCH_ROOM if offers_twin(name, solution) else 0)


def arrange(count: int, rect: QRect) -> list[QRect]:
    """Cells for so many panels: side by side in a wide rectangle, stacked in a tall one."""
    cells = []
    for left, top, right, bottom in _shares(count, rect.width() / max(rect.height(), 1)):
        x, y = round(left * rect.width()), round(top * rect.height())
        width = round(right * rect.width()) - x
        height = round(bottom * rect.height()) - y
        cells.append(QRect(rect.left() + x, rect.top() + y, max(width, 1), max(height, 1)))
    return cells


def _shares(count: int, aspect: float) -> list[Shares]:
    if count == 3 and 1.1 <= aspect < 2.6:  # the second, usually the contour, gets the full height
        return [(0.0, 0.0, 0.5, 0.5), (0.5, 0.0, 1.0, 1.0), (0.0, 0.5, 0.5, 1.0)]
    columns = _columns(count, aspect)
    row_lengths = [min(columns, count - first) for first in range(0, count, columns)]
    rows = len(row_lengths)
    return [
        (column / length, row / rows, (column + 1) / length, (row + 1) / rows)
        for row, length in enumerate(row_lengths)
        for column in range(length)
    ]


def _columns(count: int, aspect: float) -> int:
    if count <= 3:
        return count if aspect >= 1.1 else 1
    return 3 if count > 4 and aspect >= 1.3 else 2


def largest_scale(cells: list[QRect], least_panel: tuple[int, int]) -> float:
    """The largest scale at which every cell still has room for a panel of so many logical pixels."""
    return min(min(cell.width() / least_panel[0], cell.height() / least_panel[1]) for cell in cells)


def _key_to_runs(solution: Solution, width: float) -> Legend:
    named = sorted(solution.shown) if len(solution.runs) > 1 else []
    names = solution.names
    entries = [(RunSwatch(index), names[index]) for index in named]
    longest_name = max(width / 2 - 70, min(width - 80, _NAME_ROOM), 60)
    return Legend(entries, room=width - 20, longest_name=longest_name)
