"""Decks of lectures, read back by python-pptx and pypdf."""

import re
import shutil
from pathlib import Path

import pytest
from pptx import Presentation
from pypdf import PdfReader

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.files import lectures

SAMPLE = Path(__file__).parents[2] / "lecture.toml"

pytestmark = pytest.mark.usefixtures("qapp")


def words(slide):
    return "\n".join(shape.text_frame.text for shape in slide.shapes if shape.has_text_frame)


def test_a_deck_has_a_slide_for_each_stop_and_asks_before_it_answers(tmp_path):
    path = tmp_path / "deck.pptx"
    assert main(["export", str(SAMPLE), "-o", str(path), "--size", "640x360", "--layout", "reading"]) == 0
    deck = Presentation(path)
    slides = list(deck.slides)
    titles = ["Rates", *["Small steps"] * 3, *["Large steps"] * 2, "The edge"]
    assert [slide.shapes.title.text for slide in slides] == titles
    assert "53.160405 to 48.763146. <b>Not markup</b>" in words(slides[1])
    assert {"Formula", "Plots"} <= {shape.name for shape in slides[1].shapes}
    assert "Stay put" in words(slides[4]) and "0.461517" not in words(slides[4])
    assert "The limit is 0.461517." in words(slides[5])
    notes = [slide.notes_slide.notes_text_frame.text for slide in slides]
    assert "Ask which way" in notes[1] and "Grow without end" in notes[4] and "η = 0.45 does it." in notes[6]
    for shape in (shape for slide in slides for shape in slide.shapes):
        assert 0 <= shape.left <= deck.slide_width - shape.width and 0 <= shape.top <= deck.slide_height - shape.height


def test_the_course_as_a_pdf_ends_with_its_notes_if_they_are_asked_for(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    for name in ("1-first", "2-second"):
        shutil.copy(SAMPLE, tmp_path / "lessons" / f"{name}.toml")
    monkeypatch.setattr(lectures, "RESOURCES", tmp_path)
    (path,) = gd.export("course", tmp_path / "course.pdf", notes=True)
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
    assert "Contents" in pages[1] and "2. Rates" in pages[9]
    assert not any("Ask which way" in page for page in pages[:16])
    assert re.search("11–13 Small steps The loss falls [^–]* Ask which way", " ".join(pages[16:]))


@pytest.mark.parametrize(("options", "pages"), [(["--page", "1"], 1), (["--steps", "0,1"], 2), (["--degree", "2"], 1)])
def test_options_about_one_scene_export_one_page_s_scene(tmp_path, options, pages):
    path = tmp_path / "one.pdf"
    assert main(["export", str(SAMPLE), "-o", str(path), *options]) == 0
    assert len(PdfReader(path).pages) == pages


def test_long_words_and_faulty_formulas_are_all_shown(tmp_path):
    (source := tmp_path / "odd.toml").write_text(f"[[pages]]\ntext = '{'word ' * 900}end'\nformulas = ['\\frac{{']")
    text = PdfReader(gd.export(source, tmp_path / "odd.pdf", layout="reading")[0]).pages[0].extract_text()
    assert text.count("word") == 900 and "end" in text and "\\frac{" in text


def test_a_page_that_fails_is_named_and_leaves_the_old_deck(tmp_path, capsys):
    (source := tmp_path / "gap.toml").write_text(
        '[[pages]]\n[[pages]]\nscene.data = { kind = "file", path = "no.csv" }'
    )
    (path := tmp_path / "old.pdf").write_text("old")
    assert main(["export", str(source), "-o", str(path)]) == 2
    assert "Page 2" in capsys.readouterr().err and path.read_text() == "old"


def test_an_ending_is_on_the_last_slide_of_its_page_only(tmp_path):
    source = tmp_path / "lecture.toml"
    source.write_text('[[pages]]\ntext = "Watch."\nending = "It falls to {loss step=2 digits=3}."\nsteps = [0, 1, 2]\n')
    (path,) = gd.export(source, tmp_path / "deck.pptx", size=(640, 360))
    assert ["It falls to 44.7." in words(slide) for slide in Presentation(path).slides] == [False, False, True]
    assert gd.load_lecture(source).pages[0].ending == "It falls to 44.7."
