"""Two arrows at a run's head: straight downhill, and the way that an adaptive rule bends its step."""

import math

import numpy as np

from gd_explorer.base.arrays import Array, on_unit_circle
from gd_explorer.base.i18n import _
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.legend import ArrowSwatch, draw_legend, free_corner

_LONGEST = 85.0  # pixels
_SHORTEST = 22.0


def draw_bend(figure: PlaneFigure, canvas: Canvas, step: int) -> bool:
    """Draw the directions from one of the chosen run's own steps. Returns whether there was a bend to draw."""
    run = figure.run.during(step)
    if not run.optimizer.adaptive or figure.fold:  # a fold keeps losses true, but not directions
        return False
    here = canvas.px(*figure.spot(figure.chosen, step))
    with np.errstate(all="ignore"):
        moves = np.array([-run.surface.gradient(run.z[step]), run.z[step + 1] - run.z[step]])
        ways = figure.surface.adopt(moves, run.surface)[:, figure.pair] * canvas.pixels_per_unit
        downhill, bent = ways / np.hypot(*ways.T)[:, None]
    # An arrow that reached past the minimum would look like an overshoot.
    length = min(_LONGEST, 0.3 * canvas.rect.height(), math.dist(here, canvas.px(*figure.centre)))
    if not (canvas.holds(here) and length >= _SHORTEST and np.isfinite([downhill, bent]).all()):
        return False
    theme = canvas.theme
    colour = theme.run(figure.chosen)
    _draw_angle(canvas, here, (downhill, bent), 0.45 * length)
    canvas.arrow(here, here + length * downhill, theme.ink, 2.0, head=11)
    canvas.arrow(here, here + length * bent, colour, 3.2, head=14)
    entries = [
        (ArrowSwatch(colour), _("direction of the step")),
        (ArrowSwatch(theme.ink), _("direction of −gradient")),
    ]
    draw_legend(canvas, entries, free_corner(canvas, entries), stacked=True)
    return True


def _draw_angle(canvas: Canvas, here: Array, ways: tuple[Array, Array], radius: float) -> None:
    first, second = (math.atan2(y, x) for x, y in ways)
    angles = first + np.linspace(0, math.remainder(second - first, math.tau), 16)
    canvas.curve(here + radius * on_unit_circle(angles), canvas.theme.ink, 1.0)
