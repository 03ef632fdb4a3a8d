"""A seeded random user. For a long run, set RANDOM_USER_ACTIONS=5000 and RANDOM_USER_SEEDS=4."""

import os
import random

import numpy as np
import pytest
from driver import LEFT, RIGHT, User
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

import gd_explorer as gd
from gd_explorer.figures.board import Board
from gd_explorer.ui.menus import all_commands
from gd_explorer.ui.widgets.fields import Choice, Switch, TextField
from gd_explorer.ui.widgets.sliders import Slider

ACTIONS, SEEDS = int(os.environ.get("RANDOM_USER_ACTIONS", 150)), int(os.environ.get("RANDOM_USER_SEEDS", 2))
TEXTS = ["0", "1", "2", "3", "7", "15", "50", "-4", "0.3", "0.99", "1e-12", "1e3", "1e12", "", "abc", "1, 2", "<b>&"]
KEYS = ["Space", "Right", "Left", "PgDown", "PgDown", "PgUp", "Home", "End", "R", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Esc"]


class RandomUser(User):
    def __init__(self, window, seed, folder):
        super().__init__(window)
        self.random, self.folder, self.done = random.Random(seed), folder, []
        (folder / "table.csv").write_text("a;b;c\n1;2,5;3\n2;;5\n3;4,5;6\n4;1,5;9\n")
        (folder / "broken.toml").write_text("[data]\nn = -1")
        gd.save(gd.Scene(gd.Generated(n=9)), folder / "scene.toml")

    def pick(self, things):
        choice = self.random.choice(things)
        self.done.append(choice.objectName() or type(choice).__name__ if hasattr(choice, "objectName") else choice)
        return choice

    def visible(self, kind, within=None):
        return [each for each in (within or self.window).findChildren(kind) if each.isVisible() and each.isEnabled()]

    def act(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        elif dialog := self.dialog():
            self.use_dialog(dialog)
        else:
            self.window.activateWindow()
            self.pick(
                [self.command] * 4 + [self.control] * 5 + [self.key] * 3 + [self.pointer] * 2 + [self.rarity]
            )()  # fmt: skip

    def command(self):
        self.menu(self.pick([command.name for command in all_commands() if command.name != "quit"]))

    def key(self):
        self.press(self.pick(KEYS))

    def control(self):
        fields = [each for kind in (TextField, Choice, Switch, Slider) for each in self.visible(kind)]
        field = self.pick(fields) if fields else None
        if isinstance(field, TextField):
            field.setFocus(Qt.FocusReason.MouseFocusReason)
            field.selectAll()
            QTest.keyClicks(field, self.pick(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)  # and no waiting: the next action may overtake this one
        elif isinstance(field, Choice):
            QTest.keyClick(field, self.pick([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(field, Switch):
            QTest.keyClick(field, Qt.Key.Key_Space)
        elif field:
            self.drag(self.somewhere(field), self.somewhere(field), field)

    def somewhere(self, widget):
        return QPointF(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))

    def pointer(self):
        board = self.window.board_view
        spot, gesture = self.somewhere(board), self.pick(["click", "right-click", "drag", "drag the start", "wheel"])
        place = board.board.places.get("contour")
        if gesture == "drag the start" and place and place.panel and place.panel.tracks:
            start = np.clip(place.panel.tracks[0].points[0] * board.board.scale, -1e4, 1e4)
            spot = QPointF(*np.nan_to_num(start)) + QPointF(place.rect.topLeft())
        if gesture == "wheel":
            self.wheel(spot, self.pick([-30, -2, 2, 30]))
        elif "drag" in gesture:
            self.drag(spot, self.somewhere(board))
        else:
            self.click_at(spot, LEFT if gesture == "click" else RIGHT)

    def rarity(self):
        what = self.pick(["resize", "unfold", "open", "button", "button"])
        if what == "resize":
            self.window.resize(self.random.randint(700, 1700), self.random.randint(450, 1000))
        elif what == "unfold":
            self.unfold()
        elif what == "open":
            self.window.document.open(self.folder / self.pick(["table.csv", "scene.toml", "broken.toml", "gone.csv"]))
        elif buttons := [each for each in self.visible(QAbstractButton) if not each.property("opens_menu")]:
            QTest.mouseClick(self.pick(buttons), LEFT)

    def use_dialog(self, dialog):
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"new-{len(self.done)}" if saving else self.pick(["table.csv", "scene.toml"])
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            (dialog.accept if self.random.random() < 0.7 else dialog.reject)()
        elif (buttons := self.visible(QAbstractButton, dialog)) and self.random.random() < 0.7:
            QTest.mouseClick(self.pick(buttons), LEFT)
        else:
            dialog.reject()

    def check(self):
        """What is on screen equals a fresh solve of the scene, freshly drawn."""
        view = self.window.board_view
        self.window.player.pause()
        self.hover(QPointF(-5, -5))
        shown, fresh = self.picture(), gd.solve(self.scene)
        self.wait()
        for kept, new in zip(self.solution.runs, fresh.runs, strict=True):
            np.testing.assert_array_equal(kept.z, new.z)
        if not all(place.panel for place in view.board.places.values()):
            return  # a study was refused, and says so
        shown, expected = self.picture(), QImage(shown.size(), QImage.Format.Format_RGB32)
        expected.fill(view.theme.paper)
        with QPainter(expected) as painter:
            board = Board(fresh, QRect(expected.rect()), view.theme, view.zoom, on_screen=True)
            board.paint(painter, self.window.player.step, {})
        seen, wanted = (ndarray_from_qimage(each)[..., :3].astype(int) for each in (shown, expected))
        assert (np.abs(seen - wanted).max(axis=-1) > 60).mean() < 2e-3, self.done[-30:]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_user_breaks_nothing(window, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = RandomUser(window, seed, tmp_path)
    for count in range(1, ACTIONS + 1):
        user.act()
        QApplication.processEvents()
        if count % 25 == 0:
            user.check()
    window.store.edit({"run.max_steps": 2_000_000, "run.tolerance": 0.0})  # and close in mid-work
