"""Writing every part of a lecture in the window, with no text editor."""

import numpy as np
import pytest
from driver import LEFT, User
from PIL import Image
from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtTest import QTest

import gd_explorer as gd
from gd_explorer.exporting.decks.layout import lay_out
from gd_explorer.exporting.decks.master import Medium
from gd_explorer.exporting.decks.storyboard import page_slides
from gd_explorer.exporting.picture import Look
from gd_explorer.files import lectures, sources
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.quantities import QUANTITIES

pytestmark = pytest.mark.usefixtures("two_lessons")

FLATS = "area,age,price,owner\n40,30,150,7001\n55,12,210,7002\n70,45,205,7003\n90,5,330,7004\n120,20,380,7005\n"


def tab(user, title):
    bar = user.widget("sheets").tabBar()
    index = next(index for index in range(bar.count()) if bar.tabText(index) == title)
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    user.wait()


def on_slide(user):
    user.wait()
    return user.widget("slide").accessibleName().replace("\u00a0", " ")


def lecture_of(user):
    return user.window.workspace.lecture.content


def titles(user):
    return [getattr(page.title, "en", page.title) for page in lecture_of(user).pages]


def saved(user, path):
    user.press("Ctrl+S")
    user.name_file(path)
    return lectures.read_lecture(path)


def pick(user, search, step=None):
    user.write("search", search)
    if step is not None:
        user.widget("number-step").setValue(step)
    user.wait()
    shown = user.widget("numbers").currentItem().text(1)
    user.answer("Insert")
    return shown


def tick(user, name, text):
    menu = user.widget(name).menu()
    menu.popup(QPoint())
    user.pick_in(menu, text)
    user.return_from_dialog()


def test_a_picked_number_goes_where_one_was_typing_and_follows_the_figure(user):
    user.press("Ctrl+M")
    user.write("page-line", "At $5 the loss is ")
    user.click("insert-number")
    assert pick(user, "loss", step=1) == "48.76"
    assert lecture_of(user).pages[0].line == "At $5 the loss is {loss step=1}"
    assert on_slide(user).endswith("loss is 48.76")
    user.type("run.learning_rate", "0.2")
    loss = gd.solve(gd.edit(gd.Scene(), {"run.learning_rate": 0.2})).run.loss[1]
    assert on_slide(user).endswith(f"loss is {loss:.4g}")


@pytest.mark.parametrize("example", ["An outlier", "Rosenbrock"])
def test_the_list_has_every_quantity_and_hides_those_that_the_page_lacks(user, example):
    user.press("Ctrl+M")
    user.menu(f"example-{example}")
    user.click("insert-number")
    items = user.widget("numbers").findItems("{", Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive, 2)
    by_name = {item.text(2).strip("{}"): item for item in items}
    assert by_name.keys() >= QUANTITIES.keys()
    assert by_name["test_mse"].isHidden() and not by_name["gradient_norm"].isHidden()


def test_a_number_can_be_kept_while_the_figure_is_changed(user):
    user.press("Ctrl+M")
    user.click("insert-number")
    user.click("number-kept")
    pick(user, "rate")
    user.press("F5", "C")
    user.type("run.learning_rate", "0.2")
    assert on_slide(user) == "0.01"


def test_the_preview_is_the_decks_slide(user):
    user.window.opener.open_lesson("first")
    user.wait()
    user.click("edit-lecture")
    for label, style in (("For reading", "reading"), ("Picture first", "talk")):
        user.choose("lecture-layout", label)
        lecture = lecture_of(user)
        exported = page_slides(lecture.pages[0], 1, LectureNumbers(lecture, sources.solve), "", style)[0]
        view = user.widget("slide")
        assert (view.slide.title, view.slide.words, view.slide.stop) == (exported.title, exported.words, exported.stop)
        box = lay_out(exported, 1, Medium(Look(1920, 1080, user.window.theme))).figure_box
        assert np.allclose(view.placed.figure_box.getRect(), box.getRect(), atol=3)
        assert user.window.board_view.width() / (view.width() - 16) == pytest.approx(box.width() / 960, abs=0.01)


