"""In the board's place, when a figure cannot be shown: why not, and what can be done about it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import row_of
from gd_explorer.ui.widgets.style import plain_label


class FaultView(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        heading = plain_label(_("This figure cannot be shown."), "heading")
        self._cause = plain_label(wrap=True)
        self._cause.setObjectName("fault")
        self._cause.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column = QVBoxLayout(self)
        column.setContentsMargins(40, 20, 40, 20)
        column.setSpacing(12)
        column.addStretch()
        for label in (heading, self._cause):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addWidget(label)
        column.addWidget(row_of(None, commands.button("locate-table"), commands.button("retry"), None))
        column.addStretch()

    def show_fault(self, fault: InputError) -> None:
        self._cause.setText(str(fault))
