import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel


def said(user):
    lines = [label.text() for label in user.dialog().findChildren(QLabel) if label.isVisible()]
    return "\n".join(lines).replace("\u00a0", " ")


def test_it_compares_at_the_current_step_and_names_the_slip(user):
    user.press("Right")
    user.menu("diagnosis")
    assert user.widget("steps").text() == "1"
    user.type("numbers", "w=0.159537, b=0.139622")
    assert "Your numbers match," in said(user)
    user.type("numbers", "w=0.0797684, b=0.0698108")
    assert "half the mean" in said(user) and "Your numbers match," not in said(user)
    assert "w = 0.159536786" in said(user)


def test_its_own_example_matches_at_the_step_it_opens_with_and_at_another(user):
    user.menu("diagnosis")
    for _step in range(2):
        user.type("numbers", user.widget("numbers").placeholderText().removeprefix("such as "))
        assert "Your numbers match," in said(user)
        user.type("steps", "25")


def test_bad_input_is_explained_and_kept(user):
    user.menu("diagnosis")
    user.type("numbers", "<b>3</b>")
    assert "Numbers found: 1" in said(user) and user.widget("numbers").toPlainText() == "<b>3</b>"
    user.type("steps", "many")
    assert '"many" is not a number' in said(user)


def test_a_long_search_leaves_the_window_free_and_ends_with_the_dialog(user):
    user.menu("diagnosis")
    dialog = user.dialog()
    dialog.steps.setText("1900000")
    QTest.keyClicks(dialog.numbers, "1.2345 6.789")
    QTest.keyClick(dialog.numbers, Qt.Key.Key_Return)
    assert dialog.worker.busy
    QTest.keyClick(dialog.numbers, Qt.Key.Key_Escape)
    assert not dialog.worker.busy and user.dialog() is None


def test_a_dropped_history_joins_the_runs_at_its_first_difference(user, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("w,b\n0,0\n0.159537,0.139622\n0.3,0.2\n")
    user.drop(path)
    user.answer("Steps to check")
    user.dialog().worker.finish()
    user.wait()
    assert "leaves the right one at step 2" in said(user)
    assert user.solution.runs[1].w.tolist() == [[0], [0.159537], [0.3]]
    assert user.window.workspace.player.step == 1


def test_bare_rows_with_a_bug_in_b_can_be_checked_beside_the_plots(user, tmp_path):
    surface = user.solution.objective.surface("none")
    theta = np.array([0.3, 0.4])
    rows = []
    for step in range(20):
        theta = np.array([theta[0] - 0.01 * surface.gradient(theta)[0], 0.4])
        rows.append(f"{step} {theta[0]:.6f} {theta[1]:.6f}")
    path = tmp_path / "mine.txt"
    path.write_text("\n".join(rows))
    user.drop(path)
    user.answer("Steps to check")
    user.dialog().worker.finish()
    user.wait()
    assert "b: never moves" in said(user)
    assert user.dialog().x() - user.window.x() < 20


def test_data_with_the_names_of_parameters_can_be_fitted(user, tmp_path):
    path = tmp_path / "weights.csv"
    path.write_text("b,weight\n1,61\n2,64\n3,70\n4,71\n")
    user.drop(path)
    user.answer("Data to fit")
    assert type(user.dialog()).__name__ == "TableDialog" and len(user.solution.runs) == 1
