"""Runs whose settings change on the way. The recorded paths are PyTorch's, with its optimizers edited or replaced."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest
from by_hand import check_arithmetic
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import gd_explorer as gd
from gd_explorer.analysis.rate_trials import suitable_rate
from gd_explorer.analysis.sweeps import sweep_rates, without_rate
from gd_explorer.base.progress import unwatched
from gd_explorer.exporting.captions import caption
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.steps_csv import step_rows
from gd_explorer.scene.stretches import ending_with
from gd_explorer.teaching.worked_step.copying import worked_text
from gd_explorer.teaching.worked_step.one_line import OneLine

CASES = json.loads(Path(__file__).with_name("pytorch_branches.json").read_text())["cases"]
FEW = gd.Generated(n=23)


def solved(data=None, **keys):
    return gd.solve(gd.Scene(data or gd.Generated(), runs=(gd.Run(**keys),)))


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_the_path_and_the_script_are_pytorchs(case, capsys):
    solution = solved(FEW, max_steps=40, tolerance=0.0, **case["run"])
    np.testing.assert_allclose(solution.run.theta[::4], case["every_fourth_step"], rtol=1e-10)
    with np.errstate():
        exec(script_of(solution), {})
    w, b = re.search(r"w = (\[.*\]), b = (\S+)", capsys.readouterr().out).groups()
    assert [*ast.literal_eval(w), float(b)] == pytest.approx(case["every_fourth_step"][-1], rel=1e-10)


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_the_worked_step_follows_the_settings_of_its_own_step(case):
    solution = solved(FEW, max_steps=40, tolerance=0.0, **case["run"])
    for change in case["run"]["later"]:
        check_arithmetic(solution, change["step"] - 1)
        check_arithmetic(solution, change["step"])
    line = OneLine(solution)
    for step in (*range(40), *range(39, -1, -1)):
        after = float(line.moves(step, 2)[0].after.replace("−", "-"))
        assert after == pytest.approx(solution.run.w[step + 1, 0], rel=1e-3)


def test_a_change_at_the_start_replaces_the_runs_own_settings(capsys):
    solution = solved(max_steps=30, batch_size=2, later=[{"step": 0, "batch_size": 7}])
    assert solution.run.theta.tolist() == solved(max_steps=30, batch_size=7).run.theta.tolist()
    with np.errstate():
        exec(script_of(solution), {})
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(solution.run.b[-1])


def test_the_worked_step_changes_its_rule_and_rate():
    solution = solved(learning_rate=0.1, later=[{"step": 3, "optimizer": "momentum", "learning_rate": 0.02}])
    assert "− 0.1 ·" in worked_text(solution, 2) and "Memory" not in worked_text(solution, 2)
    assert "− 0.02 ·" in worked_text(solution, 3) and "m(w) ← 0.9 · 0 +" in worked_text(solution, 3)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 1500), st.sampled_from(["gd", "momentum", "adam"]), st.sampled_from([0, 1, 7, 22]))
def test_a_change_of_nothing_changes_nothing(step, optimizer, batch_size):
    keys = {"optimizer": optimizer, "batch_size": batch_size, "max_steps": 1600, "tolerance": 0.0}
    plain = solved(FEW, **keys).run
    branched = solved(FEW, later=[{"step": step}], **keys).run
    np.testing.assert_array_equal(branched.theta, plain.theta)
    assert branched.epochs(np.arange(1601)) == pytest.approx(plain.epochs(np.arange(1601)))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(1, 900), st.integers(1, 22), st.integers(1, 22))
def test_another_batch_size_takes_the_rows_from_where_they_were(step, first, second):
    run = solved(FEW, batch_size=first, max_steps=2500, tolerance=0.0, later=[{"step": step, "batch_size": second}]).run
    batches = [run.during(each).batches.at(each) for each in range(2500)]
    drawn = np.concatenate(batches)
    random = np.random.RandomState(0)
    order = np.concatenate([random.permutation(23) for _epoch in range(len(drawn) // 23 + 1)])
    np.testing.assert_array_equal(drawn, order[: len(drawn)])
    assert run.epochs(2500) == pytest.approx(len(drawn) / 23)
    x, y = run.regression.dataset.x[batches[-1], 0], run.regression.dataset.y[batches[-1]]
    w, b = run.theta[-2]
    assert run.b[-1] == pytest.approx(b - 0.01 * 2 * np.mean(w * x + b - y))


def test_by_epochs_each_stretch_keeps_its_own_pace():
    runs = (
        gd.Run(batch_size=10, max_steps=50),
        gd.Run(batch_size=10, max_steps=23, later=[gd.Change(20, batch_size=0)]),
    )
    solution = gd.solve(gd.Scene(runs=runs, view=gd.View(clock="epochs")))
    assert [solution.step_of(1, step) for step in (19, 20, 29, 30, 50)] == [19, 20, 20, 21, 23]
    assert solution.steps_of(1).tolist() == [solution.step_of(1, step) for step in range(51)]


@pytest.mark.parametrize(
    ("keys", "verdict", "words"),
    [
        ({"learning_rate": 0.1, "later": [{"step": 20, "learning_rate": 0.6}]}, "diverged", "η = 0.6 is above"),
        ({"learning_rate": 0.6, "later": [{"step": 20, "learning_rate": 0.1}]}, "converged", "Converged"),
        ({"learning_rate": 0.6, "later": [{"step": 40, "learning_rate": 1e-5}]}, "unfinished", "blew up before"),
        ({"learning_rate": 0.1, "later": [{"step": 5, "learning_rate": 1e-6}]}, "unfinished", "η is small"),
        ({"learning_rate": 0.1, "later": [{"step": 50, "batch_size": 2}]}, "unfinished", "mini-batch noise"),
        ({"learning_rate": 9.0, "later": [{"step": 900, "learning_rate": 0.1}]}, "diverged", "η = 9 is above"),
    ],
)
def test_the_verdict_blames_the_right_stretch_and_its_cure_works(keys, verdict, words):
    solution = solved(**keys)
    assert solution.run.verdict == verdict
    assert words in solution.run.explanation
    if verdict != "converged":
        cured = gd.solve(gd.edit(solution.scene, json.loads(json.dumps(solution.cure(0))))).run
        assert cured.verdict == "converged"
        kept = solution.run.stretch.first_step
        np.testing.assert_array_equal(cured.theta[: kept + 1], solution.run.theta[: kept + 1])
        assert (f"from step {kept}" in solution.run.explanation) == bool(kept)


def test_the_limit_is_that_of_each_stretch():
    run = solved(later=[{"step": 5, "optimizer": "momentum"}]).run
    assert run.rate_limit == pytest.approx(1.9 * run.during(4).rate_limit)


def test_trials_of_the_rate_keep_the_path_so_far():
    solution = solved(learning_rate=0.001, max_steps=400, later=[{"step": 100}])
    plan = solution.scene.run
    sweep = sweep_rates(solution.objective, without_rate(plan), unwatched)
    best = ending_with(plan, learning_rate=float(sweep.rates[sweep.best]))
    assert best.learning_rate == 0.001
    assert 100 < gd.solve(replace(solution.scene, runs=(best,))).run.converged_at == sweep.steps[sweep.best]
    assert 0.2 < suitable_rate(solution.objective, plan, unwatched) < 0.46


def test_names_captions_and_the_csv_tell_the_change():
    branch = gd.Run(learning_rate=0.1, later=[gd.Change(2, learning_rate=0.01)], max_steps=4)
    solution = gd.solve(gd.Scene(runs=(replace(branch, later=()), branch, replace(branch, name="Mine"))))
    assert solution.names == ("η = 0.1", "η = 0.1 → η = 0.01 at step 2", "Mine")
    assert "Mine: From step 2: η = 0.01" in caption(solution).replace("\xa0", " ")
    header, *rows = step_rows(solution)
    mine = [dict(zip(header, row, strict=True)) for row in rows[-5:]]
    assert [(row["rate"], row["change"]) for row in mine[1:4]] == [(0.1, ""), (0.01, "η = 0.01"), (0.01, "")]


@pytest.mark.parametrize(
    ("later", "key"),
    [
        ([{"step": 5}, {"step": 5}], "runs[0].later[1].step"),
        ([{"learning_rate": 0.1}], "runs[0].later[0].step"),
        ([{"step": 5, "beta": 0.5}], "runs[0].later[0].beta"),
        ([{"step": 5, "scaling": "whiten"}], "runs[0].later[0].scaling"),
        ([{"step": 5, "learning_rate": -1}], "runs[0].later[0].learning_rate"),
    ],
)
def test_a_bad_change_is_refused_by_name(later, key):
    with pytest.raises(gd.InputError) as refusal:
        solved(later=later)
    assert refusal.value.key == key


def test_changes_are_saved_and_follow_edits(tmp_path):
    scene = solved(optimizer="momentum", later=[{"step": 5, "beta": 0.5, "batch_size": 3}]).scene
    gd.save(scene, tmp_path / "branch.toml")
    assert gd.load(tmp_path / "branch.toml") == scene
    assert gd.edit(scene, {"run.optimizer": "adam"}).run.later == (gd.Change(5, batch_size=3),)
    assert gd.edit(scene, {"data": gd.Landscape()}).run.later == (gd.Change(5, beta=0.5),)
