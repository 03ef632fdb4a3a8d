"""The two ways to a trajectory: walking a run's settings to their end, and taking points as they are given."""

from collections.abc import Sequence

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs import loop
from gd_explorer.engine.runs.trajectory import Ending, Stretch, Trajectory
from gd_explorer.engine.runs.walker import Walker
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.schema import Run

_ENDINGS = {
    loop.RUNNING: Ending.OUT_OF_STEPS,
    loop.ARRIVED: Ending.ARRIVED,
    loop.SMALL_CHANGE: Ending.SMALL_CHANGE,
    loop.OVERFLOW: Ending.OVERFLOW,
}

# Once a block this large has been freed, glibc keeps smaller ones for reuse. Otherwise every solve asks the system
# for its arrays anew, and filling fresh pages takes as long as the arithmetic.
np.empty(1_000_000)


def descend(
    objective: Objective, spec: Run, progress: Progress = unwatched, later: Sequence[Stretch] = ()
) -> Trajectory:
    """Walk a run to its end. Each of `later`, in order, takes over at its step, if the run gets there."""
    z = np.empty((spec.max_steps + 1, objective.parameters))
    excess = np.empty(spec.max_steps + 1)
    z[0] = objective.surface(spec.scaling).from_data(objective.point(spec.start))
    planned = [Stretch(0, spec), *(stretch for stretch in later if stretch.first_step < spec.max_steps)]
    ends = [*(stretch.first_step for stretch in planned[1:]), spec.max_steps]
    walked: list[Stretch] = []
    walker = None
    for index, (stretch, end) in enumerate(zip(planned, ends, strict=True)):
        walker = Walker(objective, stretch.spec, stretch.first_step, before=walker)
        rows = slice(stretch.first_step, end + 1)
        is_last = index == len(planned) - 1
        last, reason = walker.walk(z[rows], excess[rows], is_last, part_of(progress, index, len(planned)))
        walked.append(Stretch(stretch.first_step, stretch.spec, walker.replay))
        steps = stretch.first_step + last
        if reason != loop.RUNNING:
            break
    if steps < 0:
        raise InputError(_("The start is so far out that its loss overflows. Start nearer to zero."), key="run.start")
    ending = _ENDINGS[reason]
    can_lack_step = OPTIMIZERS[walked[-1].spec.optimizer].without_step
    if ending == Ending.OVERFLOW and can_lack_step and _lacks_step(walked[-1], z[: steps + 1]):
        ending = Ending.NO_STEP
    if steps < spec.max_steps:  # copies, so that the unused room is freed
        z = z[: steps + 1].copy()
        excess = excess[: steps + 1].copy()
    return Trajectory(objective, z, excess, ending, tuple(walked))


def _lacks_step(stretch: Stretch, path: Array) -> bool:
    """Whether the rule gave no direction at the path's end, though the numbers there were far from overflowing."""
    assert stretch.replay
    update = stretch.replay(path, len(path) - 1, 1)
    return bool(np.isnan(update.direction).all() and np.abs(update.gradient).max() < 1e140)


def through(objective: Objective, points: Array) -> Trajectory:
    """The trajectory through (steps + 1, parameters) points in the data's units, whatever made them."""
    spec = Run(start=objective.start_at(points[0]), max_steps=len(points) - 1)
    excess = objective.surface("none").excess(points)
    return Trajectory(objective, points, excess, Ending.OUT_OF_STEPS, (Stretch(0, spec),))
