"""Slides whose picture comes first, and what stays off them."""

import subprocess
from pathlib import Path

import pytest
from outside import needs
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader
from PySide6.QtCore import QRectF

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.exporting.decks.fitting import in_rows
from gd_explorer.exporting.decks.layout import lay_out
from gd_explorer.exporting.decks.master import Medium
from gd_explorer.exporting.decks.page_words import without_dragging
from gd_explorer.exporting.decks.storyboard import lecture_slides
from gd_explorer.exporting.options import options_from
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.files import lectures, sources
from gd_explorer.plotting.theme import LIGHT, TEXT
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import blocks_of, line

SAMPLE = Path(__file__).parents[2] / "lecture.toml"
PRIVATE = ("Ask which way", "Watch the red mark", "does it", "Notes for the speaker")


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def written(text):
    Path("mine.toml").write_text(text, encoding="utf-8")
    return "mine.toml"


def slides_of(name, layout):
    numbers = LectureNumbers(lectures.lesson(name, "w"), sources.solve)
    slides = lecture_slides([numbers], "", options_from({"layout": layout}), lambda share: None)
    return [slide for slide in slides if slide.frame]


def test_a_slide_has_its_line_and_the_notes_have_the_prose():
    prose = "A long explanation. " * 9
    source = written(f'[[pages]]\ntext = "{prose}"\nline = "Watch."\nending_line = "Done."\nsteps = [0, 5]')
    slides = Presentation(*gd.export(source, "a.pptx", size="640x360")).slides
    shown = [[shape.text for shape in slide.shapes if shape.has_text_frame] for slide in slides]
    assert shown == [["Watch.", "step 0", "1"], ["Done.", "step 5", "2"]]
    assert all(prose.strip() in slide.notes_slide.notes_text_frame.text for slide in slides)


@pytest.mark.parametrize("layout", ["talk", "reading"])
@pytest.mark.parametrize("name", ["a.pdf", "a.tex", "a.pptx"])
def test_a_handout_holds_nothing_private(layout, name):
    def text(*options):
        assert main(["export", str(SAMPLE), "-o", name, "--layout", layout, "--size", "640x360", *options]) == 0
        if name == "a.pdf":
            return " ".join(pages_of(name))
        if name == "a.tex":
            return Path(name).read_text() + " ".join(pages_of("a-figures.pdf"))
        return " ".join(part.blob.decode(errors="ignore") for part in Presentation(name).part.package.iter_parts())

    handout = text("--no-notes") if name == "a.pptx" else text()
    assert not [secret for secret in PRIVATE if secret in handout]
    assert all(secret in text("--notes") for secret in PRIVATE[:3])


@pytest.mark.parametrize(
    ("task", "row"), [("Double it.", "Try it Double it."), ("You can drag the start.", None), ("可以拖动起点。", None)]
)
def test_the_last_stop_sets_the_task_if_paper_can(task, row):
    conditions = '[{ value = "{rate}", at_least = 1 }]'
    source = written(f'[[pages]]\nsteps = [0, 5]\ntask = {{ text = "{task}", conditions = {conditions} }}')
    first, last = pages_of(*gd.export(source, "a.pdf", size="640x360"))
    assert "Try it" not in first
    assert row in last if row else "Try it" not in last


def test_a_question_is_asked_on_a_slide_that_does_not_answer_it():
    asking, answered = pages_of(*gd.export(SAMPLE, "a.pdf"))[4:6]
    assert all(choice in asking for choice in ("Fall faster", "Grow without end", "Stay put"))
    assert "✓" not in asking and "diverges" not in asking
    assert "Grow without end" in answered and "Stay put" not in answered


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("The loss is **3.5**. Drag the line. It rises.", "The loss is 3.5. It rises."),
        ("Drag a point until the slope is 1.", ""),
        ("损失是 3。把圆拖大。它会上升。", "损失是 3。它会上升。"),
        ("Drag is proportional to speed.", "Drag is proportional to speed."),
    ],
)
def test_paper_asks_for_no_dragging(text, kept):
    assert "".join(block.text for block in without_dragging(blocks_of(text))) == kept


