"""A user's own points as a run."""

import pickle

import numpy as np
import pytest
import textbook

import gd_explorer as gd
from gd_explorer.exporting.captions import notes
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.steps_csv import step_rows
from gd_explorer.scene.stretches import with_path_until
from gd_explorer.teaching.worked_step.copying import worked_latex, worked_text

X, Y = textbook.line_data()


def history(rate, steps):
    design = np.column_stack([X, np.ones(100)])
    points = [np.zeros(2)]
    with np.errstate(all="ignore"):
        for _step in range(steps):
            points.append(points[-1] - rate * design.T @ (design @ points[-1] - Y) / 50)
    return np.array(points)


def solved(path, **keys):
    return gd.solve(gd.Scene(runs=(gd.Run(path=path, **keys),)))


def test_its_losses_are_those_of_its_points():
    points = history(0.1, 300)
    run = solved(points).run
    assert run.loss == pytest.approx(((points[:, :1] * X + points[:, 1:] - Y) ** 2).mean(axis=1))
    assert run.converged_at == gd.solve(gd.Scene(runs=(gd.Run(learning_rate=0.1),))).run.converged_at


@pytest.mark.parametrize(
    ("rate", "steps", "verdict"), [(1e-5, 100, "unfinished"), (0.6, 40, "diverged"), (9.0, 400, "diverged")]
)
def test_its_verdict_names_no_rate_and_offers_no_cure(rate, steps, verdict):
    solution = solved(history(rate, steps))
    assert solution.run.verdict == verdict
    assert "η" not in solution.run.explanation + notes(solution, 1) + worked_text(solution, 1)
    assert solution.summary()["runs"][0]["cure"] is None
    assert solution.run.rate_limit is None
    assert np.isfinite(solution.run.loss).all()


def test_passing_through_the_minimum_is_not_converging():
    best = np.polyfit(X, Y, 1)
    assert solved(np.linspace(0, 1, 20)[:, None] * best).run.verdict == "unfinished"


def test_it_ends_before_the_first_row_that_is_not_finite(tmp_path):
    points = history(0.1, 200)
    points[150, 0] = np.inf
    points[151:] = np.nan
    solution = solved(points)
    assert solution.run.steps == 149
    assert "no longer finite" in solution.run.explanation
    gd.save(solution.scene, tmp_path / "mine.toml")
    assert gd.load(tmp_path / "mine.toml") == solution.scene == pickle.loads(pickle.dumps(solution.scene))


@pytest.mark.parametrize("path_steps", [100, [0, 100, 200, 300]])
def test_only_recorded_steps_are_ever_reported(path_steps):
    points = history(0.01, 300)[::100]
    solution = solved(points, path_steps=path_steps)
    assert [solution.own_step(step) for step in (0, 99, 100, 250, 300)] == [0, 0, 100, 200, 300]
    _header, *rows = step_rows(solution)
    assert [row[1:4] for row in rows] == [[100 * row, *point] for row, point in enumerate(points.tolist())]
    assert "step 100 → 200" in worked_text(solution, 150)
    assert f"−{points[1, 0] - points[2, 0]:.6f}"[:-1] in worked_text(solution, 150)
    assert r"\to" in worked_latex(solution, 150)
    assert with_path_until(solution.scene.run, 250).most_steps == 200


def test_the_script_only_reports_it(capsys):
    with np.errstate():
        exec(script_of(solved([[0, 0], [1, 2]], name="a'\nb")), {})
    assert capsys.readouterr().out == "a'\nb: w = [1.0], b = 2.0\n"


def test_it_is_copied_once_and_then_shared_by_every_edit():
    points = history(0.1, 5)
    scene = gd.Scene(runs=(gd.Run(), gd.Run(path=points)))
    points[1] = 99
    edited = gd.edit(scene, {"every_run.learning_rate": 0.2, "every_run.start.b": 1.0})
    assert np.asarray(edited.runs[1].path)[1, 0] != 99
    assert np.shares_memory(gd.solve(edited).runs[1].theta, scene.runs[1].path.rows)


def test_a_single_parameter_needs_no_brackets():
    solution = gd.solve(gd.Scene(gd.Landscape(), runs=(gd.Run(path=[2, 1.5, 1.2]),)))
    assert solution.run.w.tolist() == [[2], [1.5], [1.2]]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"path": [[0, 0], [1]]}, "same length"),
        ({"path": []}, "rows of numbers"),
        ({"path": "loss"}, "rows of numbers"),
        ({"path": [[0, 0, 0]]}, "2 here, not 3"),
        ({"path": [[np.nan, 0]]}, "first row"),
        ({"path": [[0, 0]], "optimizer": "adam"}, "optimizer does not apply"),
        ({"path": [[0, 0], [1, 1]], "path_steps": [0]}, "a step for each"),
        ({"path": [[0, 0], [1, 1]], "path_steps": [1, 2]}, "rising from 0"),
        ({"path": np.zeros((4, 2)), "path_steps": 1_000_000}, "at most 2,000,000"),
        ({"path_steps": 10}, "path is missing"),
    ],
)
def test_a_bad_path_is_refused_with_its_cause(keys, words):
    with pytest.raises(gd.InputError, match=words):
        gd.solve(gd.Scene(runs=(gd.Run(**keys),)))
    with pytest.raises(gd.InputError, match=words):
        gd.edit(gd.Scene(), {f"run.{key}": value for key, value in keys.items()})


def test_it_outlives_a_new_formula_and_is_never_dropped_for_one():
    own = gd.Run(path=[[1.0, 2.0], [0.5, 1.0]], path_steps=10)
    scene = gd.Scene(gd.Landscape(formula="x^2 + 10y^2"), runs=(gd.Run(), own))
    assert gd.edit(scene, {"data.formula": "x^2 + y^2"}).runs[1] == own
    with pytest.raises(gd.InputError, match="from 2 to 1, so your own path would no longer fit"):
        gd.edit(scene, {"data.formula": "x^2"})
