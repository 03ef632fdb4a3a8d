"""The contour of the penalty through the optimum, and under squared error that of the data, which it touches.

Both are over the plane through the optimum, with the other parameters held there.
"""

from dataclasses import dataclass, replace

import numpy as np

from gd_explorer.base.arrays import Array, on_unit_circle
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import Ellipses
from gd_explorer.plotting.theme import DASHED, DOTTED, translucent

_RAYS = 360
_HALVINGS = 24
_FAR = 1e4  # pixels, at which a contour that never closes is cut off


@dataclass(frozen=True)
class _Linear:
    """Values that are linear over the plane: factor·(spot − centre) + rest, where no spot makes them shorter."""

    factor: Array  # (values, 2)
    centre: Array
    rest: Array

    @classmethod
    def of(cls, figure: PlaneFigure, matrix: Array, target: Array | float) -> "_Linear":
        """The values matrix·z − target."""
        factor = matrix[:, figure.pair]
        at_optimum = matrix @ figure.surface.optimum - target
        away = np.linalg.lstsq(factor, at_optimum)[0]
        return cls(factor, figure.centre - away, at_optimum - factor @ away)

    def at(self, spots: Array) -> Array:
        return np.asarray((spots - self.centre) @ self.factor.T + self.rest)

    def height(self, spot: Array) -> float:
        """The sum of their squares, above its least."""
        return float(np.sum((self.factor @ (spot - self.centre)) ** 2))


def _costs(figure: PlaneFigure, regression: Regression) -> _Linear:
    return _Linear.of(figure, regression.penalized[:, None] * figure.surface.data_from_z[: regression.weights], 0.0)


def _residuals(figure: PlaneFigure, regression: Regression) -> _Linear:
    design = regression.triangle[:, :-1]
    y = regression.triangle[:, -1] + design @ regression.level
    return _Linear.of(figure, design @ figure.surface.fit_from_z, y)


def draw_penalty(figure: PlaneFigure, canvas: Canvas) -> None:
    regression = figure.solution.regression
    if regression is None or not regression.model.penalties:
        return
    costs = _costs(figure, regression)
    if regression.penalty.l1:
        _draw_diamond(figure, canvas, regression, costs)
    else:
        _draw_ellipses(figure, canvas, costs, _("penalty"), canvas.theme.truth)
    if not regression.is_squared_error:
        return
    residuals = _residuals(figure, regression)
    _draw_ellipses(figure, canvas, residuals, _("data alone"), canvas.theme.data)
    if not regression.penalty.l2 and np.linalg.matrix_rank(costs.factor) == 2:
        _draw_rival_circle(figure, canvas, costs, residuals)


def _draw_ellipses(figure: PlaneFigure, canvas: Canvas, values: _Linear, name: str, colour: str) -> None:
    """Draw the contour of the values' squares through the optimum, and two inside it."""
    level = values.height(figure.centre)
    if level > 0:
        ellipses = Ellipses(canvas, values.factor, values.centre)
        for share in (1 / 9, 4 / 9):
            canvas.curve(ellipses.outline(level * share), colour, 1.0, DOTTED)
        canvas.curve(ellipses.outline(level), colour, 1.8)
        canvas.marker(canvas.px(*values.centre), colour, 4, "plus")
        canvas.label_along(name, ellipses.outline(level), colour, 0.3)


