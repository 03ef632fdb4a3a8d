"""The two ways to a trajectory: walking a run's settings to their end, and taking points as they are given."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Onlooker, Progress, unseen, unwatched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs import loop
from gd_explorer.engine.runs.stretch import Stretch
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.runs.walker import Walker
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.schema import Run
from gd_explorer.scene.stretches import stretches_of, with_path_until

_ENDINGS = {
    loop.RUNNING: Ending.OUT_OF_STEPS,
    loop.ARRIVED: Ending.ARRIVED,
    loop.SMALL_CHANGE: Ending.SMALL_CHANGE,
    loop.OVERFLOW: Ending.OVERFLOW,
}

_BLOCK_WORK = 20_000_000  # multiplications between two looks at `progress`

# Once a block this large has been freed, glibc keeps smaller ones for reuse. Otherwise every solve asks the system
# for its arrays anew, and filling fresh pages takes as long as the arithmetic.
np.empty(1_000_000)


def descend(
    objective: Objective, spec: Run, progress: Progress = unwatched, onlooker: Onlooker[Trajectory] = unseen
) -> Trajectory:
    """Walk a run to its end. Only its last stretch may stop early, so that every change is seen."""
    if spec.path is not None:
        return _through(objective, spec, progress)
    z = np.empty((spec.max_steps + 1, objective.parameters))
    excess = np.empty(spec.max_steps + 1)
    z[0] = objective.surface(spec.scaling).from_data(objective.point(spec.start))
    planned = [Stretch(first_step, settings) for first_step, settings in stretches_of(spec)]
    ends = [*(stretch.first_step for stretch in planned[1:]), spec.max_steps]
    walked: list[Stretch] = []
    walker = None

    def report(share: float) -> None:
        """Tell of the share of the latest stretch that is walked."""
        progress((len(walked) - 1 + share) / len(planned))
        first_step = walked[-1].first_step
        known = first_step + round(share * (ends[len(walked) - 1] - first_step)) + 1
        onlooker(partial(Trajectory, objective, z[:known], excess[:known], Ending.NOT_YET, tuple(walked), spec))

    for index, (stretch, end) in enumerate(zip(planned, ends, strict=True)):
        walker = Walker(objective, stretch.spec, stretch.first_step, before=walker)
        rows = slice(stretch.first_step, end + 1)
        is_last = index == len(planned) - 1
        walked.append(Stretch(stretch.first_step, stretch.spec, walker.replay, walker.batches))
        last, reason = walker.walk(z[rows], excess[rows], is_last, report)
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
    return Trajectory(objective, z, excess, ending, tuple(walked), spec)


def before_first_step(objective: Objective, run: Run) -> Trajectory:
    """The run at its start, which already knows its stable limit and the rates that suit it."""
    return descend(objective, replace(run, max_steps=0))


def at_its_start(objective: Objective, spec: Run) -> Trajectory:
    """A run that is yet to be walked."""
    unwalked = replace(spec, max_steps=0) if spec.path is None else with_path_until(spec, 0)
    start = descend(objective, unwalked)
    return Trajectory(objective, start.z, start.excess, Ending.NOT_YET, start.stretches, unwalked)


def _lacks_step(stretch: Stretch, path: Array) -> bool:
    """Whether the rule gave no direction at the path's end, though the numbers there were far from overflowing."""
    assert stretch.replay
    update = stretch.replay(path, len(path) - 1, 1)
    return bool(np.isnan(update.direction).all() and np.abs(update.gradient).max() < 1e140)


def _through(objective: Objective, run: Run, progress: Progress) -> Trajectory:
    """The trajectory through a run's own points, as far as their losses are finite."""
    assert run.path is not None
    points = run.path.rows
    surface = objective.surface("none")
    block = max(_BLOCK_WORK // (surface.work_per_point + objective.parameters**2), 1)
    excess = np.empty(len(points))
    for first in range(0, len(points), block):
        progress(first / len(points))
        with np.errstate(all="ignore"):
            excess[first : first + block] = surface.excess(points[first : first + block])
    is_finite = np.isfinite(excess + points @ np.zeros(objective.parameters))
    ending = Ending.OUT_OF_STEPS if is_finite.all() else Ending.OVERFLOW
    count = len(points) if is_finite.all() else int(is_finite.argmin())
    if not count:
        raise InputError(_("At the path's first point the loss is undefined, or overflows."), key="run.path")
    points = points[:count]
    excess = excess[:count]
    recorded = (
        np.arange(count) * run.path_steps if isinstance(run.path_steps, int) else np.array(run.path_steps[:count])
    )
    has_gaps = recorded[-1] >= count
    if has_gaps:
        stays = np.diff(recorded, append=recorded[-1] + 1)
        points = points.repeat(stays, axis=0)
        excess = excess.repeat(stays)
    spec = Run(start=objective.start_at(points[0]), max_steps=len(points) - 1, path=run.path)
    stretches = (Stretch(0, spec),)
    return Trajectory(objective, points, excess, ending, stretches, plan=run, recorded=recorded if has_gaps else None)
