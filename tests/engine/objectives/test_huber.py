"""A loss with no shortcut, against scipy's robust least squares and a plain numpy loop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import least_squares
from shorthand import run_of, solved

import gd_explorer as gd
from gd_explorer.analysis.generalization import errors_by_degree, fits_at_penalties
from gd_explorer.base.progress import unwatched
from gd_explorer.scene.presets import PRESETS

OUTLIER = PRESETS["An outlier"]


def rows_with_outliers(seed, rows, features):
    random = np.random.RandomState(seed)
    x = random.normal(size=(rows, features)) * 10.0 ** random.uniform(-2, 2, features) + random.normal(size=features)
    y = x @ random.normal(size=features) + 3 + random.standard_t(1.5, rows)
    return x, y


def huber_gradient(x, y, theta, delta, l2=0.0):
    pulls = np.clip(x @ theta[:-1] + theta[-1] - y, -delta, delta)
    return np.append(pulls @ x / len(y) + 2 * l2 * theta[:-1], pulls.mean())


@given(st.integers(0, 10**6), st.integers(15, 200), st.integers(1, 4), st.sampled_from([0.3, 1.0, 5.0]))
def test_the_optimum_is_scipys(seed, rows, features, delta):
    x, y = rows_with_outliers(seed, rows, features)
    objective = solved(gd.Scene(gd.Points(x, y)), model__loss="huber", model__delta=delta, max_steps=0).objective
    design = np.column_stack([x, np.ones(rows)])
    theirs = least_squares(
        lambda theta: design @ theta - y,
        np.linalg.lstsq(design, y)[0],
        jac=lambda theta: design,
        loss="huber",
        f_scale=delta,
        x_scale="jac",
        **dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15),
    )
    assert objective.best_loss <= theirs.cost / rows * (1 + 1e-12)
    assert design @ objective.optimum == pytest.approx(design @ theirs.x, abs=1e-4)


@given(st.integers(0, 10**6), st.integers(2, 300), st.integers(1, 8), st.floats(-6, 3), st.sampled_from([0, 1e-6, 2]))
def test_the_gradient_vanishes_at_the_optimum_whatever_the_threshold(seed, rows, features, power, l2):
    x, y = rows_with_outliers(seed, rows, features)
    delta = 10.0**power
    scene = gd.Scene(gd.Points(x, y), gd.Model(loss="huber", delta=delta, l2=l2), (gd.Run(max_steps=0),))
    gradient = huber_gradient(x, y, gd.solve(scene).objective.optimum, delta, l2)
    sizes = np.append(np.abs(x).max(axis=0), 1)
    assert np.abs(gradient / sizes).max() < 1e-9 * delta + 1e-12 * np.abs(y).max()


@given(st.integers(0, 10**6), st.sampled_from([9, 700, 1300]), st.sampled_from([0, 4]), st.sampled_from([0.0, 0.2]))
def test_the_path_is_a_plain_loops(seed, rows, batch_size, l2):
    x, y = rows_with_outliers(seed, rows, 2)
    scene = gd.Scene(gd.Points(x, y), gd.Model(loss="huber", delta=0.7, l2=l2))
    run = run_of(scene, learning_rate=1e-4, batch_size=batch_size, max_steps=12, tolerance=0.0)
    theta = np.zeros(3)
    for step in range(12):
        residuals = np.abs(x @ theta[:-1] + theta[-1] - y)
        losses = np.where(residuals <= 0.7, residuals**2 / 2, 0.7 * (residuals - 0.35))
        assert run.theta[step] == pytest.approx(theta, rel=1e-9, abs=1e-15)
        assert run.loss[step] == pytest.approx(losses.mean() + l2 * theta[:-1] @ theta[:-1], rel=1e-10)
        chosen = run.batches.at(step) if batch_size else slice(None)
        theta -= 1e-4 * huber_gradient(x[chosen], y[chosen], theta, 0.7, l2)


@pytest.mark.parametrize("far", [-50.0, -1e6])
def test_an_outlier_has_no_more_say_however_far_it_goes_and_does_not_excuse_a_poor_fit(far):
    near = solved(OUTLIER, model__loss="huber")
    y = list(OUTLIER.data.y)
    y[10] = far
    moved = gd.edit(near.scene, {"data.y": y})
    assert gd.solve(moved).objective.optimum == pytest.approx(near.objective.optimum, rel=1e-9)
    assert run_of(moved).verdict == "converged"
    assert run_of(moved).theta[-1] == pytest.approx(near.objective.optimum, rel=0.01)
    assert run_of(moved, max_steps=30).verdict == "unfinished"


def test_with_a_wide_threshold_it_is_half_the_mean_of_squares():
    sine = gd.edit(PRESETS["A sine, regularized"], {"run.max_steps": 50})
    wide = solved(sine, model__loss="huber", model__delta=100.0)
    squares = solved(sine, model__loss="half-mse")
    assert wide.objective.optimum == pytest.approx(squares.objective.optimum, rel=1e-8)
    assert wide.run.loss == pytest.approx(squares.run.loss)
    assert wide.run.stable_below == pytest.approx(squares.run.stable_below)
    assert wide.run.surface.condition == pytest.approx(squares.run.surface.condition)
    dataset = wide.regression.dataset
    ours, theirs = (errors_by_degree(dataset, each.scene.model, (0, 3, 12), unwatched) for each in (wide, squares))
    assert ours.test == pytest.approx(theirs.test)
    ours, theirs = (fits_at_penalties(dataset, each.scene.model, (1e-9, 1.0), unwatched) for each in (wide, squares))
    assert ours[1] == pytest.approx(theirs[1])


def test_a_rate_that_is_too_large_bounces_but_does_not_diverge():
    run = run_of(OUTLIER, model__loss="huber", learning_rate=5.0)
    assert (run.verdict, "bouncing" in run.explanation) == ("unfinished", True)


def test_the_threshold_belongs_to_its_loss():
    huber = gd.edit(OUTLIER, {"model.loss": "huber", "model.delta": 2.0})
    assert gd.edit(huber, {"model.loss": "mse"}) == OUTLIER
    with pytest.raises(gd.InputError, match="does not apply") as refusal:
        gd.edit(OUTLIER, {"model.delta": 2.0})
    assert refusal.value.key == "model.delta"


def test_too_many_visits_to_the_rows_are_refused():
    with pytest.raises(gd.InputError, match="at every step") as refusal:
        solved(data__n=100_000, model__loss="huber", max_steps=2_000_000)
    assert refusal.value.key == "run.max_steps"
