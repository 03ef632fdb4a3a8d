"""The fit of several features: a plane among the points for two, and otherwise predicted against actual."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import truth
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.main.fits.fit_parts import drawn_rows, note_on_sample
from gd_explorer.figures.turning import TurningFigure
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import MarkerSwatch, draw_legend
from gd_explorer.plotting.projection import SQUARE, Camera
from gd_explorer.plotting.theme import DASHED, DOTTED, Dash, translucent
from gd_explorer.scene.schema import Generated

_MOST_RESIDUALS = 300


class _Rows(NamedTuple):
    x: Array
    y: Array
    design: Array


class _SeveralFeatures(Figure):
    objective: Regression

    def _sample(self, x: Array, y: Array) -> _Rows:
        rows = drawn_rows(len(y))
        return _Rows(x[rows], y[rows], self.objective.design(x[rows]))

    @cached_property
    def training(self) -> _Rows:
        return self._sample(self.objective.dataset.x, self.objective.dataset.y)

    @cached_property
    def test(self) -> _Rows:
        return self._sample(self.objective.dataset.test_x, self.objective.dataset.test_y)

    @property
    def size(self) -> float:
        """The radius of a point, smaller when there are many."""
        return float(np.interp(np.log10(len(self.training.y)), (1, 2, 3.3), (4.2, 3.0, 1.7)))

    @property
    def residual_rows(self) -> slice:
        return slice(None, None, math.ceil(len(self.training.y) / _MOST_RESIDUALS))

    def predicted(self, rows: _Rows, fit: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(rows.design @ fit + self.objective.fixed_b)

    def fit_at(self, index: int, step: int) -> Array:
        return self.solution.runs[index].fit(self.solution.step_of(index, step))

    def y_axis(self, label: str) -> Axis:
        """An axis for y, with room for the starting fit unless that would flatten the data."""
        low, high = self.objective.dataset.extent[-1]
        room = 1.5 * (high - low or abs(high) or 1)
        start = self.predicted(self.training, self.run.fit(0))
        near = [end for end in (start.min(), start.max()) if low - room <= end <= high + room]
        return around([low, high, *near], label)

    def subtitle(self, step: int) -> str:
        parts = []
        if self.objective.y_variance and self.shows("line"):
            explained = float(self.objective.r2(self.fit_at(self.chosen, step)))
            if explained >= 0:  # below zero it is no share of anything
                parts.append(f"R² = {number(explained, 4, zeros=True)}")
        return " · ".join([*parts, *note_on_sample(self.objective.rows)])

    def say_out_of_view(self, canvas: Canvas) -> None:
        places = [(canvas.right - 4, canvas.top + 2 + 18 * line) for line in range(3)]
        canvas.label(_("out of view"), places, canvas.theme.run(self.chosen), (1, 0))


class PredictedAgainstActual(_SeveralFeatures):
    """The data is the diagonal, and a fit is the cloud that closes in on it."""

    panel = "fit"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return _feature_count(solution) > 1 and not PlaneFit.applies(solution)

    def heading(self) -> str:
        return _("Predicted against actual")

    def axes(self) -> Axes:
        dataset = self.objective.dataset
        actual = around(dataset.extent[-1], _("actual {name}").format(name=dataset.y_name))
        return Axes(actual, self.y_axis(_("predicted")))

    def backdrop_key(self) -> object:
        return self.objective, self.chosen

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        key = []
        if self.shows("line") and self.objective.has_test:
            key += [
                (MarkerSwatch(theme.run(self.chosen), theme.marker(self.chosen)), _("training")),
                (MarkerSwatch(theme.data, "diamond"), _("test")),
            ]
        if self.shows("best-fit"):
            exact = canvas.px(self.training.y, self.predicted(self.training, self.objective.best_fit))
            canvas.scatter(exact, theme.rule, self.size + 0.8, opacity=0.8)
            key.append((MarkerSwatch(theme.rule), _("exact fit")))
        draw_legend(canvas, key)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        actual = self.training.y
        opacity = _opacity(len(actual))
        for index in self.solution.shown:
            fit = self.fit_at(index, step)
            colour = theme.run(index)
            points = canvas.px(actual, self.predicted(self.training, fit))
            if self.shows("residuals") and index == self.chosen:
                rows = self.residual_rows
                canvas.segments(points[rows], canvas.px(actual[rows], actual[rows]), translucent(colour, 0.35))
            if self.shows("line") and index == self.chosen:
                held_out = canvas.px(self.test.y, self.predicted(self.test, fit))
                canvas.scatter(held_out, theme.data, self.size, "diamond", opacity)
                if canvas.holds(points).mean() < 0.5:
                    self.say_out_of_view(canvas)
            if self.shows("line"):
                canvas.scatter(points, colour, self.size, theme.marker(index), opacity)
        if self.shows("data"):
            ends = np.array([canvas.x.low, canvas.x.high])
            canvas.curve(canvas.px(ends, ends), theme.best, 1.2, DASHED)
            canvas.label_along(_("predicted = actual"), canvas.px(ends, ends), theme.muted, 0.97)


class PlaneFit(TurningFigure, _SeveralFeatures):
    """The points in a box, and the plane that each run has reached."""

    panel = "fit"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return _feature_count(solution) == 2 and solution.scene.model.degree <= 1

    @cached_property
    def _box(self) -> tuple[Axis, Axis, Axis]:
        dataset = self.objective.dataset
        first, second = (around(dataset.extent[index], dataset.x_names[index]) for index in (0, 1))
        return first, second, self.y_axis(dataset.y_name)

    @cached_property
    def _corners(self) -> _Rows:
        """The four corners of the box's floor, as rows to predict at."""
        x = np.where(SQUARE, [axis.high for axis in self._box[:2]], [axis.low for axis in self._box[:2]])
        return _Rows(x, np.zeros(4), self.objective.design(x))

    def _camera(self, canvas: Canvas) -> Camera:
        return Camera(canvas.rect, self._box, self.viewpoint)

    def backdrop_key(self) -> object:
        return self._box, self.viewpoint

    def draw_backdrop(self, canvas: Canvas) -> None:
        self._camera(canvas).draw_walls(canvas)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        camera = self._camera(canvas)
        fit = self.fit_at(self.chosen, step)
        # The points beyond the chosen run's plane go under it, and the rest over it.
        from_above = _is_seen_from_above(camera.project(self._plane(camera, fit)))
        self._draw_points(canvas, camera, fit, above=not from_above)
        if self.shows("line"):
            for index in self.solution.shown:
                in_view = self._draw_plane(canvas, camera, self.fit_at(index, step), theme.run(index))
                if not in_view and index == self.chosen:
                    self.say_out_of_view(canvas)
        if self.shows("truth") and isinstance(self.scene.data, Generated):
            plane = camera.cube(self._corners.x, truth(self.scene.data, self._corners.x))
            _draw_outline(canvas, camera.project(_inside_box(plane)), theme.truth, DOTTED, _("truth"))
        if self.shows("best-fit"):
            plane = self._plane(camera, self.objective.best_fit)
            _draw_outline(canvas, camera.project(_inside_box(plane)), theme.best, DASHED, _("exact fit"))
        self._draw_points(canvas, camera, fit, above=from_above)
        if self.shows("data") and self.objective.has_test:
            key = [(MarkerSwatch(theme.data), _("training")), (MarkerSwatch(theme.test, "diamond"), _("test"))]
            draw_legend(canvas, key, corner=(1, 0), stacked=True)

    def _plane(self, camera: Camera, fit: Array) -> Array:
        """A fit's four corners in the cube."""
        return camera.cube(self._corners.x, self.predicted(self._corners, fit))

    def _draw_points(self, canvas: Canvas, camera: Camera, fit: Array, above: bool) -> None:
        """Draw the points on one side of a fit, and their residuals."""
        theme = canvas.theme
        if self.shows("residuals") and not self.scene.run.hidden:
            rows = self.residual_rows
            x, y = self.training.x[rows], self.training.y[rows]
            feet = self.predicted(self.training, fit)[rows]
            side = (y > feet) == above
            feet = np.clip(feet, self._box[2].low, self._box[2].high)
            starts, ends = camera.project(camera.cube(x[side], np.array([y[side], feet[side]])))
            canvas.segments(starts, ends, translucent(theme.run(self.chosen), 0.55))
        if self.shows("data"):
            for sample, colour, shape in ((self.test, theme.test, "diamond"), (self.training, theme.data, "circle")):
                side = (sample.y > self.predicted(sample, fit)) == above
                points = camera.project(camera.cube(sample.x[side], sample.y[side]))
                canvas.scatter(points, colour, self.size, shape, opacity=0.75)

    def _draw_plane(self, canvas: Canvas, camera: Camera, fit: Array, colour: str) -> bool:
        """Returns whether any of it is in view."""
        corners = self._plane(camera, fit)
        inside = _inside_box(corners)
        if not len(inside):
            return False
        alone = len(self.solution.shown) == 1
        canvas.polygon(camera.project(inside), translucent(colour, 0.22 if alone else 0.1), colour, 1.8)
        if alone:
            for line in _grid_on(corners):
                start, end = camera.project(line)
                canvas.line(start, end, translucent(colour, 0.3))
        return True


