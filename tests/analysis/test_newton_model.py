import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shorthand import run_of

import gd_explorer as gd
from gd_explorer.analysis.newton_model import level_curves, newton_model


def newton_from(x, y):
    scene = gd.Scene(gd.Landscape("himmelblau"))
    return run_of(scene, optimizer="newton", learning_rate=1.0, start={"w": [x, y]}, max_steps=1, tolerance=0.0)


@given(st.integers(-40, 40), st.integers(-40, 40))
def test_a_whole_step_lands_on_the_centre_and_the_outer_curve_is_level_with_the_start(x, y):
    run = newton_from(x / 10 + 0.013, y / 10 + 0.017)
    model = newton_model(run, 0)
    assert model.centre == pytest.approx(run.z[1])
    for curve in level_curves(model, 1):
        reach = np.square(curve - model.centre).sum(axis=1).max()
        assert model.rise(curve) == pytest.approx(0, abs=1e-9 * np.abs(model.curvatures).max() * (1 + reach))


@pytest.mark.parametrize(("start", "shape"), [((3.1, 2.2), "bowl"), ((1.0, 2.6), "saddle"), ((0.0, -1.0), "dome")])
def test_the_shape_follows_the_curvature(start, shape):
    assert newton_model(newton_from(*start), 0).shape == shape
