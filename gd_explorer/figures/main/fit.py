"""The points, and the line or curve that descent has reached."""

from functools import cached_property

import numpy as np

from gd_explorer.analysis.point_edits import can_edit_points, with_point_added, with_point_moved, without_points
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.dataset import Array, truth
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import REACH, Drag, Figure, Pointer
from gd_explorer.plotting.axes import Axes, around
from gd_explorer.plotting.canvas import CLOUD, Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, DOTTED, PATH_WIDTH, text_width, translucent
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import Generated, Points

_FEW = 30  # points, each of which matters
_EARLIER = 5  # fading lines
_MOST_RESIDUALS, _MOST_SQUARES = 1000, 200  # beyond these, those of an even sample of the rows are drawn


class Fit(Figure):
    title = N_("Fit")
    objective: Regression

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and solution.regression.dataset.x.shape[1] == 1

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.dataset, self.straight = self.objective.dataset, self.scene.model.degree <= 1
        self._grid: tuple[Canvas, Array, Array] | None = None

    def subtitle(self, step: int) -> str:
        if not self.shows("line") or self.solution.shown != (self.chosen,):
            return ""
        if self.scene.model.degree != 1:
            return _("degree {degree}").format(degree=self.scene.model.degree)
        w, b = self.objective.w_and_b(self.run.theta[self.own_step(step)])
        x_size, y_size = (max(map(abs, ends)) for ends in self.dataset.extent)
        w, b = (
            w * (abs(w) * x_size > 1e-13 * y_size or not x_size),
            b * (abs(b) > 1e-13 * y_size),
        )  # less is only rounding
        return f"ŷ = {number(w[0], 4, zeros=True)} x {'−' if b < 0 else '+'} {number(abs(float(b)), 4, zeros=True)}"

    def axes(self) -> Axes:
        (x_low, x_high), (y_low, y_high) = self.dataset.extent
        # Make room for the starting line, unless that would flatten the data.
        ends, room = np.array([[x_low], [x_high]]), 1.5 * (y_high - y_low or abs(y_high) or 1)
        start = self.objective.predict(self.run.fit(0), ends)
        start = start[(y_low - room <= start) & (start <= y_high + room)]
        return Axes(
            around([x_low, x_high], self.dataset.x_names[0]), around([y_low, y_high, *start], self.dataset.y_name)
        )

    def is_framed(self, canvas: Canvas) -> bool:
        return bool(canvas.holds(canvas.px(*np.array(self.dataset.extent))).all())

    def backdrop_key(self) -> object:
        return self.dataset

    def draw_backdrop(self, canvas: Canvas) -> None:
        if self.shows("data"):
            data, theme = self.dataset, canvas.theme
            if len(data.test_y):
                crowded = len(data.test_y) > 3 * len(data.y)
                points = canvas.px(data.test_x[:, 0], data.test_y)
                canvas.scatter(points, theme.test, 1.5 if crowded else self._size, "diamond", 0.3 if crowded else 0.7)
                self._draw_key(canvas)
            points, few = canvas.px(data.x[:, 0], data.y), len(data.y) <= _FEW
            canvas.scatter(points, theme.data, self._size, opacity=0.9 if few else 0.6)
            for point in points if few else ():
                canvas.reserve(point, 5)

    def _draw_key(self, canvas: Canvas) -> None:
        """Above the plot, where no curve can run into it."""
        theme, x, y = canvas.theme, canvas.right, canvas.top - 11
        with canvas.unclipped(2 * LINE):
            for text, colour, shape in ((_("test"), theme.test, "diamond"), (_("training"), theme.data, "circle")):
                canvas.text(text, (x, y), colour, (1, 0.5))
                canvas.marker((x - text_width(text) - 8, y), colour, 3.5, shape)
                x -= text_width(text) + 24

    @property
    def _size(self) -> float:
        return float(np.interp(np.log10(len(self.dataset.y)), (1, 2, 3.5), (4.5, 3.2, 1.7)))

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        if self.shows("truth") and isinstance(self.scene.data, Generated):
            x = np.linspace(canvas.x.low, canvas.x.high, 300)
            curve = canvas.px(x, truth(self.scene.data, x[:, None]))
            canvas.curve(curve, theme.truth, 1.8, DOTTED)
            canvas.label_along(_("truth"), curve, theme.truth, 0.3)
        if self.shows("best-fit"):
            curve = self._curves(canvas, self.objective.best_fit)
            width, dash = (1.4, DASHED) if self.shows("line") else (PATH_WIDTH, ())  # alone, it is the subject
            canvas.curve(curve, theme.best, width, dash)
            if self.shows("line") and not self.run.steps:  # a line that stays put must not seem to own the label
                still = self._curves(canvas, self.run.fit(0))
                canvas.inked.append(np.hstack([still[:-1], still[1:]]))
            canvas.label_along(
                _("exact fit, with the penalty") if self.scene.model.l2 else _("least squares"), curve, theme.best, 0.9
            )
        if canvas.on_screen and self._draggable:
            start = self._curves(canvas, self.run.fit(0))
            canvas.curve(start, theme.faint(theme.run(self.chosen), 0.45), 1.0, DASHED)
        if self.shows("line") and self.shows("ahead"):
            for index in self.solution.shown:  # where each run will end, so that an edit shows even at step 0
                if self.solution.runs[index].verdict != "diverged":
                    end = self._curves(canvas, self.solution.runs[index].fit(-1))
                    canvas.curve(end, theme.faint(theme.run(index), 0.35), 1.2)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme, own, visible = canvas.theme, self.own_step(step), not self.scene.run.hidden
        colour = theme.run(self.chosen)
        if visible and (self.shows("residuals") or self.shows("squares")):
            self._draw_residuals(canvas, self.run.fit(own), colour)
        if visible and self.run.batches and self.shows("data"):
            rows = self.run.batches.at(own)[:CLOUD]
            canvas.scatter(canvas.px(self.dataset.x[rows, 0], self.dataset.y[rows]), colour, self._size + 1.6)
        if not self.shows("line"):
            return
        if not own and self.shows("ahead") and self.solution.shown == (self.chosen,) and self.run.verdict != "diverged":
            points = canvas.px(self.dataset.x[:500, 0], self.dataset.y[:500])
            canvas.inked = [np.hstack([points - 2, points + 2])]
            canvas.label_along(_("where it ends"), self._curves(canvas, self.run.fit(-1)), colour, 0.55)
            canvas.inked = []
        if visible and self.shows("earlier") and own and len(self.solution.shown) == 1:
            # One by one at first, then further apart, so that they never all hide under the current line.
            steps = np.unique(np.maximum(own - max(1, own // 8) * np.arange(1, _EARLIER + 1), 0))
            for age, curve in zip(range(len(steps), 0, -1), self._curves(canvas, self.run.fit(steps)), strict=True):
                canvas.curve(curve, translucent(colour, 0.55 - 0.09 * age), 1.0)
        for index in self.solution.shown:
            curve = self._curves(canvas, self.solution.runs[index].fit(self.solution.step_of(index, step)))
            canvas.curve(curve, theme.run(index), PATH_WIDTH + 0.4, theme.dash(index))
            self._draw_sign(canvas, curve, index)
        if canvas.on_screen and self._draggable:
            for x, y in self._handles(canvas):  # at an edge, a handle points to where its line is
                shape = "triangle" if y <= canvas.top + 5 else "down" if y >= canvas.bottom - 5 else "circle"
                canvas.marker((x, y), theme.paper, 4.5 if shape == "circle" else 3.5, shape, colour)
            if shape != "circle" and not own:
                canvas.label(_("starting line"), [(x - 9, y + (4 if shape == "triangle" else -4))], colour, (1, 0.5))

    def _draw_sign(self, canvas: Canvas, curve: Array, index: int) -> None:
        """The run's marker on its line, or an arrow to where the line is when it is out of view."""
        theme, several = canvas.theme, len(self.solution.shown) > 1
        x = canvas.left + canvas.rect.width() * (0.5 + (0.035 * index - 0.1 if several else 0))
        # A line too steep to be drawn is judged by where it is at the sign.
        heights = curve[:, 1] if np.abs(curve[:, 1]).min() < 1e12 else np.interp([x], *curve.T)
        above, below = (heights < canvas.top).all(), (heights > canvas.bottom).all()
        if above or below:
            y, inward = (canvas.top + 2, 1) if above else (canvas.bottom - 2, -1)
            canvas.arrow((x, y + 22 * inward), (x, y), theme.run(index), PATH_WIDTH, 11)
            if not several:
                canvas.label(_("out of view"), [(x + 8, y + 12 * inward)], theme.run(index), (0, 0.5))
        elif several:
            canvas.marker((x, np.interp(x, *curve.T)), theme.run(index), 4.5, theme.marker(index), theme.paper)

    def _draw_residuals(self, canvas: Canvas, fit: Array, colour: str) -> None:
        most = _MOST_SQUARES if self.shows("squares") else _MOST_RESIDUALS
        rows = slice(None, None, -(-len(self.dataset.y) // most))
        x = self.dataset.x[rows]
        points, feet = canvas.px(x[:, 0], self.dataset.y[rows]), canvas.px(x[:, 0], self.objective.predict(fit, x))
        if self.shows("squares"):  # square on the page, so their areas are in proportion to the loss
            sides = np.minimum(np.abs(np.nan_to_num(feet[:, 1] - points[:, 1])), canvas.rect.height())
            piled = max(1.0, 4 * float(sides @ sides) / (canvas.rect.width() * canvas.rect.height()))
            # Heaped up, their fill would bury the points.
            fill = translucent(colour, 0.16 / piled) if piled < 6 else None
            edge = translucent(colour, 0.2 + 0.3 / piled)
            for (left, y), (_x, foot) in zip(points.tolist(), feet.tolist(), strict=True):
                side = abs(foot - y) * (1 if left < canvas.rect.center().x() else -1)
                canvas.rectangle((left, y), (left + side, foot), fill, edge)
        canvas.segments(
            points, feet, translucent(colour, 0.7 if len(x) <= _FEW else 0.4), 1.4 if len(x) <= _FEW else 1.0
        )

    def _curves(self, canvas: Canvas, fits: Array) -> Array:
        """(..., points, 2) pixels across the whole plot."""
        if not self._grid or self._grid[0] is not canvas:
            x = np.linspace(canvas.x.low, canvas.x.high, 2 if self.straight else 400)
            self._grid = canvas, x, self.objective.design(x[:, None]).T
        with np.errstate(all="ignore"):
            return canvas.px(self._grid[1], fits @ self._grid[2] + self.objective.fixed_b)

    # Gestures

    @cached_property
    def _draggable(self) -> bool:
        return self.scene.model.degree == 1 and self.shows("line") and not self.scene.run.hidden

    def _handles(self, canvas: Canvas) -> Array:
        """Two spots on the starting line, kept inside the plot so that a line out of view can be fetched back."""
        (x0, y0), (x1, y1) = self._curves(canvas, self.run.fit(0)).tolist()
        spots = [(x0 + share * (x1 - x0), y0 + share * (y1 - y0)) for share in (0.15, 0.85)]
        return np.array([(x, min(max(y, canvas.top + 5), canvas.bottom - 5)) for x, y in spots])

    def _point_under(self, canvas: Canvas, pointer: Pointer) -> int | None:
        if not (can_edit_points(self.objective) and (pointer.editing_points or isinstance(self.scene.data, Points))):
            return None
        distances = np.hypot(*(canvas.px(self.dataset.x[:, 0], self.dataset.y) - pointer.position).T)
        return int(distances.argmin()) if distances.min() <= REACH - 2 else None

    def grab(self, canvas: Canvas, pointer: Pointer) -> Drag | None:
        handles = self._handles(canvas) if self._draggable else np.zeros((0, 2))
        grabbed = [pointer.near(handle) for handle in handles]
        row = self._point_under(canvas, pointer)
        if row is not None and (pointer.editing_points or not any(grabbed)):
            return lambda position: with_point_moved(self.solution, row, *canvas.value(position))
        if not self._draggable:
            return None
        w, b = self.objective.w_and_b(self.run.theta[0])
        with np.errstate(all="ignore"):
            x, y = canvas.value(pointer.position)
            slope = w[0] * canvas.pixels_per_unit[1] / canvas.pixels_per_unit[0]
            on_line = abs(canvas.px(x, w[0] * x + b)[1] - pointer.position[1]) <= (REACH - 3) * np.hypot(1, slope)
        if not self.objective.has_intercept and (on_line or any(grabbed)):
            return lambda position: self._through((0.0, float(b)), canvas.value(position))
        if any(grabbed):
            pivot = canvas.value(handles[1 - grabbed.index(True)])
            own_x = canvas.value(handles[grabbed.index(True)])[0]
            return lambda position: self._through(pivot, (own_x, canvas.value(position)[1]))
        if on_line and not pointer.editing_points:
            return lambda position: self.move_start(np.array([w[0], b + canvas.value(position)[1] - y]))
        return None

    def _through(self, pivot: tuple[float, float], point: tuple[float, float]) -> Changes:
        w = (point[1] - pivot[1]) / (point[0] - pivot[0] or np.inf)
        return self.move_start(np.array([w, pivot[1] - w * pivot[0]])[: self.objective.parameters])

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        if not (pointer.editing_points and can_edit_points(self.objective)):
            return None
        row = self._point_under(canvas, pointer)
        if row is None:
            return None if pointer.secondary else with_point_added(self.solution, *canvas.value(pointer.position))
        return without_points(self.solution, [row]) if pointer.secondary else None

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        row = self._point_under(canvas, pointer)
        return "" if row is None else f"({number(self.dataset.x[row, 0])}, {number(self.dataset.y[row])})"
