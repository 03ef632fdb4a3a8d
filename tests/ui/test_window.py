"""The main job, through real clicks and keys."""

import numpy as np
import pytest
import textbook
from driver import LEFT, RIGHT, User
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QScrollBar,
)

import gd_explorer as gd
from gd_explorer.scene.presets import PRESETS
from gd_explorer.ui.state.player import position_after
from gd_explorer.ui.widgets.fields import parse_number, parse_numbers, parse_whole


def test_stepping_counts_the_steps_and_gives_r2_once_it_means_something(user, window):
    assert user.widget("counter").texts() == ("step 0 of 3,617", "")
    first = user.picture()
    user.press("Right", "PgDown")
    assert user.widget("counter").texts() == ("step 2 of 3,617", "")
    assert user.picture() != first
    user.press("Left", "PgUp", "Left")
    assert (window.player.step, user.picture()) == (0, first)
    user.press("End")
    assert (
        user.status
        == f"Converged in {user.solution.run.converged_at:,} steps. Later steps only polish the last digits."
    )
    assert window.player.step == 3617
    assert user.widget("counter").texts()[1] == f"R² {np.corrcoef(*textbook.line_data())[0, 1] ** 2:.3f}"
    user.press("R")
    assert window.player.step == 0


def test_playing_pauses_and_ends_by_itself(user, window, qtbot):
    window.player.speed = 40.0
    user.press("Space")
    qtbot.waitUntil(lambda: window.player.step > 1)
    user.type("run.learning_rate", "0.3")
    assert window.player.playing
    qtbot.waitUntil(lambda: not window.player.playing)
    assert window.player.step == user.solution.last_step < 200
    user.click("play")
    user.click("play")
    assert not window.player.playing
    assert window.player.step < user.solution.last_step


def test_the_pace_shows_the_first_steps_singly_and_ends_a_long_run_in_time():
    positions = [0.0]
    while positions[-1] < 100_000:
        positions.append(position_after(positions[-1], 1 / 60))
    assert set(range(40)) <= {int(position) for position in positions}
    assert 13 < len(positions) / 60 < 17


def test_dragging_the_rate_redraws_under_the_pointer_and_undoes_as_one(user, window, qtbot):
    slider, pictures = user.widget("run.learning_rate.slider"), [user.picture()]
    start, end = QPoint(slider.width() // 2, 10), QPoint(slider.width() - 20, 10)
    user.drag(start, end, slider, during=lambda: pictures.append(user.picture()))
    assert all(before != after for before, after in zip(pictures, pictures[1:], strict=False))  # noqa: RUF007
    assert "above the stable limit 0.461517" in user.status
    qtbot.waitUntil(lambda: user.sees("cure"))
    user.click("cure")
    assert user.solution.run.verdict == "converged"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (user.scene, user.picture()) == (gd.Scene(), pictures[0])
    user.press("Ctrl+Shift+Z")
    assert user.solution.run.verdict == "diverged"


@pytest.mark.parametrize("text", ["1e-12", "1000", "0,05", "0.123456789"])
def test_the_rate_is_taken_as_typed(user, text):
    user.type("run.learning_rate", text)
    assert user.scene.run.learning_rate == float(text.replace(",", "."))
    assert float(user.widget("run.learning_rate").text()) == user.scene.run.learning_rate


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [("run.learning_rate", "fast", "fast"), ("run.learning_rate", "-1", "learning_rate"), ("data.n", "1e9", "data.n")],
)
def test_bad_input_is_named_and_changes_nothing(user, name, text, named):
    before = user.widget(name).text()
    user.type(name, text)
    assert named in user.status
    assert (user.scene, user.widget(name).text()) == (gd.Scene(), before)


def test_typed_numbers_are_never_misread():
    assert (parse_whole("10,000"), parse_number("0,001"), parse_numbers("−1, 2,5; 3")) == (10_000, 0.001, (-1, 2.5, 3))
    for ambiguous in (lambda: parse_number("1,000"), lambda: parse_whole("2.5")):
        with pytest.raises(gd.InputError):
            ambiguous()


