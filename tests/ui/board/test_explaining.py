"""The views that explain and the table of steps, under a real pointer."""

import pytest
from driver import LEFT, User
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

import gd_explorer as gd
from gd_explorer.scene.schema import Run
from gd_explorer.ui.controls.step_table import StepTable


@pytest.fixture
def user_of(open_window):
    def opened(changes):
        user = User(open_window(gd.edit(gd.Scene(), changes)))
        user.wait()
        return user

    return opened


def table_of(user):
    user.window.docks.toggle("steps")
    user.wait()
    return user.window.findChild(StepTable).table


def click_row(table, row):
    index = table.model().index(row, 1)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())


def test_a_click_on_the_sweep_sets_the_rate_and_sweeps_no_more(user_of):
    user = user_of({"view.panels": ("sweep",)})
    sweep = user.window.board_view.board.places["sweep"].panel.figure.result
    user.click_at(user.spot("sweep", 0.1, 2000))
    assert user.scene.run.learning_rate == pytest.approx(0.1, rel=0.02)
    assert user.window.board_view.board.places["sweep"].panel.figure.result is sweep


def test_the_taylor_arrow_is_dragged_and_locks_on_downhill(user_of):
    user = user_of({"view.panels": ("taylor",), "view.taylor_radius": 1.0})
    user.drag(user.spot("taylor", 0.7525, 0.6586), user.spot("taylor", 0, 1.5))
    assert (user.scene.view.taylor_radius, user.scene.view.taylor_angle) == pytest.approx((1.5, 90), rel=0.02)
    user.drag(user.spot("taylor", 0, 1.5), user.spot("taylor", 0.75, 0.67))
    assert user.scene.view.taylor_angle is None


def test_the_start_is_dragged_along_the_curve(user_of):
    user = user_of({"model.fixed_b": 4.0, "view.panels": ("contour",)})
    user.drag(user.spot("contour", 0, user.solution.run.loss[0]), user.spot("contour", 5, 10))
    assert user.scene.run.start.w == pytest.approx((5,), abs=0.02)


def test_a_click_shows_the_worked_step_alone_and_another_brings_back_the_rest(user_of):
    user = user_of({})
    usual = user.scene.view.panels
    for expected in (("step",), usual):
        user.click_at(QPointF(user.window.board_view.board.places["step"].rect.center()))
        user.wait()
        assert user.scene.view.panels == expected


def test_the_surface_turns(user_of):
    user = user_of({"view.panels": ("surface",)})
    before = user.picture()
    user.drag(QPointF(300, 200), QPointF(200, 250))
    assert user.scene.view.turn > -60
    assert user.scene.view.tilt > 30
    assert user.picture() != before


def test_the_table_and_the_player_follow_each_other(user_of):
    user = user_of({})
    table = table_of(user)
    row = [table.model().index(0, column).data() for column in range(6)]
    assert row == ["0", "53.16041", "0", "0", "−15.95368", "−13.96216"]
    user.press("Right", "Right")
    assert table.currentIndex().row() == 2
    click_row(table, 7)
    assert user.window.player.step == 7
    user.window.store.edit({"run.max_steps": 5})
    user.wait()
    assert (table.model().rowCount(), table.currentIndex().row()) == (6, 5)


def test_the_table_holds_a_million_steps(user_of):
    user = user_of({"run.max_steps": 1_000_000, "run.learning_rate": 1e-7, "view.panels": ("step",)})
    table = table_of(user)
    click_row(table, 999_998)
    assert (table.model().rowCount(), user.window.player.step) == (1_000_001, 999_998)


def test_a_row_is_the_runs_own_step_when_the_clock_counts_epochs(user_of):
    user = user_of({"runs": (Run(max_steps=20), Run(batch_size=10, max_steps=200)), "view.clock": "epochs"})
    table = table_of(user)
    click_row(table, 3)
    assert (user.window.player.step, table.currentIndex().row()) == (30, 3)
