"""A button whose menu keeps one group of a long table, or several."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from gd_explorer.base.i18n import _
from gd_explorer.ui.widgets.commands import as_typed


class GroupButton(QPushButton):
    """`chosen` gets conditions such as kind=oak, or None for all rows."""

    def __init__(self, chosen: Callable[[tuple[str, ...] | None], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._groups: Mapping[str, Sequence[str]] = {}
        self._where: tuple[str, ...] = ()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_columns)
        self.setMenu(self._menu)
        self.setAutoDefault(False)

    def show_groups(self, groups: Mapping[str, Sequence[str]], where: tuple[str, ...]) -> None:
        self._groups = groups
        self._where = where
        text = ", ".join(where) or _("All rows")
        self.setText(as_typed(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() - 40)))

    def _list_columns(self) -> None:
        for old in self._menu.findChildren(QMenu):
            old.deleteLater()
        self._menu.clear()
        self._menu.addAction(_("All rows"), partial(self._chosen, None))
        self._menu.addSeparator()
        for column in self._groups:
            values = QMenu(as_typed(column), self._menu)
            values.setStyleSheet("QMenu { menu-scrollable: 1; }")
            values.aboutToShow.connect(partial(self._list_values, values, column))
            self._menu.addMenu(values)

    def _list_values(self, menu: QMenu, column: str) -> None:
        menu.clear()
        for value in self._groups[column]:
            condition = f"{column}={value}"
            action = menu.addAction(as_typed(value), partial(self._toggle, condition))
            action.setCheckable(True)
            action.setChecked(condition in self._where)

    def _toggle(self, condition: str) -> None:
        others = tuple(each for each in self._where if each != condition)
        self._chosen((others or None) if condition in self._where else (*others, condition))
