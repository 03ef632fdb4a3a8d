"""Python as people write it: arrays and frames in, short lines and columns out, and pickles."""

import copy
import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gd_explorer as gd

X = [1.0, 2.0, 4.0]
Y = [3.0, 5.0, 8.0]


@pytest.mark.parametrize(
    "given",
    [
        list,
        iter,
        np.array,
        pd.Series,
        pd.DataFrame,
        lambda values: np.array(values, np.float32)[:, None],
        lambda values: [[value] for value in values],
        lambda values: tuple(np.array(values)[:, None]),
        lambda values: pd.Series(values, index=[7, 0, 3], dtype="Int64"),
    ],
)
def test_points_take_anything_like_an_array(given):
    assert gd.Points(given(X), given(Y)) == gd.Points(tuple(X), tuple(Y))


def test_points_keep_the_names_of_frames_and_series():
    frame = pd.DataFrame({"area": X, "rooms": [1, 3, 2], "price": Y, "sold": ["no", "yes", "no"]})
    points = gd.Points(frame[["area", "rooms"]], frame[["price"]])
    assert points == gd.Points(((1, 1), (2, 3), (4, 2)), tuple(Y), ("area", "rooms"), "price")
    assert gd.Points(frame.area, frame.price, ["size"], "cost").x_names == ("size",)
    summary = gd.solve(gd.Scene(gd.Points(frame.area, frame.sold), gd.Model(loss="logistic"))).summary()
    assert (summary["x"], summary["y"], summary["classes"]) == (("area",), "sold", ("no", "yes"))


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (pd.Series([1, None, 3]), Y, "x has NaN or infinity, first in row 1"),
        (pd.DataFrame({"a": X, "city": list("pqr")}), Y, r'data.x\[0\]\[1\] must be a number.*not "p"'),
        (np.array(X), np.ones((3, 2)), r"data.y\[0\] must be a number"),
        (np.ones((3, 2, 2)), Y, "data.x"),
        (np.array(X), Y[:2], "same length"),
        (np.zeros((0, 2)), [], "at least one point"),
        (None, None, "data.x"),
    ],
)
def test_bad_points_are_named(x, y, words):
    with pytest.raises(gd.InputError, match=words):
        gd.solve(gd.Scene(gd.Points(x, y)))


def test_a_whole_number_may_be_written_as_a_float():
    run = gd.Run(max_steps=1e2, later=gd.Change(step=np.float64(5), batch_size=1e1))
    scene = gd.solve(gd.Scene(gd.Generated(n=1e3), runs=run)).scene
    assert repr((scene.data.n, scene.run)) == "(1000, Run(max_steps=100, later=(Change(step=5, batch_size=10),)))"
    assert repr(gd.edit(scene, {"run.max_steps": 1e4}).run.max_steps) == "10000"
    with pytest.raises(gd.InputError, match=r"max_steps must be a whole number.*2\.5"):
        gd.solve(gd.Run(max_steps=2.5))


def test_one_entry_needs_no_list():
    run = gd.Run(learning_rate=0.1, start=gd.Start(w=2.0))
    scene = gd.Scene(runs=(gd.Run(learning_rate=0.1, start=gd.Start(w=(2.0,))),))
    assert gd.Scene(runs=run) == gd.Scene(runs=[run]) == gd.solve(run).scene == scene
    assert gd.edit(gd.Scene(), {"runs": run}) == scene
    with pytest.raises(gd.InputError, match="runs="):
        gd.solve(gd.Scene(gd.Generated(), gd.Run()))


def test_a_run_prints_one_line():
    solution = gd.solve(gd.Run(tolerance=1e-8))
    line = f"converged at step {solution.run.converged_at:,} of 1,751, w = [3.00706], b = 4.02146, loss = 1.09887"
    assert repr(solution.run) == f"<Run: {line}>"
    assert repr(solution) == f"<Solution: Gradient descent: {line}>"
    assert "diverged" in repr(gd.solve(gd.Run(learning_rate=50.0)).run)


def test_a_scene_prints_as_the_call_that_makes_it():
    scene = gd.Scene(gd.Points(X, Y), gd.Model(l2=0.5), gd.Run(optimizer="momentum", beta=0.5))
    assert eval(repr(scene), vars(gd) | {name: getattr(gd, name) for name in gd.__all__}) == scene
    assert repr(gd.Scene()) == "Scene()"


