"""What a reader can try on a lecture's page: one of its controls, at a few values that are worked out beforehand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import round_down, round_to
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.options import VariedSetting
from gd_explorer.scene.edits import read
from gd_explorer.teaching.lectures.lecture import Page, changed
from gd_explorer.teaching.lectures.placeholders import LectureNumbers

_RATE = "run.learning_rate"
_DEGREE = "model.degree"
_KEYS = (_RATE, _DEGREE, "model.l2", "model.l1")
_DEGREES = range(1, 10)
_RUNGS = 6  # besides the page's own value and its task's answer


@dataclass(frozen=True)
class Trials:
    setting: VariedSetting
    solutions: list[Solution]  # for each of its values


def trials_of(page: Page, numbers: LectureNumbers) -> Trials | None:
    """None if the page has no control that a slider can stand for."""
    own = numbers.of_page(page)
    key = next(_keys(page, own), None)
    if key is None:
        return None
    solutions = {}
    for value in _values(page, own, key):
        with suppress(InputError):  # such as a degree that is too high for so many features
            scene = page.scene if value == read(page.scene, key) else changed(page.scene, {key: value})
            solutions[value] = numbers.solution(scene, own)
    if len(solutions) < 2:
        return None
    return Trials(VariedSetting(key, tuple(solutions)), list(solutions.values()))


def _keys(page: Page, own: Solution) -> Iterator[str]:
    """The page's controls that can be tried. Those that its task's answer moves come first."""
    run = page.scene.run
    has_one_rate = run.has_rate and run.max_steps > 0 and not run.later and not own.run.is_given
    offered = [key for key in _KEYS if key in page.controls and not own.morphs and (key != _RATE or has_one_rate)]
    yield from (key for key in offered if _answer(page, key) != read(page.scene, key))
    yield from offered


def _answer(page: Page, key: str) -> float:
    """The key's value once the page's task is done."""
    value: float = read(changed(page.scene, page.task.answer if page.task else {}, page.folder), key)
    return value


def _values(page: Page, own: Solution, key: str) -> list[float]:
    """Round values on both sides of the page's own and of the answer. Rates reach to either side of their limit."""
    named = {read(page.scene, key), _answer(page, key)}
    if key == _DEGREE:
        return sorted({*named, *_DEGREES})
    positive = [value for value in named if value > 0] or [0.1]
    reach = 5 if key == _RATE else 30
    low = min(positive) / reach
    high = max(positive) * reach
    limit = own.run.settling_limit if key == _RATE else None
    if limit and 0 < limit < np.inf:
        named.add(round_to(1.1 * limit, 2))
        low = min(low, limit / 20)
        high = round_down(0.95 * limit, 2)
    rungs = [round_to(value, 1) for value in np.geomspace(low, high, _RUNGS)[:-1]]
    return sorted({*named, *rungs, round_to(high, 2)})
