"""A table's rows as they are written, with their line numbers and what a fit takes from them."""

from bisect import bisect_right

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.dialogs.tables.table_preview import TablePreview
from gd_explorer.ui.widgets.fields import describe

_ROWS = 40
_COLUMNS = 60
_WIDEST = 280  # pixels


class TableCells(QTableWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._faulty_row: int | None = None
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

    def show_preview(self, preview: TablePreview) -> None:
        """Tint the chosen columns, gray the rows that are left out, and scroll to the line of an error."""
        table = preview.table
        names = table.names[:_COLUMNS] if table else ()
        faulty = preview.error.line if preview.error else None
        rows = table.preview(_ROWS) if table else {}
        lost = preview.left_out[: bisect_right(preview.left_out, max(rows, default=0)) + _ROWS]
        if table:
            rows = table.preview(_ROWS, [faulty] if faulty else lost)
        self.setRowCount(len(rows))
        self.setColumnCount(len(names))
        self.setHorizontalHeaderLabels(names)
        self.setVerticalHeaderLabels([str(line) for line in rows])
        theme = self._theme
        chosen = preview.columns_of(*preview.x, preview.y)
        for row, (line, cells) in enumerate(rows.items()):
            for column, name in enumerate(names):
                item = QTableWidgetItem(cells[column][:200])
                if line == faulty:
                    item.setBackground(QColor(theme.faint(theme.alarm, 0.3)))
                elif line in lost:
                    item.setForeground(QColor(theme.faint(theme.muted, 0.75)))
                    item.setBackground(QColor(theme.grid))
                elif name in chosen:
                    item.setBackground(QColor(theme.faint(theme.run(1), 0.16)))
                self.setItem(row, column, item)
        self.resizeColumnsToContents()
        self._faulty_row = list(rows).index(faulty) if faulty in rows else None
        self._scroll_to_fault()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._scroll_to_fault()  # a small table is read before the dialog has its size

    def _scroll_to_fault(self) -> None:
        if self._faulty_row is not None:
            self.scrollTo(self.model().index(self._faulty_row, 0), self.ScrollHint.PositionAtCenter)
