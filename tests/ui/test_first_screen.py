"""What stands round the three plots: the bar above, the data's sliders, and each plot's own menu."""

import numpy as np
import pytest
from driver import User
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import gd_explorer as gd
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.scene.presets import FIRST_SCENE, PRESETS
from gd_explorer.ui.controls.run_changes import random_start
from gd_explorer.ui.controls.view_controls import VIEW


@pytest.fixture
def window(open_window):
    return open_window(FIRST_SCENE)


def listed(box):
    return [box.itemText(index) for index in range(box.count())]


def test_new_shows_three_plots_and_the_saved_default_keeps_four(open_window):
    user = User(open_window(PRESETS["Rosenbrock"]))
    user.menu("new")
    assert list(user.window.board_view.board.places) == ["fit", "contour", "loss"]
    assert gd.Scene().view.panels == ("fit", "contour", "loss", "step")


@pytest.mark.parametrize(("key", "highest"), [("data.w", "10"), ("data.noise", "4"), ("data.n", "5000")])
def test_the_data_follows_its_sliders_and_a_drag_undoes_as_one(user, key, highest):
    slider = user.widget(f"{key}.slider")
    optima = set()
    start, end = QPoint(12, 9), QPoint(slider.width(), 9)
    user.drag(start, end, slider, during=lambda: optima.add(user.solution.objective.optimum[0]))
    assert (len(optima), user.widget(key).text()) == (3, highest)
    user.press("Ctrl+Z")
    assert user.scene == FIRST_SCENE


def test_sliders_move_by_round_numbers_under_the_keys(user):
    for key in ("data.w", "data.noise", "data.n"):
        user.widget(f"{key}.slider").setFocus()
        user.press("Right")
    data = user.scene.data
    assert (data.w, data.noise, data.n, user.window.player.step) == ((3.2,), 1.1, 120, 0)


def test_the_common_optimizers_come_first_and_the_rest_behind_more(user):
    box = user.widget("run.optimizer")
    common = ["Gradient descent", "Stochastic descent", "Momentum", "Adagrad", "RMSprop", "Adam"]
    assert listed(box) == [*common, "More…"]
    user.choose("run.optimizer", "More…")
    assert (user.scene, box.view().isVisible()) == (FIRST_SCENE, True)
    assert set(listed(box)) > {*common, "Nesterov", "Newton's method"}


def test_stochastic_descent_is_plain_descent_with_a_batch_size(user):
    assert not user.sees("run.batch_size")
    user.choose("run.optimizer", "Stochastic descent")
    assert user.scene.run == gd.Run(batch_size=1)
    user.type("run.batch_size", "10")
    assert user.widget("run.optimizer").currentText() == "Stochastic descent"
    user.choose("run.optimizer", "Gradient descent")
    assert user.scene == FIRST_SCENE


@pytest.mark.parametrize("after", ["Gradient descent", "Nesterov", "Adam"])
def test_newton_takes_whole_steps_and_leaves_no_such_rate_behind(user, after):
    user.choose("run.optimizer", "Newton's method")
    assert (user.solution.run.steps, user.solution.run.verdict) == (1, "converged")
    assert user.status.startswith("The learning rate is now 1. ")
    user.choose("run.optimizer", after)
    assert user.solution.run.verdict == "converged"


def test_a_random_start_moves_every_run_and_is_undone(user):
    user.press("Ctrl+D", "Right")
    user.click("random-start")
    first, second = (run.start for run in user.scene.runs)
    assert (first == second != gd.Run().start, user.window.player.step) == (True, 0)
    user.press("Ctrl+Z")
    assert user.scene.run.start == gd.Run().start


