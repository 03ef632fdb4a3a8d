"""A curved boundary through marks from 30 to 100, whose powers are of very unlike sizes."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

import gd_explorer as gd
from gd_explorer.analysis.generalization import errors_of
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.main.notices import CornerNotice
from gd_explorer.figures.model.weights import WeightPaths, Weights


def exams(changes):
    random = np.random.default_rng(3)
    marks = random.uniform(30, 100, (100, 2)).round(1)
    admitted = marks.sum(axis=1) + random.normal(0, 10, 100) > 125
    data = gd.Points(marks, admitted.astype(float), test_fraction=0.3)
    scene = gd.Scene(data, gd.Model(degree=6, loss="logistic"), (gd.Run(learning_rate=1.0, scaling="whiten"),))
    return gd.solve(gd.edit(scene, changes))


def weight_paths(solution):
    figure = WeightPaths(solution)
    figure.result = figure.study().run(unwatched)
    return figure


def test_every_penalty_on_the_raw_weights_has_a_fit():
    figure = weight_paths(exams({"model.l2": 1.0, "run.max_steps": 1}))
    lengths = np.linalg.norm(figure.weights, axis=1)
    assert (np.diff(lengths[figure.settings > 1]) < 0).all()


def test_the_paths_are_framed_on_weights_that_leave_some_doubt():
    figure = weight_paths(exams({"model.l2": 0.01, "model.penalize": "standardized-weights", "run.max_steps": 1}))
    assert np.abs(figure.weights).max() > 1000
    assert 1 < figure.axes().y.high < 15
    assert 1e-8 < figure.axes().x.low < 0.01


def test_one_test_row_is_no_overfitting():
    objective = exams({"model.degree": 1, "run.max_steps": 1}).objective
    best = errors_of(objective, objective.best_fit[None])
    assert best.reading(replace(best, training=best.training[0], test=best.test[0] + 1 / 30)) == "about-right"
    assert best.reading(replace(best, training=best.training[0], test=best.test[0] + 3 / 30)) == "overfit"


def test_the_bars_of_high_powers_can_be_seen():
    figure = Weights(exams({"model.l2": 0.01, "model.penalize": "standardized-weights", "run.max_steps": 1}))
    bars = np.abs(figure.exact * figure.stretch)
    assert np.median(bars) > 0.1 * bars.max()
    assert "standardized" in figure.subtitle(0)


def test_a_run_that_overshoots_is_not_told_that_the_loss_always_falls():
    run = exams({"run.optimizer": "newton", "run.learning_rate": 1.0}).run
    assert run.loss[-1] > run.loss[0]
    assert run.verdict == "no-minimum"
    assert "overshot" in run.explanation


def test_weights_that_are_flung_about_are_not_said_to_jitter():
    run = exams({"model.l1": 0.01, "model.penalize": "standardized-weights"}).run
    assert run.loss[-1] > 1000
    assert "flings" in run.explanation


@pytest.mark.usefixtures("qapp")
def test_two_notices_take_two_corners_when_none_is_clear():
    class Crossed:
        left, top, right, bottom = 0, 0, 500, 400

        def __init__(self):
            self.taken: list[QRectF] = []

        def is_clear(self, room):
            return False

    canvas = Crossed()
    CornerNotice(canvas, ["w′ = 2·w"])
    CornerNotice(canvas, ["η = 1.05 diverges"])
    assert not canvas.taken[0].intersects(canvas.taken[1])
