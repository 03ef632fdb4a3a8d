from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPointF

from gd_explorer.plotting.formula import typeset
from gd_explorer.plotting.prose_column import ProseColumn, SetFormula, SetText

pytestmark = pytest.mark.usefixtures("qapp")


def set_formula(latex):
    block = SimpleNamespace(spans=(latex,), text=latex, kind="formula", tone="ink", marker="")
    return ProseColumn([block], 300).pieces[0]


def test_a_fraction_stands_on_both_sides_of_the_baseline():
    letter, fraction = typeset("x"), typeset(r"\frac{x}{x}")
    assert letter.descent < 1 < 4 < fraction.descent
    assert fraction.outline.contains(QPointF(fraction.width / 2, -3.9))  # the bar


def test_a_formula_may_hold_chinese_words():
    assert isinstance(set_formula(r"\text{损失} = x^2"), SetFormula)


def test_a_formula_too_costly_to_typeset_is_shown_as_typed_with_the_reason():
    latex = r"\frac{1}{1+" * 15 + "x" + "}" * 15
    piece = set_formula(latex)
    assert isinstance(piece, SetText)
    typed, reason = piece.block.text.splitlines()
    assert typed == latex
    assert reason
