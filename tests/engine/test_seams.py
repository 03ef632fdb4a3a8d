"""What the engine has never heard of: rules, a loss and a landscape made here, and paths that it did not walk."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest
import textbook
from by_hand import check_arithmetic
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from numpy import sign

import gd_explorer as gd
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.engine.solving import solve
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.rules.landscapes import LANDSCAPES, LossFormula
from gd_explorer.rules.losses import LOSSES, Loss
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.settings import FRACTION, Setting
from gd_explorer.rules.update_rule import Optimizer
from gd_explorer.teaching.worked_step.copying import worked_text

X, Y = textbook.line_data(100)
DESIGN = np.column_stack([X, np.ones(100)])


def gradient_at(theta):
    return 2 * DESIGN.T @ (DESIGN @ theta - Y) / 100


def printed_by_script(solution, capsys):
    with np.errstate():
        exec(script_of(solution), {})
    w, b = re.search(r"w = (\[.*\]), b = (\S+)", capsys.readouterr().out).groups()
    return [*ast.literal_eval(w), float(b)]


@pytest.fixture
def offer(monkeypatch, tmp_path):
    """Add a rule for one test, and keep its machine code out of the package's cache."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    return lambda rule, **details: monkeypatch.setitem(OPTIMIZERS, rule.__name__, Optimizer("New", rule, **details))


def lion(g, memory, s):
    c = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.m = s.beta2 * memory.m + (1 - s.beta2) * g
    return 1.0, sign(c)


def test_a_new_rule_for_one_parameter_is_run_worked_and_exported(offer, capsys):
    offer(lion, settings=(Setting("beta1", 0.9, FRACTION), Setting("beta2", 0.99, FRACTION)), memory=("m",))
    solution = solve(gd.Scene(runs=(gd.Run(optimizer="lion", learning_rate=0.1, max_steps=300),)))
    theta, m = np.zeros(2), np.zeros(2)
    for _step in range(300):
        g = gradient_at(theta)
        theta = theta - 0.1 * np.sign(0.9 * m + 0.1 * g)
        m = 0.99 * m + 0.01 * g
    assert solution.run.theta[-1] == pytest.approx(theta)
    assert printed_by_script(solution, capsys) == pytest.approx(theta)
    for step in (0, 1, 280):
        check_arithmetic(solution, step)
    assert "c(w) = 0.9 · (−0.15953679) + (1 − 0.9) · (−15." in worked_text(solution, 1)


def polyak(theta, g, objective, memory, s):
    memory.v[:] = memory.v + g**2
    f = objective.loss(theta)
    return f / (f + 1), (g + 0.01 * theta) / np.sqrt(memory.v)


def test_a_new_rule_sees_the_point_and_the_objective(offer, capsys):
    offer(polyak, memory=("v",), adaptive=True)
    solution = solve(gd.Scene(runs=(gd.Run(optimizer="polyak", learning_rate=0.5, max_steps=40),)))
    theta, v = np.zeros(2), np.zeros(2)
    for _step in range(40):
        g = gradient_at(theta)
        v += g * g
        loss = np.mean((DESIGN @ theta - Y) ** 2)
        theta = theta - 0.5 * loss / (loss + 1) * (g + 0.01 * theta) / np.sqrt(v)
    assert solution.run.theta[-1] == pytest.approx(theta)
    assert printed_by_script(solution, capsys) == pytest.approx(theta)
    check_arithmetic(solution, 7)
    assert "f = 53.160405" in worked_text(solution, 0)


def test_a_new_loss_is_one_formula(monkeypatch, capsys):
    from sklearn.linear_model import LogisticRegression

    monkeypatch.setitem(LOSSES, "cross-entropy", Loss("Cross-entropy", "log(1 + exp(y_hat)) - y * y_hat"))
    labels = (Y > 7).astype(float)
    points = gd.Points(tuple(X.tolist()), tuple(labels.tolist()))
    run = gd.Run(optimizer="newton", learning_rate=1.0)
    solution = solve(gd.Scene(points, gd.Model(loss="cross-entropy", l2=0.005), (run,)))
    theirs = LogisticRegression(C=1.0, solver="newton-cholesky", tol=1e-14).fit(X[:, None], labels)
    expected = [theirs.coef_[0, 0], theirs.intercept_[0]]
    assert solution.objective.optimum == pytest.approx(expected, rel=1e-8)
    assert solution.run.verdict == "converged"
    assert printed_by_script(solution, capsys) == pytest.approx(expected, rel=1e-4)
    check_arithmetic(solution, 1)


