"""Two classes over two features: the boundary that descent has reached, over the probabilities that it gives."""

from weakref import WeakKeyDictionary

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.handles import PointHandle
from gd_explorer.figures.main.fits.editable_classes import EditableClasses
from gd_explorer.figures.main.fits.fit_handles import boundary_handles
from gd_explorer.plotting.axes import Axes, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import RampSwatch
from gd_explorer.plotting.odds_map import OddsMap, grid_over, tints
from gd_explorer.plotting.theme import PATH_WIDTH
from gd_explorer.scene.example_names import shown_name
from gd_explorer.scene.schema import Classes

_REMEMBERED = 40  # maps, so that those of the earlier steps and of the ends are traced once


class _Field:
    """The maps of fits over one canvas."""

    def __init__(self, figure: "Boundary", canvas: Canvas) -> None:
        self._fixed_b = figure.objective.fixed_b
        self._grid = grid_over(canvas, is_flat=figure.scene.model.degree <= 1)
        nodes = np.stack(np.meshgrid(*self._grid), axis=-1)
        self._shape = nodes.shape[:2]
        self._design = figure.objective.design(np.column_stack(canvas.value(nodes.reshape(-1, 2))))
        self._maps: dict[bytes, OddsMap] = {}

    def map_of(self, fit: Array) -> OddsMap:
        key = fit.tobytes()
        found = self._maps.pop(key, None)
        if found is None:
            with np.errstate(all="ignore"):
                found = OddsMap(self._grid, (self._design @ fit + self._fixed_b).reshape(self._shape))
        self._maps[key] = found  # last, as the most recent
        if len(self._maps) > _REMEMBERED:
            del self._maps[next(iter(self._maps))]
        return found


class Boundary(EditableClasses):
    panel = "fit"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.classifier is not None and solution.classifier.dataset.x.shape[1] == 2

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self._fields: WeakKeyDictionary[Canvas, _Field] = WeakKeyDictionary()

    def heading(self) -> str:
        return _("Decision boundary") if self.shows("line") or self.shows("best-fit") else _("Two classes")

    def axes(self) -> Axes:
        x, y = (around(self.dataset.extent[index], shown_name(self.dataset.x_names[index])) for index in (0, 1))
        is_round = isinstance(self.scene.data, Classes) and self.scene.data.shape == "rings"
        return Axes(x, y, equal=is_round, grid=False)

    def spots(self, x: Array, y: Array) -> tuple[Array, Array]:
        return x[:, 0], x[:, 1]

    def row_at(self, across: float, up: float, label: float) -> tuple[tuple[float, ...], float]:
        return (across, up), label

    def start_handles(self, canvas: Canvas) -> list[PointHandle]:
        return boundary_handles(self, canvas, self.line_of(canvas, self.run.fit(0)))

    def backdrop_key(self) -> object:
        return None

    def _map(self, canvas: Canvas, fit: Array) -> OddsMap:
        if canvas not in self._fields:
            self._fields[canvas] = _Field(self, canvas)
        return self._fields[canvas].map_of(fit)

    def line_of(self, canvas: Canvas, fit: Array) -> Array:
        return self._map(canvas, fit).boundary

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        fit = self.subject(step)
        if fit is not None:
            self._map(canvas, fit).shade(canvas)
        if self.shows("line"):
            self.draw_past_and_future(canvas, step)
        if self.shows("data"):
            self.draw_rows(canvas, fit, step)
        self.draw_exact_fit(canvas)
        if self.shows("line"):
            for index in self.solution.shown:
                self._draw_boundary(canvas, index, step)
        colours = (*reversed(tints(theme, 0)), *tints(theme, 1))
        names = () if fit is None else (_("probability") + " 0", "ŷ = 0")
        self.draw_key(canvas, [(RampSwatch(colours, name), "1") for name in names])

    def _draw_boundary(self, canvas: Canvas, index: int, step: int) -> None:
        theme = canvas.theme
        fit = self.fit_at(index, step)
        odds = self._map(canvas, fit)
        line = odds.boundary
        canvas.curve(line, theme.run(index), PATH_WIDTH + 0.4, theme.dash(index))
        if len(line) == 1 and np.isfinite(fit).all():
            text = _("probability 0.5 everywhere") if odds.is_undecided else _("the boundary is out of view")
            places = [(canvas.right - 4, canvas.top + 2 + 18 * row) for row in range(len(self.solution.shown) + 2)]
            canvas.label(text, places, theme.run(index), (1, 0))
        elif len(line) > 1 and not self.alone:
            canvas.marker(_along(line, 0.25 + 0.06 * index), theme.run(index), 5, theme.marker(index), theme.paper)


def _along(line: Array, share: float) -> Array:
    """The pixel at a share of the length of a line that has gaps."""
    lengths = np.nan_to_num(np.hypot(*np.diff(line, axis=0).T))
    reached = np.cumsum(lengths)
    wanted = share * reached[-1]
    piece = int(np.searchsorted(reached, wanted))
    back = (reached[piece] - wanted) / (lengths[piece] or 1.0)
    return np.asarray(line[piece + 1] + back * (line[piece] - line[piece + 1]))
