"""The real window, switched to Chinese: no English is left, and no character is a box."""

import os
import subprocess
import sys

import pytest
from english import english_in
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QTextLayout
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QLineEdit, QMenu, QTableView, QWidget

import gd_explorer as gd
from gd_explorer.base import i18n
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting import theme
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.ui.state import language
from gd_explorer.ui.state.preferences import settings

_WORDY = ("text", "title", "toolTip", "placeholderText", "suffix", "windowTitle", "accessibleName")


def texts_in(root):
    for widget in (root, *root.findChildren(QWidget)):
        if isinstance(widget, QMenu):
            yield from (action.text() for action in widget.actions())
        if not widget.isVisible():
            continue
        yield from (text for name in _WORDY if isinstance(text := widget.property(name), str))
        if isinstance(widget, QComboBox | QAbstractItemView):
            model = widget.model()
            yield from (str(model.index(row, 0).data() or "") for row in range(min(model.rowCount(), 50)))
        if isinstance(widget, QTableView):
            yield from (str(model.headerData(at, Qt.Orientation.Horizontal)) for at in range(model.columnCount()))


@pytest.fixture
def painted(monkeypatch):
    texts, draw = set(), QPainter.drawText

    def record(painter, *arguments):
        texts.update(argument for argument in arguments if isinstance(argument, str))
        return draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", record)
    return texts


@pytest.fixture
def chinese(user):
    if language.chinese_font_problem():
        pytest.skip("no Chinese font is installed")
    user.menu("set_language-zh")
    yield user
    language.speak("en")


def test_english_is_noticed(user, painted):
    user.picture()
    assert {"Learning rate η", "Save as…"} <= set(english_in(texts_in(user.window)))
    assert english_in(painted)


def test_controls_menus_and_tables(chinese):
    chinese.unfold()
    texts = set(texts_in(chinese.window))
    for panel in chinese.scene.view.panels:
        menu = chinese.plot_menu(panel)
        texts.update(texts_in(menu))
        menu.close()
    assert {"学习率 η", "等比例坐标轴", "另存为…"} <= texts
    for command in ("step-table", "point-table", "race-optimizers", *(f"example-{title}" for title in PRESETS)):
        chinese.menu(command)
        if chinese.dialog():
            chinese.answer("不保存")
        texts.update(texts_in(chinese.window))
    assert english_in(texts) == []


def test_every_panel(chinese, painted):
    seen = set()
    for changes in (
        {"data.n_test": 10, "run.batch_size": 4, "run.max_steps": 20, "model.l2": 0.1},
        {"run.optimizer": "momentum", "run.learning_rate": 50, "run.scaling": "standardize", "run.max_steps": 20},
        {"model.fixed_b": 0.0},
        {"runs": (gd.Run(optimizer="adagrad", max_steps=20), gd.Run(max_steps=20))},
        {"data.w": (1.0, 2.0, 3.0), "run.max_steps": 20},
    ):
        scene = gd.edit(gd.Scene(), changes)
        solution = gd.solve(scene)
        panels = [panel for panel in PANELS if figure_for(panel, solution)]
        seen.update(panels)
        for first in range(0, len(panels), 4):
            chinese.window.opener.begin_from(gd.edit(scene, {"view.panels": panels[first : first + 4]}), "Untitled")
            chinese.wait()
            chinese.picture()
            chinese.wait()
            chinese.picture()
            painted.update(texts_in(chinese.window))
    assert seen == set(PANELS)
    assert "期望测试误差" in painted
    assert english_in(painted) == []


@pytest.mark.parametrize("command", ["export", "diagnosis", "shortcuts", "about", "gallery"])
def test_dialogs(chinese, painted, command):
    chinese.menu(command)
    dialog = chinese.dialog()
    dialog.grab()
    assert english_in([*texts_in(dialog), *painted]) == []
    dialog.reject()


def test_the_table_dialog(chinese, tmp_path):
    (tmp_path / "房价.csv").write_text("面积,价格\n1,2\n2,无\n3,5\n4,9\n", encoding="utf-8")
    chinese.window.opener.open(tmp_path / "房价.csv")
    chinese.wait()
    texts = list(texts_in(chinese.dialog()))
    assert any("略去了 1 行" in text for text in texts)
    assert english_in(texts, but="csv UTF GBK Big Shift JIS Windows Latin EUC") == []  # encodings
    chinese.dialog().reject()


def test_a_lesson_its_editor_and_presenting(chinese):
    chinese.window.opener.open_lesson("canyon", 2)
    chinese.wait()
    texts = set(texts_in(chinese.window))
    for command in ("present", "leave-presenting", "edit-lecture"):
        chinese.menu(command)
        texts.update(texts_in(chinese.window))
    assert {"揭晓", "讲义标题"} <= texts
    assert english_in(texts, but="rate last") == []  # as placeholders and stops are typed in the editor


def test_qts_own_words_follow_the_language_both_ways(chinese):
    def context_menu():
        field = QLineEdit()
        return " ".join(action.text() for action in field.createStandardContextMenu().actions())

    assert "粘贴" in context_menu()
    chinese.menu("set_language-en")
    assert "Paste" in context_menu()
    assert not any("学" in text for text in texts_in(chinese.window))


def test_two_lines_fit_in_the_status_line(chinese):
    chinese.window.workspace.notify("第一行\n第二行")
    chinese.wait()
    label = chinese.window.status.label
    assert label.heightForWidth(label.width()) <= label.height()


def test_controls_and_figures_use_a_simplified_face(chinese):
    if len(theme.families()) < 2:
        pytest.skip("no Simplified Chinese font is installed")
    for font in (theme.font(), theme.font(bold=True), chinese.window.status.label.font()):
        layout = QTextLayout("直径误差", font)
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        assert {run.rawFont().familyName() for run in layout.glyphRuns()} <= set(theme.CHINESE_FAMILIES)


def test_without_a_font_the_window_stays_in_english_and_says_why(user, monkeypatch):
    monkeypatch.setattr(language, "has_glyph", str.isascii)
    user.menu("set_language-zh")
    assert any("Install Noto Sans CJK SC" in label.text() for label in user.dialog().findChildren(QLabel))
    assert i18n.language() == "en"
    assert not settings().contains("language")


_START = """
from PySide6.QtWidgets import QApplication, QMessageBox
from gd_explorer.cli import main
from gd_explorer.engine import precompile

def look(app):
    print([(box.text(), box.parent().windowTitle()) for box in app.allWidgets() if isinstance(box, QMessageBox)])

QApplication.exec, precompile.is_compiled = look, lambda: True
main(["--language", "zh"])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="fonts are hidden through fontconfig")
def test_starting_in_chinese_on_a_system_without_the_font(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    bare = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    done = subprocess.run([sys.executable, "-c", _START], env=bare, capture_output=True, text=True, check=True)
    assert "Install Noto Sans CJK SC" in done.stdout
    assert "Untitled" in done.stdout
