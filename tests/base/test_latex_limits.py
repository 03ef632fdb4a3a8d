"""Formulas that would freeze the typesetter are simplified or refused, and no others."""

import pytest

from gd_explorer.base.errors import InputError
from gd_explorer.base.latex_limits import affordable_latex
from gd_explorer.files import lectures
from gd_explorer.teaching.lectures.lecture import in_language


def nested(form, depth):
    latex = "x"
    for _level in range(depth):
        latex = form % latex
    return latex


def test_horners_form_of_degree_15_gets_plain_brackets():
    latex = affordable_latex(nested(r"a + x\left(%s\right)", 15) + r"\leftarrow")
    assert latex.replace(" ", "") == nested("a+x(%s)", 15) + r"\leftarrow"


@pytest.mark.parametrize(
    "latex",
    [
        nested(r"\frac{1}{1+%s}", 15),
        nested(r"\sqrt{1+%s}", 15),
        nested("e^{%s}", 15),
        nested(r"\phantom{%s}", 7),
        nested("{%s}", 490),
        r"\left(\rule{1em}{99999999em}\right)",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\newcommand{\a}{\a\a}\a",
    ],
    ids=lambda latex: latex[:20],
)
def test_a_formula_that_would_take_minutes_is_refused(latex):
    with pytest.raises(InputError, match="too large or too deeply nested"):
        affordable_latex(latex)


def test_ordinary_formulas_are_left_alone():
    formulas = [in_language(formula) for page in lectures.lesson("course").pages for formula in page.formulas]
    formulas += [nested(r"\frac{1}{1+%s}", 6), "a+" * 499, r"\newcommand{\n}[1]{\|#1\|} \n{a} + \n{b}"]
    assert [affordable_latex(latex) for latex in formulas] == formulas
