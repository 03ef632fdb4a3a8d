"""The buttons at a panel's top right: its menu, and the switch between the contours and the surface."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.figures.board import MENU_ROOM, SWITCH_ROOM, TWINS
from gd_explorer.plotting.theme import TEXT, Theme, mix
from gd_explorer.ui.widgets.fields import Button, describe
from gd_explorer.ui.widgets.style import accent

_TOP = 6
_HEIGHT = 22


class PanelCorner(QWidget):
    menu_wanted = Signal(QPoint)  # on the screen
    twin_wanted = Signal()

    def __init__(self, panel: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._panel = panel
        self._look: object = None
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        self.switch: dict[str, Button] = {}  # by the panel that each shows
        for shown in TWINS if panel in TWINS else ():
            button = Button("", "", partial(self._choose, shown))
            button.setObjectName(f"show-{shown}")
            button.setCheckable(True)
            button.setChecked(shown == panel)
            button.setFixedSize(SWITCH_ROOM // 2 - 2, _HEIGHT)
            row.addWidget(button)
            self.switch[shown] = button
        row.addStretch()
        self.menu_button = Button("⋯", "", self._ask_for_menu)
        self.menu_button.setObjectName(f"menu-{panel}")
        self.menu_button.setFixedSize(MENU_ROOM - 2, _HEIGHT)
        row.addWidget(self.menu_button)

    def place(self, cell: QRect, heading: str, has_switch: bool, theme: Theme) -> None:
        look = (cell, heading, has_switch, theme)
        if look == self._look:
            return
        self._look = look
        describe(self.menu_button, _("Options for {plot}").format(plot=heading), _("This plot's options and marks"))
        words = {"contour": (_("2D"), _("Show the loss as contours")), "surface": (_("3D"), _("Show the loss in 3D"))}
        for shown, button in self.switch.items():
            text, tip = words[shown]
            button.setText(text)
            describe(button, tip, tip)
            button.setVisible(has_switch)
        width = MENU_ROOM - 2 + (SWITCH_ROOM if has_switch else 0)
        self.setGeometry(cell.right() - width, cell.top() + _TOP, width, _HEIGHT)
        if (sheet := _sheet_of(theme)) != self.styleSheet():
            self.setStyleSheet(sheet)

    def _choose(self, shown: str) -> None:
        self.switch[shown].setChecked(shown == self._panel)
        if shown != self._panel:
            self.twin_wanted.emit()

    def _ask_for_menu(self) -> None:
        self.menu_wanted.emit(self.menu_button.mapToGlobal(self.menu_button.rect().bottomLeft()))


def _sheet_of(theme: Theme) -> str:
    lit = mix(theme.paper, theme.data, 0.16)
    return f"""
        PanelCorner {{ background: {theme.paper}; }}
        QPushButton {{
            border: 1px solid transparent; border-radius: 4px; padding: 0; background: {theme.paper};
            color: {theme.muted}; font-size: {TEXT}px; font-weight: 600;
        }}
        QPushButton:hover, QPushButton:checked {{ background: {lit}; color: {theme.ink}; border-color: transparent; }}
        QPushButton:focus {{ border-color: {accent(theme)}; }}
    """
