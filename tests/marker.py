"""A user who marks the plots."""

from driver import LEFT, User
from PySide6.QtCore import QEvent, QPointF, QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gd_explorer.figures.board import Board
from gd_explorer.figures.framing.marks import marks_on


class Marker(User):
    @property
    def board(self):
        return self.window.board_view.board

    @property
    def annotations(self):
        return self.scene.view.annotations

    def shown(self, panel):
        return marks_on(self.board.panels[panel], self.window.player.step)

    def on_board(self, panel, point):
        return point * self.board.scale + QPointF(self.board.places[panel].rect.topLeft())

    def text_of(self, panel):
        return self.on_board(panel, self.shown(panel)[-1].block.rect.center())

    def choose_entry(self, *path):
        """In the menu that is open, by the beginnings of its entries' texts."""
        menu = QApplication.activePopupWidget()
        for text in path:
            menu.setActiveAction(action := next(each for each in menu.actions() if each.text().startswith(text)))
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu()
        self.return_from_dialog()

    def enter(self, text, key="Return"):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press(key)

    def double_click(self, point):
        viewport = self.window.board_view.viewport()
        for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            self._mouse(viewport, kind, point, LEFT, LEFT)
            self._mouse(viewport, QEvent.Type.MouseButtonRelease, point, LEFT, Qt.MouseButton.NoButton)
            self.wait()

    def bare_picture(self):
        """The board at step 0, without anything that the window adds."""
        view = self.window.board_view
        bare = QImage(view.viewport().size(), QImage.Format.Format_RGB32)
        with QPainter(bare) as painter:
            Board(self.solution, QRect(bare.rect()), view.theme, view.zoom, on_screen=True).paint(painter, 0, {})
        return bare

    def edit(self, changes):
        self.window.store.edit(changes)
        self.wait()