def test_an_edit_keeps_the_step_or_keeps_to_the_end(user, window):
    user.press(*["Right"] * 5)
    user.type("run.learning_rate", "0.1")
    assert window.player.step == 5
    user.press("End")
    user.type("run.learning_rate", "0.05")
    assert window.player.step == user.solution.last_step


def test_the_start_follows_a_drag_on_the_contour(user):
    user.drag(user.spot("contour", 0, 0), user.spot("contour", 6, 2))
    assert user.solution.run.theta[0] == pytest.approx((6, 2), abs=0.05)
    user.hover(user.spot("contour", 1, 1))
    x, y = textbook.line_data()
    assert user.window.board_view.remarks()["contour"].startswith(f"L = {np.mean((x + 1 - y) ** 2):.1f}"[:6])


def test_the_start_follows_a_drag_of_the_line(user):
    user.drag(user.spot("fit", 1, 0), user.spot("fit", 1, 3))
    assert user.solution.run.theta[0] == pytest.approx((0, 3), abs=0.05)
    axis = user.window.board_view.board.places["fit"].panel.axes.x
    left, right = (axis.low + share * (axis.high - axis.low) for share in (0.15, 0.85))
    user.drag(user.spot("fit", right, 3), user.spot("fit", right, 8))
    w, b = user.solution.run.theta[0]
    assert (w * left + b, w * right + b) == pytest.approx((3, 8), abs=0.1)


def test_zooming_panning_and_fitting(user):
    home, optimum = user.picture(), user.spot("contour", 3, 4)
    user.wheel(optimum, 3)
    assert (user.spot("contour", 3, 4) - optimum).manhattanLength() < 3
    assert user.picture() != home
    before = user.spot("contour", 3, 4)
    user.drag(before + QPointF(60, -60), before + QPointF(90, -40))
    assert (user.spot("contour", 3, 4) - before - QPointF(30, 20)).manhattanLength() < 10
    user.press("F")
    assert user.scene == gd.Scene()


def test_a_finished_run_can_be_continued(open_window, qtbot):
    user = User(open_window(gd.Scene(runs=(gd.Run(max_steps=20),))))
    assert not user.sees("continue")
    user.press("End")
    user.click("continue")
    qtbot.waitUntil(lambda: user.window.player.step == 40)
    assert "40 steps" in user.status


def test_the_canyon_is_cured_from_the_controls(user):
    user.menu("example-Lee's Pokémon canyon")
    assert "canyon" in user.status
    user.choose("run.scaling", "Standardize")
    user.type("run.learning_rate", "0.05")
    user.press("End")
    assert user.status == "Converged in 1 step."
    assert user.solution.run.theta[user.window.player.step] == pytest.approx((2.66945, -188.433), rel=1e-5)


def test_a_line_that_becomes_a_polynomial_still_converges(user):
    user.type("model.degree", "9")
    assert (user.widget("run.scaling").currentText(), user.solution.run.verdict) == ("Whiten", "converged")


def test_a_set_of_views_brings_what_it_needs(user):
    user.menu("layout-penalty")
    assert (user.sees("model.l2.slider"), user.solution.regression.has_test) == (True, True)


def test_controls_come_and_go_with_what_they_apply_to(user):
    assert not user.sees("run.beta")
    user.choose("run.optimizer", "Momentum")
    user.type("run.beta", "0.5")
    user.choose("run.optimizer", "Adam")
    assert (user.sees("run.beta"), user.scene.run.beta) == (False, None)
    user.menu("example-Rosenbrock")
    assert not any(map(user.sees, ("run.scaling", "model.degree", "data.n")))


