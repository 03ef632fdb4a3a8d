"""What a drag reuses or leaves out is what would have been drawn anyway."""

import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from random_scenes import mixed_scene

import gd_explorer as gd
from gd_explorer.base.i18n import set_language
from gd_explorer.engine.solving import solve
from gd_explorer.exporting.web.recorder import Recorder
from gd_explorer.figures.catalog import figure_for
from gd_explorer.figures.main.fits.run_lines import draw_run_lines
from gd_explorer.figures.main.steps.step import Step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.teaching.worked_step.worked import Worked


def without_ranges(axes):
    return replace(axes, x=axes.x.spanning(0, 1), y=axes.y.spanning(0, 1))


@pytest.mark.parametrize("seed", range(12))
def test_a_zoom_keeps_the_names_and_scales_of_the_axes(qapp, seed, tmp_path):
    solution = gd.solve(mixed_scene(random.Random(seed), tmp_path))
    kinds = [figure_for(name, solution) for name in ("fit", "contour", "raw-contour", "taylor")]
    figures = [kind(solution) for kind in kinds if kind]
    plotted = [figure for figure in figures if figure.axes()]
    assert plotted
    for figure in plotted:
        assert without_ranges(figure.blank_axes()) == without_ranges(figure.axes())


def test_the_worked_step_keeps_its_formulas_only_while_they_are_right(qapp):
    edits = [
        {"run.learning_rate": 0.02},
        {"run.start.b": 1.0},
        {"run.intercept_rate_factor": 2.0},
        {"run.optimizer": "adam"},
        {"run.optimizer": "newton"},
        {"run.schedule": "cosine"},
        {"run.batch_size": 5},
        {"run.scaling": "standardize"},
        {"view.notation": "ng"},
        {"model.l2": 0.1},
        {"model.loss": "huber"},
    ]
    first = solve(gd.Scene())
    seen = set()
    try:
        for code in ("en", "zh"):
            set_language(code)
            for changes in edits:
                solution = solve(gd.edit(first.scene, changes), first)
                assert Step(solution).outline.stages == Worked(solution).stages, changes
                seen.add(Worked(solution).stages)
    finally:
        set_language("en")
    assert len(seen) == 2 * (len(edits) - 1)  # only the rate and the start share theirs


def test_names_follow_the_language_and_the_rate_but_not_the_start():
    race = gd.Scene(runs=(gd.Run(), gd.Run(optimizer="momentum")))
    assert gd.solve(race).names == ("Gradient descent, η = 0.01", "Momentum, η = 0.01")
    assert gd.solve(gd.edit(race, {"run.start.b": 1.0})).names == gd.solve(race).names
    assert gd.solve(gd.edit(race, {"run.learning_rate": 0.02})).names[0] == "Gradient descent, η = 0.02"
    set_language("zh")
    try:
        assert "Momentum" not in gd.solve(race).names[1]
    finally:
        set_language("en")


@pytest.fixture
def drawn(qapp, monkeypatch):
    """What level lines at these heights come to, in order: each thing's kind and its run."""

    def draw(heights, theme=LIGHT):
        things = []
        runs = range(len(heights))
        by_colour = {theme.run(run): run for run in runs}
        for kind, place in (("curve", 1), ("marker", 1), ("arrow", 2)):

            def note(canvas, *arguments, kind=kind, place=place):
                things.append((kind, by_colour[arguments[place]]))

            monkeypatch.setattr(Canvas, kind, note)
        canvas = Canvas(QRectF(0, 0, 400, 300), None, theme, on_screen=False)
        canvas.device = Recorder()
        draw_run_lines(canvas, runs, np.array([[(0, y), (400, y)] for y in heights], float))
        return things

    return draw


def test_a_line_under_another_is_left_out_and_every_marker_lies_on_top(drawn):
    markers = [("marker", run) for run in range(4)]
    assert drawn([100, 100.5, 100.01, 200]) == [("curve", 1), ("curve", 2), ("curve", 3), *markers]


def test_dashed_lines_show_through_each_other(drawn):
    assert drawn([100, 100], replace(LIGHT, dashed_runs=True))[:2] == [("curve", 0), ("curve", 1)]


def test_a_line_out_of_view_gets_an_arrow_and_no_marker(drawn):
    assert drawn([-50, 100, np.inf])[3:] == [("arrow", 0), ("marker", 1), ("arrow", 2)]