def test_a_prediction_is_written_in_fields_and_can_be_saved_at_any_point(user, tmp_path):
    user.press("Ctrl+M")
    tab(user, "Prediction")
    user.click("add-prediction")
    user.write("question-text", "Where to?")
    assert saved(user, tmp_path / "mine.toml").pages[0].prediction.question == "Where to?"
    user.click("add-choice")
    for number, text in enumerate(("Up", "Nowhere", "Down"), 1):
        user.write(f"choice-text-{number}", text)
    user.click("right-choice-3")
    user.click("remove-choice-2")
    tick(user, "asked-with", "Loss by step")
    assert on_slide(user).split("\n")[1:] == ["Where to?", "Up", "Down"]
    assert user.widget("slide").slide.frame.solution.last_step == 0
    user.press("Ctrl+S")
    page = lectures.read_lecture(tmp_path / "mine.toml").pages[0]
    assert (page.prediction.choices, page.prediction.answer, page.steps) == (("Up", "Down"), 2, (0, "last"))
    assert "loss" in set(page.scene.view.panels) - set(page.scene_while_asking.view.panels)
    user.click("remove-prediction")
    user.menu("undo")
    assert lecture_of(user).pages[0] == page


def test_a_task_is_written_in_fields_and_its_answer_is_tried(user, tmp_path):
    user.press("Ctrl+M")
    tab(user, "Task")
    user.click("add-task")
    user.write("task-text", "Go fast.")
    assert "already does" in user.widget("task-finding").text()
    user.click("add-condition")
    pick(user, "rate")
    user.choose("condition-2-relation", "at least")
    user.widget("condition-2-bound").setFocus()
    user.click("insert-number")
    pick(user, "stable_below")
    user.write("condition-2-times", "0.9")
    for rate, finding in (("0.2", "does not do"), ("0.44", "✓")):
        user.type("answer-run.learning_rate", rate)
        assert finding in user.widget("task-finding").text(), lecture_of(user).pages[0].task
    assert saved(user, tmp_path / "mine.toml").pages[0].scene.run.learning_rate == 0.01
    page = gd.load_lecture(tmp_path / "mine.toml").pages[0]
    done = [page.is_done(gd.edit(page.scene, {"run.learning_rate": rate})) for rate in (0.4, 0.42, 0.5)]
    assert done == [False, True, False]  # descent is stable below 0.4615
    user.click("edit-lecture")
    user.click("show-answer")
    assert user.scene.run.learning_rate == 0.44


def test_what_a_student_may_change_is_ticked_and_takes_in_new_controls(user, tmp_path):
    user.press("Ctrl+M")
    tab(user, "Task")
    user.click("add-task")
    tick(user, "task-may-change", "All of the data")
    tick(user, "task-may-change", "All of the data")
    assert lecture_of(user).pages[0].task.may_change is None
    tick(user, "task-may-change", "All of the data")
    tick(user, "task-controls", "Optimizer")
    assert saved(user, tmp_path / "mine.toml").pages[0].task.may_change == (
        "run.learning_rate",
        "data",
        "run.optimizer",
    )
    page = gd.load_lecture(tmp_path / "mine.toml").pages[0]
    assert [page.is_done(gd.edit(page.scene, change)) for change in ({"data.n": 30}, {"model.l2": 0.1})] == [
        True,
        False,
    ]


def test_an_ending_stops_controls_and_readouts_have_fields(user):
    user.press("Ctrl+M")
    tab(user, "Slide")
    user.click("add-stop")
    user.click("forward")
    user.click("add-stop")
    user.click("first")
    user.write("page-ending", "It ends well.")
    assert "It ends well." in on_slide(user)
    user.click("show-readouts")
    tick(user, "page-controls", "Noise")
    page = lecture_of(user).pages[0]
    assert (page.steps, page.hide, page.controls) == ((0, 1), ("readouts",), ("run.learning_rate", "data.noise"))
    user.press("F5")
    assert "It ends well." not in on_slide(user) and not user.sees("hall-numbers")
    user.press("PgDown")
    assert "It ends well." in on_slide(user)


def test_pages_of_only_words_or_a_picture(user, window, tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (40, 30), "#ff0000").save(picture := tmp_path / "art" / "red.png")
    user.press("Ctrl+M")
    user.menu("add-words")
    user.write("page-words", "Only this")
    assert on_slide(user).strip() == "Only this" and not window.board_view.isVisible()
    user.drop(picture)
    saved(user, path := tmp_path / "mine.toml")
    assert 'image = "art/red.png"' in path.read_text()
    user.press("Ctrl+W")
    user.drop(path)
    user.press("PgDown", "PgDown")
    slide = user.widget("slide")
    assert slide.grab().toImage().pixelColor(slide.rect().center()).name() == "#ff0000"
    picture.unlink()
    user.press("PgUp", "PgDown")
    assert "red.png cannot be found" in on_slide(user)
    user.press("PgUp", "PgUp")
    assert window.board_view.isVisible() and window.board_view.zoom == 1 and not user.sees("slide")


