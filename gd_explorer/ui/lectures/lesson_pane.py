"""Beside the board while a lecture is open: the page, the controls that it needs, and the way through."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.files import lectures
from gd_explorer.plotting.prose_column import BODY
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import TEXT, Theme
from gd_explorer.teaching.lectures.lecture import in_language
from gd_explorer.ui.controls.catalog import ALL_CONTROLS
from gd_explorer.ui.controls.form import ControlForm
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.lectures.page_view import PageView
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import BareScrollArea, Button, row_of
from gd_explorer.ui.widgets.prose_view import zoom_all
from gd_explorer.ui.widgets.style import plain_label

_MARGIN = 14
_BESIDE_HEADING = 112  # pixels, for the page's number and the closing button
_UNNOTICED = 400  # milliseconds for which numbers may be worked out with no word of it


class _Reader(BareScrollArea):
    """A page whose type shrinks to fit before it scrolls, because a clicker cannot scroll."""

    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.largest = 1.0
        self._wanted: QWidget | None = None
        self._later = QTimer(self, singleShot=True, interval=0)  # once the layout has settled
        self._later.timeout.connect(self._scroll)

    def fit(self, wanted: QWidget | None = None) -> None:
        """Find the largest type that fits, and then bring `wanted` into view."""
        self._wanted = wanted
        content = self.widget()
        layout = content.layout() if isinstance(content, PageView) else None
        if not content or not layout:
            return
        for zoom in np.linspace(self.largest, (TEXT + 1) / BODY, 12).tolist():
            zoom_all(content, zoom)
            layout.invalidate()
            if layout.totalHeightForWidth(self.width()) <= self.height():
                break
        self._later.start()

    def _scroll(self) -> None:
        if self._wanted:
            self.ensureWidgetVisible(self._wanted, 0, 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit(self._wanted)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # these keys are for the player, not for scrolling


class LessonPane(QWidget):
    answered = Signal(int)  # the page's question, with a choice counted from 1

    def __init__(self, workspace: Workspace, words: LiveWords, commands: Commands, theme: Theme) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._workspace = workspace
        self._commands = commands
        self._theme = theme
        self._zoom = 1.0
        self._words = words
        self._reader = _Reader()
        self._form: ControlForm | None = None
        self._heading = plain_label(role="muted")
        self._heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._place = commands.menu_button("go-to", "", _("Go to any page"))
        self._place.setProperty("quiet", True)
        self._place.setObjectName("place")
        self._place.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._place.setStyleSheet("QPushButton { padding-right: 18px }")
        button = commands.button
        self._close = button("close-lecture", "✕", hides=False)
        self._close.setFixedWidth(32)
        self._next = button("next", "", hides=False)
        self._next.setProperty("primary", True)
        self._edit = button("edit-lecture", "", hides=False)
        self._tools = row_of(
            button("all-controls", _("All controls")), button("restore-page", _("Restore the page")), None
        )
        self._way = row_of(self._edit, button("present", _("Present")), None, button("previous", _("Back")), self._next)
        cancel = Button(_("Cancel"), _("Leave this page's numbers out"), words.cancel)
        cancel.setObjectName("cancel-numbers")
        self._working = row_of(plain_label(_("Working out the numbers…"), "muted"), None, cancel)
        self._slow = QTimer(self, singleShot=True, interval=_UNNOTICED)
        self._slow.timeout.connect(self._working.show)
        self._column = QVBoxLayout(self)
        self._column.setSpacing(6)
        self._column.addWidget(row_of(self._heading, self._place, self._close))
        self._column.addWidget(self._reader, 1)
        for widget in (self._working, self._tools, self._way):
            self._column.addWidget(widget)
        words.changed.connect(self._follow_words)
        workspace.changed.connect(self._follow_editor)
        workspace.player.moved.connect(self._follow_step)
        workspace.store.solved.connect(self._follow_step)

    def show_page(self) -> None:
        lecture = self._workspace.lecture
        editing = self._workspace.editing
        assert lecture
        is_usable = lecture.page.has_figure and not (lecture.asking or lecture.store.fault)
        if lecture.page.controls and self._workspace.guide and is_usable:
            self._form = ControlForm(ALL_CONTROLS, self._workspace.store, lecture.page.controls)
            self._form.setContentsMargins(0, 4, 0, 6)
        if not editing:
            self._show_words(lecture)
        else:
            self._show_editor(lecture)
        self._next.setText(_("Reveal") if lecture.asking else _("Next"))
        self._edit.setText(_("Done") if editing else _("Edit"))
        self._tools.setVisible(not editing)
        self._follow_words()
        self._order_tabs()
        self._show_heading()

    def retire(self, keeps_editor: bool) -> None:
        """Take down the page that was on show."""
        self._discard(self._form)
        self._form = None
        if not keeps_editor or isinstance(self._reader.widget(), PageView):
            self._show_content(None)

    def _show_words(self, lecture: LectureDocument) -> None:
        view = PageView(lecture, self._words, self._theme)
        view.grown.connect(self._reader.fit)
        view.answered.connect(self.answered)
        if self._form:
            view.place_controls(self._form)
        self._show_content(view)
        self._reader.fit(view.newest)

    def _show_editor(self, lecture: LectureDocument) -> None:
        from gd_explorer.ui.lectures.editor.lecture_editor import LectureEditor  # a reader never needs it

        old = self._reader.widget()
        if isinstance(old, LectureEditor) and old.lecture is lecture:
            old.refresh()
        else:
            self._show_content(LectureEditor(lecture, self._words, self._commands))

    def _follow_words(self) -> None:
        content = self._reader.widget()
        if isinstance(content, PageView):
            content.follow_words()
        if not self._words.worker.busy:
            self._slow.stop()
            self._working.hide()
        elif not self._slow.isActive():
            self._slow.start()

    def _show_content(self, content: QWidget | None) -> None:
        self._discard(self._reader.takeWidget())
        if content:
            self._reader.setWidget(content)
        self._reader.fit()

    def _discard(self, widget: QWidget | None) -> None:
        if widget:
            widget.setParent(self)  # so that Python does not destroy it in the middle of its own click
            widget.hide()
            widget.deleteLater()

    def _order_tabs(self) -> None:
        """Parts that were made later still come where they stand."""
        last: QWidget = self._close
        for part in filter(None, (self._reader.widget(), self._working, self._tools, self._way)):
            for widget in _top_to_bottom(part):
                if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is self.window():
                    QWidget.setTabOrder(last, widget)
                    last = widget

    def set_size(self, width: int, zoom: float) -> None:
        if (width, zoom) != (self.maximumWidth(), self._zoom):
            self._zoom = self._reader.largest = zoom
            self.setFixedWidth(width)
            self._column.setContentsMargins(*(round(side * zoom) for side in (_MARGIN, 7, _MARGIN, 8)))
            self._heading.setStyleSheet(f"font-size: {round(TEXT * zoom)}px")
            self._reader.fit()
            self._show_heading()

    def _follow_step(self) -> None:
        content = self._reader.widget()
        if isinstance(content, PageView):
            content.follow_step()

    def _follow_editor(self) -> None:
        if self._workspace.editing:
            self._show_heading()

    def _show_heading(self) -> None:
        lecture = self._workspace.lecture
        if not lecture:
            return
        title = in_language(lecture.content.title) or lecture.name
        if lecture.lesson:
            title = _numbered(lecture.lesson, title)
        self._place.setText(f"{lecture.index + 1} / {len(lecture.content.pages)}")
        self._heading.setText(elided(title, self.maximumWidth() / self._zoom - 2 * _MARGIN - _BESIDE_HEADING))


def _top_to_bottom(parent: QWidget) -> list[QWidget]:
    """The widgets inside one, with those of its layout in the layout's order."""
    layout = parent.layout()
    if not isinstance(parent, PageView) or not layout:
        return parent.findChildren(QWidget)
    items = (layout.itemAt(index) for index in range(layout.count()))
    parts = [part for item in items if item and (part := item.widget())]
    return [widget for part in parts for widget in (part, *part.findChildren(QWidget))]


def _numbered(lesson: str, title: str) -> str:
    names = list(lectures.lesson_paths())
    return f"{names.index(lesson) + 1}. {title}" if lesson in names else title
