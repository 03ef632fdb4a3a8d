"""A group of controls that shows the scene, and only those controls that apply to it."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, labeled
from gd_explorer.engine.solution import Solution
from gd_explorer.ui.controls.catalog import Control, is_telling
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import Choice, Switch, TextField, describe
from gd_explorer.ui.widgets.sliders import Slider
from gd_explorer.ui.widgets.style import plain_label

Field = TextField | Choice | Switch

_LABEL_WIDTH = 112


class ControlRow(QWidget):
    """One control: its label, its field and perhaps a slider beneath."""

    def __init__(self, control: Control, store: ShownStore) -> None:
        super().__init__()
        self.control = control
        self._store = store
        self.field: Field = control.field() if control.field else Switch(_(control.label))
        self.slider = control.slider() if control.slider else None
        self.field.setObjectName(control.key)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        if control.field:
            label = plain_label(_(control.label), "muted")
            label.setBuddy(self.field)
            grid.addWidget(label, 0, 0)
            grid.setColumnMinimumWidth(0, 68 if control.half else _LABEL_WIDTH)
            grid.setColumnStretch(1, 1)
        grid.addWidget(self.field, 0, 1 if control.field else 0)
        if self.slider:
            self.slider.setObjectName(control.key + ".slider")
            grid.addWidget(self.slider, 1, 0, 1, 2)
        if isinstance(self.field, TextField):
            self.field.refused.connect(self._refuse)
        self.setToolTip(_(control.tip))
        for widget in self.inputs:
            describe(widget, _(control.label), _(control.tip))
            widget.changed.connect(self._edit)

    @property
    def inputs(self) -> list[Field | Slider]:
        return [self.field, self.slider] if self.slider else [self.field]

    def show_solution(self, solution: Solution) -> None:
        value = self.control.value(solution)
        for widget in self.inputs:
            widget.show_value(value, solution)

    def _edit(self, value: object) -> None:
        try:
            changes = self.control.changes(self._store.newest, value)
        except InputError as error:
            self._refuse(error)
        else:
            self._store.edit(changes, self.slider.gesture if self.slider else None)

    def _refuse(self, error: InputError) -> None:
        self._store.refuse(InputError(labeled(_(self.control.label), str(error)), key=self.control.key))


class ControlForm(QWidget):
    """Rows are made when they first apply. With `only`, just those keys are shown and nothing is folded away."""

    def __init__(self, controls: Sequence[Control], store: ShownStore, only: Collection[str] | None = None) -> None:
        super().__init__()
        self._controls = [control for control in controls if only is None or control.key in only]
        self._store = store
        self._folds = only is None
        self._rows: dict[str, ControlRow] = {}
        self.shown: list[Control] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(4)
        for column in (0, 1):
            self._grid.setColumnStretch(column, 1)
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more.setProperty("role", "muted")
        describe(self.more, _("More"), _("Show or hide the less common settings"))
        self.more.toggled.connect(self.refresh)
        store.solved.connect(self.refresh)
        store.failed.connect(self.refresh)  # a refused choice springs back
        self.refresh()

    def refresh(self) -> None:
        solution = self._store.solution
        applying = [control for control in self._controls if control.applies(solution)]
        in_use = {control.key for control in self.shown if self._in_use(self._rows[control.key])}
        foldable = [control for control in applying if self._folds and control.more and control.key not in in_use]
        folded = {control.key for control in foldable if not is_telling(control, solution)}
        shown = applying if self.more.isChecked() else [control for control in applying if control.key not in folded]
        self.more.setText(_("Less") + " ▴" if self.more.isChecked() else _("More") + " ▾")
        self.more.setEnabled(bool(folded))
        if [control.key for control in shown] != [control.key for control in self.shown]:
            self._lay_out(shown)
        for control in shown:
            self._rows[control.key].show_solution(solution)

    def _in_use(self, row: ControlRow) -> bool:
        """A control does not fold away from under the user's hand."""
        return row.field.hasFocus() or bool(row.slider and (row.slider.gesture or row.slider.hasFocus()))

    def _lay_out(self, shown: list[Control]) -> None:
        for control in self.shown:
            self._grid.removeWidget(self._rows[control.key])
            if control not in shown:
                self._rows[control.key].hide()
        self.shown = shown
        cell = 0  # counted along the rows of two
        for control in shown:
            if control.key not in self._rows:
                self._rows[control.key] = ControlRow(control, self._store)
            row = self._rows[control.key]
            half = control.half and row.minimumSizeHint().width() <= 140
            span = 1 if half else 2
            if not half and cell % 2:
                cell += 1
            row.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._grid.addWidget(row, cell // 2, cell % 2, 1, span)
            row.show()
            cell += span

    @property
    def inputs(self) -> list[QWidget]:
        """The fields and sliders on show, in reading order."""
        return [widget for control in self.shown for widget in self._rows[control.key].inputs]
