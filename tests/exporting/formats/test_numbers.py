import ast
import csv
import math
import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import gd_explorer as gd
from gd_explorer.exporting.captions import notes
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.mismatches import mismatch
from gd_explorer.scene.schema import SCALINGS

POINTS = gd.Points(x=(1.0, 2.0, 4.0), y=(3.0, 4.0, 9.0))


def test_the_table_has_every_step_with_its_gradient_rate_and_loss():
    gd.export(gd.Scene(POINTS, runs=(gd.Run(schedule="inverse-sqrt", max_steps=5000, tolerance=0),)), "a.csv")
    table = pd.read_csv("a.csv")
    assert list(table) == ["run", "step", "w", "b", "gradient_w", "gradient_b", "rate", "loss"]
    assert table.step.tolist() == list(range(5001))
    residuals = np.outer(table.w, POINTS.x) + table.b.to_numpy()[:, None] - POINTS.y
    np.testing.assert_allclose(table.loss, (residuals**2).mean(axis=1))
    np.testing.assert_allclose(table.gradient_w, 2 * (residuals * POINTS.x).mean(axis=1), atol=1e-12)
    np.testing.assert_allclose(table.rate, 0.01 / np.sqrt(table.step + 1))
    np.testing.assert_allclose(table.b[1:], (table.b - table.rate * table.gradient_b)[:-1])


def test_the_table_shows_the_gradient_that_a_scaled_mini_batch_run_followed():
    gd.export(gd.Scene(runs=(gd.Run(scaling="standardize", batch_size=25, max_steps=600),)), "a.csv")
    table = pd.read_csv("a.csv")
    np.testing.assert_allclose(table.own_w[1:], (table.own_w - table.rate * table.own_gradient_w)[:-1])
    assert table.epoch.iloc[-1] == 150


def test_the_table_keeps_names_as_text_and_numbers_finite(race):
    gd.export(gd.edit(race, {"runs": (*race.runs, gd.Run(name="梯度,\n下降", max_steps=3))}), "a.csv", steps="0,last")
    with open("a.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[0] for row in rows[::2]] == ['a<b & "c"', "'=1+1", "梯度,\n下降"]
    assert [int(row[1]) for row in rows[1::2]] == [40, gd.solve(race).runs[1].steps, 3]
    assert np.isfinite([float(cell) for row in rows for cell in row[1:]]).all()


def assert_prints_the_ends(output, scene, tolerance=1e-7):
    printed = re.findall(r"w = (\[.*\]), b = (\S+)", output)
    for (w, b), run in zip(printed, gd.solve(scene).runs, strict=True):
        expected = np.append(run.w[-1], run.b[-1])
        found = [*ast.literal_eval(w), float(b)]
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * np.abs(expected).max() + 1e-12)


def assert_script_repeats(scene, tolerance=1e-7):
    gd.export(scene, "a.py")
    with redirect_stdout(StringIO()) as output, np.errstate():
        exec(Path("a.py").read_text(encoding="utf-8"), {})
    assert_prints_the_ends(output.getvalue(), scene, tolerance)


@pytest.mark.parametrize("rules", [list(OPTIMIZERS)[::2], list(OPTIMIZERS)[1::2]])
def test_the_script_runs_on_its_own_for_every_optimizer(rules):
    names = [f"\"\"\"\n{name} \\ {{0}} '''" for name in rules]
    runs = tuple(gd.Run(name, rule, 0.05, max_steps=60) for name, rule in zip(names, rules, strict=True))
    gd.export(scene := gd.Scene(runs=runs), "a.py")
    ran = subprocess.run([sys.executable, "-I", "a.py"], capture_output=True, text=True, check=True)
    assert_prints_the_ends(ran.stdout, scene)
    assert all(f"{name}: w" in ran.stdout for name in names)
    assert not ran.stderr
    assert set(re.findall(r"^(?:from|import) (\w+)", Path("a.py").read_text(), re.MULTILINE)) == {"types", "numpy"}


def test_the_default_script_is_short():
    assert_script_repeats(gd.Scene())
    assert len(Path("a.py").read_text().splitlines()) < 70


@pytest.mark.parametrize("name", LANDSCAPES)
def test_the_script_repeats_landscapes(name):
    rate = LANDSCAPES[name].rate
    runs = (gd.Run(learning_rate=rate, max_steps=80), gd.Run(optimizer="adam", max_steps=80), gd.Run(learning_rate=9.0))
    assert_script_repeats(gd.Scene(gd.Landscape(name), runs=runs))


def test_the_script_repeats_a_run_that_overflows(race):
    assert_script_repeats(race)


def test_the_script_carries_a_table_with_its_split():
    Path("t.csv").write_text('year,"a\'b",y\n' + "".join(f"{1990 + i},{i * i % 7},{i % 5 + i}\n" for i in range(30)))
    assert_script_repeats(gd.edit(gd.load("t.csv", x=["year", "a'b"], y="y"), {"data.test_fraction": 0.2}))


YEARS = np.arange(1990.0, 2021.0)
PRICES = 300 + 60 * np.sin(YEARS / 4) + (YEARS * 7) % 11


def on_years(**model):
    points = gd.Points(tuple(YEARS.tolist()), tuple(PRICES.tolist()))
    return gd.Scene(points, gd.Model(degree=6, **model), (gd.Run(learning_rate=0.1, scaling="whiten"),))


