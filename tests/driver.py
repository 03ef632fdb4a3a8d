"""Driving the window as a person does."""

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QToolButton, QWidget

from gd_explorer.ui.state.worker import Worker

LEFT, RIGHT, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window):
        self.window = window

    @property
    def scene(self):
        return self.window.store.scene

    @property
    def solution(self):
        return self.window.store.solution

    @property
    def status(self):
        return self.window.status.label.text()

    def wait(self):
        """Until no work is pending and the picture is painted."""
        while True:
            awaited = self._busy_workers()
            for worker in awaited[:1]:
                worker.finish()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            QApplication.processEvents()
            if not (awaited or self._busy_workers()):
                return

    def _busy_workers(self):
        return [worker for worker in self.window.findChildren(Worker) if worker.busy]

    def widget(self, name):
        found = [widget for widget in self.window.findChildren(QWidget, name) if widget.isVisible()]
        assert found, f"{name} is not on screen"
        return found[0]

    def sees(self, name):
        return any(widget.isVisible() for widget in self.window.findChildren(QWidget, name))

    def unfold(self):
        for button in self.window.sidebar.findChildren(QToolButton):
            if button.isCheckable() and not button.isChecked():
                QTest.mouseClick(button, LEFT)
        self.wait()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            self.wait()

    def click(self, name):
        widget = self.widget(name)
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.wait()

    def type(self, name, text):
        field = self.widget(name)
        field.setFocus(Qt.FocusReason.MouseFocusReason)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def write(self, name, text):
        """Type over a field's text, and do not press Enter."""
        field = self.widget(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)

    def name_file(self, path):
        """In the file chooser that is open."""
        field = self.dialog().findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.return_from_dialog()

    def come_back(self):
        """From another program."""
        other = QWidget()
        other.show()
        other.activateWindow()
        QTest.qWaitForWindowActive(other)
        other.close()
        self.return_from_dialog()

    def return_from_dialog(self):
        self.wait()
        (self.dialog() or self.window).activateWindow()
        self.wait()
        self.wait()

    def choose(self, name, text):
        box = self.widget(name)
        if box.findText(text) < 0 and box.findText("More…") >= 0:
            self.choose(name, "More…")
        assert box.findText(text) >= 0, f"{text} is not offered"
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def menu(self, command):
        self.window.commands.actions[command].trigger()
        self.wait()

    def plot_menu(self, panel):
        """Open a panel's own menu with a right click."""
        self.click_at(QPointF(self.window.board_view.board.places[panel].rect.center()), RIGHT)
        return QApplication.activePopupWidget()

    def pick_in(self, menu, *texts):
        """Choose an entry, through the submenus before it."""
        for text in texts:
            action = next(action for action in menu.actions() if action.text() == text)
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu()
        self.wait()

    def dialog(self):
        shown = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return shown[-1] if shown else None

    def answer(self, text):
        buttons = self.dialog().findChildren(QAbstractButton)
        QTest.mouseClick(next(button for button in buttons if button.text().replace("&", "") == text), LEFT)
        self.return_from_dialog()

    def spot(self, panel, x, y):
        """Where a pair of values is on the board."""
        board = self.window.board_view.board
        place = board.places[panel]
        return QPointF(*(place.panel.canvas.px(x, y) * board.scale)) + QPointF(place.rect.topLeft())

    def _mouse(self, widget, kind, point, button, buttons):
        point = QPointF(point)
        QApplication.sendEvent(widget, QMouseEvent(kind, point, widget.mapToGlobal(point), button, buttons, PLAIN))

    def hover(self, point):
        QTest.qWait(11)  # pyqtgraph passes on a hundred moves a second at most
        nothing = Qt.MouseButton.NoButton
        self._mouse(self.window.board_view.viewport(), QEvent.Type.MouseMove, point, nothing, nothing)
        self.wait()

    def click_at(self, point, button=LEFT):
        QTest.mouseClick(self.window.board_view.viewport(), button, pos=point.toPoint())
        self.wait()

    def drag(self, start, end, widget=None, during=lambda: None):
        widget, start, end = widget or self.window.board_view.viewport(), QPointF(start), QPointF(end)
        self._mouse(widget, QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
        for share in np.linspace(0, 1, 4)[1:].tolist():
            QTest.qWait(11)
            self._mouse(widget, QEvent.Type.MouseMove, start + (end - start) * share, Qt.MouseButton.NoButton, LEFT)
            self.wait()
            during()
        self._mouse(widget, QEvent.Type.MouseButtonRelease, end, LEFT, Qt.MouseButton.NoButton)
        self.wait()

    def wheel(self, point, notches):
        viewport, none = self.window.board_view.viewport(), Qt.MouseButton.NoButton
        where, phase = viewport.mapToGlobal(point), Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            viewport, QWheelEvent(point, where, QPoint(), QPoint(0, 120 * notches), none, PLAIN, phase, False)
        )
        self.wait()

    def drop(self, path):
        offered = QMimeData()
        offered.setUrls([QUrl.fromLocalFile(str(path))])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(600, 300), Qt.DropAction.CopyAction, offered, LEFT, PLAIN))
        self.wait()

    def picture(self):
        return self.window.board_view.viewport().grab().toImage()
