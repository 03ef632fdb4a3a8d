"""The buttons at a panel's top right: its menu, and the switch between the contours and the surface.

They are real buttons for the pointer, the keyboard and screen readers, but the board paints them from a picture.
Widgets that painted themselves over the plots would add a tenth to every frame.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.figures.board import MENU_ROOM, SWITCH_ROOM, TWINS
from gd_explorer.figures.framing.layer_cache import HINTS
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import LIGHT, TEXT, Theme, mix, text_width
from gd_explorer.ui.widgets.fields import Button, describe
from gd_explorer.ui.widgets.style import accent

_TOP = 6
_HEIGHT = 22
_SWITCH = SWITCH_ROOM // 2 - 2  # the width of each of its two buttons
_MENU = MENU_ROOM - 2
_NEW_LOOK = (QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut)


class _CornerButton(Button):
    look_changed = Signal()

    def __init__(self, name: str, action: Callable[[], object], parent: QWidget) -> None:
        super().__init__("", "", action)
        self.setObjectName(name)
        self.setParent(parent)

    def event(self, event: QEvent) -> bool:
        if event.type() in _NEW_LOOK:
            self.look_changed.emit()
        return super().event(event)

    def nextCheckState(self) -> None:
        """A corner is always its own panel's, so its switch stays as it is."""

    def paintEvent(self, event: QPaintEvent) -> None:
        pass

    def draw(self, device: Device, theme: Theme) -> None:
        rect = QRectF(self.geometry()).adjusted(0.5, 0.5, -0.5, -0.5)
        is_lit = self.isChecked() or self.underMouse()
        fill = mix(theme.paper, theme.data, 0.16) if is_lit else None
        device.rectangle(rect, fill, accent(theme) if self.hasFocus() else None, radius=4)
        colour = theme.ink if is_lit else theme.muted
        x, y = rect.center().x(), rect.center().y()
        if self.text():
            device.text(self.text(), x - text_width(self.text(), bold=True) / 2, y + 0.36 * TEXT, colour, TEXT, True)
        else:
            device.markers([(x - 5, y), (x, y), (x + 5, y)], 1.4, "circle", colour)


class PanelCorner(QWidget):
    menu_wanted = Signal(QPoint)  # on the screen
    twin_wanted = Signal()

    def __init__(self, panel: str, board: QAbstractScrollArea) -> None:
        super().__init__(board)
        self._board = board
        self._theme = LIGHT
        self._placed_for: object = None
        self._picture: QPixmap | None = None
        self.setUpdatesEnabled(False)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.switch: dict[str, _CornerButton] = {}  # by the panel that each shows
        for index, shown in enumerate(TWINS if panel in TWINS else ()):
            button = _CornerButton(f"show-{shown}", partial(self._choose, shown), self)
            button.setCheckable(True)
            button.setChecked(shown == panel)
            button.setGeometry(index * _SWITCH, 0, _SWITCH, _HEIGHT)
            self.switch[shown] = button
        self.menu_button = _CornerButton(f"menu-{panel}", self._ask_for_menu, self)
        self.buttons = [*self.switch.values(), self.menu_button]
        for button in self.buttons:
            button.look_changed.connect(self._repaint)

    def place(self, cell: QRect, heading: str, has_switch: bool, theme: Theme) -> None:
        if (cell, heading, has_switch, theme) == self._placed_for:
            return
        self._placed_for = (cell, heading, has_switch, theme)
        self._theme = theme
        self._picture = None
        describe(self.menu_button, _("Options for {plot}").format(plot=heading), _("This plot's options and marks"))
        words = {"contour": (_("2D"), _("Show the loss as contours")), "surface": (_("3D"), _("Show the loss in 3D"))}
        for shown, button in self.switch.items():
            text, tip = words[shown]
            button.setText(text)
            describe(button, tip, tip)
            button.setVisible(has_switch)
        width = _MENU + (SWITCH_ROOM if has_switch else 0)
        self.setGeometry(cell.right() - width, cell.top() + _TOP, width, _HEIGHT)
        self.menu_button.setGeometry(width - _MENU, 0, _MENU, _HEIGHT)

    def paint_on(self, painter: QPainter) -> None:
        """Paint it with a painter of the board."""
        ratio = self.devicePixelRatioF()
        if self._picture is None or self._picture.devicePixelRatio() != ratio:
            self._picture = self._drawn(ratio)
        painter.drawPixmap(self.pos(), self._picture)

    def _drawn(self, ratio: float) -> QPixmap:
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHints(HINTS)
            for button in self.buttons:
                if not button.isHidden():
                    button.draw(Device(painter), self._theme)
        return picture

    def _repaint(self) -> None:
        self._picture = None
        self._board.viewport().update(self.geometry())

    def _choose(self, shown: str) -> None:
        if not self.switch[shown].isChecked():
            self.twin_wanted.emit()

    def _ask_for_menu(self) -> None:
        self.menu_wanted.emit(self.menu_button.mapToGlobal(self.menu_button.rect().bottomLeft()))
