"""What the lesson on branching claims, against a plain numpy loop."""

import numpy as np
import pytest
import textbook

import gd_explorer as gd
from gd_explorer.analysis.branching import branched, on_last_stretch

X, Y = textbook.line_data()
BEST = np.mean((np.polyval(np.polyfit(X, Y, 1), X) - Y) ** 2)


def excess(first_rate, later_rate):
    random = np.random.RandomState(0)
    batches = np.concatenate([random.permutation(100) for _epoch in range(12)]).reshape(600, 2)
    w, b = 0.0, 7.0
    losses = [np.mean((b - Y) ** 2)]
    for step, rows in enumerate(batches):
        pull = (first_rate if step < 200 else later_rate) * 2 * (w * X[rows] + b - Y[rows])
        w -= np.mean(pull * X[rows])
        b -= np.mean(pull)
        losses.append(np.mean((w * X + b - Y) ** 2))
    return np.array(losses) - BEST


def runs_of(page):
    return gd.solve(gd.load("changing-course", page=page)).runs


def test_the_noisy_run_gains_nothing_and_the_cut_drops_the_loss():
    stuck = excess(0.1, 0.1)
    cut = excess(0.1, 0.01)
    assert runs_of(1)[0].excess == pytest.approx(stuck, abs=1e-9)
    assert runs_of(2)[1].excess == pytest.approx(cut, abs=1e-9)
    assert np.median(stuck[500:]) > 0.8 * np.median(stuck[100:200])
    assert cut[400:].mean() < stuck[400:].mean() / 10


def test_the_cautious_run_is_still_on_its_way():
    cautious = excess(0.01, 0.01)
    assert runs_of(3)[0].excess == pytest.approx(cautious, abs=1e-9)
    assert cautious[-1] < cautious[500] and cautious[-1] > 10 * excess(0.1, 0.01)[-1]


def test_the_task_is_done_by_branching_and_not_by_starting_again():
    page = gd.load_lecture("changing-course").pages[-1]
    assert not page.is_done(gd.edit(page.scene, {"run.batch_size": 0}))
    branch = gd.edit(page.scene, branched(gd.solve(page.scene), 200))
    for size in (0, 50):
        assert page.is_done(gd.edit(branch, on_last_stretch(branch, {"run.batch_size": size})))
