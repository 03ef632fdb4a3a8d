"""Lessons, a lecturer's own lecture and presenting, through the window."""

import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import gd_explorer as gd
from gd_explorer.files import lectures
from gd_explorer.ui.state.preferences import recent_files

SAMPLE = Path(__file__).parents[2] / "lecture.toml"
pytestmark = pytest.mark.usefixtures("two_lessons")


def open_lesson(user, page=1):
    user.window.opener.open_lesson("first", page - 1)
    user.wait()


def place(user):
    lecture = user.window.workspace.lecture
    return lecture.lesson, lecture.index + 1, "?" if lecture.asking else user.window.player.step


def words(user, name):
    user.wait()
    return user.widget(name).accessibleName().replace("\u00a0", " ")


def test_page_down_alone_walks_the_course_and_page_up_walks_back(user, window, qtbot):
    open_lesson(user)
    assert "from 53.160405 to 48.763146. <b>Not markup</b>" in words(user, "page-text")
    window.player.speed, seen, steps = 4.0, [place(user)], []
    window.player.moved.connect(steps.append)
    for _ in range(6):
        user.press("PgDown")
        qtbot.waitUntil(lambda: not window.tour.glide.running)
        seen.append(place(user))
    last = gd.solve().last_step
    pages = [(1, 0), (1, 1), (1, 4), (2, "?"), (2, 1), (3, last)]
    assert seen == [*(("first", *page) for page in pages), ("second", 1, 0)]
    assert {2, 3} & set(steps[: steps.index(4)])  # played, and not jumped
    user.press("PgUp", "PgUp")
    assert place(user) == ("first", 2, 1)
    assert not window.isWindowModified()
    assert window.close()


def test_nothing_gives_a_prediction_away(user, window):
    open_lesson(user, 2)
    user.press("Right", "End", "Space")
    assert (window.player.step, user.solution.last_step) == (0, 0)
    assert not any(map(user.sees, ("status", "scrubber", "run.learning_rate", "explanation", "all-controls")))
    user.click("choice-1")
    assert [user.widget(f"choice-{number}").blocks[0].marker for number in (1, 2)] == ["✗", "✓"]
    assert words(user, "explanation") == "The limit is 0.461517."
    assert "Diverged" in user.status


def test_a_task_is_checked_live_and_not_passed_by_changing_the_data(user):
    open_lesson(user, 3)
    assert not user.sees("data.noise")
    user.type("run.learning_rate", "0.44")
    assert "η = 0.44 does it." in words(user, "feedback")
    user.click("all-controls")
    user.type("data.noise", "0.5")
    assert "Noise" in words(user, "feedback")
    user.click("restore-page")
    assert user.scene.data == gd.Generated()
    user.click("show-answer")
    assert "η = 0.45 does it." in words(user, "feedback")


@pytest.mark.parametrize("control", ["run.learning_rate", "run.learning_rate.slider", "scrubber"])
def test_page_down_works_whichever_control_has_the_focus(user, control):
    open_lesson(user, 3)
    user.widget(control).setFocus()
    user.press("PgDown")
    assert place(user) == ("second", 1, 0)


def test_what_is_half_typed_stays_with_its_own_page(user):
    open_lesson(user, 3)
    user.write("run.learning_rate", "0.3")
    user.press("PgDown")
    assert user.scene.run.learning_rate == 0.01
    user.press("PgUp")
    assert user.scene.run.learning_rate == 0.3


def test_an_unsaved_scene_waits_for_the_lesson_to_close(user, window):
    user.type("data.n", "7")
    user.press("Right", "Right")
    open_lesson(user)
    user.press("Ctrl+PgDown", "PgDown")
    assert not window.close()
    assert "that you had open before" in user.dialog().text()
    user.answer("Cancel")
    user.click("close-lecture")
    assert (user.scene.data.n, window.player.step, window.isWindowModified()) == (7, 2, True)
    assert user.sees("data.n") and not user.sees("place")


def test_work_beyond_a_page_s_controls_is_asked_about(user, window):
    open_lesson(user)
    user.click("all-controls")
    user.type("data.n", "7")
    assert not window.close()
    assert "changed the figure on page 1" in user.dialog().text()


def test_language_and_theme_keep_the_place(user):
    open_lesson(user)
    user.press("PgDown")
    user.menu("set_language-zh")
    user.menu("set_appearance-dark")
    assert place(user) == ("first", 1, 1)
    assert "损失从 53.160405" in words(user, "page-text")


def test_a_page_that_cannot_open_is_named_and_passed_over(user, tmp_path):
    (path := tmp_path / "gaps.toml").write_text(
        '[[pages]]\n[[pages]]\nscene.data = { kind = "file", path = "gone.csv" }\n[[pages]]\nscene = {}'
    )
    user.drop(path)
    user.press("PgDown")
    assert "There is no file" in user.widget("fault").text()
    user.press("PgDown")
    assert place(user)[1] == 3


