"""The Help menu: shortcuts, the glossary, and About."""

import platform
from collections.abc import Sequence
from importlib import metadata
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
)

from gd_explorer.base.i18n import _
from gd_explorer.files.glossary import glossary
from gd_explorer.ui.commands import MENUS
from gd_explorer.ui.language import chinese_font_problem
from gd_explorer.ui.menus import all_commands, keys_text
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.fields import describe

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


class Reference(QDialog):
    """A table to look things up in, which can stay open beside the window."""

    def __init__(
        self, window: "MainWindow", title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> None:
        super().__init__(window)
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
        self.resize(min(280 * len(headings), window.width() - 40), window.height() - 80)

    def _filter(self, text: str) -> None:
        for row, cells in enumerate(self._rows):
            self.table.setRowHidden(row, text.strip().casefold() not in " ".join(cells).casefold())


def show_shortcuts(window: "MainWindow") -> None:
    rows = [(keys_text(command), _(command.text).rstrip("…")) for command in all_commands(MENUS) if command.keys]
    Reference(window, _("Keyboard shortcuts"), (_("Keys"), _("Command")), rows).show()


def show_glossary(window: "MainWindow") -> None:
    Reference(window, _("Glossary"), ("English", "中文", _("Meaning")), glossary()).show()
    if problem := chinese_font_problem():
        window.notify(problem)


def show_about(window: "MainWindow") -> None:
    try:
        version = metadata.version("gd-explorer")
    except metadata.PackageNotFoundError:  # run from a checkout
        version = ""
    paragraphs = (
        f"gd-explorer {version}",
        _("See gradient descent: a desktop app for teaching, learning and making slides."),
        _("The lessons follow the order of Hung-yi Lee's machine-learning course."),
        _("MIT license. It uses Qt through PySide6, under the LGPL."),
        f"Python {platform.python_version()} · Qt {qVersion()}",
    )
    box = prompts.complain(window, "\n\n".join(paragraphs))
    box.setIconPixmap(window.windowIcon().pixmap(64))
