"""Keeping each panel's corner buttons in place, and telling a screen reader what the plots show."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.figures.board import TWINS, Board, offers_twin
from gd_explorer.figures.framing.description import described
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.board.corner import PanelCorner
from gd_explorer.ui.state.shown_store import ShownStore


class PanelCorners(QObject):
    menu_wanted = Signal(str, QPoint)

    def __init__(self, store: ShownStore, widget: QAbstractScrollArea) -> None:
        super().__init__(widget)
        self._store = store
        self._widget = widget
        self._corners: dict[str, PanelCorner] = {}
        self._keyboard_goes_to = ""  # the panel that a key has just switched to

    def follow(self, board: Board, presenting: bool) -> None:
        shown = {} if presenting else board.places
        for name, place in shown.items():
            if name not in self._corners:
                self._corners[name] = self._new_corner(name)
            corner = self._corners[name]
            corner.place(place.rect, _(PANELS[name].title), offers_twin(name, board.solution), board.theme)
            corner.show()
            if name == self._keyboard_goes_to:
                self._keyboard_goes_to = ""
                corner.switch[TWINS[name]].setFocus()
        for name, corner in self._corners.items():
            if name not in shown and not corner.isHidden():
                if corner.isAncestorOf(corner.window().focusWidget()):
                    self._widget.setFocus()
                corner.hide()

    def paint(self, painter: QPainter) -> None:
        for corner in self._corners.values():
            if not corner.isHidden():
                corner.paint_on(painter)

    def _new_corner(self, name: str) -> PanelCorner:
        corner = PanelCorner(name, self._widget)
        corner.menu_wanted.connect(partial(self.menu_wanted.emit, name))
        corner.twin_wanted.connect(partial(self._show_twin, name))
        previous = [self._widget, *(each.menu_button for each in self._corners.values())][-1]
        for button in corner.buttons:
            QWidget.setTabOrder(previous, button)
            previous = button
        return corner

    def _show_twin(self, name: str) -> None:
        twin = TWINS[name]
        if self._corners[name].switch[twin].hasFocus():
            self._keyboard_goes_to = twin
        panels = self._store.scene.view.panels
        if twin not in panels:
            self._store.edit({"view.panels": tuple(twin if each == name else each for each in panels)})

    def describe(self, board: Board, step: int) -> None:
        """The board says what all its plots show, and each menu button what its own does."""
        descriptions = {name: described(panel, step) for name, panel in board.panels.items()}
        self._widget.setAccessibleDescription("\n".join(descriptions.values()))
        for name in descriptions.keys() & self._corners.keys():
            self._corners[name].menu_button.setAccessibleDescription(descriptions[name])
