"""What the pictures of two classes share: the points, their key and the accuracy."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import label_text
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.main.fits.fit_parts import (
    accuracy_text,
    drawn_rows,
    note_on_sample,
)
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import Entry, Legend, MarkerSwatch, draw_legend, free_corner
from gd_explorer.plotting.text import LINE, elided, printable
from gd_explorer.plotting.theme import CLASS_MARKERS, text_width
from gd_explorer.scene.example_names import shown_name

MOST_RINGED = 300  # points; more rings would bury them

_LONGEST_NAME = 90  # pixels
_GAP = 14  # pixels between the key and the name of the x axis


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
        labels = self.dataset.labels or (0.0, 1.0)
        return [elided(printable(label_text(label)), _LONGEST_NAME) for label in labels]

    @cached_property
    def column_name(self) -> str:
        return elided(printable(shown_name(self.dataset.y_name)), _LONGEST_NAME)

    def class_in_words(self, label: int) -> str:
        """A class's name says little without that of its column."""
        return f"{self.column_name} = {self.class_names[label]}"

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

    def fit_in_words(self, step: int) -> list[str]:
        degree = self.scene.model.degree
        return [] if degree == 1 else [_("degree {degree}").format(degree=degree)]

    def accuracy_in_words(self, fit: Array) -> list[str]:
        classifier = self.solution.classifier
        assert classifier
        if not np.isfinite(fit).all():
            return []
        parts = [accuracy_text(classifier.accuracy(fit))]
        if classifier.has_test:
            parts.append(_("test (small points) {share:.1%}").format(share=classifier.test_accuracy(fit)))
        return parts

    def subtitle(self, step: int) -> str:
        parts = []
        fit = self.subject(step)
        if fit is not None:
            if self.shows("line") and not self.alone:
                parts.append(self.solution.name)
            parts += [*self.fit_in_words(step), *self.accuracy_in_words(fit)]
        elif self.shows("best-fit"):
            parts.append(_("no exact fit: the classes can be separated"))
        return " · ".join([*parts, *note_on_sample(self.objective.rows)])

    # Points

    @cached_property
    def point_size(self) -> float:
        return float(np.interp(np.log10(len(self.training.y)), (1, 2, 3.3), (5.0, 3.9, 1.9)))

    def draw_points(self, canvas: Canvas, training: Array, test: Array) -> None:
        """Draw the rows at these pixels. Test rows are small and pale, so that they never bury the others."""
        opacity = 0.92 if len(training) <= 300 else 0.7
        layers = (
            (test, self.test.y, 0.5 * self.point_size, 0.45 if len(test) <= 300 else 0.27),
            (training, self.training.y, self.point_size, opacity),
        )
        for points, y, size, strength in layers:
            for label, shape in enumerate(CLASS_MARKERS):
                canvas.scatter(points[y == label], canvas.theme.classes[label], size, shape, strength)

    def ring_mistakes(self, canvas: Canvas, training: Array, fit: Array) -> None:
        """Ring those of the training rows, which lie at these pixels, that a fit puts in the wrong class."""
        wrong = training[(self.scores(self.training.design, fit) >= 0) != self.training.y]
        if len(wrong) <= MOST_RINGED:
            for point in wrong.tolist():
                canvas.marker(point, None, self.point_size + 4, edge=canvas.theme.alarm)

    def draw_key(self, canvas: Canvas, scales: Sequence[Entry] = ()) -> None:
        """Name the classes left of the x axis's name, or else in the plot. The first scale that fits goes right."""
        swatches = list(map(MarkerSwatch, canvas.theme.classes, CLASS_MARKERS))
        in_full = [(swatch, self.class_in_words(label)) for label, swatch in enumerate(swatches)]
        in_brief = [in_full[0], (swatches[1], self.class_names[1])]
        bare = list(zip(swatches, self.class_names, strict=True))
        line = QRectF(4, canvas.bottom + LINE + 6, canvas.right + 6, LINE)
        middle = canvas.rect.center().x()
        half_label = text_width(canvas.x.label) / 2 + _GAP
        ramps = (Legend([scale], math.inf) for scale in scales)
        colours = next((ramp for ramp in ramps if line.right() - ramp.width > middle + half_label), None)
        keys = (Legend(entries, math.inf) for entries in (in_full, in_brief, bare))
        classes = next((key for key in keys if line.left() + key.width < middle - half_label), None)
        with canvas.clipped(line):
            below = canvas.inset(line, None)
            if colours:
                colours.draw(below, (line.right(), line.top()), (1, 0))
            if classes:
                classes.draw(below, (line.left(), line.top()))
        if classes is None:
            draw_legend(canvas, bare, free_corner(canvas, bare), stacked=True)
