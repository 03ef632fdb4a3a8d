"""The main window: it puts the parts together and holds no logic of its own."""

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.controls.docks import Docks
from gd_explorer.ui.controls.sidebar import Sidebar
from gd_explorer.ui.controls.status import Readouts, StatusLine
from gd_explorer.ui.controls.transport import Transport
from gd_explorer.ui.language import speak
from gd_explorer.ui.lectures.presenter import Presenter
from gd_explorer.ui.menus import Commands
from gd_explorer.ui.stage import Stage
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lectern import Lectern
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.state.store import Store
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets import style
from gd_explorer.ui.widgets.prompts import complain

_open_windows: set["MainWindow"] = set()  # a window stays alive until it is closed, whoever holds it


class MainWindow(QMainWindow):
    closed = Signal()

    store: Store
    player: Player
    document: Document
    lectern: Lectern
    lecture: LectureDocument
    presenter: Presenter
    docks: Docks
    board_view: BoardView

    def __init__(self, solution: Solution) -> None:
        super().__init__()
        self.theme, self._may_close, self.welcoming = style.current_theme(), False, False
        self.store = Store(solution, self)
        self.player = Player(self.store, self)
        self.document = Document(self)
        self.lectern = Lectern(self)
        self.lecture = LectureDocument(self)
        self.presenter = Presenter(self)
        self.docks = Docks(self)
        self.board_view = BoardView(self.store, self.player, self.theme)
        self.player.go_to(solution.scene.view.step or 0)
        self._build()
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        geometry = settings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        elif self.screen().availableSize().height() < 760:  # with its title bar, it would hang off the screen
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if table := str(settings().value("table", "")):
            self.docks.toggle(table)
        self.store.failed.connect(lambda message: self.status.say(message, alarming=True))
        for signal in (self.document.changed, self.lectern.turned, self.lectern.edited):
            signal.connect(self._show_title)
        self.board_view.menu_wanted.connect(lambda panel: self.commands.show_panel_menu(panel))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        _open_windows.add(self)

    def _build(self) -> None:
        """Everything that has words or colours in it, so that a new language or theme just builds it again."""
        self.theme = style.current_theme()
        QApplication.setPalette(style.palette_of(self.theme))
        self.setPalette(QApplication.palette())
        self.setStyleSheet(style.sheet_of(self.theme))
        self.commands = Commands(self)
        self.sidebar = Sidebar(self)
        self.transport, self.readouts, self.status = Transport(self), Readouts(self), StatusLine(self)
        self.stage = Stage(self)
        self.setCentralWidget(self.stage)  # which deletes the one before
        self.board_view.setAccessibleName(_("The plots"))
        self.board_view.set_look(self.theme)
        self.board_view.setFocus()
        self.stage.arrange()
        self.status.refresh()
        self._show_title()

    def rebuild(self) -> None:
        table = self.docks.current
        self.docks.close()
        self.commands.dispose()
        self.stage.dispose()
        self._build()
        if table:
            self.docks.toggle(table)

    def set_appearance(self, appearance: str) -> None:
        settings().setValue("appearance", appearance)
        self.rebuild()

    def _follow_system(self) -> None:
        if style.current_theme() != self.theme:
            self.rebuild()

    def set_language(self, code: str) -> None:
        if problem := speak(code):
            complain(self, problem)
            return
        settings().setValue("language", code)
        self.rebuild()

    def still(self) -> Solution:
        """The solution with its view at the current step, for saving and exporting."""
        return self.store.solution.with_view(step=self.player.step)

    def notify(self, message: str) -> None:
        self.status.say(message)

    def welcome(self) -> None:
        """Point to the lessons, until the user has seen them or has said no."""
        self.welcoming = not settings().contains("welcomed")
        self.stage.arrange()

    def dismiss_welcome(self) -> None:
        settings().setValue("welcomed", True)
        self.welcome()

    def toggle_point_editing(self) -> None:
        gestures, problem = self.board_view, self.store.solution.regression
        if problem and problem.dataset.x.shape[1] > 1:  # these cannot be pointed at
            self.docks.toggle("points")
            return
        gestures.editing_points = not gestures.editing_points
        if gestures.editing_points:
            self.notify(_("On the fit: click to add a point, drag to move one, right-click to delete one"))

    def _show_title(self) -> None:
        shown = self.lectern.book or self.document
        self.setWindowTitle(shown.name.replace("[*]", "[*][*]") + "[*] — gd-explorer")
        self.setWindowModified((self.lecture if self.lectern.book else self.document).is_modified)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.commands.run_for_key(event):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.document.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presenter.leave()
        if (self.lecture.is_modified or self.document.is_modified) and not self._may_close:
            event.ignore()
            self.lecture.leave(lambda: self.document.leave(self.close_without_asking))
            return
        self.lectern.glide.stop()
        self.player.pause()
        for worker in self.findChildren(Worker):
            worker.stop()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        settings().setValue("geometry", self.saveGeometry())
        settings().setValue("table", self.docks.current)
        self.closed.emit()
        _open_windows.discard(self)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