def _draw_diamond(figure: PlaneFigure, canvas: Canvas, regression: Regression, costs: _Linear) -> None:
    """Draw the lines on which a weight is zero, and the contour, whose corners lie on them."""
    theme = canvas.theme
    penalty = regression.penalty
    centre = canvas.px(*costs.centre)
    zero_ways = costs.factor[costs.factor.any(axis=1), ::-1] * (1, -1) * canvas.pixels_per_unit
    corners = np.arctan2(zero_ways[:, 1], zero_ways[:, 0])
    angles = np.union1d(np.linspace(0, 2 * np.pi, _RAYS), np.append(corners, corners + np.pi) % (2 * np.pi))
    rays = on_unit_circle(angles)
    if len(zero_ways) <= 2:  # more do not pass through one spot
        for way in zero_ways / np.hypot(*zero_ways.T)[:, None]:
            canvas.line(centre - _FAR * way, centre + _FAR * way, theme.muted, 1.0)

    def price(spots: Array) -> Array:
        values = costs.at(spots)
        return np.asarray(penalty.l1 * np.abs(values).sum(axis=-1) + penalty.l2 * np.square(values).sum(axis=-1))

    level = price(figure.centre)
    if not price(costs.centre) < level * (1 - 1e-9):  # both weights are zero, and it has shrunk to a point
        return
    reach = np.zeros((len(rays), 1))
    for halving in range(1, _HALVINGS):
        further = reach + _FAR * 0.5**halving
        is_inside = price(costs.centre + further * rays / canvas.pixels_per_unit) <= level
        reach[is_inside] = further[is_inside]
    outline = centre + reach * rays
    canvas.polygon(outline, translucent(theme.truth, 0.16))
    canvas.curve(outline, theme.truth, 2.2)
    canvas.label_along(_("penalty") if penalty.l2 else _("L1 penalty"), outline, theme.truth, 0.37)


def _draw_rival_circle(figure: PlaneFigure, canvas: Canvas, costs: _Linear, residuals: _Linear) -> None:
    """Draw the contour of an L2 penalty that touches the same contour of the data, and mark where it does."""
    level = residuals.height(figure.centre)
    if not 0 < level < residuals.height(costs.centre) * (1 - 1e-9):
        return
    # In the costs' own coordinates, and along the data's axes there, L2 shrinks each coordinate by itself.
    from_round = np.linalg.inv(np.linalg.qr(costs.factor, mode="r"))
    _left, sizes, axes = np.linalg.svd(residuals.factor @ from_round, full_matrices=False)
    free = axes @ np.linalg.solve(from_round, residuals.centre - costs.centre)
    strengths = sizes[0] ** 2 * np.geomspace(1e-16, 1e8, 4000)[:, None]
    lost = free * strengths / (sizes**2 + strengths)
    nearest = np.abs(np.square(sizes * lost).sum(axis=1) - level).argmin()
    spot = costs.centre + from_round @ ((free - lost[nearest]) @ axes)
    outline = Ellipses(canvas, costs.factor, costs.centre).outline(costs.height(spot))
    canvas.curve(outline, canvas.theme.ink, 1.2, DASHED)
    canvas.marker(canvas.px(*spot), canvas.theme.paper, 4.5, edge=canvas.theme.ink)
    canvas.label_along(_("L2, for the same error"), outline, canvas.theme.ink, 0.62)


def holding_diamond(figure: PlaneFigure, axes: Axes) -> Axes:
    """The axes, widened to hold an L1 penalty's diamond and the fit that the data alone would choose."""
    regression = figure.solution.regression
    if regression is None or not regression.penalty.l1:
        return axes
    costs = _costs(figure, regression)
    size = np.abs(costs.at(figure.centre) - costs.rest).sum()
    strengths = np.abs(costs.factor).sum(axis=0)
    half = np.divide(size, strengths, out=np.zeros(2), where=strengths > 0)
    spots = [costs.centre - half, costs.centre + half]
    if regression.is_squared_error:
        spots.append(_residuals(figure, regression).centre)
    margin = 0.12 * np.ptp(spots, axis=0)
    low = np.minimum(np.min(spots, axis=0) - margin, (axes.x.low, axes.y.low))
    high = np.maximum(np.max(spots, axis=0) + margin, (axes.x.high, axes.y.high))
    return replace(axes, x=axes.x.spanning(low[0], high[0]), y=axes.y.spanning(low[1], high[1]))
