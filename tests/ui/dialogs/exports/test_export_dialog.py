import tempfile

import pytest
from driver import LEFT, User
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

import gd_explorer as gd
from gd_explorer.exporting.delivery import ExportRequest
from gd_explorer.exporting.options import options_from
from gd_explorer.exporting.subjects import HeldTables, LectureDeck, OneScene
from gd_explorer.files.lectures import lesson
from gd_explorer.files.sources import identify
from gd_explorer.scene.presets import PRESETS
from gd_explorer.ui.dialogs.exports.export_dialog import ExportDialog
from gd_explorer.ui.dialogs.exports.export_job import ExportJob, export_deck


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def opened(user):
    user.press("Ctrl+E")
    assert isinstance(user.dialog(), ExportDialog)
    return user.dialog()


def write(user, name, text):
    field = user.widget(name)
    field.selectAll()
    QTest.keyClicks(field, text)
    user.wait()


def export_to(user, path):
    user.answer("Export…")
    field = user.dialog().findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.wait()


def toggle_panel(user, title):
    panels = user.widget("export.panels")
    (item,) = panels.findItems(title, Qt.MatchFlag.MatchExactly)
    panels.setCurrentItem(item)
    QTest.keyClick(panels, Qt.Key.Key_Space)
    user.wait()


def export_lecture(window, lecture, target, notify, solutions=()):
    deck = LectureDeck("", (lecture,), HeldTables.of(solutions))
    export_deck(window, ExportRequest(deck, target, options_from({})), notify)


def start_job(user, target, **options):
    request = ExportRequest(OneScene(gd.Scene()), target, options_from(options))
    return ExportJob(user.window, request, lambda report: pytest.fail("it was not meant to succeed"))


def finished(qtbot, user):
    qtbot.waitUntil(lambda: not isinstance(user.dialog(), ExportJob), timeout=60_000)


def test_a_still_of_the_current_step_is_what_python_exports(user, tmp_path):
    user.press("Right", "Right")
    opened(user)
    user.choose("export.size", "16:9, 720p")
    write(user, "export.title", "a<b")
    export_to(user, tmp_path / "slide")
    assert user.dialog() is None
    assert "slide.png" in user.status
    panels = list(user.window.board_view.board.places)
    gd.export(gd.Scene(), tmp_path / "same.png", steps=2, size="720p", title="a<b", panels=panels)
    assert (tmp_path / "slide.png").read_bytes() == (tmp_path / "same.png").read_bytes()


def test_the_preview_follows_the_choices(user):
    preview = opened(user).preview
    seen = [preview.view.grab().toImage()]
    for change in (
        lambda: user.choose("export.theme", "Transparent"),
        lambda: user.click("export.caption"),
        lambda: toggle_panel(user, "Fit"),
        lambda: user.choose("export.size", "Half a slide"),
        lambda: user.choose("export.pages", "Layers in turn"),
        lambda: QTest.keyClick(preview.slider, Qt.Key.Key_End),
    ):
        change()
        assert preview.view.grab().toImage() != seen[-1]
        seen.append(preview.view.grab().toImage())
    user.choose("export.format", "Python script")
    assert "def descend" in preview.text.toPlainText()
    assert not user.sees("export.size")
    user.choose("export.format", "CSV table of every step")
    assert "gradient_w" in preview.text.toPlainText()


def test_a_bad_choice_is_named_until_it_is_mended(user):
    dialog = opened(user)
    user.choose("export.pages", "Chosen steps")
    write(user, "export.steps", "0, 99999")
    assert "past the end" in dialog.problem.text()
    assert not dialog.export_button.isEnabled()
    write(user, "export.steps", "0, last")
    assert (dialog.problem.text(), dialog.export_button.isEnabled()) == ("", True)


def test_choices_are_remembered(user):
    dialog = opened(user)
    user.choose("export.format", "MP4 movie")
    user.choose("export.size", "Custom")
    write(user, "export.pixels", "801x601")
    user.choose("export.pace", "Even")
    user.click("export.caption")
    toggle_panel(user, "Fit")
    QTest.keyClick(user.widget("export.seconds"), Qt.Key.Key_Up)
    chosen = dialog.form.options()
    user.answer("Close")
    form = opened(user).form
    assert (form.kind, form.options()) == ("mp4", chosen)
    assert (chosen.pixels, chosen.seconds, chosen.caption, "fit" in chosen.panels) == ((801, 601), 5.5, True, False)


