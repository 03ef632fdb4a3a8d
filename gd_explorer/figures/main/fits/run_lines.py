"""The lines that the runs have reached, each with its marker, or with an arrow if it is out of view."""

from collections.abc import Sequence

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import PATH_WIDTH

_SAME = 0.05  # pixels between two lines, of which only the upper one can be seen
_UNDRAWABLE = 1e12  # pixels away


def draw_run_lines(canvas: Canvas, runs: Sequence[int], curves: Array) -> None:
    """`curves` are (runs, points, 2) pixels at the same x, the topmost last."""
    theme = canvas.theme
    heights = curves[..., 1]
    is_race = len(runs) > 1
    covered = _covered(heights) if is_race and not theme.dashed_runs else [False] * len(runs)
    for run, curve, is_covered in zip(runs, curves, covered, strict=True):
        if not is_covered:
            canvas.curve(curve, theme.run(run), PATH_WIDTH + 0.4, theme.dash(run))

    tops = heights.min(axis=1).tolist()
    bottoms = heights.max(axis=1).tolist()
    nearest = np.abs(heights).min(axis=1).tolist()
    for order, run in enumerate(runs):
        share = 0.4 + 0.035 * run if is_race else 0.5
        x = canvas.left + canvas.rect.width() * share
        y = float(np.interp(x, curves[order, :, 0], heights[order]))
        # A line too steep to be drawn is judged by where it is at the marker.
        top, bottom = (tops[order], bottoms[order]) if nearest[order] < _UNDRAWABLE else (y, y)
        if bottom < canvas.top or top > canvas.bottom:
            _point_out(canvas, x, theme.run(run), is_above=bottom < canvas.top, says_so=not is_race)
        elif is_race:
            canvas.marker((x, y), theme.run(run), 4.5, theme.marker(run), theme.paper)


def _covered(heights: Array) -> list[bool]:
    """Which lines lie under a later one. Runs that have arrived would give the top line a ragged, dark edge."""
    with np.errstate(all="ignore"):
        are_same = np.abs(heights[:, None] - heights).max(axis=2) < _SAME
    return [any(row[order + 1 :]) for order, row in enumerate(are_same.tolist())]


def _point_out(canvas: Canvas, x: float, colour: str, is_above: bool, says_so: bool) -> None:
    y = canvas.top + 2 if is_above else canvas.bottom - 2
    inward = 1 if is_above else -1
    canvas.arrow((x, y + 22 * inward), (x, y), colour, PATH_WIDTH, 11)
    if says_so:
        canvas.label(_("out of view"), [(x + 8, y + 12 * inward)], colour, (0, 0.5))
