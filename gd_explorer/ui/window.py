"""The main window: it puts the parts together and holds no logic of its own."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.controls.docks import Docks
from gd_explorer.ui.filing.exporter import Exporter
from gd_explorer.ui.filing.opener import Opener
from gd_explorer.ui.filing.outside_changes import OutsideChanges
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.lectures.hall.presenter import Presenter
from gd_explorer.ui.menus.edit import edit_menu
from gd_explorer.ui.menus.file import file_menu
from gd_explorer.ui.menus.help import help_menu
from gd_explorer.ui.menus.lessons import lessons_menu
from gd_explorer.ui.menus.pages import PageCommands
from gd_explorer.ui.menus.panel import show_panel_menu
from gd_explorer.ui.menus.run import run_menu
from gd_explorer.ui.menus.view import view_menu
from gd_explorer.ui.stage import WindowStage
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.state.tour import Tour
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import style
from gd_explorer.ui.widgets.commands import Commands, Menu
from gd_explorer.ui.widgets.fields import commit_typing

_NESTING = 6  # of the deepest layouts
_open_windows: set["MainWindow"] = set()  # a window stays alive until it is closed, whoever holds it


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, solution: Solution) -> None:
        super().__init__()
        self.theme = style.current_theme()
        self._may_close = False
        self.workspace = Workspace(solution, self)
        self.store = self.workspace.store
        self.player = self.workspace.player
        self.tour = Tour(self.workspace)
        self.saver = Saver(self.workspace, self)
        self.opener = Opener(self.workspace, self.saver, self)
        self.saver.reload_wanted.connect(self.opener.reload)
        self._outside_changes = OutsideChanges(self.workspace, self.opener, self.saver, self)
        self.board_view = BoardView(self.store, self.player, self.theme)
        self.presenter = Presenter(self.workspace, self.tour, self, self.board_view)
        self.docks = Docks(self.store, self.player, self)
        self._menus = self._describe_menus()
        self._build(welcoming=False)
        self.setAcceptDrops(True)
        self._restore_layout()
        for signal in (self.workspace.turned, self.store.fault_changed, self.presenter.toggled):
            signal.connect(self._arrange)
        self.store.to_describe.connect(self._follow_document)
        self.workspace.changed.connect(self._show_title)
        self.workspace.said.connect(self._say)
        self.board_view.menu_wanted.connect(self._show_panel_menu)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        _open_windows.add(self)

    def _describe_menus(self) -> list[Menu]:
        workspace = self.workspace
        exporter = Exporter(workspace, self.board_view, self)
        pages = PageCommands(workspace, self.saver, self)
        menus = [
            file_menu(workspace, self.opener, self.saver, exporter, self.close),
            edit_menu(workspace, self.opener, self.saver, exporter, self.board_view, self.docks),
            run_menu(workspace),
            view_menu(self.store, self.board_view, self.docks, self.rebuild),
            lessons_menu(workspace, self.tour, self.presenter, self.opener, exporter, pages, self._show_gallery),
        ]
        return [*menus, help_menu(workspace, lambda: self.commands.table.values(), self)]

    def _build(self, welcoming: bool) -> None:
        """Everything that has words or colours in it, so that a new language or theme just builds it again."""
        self.theme = style.current_theme()
        QApplication.setPalette(style.palette_of(self.theme))
        self.setPalette(QApplication.palette())
        sheet = style.sheet_of(self.theme)
        if sheet != self.styleSheet():  # setting it styles every widget anew
            self.setStyleSheet(sheet)
        self.commands = Commands(self._menus, self)
        self.stage = WindowStage(self.workspace, self.commands, self.presenter, self.board_view, self.theme)
        self.stage.welcoming = welcoming
        self.stage.answered.connect(self.tour.reveal)
        self.stage.welcome_dismissed.connect(self._dismiss_welcome)
        self.sidebar = self.stage.sidebar
        self.status = self.stage.status
        self.setCentralWidget(self.stage)  # which deletes the one before
        self.board_view.setAccessibleName(_("The plots"))
        self.board_view.set_look(self.theme)
        self.board_view.setFocus()
        self._arrange()

    def rebuild(self) -> None:
        table = self.docks.current
        self.docks.close()
        self.commands.dispose()
        self.stage.dispose()
        self._build(self.stage.welcoming)
        if table:
            self.docks.toggle(table)

    def _restore_layout(self) -> None:
        self.resize(1280, 720)
        geometry = settings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        elif self.screen().availableSize().height() < 760:  # with its title bar, it would hang off the screen
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if table := str(settings().value("table", "")):
            self.docks.toggle(table)

    def _arrange(self) -> None:
        self.menuBar().setVisible(not self.presenter.active)
        self.docks.set_enabled(not self.store.fault)
        self.stage.arrange()
        self._show_title()

    def _follow_document(self) -> None:
        self.commands.refresh()
        self._show_title()

    def _follow_system(self) -> None:
        if style.current_theme() != self.theme:
            self.rebuild()

    def _say(self, message: str) -> None:
        self.status.say(message)

    def _show_title(self) -> None:
        document = self.workspace.current
        self.setWindowTitle(document.name.replace("[*]", "[*][*]") + "[*] — gd-explorer")
        if document.is_modified != self.isWindowModified():  # each call is a word with the window manager
            self.setWindowModified(document.is_modified)

    def _show_panel_menu(self, panel: str, at: QPoint) -> None:
        show_panel_menu(panel, at, self.store, self.commands, self.board_view)

    def welcome(self) -> None:
        """Point to the lessons, until the user has seen them or has said no."""
        self.stage.welcoming = not settings().contains("welcomed")
        self._arrange()

    def _dismiss_welcome(self) -> None:
        settings().setValue("welcomed", True)
        self.welcome()

    def _show_gallery(self) -> None:
        from gd_explorer.ui.lectures.gallery import Gallery, read_lessons

        notation = self.workspace.notation

        def show(_read: None) -> None:
            gallery = Gallery(self, self.theme, notation)
            gallery.chosen.connect(self.opener.open_lesson)
            gallery.open()

        self._dismiss_welcome()
        self.store.load(partial(read_lessons, notation), show, self.store.refuse)

    def event(self, event: QEvent) -> bool:
        """Qt lays out one level of nested widgets between two paints, and would show every stage on the way."""
        if event.type() == QEvent.Type.UpdateRequest:
            for _level in range(_NESTING):
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            QTimer.singleShot(0, self, self._look_at_file)  # once a dialog that has just closed has had its effect

    def _look_at_file(self) -> None:
        is_occupied = self.presenter.active or self.store.is_loading or QApplication.activeModalWidget()
        if self.isVisible() and not is_occupied:
            self._outside_changes.check()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.commands.run_for_key(event):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        commit_typing(self)
        self.opener.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presenter.leave()
        if not self._may_close:
            commit_typing(self)
            if self.saver.has_unsaved_work():
                event.ignore()
                self.saver.leave(self.workspace.documents, self.close_without_asking)
                return
        self.tour.glide.stop()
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
