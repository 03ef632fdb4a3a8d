"""The Help menu: shortcuts, the glossary, and About."""

import platform
from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gd_explorer.base.i18n import _
from gd_explorer.base.version import __version__
from gd_explorer.files.glossary import glossary
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.commands import Command
from gd_explorer.ui.widgets.fields import describe


class ReferenceDialog(QDialog):
    """A table to look things up in, which can stay open beside the window."""

    def __init__(self, parent: QWidget, title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._rows = rows
        search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        search.setObjectName("search")
        describe(search, _("Search"), _("Show only the rows that hold this text"))
        search.textChanged.connect(self._filter)
        self.table = table = QTableWidget(len(rows), len(headings))
        table.setShowGrid(False)
        table.setAlternatingRowColors(True)
        table.setAccessibleName(title)
        table.setHorizontalHeaderLabels(list(headings))
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setTabKeyNavigation(False)
        table.verticalHeader().setMinimumSectionSize(2 * table.fontMetrics().height())
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                table.setItem(row, column, QTableWidgetItem(cell))
        table.verticalHeader().hide()
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setSectionResizeMode(len(headings) - 1, QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        layout = QVBoxLayout(self)
        layout.addWidget(search)
        layout.addWidget(table)
        self.resize(min(280 * len(headings), parent.width() - 40), parent.height() - 80)

    def _filter(self, text: str) -> None:
        for row, cells in enumerate(self._rows):
            self.table.setRowHidden(row, text.strip().casefold() not in " ".join(cells).casefold())


def show_shortcuts(parent: QWidget, commands: Iterable[Command]) -> None:
    rows = [(command.keys_text, _(command.text).rstrip("…")) for command in commands if command.keys]
    ReferenceDialog(parent, _("Keyboard shortcuts"), (_("Keys"), _("Command")), rows).show()


def show_glossary(parent: QWidget) -> None:
    ReferenceDialog(parent, _("Glossary"), ("English", "中文", _("Meaning")), glossary()).show()


def show_about(parent: QWidget) -> None:
    paragraphs = (
        f"gd-explorer {__version__}",
        _("See gradient descent: a desktop app for teaching, learning and making slides."),
        _("The lessons follow the order of Hung-yi Lee's machine-learning course."),
        _("MIT license. It uses Qt through PySide6, under the LGPL."),
        f"Python {platform.python_version()} · Qt {qVersion()}",
    )
    box = prompts.complain(parent, "\n\n".join(paragraphs))
    box.setIconPixmap(parent.windowIcon().pixmap(64))
