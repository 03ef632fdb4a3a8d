"""Numbers in a lecture's words, such as {loss step=2 digits=4}, and the engine's answers to them."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.inline_maths import MATHS
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import VERDICTS
from gd_explorer.scene.conversion import convert, suggestion
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.fields import Index, Rows, Section, Steps
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import File, Scene
from gd_explorer.teaching.lectures.lecture import Lecture, Ordinal, Page, Text, changed, in_language
from gd_explorer.teaching.lectures.letters import LETTER, formula_with_letters, words_with_letters
from gd_explorer.teaching.lectures.quantities import QUANTITIES, Where

Solve = Callable[[Scene, Solution | None, Progress], Solution]
Value = float | int | str

_PLACEHOLDER = r"\{([a-z_][a-z_0-9]*)((?:\s+[\w.]+=[^\s{}]+)*)\s*\}"
_BRACES = re.compile(r"\{\{|\}\}|" + _PLACEHOLDER + "|" + LETTER)
# In maths, braces are LaTeX's own wherever they may hold an argument, as in \hat{y} and x_{b}.
_NUMBER_IN_MATHS = re.compile(r"(?<![A-Za-z_^}\]{])" + _PLACEHOLDER + r"(?![{}])")
_KEPT = 16  # solutions


class PlaceholderOptions(Section, frozen=True):
    run: Index | None = None
    step: Steps | Literal["last"] = "last"
    index: Index = 0
    row: Rows = 0
    page: Ordinal | None = None
    digits: Annotated[int, Meta(ge=1, le=15)] = 4
    decimals: Annotated[int, Meta(ge=0, le=15)] | None = None


@dataclass(frozen=True)
class Placeholder:
    name: str
    options: PlaceholderOptions
    changes: Changes

    def shown(self, value: Value) -> str:
        """The value as it appears among the words."""
        if isinstance(value, str):
            return _(VERDICTS[value]) if self.name == "verdict" else value
        if isinstance(value, int):
            return f"{value:,}".replace("-", "−")
        if self.options.decimals is not None and abs(value) < 1e15:
            return f"{value:z,.{self.options.decimals}f}".replace("-", "−")
        return number(value, self.options.digits)


def placeholder(text: str) -> Placeholder | None:
    """The placeholder that the whole text is, or None."""
    found = re.fullmatch(_PLACEHOLDER, text)
    if not found:
        return None
    if found[1] not in QUANTITIES:
        message = _("{text} names no quantity. For plain braces, double them.").format(text=text[:80])
        raise InputError(sentences(message, suggestion(found[1], list(QUANTITIES))))
    given = {key: _literal(value) for key, value in (pair.split("=", 1) for pair in found[2].split())}
    changes = {key: given.pop(key) for key in list(given) if "." in key}
    try:
        return Placeholder(found[1], convert(given, PlaceholderOptions), changes)
    except InputError as error:
        raise InputError(f"{text[:80]}: {error}", key=error.key) from None


def _replaced(text: str, new: Callable[[re.Match[str]], str]) -> str:
    """The text with something `new` for each placeholder, and for each letter and doubled brace outside maths."""

    def new_in_maths(found: re.Match[str]) -> str:
        return new(found) if found[1] in QUANTITIES else found[0]

    pieces = re.split(MATHS, text)
    pieces[::2] = [_BRACES.sub(new, words) for words in pieces[::2]]
    pieces[1::2] = [_NUMBER_IN_MATHS.sub(new_in_maths, latex) for latex in pieces[1::2]]
    return "$".join(pieces)


def placeholders_in(text: str) -> list[Placeholder]:
    found: list[Placeholder | None] = []

    def note(braces: re.Match[str]) -> str:
        found.append(placeholder(braces[0]))
        return ""

    _replaced(text, note)
    return [asked for asked in found if asked]


def check_placeholders(text: str, scene: Scene, lecture: Lecture) -> None:
    for asked in placeholders_in(text):
        asked_of = lecture.page(asked.options.page).scene if asked.options.page else scene
        changed(asked_of, asked.changes)


def escape_bad_placeholders(text: str, scene: Scene, lecture: Lecture) -> tuple[str, str]:
    """The text with plain braces round whatever only looks like a placeholder, and what was wrong with the last."""
    problem = ""

    def escaped(found: re.Match[str]) -> str:
        nonlocal problem
        try:
            check_placeholders(found[0], scene, lecture)
        except InputError as error:
            problem = str(error)
            return "{" + found[0] + "}"
        return found[0]

    text = _replaced(text, escaped)
    return text, problem


def with_pages_renumbered(text: str, renumber: Callable[[int], int]) -> str:
    """The text with a new number in each placeholder's `page=`."""

    def renumbered(found: re.Match[str]) -> str:
        return re.sub(r"(?<=\spage=)\d+", lambda page: str(renumber(int(page[0]))), found[0])

    return _replaced(text, renumbered)


