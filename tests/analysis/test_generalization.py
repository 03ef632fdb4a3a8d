"""Overfitting, penalties, bias and variance, against the course's numbers and plain loops."""

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.linear_model import Ridge

from gd_explorer.analysis.bias_variance import Drawing, Ensemble, affordable, decompose
from gd_explorer.analysis.generalization import errors_of, fits_by_degree, highest_degree, penalties_for, polynomials
from gd_explorer.base.progress import Cancelled
from gd_explorer.engine.dataset import generate
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.solving import solve
from gd_explorer.scene.edits import edit
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import Generated, Model, Run, Scene

pytestmark = pytest.mark.filterwarnings("error")

SINE = Generated(truth="sine", n=10, spacing="even", x_range=(-1.0, 1.0), noise=0.3, seed=0, n_test=1000)


def errors_by_degree(dataset, degrees):
    family = polynomials(dataset, 15, None)
    return family, errors_of(family, fits_by_degree(family, Model(), degrees))


def test_descent_reaches_the_least_squares_plane():
    solution = solve(Scene(Generated(w=(3.0, -2.0)), runs=(Run(learning_rate=0.1),)))
    data = solution.objective.dataset
    expected = np.linalg.lstsq(np.column_stack([data.x, np.ones(100)]), data.y)[0]
    assert solution.run.theta[-1] == pytest.approx(expected, abs=1e-4)


def test_scaling_cures_two_scales_but_not_correlation():
    def steps(scaling, correlation):
        scene = edit(PRESETS["Two features, two scales"], {"run.scaling": scaling, "data.correlation": correlation})
        run = solve(edit(scene, {"run.learning_rate": 0.49 * solve(scene).run.stable_below})).run
        assert run.verdict == "converged"
        return run.steps

    assert steps("none", 0.0) > 20_000
    assert steps("standardize", 0.0) < 15
    assert steps("standardize", 0.99) > 500
    assert steps("whiten", 0.99) < 10


def test_the_sine_overfits():
    family, errors = errors_by_degree(generate(SINE), range(10))
    assert errors.training[[1, 3, 9]] == pytest.approx([0.2420, 0.0460, 0], abs=5e-5)
    assert errors.test[[1, 3, 9]] == pytest.approx([0.4262, 0.1651, 0.9531], abs=5e-5)
    assert (errors.best, errors.training[9]) == (3, 0)
    readings = [errors.reading(errors_of(family, fit)) for fit in fits_by_degree(family, Model(), (1, 3, 4, 9))]
    assert readings == ["underfit", "about-right", "about-right", "overfit"]


def test_pokemon_by_degree():
    _family, errors = errors_by_degree(solve(PRESETS["Lee's Pokémon canyon"]).objective.dataset, range(1, 6))
    assert np.sqrt(errors.training) == pytest.approx([100.96, 48.84, 48.39, 47.04, 40.55], abs=0.005)
    assert errors.best is None


@pytest.mark.parametrize("model", [Model(), Model(l2=0.01), Model(1, "sse", 2.0, "standardized-weights", 1.0)])
@pytest.mark.parametrize("x_range", [(-1.0, 1.0), (1990.0, 2020.0)])
def test_each_degree_of_a_family_is_that_degree_fitted_alone(model, x_range):
    dataset, degrees = generate(replace(SINE, x_range=x_range)), range(1, 12)
    family = polynomials(dataset, 15, model.fixed_b)
    alone = [regression_of(dataset, replace(model, degree=degree)) for degree in degrees]
    expected = [objective.test_mse(objective.best_fit) for objective in alone]
    assert family.test_mse(fits_by_degree(family, model, degrees)) == pytest.approx(expected, rel=1e-5)


def test_the_penalty_relaxes_the_sine():
    objective = regression_of(generate(SINE), Model(9, "sse"))
    fits, weights = objective.exact(objective.model, np.array([0.001, 0.1, 100]))
    assert objective.test_mse(fits) == pytest.approx([0.1722, 0.2104, 0.6358], abs=5e-5)
    assert (np.diff(np.linalg.norm(weights, axis=1)) < 0).all()


