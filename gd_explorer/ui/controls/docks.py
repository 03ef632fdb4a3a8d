"""The tables that open beside the board, one at a time."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from gd_explorer.base.i18n import _

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


class Docks:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._name = window, ""
        self._dock: QDockWidget | None = None

    @property
    def current(self) -> str:
        """The name of the table that is open, if one is."""
        return self._name if self.is_open(self._name) else ""

    def is_open(self, name: str) -> bool:
        return self._name == name and self._dock is not None and not self._dock.isHidden()

    def toggle(self, name: str) -> None:
        was_open = self.is_open(name)
        self.close()
        if not was_open:
            title, table = self._make(name)
            self._name, self._dock = name, QDockWidget(title, self._window)
            self._dock.setObjectName(name)
            self._dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
            self._dock.setWidget(table)
            self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._dock)
            width = min(table.sizeHint().width(), self._window.width() // 3)
            self._window.resizeDocks([self._dock], [width], Qt.Orientation.Horizontal)

    def close(self) -> None:
        if self._dock:
            self._window.removeDockWidget(self._dock)
            self._dock.deleteLater()
            self._dock = None

    def _make(self, name: str) -> tuple[str, QWidget]:
        from gd_explorer.ui.controls.point_table import PointTable
        from gd_explorer.ui.controls.step_table import StepTable

        if name == "steps":
            return _("Table of steps"), StepTable(self._window.store, self._window.player)
        return _("Table of points"), PointTable(self._window.store)
