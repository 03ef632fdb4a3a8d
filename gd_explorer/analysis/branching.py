"""Keeping a run's path so far and going on with other settings, beside its old future."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from gd_explorer.analysis.run_edits import continued, without_run
from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import Change, Run, Scene
from gd_explorer.scene.stretches import CHANGEABLE, ending_with, is_branched, stretches_of, with_fitting_changes


def can_branch(solution: Solution) -> bool:
    """Whether the chosen run is one that takes steps by a rule of ours."""
    return not (solution.run.is_given or solution.morphs) and solution.scene.run.max_steps > 0


def branched(solution: Solution, step: int) -> Changes:
    """A new run, chosen, that follows the chosen one up to a step of the timeline. Its change there is still empty."""
    scene = solution.scene
    own = solution.own_step(step)
    if not own:
        raise InputError(_("There is no path to keep yet. Play or step forward first, then branch."))
    if len(scene.runs) >= limits.RUNS:
        raise InputError(_("There is room for {limit} runs. Remove one to branch again.").format(limit=limits.RUNS))
    earlier = tuple(change for change in scene.run.later if change.step < own)
    at_this_step = next((change for change in scene.run.later if change.step == own), Change(own))
    branch = replace(scene.run, name="", hidden=False, later=(*earlier, at_this_step))
    if 4 * own > 3 * solution.run.steps:  # too little is left to see what the change does
        longer = continued(solution) or {}
        branch = replace(branch, **{key.removeprefix("run."): value for key, value in longer.items()})
        branch = replace(branch, max_steps=max(branch.max_steps, scene.run.max_steps))
    if own >= branch.max_steps:
        raise InputError(_("This run cannot go on past its last step. Go back some steps, then branch."))
    return {"runs": (*scene.runs, branch), "view.run": len(scene.runs)}


def without_last_change(scene: Scene) -> Changes:
    """The chosen run goes on as it would have. If another run already does just that, it makes way for that one."""
    run = scene.run
    place = max(len(stretches_of(run)) - 2, 0)
    shorter = with_fitting_changes(replace(run, later=run.later[:place] + run.later[place + 1 :]))
    twins = [index for index, other in enumerate(scene.runs) if _course(other) == _course(shorter)]
    if not twins:
        return {"run.later": shorter.later}
    twin = twins[-1]
    return without_run(scene) | {"view.run": twin if twin < scene.view.run else twin - 1}


def _course(run: Run) -> Run:
    """The run without its name, or how far it is followed."""
    return replace(run, name="", max_steps=0, tolerance=None)


def on_last_stretch(scene: Scene, changes: Mapping[str, Any]) -> Changes:
    """Changes as the window means them: a branched run's settings are those of its last stretch."""
    settings = {key: changes[f"run.{key}"] for key in CHANGEABLE if f"run.{key}" in changes}
    if not settings or changes.keys() & {"runs", "run", "run.later", "view.run"} or not is_branched(scene.run):
        return dict(changes)
    others = {key: value for key, value in changes.items() if key.removeprefix("run.") not in settings}
    return others | {"run.later": ending_with(scene.run, **settings).later}
