import random

import numpy as np
import pytest
from random_scenes import random_scene

import gd_explorer as gd
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.short_loop import has_short_loop, numpy_code
from gd_explorer.rules.optimizers import OPTIMIZERS


def assert_same_end(solution):
    names = {}
    exec(numpy_code(solution), names)
    run = solution.run
    end = np.append(names["w"], names["b"]) if solution.regression else names["theta"]
    expected = np.append(run.w[-1], run.b[-1]) if solution.regression else run.w[-1]
    assert end == pytest.approx(expected, rel=1e-6, abs=1e-9 * np.abs(expected).max()), solution.scene


def test_the_default_scene_is_the_textbook_loop(capsys):
    code = numpy_code(gd.solve(gd.Run(tolerance=1e-8)))
    assert len(code.splitlines()) < 25
    assert "def " not in code
    exec(code, {})
    assert capsys.readouterr().out.startswith("[3.00706277] 4.02145785")


@pytest.mark.parametrize("optimizer", sorted(OPTIMIZERS.keys() - {"newton", "line-search", "radam"}))
def test_each_rule_gives_the_same_numbers_on_each_kind_of_scene(optimizer):
    def run(**settings):
        return gd.Run(optimizer=optimizer, max_steps=40, **settings)

    scenes = (
        gd.Scene(gd.Generated(w=(1, 0.01)), gd.Model(l1=0.5, l2=0.1), run(schedule="cosine", warmup=5)),
        gd.Scene(gd.Classes(), gd.Model(loss="logistic", degree=2), run(batch_size=30, seed=3, scaling="min-max")),
        gd.Scene(model=gd.Model(loss="huber", fixed_b=-1), runs=run(batch_size=7, shuffle=False, schedule="step")),
        gd.Scene(gd.Points([1, 2, 4], [3, 1, 9]), runs=run(scaling="standardize", start=gd.Start(2, 1))),
        gd.Scene(gd.Landscape(formula="x^2 + 10y^2 + sin(3x)"), runs=run(schedule="inverse-sqrt")),
        gd.Scene(gd.Landscape("double-well"), runs=(gd.Run(), run()), view=gd.View(run=1)),
    )
    for solution in map(gd.solve, scenes):
        assert has_short_loop(solution.run)
        assert_same_end(solution)


def test_a_fitted_line_is_a_short_loop():
    solution = gd.LinearRegression().fit([50, 60, 80], [150, 190, 230]).solution()
    assert has_short_loop(solution.run)
    assert_same_end(solution)


def test_random_scenes_give_the_same_numbers():
    scenes = (gd.edit(random_scene(random.Random(seed)), {"run.max_steps": 8}) for seed in range(200))
    solutions = [solution for solution in map(gd.solve, scenes) if has_short_loop(solution.run)]
    assert len(solutions) > 40
    for solution in solutions:
        assert_same_end(solution)


@pytest.mark.parametrize(
    "run",
    [gd.Run(optimizer="newton"), gd.Run(optimizer="radam"), gd.Run(later=gd.Change(5, "adam")), gd.Run(path=[[0, 0]])],
)
def test_an_elaborate_run_gives_the_full_script(run):
    solution = gd.solve(run)
    assert numpy_code(solution) == script_of(solution)


def test_a_huge_table_is_not_copied():
    many = np.arange(200_001.0)
    with pytest.raises(gd.InputError, match="too many rows"):
        numpy_code(gd.solve(gd.Scene(gd.Points(many, many), runs=gd.Run(max_steps=0))))
