"""Adding a run, removing one, and letting one go on."""

from msgspec.structs import replace

from gd_explorer.base import limits
from gd_explorer.engine.runs.trajectory import Ending
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import Run, Scene
from gd_explorer.scene.validation import start_of


def with_run_added(scene: Scene, copy: bool) -> Changes:
    """A copy of the chosen run, or plain descent from the same start."""
    run = replace(scene.run, name="", hidden=False)
    if not copy and run.path is not None:
        run = Run(start=start_of(scene, run), max_steps=max(run.most_steps, 1))
    elif not copy:
        run = Run(learning_rate=run.learning_rate / 2, start=run.start, scaling=run.scaling, max_steps=run.max_steps)
    return {"runs": (*scene.runs, run), "view.run": len(scene.runs)}


def without_run(scene: Scene) -> Changes:
    index = scene.view.run
    return {"runs": scene.runs[:index] + scene.runs[index + 1 :], "view.run": max(index - 1, 0)}


def continued(solution: Solution) -> Changes | None:
    """What lets the chosen run go on for as long again, along the same path. None if it cannot."""
    run = solution.run
    if run.ending in (Ending.OVERFLOW, Ending.NO_STEP) or run.steps >= limits.STEPS or run.is_given:
        return None
    if any(stretch.spec.rates_follow_max_steps for stretch in run.stretches):
        return None
    steps = min(max(2 * run.steps, run.steps + 10), limits.STEPS)
    if run.ending == Ending.OUT_OF_STEPS:
        return {"run.max_steps": steps}
    return {"run.max_steps": steps, "run.tolerance": 0.0}
