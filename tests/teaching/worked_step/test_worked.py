"""The worked step is checked as a student would check it: by redoing its printed arithmetic."""

import re

import numpy as np
import pytest
from by_hand import check_arithmetic
from hypothesis import assume, given
from hypothesis import strategies as st
from shorthand import solved

import gd_explorer as gd
from gd_explorer.base.formatting import steady
from gd_explorer.rules.expression.tree import names_in
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import SCALINGS
from gd_explorer.teaching.worked_step.copying import worked_latex, worked_text
from gd_explorer.teaching.worked_step.worked import Worked

REGRESSIONS = [name for name in LOSSES if not LOSSES[name].classifies]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizers_printed_arithmetic_leads_along_the_path(optimizer):
    solution = solved(optimizer=optimizer, max_steps=600, tolerance=0.0)
    run = solution.run
    for step in (0, 1, 7, 255, 256, 599):
        values = check_arithmetic(solution, step)
        assert values["z"] == run.z[step].tolist()
        assert values["new_z"] == run.z[step + 1].tolist()
        assert (values["loss"], values["new_loss"]) == (run.loss[step], run.loss[step + 1])


@given(
    *map(st.sampled_from, map(list, (OPTIMIZERS, SCHEDULES, REGRESSIONS, SCALINGS))),
    *map(st.sampled_from, ([0, 7], [0.0, 0.3], ["weights", "standardized-weights"], [None, 4.0], [1, 3], [0, 5])),
    st.integers(0, 19),
)
def test_the_numbers_follow_every_setting(
    optimizer, schedule, loss, scaling, batch, l2, penalize, b, degree, warm, step
):
    assume((optimizer, loss) != ("newton", "mae"))
    solution = solved(
        **{"optimizer": optimizer, "schedule": schedule, "scaling": scaling, "batch_size": batch, "warmup": warm},
        **{"model__loss": loss, "model__l2": l2, "model__penalize": penalize, "model__fixed_b": b},
        **{"model__degree": degree, "data__n": 20, "learning_rate": 1e-4, "intercept_rate_factor": 1.0 + warm},
        max_steps=20,
        tolerance=0.0,
    )
    assume(solution.run.steps == 20)  # Newton's method has no step where Huber's loss is straight
    run, data, values = solution.run, solution.regression.dataset, check_arithmetic(solution, step)
    residuals = np.polyval([*run.w[step][::-1], run.b[step]], data.x[:, 0]) - data.y
    huber = np.where(np.abs(residuals) <= 1, residuals**2 / 2, np.abs(residuals) - 0.5)
    totals = {"huber": huber.sum(), "mae": np.abs(residuals).sum()}
    assert values["total"] == pytest.approx(totals.get(loss, residuals @ residuals))
    if scaling != "none":
        assert values["new_theta"] == pytest.approx(run.theta[step + 1])
    numbers, columns = Worked(solution).first_rows(step, 20, list(range(degree)), values)
    assert len(numbers) == values["batch"]
    assert next(c for c in columns if c.name.text == "r").cells == pytest.approx(residuals[np.array(numbers) - 1])
    for column in columns:
        assert column.total is None or sum(column.cells) == pytest.approx(column.total)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_no_number_of_an_update_comes_from_nowhere(optimizer):
    stages = Worked(solved(optimizer=optimizer, max_steps=9)).stages
    known = {"z", "g", "t", "rates"}
    for line in (line for stage in stages[3:-1] for line in stage.lines):
        assert line.working or OPTIMIZERS[optimizer].sees_whole_point, line.name
        used = names_in(line.working) if line.working else set()
        assert {name for name in used if not name.startswith(("memory.", "setting."))} <= known
        known.add(line.result)
        if line.name.text.startswith(("m̂", "η")):
            known.add("direction")


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_landscapes_formulas_give_the_engines_loss_and_gradient(name):
    scene = next(scene for scene in PRESETS.values() if getattr(scene.data, "name", "") == name)
    low, high = np.array(LANDSCAPES[name].box).T
    for start in np.random.default_rng(0).uniform(low, high, (5, len(low))):
        solution = solved(scene, run__start__w=tuple(start.tolist()), max_steps=1)
        assert all(line.working for stage in Worked(solution).stages[:-1] for line in stage.lines)
        check_arithmetic(solution, 0)


