"""The notation in lessons and lectures, through the window."""

import pytest
from pypdf import PdfReader

import gd_explorer as gd
from gd_explorer.ui.lectures.gallery import Gallery

NG = "w, b, J, α, m"


def words(user):
    user.wait()
    return " ".join(block.text for block in user.widget("page-text").blocks)


def open_lesson(user, name, page=1):
    user.window.opener.open_lesson(name, page - 1)
    user.wait()
    return user.window.workspace.lecture


def choose_on_page(user, qtbot, letters):
    if not user.window.workspace.all_controls:
        user.window.workspace.toggle_all_controls()
    with qtbot.waitSignal(user.window.workspace.turned):
        user.choose("view.notation", letters)
    user.wait()


def test_the_gallery_and_lessons_open_in_the_chosen_notation(user, window):
    user.choose("view.notation", NG)
    user.press("Ctrl+L")
    gallery = window.findChild(Gallery)
    assert {card.lesson.page().scene.view.notation for card in gallery.cards} == {"ng"}
    gallery.cards[4].click()
    assert "α" in words(user) and "η" not in words(user) and r"\nabla J" in words(user)
    assert user.scene.view.notation == "ng" and not window.isWindowModified()


def test_a_choice_on_a_page_holds_for_the_course_and_is_no_change(user, window, qtbot):
    workspace = window.workspace
    open_lesson(user, "by-hand")
    workspace.pass_to_lesson("learning-rate", at_end=False)
    user.wait()
    choose_on_page(user, qtbot, NG)
    assert "α" in words(user) and workspace.lecture.lesson == "learning-rate" and not workspace.lecture.draft.trials
    user.press("Ctrl+Z")
    assert "η" in words(user) and not window.isWindowModified()
    choose_on_page(user, qtbot, NG)
    user.press("Ctrl+PgDown")
    assert "α" in words(user) and user.scene.view.notation == "ng"
    workspace.pass_to_lesson("by-hand", at_end=False)
    assert r"\partial J" in words(user)
    assert not any(document.is_modified for document in workspace.documents)
    user.press("Ctrl+W")
    assert workspace.lecture is None and user.scene.view.notation == "ng"


def test_a_lessons_slides_are_in_its_notation(user, qtbot, tmp_path):
    open_lesson(user, "learning-rate")
    choose_on_page(user, qtbot, NG)
    user.menu("deck")
    user.choose("deck.format", "PDF vector pages")
    qtbot.waitUntil(user.dialog().export_button.isEnabled, timeout=60_000)
    user.answer("Export…")
    user.name_file(tmp_path / "deck.pdf")
    qtbot.waitUntil((tmp_path / "deck.pdf").exists, timeout=60_000)
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "deck.pdf").pages)
    assert "α" in text and "η" not in text


def test_a_task_stays_done(user, window, qtbot):
    lesson = open_lesson(user, "learning-rate", 5)
    user.click("show-answer")
    choose_on_page(user, qtbot, NG)
    qtbot.waitUntil(lambda: "α" in " ".join(block.text for block in user.widget("feedback").blocks))
    assert "Done" in user.widget("feedback").blocks[0].text and not lesson.is_modified


def test_the_names_of_runs_follow(user, qtbot):
    lesson = open_lesson(user, "find-the-bug", 3)
    choose_on_page(user, qtbot, NG)
    assert user.scene.runs[0].name == "(2/m) Σr" and not lesson.draft.trials


def test_a_users_files_keep_their_notation(user, window, qtbot, tmp_path):
    gd.save(gd.Scene(), tmp_path / "scene.toml")
    window.opener.open(tmp_path / "scene.toml")
    user.wait()
    open_lesson(user, "learning-rate")
    choose_on_page(user, qtbot, NG)
    assert window.workspace.scene.store.scene == gd.Scene()
    (tmp_path / "own.toml").write_text("[[pages]]\ntext = 'η, {s.rate}'\n" * 2, encoding="utf-8")
    window.opener.open(tmp_path / "own.toml")
    assert words(user) == "η, η"
    choose_on_page(user, qtbot, NG)
    assert words(user) == "η, α" and not window.isWindowModified()
    user.press("Ctrl+PgDown")
    assert words(user) == "η, η"


@pytest.mark.parametrize(("loss", "is_told"), [("mse", True), ("half-mse", False), ("sse", False)])
def test_ngs_letters_do_not_bring_his_cost(user, window, loss, is_told):
    window.store.edit({"model.loss": loss})
    user.wait()
    user.choose("view.notation", NG)
    assert ("Half the mean" in user.status) == is_told and user.scene.model.loss == loss
