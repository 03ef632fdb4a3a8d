"""What the pictures of two classes share: the points and their key, the accuracy, and editing by hand."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.point_edits import with_class_changed, with_point_added, with_point_moved, without_points
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import label_text
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.figures.handles import Handle, NearestHandle
from gd_explorer.figures.main.fit_handles import are_points_movable
from gd_explorer.figures.main.fit_parts import (
    accuracy_text,
    drawn_rows,
    earlier_steps,
    exact_name,
    faded,
    note_on_sample,
)
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import Entry, Legend, MarkerSwatch, draw_legend, free_corner
from gd_explorer.plotting.text import LINE, elided, printable
from gd_explorer.plotting.theme import CLASS_MARKERS, DASHED, PATH_WIDTH, text_width, translucent
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.example_names import shown_name

_MOST_RINGED = 300  # mistakes; more would bury the points
_LONGEST_NAME = 90  # pixels


class LabelledRows(NamedTuple):
    x: Array
    y: Array  # 0 or 1
    design: Array


class ClassFigure(Figure):
    objective: Regression

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.dataset = self.objective.dataset
        self.alone = solution.shown == (self.chosen,)

    def _sample(self, x: Array, y: Array) -> LabelledRows:
        rows = drawn_rows(len(y))
        return LabelledRows(x[rows], y[rows], self.objective.design(x[rows]))

    @cached_property
    def training(self) -> LabelledRows:
        return self._sample(self.dataset.x, self.dataset.y)

    @cached_property
    def test(self) -> LabelledRows:
        return self._sample(self.dataset.test_x, self.dataset.test_y)

    @cached_property
    def class_names(self) -> list[str]:
        """Numbers say little by themselves, so they come with the name of their column."""
        names = [printable(shown_name(name)) for name in map(label_text, self.dataset.labels or (0.0, 1.0))]
        if all(name.lstrip("-−").replace(".", "").isdigit() for name in names):
            column = elided(shown_name(self.dataset.y_name), _LONGEST_NAME - 20)
            return [f"{column} = {name}" for name in names]
        return [elided(name, _LONGEST_NAME) for name in names]

    # Fits

    def scores(self, design: Array, fit: Array) -> Array:
        """The log-odds of the second class, at each row of a design."""
        with np.errstate(all="ignore"):
            return np.asarray(design @ fit + self.objective.fixed_b)

    def fit_at(self, index: int, step: int) -> Array:
        return self.solution.runs[index].fit(self.solution.step_of(index, step))

    @property
    def shows_exact_fit(self) -> bool:
        return self.shows("best-fit") and self.objective.has_minimum

    def subject(self, step: int) -> Array | None:
        """The fit that the picture is about: the chosen run's, or else the exact one."""
        if self.shows("line") and not self.scene.run.hidden:
            return self.fit_at(self.chosen, step)
        return self.objective.best_fit if self.shows_exact_fit else None

    def fit_in_words(self, fit: Array, step: int) -> list[str]:
        degree = self.scene.model.degree
        return [] if degree == 1 else [_("degree {degree}").format(degree=degree)]

    def accuracy_in_words(self, fit: Array) -> list[str]:
        classifier = self.solution.classifier
        assert classifier
        if not np.isfinite(fit).all():
            return []
        parts = [accuracy_text(classifier.accuracy(fit))]
        if classifier.has_test:
            parts.append(_("test {share:.1%}").format(share=classifier.test_accuracy(fit)))
        return parts

    def subtitle(self, step: int) -> str:
        parts = []
        fit = self.subject(step)
        if fit is not None:
            if self.shows("line") and not self.alone:
                parts.append(self.solution.name)
            parts += [*self.fit_in_words(fit, step), *self.accuracy_in_words(fit)]
        elif self.shows("best-fit"):
            parts.append(_("no exact fit: the classes can be separated"))
        return " · ".join([*parts, *note_on_sample(self.objective.rows)])

    # Points

    @cached_property
    def point_size(self) -> float:
        return float(np.interp(np.log10(len(self.training.y)), (1, 2, 3.3), (4.8, 3.5, 1.9)))

    def draw_points(self, canvas: Canvas, training: Array, test: Array) -> None:
        """Draw the rows at these pixels. Test rows are small and pale, so that they never bury the others."""
        opacity = 0.92 if len(training) <= 300 else 0.7
        layers = (
            (test, self.test.y, 0.55 * self.point_size, 0.4),
            (training, self.training.y, self.point_size, opacity),
        )
        for points, y, size, strength in layers:
            for label, shape in enumerate(CLASS_MARKERS):
                canvas.scatter(points[y == label], canvas.theme.classes[label], size, shape, strength)

    def ring_mistakes(self, canvas: Canvas, training: Array, fit: Array) -> None:
        """Ring those of the training rows, which lie at these pixels, that a fit puts in the wrong class."""
        wrong = training[(self.scores(self.training.design, fit) >= 0) != self.training.y]
        if len(wrong) <= _MOST_RINGED:
            for point in wrong.tolist():
                canvas.marker(point, None, self.point_size + 4, edge=canvas.theme.alarm)

    def draw_key(self, canvas: Canvas, scale: Sequence[Entry] = ()) -> None:
        """Name the classes, and any scale of colours, on either side of the x axis's name or else in the plot."""
        theme = canvas.theme
        entries: list[Entry] = [
            (MarkerSwatch(colour, shape), name)
            for colour, shape, name in zip(theme.classes, CLASS_MARKERS, self.class_names, strict=True)
        ]
        line = QRectF(4, canvas.bottom + LINE + 6, canvas.right + 6, LINE)
        middle = canvas.rect.center().x()
        half_label = text_width(canvas.x.label) / 2 + 6
        classes = Legend(entries, line.width())
        colours = Legend(scale, line.width())
        with canvas.clipped(line):
            below = canvas.inset(line, None)
            if line.right() - colours.width > middle + half_label:
                colours.draw(below, (line.right(), line.top()), (1, 0))
            if line.left() + classes.width < middle - half_label:
                classes.draw(below, (line.left(), line.top()))
                return
        draw_legend(canvas, entries, free_corner(canvas, entries), stacked=True)


