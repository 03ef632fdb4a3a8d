"""Every step of the chosen run as a table. Cells are made only as they come into view."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QVBoxLayout, QWidget

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, steady
from gd_explorer.base.i18n import _
from gd_explorer.engine.reported import ReportedParameters
from gd_explorer.engine.solution import Solution
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import ROOT, ModelIndex, describe

StepColumn = tuple[str, Callable[[int], str]]  # its head, and its cell at a step
_DIGITS = 7
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _columns(solution: Solution) -> list[StepColumn]:
    """The table's columns, in the data's units. The gradient is over all rows, and the rate is the next update's."""
    run = solution.run
    symbols = solution.objective.symbols(solution.scene.view.notation)
    loss = solution.scene.view.symbols.loss

    def numbers(head: str, value: Callable[[int], float]) -> StepColumn:
        return head, lambda step: steady(float(value(step)), _DIGITS)

    def each(heads: Sequence[str], vector: Callable[[int], Array]) -> list[StepColumn]:
        def entry(index: int) -> StepColumn:
            return numbers(heads[index], lambda step: vector(step)[index])

        return [entry(index) for index in range(len(heads))]

    reported = ReportedParameters(solution)
    heads = list(reported.symbols)
    if reported.definition:
        heads[0] += f"  [{reported.definition}]"
    columns: list[StepColumn] = [(_("Step"), "{:,}".format), numbers(loss, lambda step: run.loss[step])]
    columns += each(heads, partial(reported.at, run))
    columns += each([f"∂{loss}/∂{symbol}" for symbol in symbols], run.data_gradient)
    if not run.spec.has_steady_rate or len(run.stretches) > 1:
        columns.append(
            (
                solution.scene.view.symbols.rate,
                lambda step: steady(run.rates(step, 1)[0], _DIGITS) if step < run.steps else "",
            )
        )
    if run.has_batches:
        columns.append((_("Epoch"), lambda step: number(float(run.epochs(step)))))
    return columns


class StepModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.steps: Sequence[int] = ()  # one for each row
        self._columns: list[StepColumn] = []

    def show(self, solution: Solution) -> None:
        self.beginResetModel()
        run = solution.run
        self.steps = range(run.steps + 1) if run.recorded is None else run.recorded.tolist()
        self._columns = _columns(solution)
        self.endResetModel()

    def rowCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self.steps)

    def columnCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _DISPLAY:
            return self._columns[section][0]
        return _RIGHT if role == _ALIGNMENT else None

    def data(self, index: ModelIndex, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self._columns[index.column()][1](self.steps[index.row()])
        return _RIGHT if role == _ALIGNMENT else None


class StepTable(QWidget):
    def __init__(self, store: ShownStore, player: Player) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self._model = StepModel(self)
        self._shown: object = None
        self._following = False
        self.table = table = QTableView(self)
        describe(table, _("Table of steps"), _("Click a row to go to that step"))
        table.setModel(self._model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        table.horizontalHeader().setHighlightSections(False)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a power of ten matters more than digits
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 0, 4, 4)
        column.addWidget(table)
        table.selectionModel().currentRowChanged.connect(self._go_to)
        table.clicked.connect(self._go_to)  # the current row may stand for several steps of the timeline
        store.solved.connect(self._show_run)
        player.moved.connect(self._follow)
        self._show_run()

    def sizeHint(self) -> QSize:
        return QSize(sum(map(self.table.columnWidth, range(4))) + 30, 400)

    def showEvent(self, event: object) -> None:
        self.table.scrollTo(self.table.currentIndex())

    def _show_run(self) -> None:
        solution = self._store.solution
        shown = solution.run, solution.scene.view.notation
        if self._shown != shown:
            self._shown = shown
            self._model.show(solution)
            self._fit_columns(len(self._model.steps) - 1)
        self._follow()

    def _fit_columns(self, last: int) -> None:
        """Size the columns by a few rows, since there may be millions."""
        model = self._model
        width = self.fontMetrics().horizontalAdvance
        rows = {min(1, last), last // 2, max(last - 1, 0), last}
        for column in range(model.columnCount()):
            texts = [model.index(row, column).data() for row in rows]
            texts.append(model.headerData(column, Qt.Orientation.Horizontal))
            if column:
                texts.append("−0.000000")
            self.table.setColumnWidth(column, max(map(width, texts)) + 20)

    def _follow(self) -> None:
        solution = self._store.solution
        across = self.table.horizontalScrollBar().value()
        row = bisect_left(self._model.steps, solution.own_step(self._player.step))
        self._following = True
        self.table.setCurrentIndex(self._model.index(row, max(self.table.currentIndex().column(), 0)))
        self._following = False
        self.table.horizontalScrollBar().setValue(across)

    def _go_to(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            solution = self._store.solution
            timeline = range(solution.last_step + 1)
            self._player.go_to(bisect_left(timeline, self._model.steps[index.row()], key=solution.own_step))
