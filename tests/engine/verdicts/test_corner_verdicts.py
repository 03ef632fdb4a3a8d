"""Where the minimum is a corner, a constant rate cannot rest on it. The verdict says so, and the cure is tried."""

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.analysis.model_changes import with_degree
from gd_explorer.analysis.races import RACES
from gd_explorer.analysis.rate_trials import suitable_rate
from gd_explorer.base.progress import unwatched
from gd_explorer.scene.presets import PRESETS

ABSOLUTE = gd.Scene(PRESETS["An outlier"].data, gd.Model(loss="mae"))
LASSO = gd.Scene(gd.Generated(w=(3.0, 0.0, -2.0, 0.0), n=40, noise=0.3, x_range=(-2.0, 2.0), seed=2), gd.Model(l1=0.5))


def solved(scene, **settings):
    return gd.solve(gd.edit(scene, {f"run.{key}": value for key, value in settings.items()}))


def cured(solution):
    return gd.solve(gd.edit(solution.scene, solution.cure(0))).run


def test_the_absolute_loss_hops_until_the_rate_decays():
    solution = solved(ABSOLUTE, learning_rate=0.3)
    assert "hops round a corner" in solution.run.explanation
    assert solution.summary()["runs"][0]["stable_below"] is None
    assert list(solution.cure(0)) == ["run.schedule"]
    assert cured(solution).verdict == "converged"


def test_a_lucky_last_hop_is_not_convergence():
    whole = solved(ABSOLUTE, learning_rate=0.003).run
    lucky = int(whole.excess.argmin())
    assert whole.excess[lucky] < whole.near_enough
    assert solved(ABSOLUTE, learning_rate=0.003, max_steps=lucky).run.verdict == "unfinished"


def test_plain_descent_jitters_and_the_proximal_step_lands():
    solution = solved(LASSO, learning_rate=0.05)
    assert "jitters round zero" in solution.run.explanation
    assert solution.run.w[-1].all()
    assert solution.cure(0) == {"run.optimizer": "proximal"}
    assert (cured(solution).w[-1] == 0).tolist() == [False, True, False, True]


def test_a_jitter_too_small_to_matter_is_still_named():
    run = solved(LASSO, learning_rate=0.0005, max_steps=30_000).run
    assert run.verdict == "converged"
    assert "only jitters" in run.explanation


def test_a_lasso_diverges_above_the_bowls_limit():
    assert "above the stable limit" in solved(LASSO, optimizer="proximal", learning_rate=1.0).run.explanation


@pytest.mark.parametrize("scene", [ABSOLUTE, LASSO])
def test_only_the_constant_rate_loses_the_race_to_a_corner(scene):
    race = RACES["corner"]
    assert not race.applies(gd.solve(gd.Scene()))
    hopping, *settling = gd.solve(gd.edit(scene, race.changes(gd.solve(scene), unwatched))).runs
    assert hopping.verdict == "unfinished"
    assert np.all([run.verdict == "converged" for run in settling])


def test_a_start_at_the_minimum_is_not_cured_by_standing_still():
    run = gd.solve(gd.edit(LASSO, {"model.l1": 100.0, "model.fixed_b": 0.0, "run.optimizer": "adam"})).run
    assert not run.objective.optimum.any()
    assert run.cure().changes.get("run.learning_rate", 1.0) > 1e-9
    assert 1e-9 < suitable_rate(run.objective, run.spec, unwatched) < 1e3


def test_a_penalty_can_be_given_to_a_whitened_run_that_later_takes_proximal_steps():
    scene = gd.Scene(LASSO.data, runs=gd.Run(scaling="whiten", later=gd.Change(5, "proximal")))
    assert gd.edit(scene, {"model.l1": 0.5}).run.scaling == "standardize"


def test_a_cure_does_not_whiten_a_run_that_takes_proximal_steps_elsewhere():
    canyon = gd.Generated(w=(3.0, -1.0), scales=(1.0, 30.0), correlation=0.999, n=30)
    run = gd.Run(optimizer="proximal", learning_rate=1e-5, max_steps=100, later=gd.Change(5, "gd"))
    scene = gd.Scene(canyon, gd.Model(l1=1e-6), run)
    assert gd.solve(gd.edit(scene, gd.solve(scene).run.cure().changes)).run.verdict == "converged"


def test_a_lasso_that_branches_to_proximal_steps_can_become_a_polynomial():
    scene = gd.Scene(model=gd.Model(l1=0.1), runs=gd.Run(max_steps=20, later=gd.Change(5, "proximal")))
    assert gd.edit(scene, with_degree(gd.solve(scene), 3)).run.scaling == "standardize"


@pytest.mark.parametrize("scaling, rate", [("standardize", 0.1), ("none", 0.001)])
def test_a_lasso_in_a_polynomials_canyon_is_cured_by_momentum(scaling, rate):
    scene = gd.Scene(model=gd.Model(degree=6, l1=0.001))
    solution = solved(scene, optimizer="proximal", scaling=scaling, learning_rate=rate)
    assert solution.cure(0)["run.optimizer"] == "momentum"
    assert len(solution.cure(0)) <= 3
    assert cured(solution).verdict == "converged"
