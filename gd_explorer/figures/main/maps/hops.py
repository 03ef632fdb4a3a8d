"""The last hops of a run that goes to and fro. They lie on one line, so bows and step numbers tell them apart."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, text_width

HOPS = 3
_SHORTEST = 40  # pixels
_HEAD = 13  # pixels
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
    _draw_head(canvas, points)
    points[_is_near_label(canvas, points, 0)] = np.nan
    canvas.curve(points, canvas.theme.ink, 1.5, DASHED)


def _draw_head(canvas: Canvas, bow: Array) -> None:
    """As near to three quarters of the way as it covers no label, or nowhere."""
    ways = np.diff(bow, axis=0)
    tips = bow[1:]
    middles = tips - _HEAD / 2 * ways / np.hypot(*ways.T)[:, None]
    clear = np.flatnonzero(~_is_near_label(canvas, middles, _HEAD / 2))
    if len(clear):
        best = clear[np.abs(clear + 1 - 0.75 * len(tips)).argmin()]
        canvas.arrowhead(tips[best], ways[best], canvas.theme.ink, _HEAD)


def _is_near_label(canvas: Canvas, points: Array, margin: float) -> Array:
    is_near = np.zeros(len(points), bool)
    for room in canvas.taken:
        low = (room.left() - margin, room.top() - margin)
        high = (room.right() + margin, room.bottom() + margin)
        is_near |= ((points >= low) & (points <= high)).all(axis=1)
    return is_near
