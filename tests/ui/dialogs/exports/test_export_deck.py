"""The dialog for a lecture's deck, driven by clicks and keys."""

from pathlib import Path

import pytest
from pptx import Presentation
from pptx.util import Inches
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

SAMPLE = Path(__file__).parents[3] / "lecture.toml"


@pytest.fixture
def dialog(user, qtbot):
    user.window.opener.open(SAMPLE)
    qtbot.waitUntil(lambda: user.window.workspace.lecture is not None)
    user.menu("deck")
    qtbot.waitUntil(user.dialog().export_button.isEnabled, timeout=30_000)
    return user.dialog()


def export(user, qtbot, path):
    qtbot.waitUntil(user.dialog().export_button.isEnabled, timeout=30_000)
    user.answer("Export…")
    user.name_file(path)
    qtbot.waitUntil(lambda: "Exported" in user.status, timeout=60_000)


def test_the_preview_follows_each_choice(user, qtbot, dialog):
    assert dialog.preview.place.text() == "2 of 7"
    seen = [dialog.preview.view.grab().toImage()]
    for change in (
        lambda: QTest.keyClick(dialog.preview.slider, Qt.Key.Key_Right),
        lambda: user.choose("deck.layout", "All the words, for reading"),
        lambda: user.choose("deck.theme", "Dark"),
        lambda: user.choose("deck.size", "4:3"),
    ):
        change()
        qtbot.waitUntil(dialog.export_button.isEnabled, timeout=30_000)
        assert dialog.preview.view.grab().toImage() not in seen
        seen.append(dialog.preview.view.grab().toImage())


def test_a_handout_has_no_notes_though_they_were_ticked_for_powerpoint(user, qtbot, dialog, tmp_path):
    assert user.widget("deck.notes").isChecked() and user.sees("deck.movie")
    user.choose("deck.format", "PDF vector pages")
    assert not user.widget("deck.notes").isChecked() and not user.sees("deck.template")
    export(user, qtbot, tmp_path / "handout.pdf")
    assert len(PdfReader(tmp_path / "handout.pdf").pages) == 7


def test_a_template_is_checked_at_once_and_then_used(user, qtbot, dialog, tmp_path):
    (tmp_path / "letter.pptx").write_text("Dear all")
    user.click("choose-template")
    user.name_file(tmp_path / "letter.pptx")
    assert "is not a PowerPoint template" in dialog.problem.text() and not dialog.export_button.isEnabled()
    Presentation().save(tmp_path / "ours.pptx")
    user.click("choose-template")
    user.name_file(tmp_path / "ours.pptx")
    assert not user.sees("deck.size")
    export(user, qtbot, tmp_path / "deck.pptx")
    assert Presentation(tmp_path / "deck.pptx").slide_width == Inches(10)
