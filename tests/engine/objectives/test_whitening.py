import numpy as np
import pytest
from shorthand import solved

import gd_explorer as gd

DATA = {
    "features": (gd.Generated(w=(1.0, -2.0, 3.0), n=20, scales=(1.0, 30.0, 0.01), correlation=0.8), 1),
    "more features than rows": (gd.Generated(w=(1.0,) * 6, n=4), 1),
    "a cubic": (gd.Generated(truth="sine", n=12), 3),
    "more powers than rows": (gd.Generated(truth="sine", n=3), 5),
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("fixed_b", [None, 1.0])
@pytest.mark.parametrize(("loss", "l2"), [("mse", 1e-3), ("sse", 2.0), ("half-mse", 1e4)])
def test_the_penalized_bowl_is_round(name, fixed_b, loss, l2):
    data, degree = DATA[name]
    objective = solved(gd.Scene(data, gd.Model(degree, loss, l2, fixed_b=fixed_b)), max_steps=0).regression
    x = objective.dataset.x
    design = x ** np.arange(1, degree + 1)
    penalty = np.full(design.shape[1], l2)
    if fixed_b is None:
        design = np.column_stack([design, np.ones(len(x))])
        penalty = np.append(penalty, 0)
    weight = {"mse": 1 / len(x), "sse": 1, "half-mse": 0.5 / len(x)}[loss]
    hessian = weight * design.T @ design + np.diag(penalty)
    surface = objective.surface("whiten")
    identity = np.eye(len(hessian))
    assert surface.data_from_z.T @ hessian @ surface.data_from_z / (weight * len(x)) == pytest.approx(
        identity, abs=1e-7
    )
    assert surface.z_from_data @ surface.data_from_z == pytest.approx(identity, abs=1e-7)
    assert surface.to_data(surface.optimum) == pytest.approx(objective.optimum, abs=1e-8)


@pytest.mark.parametrize("name", ["features", "a cubic"])
def test_the_axes_do_not_jump_when_a_penalty_appears(name):
    data, degree = DATA[name]
    plain, penalized = (solved(gd.Scene(data, gd.Model(degree, l2=l2)), scaling="whiten").run for l2 in (0.0, 1e-14))
    assert penalized.z[50] == pytest.approx(plain.z[50], rel=1e-6)
