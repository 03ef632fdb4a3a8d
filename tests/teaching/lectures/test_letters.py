"""A lecture's letters follow its pages' notation, and every built-in lesson is written with them."""

import re

import pytest
from pypdf import PdfReader

import gd_explorer as gd
from gd_explorer.base import i18n
from gd_explorer.cli import main
from gd_explorer.files import lectures, sources
from gd_explorer.plotting.formula import typeset
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.teaching.lectures.lecture import in_language
from gd_explorer.teaching.lectures.letters import formula_with_letters
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, without_numbers

STRAY = {"w": "αJp", "ng": "ηLn", "theta": "ηLnwb"}


def strays(text, notation):
    text = text.replace(r"\eta", "η").replace(r"\alpha", "α")
    text = re.sub(r"\\frac\{d(.+?)\}\{d", r"\1 ", text)
    text = re.sub(r"\\[A-Za-z]+|L[12]", " ", text)
    return re.findall(rf"\{{s\.\w+|(?<![A-Za-z])[{STRAY[notation]}](?![A-Za-z])", text)


def all_that_is_said(page):
    """Every text of a page, with "…" for its numbers."""
    shown = without_numbers(page)
    texts = [shown.title, shown.text, shown.ending, shown.notes, *shown.formulas]
    if shown.prediction:
        texts += [shown.prediction.question, *shown.prediction.choices, shown.prediction.explanation]
    if shown.task:
        texts += [shown.task.text, shown.task.hint]
        for later in (shown.task.success, *(condition.otherwise for condition in shown.task.conditions)):
            texts.append(without_numbers(type(page)(text=later, scene=page.scene)).text)
    return [*texts, *(run.name for run in page.scene.runs), *(mark.text for mark in page.scene.view.annotations)]


@pytest.mark.parametrize("language", i18n.LANGUAGES)
@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("name", lectures.lesson_paths())
def test_no_page_keeps_a_letter_of_another_notation(name, notation, language):
    i18n.set_language(language)
    lesson = lectures.lesson(name, notation)
    texts = [in_language(lesson.title), in_language(lesson.summary)]
    for page in lesson.pages:
        assert page.scene.view.notation == notation
        assert not page.prediction or page.scene_while_asking.view.notation == notation
        texts += all_that_is_said(page)
    assert [text for text in texts if strays(text, notation)] == []


@pytest.mark.parametrize("notation", ["ng", "theta"])
def test_every_formula_can_be_typeset(qapp, notation):
    for page in lectures.lesson(lectures.COURSE, notation).pages:
        assert all(typeset(latex).width > 0 for latex in without_numbers(page).formulas)


def test_momentum_is_p_where_m_counts_the_rows():
    page = lectures.lesson("momentum", "ng").page(1)
    assert without_numbers(page).formulas == (
        r"p \leftarrow \beta\, p + g, \quad \theta \leftarrow \theta - \alpha\, p",
    )
    texts = [text for page in lectures.lesson("momentum", "ng").pages for text in all_that_is_said(page)]
    assert not re.search(r"(?<![A-Za-z])m(?![A-Za-z])", " ".join(texts))


def test_a_notation_changes_no_number():
    def said(notation):
        lesson = lectures.lesson("learning-rate", notation)
        return LectureNumbers(lesson, sources.solve).filled(lesson.page(1)).ending

    assert "η" in said("w") and said("ng") == said("w").replace("η", "α")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"{s.slope} - {s.rate}\, g", r"\theta_1 - \alpha\, g"),
        (r"\frac{s.loss}{s.rows} x^{s.slope}", r"\frac{J}{m} x^{\theta_1}"),
        (r"\frac{{s.rate}_t}{2{s.rows}}", r"\frac{\alpha_t}{2m}"),
        (r"{s.rate}g", r"{\alpha}g"),
        (
            r"\frac{{w}}{b} \text{rate} \text{s.t.} {loss} \eta L",
            r"\frac{{w}}{b} \text{rate} \text{s.t.} {loss} \eta L",
        ),
    ],
)
def test_letters_in_latex(written, shown):
    assert formula_with_letters(written, NOTATIONS["theta"]) == shown


def test_a_users_lecture_has_each_pages_own_notation_and_keeps_its_words(tmp_path):
    page = "[[pages]]\ntext = 'η L {s.rate} {{s.rate}} {rate}'\nformulas = ['\\eta^{w} {s.loss}']\n"
    (path := tmp_path / "own.toml").write_text(page + page + "changes.view.notation = 'ng'\n", encoding="utf-8")
    assert [(page.text, *page.formulas) for page in gd.load_lecture(path).pages] == [
        ("η L η {s.rate} 0.01", r"\eta^{w} L"),
        ("η L α {s.rate} 0.01", r"\eta^{w} J"),
    ]


@pytest.mark.parametrize("source", [["one-parameter"], ["find-the-bug", "--page", "3"], []])
def test_the_command_line_exports_in_a_notation(qapp, tmp_path, source):
    main(["export", *source, "--notation", "theta", "-o", str(tmp_path / "out.pdf")])
    pages = PdfReader(tmp_path / "out.pdf").pages
    text = " ".join(page.extract_text() for page in pages)
    assert (len(pages) > 1) == (source == ["one-parameter"])
    assert "θ" in text and "η" not in text and "2/n" not in text
