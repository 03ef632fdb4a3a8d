"""Too many points to draw one by one, as a count for each pixel of a plot."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting import thinning

_DOT = 3  # pixels along each side of a point


class Density:
    def __init__(self, blocks: Iterable[Array], plot: QRectF) -> None:
        """Each of `blocks` is (n, 2) pixels."""
        counts = np.zeros((int(plot.height()) + 5, int(plot.width()) + 5), np.float32)
        for points in blocks:
            thinning.count(points, plot.left() - 2, plot.top() - 2, counts)
        self.in_view = int(counts.sum())
        counts = counts[:-2] + counts[1:-1] + counts[2:]
        self._counts = counts[:, :-2] + counts[:, 1:-1] + counts[:, 2:]
        rows, columns = self._counts.shape
        self.rect = QRectF(plot.left() - 1, plot.top() - 1, columns, rows)

    def opacity(self) -> Array:
        """(rows, columns) bytes: darker by the logarithm of the count, but never so pale that an outlier is lost."""
        most = max(int(self._counts.max()), 2)
        depths = np.log(np.arange(1, most + 1)) / np.log(most)
        return np.asarray(np.append(0, 90 + 165 * depths**1.5).astype(np.uint8).take(self._counts.astype(np.intp)))

    def inked_spots(self) -> Array:
        """(n, 2) pixels, from left to right, that stand for all the points when labels keep off them."""
        cells = np.argwhere(self._counts[::_DOT, ::_DOT].T > 0)
        return np.asarray(_DOT * cells + (self.rect.left(), self.rect.top()))
