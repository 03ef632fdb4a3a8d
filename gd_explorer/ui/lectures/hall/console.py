"""The strip of controls that takes the verdict's place in a presentation, for a question from the room."""

from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.controls.catalog import ALL_CONTROLS
from gd_explorer.ui.controls.form import ControlForm
from gd_explorer.ui.controls.transport import Transport
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import hide_in_place, row_of

_RATE = "run.learning_rate"
_CELL = 250  # pixels for one control


class Console(QFrame):
    def __init__(self, workspace: Workspace, commands: Commands, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("console")
        self.setAutoFillBackground(True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._workspace = workspace
        self._forms: list[ControlForm] = []
        self._transport = Transport(workspace.store, workspace.player, commands, theme, in_hall=True)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(10, 0, 10, 0)
        self._grid.setHorizontalSpacing(24)
        self._pages = commands.menu_button("go-to", "", _("Go to any page"))
        restore = commands.button("restore-page", _("Restore the page"))
        hide_in_place(restore, belongs=True, hidden=True)  # it comes and goes in mid-talk, and must move no other
        buttons = row_of(
            None,
            restore,
            commands.button("previous", _("Back")),
            commands.button("next", _("Next")),
            self._pages,
            commands.button("pen"),
            commands.button("all-controls", _("All controls")),
            commands.button("leave-presenting", _("Leave")),
        )
        buttons.setContentsMargins(0, 6, 10, 0)
        row = QHBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 4)
        column.setSpacing(0)
        column.addLayout(self._grid)
        column.addStretch()
        column.addLayout(row)
        row.addWidget(self._transport, 1)
        row.addWidget(buttons)
        self.hide()

    def show_page(self, width: int, timeline: bool) -> None:
        """Offer the page's own controls and the rate. While a question is open there are none: a limit is a hint."""
        workspace = self._workspace
        for form in self._forms:
            self._grid.removeWidget(form)
            form.hide()
            form.deleteLater()
        lecture = workspace.lecture
        self._pages.setVisible(lecture is not None)
        if lecture:
            self._pages.setText(f"{lecture.index + 1} / {len(lecture.content.pages)}")
        keys = list(lecture.page.controls) if lecture and lecture.page.has_figure else []
        if timeline:
            keys.append(_RATE)
        self._forms = [ControlForm(ALL_CONTROLS, workspace.store, (key,)) for key in dict.fromkeys(keys)]
        hidden = workspace.asking or workspace.store.fault is not None
        across = max(width // _CELL, 1)
        for place, form in enumerate(self._forms):
            self._grid.addWidget(form, *divmod(place, across))
            hide_in_place(form, True, hidden)
        stretched = max(min(len(self._forms), across), 2)
        for place in range(max(across, self._grid.columnCount())):
            self._grid.setColumnStretch(place, 1 if place < stretched else 0)
        hide_in_place(self._transport, timeline, hidden)
