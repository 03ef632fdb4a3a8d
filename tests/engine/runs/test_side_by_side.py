"""Runs that share the cores, and shuffles that are drawn ahead, against plain numpy."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.base.progress import Cancelled
from gd_explorer.engine.runs import side_by_side
from gd_explorer.engine.runs.batches import Batches
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.solving import solve
from gd_explorer.rules.optimizers import OPTIMIZERS


def race(steps, rows=100, **model):
    names = [name for name, each in OPTIMIZERS.items() if not each.sees_whole_point]
    runs = [
        gd.Run(
            optimizer=name, max_steps=steps, tolerance=0.0, batch_size=index % 3, scaling=("none", "whiten")[index % 2]
        )
        for index, name in enumerate(names)
    ]
    return gd.Scene(gd.Generated(n=rows), gd.Model(**model), runs=tuple(runs))


@pytest.mark.parametrize("model", [{}, {"loss": "huber"}, {"l1": 0.1}])
def test_each_run_of_a_race_takes_the_path_that_it_takes_alone(model):
    scene = race(5000, **model)
    for spec, run in zip(scene.runs, solve(scene).runs, strict=True):
        alone = solve(gd.Scene(scene.data, scene.model, runs=(spec,))).run
        assert run.plan.optimizer == spec.optimizer
        np.testing.assert_array_equal(run.theta, alone.theta)


def test_progress_and_parts_come_in_order_on_the_callers_thread():
    shares, parts, threads = [], [], set()

    def progress(share):
        shares.append(share)
        threads.add(threading.current_thread())

    def onlooker(so_far):
        parts.append(so_far())
        threads.add(threading.current_thread())

    whole = solve(race(1500, rows=5000, loss="huber"), None, progress, onlooker=onlooker)
    shares = shares[len(shares) - len(parts) :]  # before those, the optimum is found
    assert threads == {threading.current_thread()}
    assert parts
    assert shares == sorted(shares)
    for part in parts:
        for begun, run in zip(part.runs, whole.runs, strict=True):
            np.testing.assert_array_equal(begun.z, run.z[: len(begun.z)])


def test_cancelling_stops_the_other_cores_and_collects_garbage_again(monkeypatch):
    def cancel(so_far):
        raise Cancelled

    def noted(*arguments):
        ends.append("unfinished")
        place = len(ends) - 1
        try:
            descend(*arguments)
        except Cancelled:
            ends[place] = "cancelled"
            raise

    ends = []
    monkeypatch.setattr(side_by_side, "descend", noted)
    gc.enable()
    with pytest.raises(Cancelled):
        solve(race(2000, rows=100_000, loss="huber"), onlooker=cancel)
    assert set(ends) == {"cancelled"}
    assert gc.isenabled()


def test_a_run_that_another_core_refuses_is_refused():
    scene = race(5000)
    far_out = gd.Run(start=gd.Start(w=(1e200,), b=1e200))
    with pytest.raises(gd.InputError, match="overflows"):
        solve(gd.Scene(runs=(*scene.runs[:11], far_out)))


def test_batches_that_are_shuffled_ahead_are_numpys():
    rows, size, epochs = 9000, 700, 9
    run = gd.Run(batch_size=size, seed=77, max_steps=13 * epochs, tolerance=0.0)
    solution = solve(gd.Scene(gd.Generated(n=rows), runs=(run,)))
    dataset = solution.regression.dataset
    design = np.column_stack([dataset.x, np.ones(rows)])
    theta, random = np.zeros(2), np.random.RandomState(77)
    for _epoch in range(epochs):
        for batch in np.split(random.permutation(rows), range(size, rows, size)):
            theta -= run.learning_rate * 2 * (design[batch] @ theta - dataset.y[batch]) @ design[batch] / len(batch)
    np.testing.assert_allclose(solution.run.theta[-1], theta, rtol=1e-12)


@pytest.mark.parametrize("rows", [100, 9000, 45_000, 130_000])
def test_blocks_are_numpys_in_whatever_order_threads_ask_for_them(rows):
    shared = Batches(rows, 1, 5)
    epochs = shared.per_block // rows
    random = np.random.RandomState(5)
    expected = [np.concatenate([random.permutation(rows) for _epoch in range(epochs)]) for _block in range(24)]
    asked = np.random.RandomState(rows).randint(24, size=60).tolist()
    with ThreadPoolExecutor(3) as threads:
        for index, block in zip(asked, threads.map(shared.block, asked), strict=True):
            np.testing.assert_array_equal(block, expected[index])
