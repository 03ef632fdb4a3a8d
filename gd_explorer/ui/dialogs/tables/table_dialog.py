"""Bringing a table in: a preview of its cells and its scatter, its columns, and how it is read."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QProgressBar,
    QSpinBox,
    QWidget,
)

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.dataset import coding_sentence
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.schema import Data, File
from gd_explorer.ui.dialogs.tables.table_cells import TableCells
from gd_explorer.ui.dialogs.tables.table_options import FIELD_WIDTH, ReadingFields
from gd_explorer.ui.dialogs.tables.table_pairs import Pair, TablePairs
from gd_explorer.ui.dialogs.tables.table_preview import TablePreview, TableScatter, preview_of
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import Button, describe, make_default
from gd_explorer.ui.widgets.style import plain_label, set_role

# Messages name the command line's options in brackets, which would only distract here.
_FLAGS = re.compile(r" ?[(（]--[a-z-]+(?:[= ][^()（）]*)?[)）]|(?<=[(（])--[a-z-]+[;；] ?")

Chosen = Callable[[Data, str], object]  # takes the data and the name of a loss


def choose_columns(parent: QWidget, data: File, theme: Theme, chosen: Chosen) -> None:
    """`chosen` gets the file with its columns, reading and fingerprint, unless the user cancels."""
    TableDialog(parent, theme, chosen, data).open()


def choose_pasted_columns(parent: QWidget, text: str, theme: Theme, chosen: Chosen) -> None:
    """`chosen` gets the points, unless the user cancels."""
    TableDialog(parent, theme, chosen, File(), pasted=text).open()


_SEVERAL = "⌘" if sys.platform == "darwin" else "Ctrl"  # the key that adds to a selection


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, theme: Theme, chosen: Chosen, data: File, pasted: str | None = None) -> None:
        super().__init__(parent)
        self._chosen = chosen
        self._asked = data
        self._pasted = pasted
        self._for_x: tuple[str, ...] = ()  # what the entries of `x_list` stand for
        self.setWindowTitle(Path(data.path).name if pasted is None else _("Pasted table"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cells = TableCells(theme)
        self.scatter = TableScatter(theme)
        self.pairs = TablePairs(theme, self._choose_pair)
        self.message = plain_label(wrap=True)
        self._progress = QProgressBar(maximum=100, textVisible=False)
        self.fit = Button(_("Fit these columns"), _("Open the table with settings that converge"), self._fit)
        make_default(self.fit)
        grid = QGridLayout(self)
        form = self._column_form()
        grid.addLayout(form, 0, 0, 3, 1)
        self._fields = ReadingFields(form, data.reading, is_pasted=pasted is not None, changed=self._reread)
        buttons = QHBoxLayout()
        buttons.addWidget(self._progress)
        buttons.addStretch()
        buttons.addWidget(Button(_("Cancel"), _("Keep the scene as it was"), self.reject))
        buttons.addWidget(self.fit)
        grid.addWidget(self.pairs, 0, 1)
        grid.addWidget(self.scatter, 1, 1)
        grid.addWidget(self.cells, 2, 1)
        grid.addWidget(self.message, 3, 0, 1, 2)
        grid.addLayout(buttons, 4, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 3)
        grid.setRowStretch(2, 2)
        self.resize(1000, 640)
        self.worker = Worker(self)
        self.worker.progressed.connect(lambda fraction: self._progress.setValue(round(100 * fraction)))
        self.finished.connect(self.worker.stop)
        self._read()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Return in a field that takes typing confirms that field, so that its effect is seen before the fit."""
        field = self.focusWidget()
        is_typing = isinstance(field, QSpinBox) or (isinstance(field, QComboBox) and field.isEditable())
        if not (is_typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def _column_form(self) -> QFormLayout:
        self.x_list = QListWidget()
        self.x_list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.x_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.x_list.itemSelectionChanged.connect(self._choose_columns)
        describe(self.x_list, "x", _("The column to predict from. Hold {key} to choose several").format(key=_SEVERAL))
        self.y_box = QComboBox()
        self.y_box.activated.connect(self._choose_columns)
        describe(self.y_box, "y", _("The column to predict"))
        self.classes = QCheckBox(_("Fit as two classes"))
        self.classes.setChecked(True)
        self.classes.hide()
        self.classes.clicked.connect(self._read)
        describe(self.classes, self.classes.text(), _("Logistic regression: predict the chance of the second value"))
        for name, chooser in (("x", self.x_list), ("y", self.y_box)):
            chooser.setObjectName(name)
            chooser.setFixedWidth(FIELD_WIDTH)
        form = QFormLayout()
        form.addRow("x", self.x_list)
        form.addRow("", plain_label(_("Hold {key} for several.").format(key=_SEVERAL), "muted"))
        form.addRow("y", self.y_box)
        form.addRow("", self.classes)
        return form

    def _selected_x(self) -> tuple[str, ...]:
        return tuple(name for index, name in enumerate(self._for_x) if self.x_list.item(index).isSelected())

    def _choose_columns(self) -> None:
        self._asked = replace(self._asked, x=self._selected_x(), y=self.y_box.currentText())
        self._read()

    def _choose_pair(self, pair: Pair) -> None:
        x, y = pair
        self._asked = replace(self._asked, x=(x,), y=y)
        self._read()

    def _reread(self) -> None:
        """The columns on show stay for another group of rows, though it might suggest others."""
        reading = self._fields.reading
        if reading.where != self._asked.reading.where:
            x = self._asked.x or self._selected_x()
            self._asked = replace(self._asked, x=x, y=self._asked.y or self.y_box.currentText())
        self._asked = replace(self._asked, reading=reading)
        self._read()

    def _read(self) -> None:
        self.fit.setEnabled(False)
        self._progress.show()
        self._say(_("Reading…"))
        self.worker.submit(
            partial(preview_of, self._asked, self._pasted, self.classes.isChecked()), self._show, self._show_failure
        )

    def _say(self, text: str, role: str = "") -> None:
        self.message.setText(text)
        set_role(self.message, role)

    def _show_failure(self, error: InputError) -> None:
        self._show(TablePreview(error=error))

    def _show(self, preview: TablePreview) -> None:
        self._progress.hide()
        self.scatter.show_solution(preview.solution)
        self._fields.show_found(preview)
        self._show_columns(preview)
        self.classes.setVisible(preview.classes is not None)
        self.cells.show_preview(preview)
        if preview.solution and preview.solution.regression:
            rows = _("Rows to fit: {rows:,}.").format(rows=preview.solution.regression.rows)
            if preview.solution.classifier and preview.classes and preview.classes != (0, 1):
                rows = sentences(rows, coding_sentence(preview.y, preview.classes))
            self._say(f"{rows}\n{preview.report}".strip())
            self.fit.setEnabled(True)
        else:
            self._say(_FLAGS.sub("", str(preview.error)), "alarm")

    def _show_columns(self, preview: TablePreview) -> None:
        for_x = preview.table.variables.for_x if preview.table else ()
        for_y = preview.table.variables.for_y if preview.table else ()
        if preview.y and preview.y not in for_y:
            for_y = (*for_y, preview.y)
        with QSignalBlocker(self.x_list):
            if for_x != self._for_x:
                self._for_x = for_x
                own = preview.table.names if preview.table else ()
                self.x_list.clear()
                self.x_list.addItems([name if name in own else _("Row number") for name in for_x])
            chosen = preview.columns_of(*preview.x)
            for index, name in enumerate(for_x):
                self.x_list.item(index).setSelected(name in chosen)
        if tuple(map(self.y_box.itemText, range(self.y_box.count()))) != for_y:
            self.y_box.clear()
            self.y_box.addItems(for_y)
        self.pairs.show_pairs(preview.scatters, (preview.x[0], preview.y) if len(preview.x) == 1 else None)
        self.y_box.setCurrentIndex(self.y_box.findText(preview.y))

    def _fit(self) -> None:
        assert self.scatter.solution
        scene = self.scatter.solution.scene
        self.accept()
        self._chosen(scene.data, scene.model.loss)