def drawn_curve(scene):
    solution = gd.solve(scene)
    return solution.regression.predict(solution.run.fit(-1), YEARS[:, None])


@pytest.mark.parametrize("model", [{}, {"l2": 1e-3}, {"fixed_b": 5.0}, {"fixed_b": -2.0, "l2": 1.0}])
def test_the_script_prints_a_polynomial_on_years_so_that_it_evaluates(model):
    gd.export(on_years(**model), "a.py")
    with redirect_stdout(StringIO()) as output, np.errstate():
        exec(Path("a.py").read_text(encoding="utf-8"), {})
    variable, w, b = re.search(r"u = (.*), w = (\[.*\]), b = (\S+)", output.getvalue()).groups()
    curve = np.polyval([*ast.literal_eval(w)[::-1], float(b)], eval(variable, {"x": YEARS}))
    np.testing.assert_allclose(curve, drawn_curve(on_years(**model)), rtol=1e-8)


def test_the_table_has_a_polynomial_on_years_so_that_it_evaluates():
    gd.export(on_years(), "a.csv")
    last = pd.read_csv("a.csv").iloc[-1]
    u = (YEARS - last.center) / last.scale
    curve = last.centered_b + sum(last[f"centered_w{power}"] * u**power for power in range(1, 7))
    np.testing.assert_allclose(curve, np.polynomial.Polynomial.fit(YEARS, PRICES, 6)(YEARS), rtol=1e-5)


def test_the_notes_have_a_polynomial_on_years_so_that_it_evaluates():
    text = notes(gd.solve(on_years()), 10_000).replace("−", "-")
    *w, b = map(float, re.findall(r"c. = ([-\d.]+)", text)[:7])
    curve = np.polyval([*w[::-1], b], eval(re.search(r"u = (.*)", text)[1], {"x": YEARS}))
    np.testing.assert_allclose(curve, np.polynomial.Polynomial.fit(YEARS, PRICES, 6)(YEARS), rtol=1e-5)


DATA = [
    gd.Generated(n=17, x_range=(-1.0, 1.5), b=-2.0, n_test=5),
    gd.Generated(truth="sine", n=9, spacing="even"),
    gd.Generated(truth="polynomial", w=(1.0, -2.0, 0.5), n=11, scales=(0.5,)),
    gd.Generated(w=(1.0, -2.0, 3.0), n=13, scales=(1.0, 2.0, 0.5), correlation=0.6),
    gd.Points(x=((1.0, 2.0), (0.0, 2.0), (-1.0, 2.0), (0.5, 2.0)), y=(1.0, 0.0, 2.0, 5.0)),
    gd.Classes(n=19),
    gd.Points(x=(1.0, 2.0, 2.5, -1.0, 0.5), y=("no", "it's\n'''", "no", "no", "it's\n'''")),
]


@st.composite
def scenes(draw):
    data = draw(st.sampled_from(DATA))
    features = {DATA[3]: 3, DATA[4]: 2, DATA[5]: 2}.get(data, 1)
    degree = draw(st.integers(0, 3 if features == 1 else 2))
    weights = math.comb(features + degree, degree) - 1
    model = gd.Model(
        degree,
        draw(st.sampled_from([name for name in LOSSES if data in DATA[5:] or not LOSSES[name].classifies])),
        draw(st.sampled_from([0.0, 0.3])),
        draw(st.sampled_from(["weights", "standardized-weights"])),
        draw(st.sampled_from([None, None, 0.0, -1.5])) if degree else None,
        l1=draw(st.sampled_from([0.0, 0.0, 0.4, 90.0])),
    )
    run = st.builds(
        gd.Run,
        optimizer=st.sampled_from(list(OPTIMIZERS)),
        learning_rate=st.just(0.002),
        intercept_rate_factor=st.sampled_from([1.0, 3.0]),
        schedule=st.sampled_from(list(SCHEDULES)),
        warmup=st.sampled_from([0, 4]),
        batch_size=st.sampled_from([0, 3, 50]),
        seed=st.integers(0, 9),
        scaling=st.sampled_from(list(SCALINGS)),
        start=st.just(gd.Start(tuple(0.3 * (index + 1) for index in range(weights)), -0.7)),
        max_steps=st.integers(0, 25),
    )
    run = run.filter(lambda each: not mismatch(model, each, weights))
    return gd.Scene(data, model, tuple(draw(st.lists(run, min_size=1, max_size=3))))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(scenes())
def test_the_script_repeats_any_scene(scene):
    assert_script_repeats(scene)


def test_the_table_and_the_notes_of_classes_have_their_accuracy():
    scene = gd.Scene(gd.Classes(n_test=40), gd.Model(loss="logistic"), (gd.Run(learning_rate=0.5, max_steps=30),))
    gd.export(scene, "a.csv")
    table = pd.read_csv("a.csv")
    solution = gd.solve(scene)
    rows = solution.regression.dataset
    for column, x, y in (("accuracy", rows.x, rows.y), ("test_accuracy", rows.test_x, rows.test_y)):
        z = table[["w1", "w2"]].to_numpy() @ x.T + table[["b"]].to_numpy()
        np.testing.assert_allclose(table[column][1:], ((z > 0) == y).mean(axis=1)[1:])
    assert f"is {table.accuracy[30]:.1%}, and {table.test_accuracy[30]:.1%} on the test" in notes(solution, 30)
