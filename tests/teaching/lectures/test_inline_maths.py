"""Maths between dollar signs, money, and the placeholders among them."""

import random

import pytest

import gd_explorer as gd
from gd_explorer.base.inline_maths import math_pieces

MONEY = [
    "costs $5 and $10",
    "from $5-$10, or $20,$30",
    "price ($) against rent ($)",
    "in $/m² or $/ft²",
    "5 US$ or 7 CA$",
    "between $1.5–$−2",
    "花费$5，或者$10",
    "$5 here\n\nand there 5$",
    "$$",
]


@pytest.mark.parametrize("text", MONEY)
def test_money_stays_text(text):
    assert math_pieces(text) == [text]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("row $x^{(i)}$ costs $5", ["row ", "x^{(i)}", " costs $5"]),
        ("$5 for each $n$th", ["$5 for each ", "n", "th"]),
        ("权重$w_1$很大", ["权重", "w_1", "很大"]),
        (r"\$x\$ and $2x$", ["$x$ and ", "2x", ""]),
    ],
)
def test_maths_is_found(text, pieces):
    assert math_pieces(text) == pieces


def test_splitting_loses_no_character():
    draw = random.Random(0)
    for _ in range(2000):
        text = "".join(draw.choices("$$x5{}(^", k=draw.randrange(12)))
        assert "$".join(math_pieces(text)) == text


def filled(tmp_path, text, notation="w"):
    (path := tmp_path / "one.toml").write_text(f"[[pages]]\nline = '{text}'\nscene.view.notation = '{notation}'")
    return gd.load_lecture(path).pages[0].line


def test_braces_in_maths_are_latexs_own(tmp_path):
    text = r"$\hat{y}_{i} = \frac{w}{b} e^{x^{2}} \text{loss} {z}$"
    assert filled(tmp_path, text) == text


def test_maths_takes_numbers_and_letters_and_money_takes_numbers(tmp_path):
    assert filled(tmp_path, "${s.rate} = {rate}$", "ng") == r"$\alpha = \text{0.01}$"
    assert filled(tmp_path, "${rows}/${rate}") == "$100/$0.01"
