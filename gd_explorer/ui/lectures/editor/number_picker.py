"""The list that a placeholder is picked from, with the value that each has on this page."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.reported import ReportedParameters
from gd_explorer.files import sources
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, placeholder
from gd_explorer.teaching.lectures.quantity_titles import QuantityTitle, titled_quantities
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import Button, Switch, describe, make_default, row_of
from gd_explorer.ui.widgets.style import plain_label

_USUAL_DIGITS = 4
_NONE = "—"  # as a number that the scene lacks is shown


def title_of(text: str) -> str:
    """A placeholder in words, with any options as they are written."""
    name, _space, options = text.strip("{}").partition(" ")
    title = next(_(each.title) for group in titled_quantities().values() for each in group if each.name == name)
    return f"{title} ({options})" if options else title


class NumberPicker(QDialog):
    def __init__(
        self, lecture: LectureDocument, parent: QWidget, then: Callable[[str], object], with_letters: bool = True
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Insert a number"))
        self.resize(600, 480)
        self._then = then
        self._solution = lecture.store.solution
        self._numbers = LectureNumbers(lecture.content, sources.solve)
        self._worker = Worker(self)
        self._quantities: list[tuple[QTreeWidgetItem, QuantityTitle]] = []
        self._search = QLineEdit(placeholderText=_("Search"))
        self._search.setObjectName("search")
        self._search.textChanged.connect(self._filter)
        self._list = QTreeWidget(columnCount=3)
        self._list.setObjectName("numbers")
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setAccessibleName(_("Insert a number"))
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.itemActivated.connect(self._take)
        self._list.currentItemChanged.connect(self._offer_options)
        self._fill(with_letters)

        self._step = QSpinBox(minimum=-1, maximum=self._solution.last_step)
        self._step.setSpecialValueText(_("the last"))
        self._step.setValue(-1)
        self._index = QComboBox()
        self._index.addItems(list(ReportedParameters(self._solution).symbols))
        self._row = QSpinBox(maximum=self._solution.regression.rows - 1 if self._solution.regression else 0)
        self._run = QComboBox()
        self._run.addItems([_("the chosen one"), *self._solution.names])
        self._digits = QSpinBox(minimum=1, maximum=15, value=_USUAL_DIGITS)
        self._page_number = lecture.index + 1
        self._kept = Switch(_("Keep this value when the figure is changed in front of a room"))
        self._kept.setObjectName("number-kept")
        self._kept.changed.connect(self._work_out)
        self._options = {
            "step": self._option("step", _("Step"), self._step),
            "index": self._option("index", _("Parameter"), self._index),
            "row": self._option("row", _("Row, from 0"), self._row),
        }
        run = self._option("run", _("Run"), self._run)
        insert = Button(_("Insert"), _("Put this into the page"), self._take)
        make_default(insert)
        column = QVBoxLayout(self)
        column.addWidget(self._search)
        column.addWidget(self._list, 1)
        column.addWidget(row_of(*self._options.values(), None))
        column.addWidget(self._kept)
        digits = self._option("digits", _("Digits"), self._digits)
        column.addWidget(row_of(digits, run, None, Button(_("Cancel"), _("Cancel"), self.reject), insert))
        run.setVisible(len(self._solution.runs) > 1)
        self.finished.connect(self._worker.stop)
        self._work_out()
        self._filter()

    def _option(self, name: str, label: str, field: QSpinBox | QComboBox) -> QWidget:
        field.setObjectName(f"number-{name}")
        describe(field, label, label)
        changed = field.valueChanged if isinstance(field, QSpinBox) else field.currentIndexChanged
        changed.connect(self._work_out)
        return row_of(plain_label(label, "muted"), field)

    def _fill(self, with_letters: bool) -> None:
        for title, quantities in titled_quantities().items():
            group = self._add_group(_(title))
            self._quantities += [(QTreeWidgetItem(group, [_(each.title)]), each) for each in quantities]
        if with_letters:
            group = self._add_group(_("Letters, which follow the notation"))
            for name, symbol in self._solution.scene.view.symbols.spellings.items():
                QTreeWidgetItem(group, [symbol.text, symbol.text, "{s." + name + "}"])
        self._list.expandAll()

    def _add_group(self, title: str) -> QTreeWidgetItem:
        group = QTreeWidgetItem(self._list, [title])
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        bold = self.font()
        bold.setBold(True)
        group.setFont(0, bold)
        return group

    def _placeholder_for(self, quantity: QuantityTitle) -> str:
        """With only those options that differ from the usual and make a difference to it."""
        chosen = {
            "step": self._step.value() if self._step.value() >= 0 else None,
            "index": max(self._index.currentIndex(), 0) or None,
            "row": self._row.value() or None,
        }
        options = {key: chosen[key] for key in quantity.options if chosen[key] is not None}
        if self._run.currentIndex() > 0:
            options["run"] = self._run.currentIndex() - 1
        if self._kept.isChecked():
            options["page"] = self._page_number
        if self._digits.value() != _USUAL_DIGITS and quantity.name != "verdict":
            options["digits"] = self._digits.value()
        return "{" + " ".join([quantity.name, *(f"{key}={value}" for key, value in options.items())]) + "}"

    def _work_out(self) -> None:
        for item, quantity in self._quantities:
            item.setText(1, "" if quantity.is_slow else "…")
            item.setText(2, self._placeholder_for(quantity))
        texts = {index: item.text(2) for index, (item, each) in enumerate(self._quantities) if not each.is_slow}
        numbers = self._numbers
        solution = self._solution

        def values(progress: Progress) -> dict[int, str]:
            return {index: numbers.fill(text, solution, progress) for index, text in texts.items() if placeholder(text)}

        self._worker.submit(values, self._show_values, lambda error: None)

    def _show_values(self, values: dict[int, str]) -> None:
        for index, value in values.items():
            self._quantities[index][0].setText(1, value)
        self._filter()

    def _filter(self) -> None:
        """Show what matches the search. What this page lacks shows only when it is searched for."""
        wanted = self._search.text().casefold().strip()
        found = []
        for group in filter(None, map(self._list.topLevelItem, range(self._list.topLevelItemCount()))):
            items = [item for index in range(group.childCount()) if (item := group.child(index))]
            for item in items:
                matches = wanted in f"{item.text(0)} {item.text(2)}".casefold()
                is_lacking = item.text(1) == _NONE and not wanted and item is not self._list.currentItem()
                item.setHidden(is_lacking or not matches)
            shown = [item for item in items if not item.isHidden()]
            group.setHidden(not shown)
            found += shown
        if found and (self.sender() is self._search or self._list.currentItem() not in found):
            named = (item for item in found if wanted in (item.text(0).casefold(), item.text(2).strip("{}")))
            self._list.setCurrentItem(next(named, found[0]))

    def _offer_options(self) -> None:
        current = self._list.currentItem()
        options = next((quantity.options for item, quantity in self._quantities if item is current), ())
        for key, row in self._options.items():
            row.setEnabled(key in options)

    def _take(self) -> None:
        item = self._list.currentItem()
        if item and item.text(2) and not item.isHidden() and self.isVisible():
            text = item.text(2)
            self.accept()
            self._then(text)
