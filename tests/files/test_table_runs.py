"""A table converges as it opens, whatever model it is given."""

import json

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.cli import main

LOSSES = ["mse", "sse", "half-mse", "huber"]


def awkward_table(random, path):
    rows = random.choice([5, 30, 200])
    columns = [
        1990.0 + np.arange(rows),
        random.uniform(500, 4000, rows),
        1e-4 * random.normal(size=rows),
        np.exp(2 * random.normal(size=rows)),
    ]
    x = np.column_stack([columns[index] for index in random.choice(4, random.choice([1, 1, 3]))])
    y = (x - x.mean(axis=0)) / x.std(axis=0) @ random.normal(size=x.shape[1])
    y += random.choice([0.01, 1]) * random.standard_t(2, rows) + random.choice([0, 5, 1000])
    y *= 10.0 ** random.randint(-3, 7)
    names = [f"x{index}" for index in range(x.shape[1])]
    np.savetxt(path, np.column_stack([x, y]), delimiter=",", header=",".join([*names, "y"]), comments="")
    return gd.load(path, x=names, y="y")


def any_model(random, scene, loss):
    return {
        "model.loss": loss,
        "model.l2": float(random.choice([0, 0, 1e-7, 1e-3, 1, 1e3, 1e9])),
        "model.penalize": str(random.choice(["weights", "standardized-weights"])),
        "model.degree": int(random.choice([1, 1, 2, 6, 15])) if len(scene.data.x) == 1 else 1,
        "model.fixed_b": [None, None, 0.0, 7.0][random.randint(4)],
    }


@pytest.mark.parametrize("loss", LOSSES)
def test_any_table_converges_with_any_model(loss, tmp_path):
    for seed in range(40):
        random = np.random.RandomState(seed)
        scene = awkward_table(random, tmp_path / f"{seed}.csv")
        changes = any_model(random, scene, loss)
        solution = gd.solve(gd.edit(scene, changes))
        assert (solution.scene.run.optimizer, solution.scene.run.schedule) == ("gd", "constant")
        if loss == "huber" and solution.run.verdict != "converged":  # residuals far beyond δ defeat plain descent
            assert solution.cure(0), (seed, changes)
            solution = gd.solve(gd.edit(solution.scene, solution.cure(0)))
        assert solution.run.verdict == "converged", (seed, changes)


@pytest.mark.parametrize(
    "changes", [{"model.loss": "mae"}, {"model.l1": 0.05}, {"model.l1": 0.05, "run.optimizer": "proximal"}]
)
def test_a_table_converges_to_a_corner(changes, tmp_path):
    for seed in range(25):
        scene = awkward_table(np.random.RandomState(seed), tmp_path / f"{seed}.csv")
        solution = gd.solve(gd.edit(scene, changes | {"model.penalize": "standardized-weights"}))
        assert solution.run.verdict == "converged", seed


@pytest.fixture
def prices(tmp_path):
    random = np.random.RandomState(0)
    area = random.uniform(0.05, 0.3, 80)
    price = 2e6 * area + 5e4 + 3e4 * random.normal(size=80)
    path = tmp_path / "prices.csv"
    np.savetxt(path, np.column_stack([area, price]), delimiter=",", header="area,price", comments="")
    return str(path)


@pytest.mark.parametrize(
    "options", ["--l2 1", "--loss huber --delta 1e4", "--loss sse", "--fixed-b 0", "--loss huber --l2 1"]
)
def test_prices_converge_from_the_command_line(options, prices, capsys):
    main(["run", prices, "--json", *options.split()])
    summary = json.loads(capsys.readouterr().out)
    assert summary["runs"][0]["verdict"] == "converged"
    assert summary["runs"][0]["loss"] == pytest.approx(summary["optimum"]["loss"], rel=1e-8)


