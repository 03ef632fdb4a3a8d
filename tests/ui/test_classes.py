"""Choosing classes in the window, and editing their points by hand."""

import numpy as np
import pytest
from driver import RIGHT, User
from PySide6.QtCore import QPointF

import gd_explorer as gd
from gd_explorer.scene.presets import FIRST_SCENE, PRESETS
from gd_explorer.ui.controls.point_table import PointModel

SPOTS = ((0.0, 0.0), (1.0, 3.0), (3.0, 1.0), (4.0, 4.0), (2.5, 2.0))
PETS = gd.Scene(
    gd.Points(SPOTS, ("cat", "dog", "dog", "dog", "cat")),
    gd.Model(loss="logistic"),
    (gd.Run(learning_rate=0.3, max_steps=200, start=gd.Start((1.0, 0.0), -2.0)),),
    gd.View(panels=("fit", "loss")),
)


@pytest.fixture
def user_of(open_window):
    return lambda scene: User(open_window(scene))


def test_the_first_screen_has_no_control_for_classes(user_of):
    user = user_of(FIRST_SCENE)
    assert not user.sees("data.overlap") and not user.sees("data.truth")


def test_choosing_classes_brings_a_loss_and_a_rate_that_converge(user_of):
    user = user_of(FIRST_SCENE)
    user.unfold()
    for truth, accuracy in (("Classes: two clouds", 0.8), ("Classes: two rings", 0.85)):
        user.choose("data.truth", truth)
        assert user.solution.run.verdict == "converged"
        assert user.solution.classifier.accuracy(user.solution.run.fit(-1)) > accuracy
        assert user.sees("data.overlap") and not user.sees("data.noise")
    user.type("data.overlap", "0")
    assert user.solution.run.verdict == "no-minimum"
    user.choose("data.truth", "Line")
    assert user.scene == FIRST_SCENE


def test_the_loss_takes_its_rate_along_into_classes_and_out(user_of):
    user = user_of(FIRST_SCENE)
    user.choose("model.loss", "Logistic")
    assert user.solution.classifier and user.solution.run.verdict == "converged"
    user.choose("model.loss", "Mean of squares")
    assert user.solution.run.verdict == "converged"
    assert "accuracy" in user.window.board_view.board.panels["fit"].figure.subtitle(0)


def test_points_are_added_relabelled_moved_and_deleted_and_each_undoes(user_of):
    user = user_of(PETS)
    user.press("E")
    user.click_at(user.spot("fit", 0.6, 0.5))
    assert user.scene.data.x[-1] == pytest.approx((0.6, 0.5), abs=0.03)
    assert user.scene.data.y[-1] == "cat"
    user.click_at(user.spot("fit", 1, 3))
    assert user.scene.data.y[1] == "cat"
    user.drag(user.spot("fit", 3, 1), user.spot("fit", 3.5, 0.4))
    assert user.scene.data.x[2] == pytest.approx((3.5, 0.4), abs=0.03)
    assert user.scene.data.y[2] == "dog"
    user.click_at(user.spot("fit", 0, 0), RIGHT)
    assert len(user.scene.data.y) == 5 and (0, 0) not in user.scene.data.x
    user.press(*["Ctrl+Z"] * 4)
    assert user.scene == PETS


def test_a_named_class_keeps_its_last_point(user_of):
    user = user_of(gd.edit(PETS, {"data.y": (2.0, 4.0, 4.0, 4.0, 4.0)}))
    user.press("E")
    user.click_at(user.spot("fit", 0, 0))
    assert user.scene.data.y[0] == 2 and "“2” must stay" in user.status


def test_a_point_dragged_past_one_half_changes_its_class(user_of):
    user = user_of(PRESETS["Tumors: a sigmoid"])
    user.drag(user.spot("fit", 4.6, 1), user.spot("fit", 4.2, 0.2))
    assert user.scene.data.x[-1] == pytest.approx(4.2, abs=0.03)
    assert user.scene.data.y[-1] == 0


def test_the_starting_boundary_turns_about_its_other_handle(user_of):
    user = user_of(PETS)
    panel = user.window.board_view.board.panels["fit"]
    taken, pivot = (handle.at for handle in panel.figure.start_handles(panel.canvas))
    user.drag(user.spot("fit", *taken), user.spot("fit", 1, taken[1]))
    *w, b = user.solution.run.theta[0]
    assert np.array([(1, taken[1]), pivot]) @ w + b == pytest.approx([0, 0], abs=0.02)
    assert w[0] > 0


def test_the_starting_sigmoid_passes_through_its_dragged_handle(user_of):
    user = user_of(PRESETS["Tumors: a sigmoid"])
    panel = user.window.board_view.board.panels["fit"]
    pivot, taken = (handle.at for handle in panel.figure.start_handles(panel.canvas))
    user.drag(user.spot("fit", *taken), user.spot("fit", 3, 0.8))
    w, b = user.solution.run.theta[0]
    assert 1 / (1 + np.exp(-w * np.array([pivot[0], 3]) - b)) == pytest.approx([0.5, 0.8], abs=0.01)


def test_pointing_reads_the_probability(user_of):
    user = user_of(gd.edit(PETS, {"view.step": 0}))
    user.hover(user.spot("fit", 3, 1) + QPointF(2, 2))
    assert user.window.board_view.remarks()["fit"] == f"P(y = dog) = {1 / (1 + np.exp(-1)):.3f} · (3, 1)"


def test_the_table_of_points_takes_either_word_and_no_other(user_of):
    user = user_of(PETS)
    user.menu("point-table")
    model = user.window.findChild(PointModel)
    assert model.setData(model.index(1, 2), "Cat")
    user.wait()
    assert not model.setData(model.index(2, 2), "bird")
    assert user.scene.data.y == ("cat", "cat", "dog", "dog", "cat")
    assert "“cat” and “dog”" in user.status
