"""Paths against PyTorch's (autograd and torch.optim in float64; optima from scikit-learn) and a textbook loop."""

import json
from pathlib import Path

import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st

import gd_explorer as gd
from gd_explorer.base.progress import Cancelled
from gd_explorer.engine.runs import walker
from gd_explorer.engine.runs.batches import Batches
from gd_explorer.engine.solving import solve
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.validation import scene_from

ANSWERS = json.loads((Path(__file__).parent / "pytorch_answers.json").read_text())


def assert_holds(expected, actual):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(value, actual[key])
    elif isinstance(expected, list):
        for wanted, got in zip(expected, actual, strict=True):
            assert_holds(wanted, got)
    else:
        assert actual == (pytest.approx(expected, rel=1e-7, abs=0) if isinstance(expected, float) else expected)


def run_of(data=None, model=None, **settings):
    return gd.solve(gd.Scene(data or gd.Generated(), model or gd.Model(), (gd.Run(**settings),))).runs[0]


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["name"])
def test_agrees_with_pytorch(case):
    assert_holds(case["expect"], solve(scene_from(case["scene"])).summary())


def test_every_optimizer_of_pytorch_has_an_answer_from_pytorch():
    checked = {run.get("optimizer", "gd") for case in ANSWERS for run in case["scene"].get("runs", [])}
    assert checked == set(OPTIMIZERS) - {"newton", "line-search", "adamw", "proximal"}  # the last two have files


@given(st.integers(2, 300), st.integers(0, 10**6), st.floats(1e-4, 0.2), st.floats(-9, 9), st.floats(-9, 9))
def test_follows_the_textbook_loop(n, seed, rate, w, b):
    run = run_of(gd.Generated(n=n, seed=seed), learning_rate=rate, start=gd.Start((w,), b), max_steps=30, tolerance=0)
    expected = textbook.descend(*textbook.line_data(n, seed), rate, 30, w, b)
    np.testing.assert_allclose(np.column_stack([run.w, run.b, run.loss]), expected, rtol=1e-9, atol=1e-11)


@given(st.sampled_from(["center", "standardize", "min-max", "whiten"]), st.integers(-12, 12), st.integers(-12, 12))
def test_scaling_and_units_never_change_the_answer(scaling, x_power, y_power):
    x, y = textbook.line_data(20)
    slope, intercept = np.polyfit(x, y, 1)
    x_unit, y_unit = 10.0 ** (x_power if scaling != "center" else 0), 10.0**y_power
    run = run_of(gd.Points(x * x_unit, y * y_unit), learning_rate=0.3, scaling=scaling)
    assert run.verdict == "converged"
    assert run.steps < 500
    assert (run.w[-1, 0] * x_unit / y_unit, run.b[-1] / y_unit) == pytest.approx((slope, intercept), rel=1e-4)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("batch_size", [0, 7])
def test_chunks_and_replays_give_the_same_path(optimizer, batch_size, monkeypatch):
    settings = {"optimizer": optimizer, "batch_size": batch_size, "max_steps": 2600, "tolerance": 0, "warmup": 5}
    whole = run_of(**settings)
    monkeypatch.setattr(walker, "_CHUNK_WORK", 3000)
    chunked = run_of(**settings)  # whose checkpoints are closer together, too
    np.testing.assert_array_equal(chunked.z, whole.z)
    for first in (0, 255, 256, 2440, 2599):
        for run in (whole, chunked):
            after = run.updates(first, 40).after[: 2600 - first]
            np.testing.assert_array_equal(after, whole.z[first + 1 : first + 41])


def test_batches_are_one_permutation_per_epoch_however_they_are_asked_for():
    run = run_of(batch_size=30, seed=5, max_steps=3000, tolerance=0)
    random = np.random.RandomState(5)
    expected = [batch for _ in range(750) for batch in np.split(random.permutation(100), [30, 60, 90])]
    for step in (2999, 0, 3, 4, 1500, 657):
        np.testing.assert_array_equal(run.batches.at(step), expected[step])
    assert run.epochs(5) == pytest.approx(1.3)


@given(st.integers(2, 70) | st.sampled_from([127, 128, 129, 4096, 70_000]), st.integers(0, 2**32 - 1))
def test_the_shuffle_is_numpys(rows, seed):
    random, batches = np.random.RandomState(seed), Batches(rows, 1, seed)
    drawn = np.concatenate([batches.block(0), batches.block(1)]).reshape(-1, rows)
    np.testing.assert_array_equal(drawn, [random.permutation(rows) for _ in drawn])


def test_an_overflowing_run_ends_on_its_last_finite_step():
    run = run_of(learning_rate=1e3)
    assert np.isfinite([*run.loss, *run.b, *run.w[:, 0]]).all()
    assert run.loss[-1] > 1e300


def test_momentum_passing_through_the_minimum_has_not_converged():
    # At this rate the first step lands exactly on the minimum, with the velocity still to be spent.
    run = run_of(gd.Points((1.0,), (2.0,)), gd.Model(fixed_b=0.0), optimizer="momentum", learning_rate=0.5)
    assert run.loss[1] == pytest.approx(0, abs=1e-20)
    assert run.steps > 50


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_landscape_has_the_gradient_and_the_minima_that_it_claims(name):
    surface = gd.solve(gd.Scene(gd.Landscape(name))).run.surface
    for point in np.random.RandomState(0).uniform(-1, 1, (5, len(surface.optimum))):
        nudges = 1e-6 * np.eye(len(surface.optimum))
        slopes = (surface.loss(point + nudges) - surface.loss(point - nudges)) / 2e-6
        np.testing.assert_allclose(surface.gradient(point), slopes, rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(surface.gradient(surface.minima), 0, atol=1e-9)
    assert all(surface.curvatures(minimum)[0].min() > 0 for minimum in surface.minima)


def test_only_what_changed_is_solved_again():
    first = solve(gd.Scene(runs=(gd.Run(), gd.Run(learning_rate=0.1))))
    second = solve(gd.edit(first.scene, {"run.learning_rate": 0.2}), first)
    assert second.objective is first.objective
    assert second.runs[1] is first.runs[1]
    assert second.runs[0].steps < first.runs[0].steps


def test_long_work_can_be_cancelled():
    def cancel(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        solve(gd.Scene(runs=(gd.Run(max_steps=2_000_000, tolerance=0.0),)), progress=cancel)


def test_racing_by_epochs_keeps_the_runs_level():
    runs = (gd.Run(max_steps=3, tolerance=0), gd.Run(batch_size=10, max_steps=30, tolerance=0))
    solution = gd.solve(gd.Scene(runs=runs, view=gd.View(clock="epochs")))
    assert solution.last_step == 30
    assert [solution.step_of(index, 25) for index in (0, 1)] == [2, 25]