def _feature_count(solution: Solution) -> int:
    """How many features predict a number: none, if they predict a class."""
    return 0 if solution.regression is None or solution.classifier else solution.regression.dataset.x.shape[1]


def _opacity(points: int) -> float:
    if points <= 30:
        return 0.85
    return 0.6 if points <= 500 else 0.4


def _is_seen_from_above(corners: Array) -> bool:
    """Whether a plane's corners, as pixels, go round the same way as those of the floor."""
    origin, along, _far, across = corners
    with np.errstate(all="ignore"):
        return not np.linalg.det(np.nan_to_num([along - origin, across - origin])) > 0


def _draw_outline(canvas: Canvas, corners: Array, colour: str, dash: Dash, name: str) -> None:
    closed = np.vstack([corners, corners[:1]])
    canvas.curve(closed, colour, 1.4, dash)
    canvas.label_along(name, closed, colour, 0.4)


def _grid_on(corners: Array) -> Iterator[Array]:
    """The two ends of each line of a grid on a plane, cut to the box."""
    for a, b, c, d in (corners, np.roll(corners, 1, axis=0)):
        for share in np.arange(1, 6) / 6:
            points = _inside_box(np.array([a + share * (b - a), d + share * (c - d)]))
            if len(points):
                along = points[:, :2].sum(axis=1)
                yield points[[along.argmin(), along.argmax()]]


def _inside_box(polygon: Array) -> Array:
    """The part of a flat polygon, as (corners, 3), with heights from 0 to 1."""
    corners = list(polygon) if np.abs(polygon).max() < 1e12 else []
    for level, inward in ((0, 1), (1, -1)):
        kept = []
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            here, there = inward * (start[2] - level), inward * (end[2] - level)
            if here >= 0:
                kept.append(start)
            if here * there < 0:
                kept.append(start + here / (here - there) * (end - start))
        corners = kept
    return np.reshape(corners, (-1, 3))
