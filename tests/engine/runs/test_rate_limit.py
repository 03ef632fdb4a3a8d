import itertools
import random

import numpy as np
import pytest
from random_scenes import random_scene
from shorthand import edited, run_of

import gd_explorer as gd
from gd_explorer.engine.runs import batch_stability


@pytest.mark.parametrize(("optimizer", "beta"), [("gd", 0.0), ("momentum", 0.7), ("nesterov", 0.7)])
@pytest.mark.parametrize("size", [1, 2])
def test_the_batch_limit_is_where_the_mean_square_of_every_possible_batch_grows(monkeypatch, optimizer, beta, size):
    monkeypatch.setattr(batch_stability, "_MARGIN", 1.0)
    x = [0.3, -1.0, 2.5, 0.9, 1.4, 0.1]
    scene = gd.Scene(gd.Points(x, [1.0, 0.0, 2.0, 5.0, 1.0, 3.0]), gd.Model(l2=0.2))
    settings = {"beta": beta} if beta else {}
    limit = run_of(scene, optimizer=optimizer, batch_size=size, intercept_rate_factor=3.0, **settings).rate_limit
    rows = np.column_stack([x, np.ones(6)])
    same = np.eye(2)

    def growth(rate):
        rates = rate * np.diag([1.0, 3.0])
        squares = []
        for batch in itertools.combinations(rows, size):
            hessian = 2 * np.transpose(batch) @ batch / size + np.diag([0.4, 0.0])
            memory = np.hstack([hessian, beta * same])
            direction = np.hstack([hessian, 0 * same]) + beta * memory if optimizer == "nesterov" else memory
            step = np.vstack([np.hstack([same, 0 * same]) - rates @ direction, memory])
            squares.append(np.kron(step, step))
        return np.abs(np.linalg.eigvals(np.mean(squares, axis=0))).max()

    assert growth(limit) < 1 < growth(1.01 * limit)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "newton"])
@pytest.mark.parametrize(("size", "loss"), [(1, "mse"), (10, "sse"), (99, "mse")])
def test_real_batches_hold_under_the_limit_and_blow_up_well_above_it(optimizer, size, loss):
    scene = edited(optimizer=optimizer, batch_size=size, model__loss=loss, max_steps=3000)
    limit = run_of(scene).rate_limit
    for seed in range(10):
        assert run_of(scene, seed=seed, learning_rate=0.99 * limit).excess.max() < 1e6
        assert run_of(scene, seed=seed, learning_rate=4 * limit).excess.max() > 1e12


def test_no_random_run_blows_up_under_its_limit():
    chance = random.Random(1)
    limited = 0
    for _scene in range(800):
        scene = random_scene(chance)
        limit = run_of(scene, max_steps=0).rate_limit
        if limit:
            limited += 1
            run = run_of(scene, learning_rate=0.99 * limit, max_steps=2000, tolerance=0.0)
            assert run.excess.max() < 1e6 * (abs(run.loss[0]) + 1), scene
    assert limited > 150


def test_a_few_steep_rows_among_many_set_the_limit(monkeypatch):
    x = np.random.default_rng(0).normal(size=20_000)
    x[[7, 12_345]] = 60.0
    scene = gd.Scene(gd.Points(x.tolist(), x.tolist()))
    sampled = run_of(scene, batch_size=1, max_steps=0).rate_limit
    monkeypatch.setattr(batch_stability, "_KEPT_ROWS", 20_000)
    assert sampled == pytest.approx(run_of(scene, batch_size=1, max_steps=0, model__l2=1e-12).rate_limit, rel=0.05)
    assert sampled < 0.01


@pytest.mark.parametrize(
    "scene",
    [
        gd.Scene(gd.Landscape("double-well")),
        edited(optimizer="adam"),
        edited(optimizer="newton", model__loss="huber"),
        edited(data__w=(1.0,) * 20, batch_size=1),
    ],
)
def test_there_is_no_limit_where_none_is_known(scene):
    assert run_of(scene, max_steps=0).rate_limit is None


def test_stable_below_stays_that_of_plain_full_batch_descent():
    assert run_of(batch_size=1, optimizer="momentum").stable_below == pytest.approx(0.46151746)
    assert run_of(gd.Scene(gd.Landscape("stretched-bowl"))).rate_limit == pytest.approx(0.01)
