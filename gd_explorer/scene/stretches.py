"""A run's settings from step to step. Its `later` changes cut it into stretches, each with settings of its own."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS
from gd_explorer.scene.schema import Change, Run

RULE_KEYS = (*OPTIMIZER_SETTINGS, *SCHEDULE_SETTINGS)
CHANGEABLE = tuple(key for key in Change.__struct_fields__ if key != "step")  # the others hold for a whole run


def given_in(change: Change) -> dict[str, Any]:
    """The settings that a change names."""
    return {key: getattr(change, key) for key in CHANGEABLE if getattr(change, key) is not None}


def updated(spec: Run, settings: Mapping[str, Any]) -> Run:
    """The same with new settings, and without those that only its old optimizer or schedule had."""
    spec = replace(spec, **settings)
    used = spec.settings
    return replace(spec, **{key: None for key in RULE_KEYS if key not in used and key not in settings})


def all_stretches(run: Run) -> list[tuple[int, Run]]:
    """The first step and the settings of each: the run's own, then one for every change."""
    if not run.later:
        return [(0, run)]
    stretches = [(0, replace(run, later=()))]
    for change in run.later:
        stretches.append((change.step, updated(stretches[-1][1], given_in(change))))
    return stretches


def stretches_of(run: Run) -> list[tuple[int, Run]]:
    """Those that begin before the run has used up its steps."""
    first, *others = all_stretches(run)
    return [first, *((step, spec) for step, spec in others if step < run.max_steps)]


def is_branched(run: Run) -> bool:
    """Whether its settings change before it has used up its steps."""
    return bool(run.later) and run.later[0].step < run.max_steps


def last_settings(run: Run) -> Run:
    """The settings that it ends with, as a run with no changes."""
    return stretches_of(run)[-1][1] if run.later else run


def ending_with(run: Run, **settings: Any) -> Run:
    """The run with other settings in its last stretch. The path before that stays."""
    if not run.later:
        return replace(run, **settings)
    return with_stretch(run, len(stretches_of(run)) - 1, updated(last_settings(run), settings))


def with_stretch(run: Run, index: int, spec: Run) -> Run:
    """The run with these settings in one stretch. Keys that cannot change on the way are taken for all of it."""
    if not index:
        return with_fitting_changes(replace(spec, later=run.later))
    stretches = all_stretches(run)
    change = change_between(stretches[index - 1][1], spec, stretches[index][0])
    later = (*run.later[: index - 1], change, *run.later[index:])
    return with_fitting_changes(replace(spec, **{key: getattr(run, key) for key in CHANGEABLE}, later=later))


def change_between(before: Run, after: Run, step: int) -> Change:
    """The least change that turns one stretch's settings into another's."""
    settings = {key: getattr(after, key) for key in CHANGEABLE if key not in RULE_KEYS}
    settings = {key: value for key, value in settings.items() if value != getattr(before, key)}
    inherited = updated(before, settings).settings
    settings |= {key: value for key, value in after.settings.items() if value != inherited[key]}
    return Change(step, **settings)


def with_fitting_changes(run: Run) -> Run:
    """The run without later settings of an optimizer or a schedule that is no longer in use by then."""
    later = []
    for change, (_step, spec) in zip(run.later, all_stretches(run)[1:], strict=True):
        later.append(replace(change, **{key: None for key in RULE_KEYS if key not in spec.settings}))
    return replace(run, later=tuple(later))


def with_path_until(run: Run, step: int) -> Run:
    """A run with a path of its own, without the rows that come after a step."""
    assert run.path is not None
    if isinstance(run.path_steps, int):
        return replace(run, path=run.path.rows[: step // run.path_steps + 1])
    count = bisect_right(run.path_steps, step)
    return replace(run, path=run.path.rows[:count], path_steps=run.path_steps[:count])
