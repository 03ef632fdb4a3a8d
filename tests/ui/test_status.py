import random

from PySide6.QtCore import QPoint, Qt
from random_scenes import random_scene

from gd_explorer.engine import solved_run

LEFT = Qt.MouseButton.LeftButton


def test_the_button_does_all_that_it_says(user, qtbot):
    user.menu("example-Lee's Pokémon canyon")
    assert "canyon" in user.status
    qtbot.waitUntil(lambda: user.sees("cure"))
    assert user.widget("cure").text() == "Standardize, and raise η to 0.03"
    before = user.scene
    user.click("cure")
    assert (user.scene.run.scaling, user.scene.run.learning_rate) == ("standardize", 0.03)
    assert user.solution.run.verdict == "converged"
    assert not user.sees("cure")
    user.press("Ctrl+Z")
    assert user.scene == before


def test_the_button_cures_random_scenes(user, qtbot):
    chance = random.Random(3)
    pressed = 0
    while pressed < 10:
        scene = random_scene(chance)
        user.window.store.edit({"data": scene.data})
        user.window.store.edit({"model": scene.model, "runs": scene.runs})
        user.wait()
        assert user.scene.runs == scene.runs
        if user.solution.run.verdict != "converged":
            qtbot.waitUntil(lambda: user.sees("cure"), timeout=30_000)
            advice = user.solution.run.cure().advice()
            assert advice[1:] in user.widget("cure").text() or advice in user.status
            user.click("cure")
            assert user.solution.run.verdict == "converged"
            pressed += 1


def test_an_edit_takes_the_old_cure_away_at_once(user, qtbot):
    user.type("run.learning_rate", "5")
    qtbot.waitUntil(lambda: user.sees("cure"))
    user.window.store.edit({"run.learning_rate": 1e-6})
    user.window.store.finish()
    assert "η is small" in user.status
    assert not user.sees("cure")
    qtbot.waitUntil(lambda: user.sees("cure"))
    assert user.widget("cure").text().startswith("Raise η")


def test_nothing_is_searched_for_while_the_slider_is_held(user, qtbot, monkeypatch):
    searched = []
    monkeypatch.setattr(solved_run, "find_cure", lambda run, *rest: searched.append(run.spec.learning_rate))
    slider = user.widget("run.learning_rate.slider")
    far_right = QPoint(slider.width() - 20, 10)
    qtbot.mousePress(slider, LEFT, pos=far_right)
    user.wait()
    qtbot.wait(500)
    assert (user.solution.run.verdict, searched) == ("diverged", [])
    qtbot.mouseRelease(slider, LEFT, pos=far_right)
    qtbot.waitUntil(lambda: searched == [user.scene.run.learning_rate])
