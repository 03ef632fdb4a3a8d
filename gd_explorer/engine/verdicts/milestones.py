"""The steps by which a run has shown what it does, which is often long before it ends."""

import numpy as np

from gd_explorer.engine.runs.trajectory import Trajectory

_EXPLODED = 100.0  # times the starting loss, which in a bowl is ten times as far from the minimum
_FEWEST_HOPS = 3  # that show a swing from side to side
_ABSURD = 1e12  # times the starting loss: a hop that goes further adds nothing to the picture
_FALLEN = 3.0  # times the range of the loss in a formula's frame
_LEVEL = 0.03  # of the loss's whole fall


def exploded_at(run: Trajectory) -> int:
    """The step at which nobody could doubt that a diverging run diverges."""
    height = max(abs(run.excess[0]), abs(run.surface.best_loss))
    sizes = np.abs(run.excess)
    first = run.stretch.first_step  # what its last settings do is yet to be seen
    far = first + np.flatnonzero(sizes[first:] / _EXPLODED > height)
    if not len(far):
        return run.steps
    step = int(far[0])
    while step < run.clamp(first + _FEWEST_HOPS) and sizes[step + 1] / _ABSURD <= height:
        step += 1
    return step


def fallen_at(run: Trajectory) -> int | None:
    """The step at which a run on a formula with no bottom has left the frame far above it, if it does."""
    formula = run.objective.formula
    if formula is None or formula.floor is None or formula.ceiling is None:
        return None
    below = np.flatnonzero(run.excess < -_FALLEN * (formula.ceiling - formula.floor))
    return int(below[0]) if len(below) else None


def level_at(run: Trajectory) -> int:
    """The step from which the loss looks level, on a linear axis that shows its start."""
    with np.errstate(all="ignore"):
        to_go = run.excess - run.excess[-1]
        is_moving = np.abs(to_go, out=to_go) > _LEVEL * to_go[0]
    level = is_moving.tobytes().rfind(1) + 1  # numpy has no quick search from the end
    return max(level, run.clamp(2 * run.stretch.first_step))  # a change is given time to tell
