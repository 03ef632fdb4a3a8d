"""The worked step's one line, in the real window."""

from driver import User
from shorthand import edited

THREE = ("fit", "contour", "loss")


def opened(open_window, **changes):
    user = User(open_window(edited(**({"view__panels": THREE, "view__step": 0} | changes))))
    user.window.resize(1280, 720)
    user.wait()
    return user, user.widget("step-line")


def test_it_follows_the_step_and_opens_out(open_window):
    user, line = opened(open_window)
    assert list(map(str, line.moves())) == ["w ← 0 − 0.01·(−15.954) = 0.1595", "b ← 0 − 0.01·(−13.962) = 0.1396"]
    user.press("Right")
    assert [move.before for move in line.moves()] == ["0.1595", "0.1396"]
    user.click("step-line")
    assert (user.scene.view.panels, line.moves()) == ((*THREE, "step"), [])
    user.click("step-line")
    assert user.scene.view.panels == THREE
    user.press("Ctrl+Z")
    assert line.isChecked()


def test_it_opens_by_keyboard(open_window):
    user, line = opened(open_window)
    line.setFocus()
    user.press("Space")
    assert "step" in user.scene.view.panels
    assert not user.window.player.playing


def test_closing_the_only_panel_brings_back_the_plots(open_window):
    user, _line = opened(open_window, view__panels=("step",))
    user.click("step-line")
    assert user.scene.view.panels == THREE


def test_on_a_full_board_it_takes_the_last_place(open_window):
    user, _line = opened(open_window, view__panels=(*THREE, "slices", "taylor", "results"))
    user.click("step-line")
    assert user.scene.view.panels == (*THREE, "slices", "taylor", "step")
