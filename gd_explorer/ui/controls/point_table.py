"""The points as a table to edit."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QVBoxLayout, QWidget

from gd_explorer.analysis.point_edits import MOST_EDITABLE, as_points, can_edit_points, without_rows
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.scene.example_names import shown_name
from gd_explorer.scene.schema import Points
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import ROOT, Button, ModelIndex, describe, parse_number, row_of, typed
from gd_explorer.ui.widgets.style import plain_label


class PointModel(QAbstractTableModel):
    def __init__(self, store: ShownStore, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self.points = Points()
        self._names: tuple[str, ...] = ()
        self._dataset: object = None
        store.solved.connect(self._follow)
        store.failed.connect(self._reread)
        self._follow()

    def _reread(self) -> None:
        self._dataset = None
        self._follow()

    def _follow(self) -> None:
        problem = self._store.solution.regression
        if problem and problem.dataset is self._dataset:
            return
        self._dataset = problem.dataset if problem else None
        points = Points()
        names: tuple[str, ...] = ()
        if problem and can_edit_points(problem):
            points = as_points(self._store.solution)
            names = tuple(map(shown_name, (*problem.dataset.x_names, problem.dataset.y_name)))
        same_shape = len(points.y) == len(self.points.y) and names == self._names
        if points.y and same_shape:  # keep the cursor and the scrolling
            self.points = points
            self.dataChanged.emit(self.index(0, 0), self.index(len(points.y) - 1, len(names) - 1))
        else:
            self.beginResetModel()
            self.points = points
            self._names = names
            self.endResetModel()

    def _features(self, row: int) -> list[float]:
        x = self.points.x[row]
        return list(x) if isinstance(x, tuple) else [x]

    def _is_y(self, index: ModelIndex) -> bool:
        return index.column() == len(self._names) - 1

    def _typed_y(self, text: str) -> float | str:
        """A number, or else one of the two words that y holds, in any case."""
        if not isinstance(self.points.y[0], str):
            return parse_number(text)
        first, second = sorted(map(str, set(self.points.y)))
        matches = [word for word in (first, second) if word.casefold() == text.strip().casefold()]
        if not matches:
            raise InputError(_("The classes are “{first}” and “{second}”.").format(first=first, second=second))
        return text.strip() if text.strip() in matches else matches[0]

    def rowCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self.points.y)

    def columnCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self._names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._names[section]
        return super().headerData(section, orientation, role)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return None
        cell = self.points.y[index.row()] if self._is_y(index) else self._features(index.row())[index.column()]
        return cell if isinstance(cell, str) else typed(cell)

    def setData(self, index: ModelIndex, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value == self.data(index):  # untouched, so it keeps the digits that were not shown
            return False
        row = index.row()
        x = list(self.points.x)
        y = list(self.points.y)
        features = self._features(row)
        try:
            if self._is_y(index):
                y[row] = self._typed_y(str(value))
            else:
                features[index.column()] = parse_number(str(value))
        except InputError as error:
            self._store.refuse(error)
            return False
        x[row] = tuple(features) if isinstance(x[row], tuple) else features[0]
        self.points = replace(self.points, x=tuple(x), y=tuple(y))  # so that the next cell builds on this one
        self._store.edit({"data": self.points})
        return True


class PointTable(QWidget):
    def __init__(self, store: ShownStore) -> None:
        super().__init__()
        self._store = store
        self._model = PointModel(store, self)
        self.table = QTableView(self)
        describe(self.table, _("Table of points"), _("Double-click a number to change it"))
        self.table.setModel(self._model)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setMinimumSectionSize(60)
        add = Button(_("Add a point"), _("Add a copy of the last point, to be edited"), self._add)
        delete = Button(_("Delete"), _("Delete the selected points"), self._delete)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 0, 4, 4)
        column.addWidget(self.table)
        self._buttons = row_of(add, delete, None)
        text = _("Only data of up to {rows:,} rows can be edited here.").format(rows=MOST_EDITABLE)
        self._reason = plain_label(text, "muted", wrap=True)
        column.addWidget(self._buttons)
        column.addWidget(self._reason)
        self._model.modelReset.connect(self._offer)
        self._offer()

    def _offer(self) -> None:
        self._buttons.setVisible(bool(self._model.points.y))
        self._reason.setVisible(not self._model.points.y)

    def sizeHint(self) -> QSize:
        return QSize(270, 400)

    def _add(self) -> None:
        points = self._model.points
        if points.y:
            self._store.edit({"data": replace(points, x=(*points.x, points.x[-1]), y=(*points.y, points.y[-1]))})
            self.table.setCurrentIndex(self._model.index(self._model.rowCount() - 1, 0))
            self.table.setFocus()

    def _delete(self) -> None:
        rows = {index.row() for index in self.table.selectionModel().selectedIndexes()}
        try:
            if rows:
                self._store.edit({"data": without_rows(self._model.points, rows)})
        except InputError as error:
            self._store.refuse(error)
