"""Which figure and which step a page keeps while its lecture is being written."""

import pytest


def pages(user):
    return user.window.workspace.lecture.content.pages


@pytest.mark.parametrize("earlier_pages", [0, 1])
def test_a_page_that_was_added_at_the_end_of_its_run_shows_the_end_of_a_longer_one(user, earlier_pages):
    user.type("run.learning_rate", "0.3")
    user.press(*["Ctrl+M"] * earlier_pages, "End", "Ctrl+M")
    first_end = user.window.player.step
    user.type("run.learning_rate", "0.03")
    user.window.tour.jump(earlier_pages)
    user.wait()
    assert user.window.player.step == user.solution.run.steps > 5 * first_end
    assert pages(user)[-1].stops(user.solution) == [user.solution.run.steps]


def test_a_page_that_was_added_in_mid_run_keeps_its_step(user):
    user.press("Right", "Right", "Ctrl+M")
    user.type("run.learning_rate", "0.03")
    assert pages(user)[0].stops(user.solution) == [2]


def test_a_page_keeps_the_figure_that_it_was_given_after_its_words(user):
    user.press("Ctrl+M", "Ctrl+M")
    user.write("page-title", "Too large")
    user.type("run.learning_rate", "0.5")
    user.press("Ctrl+M")
    assert [page.scene.run.learning_rate for page in pages(user)] == [0.01, 0.5, 0.5]
