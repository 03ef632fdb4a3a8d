"""The view follows a run that explodes, and no other."""

from itertools import pairwise
from unittest.mock import MagicMock

import numpy as np
import pytest
from PySide6.QtCore import QRect
from shorthand import edited

import gd_explorer as gd
from gd_explorer.exporting.frames import frames_of
from gd_explorer.exporting.options import ExportOptions
from gd_explorer.exporting.timing import timing_of
from gd_explorer.figures.board import Board
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.view import Zoom

pytestmark = pytest.mark.usefixtures("qapp")

TOO_FAST = edited(learning_rate=0.5)
RACE = gd.Scene(runs=(gd.Run(learning_rate=0.1), gd.Run(learning_rate=0.5)))


def board_of(scene):
    return Board(gd.solve(edited(scene, view__panels=("fit", "contour", "loss"))), QRect(0, 0, 1000, 600), LIGHT)


@pytest.mark.parametrize("rate", [0.47, 0.5, 0.9, 30])
def test_every_step_of_an_explosion_is_in_view(rate):
    board = board_of(edited(learning_rate=rate))
    run = board.solution.run
    x = np.array(board.solution.regression.dataset.extent[0])
    for step in range(board.solution.resting_step + 20):
        board.follow(step)
        w, b = run.theta[step]
        for name, spot in {"fit": (x, w * x + b), "contour": (w, b), "loss": (step, run.loss[step])}.items():
            canvas = board.panels[name].canvas
            assert canvas.holds(canvas.px(*spot)).all(), (name, step)


def test_the_view_grows_smoothly_in_a_plot_that_stays_put_and_comes_back():
    board = board_of(TOO_FAST)
    for panel in board.panels.values():
        home = panel.axes
        heights, plots = [], set()
        for moment in np.arange(0.05, board.solution.resting_step, 0.05):
            panel.follow(moment)
            heights.append(panel.axes.y.high - panel.axes.y.low)
            plots.add(panel.canvas.rect.getRect())
        assert all(1 - 1e-9 <= after / before < 1.06 for before, after in pairwise(heights))
        assert heights[-1] > 5 * heights[0] and len(plots) == 1
        panel.follow(0)
        assert panel.axes.y.span == pytest.approx(home.y.span, rel=0.05)


def test_step_0_is_framed_the_same_before_an_explosion_and_after_it():
    fresh = board_of(edited(model__loss="sse"))
    fresh.follow(0)
    played = board_of(edited(model__loss="sse"))
    for step in (3, 0):
        played.follow(step)
    for name, panel in played.panels.items():
        assert (fresh.panels[name].canvas.rect, fresh.panels[name].axes) == (panel.canvas.rect, panel.axes)


@pytest.mark.parametrize("scene", [gd.Scene(), edited(optimizer="adam", learning_rate=20.0), RACE])
def test_a_run_that_behaves_keeps_the_frame_still(scene):
    board = board_of(scene)
    assert not any(board.follow(step) for step in (1, 2, 10, board.solution.last_step))


@pytest.mark.parametrize("yields", [False, True])
def test_a_zoom_wins_unless_it_was_only_kept_from_a_drag(yields):
    board = board_of(edited(TOO_FAST, view__zooms=(Zoom("contour", (0, 5), (0, 5), yields),)))
    assert ("contour" in board.follow(10)) == yields


def test_a_still_and_a_movie_end_on_the_explosion():
    solution = gd.solve(TOO_FAST)
    (still,) = frames_of(solution, ExportOptions())
    assert 50 < solution.run.loss[still.step] / solution.run.loss[0] < 200
    moments = timing_of(solution, ExportOptions()).steps
    assert moments[0] == 0 and moments[-1] == still.step and np.diff(moments).max() < 0.2


def test_a_still_frames_its_own_step_and_a_build_up_shares_its_axes():
    solution = gd.solve(TOO_FAST)
    assert [frame.framed_step for frame in frames_of(solution, ExportOptions(steps=(100,)))] == [100]
    assert [frame.framed_step for frame in frames_of(solution, ExportOptions(steps=(0, 1, 8)))] == [8, 8, 8]


@pytest.mark.parametrize("step", [4, 5, 6, 7, 50, 51, 300])
@pytest.mark.parametrize("name", ["contour", "loss"])
def test_the_arrowhead_at_the_edge_points_to_the_run(name, step, monkeypatch):
    heads = []
    monkeypatch.setattr(Canvas, "arrowhead", lambda canvas, tip, way, colour, size=0: heads.append((tip, way, colour)))
    panel = board_of(RACE).panels[name]
    panel.paint_step(MagicMock(), step)
    run = panel.figure.solution.runs[1]
    spot = panel.canvas.px(*run.theta[step]) if name == "contour" else panel.canvas.px(step, run.loss[step])
    ((tip, way),) = [(tip, way) for tip, way, colour in heads if colour == LIGHT.run(1)]
    assert panel.canvas.holds(tip)
    assert way / np.hypot(*way) == pytest.approx((spot - tip) / np.hypot(*(spot - tip)))


def test_the_step_axis_shows_the_elbow_and_stays_put_while_the_rate_is_dragged():
    rates = np.geomspace(0.006, 0.44, 15)
    axes = {board_of(edited(learning_rate=float(rate))).panels["loss"].axes.x for rate in rates}
    assert [(axis.scale, axis.high) for axis in axes] == [("linear", 100)]


def test_the_step_axis_is_logarithmic_in_a_canyon_and_for_unlike_paces():
    assert gd.solve(edited(data__x_range=(100.0, 200.0), learning_rate=1e-5)).log_steps
    assert gd.solve(gd.Scene(runs=(gd.Run(learning_rate=0.0005), gd.Run(learning_rate=0.2)))).log_steps
    assert not gd.solve(RACE).log_steps


def test_a_violent_explosion_rests_before_its_numbers_are_absurd():
    solution = gd.solve(gd.Scene(gd.Landscape("beale"), runs=(gd.Run(learning_rate=0.1),)))
    assert 100 < solution.run.loss[solution.resting_step] / solution.run.loss[0] < 1e12
