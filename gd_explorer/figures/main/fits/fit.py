"""The points, and the line or curve that descent has reached."""

import math
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gd_explorer.analysis.point_edits import with_point_added, without_points
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import truth
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Path, Pointer
from gd_explorer.figures.handles import REACH, Handle
from gd_explorer.figures.main.fits.fit_handles import StartingLine, data_handle
from gd_explorer.figures.main.fits.fit_parts import earlier_steps, exact_name, faded, line_in_words, shows_classes
from gd_explorer.figures.main.fits.run_lines import draw_run_lines
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import CLOUD, Canvas
from gd_explorer.plotting.legend import Legend, MarkerSwatch
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, DOTTED, PATH_WIDTH, Dash, translucent
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.example_names import shown_name
from gd_explorer.scene.schema import Generated

_FEW = 30  # points, each of which matters
_MOST_RESIDUALS = 1000  # beyond these, those of an even sample of the rows are drawn
_MOST_SQUARES = 200
_MOST_TO_AVOID = 500  # points, between which a label looks for room


class _Reference(NamedTuple):
    """A curve that the current fit is compared with."""

    name: str
    curve: Array
    colour: str
    width: float
    dash: Dash
    first: float  # the share of its length at which to name it


class Fit(Figure):
    panel = "fit"
    objective: Regression

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        regression = solution.regression
        return regression is not None and regression.dataset.x.shape[1] == 1 and not shows_classes(solution)

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.dataset = self.objective.dataset
        self._alone = solution.shown == (self.chosen,)
        self._start_is_draggable = self.scene.model.degree == 1 and self.shows("line") and self.can_move_start
        self._known_references: WeakKeyDictionary[Canvas, list[_Reference]] = WeakKeyDictionary()
        # x across the plot, and its (parameters, x) design
        self._grids: WeakKeyDictionary[Canvas, tuple[Array, Array]] = WeakKeyDictionary()

    def subtitle(self, step: int) -> str:
        if not (self.shows("line") and self._alone):
            return ""
        if self.scene.model.degree != 1:
            return _("degree {degree}").format(degree=self.scene.model.degree)
        return f"ŷ = {line_in_words(self.objective, self.run.theta[self.own_step(step)])}"

    def axes(self) -> Axes:
        """Round the data, with room for the starting line unless that would flatten them."""
        (x_low, x_high), (y_low, y_high) = self.dataset.extent
        room = 1.5 * (y_high - y_low or abs(y_high) or 1)
        start = self.objective.predict(self.run.fit(0), np.array([[x_low], [x_high]]))
        start = start[(y_low - room <= start) & (start <= y_high + room)]
        blank = self.blank_axes()
        return Axes(around([x_low, x_high], blank.x.label), around([y_low, y_high, *start], blank.y.label))

    def blank_axes(self) -> Axes:
        return Axes(Axis(0, 1, shown_name(self.dataset.x_names[0])), Axis(0, 1, shown_name(self.dataset.y_name)))

    def kept_in_view(self) -> list[Path]:
        """Each run's fit at both ends of the data."""
        if not self.shows("line"):
            return []
        ends = np.array(self.dataset.extent[0])
        design = self.objective.design(ends[:, None])
        paths = []
        for index in self.solution.shown:
            with np.errstate(all="ignore"):
                heights = design @ self.solution.runs[index].fit(slice(None)).T + self.objective.fixed_b
            paths += [Path(index, np.full(len(y), x), y) for x, y in zip(ends, heights, strict=True)]
        return paths

    def is_framed(self, canvas: Canvas) -> bool:
        return bool(canvas.holds(canvas.px(*np.array(self.dataset.extent))).all())

    # The data

    def backdrop_key(self) -> object:
        return self.dataset

    def draw_backdrop(self, canvas: Canvas) -> None:
        if not self.shows("data"):
            return
        if len(self.dataset.test_y):
            self._draw_test_points(canvas)
        x = self.dataset.x[:, 0]
        y = self.dataset.y
        few = len(y) <= _FEW
        canvas.scatter_values(x, y, canvas.theme.data, self._point_size, opacity=0.9 if few else 0.6)
        if few:
            for point in canvas.px(x, y):
                canvas.reserve(point, 5)

    def _draw_test_points(self, canvas: Canvas) -> None:
        theme = canvas.theme
        points = canvas.px(self.dataset.test_x[:, 0], self.dataset.test_y)
        if len(points) > 3 * len(self.dataset.y):  # they would bury the training points
            canvas.scatter(points, theme.test, 1.5, "diamond", opacity=0.3)
        else:
            canvas.scatter(points, theme.test, self._point_size, "diamond", opacity=0.7)
        entries = [(MarkerSwatch(theme.data), _("training")), (MarkerSwatch(theme.test, "diamond"), _("test"))]
        with canvas.unclipped(2 * LINE):  # above the plot, where no curve can run into it
            Legend(entries, canvas.rect.width()).draw(canvas, (canvas.right, canvas.top - 11), (1, 0.5))

    @cached_property
    def _point_size(self) -> float:
        return float(np.interp(np.log10(len(self.dataset.y)), (1, 2, 3.5), (4.5, 3.2, 1.7)))

    # The curves that stay put

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        for each in self._references(canvas):
            canvas.curve(each.curve, each.colour, each.width, each.dash)
        if self.shows_handles and self._start_is_draggable:
            start = self._curves(canvas, self.run.fit(0))
            canvas.curve(start, theme.faint(theme.run(self.chosen), 0.45), 1.0, DASHED)

    def draw_endings(self, canvas: Canvas) -> None:
        """So that an edit shows even at step 0."""
        theme = canvas.theme
        for index in self.solution.shown if self.shows("line") else ():
            run = self.solution.runs[index]
            if run.verdict != "diverged":
                canvas.curve(self._curves(canvas, run.fit(-1)), theme.faint(theme.run(index), 0.35), 1.2)

    def _references(self, canvas: Canvas) -> list[_Reference]:
        if canvas not in self._known_references:
            self._known_references[canvas] = self._new_references(canvas)
        return self._known_references[canvas]

    def _new_references(self, canvas: Canvas) -> list[_Reference]:
        theme = canvas.theme
        found = []
        if self.shows("truth") and isinstance(self.scene.data, Generated):
            x = np.linspace(canvas.x.low, canvas.x.high, 300)
            curve = canvas.px(x, truth(self.scene.data, x[:, None]))
            found.append(_Reference(_("truth"), curve, theme.truth, 1.8, DOTTED, 0.3))
        if not self.shows("best-fit"):
            return found
        is_squared = self.objective.is_squared_error
        name = exact_name(self.solution)
        curve = self._curves(canvas, self.objective.best_fit)
        if self.shows("line"):
            found.append(_Reference(name, curve, theme.best, 1.4, DASHED, 0.9))
        else:  # alone, it is the subject
            found.append(_Reference(name, curve, theme.best, PATH_WIDTH, (), 0.9))
        if not is_squared:  # for comparison
            plain = self._curves(canvas, self.objective.least_squares_fit)
            found.append(_Reference(_("least squares"), plain, theme.muted, 1.2, DOTTED, 0.8))
        return found

    # The step

    def draw_step(self, canvas: Canvas, step: int) -> None:
        own = self.own_step(step)
        for each in self._references(canvas):  # named in each frame, to keep off the lines and residuals that move
            canvas.label_along(each.name, each.curve, each.colour, each.first)
        if not self.scene.run.hidden:
            if self.shows("residuals") or self.shows("squares"):
                self._draw_residuals(canvas, self.run.fit(own))
            batches = self.run.during(own).batches
            if batches and self.shows("data"):
                rows = batches.at(own)[:CLOUD]
                batch = canvas.px(self.dataset.x[rows, 0], self.dataset.y[rows])
                canvas.scatter(batch, canvas.theme.run(self.chosen), self._point_size + 1.6)
        if not self.shows("line"):
            return
        if own == 0 and self._alone and self.shows("ahead") and self.run.verdict != "diverged":
            self._label_end(canvas)
        if own > 0 and self._alone and self.shows("earlier"):
            self._draw_earlier(canvas, own)
        if shown := self.solution.shown:
            fits = [self.solution.runs[index].fit(self.solution.step_of(index, step)) for index in shown]
            draw_run_lines(canvas, shown, self._curves(canvas, np.array(fits)))
        if own == 0 and self.shows_handles and self._start_is_draggable:
            self._label_handle_at_edge(canvas)

    def _label_end(self, canvas: Canvas) -> None:
        if self.run.is_growing:
            return
        if len(self.dataset.y) > _MOST_TO_AVOID:  # the line runs through a cloud, with no room beside it
            return
        end = self._curves(canvas, self.run.fit(-1))
        canvas.label_along(_("where it ends"), end, canvas.theme.run(self.chosen), 0.55)

    def _draw_earlier(self, canvas: Canvas, own: int) -> None:
        steps = earlier_steps(own)
        for order, curve in enumerate(self._curves(canvas, self.run.fit(steps))):
            canvas.curve(curve, faded(canvas.theme.run(self.chosen), age=len(steps) - order), 1.0)

    def _label_handle_at_edge(self, canvas: Canvas) -> None:
        handle = StartingLine(self, canvas).point_handles()[-1]
        if handle.arrows != "up-down":
            x, y = canvas.px(*handle.at)
            canvas.label(_("starting line"), [(x - REACH - 2, y)], handle.colour, (1, 0.5))

    def _draw_residuals(self, canvas: Canvas, fit: Array) -> None:
        colour = canvas.theme.run(self.chosen)
        squared = self.shows("squares") and self.objective.is_squared_error  # or their areas are not the loss
        stride = math.ceil(len(self.dataset.y) / (_MOST_SQUARES if squared else _MOST_RESIDUALS))
        x = self.dataset.x[::stride]
        points = canvas.px(x[:, 0], self.dataset.y[::stride])
        feet = canvas.px(x[:, 0], self.objective.predict(fit, x))
        if squared:
            _draw_squares(canvas, points, feet, colour)
        if len(x) <= _FEW:
            canvas.segments(points, feet, translucent(colour, 0.7), 1.4)
        else:
            canvas.segments(points, feet, translucent(colour, 0.4), 1.0)

    def _curves(self, canvas: Canvas, fits: Array) -> Array:
        """The (..., points, 2) pixels of fits, across the whole plot."""
        if canvas not in self._grids:
            x = np.linspace(canvas.x.low, canvas.x.high, 2 if self.scene.model.degree <= 1 else 400)
            self._grids[canvas] = x, self.objective.design(x[:, None]).T
        x, design = self._grids[canvas]
        with np.errstate(all="ignore"):
            return canvas.px(x, fits @ design + self.objective.fixed_b)

    # Gestures

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        points = data_handle(self.solution, canvas.theme.data, editing_points)
        of_data: list[Handle] = [points] if points else []
        if not self._start_is_draggable:
            return of_data
        line = StartingLine(self, canvas)
        if editing_points:
            return [*line.point_handles(), *of_data]
        return [line.line_handle(), *of_data, *line.point_handles()]

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        points = data_handle(self.solution, canvas.theme.data, pointer.editing_points)
        if points is None or not pointer.editing_points:
            return None
        row = points.index_near(canvas, pointer.position)
        if pointer.secondary:
            return None if row is None else without_points(self.solution, [row])
        return with_point_added(self.solution, *canvas.value(pointer.position)) if row is None else None

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        points = data_handle(self.solution, canvas.theme.data, pointer.editing_points)
        row = points.index_near(canvas, pointer.position) if points else None
        return "" if row is None else f"({number(self.dataset.x[row, 0])}, {number(self.dataset.y[row])})"


def _draw_squares(canvas: Canvas, points: Array, feet: Array, colour: str) -> None:
    """Draw a square on each residual. They are square on the page, so their areas are in proportion to the loss."""
    sides = np.minimum(np.abs(np.nan_to_num(feet[:, 1] - points[:, 1])), canvas.rect.height())
    piled = max(1.0, 4 * float(sides @ sides) / (canvas.rect.width() * canvas.rect.height()))
    fill = translucent(colour, 0.16 / piled) if piled < 6 else None  # heaped up, they would bury the points
    edge = translucent(colour, 0.2 + 0.3 / piled)
    for (x, y), (_x, foot) in zip(points.tolist(), feet.tolist(), strict=True):
        inward = 1 if x < canvas.rect.center().x() else -1
        canvas.rectangle((x, y), (x + inward * abs(foot - y), foot), fill, edge)