class EditableClasses(ClassFigure):
    """Classes whose points stand at values of the axes, so that they can be pointed at."""

    def spots(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Where rows stand, across and up."""
        raise NotImplementedError

    def row_at(self, across: float, up: float, label: float) -> tuple[tuple[float, ...], float]:
        """The features and the class of a point of this class that is put at a spot."""
        raise NotImplementedError

    def line_of(self, canvas: Canvas, fit: Array) -> Array:
        """The pixels of the line that stands for a fit."""
        raise NotImplementedError

    def draw_past_and_future(self, canvas: Canvas, step: int) -> None:
        """Draw a lone run's last few fits, and the one that it ends at, so that an edit shows even at step 0."""
        if not self.alone:
            return
        own = self.own_step(step)
        colour = canvas.theme.run(self.chosen)
        if self.shows("ahead") and self.run.verdict != "diverged" and own < self.run.steps:
            end = self.line_of(canvas, self.run.fit(-1))
            canvas.curve(end, translucent(colour, 0.45), 1.3)
            if own == 0:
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
        if self.run.batches and self.shows("line") and not self.scene.run.hidden:
            rows = self.run.batches.at(self.own_step(step))[:_MOST_RINGED]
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
        return [self._points(canvas)] if are_points_movable(self.solution, editing_points) else []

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
        return f"P({self.class_names[1]}) = {chance:.3f}" if np.isfinite(chance) else ""

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        drawn = self._points(canvas).index_near(canvas, pointer.position)
        if drawn is None:
            x = np.array(self.row_at(*canvas.value(pointer.position), 0)[0])
            name = ""
        else:
            x = self.training.x[drawn]
            name = self.class_names[int(self.training.y[drawn])]
        fit = self.subject(pointer.step)
        place = ", ".join(number(value, 4) for value in x)
        return " · ".join(filter(None, (f"({place})", name, "" if fit is None else self.chance_in_words(x, fit))))
