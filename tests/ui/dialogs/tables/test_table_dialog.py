from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def pasted(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")
    return user.dialog()


def test_a_refusal_shows_the_columns_that_were_tried_and_no_command_line_option(user):
    dialog = pasted(user, "Area\tPrice\n50\t1,200\n60\t1,500\n")
    assert ([item.text() for item in dialog.x_list.selectedItems()], dialog.y_box.currentText()) == (["Area"], "Price")
    assert dialog.message.text().endswith("Choose the decimal mark.")
    user.choose("decimal", "Point")
    user.answer("Fit these columns")
    assert user.solution.regression.dataset.y.tolist() == [1200, 1500]


def test_the_preview_numbers_lines_and_marks_what_is_fitted(user):
    rows = "".join(f"n{line},{line},{'NA' if line in (4, 90) else line**2}\n" for line in range(3, 100))
    cells = pasted(user, f"A title\nname,distance to the nearest station,price\n{rows}").cells
    lines = [cells.verticalHeaderItem(row).text() for row in range(cells.rowCount())]
    assert lines == [*map(str, range(3, 43)), "90"]
    plain, x, y, lost, lost_later = (cells.item(*at) for at in ((0, 0), (0, 1), (0, 2), (1, 1), (40, 1)))
    assert plain.background() != x.background() == y.background() != lost.background()
    assert x.foreground() != lost.foreground() == lost_later.foreground()
    assert cells.columnWidth(1) > cells.fontMetrics().horizontalAdvance("distance to the nearest station")
    user.choose("y", "distance to the nearest station")
    assert cells.item(1, 1).foreground() == cells.item(0, 1).foreground()
    user.answer("Cancel")


def test_a_code_is_pointed_at_and_settled_either_way(user):
    rows = "".join(f"{line},{-999 if line == 70 else 2 * line}\n" for line in range(2, 100))
    dialog = pasted(user, f"x,y\n{rows}")
    cells = dialog.cells
    assert "-999 on line 70" in dialog.message.text() and "--" not in dialog.message.text()
    assert (dialog.focusWidget().objectName(), dialog.fit.isEnabled()) == ("missing", False)
    assert cells.verticalHeaderItem(40).text() == "70"
    assert cells.item(40, 1).background() != cells.item(0, 1).background()
    assert cells.viewport().rect().contains(cells.visualItemRect(cells.item(40, 1)).center())
    user.choose("missing", "-999")
    assert dialog.message.text().startswith("Rows to fit: 97.")
    user.choose("missing", "No code")
    assert dialog.message.text().startswith("Rows to fit: 98.")
    user.choose("missing", "-999")
    assert dialog.message.text().startswith("Rows to fit: 97.")
    box = user.widget("missing")
    box.lineEdit().selectAll()
    QTest.keyClicks(box, "-999 4")
    QTest.keyClick(box.lineEdit(), Qt.Key.Key_Return)
    user.wait()
    assert dialog.message.text().startswith("Rows to fit: 95.")
    user.answer("Fit these columns")
    assert user.solution.regression.dataset.y.tolist() == [2 * line for line in range(3, 100) if line not in (4, 70)]


def test_two_digit_years_are_settled_by_their_range(user):
    dialog = pasted(user, "born,y\n" + "".join(f"12/31/{37 * n % 100:02},{n}\n" for n in range(50)))
    assert (dialog.focusWidget().objectName(), dialog.fit.isEnabled()) == ("first_year", False)
    user.choose("first_year", "1900–1999")
    user.answer("Fit these columns")
    assert user.solution.regression.dataset.x_names == ("born (days from 1900-12-31)",)


TREES = "age,kind,girth,height\n" + "".join(
    f"{n},{('ash', 'elm', 'oak')[n % 3]},{n % 5},{n * n}\n" for n in range(2, 14)
)


def click_item(view, row):
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualItemRect(view.item(row)).center())


def test_a_small_scatter_chooses_its_columns(user):
    dialog = pasted(user, TREES)
    click_item(dialog.pairs, 1)
    user.wait()
    user.answer("Fit these columns")
    assert user.solution.regression.dataset.x_names == ("girth",)


def test_a_category_as_x_and_two_of_its_groups(user):
    dialog = pasted(user, TREES)
    click_item(dialog.x_list, 1)
    user.wait()
    assert dialog.scatter.solution.regression.dataset.x_names == ("kind=elm", "kind=oak")
    menu = user.widget("where").menu()
    for word in ("elm", "oak"):
        menu.popup(dialog.pos())
        for text in ("kind", word):
            shown = QApplication.activePopupWidget()
            shown.setActiveAction(next(action for action in shown.actions() if action.text() == text))
            if QApplication.activePopupWidget() is shown:
                QTest.keyClick(shown, Qt.Key.Key_Return)
        user.wait()
    assert "8 of 12" in dialog.message.text()
    user.answer("Fit these columns")
    assert user.solution.regression.dataset.x[:, 0].tolist() == [1, 0] * 4


def test_a_lone_column_is_shown_by_row(user):
    pasted(user, "week,sold\nfirst,5\nsecond,7\nthird,12\n")
    user.answer("Fit these columns")
    assert user.solution.regression.dataset.x[:, 0].tolist() == [1, 2, 3]
