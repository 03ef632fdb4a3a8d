"""Comments, hand-written forms and outside edits outlast saves, undos, moves and reloads."""

import pytest
from PySide6.QtCore import QPointF

import gd_explorer as gd
from gd_explorer.files.lectures import read_lecture

TALK = """\
# week 5
title = "Talk"

# about one
[[pages]]
title = "One"  # short

# about two
[[pages]]
title = "Two"
changes.run.learning_rate = 1e-1  # faster
"""
MORE = """
# about three
[[pages]]
title = "Three"
changes.model.loss = "huber"  # robust
"""
NOTED = TALK.replace("# short\n", '# short\nnotes = "Mine"\n')
RACE = """\
view.step = 0
data.n = 2_0  # few

[[runs]]
learning_rate = 0.1

[[runs]]
optimizer = 'adam'  # rival
"""


@pytest.fixture
def talk(user, tmp_path):
    (path := tmp_path / "talk.toml").write_text(TALK)
    user.drop(path)
    user.click("edit-lecture")
    return path


@pytest.fixture
def race(user, tmp_path):
    (path := tmp_path / "race.toml").write_text(RACE)
    user.drop(path)
    return path


def answers(user):
    return [button.text() for button in user.dialog().buttons()]


def test_undoing_a_reload_brings_back_the_conflict(user, talk):
    user.write("page-notes", "Mine")
    talk.write_text(TALK + MORE)
    user.press("Ctrl+S")
    user.answer("Reload")
    user.press("Ctrl+Z", "Ctrl+S")
    assert talk.read_text() == TALK + MORE
    user.answer("Replace it")
    assert talk.read_text() == NOTED
    user.press("Ctrl+Y", "Ctrl+S")
    assert talk.read_text() == TALK + MORE and not user.dialog()


def test_redoing_a_reload_ends_the_conflict_again(user, window, talk):
    talk.write_text(TALK + "# only a comment\n")
    user.menu("reload")
    user.press("Ctrl+Z")
    assert window.isWindowModified()
    user.press("Ctrl+Y")
    assert not window.isWindowModified()
    user.press("Ctrl+S")
    assert talk.read_text() == TALK + "# only a comment\n" and not user.dialog()


def test_changes_to_different_pages_are_both_kept(user, window, talk):
    user.write("page-notes", "Mine")
    talk.write_text(TALK + MORE)
    user.press("Ctrl+S")
    user.answer("Keep both")
    assert talk.read_text() == NOTED + MORE and not window.isWindowModified()
    user.press("Ctrl+Z", "Ctrl+S")
    assert talk.read_text() == NOTED + MORE and "Keep both" in answers(user)


def test_both_are_kept_on_coming_back_and_references_follow_their_pages(user, talk):
    user.write("page-notes", "{loss page=2}")
    talk.write_text(TALK.replace("# about one", '[[pages]]\ntitle = "Zero"\n\n# about one'))
    user.come_back()
    user.answer("Keep both")
    assert user.widget("page-title").text() == "One"
    user.press("Ctrl+S")
    pages = read_lecture(talk).pages
    assert [(page.title, page.notes) for page in pages] == [("Zero", ""), ("One", "{loss page=3}"), ("Two", "")]


@pytest.mark.parametrize("theirs", [TALK.replace('"Two"', '"Theirs"'), TALK.replace("faster", "much faster")])
def test_a_page_that_one_side_deleted_and_the_other_changed_is_a_clash(user, talk, theirs):
    user.press("Ctrl+PgDown")
    user.click("delete-page")
    talk.write_text(theirs)
    user.press("Ctrl+S")
    assert "Keep both" not in answers(user)


@pytest.mark.parametrize("theirs", [TALK + MORE, NOTED.partition("# about two")[0]])
def test_keeping_both_is_not_offered_if_it_would_undo_a_save_or_drop_a_page(user, talk, theirs):
    user.write("page-notes", "Mine")
    user.press("Ctrl+S")
    talk.write_text(theirs)
    user.press("Ctrl+S")
    assert "Keep both" not in answers(user)


def test_both_are_kept_after_an_earlier_save(user, talk):
    user.write("page-notes", "Mine")
    user.press("Ctrl+S")
    user.write("page-title", "First")
    talk.write_text(NOTED + MORE)
    user.press("Ctrl+S")
    user.answer("Keep both")
    assert talk.read_text() == NOTED.replace("One", "First") + MORE


def test_a_scene_keeps_both_and_undoing_that_brings_back_the_conflict(user, race):
    user.type("run.learning_rate", "0.2")
    theirs = RACE.replace("2_0  # few", "3_0  # more")
    race.write_text(theirs)
    user.press("Ctrl+S")
    user.answer("Keep both")
    assert user.scene.data.n == 30 and race.read_text() == theirs.replace("0.1", "0.2")
    user.press("Ctrl+Z")
    user.type("data.n", "7")
    user.press("Ctrl+S")
    assert "Keep both" not in answers(user) and gd.load(race).data.n == 30


def test_a_deleted_page_comes_back_as_it_was_written(user, talk):
    user.press("Ctrl+PgDown")
    user.click("delete-page")
    user.press("Ctrl+S")
    assert "faster" not in talk.read_text()
    user.press("Ctrl+Z", "Ctrl+S")
    assert talk.read_text() == TALK


def test_a_page_moved_and_moved_back_is_as_it_was_written(user, talk):
    for command in ("page-down", "save", "page-up", "save"):
        user.menu(command)
    assert talk.read_text() == TALK


def test_a_page_that_is_rewritten_and_moved_keeps_its_comments(user, talk):
    user.write("page-title", "Other")
    user.type("run.learning_rate", "0.3")
    user.menu("page-down")
    user.press("Ctrl+S")
    assert '# about one\n[[pages]]\ntitle = "Other"  # short' in talk.read_text()


def test_a_scene_s_change_that_is_saved_and_undone_leaves_no_trace(user, race):
    user.type("data.n", "7")
    user.press("Ctrl+S", "Ctrl+Z", "Ctrl+S")
    assert race.read_text() == RACE


def test_saving_asks_about_every_figure_that_differs_from_its_page(user, talk):
    user.click("edit-lecture")
    board = user.window.board_view.board
    start = board.places["contour"].panel.tracks[0].points[0] * board.scale
    corner = board.places["contour"].rect
    user.drag(corner.topLeft().toPointF() + QPointF(*start), corner.center())
    dragged = user.scene.run.start
    assert dragged != gd.Scene().run.start
    user.press("Ctrl+PgDown")
    user.menu("edit-points")
    user.click_at(user.spot("fit", 0.3, 9))
    user.press("Ctrl+S")
    assert "pages 1, 2" in user.dialog().text()
    user.answer("Keep")
    first, second = read_lecture(talk).pages
    assert (first.scene.run.start, len(second.scene.data.y)) == (dragged, 101)