def with_quotes_written_out(text: str, value_of: Callable[[Placeholder], Value]) -> str:
    """The text with a plain number for each placeholder that asks of another page."""

    def written_out(found: re.Match[str]) -> str:
        asked = placeholder(found[0])
        if not (asked and asked.options.page):
            return found[0]
        shown = asked.shown(value_of(asked))
        return _upright(shown) if found.re is _NUMBER_IN_MATHS else shown

    return _replaced(text, written_out)


def _upright(words: str) -> str:
    return "\\text{" + words + "}"


def without_numbers(page: Page) -> Page:
    """The page as `LectureNumbers.filled` gives it, but with "…" for each number, so that nothing is solved."""
    symbols = page.scene.view.symbols
    return with_texts(page, lambda text: _filled(text, symbols, lambda asked: "…"))


def _filled(text: Text, symbols: Symbols, answer: Callable[[Placeholder], str]) -> str:
    """The text in the current language, with its letters and the `answer` to each number."""

    def filled(found: re.Match[str]) -> str:
        if found.groupdict().get("letter"):
            return words_with_letters(found[0], symbols)
        asked = placeholder(found[0])
        if asked is None:  # a doubled brace
            return found[0][0]
        return _upright(answer(asked)) if found.re is _NUMBER_IN_MATHS else answer(asked)

    numbered = _replaced(in_language(text), filled)
    return re.sub(MATHS, lambda maths: formula_with_letters(maths[0], symbols), numbered)


def formulas_of(page: Page) -> tuple[str, ...]:
    """The page's formulas in the current language, with their letters."""
    return tuple(formula_with_letters(in_language(formula), page.scene.view.symbols) for formula in page.formulas)


def with_texts(page: Page, fill: Callable[[Text], str]) -> Page:
    """The page with `fill` applied to each text that is about its own scene, and letters in its formulas."""
    prediction = page.prediction
    if prediction:
        prediction = replace(
            prediction,
            question=fill(prediction.question),
            choices=tuple(map(fill, prediction.choices)),
            explanation=fill(prediction.explanation),
        )
    task = page.task
    if task:
        task = replace(task, text=fill(task.text), hint=fill(task.hint))
    return replace(
        page,
        title=fill(page.title),
        text=fill(page.text),
        formulas=formulas_of(page),
        ending=fill(page.ending),
        line=fill(page.line),
        ending_line=fill(page.ending_line),
        notes=fill(page.notes),
        prediction=prediction,
        task=task,
    )


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


class LectureNumbers:
    """The answers to one lecture's placeholders. It remembers the last few scenes that it solved.

    Each `progress` starts afresh with every scene that is solved, so it serves to cancel and not to measure.
    """

    def __init__(self, lecture: Lecture, solve: Solve) -> None:
        self.lecture = lecture
        self.tables_read: list[Path] = []
        self._solve = solve
        self._known: list[Solution] = []  # the most recently used last

    def solution(self, scene: Scene, like: Solution | None = None, progress: Progress = unwatched) -> Solution:
        """The scene, solved. `like` is a solution that may share its data."""
        known = self._known
        found = next((solution for solution in known if solution.scene == scene), None)
        if found is None:
            if like is None and known:
                like = known[-1]
            found = self._solve(scene, like, progress)
            self._note_table(scene)
        others = [other for other in known if other is not found]
        self._known = [*others, found][-_KEPT:]
        return found

    def of_page(self, page: Page, progress: Progress = unwatched) -> Solution:
        return self.solution(page.scene, progress=progress)

    def value(self, asked: Placeholder, solution: Solution, progress: Progress = unwatched) -> Value:
        """The answer, or NaN where the scene has no such thing, as with the test error when there are no test rows."""
        progress(0.0)
        options = asked.options
        if options.page:
            solution = self.of_page(self.lecture.page(options.page), progress)
        if asked.changes:
            scene = changed(solution.scene, asked.changes, self.lecture.folder)
            solution = self.solution(scene, solution, progress)
        try:
            run = solution.run if options.run is None else solution.runs[options.run]
            step = run.steps if options.step == "last" else run.clamp(options.step)
            with np.errstate(all="ignore"):
                value = QUANTITIES[asked.name](Where(solution, run, step, options.index, options.row))
        except LookupError:
            return np.nan
        return value if isinstance(value, str | int) else np.asarray(value).item()

    def fill(self, text: Text, solution: Solution, progress: Progress = unwatched) -> str:
        """The text in the current language, with its letters and numbers."""
        return _filled(
            text, solution.scene.view.symbols, lambda asked: asked.shown(self.value(asked, solution, progress))
        )

    def filled(self, page: Page, progress: Progress = unwatched) -> Page:
        """The page in the current language, with its numbers. A task's `success` is left for the student's scene."""

        def answer(asked: Placeholder) -> str:
            return asked.shown(self.value(asked, self.of_page(page, progress), progress))

        return with_texts(page, lambda text: _filled(text, page.scene.view.symbols, answer))

    def _note_table(self, scene: Scene) -> None:
        if isinstance(scene.data, File):
            path = Path(os.path.realpath(scene.data.path))
            if path not in self.tables_read:
                self.tables_read.append(path)
