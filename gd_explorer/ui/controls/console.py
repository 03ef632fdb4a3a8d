"""The strip of controls that takes the verdict's place in a presentation, for a question from the room."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.ui.controls.form import Form, row_of
from gd_explorer.ui.controls.sidebar import ALL_CONTROLS
from gd_explorer.ui.controls.transport import Transport

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_RATE = "run.learning_rate"
_CELL = 250  # pixels for one control


def veil(widget: QWidget, belongs: bool, asking: bool) -> None:
    """An open question hides it but keeps its room, so that the plots do not jump at the answer."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(belongs)
    widget.setSizePolicy(policy)
    widget.setVisible(belongs and not asking)


class Console(QFrame):
    def __init__(self, window: "MainWindow", parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("console")
        self.setAutoFillBackground(True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._window, button = window, window.commands.button
        self._forms: list[Form] = []
        self._grid, self._transport = QGridLayout(), Transport(window)
        self._grid.setContentsMargins(10, 0, 10, 0)
        self._grid.setHorizontalSpacing(24)
        ways = button("previous", _("Back")), button("next", _("Next")), button("restore-page", _("Restore the page"))
        exits = button("all-controls", _("All controls")), button("leave-presenting", _("Leave"))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 4)
        column.setSpacing(0)
        column.addLayout(self._grid)
        column.addStretch()
        column.addLayout(row := QHBoxLayout())
        row.addWidget(self._transport, 1)
        row.addWidget(buttons := row_of(None, *ways, *exits))
        buttons.setContentsMargins(0, 6, 10, 0)
        self.hide()

    def show_page(self, width: int, timeline: bool) -> None:
        """The rate, and the page's own controls. While a question is open there are none: a limit is a hint."""
        lectern = self._window.lectern
        for form in self._forms:
            self._grid.removeWidget(form)
            form.hide()
            form.deleteLater()
        keys = dict.fromkeys((*(lectern.page.controls if lectern.book else ()), *[_RATE] * timeline))
        self._forms = [Form(ALL_CONTROLS, self._window.store, (key,)) for key in keys]
        across = max(width // _CELL, 1)
        for place, form in enumerate(self._forms):
            self._grid.addWidget(form, *divmod(place, across))
            veil(form, True, lectern.asking)
        for place in range(max(across, self._grid.columnCount())):
            self._grid.setColumnStretch(place, place < max(min(len(keys), across), 2))
        veil(self._transport, timeline, lectern.asking)
