"""Menus stay short, and what does not apply stays out of the way."""

import pytest
from driver import User
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

import gd_explorer as gd
from gd_explorer.scene.presets import FIRST_SCENE, PRESETS
from gd_explorer.ui.controls.step_table import StepTable


def rows_of(user, title):
    menu = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == title)
    menu.popup(user.window.pos())
    rows = [action for action in menu.actions() if action.isVisible() and not action.isSeparator()]
    menu.close()
    return rows


def test_the_lessons_menu_lists_only_what_can_be_used(user):
    rows = rows_of(user, "&Lessons")
    assert len(rows) <= 5
    assert all(row.isEnabled() for row in rows)
    user.press("PgDown")  # its key works without its row
    assert user.window.player.step == 1
    user.menu("add-page")
    assert {"This lesson or lecture", "Your lecture"} <= {row.text() for row in rows_of(user, "&Lessons")}


def test_the_examples_can_be_scanned_and_none_is_lost(user):
    rows = rows_of(user, "Examples")
    assert len(rows) <= 10
    within = [row for title in ("Classification", "Hills and valleys") for row in rows_of(user, title)]
    assert set(PRESETS) <= {row.text() for row in rows + within}


@pytest.mark.parametrize("title", PRESETS)
def test_no_example_opens_in_the_red_of_the_slider(title):
    run = gd.solve(gd.edit(PRESETS[title], {"run.max_steps": 1})).run
    assert run.rate_limit is None or run.spec.learning_rate < run.rate_limit


def test_a_run_that_has_converged_is_not_urged_on(user):
    user.press("End")
    assert "Converged" in user.status
    assert not user.sees("continue")


def test_the_table_of_steps_shows_both_parameters_on_a_laptop(open_window):
    user = User(open_window(FIRST_SCENE))
    user.window.resize(1280, 700)
    user.press("Ctrl+T")
    table = user.window.findChild(StepTable).table
    assert table.columnViewportPosition(3) + table.columnWidth(3) <= table.viewport().width()
    assert [move.name for move in user.widget("step-line").moves()] == ["w", "b"]
    # The tests' screen is so small that it caps the board's least width, so ask for that without the cap.
    assert user.window.centralWidget().layout().minimumSize().width() + table.parent().width() <= 1280


def test_a_remark_and_a_verdict_that_do_not_fit_together_take_turns(open_window, qtbot):
    user = User(open_window(gd.edit(FIRST_SCENE, {"model.degree": 6, "model.l1": 1e-9, "run.scaling": "whiten"})))
    user.window.resize(1280, 700)
    user.type("model.l1", "0.001")
    qtbot.waitUntil(lambda: user.sees("cure"), timeout=60_000)
    label = user.widget("status")
    assert "The optimizer is now" in user.status
    assert label.heightForWidth(label.width()) <= label.parent().parent().height()
    label.parent().parent().findChildren(QTimer)[0].start(0)  # the remark's ten seconds
    qtbot.waitUntil(lambda: "Unfinished" in user.status)
