"""What the contour can show on request."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.analysis.basins import Basins, basins
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.figures.figure import Figure, Study
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import ArrowSwatch, draw_legend, free_corner
from gd_explorer.plotting.theme import DASHED, channels, translucent

_BASIN_OPACITY = 70  # of 255
_LONGER_GRADIENT = 80  # pixels


def draw_bowl_axes(figure: PlaneFigure, canvas: Canvas) -> None:
    """Draw the steepest and the gentlest direction through the optimum."""
    for _name, ends in _bowl_axes(figure, canvas):
        canvas.curve(ends, canvas.theme.ink, 1.1, DASHED)


def name_bowl_axes(figure: PlaneFigure, canvas: Canvas) -> None:
    """Write each one's curvature. This belongs with the runs, as it must keep off their paths."""
    for name, ends in _bowl_axes(figure, canvas):
        canvas.label_along(name, ends, canvas.theme.ink)


def _bowl_axes(figure: PlaneFigure, canvas: Canvas) -> Iterator[tuple[str, Array]]:
    """Each direction's name with its curvature, and two pixels on it, far outside the plot."""
    curvatures, directions = _curvatures_in_plane(figure)
    if not curvatures.any():  # a flat spot has no such directions
        return
    centre = canvas.px(*figure.centre)
    names = _("steep: {value}"), _("gentle: {value}")
    for name, curvature, direction in zip(names, curvatures, directions, strict=True):
        towards = direction * canvas.pixels_per_unit
        yield name.format(value=number(curvature, 4)), centre + np.outer((-1e4, 1e4), towards / np.hypot(*towards))


def _curvatures_in_plane(figure: PlaneFigure) -> tuple[Array, Array]:
    """The two curvatures of what the contours show, the larger first, and their directions as rows."""
    surface = figure.surface
    if figure.is_bowl:  # its factor keeps digits that the Hessian would lose
        _left, sizes, directions = np.linalg.svd(np.vstack([figure.section().factor, np.zeros((2, 2))]))
        return 2 * sizes**2, directions
    _left, sizes, directions = np.linalg.svd(surface.hessian(surface.optimum)[np.ix_(figure.pair, figure.pair)])
    return np.where(sizes > 1e-15 * sizes[0], sizes, 0.0), directions


def draw_gradients(figure: PlaneFigure, canvas: Canvas, step: int) -> None:
    """Draw the way downhill by all rows, broad, and over it that by the batch, to one scale."""
    run = figure.run
    theme = canvas.theme
    gradients = np.array([run.surface.gradient(run.z[step]), run.updates(step).gradient[0]])
    here = canvas.px(*figure.spot(figure.chosen, step))
    with np.errstate(all="ignore"):
        ways = figure.surface.adopt(-gradients, run.surface)
        on_plane = figure.fold.ways(figure.point(figure.chosen, step), ways) if figure.fold else ways[:, figure.pair]
        arrows = on_plane * canvas.pixels_per_unit
        arrows *= _LONGER_GRADIENT / np.hypot(*arrows.T).max()
    if canvas.holds(here) and np.isfinite(arrows).all():
        broad = theme.faint(theme.truth, 0.8)
        canvas.arrow(here, here + arrows[0], broad, 6.5, head=21)
        canvas.arrow(here, here + arrows[1], theme.ink, 1.8, head=10)
        entries = [(ArrowSwatch(theme.ink), _("−∇ of the batch")), (ArrowSwatch(broad), _("−∇ of all rows"))]
        draw_legend(canvas, entries, free_corner(canvas, entries), stacked=True)


def draw_minimum(canvas: Canvas, spot: Array, lowest: bool) -> None:
    """Draw a star, which is hollow for a minimum that is only local."""
    if lowest:
        canvas.marker(spot, canvas.theme.best, 10, "star")
    else:
        canvas.marker(spot, canvas.theme.paper, 8, "star", canvas.theme.best)


def basin_study(figure: Figure) -> Study | None:
    if figure.shows("basins") and figure.objective.formula and not figure.run.is_given:
        return Study(basins, (figure.objective, Basins.essence(figure.run.plan)))
    return None


def basin_colour(canvas: Canvas, minimum: int) -> str:
    return canvas.theme.run(minimum + 2)  # not the first run's colour, nor the blue of the map's floor


def draw_basins(figure: PlaneFigure, canvas: Canvas, found: Basins) -> None:
    """Tint each start by the minimum that it leads to."""
    ends = found.ends.transpose(figure.pair[::-1])[::-1]  # as an image's rows and columns
    (left, right), (bottom, top) = (found.box[index] for index in figure.pair)
    corner, opposite = canvas.px(left, top), canvas.px(right, bottom)
    colours = [basin_colour(canvas, index) for index in range(ends.max() + 1)]
    if canvas.device.is_bitmap:
        # A start that leads nowhere is −1, and so takes the last, clear colour.
        palette = np.array([*((*channels(colour), _BASIN_OPACITY) for colour in colours), (0, 0, 0, 0)], np.uint8)
        canvas.image(palette[ends], QRectF(QPointF(*corner), QPointF(*opposite)))
        return
    for index, colour in enumerate(colours):  # as outlines, so that a PDF or an SVG holds no bitmap
        rings = [corner + shares * (opposite - corner) for shares in _outlines(ends == index)]
        canvas.rings(rings, translucent(colour, _BASIN_OPACITY / 255))


def _outlines(inside: Array) -> list[Array]:
    """Rings round the true cells of an image, in shares of its width and height."""
    import contourpy

    tracer = contourpy.contour_generator(z=np.pad(inside, 1).astype(float), line_type="Separate")
    return [(np.array(ring) - 0.5) / inside.shape[::-1] for ring in tracer.lines(0.5)]
