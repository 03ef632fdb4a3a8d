import re

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.engine.reported import ReportedParameters

XS = {
    "years": np.arange(1990.0, 2021.0),
    "timestamps": 1.7e9 + 3600 * np.arange(31.0),
    "tiny and negative": -1e-3 + 1e-7 * np.arange(31.0),
    "around zero": np.linspace(-1, 1, 31),
}
Y = 300 + 60 * np.sin(np.arange(31) / 4) + np.random.RandomState(0).normal(size=31)


def solution_on(x, **model):
    points = gd.Points(tuple(x.tolist()), tuple(Y[: len(x)].tolist()))
    return gd.solve(gd.Scene(points, gd.Model(**model), (gd.Run(learning_rate=0.1, scaling="whiten"),)))


def evaluated(summary, x):
    return np.polyval([*summary["w"][::-1], summary["b"]], (x - summary["center"]) / summary["scale"])


@pytest.mark.parametrize("name", XS)
@pytest.mark.parametrize("degree", [2, 6, 10])
def test_the_centered_form_is_numpys_fit(name, degree):
    x = XS[name]
    summary = solution_on(x, degree=degree).summary()
    expected = np.polynomial.Polynomial.fit(x, Y, degree)(x)
    assert evaluated(summary["optimum"]["centered"], x) == pytest.approx(expected, rel=1e-9)
    assert evaluated(summary["runs"][0]["centered"], x) == pytest.approx(expected, rel=1e-5)


def test_the_command_prints_a_polynomial_on_years_so_that_it_evaluates(tmp_path, capsys):
    x = XS["years"]
    np.savetxt(tmp_path / "t.csv", np.column_stack([x, Y]), delimiter=",", header="year,y", comments="")
    main(["run", str(tmp_path / "t.csv"), "--x", "year", "--y", "y", "--degree", "6"])
    said = capsys.readouterr().out
    assert "u = (x − 2005) / 15" in said and "w = " not in said
    w, b = re.search(r"\[(.*)\] +c₀ = (\S+)", said).groups()
    printed = {"w": [float(text) for text in w.split(",")], "b": float(b), "center": 2005, "scale": 15}
    assert evaluated(printed, x) == pytest.approx(np.polynomial.Polynomial.fit(x, Y, 6)(x), rel=1e-7)


@pytest.mark.parametrize("rows", [1, 3, 31])
@pytest.mark.parametrize("model", [{"l2": 0.5}, {"fixed_b": 4.0}, {"loss": "huber"}])
def test_it_is_the_polynomial_of_the_plain_weights(rows, model):
    solution = solution_on(XS["around zero"][:rows] + 0.5, degree=4, **model)
    run = solution.run
    x = np.linspace(-2, 2, 9)
    expected = np.polyval([*run.w[5][::-1], run.b[5]], x)
    assert evaluated(solution.regression.centered.summary(run.fit(5)), x) == pytest.approx(expected, rel=1e-9)


def test_only_weights_that_cancel_are_replaced():
    years = ReportedParameters(solution_on(XS["years"], degree=2))
    assert (years.symbols, years.definition) == (("c₁", "c₂", "c₀"), "u = (x − 2005) / 15")
    assert ReportedParameters(solution_on(XS["around zero"], degree=2)).symbols == ("w₁", "w₂", "b")
    assert ReportedParameters(solution_on(XS["years"], degree=1)).symbols == ("w", "b")
