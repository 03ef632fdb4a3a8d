"""What is found of typed formulas, and how runs on them are judged, against answers worked by hand."""

import json

import numpy as np
import pytest
from by_hand import check_arithmetic

import gd_explorer as gd
from gd_explorer.analysis.broken_curve import broken_curve
from gd_explorer.cli import main
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.scene.presets import PRESETS


def typed(text, **run):
    changes = {f"run.{key}": value for key, value in run.items()}
    if "start" in run:
        changes["run.start"] = gd.Start(run["start"])
    return gd.solve(gd.edit(gd.Scene(), {"data.formula": text, **changes}))


@pytest.mark.parametrize(
    ("text", "point", "loss"),
    [
        ("(x - 12345.678)^2 - 7", [12345.678], -7),
        ("x ln x + y ln y", [1 / np.e] * 2, -2 / np.e),
        ("x^x", [1 / np.e], np.exp(-1 / np.e)),
        ("|x - pi| + 2|y + 1|", [np.pi, -1], 0),
        ("-exp(-x^2 - (y - 1)^2)", [0, 1], -1),
        ("x^2 exp(-x^2)", [0], 0),
        ("x^2 + 2xy + y^2", [0, 0], 0),
        ("1e-9(x - 1)^4", [1], 0),
        ("sin(1/x)", [-2 / np.pi], -1),
        ("sqrt x", [0], 0),
        ("max(0, x)", [0], 0),
        ("20 + x² + y² - 10cos(2πx) - 10cos(2πy)", [0, 0], 0),
    ],
)
def test_the_lowest_point_is_found(text, point, loss):
    optimum = typed(text).summary()["optimum"]
    assert optimum["found"]
    assert optimum["w"] == pytest.approx(point, rel=1e-8, abs=1e-8)
    assert optimum["loss"] == pytest.approx(loss, abs=1e-8)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_built_in_formula_typed_anew_has_the_same_minima(name):
    known = LANDSCAPES[name]
    found = typed(known.text).objective.formula.minima
    assert np.array(sorted(np.round(found, 7).tolist())) == pytest.approx(np.array(sorted(known.minima)), abs=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_the_minima_of_polynomials_are_among_the_roots_of_their_slopes(seed):
    polynomial = np.polynomial.Polynomial([*np.random.RandomState(seed).uniform(-6, 6, 6).round(2), 1])
    roots = polynomial.deriv().roots()
    roots = roots[np.abs(roots.imag) < 1e-9].real
    text = " + ".join(f"{coefficient}x^{power}" for power, coefficient in enumerate(polynomial.coef))
    assert typed(text).objective.optimum == pytest.approx([roots[polynomial(roots).argmin()]], rel=1e-9)


@pytest.mark.parametrize(
    "text",
    ["x", "x^3 - 3x", "1/x", "1/x^2", "ln|x - pi|", "tan x", "e^x", "tanh x", "exp(-x^2)", "1 + 1/(1 + x^2)",
     "log(1 + exp(-x))", "x sin x", "x^2 - y^2", "|x| + exp(-y)", "log(x^2 + y^2)", "x^2 - 1e-6x^3"],
)  # fmt: skip
def test_some_have_no_lowest_point(text):
    summary = typed(text).summary()
    assert summary["optimum"] is None
    assert summary["runs"][0]["verdict"] in ("no-minimum", "local-minimum")


@pytest.mark.parametrize(
    ("text", "start", "rate", "verdict", "words"),
    [
        ("x^2 - 5", (1.0,), 0.1, "converged", "lowest minimum found"),
        ("x^4 - 3x^2 + x", (2.0,), 0.01, "local-minimum", "above the lowest found"),
        ("x^3 - 3x", (2.0,), 0.05, "local-minimum", "no bottom"),
        ("x^3 - 3x", (-2.0,), 0.05, "no-minimum", "overflowed"),
        ("x^2 - y^2", (1.0, 0.0), 0.1, "saddle", "saddle"),
        ("x^2 + exp(-y)", (1.0, 0.0), 5.0, "diverged", "overflowed"),
        ("x - ln x", (3.0,), 5.0, "undefined", "lands where"),
        ("max(ln x, -5)", (1.0,), 2.0, "undefined", "lands where"),
        ("sqrt(x^2) + x/2", (1.5,), 1.0, "undefined", "no gradient"),
        ("|x|", (1.0,), 0.3, "unfinished", "kink"),
        ("|x|", (2.2,), 0.05, "unfinished", ""),
        ("-exp(-x^2)", (9.0,), 0.1, "stalled", "flat ground"),
    ],
)
def test_verdicts_and_their_cures(text, start, rate, verdict, words):
    solution = typed(text, start=start, learning_rate=rate)
    assert solution.run.verdict == verdict
    assert words in solution.run.explanation
    if cure := solution.cure(0):
        assert gd.solve(gd.edit(solution.scene, cure)).run.verdict == "converged"


def test_a_kink_sets_no_limit_and_so_invites_no_absurd_rate():
    solution = typed("|x| + |y|", optimizer="newton")
    assert solution.summary()["runs"][0]["stable_below"] is None
    assert solution.cure(0).get("run.learning_rate", 0) < 10


def test_a_ray_with_no_bottom_is_not_called_undefined():
    assert typed("x^2 - y^2", optimizer="line-search").run.verdict == "no-minimum"


def test_a_loss_far_below_its_frame_is_exact_and_the_run_goes_on():
    run = typed("3x", start=(0.0,), learning_rate=1.0, max_steps=1000, tolerance=0.0).run
    assert run.loss == pytest.approx(-9.0 * np.arange(1001))


def test_what_cannot_be_solved_is_refused():
    with pytest.raises(gd.InputError, match="undefined at this start"):
        typed("ln x", start=(-1.0,))
    with pytest.raises(gd.InputError, match="everywhere"):
        typed("sqrt(-1 - x^2)")
    with pytest.raises(gd.InputError, match="not both"):
        gd.solve(gd.Scene(gd.Landscape("beale", "x^2")))


def test_what_the_user_chose_outlives_an_edit_and_the_rest_follows():
    example = PRESETS["Your own formula"]
    assert example.run.learning_rate == gd.solve(example).objective.formula.rate
    steeper = {"data.formula": "x^2 + 1000y^2"}
    assert gd.solve(gd.edit(example, steeper)).run.verdict == "converged"
    chosen = gd.edit(example, {"run.learning_rate": 0.07, "run.start": gd.Start((1.0, 1.0))})
    assert gd.edit(chosen, steeper).run == chosen.run
    assert gd.edit(chosen, {"data.formula": "w^2"}).run.start == gd.Start()
    assert gd.edit(chosen, {"data.name": "beale"}).data == gd.Landscape("beale")


@pytest.mark.parametrize(
    ("text", "letters"), [("x^2 + y^2", ("x", "y")), ("w_1^2 + w_2^2", ("θ₁", "θ₂")), ("w^2 + b^2", ("θ₁", "θ₀"))]
)
def test_only_weights_follow_the_notation(text, letters):
    assert typed(text).objective.symbols("theta") == letters


@pytest.mark.parametrize("optimizer", ["gd", "adam", "newton"])
def test_the_script_and_the_worked_step_agree_with_the_run(optimizer, capsys):
    text = "f(x, y) = 0.1x² + |y − 3|³ + tanh 2xy + max(x, e) + sigmoid(y)"
    solution = typed(text, optimizer=optimizer, max_steps=5, tolerance=0.0)
    script = script_of(solution)
    assert "x²" not in script
    exec(script, {"__name__": "__main__"})
    printed = json.loads(capsys.readouterr().out.partition("w = ")[2].partition(", b")[0])
    assert printed == pytest.approx(solution.run.w[-1], rel=1e-10)
    check_arithmetic(solution, 1)


def test_it_is_saved_as_typed(tmp_path):
    scene = typed(r"\frac{1}{2}x² − 3·x").scene
    gd.save(scene, tmp_path / "own.toml")
    assert gd.load(tmp_path / "own.toml") == scene


def test_the_command_line(capsys):
    assert main(["run", "--formula", "(x - 2)^2 - 1", "--learning-rate", "0.25"]) == 0
    assert "Lowest minimum found\n  x = 2   loss = -1" in capsys.readouterr().out
    assert main(["run", "--formula", "x^2 + 1/2x"]) == 2
    assert "character 8 of the formula: x^2 + 1▸/2x" in capsys.readouterr().err


def test_a_curve_breaks_at_its_poles_and_gaps_and_nowhere_else():
    x = np.linspace(-3, 3, 200)
    curve = broken_curve(lambda x: np.tan(x) + np.sqrt(x + 2), x, 10)
    assert curve.poles == pytest.approx([-np.pi / 2, np.pi / 2], abs=1e-6)
    assert curve.gaps == pytest.approx(np.array([[-3, -2]]), abs=1e-6)
    assert not np.isnan(broken_curve(lambda x: np.tanh(500 * x), x, 2).y).any()


def test_the_frame_closes_in_on_a_few_of_many_minima():
    box = np.array(typed("sin(99x) sin(99y)").objective.formula.box)
    assert 1 < np.ptp(box[0]) / (2 * np.pi / 99) < 6
