"""Bringing a table in: a preview of its cells and its scatter, its columns, and how it is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QListWidget,
    QProgressBar,
    QSpinBox,
    QWidget,
)

from gd_explorer.analysis.point_edits import points_of
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.board import Board, Films
from gd_explorer.files import sources
from gd_explorer.files.tables import Table, read_table
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.presets import scene_for_table
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.schema import Data, File, Run, Scene, View
from gd_explorer.scene.validation import check
from gd_explorer.ui.controls.form import row_of
from gd_explorer.ui.dialogs.table_cells import TableCells
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import Button, describe
from gd_explorer.ui.widgets.style import plain_label, set_role

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

# Messages name the command line's options in brackets. Here each has a field of that name.
_FLAG = re.compile(r" ?[(（]--[a-z-]+[)）]|(?<=[(（])--[a-z-]+[;；] ?")
_OPTIONS: dict[str, tuple[str, Mapping[str, str]]] = {
    "sheet": (N_("Sheet"), {}),
    "separator": (
        N_("Separator"),
        {",": N_("Comma"), ";": N_("Semicolon"), "\t": N_("Tab"), " ": N_("Spaces"), "|": "|"},
    ),
    "decimal": (N_("Decimal mark"), {".": N_("Point"), ",": N_("Comma")}),
    "date_order": (N_("Date order"), {"dmy": N_("Day, month"), "mdy": N_("Month, day"), "ymd": N_("Year first")}),
    "encoding": (
        N_("Encoding"),
        {
            name.lower(): name
            for name in ("UTF-8", "UTF-16", "GB18030", "Big5", "Shift_JIS", "cp1250", "cp1251", "cp1252")
        },
    ),
}

# From a way of reading, to the table and to what makes a scene's data of some of its columns.
Opener = Callable[[Reading, Progress], tuple[Table, Callable[[tuple[str, ...], str], Data]]]


def open_table(window: "MainWindow", path: Path) -> None:
    _show_file(window, File(str(path.absolute())))


def reopen_table(window: "MainWindow") -> None:
    assert isinstance(window.store.scene.data, File)
    _show_file(window, window.store.scene.data)


def _show_file(window: "MainWindow", data: File) -> None:
    def opener(reading: Reading, progress: Progress) -> Any:
        table, fingerprint = sources.table_of(replace(data, reading=reading), progress)
        return table, lambda x, y: replace(data, x=x, y=y, reading=reading, sha256=fingerprint)

    TableDialog(window, Path(data.path).name, opener, data).open()


def paste_table(window: "MainWindow", text: str) -> None:
    def opener(reading: Reading, progress: Progress) -> Any:
        content = text.encode("utf-8", "replace")
        table = read_table(content, _("the pasted text"), replace(reading, encoding="utf-8"), progress)

        def points(x: tuple[str, ...], y: str) -> Data:
            chosen = table.select(x, y)
            return points_of(chosen.x, chosen.y, chosen.x_names, chosen.y_name)

        return table, points

    TableDialog(window, N_("Pasted table"), opener, File()).open()


@dataclass
class _Preview:
    table: Table
    x: tuple[str, ...] = ()
    y: str = ""
    report: str = ""
    left_out: tuple[int, ...] = ()
    solution: Solution | None = None  # of the data alone; None when `report` says what is wrong


def _preview(opener: Opener, reading: Reading, x: tuple[Any, ...], y: Any, progress: Progress) -> _Preview:
    table, data_of = opener(reading, progress)
    # Columns that another way of reading has renamed give way to the suggestion.
    x = tuple(name for name in x if isinstance(name, int) or name in table.usable)
    y = y if isinstance(y, int) or y in table.usable else None
    try:
        x, y = table.suggest(x, y)
        chosen = table.select(x, y)
        view = View(panels=("fit",), layers=("data", "best-fit"))
        scene = check(Scene(data_of(x, y), runs=(Run(max_steps=0),), view=view))
        return _Preview(table, x, y, chosen.report, chosen.left_out, sources.solve(scene, progress=progress))
    except InputError as error:
        return _Preview(table, x, y or "", str(error))


class _Scatter(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.solution: Solution | None = None
        self._board: Board | None = None
        self._films: Films = {}
        self.setMinimumSize(380, 250)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.theme.paper)
            if self.solution:
                if not self._board or (self._board.solution, self._board.rect) != (self.solution, self.rect()):
                    self._board = Board(self.solution, self.rect(), self.theme, on_screen=True)
                self._board.paint(painter, 0, self._films)


class TableDialog(QDialog):
    def __init__(self, window: "MainWindow", title: str, opener: Opener, data: File) -> None:
        super().__init__(window)
        self._window, self._title, self._opener, self._data = window, title, opener, data
        self._reading, self._x, self._y = data.reading, data.x, data.y
        self._shown: _Preview | None = None
        self.worker = Worker(self)
        self.setWindowTitle(_(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cells, self.scatter = TableCells(window.theme), _Scatter(window.theme)
        self.message = plain_label(wrap=True)
        self._progress = QProgressBar(maximum=100, textVisible=False)
        self.fit = Button(_("Fit these columns"), _("Open the table with settings that converge"), self._fit)
        self.fit.setProperty("primary", True)
        self.fit.setDefault(True)
        grid = QGridLayout(self)
        grid.addLayout(self._form(), 0, 0, 2, 1)
        grid.addWidget(self.scatter, 0, 1)
        grid.addWidget(self.cells, 1, 1)
        grid.addWidget(self.message, 2, 0, 1, 2)
        cancel = Button(_("Cancel"), _("Keep the scene as it was"), self.reject)
        grid.addWidget(row_of(self._progress, None, cancel, self.fit), 3, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 3)
        grid.setRowStretch(1, 2)
        self.resize(900, 600)
        self.worker.progressed.connect(lambda fraction: self._progress.setValue(round(100 * fraction)))
        self.finished.connect(self.worker.stop)
        self._read()

    def _form(self) -> QFormLayout:
        self._rows = form = QFormLayout()
        self.x_list, self.y_box = QListWidget(), QComboBox()
        self.x_list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.x_list.setFixedWidth(190)
        self.x_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.y_box.setFixedWidth(190)
        describe(self.x_list, "x", _("The column to predict from. Hold Ctrl to choose several"))
        describe(self.y_box, "y", _("The column to predict"))
        self.x_list.itemSelectionChanged.connect(self._choose_columns)
        self.y_box.activated.connect(self._choose_columns)
        form.addRow("x", self.x_list)
        form.addRow("", plain_label(_("Hold Ctrl for several."), "muted"))
        form.addRow("y", self.y_box)
        self._boxes = {key: QComboBox() for key in _OPTIONS}
        for key, box in self._boxes.items():
            describe(box, _(_OPTIONS[key][0]), _("Overrule what was worked out from the file"))
            box.setFixedWidth(190)
            box.activated.connect(lambda _index, key=key, box=box: self._overrule(key, box.currentData()))
            form.addRow(_(_OPTIONS[key][0]), box)
        self._header = QSpinBox(minimum=-1, maximum=10_000)
        self._header.setKeyboardTracking(False)
        self._header.setValue(-1 if self._reading.header_row is None else self._reading.header_row)
        describe(self._header, _("Header row"), _("Counted from 1; 0 for none"))
        self._header.valueChanged.connect(lambda row: self._overrule("header_row", None if row < 0 else row))
        form.addRow(_("Header row"), self._header)
        for name, widget in {"x": self.x_list, "y": self.y_box, "header_row": self._header, **self._boxes}.items():
            widget.setObjectName(name)
        self._show_options(None)
        return form

    def _show_options(self, table: Table | None) -> None:
        def automatic(found: object) -> str:
            return _("Automatic") if found is None else _("Automatic ({found})").format(found=found)

        used, is_workbook = table.reading if table else Reading(), bool(table and table.sheets)
        for key, box in self._boxes.items():
            texts = {value: _(text) for value, text in _OPTIONS[key][1].items()}
            texts = {sheet: sheet for sheet in table.sheets} if table and key == "sheet" else texts
            chosen, found = getattr(self._reading, key), getattr(used, key)
            box.clear()
            box.addItem(automatic(None if chosen else texts.get(found, found)), None)
            for value, text in (texts | ({chosen: texts.get(chosen, chosen)} if chosen else {})).items():
                box.addItem(text, value)
            box.setCurrentIndex(box.findData(chosen) if chosen else 0)
        self._rows.setRowVisible(self._boxes["sheet"], is_workbook or bool(self._reading.sheet))
        self._rows.setRowVisible(self._boxes["separator"], not is_workbook)
        self._rows.setRowVisible(self._boxes["encoding"], not is_workbook and bool(self._data.path))
        self._header.setSpecialValueText(automatic(used.header_row if self._reading.header_row is None else None))

    def _overrule(self, key: str, value: object) -> None:
        self._reading = replace(self._reading, **{key: value})
        self._read()

    def _choose_columns(self) -> None:
        items = map(self.x_list.item, range(self.x_list.count()))
        self._x, self._y = tuple(item.text() for item in items if item.isSelected()), self.y_box.currentText()
        self._read()

    def _read(self) -> None:
        asked = self._opener, self._reading, self._x, self._y
        self.fit.setEnabled(False)
        self._progress.show()
        self._say(_("Reading…"))
        self.worker.submit(lambda progress: _preview(*asked, progress), self._show, self._show_failure)

    def _say(self, text: str, alarming: bool = False) -> None:
        self.message.setText(text)
        set_role(self.message, "alarm" if alarming else "")

    def _show_failure(self, message: str) -> None:
        self._say(_FLAG.sub("", message), alarming=True)
        self._show_scatter(None)

    def _show_scatter(self, solution: Solution | None) -> None:
        self._progress.hide()
        self.scatter.solution = solution
        self.scatter.update()

    def _show(self, preview: _Preview) -> None:
        table = preview.table
        self.x_list.blockSignals(True)
        if not self._shown or table is not self._shown.table:
            self._show_choices(table)
        for item in map(self.x_list.item, range(self.x_list.count())):
            item.setSelected(item.text() in preview.x)
        self.x_list.blockSignals(False)
        self.y_box.setCurrentIndex(self.y_box.findText(preview.y))
        self.cells.show_table(table, (*preview.x, preview.y), preview.left_out)
        self._shown = preview
        if preview.solution and preview.solution.regression:
            rows = _("Rows to fit: {rows:,}.").format(rows=preview.solution.regression.rows)
            self._say(f"{rows}\n{preview.report}".strip())
            self._show_scatter(preview.solution)
            self.fit.setEnabled(True)
        else:
            self._show_failure(preview.report)

    def _show_choices(self, table: Table) -> None:
        if tuple(self.y_box.itemText(index) for index in range(self.y_box.count())) != table.usable:
            for chooser in (self.x_list, self.y_box):
                chooser.clear()
                chooser.addItems(table.usable)
        self._show_options(table)

    def _fit(self) -> None:
        assert self._shown and self._shown.solution
        data, document = self._shown.solution.scene.data, self._window.document
        self.accept()
        if self._data.sha256:  # the table that is already open
            if isinstance(data, File) and len(data.x) > 1 == len(self._data.x):
                self._window.store.open(scene_for_table(data))
            else:
                self._window.store.edit({"data": data})
            return
        if isinstance(data, File):
            document.remember(Path(data.path))
        document.begin_from(scene_for_table(data), self._title, on_disk=isinstance(data, File))
