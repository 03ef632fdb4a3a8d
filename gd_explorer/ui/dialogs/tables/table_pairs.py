"""A strip of small scatters, each of a pair of columns that a click chooses."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.widgets.fields import describe

Pair = tuple[str, str]  # x and y
Scatters = Mapping[Pair, tuple[Array, Array]]

_WIDTH = 124  # pixels, of one pair
_PLOT_HEIGHT = 56
_MARGIN = 7
_POINTS = 400


class TablePairs(QListWidget):
    def __init__(self, theme: Theme, chosen: Callable[[Pair], object]) -> None:
        super().__init__()
        self._painter = _PairPainter(theme, self)
        self.setItemDelegate(self._painter)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setObjectName("pairs")
        describe(self, _("Pairs of columns"), _("Click a scatter to fit its columns"))
        self.itemSelectionChanged.connect(lambda: self._choose(chosen))
        self.hide()

    def show_pairs(self, scatters: Scatters, current: Pair | None) -> None:
        pairs = list(scatters)
        with QSignalBlocker(self):
            if pairs != list(self._painter.scatters):
                self.clear()
                self.addItems([_("{y} by {x}").format(x=x, y=y) for x, y in pairs])
            self._painter.scatters = scatters
            self.clearSelection()
            if current in pairs:
                self.setCurrentRow(pairs.index(current))
        self.setFixedHeight(self._painter.size.height() + self.horizontalScrollBar().sizeHint().height() + 4)
        self.setVisible(len(pairs) > 1)
        self.viewport().update()

    def _choose(self, chosen: Callable[[Pair], object]) -> None:
        for index in self.selectedIndexes():
            chosen(list(self._painter.scatters)[index.row()])


class _PairPainter(QStyledItemDelegate):
    """Paints y's name above the points and x's below them."""

    def __init__(self, theme: Theme, view: QListWidget) -> None:
        super().__init__(view)
        self.scatters: Scatters = {}
        self._theme = theme
        self._metrics = view.fontMetrics()
        self.size = QSize(_WIDTH, _PLOT_HEIGHT + 2 * self._metrics.height() + 2 * _MARGIN)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return self.size

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        theme = self._theme
        (x, y), (across, up) = list(self.scatters.items())[index.row()]
        box = option.rect.adjusted(_MARGIN, _MARGIN - 2, -_MARGIN, 2 - _MARGIN)
        line = self._metrics.height() + 2
        plot = box.adjusted(0, line, 0, -line)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(theme.faint(theme.run(1), 0.16)))
        painter.setPen(QColor(theme.rule))
        painter.drawPolyline([plot.topLeft(), plot.bottomLeft(), plot.bottomRight()])
        painter.setPen(QColor(theme.ink))
        self._write(painter, box, y, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self._write(painter, box, x, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        if len(across):
            inside = QRectF(plot).adjusted(3, 2, -2, -4)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            width = 2 if len(across) > 100 else 3
            painter.setPen(QPen(QColor(theme.data), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            left = inside.left() + inside.width() * _shares(across)
            top = inside.bottom() - inside.height() * _shares(up)
            painter.drawPointsNp(left, top)  # type: ignore[arg-type]
        painter.restore()

    def _write(self, painter: QPainter, box: QRect, name: str, alignment: Qt.AlignmentFlag) -> None:
        painter.drawText(box, alignment, self._metrics.elidedText(name, Qt.TextElideMode.ElideRight, box.width()))


def _shares(values: Array) -> Array:
    """How far along their range some of the values lie, from 0 to 1."""
    halves = values[:: 1 + len(values) // _POINTS] / 2  # whose range cannot overflow
    spread = np.ptp(halves)
    return (halves - halves.min()) / spread if spread else np.full(len(halves), 0.5)
