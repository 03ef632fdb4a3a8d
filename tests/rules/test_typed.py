"""Formulas as people write them, against Python's own arithmetic and complex-step derivatives."""

import cmath
import random

import numpy as np
import pytest

from gd_explorer.base import limits
from gd_explorer.base.latex_limits import affordable_latex
from gd_explorer.engine.objectives.formulas.formula_code import FormulaCode
from gd_explorer.rules.expression.pieces import latex_terms
from gd_explorer.rules.expression.tokens import FormulaError
from gd_explorer.rules.expression.writing import as_code
from gd_explorer.rules.landscapes import typed_formula

NAMES = vars(cmath) | {
    "abs": lambda a: a if a.real > 0 else -a,
    "min": lambda *entries: min(entries, key=lambda each: each.real),
    "max": lambda *entries: max(entries, key=lambda each: each.real),
}


def in_python(code, x, y):
    return eval(code, NAMES | {"x": x, "y": y})


def value(text, x, y):
    code = FormulaCode(typed_formula(text))
    return float(code.loss(np.array([x, y][: code.size])))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("10y^2 + 2xy", "10*y**2 + 2*x*y"),
        ("x²y³ − 3·x × y ÷ 2", "x**2*y**3 - 3*x*y/2"),
        ("x⁻¹ + eˣ + ½x", "1/x + exp(x) + x/2"),
        ("sin 3x cos y", "sin(3*x)*cos(y)"),
        ("xsinx + sin²x + sin x^2", "x*sin(x) + sin(x)**2 + sin(x**2)"),
        ("sin 2 pi x + sin(x)^2 + sin x/x", "sin(2*pi*x) + sin(x)**2 + sin(x)/x"),
        ("|x||y - 2| + ||x - 3| - 1| + 2|x|", "x*abs(y - 2) + abs(abs(x - 3) - 1) + 2*x"),
        ("ln x + log10(y) + log_2 x + ln|x|", "2*log(x) + log10(y) + log(x, 2)"),
        ("（ｘ＋１）＾２＋max（x，y，0。9）", "(x + 1)**2 + max(x, y, 0.9)"),
        ("f(x,y) = x - y", "x - y"),
        ("L(v, u) := v - u^2", "x - y**2"),
        ("y = X^2", "x**2"),
        ("w_1 - w₂^2 + w_{1}w2", "x - y**2 + x*y"),
        ("(2w + b - 1)^2", "(2*x + y - 1)**2"),
        ("J(θ₀, θ₁) = θ₀ - 2θ₁", "x - 2*y"),
        ("-x^2 + 2^-x + x^y^2 + x**-y", "-x**2 + 2**-x + x**y**2 + x**-y"),
        ("1/2 x^2 - x/2/y + 1e-2x + 2e", "x**2/2 - x/2/y + 0.01*x + 2*e"),
        ("x(x + 1)[y - 1] - -x", "x*(x + 1)*(y - 1) + x"),
        (r"$\frac{1}{2} \left(x - \pi\right)^{2} \cdot \sqrt{y}$", "(x - pi)**2*sqrt(y)/2"),
        ("np.exp(-x) + √y + 𝑥", "exp(-x) + sqrt(y) + x"),
        ("sinh x + cosh y + sigmoid(x) + relu(y - 2)", "sinh(x) + cosh(y) + 1/(1 + exp(-x))"),
    ],
)
def test_it_reads_what_people_write(text, code):
    assert value(text, 0.7, 1.3) == pytest.approx(in_python(code, 0.7, 1.3).real, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("1/2x", "/2x", "could mean"),
        ("e^2x", "e^2x", "could mean"),
        ("sin x/2", "sin x/", "could mean"),
        ("√2x", "√2x", "could mean"),
        ("sin^-1 x", "sin^-1", "power"),
        ("x + foo", "foo", "not a known"),
        ("x + w", "w", "does not go with"),
        ("f(x) = x + y", "y", "does not go with"),
        ("f(x, y, z) = x", "x, y, z", "one or two"),
        ("x2", "x2", "square"),
        ("y3", "3", "missing before"),
        ("1,5x", ",", "comma"),
        ("2(x + 1", "(", "not closed"),
        ("(x]", "(", "not closed"),
        ("x + 1)", ")", "closes nothing"),
        ("x + * y", "*", "missing here"),
        ("", "", "missing here"),
        ("3 + 4", "3 + 4", "needs a variable"),
        ("x/0", "/0", "zero"),
        ("x + 9^9^9", "9^9^9", "too large"),
        ("x + log(-1)", "log(-1)", "undefined"),
        ("max(x)", "max(x)", "two or more"),
        ("y = x + y", "y =", "equation"),
        ("x!", "!", "cannot hold"),
        ("print(x)", "print", "not a known"),
        ("x.real", ".", "cannot hold"),
    ],
)
def test_a_mistake_is_pointed_at(text, marked, words):
    with pytest.raises(FormulaError, match=words) as caught:
        typed_formula(text)
    assert text[caught.value.start : caught.value.end] == marked
    assert caught.value.key == "data.formula"


