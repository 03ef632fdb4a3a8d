"""The ground that paths run over: the loss's contours on a plane, and the field of its gradients."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeVar, cast

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.figure import Study
from gd_explorer.figures.main.traced_contours import QUICK_WORK, PlaneWindow, TracedContours, trace_contours
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import ContourMap, bowl_map, landscape_map
from gd_explorer.plotting.field import draw_field, field_spots
from gd_explorer.plotting.levels import Relief

_WIDENING = 2.0  # how much of their size equal axes may gain at each end, to fill a long panel


_Kept = TypeVar("_Kept")


def kept(key: Hashable, make: Callable[[], _Kept]) -> _Kept:
    """What `make` gives, made once for each of the last few keys. A figure lasts for one rate, but its ground stays."""
    slot = _slot_for(key)
    if not slot:
        slot.append(make())
    return cast(_Kept, slot[0])


@lru_cache(8)
def _slot_for(_key: Hashable) -> list[object]:
    return []


class MapFigure(PlaneFigure):
    @cached_property
    def sliced(self) -> bool:
        return False

    @property
    def is_slow(self) -> bool:
        """Whether the contours must be traced, and that would be felt."""
        return not (self.is_bowl or self.objective.formula) and self.surface.work_per_point > QUICK_WORK

    def tracing(self, axes: Axes) -> Study:
        """The study that finds slow contours."""
        window = PlaneWindow(self.surface, tuple(self.pair), axes.x.span, axes.y.span, field=self.shows("gradients"))
        return Study(trace_contours, (replace(window, margin=_WIDENING) if axes.equal else window,))

    @cached_property
    def plane_key(self) -> tuple[object, ...]:
        """Whatever the loss over the plane depends on."""
        return self.surface, tuple(self.pair), self.fold.factor.tobytes() if self.fold else None

    @property
    def ground_key(self) -> tuple[object, ...]:
        """Whatever the map depends on, besides the axes."""
        return *self.plane_key, self._colours, self.result if isinstance(self.result, TracedContours) else None

    @cached_property
    def _colours(self) -> Relief | None:
        """A view that the user has zoomed spreads the colours over what it shows."""
        return None if any(zoom.panel == self.panel for zoom in self.view.zooms) else self.relief

    def contour_map(self, canvas: Canvas, held: Array | None = None) -> ContourMap:
        through = None if held is None else held.tobytes()
        return kept((*self.ground_key, through, canvas.x, canvas.y, canvas.box), lambda: self._new_map(canvas, held))

    def _new_map(self, canvas: Canvas, held: Array | None) -> ContourMap:
        best = self.surface.best_loss
        if self.is_bowl:
            factor, centre, floor = self.section(held)
            return bowl_map(canvas, factor, centre, best, self._colours, lowest=max(floor - best, 0.0))
        if self.objective.formula:
            return landscape_map(canvas, lambda spots: self.excess_at(spots, held), best, self._colours)
        if isinstance(self.result, TracedContours):
            return self.result.on(canvas, self._colours)
        through = None if held is None else tuple(held)
        window = PlaneWindow(self.surface, tuple(self.pair), canvas.x.span, canvas.y.span, held=through)
        return trace_contours(window, unwatched).on(canvas, self._colours)

    def draw_ground(self, canvas: Canvas, held: Array | None = None) -> None:
        if self.is_slow and not isinstance(self.result, TracedContours):
            return
        if self.shows("contours"):
            self.contour_map(canvas, held).draw(canvas)
        if self.shows("gradients"):
            draw_field(canvas, *self._field(canvas, held))

    def _field(self, canvas: Canvas, held: Array | None) -> tuple[Array, Array]:
        """Spots all over the view, and the gradient at each."""
        if isinstance(self.result, TracedContours):
            return self.result.field
        spots = field_spots(canvas)
        with np.errstate(all="ignore"):
            if self.is_bowl:
                factor, centre, _floor = self.section(held)
                return spots, 2 * (spots - centre) @ factor.T @ factor
            return spots, self.surface.gradient(self.completed(spots, held))[:, self.pair]
