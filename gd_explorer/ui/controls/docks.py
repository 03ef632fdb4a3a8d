"""The tables that open beside the board, one at a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore


class Docks:
    def __init__(self, store: ShownStore, player: Player, host: QMainWindow) -> None:
        self._store = store
        self._player = player
        self._host = host
        self._name = ""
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
            self._name = name
            self._dock = QDockWidget(title, self._host)
            self._dock.setObjectName(name)
            self._dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
            self._dock.setWidget(table)
            self._host.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._dock)
            width = min(table.sizeHint().width(), self._host.width() // 3)
            self._host.resizeDocks([self._dock], [width], Qt.Orientation.Horizontal)

    def set_enabled(self, enabled: bool) -> None:
        if self._dock:
            self._dock.setEnabled(enabled)

    def close(self) -> None:
        if self._dock:
            self._host.removeDockWidget(self._dock)
            self._dock.deleteLater()
            self._dock = None

    def _make(self, name: str) -> tuple[str, QWidget]:
        from gd_explorer.ui.controls.point_table import PointTable
        from gd_explorer.ui.controls.step_table import StepTable

        if name == "steps":
            return _("Table of steps"), StepTable(self._store, self._player)
        return _("Table of points"), PointTable(self._store)
