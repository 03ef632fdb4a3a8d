"""Work comes back after a crash."""

import json
import shutil
import sys

import pytest
from driver import User

import gd_explorer as gd
from gd_explorer.files import table_paths
from gd_explorer.files.lectures import read_lecture
from gd_explorer.ui.filing.recovery import Recovery
from gd_explorer.ui.state.preferences import home


@pytest.fixture
def recovery(window):
    return Recovery(window.workspace, window)


@pytest.fixture
def launch(open_window):
    def launch():
        user = User(open_window())
        Recovery(user.window.workspace, user.window).restore()
        user.wait()
        return user

    return launch


def keep(user, recovery):
    user.wait()
    recovery.keep()
    user.wait()


def crash(user, recovery):
    keep(user, recovery)
    recovery._timer.blockSignals(True)
    recovery._lock.unlock()  # as the system does for a process that is killed


def test_the_last_state_comes_back_after_a_crash_but_not_from_a_live_window(user, recovery, launch, tmp_path):
    (sales := tmp_path / "sales.csv").write_text("TV,Sales\n100,15\n200,25\n400,45\n300,36\n")
    user.drop(sales)
    user.answer("Fit these columns")
    user.type("run.learning_rate", "0.25")
    user.press("Right", "Right")
    keep(user, recovery)
    sales.unlink()
    assert launch().scene == gd.Scene()
    crash(user, recovery)
    other = launch()
    assert other.solution.summary()["runs"] == user.solution.summary()["runs"]
    assert (other.window.player.step, other.window.isWindowModified()) == (2, True)


def test_an_unsaved_lecture_and_the_scene_behind_it_come_back(user, recovery, launch):
    user.type("data.n", "7")
    user.press("Ctrl+M", "Ctrl+M")
    user.write("page-notes", "Do not lose this")
    user.type("run.learning_rate", "0.3")
    crash(user, recovery)
    other = launch()
    assert other.widget("page-notes").toPlainText() == "Do not lose this"
    assert (other.scene.run.learning_rate, other.window.isWindowModified()) == (0.3, True)
    other.click("close-lecture")
    other.answer("Don't save")
    assert other.scene.data.n == 7


def test_a_lecture_with_a_missing_table_comes_back_and_still_notices_an_outside_edit(user, recovery, launch, tmp_path):
    text = '# mine\n[[pages]]\nscene.data = { kind = "file", path = "gone.csv" }\n'
    (path := tmp_path / "talk.toml").write_text(text)
    user.drop(path)
    user.click("edit-lecture")
    user.write("page-title", "Kept")
    crash(user, recovery)
    path.write_text(text + "# theirs\n")
    other = launch()
    other.come_back()
    other.answer("Cancel")
    other.press("Ctrl+S")
    other.answer("Replace it")
    assert read_lecture(path).pages[0].title == "Kept" and '"gone.csv"' in path.read_text()


def test_points_edited_on_a_page_that_was_left_come_back(user, window, recovery, launch, tmp_path):
    (path := tmp_path / "talk.toml").write_text("[[pages]]\n[[pages]]\n")
    user.drop(path)
    user.press("E")
    user.click_at(user.spot("fit", 1.0, 2.0))
    user.press("Ctrl+PgDown")
    crash(user, recovery)
    other = launch()
    other.press("Ctrl+PgUp")
    assert other.solution.regression.rows == 101 and other.window.isWindowModified()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let a locked folder be removed")
def test_recovery_says_when_it_cannot_write_and_goes_on_when_it_can(user, recovery, launch):
    folder = home() / "recovery"
    shutil.rmtree(folder)
    folder.write_text("in the way")
    user.type("data.n", "7")
    keep(user, recovery)
    assert "would not come back after a crash" in user.status
    folder.unlink()
    crash(user, recovery)
    assert launch().scene.data.n == 7


def test_a_file_of_the_first_release_is_restored(launch, tmp_path):
    (path := tmp_path / "talk.toml").write_text('[[pages]]\ntitle = "Old"\n')
    shown = {"format": 1, "runs": [{"learning_rate": 0.3}], "view": {"step": 2}}
    lecture = {"text": 'format = 1\n\n[[pages]]\ntitle = "New"\n', "path": str(path), "lesson": "", "modified": True}
    lecture |= {"index": 0, "editing": True, "shown": shown}
    state = {"scene": {"format": 1, "data": {"kind": "generated", "n": 7}}, "path": None, "title": "", "modified": True}
    (home() / "recovery").mkdir()
    (home() / "recovery" / "old.json").write_text(json.dumps(state | {"lecture": lecture}))
    user = launch()
    assert user.window.player.step == 2
    user.press("Ctrl+S", "Ctrl+W")
    (page,) = read_lecture(path).pages
    assert (page.title, page.scene.run.learning_rate) == ("New", 0.3)
    assert user.scene.data.n == 7 and user.window.isWindowModified()


def test_a_damaged_file_is_kept_and_named(launch):
    (home() / "recovery").mkdir()
    (home() / "recovery" / "old.json").write_text('{"scene": {"da')
    assert "old.failed" in launch().dialog().text()
    assert (home() / "recovery" / "old.failed").exists()


@pytest.mark.parametrize("start", ["", "# one\n[[pages]]\n\n# two\n[[pages]]\n[pages.scene]\n"])
def test_comments_and_paths_come_back_as_written_though_the_file_has_gone(user, recovery, launch, tmp_path, start):
    (tmp_path / "pay.csv").write_text("age,pay\n20,31\n30,41\n40,52\n")
    text = start + "data = { kind = 'file', path = './pay.csv' }  # theirs\nview.step = 0\n"
    (path := tmp_path / "theirs.toml").write_text(text)
    user.drop(path)
    crash(user, recovery)
    path.unlink()
    table_paths._written.clear()  # as in a new process
    launch().press("Ctrl+S")
    assert path.read_text() == text
