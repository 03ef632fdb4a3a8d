"""Widgets that show blocks of prose. They paint it themselves, so no text is ever taken for markup."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from gd_explorer.plotting.prose_column import ProseColumn, colour_of
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.prose import ProseBlock
from gd_explorer.ui.widgets.fields import claims


class ProseView(QAbstractButton):
    """A column of prose, in a box if `framed`. It takes clicks only once `offer` has been called."""

    def __init__(self, name: str, blocks: Sequence[ProseBlock], theme: Theme, framed: bool = False) -> None:
        super().__init__()
        self._theme = theme
        self._zoom = 1.0
        self._padding = (9, 5) if framed else (0, 3)
        self._framed = framed
        self.setObjectName(name)
        self.setEnabled(False)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.set_blocks(blocks)

    def set_blocks(self, blocks: Sequence[ProseBlock]) -> None:
        self.blocks = list(blocks)
        self._column: ProseColumn | None = None
        self.setAccessibleName("\n".join(block.text for block in blocks))
        self.updateGeometry()
        self.update()

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self.updateGeometry()
        self.update()

    def offer(self, tip: str) -> None:
        self.setEnabled(True)
        self.setToolTip(tip)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _set_for(self, width: int) -> ProseColumn:
        room = max(width / self._zoom - 2 * self._padding[0], 40)
        if not self._column or self._column.width != room:
            self._column = ProseColumn(self.blocks, room)
        return self._column

    def heightForWidth(self, width: int) -> int:
        if not self.blocks:
            return 0
        return round((self._set_for(width).height + 2 * self._padding[1]) * self._zoom)

    def sizeHint(self) -> QSize:
        return QSize(40, 0)

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        with QPainter(self) as painter:
            if self._framed and self.blocks:
                tone = self.blocks[0].tone
                lit = self.isEnabled() and (self.underMouse() or self.hasFocus())
                colour = colour_of("accent" if lit else tone, theme)
                tinted = lit or tone in ("right", "wrong")
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.faint(colour, 0.6) if tinted else theme.rule), 1))
                painter.setBrush(QColor(theme.faint(colour, 0.07 if tinted else 0.0)))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.scale(self._zoom, self._zoom)
            painter.translate(*self._padding)
            self._set_for(self.width()).paint(painter, theme)


def zoom_all(parent: QWidget, zoom: float) -> None:
    for prose in parent.findChildren(ProseView):
        prose.set_zoom(zoom)