def test_adding_to_y_changes_only_the_intercept():
    plain, raised = (
        regression_of(generate(Generated(truth="polynomial", w=(1.0, -2.0), b=b)), Model(9, "sse", 0.1))
        for b in (0, 100)
    )
    assert raised.optimum - plain.optimum == pytest.approx([0] * 9 + [100], abs=1e-9)


@pytest.mark.parametrize("scale", [1e-3, 1.0, 1e4])
def test_the_penalties_run_from_no_effect_to_a_flat_fit(scale):
    objective = regression_of(generate(replace(SINE, truth="line", scales=(scale,), w=(1 / scale,))), Model(3))
    errors = objective.mse(objective.exact(objective.model, np.array(penalties_for(objective)))[0])
    assert errors[[0, -1]] == pytest.approx([objective.best_loss, objective.y_variance], rel=0.03)
    assert max(penalties_for(regression_of(objective.dataset, Model(3, l2=3e60)))) >= 3e60


def test_the_highest_degree_keeps_within_the_limits():
    assert [highest_degree(reach, 100) for reach in (0, 2, 2020, 1.7e9, 1e-30, 1e100)] == [15, 15, 15, 10, 3, 1]


def test_bias_and_variance_of_the_sine():
    parts = decompose(Drawing(SINE, 5000, False, 15, None), [Model(degree) for degree in (1, 3, 9, 5)])
    assert parts.bias2[:3] == pytest.approx([0.224, 0.0065, 0], abs=1e-3)
    assert parts.variance == pytest.approx([0.0164, 0.0299, 0.587, 0.047], rel=0.05)
    assert decompose(Drawing(SINE, 1000, True, 15, None), [Model(5)]).variance[0] > 50


@pytest.mark.parametrize("redraw_x", [False, True])
@pytest.mark.parametrize(
    "model", [Model(0), Model(4), Model(12, "sse", 0.01), Model(5, "mse", 0.1, "standardized-weights", 0.5)]
)
def test_the_fits_are_those_of_a_loop_and_their_parts_add_up(model, redraw_x):
    drawing = Drawing(SINE, 12, redraw_x, 15, model.fixed_b)
    ensemble, curves, powers = Ensemble(drawing), [], np.arange(1, model.degree + 1)
    grid = np.linspace(-1, 1, 201)
    for x, y in ensemble.points:
        if not model.l2:
            curves.append(np.polyval(np.polyfit(x, y, model.degree), grid))
            continue
        features, b = x[:, None] ** powers, model.fixed_b or 0
        sizes = 1 if model.penalize == "weights" else features.std(axis=0)
        ridge = Ridge(model.l2 * (1 if model.loss == "sse" else 10), fit_intercept=model.fixed_b is None)
        curves.append(ridge.fit(features / sizes, y - b).predict(grid[:, None] ** powers / sizes) + b)
    np.testing.assert_allclose(ensemble.curves(ensemble.fits(model)), curves, atol=1e-8)
    parts = decompose(drawing, [model])
    assert parts.variance[0] == pytest.approx(np.var(curves, axis=0).mean())
    assert parts.total[0] == pytest.approx(np.mean((curves - np.sin(np.pi * grid)) ** 2) + 0.3**2)


@pytest.mark.parametrize("redraw_x", [False, True])
@pytest.mark.parametrize("rows", [10, 20_001])
def test_one_more_data_set_leaves_the_others_alone(rows, redraw_x):
    fewer, more = (Ensemble(Drawing(replace(SINE, n=rows), count, redraw_x, 3, None)) for count in (4, 5))
    np.testing.assert_allclose(fewer.fits(Model(3)), more.fits(Model(3))[:4], atol=1e-12)
    np.testing.assert_array_equal(fewer.points, more.points[:4])
    assert np.array_equal(more.points[0][0], more.points[4][0]) != redraw_x
    assert not np.array_equal(more.points[3][1], more.points[4][1])


def test_the_first_data_set_is_the_scene():
    np.testing.assert_array_equal(Ensemble(Drawing(SINE, 2, False, 3, None)).points[0][1], generate(SINE).y)


def test_long_work_is_bounded_and_can_be_cancelled():
    def cancel(fraction):
        if fraction:
            raise Cancelled

    assert affordable(Generated(n=2_000_000), 5000) == 10
    with pytest.raises(Cancelled):
        decompose(Drawing(Generated(n=10_000), 2000, True, 15, None), [Model()], cancel)
