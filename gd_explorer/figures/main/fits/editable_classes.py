"""Classes over one feature or two: their lines, and points that are added, moved and relabelled by hand."""

import numpy as np

from gd_explorer.analysis.point_edits import with_class_changed, with_point_added, with_point_moved, without_points
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.figures.figure import Pointer
from gd_explorer.figures.handles import Handle, NearestHandle, PointHandle
from gd_explorer.figures.main.fits.class_figure import MOST_RINGED, ClassFigure
from gd_explorer.figures.main.fits.fit_handles import are_points_movable
from gd_explorer.figures.main.fits.fit_parts import (
    drawn_rows,
    earlier_steps,
    exact_name,
    faded,
    line_in_words,
)
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import DASHED, PATH_WIDTH, translucent
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.scene.edits import Changes


class EditableClasses(ClassFigure):
    """Classes whose points stand at values of the axes, so that they can be pointed at."""

    def spots(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Where rows stand, across and up."""
        raise NotImplementedError

    def row_at(self, across: float, up: float, label: float) -> tuple[tuple[float, ...], float]:
        """The features and the class of a point of this class that is put at a spot."""
        raise NotImplementedError

    def fit_in_words(self, step: int) -> list[str]:
        if self.scene.model.degree != 1 or not self.alone:
            return super().fit_in_words(step)
        theta = self.run.theta[self.own_step(step)] if self.shows("line") else self.objective.optimum
        name = "z" if self.objective.classifies else "ŷ"
        return [f"{name} = {line_in_words(self.objective, theta, digits=3)}"]

    def line_of(self, canvas: Canvas, fit: Array) -> Array:
        """The pixels of the line that stands for a fit."""
        raise NotImplementedError

    def start_handles(self, canvas: Canvas) -> list[PointHandle]:
        """The handles on the line of the chosen run's start."""
        raise NotImplementedError

    @property
    def _start_is_draggable(self) -> bool:
        is_plain = self.scene.model.degree == 1 and self.objective.has_intercept
        return is_plain and self.shows("line") and self.can_move_start

    def draw_past_and_future(self, canvas: Canvas, step: int) -> None:
        """Draw a lone run's last few fits, and the one that it ends at, so that an edit shows even at step 0."""
        own = self.own_step(step)
        colour = canvas.theme.run(self.chosen)
        if own and self.shows_handles and self._start_is_draggable:
            canvas.curve(self.line_of(canvas, self.run.fit(0)), translucent(colour, 0.45), 1.0, DASHED)
        if not self.alone:
            return
        if self.shows("ahead") and self.run.verdict != "diverged" and own < self.run.steps:
            end = self.line_of(canvas, self.run.fit(-1))
            canvas.curve(end, translucent(colour, 0.45), 1.3)
            if own == 0 and not self.run.is_growing:
                canvas.label_along(_("where it ends"), end, colour, 0.7)
        if self.shows("earlier") and own:
            steps = earlier_steps(own)
            for order, fit in enumerate(self.run.fit(steps)):
                canvas.curve(self.line_of(canvas, fit), faded(colour, age=len(steps) - order), 1.0)

    def draw_exact_fit(self, canvas: Canvas) -> None:
        if not self.shows_exact_fit:
            return
        line = self.line_of(canvas, self.objective.best_fit)
        if self.shows("line"):
            canvas.curve(line, canvas.theme.best, 1.4, DASHED)
            canvas.label_along(exact_name(self.solution), line, canvas.theme.best, 0.9)
        else:  # alone, it is the subject
            canvas.curve(line, canvas.theme.best, PATH_WIDTH)

    def draw_rows(self, canvas: Canvas, fit: Array | None, step: int) -> None:
        training = canvas.px(*self.spots(self.training.x, self.training.y))
        self.draw_points(canvas, training, canvas.px(*self.spots(self.test.x, self.test.y)))
        if self.shows("mistakes") and fit is not None:
            self.ring_mistakes(canvas, training, fit)
        own = self.own_step(step)
        batches = self.run.during(own).batches
        if batches and self.shows("line") and not self.scene.run.hidden:
            rows = batches.at(own)[:MOST_RINGED]
            for point in canvas.px(*self.spots(self.dataset.x[rows], self.dataset.y[rows])).tolist():
                canvas.marker(point, None, self.point_size + 2, "square", canvas.theme.run(self.chosen))

    def is_framed(self, canvas: Canvas) -> bool:
        return bool(canvas.holds(canvas.px(*self.spots(self.training.x, self.training.y))).all())

    def _points(self, canvas: Canvas) -> NearestHandle:
        return NearestHandle(*self.spots(self.training.x, self.training.y), self._moved, canvas.theme.data)

    def _row_of(self, drawn: int) -> int:
        return int(drawn_rows(self.objective.rows)[drawn])

    def _moved(self, drawn: int, across: float, up: float) -> Changes:
        x, y = self.row_at(across, up, self.training.y[drawn])
        return with_point_moved(self.solution, self._row_of(drawn), x, y)

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        handles: list[Handle] = [self._points(canvas)] if are_points_movable(self.solution, editing_points) else []
        if self._start_is_draggable and not editing_points:
            handles += self.start_handles(canvas)
        return handles

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """A click on a point changes its class. Elsewhere it adds one, in the class of its nearest neighbour."""
        if not (pointer.editing_points and are_points_movable(self.solution, editing_points=True)):
            return None
        points = self._points(canvas)
        drawn = points.index_near(canvas, pointer.position)
        if pointer.secondary:
            return None if drawn is None else without_points(self.solution, [self._row_of(drawn)])
        if drawn is not None:
            return with_class_changed(self.solution, self._row_of(drawn))
        nearest = np.hypot(*(canvas.px(points.x, points.y) - pointer.position).T).argmin()
        return with_point_added(self.solution, *self.row_at(*canvas.value(pointer.position), self.training.y[nearest]))

    def chance_in_words(self, x: Array, fit: Array) -> str:
        """What a fit says about one row of features."""
        chance = sigmoid(self.scores(self.objective.design(x[None]), fit))[0]
        return f"P({self.class_in_words(1)}) = {chance:.3f}" if np.isfinite(chance) else ""

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        drawn = self._points(canvas).index_near(canvas, pointer.position)
        x = np.array(self.row_at(*canvas.value(pointer.position), 0)[0]) if drawn is None else self.training.x[drawn]
        fit = self.subject(pointer.step)
        chance = "" if fit is None else self.chance_in_words(x, fit)
        place = ", ".join(number(value, 4) for value in x)
        return f"{chance} · ({place})" if chance else f"({place})"
