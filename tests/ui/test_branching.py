"""Branching a run, and a user's own path, in the window."""

import numpy as np
import pytest
from driver import User

import gd_explorer as gd
from gd_explorer.figures.catalog import figure_for
from gd_explorer.scene.panels import PANELS


def at_step(user, step):
    user.window.player.go_to(step)
    user.wait()


def dot(user):
    return user.solution.run.theta[user.solution.own_step(user.window.player.step)].tolist()


def test_branch_is_offered_once_there_is_a_path_and_moves_nothing(user):
    scrubber = user.widget("scrubber")
    at_first = scrubber.geometry()
    assert not user.sees("branch")
    user.click("forward")
    assert user.sees("branch") and scrubber.geometry() == at_first
    user.click("first")
    assert not user.sees("branch")


def test_views_and_export_stay_beside_the_table_of_steps(user):
    user.window.resize(1280, 700)
    user.press("Ctrl+T")
    assert user.window.width() == 1280
    assert user.sees("views") and user.sees("export") and user.widget("scrubber").width() >= 80


def test_one_key_keeps_the_path_and_the_controls_edit_what_follows(user):
    at_step(user, 20)
    here = dot(user)
    old = user.solution.run.theta
    user.press("K")
    assert "Branched at step 20" in user.status
    user.type("run.learning_rate", "0.2")
    user.choose("run.optimizer", "Momentum")
    user.type("run.beta", "0.5")
    assert dot(user) == here
    assert user.scene.runs == (gd.Run(), gd.Run(later=(gd.Change(20, "momentum", 0.2, beta=0.5),)))
    np.testing.assert_array_equal(user.solution.runs[0].theta, old)
    assert user.widget("run.learning_rate").text() == "0.2"
    assert user.widget("scrubber").pins == [(1, 20, "Momentum, η = 0.2, β = 0.5")]
    user.choose("run.optimizer", "Stochastic descent")
    assert user.scene.run.later == (gd.Change(20, learning_rate=0.2, batch_size=1),)
    for _edit in range(5):
        user.menu("undo")
    assert user.scene == gd.Scene()
    assert user.widget("scrubber").pins == []


def test_a_branch_can_branch_and_a_change_can_be_removed(user):
    for step, rate in ((5, "0.1"), (9, "0.3")):
        at_step(user, step)
        user.click("branch")
        user.type("run.learning_rate", rate)
    assert user.solution.names[2] == "η = 0.01 → η = 0.1 → η = 0.3 at step 9"
    user.click("remove-change")
    assert (len(user.scene.runs), user.scene.view.run) == (2, 1)
    user.window.store.edit({"runs": user.scene.runs[1:], "view.run": 0})
    user.wait()
    user.menu("remove-change")
    assert user.scene.runs == (gd.Run(),)


@pytest.mark.parametrize("run", [gd.Run(max_steps=30), gd.Run(learning_rate=0.2), gd.Run(learning_rate=0.6)])
def test_a_branch_at_the_end_goes_on_from_there(open_window, run):
    user = User(open_window(gd.Scene(runs=(run,))))
    user.press("End")
    step = user.window.player.step
    here = dot(user)
    user.press("K")
    user.type("run.learning_rate", "0.05")
    assert (user.window.player.step, dot(user)) == (step, here)
    assert user.solution.run.steps > step + 5


def test_by_epochs_a_new_batch_size_leaves_the_dot_alone(open_window):
    user = User(open_window(gd.Scene(runs=(gd.Run(batch_size=20, max_steps=100),), view=gd.View(clock="epochs"))))
    at_step(user, 12)
    here = dot(user)
    user.press("K")
    for size in ("2", "50"):
        user.type("run.batch_size", size)
        assert dot(user) == here


def test_there_is_nothing_to_branch_from_at_the_start(user):
    user.press("K")
    assert "no path to keep" in user.status
    assert user.scene == gd.Scene()


def test_it_works_while_presenting(user):
    user.press("F5", "Right", "Right", "K", "C")
    user.type("run.learning_rate", "0.3")
    assert user.scene.run.later == (gd.Change(2, learning_rate=0.3),)


def test_a_path_of_ones_own_has_no_settings_and_steps_by_its_rows(open_window):
    user = User(open_window(gd.Scene(runs=(gd.Run(path=[[0, 0], [1, 2], [2, 3]], path_steps=50),))))
    user.unfold()
    hidden = ("run.learning_rate", "run.optimizer", "run.scaling", "run.max_steps", "run.start.b", "branch", "cure")
    assert not any(map(user.sees, hidden))
    user.press("Right")
    assert user.window.player.step == 50
    user.menu("add-run")
    user.type("run.learning_rate", "0.1")
    assert user.solution.names == ("Your path", "Gradient descent, η = 0.1")


CHANGES = [gd.Change(3, "adagrad", 0.5, batch_size=5), gd.Change(6, "newton", 0.5, batch_size=0), gd.Change(8, "adamw")]


@pytest.mark.parametrize(
    "run", [gd.Run(max_steps=12, later=CHANGES), gd.Run(path=[[0, 0], [1, 2], [2, 3], [np.nan, 0]], path_steps=4)]
)
def test_every_panel_that_follows_a_run_draws_it_at_every_stage(open_window, run):
    user = User(open_window(gd.Scene(runs=(gd.Run(max_steps=12), run), view=gd.View(run=1))))
    figures = {name: figure_for(name, user.solution) for name in PANELS if name != "morph"}
    panels = [name for name, figure in figures.items() if figure and figure.moves]
    assert {"step", "contour", "loss", "along-step"} <= set(panels)
    for first in range(0, len(panels), 6):
        user.window.store.edit({"view.panels": panels[first : first + 6], "view.matrix_form": run.path is None})
        pictures = []
        for step in (0, 4, 8):
            at_step(user, step)
            pictures.append(user.picture())
        assert pictures[0] != pictures[2]
