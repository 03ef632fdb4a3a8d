"""What can be dragged on the fit: the starting line, sigmoid or boundary, and the data's points."""

import math
from functools import partial

import numpy as np

from gd_explorer.analysis.point_edits import can_edit_points, with_point_moved
from gd_explorer.base.arrays import Array
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.handles import REACH, Arrows, LineHandle, NearestHandle, PointHandle, Spot
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import Points

_SHARES = (0.15, 0.85)  # of the plot's width, at which the line's two handles stand
_SHOULDER = 1.4  # the size of the score at a sigmoid's handles


class StartingLine:
    """The chosen run's straight line at step 0. It slides when it is dragged, and turns when a handle on it is."""

    def __init__(self, figure: Figure, canvas: Canvas) -> None:
        self._figure = figure
        self._canvas = canvas
        self._colour = canvas.theme.run(figure.chosen)
        w, b = figure.objective.w_and_b(figure.run.theta[0])
        self._w = float(w[0])
        self._b = float(b)

    def line_handle(self) -> LineHandle:
        left, right = (self._spot_at(share) for share in _SHARES)
        moved = self._slid if self._figure.objective.has_intercept else self._turned_about_intercept
        return LineHandle((left, right), moved, self._colour)

    def point_handles(self) -> list[PointHandle]:
        """Two spots on the line, kept inside the plot so that a line out of view can be fetched back."""
        placed = [self._kept_inside(self._spot_at(share)) for share in _SHARES]
        handles = []
        for (spot, arrows), (other, _arrows) in zip(placed, reversed(placed), strict=True):
            if self._figure.objective.has_intercept:
                handles.append(PointHandle(spot, partial(self._raised, spot, other), self._colour, arrows))
            else:
                handles.append(PointHandle(spot, self._turned_about_intercept, self._colour, arrows))
        return handles

    def _spot_at(self, share: float) -> Spot:
        axis = self._canvas.x
        x = axis.low + share * (axis.high - axis.low)
        return x, self._w * x + self._b

    def _kept_inside(self, spot: Spot) -> tuple[Spot, Arrows]:
        """Where a handle stands, and its arrows. At an edge it points to where its line is."""
        x, y = spot
        margin = REACH / abs(float(self._canvas.pixels_per_unit[1]))
        lowest = self._canvas.y.low + margin
        highest = self._canvas.y.high - margin
        if y > self._canvas.y.high:
            return (x, highest), "up"
        if y < self._canvas.y.low:
            return (x, lowest), "down"
        return spot, "up-down"

    def _slid(self, x: float, y: float) -> Changes:
        return self._figure.move_start(np.array([self._w, y - self._w * x]))

    def _raised(self, handle: Spot, pivot: Spot, _x: float, y: float) -> Changes:
        return self._figure.move_start(_line_through(pivot, (handle[0], y)))

    def _turned_about_intercept(self, x: float, y: float) -> Changes:
        return self._figure.move_start(_line_through((0.0, self._b), (x, y))[:1])


def _line_through(pivot: Spot, spot: Spot) -> Array:
    """The w and b of the line through two spots. It is level if one is right above the other."""
    run = spot[0] - pivot[0]
    w = (spot[1] - pivot[1]) / run if run else 0.0
    return np.array([w, pivot[1] - w * pivot[0]])


def sigmoid_handles(figure: Figure, canvas: Canvas) -> list[PointHandle]:
    """Two spots on the chosen run's sigmoid at step 0. Each bends it about the other."""
    weights, b = figure.objective.w_and_b(figure.run.theta[0])
    w = float(weights[0])
    xs = canvas.x.low + np.array(_SHARES) * (canvas.x.high - canvas.x.low)
    if w:
        on_slope = (np.array([-_SHOULDER, _SHOULDER]) - b) / w
        xs = on_slope if ((canvas.x.low < on_slope) & (on_slope < canvas.x.high)).all() else xs
    scored = [(x, w * x + float(b)) for x in xs.tolist()]

    def bent(pivot: Spot, x: float, y: float) -> Changes:
        chance = min(max(y, 0.005), 0.995)
        return figure.move_start(_line_through(pivot, (x, math.log(chance / (1 - chance)))))

    colour = canvas.theme.run(figure.chosen)
    pairs = zip(scored, reversed(scored), strict=True)
    return [PointHandle((x, sigmoid(score)), partial(bent, other), colour, "up-down") for (x, score), other in pairs]


def boundary_handles(figure: Figure, canvas: Canvas, boundary: Array) -> list[PointHandle]:
    """Two spots on the pixels of the chosen run's straight boundary at step 0. Each turns it about the other."""
    boundary = boundary[np.isfinite(boundary[:, 0])]
    if len(boundary) < 2:
        return []
    ends = [boundary[0] + share * (boundary[-1] - boundary[0]) for share in _SHARES]
    slope = figure.run.theta[0, :2] / canvas.pixels_per_unit  # of the score, by pixel

    def turned(handle: Array, pivot: Array, x: float, y: float) -> Changes:
        turn = np.exp(1j * (np.angle((canvas.px(x, y) - pivot) @ (1, 1j)) - np.angle((handle - pivot) @ (1, 1j))))
        new_slope = turn * complex(*slope)
        w = np.array([new_slope.real, new_slope.imag]) * canvas.pixels_per_unit
        return figure.move_start(np.append(w, -w @ canvas.value(pivot)))

    colour = canvas.theme.run(figure.chosen)
    pairs = zip(ends, reversed(ends), strict=True)
    return [PointHandle(canvas.value(end), partial(turned, end, other), colour) for end, other in pairs]


def are_points_movable(solution: Solution, editing_points: bool) -> bool:
    """Whether the training points may be moved: always when they were typed in, and otherwise in the editing mode."""
    regression = solution.regression
    typed_in = isinstance(solution.scene.data, Points)
    return regression is not None and can_edit_points(regression) and (editing_points or typed_in)


def data_handle(solution: Solution, colour: str, editing_points: bool) -> NearestHandle | None:
    """The training points of one feature, if they may be moved."""
    if solution.regression is None or not are_points_movable(solution, editing_points):
        return None
    dataset = solution.regression.dataset
    return NearestHandle(dataset.x[:, 0], dataset.y, partial(with_point_moved, solution), colour)
