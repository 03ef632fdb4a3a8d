"""Hundreds of curves as one image, for the price of two counts."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.canvas import Canvas


def draw_haze(canvas: Canvas, x: Array, curves: Array, colour: str) -> None:
    """Make each pixel as dark as faint lines would. `curves` is (curves, len(x)) values, and the axes are linear."""
    columns, rows = max(int(canvas.rect.width()), 1), max(int(canvas.rect.height()), 1)
    edges = np.linspace(canvas.x.low, canvas.x.high, columns + 1)
    crossings = _crossings(_rows_at(canvas, edges, x, curves, rows), rows)
    beyond_the_curves = (edges[1:] < x[0]) | (edges[:-1] > x[-1])
    crossings[beyond_the_curves] = 0
    # By the number of crossings, and with a floor, so that a lone wild curve still shows.
    opacities = 0.1 + 0.8 * (1 - np.exp(-10 * np.arange(len(curves) + 1) / len(curves)))
    opacities[0] = 0
    canvas.wash(colour, (255 * opacities).astype(np.uint8)[crossings.T])


def _rows_at(canvas: Canvas, edges: Array, x: Array, curves: Array, rows: int) -> Array:
    """(edges, curves): the row of pixels that each curve is in. Row 0 is above the plot, and rows + 1 below it."""
    with np.errstate(all="ignore"):
        down = np.nan_to_num((canvas.y.high - curves.T) * (rows / (canvas.y.high - canvas.y.low)))
        down = np.clip(down, -1e6, 1e6).astype(np.float32, order="C")
    place = np.interp(edges, x, np.arange(len(x)))
    before = np.minimum(place.astype(np.intp), len(x) - 2)
    share = (place - before).astype(np.float32)[:, None]
    between: Array = down[before] * (1 - share) + down[before + 1] * share + 1
    return np.clip(between, 0, rows + 1, out=between).astype(np.int32)


def _crossings(rows_at: Array, rows: int) -> Array:
    """(columns, rows): how many curves cross each pixel. Down a column, those begun less those ended."""
    columns = len(rows_at) - 1
    stride = rows + 3
    column_starts = np.arange(columns, dtype=np.int32)[:, None] * stride
    first = np.minimum(rows_at[:-1], rows_at[1:]) + column_starts
    after_last = np.maximum(rows_at[:-1], rows_at[1:]) + column_starts + 1
    begun = np.bincount(first.ravel(), minlength=columns * stride)
    ended = np.bincount(after_last.ravel(), minlength=columns * stride)
    return (begun - ended).reshape(columns, stride).cumsum(axis=1)[:, 1 : rows + 1]
