"""A real window, and a user to drive it with clicks and keys."""

import pytest
from driver import User
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

import gd_explorer as gd
from gd_explorer.ui.window import MainWindow


@pytest.fixture
def open_window(qtbot):
    opened = []

    def open_(scene=None):
        window = gd.show(scene or gd.Scene(), block=False)
        qtbot.waitExposed(window)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        opened.append(window)
        return window

    yield open_
    for window in opened:
        window.close_without_asking()
        assert not window.player.playing
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow)]


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def user(window):
    return User(window)