def test_an_objective_may_have_no_minimum(monkeypatch):
    slope = LossFormula("Slope", "exp(-w1)", box=((-1.0, 5.0),), minima=(), start=(0.0,), rate=1.0, floor=0.0)
    monkeypatch.setitem(LANDSCAPES, "slope", slope)
    summary = solve(gd.Scene(gd.Landscape("slope"), runs=(gd.Run(learning_rate=1.0, max_steps=2),))).summary()
    assert summary["optimum"] is None
    assert summary["runs"][0]["verdict"] == "no-minimum"
    assert summary["runs"][0]["w"] == pytest.approx([1 + np.exp(-1)])


@given(st.sampled_from([1, 20, 256, 300]), st.sampled_from(["momentum", "nesterov"]), st.sampled_from([0, 7]))
def test_settings_may_change_on_the_way(step, second, batch_size):
    objective = solve(gd.Scene()).objective
    first = gd.Run(optimizer="momentum", schedule="inverse-sqrt", batch_size=batch_size, max_steps=600, tolerance=0.0)
    run = descend(objective, replace(first, later=(gd.Change(step, optimizer=second, learning_rate=0.002),)))
    theta, m = np.zeros(2), np.zeros(2)
    for t in range(600):
        rows = run.during(t).batches.at(t) if batch_size else slice(None)
        g = 2 * DESIGN[rows].T @ (DESIGN[rows] @ theta - Y[rows]) / len(Y[rows])
        is_nesterov = t >= step and second == "nesterov"
        m = g if is_nesterov and t == step else 0.9 * m + g  # another optimizer begins with no memory
        rate = (0.01 if t < step else 0.002) / np.sqrt(t + 1)
        theta = theta - rate * (g + 0.9 * m if is_nesterov else m)
        assert run.rates(t, 1)[0] == pytest.approx(rate)
    assert run.z[-1] == pytest.approx(theta)
    for begin in (0, step - 1, step, step + 1, 511, 560):
        np.testing.assert_array_equal(run.updates(begin, 40).after, run.z[begin + 1 : begin + 41])


def test_given_points_are_a_run_like_any_other():
    from gd_explorer.exporting.formats.steps_csv import step_rows

    walked = solve(gd.Scene(runs=(gd.Run(learning_rate=0.1),)))
    given = SolvedRun.of(descend(walked.objective, gd.Run(path=walked.run.theta)))
    assert given.loss == pytest.approx(walked.run.loss)
    assert given.verdict == "converged"
    assert given.updates(3).gradient == pytest.approx(walked.run.updates(3).gradient)
    header, first, *_others = step_rows(Solution(walked.scene, walked.objective, (given,)))
    assert dict(zip(header, first, strict=True))["rate"] == ""


def test_no_other_file_names_the_new_loss_or_rule():
    sources = {path.name: path.read_text(encoding="utf-8") for path in Path(gd.__file__).parent.rglob("*.py")}
    assert [name for name, text in sources.items() if "huber" in text.lower()] == ["losses.py"]
    naming = {name for name, text in sources.items() if re.search(r"""["']newton["']|def newton\(""", text)}
    assert naming == {"optimizers.py", "presets.py"}  # an example uses it


def test_a_path_that_starts_where_a_formula_is_undefined_is_told_so():
    scene = gd.Scene(gd.Landscape(formula="sqrt(x)"), runs=(gd.Run(path=[[-1.0], [1.0]]),))
    with pytest.raises(gd.InputError, match="undefined"):
        gd.solve(scene)
