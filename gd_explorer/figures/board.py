"""The panels of one solution, laid out in a rectangle. The window and every export paint a Board."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from gd_explorer.base.progress import unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Figure, Study
from gd_explorer.figures.layer_cache import HINTS, Film
from gd_explorer.figures.panel import Panel
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import Theme, text_width

Films = dict[str, Film]


@dataclass(frozen=True)
class Place:
    rect: QRect
    panel: Panel | None  # None while its study is still at work


class Board:
    """`rect` is in the painter's pixels, and `scale` of them make one logical pixel.

    `studies` gives a study's result, or None if it is not ready.
    """

    def __init__(
        self,
        solution: Solution,
        rect: QRect,
        theme: Theme,
        scale: float = 1.0,
        on_screen: bool = False,
        studies: Callable[[Study], Any] = lambda study: study.run(unwatched),
    ) -> None:
        self.solution, self.rect, self.theme, self.scale = solution, rect, theme, scale
        self._key_entries = _key_entries(solution, rect.width() / scale)
        key_height = round(scale * (self._key_entries[-1][3] + LINE / 2)) if self._key_entries else 0
        self.key_rect = QRect(rect.left(), rect.top(), rect.width(), key_height)
        figures = figures_of(solution)
        self.places: dict[str, Place] = {}
        cells = arrange(len(figures), rect.adjusted(0, key_height, 0, 0))
        for (name, figure), cell in zip(figures.items(), cells, strict=True):
            study = figure.study()
            figure.result = studies(study) if study else None
            panel = None
            if not study or figure.result is not None:
                axes = _zoomed(figure, name)
                panel = Panel(figure, cell.width() / scale, cell.height() / scale, theme, on_screen, axes)
            self.places[name] = Place(cell, panel)

    def paint(self, painter: QPainter, step: int, films: Films | None = None) -> None:
        """With `films` (at first an empty dictionary, then the same one each time) frames are quick, but bitmaps."""
        self.paint_key(painter)
        for name in self.places:
            self.paint_panel(painter, name, step, films)

    def paint_panel(self, painter: QPainter, name: str, step: int, films: Films | None, subtitle: str = "") -> None:
        rect, panel = self.places[name].rect, self.places[name].panel
        if panel and films is not None:
            film = films.get(name) or films.setdefault(name, Film())
            film.paint_slow_layers(painter, panel, rect, self.scale, step)
            with self.inside(painter, rect):
                panel.paint_step(painter, step, subtitle)
        elif panel:
            with self.inside(painter, rect):
                panel.paint(painter, step)

    def paint_key(self, painter: QPainter) -> None:
        """Which run is which, when there are several."""
        whole = QRectF(0, 0, self.rect.width() / self.scale, self.rect.height() / self.scale)
        canvas = Canvas(whole, None, self.theme, on_screen=False)
        canvas.painter = painter
        with self.inside(painter, self.key_rect):
            for index, name, x, y in self._key_entries:
                colour = self.theme.run(index)
                canvas.line((x, y), (x + 28, y), colour, 2.2, self.theme.dash(index))
                canvas.marker((x + 28, y), colour, 4.5, self.theme.marker(index), self.theme.paper)
                canvas.text(name, (x + 38, y), self.theme.ink)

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


def arrange(count: int, rect: QRect) -> list[QRect]:
    """Cells for so many panels: side by side in a wide rectangle, stacked in a tall one."""
    aspect = rect.width() / max(rect.height(), 1)
    if count == 3 and 1.1 <= aspect < 2.6:  # the second, usually the contour, gets the full height
        shares = [(0.0, 0.0, 0.5, 0.5), (0.5, 0.0, 1.0, 1.0), (0.0, 0.5, 0.5, 1.0)]
    else:
        columns = {1: 1, 2: 1 + (aspect >= 1.1), 3: 1 if aspect < 1.1 else 3, 4: 2}.get(count, 2 + (aspect >= 1.3))
        rows = [range(first, min(first + columns, count)) for first in range(0, count, columns)]
        shares = [
            (column / len(row), line / len(rows), (column + 1) / len(row), (line + 1) / len(rows))
            for line, row in enumerate(rows)
            for column in range(len(row))
        ]
    cells = []
    for left, top, right, bottom in shares:
        x, y = round(left * rect.width()), round(top * rect.height())
        width, height = round(right * rect.width()) - x, round(bottom * rect.height()) - y
        cells.append(QRect(rect.left() + x, rect.top() + y, max(width, 1), max(height, 1)))
    return cells


def largest_scale(cells: list[QRect], least_panel: tuple[int, int]) -> float:
    """At which every cell still has room for a panel of so many logical pixels."""
    return min(min(cell.width() / least_panel[0], cell.height() / least_panel[1]) for cell in cells)


def _zoomed(figure: Figure, name: str) -> Axes | None:
    zoom = next((zoom for zoom in figure.view.zooms if zoom.panel == name), None)
    if not (zoom and figure.zoomable and (axes := figure.axes())):
        return None
    x, y = (axis.spanning(*sorted(map(axis.warp, ends))) for axis, ends in ((axes.x, zoom.x), (axes.y, zoom.y)))
    return replace(axes, x=x, y=y)


def _key_entries(solution: Solution, width: float) -> list[tuple[int, str, float, float]]:
    """Each shown run's index, name and position, flowing over as many lines as they need."""
    entries, x, y, names = [], 12.0, LINE - 2.0, solution.names
    for index in sorted(solution.shown) if len(solution.runs) > 1 else ():
        name = elided(names[index], max(width / 2 - 70, 60))
        if x > 12 and x + 38 + text_width(name) > width - 10:
            x, y = 12.0, y + LINE + 2
        entries.append((index, name, x, y))
        x += 38 + text_width(name) + 18
    return entries
