"""Titles and subtitles are whole in panels of the usual sizes."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter
from shorthand import edited

import gd_explorer as gd
from gd_explorer.figures.board import Board
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.presets import PRESETS

pytestmark = pytest.mark.usefixtures("qapp")

WHY = ("contour", "along-step", "step", "slices")
SIX_PARAMETERS = [
    edited(PRESETS["Two rings"], view__panels=gd.View().panels),
    edited(model__degree=5, view__panels=WHY),
]


@pytest.mark.parametrize("height", [470, 530])
@pytest.mark.parametrize("scene", SIX_PARAMETERS, ids=["rings", "diverging"])
def test_four_panels_of_six_parameters_cut_nothing_short(scene, height, monkeypatch):
    written = []
    monkeypatch.setattr(Canvas, "text", lambda canvas, text, *others, **named: written.append(text))
    solution = gd.solve(scene)
    board = Board(solution, QRect(0, 0, 1024, height), LIGHT, on_screen=True)
    image = QImage(1024, height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for step in (0, solution.last_step // 3, solution.last_step):
            board.paint(painter, step)
    assert any("other directions" in text for text in written)
    assert [text for text in written if "…" in text] == []
