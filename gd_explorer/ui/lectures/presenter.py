"""Presenting: the whole screen, type for a hall, and controls that come when they are reached for."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_LINGER = 2500  # milliseconds for which the controls stay after the pointer rests
_NUDGE = 12  # pixels that the pointer must travel, so that a shaking desk brings nothing up


class _Curtain(QWidget):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class Presenter(QObject):
    active: bool

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self.active, self._pinned = window, False, False
        self._state = Qt.WindowState.WindowNoState
        self._pointer: QPointF | None = None
        self.curtain = _Curtain(window)
        self.curtain.setObjectName("curtain")
        self.curtain.setStyleSheet("background: black")
        self.curtain.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.curtain.setCursor(Qt.CursorShape.BlankCursor)
        self.curtain.hide()
        self._rest = QTimer(self, singleShot=True, interval=_LINGER)
        self._rest.timeout.connect(self._withdraw)

    def start(self) -> None:
        window = self._window
        if not self.active:
            if window.lectern.editing:  # what is tried in front of a room is no edit of the lecture
                window.lecture.toggle_editing()
            self.active, self._state, self._pointer = True, window.windowState(), None
            window.showFullScreen()
            window.windowHandle().installEventFilter(self)  # it sees the pointer whichever widget is under it
            window.board_view.setFocus()
            window.stage.arrange()

    def leave(self) -> None:
        window = self._window
        if self.active:
            self.active = self._pinned = False
            self._rest.stop()
            self.curtain.hide()
            window.windowHandle().removeEventFilter(self)
            window.setWindowState(self._state)
            window.board_view.setFocus()
            window.stage.arrange()

    def toggle_blank(self) -> None:
        if not self.lift_curtain():
            self._window.player.pause()
            self._window.board_view.setFocus()
            self.curtain.setGeometry(self._window.rect())
            self.curtain.show()
            self.curtain.raise_()

    def lift_curtain(self) -> bool:
        """Returns whether it was down. The key that lifts it does nothing else, so the place is kept."""
        down = not self.curtain.isHidden()
        self.curtain.hide()
        return down

    def toggle_controls(self) -> None:
        self._pinned = self._window.stage.console.isHidden()
        self._show_controls(self._pinned)

    def _show_controls(self, shown: bool) -> None:
        if not shown:
            self._window.board_view.setFocus()
        self._window.stage.console.setVisible(shown)

    def _withdraw(self) -> None:
        console, focus = self._window.stage.console, QApplication.focusWidget()
        if console.underMouse() or QApplication.activePopupWidget() or (focus and console.isAncestorOf(focus)):
            self._rest.start()
        elif not self._pinned:
            self._show_controls(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            here, before = event.globalPosition(), self._pointer
            if before is None or (here - before).manhattanLength() > _NUDGE:
                self._pointer = here
                if before is not None and not event.buttons():
                    self._show_controls(True)
                    self._rest.start()
        return False
