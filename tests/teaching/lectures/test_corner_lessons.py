"""What "Outliers" and "Lasso" claim is true of their scenes."""

import numpy as np
from pytest import approx

import gd_explorer as gd


def solved(name, number, **changes):
    return gd.solve(gd.edit(gd.load(name, page=number), changes))


def test_the_stray_point_moves_least_squares_but_not_the_absolute_fit():
    near = solved("outliers", 1).regression.dataset
    x, y = near.x[:, 0], near.y
    assert solved("outliers", 1).objective.optimum == approx(np.polyfit(x, y, 1))
    assert np.polyfit(x[:-1], y[:-1], 1)[0] == approx(0.5, abs=0.03)
    before = solved("outliers", 2, **{"data.y": y.tolist()}).objective.optimum
    assert solved("outliers", 2).objective.optimum == approx(before, rel=1e-12)
    assert before[0] == approx(0.5, abs=0.05)


def test_hubers_threshold_leads_from_the_absolute_loss_to_the_square():
    for delta, loss in ((1e-6, "mae"), (100.0, "mse")):
        like = solved("outliers", 3, **{"model.loss": loss}).objective.optimum
        assert solved("outliers", 3, **{"model.delta": delta}).objective.optimum == approx(like, rel=1e-4)


def test_the_hops_never_shorten():
    run = solved("outliers", 4, **{"run.max_steps": 5000}).run
    lengths = np.linalg.norm(np.diff(run.z, axis=0), axis=1)
    assert lengths[-20:].mean() == approx(lengths[40:60].mean(), rel=0.1)
    assert "hops round a corner" in solved("outliers", 4).run.explanation


def test_l1_drops_the_useless_features_and_l2_none():
    assert (solved("lasso", 1).objective.optimum[:6] == 0).tolist() == [False, True, False, True, True, False]
    assert solved("lasso", 1, **{"model.l1": 0.0, "model.l2": 1.5}).objective.optimum.all()
    for l1 in np.geomspace(0.01, 20, 30).tolist():  # so three zeros are always the right three
        w = solved("lasso", 5, **{"model.l1": l1}).objective.optimum[:6]
        assert np.count_nonzero(w) != 3 or w[[0, 2, 5]].all()


def test_the_minimum_is_on_the_corner_and_only_the_proximal_step_gets_there():
    assert solved("lasso", 2).objective.optimum[1] == 0
    plain, proximal = (solved("lasso", number).run.w[:, 1] for number in (3, 4))
    assert plain.all()
    assert np.count_nonzero(np.diff(np.sign(plain))) > 6
    assert proximal[8] > 0
    assert not proximal[9:].any()
