"""Numbers in a lecture's words, such as {loss step=2 digits=4}, and the engine's answers to them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdict import VERDICTS
from gd_explorer.scene.fields import Index, Rows, Section, Steps
from gd_explorer.scene.schema import Scene
from gd_explorer.scene.validation import convert, suggestion
from gd_explorer.teaching.lectures.lecture import Lecture, Ordinal, Page, Text, changed, said
from gd_explorer.teaching.lectures.quantities import QUANTITIES, Where

Solve = Callable[[Scene, Solution | None], Solution]
Value = float | int | str

_PLACEHOLDER = r"\{([a-z_][a-z_0-9]*)((?:\s+[\w.]+=[^\s{}]+)*)\s*\}"
_BRACES = re.compile(r"\{\{|\}\}|" + _PLACEHOLDER)
_KEPT = 16  # solutions


class Options(Section, frozen=True):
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
    options: Options
    changes: dict[str, Any]

    def shown(self, value: Value) -> str:
        if isinstance(value, str):
            return _(VERDICTS[value]) if self.name == "verdict" else value
        if isinstance(value, int):
            return f"{value:,}".replace("-", "−")
        if self.options.decimals is not None and abs(value) < 1e15:
            return f"{value:z,.{self.options.decimals}f}".replace("-", "−")
        return number(value, self.options.digits)


def placeholder(text: str) -> Placeholder | None:
    """None unless the whole text is one."""
    found = re.fullmatch(_PLACEHOLDER, text)
    if not found:
        return None
    if found[1] not in QUANTITIES:
        message = _("{text} names no quantity. For plain braces, double them.").format(text=text[:80])
        raise InputError(sentences(message, suggestion(found[1], list(QUANTITIES))))
    given = {key: _literal(value) for key, value in (pair.split("=", 1) for pair in found[2].split())}
    changes = {key: given.pop(key) for key in list(given) if "." in key}
    try:
        return Placeholder(found[1], convert(given, Options), changes)
    except InputError as error:
        raise InputError(f"{text[:80]}: {error}") from None


def placeholders_in(text: str) -> list[Placeholder]:
    return [asked for found in _BRACES.finditer(text) if (asked := placeholder(found[0]))]


def check_placeholders(text: str, scene: Scene, lecture: Lecture) -> None:
    for asked in placeholders_in(text):
        asked_of = lecture.page(asked.options.page).scene if asked.options.page else scene
        changed(asked_of, asked.changes)


def defused(text: str, scene: Scene, lecture: Lecture) -> tuple[str, str]:
    """The text with plain braces round whatever only looks like a placeholder, and what was wrong with the last."""
    problems = [""]

    def kept(found: re.Match[str]) -> str:
        try:
            check_placeholders(found[0], scene, lecture)
        except InputError as error:
            problems.append(str(error))
            return "{" + found[0] + "}"
        return found[0]

    return _BRACES.sub(kept, text), problems[-1]


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


class Numbers:
    """Answers for one lecture. It remembers the last few scenes that it solved."""

    def __init__(self, lecture: Lecture, solve: Solve) -> None:
        self.lecture, self._solve = lecture, solve
        self._known: list[Solution] = []

    def solution(self, scene: Scene, like: Solution | None = None) -> Solution:
        known = self._known
        found = next((solution for solution in known if solution.scene == scene), None)
        found = found or self._solve(scene, like or (known[-1] if known else None))
        self._known = [*(other for other in known if other is not found), found][-_KEPT:]
        return found

    def of_page(self, page: Page) -> Solution:
        return self.solution(page.scene)

    def value(self, asked: Placeholder, solution: Solution) -> Value:
        """NaN where the scene has no such thing, as with the test error when there are no test rows."""
        options = asked.options
        if options.page:
            solution = self.of_page(self.lecture.page(options.page))
        if asked.changes:
            solution = self.solution(changed(solution.scene, asked.changes), solution)
        try:
            run = solution.run if options.run is None else solution.runs[options.run]
            step = run.steps if options.step == "last" else run.clamp(options.step)
            with np.errstate(all="ignore"):
                value = QUANTITIES[asked.name](Where(solution, run, step, options.index, options.row))
        except LookupError:
            return np.nan
        return value if isinstance(value, str | int) else np.asarray(value).item()

    def fill(self, text: Text, solution: Solution) -> str:
        """The text in the current language, with its numbers."""

        def filled(found: re.Match[str]) -> str:
            asked = placeholder(found[0])
            return asked.shown(self.value(asked, solution)) if asked else found[0][0]

        return _BRACES.sub(filled, said(text))

    def filled(self, page: Page) -> Page:
        """The page in the current language, with its numbers. A task's `success` is left for the student's scene."""

        def fill(text: Text) -> str:
            return self.fill(text, self.of_page(page)) if _BRACES.search(said(text)) else said(text)

        prediction, task = page.prediction, page.task
        if prediction:
            question, explanation, *choices = map(
                fill, (prediction.question, prediction.explanation, *prediction.choices)
            )
            prediction = replace(prediction, question=question, explanation=explanation, choices=tuple(choices))
        if task:
            task = replace(task, text=fill(task.text), hint=fill(task.hint))
        title, text, notes = map(fill, (page.title, page.text, page.notes))
        return replace(page, title=title, text=text, notes=notes, prediction=prediction, task=task)
