"""What an optimizer does in one step, where an arrow does not say enough: Newton's bowl, a ray, a pull to zero."""

import math
from collections.abc import Callable

import numpy as np

from gd_explorer.analysis.newton_model import level_curves, newton_model
from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.axes import nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import ArrowSwatch, Entry, LineSwatch, draw_legend, free_corner
from gd_explorer.plotting.theme import DASHED, DOTTED, translucent

Entries = list[Entry]

_FAR = 1e4  # pixels
_RIGHT_ANGLE = 11.0  # pixels along each side of its mark
_LONGER_PART = 45.0  # pixels, of the two parts of AdamW's step
_SHAPES = {
    "bowl": N_("the bowl fitted here, and its bottom"),
    "dome": N_("the dome fitted here, and its top"),
    "saddle": N_("the saddle fitted here, and its level point"),
}
_PARABOLAS = {
    "bowl": N_("the parabola fitted here, and its bottom"),
    "dome": N_("the parabola fitted here, and its top"),
}


def draw_step_picture(figure: PlaneFigure, canvas: Canvas, step: int) -> bool:
    """Draw the picture of one of the chosen run's own steps. Returns whether there was one."""
    draw = _PICTURES.get(figure.run.during(step).optimizer.picture)
    # A fold keeps losses true, but not directions, and a step among many parameters leaves any slice.
    if draw is None or figure.rest or not canvas.holds(_pixels(figure, canvas, figure.run.z[step])):
        return False
    with np.errstate(all="ignore"):
        entries = draw(figure, canvas, step)
    if entries:
        draw_legend(canvas, entries, free_corner(canvas, entries), stacked=True)
    return bool(entries)


def draw_fitted_parabola(run: Trajectory, canvas: Canvas, step: int) -> None:
    """Over the loss of one parameter, draw the parabola that Newton's method fits at a step, if the run is one."""
    with np.errstate(all="ignore"):
        model = newton_model(run, step) if step < run.steps else None
        if model is None:
            return
        values = np.linspace(canvas.x.low, canvas.x.high, 161)
        vertex = canvas.px(model.centre[0], model.loss + model.rise(model.centre))
        colour = canvas.theme.truth
        canvas.curve(canvas.px(values, model.loss + model.rise(values[:, None])), colour, 2.2, DASHED)
    canvas.marker(vertex, colour, 7, "plus")
    entries: Entries = [(LineSwatch(colour, DASHED), _(_PARABOLAS[model.shape]))]
    draw_legend(canvas, entries, free_corner(canvas, entries), stacked=True)


def _pixels(figure: PlaneFigure, canvas: Canvas, points: Array) -> Array:
    """Where (..., 2) points in the run's coordinates are drawn."""
    return canvas.px(*figure.surface.adopt(points, figure.run.surface)[..., figure.pair].T)


def _draw_move(figure: PlaneFigure, canvas: Canvas, step: int) -> None:
    here, there = _pixels(figure, canvas, figure.run.z[step : step + 2])
    canvas.arrow(here, there, canvas.theme.ink, 2.2, head=12)


def _draw_bowl(figure: PlaneFigure, canvas: Canvas, step: int) -> Entries:
    model = newton_model(figure.run, step)
    if model is None:
        return []
    colour = canvas.theme.truth
    outer = [_pixels(figure, canvas, curve) for curve in level_curves(model, 1)]
    if model.shape != "saddle":  # whose inner arms would only crowd the outer ones
        if np.abs(outer[0]).max() < _FAR:
            canvas.polygon(outer[0], translucent(colour, 0.13))
        for share in (4 / 9, 1 / 9):
            canvas.curve(_pixels(figure, canvas, level_curves(model, share)[0]), colour, 1.3, DASHED)
    for curve in outer:
        canvas.curve(curve, colour, 2.2, DASHED)
    canvas.marker(_pixels(figure, canvas, model.centre), colour, 7, "plus")
    _draw_move(figure, canvas, step)
    return [(LineSwatch(colour, DASHED), _(_SHAPES[model.shape]))]


def _draw_ray(figure: PlaneFigure, canvas: Canvas, step: int) -> Entries:
    run = figure.run.during(step)
    here, there = _pixels(figure, canvas, run.z[step : step + 2])
    length = math.dist(here, there)
    if not 1e-6 < length < np.inf:
        return []
    along = (there - here) / length
    colour = canvas.theme.truth
    canvas.curve(np.array([here, here + _FAR * along]), colour, 1.8, DASHED)
    _draw_move(figure, canvas, step)
    canvas.marker(there, canvas.theme.paper, 4.5, edge=colour)
    if step + 1 in run.span:
        _mark_right_angle(canvas, there, -along * length, _pixels(figure, canvas, run.z[step + 2]) - there)
    return [(LineSwatch(colour, DASHED), _("the ray: the step ends at its lowest point"))]


def _mark_right_angle(canvas: Canvas, corner: Array, back: Array, on: Array) -> None:
    """Mark the corner between two steps, if it is a right angle as drawn and there is room."""
    lengths = np.hypot(*back), np.hypot(*on)
    first = _RIGHT_ANGLE * back / lengths[0]
    second = _RIGHT_ANGLE * on / lengths[1]
    if min(lengths) > 1.6 * _RIGHT_ANGLE and abs(first @ second) < 0.01 * _RIGHT_ANGLE**2:
        canvas.curve(corner + np.array([first, first + second, second]), canvas.theme.ink, 1.3)


def _draw_decay(figure: PlaneFigure, canvas: Canvas, step: int) -> Entries:
    run = figure.run.during(step)
    point = run.z[step]
    shrinking = -run.updates(step).effective_rate[0] * run.spec.settings["weight_decay"] * point
    here, after_decay, there = _pixels(figure, canvas, np.array([point, point + shrinking, run.z[step + 1]]))
    parts = np.array([there - after_decay, after_decay - here])
    if not np.isfinite(parts).all():
        return []
    factor = max(nice_step(_LONGER_PART / max(np.hypot(*parts.T).max(), 1e-9)), 1.0)
    parts *= factor
    theme = canvas.theme
    canvas.curve(np.array([here, _pixels(figure, canvas, 0 * point)]), theme.truth, 1.2, DOTTED)
    canvas.arrow(here, here + parts[0], theme.ink, 2.0, head=11)
    canvas.arrow(here, here + parts[1], theme.truth, 3.2, head=13)
    enlarged = f" ×{factor:,.0f}" if factor > 1 else ""
    return [
        (ArrowSwatch(theme.ink), _("Adam's part of the step") + enlarged),
        (ArrowSwatch(theme.truth), _("decay, towards 0") + enlarged),
    ]


_PICTURES: dict[str, Callable[[PlaneFigure, Canvas, int], Entries]] = {
    "bowl": _draw_bowl,
    "ray": _draw_ray,
    "decay": _draw_decay,
}
