"""Each stage of the morph is checked by really scaling the features so far, and descending with numpy."""

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.analysis.morph import morph
from gd_explorer.base.progress import unwatched
from gd_explorer.scene.presets import PRESETS

CANYON = PRESETS["Lee's Pokémon canyon"]


def morph_of(scene, scaling="standardize"):
    solution = gd.solve(scene)
    return solution, morph(solution.objective, scaling, tuple(solution.pair), scene.run.start, unwatched)


def design_at(solution, share):
    x = solution.objective.dataset.x[:, 0]
    return np.column_stack([(x - share * x.mean()) / x.std() ** share, np.ones(len(x))])


@pytest.mark.parametrize("percent", [0, 35, 80, 100])
@pytest.mark.parametrize("seed", range(3))
def test_a_stage_is_descent_on_features_scaled_so_far(seed, percent):
    data = gd.Generated(seed=seed, x_range=(seed - 1.0, 4.0 * seed + 1))
    solution, found = morph_of(gd.Scene(data))
    design, y = design_at(solution, percent / 100), solution.objective.dataset.y
    stage = found.stages[percent]
    hessian = 2 * design.T @ design / len(y)
    best = np.linalg.lstsq(design, y)[0]
    assert stage.optimum == pytest.approx(best)
    assert stage.rates == pytest.approx(1 / np.linalg.eigvalsh(hessian)[::-1])

    least = np.mean((design @ best - y) ** 2)
    points = [np.zeros(2)]
    while np.mean((design @ points[-1] - y) ** 2) - least > 1e-4 * least + 1e-8 * y.var():
        points.append(points[-1] - stage.rates[0] * hessian @ (points[-1] - best))
    path = stage.placed(found.paths[percent])
    np.testing.assert_allclose(path, points[: len(path)], atol=1e-9)
    assert found.needed[percent] == len(points) - 1


@pytest.mark.parametrize("loss", ["mse", "huber"])
@pytest.mark.parametrize("percent", [0, 60, 100])
def test_the_rings_are_contours_at_every_stage(loss, percent):
    solution, found = morph_of(gd.edit(PRESETS["An outlier"], {"model.loss": loss}))
    y = solution.objective.dataset.y
    misses = np.abs(found.stages[percent].placed(found.rings) @ design_at(solution, percent / 100).T - y)
    losses = misses**2 if loss == "mse" else np.where(misses < 1, misses**2 / 2, misses - 0.5)
    heights = losses.mean(axis=-1) - solution.objective.best_loss
    np.testing.assert_allclose(heights / found.heights[:, None], 1, rtol=1e-9 if loss == "mse" else 0.03)


@pytest.mark.parametrize("scaling", ["center", "standardize", "min-max"])
def test_it_leads_from_the_raw_map_to_the_scaled_one(scaling):
    solution, found = morph_of(CANYON, scaling)
    for stage, name in (found.stages[0], "none"), (found.stages[-1], scaling):
        surface = solution.objective.surface(name)
        assert stage.condition == pytest.approx(surface.condition)
        assert stage.placed(found.paths[0][0]) == pytest.approx(surface.from_data(np.array([-4.0, -120.0])))


def test_the_timeline_counts_stages_only_while_there_is_something_to_scale():
    view = {"view.panels": ("fit", "morph")}
    assert gd.solve(gd.edit(CANYON, view)).last_step == 100
    landscape = gd.solve(gd.edit(PRESETS["Rosenbrock"], view))
    assert landscape.last_step == landscape.run.steps


def test_no_rate_is_said_to_suit_a_corner():
    assert gd.solve(gd.Scene(model=gd.Model(l1=0.01))).can_morph
    assert not gd.solve(gd.Scene(model=gd.Model(l1=100.0))).can_morph
    assert not gd.solve(gd.Scene(model=gd.Model(loss="mae"))).can_morph
