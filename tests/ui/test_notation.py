"""Under another notation, no picture, control or sentence keeps a letter of the usual one."""

import re

import numpy as np
import polib
import pytest
from driver import User
from pasting import diagnose
from PySide6.QtCore import QRect
from PySide6.QtGui import QAction, QImage, QPainter
from PySide6.QtWidgets import QComboBox, QWidget
from shorthand import edited

import gd_explorer as gd
from gd_explorer.base import i18n
from gd_explorer.base.resources import RESOURCES
from gd_explorer.cli import main
from gd_explorer.exporting import captions
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_for
from gd_explorer.figures.figure import Pointer
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.teaching.homework.printed import example_of
from gd_explorer.teaching.homework.wording import paragraphs
from gd_explorer.teaching.worked_step.copying import worked_latex, worked_text
from gd_explorer.ui.board.view import BoardView

STRAY = {"ng": "Ln", "theta": "Lnwb"}
SMALL = {"data__n": 20, "max_steps": 30, "view__data_sets": 5, "view__layers": tuple(LAYERS)}
RACE = tuple(
    gd.Run(optimizer=optimizer, learning_rate=rate, max_steps=30)
    for optimizer, rate in (("gd", 0.1), ("gd", 0.6), ("adagrad", 1.0))
)
SCENES = {
    "line": edited(**SMALL),
    "diverging": edited(**SMALL, learning_rate=0.6, view__matrix_form=True),
    "race": gd.Scene(gd.Generated(n=20), runs=RACE, view=gd.View(data_sets=5)),
    "momentum": edited(**SMALL, optimizer="momentum", scaling="standardize", schedule="inverse-sqrt", batch_size=5),
    "adam": edited(**SMALL, optimizer="adam", model__loss="huber", model__l2=0.1, intercept_rate_factor=2.0),
    "polynomial": edited(**SMALL, model__degree=3, model__l2=0.01, data__n_test=20, scaling="whiten"),
    "two features": edited(**SMALL, data__w=(3.0, -1.0), scaling="min-max", view__above_best=True),
    "one parameter": edited(**SMALL, model__fixed_b=4.0),
    "landscape": gd.Scene(gd.Landscape("saddle"), runs=(gd.Run(max_steps=30),)),
}


def strays(texts, notation):
    """The texts with η, or with one of the other letters standing alone. L1 and L2 are names."""
    letter = re.compile(rf"η|\\eta|(?<![A-Za-z\\])[{STRAY[notation]}](?![A-Za-z])")
    return sorted({text for text in texts if letter.search(re.sub(r"(Ctrl|Alt|Shift)\+\w|L[12]", "", text))})


@pytest.fixture
def drawn(qapp, monkeypatch):
    """The words and formulas that go on paper."""
    texts = set()

    def recording(draw):
        def record(device, text, *arguments, **named):
            texts.add(text)
            draw(device, text, *arguments, **named)

        return record

    for name in ("text", "formula"):
        monkeypatch.setattr(Device, name, recording(getattr(Device, name)))
    return texts


def test_the_usual_letters_are_noticed():
    texts = ["η = 1", r"\eta_t", "L = 2", "∇L", "2/n", "w₁′", "(b)", "除以 n。"]
    assert strays([*texts, "Loss", r"\nabla J", r"\beta", "Ctrl+L"], "theta") == sorted(texts)


@pytest.mark.parametrize("notation", STRAY)
@pytest.mark.parametrize("name", SCENES)
def test_every_panel(drawn, name, notation):
    solution = gd.solve(edited(SCENES[name], view__notation=notation))
    image = QImage(1100, 760, QImage.Format.Format_RGB32)
    for panel_name in PANELS:
        if not figure_for(panel_name, solution):
            continue
        board = Board(solution.with_view(panels=(panel_name,)), QRect(image.rect()), LIGHT, on_screen=True)
        with QPainter(image) as painter:
            board.paint(painter, 2)
        panel = board.panels[panel_name]
        middle = panel.canvas.rect.center()
        drawn.add(panel.figure.hover(panel.canvas, Pointer(np.array([middle.x(), middle.y()]), 2)))
    assert len(drawn) > 30
    assert strays(drawn, notation) == []


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("notation", STRAY)
def test_every_sentence(notation, language, tmp_path, capsys):
    i18n.set_language(language)
    texts = []
    for scene in SCENES.values():
        solution = gd.solve(edited(scene, view__notation=notation))
        texts += [captions.caption(solution), captions.notes(solution, 2), captions.alt_text(solution, 2, ())]
        texts += [worked_text(solution, 2), worked_latex(solution, 2)]
        gd.save(solution.scene, tmp_path / "scene.toml")
        assert main(["run", str(tmp_path / "scene.toml"), "--language", language]) == 0
        texts.append(capsys.readouterr().out)
    line = gd.solve(edited(SCENES["line"], view__notation=notation))
    for slip in ({"model__loss": "sse"}, {"intercept_rate_factor": 0.5}):
        theirs = gd.solve(edited(line.scene, **slip)).run.theta[3]
        printed = example_of(line.objective, theirs, NOTATIONS[notation])
        diagnosis = diagnose(line, printed, 3)
        assert diagnosis.findings
        texts += [printed, *paragraphs(diagnosis, NOTATIONS[notation])]
    assert strays("\n".join(texts).splitlines(), notation) == []


def test_no_text_in_either_language_has_a_letter_of_its_own():
    """This reaches the sentences that the scenes above do not."""
    texts = []
    for entry in polib.pofile(str(RESOURCES / "translations" / "zh.po")):
        # The estimator has no view, and a typed formula's variables are the same in every notation.
        if not entry.msgid.startswith("LinearRegression") and "other variables" not in entry.msgid:
            texts += [entry.msgid, entry.msgid_plural, entry.msgstr, *entry.msgstr_plural.values()]
    words = (re.sub(r"\{.*?\}|&.|[a-z_]+\.[a-z_.]+", "", text) for text in texts)  # file keys stay as they are
    assert strays(words, "theta") == []


def words_in(window):
    for part in (*window.findChildren(QWidget), *window.findChildren(QAction)):
        if part.objectName() == "view.notation":  # it lists every notation
            continue
        for name in ("text", "title", "toolTip", "placeholderText", "accessibleName", "accessibleDescription"):
            if isinstance(text := part.property(name), str):
                yield text
        if isinstance(part, QComboBox):
            yield from map(part.itemText, range(part.count()))


@pytest.mark.parametrize("name", ["diverging", "race", "adam"])
def test_the_window_follows_a_change_of_notation(open_window, qtbot, drawn, name):
    user = User(open_window(edited(SCENES[name], view__panels=("fit", "contour", "loss"))))
    user.unfold()
    board = user.window.findChild(BoardView)
    qtbot.waitUntil(lambda: bool(board.accessibleDescription()))
    for notation in STRAY:
        described = board.accessibleDescription()
        user.window.store.edit({"view.notation": notation})
        user.wait()
        qtbot.waitUntil(lambda old=described: board.accessibleDescription() != old)  # it follows once edits rest
        drawn.clear()
        user.window.grab()
        texts = [*drawn, *words_in(user.window)]
        assert any("α" in text for text in texts)
        assert strays(texts, notation) == []
        assert not [text for text in texts if "{s." in text]