def test_another_loss_never_brings_another_optimizer_but_the_cure_may(prices):
    scene = gd.edit(gd.load(prices), {"model.loss": "huber"})
    solution = gd.solve(scene)
    assert (scene.run.optimizer, scene.run.schedule, solution.run.verdict) == ("gd", "constant", "unfinished")
    assert gd.solve(gd.edit(scene, solution.cure(0))).run.verdict == "converged"


def table_in(folder, x, y):
    np.savetxt(folder / "table.csv", np.column_stack([x, y]), delimiter=",", header="x,y", comments="")
    return str(folder / "table.csv")


@pytest.fixture
def hours(tmp_path):
    random = np.random.RandomState(1)
    x = random.uniform(0, 5, 40)
    return table_in(tmp_path, x, 8 * x + 40 + random.normal(size=40))


def test_a_table_opens_in_its_own_units_only_where_plain_descent_does_well(tmp_path):
    scalings = set()
    for seed in range(30):
        random = np.random.RandomState(seed)
        x = 10 ** random.uniform(-2, 2) * (random.normal(size=25) + random.choice([0, 1, 30]))
        y = 10 ** random.uniform(-3, 6) * (x / x.std() + random.normal(size=25))
        run = gd.solve(gd.load(table_in(tmp_path, x, y))).run
        design = np.column_stack([x, np.ones(25)])
        condition = np.linalg.cond(design.T @ design)
        assert run.theta[-1] == pytest.approx(np.polyfit(x, y, 1), rel=1e-5)
        assert run.steps <= 2000
        assert run.spec.scaling == "none" or condition > 50
        assert run.spec.scaling != "none" or condition < 1000
        scalings.add(run.spec.scaling)
    assert scalings == {"none", "standardize"}


@pytest.mark.parametrize(
    ("options", "scaling"),
    [
        ("", "none"),
        ("--loss sse", "none"),
        ("--l2 1", "none"),
        ("--degree 7", "whiten"),
        ("--test-fraction 0.5", "standardize"),
        ("--learning-rate 0.5", "standardize"),
        ("--optimizer nesterov", "standardize"),
        ("--optimizer newton", "standardize"),
        ("--scaling min-max", "min-max"),
    ],
)
def test_a_table_in_its_own_units_converges_under_overrides(options, scaling, hours, capsys):
    main(["run", hours, "--json", *options.split()])
    run = json.loads(capsys.readouterr().out)["runs"][0]
    assert (run["verdict"], run["scaling"]) == ("converged", scaling)


def test_an_edit_of_the_run_leaves_a_table_in_its_own_units(hours):
    opened = gd.load(hours)
    assert gd.edit(opened, {"run.optimizer": "momentum"}).run == gd.Run("", "momentum", opened.run.learning_rate)
    assert gd.edit(opened, {"run.optimizer": "newton"}).run == gd.Run(optimizer="newton", learning_rate=1.0)
    assert gd.edit(opened, {"run.learning_rate": 0.01}).run == gd.Run()


def test_newton_takes_one_step(prices):
    run = gd.solve(gd.edit(gd.load(prices), {"run.optimizer": "newton", "model.degree": 4, "model.l2": 1e-3})).run
    assert (run.verdict, run.steps) == ("converged", 1)


def test_the_run_follows_one_edit_after_another_and_back(prices):
    opened = scene = gd.load(prices)
    for changes in ({"model.loss": "huber", "model.delta": 1e4}, {"model.l2": 5.0}, {"model.loss": "sse"}):
        scene = gd.edit(scene, changes)
        assert gd.solve(scene).run.verdict == "converged"
    assert gd.edit(scene, {"model.loss": "mse", "model.l2": 0.0}) == opened


def test_what_the_user_chose_stays(prices):
    opened = gd.load(prices)
    assert gd.edit(opened, {"model.l2": 1.0, "run.scaling": "standardize"}).run == opened.run
    assert gd.edit(opened, {"model.loss": "huber", "run.learning_rate": 0.5}).run.optimizer == "gd"
    tuned = gd.edit(opened, {"run.learning_rate": 0.3})
    assert gd.edit(tuned, {"model.loss": "sse"}).run == tuned.run
