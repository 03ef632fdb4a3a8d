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


def test_the_morph_hides_the_settings_that_it_does_not_use(user):
    user.press("M")
    assert not user.sees("run.learning_rate")
    assert not user.sees("run.scaling")
    user.press("M")
    assert user.sees("run.learning_rate")


def test_the_scalings_are_said_to_race_at_their_own_best_rates(user):
    user.menu("race-scalings")
    assert "its own best rate" in user.status


def test_an_opened_table_names_the_rate_that_it_was_given(tmp_path, user):
    (tmp_path / "five.csv").write_text("x,y\n1,3.1\n2,4.9\n3,7.2\n4,8.8\n5,11.1\n")
    user.drop(tmp_path / "five.csv")
    user.answer("Fit these columns")
    assert f"η was set to {user.scene.run.learning_rate}." in user.status
