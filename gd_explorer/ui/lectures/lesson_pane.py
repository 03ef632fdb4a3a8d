"""Beside the board while a lecture is open: the page, the controls that it needs, and the way through."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.files import lectures
from gd_explorer.plotting.prose_column import BODY
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import TEXT
from gd_explorer.teaching.lectures.lecture import said
from gd_explorer.ui.controls.form import Form, row_of
from gd_explorer.ui.controls.sidebar import ALL_CONTROLS
from gd_explorer.ui.lectures.lecture_editor import LectureEditor
from gd_explorer.ui.lectures.page_view import PageView
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.prose_view import zoom_all
from gd_explorer.ui.widgets.style import plain_label

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_MARGIN = 14


class _Reader(QScrollArea):
    """Its type shrinks to fit before it scrolls, because a clicker cannot scroll."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.largest = 1.0
        self._wanted: QWidget | None = None
        self._later = QTimer(self, singleShot=True, interval=0)  # once the layout has settled
        self._later.timeout.connect(self._scroll)

    def fit(self, wanted: QWidget | None = None) -> None:
        self._wanted, content = wanted, self.widget()
        if not isinstance(content, PageView) or not (layout := content.layout()):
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
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._window, self._lectern, button = window, window.lectern, window.commands.button
        self._worker, self._reader, self._zoom = Worker(self), _Reader(), 1.0
        self._heading, self._place = plain_label(role="muted"), plain_label(role="muted")
        self._heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._place.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._place.setObjectName("place")
        self._close = button("close-lecture", "✕", hides=False)
        self._close.setFixedWidth(32)
        self._next = button("next", "", hides=False)
        self._next.setProperty("primary", True)
        self._form: Form | None = None
        top = row_of(self._heading, self._place, self._close)
        self._tools = row_of(
            button("all-controls", _("All controls")), button("restore-page", _("Restore the page")), None
        )
        self._edit = button("edit-lecture", "", hides=False)
        self._way = row_of(self._edit, button("present", _("Present")), None, button("previous", _("Back")), self._next)
        self._column = QVBoxLayout(self)
        self._column.setSpacing(6)
        for widget in (top, self._reader, self._tools, self._way):
            self._column.addWidget(widget, widget is self._reader)
        self._lectern.edited.connect(self._show_heading)

    def show_page(self) -> None:
        lectern, presenting = self._lectern, self._window.presenter.active
        editing, old = lectern.editing and not presenting, self._reader.widget()
        if not (editing and isinstance(old, LectureEditor)):
            self._discard(self._reader.takeWidget())
        self._discard(self._form)
        self._form = None
        self._reader.fit()
        if not lectern.book:
            return
        if not editing:
            self._reader.setWidget(view := PageView(self._window, self._worker))
            view.grown.connect(self._reader.fit)
            self._reader.fit(view.newest)
        elif isinstance(old, LectureEditor):
            old.refresh()
        else:
            self._reader.setWidget(LectureEditor(self._window))
        if lectern.page.controls and not (editing or presenting or lectern.asking or lectern.all_controls):
            self._form = Form(ALL_CONTROLS, self._window.store, lectern.page.controls)
            self._column.insertWidget(2, self._form)
        self._next.setText(_("Reveal") if lectern.asking else _("Next"))
        self._edit.setText(_("Done") if editing else _("Edit"))
        self._tools.setVisible(not (presenting or editing))
        for widget in (self._close, self._way):
            widget.setVisible(not presenting)
        self._order_tabs()
        self._show_heading()

    def _discard(self, widget: QWidget | None) -> None:
        if isinstance(widget, PageView):
            widget.retire()
        if widget:
            widget.setParent(self)  # so that Python does not destroy it in the middle of its own click
            widget.hide()
            widget.deleteLater()

    def _order_tabs(self) -> None:
        """Parts that were made later still come where they stand."""
        last: QWidget = self._close
        for part in filter(None, (self._reader.widget(), self._form, self._tools, self._way)):
            for widget in part.findChildren(QWidget):
                if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is self.window():
                    QWidget.setTabOrder(last, widget)
                    last = widget

    def set_size(self, width: int, zoom: float) -> None:
        if (width, zoom) != (self.maximumWidth(), self._zoom):
            self._zoom = self._reader.largest = zoom
            self.setFixedWidth(width)
            self._column.setContentsMargins(*(round(side * zoom) for side in (_MARGIN, 7, _MARGIN, 8)))
            for label in (self._heading, self._place):
                label.setStyleSheet(f"font-size: {round(TEXT * zoom)}px")
            self._reader.setStyleSheet(f"QPushButton {{ font-size: {round(9 * zoom)}px }}" if zoom > 1.4 else "")
            self._reader.fit()
            self._show_heading()

    def _show_heading(self) -> None:
        if not (book := self._lectern.book):
            return
        title, names = said(book.lecture.title) or book.name, list(lectures.lesson_paths())
        if book.lesson in names:
            title = f"{names.index(book.lesson) + 1}. {title}"
        self._place.setText(f"{self._lectern.index + 1} / {len(book.lecture.pages)}")
        beside = 42 + 40 * self._close.isVisibleTo(self)
        self._heading.setText(elided(title, self.maximumWidth() / self._zoom - 2 * _MARGIN - beside))