@pytest.mark.parametrize("layout", ["talk", "reading"])
@pytest.mark.parametrize("name", ["lines", "learning-rate", "find-the-bug", "momentum"])
def test_plots_keep_their_shape_and_their_type(name, layout):
    medium = Medium(Look(1920, 1080, LIGHT))
    for slide in slides_of(name, layout):
        placed = lay_out(slide, 1, medium)
        board = Picture(placed.figure.frame, placed.figure.look).board
        assert TEXT * board.scale / medium.pixels_per_point >= 14
        assert all(0.8 < place.rect.width() / place.rect.height() < 3.6 for place in board.places.values())
        assert not any(words.box.intersects(placed.figure.box.adjusted(0, 1, 0, 0)) for words in placed.words)
        assert not any("Drag" in block.text for group in slide.words for block in group)
        if layout == "talk":
            assert placed.figure.box.height() >= 350


@pytest.mark.parametrize("runs", ["{}", "{}, {learning_rate = 0.1}"])
@pytest.mark.parametrize("template", ["classic"], indirect=True)
def test_three_plots_keep_their_type_on_a_narrow_template(template, runs, monkeypatch):
    sizes = []
    paint = Picture.paint

    def measured(picture, painter):
        sizes.append(TEXT * picture.board.scale / (2 * picture.look.fixed_zoom))
        paint(picture, painter)

    monkeypatch.setattr(Picture, "paint", measured)
    scene = f'scene.view.panels = ["fit", "contour", "loss"]\nscene.runs = [{runs}]'
    gd.export(written(f'[[pages]]\ntitle = "Three"\nline = "Downhill."\n{scene}'), "a.pptx", template=template)
    assert sizes and min(sizes) >= 14


@pytest.mark.parametrize(
    "suffix", [pytest.param("pdf", marks=needs("pdftoppm")), "pptx", pytest.param("tex", marks=needs("pdftoppm"))]
)
def test_pages_of_words_or_of_an_image_are_one_slide_each(suffix):
    Image.new("RGB", (40, 20), "#ff0000").save("red.png")
    source = written('[[pages]]\nshow = "words"\ntext = "Only words"\nsteps = [0, 1]\n[[pages]]\nimage = "red.png"')
    files = gd.export(source, f"a.{suffix}")
    if suffix == "pptx":
        words, image = Presentation("a.pptx").slides
        assert words.shapes[0].text == "Only words"
        assert image.shapes[0].image.blob == Path("red.png").read_bytes()
        assert image.shapes[0].width / image.shapes[0].height == pytest.approx(2)
        return
    assert len(PdfReader(files[-1]).pages) == (2 if suffix == "pdf" else 1)
    last = str(len(PdfReader(files[-1]).pages))
    subprocess.run(["pdftoppm", "-r", "20", "-f", last, "-singlefile", "-png", files[-1], "seen"], check=True)
    with Image.open("seen.png") as seen:
        red, green, _blue = seen.getpixel((seen.width // 2, seen.height // 2))
    assert red > 240 and green < 15


def test_a_missing_image_is_named_with_its_page():
    with pytest.raises(gd.InputError, match=r"Page 2.*gone\.png"):
        gd.export(written('[[pages]]\n[[pages]]\nimage = "gone.png"'), "a.pdf")


@pytest.mark.parametrize(("said", "is_apart"), [("The rate sets the step", True), ("The rate sets the step.", False)])
def test_a_question_stands_apart_from_a_line_with_no_stop(qapp, said, is_apart):
    first, question = in_rows(((line(said), line("What will the loss do?")),), QRectF(0, 0, 900, 100), 20)
    assert question.box.top() == first.box.top()
    assert (question.box.left() - first.box.right() > 20) == is_apart
