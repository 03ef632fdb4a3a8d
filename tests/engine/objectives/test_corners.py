"""The absolute loss and L1: paths from PyTorch in float64, and optima from scikit-learn or by brute force.

The recorded optima are those of Lasso, ElasticNet, QuantileRegressor and LogisticRegression.
"""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_explorer as gd
from gd_explorer.base.errors import InputError
from gd_explorer.engine.objectives.lasso import zeroing_l1
from gd_explorer.scene.validation import scene_from

ANSWERS = json.loads((Path(__file__).parent / "corner_answers.json").read_text())
SPARSE = gd.Generated(w=(3.0, 0.0, -2.0, 0.0), n=40, x_range=(-2.0, 2.0))
SEEDS = st.integers(0, 10**6)


def objective_of(x, y, **model):
    return gd.solve(gd.Scene(gd.Points(x, y), gd.Model(**model), (gd.Run(max_steps=0),))).objective


@pytest.mark.parametrize("case", ANSWERS["cases"], ids=lambda case: " ".join(map(str, case["model"].values())))
def test_paths_agree_with_pytorch_and_optima_with_scikit_learn(case):
    y = ANSWERS["classes" if case["model"]["loss"] == "logistic" else "y"]
    data = {"kind": "points", "x": ANSWERS["x"], "y": y}
    solution = gd.solve(scene_from({"data": data, "model": case["model"], "runs": ANSWERS["runs"]}))
    for run, end in zip(solution.runs, case["ends"], strict=True):
        assert [*run.theta[-1], run.loss[-1]] == pytest.approx([*end["w"], end["b"], end["loss"]], rel=1e-8, abs=0)
    if best := case["optimum"]:
        assert solution.objective.optimum.tolist() == pytest.approx([*best["w"], best["b"]], rel=1e-8, abs=0)


@given(SEEDS, st.integers(3, 12), st.booleans(), st.sampled_from([0.0, 0.05, 0.6]), st.sampled_from([0.0, 1e9]))
def test_no_line_through_two_points_beats_the_absolute_optimum(seed, rows, has_ties, l1, outlier):
    """The minimum lies where two corners meet, so trying every pair finds it."""
    random = np.random.default_rng(seed)
    x, y = np.round(2 * random.normal(size=(2, rows)), 0 if has_ties else 6)
    y[0] += outlier
    lines = [(0.0, height) for height in y]
    for i, j in combinations(range(rows), 2):
        if x[i] != x[j]:
            w = (y[j] - y[i]) / (x[j] - x[i])
            lines.append((w, y[j] - w * x[j]))
    least = min(np.abs(w * x + b - y).mean() + l1 * abs(w) for w, b in lines)
    assert objective_of(x, y, loss="mae", l1=l1).best_loss == pytest.approx(
        least, rel=1e-13, abs=1e-12 + outlier / 1e14
    )


def test_a_line_through_most_of_many_points_is_found_exactly():
    random = np.random.default_rng(0)
    x = random.uniform(-3, 3, 30_000)
    y = 2 * x + 1 + np.where(random.random(len(x)) < 0.3, random.exponential(50, len(x)), 0)
    assert objective_of(x, y, loss="mae").optimum == pytest.approx([2, 1], rel=1e-12)


@given(SEEDS, st.sampled_from([4, 30]), st.sampled_from(["mse", "huber", "logistic"]), st.sampled_from([0.0, 0.1]))
def test_an_l1_optimum_balances_every_weight(seed, rows, loss, l2):
    """A weight that is not zero is pulled by exactly λ, and one that is zero by no more."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 7)) * 10 ** random.uniform(-1, 1, 7)
    x[:, 1] = x[:, 0]
    y = np.arange(rows) % 2.0 if loss == "logistic" else x[:, 0] + random.standard_t(2, rows)
    l1 = 10 ** random.uniform(-3, 0)
    *w, b = objective_of(x, y, loss=loss, l1=l1, l2=l2).optimum
    w = np.array(w)
    z = x @ w + b
    slopes = {"mse": 2 * (z - y), "huber": (z - y).clip(-1, 1), "logistic": (1 + np.tanh(z / 2)) / 2 - y}[loss]
    pulls = slopes @ x / rows + 2 * l2 * w
    assert slopes.mean() == pytest.approx(0, abs=1e-10)
    assert pulls[w != 0] == pytest.approx(-l1 * np.sign(w[w != 0]), rel=1e-7)
    assert (np.abs(pulls) <= l1 * (1 + 1e-7)).all()


def test_every_weight_is_zero_from_the_zeroing_penalty_on():
    edge = zeroing_l1(gd.solve(gd.Scene(SPARSE, gd.Model(l1=1.0))).objective)
    below, above = (gd.solve(gd.Scene(SPARSE, gd.Model(l1=edge * share))).objective for share in (0.999, 1.001))
    assert np.count_nonzero(below.optimum[:4]) == 1
    assert not above.optimum[:4].any()


def test_l1_gives_separable_classes_a_minimum():
    objective = objective_of([-1.0, 1.0], [0.0, 1.0], loss="logistic", l1=0.1)
    assert objective.has_minimum
    assert objective.optimum == pytest.approx([np.log(9), 0])


def test_a_residual_of_zero_has_no_slope():
    points = gd.Points((1.0, 2.0, 3.0, 7.0), (3.0, 5.0, 7.0, 0.0))
    run = gd.Run(learning_rate=1.0, start=gd.Start((2.0,), 1.0), max_steps=1)
    assert gd.solve(gd.Scene(points, gd.Model(loss="mae"), (run,))).run.theta[1].tolist() == [0.25, 0.75]


def test_least_squares_with_l1_does_not_visit_the_rows():
    few, many = (gd.solve(gd.Scene(gd.Generated(n=n), gd.Model(l1=0.1))).run.surface for n in (10, 10_000))
    assert few.work_per_point == many.work_per_point


def test_the_proximal_step_without_l1_is_plain_descent():
    plain, proximal = gd.solve(gd.Scene(runs=(gd.Run(), gd.Run(optimizer="proximal")))).runs
    assert np.array_equal(plain.z, proximal.z)


def test_newton_is_refused_for_the_absolute_loss():
    with pytest.raises(InputError, match="curvature") as refusal:
        gd.edit(gd.Scene(), {"model.loss": "mae", "run.optimizer": "newton"})
    assert refusal.value.key == "runs[0].optimizer"


def test_the_proximal_step_takes_a_whitened_run_to_standardized_weights():
    scene = gd.edit(gd.Scene(SPARSE, gd.Model(l1=0.5), (gd.Run(scaling="whiten"),)), {"run.optimizer": "proximal"})
    assert scene.run.scaling == "standardize"
    with pytest.raises(InputError, match="whitening"):
        gd.edit(scene, {"run.scaling": "whiten"})


def test_weights_that_cancel_beyond_seven_digits_are_refused():
    years = gd.Scene(gd.Generated(n=25, w=(0.1,), x_range=(1990.0, 2020.0)), gd.Model(degree=9, l1=0.01))
    with pytest.raises(InputError, match="cancel") as refusal:
        gd.solve(years)
    assert refusal.value.key == "model.l1"
    assert gd.solve(gd.edit(years, {"model.degree": 3})).objective.best_loss < 1
