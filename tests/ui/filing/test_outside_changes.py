"""Files and tables that are edited, moved or deleted behind the window's back, and files from other people."""

import pytest
from driver import User
from PySide6.QtWidgets import QApplication

import gd_explorer as gd
from gd_explorer.files.lectures import read_lecture

TALK = '# for Monday\n[[pages]]\ntitle = "One"  # keep it short\n\n[[pages]]\ntitle = "Two"\n'
WITH_TABLE = """
[[pages]]
title = "One"
[[pages]]
title = "Two"
scene.data = { kind = "file", path = "salaries.csv" }
scene.runs = [{ scaling = "standardize" }]
"""


@pytest.fixture
def talk(tmp_path):
    (path := tmp_path / "talk.toml").write_text(TALK)
    return path


@pytest.fixture
def salaries(tmp_path):
    (path := tmp_path / "salaries.csv").write_text("age,pay\n20,31337\n30,41000\n40,52000\n")
    return path


def titles(path):
    return [page.title for page in read_lecture(path).pages]


def retitle(user, path, title):
    user.drop(path)
    user.click("edit-lecture")
    user.write("page-title", title)


def test_saving_keeps_comments(user, talk):
    retitle(user, talk, "Mine")
    user.press("Ctrl+S")
    assert talk.read_text() == TALK.replace("One", "Mine")


def test_an_outside_edit_is_offered_on_coming_back_and_undo_has_the_other_side(user, window, talk):
    retitle(user, talk, "Mine")
    talk.write_text(TALK.replace("Two", "Theirs"))
    user.come_back()
    user.answer("Reload")
    assert [user.widget("pages").item(row).text() for row in (0, 1)] == ["1. One", "2. Theirs"]
    assert not window.isWindowModified()
    user.press("Ctrl+Z")
    assert user.widget("page-title").text() == "Mine" and window.isWindowModified()


def test_a_scene_is_reloaded_likewise_and_offered_only_once(user, window, tmp_path):
    gd.save(gd.Scene(), path := tmp_path / "mine.toml")
    user.drop(path)
    gd.save(gd.Scene(gd.Generated(n=7)), path)
    user.come_back()
    user.answer("Cancel")
    user.come_back()
    assert not user.dialog() and window.isWindowModified()
    user.menu("reload")
    assert user.scene.data.n == 7 and not window.isWindowModified()


@pytest.mark.parametrize("keys", ["Ctrl+S", "Ctrl+Q"])
def test_saving_never_replaces_an_outside_edit_unasked(user, talk, tmp_path, keys):
    retitle(user, talk, "Mine")
    talk.write_text(TALK.replace("Two", "Theirs"))
    user.press(keys)
    if keys == "Ctrl+Q":
        user.answer("Save")
    user.answer("Save under another name…")
    user.name_file(tmp_path / "mine.toml")
    assert (titles(talk), titles(tmp_path / "mine.toml")) == (["One", "Theirs"], ["Mine", "Two"])


def test_saving_offers_to_reload_too(user, talk):
    retitle(user, talk, "Mine")
    talk.write_text(TALK.replace("One", "Theirs"))
    user.press("Ctrl+S")
    user.answer("Reload")
    assert user.widget("page-title").text() == titles(talk)[0] == "Theirs" and not user.dialog()


def test_two_windows_on_one_file_do_not_overwrite_each_other(user, open_window, talk):
    retitle(user, talk, "First")
    other = User(open_window())
    retitle(other, talk, "Second")
    other.press("Ctrl+S")
    user.come_back()
    user.answer("Cancel")
    user.press("Ctrl+S")
    assert titles(talk)[0] == "Second"
    user.answer("Replace it")
    assert titles(talk)[0] == "First"
    assert not other.window.close()


def test_a_file_that_has_gone_is_asked_about_and_written_again(user, window, talk):
    user.drop(talk)
    talk.unlink()
    user.press("Ctrl+Q")
    user.answer("Save")
    assert talk.read_text() == TALK and not window.isVisible()


def test_save_as_saves_the_lecture(user, window, talk, tmp_path):
    retitle(user, talk, "Mine")
    user.press("Ctrl+Shift+S")
    user.name_file(tmp_path / "copy")
    assert (titles(talk), titles(tmp_path / "copy.toml")) == (["One", "Two"], ["Mine", "Two"])
    assert window.windowTitle().startswith("copy.toml") and window.close()


@pytest.mark.parametrize("name", ["week1", "week1.2"])
def test_a_name_without_its_suffix_replaces_nothing_unasked(user, tmp_path, name):
    (path := tmp_path / f"{name}.toml").write_text("[data]\nn = 7\n")
    user.press("Ctrl+S")
    user.name_file(tmp_path / name)
    user.answer("Cancel")
    assert gd.load(path).data.n == 7
    user.press("Ctrl+S")
    user.name_file(tmp_path / name)
    user.answer("Replace")
    assert gd.load(path).data.n == 100


def test_a_page_whose_table_is_missing_is_entered_edited_saved_and_mended(user, talk, salaries):
    talk.write_text(WITH_TABLE)
    moved = salaries.rename(salaries.with_name("moved.csv"))
    user.drop(talk)
    user.press("PgDown")
    assert "salaries.csv" in user.widget("fault").text() and not user.sees("scrubber")
    user.click("edit-lecture")
    user.write("page-title", "Pay")
    user.press("Ctrl+S")
    assert talk.read_text() == WITH_TABLE.replace("Two", "Pay")
    user.click("delete-page")
    assert not user.sees("fault")
    user.press("Ctrl+Z")
    user.click("locate-table")
    user.name_file(moved)
    assert user.solution.regression.rows == 3 and not user.sees("fault")
    user.press("Ctrl+S")
    moved.unlink()
    assert read_lecture(talk).pages[1].scene.data.y == (31337, 41000, 52000)


