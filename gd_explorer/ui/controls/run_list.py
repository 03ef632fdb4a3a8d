"""The runs of a race: choose one, or untick it to hide it."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from gd_explorer.base.i18n import _
from gd_explorer.plotting.primitives import brush_of, draw_marker
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import claims, describe


class RunList(QListWidget):
    def __init__(self, store: ShownStore, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self._theme = theme
        self._listed: object = None  # what the rows show, unless the user has changed them since
        describe(self, _("Runs"), _("Choose the run to edit; untick one to hide it"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self._choose)
        self.itemChanged.connect(self._show_or_hide)
        store.to_describe.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        solution = self._store.solution
        scene = solution.scene
        self.setHidden(len(scene.runs) < 2 and not scene.run.hidden)
        listed = (solution.names, [run.hidden for run in scene.runs], scene.view.run)
        if self.isHidden() or listed == self._listed:
            return
        self._listed = listed
        self.blockSignals(True)
        while self.count() > len(solution.runs):
            self.takeItem(self.count() - 1)
        for index, (run, name) in enumerate(zip(solution.scene.runs, solution.names, strict=True)):
            if index == self.count():
                self.addItem(QListWidgetItem(self._icon(index), ""))
            self.item(index).setText(name)
            self.item(index).setCheckState(Qt.CheckState.Unchecked if run.hidden else Qt.CheckState.Checked)
        self.setCurrentRow(solution.scene.view.run)
        self.blockSignals(False)
        self.setFixedHeight(self.sizeHintForRow(0) * min(self.count(), 5) + 4)

    def _choose(self, row: int) -> None:
        self._listed = None
        if row >= 0:
            self._store.edit({"view.run": row}, "choose a run")

    def _show_or_hide(self, item: QListWidgetItem) -> None:
        self._listed = None
        runs = list(self._store.scene.runs)
        row = self.row(item)
        runs[row] = replace(runs[row], hidden=item.checkState() == Qt.CheckState.Unchecked)
        self._store.edit({"runs": tuple(runs)})

    def _icon(self, index: int) -> QIcon:
        picture = QPixmap(48, 48)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(brush_of(self._theme.run(index)))
            draw_marker(painter, 24, 24, 15, self._theme.marker(index))
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)
        return icon

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)