def test_writing_a_lecture(user, window, tmp_path):
    user.press("Right", "Ctrl+M")
    user.write("page-title", "One")
    user.write("page-words", "The set {z} has loss {loss step=0}")
    assert "names no quantity" in user.widget("editor-problem").text()
    user.menu("example-An outlier")
    user.click("add-page")
    user.write("page-title", "Two")
    user.write("page-notes", "Say this")
    user.widget("sheets").setCurrentIndex(1)
    user.write("page-steps", "0, 2, last")
    user.type("run.learning_rate", "0.2")
    user.click("update-page")
    user.click("page-up")
    user.click("add-page")
    user.click("delete-page")
    assert not window.close()
    user.answer("Cancel")
    user.press("Ctrl+S")
    user.name_file(path := tmp_path / "mine.toml")
    two, one = lectures.read_lecture(path).pages
    assert (two.title, two.notes, two.steps, two.scene.run.learning_rate) == ("Two", "Say this", (0, 2, "last"), 0.2)
    assert (one.title, one.scene) == ("One", gd.Scene(view=gd.View(step=1)))
    user.click("edit-lecture")
    assert words(user, "page-text") == "One\nThe set {z} has loss 53.16"
    assert recent_files()[0] == path
    assert window.close()


def rates_in(path):
    return [page.scene.run.learning_rate for page in lectures.read_lecture(path).pages]


def test_a_change_in_the_editor_is_the_pages_unless_it_becomes_a_new_page(user, window, tmp_path):
    user.press("Ctrl+M")
    user.type("run.learning_rate", "0.2")
    user.press("Ctrl+M", "Ctrl+S")
    user.name_file(path := tmp_path / "mine.toml")
    assert rates_in(path) == [0.01, 0.2]
    user.write("run.learning_rate", "0.3")  # and not entered
    user.press("Ctrl+S")
    assert rates_in(path) == [0.01, 0.3]
    user.type("run.learning_rate", "0.4")
    assert not window.close()
    user.answer("Cancel")
    user.press("Ctrl+PgUp")
    user.type("run.learning_rate", "0.1")
    user.click("save")
    assert rates_in(path) == [0.1, 0.4]


def test_what_is_tried_while_reading_is_not_written_into_the_page(user, window):
    open_lesson(user, 3)
    user.type("run.learning_rate", "0.44")
    user.click("edit-lecture")
    assert user.scene.run.learning_rate == 0.01 and not window.isWindowModified()


def test_work_done_while_reading_is_asked_about_before_editing(user, window):
    open_lesson(user, 3)
    user.click("all-controls")
    user.type("data.n", "7")
    user.click("edit-lecture")
    user.answer("Discard")
    assert user.sees("page-notes") and user.scene.data.n == 100
    user.press("Ctrl+Z")
    user.click("edit-lecture")
    user.answer("Keep")
    assert window.workspace.lecture.page.scene.data.n == 7


def test_a_scene_is_still_unsaved_when_the_lecture_made_of_it_is_given_up(user, window):
    user.type("data.n", "7")
    user.press("Ctrl+M", "Ctrl+W")
    user.answer("Don't save")
    assert user.scene.data.n == 7 and not window.close()


def test_an_example_opened_in_the_editor_can_become_a_new_page_and_leaves_the_users_points_alone(user, window):
    user.click("edit-points")
    user.click_at(user.spot("fit", 1.0, 2.0))
    user.press("Ctrl+M")
    user.menu("example-Rosenbrock")
    assert "the page's figure" in user.status
    user.press("Ctrl+M")
    first, second = window.workspace.lecture.content.pages
    assert (len(first.scene.data.y), second.scene.data.name) == (101, "rosenbrock")
    user.press("Ctrl+W")
    user.answer("Don't save")
    assert len(user.scene.data.y) == 101 and window.isWindowModified()


def figures_and_titles(user):
    return [(page.scene.run.learning_rate, page.title) for page in user.window.workspace.lecture.content.pages]


def test_a_figure_that_was_written_about_stays_when_the_view_is_added(user):
    user.press("Ctrl+M")
    user.type("run.learning_rate", "0.2")
    user.write("page-title", "Faster")
    user.click("add-page")
    assert figures_and_titles(user) == [(0.2, "Faster"), (0.2, "")]


def test_one_undo_gives_a_figure_that_went_to_the_new_page_to_both(user):
    user.press("Ctrl+M")
    user.write("page-title", "Slow")
    user.type("run.learning_rate", "0.2")
    user.click("add-page")
    assert figures_and_titles(user) == [(0.01, "Slow"), (0.2, "")] and "Undo gives it to both" in user.status
    user.press("Ctrl+Z")
    assert figures_and_titles(user) == [(0.2, "Slow"), (0.2, "")]


