"""Where the hand can take a mark, or a panel's titles, in the logical pixels of its canvas."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from gd_explorer.base.arrays import Array
from gd_explorer.figures.framing.marks import Mark
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.handles import REACH
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import TITLE, text_width
from gd_explorer.scene.panels import TitlePart

_MARGIN = 10.0  # of a panel
_LEAST_TITLE = 80.0  # so that a short or hidden one can be hit


def outline_of(mark: Mark, filled: bool) -> QPainterPath:
    """Round its lines and its text, and if `filled` its area too."""
    lines = QPainterPath()
    for x0, y0, x1, y1 in mark.strokes.tolist():
        lines.moveTo(x0, y0)
        lines.lineTo(x1, y1)
    stroker = QPainterPathStroker()
    stroker.setWidth(REACH)
    outline = stroker.createStroke(lines)
    for rect in (mark.block.rect if mark.block else QRectF(), mark.area if filled else QRectF()):
        if not rect.isEmpty():
            box = QPainterPath()
            box.addRect(rect)
            outline = outline.united(box)
    outline.setFillRule(Qt.FillRule.WindingFill)
    return outline


def disc_at(pixel: Array) -> QPainterPath:
    disc = QPainterPath()
    disc.addEllipse(QPointF(*pixel), REACH, REACH)
    return disc


def title_rooms(panel: Panel) -> dict[TitlePart, QRectF]:
    """Where the heading and the axis names stand, or would if they were not hidden."""
    heading = max(text_width(panel.heading, TITLE, bold=True), _LEAST_TITLE / 2)
    rooms: dict[TitlePart, QRectF] = {"heading": QRectF(0, 0, heading + 2 * _MARGIN, _MARGIN + LINE + 2)}
    if panel.axes:
        plot = panel.canvas.rect
        x, y = (max(text_width(axis.label), _LEAST_TITLE) for axis in (panel.axes.x, panel.axes.y))
        rooms["x"] = QRectF(plot.center().x() - x / 2, plot.bottom() + LINE + 4, x, LINE + _MARGIN)
        rooms["y"] = QRectF(0, plot.center().y() - y / 2, _MARGIN + (LINE if panel.axes.y.label else 0), y)
    return rooms