@pytest.mark.parametrize("as_page", [False, True])
def test_a_big_table_that_has_moved_is_saved_from_memory(user, salaries, tmp_path, monkeypatch, as_page):
    monkeypatch.setattr("gd_explorer.files.saving.MOST_COPIED", 0)
    user.drop(salaries)
    user.answer("Fit these columns")
    user.press(*["Ctrl+M"] * as_page)
    salaries.unlink()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine.toml")
    assert gd.load(tmp_path / "mine.toml").data.y == (31337, 41000, 52000)


def test_a_table_that_a_received_lecture_names_stays_out_of_it(user, talk, salaries):
    talk.write_text(WITH_TABLE)
    retitle(user, talk, "Mine")
    user.press("Ctrl+PgDown", "Ctrl+S")
    user.menu("copy-scene")
    assert user.solution.regression.rows == 3
    assert "31337" not in talk.read_text() + QApplication.clipboard().text()


def test_its_rows_go_in_only_once_its_path_was_seen_and_agreed_to(user, talk, salaries):
    talk.write_text(WITH_TABLE)
    user.drop(talk)
    user.press("PgDown")
    user.click("edit-lecture")
    user.click("edit-points")
    user.click_at(user.spot("fit", 25, 40000))
    user.press("Ctrl+S")
    assert str(salaries) in user.dialog().text()
    user.answer("Cancel")
    assert talk.read_text() == WITH_TABLE
    user.press("Ctrl+S")
    user.answer("Copy the rows in")
    assert len(read_lecture(talk).pages[1].scene.data.y) == 4


def test_a_received_scene_whose_table_has_gone_asks_before_copying_it_in(user, salaries, tmp_path):
    (path := tmp_path / "theirs.toml").write_text('[data]\nkind = "file"\npath = "salaries.csv"\n')
    user.drop(path)
    salaries.unlink()
    user.press("Ctrl+S")
    assert str(salaries) in user.dialog().text()
    user.answer("Copy the rows in")
    assert gd.load(path).data.y == (31337, 41000, 52000)


@pytest.mark.parametrize("answer", ["Keep the path", "Copy the rows in"])
def test_a_copy_in_another_folder_keeps_the_path_or_takes_the_rows(user, talk, salaries, tmp_path, answer):
    talk.write_text(WITH_TABLE)
    (copy := tmp_path / "mine" / "copy.toml").parent.mkdir()
    user.drop(talk)
    user.press("Ctrl+Shift+S")
    user.name_file(copy)
    assert str(salaries) in user.dialog().text() and not copy.exists()
    user.answer(answer)
    user.press("Ctrl+S")
    assert not user.dialog()
    if answer == "Keep the path":
        assert copy.read_text() == WITH_TABLE
    else:
        assert read_lecture(copy).pages[1].scene.data.y == (31337, 41000, 52000)


def test_a_scene_from_another_folder_does_not_become_a_page_that_cannot_find_its_table(user, salaries, tmp_path):
    (scene := tmp_path / "theirs.toml").write_text('[data]\nkind = "file"\npath = "salaries.csv"\n')
    (talk := tmp_path / "mine" / "talk.toml").parent.mkdir()
    talk.write_text(TALK)
    retitle(user, talk, "Mine")
    user.drop(scene)
    user.press("Ctrl+S")
    user.answer("Copy the rows in")
    assert read_lecture(talk).pages[0].scene.data.y == (31337, 41000, 52000)


def test_the_rows_of_a_lost_table_that_no_scene_can_hold_are_written_beside_it(user, salaries, tmp_path, monkeypatch):
    monkeypatch.setattr("gd_explorer.files.saving.MAX_BYTES", 1000)
    salaries.write_text('"age, in years",pay\n' + "".join(f"{age / 7},{age**2 / 3}\n" for age in range(99)))
    user.drop(salaries)
    user.answer("Fit these columns")
    salaries.unlink()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine.toml")
    user.press("Ctrl+S")
    (table,) = tmp_path.glob("*.csv")
    assert table.name in user.status
    assert gd.solve(gd.load(tmp_path / "mine.toml")).summary()["runs"] == user.solution.summary()["runs"]


def test_every_path_in_a_lecture_starts_from_its_folder(user, talk, salaries, tmp_path):
    (tmp_path / "other.csv").write_text("age,pay\n1,7\n2,14\n3,21\n4,28\n")
    text = """
[[pages]]
text = "Slope {best_w data.path=other.csv}"
scene.data = { kind = "file", path = "salaries.csv" }
prediction = { question = "Which?", choices = ["This", "That"], answer = 1, before.data.path = "other.csv" }
[[pages]]
scene = {}
task.text = "Load it"
task.conditions = [{ value = "{best_w}", equals = 7 }]
task.answer.data = { kind = "file", path = "other.csv" }
"""
    talk.write_text(text)
    assert gd.load_lecture(talk).pages[0].text == "Slope 7"
    user.drop(talk)
    assert user.solution.regression.rows == 4
    user.press("Ctrl+S", "Ctrl+PgDown")
    assert talk.read_text() == text
    user.click("show-answer")
    assert user.solution.regression.rows == 4
