"""The look of a region in which a formula has no value, and of the ground on each side."""

from collections.abc import Sequence

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.canvas import Canvas


def draw_undefined(canvas: Canvas, rings: Sequence[Array]) -> None:
    """Grey out what these rings of pixels enclose. No height has that colour."""
    canvas.rings(rings, _grey(canvas))
    for ring in rings:
        canvas.curve(ring, canvas.theme.rule, 1.0)


def name_undefined(canvas: Canvas, spots: Array) -> None:
    """Say so, at the first of these (n, 2) pixels that has room."""
    places = [(x, y) for x, y in np.asarray(spots).tolist()]
    canvas.label(_("undefined"), places, canvas.theme.ink, paper=_grey(canvas))


def fill_beneath(canvas: Canvas, curve: Array, colour: str) -> None:
    """Shade the ground under each unbroken part of a curve of pixels."""
    for part in np.split(curve, np.flatnonzero(np.isnan(curve[:, 1]))):
        drawn = part[~np.isnan(part[:, 1])]
        if len(drawn) > 1:
            feet = (drawn[-1, 0], canvas.bottom), (drawn[0, 0], canvas.bottom)
            canvas.polygon(np.vstack([drawn.clip(-1e6, 1e6), *feet]), colour)


def _grey(canvas: Canvas) -> str:
    return canvas.theme.faint(canvas.theme.muted, 0.22)
