"""Typing a formula in the window, key by key."""

import pytest
from driver import User
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import gd_explorer as gd
from gd_explorer.scene.presets import PRESETS

EXAMPLE = PRESETS["Your own formula"]


@pytest.fixture
def user(open_window):
    return User(open_window(EXAMPLE))


def type_on(user, text):
    field = user.widget("data.formula")
    field.setFocus()
    for key in text:
        QTest.keyClicks(field, key)
        user.wait()
    return field


def test_the_picture_and_the_gradient_follow_the_keys(user):
    user.widget("data.formula").selectAll()
    field = type_on(user, "(x - 1)^2")
    assert user.solution.objective.optimum == pytest.approx([1])
    assert user.scene.view.panels == ("contour", "loss")
    type_on(user, " + 3y^2")
    assert user.solution.objective.optimum == pytest.approx([1, 0])
    assert field.typeset.equations[2] == [r"\partial L/\partial y =", r"6\, y"]
    assert user.solution.run.verdict == "converged"


def test_a_mistake_is_marked_while_the_last_good_picture_stays(user):
    field = type_on(user, " + foo")
    assert user.scene.data.formula.strip() == EXAMPLE.data.formula
    assert field.extraSelections()[0].cursor.selectedText() == "foo"
    assert "foo" in field.mistake.text()
    user.window.store.edit({"run.learning_rate": 0.01})
    user.wait()
    assert field.toPlainText().endswith("foo")
    user.press("Escape")
    assert field.toPlainText() == user.scene.data.formula
    assert not field.mistake.isVisible()


def test_a_formula_with_no_values_is_explained_in_place(user):
    field = user.widget("data.formula")
    field.setPlainText("sqrt(-1 - x^2)")
    user.wait()
    assert "everywhere" in field.mistake.text()
    assert user.scene == EXAMPLE


def test_a_bout_of_typing_is_undone_as_one(user):
    field = type_on(user, " + 2x")
    QTest.keyClick(field, Qt.Key.Key_Return)
    first = user.scene
    type_on(user, " - y + 1")
    user.press("Ctrl+Z")
    assert user.scene == first
    assert field.toPlainText() == first.data.formula
    user.press("Ctrl+Z")
    assert user.scene == EXAMPLE
    user.press("Ctrl+Shift+Z")
    assert field.toPlainText() == first.data.formula


def test_an_edit_that_comes_during_the_search_loses_no_typing(user, monkeypatch):
    worker = user.window.workspace.current.store.worker
    submit = worker.submit

    def submit_then_edit(job, done, failed):
        monkeypatch.undo()
        submit(lambda progress: (QTest.qSleep(80), job(progress))[1], done, failed)
        user.window.store.edit({"view.log_loss": True})

    monkeypatch.setattr(worker, "submit", submit_then_edit)
    user.widget("data.formula").setPlainText("x^2 + 7y^2")
    user.wait()
    assert user.scene.data.formula == "x^2 + 7y^2"
    assert user.scene.view.log_loss


def test_a_built_in_landscape_fills_the_field_and_can_be_edited(open_window):
    user = User(open_window(PRESETS["Rosenbrock"]))
    field = type_on(user, " + 1")
    assert field.toPlainText() == "(1 - w1)^2 + 100(w2 - w1^2)^2 + 1"
    assert user.solution.objective.best_loss == pytest.approx(1)
    names = user.widget("data.name")
    assert names.currentText() == "Your own"
    QTest.keyClick(names, Qt.Key.Key_Up)
    user.wait()
    assert user.scene.data == gd.Landscape("beale")
    assert field.toPlainText().startswith("(1.5 - w1")


def test_the_first_screen_has_no_such_field(window):
    assert not User(window).sees("data.formula")


def test_the_example_takes_the_next_keys_as_its_formula(open_window):
    user = User(open_window(gd.Scene()))
    user.window.opener.begin_example(EXAMPLE, "Your own formula")
    user.wait()
    QTest.keyClicks(user.window.focusWidget(), "sin(3x) + x^2")
    user.wait()
    assert user.scene.data.formula == "sin(3x) + x^2"
