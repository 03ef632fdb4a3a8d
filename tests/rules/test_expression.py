"""Random formulas: every form of one tree must mean the same, and its derivative must be the slope."""

import ctypes

import numpy as np
import pytest
from by_hand import calculated
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

from gd_explorer.base.formatting import number
from gd_explorer.engine.compiled.native import NativeFunction
from gd_explorer.rules.expression.derivatives import derivative
from gd_explorer.rules.expression.operations import evaluate, evaluated_cases
from gd_explorer.rules.expression.parsing import body_of, parse
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.expression.writing import as_arithmetic, as_code, as_latex

SHAPES = (
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} / (2 + sin({})))",
    "(-{} * cos({}))",
    "({}**2 - {}**3)",
    "(sqrt(1 + {}**2) * {})",
    "(log(1 + exp({})) - {})",
    "(max({}, 0.123) + min({}, 0.321))",
    "({} if x < 0.4567 else {})",
    "(1.5**{} * {})",
)
formulas = st.recursive(
    st.sampled_from(["x", "y", "2", "0.5", "pi"]),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=6,
)
points = st.fixed_dictionaries({"x": st.floats(-1.5, 1.5), "y": st.floats(-1.5, 1.5)})
NUMPY = {name: getattr(np, name) for name in ("sin", "cos", "sqrt", "log", "exp", "pi")}


def by_python(text, point):
    with np.errstate(all="ignore"):
        value = eval(text, NUMPY | {name: np.float64(value) for name, value in point.items()})
    assume(abs(value) < 1e6)
    return value


@settings(max_examples=200)
@given(formulas, points)
def test_value_code_and_arithmetic_agree_with_python(text, point):
    tree = parse(text)
    expected = pytest.approx(by_python(text, point), rel=1e-9, abs=1e-9)
    assert evaluate(tree, point) == expected
    assert eval(as_code(tree), {"np": np, **point}) == expected
    assert calculated(as_arithmetic(evaluated_cases(tree, point), lambda name: number(point[name], 17))) == expected
    assert "<math" in convert(as_latex(tree))


@settings(max_examples=200)
@given(formulas, points)
def test_the_derivative_is_the_slope(text, point):
    below, here, above = (by_python(text, point | {"x": point["x"] + nudge}) for nudge in (-1e-6, 0, 1e-6))
    assume(abs(above - 2 * here + below) < 1e-9)  # not on a kink
    slope = evaluate(derivative(parse(text), "x"), point)
    assert slope == pytest.approx((above - below) / 2e-6, rel=1e-4, abs=1e-3)


@settings(max_examples=25)
@given(formulas, st.floats(-1.5, 1.5))
def test_machine_code_agrees_with_numpy(text, y):
    tree = parse(f"{text} + abs(x) * sign(x - y)")
    x = np.linspace(-1.5, 1.5, 37)
    slopes = np.empty(37)
    constants = np.array([y])
    function = NativeFunction(tree, [derivative(tree, "x")], ["x"], ["y"])
    signature = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)
    total = signature(function.address)(x.ctypes.data, slopes.ctypes.data, 37, constants.ctypes.data)
    assert total == pytest.approx(evaluate(tree, {"x": x, "y": y}).sum(), rel=1e-9, abs=1e-9)
    assert slopes == pytest.approx(evaluate(derivative(tree, "x"), {"x": x, "y": y}), rel=1e-9, abs=1e-9)


def test_the_cube_of_a_size_has_its_whole_curvature():
    assert evaluate(derivative(derivative(parse("abs(x)**3"), "x"), "x"), {"x": -2.0}) == 12


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("w**4 - 3 * w**2 + w", r"4\, w^{3} - 6\, w + 1"),
        ("(1 - w)**2 + 100 * (v - w**2)**2", r"{-}2\, (1 - w) - 400\, w\, (v - w^{2})"),
        ("-w**2 + 1 / 4 * w**4", r"w^{3} - 2\, w"),
    ],
)
def test_a_derivative_reads_as_in_a_textbook(formula, latex):
    assert as_latex(derivative(parse(formula), "w")) == latex


def test_names_are_spelled_as_symbols():
    names = ("beta1", "m_hat", "rho_inf", "mu_next", "w12", "warm_up")
    assert [spelling(name).text for name in names] == ["β₁", "m̂", "ρ∞", "μₜ₊₁", "w₁₂", "warm up"]
    assert spelling("rho_t", time="s").latex == r"\rho_s"


def test_a_rule_that_is_no_formula_is_refused_by_name():
    def looping(g):
        while g:
            g -= 1

    with pytest.raises(SyntaxError, match="while g"):
        body_of(looping)
