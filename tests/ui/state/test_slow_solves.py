"""Nothing is lost, and nothing goes to the wrong place, while a solve takes its time."""

import threading

import pytest
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import gd_explorer as gd
from gd_explorer.files import sources
from gd_explorer.ui.state import store


@pytest.fixture
def gate(monkeypatch):
    """Solves wait until it is set."""
    gate, solve = threading.Event(), store.solve

    def held(scene, previous, progress, onlooker):
        while not gate.wait(0.005):
            progress(0.0)
        return solve(scene, previous, progress, onlooker)

    monkeypatch.setattr(store, "solve", held)
    yield gate
    gate.set()


def type_in(user, name, text):
    field = user.widget(name)
    field.setFocus(Qt.FocusReason.MouseFocusReason)
    field.selectAll()
    QTest.keyClicks(field, text)
    return field


def test_an_edit_made_while_another_file_is_being_opened_is_asked_about(user, window, tmp_path, monkeypatch):
    gd.save(gd.Scene(gd.Generated(n=7)), tmp_path / "other.toml")
    release, read = threading.Event(), sources.open_document
    monkeypatch.setattr(sources, "open_document", lambda *given: release.wait(5) and read(*given))
    window.opener.open(tmp_path / "other.toml")
    QTest.keyClick(type_in(user, "data.noise", "2"), Qt.Key.Key_Return)
    release.set()
    user.wait()
    user.answer("Don't save")
    assert (user.scene.data.n, window.workspace.scene.path) == (7, tmp_path / "other.toml")
    assert not window.isWindowModified()


@pytest.mark.parametrize("command", ["save", "add-page"])
def test_a_command_waits_for_a_long_solve_without_holding_the_window(user, window, gate, qtbot, command):
    QTest.keyClick(type_in(user, "data.n", "7"), Qt.Key.Key_Return)
    window.commands.actions[command].trigger()
    assert window.store.busy and not user.dialog()
    gate.set()
    qtbot.waitUntil(lambda: bool(user.dialog() or window.workspace.lecture))
    assert user.scene.data.n == 7


def test_an_edit_that_is_being_solved_stays_with_its_page(user, window, gate, qtbot):
    gate.set()
    user.press("Ctrl+M", "Ctrl+M")
    gate.clear()
    QTest.keyClick(type_in(user, "data.n", "7"), Qt.Key.Key_Return)
    window.commands.actions["previous-page"].trigger()
    gate.set()
    lecture = window.workspace.lecture
    qtbot.waitUntil(lambda: lecture.index == 0)
    assert [page.scene.data.n for page in lecture.content.pages] == [100, 7]


def test_what_is_typed_while_undo_is_being_solved_is_kept(user, window, gate):
    gate.set()
    user.type("data.n", "7")
    gate.clear()
    window.commands.actions["undo"].trigger()
    QTest.keyClick(type_in(user, "data.noise", "2"), Qt.Key.Key_Return)
    gate.set()
    user.wait()
    assert (user.scene.data.n, user.scene.data.noise) == (100, 2)


def test_a_page_that_was_cancelled_can_be_tried_again(user, window, gate, tmp_path, qtbot):
    (tmp_path / "talk.toml").write_text("[[pages]]\nscene.data.n = 7")
    window.opener.open(tmp_path / "talk.toml")
    qtbot.waitUntil(lambda: window.workspace.lecture is not None and user.sees("cancel-work"))
    user.click("cancel-work")
    assert user.widget("fault").text() == "Cancelled."
    gate.set()
    user.click("retry")
    assert user.solution.regression.rows == 7 and not user.sees("fault")


@pytest.mark.parametrize("way_out", ["cancel", "turn", "close"])
def test_a_placeholder_on_a_long_run_holds_nothing_up(user, window, tmp_path, qtbot, monkeypatch, way_out):
    ended, solve = threading.Event(), sources.solve

    def endless(scene, previous=None, progress=lambda fraction: None):
        try:
            while scene.run.batch_size == 1 and not ended.wait(0.005):
                progress(0.0)
        finally:
            if scene.run.batch_size == 1:
                ended.set()
        return solve(scene, previous, progress)

    monkeypatch.setattr(sources, "solve", endless)
    (tmp_path / "talk.toml").write_text('[[pages]]\ntext = "Ends at {loss run.batch_size=1}"\n[[pages]]\ntext = "Two"')
    window.opener.open(tmp_path / "talk.toml")
    qtbot.waitUntil(lambda: user.sees("cancel-numbers"))
    assert user.widget("page-text").accessibleName() == "Ends at …" and not ended.is_set()
    if way_out == "cancel":
        QTest.mouseClick(user.widget("cancel-numbers"), LEFT)
    elif way_out == "turn":
        QTest.keyClick(window, Qt.Key.Key_PageDown, Qt.KeyboardModifier.ControlModifier)
    else:
        assert window.close()
    qtbot.waitUntil(ended.is_set)
    assert not user.sees("cancel-numbers")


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
