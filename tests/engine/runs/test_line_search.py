"""Exact line search, against closed forms and scipy."""

import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq, rosen, rosen_der
from shorthand import edited, run_of, solved

import gd_explorer as gd
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.figures.catalog import figure_for
from gd_explorer.scene.presets import PRESETS

SEARCH = {"optimizer": "line-search", "tolerance": 0.0}


@given(st.integers(3, 200), st.integers(0, 10**6), st.floats(-50, 50), st.floats(-50, 50))
def test_in_a_bowl_it_takes_cauchys_step(n, seed, w, b):
    run = run_of(data__n=n, data__seed=seed, start={"w": [w], "b": b}, max_steps=3, **SEARCH)
    x, y = textbook.line_data(n, seed)
    design = np.column_stack([x, np.ones(n)])
    point = np.array([w, b])
    for step in range(4):
        assert run.theta[step] == pytest.approx(point, rel=1e-7, abs=1e-7)
        g = design.T @ (design @ point - y)
        point = point - g * (g @ g) / np.sum((design @ g) ** 2)


def test_it_stops_at_the_first_minimum_though_a_lower_one_lies_beyond():
    run = run_of(PRESETS["Rosenbrock"], max_steps=1, **SEARCH)
    start = run.theta[0]
    way = -rosen_der(start)
    lengths = np.linspace(0, 0.02, 20_001)
    losses = np.array([rosen(start + length * way) for length in lengths])
    first = int(np.argmax(np.diff(losses) > 0))
    assert losses.min() < losses[first]
    length = brentq(lambda s: rosen_der(start + s * way) @ way, lengths[first - 1], lengths[first + 1], xtol=1e-18)
    assert run.theta[1] == pytest.approx(start + length * way, rel=1e-10)


@pytest.mark.parametrize("loss", ["mse", "huber"])
def test_each_step_is_square_to_the_last(loss):
    run = run_of(model__loss=loss, start={"w": [-3.0], "b": 9.0}, max_steps=5, **SEARCH)
    moves = np.diff(run.theta, axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    assert np.sum(moves[1:] * moves[:-1], axis=1) == pytest.approx(0, abs=1e-7)


def test_nothing_about_the_rate_changes_it_or_is_said_of_it():
    plain = solved(max_steps=4, **SEARCH)
    other = solved(max_steps=4, learning_rate=70.0, schedule="cosine", warmup=3, intercept_rate_factor=5.0, **SEARCH)
    assert np.array_equal(plain.run.theta, other.run.theta)
    assert "η" not in other.run.explanation + other.names[0]
    assert figure_for("sweep", other) is None


def test_with_batches_the_loss_over_all_rows_never_rises():
    run = run_of(batch_size=3, max_steps=200, **SEARCH)
    assert (np.diff(run.loss) <= 1e-12).all()


def test_on_the_absolute_loss_it_rests_on_an_edge_and_says_so():
    scene = edited(model__loss="mae", data__n=5, optimizer="line-search", max_steps=300)
    solution = gd.solve(scene)
    assert (np.diff(solution.run.loss) <= 1e-12).all()
    assert "rests on an edge" in solution.run.explanation
    assert gd.solve(gd.edit(scene, solution.cure(0))).run.verdict == "converged"


@pytest.mark.parametrize("changes", [{}, {"batch_size": 7, "shuffle": False}, {"data": gd.Landscape("himmelblau")}])
def test_the_exported_script_ends_at_the_same_point(changes, capsys):
    changes = dict(changes)
    solution = solved(gd.Scene(changes.pop("data", gd.Generated())), max_steps=4, **SEARCH, **changes)
    exec(script_of(solution), {})
    printed = capsys.readouterr().out.split("w = [")[1].split("]")[0]
    assert [float(value) for value in printed.split(",")] == pytest.approx(solution.run.w[-1], rel=1e-9)
