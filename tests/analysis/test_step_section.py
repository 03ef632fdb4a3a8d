"""The loss on the line through a step."""

import numpy as np
import pytest
from shorthand import run_of

import gd_explorer as gd
from gd_explorer.analysis.step_section import section_of

PARABOLA = gd.Scene(gd.Points((1.0,), (3.0,)), gd.Model(fixed_b=0.0))  # (w − 3)², whose bottom is one step of ½ away


@pytest.mark.parametrize(
    ("rate", "reach", "landing"),
    [
        (1e-4, "short", "lower"),
        (0.2, "short", "lower"),
        (0.5, "bottom", "lower"),
        (0.8, "beyond", "lower"),
        (1.0, "beyond", "level"),
        (1.1, "beyond", "higher"),
        (1e6, "beyond", "higher"),
    ],
)
def test_on_a_parabola(rate, reach, landing):
    section = section_of(run_of(PARABOLA, learning_rate=rate, max_steps=5), 0)
    assert (section.reach, section.landing) == (reach, landing)
    assert section.rises == pytest.approx((6 * rate * section.places - 3) ** 2 - 9, abs=1e-9)


@pytest.mark.parametrize("loss", ["mse", "huber"])
@pytest.mark.parametrize("batch_size", [0, 3])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
def test_it_never_shows_a_loss_as_a_gain(optimizer, batch_size, loss):
    run = run_of(optimizer=optimizer, batch_size=batch_size, model__loss=loss, learning_rate=0.3, max_steps=30)
    for step, change in enumerate(np.diff(run.loss)):
        section = section_of(run, step)
        assert section.rise == pytest.approx(change, abs=1e-9)
        assert section.landing in ("level", "lower" if change < 0 else "higher")