def test_a_million_rows_or_steps_print_short():
    many = np.arange(1e6)
    assert len(repr(gd.Scene(gd.Points(many, many), runs=gd.Run(path=np.ones((10**6, 2)), path_steps=many)))) < 300
    assert len(repr(gd.solve(gd.Run(max_steps=1e6, tolerance=0)))) < 150
    assert len(repr(gd.solve(gd.Scene(gd.Generated(w=np.ones(50)))))) < 200


def test_a_run_gives_its_steps_as_columns():
    solution = gd.solve(gd.Run(learning_rate=0.1, max_steps=3))
    rows = solution.regression.dataset
    table = pd.DataFrame(solution.run.columns())
    assert list(table) == ["step", "w", "b", "gradient_w", "gradient_b", "rate", "loss"]
    assert table.step.tolist() == [0, 1, 2, 3]
    for row in table.itertuples():
        error = row.w * rows.x[:, 0] + row.b - rows.y
        assert (row.loss, row.gradient_b) == pytest.approx((np.mean(error**2), 2 * error.mean()))
    given = gd.solve(gd.Run(path=[[0, 0], [1, 2]], path_steps=100)).run.columns()
    assert (given["step"].tolist(), given["b"].tolist()) == ([0, 100], [0, 2])


def test_every_public_name_has_its_own_docstring():
    for name in gd.__all__:
        docstring = getattr(gd, name).__doc__
        assert docstring and not docstring.startswith(f"{name}("), name
        assert inspect.getdoc(getattr(gd, name))
    assert gd.__version__.count(".") == 2


_BRANCHED = gd.Run(optimizer="adam", batch_size=7, max_steps=600, later=gd.Change(step=20, batch_size=9))
_SCENES = (
    gd.Scene(runs=(_BRANCHED, gd.Run(learning_rate=0.5), gd.Run(path=[[0, 0], [1, 2]], path_steps=5))),
    gd.Scene(gd.Classes(), gd.Model(loss="logistic", degree=2), gd.Run(optimizer="newton", max_steps=9)),
    gd.Scene(model=gd.Model(loss="huber", l1=0.1), runs=gd.Run(optimizer="proximal", scaling="standardize")),
    gd.Scene(model=gd.Model(degree=4, l2=0.1), runs=gd.Run(optimizer="momentum", scaling="whiten")),
    gd.Scene(gd.Landscape("rosenbrock"), runs=gd.Run(optimizer="adam", max_steps=50)),
    gd.Scene(gd.Landscape(formula="x^2 + 10y^2 + sin(3x)"), runs=gd.Run(optimizer="line-search")),
)
_FACTS = "[(s.summary(), [r.updates(r.steps // 2).after.tolist() for r in s.runs]) for s in solutions]"


def test_solutions_survive_another_process_and_the_loss_of_their_table(tmp_path):
    table = tmp_path / "houses.csv"
    table.write_text("area,price\n50,150\n60,185\n75,220\n")
    solutions = [gd.solve(scene) for scene in (*_SCENES, gd.load(table))]
    facts = eval(_FACTS, {"solutions": solutions})
    table.unlink()
    code = (
        "import pickle, sys, gd_explorer as gd; solutions = pickle.load(sys.stdin.buffer); "
        "gd.export(solutions[-1], sys.argv[1] + '/loop.py'); gd.save(solutions[-1], sys.argv[1] + '/kept.toml'); "
        f"pickle.dump({_FACTS}, sys.stdout.buffer)"
    )
    command = [sys.executable, "-c", code, tmp_path]
    answer = subprocess.run(command, input=pickle.dumps(solutions), stdout=subprocess.PIPE, check=True).stdout
    assert pickle.loads(answer) == facts
    assert "75.0 220.0" in (tmp_path / "loop.py").read_text()
    assert gd.solve(gd.load(tmp_path / "kept.toml")).regression.dataset.y.tolist() == [150, 185, 220]


def test_a_copy_or_a_lone_run_is_not_solved_again():
    solution = gd.solve(_SCENES[0])
    assert gd.solve(solution) is solution
    assert np.array_equal(copy.deepcopy(solution).run.z, solution.run.z)
    assert pickle.loads(pickle.dumps(solution.run)).explanation == solution.run.explanation
