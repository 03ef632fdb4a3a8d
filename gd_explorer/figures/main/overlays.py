"""What the contour can show on request."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPaintEngine, QPainterPath

from gd_explorer.analysis.basins import Basins, basins
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import Array
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.regression import Bowl
from gd_explorer.figures.figure import Figure, Study
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.levels import Ellipses
from gd_explorer.plotting.primitives import brush_of, polygon_of
from gd_explorer.plotting.theme import DASHED, DOTTED, translucent


def draw_bowl_axes(figure: PlaneFigure, canvas: Canvas) -> None:
    """The steepest and the gentlest direction, each with its curvature."""
    factor, centre, _floor = figure.section()
    _left, sizes, directions = np.linalg.svd(np.vstack([factor, np.zeros((2, 2))]))
    names = _("steep: {value}"), _("gentle: {value}")
    for name, size, direction in zip(names, sizes, directions, strict=True):
        towards = direction * canvas.pixels_per_unit
        ends = canvas.px(*centre) + np.outer((-1e4, 1e4), towards / np.hypot(*towards))
        canvas.curve(ends, canvas.theme.ink, 1.1, DASHED)
        canvas.write_along(name.format(value=number(2 * size**2, 4)), ends[0], ends[1], canvas.theme.ink)


def draw_penalty(figure: PlaneFigure, canvas: Canvas) -> None:
    """The penalized optimum is where a contour of the penalty touches a contour of the data's own loss."""
    bowl = figure.surface
    if not (isinstance(bowl, Bowl) and bowl.objective.model.l2):
        return
    objective, theme = bowl.objective, canvas.theme
    # Both over the plane through the optimum, with the other parameters held there.
    penalty = (objective.penalized[:, None] * bowl.data_from_z[: objective.weights], np.zeros(objective.weights))
    data = (
        objective.triangle[:, :-1] @ bowl.fit_from_z,
        objective.triangle[:, -1] + objective.triangle[:, :-1] @ objective.level,
    )
    for (matrix, target), colour, name in ((penalty, theme.truth, _("penalty")), (data, theme.data, _("data alone"))):
        factor = matrix[:, figure.pair]
        away = np.linalg.lstsq(factor, matrix @ bowl.optimum - target)[0]
        level, centre = float(np.sum((factor @ away) ** 2)), bowl.optimum[figure.pair] - away
        if level > 0:
            ellipses = Ellipses(canvas, factor, centre)
            for share in (1 / 9, 4 / 9):
                canvas.curve(ellipses.outline(level * share), colour, 1.0, DOTTED)
            canvas.curve(ellipses.outline(level), colour, 1.8)
            canvas.marker(canvas.px(*centre), colour, 4, "plus")
            canvas.label_along(name, ellipses.outline(level), colour, 0.3)


def draw_gradients(figure: PlaneFigure, canvas: Canvas, step: int) -> None:
    """Downhill by the batch and by all rows, to one scale: the longer is 60 pixels."""
    run, theme = figure.run, canvas.theme
    gradients = np.array([run.updates(step).gradient[0], run.surface.gradient(run.z[step])])
    here = canvas.px(*figure.surface.adopt(run.z[step], run.surface)[figure.pair])
    with np.errstate(all="ignore"):
        arrows = figure.surface.adopt(-gradients, run.surface)[:, figure.pair] * canvas.pixels_per_unit
        arrows *= 60 / np.hypot(*arrows.T).max()
    if canvas.holds(here) and np.isfinite(arrows).all():
        looks = ((theme.run(figure.chosen), _("−∇ of the batch")), (theme.truth, _("−∇ of all rows")))
        for row, (arrow, (colour, name)) in enumerate(zip(arrows, looks, strict=True)):
            canvas.arrow(here, here + arrow, colour, 1.6)
            canvas.label("→ " + name, [(canvas.right - 3, canvas.bottom - 20 + 17 * row)], colour, (1, 1))


def draw_minimum(canvas: Canvas, spot: Array, lowest: bool) -> None:
    """A star, which is hollow for a minimum that is only local."""
    if lowest:
        canvas.marker(spot, canvas.theme.best, 10, "star")
    else:
        canvas.marker(spot, canvas.theme.paper, 8, "star", canvas.theme.best)


def basin_study(figure: Figure) -> Study | None:
    if figure.shows("basins") and isinstance(figure.objective, FormulaObjective):
        return Study(basins, (figure.objective, Basins.essence(figure.run.spec)))
    return None


def basin_colour(canvas: Canvas, minimum: int) -> str:
    return canvas.theme.run(minimum + 2)  # not the first run's colour, nor the blue of the bands


def _trace_basins(canvas: Canvas, ends: Array, corner: Array, opposite: Array) -> None:
    """As outlines, so that a PDF or an SVG holds no bitmap."""
    import contourpy

    for index in range(ends.max() + 1):
        area, inside = QPainterPath(), np.pad(ends == index, 1).astype(float)
        for ring in contourpy.contour_generator(z=inside, line_type="Separate").lines(0.5):
            area.addPolygon(polygon_of(corner + (np.array(ring) - 0.5) / ends.shape[::-1] * (opposite - corner)))
        canvas.painter.fillPath(area, brush_of(translucent(basin_colour(canvas, index), 70 / 255)))


def draw_basins(figure: PlaneFigure, canvas: Canvas, found: Basins) -> None:
    ends = found.ends.transpose(figure.pair[::-1])[::-1]
    (left, right), (bottom, top) = (found.box[index] for index in figure.pair)
    if canvas.painter.paintEngine().type() != QPaintEngine.Type.Raster:
        _trace_basins(canvas, ends, canvas.px(left, top), canvas.px(right, bottom))
        return
    colours = [QColor(basin_colour(canvas, index)) for index in range(found.ends.max() + 1)]
    palette = np.array([*((each.red(), each.green(), each.blue(), 70) for each in colours), (0, 0, 0, 0)], np.uint8)
    # A start that leads nowhere is −1, and so takes the last, clear colour.
    canvas.image(palette[ends], QRectF(QPointF(*canvas.px(left, top)), QPointF(*canvas.px(right, bottom))))
