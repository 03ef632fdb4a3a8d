"""The fit of several features: a plane among the points for two, and predicted against actual for more."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.dataset import truth
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.turning import TurningFigure
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import MarkerSwatch, draw_legend
from gd_explorer.plotting.projection import Camera
from gd_explorer.plotting.theme import DASHED, DOTTED, Dash, translucent
from gd_explorer.scene.schema import Generated

_MOST_POINTS, _MOST_RESIDUALS = 2000, 300
_FLOOR = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])


class _Rows(NamedTuple):
    x: Array
    y: Array
    design: Array


class _SeveralFeatures(Figure):
    panel = "fit"
    title = N_("Fit")
    objective: Regression

    def _sample(self, x: Array, y: Array) -> _Rows:
        """All the rows, or so few that a frame costs the same for a million."""
        if len(y) > _MOST_POINTS:
            rows = np.random.default_rng(0).choice(len(y), _MOST_POINTS, replace=False)
            x, y = x[rows], y[rows]
        return _Rows(x, y, self.objective.design(x))

    @cached_property
    def training(self) -> _Rows:
        return self._sample(self.objective.dataset.x, self.objective.dataset.y)

    @cached_property
    def test(self) -> _Rows:
        return self._sample(self.objective.dataset.test_x, self.objective.dataset.test_y)

    @property
    def size(self) -> float:
        return float(np.interp(np.log10(len(self.training.y)), (1, 2, 3.3), (4.2, 3.0, 1.7)))

    @property
    def residual_rows(self) -> slice:
        return slice(None, None, -(-len(self.training.y) // _MOST_RESIDUALS))

    def predicted(self, rows: _Rows, fit: Array) -> Array:
        with np.errstate(all="ignore"):
            return rows.design @ fit + self.objective.fixed_b

    def fit_at(self, index: int, step: int) -> Array:
        return self.solution.runs[index].fit(self.solution.step_of(index, step))

    def y_axis(self, label: str) -> Axis:
        """With room for the starting fit, unless that would flatten the data."""
        low, high = self.objective.dataset.extent[-1]
        start, room = self.predicted(self.training, self.run.fit(0)), 1.5 * (high - low or abs(high) or 1)
        return around(
            [low, high, *(end for end in (start.min(), start.max()) if low - room <= end <= high + room)], label
        )

    def subtitle(self, step: int) -> str:
        parts = []
        if self.objective.y_variance and self.shows("line"):
            parts.append(f"R² = {number(float(self.objective.r2(self.fit_at(self.chosen, step))), 4, zeros=True)}")
        if self.objective.rows > _MOST_POINTS:
            parts.append(_("{drawn:,} of {rows:,} rows drawn").format(drawn=_MOST_POINTS, rows=self.objective.rows))
        return " · ".join(parts)

    def say_out_of_view(self, canvas: Canvas) -> None:
        places = [(canvas.right - 4, canvas.top + 2 + 18 * line) for line in range(3)]
        canvas.label(_("out of view"), places, canvas.theme.run(self.chosen), (1, 0))


class PredictedAgainstActual(_SeveralFeatures):
    """The data is the diagonal, and a fit is the cloud that closes in on it."""

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and solution.regression.dataset.x.shape[1] > 2

    def heading(self) -> str:
        return _("Predicted against actual")

    def axes(self) -> Axes:
        dataset = self.objective.dataset
        actual = around(dataset.extent[-1], _("actual {name}").format(name=dataset.y_name))
        return Axes(actual, self.y_axis(_("predicted")))

    def backdrop_key(self) -> object:
        return self.objective, self.chosen

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme, key = canvas.theme, []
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
        theme, actual = canvas.theme, self.training.y
        opacity = 0.85 if len(actual) <= 30 else 0.6 if len(actual) <= 500 else 0.4
        for index in self.solution.shown:
            fit, colour = self.fit_at(index, step), theme.run(index)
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
    zoomable = False

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and solution.regression.dataset.x.shape[1] == 2

    @cached_property
    def _box(self) -> tuple[Axis, Axis, Axis]:
        dataset = self.objective.dataset
        first, second = (around(dataset.extent[index], dataset.x_names[index]) for index in (0, 1))
        return first, second, self.y_axis(dataset.y_name)

    @cached_property
    def _corners(self) -> _Rows:
        """Of the floor."""
        x = np.where(_FLOOR, [axis.high for axis in self._box[:2]], [axis.low for axis in self._box[:2]])
        return _Rows(x, np.zeros(4), self.objective.design(x))

    def _camera(self, canvas: Canvas) -> Camera:
        return Camera(canvas.rect, self._box, self.viewpoint)

    def backdrop_key(self) -> object:
        return (
            self._box,
            self.view.turn,
            self.view.tilt,
            self.objective.has_test,
            isinstance(self.scene.data, Generated),
        )

    def draw_backdrop(self, canvas: Canvas) -> None:
        self._camera(canvas).draw_walls(canvas)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        camera, theme, fit = self._camera(canvas), canvas.theme, self.fit_at(self.chosen, step)
        # The points beyond the chosen run's plane go under it, and the rest over it.
        origin, along, _far, across = camera.project(_cube(camera, self._corners.x, self.predicted(self._corners, fit)))
        with np.errstate(all="ignore"):
            from_above = not np.linalg.det(np.nan_to_num([along - origin, across - origin])) > 0
        self._draw_points(canvas, camera, fit, above=not from_above)
        for index in self.solution.shown if self.shows("line") else ():
            heights = self.predicted(self._corners, self.fit_at(index, step))
            if not self._draw_plane(canvas, camera, heights, theme.run(index)) and index == self.chosen:
                self.say_out_of_view(canvas)
        if self.shows("truth") and isinstance(self.scene.data, Generated):
            self._draw_outline(canvas, camera, truth(self.scene.data, self._corners.x), theme.truth, DOTTED, _("truth"))
        if self.shows("best-fit"):
            heights = self.predicted(self._corners, self.objective.best_fit)
            self._draw_outline(canvas, camera, heights, theme.best, DASHED, _("exact fit"))
        self._draw_points(canvas, camera, fit, above=from_above)
        if self.shows("data") and self.objective.has_test:
            for row, (text, colour) in enumerate((("● " + _("training"), theme.data), ("◆ " + _("test"), theme.test))):
                canvas.label(
                    text, [(canvas.right - 1, canvas.top + 17 * row + drop) for drop in (1, 19)], colour, (1, 0)
                )

    def _draw_points(self, canvas: Canvas, camera: Camera, fit: Array, above: bool) -> None:
        theme, upright = canvas.theme, self._box[2]
        if self.shows("residuals") and not self.scene.run.hidden:
            rows = self.residual_rows
            x, y, feet = self.training.x[rows], self.training.y[rows], self.predicted(self.training, fit)[rows]
            side, feet = (y > feet) == above, np.clip(feet, upright.low, upright.high)
            colour = translucent(theme.run(self.chosen), 0.55)
            points, feet = camera.project(_cube(camera, x[side], np.array([y[side], feet[side]])))
            canvas.segments(points, feet, colour)
        if self.shows("data"):
            for sample, colour, shape in ((self.test, theme.test, "diamond"), (self.training, theme.data, "circle")):
                side = (sample.y > self.predicted(sample, fit)) == above
                canvas.scatter(
                    camera.project(_cube(camera, sample.x[side], sample.y[side])), colour, self.size, shape, 0.75
                )

    def _draw_plane(self, canvas: Canvas, camera: Camera, heights: Array, colour: str) -> bool:
        corners = _cube(camera, self._corners.x, heights)
        inside = _between_floor_and_ceiling(corners)
        if not len(inside):
            return False
        alone = len(self.solution.shown) == 1
        canvas.polygon(camera.project(inside), translucent(colour, 0.22 if alone else 0.1), colour, 1.8)
        for a, b, c, d in (corners, np.roll(corners, 1, axis=0)) if alone else ():
            for share in np.arange(1, 6) / 6:
                rule = _between_floor_and_ceiling(np.array([a + share * (b - a), d + share * (c - d)]))
                if len(rule):
                    ends = camera.project(rule[[rule[:, :2].sum(axis=1).argmin(), rule[:, :2].sum(axis=1).argmax()]])
                    canvas.line(ends[0], ends[1], translucent(colour, 0.3))
        return True

    def _draw_outline(self, canvas: Canvas, camera: Camera, heights: Array, colour: str, dash: Dash, name: str) -> None:
        outline = camera.project(_between_floor_and_ceiling(_cube(camera, self._corners.x, heights)))
        outline = np.vstack([outline, outline[:1]])
        canvas.curve(outline, colour, 1.4, dash)
        canvas.label_along(name, outline, colour, 0.4)


def _cube(camera: Camera, x: Array, heights: Array) -> Array:
    return camera.cube(x, heights)


def _between_floor_and_ceiling(polygon: Array) -> Array:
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
