import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import rosen_der, rosen_hess
from shorthand import run_of, solved

import gd_explorer as gd
from gd_explorer.rules.optimizers import solve
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import SCALINGS

NEWTON = {"optimizer": "newton", "learning_rate": 1.0}


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("preset", ["Lee's Pokémon canyon", "Two features, two scales", "A sine, regularized"])
def test_one_step_reaches_the_bottom_of_any_bowl(preset, scaling):
    solution = solved(PRESETS[preset], scaling=scaling, **NEWTON)
    assert (solution.run.steps, solution.run.verdict) == (1, "converged")
    assert solution.run.theta[1] == pytest.approx(solution.objective.optimum, rel=1e-6)


def test_it_follows_scipys_derivatives_down_rosenbrock():
    run = run_of(PRESETS["Rosenbrock"], **NEWTON)
    point = np.array([-1.2, 1.0])
    for step in range(run.steps + 1):
        assert run.w[step] == pytest.approx(point)
        point -= np.linalg.solve(rosen_hess(point), rosen_der(point))
    assert run.verdict == "converged"


def test_it_is_drawn_to_a_saddle():
    assert run_of(PRESETS["Saddle"], start=gd.Start((1.0, 0.3)), **NEWTON).verdict == "saddle"


def test_its_limit_is_two_whatever_the_bowl():
    assert run_of(optimizer="newton", learning_rate=1.9).verdict == "converged"
    run = run_of(optimizer="newton", learning_rate=2.1, max_steps=20)
    assert (run.verdict, run.rate_limit) == ("diverged", 2.0)


def test_a_repeated_feature_does_not_stop_it():
    points = gd.Points([[1.0, 2.0], [2.0, 4.0], [4.0, 8.0]], [1.0, 3.0, 2.0])
    assert run_of(gd.Scene(points), **NEWTON).verdict == "converged"


def test_where_the_loss_is_straight_it_has_no_step():
    run = run_of(model__loss="huber", **NEWTON)
    assert (run.steps, run.verdict, "does not curve" in run.explanation) == (0, "stalled", True)
    assert run_of(model__loss="huber", start=gd.Start((2.5,), 4.5), **NEWTON).verdict == "converged"


@given(st.integers(0, 10**6), st.integers(1, 7))
def test_its_solver_is_numpys_in_any_units(seed, size):
    random = np.random.RandomState(seed)
    matrix = random.normal(size=(size, size))
    matrix += matrix.T
    vector = random.normal(size=size)
    units = 10.0 ** random.uniform(-20, 20, size)
    found = solve(matrix * np.outer(units, units), vector * units) * units
    assert found == pytest.approx(np.linalg.solve(matrix, vector), rel=1e-6)


@pytest.mark.parametrize("scaling", ["none", "center", "standardize", "min-max"])
@pytest.mark.parametrize("settings", [NEWTON, {**NEWTON, "batch_size": 7}, {"optimizer": "adam"}])
def test_the_product_of_two_words_of_a_category_gets_no_weight(settings, scaling):
    random = np.random.default_rng(1)
    town = np.arange(40) % 3
    x = np.column_stack([random.uniform(30, 140, 40), town == 1, town == 2])
    run = gd.Run(scaling=scaling, max_steps=20, **settings)
    fitted = gd.solve(gd.Scene(gd.Points(x, x @ [3, 40, 80] + random.normal(size=40)), gd.Model(degree=2), run))
    product = [name.text for name in fitted.objective.product_names].index("x₂x₃")
    assert fitted.run.steps and not fitted.run.w[:, product].any()
