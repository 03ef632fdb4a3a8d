"""A table's rows as they are written, with their line numbers and what a fit takes from them."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from gd_explorer.base.i18n import _
from gd_explorer.files.tables import Table
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.widgets.fields import describe

_ROWS, _COLUMNS, _WIDEST = 40, 60, 280


class TableCells(QTableWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setMaximumSectionSize(_WIDEST)
        describe(self, _("The first rows"), _("The first rows by line number, then more of those that are left out"))

    def show_table(self, table: Table, chosen: Sequence[str], left_out: Sequence[int]) -> None:
        """`left_out` holds lines, in order."""
        theme, names = self._theme, table.names[:_COLUMNS]
        lost = left_out[: bisect_right(left_out, max(table.preview(_ROWS))) + _ROWS]
        rows = table.preview(_ROWS, lost)
        self.setRowCount(len(rows))
        self.setColumnCount(len(names))
        self.setHorizontalHeaderLabels(names)
        self.setVerticalHeaderLabels([str(line) for line in rows])
        for row, (line, cells) in enumerate(rows.items()):
            for column, (name, cell) in enumerate(zip(names, cells, strict=False)):
                item = QTableWidgetItem(cell[:200])
                if line in lost:
                    item.setForeground(QColor(theme.faint(theme.muted, 0.75)))
                    item.setBackground(QColor(theme.grid))
                elif name in chosen:
                    item.setBackground(QColor(theme.faint(theme.run(1), 0.16)))
                self.setItem(row, column, item)
        self.resizeColumnsToContents()
