"""A seeded random user. For a long run, set RANDOM_USER_ACTIONS=5000 and RANDOM_USER_SEEDS=0:4."""

import os
import random
import re
from collections import Counter
from functools import partial

import numpy as np
import pytest
from driver import LEFT, RIGHT
from marker import Marker
from msgspec import to_builtins
from msgspec.structs import replace
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
)
from random_scenes import FORMULAS, NO_NUMBER, mixed_scene, random_table

import gd_explorer as gd
from gd_explorer.figures.board import Board
from gd_explorer.figures.framing.marks import marks_on
from gd_explorer.files import saving
from gd_explorer.files.lectures import read_lecture
from gd_explorer.ui.board.marks.shapes import title_rooms
from gd_explorer.ui.filing.recovery import Recovery
from gd_explorer.ui.lectures.editor.lecture_editor import LectureEditor
from gd_explorer.ui.state.preferences import home
from gd_explorer.ui.widgets.fields import Choice, Switch, TextField
from gd_explorer.ui.widgets.formula_field import FormulaField
from gd_explorer.ui.widgets.sliders import Slider

ACTIONS = int(os.environ.get("RANDOM_USER_ACTIONS", 150))
SEEDS = range(*map(int, os.environ.get("RANDOM_USER_SEEDS", "0:2").split(":")))
TEXTS = ["0", "1", "2", "3", "7", "15", "50", "-4", "0.3", "0.99", "1e-12", "1e3", "1e12", "", "abc", "1, 2", "<b>&"]
KEYS = ["Space", "Right", "Left", "PgDown", "PgDown", "PgUp", "Home", "End", "R", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Esc"]
KEYS += ["K", "K", "Shift+K", "S", "M", "E", "Ctrl+D"]
WORDS = ["{loss}", "{accuracy}", "{best_w} {b}", "{rate step=3}", "{converged_at}", "{stable_below}", "{s.rate}", "{"]
WORDS += ["$x^2$", r"$\frac{1}{$", "**a** 100% & <b>_#", "- one", "0, 3, last", "1, 2, 4", "0.5", ""]
MARK_KEYS = ["Left", "Up", "Shift+Right", "Shift+Down", "Delete", "Esc", "Ctrl+Z"]


def opens_menu(button):
    """A click on such a button would wait until its menu is closed."""
    return button.property("opens_menu") or (hasattr(button, "menu") and button.menu())


class RandomUser(Marker):
    def __init__(self, window, seed, folder):
        super().__init__(window)
        self.random, self.folder, self.done = random.Random(seed), folder, []
        (folder / "table.csv").write_text("a;b;c\n1;2,5;3\n2;;5\n3;4,5;6\n4;1,5;9\n")
        (folder / "broken.toml").write_text("[data]\nn = -1")
        gd.save(gd.Scene(gd.Generated(n=9)), folder / "scene.toml")
        self.habits = [self.command] * 4 + [self.control] * 6 + [self.key] * 3 + [self.pointer] * 2 + [self.mark] * 3
        self.habits += [self.rarity, self.open_mixed, self.type_formula, self.use_list]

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
            self.pick(self.habits)()

    def open_mixed(self):
        """A table with categories, or a scene in which features meet."""
        if self.random.random() < 0.25:
            self.drop(random_table(self.random, self.folder))
        else:
            gd.save(mixed_scene(self.random, self.folder), path := self.folder / f"mixed-{len(self.done)}.toml")
            self.drop(self.pick([path]))
            self.unfold()

    def type_formula(self):
        for field in self.visible(FormulaField):
            field.setFocus()
            if self.random.random() < 0.7:
                field.selectAll()
            QTest.keyClicks(field, self.pick([*filter(str.isascii, FORMULAS), " + y", "^", "0", "("]))
            self.press(self.pick(["Return", "Return", "Esc", "Tab"]))

    def use_list(self, within=None):
        """Click in a list of runs or pages, in a table or on a tab."""
        if views := self.visible(QAbstractItemView, within) + self.visible(QTabBar, within):
            view = self.pick(views)
            area = view if isinstance(view, QTabBar) else view.viewport()
            spot = self.somewhere(area)
            spot.setY(spot.y() * self.random.random())  # a short list fills only the top
            QTest.mouseClick(area, LEFT, pos=spot.toPoint())
            self.wait()

    def write_words(self, within=None):
        if fields := self.visible(QLineEdit, within) + self.visible(QPlainTextEdit, within):
            field = self.pick(fields)
            field.setFocus()
            if self.random.random() < 0.5:
                field.selectAll()
            QTest.keyClicks(field, self.pick(WORDS))
            self.wait()

    def choose_any(self, within=None):
        if boxes := self.visible(QComboBox, within):
            self.choose_in(self.pick(boxes))

    def choose_in(self, box):
        if box.count():
            box.showPopup()
            box.view().setCurrentIndex(box.model().index(self.pick(range(box.count())), 0))
            QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def press_button(self, within=None):
        if buttons := [each for each in self.visible(QAbstractButton, within) if not opens_menu(each)]:
            QTest.mouseClick(self.pick(buttons), LEFT)

    def command(self):
        self.menu(self.pick([name for name in self.window.commands.table if name != "quit"]))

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
            self.choose_in(field)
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

    def mark(self):
        """Add, take, reword or delete a mark, rename a title, or use the pen."""
        view = self.window.board_view
        self.wait()
        if not (view.isVisible() and view.board.panels):
            return
        name = self.pick(list(view.board.panels))
        panel, corner = view.board.panels[name], QPointF(view.board.places[name].rect.topLeft())
        what = self.pick(["menu"] * 4 + ["drag", "keys", "double-click", "own menu", "pen"])
        texts = [mark.block.rect for mark in marks_on(panel, self.window.player.step) if mark.block]
        spot = self.random.choice(texts or list(title_rooms(panel).values())).center() * view.board.scale + corner
        if what == "menu" and self.sees(f"menu-{name}"):
            self.click(f"menu-{name}")
            self.wander_in_menu(("Add a mark", "Your marks", "Rename", "添加标记", "你的标记", "重命名"))
        elif what == "own menu" and texts:
            self.click_at(spot, RIGHT)
            self.wander_in_menu()
        elif what == "drag":
            self.drag(spot, self.somewhere(view))
        elif what == "keys":
            self.click_at(spot)
            self.press(*(self.pick(MARK_KEYS) for _key in range(3)))
        elif what == "double-click":
            self.double_click(spot)
        elif what == "pen" and self.window.presenter.active:
            self.press("D")
            if self.sees("pen-layer"):
                self.drag(self.somewhere(view), self.somewhere(view), self.widget("pen-layer"))
            self.press(self.pick(["D", "X", "PgDown"]))
        if self.sees("in-place") and self.random.random() < 0.9:  # or else the next action finds it open
            QTest.keyClicks(self.widget("in-place"), self.pick(TEXTS))
            QTest.keyClick(self.widget("in-place"), self.pick([Qt.Key.Key_Return] * 3 + [Qt.Key.Key_Escape]))

    def wander_in_menu(self, first=None):
        menu = QApplication.activePopupWidget()
        while menu:
            entries = [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]
            entries = [each for each in entries if first is None or each.text() in first]
            if not entries:
                break
            menu.setActiveAction(entry := self.pick(entries))
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu, first = entry.menu(), None
        self.wait()

    def rarity(self):
        what = self.pick(["resize", "unfold", "open", "button", "button"])
        if what == "resize":
            self.window.resize(self.random.randint(700, 1700), self.random.randint(450, 1000))
        elif what == "unfold":
            self.unfold()
        elif what == "open":
            self.window.opener.open(self.folder / self.pick(["table.csv", "scene.toml", "broken.toml", "gone.csv"]))
        else:
            self.press_button()

    def use_dialog(self, dialog):
        if isinstance(dialog, QFileDialog):
            is_saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"new-{len(self.done)}" if is_saving else self.pick(["table.csv", "scene.toml"])
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            (dialog.accept if self.random.random() < 0.7 else dialog.reject)()
        elif self.random.random() < 0.85:
            self.pick([self.press_button, self.press_button, self.choose_any, self.use_list, self.write_words])(dialog)
        else:
            dialog.reject()

    def check(self):
        """What is on screen equals a fresh solve of the scene, freshly drawn."""
        view = self.window.board_view
        self.wait()
        assert not [label.text() for label in self.visible(QLabel) if NO_NUMBER.search(label.text())], self.done[-30:]
        if self.window.store.fault:
            assert self.sees("fault")
            return
        if not view.isVisible():  # on a page of only words
            return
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
        in_window = not self.window.presenter.active
        with QPainter(expected) as painter:
            board = Board(fresh, QRect(expected.rect()), view.theme, view.zoom, on_screen=True, shows_handles=in_window)
            board.follow(self.window.player.moment)
            board.paint(painter, self.window.player.step, {})
            view.paint_overlays(painter, board)
        seen, wanted = (ndarray_from_qimage(each)[..., :3].astype(int) for each in (shown, expected))
        assert (np.abs(seen - wanted).max(axis=-1) > 60).mean() < 2e-3, self.done[-30:]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_user_breaks_nothing(window, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = RandomUser(window, seed, tmp_path)
    for count in range(1, ACTIONS + 1):
        user.act()
        QApplication.processEvents()
        if count % 25 == 0:
            user.check()
    window.store.edit({"run.max_steps": 2_000_000, "run.tolerance": 0.0})  # and close in mid-work


class RandomLecturer(RandomUser):
    """Makes pages of mixed scenes, fills in the editor's sheets, and presents them."""

    def __init__(self, window, seed, folder):
        super().__init__(window, seed, folder)
        self.habits = [self.write] * 10 + [self.command] * 5 + [self.key, self.control] * 2
        self.habits += [self.open_mixed, self.pointer, self.type_formula]

    def write(self):
        if editors := self.visible(LectureEditor):
            acts = [self.write_words, self.press_button, self.use_list] * 2
            self.pick([*acts, self.choose_any])(editors[0])
        elif self.window.presenter.active:
            self.press(self.pick(["PgDown"] * 5 + ["PgUp", "C", "V", "B", "1", "K", "Esc"]))
        else:
            self.menu(self.pick(["edit-lecture" if self.window.workspace.lecture else "add-page"]))

    def open_mixed(self):
        if self.window.workspace.editing:  # where it becomes the page's figure, and does not close the lecture
            super().open_mixed()

    def command(self):
        pages = ["add-page", "add-page", "add-words", "duplicate-page", "take-pages", "update-page", "delete-page"]
        self.menu(self.pick([*pages, "present", "edit-lecture", "previous-page", "undo", "redo", "branch"]))

    def check_lecture(self):
        """What has been written can be saved, opens the same, and gives a deck or a web page."""
        if not self.window.workspace.lecture:
            self.menu("add-page")
        lecture = self.window.workspace.lecture
        path = self.folder / f"lecture-{len(self.done)}.toml"
        saving.save(lecture.content, path, chosen=list(self.folder.glob("flats-*")))
        for kept, page in zip(read_lecture(path).pages, lecture.content.pages, strict=True):
            assert replace(kept, scene=page.scene, folder=page.folder) == page
            assert (kept.scene.model, kept.scene.runs) == (page.scene.model, page.scene.runs)
        suffix = self.pick([".pdf", ".pptx", ".tex", ".html"])
        assert gd.export(path, path.with_suffix(suffix))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_lecturer_can_hand_out_what_was_written(window, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lecturer = RandomLecturer(window, seed, tmp_path)
    lecturer.menu("add-page")
    for _action in range(ACTIONS // 2):
        lecturer.act()
        QApplication.processEvents()
    lecturer.wait()
    lecturer.check_lecture()


TALK = """# handed out on Monday
[[pages]]
title = "zq0z"  # about zq0z
controls = ["run.learning_rate"]
[[pages]]
prediction = { question = "Which?", choices = ["This", "That"], answer = 1 }
[[pages]]
scene.data = { kind = "file", path = "pay.csv" }
scene.runs = [{ scaling = "standardize" }]
"""
# What gives work up in so many words. An example or a scene that is opened in the editor replaces the page's figure.
GIVING_UP = {"undo", "redo", "delete-page", "restore-page", "reload", "replace the figure", "behind its back"}
GIVING_UP |= {"Don't save", "Discard", "Reload", "Replace", "Replace it"}
# Of those, what gives up only the window's side. It is no leave to take out of a file what was written there by hand.
WINDOW_ONLY = {"undo", "redo", "reload", "Reload", "Don't save", "Discard"}
COMMANDS = ["add-page"] * 3 + ["edit-lecture", "save", "next-page", "previous-page"] * 2
COMMANDS += ["next", "save-as", "save-view", "update-page", "page-up", "page-down", "delete-page", "restore-page"]
COMMANDS += ["undo", "undo", "redo", "reload", "close-lecture", "new", "retry", "locate-table", "set_appearance-dark"]
COMMANDS += ["add-words", "duplicate-page", "branch", "present", "leave-presenting", "leave-presenting"]


class RandomAuthor(RandomUser):
    """Writes words and points that occur nowhere else, while files are edited, moved and deleted behind the window.

    Each such mark must stay in the window or in a file, until an action that gives it up takes it away.
    A page that was written by hand has a comment, which must be wherever the page is.
    """

    def __init__(self, window, seed, folder):
        super().__init__(window, seed, folder)
        self.recovery, self.marks, self.made = Recovery(window.workspace, window), set(), 0
        self.by_hand = set()
        self.news = []
        self.plan = []
        window.workspace.said.connect(self.news.append)
        self.put_back_files()

    def put_back_files(self):
        for name, text in (("talk.toml", TALK), ("pay.csv", "age,pay\n20,31\n30,41\n40,52\n")):
            if not (self.folder / name).exists():
                (self.folder / name).write_text(text, encoding="utf-8")

    def new_mark(self):
        self.made += 1
        self.marks.add(mark := f"zq{self.made}z")
        return mark

    def found_in(self, texts):
        text = "".join(texts)
        return Counter({mark: text.count(mark) for mark in self.marks if mark in text})

    def held_by(self, documents):
        scene = self.window.workspace.scene
        held = [each.store.scene if each is scene else (each.content, each.draft.trials) for each in documents]
        return self.found_in([repr(to_builtins(held, enc_hook=repr))])  # a scene's own repr leaves out most points

    def on_disk(self):
        return self.found_in(path.read_text(encoding="utf-8") for path in self.folder.glob("*.toml"))

    def step(self):
        workspace = self.window.workspace
        held, stored, first = self.held_by(workspace.documents), self.on_disk(), len(self.done)
        self.news.clear()
        if dialog := self.dialog():
            self.use_dialog(dialog)
        elif self.plan:
            self.plan.pop(0)()
        else:
            acts = [self.scribble] * 4 + [self.command] * 8 + [self.add_point, self.open_something, self.meddle] * 2
            self.random.choice([*acts, self.come_back, self.turn_the_rate, self.hesitate, self.hesitate])()
        self.return_from_dialog()
        self.check_files()
        if given_up := GIVING_UP & set(self.done[first:]):
            dropped = set(held - self.held_by(workspace.documents))
            if given_up <= WINDOW_ONLY:
                dropped -= self.by_hand & set(self.on_disk())
            self.marks -= dropped
            lost_files = set(stored - self.on_disk())
            if "behind its back" in self.done[first:]:  # then a document whose file it was still answers for them
                lost_files -= set(self.held_by([each for each in workspace.documents if each.path]))
            self.marks -= lost_files
        unsaved = self.marks - set(self.on_disk())
        assert unsaved <= set(self.held_by(workspace.documents)), self.done[-25:]
        assert not unsaved or self.window.saver.has_unsaved_work(), self.done[-25:]

    def check_files(self):
        for path in self.folder.glob("*.toml"):
            text = path.read_text(encoding="utf-8")
            for mark in self.by_hand | {"zq0z"}:
                if re.search(rf'title = "[^"]*{mark}', text):
                    assert f"# about {mark}" in text, self.done[-25:]
        lecture = self.window.workspace.lecture
        if lecture and lecture.path and any(news.startswith(f"Saved {lecture.name}") for news in self.news):
            shown = [lecture.draft.at(index).figure.runs for index in range(len(lecture.content.pages))]
            assert shown == [page.scene.runs for page in read_lecture(lecture.path).pages], self.done[-25:]

    def command(self):
        self.menu(self.pick(COMMANDS))

    def hesitate(self):
        """Plan a change of mind with saves in between, which chance alone seldom puts together."""
        self.plan = [partial(self.menu_noted, name) for name in ("save", "undo", "save", "redo", "save")]
        change = self.pick(["edit outside", "delete a page", "try a rate"])
        if change == "edit outside":
            self.plan = [self.edit_own_file, partial(self.menu_noted, "reload"), *self.plan]
        elif change == "delete a page":
            self.plan.insert(0, partial(self.menu_noted, "delete-page"))
        else:
            self.plan.insert(0, self.turn_the_rate)
        if not (self.window.workspace.lecture and self.window.workspace.lecture.path):
            self.put_back_files()
            if "[[pages]]" in (self.folder / "talk.toml").read_text(encoding="utf-8"):
                self.drop(self.folder / "talk.toml")
        elif self.window.workspace.editing == (change == "try a rate"):
            self.menu("edit-lecture")

    def menu_noted(self, name):
        self.menu(self.pick([name]))

    def edit_own_file(self):
        if (path := self.window.workspace.current.path) and path.exists():
            self.edit_by_hand(path)

    def edit_by_hand(self, path):
        self.done.append("edit by hand")
        self.by_hand.add(mark := self.new_mark())
        if "[[pages]]" in (text := path.read_text(encoding="utf-8")):
            page = f'[[pages]]\ntitle = "{mark}"  # about {mark}\ncontrols = ["run.learning_rate"]'
            path.write_text(f"{text}\n{page}\n", encoding="utf-8")
        else:
            path.write_text(f"# {mark}\n{text}", encoding="utf-8")

    def turn_the_rate(self):
        if self.sees("run.learning_rate"):
            self.type("run.learning_rate", self.pick(["0.02", "0.1", "0.9"]))

    def scribble(self):
        if self.sees(name := self.pick(["lecture-title", "page-title", "page-line", "page-words", "page-notes"])):
            field = self.widget(name)
            field.setFocus()
            QTest.keyClick(field, Qt.Key.Key_End)
            QTest.keyClicks(field, " " + self.new_mark())

    def add_point(self):
        board = self.window.board_view
        if self.window.store.fault or "fit" not in board.board.places or not self.solution.regression:
            return
        if not board.editing_points:
            self.menu("edit-points")
        data = self.solution.regression.dataset
        spot = self.spot("fit", *(self.random.uniform(each.min(), each.max()) for each in (data.x, data.y)))
        self.done.append("add a point")
        self.click_at(spot)
        if self.solution.regression.rows > len(data.y):
            self.marks.add(repr(self.scene.data.y[-1]))

    def open_something(self):
        self.put_back_files()
        name = self.pick(["example", "lesson", "talk.toml", *sorted(each.name for each in self.folder.glob("*.toml"))])
        is_lecture = name == "lesson" or (name != "example" and b"[[pages]]" in (self.folder / name).read_bytes())
        if self.window.workspace.editing and not is_lecture:
            self.done.append("replace the figure")
        if name == "example":
            self.menu("example-An outlier")
        elif name == "lesson":
            self.window.opener.open_lesson("canyon")
        else:
            self.drop(self.folder / name)

    def meddle(self):
        self.done.append("behind its back")
        self.put_back_files()
        files = sorted([*self.folder.glob("*.toml"), *self.folder.glob("pay*.csv")])
        own = self.window.workspace.current.path
        path = self.pick([own] if own in files and self.random.random() < 0.6 else files)
        what = self.pick(["edit", "edit", "edit", "move", "delete"])
        if what == "move":
            path.rename(path.with_stem(f"{path.stem[:8]}-{len(self.done)}"))
        elif what == "delete":
            path.unlink()
        elif path.suffix == ".csv":
            path.write_text(path.read_text(encoding="utf-8") + "50,60\n", encoding="utf-8")
        else:
            self.edit_by_hand(path)

    def use_dialog(self, dialog):
        if not isinstance(dialog, QFileDialog):
            assert isinstance(dialog, QMessageBox)
            self.answer(self.pick([button.text() for button in dialog.buttons()]))
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.name_file(self.folder / self.pick(["talk", "scene", "week1", f"new-{len(self.done)}"]))
        else:
            self.put_back_files()
            self.name_file(self.folder / "pay.csv")

    def check_recovery(self):
        self.recovery.keep()
        self.wait()
        kept = self.found_in(path.read_text(encoding="utf-8") for path in (home() / "recovery").glob("*.json"))
        assert self.marks <= set(kept + self.on_disk()), self.done[-25:]

    def save_all_and_quit(self):
        keeping = ("Save", "Keep", "Keep both", "Copy the rows in", "Save under another name…", "Cancel", "OK")
        while self.dialog():
            self.dialog().reject()
            self.return_from_dialog()
        self.menu("quit")
        while dialog := self.dialog():
            if isinstance(dialog, QFileDialog):
                self.name_file(self.folder / self.pick([f"last-{len(self.done)}"]))
            else:
                offered = [button.text() for button in dialog.buttons()]
                self.done.append(dialog.text())
                self.answer(next(text for text in keeping if text in offered))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_work_is_lost_unless_the_user_says_so(window, seed, tmp_path):
    author = RandomAuthor(window, seed, tmp_path)
    for count in range(1, ACTIONS + 1):
        author.step()
        if count % 10 == 0:
            author.check_recovery()
    author.save_all_and_quit()
    assert not window.isVisible(), author.done[-25:]
    assert author.made and author.marks <= set(author.on_disk()), author.done[-25:]
