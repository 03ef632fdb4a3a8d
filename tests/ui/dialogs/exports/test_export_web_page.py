from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

import gd_explorer as gd
from gd_explorer.exporting.options import options_from


def test_the_window_writes_the_page_that_python_does(qtbot, user, tmp_path):
    user.press("Ctrl+E")
    user.choose("export.format", "Interactive web page")
    QTest.keyClicks(user.widget("export.vary"), "run.max_steps=2,3")
    panels = user.dialog().form.options().panels
    assert user.dialog().form.options().vary == options_from({"vary": {"run.max_steps": [2, 3]}}).vary
    user.answer("Export…")
    field = user.dialog().findChild(QLineEdit, "fileNameEdit")
    field.setText(str(tmp_path / "window.html"))
    QTest.keyClick(field, Qt.Key.Key_Return)
    qtbot.waitUntil((tmp_path / "window.html").exists, timeout=60_000)
    gd.export(user.scene, tmp_path / "python.html", panels=panels, vary="run.max_steps=2,3")
    assert (tmp_path / "window.html").read_bytes() == (tmp_path / "python.html").read_bytes()
