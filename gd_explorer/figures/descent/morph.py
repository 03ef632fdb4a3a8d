"""The canyon turning into a bowl as the features are scaled. Its timeline counts stages, and not steps."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPolygonF

from gd_explorer.analysis.morph import Morph, ScalingStage, morph, work_of_morph
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.solution import MORPH_STAGES, Solution
from gd_explorer.figures.descent.morph_notes import MorphNotes
from gd_explorer.figures.figure import Figure, Study
from gd_explorer.figures.framing.axes_frame import AxesFrame
from gd_explorer.figures.main.maps.overlays import draw_minimum
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import Band, ContourMap, draw_height_key
from gd_explorer.plotting.levels import Level, Relief
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, text_width
from gd_explorer.scene.schema import SCALINGS

_AT_ONCE = 1_000_000  # multiplications that may be done while the window waits
_MAP_SHARE = 0.56  # of the panel
_ROUND = 1.05  # a condition number under which no direction is steep
_MOST_DOTS = 20
_COLOURED_RINGS = 8  # the innermost, which the bowl's view shows, take most of the colours
_TICK_GAP = 50  # pixels


class ScalingMorph(Figure):
    panel = "morph"
    result: Morph | None

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.can_morph

    @cached_property
    def scaling(self) -> str:
        """The chosen run's scaling, or another's. If none treats each feature by itself, it is standardizing."""
        scalings = (run.scaling for run in (self.scene.run, *self.scene.runs))
        return next((scaling for scaling in scalings if scaling not in ("none", "whiten")), "standardize")

    @cached_property
    def _work(self) -> Study:
        return Study(morph, (self.objective, self.scaling, tuple(self.solution.pair), self.run.spec.start))

    def study(self) -> Study | None:
        regression = self.solution.regression
        assert regression
        is_quick = regression.is_quadratic and work_of_morph(regression, self.scaling) <= _AT_ONCE
        return None if is_quick else self._work

    @cached_property
    def morph(self) -> Morph:
        return self.result or self._work.run(unwatched)

    @cached_property
    def notes(self) -> MorphNotes:
        return MorphNotes(self.solution, self.morph, self.scaling)

    def subtitle(self, step: int) -> str:
        text = _("{scaling}: {share:.0%} of the way")
        return text.format(scaling=_(SCALINGS[self.scaling]), share=min(step / MORPH_STAGES, 1))

    def draw_step(self, canvas: Canvas, step: int) -> None:
        step = min(step, MORPH_STAGES)
        for_map = QRectF(canvas.rect)
        for_notes = QRectF(canvas.rect)
        if canvas.rect.width() >= canvas.rect.height():
            for_map.setWidth(min(_MAP_SHARE * canvas.rect.width(), 1.25 * canvas.rect.height()))
            for_notes.setLeft(for_map.right() + 16)
        else:
            for_map.setHeight(_MAP_SHARE * canvas.rect.height())
            for_notes.setTop(for_map.bottom() + 8)
        self._draw_map(canvas, for_map, step)
        self.notes.draw(canvas, for_notes, step)

    def _frame(self, stage: ScalingStage, room: QRectF) -> AxesFrame:
        """Equal axes, as only those show the true shape. The margins are fixed, or they would shake with the ticks."""
        plot = room.adjusted(74, 0, -12, -2 * LINE - 6)
        plot.setSize(plot.size().expandedTo(QSizeF(10, 10)))
        to_start = np.hypot(*(stage.stretch @ self.morph.paths[0][0]))
        to_first_ring = np.hypot(*(stage.stretch @ self.morph.rings[-1].T)).min()
        sides = np.array([plot.width(), plot.height()])
        reaches = 1.15 * max(to_start, 4 * to_first_ring) * sides / sides.min()
        x, y = (
            Axis(0, 1, self.symbols[index] + "′").spanning(middle - reach, middle + reach)
            for index, middle, reach in zip(self.solution.pair, stage.optimum, reaches, strict=True)
        )
        x_ticks = x.marks(plot.width(), lambda text: max(text_width(text) + 16, _TICK_GAP))
        y_ticks = y.marks(plot.height(), lambda text: _TICK_GAP)
        return AxesFrame(Axes(x, y, equal=True, grid=False), room, plot, x_ticks, y_ticks)

    def _draw_map(self, outer: Canvas, room: QRectF, step: int) -> None:
        stage = self.morph.stages[step]
        frame = self._frame(stage, room)
        canvas = outer.inset(frame.plot, frame.axes)
        frame.draw(canvas)
        draw_height_key(canvas)
        with canvas.clipped(canvas.rect):
            self._draw_contours(canvas, stage)
            path = canvas.px(*stage.placed(self.morph.paths[step]).T)
            for point in path[0], path[-1], canvas.px(*stage.optimum):
                canvas.reserve(point, 9)
            if stage.condition > _ROUND:
                self._draw_directions(canvas, stage)
            self._draw_path(canvas, path)
            draw_minimum(canvas, canvas.px(*stage.optimum), lowest=True)

    def _draw_contours(self, canvas: Canvas, stage: ScalingStage) -> None:
        """Draw the same contours at every stage, so that the eye can follow each."""
        heights = self.morph.heights.tolist()
        bands = [_cut_to(canvas, canvas.px(*stage.placed(ring).T)) for ring in self.morph.rings]
        levels = [Level(height, number(self.objective.best_loss + height, 3)) for height in heights]
        ContourMap(canvas.rect, bands, levels, Relief.up_to(heights[-_COLOURED_RINGS], heights[-1] / 2)).draw(canvas)

    def _draw_directions(self, canvas: Canvas, stage: ScalingStage) -> None:
        centre = canvas.px(*stage.optimum)
        for name, direction in zip((_("steep"), _("gentle")), stage.directions, strict=True):
            ends = centre + np.outer((-1e4, 1e4), direction * (1, -1))
            canvas.curve(ends, canvas.theme.ink, 1.0, DASHED)
            self._name_direction(canvas, name, direction * (1, -1))

    def _name_direction(self, canvas: Canvas, name: str, towards: Array) -> None:
        """Write on its line, near the plot's edge and at the lower right if there is room."""
        half = np.array([canvas.rect.width() - text_width(name), canvas.rect.height() - 20]) / 2 - 12
        with np.errstate(divide="ignore"):
            reach = towards * (half / np.abs(towards)).min()
        if reach.sum() < 0:
            reach = -reach
        centre = np.array(canvas.rect.center().toTuple())
        canvas.label(name, [centre + reach, centre - reach], canvas.theme.ink)

    def _draw_path(self, canvas: Canvas, points: Array) -> None:
        theme = canvas.theme
        colour = theme.run(self.chosen)
        canvas.curve(points, colour, 3.0)
        canvas.scatter(points[1 : _MOST_DOTS + 1], colour, 3.4)
        canvas.marker(points[0], theme.paper, 6.5, edge=colour)
        canvas.marker(points[-1], colour, 6, edge=theme.paper)
        canvas.inked = [np.hstack([points[:-1], points[1:]])[:: len(points) // 200 + 1]]
        named = [(_("start"), points[0])]
        if len(points) > 1:
            named.append((_("step {step:,}").format(step=len(points) - 1), points[-1]))
        for text, (x, y) in named:
            aside = text_width(text) / 2 + 16
            canvas.label(text, [(x - aside, y), (x + aside, y), (x, y + 20), (x, y - 20)], theme.ink)


def _cut_to(canvas: Canvas, ring: Array) -> Band:
    """The part of a ring's area that is near the view. A canyon's rings are millions of pixels long."""
    left, top, right, bottom = canvas.box
    if np.abs(ring).max() < 5000:
        return [ring]
    if not math.isfinite(ring.sum()):
        return []
    view = QPolygonF(QRectF(QPointF(left, top), QPointF(right, bottom)))
    inside = QPolygonF([QPointF(x, y) for x, y in ring.tolist()]).intersected(view)
    return [] if inside.isEmpty() else [np.array([point.toTuple() for point in inside.toList()])]
