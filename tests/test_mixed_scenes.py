"""Scenes in which features meet, through every door. For a long run, set MIXED_SCENES=0:500, a range of seeds."""

import ast
import json
import os
import random
import re

import numpy as np
import pytest
from PySide6.QtCore import QRect
from random_scenes import NO_NUMBER, mixed_scene

import gd_explorer as gd
from gd_explorer.base.i18n import set_language
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.short_loop import numpy_code
from gd_explorer.exporting.web.recorder import Recorder
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_for
from gd_explorer.figures.framing.description import described
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.panels import PANELS
from gd_explorer.teaching.worked_step.copying import worked_latex, worked_text

SEEDS = range(*map(int, os.environ.get("MIXED_SCENES", "0:4").split(":")))


@pytest.fixture(params=SEEDS)
def chance(request):
    return random.Random(request.param)


@pytest.fixture
def scene(chance, tmp_path):
    scene = mixed_scene(chance, tmp_path)
    set_language(chance.choice(["en", "en", "zh"]))
    print(scene)
    return scene


class Reader(Recorder):
    """Keeps the words and formulas that are drawn."""

    def __init__(self):
        super().__init__()
        self.words = []

    def text(self, text, *place):
        self.words.append(text)
        super().text(text, *place)

    def formula(self, latex, *place):
        self.words.append(latex)
        super().formula(latex, *place)


def assert_readable(*texts):
    assert not [text for text in texts if NO_NUMBER.search(text)]


def some_steps(chance, solution):
    return sorted({0, min(chance.choice([1, 3, 7, 15]), solution.last_step), solution.last_step})


def test_every_panel_draws(scene, chance, qapp):
    for name in [name for name in PANELS if figure_for(name, gd.solve(scene))]:
        solution = gd.solve(gd.edit(scene, {"view.panels": [name]}))
        try:
            board = Board(solution, QRect(0, 0, 640, 480), LIGHT)
        except gd.InputError:  # a study that would take too long
            continue
        for step in some_steps(chance, solution):
            board.follow(step)
            board.panels[name].paint(reader := Reader(), step)
            assert_readable(*reader.words, described(board.panels[name], step))


def test_the_words_have_numbers(scene, chance):
    solution = gd.solve(scene)
    json.dumps(solution.summary(), allow_nan=False)
    assert_readable(*solution.notes, *solution.names, *(run.explanation for run in solution.runs))
    for step in some_steps(chance, solution):
        assert_readable(worked_text(solution, step), worked_latex(solution, step))


def test_a_cure_cures(scene):
    if cure := gd.solve(scene).summary()["runs"][scene.view.run]["cure"]:
        assert gd.solve(gd.edit(scene, cure)).run.verdict == "converged", cure


def test_it_is_saved_whole(scene, tmp_path):
    gd.save(scene, tmp_path / "scene.toml")
    before, after = gd.solve(scene), gd.solve(gd.load(tmp_path / "scene.toml"))
    assert (after.scene.model, after.scene.runs, after.scene.view) == (scene.model, scene.runs, scene.view)
    assert after.notes == before.notes or isinstance(scene.data, gd.File)
    for old, new in zip(before.runs, after.runs, strict=True):
        np.testing.assert_array_equal(old.theta, new.theta)


def test_the_script_repeats_it(scene, capsys):
    """Only the first steps, and not in a very thin canyon, since rounding grows there."""
    solution = gd.solve(gd.edit(scene, {"every_run.max_steps": 9}))
    capsys.readouterr()
    with np.errstate():
        exec(script_of(solution), {})
        lines = capsys.readouterr().out.splitlines()
        exec(numpy_code(solution), {})
    for line, run in zip(lines, solution.runs, strict=True):
        is_thin = solution.regression and solution.objective.surface("none").condition > 1e8
        if "in powers of" not in line and not (run.is_given or is_thin) and run.verdict != "diverged":
            w, b = map(ast.literal_eval, re.search(r"w = (.*), b = (.*)", line).groups())
            expected = np.append(*run.objective.w_and_b(run.theta[-1]))
            assert [*w, b] == pytest.approx(expected, rel=1e-5, abs=1e-7 * np.abs(expected).max() + 1e-12), line


def test_it_is_exported(scene, chance, tmp_path, qapp):
    suffix = chance.choice(["png", "svg", "pdf", "pptx", "tex", "html", "gif", "mp4"])
    options = {"frames": 3} if suffix in ("gif", "mp4") else {}
    if suffix != "html":
        options |= {"size": "640x360", "caption": True}
    written = gd.export(scene, tmp_path / f"out.{suffix}", **options) + gd.export(scene, tmp_path / "steps.csv")
    assert all(path.stat().st_size for path in written)
