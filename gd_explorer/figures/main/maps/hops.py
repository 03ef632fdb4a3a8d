"""The last hops of a run that goes to and fro. They lie on one line, so bows and step numbers tell them apart."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, text_width

HOPS = 3
_SHORTEST = 40  # pixels
_BOW = 0.085  # of its hop: the oldest bow's height, and how much higher each later one is
_REVERSED = -0.9  # the cosine between two hops, under which the second goes back along the first


def draw_hops(canvas: Canvas, landings: Array, step: int) -> None:
    """`landings` are the pixels of the last few steps, up to `step`. Nothing is drawn unless they go to and fro."""
    if len(landings) < 3 or not canvas.holds(landings).all():
        return
    hops = np.diff(landings, axis=0)
    lengths = np.hypot(*hops.T)
    if lengths.min() < _SHORTEST:
        return
    ways = hops / lengths[:, None]
    if ((ways[1:] * ways[:-1]).sum(axis=1) > _REVERSED).any():
        return
    aside = np.array([ways[-1, 1], -ways[-1, 0]]) * np.copysign(1, ways[-1, 0])  # upwards, if there is room
    if not canvas.holds(landings[-2:].mean(axis=0) + HOPS * _BOW * lengths[-1] * aside):
        aside = -aside
    for landing in landings:
        canvas.reserve(landing, 5)
    for order, hop in enumerate(hops):
        _draw_bow(canvas, landings[order], hop, (order + 1) * _BOW * lengths[order] * aside)
    for age, landing in enumerate(landings[::-1]):
        if age < step:  # the start has its own name
            text = f"{step - age:,}" if age else _("step {step:,}").format(step=step)
            clearance = np.abs(aside) @ (text_width(text) / 2 + 3, LINE / 2) + 9
            canvas.label(text, [landing - clearance * aside, landing + clearance * aside], canvas.theme.ink)


def _draw_bow(canvas: Canvas, start: Array, hop: Array, rise: Array) -> None:
    """Dashed, as the run is never anywhere on it, and broken where it would cross a label."""
    shares = np.linspace(0, 1, 61)[:, None]
    points = start + shares * hop + 4 * shares * (1 - shares) * rise
    canvas.arrowhead(points[45], points[45] - points[44], canvas.theme.ink, 13)
    for room in canvas.taken:
        is_inside = (points >= (room.left(), room.top())) & (points <= (room.right(), room.bottom()))
        points[is_inside.all(axis=1)] = np.nan
    canvas.curve(points, canvas.theme.ink, 1.5, DASHED)
