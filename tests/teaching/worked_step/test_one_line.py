"""The one line is redone from its printed digits."""

import math
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from shorthand import solved

from gd_explorer.engine.runs import loop
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import SCALINGS
from gd_explorer.teaching.worked_step.one_line import OneLine

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",()")


def read(text):
    """A printed number, and the unit of its last digit."""
    mantissa, exponent = re.fullmatch(r"(.*?)(?:×?10([⁻⁰¹²³⁴-⁹]+))?\)?", text).groups()
    mantissa = mantissa.translate(PLAIN)
    power = 10.0 ** int((exponent or "0").translate(PLAIN))
    value = float(mantissa + "1" if mantissa in ("", "-") else mantissa) * power
    return value, max(power / 10 ** len(mantissa.partition(".")[2]), abs(value) * 1e-4)


def check(solution, step):
    run = solution.run
    moves = OneLine(solution).moves(step, 99)
    for move, true in zip(moves, run.z[min(step + 1, run.steps)], strict=True):
        product = math.prod(read(factor)[0] for factor in move.product.split("·"))
        after, unit = read(move.after)
        assert read(move.before)[0] - product == pytest.approx(after, abs=2 * unit), str(move)
        assert after == pytest.approx(true, abs=0.51 * unit)


def test_the_first_step():
    moves = OneLine(solved()).moves(0, 2)
    assert list(map(str, moves)) == ["w ← 0 − 0.01·(−15.954) = 0.1595", "b ← 0 − 0.01·(−13.962) = 0.1396"]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@given(
    loss=st.sampled_from(list(LOSSES)),
    scaling=st.sampled_from(list(SCALINGS)),
    batch=st.sampled_from([0, 7]),
    degree=st.sampled_from([0, 1, 3]),
    rate=st.sampled_from([0.003, 0.7]),
    step=st.integers(0, 12),
)
def test_every_line_can_be_redone_and_leads_along_the_path(optimizer, loss, scaling, batch, degree, rate, step):
    assume((optimizer, loss) != ("newton", "mae"))
    settings = {"optimizer": optimizer, "scaling": scaling, "batch_size": batch, "learning_rate": rate}
    settings |= {"model__loss": loss, "model__degree": degree, "model__l2": 0.1, "data__n": 20}
    solution = solved(**settings, schedule="cosine", intercept_rate_factor=1.5, max_steps=12)
    if solution.run.steps:
        check(solution, step)


def test_a_landscape_and_a_run_that_overflows():
    check(solved(PRESETS["Beale"]), 5)
    diverged = solved(learning_rate=0.5)
    line = OneLine(diverged)
    assert line.caption(diverged.last_step) == "Last step"
    check(diverged, diverged.last_step)


def test_where_steps_are_costly_few_are_replayed(monkeypatch):
    solution = solved(data__n=100_000, model__loss="huber", optimizer="adam", max_steps=300)
    walk = loop.walk
    replayed = []

    def counted(**arguments):
        replayed.extend(arguments["rates"])
        return walk(**arguments)

    monkeypatch.setattr(loop, "walk", counted)
    check(solution, 255)
    assert 1 <= len(replayed) <= 10


def test_scaled_parameters_are_primed_and_those_on_the_map_come_first():
    solution = solved(model__degree=4, scaling="standardize", view__parameters=(2, 0), view__notation="theta")
    assert [move.name for move in OneLine(solution).moves(0, 3)] == ["θ₁′", "θ₃′", "θ₀′"]
