"""Presenting: the whole screen, type for a hall, and controls that come when they are reached for."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QScreen
from PySide6.QtWidgets import QApplication, QWidget

from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.lectures.hall.pen import PenLayer
from gd_explorer.ui.state.tour import Tour
from gd_explorer.ui.state.workspace import Workspace

_LINGER = 2500  # milliseconds for which the controls stay after the pointer rests
_SETTLING = 500  # milliseconds in which a window manager may pass through other states on its way to full screen
_NUDGE = 12  # pixels that the pointer must travel, so that a shaking desk brings nothing up


class _Curtain(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("curtain")
        self.setStyleSheet("background: black")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class Presenter(QObject):
    toggled = Signal()  # presenting has begun or ended
    speaker_moved = Signal()  # the speaker's window is to open, close or change screens

    def __init__(self, workspace: Workspace, tour: Tour, frame: QWidget, board: BoardView) -> None:
        """`frame` is the widget that fills the screen, and `board` the one that keeps the keyboard."""
        super().__init__(frame)
        self.active = False
        self.console: QWidget | None = None  # the controls, once the stage has made them
        self.tour = tour
        self.speaker: QWidget | None = None  # the speaker's own window, while the stage has one open
        self.wants_speaker = False
        self._workspace = workspace
        self._hall: QScreen | None = None  # the screen that the slides are on
        self._geometry_before: QByteArray | None = None  # if the window has moved to another screen
        self._frame = frame
        self._board = board
        self._pinned = False
        self._state_before = Qt.WindowState.WindowNoState
        self._pointer: QPointF | None = None
        self._pen = PenLayer(frame)
        self._curtain = _Curtain(frame)
        self._rest = QTimer(self, singleShot=True, interval=_LINGER)
        self._rest.timeout.connect(self._withdraw)
        self._settled = QTimer(self, singleShot=True, interval=_SETTLING)
        self._settled.timeout.connect(self._follow_system)
        workspace.turned.connect(self._leave_editor)
        workspace.turned.connect(self._pen.erase)

    def start(self) -> None:
        if self.active:
            return
        self.active = True
        self._state_before = self._frame.windowState()
        self._geometry_before = None
        self._pointer = None
        self._leave_editor()
        self.tour.clock.start()
        self._hall = self._frame.screen()
        self.wants_speaker = self._workspace.lecture is not None and self.desk is not None
        if self.wants_speaker and self._hall is QGuiApplication.primaryScreen():  # which is the laptop's own
            self._exchange_screens()
        self._frame.setWindowState(self._state_before | Qt.WindowState.WindowFullScreen)
        self._frame.installEventFilter(self)
        self._frame.windowHandle().installEventFilter(self)  # it sees the pointer whichever widget is under it
        self._board.set_presenting(True)
        self._board.setFocus()
        self.toggled.emit()

    @property
    def desk(self) -> QScreen | None:
        """The speaker's screen, if there is one besides the hall's."""
        return next((screen for screen in QGuiApplication.screens() if screen is not self._hall), None)

    def toggle_speaker(self) -> None:
        self.wants_speaker = self.speaker is None
        self.speaker_moved.emit()

    def swap_screens(self) -> None:
        self._exchange_screens()
        self._frame.setWindowState(self._state_before | Qt.WindowState.WindowFullScreen)
        self.speaker_moved.emit()

    def _exchange_screens(self) -> None:
        self._hall = self.desk
        assert self._hall
        self._frame.setWindowState(Qt.WindowState.WindowNoState)
        self._geometry_before = self._geometry_before or self._frame.saveGeometry()
        self._frame.setScreen(self._hall)
        self._frame.setGeometry(self._hall.availableGeometry().adjusted(40, 40, -40, -40))

    def _leave_editor(self) -> None:
        """What is tried in front of a room is no edit of the lecture."""
        lecture = self._workspace.lecture
        if self.active and lecture and lecture.editing:
            lecture.store.when_edited(lambda: lecture.set_editing(False))

    def leave(self) -> None:
        if self.active:
            self._end()
            if self._geometry_before:
                self._frame.setWindowState(Qt.WindowState.WindowNoState)
                self._frame.restoreGeometry(self._geometry_before)
            self._frame.setWindowState(self._state_before)

    def _follow_system(self) -> None:
        """If the system has left full screen, presenting is over too."""
        if self.active and not (self._frame.isFullScreen() or self._frame.isMinimized()):
            self._end()

    def _end(self) -> None:
        self.active = False
        self.wants_speaker = False
        self._pinned = False
        self._rest.stop()
        self._curtain.hide()
        self._pen.set_down(False)
        self._pen.erase()
        self._board.set_presenting(False)
        self._frame.removeEventFilter(self)
        self._frame.windowHandle().removeEventFilter(self)
        self._board.setFocus()
        self.toggled.emit()

    def escape(self) -> None:
        """Put the pen away if it is in hand, and otherwise leave."""
        if self._pen.is_down:
            self._pen.set_down(False)
        else:
            self.leave()

    @property
    def pen_is_down(self) -> bool:
        return self._pen.is_down

    def toggle_pen(self) -> None:
        if not self.lift_curtain():
            self._place_pen()
            self._pen.set_down(not self._pen.is_down)
            self._board.setFocus()

    def erase_pen(self) -> None:
        if not self.lift_curtain():
            self._pen.erase()

    def _place_pen(self) -> None:
        """Over all but the controls, which stay in reach."""
        foot = self.console.height() if self.console else 0
        self._pen.setGeometry(self._frame.rect().adjusted(0, 0, 0, -foot))

    def toggle_blank(self) -> None:
        if not self.lift_curtain():
            self._workspace.player.pause()
            self._board.setFocus()
            self._curtain.setGeometry(self._frame.rect())
            self._curtain.show()
            self._curtain.raise_()

    def lift_curtain(self) -> bool:
        """Returns whether it was down. The key that lifts it does nothing else, so the place is kept."""
        was_down = not self._curtain.isHidden()
        self._curtain.hide()
        return was_down

    def toggle_controls(self) -> None:
        assert self.console
        self._pinned = self.console.isHidden()
        self._show_controls(self._pinned)

    def _show_controls(self, shown: bool) -> None:
        assert self.console
        if not shown:
            self._board.setFocus()
        self.console.setVisible(shown)

    def _withdraw(self) -> None:
        assert self.console
        focus = QApplication.focusWidget()
        has_focus = focus is not None and self.console.isAncestorOf(focus)
        if has_focus or self.console.underMouse() or QApplication.activePopupWidget():
            self._rest.start()
        elif not self._pinned:
            self._show_controls(False)

    def _follow_pointer(self, event: QMouseEvent) -> None:
        here = event.globalPosition()
        if self._pointer is None:
            self._pointer = here
        elif (here - self._pointer).manhattanLength() > _NUDGE:
            self._pointer = here
            is_drawing = self._pen.is_down and self._pen.geometry().contains(event.position().toPoint())
            if not (event.buttons() or is_drawing):
                self._show_controls(True)
                self._rest.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._frame and event.type() == QEvent.Type.WindowStateChange:
            self._settled.start()
        elif watched is self._frame and event.type() == QEvent.Type.Resize:
            self._place_pen()
        elif watched is not self._frame and event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._follow_pointer(event)
        return False
