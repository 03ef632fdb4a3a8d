"""Above the board: the three choices that the app is about, and the races that compare them."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout

from gd_explorer.base.i18n import _
from gd_explorer.ui.controls.form import BoundControl
from gd_explorer.ui.controls.run_controls import OPTIMIZER, RATE, SCALING
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import row_of
from gd_explorer.ui.widgets.style import plain_label

# In logical pixels:
_ROOM_FOR_WATCH = 900
_ONE_LINE = 660  # the least width at which the rate and the choices stand side by side
_NARROWEST = 380
_FIELD_HEIGHT = 28


class DescentBar(QFrame):
    def __init__(self, store: ShownStore, commands: Commands) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setObjectName("descent-bar")
        self._store = store
        self._rate = _Stacked(RATE, store)
        self._optimizer = _Stacked(OPTIMIZER, store)
        self._scaling = _Stacked(SCALING, store)
        self._rate.field.setProperty("large", True)
        self._note = plain_label(wrap=True)  # in place of the three, where they do not apply
        compare = commands.menu_button("races", _("Compare"), _("Set up a classic race with one click"))
        compare.setFixedHeight(_FIELD_HEIGHT)
        watch = commands.button("morph", _("Watch scaling"))
        watch.setFixedHeight(_FIELD_HEIGHT)
        self._watch = row_of(watch)  # which makes way in a narrow bar, as Compare has it too
        choices = QHBoxLayout()
        choices.setSpacing(7)
        choices.addWidget(self._optimizer, 3)
        choices.addWidget(self._scaling, 2)
        choices.addWidget(self._note, 5)
        choices.addWidget(self._watch, 0, Qt.AlignmentFlag.AlignBottom)
        choices.addWidget(compare, 0, Qt.AlignmentFlag.AlignBottom)
        self._line = QHBoxLayout(self)
        self._line.setContentsMargins(14, 5, 12, 7)
        self._line.addWidget(self._rate)
        self._line.addLayout(choices)
        store.on_drawn(self.refresh)
        store.failed.connect(self.refresh)  # a refused choice springs back
        self.refresh()

    def refresh(self) -> None:
        solution = self._store.drawn
        for cell in (self._rate, self._optimizer, self._scaling):
            cell.setVisible(bool(cell.control.applies(solution)) and not solution.morphs)
            cell.show_solution(solution)
        if solution.morphs:
            self._note.setText(_("This picture sets its own scaling and rate. Press M to go back to yours."))
        elif solution.run.is_given:
            self._note.setText(_("This run is a path of your own, so it has no settings to change."))
        self._note.setVisible(solution.morphs or solution.run.is_given)

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._watch.setVisible(self.width() >= _ROOM_FOR_WATCH)
        is_wide = self.width() >= _ONE_LINE
        self._line.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._line.setSpacing(14 if is_wide else 2)
        choices_width = min(max(self.width() * 0.5, 385), 590)
        self._line.setStretch(0, round(max(self.width() - choices_width, 1)))
        self._line.setStretch(1, round(choices_width))


class _Stacked(BoundControl):
    """A control with its label above its field, and its slider beside both."""

    def arrange(self) -> None:
        self.grid.setHorizontalSpacing(10)
        self.grid.addWidget(self.label, 0, 0)
        self.grid.addWidget(self.field, 1, 0)
        self.label.setProperty("role", "heading")
        self.field.setFixedHeight(_FIELD_HEIGHT)
        if self.slider:
            self.slider.enlarge()
            self.grid.addWidget(self.slider, 0, 1, 2, 1, Qt.AlignmentFlag.AlignBottom)
            self.grid.setColumnMinimumWidth(0, 96)
            self.grid.setColumnStretch(1, 1)