def test_writing_moving_and_deleting_pages_are_undone_and_redone_in_turn(user):
    user.press("Ctrl+M")
    states = [figures_and_titles(user)]
    for act in (
        lambda: user.write("page-title", "One"),
        lambda: user.click("add-page"),
        lambda: user.type("run.learning_rate", "0.2"),
        lambda: user.write("page-title", "Two"),
        lambda: user.click("page-up"),
        lambda: user.click("delete-page"),
    ):
        act()
        states.append(figures_and_titles(user))
    assert states[-2:] == [[(0.2, "Two"), (0.01, "One")], [(0.01, "One")]]
    for state in reversed(states[:-1]):
        user.press("Ctrl+Z")  # with the keyboard still in the title's field
        assert figures_and_titles(user) == state
        index = user.widget("pages").currentRow()
        assert (user.scene.run.learning_rate, user.widget("page-title").text()) == state[index]
    for state in states[1:]:
        user.press("Ctrl+Shift+Z")
        assert figures_and_titles(user) == state


def test_words_past_a_limit_are_refused_as_they_are_typed(user, window):
    user.press("Ctrl+M")
    field = user.widget("page-formulas")
    for letter in "abcdefg":
        QTest.keyClick(field, letter)
        QTest.keyClick(field, Qt.Key.Key_Return)
    assert field.toPlainText().split() == list(window.workspace.lecture.page.formulas) == list("abcdef")
    QTest.keyClick(field, "h")
    assert user.sees("editor-problem")


def test_a_lesson_leaves_the_scenes_history_alone(user):
    user.type("data.n", "7")
    open_lesson(user)
    user.press("Ctrl+Z", "Ctrl+W")
    assert user.scene.data.n == 7
    user.press("Ctrl+Z")
    assert user.scene.data.n == 100


@pytest.mark.parametrize("pages_on", [0, 1, 3])
def test_points_edited_on_a_lessons_page_are_asked_about_from_any_page(user, window, tmp_path, pages_on):
    open_lesson(user)
    user.press("E")
    user.click_at(user.spot("fit", 1.0, 2.0))
    user.press(*["Ctrl+PgDown"] * pages_on, "Ctrl+Q")
    assert "changed the figure on page 1" in user.dialog().text()
    user.answer("Save")
    user.answer("Keep")
    user.name_file(tmp_path / "mine.toml")
    assert len(lectures.read_lecture(tmp_path / "mine.toml").pages[0].scene.data.y) == 101
    assert not window.isVisible()


def test_a_figure_saved_as_a_scene_is_not_asked_about_again(user, window, tmp_path):
    open_lesson(user)
    user.press("E")
    user.click_at(user.spot("fit", 1.0, 2.0))
    user.menu("save-view")
    user.name_file(tmp_path / "points.toml")
    assert len(gd.load(tmp_path / "points.toml").data.y) == 101 and window.close()


@pytest.mark.parametrize("blanked", [False, True])
def test_presenting_ends_when_the_system_leaves_full_screen(user, window, qtbot, blanked):
    user.press("F5", *["B"] * blanked)
    window.showNormal()
    window.showFullScreen()  # as a window manager may do on its way from maximized
    assert not window.menuBar().isVisible()
    window.showNormal()
    qtbot.waitUntil(window.menuBar().isVisible)
    assert user.sees("data.n") and not user.sees("curtain")
    user.press("F5")
    assert window.isFullScreen()


def test_a_page_hides_what_is_not_its_subject_and_says_why_an_attempt_fails(user, tmp_path):
    (path := tmp_path / "quiet.toml").write_text(
        '[[pages]]\nhide = ["timeline", "verdict"]\ncontrols = ["run.learning_rate"]\ntask.text = "Go"\n'
        'task.conditions = [{ value = "{rate}", at_least = 0.3, otherwise = "{rate} is too small." }]'
    )
    user.drop(path)
    assert (user.sees("scrubber"), user.status, words(user, "feedback")) == (False, "", "")
    user.type("run.learning_rate", "0.2")
    assert words(user, "feedback") == "Not yet\n0.2 is too small."
    user.click("all-controls")
    assert user.sees("scrubber") and "Converged" in user.status


def test_the_presenters_controls_cover_no_plot_and_move_none(user, window):
    def area(widget):
        return QRect(widget.mapTo(window, QPoint()), widget.size())

    open_lesson(user, 2)
    user.press("F5")
    QTest.qWait(50)  # for the window to take the screen's size
    slide = area(user.widget("slide"))
    user.press("PgDown")
    plots = area(window.board_view)
    user.press("C")
    assert user.sees("run.learning_rate") and (area(user.widget("slide")), area(window.board_view)) == (slide, plots)
    assert slide.contains(plots) and not area(user.widget("console")).intersects(slide)


