"""The controls beside the board: the data, the model, and whatever of a run is not in the bar above."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gd_explorer.base.i18n import N_, _, sentences
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.schema import File
from gd_explorer.ui.controls.data_controls import DATA, MODEL
from gd_explorer.ui.controls.form import ControlForm
from gd_explorer.ui.controls.run_controls import RUN
from gd_explorer.ui.controls.run_list import RunList
from gd_explorer.ui.controls.view_controls import NOTATION
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import BareScrollArea, row_of
from gd_explorer.ui.widgets.style import plain_label

WIDTH = 256
_NOT_BY_TAB = (Qt.FocusPolicy.NoFocus, Qt.FocusPolicy.ClickFocus)


class Sidebar(BareScrollArea):
    def __init__(self, store: ShownStore, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self._store = store
        button = commands.button
        menu_button = commands.menu_button
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(12, 0, 12, 8)
        self._column.setSpacing(9)
        self._order: list[QWidget | ControlForm] = []  # for the Tab key
        self._tabbed: list[QWidget] = []
        self._notes = plain_label(role="muted", wrap=True)

        examples = menu_button("examples", _("Examples"), _("Begin from a ready scene"))
        self._section(
            N_("Data"),
            ControlForm(DATA, store),
            above=[row_of(examples, button("open", _("Open…")))],
            below=[row_of(button("new-sample"), button("columns", _("Table…")), button("edit-points")), self._notes],
        )
        self._model = self._section(N_("Model"), ControlForm(MODEL, store))
        self._section(
            N_("Descent"),
            ControlForm(RUN, store),
            above=[RunList(store, theme)],
            below=[
                row_of(button("random-start"), button("add-run", _("Add run"))),
                button("remove-change"),
                button("remove-run"),
            ],
        )
        self._column.addStretch()
        notation = ControlForm([NOTATION], store, [NOTATION.key])
        self._column.addWidget(notation)
        self._order.append(notation)
        self.setWidget(content)
        store.to_describe.connect(self.refresh)
        self.refresh()

    def _section(
        self, title: str, form: ControlForm, above: Sequence[QWidget] = (), below: Sequence[QWidget] = ()
    ) -> QWidget:
        section = QWidget()
        section.setAttribute(Qt.WidgetAttribute.WA_StaticContents)  # so that a new height does not repaint its top
        layout = QVBoxLayout(section)
        layout.setContentsMargins(0, 5, 0, 0)
        layout.setSpacing(5)
        for widget in (row_of(plain_label(_(title), "section"), None, form.more), *above, form, *below):
            hidden = widget.isHidden() and widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
            layout.addWidget(widget)
            widget.setHidden(hidden)
            self._order += [form] if widget is form else [widget, *widget.findChildren(QWidget)]
        form.more.setChecked(bool(settings().value(f"unfolded/{title}", False, type=bool)))
        form.more.toggled.connect(lambda unfolded: settings().setValue(f"unfolded/{title}", unfolded))
        form.more.toggled.connect(self.refresh)
        self._column.addWidget(section)
        return section

    def refresh(self) -> None:
        solution = self._store.solution
        notes = solution.notes
        if isinstance(solution.scene.data, File) and solution.regression:
            notes.insert(0, _("Training rows: {rows:,}.").format(rows=solution.regression.rows))
        self._notes.setText(sentences(*notes))
        self._notes.setVisible(bool(notes))
        self._model.setVisible(solution.regression is not None)
        tabbed = [
            widget for item in self._order for widget in (item.inputs if isinstance(item, ControlForm) else [item])
        ]
        if tabbed != self._tabbed:  # rows are made as they are needed, which is not the order that they stand in
            self._tabbed = tabbed
            self._lay_out_from_outside()
            stops = [widget for widget in tabbed if widget.focusPolicy() not in _NOT_BY_TAB]
            for first, second in pairwise(stops):
                QWidget.setTabOrder(first, second)

    def _lay_out_from_outside(self) -> None:
        """Qt would begin inside, and spread the rows over their old room once for each level."""
        for item in self._order:
            if isinstance(item, ControlForm) and (section := item.parentWidget()):
                item.updateGeometry()
                section.updateGeometry()
        self._column.activate()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # arrows are for the player, not for scrolling
