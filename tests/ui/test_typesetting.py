"""New formulas are typeset on a worker, and then they are in the picture."""

import threading

import pytest
from driver import User

import gd_explorer as gd
from gd_explorer.plotting import formula
from gd_explorer.scene.presets import PRESETS


@pytest.fixture
def typeset_by(monkeypatch):
    """The thread that typesets each formula from now on."""
    threads = {}

    def strokes(latex, usual=formula._strokes):
        threads[latex] = threading.current_thread()
        return usual(latex)

    monkeypatch.setattr(formula, "_strokes", strokes)
    return threads


def test_a_typed_formula_reaches_the_worked_step_and_the_sidebar_by_way_of_a_worker(open_window, typeset_by, qtbot):
    user = User(open_window(gd.edit(PRESETS["Your own formula"], {"view.panels": ("contour", "step")})))
    user.wait()
    typeset_by.clear()
    field = user.widget("data.formula")
    field.setPlainText("x^2 + y^2 + cos(4321x)/8765")
    user.wait()
    user.wait()

    panel = user.window.board_view.board.panels["step"]
    drawn = [latex for block in panel.figure.layout(panel.canvas).blocks for latex, *_place in block.formulas]
    assert any("4321" in latex and latex in typeset_by for latex in drawn)
    qtbot.waitUntil(lambda: any("8765" in latex for latex, *_place in field.typeset._placed))
    assert threading.main_thread() not in typeset_by.values()


def test_the_next_page_is_typeset_before_it_is_turned_to(user, typeset_by, tmp_path):
    path = tmp_path / "lecture.toml"
    path.write_text("[[pages]]\ntitle = 'One'\n[[pages]]\ntext = 'See $q_{9753}$.'\nformulas = ['q = 8642']\n")
    user.drop(path)
    user.wait()
    ours = {latex: thread for latex, thread in typeset_by.items() if "9753" in latex or "8642" in latex}
    assert len(ours) == 2
    assert threading.main_thread() not in ours.values()