@pytest.mark.parametrize("title", [title for title, scene in PRESETS.items() if not scene.model.l2])
def test_random_starts_differ_and_are_no_farther_off_than_is_usual(title):
    objective = gd.solve(PRESETS[title]).objective
    random = np.random.default_rng(0)
    starts = np.array([objective.point(random_start(objective, random)["every_run.start"]) for _ in range(20)])
    assert len(np.unique(starts, axis=0)) > 15
    if objective.formula:
        lows, highs = np.transpose(objective.formula.box)
        assert ((lows <= starts) & (starts <= highs)).all()
    else:
        excess = objective.surface("none").excess
        shares = excess(starts) / excess(np.zeros(objective.parameters))
        assert ((shares > 0.15) & (shares < 1.25)).all()


def test_the_notation_reaches_every_control_and_outlasts_examples_and_new(user, window):
    user.choose("view.notation", "θ₁, θ₀, J, α, m")
    user.unfold()
    shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    texts = " ".join(f"{widget.accessibleName()} {widget.toolTip()}" for widget in shown)
    assert all(text in texts for text in ("Learning rate α", "Points m", "Start θ₀", "rate is α times"))
    assert not {"η", "w", "b", "n", "L"} & set(texts.split())
    user.menu("example-Ng's two houses")
    assert user.scene.view.notation == "theta"
    user.menu("new")
    assert user.scene == gd.edit(FIRST_SCENE, {"view.notation": "theta"})


def test_a_plot_has_its_own_options_in_its_menu(user):
    menu = user.plot_menu("loss")
    assert not {"Residuals", "Equal axes"} & {action.text() for action in menu.actions()}
    user.pick_in(menu, "Log loss")
    user.pick_in(user.plot_menu("fit"), "Show or hide", "Data points")
    assert (user.scene.view.log_loss, "data" in user.scene.view.layers) == (True, False)


def test_squares_are_offered_only_for_a_squared_error(user):
    user.choose("model.loss", "Huber")
    menu = user.plot_menu("fit")
    offered = {action.text() for each in (menu, *menu.findChildren(type(menu))) for action in each.actions()}
    menu.close()
    assert ("Residuals" in offered, LAYERS["squares"] in offered) == (True, False)


def test_a_number_in_a_menu_is_set_by_keyboard(open_window):
    user = User(open_window(gd.edit(FIRST_SCENE, {"view.panels": ("taylor",)})))
    menu = user.plot_menu("taylor")
    names = [action.objectName() for action in menu.actions()]
    for _ in range(names.index("view.taylor_radius") + 1):
        QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClicks(menu.focusWidget(), "2\r")
    user.wait()
    assert (user.scene.view.taylor_radius, QApplication.activePopupWidget()) == (2, None)


def test_every_key_that_a_panel_lists_has_a_control():
    keys = {control.key.removesuffix(".0") for control in VIEW}
    assert {key for record in PANELS.values() for key in record.controls} <= keys


def test_exact_fits_alone_have_no_player(user):
    user.menu("layout-resampling")
    assert not any(map(user.sees, ("play", "counter", "step-line")))
    assert (user.sees("views"), user.status) == (True, "")
    user.menu("layout-usual")
    assert all(map(user.sees, ("play", "counter", "step-line")))


def test_watching_the_scaling_counts_its_share_and_no_steps(user):
    user.click("morph")
    user.press("End")
    assert (user.widget("counter").texts(), user.sees("step-line"), user.status) == (("100% scaled", ""), False, "")
    user.click("morph")
    assert (user.scene, user.sees("step-line")) == (FIRST_SCENE, True)


def test_a_race_counts_on_one_timeline(user):
    user.menu("race-optimizers")
    user.press("End")
    last = max(run.steps for run in user.solution.runs)
    assert user.widget("counter").texts() == (f"step {last:,} of {last:,}", "")


def test_a_task_has_its_controls_right_under_it(user, window):
    pages = gd.load_lecture("learning-rate").pages
    index = next(index for index, page in enumerate(pages) if page.task and not page.prediction)
    window.opener.open_lesson("learning-rate", index)
    user.wait()
    task, rate = user.widget("task"), user.widget("run.learning_rate")
    assert 0 <= rate.mapToGlobal(QPoint()).y() - task.mapToGlobal(task.rect().bottomLeft()).y() < 30
