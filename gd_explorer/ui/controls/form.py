"""A group of controls that shows the scene, and only those controls that apply to it."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, labeled, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.change_words import from_last_change
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import SCALINGS, Scene
from gd_explorer.scene.stretches import is_branched, last_settings
from gd_explorer.ui.controls.catalog import is_telling
from gd_explorer.ui.controls.control import Control
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import Choice, Switch, TextField, describe
from gd_explorer.ui.widgets.formula_field import FormulaField
from gd_explorer.ui.widgets.sliders import Slider
from gd_explorer.ui.widgets.style import plain_label

Field = TextField | Choice | Switch | FormulaField

# In logical pixels:
_LABEL_WIDTH = 76
_FIELD_WIDTH = 76  # beside a slider


def _remark_on(followers: Collection[str], earlier: Scene, store: ShownStore) -> None:
    """Say what has changed along with another setting."""
    before = last_settings(earlier.run)
    run = last_settings(store.scene.run)
    model = store.scene.model
    remarks = []
    if "model.penalize" in followers and model.penalties and model.penalize != earlier.model.penalize:
        remarks.append(_("The penalty is now on the standardized weights."))
    if "run.optimizer" in followers and run.optimizer != before.optimizer:
        remarks.append(_("The optimizer is now {optimizer}.").format(optimizer=_(OPTIMIZERS[run.optimizer].title)))
    if "run.scaling" in followers and run.scaling != before.scaling:
        remarks.append(_("The scaling is now {scaling}.").format(scaling=_(SCALINGS[run.scaling])))
    if "run.learning_rate" in followers and run.learning_rate != before.learning_rate:
        remarks.append(_("The learning rate is now {rate}.").format(rate=number(run.learning_rate)))
    if model.l2 and not earlier.model.l2 and store.scene.view.symbols.loss == "J":
        remarks.append(_("This λ is Andrew Ng's λ / 2m."))
    if remarks:
        store.remarked.emit(sentences(*remarks))


def _remark_on_cost(store: ShownStore) -> None:
    """Ng's letters do not bring his cost, as a notation changes no number."""
    scene = store.scene
    if store.solution.regression and scene.view.symbols.loss == "J" and scene.model.loss == "mse":
        store.remarked.emit(_("Only the letters have changed: Andrew Ng's course uses the loss “Half the mean”."))


class BoundControl(QWidget):
    """A control's label, field and perhaps slider, which show the scene and edit it. A subclass arranges them."""

    def __init__(self, control: Control, store: ShownStore) -> None:
        super().__init__()
        self.control = control
        self._store = store
        self._symbols: Symbols | None = None  # that the words are written in
        self.field: Field = control.field() if control.field else Switch()
        self.label = self.field if isinstance(self.field, Switch) else plain_label()
        self.slider = control.slider() if control.slider else None
        self.field.setObjectName(control.key)
        if self.slider:
            self.slider.setObjectName(control.key + ".slider")
        if isinstance(self.field, TextField):
            self.field.refused.connect(self._refuse)
        for widget in self.inputs:
            widget.changed.connect(self._edit)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(1)
        self.arrange()

    def arrange(self) -> None:
        raise NotImplementedError

    @property
    def inputs(self) -> list[Field | Slider]:
        return [self.field, self.slider] if self.slider else [self.field]

    def refresh(self) -> None:
        self.show_solution(self._store.solution)

    def show_solution(self, solution: Solution) -> None:
        if solution.scene.view.symbols is not self._symbols:
            self._write_in(solution.scene.view.symbols)
        if self.control.key == "run.learning_rate":  # the one that is always in sight speaks for all
            symbols = solution.scene.view.symbols
            label = symbols.rate if is_branched(solution.scene.run) else self.control.label_in(symbols)
            self.label.setText(from_last_change(label, solution.scene.run))
        value = self.control.value(solution)
        for widget in self.inputs:
            widget.show_value(value, solution)

    def _write_in(self, symbols: Symbols) -> None:
        self._symbols = symbols
        label = self.control.label_in(symbols)
        tip = self.control.tip_in(symbols)
        self.label.setText(label)
        self.setToolTip(tip)
        for widget in self.inputs:
            describe(widget, label, tip)

    def _edit(self, value: object) -> None:
        try:
            changes = self.control.changes(self._store.newest, value)
        except InputError as error:
            self._refuse(error)
            return
        before = self._store.scene
        self._store.edit(changes, self.slider.gesture if self.slider else None)
        followers = changes.keys() - {self.control.key}
        if followers or "model.l2" in changes:
            self._store.when_solved(partial(_remark_on, followers, before, self._store))
        if "view.notation" in changes:
            self._store.when_solved(partial(_remark_on_cost, self._store))

    def _refuse(self, error: InputError) -> None:
        self._store.refuse(InputError(labeled(self.label.text(), str(error)), key=self.control.key))


class ControlRow(BoundControl):
    """A control with its label beside its field, and its slider beneath."""

    def arrange(self) -> None:
        if self.label is self.field:
            self.grid.addWidget(self.field, 0, 0)
            return
        self.grid.addWidget(self.label, 0, 0)
        self.grid.addWidget(self.field, 0, 1)
        if self.slider:
            self.grid.addWidget(self.slider, 1, 0, 1, 2)
            self.grid.setColumnStretch(0, 1)
            self.grid.setColumnMinimumWidth(1, _FIELD_WIDTH)
        else:
            self.grid.setColumnStretch(1, 1)
            self.grid.setColumnMinimumWidth(0, _LABEL_WIDTH)


class FormulaRow(ControlRow):
    """The formula's field at full width. A search for minima takes too long for the window's thread."""

    field: FormulaField
    _typed = ""

    def arrange(self) -> None:
        for row, widget in enumerate((self.label, self.field, self.field.beneath)):
            self.grid.addWidget(widget, row, 0)
        self._store.failed.connect(self.field.show_refusal)

    def _edit(self, value: object) -> None:
        self._typed = str(value)  # read when the work begins, so that keystrokes never queue up
        self._store.work_out(lambda solution, progress: self.control.changes(solution, self._typed), self.field.gesture)


_ROWS = {"data.formula": FormulaRow}


class ControlForm(QWidget):
    """Rows are made when they first apply. With `only`, just those keys are shown and nothing is folded away."""

    def __init__(self, controls: Sequence[Control], store: ShownStore, only: Collection[str] | None = None) -> None:
        super().__init__()
        self._controls = [control for control in controls if only is None or control.key in only]
        self._store = store
        self._folds = only is None
        self._rows: dict[str, ControlRow] = {}
        self.shown: list[Control] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more.setProperty("role", "muted")
        describe(self.more, _("More"), _("Show or hide the less common settings"))
        self.more.toggled.connect(self.refresh)
        store.on_drawn(self.refresh)
        store.failed.connect(self.refresh)  # a refused choice springs back
        self.refresh()

    def refresh(self) -> None:
        solution = self._store.drawn
        applying = [control for control in self._controls if control.applies(solution)]
        in_use = {control.key for control in self.shown if control.more and self._in_use(self._rows[control.key])}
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
            self._column.removeWidget(self._rows[control.key])
            if control not in shown:
                self._rows[control.key].hide()
        self.shown = shown
        for control in shown:
            if control.key not in self._rows:
                self._rows[control.key] = _ROWS.get(control.key, ControlRow)(control, self._store)
            row = self._rows[control.key]
            row.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._column.addWidget(row)
            row.show()

    @property
    def inputs(self) -> list[QWidget]:
        """The fields and sliders on show, in reading order."""
        return [widget for control in self.shown for widget in self._rows[control.key].inputs]
