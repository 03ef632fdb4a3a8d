"""Whether a page's task is done."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS
from gd_explorer.scene.fields import Section
from gd_explorer.scene.schema import Scene
from gd_explorer.scene.stretches import CHANGEABLE
from gd_explorer.scene.validation import OPTIONAL_RUN_KEYS
from gd_explorer.teaching.lectures.lecture import Condition, Page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, Value, placeholder
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of, line

# Keys that an edit of another key carries along.
_FOLLOWERS = {
    "run.optimizer": tuple(f"run.{key}" for key in OPTIONAL_RUN_KEYS),
    "run.schedule": tuple(f"run.{key}" for key in SCHEDULE_SETTINGS),
    "model.degree": ("run.start.w", "run.scaling"),
    "model.l2": ("run.scaling",),
    "runs": ("run",),
}
_ALWAYS_FREE = ("run.name", "run.hidden")


@dataclass(frozen=True)
class Outcome:
    done: bool
    strayed: tuple[str, ...] = ()  # keys that were changed though the task does not allow it
    unmet: Condition | None = None  # the first that fails, once the student has tried something


def outcome(page: Page, solution: Solution, numbers: LectureNumbers, progress: Progress = unwatched) -> Outcome:
    """How a student's solved scene stands with the page's task."""
    assert page.task
    strayed = strays(page, solution.scene)
    if strayed:
        return Outcome(done=False, strayed=strayed)
    for condition in page.task.conditions:
        if not _holds(condition, solution, numbers, progress):
            return Outcome(done=False, unmet=condition if is_tried(page, solution.scene) else None)
    return Outcome(done=True)


def feedback_on(
    page: Page, found: Outcome, solution: Solution, numbers: LectureNumbers, progress: Progress = unwatched
) -> list[ProseBlock]:
    """What a student is told of an attempt that kept to the task's controls."""
    assert page.task
    if found.done:
        praise = numbers.fill(page.task.success, solution, progress)
        return [line("✓ " + _("Done"), "label", "right"), *blocks_of(praise)]
    if found.unmet:
        reason = numbers.fill(found.unmet.otherwise, solution, progress)
        return [line(_("Not yet"), "label", "muted"), *blocks_of(reason)]
    return []


def is_tried(page: Page, scene: Scene) -> bool:
    """Whether the student has made an attempt. Looking around is none, unless it is with the page's own controls."""
    views = (key for key in _different_keys("view", page.scene.view, scene.view) if key in page.controls)
    return any(differences(page.scene, scene)) or any(views)


def strays(page: Page, scene: Scene) -> tuple[str, ...]:
    """The keys in which a scene differs from the page's, beyond what the page invites."""
    allowed = page.controls
    if page.task and page.task.may_change is not None:
        allowed = page.task.may_change
    free = [*_ALWAYS_FREE, *allowed]
    for key in allowed:
        free += _FOLLOWERS.get(key, ())
    if page.scene.run.later and any(f"run.{key}" in allowed for key in CHANGEABLE):
        free.append("run.later")  # which is what the controls edit once a run has branched
    changed_keys = dict.fromkeys(differences(page.scene, scene))
    return tuple(key for key in changed_keys if not any(f"{key}.".startswith(f"{prefix}.") for prefix in free))


def differences(old: Scene, new: Scene) -> Iterator[str]:
    """The keys of the data, the model and the runs in which two scenes differ."""
    yield from _different_keys("data", old.data, new.data)
    yield from _different_keys("model", old.model, new.model)
    if len(old.runs) != len(new.runs):
        yield "runs"
    for old_run, new_run in zip(old.runs, new.runs, strict=False):
        yield from _different_keys("run", old_run, new_run)


def _different_keys(key: str, old: object, new: object) -> Iterator[str]:
    if isinstance(old, Section) and type(old) is type(new):
        for name in old.__struct_fields__:
            yield from _different_keys(f"{key}.{name}", getattr(old, name), getattr(new, name))
    elif old != new:
        yield key


def _holds(condition: Condition, solution: Solution, numbers: LectureNumbers, progress: Progress) -> bool:
    def value_of(side: Value) -> Value:
        asked = placeholder(side) if isinstance(side, str) else None
        return numbers.value(asked, solution, progress) if asked else side

    value = value_of(condition.value)

    def reaches(side: Value | None, sign: int) -> bool:
        """Whether the value is at least (sign 1) or at most (sign −1) that side. Words must be equal."""
        if side is None:
            return True
        bound = value_of(side)
        if isinstance(value, str) or isinstance(bound, str):
            return value == bound
        bound *= condition.times
        slack = condition.within * abs(bound) if math.isfinite(bound) else 0
        return sign * (value - bound) >= -slack

    is_equal = reaches(condition.equals, 1) and reaches(condition.equals, -1)
    return is_equal and reaches(condition.at_least, 1) and reaches(condition.at_most, -1)
