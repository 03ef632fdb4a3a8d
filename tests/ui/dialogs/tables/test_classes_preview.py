"""A table whose y has two values, from the preview to the figure."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

MARKS = "mark\tresult\n" + "".join(
    f"{mark}\t{'pass' if mark + 5 * (mark % 2) > 61 else 'fail'}\n" for mark in range(50, 70)
)


def pasted(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")
    return user.dialog()


def test_two_words_are_offered_as_classes(user):
    dialog = pasted(user, MARKS)
    assert dialog.classes.isVisible()
    assert "“fail” counts as 0 and “pass” as 1" in dialog.message.text()
    user.answer("Fit these columns")
    assert user.solution.classifier.class_names == ("fail", "pass")
    assert user.solution.run.verdict == "converged"


def test_the_offer_can_be_declined(user):
    dialog = pasted(user, MARKS)
    QTest.mouseClick(dialog.classes, Qt.MouseButton.LeftButton, pos=QPoint(8, dialog.classes.height() // 2))
    user.wait()
    user.answer("Fit these columns")
    assert user.solution.scene.model.loss == "mse"


def test_numbers_are_not_offered_as_classes(user):
    assert not pasted(user, "x\ty\n1\t2\n2\t3\n3\t5\n4\t5\n").classes.isVisible()
    user.answer("Cancel")
