"""Comparisons and the morph, through real clicks and keys."""

import pytest
from PySide6.QtCore import QPointF


def test_the_morph_plays_at_a_key_and_gives_the_panels_back(user, window, qtbot):
    before = user.scene
    user.press("M")
    assert window.player.playing
    qtbot.waitUntil(lambda: window.player.step > 1)
    canyon = user.picture()
    user.press("End")
    assert window.player.step == 100
    assert user.picture() != canyon
    user.press("M")
    assert (user.scene, window.player.step) == (before, 0)


def test_adagrad_s_comparison_says_that_it_brought_data_and_is_undone_in_one_step(user, window):
    before = user.scene
    user.press("End")
    user.menu("race-adagrad")
    assert user.scene.data != before.data
    assert "Undo goes back" in user.status
    assert window.player.step == 0
    user.press("Ctrl+Z")
    assert user.scene == before


def test_the_morph_hides_the_settings_that_it_does_not_use(user):
    user.press("M")
    assert not user.sees("run.learning_rate")
    assert not user.sees("run.scaling")
    user.press("M")
    assert user.sees("run.learning_rate")


def test_the_scalings_are_said_to_race_at_their_own_best_rates(user):
    user.menu("race-scalings")
    assert "its own best rate" in user.status


def test_no_optimizer_races_at_a_slower_rate_than_one_that_was_tried(user):
    user.menu("race-optimizers")
    assert "best of the rates that were tried" in user.status
    steps = {run.spec.optimizer: run.converged_at for run in user.solution.runs}
    assert steps["momentum"] == steps["adam"] == 119


def test_dragging_the_start_on_a_small_map_moves_every_run_s_and_is_undone_in_one_step(user, window):
    user.menu("race-optimizers")
    before = user.scene

    def on_fifth_map(w, b):
        board = window.board_view.board
        panel = board.panels["race"]
        pixel = panel.figure.cells(panel.canvas)[4].canvas.px(w, b)
        return QPointF(*pixel * board.scale) + QPointF(board.places["race"].rect.topLeft())

    target = on_fifth_map(4, 1)
    seen = []
    user.drag(on_fifth_map(0, 0), target, during=lambda: seen.append(on_fifth_map(4, 1)))
    assert all((each - target).manhattanLength() < 1 for each in seen)  # the maps held still
    (start,) = {run.start for run in user.scene.runs}
    assert (*start.w, start.b) == pytest.approx((4, 1), abs=0.2)
    assert all(zoom.yields for zoom in user.scene.view.zooms)
    user.press("Ctrl+Z")
    assert user.scene == before


def test_an_opened_table_names_the_rate_that_it_was_given(tmp_path, user):
    (tmp_path / "five.csv").write_text("x,y\n1,3.1\n2,4.9\n3,7.2\n4,8.8\n5,11.1\n")
    user.drop(tmp_path / "five.csv")
    user.answer("Fit these columns")
    assert f"η was set to {user.scene.run.learning_rate}." in user.status
