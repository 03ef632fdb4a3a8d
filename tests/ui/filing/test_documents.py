"""Tables in, and scenes saved, shared and brought back."""

import pytest
from driver import User
from PySide6.QtWidgets import QApplication, QTableView

import gd_explorer as gd
from gd_explorer.scene.presets import FIRST_SCENE
from gd_explorer.ui.application import report_unexpected
from gd_explorer.ui.state.preferences import recent_files


@pytest.fixture
def sales(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("id,TV,<i>Radio</i>,Sales\n1,100,9,15\n2,200,3,25\n3,n/a,5,7\n4,400,1,45\n5,300,7,35\n")
    return path


def test_a_dropped_table_is_previewed_and_opens_converging(user, sales):
    user.drop(sales)
    assert "line 4" in user.dialog().message.text()
    assert user.dialog().cells.item(0, 1).text() == "100"
    user.answer("Fit these columns")
    assert user.solution.objective.optimum == pytest.approx((0.1, 5))
    assert (user.solution.run.verdict, user.widget("run.scaling").currentText()) == ("converged", "Standardize")
    user.choose("data.x", "<i>Radio</i>")
    assert user.window.board_view.board.places["fit"].panel.axes.x.label == "<i>Radio</i>"
    assert (user.solution.regression.rows, user.solution.run.verdict) == (5, "converged")


def test_an_ambiguous_table_waits_for_the_user_to_decide(user, tmp_path):
    (tmp_path / "days.csv").write_text("day,y\n01/02/2024,1\n01/03/2024,2\n01/05/2024,4\n")
    user.drop(tmp_path / "days.csv")
    assert (user.dialog().fit.isEnabled(), "01/02/2024" in user.dialog().message.text()) == (False, True)
    user.choose("date_order", "Month, day")
    user.answer("Fit these columns")
    assert user.solution.objective.optimum == pytest.approx((1, 1))


def test_no_date_order_is_offered_for_a_table_without_dates(user, tmp_path):
    (tmp_path / "plain.csv").write_text("x,y,z\n1,2,7\n2,4,1\n3,5,2\n")
    user.drop(tmp_path / "plain.csv")
    assert (user.sees("decimal"), user.sees("date_order")) == (True, False)


def test_cells_pasted_from_a_spreadsheet_are_fitted_and_count_as_unsaved(user, window):
    QApplication.clipboard().setText("size\tprice\n1\t300\n2\t500\n3\t700\n")
    user.press("Ctrl+V")
    user.answer("Fit these columns")
    assert user.solution.objective.optimum == pytest.approx((200, 100))
    assert window.isWindowModified()


@pytest.mark.parametrize(("name", "content"), [("bad.toml", "[data]\nn = 0"), ("empty.csv", "")])
def test_a_bad_file_leaves_the_scene_alone(user, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    user.drop(tmp_path / name)
    said = user.dialog().text() if name == "bad.toml" else user.dialog().message.text()
    assert ("data.n" if name == "bad.toml" else "empty.csv") in said
    assert user.scene == gd.Scene()


def test_a_saved_scene_reopens_with_its_view_and_step(user, window, tmp_path):
    user.type("run.learning_rate", "0.4")
    user.pick_in(user.plot_menu("fit"), "Residuals")
    user.press("Right", "Right", "+", "Ctrl+S")
    user.name_file(tmp_path / "lecture")
    picture = user.picture()
    assert (window.isWindowModified(), window.windowTitle().startswith("lecture.toml")) == (False, True)
    user.press("Ctrl+N")
    assert user.scene == FIRST_SCENE
    assert recent_files() == [tmp_path / "lecture.toml"]
    user.press("Ctrl+O")
    user.name_file(tmp_path / "lecture.toml")
    assert (window.player.step, user.picture()) == (2, picture)


def test_a_table_that_has_changed_is_noticed_and_can_be_accepted(user, sales, monkeypatch):
    monkeypatch.setattr("gd_explorer.files.saving.MOST_COPIED", 0)
    gd.save(gd.load(sales), sales.with_suffix(".toml"))
    user.drop(sales.with_suffix(".toml"))
    sales.write_text("TV,Sales\n1,2\n2,4\n")
    user.drop(sales.with_suffix(".toml"))
    assert ("has changed" in user.dialog().text(), user.solution.regression.rows) == (True, 4)
    user.answer("Use the new table")
    assert (user.solution.regression.rows, user.window.isWindowModified()) == (2, True)


def test_a_scene_travels_through_the_clipboard(user, window):
    user.type("data.n", "7")
    user.press("Right", "Ctrl+C", "Ctrl+Z", "Home", "Ctrl+V")
    assert (user.scene.data.n, window.player.step) == (7, 1)


def test_closing_asks_about_unsaved_work(user, window, tmp_path):
    user.type("data.n", "7")
    user.press("Ctrl+Q")
    user.answer("Cancel")
    assert window.isVisible()
    user.press("Ctrl+Q")
    user.answer("Save")
    user.name_file(tmp_path / "kept.toml")
    assert (window.isVisible(), gd.load(tmp_path / "kept.toml").data.n) == (False, 7)


def test_an_example_does_not_overwrite_the_open_file(user, window, tmp_path):
    gd.save(gd.Scene(gd.Generated(n=7)), tmp_path / "mine.toml")
    user.drop(tmp_path / "mine.toml")
    user.menu("example-An outlier")
    user.press("Ctrl+S")
    assert user.dialog() is not None
    assert gd.load(tmp_path / "mine.toml").data.n == 7


def test_an_unexpected_error_is_shown_with_its_details(user, capsys):
    report_unexpected(ZeroDivisionError, ZeroDivisionError("a test"), None)
    assert "ZeroDivisionError: a test" in user.dialog().detailedText()
    user.answer("OK")
    user.press("Right")
    assert user.window.player.step == 1


def test_closing_asks_about_a_cell_that_is_half_typed(user, window):
    user.menu("point-table")
    table = window.findChild(QTableView)
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 1))
    user.press("F2", "7")
    assert not window.close()
    assert user.scene.data.y[0] == 7


def test_a_table_that_was_passed_to_the_window_travels_in_the_saved_scene(open_window, sales, tmp_path):
    user = User(open_window(gd.load(sales)))
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine.toml")
    assert gd.load(tmp_path / "mine.toml").data.y == (15, 25, 45, 35)
