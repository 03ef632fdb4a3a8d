"""A lecture in front of a room: live slides, numbers that follow, and the speaker's own window."""

import pytest
from driver import LEFT
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

import gd_explorer as gd
from gd_explorer.teaching.lectures.lecture import Lecture, Page
from gd_explorer.ui.dialogs.exports.export_deck import DeckDialog
from gd_explorer.ui.lectures.page_list import page_names

LECTURE = """
[[pages]]
title = "Rate {rate}"
line = "One step leads to {loss step=1}."
notes = "Say {rate}."
controls = ["run.learning_rate"]
steps = [0, 2]
scene.view.panels = ["contour"]

[[pages]]
title = "Guess \\U0001F71A"
steps = [0, 1]
prediction = { question = "At {rate}?", choices = ["Up", "Down"], answer = 2, explanation = "It falls." }

[[pages]]
title = "Do"
controls = ["run.learning_rate"]
task = { text = "Double {rate}.", hint = "Twice", conditions = [{ value = "{rate}", at_least = 0.02 }] }
"""


@pytest.fixture
def reader(user, tmp_path):
    (tmp_path / "talk.toml").write_text(LECTURE)
    user.drop(tmp_path / "talk.toml")
    return user


def words(user, name):
    user.wait()
    return user.widget(name).accessibleName().replace("\u00a0", " ")


def loss_after_one_step(scene):
    return f"{gd.solve(scene).run.loss[1]:.4g}"


@pytest.mark.parametrize(("keys", "part"), [((), "page-text"), (("F5", "C"), "slide")])
def test_numbers_follow_the_rate_and_come_back_with_the_page(reader, keys, part):
    reader.press(*keys)
    reader.type("run.learning_rate", "0.2")
    assert words(reader, part) == f"Rate 0.2\nOne step leads to {loss_after_one_step(reader.scene)}."
    reader.click("restore-page")
    assert words(reader, part) == "Rate 0.01\nOne step leads to 48.76."


def test_words_with_new_numbers_say_that_the_figure_has_changed(reader):
    assert words(reader, "page-changed") == ""
    reader.type("run.learning_rate", "0.2")
    assert "follow your changes" in words(reader, "page-changed")
    reader.press("F5")
    assert reader.widget("slide").slide.stop == "figure changed"


def test_words_give_way_to_the_verdict_when_their_numbers_are_of_another_outcome(reader):
    reader.type("run.learning_rate", "0.6")
    assert "One step leads" not in words(reader, "page-text")
    assert "Diverged: η = 0.6 is above the stable limit" in words(reader, "page-text")
    reader.type("run.learning_rate", "0.2")
    assert words(reader, "page-text").endswith(f"One step leads to {loss_after_one_step(reader.scene)}.")


def test_a_list_of_pages_spells_simple_maths():
    pages = (Page(title=r"The rate $\eta$, at $5"), Page(title="Row $x^{(i)}$"))
    assert page_names(Lecture(pages=pages)) == ["1. The rate η, at $5", "2. Row x^{(i)}"]


def test_the_start_is_dragged_on_the_slide_and_a_run_is_branched(reader):
    reader.press("F5")
    start = reader.spot("contour", 0, 0)
    reader.drag(start, start + QPointF(40, -30))
    assert reader.scene.run.start != gd.Scene().run.start
    assert loss_after_one_step(reader.scene) in words(reader, "slide")
    reader.press("Right", "Right", "K")
    assert any(run.later for run in reader.scene.runs)


def test_a_choice_is_clicked_on_the_slide_and_its_question_keeps_its_own_numbers(reader):
    reader.press("F5", "Ctrl+PgDown")
    assert words(reader, "slide").endswith("At 0.01?\nUp\nDown")
    reader.click("choice-1")
    assert [block.marker for block in reader.widget("slide").slide.words[0]][-2:] == ["✗", "✓"]
    reader.press("C")
    reader.type("run.learning_rate", "0.2")
    assert "At 0.01? (Numbers from before the change.)" in words(reader, "slide")


def test_a_task_is_done_in_the_hall(reader):
    reader.press("F5", "Ctrl+PgDown", "Ctrl+PgDown", "C")
    reader.click("show-hint")
    assert words(reader, "feedback").strip() == "Twice"
    reader.type("run.learning_rate", "0.02")
    assert words(reader, "feedback").startswith("✓ Done") and "Double 0.01." in words(reader, "slide")


def test_the_speaker_has_notes_the_next_stop_a_clock_and_every_page(reader, window, qtbot):
    def coming(label):
        qtbot.waitUntil(lambda: reader.widget("coming").text() == label)
        reader.wait()
        return reader.widget("next-stop").slide

    reader.press("F5")
    assert not reader.sees("speaker")  # one screen is the room's
    reader.press("V")
    assert words(reader, "speaker-notes").endswith("Say 0.01.") and "Say" not in words(reader, "slide")
    assert reader.widget("clock").text().startswith("0:")
    assert coming("Next: step 2").frame.step == 2
    QTest.keyClick(reader.widget("speaker"), Qt.Key.Key_PageDown)
    assert coming("Next: page 2").asking
    pages = reader.widget("speaker-pages")
    QTest.mouseClick(pages.viewport(), LEFT, pos=pages.visualItemRect(pages.item(1)).center())
    assert words(reader, "speaker-notes").endswith("Answer\nDown")
    assert coming("Next: the answer").frame.step == 1
    QTest.keyClick(reader.widget("speaker"), Qt.Key.Key_Escape)
    reader.wait()
    assert not (window.isFullScreen() or reader.sees("speaker"))


@pytest.mark.parametrize("keys", [(), ("F5",)])
def test_any_page_can_be_jumped_to(reader, window, qapp, keys):
    reader.press(*keys, "Ctrl+G")
    reader.pick_in(qapp.activePopupWidget(), "3. Do")
    assert window.workspace.lecture.index == 2


def test_enter_alone_never_saves_a_demonstration_into_the_talk(reader, tmp_path):
    reader.press("F5", "C")
    reader.type("run.learning_rate", "0.9")
    reader.press("Ctrl+PgDown", "Esc", "Ctrl+S")
    assert reader.dialog().text().endswith("Page 1: Learning rate η")
    QTest.keyClick(reader.dialog(), Qt.Key.Key_Return)
    reader.wait()
    assert (tmp_path / "talk.toml").read_text() == LECTURE
    reader.press("Ctrl+S")
    reader.answer("Keep")
    assert gd.load_lecture(tmp_path / "talk.toml").pages[0].scene.run.learning_rate == 0.9


def test_no_button_moves_when_the_figure_is_changed(reader):
    reader.press("F5", "C")

    def places():
        return [reader.widget(name).mapToGlobal(QPointF()) for name in ("previous", "next", "pen", "scrubber")]

    before = places()
    assert not reader.sees("restore-page")
    reader.type("run.learning_rate", "0.02")
    assert reader.sees("restore-page") and places() == before


def test_the_export_dialog_leads_to_the_whole_talk(reader, qtbot):
    reader.press("Ctrl+E")
    QTest.mouseClick(reader.dialog().findChild(QPushButton, "export-instead"), LEFT)
    qtbot.waitUntil(lambda: any(dialog.isVisible() for dialog in reader.window.findChildren(DeckDialog)))
    assert isinstance(reader.dialog(), DeckDialog)