def test_arrow_keys_follow_the_gallerys_grid(user, tmp_path):
    for number in range(3, 8):
        shutil.copy(SAMPLE, tmp_path / "lessons" / f"{number}-more{number}.toml")
    user.menu("gallery")
    gallery = user.dialog()
    gallery.resize(920, 600)
    user.wait()
    gallery.cards[1].setFocus()
    for key, expected in (("Down", 4), ("Down", 6), ("Down", 6), ("Up", 3), ("Right", 4), ("Left", 3)):
        QTest.keyClick(gallery.focusWidget(), getattr(Qt.Key, f"Key_{key}"))
        assert gallery.focusWidget() is gallery.cards[expected]


def test_editing_a_lesson_makes_a_copy_and_keeps_the_other_language(user, window):
    open_lesson(user)
    user.click("edit-lecture")
    user.write("page-title", "Mine")
    title = window.workspace.lecture.page.title
    assert (title.en, title.zh, window.isWindowModified()) == ("Mine", "小步走", True)
    open_lesson(user)
    user.answer("Don't save")
    assert words(user, "page-text").startswith("Small steps")


def test_an_unsaved_lecture_is_exported_from_the_window(user, qtbot, tmp_path):
    user.press("Ctrl+M")
    user.write("page-title", "Not saved yet")
    user.menu("deck")
    user.choose("deck.format", "PDF vector pages")
    qtbot.waitUntil(user.dialog().export_button.isEnabled, timeout=60_000)
    user.answer("Export…")
    user.name_file(path := tmp_path / "mine.pdf")
    qtbot.waitUntil(lambda: "Exported" in user.status, timeout=60_000)
    assert "Not saved yet" in " ".join(PdfReader(path).pages[0].extract_text().split())


@pytest.mark.parametrize("with_lesson", [False, True])
def test_presenting_blanks_and_leaves_with_nothing_lost(user, window, with_lesson):
    if with_lesson:
        open_lesson(user)
    user.press("Esc", "B")
    assert window.isVisible() and not user.sees("curtain")
    user.press("F5", "PgDown")
    assert window.isFullScreen() and window.board_view.zoom > 1
    assert not (user.sees("data.n") or user.sees("scrubber") or window.menuBar().isVisible())
    user.press(".")
    assert window.grab().toImage().pixelColor(300, 300).name() == "#000000"
    user.press("PgDown")
    assert (user.sees("curtain"), window.player.step) == (False, 1)
    for x in (300, 400):
        QTest.mouseMove(window.windowHandle(), QPoint(x, 400))
    user.type("run.learning_rate", "0.2")
    user.press("B", "Esc", "Esc")
    assert window.isVisible() and not (window.isFullScreen() or user.sees("curtain") or user.sees("console"))
    assert (window.player.step, user.scene.run.learning_rate, window.board_view.zoom) == (1, 0.2, 1)


def test_the_first_launch_points_to_a_gallery_with_pictures(user, window, qtbot):
    window.welcome()
    user.click("gallery")
    cards = user.dialog().cards
    qtbot.waitUntil(lambda: all(card.thumbnail for card in cards))
    image = cards[0].thumbnail
    assert len({image.pixel(x, image.height() // 2) for x in range(image.width())}) > 5
    user.click("lesson-second")
    assert place(user) == ("second", 1, 0)
    window.welcome()
    assert not user.sees("dismiss-welcome")


def test_help_lists_every_key_and_finds_a_term(user, window):
    user.press("F1")
    keyed = [command for command in window.commands.table.values() if command.keys]
    keys = [key for command in keyed for key in command.keys]
    assert user.dialog().table.rowCount() == len(keyed) and len(keys) == len(set(keys))
    user.dialog().close()
    user.menu("glossary")
    user.write("search", "overfit")
    table = user.dialog().table
    assert [table.item(row, 1).text() for row in range(table.rowCount()) if not table.isRowHidden(row)] == ["过拟合"]
    user.dialog().close()
    user.menu("about")
    assert "MIT" in QApplication.activeModalWidget().text()


def test_an_ending_shows_only_from_the_last_stop_on(user, window, qtbot, tmp_path):
    page = '[[pages]]\ntext = "Watch."\nending = "It falls to {loss step=2 digits=3}."\nsteps = [0, 1, 2]\n'
    (tmp_path / "lessons" / "1-first.toml").write_text(page * 2)
    open_lesson(user)
    seen = [user.sees("ending")]
    for key in ("PgDown", "PgDown", "Right", "Home", "End", "Ctrl+PgDown", "PgUp"):
        user.press(key)
        qtbot.waitUntil(lambda: not window.tour.glide.running)
        seen.append(user.sees("ending"))
    assert seen == [False, False, True, True, False, True, False, True]
    assert words(user, "ending") == "It falls to 44.7."
