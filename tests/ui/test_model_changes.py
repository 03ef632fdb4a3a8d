"""A run that converges goes on doing so while its model is changed in the side bar."""

import numpy as np
import pytest
from driver import User

import gd_explorer as gd
from gd_explorer.scene.presets import PRESETS


@pytest.fixture
def prices(tmp_path):
    random = np.random.RandomState(0)
    area = random.uniform(0.05, 0.3, 80)
    table = np.column_stack([area, 2e6 * area + 3e4 * random.normal(size=80)])
    np.savetxt(tmp_path / "prices.csv", table, delimiter=",", header="area,price", comments="")
    return gd.load(tmp_path / "prices.csv")


def converges_throughout(user, edits):
    user.unfold()
    for key, text in edits:
        user.type(key, text)
        assert user.solution.run.verdict == "converged", (key, text)


@pytest.mark.parametrize("preset", ["A sine, to overfit", "A sine, regularized"])
def test_the_sine_takes_any_penalty(preset, open_window):
    edits = [("model.l2", "0.01"), ("model.l2", "30"), ("model.l2", "1000"), ("model.degree", "15")]
    converges_throughout(User(open_window(PRESETS[preset])), edits)


@pytest.mark.parametrize("rate", [0.1, 0.3])
def test_a_table_takes_a_penalty_and_then_a_degree(rate, prices, open_window):
    user = User(open_window(gd.edit(prices, {"run.learning_rate": rate})))
    converges_throughout(user, [("model.l2", "1"), ("model.degree", "6"), ("model.l2", "1e-7")])


def test_a_table_takes_any_loss_with_its_optimizer_and_says_what_followed(prices, open_window):
    user = User(open_window(prices))
    user.choose("model.loss", "Huber")
    assert (user.scene.run.optimizer, user.scene.run.schedule) == ("gd", "constant")
    assert user.status.startswith("The learning rate is now 1. ")
    assert user.solution.cure(0)
    for title in ("Sum of squares", "Mean of squares"):
        user.choose("model.loss", title)
        assert user.solution.run.verdict == "converged"
    assert user.scene.run == prices.run


def test_a_table_in_its_own_units_takes_another_column(tmp_path, user):
    random = np.random.RandomState(0)
    hours = random.uniform(0, 4, 30)
    table = np.column_stack([hours, 3600 * hours + random.normal(size=30), 5 * hours + random.normal(size=30)])
    np.savetxt(tmp_path / "marks.csv", table, delimiter=",", header="hours,seconds,mark", comments="")
    user.choose("view.notation", "w, b, J, α, m")
    user.drop(tmp_path / "marks.csv")
    user.answer("Fit these columns")
    assert (user.scene.run.scaling, user.solution.run.verdict) == ("none", "converged")
    assert (user.scene.view.notation, user.scene.view.panels) == ("ng", ("fit", "contour", "loss"))
    user.choose("run.optimizer", "Momentum")
    assert user.scene.run.scaling == "none"
    user.press("Ctrl+Z")
    user.choose("data.x", "seconds")
    assert (user.scene.run.scaling, user.solution.run.verdict) == ("standardize", "converged")
    assert user.status.startswith("The scaling is now Standardize. The learning rate is now 0.1. ")


def test_a_click_on_a_large_penalty_keeps_converging(open_window):
    user = User(open_window(PRESETS["A sine, regularized"]))
    user.click_at(user.spot("by-lambda", 60, 0.4))
    assert user.scene.model.l2 > 40
    assert user.solution.run.verdict == "converged"


def test_a_scaling_that_still_converges_is_kept(open_window):
    user = User(open_window(PRESETS["A sine, regularized"]))
    converges_throughout(user, [("model.l2", "0.1")])
    assert user.scene.run.scaling == "standardize"


@pytest.fixture
def exams(tmp_path):
    random = np.random.default_rng(3)
    marks = random.uniform(30, 100, (100, 2)).round(1)
    admitted = marks.sum(axis=1) + random.normal(0, 10, 100) > 125
    table = np.column_stack([marks, admitted])
    np.savetxt(tmp_path / "exams.csv", table, delimiter=",", header="first,second,admitted", comments="")
    return gd.edit(gd.load(tmp_path / "exams.csv", x=["first", "second"], y="admitted"), {"model.loss": "logistic"})


def test_a_penalty_smooths_a_boundary_through_raw_marks(exams, open_window):
    user = User(open_window(gd.edit(exams, {"view.notation": "ng"})))
    user.unfold()
    user.type("model.degree", "6")
    assert user.solution.run.verdict == "no-minimum"
    user.type("model.l2", "0.01")
    assert user.status.startswith("This λ is Andrew Ng's λ / 2m.")
    assert user.solution.run.verdict == "converged"
    assert user.solution.objective.best_loss > 0.15  # on the raw weights it is below 0.001


def test_a_penalized_line_that_becomes_a_polynomial_says_what_is_penalized(exams, open_window):
    user = User(open_window(gd.edit(exams, {"model.l2": 0.01})))
    user.type("model.degree", "3")
    assert user.status.startswith("The penalty is now on the standardized weights.")


def test_a_polynomial_under_l1_reaches_zeros_and_comes_back(exams, open_window):
    user = User(open_window(exams))
    user.unfold()
    user.type("model.degree", "2")
    user.type("model.l1", "0.03")
    assert user.status.startswith("The optimizer is now ")
    assert user.solution.run.verdict == "converged"
    assert (user.solution.run.w[-1] == 0).any()
    user.type("model.degree", "7")
    assert np.diff(user.solution.run.loss).max() < 1e-12
    user.type("model.degree", "2")
    user.type("model.l1", "0")
    assert (user.scene.run.optimizer, user.scene.run.scaling, user.scene.run.learning_rate) == ("gd", "whiten", 1)


@pytest.mark.parametrize("preset", ["A sine, to overfit", "Two rings, to overfit"])
def test_an_example_to_overfit_takes_an_l1_penalty(preset, open_window):
    user = User(open_window(PRESETS[preset]))
    user.unfold()
    user.type("model.l1", "0.03")
    assert user.solution.run.excess[-1] < 0.01 * user.solution.objective.best_loss