def test_a_race_is_set_up_edited_and_thinned_out(user):
    user.menu("race-rates")
    assert [run.verdict for run in user.solution.runs] == ["unfinished", "converged", "diverged"]
    runs = user.window.findChild(QListWidget)
    QTest.mouseClick(runs.viewport(), LEFT, pos=runs.visualItemRect(runs.item(2)).center())
    user.type("run.name", "<b>too fast</b>")
    assert user.status.startswith("<b>too fast</b>: Diverged")
    QTest.mouseClick(runs.viewport(), LEFT, pos=QPoint(10, runs.visualItemRect(runs.item(0)).center().y()))
    user.wait()
    assert sorted(user.solution.shown) == [1, 2]
    user.press(*["Ctrl+D"] * 12)
    assert (len(user.scene.runs), user.sees("add-run")) == (12, False)
    user.click("remove-run")
    assert len(user.scene.runs) == 11


def test_points_are_added_moved_and_deleted_by_hand(open_window):
    user = User(open_window(PRESETS["An outlier"]))
    user.click("edit-points")
    user.click_at(user.spot("fit", 2.2, 0.5), RIGHT)
    user.click_at(user.spot("fit", 1.0, 5.0))
    optima = []
    user.drag(
        user.spot("fit", 1, 5), user.spot("fit", 2, 2), during=lambda: optima.append(user.solution.objective.optimum[0])
    )
    assert len(set(optima)) == 3
    data = user.scene.data
    assert (len(data.y), data.x[-1], data.y[-1]) == pytest.approx((12, 2, 2), abs=0.06)
    assert user.solution.objective.optimum == pytest.approx(np.polyfit(data.x, data.y, 1))
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.scene == PRESETS["An outlier"]


def test_points_are_edited_in_a_table(open_window):
    user = User(open_window(PRESETS["Ng's two houses"]))
    user.menu("point-table")
    table = user.widget("points").widget().table
    table.setFocus()
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(1, 1)).center())
    QTest.keyClick(table, "7")
    QTest.keyClicks(QApplication.focusWidget(), "00")
    user.press("Return")
    assert user.solution.objective.optimum == pytest.approx((400, -100))


def test_long_work_yields_to_the_newest_edit(user, window):
    window.store.edit({"run.max_steps": 2_000_000, "run.batch_size": 90, "run.tolerance": 0.0})
    user.type("run.learning_rate", "5")
    assert (user.scene.run.batch_size, user.solution.run.verdict) == (90, "diverged")


def test_every_control_has_a_name_and_a_tip_and_is_reached_by_tab(user, window):
    user.unfold()
    kinds = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
    found = {widget for kind in kinds for widget in window.centralWidget().findChildren(kind)}
    controls = {each for each in found if each.isVisible() and each.isEnabled() and not isinstance(each, QScrollBar)}
    assert len(controls) > 50
    assert [each.objectName() for each in controls if not (each.accessibleName() and each.toolTip())] == []
    reached = []
    for _ in range(len(controls) + 5):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    assert controls <= set(reached)
    names = [each.objectName() for each in reached]
    assert names.index("data.n") < names.index("model.l2") < names.index("run.learning_rate")


def test_a_focused_button_takes_space_but_not_the_clicker(user, window):
    user.widget("new-sample").setFocus()
    user.press("Space", "PgDown")
    assert (user.scene.data.seed, window.player.playing, window.player.step) == (667, False, 1)


def test_the_layout_outlasts_a_new_language_and_the_window(user, window, open_window):
    user.unfold()
    user.press("Ctrl+T")
    user.menu("set_language-zh")
    assert user.sees("steps")
    window.close()
    later = User(open_window())
    assert (later.sees("steps"), later.sees("run.tolerance")) == (True, True)


def test_a_new_theme_keeps_the_scene_and_the_step(user, window):
    user.type("run.learning_rate", "0.2")
    user.press("Right")
    user.menu("set_appearance-dark")
    assert user.picture().pixelColor(2, 2).lightness() < 40
    user.press("Right")
    assert (window.player.step, user.widget("run.learning_rate").text()) == (2, "0.2")
