"""The ground that paths run over: the loss's contours on a plane, and the field of its gradients."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Study
from gd_explorer.figures.kept import kept
from gd_explorer.figures.main.maps.traced_contours import QUICK_WORK, PlaneWindow, TracedContours, trace_contours
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import ContourMap, bowl_map, landscape_map
from gd_explorer.plotting.field import draw_field, field_spots
from gd_explorer.plotting.levels import Relief
from gd_explorer.scene.edits import Changes

_WIDENING = 2.0  # how much of their size equal axes may gain at each end, to fill a long panel


class MapFigure(PlaneFigure):
    @classmethod
    def applies(cls, solution: Solution) -> bool:
        """More than two parameters are folded round their minimum, so they need one."""
        objective = solution.objective
        return super().applies(solution) and (objective.has_minimum or objective.parameters == 2)

    @cached_property
    def sliced(self) -> bool:
        return False

    @property
    def is_slow(self) -> bool:
        """Whether the contours must be traced, and that would be felt."""
        return not (self.is_bowl or self.objective.formula) and self.surface.work_per_point > QUICK_WORK

    @property
    def can_place_start(self) -> bool:
        """Whether a spot on the map says where the start would be."""
        return not self.fold or bool(self.surface.bowl)

    def start_at(self, index: int, x: float, y: float) -> Changes:
        """Move a run's start to a spot on the map."""
        place = self.fold.point_at if self.fold else self.completed
        start = place(np.array([x, y]), self.point(index, 0))
        return self.move_start(self.surface.to_data(start), index)

    def tracing(self, axes: Axes) -> Study:
        """The study that finds slow contours."""
        window = PlaneWindow(self.surface, tuple(self.pair), axes.x.span, axes.y.span, field=self.shows("gradients"))
        return Study(trace_contours, (replace(window, margin=_WIDENING) if axes.equal else window,))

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
        if formula := self.objective.formula:
            worth_seeing = formula.worth_seeing if formula.is_typed else None
            return landscape_map(canvas, self.excess_at, best, self._colours, worth_seeing, self.objective.has_minimum)
        if isinstance(self.result, TracedContours):
            return self.result.on(canvas, self._colours)
        through = None if held is None else tuple(held)
        window = PlaneWindow(self.surface, tuple(self.pair), canvas.x.span, canvas.y.span, held=through)
        return trace_contours(window, unwatched).on(canvas, self._colours)

    @property
    def _has_ground(self) -> bool:
        return not self.is_slow or isinstance(self.result, TracedContours)

    def draw_ground(self, canvas: Canvas, held: Array | None = None) -> None:
        if not self._has_ground:
            return
        if self.shows("contours"):
            with canvas.clipped(self._known_part(canvas)):
                self.contour_map(canvas, held).draw(canvas)
        if self.shows("gradients"):
            draw_field(canvas, *self._field(canvas, held))

    def _known_part(self, canvas: Canvas) -> QRectF:
        """All of the plot, unless the view has pulled back beyond what a study traced."""
        if not isinstance(self.result, TracedContours):
            return canvas.rect
        corner, opposite = canvas.px(*self.result.corners.T)
        return QRectF(QPointF(*corner), QPointF(*opposite)).normalized() & canvas.rect

    def label_contours(self, canvas: Canvas, held: Array | None = None) -> None:
        if self.shows("contours") and self._has_ground:
            self.contour_map(canvas, held).label(canvas)

    def _field(self, canvas: Canvas, held: Array | None) -> tuple[Array, Array]:
        """Spots all over the view, and the gradient at each."""
        if isinstance(self.result, TracedContours):
            return self.result.field
        spots = field_spots(canvas)
        with np.errstate(all="ignore"):
            if self.is_bowl:
                factor, centre, _floor = self.section(held)
                return spots, 2 * (spots - centre) @ factor.T @ factor
            if self.objective.is_typed:  # the slope of log(x) can be worked out where log(x) cannot
                spots = spots[~np.isnan(self.excess_at(spots))]
            return spots, self.surface.gradient(self.completed(spots, held))[:, self.pair]
