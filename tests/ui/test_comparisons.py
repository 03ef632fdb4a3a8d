"""Comparisons and the morph, through real clicks and keys."""


def test_the_morph_plays_at_a_key_and_gives_the_panels_back(user, window, qtbot):
    before = user.scene
    user.press("M")
    assert window.player.playing
    qtbot.waitUntil(lambda: window.player.step > 1)
    canyon = user.picture()
    user.press("End")
    assert window.player.step == 100
    assert user.picture() != canyon
    user.press("M")
    assert (user.scene, window.player.step) == (before, 0)


def test_adagrad_s_comparison_says_that_it_brought_data_and_is_undone_in_one_step(user, window):
    before = user.scene
    user.press("End")
    user.menu("race-adagrad")
    assert user.scene.data != before.data
    assert "Undo goes back" in user.status
    assert window.player.step == 0
    user.press("Ctrl+Z")
    assert user.scene == before