def test_pages_are_written_in_the_background(qtbot, user, tmp_path, scratch):
    opened(user)
    user.choose("export.format", "PDF vector pages")
    user.choose("export.pages", "Chosen steps")
    write(user, "export.title", "--help 100%")
    user.click("export.beamer")
    (tmp_path / "a b.tex").write_text("mine")
    export_to(user, tmp_path / "a b.pdf")
    assert "a b.tex may hold your own work" in user.dialog().text()
    user.answer("Cancel")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    export_to(user, tmp_path / "a b.pdf")
    user.answer("Replace")
    finished(qtbot, user)
    assert len(PdfReader(tmp_path / "a b.pdf").pages) == 5
    assert r"{-{}-help 100\%}" in (tmp_path / "a b.tex").read_text()
    assert "Exported 2 files" in user.status
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("way", ["cancel", "close the window", "killed"])
def test_a_long_export_leaves_the_window_alive_and_can_end_early(qtbot, user, tmp_path, scratch, way):
    (tmp_path / "a.gif").write_text("mine")
    job = start_job(user, tmp_path / "a.gif", seconds=600, size="320x180")
    qtbot.waitUntil(lambda: job.bar.maximum() == 100, timeout=60_000)
    QTest.keyClick(user.window.board_view, Qt.Key.Key_Right)
    assert user.window.player.step == 1
    if way == "cancel":
        QTest.mouseClick(job.cancel_button, LEFT)
    elif way == "killed":
        job.process.kill()
        finished(qtbot, user)
        assert "stopped unexpectedly" in user.dialog().text()
    else:
        user.window.close()
    assert not isinstance(user.dialog(), ExportJob)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert not list(scratch.iterdir())


def test_a_refusal_in_the_background_is_shown(qtbot, user, tmp_path):
    start_job(user, tmp_path / "a.gif", steps=99999)
    finished(qtbot, user)
    assert isinstance(user.dialog(), QMessageBox)
    assert user.dialog().text().startswith("Step 99999 is past the end")
    user.answer("OK")
    export_lecture(user.window, lesson("canyon", "w"), tmp_path / "nowhere" / "a.pdf", pytest.fail)
    assert "no folder" in user.dialog().text()


def test_copying_the_picture_waits_for_slow_panels(open_window, tmp_path):
    layers = (*gd.View().layers, "basins")
    scene = gd.edit(PRESETS["Himmelblau"], {"view.layers": layers, "view.panels": ("contour",), "view.step": 3})
    user = User(open_window(scene))
    user.press("Ctrl+Shift+C")
    QApplication.clipboard().image().save(str(tmp_path / "copied.png"))
    QApplication.clipboard().clear()
    gd.export(scene, tmp_path / "same.png")
    with Image.open(tmp_path / "copied.png") as copied, Image.open(tmp_path / "same.png") as same:
        assert copied.size == (1920, 1080)
        assert copied.tobytes() == same.tobytes()


def test_leftovers_of_a_longer_sequence_are_named(qtbot, user, tmp_path):
    (tmp_path / "st-3.png").write_text("old")
    opened(user)
    assert not user.sees("export.ahead")
    user.choose("export.pages", "Chosen steps")
    assert user.sees("export.ahead")
    write(user, "export.steps", "0,1")
    export_to(user, tmp_path / "st.png")
    finished(qtbot, user)
    assert "st-3.png was already there" in user.status
    assert (tmp_path / "st-3.png").read_text() == "old"


def test_a_table_that_has_gone_is_exported_from_memory_and_named(qtbot, open_window, tmp_path):
    table = tmp_path / "houses.csv"
    table.write_text("area,price\n50,150\n60,185\n75,220\n90,280\n")
    scene = gd.load(table)
    gd.export(scene, tmp_path / "same.csv")
    user = User(open_window(scene))
    opened(user)
    user.choose("export.format", "CSV table of every step")
    table.unlink()
    export_to(user, tmp_path / "steps.csv")
    finished(qtbot, user)
    assert str(table) in user.status
    assert (tmp_path / "steps.csv").read_bytes() == (tmp_path / "same.csv").read_bytes()


def test_a_deck_names_the_table_of_a_page_that_was_never_viewed(qtbot, user, tmp_path):
    (tmp_path / "salaries.csv").write_text("age,pay\n30,1\n40,3\n50,4\n")
    lecture = tmp_path / "theirs.toml"
    lecture.write_text('[[pages]]\n[[pages]]\nscene.data = { kind = "file", path = "salaries.csv" }')
    said = []
    export_lecture(user.window, identify(lecture), tmp_path / "deck.pdf", said.append)
    finished(qtbot, user)
    assert str(tmp_path / "salaries.csv") in user.dialog().text()
    assert user.dialog().text().startswith(f"Exported {tmp_path / 'deck.pdf'}")
    assert user.dialog().icon() == user.dialog().Icon.Information
    assert "deck.pdf" in said[0]
    assert len(PdfReader(tmp_path / "deck.pdf").pages) == 2


def test_a_deck_uses_the_rows_in_memory_of_a_table_that_has_gone(qtbot, user, tmp_path):
    table = tmp_path / "pay.csv"
    table.write_text("age,wages\n30,1\n40,3\n50,4\n")
    (tmp_path / "mine.toml").write_text('[[pages]]\nscene.data = { kind = "file", path = "pay.csv" }')
    lecture = identify(tmp_path / "mine.toml")
    solution = gd.solve(lecture.pages[0].scene)
    table.unlink()
    export_lecture(user.window, lecture, tmp_path / "deck.pdf", print, [solution])
    finished(qtbot, user)
    assert "wages" in PdfReader(tmp_path / "deck.pdf").pages[0].extract_text()


def test_a_file_written_by_hand_while_the_export_runs_is_kept(qtbot, user, tmp_path):
    start_job(user, tmp_path / "a.py")
    (tmp_path / "a.py").write_text("mine")
    finished(qtbot, user)
    assert "a.py may hold your own work" in user.dialog().text()
    assert (tmp_path / "a.py").read_text() == "mine"