def test_one_step_by_hand():
    text = worked_text(solved(), 0)
    for expected in (
        "∂L/∂w = 2/100 · (−797.68393) = −15.953679",
        "b ← 0 − 0.01 · (−13.962157) = 0.13962157",
        "53.160405 → 48.763146",
        "1.4008742",
    ):
        assert expected in text
    assert "∂J/∂θ₀ = 1/100" in worked_text(solved(view__notation="theta", model__loss="half-mse"), 0)


def test_the_last_step_shows_the_update_that_led_there():
    solution = solved(learning_rate=0.5)
    text = worked_text(solution, solution.last_step)
    assert f"→ {solution.last_step:,}, the last" in text
    assert not re.search(r"nan|inf", text)
    assert "—" not in text.partition("Loss")[2]
    assert re.search(r"L : \S+ → \S+", text)
    assert worked_text(solved(max_steps=0), 0).startswith("Gradient descent: step 0 → 1\n")


def test_a_rule_with_no_step_shows_why_and_no_result():
    text = worked_text(solved(optimizer="newton", model__loss="huber"), 0)
    assert "no step from here" in text
    assert "H(w) = (0, 0)" in text
    assert "Result" not in text


def test_weights_that_cancel_are_not_given_in_the_datas_units():
    for x_range, is_given in (((-1.0, 1.0), True), ((1990.0, 2020.0), False)):
        solution = solved(data__x_range=x_range, model__degree=3, scaling="standardize", max_steps=3)
        assert ("Data's units" in worked_text(solution, 0)) == is_given


@pytest.mark.parametrize("optimizer", ["gd", "adamax", "nadam", "radam", "newton"])
@pytest.mark.parametrize("preset", ["A sine, to overfit", "Lee's Pokémon canyon", "Beale"])
def test_the_latex_is_plain_ascii_that_parses(preset, optimizer):
    from latex2mathml.converter import convert

    solution = solved(PRESETS[preset], optimizer=optimizer, schedule="step", warmup=3, max_steps=9)
    blocks = re.findall(r"\\begin\{gather\*\}(.*?)\\end\{gather\*\}", worked_latex(solution, 7), re.DOTALL)
    assert len(blocks) >= 5
    for block in blocks:
        assert block.isascii()
        assert block.count("{") == block.count("}")
        assert "<math" in convert(block)


def test_a_setting_is_never_rounded():
    assert (steady(0.999, 2), steady(0.99912345, 4), steady(0.50000001, 4)) == ("0.999", "0.9991", "0.5000")


def test_a_huber_step_by_hand():
    points = gd.Points((0.0, 1.0, 2.0), (0.5, -0.25, 9.0))
    text = worked_text(solved(gd.Scene(points), model__loss="huber", learning_rate=0.3), 0)
    text = re.sub(r"(\.\d+?)0+\b", r"\1", text)
    # The residuals are −0.5, 0.25 and −9, which pulls only as hard as −1 would.
    assert "∂L/∂w = 1/3 · (−1.75) = −0.58333333" in text
    assert "∂L/∂b = 1/3 · (−1.25) = −0.41666667" in text
    assert "L = 8.65625 / 3 = 2.8854167" in text


def test_a_newton_step_by_hand():
    points = gd.Points((0.0, 2.0), (1.0, 5.0))
    text = worked_text(solved(gd.Scene(points), optimizer="newton", learning_rate=0.5), 0)
    assert re.search(r"H\(w\) = \(4(\.0+)?, 2(\.0+)?\)", text)
    assert re.search(r"w ← 0 − 0.5 · \(−2(\.0+)?\) = 1", text)
