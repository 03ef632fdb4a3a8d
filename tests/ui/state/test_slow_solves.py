"""Nothing is lost, and nothing goes to the wrong place, while a solve takes its time."""

import threading

import pytest
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import gd_explorer as gd
from gd_explorer.ui.state import store


@pytest.fixture
def gate(monkeypatch):
    """Solves wait until it is set."""
    gate, solve = threading.Event(), store.solve

    def held(scene, previous, progress):
        while not gate.wait(0.005):
            progress(0.0)
        return solve(scene, previous, progress)

    monkeypatch.setattr(store, "solve", held)
    yield gate
    gate.set()


def type_in(user, name, text):
    field = user.widget(name)
    field.setFocus(Qt.FocusReason.MouseFocusReason)
    field.selectAll()
    QTest.keyClicks(field, text)
    return field


def test_a_gesture_during_opening_does_not_leave_the_old_file_in_charge(user, window, gate, tmp_path, qtbot):
    gd.save(gd.Scene(gd.Generated(n=7)), tmp_path / "other.toml")
    window.document.open(tmp_path / "other.toml")
    qtbot.waitUntil(lambda: user.scene.data.n == 7)
    QTest.keyClick(window, "+")
    gate.set()
    user.wait()
    assert (window.document.path, window.isWindowModified()) == (tmp_path / "other.toml", False)


def test_every_point_clicked_meanwhile_is_added(user, window, gate, qtbot):
    user.click("edit-points")
    for spot in [user.spot("fit", x, 1.5).toPoint() for x in (0.5, 1.0, 1.5)]:
        QTest.mouseClick(window.board_view.viewport(), LEFT, pos=spot)
    gate.set()
    qtbot.waitUntil(lambda: user.solution.regression.rows == 103)


def test_undo_takes_back_only_the_edit_in_hand(user, window, gate):
    gate.set()
    user.type("data.noise", "2")
    gate.clear()
    field = type_in(user, "run.learning_rate", "0.03")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert field.text() == "0.03"
    user.menu("undo")
    assert (user.scene.data.noise, user.scene.run.learning_rate, field.text()) == (2, 0.01, "0.01")


def test_saving_takes_what_is_half_typed(user, window, tmp_path, qtbot):
    gd.save(gd.Scene(), tmp_path / "mine.toml")
    user.drop(tmp_path / "mine.toml")
    type_in(user, "run.learning_rate", "0.05")
    user.press("Ctrl+S")
    qtbot.waitUntil(lambda: gd.load(tmp_path / "mine.toml").run.learning_rate == 0.05)
