"""The look of a region in which a formula has no value."""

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


def _grey(canvas: Canvas) -> str:
    return canvas.theme.faint(canvas.theme.muted, 0.22)
