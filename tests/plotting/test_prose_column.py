"""Maths within a line of prose."""

import numpy as np
from PySide6.QtGui import QImage, QPainter

from gd_explorer.plotting.formula import typeset
from gd_explorer.plotting.prose_column import ProseColumn
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.teaching.lectures.prose import blocks_of


def ink(text, width=300):
    """Which pixels are painted, with room to spare on every side of the column."""
    column = ProseColumn(blocks_of(text), width)
    image = QImage(400, 200, QImage.Format.Format_Grayscale8)
    image.fill(255)
    with QPainter(image) as painter:
        painter.translate(20, 20)
        column.paint(painter, LIGHT)
    return column, np.frombuffer(image.constBits(), np.uint8).reshape(200, 400) < 200


def test_the_words_leave_room_for_their_maths(qapp):
    column, painted = ink("a $x^{(i)} + 1$ b")
    (piece,) = column.pieces
    (maths,) = piece.maths
    assert "$" not in piece.layout.text()
    grown = np.flatnonzero(painted.any(axis=0))[-1] - np.flatnonzero(ink("a b")[1].any(axis=0))[-1]
    assert 0 < grown - maths.shape.width * maths.scale < 9  # one more space


def test_tall_or_wide_maths_stays_inside_the_column(qapp):
    column, painted = ink(r"so $\dfrac{\dfrac{a}{b}}{\dfrac{c}{d}}$ and $a+b+c+d+e+f+g+h+i+j+k+l+m$", width=120)
    assert painted.sum() == painted[20 : 21 + round(column.height), 20:141].sum() > 0


def test_maths_that_does_not_parse_is_shown_as_typed(qapp):
    assert ink(r"so $\frac{1$ here")[0].pieces[0].layout.text() == r"so $\frac{1$ here"


def test_an_assignment_is_one_sign(qapp):
    assert typeset("a := b").outline == typeset(r"a \coloneq b").outline