def test_duplicating_and_dragging_keep_quotes_and_are_undone(user):
    user.press("Ctrl+M")
    user.write("page-title", "One")
    user.click("add-page")
    user.write("page-title", "{rate page=1}")
    user.menu("duplicate-page")
    assert titles(user) == ["One", "{rate page=1}", "{rate page=1}"]
    user.widget("pages").model().moveRow(QModelIndex(), 0, QModelIndex(), 3)  # as a drop does
    user.wait()
    assert titles(user) == ["{rate page=3}", "{rate page=3}", "One"]
    user.menu("undo")
    user.menu("undo")
    assert titles(user) == ["One", "{rate page=1}"] and user.widget("pages").count() == 2


def test_pages_are_taken_from_a_lesson_with_what_they_quote_written_out(user, tmp_path):
    (tmp_path / "lessons" / "3-third.toml").write_text(
        '[[pages]]\nchanges.run.learning_rate = 0.25\n[[pages]]\ntitle = "{rate} against {rate page=1}"\n'
        'changes.run.learning_rate = 0.1\ntask.text = "Go"\n'
        'task.conditions = [{ value = "{rate}", at_least = "{rate page=1}" }]'
    )
    user.press("Ctrl+M")
    user.menu("take-pages")
    tree = user.widget("lent-pages")
    for lesson, page in ((0, 0), (2, 1)):
        tree.setCurrentItem(tree.topLevelItem(lesson).child(page))
        QTest.keyClick(tree, Qt.Key.Key_Space)
        user.wait()
    user.answer("Add the pages")
    assert titles(user) == ["", "Small steps", "{rate} against 0.25"]
    assert lecture_of(user).pages[2].task.conditions[0].at_least == 0.25
    user.menu("undo")
    assert titles(user) == [""]


@pytest.fixture
def from_a_table(open_window, tmp_path):
    (tmp_path / "flats.csv").write_text(FLATS)
    user = User(open_window(gd.load(tmp_path / "flats.csv", x="area", y="price")))
    user.press("Ctrl+M")
    saved(user, tmp_path / "mine.toml")
    user.press("Ctrl+W")
    return user


def test_a_reopened_lecture_keeps_its_column_pickers_and_no_other_column(from_a_table, tmp_path):
    user = from_a_table
    user.drop(path := tmp_path / "mine.toml")
    assert not user.window.isWindowModified()
    user.click("edit-lecture")
    user.choose("data.x", "age")
    user.press("Ctrl+S")
    lecture = lectures.read_lecture(path)
    assert lecture.pages[0].scene.data.x == (30, 12, 45, 5, 20) and len(lecture.sources) == 1
    assert "owner" not in path.read_text() and str(tmp_path) not in path.read_text()


def test_a_lecture_whose_table_has_changed_keeps_its_own_rows(from_a_table, tmp_path):
    user = from_a_table
    (tmp_path / "flats.csv").write_text(FLATS.replace("150", "999"))
    user.drop(tmp_path / "mine.toml")
    assert user.scene.data.y == (150, 210, 205, 330, 380)


def test_adding_a_view_always_says_what_happened(user, tmp_path):
    user.window.opener.open_lesson("first", 1)
    user.wait()
    user.press("Ctrl+M")  # while a question is open
    assert user.status.startswith("Added this view as page 3.")
    user.press("Ctrl+W")
    user.answer("Don't save")
    (path := tmp_path / "gap.toml").write_text('[[pages]]\nscene.data = { kind = "file", path = "gone.csv" }')
    user.drop(path)
    user.press("Ctrl+M")
    assert "No page was added" in user.status


def test_another_theme_keeps_the_editor_and_its_slide(user, window):
    user.press("Ctrl+M")
    user.write("page-title", "Kept")
    user.menu("set_appearance-dark")
    assert on_slide(user).startswith("Kept") and window.board_view.parent() is user.widget("slide")


def test_a_page_added_before_the_run_is_played_says_how_to_show_more(user):
    user.press("Ctrl+M")
    assert "Its slide shows step 0" in user.status
    user.press("Right", "Right")
    user.click("update-page")
    assert lecture_of(user).pages[0].scene.view.step == 2
    user.press("Ctrl+M")
    assert user.status == "Added this view as page 2."
