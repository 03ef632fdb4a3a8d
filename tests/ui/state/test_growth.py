"""A long run shows its path as it grows, with no verdict, and nothing but the board ever sees that part."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

import gd_explorer as gd
from gd_explorer.engine.solving import solve
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.state import growth, store

LONG = {"run.max_steps": 100_000, "run.tolerance": 0.0, "run.learning_rate": 1e-5}


@pytest.fixture
def gate(monkeypatch):
    """Solves stop after their first part until it is set. `solves` counts them."""
    gate, solve = threading.Event(), store.solve
    gate.solves = 0

    def held(scene, previous, progress, onlooker):
        def look(so_far):
            onlooker(so_far)
            while not gate.wait(0.005):
                progress(0.3)

        gate.solves += 1
        return solve(scene, previous, progress, look)

    monkeypatch.setattr(growth, "_FIRST_WAIT", 0)
    monkeypatch.setattr(store, "solve", held)
    yield gate
    gate.set()


@pytest.fixture
def part(window, gate, qtbot):
    window.store.edit(LONG)
    qtbot.waitUntil(lambda: window.board_view.board.solution is window.store.growing)
    return window.store.growing


def parts_of(scene):
    parts = []
    return parts, solve(scene, onlooker=lambda so_far: parts.append(so_far()))


def test_the_board_draws_the_beginning_of_the_very_path(user, window, gate, part):
    assert 0 < part.run.steps < 100_000 and not window.store.is_picture_outdated
    assert user.status == f"Working… {part.run.steps:,} of at most 100,000 steps so far."
    assert user.sees("cancel-work") and user.widget("run.learning_rate").text() == "1e-05"
    gate.set()
    user.wait()
    assert window.store.growing is None and window.board_view.board.solution is user.solution
    np.testing.assert_array_equal(part.run.z, user.solution.run.z[: part.run.steps + 1])


def test_a_part_is_neither_in_the_document_nor_copied(user, window, part):
    assert user.solution.scene == gd.Scene()
    window.commands.run("copy-picture")
    meanwhile = QApplication.clipboard().image()
    window.store.cancel()
    window.commands.run("copy-picture")
    assert not meanwhile.isNull() and meanwhile == QApplication.clipboard().image()
    assert window.board_view.board.solution.scene == gd.Scene() and user.widget("run.learning_rate").text() == "0.01"
    assert not window.commands.table["undo"].can_run and not window.commands.table["redo"].can_run


def test_a_zoom_does_not_begin_the_run_again(user, window, gate, part):
    window.board_view.zoom_by(0.5)
    zooms = window.board_view.board.solution.scene.view.zooms
    assert zooms and window.store.growing.run is part.run
    gate.set()
    user.wait()
    assert (gate.solves, user.scene.view.zooms, user.solution.run.steps) == (1, zooms, 100_000)


def test_the_head_follows_the_growing_end_if_it_was_at_the_end(window, gate, qtbot):
    window.commands.run("last")
    window.store.edit(LONG)
    qtbot.waitUntil(lambda: window.store.growing is not None)
    assert window.player.step_in(window.store.growing) == window.store.growing.run.steps - 1


def test_parts_of_a_branched_race_replay_as_the_whole_does():
    later = (gd.Change(40_000, optimizer="momentum"),)
    first = gd.Run(optimizer="adam", learning_rate=1e-4, batch_size=7, max_steps=90_000, tolerance=0.0, later=later)
    parts, whole = parts_of(gd.Scene(runs=(first, gd.Run(learning_rate=1e-5, max_steps=70_000, tolerance=0.0))))
    assert {len(part.runs[0].stretches) for part in parts} == {1, 2} and parts[0].runs[1].steps == 0
    for part in parts:
        for run, finished in zip(part.runs, whole.runs, strict=True):
            np.testing.assert_array_equal(run.excess, finished.excess[: run.steps + 1])
            if run.is_growing and run.steps:
                assert (run.verdict, run.converged_at) == ("unfinished", None)
                np.testing.assert_array_equal(run.updates(run.steps - 1).after, finished.z[run.steps : run.steps + 1])


@pytest.mark.parametrize("loss", ["huber", "logistic"])
def test_every_panel_of_the_runs_draws_a_part(qapp, loss):
    runs = tuple(gd.Run(optimizer=name, max_steps=7000, tolerance=0.0) for name in ("momentum", "gd"))
    parts, _whole = parts_of(gd.edit(gd.Scene(gd.Generated(n=200), runs=runs), {"model.loss": loss}))
    image = QImage(500, 400, QImage.Format.Format_RGB32)
    drawn = set()
    for name in PANELS:
        for chosen in (0, 1):
            part = parts[0].with_view(panels=(name,), run=chosen)
            if figure_for(name, part):
                board = Board(part, QRect(0, 0, 500, 400), LIGHT, on_screen=True, studies=lambda study: None)
                with QPainter(image) as painter:
                    board.paint(painter, 0)
                    board.paint(painter, part.last_step - 1)
                drawn |= board.panels.keys()
    assert drawn >= {"contour", "loss", "step", "results", "race"}
