"""Letters in a lecture, such as {s.rate}, which are written as the page's notation has them."""

import re

from msgspec.structs import replace

from gd_explorer.scene.edits import in_notation
from gd_explorer.scene.notation import USUAL, Symbols
from gd_explorer.teaching.lectures.lecture import Lecture, Page, Text, Translated

LETTER = r"\{s\.(?P<letter>" + "|".join(USUAL.spellings) + r")\}"

_TAKES_ARGUMENT = re.compile(r"(\\[A-Za-z]+|[_^}])$")


def words_with_letters(text: str, symbols: Symbols) -> str:
    """Plain text with its letters. Other braces stay as they are."""
    return re.sub(LETTER, lambda found: symbols.spellings[found["letter"]].text, text)


def formula_with_letters(formula: str, symbols: Symbols) -> str:
    """LaTeX with its letters. One keeps its braces where it may be an argument, or would run into the next letter."""

    def spelled(found: re.Match[str]) -> str:
        latex = symbols.spellings[found["letter"]].latex
        is_argument = _TAKES_ARGUMENT.search(formula[: found.start()])
        runs_on = re.match("[A-Za-z]", formula[found.end() :])
        return "{" + latex + "}" if is_argument or runs_on else latex

    return re.sub(LETTER, spelled, formula)


def page_in_notation(page: Page, notation: str) -> Page:
    return replace(page, scene=in_notation(page.scene, notation))


def lecture_in_notation(lecture: Lecture, notation: str) -> Lecture:
    """The lecture with this notation on every page. Its words stay as they are written."""
    return replace(lecture, pages=tuple(page_in_notation(page, notation) for page in lecture.pages))


def with_labels_lettered(lecture: Lecture) -> Lecture:
    """The lecture with letters in its summary and its runs' names, which are shown as they stand."""
    pages = []
    for page in lecture.pages:
        scene = page.scene
        runs = tuple(replace(run, name=words_with_letters(run.name, scene.view.symbols)) for run in scene.runs)
        pages.append(replace(page, scene=replace(scene, runs=runs)))
    summary = _in_both_languages(lecture.summary, lecture.page().scene.view.symbols)
    return replace(lecture, summary=summary, pages=tuple(pages))


def _in_both_languages(text: Text, symbols: Symbols) -> Text:
    if isinstance(text, str):
        return words_with_letters(text, symbols)
    return Translated(words_with_letters(text.en, symbols), words_with_letters(text.zh, symbols))