def test_the_limits_are_as_stated():
    depth = limits.FORMULA_DEPTH
    assert value("(" * depth + "x" + ")" * depth, 2, 0) == 2
    assert value("x".ljust(limits.FORMULA_LENGTH), 2, 0) == 2
    longest = FormulaCode(typed_formula("max(" + ",".join("x" * (limits.FORMULA_WORDS - 60)) + ")" + "-x" * 59))
    assert longest.gradient(np.ones(1)) == -58
    assert longest.hessian(np.ones(1)) == 0
    too_deep = "(" * (depth + 1) + "x" + ")" * (depth + 1)
    for text, words in (
        (too_deep, "nested"),
        ("x^" * 50 + "x", "nested"),
        ("x" * 300, "numbers and names"),
        ("x" * 10**6, "characters"),
    ):
        with pytest.raises(FormulaError, match=words):
            typed_formula(text)
    for text in ("x" * 80, "sin(x)" * 40, "cosh(" * 9 + "x" + ")" * 9):
        with pytest.raises(FormulaError, match="parts"):
            typed_formula(text)


def random_formula(chance, depth):
    """The same formula as someone might type it, and as Python. It is defined everywhere."""
    if not depth:
        name = chance.choice(["x", "y", "x", "y", "2", "0.5", "3.25", "pi"])
        return name, name
    a, a_code = random_formula(chance, depth - 1)
    b, b_code = random_formula(chance, chance.randrange(depth))
    smooth = chance.choice(["sin", "cos", "tanh"])
    text, code = chance.choice(
        [
            ("{a} + {b}", "{a} + {b}"),
            ("{a} − ({b})", "{a} - {b}"),
            ("({a})（{b}）", "{a} * {b}"),
            ("3x({a})", "3 * x * {a}"),
            ("[{a}]·[{b}]", "{a} * {b}"),
            ("({a})/(2 + ({b})²)", "{a} / (2 + {b}**2)"),
            ("-({a})^3", "-{a}**3"),
            ("(2 + sin({a}))**cos({b})", "(2 + sin({a}))**cos({b})"),
            (smooth + "({a})", smooth + "({a})"),
            ("tan(cos({a}))", "tan(cos({a}))"),
            ("e^-(sin({a}))", "exp(-sin({a}))"),
            ("ln(1 + ({a})^2)", "log(1 + {a}**2)"),
            ("√(1 + ({a})²)", "sqrt(1 + {a}**2)"),
            ("|({a})|", "abs({a})"),
            ("max({a}, {b})", "max({a}, {b})"),
            ("min({a}, {b})", "min({a}, {b})"),
        ]
    )
    return text.format(a=a, b=b), code.format(a=f"({a_code})", b=f"({b_code})")


def complex_step(code, point):
    return np.array([complex(in_python(code, *(point + 1e-30j * axis))).imag / 1e-30 for axis in np.eye(2)])


@pytest.mark.parametrize("seed", range(80))
def test_values_derivatives_and_code_of_random_formulas(seed):
    chance = random.Random(seed)
    text, code = random_formula(chance, 3)
    formula = typed_formula(f"f(x, y) = {text} + 0x")
    ours = FormulaCode(formula)
    point = np.array([chance.uniform(-2, 2), chance.uniform(-2, 2)])
    expected = complex(in_python(code, *point)).real
    gradient = complex_step(code, point)
    hessian = [(complex_step(code, point + h) - complex_step(code, point - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    assert ours.loss(point) == pytest.approx(expected, rel=1e-10, abs=1e-12)
    assert ours.gradient(point) == pytest.approx(gradient, rel=1e-9, abs=1e-10)
    assert ours.hessian(point) == pytest.approx(np.array(hessian), rel=1e-4, abs=1e-5)
    scripted = [eval(as_code(tree), {"np": np, "w1": point[0], "w2": point[1]}) for tree in formula.gradient]
    assert scripted == pytest.approx(gradient, rel=1e-9, abs=1e-10)


def test_any_typing_gives_a_formula_or_a_message():
    chance = random.Random(0)
    pieces = [*"xxyyw12.e+-*/^()||,=_ ²⁻√π½{}[]\\", "sin", "max(", "ln", "frac", "f(x)=", "**", "1e99"]
    read = 0
    for _attempt in range(6000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        try:
            formula = typed_formula(text)
        except FormulaError as error:
            assert 0 <= error.start <= error.end <= len(text), text
        else:
            read += 1
            assert len(formula.hessian) == len(formula.letters) ** 2
    assert read > 100


@pytest.mark.parametrize(
    "text", ["1/(1+" * 6 + "x" + ")" * 6, "√(1+" * 9 + "x" + ")" * 9, "x^" * 8 + "x", "x+" * 79 + "x"]
)
def test_what_is_deep_or_long_can_still_be_typeset(text):
    formula = typed_formula(text)
    for tree in (formula.loss, *formula.gradient):
        latex = " ".join(latex_terms(tree, {}))
        assert affordable_latex(latex) == latex
