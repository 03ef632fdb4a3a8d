import pytest
from PySide6.QtWidgets import QApplication


def test_copy_as_numpy_gives_the_numbers_on_screen(user):
    user.menu("copy-numpy")
    names = {}
    exec(QApplication.clipboard().text(), names)
    run = user.solution.run
    assert (*names["w"], names["b"]) == pytest.approx((*run.w[-1], run.b[-1]))
