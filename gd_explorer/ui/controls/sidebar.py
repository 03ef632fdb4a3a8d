"""The controls beside the board: data, model, runs, and what to show."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gd_explorer.base.i18n import N_, _, sentences
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.schema import File
from gd_explorer.ui.controls import catalog as controls
from gd_explorer.ui.controls.form import ControlForm
from gd_explorer.ui.controls.run_list import RunList
from gd_explorer.ui.controls.view_controls import VIEW
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import row_of
from gd_explorer.ui.widgets.style import plain_label

WIDTH = 296
ALL_CONTROLS = (*controls.DATA, *controls.MODEL, *controls.RUN, *VIEW)


class Sidebar(QScrollArea):
    def __init__(self, store: ShownStore, commands: Commands, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._store = store
        button = commands.button
        menu_button = commands.menu_button
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(10, 4, 10, 8)
        self._column.setSpacing(5)
        self._order: list[QWidget | ControlForm] = []  # for the Tab key
        self._tabbed: list[QWidget] = []
        self._notes = plain_label(role="muted", wrap=True)

        examples = menu_button("examples", _("Examples"), _("Begin from a ready scene"))
        self._section(
            N_("Data"),
            ControlForm(controls.DATA, store),
            above=[row_of(examples, button("open", _("Open…")), button("columns", _("Table…")), None)],
            below=[row_of(button("new-sample"), button("edit-points"), None), self._notes],
        )
        self._model = self._section(N_("Model"), ControlForm(controls.MODEL, store))
        races = menu_button("races", _("Compare"), _("Set up a classic race with one click"))
        self._section(
            N_("Descent"),
            ControlForm(controls.RUN, store),
            above=[RunList(store, theme)],
            below=[row_of(races, button("add-run", _("Add run")), button("remove-run", _("Remove")), None)],
        )
        self._section(N_("Show"), ControlForm(VIEW, store))
        self._column.addStretch()
        self.setWidget(content)
        store.solved.connect(self.refresh)
        self.refresh()

    def _section(
        self, title: str, form: ControlForm, above: Sequence[QWidget] = (), below: Sequence[QWidget] = ()
    ) -> QWidget:
        section = QWidget()
        layout = QVBoxLayout(section)
        layout.setContentsMargins(0, 5, 0, 0)
        layout.setSpacing(5)
        for widget in (row_of(plain_label(_(title), "heading"), None, form.more), *above, form, *below):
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
            stops = [widget for widget in tabbed if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
            for first, second in pairwise(stops):
                QWidget.setTabOrder(first, second)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # arrows are for the player, not for scrolling
