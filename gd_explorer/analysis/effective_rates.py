"""The rate that each parameter really gets at each step, after the schedule and the optimizer have had their say."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.runs.trajectory import Trajectory

_CHUNK = 16_384  # updates replayed at a time, since a replay keeps the optimizer's whole memory


def effective_rates(runs: tuple[Trajectory, ...], parameters: tuple[int, ...], progress: Progress) -> list[Array]:
    """Each run's rates, as (steps + 1, parameters). The last step has no update, so it repeats the one before."""
    return [_of_run(run, list(parameters), part_of(progress, index, len(runs))) for index, run in enumerate(runs)]


def _of_run(run: Trajectory, parameters: list[int], progress: Progress) -> Array:
    count = max(run.steps, 1)
    rates = np.empty((count + 1, len(parameters)))
    for first in range(0, count, _CHUNK):
        progress(first / count)
        length = min(_CHUNK, count - first)
        rates[first : first + length] = run.updates(first, length).effective_rate[:, parameters]
    rates[count] = rates[count - 1]
    return rates[: run.steps + 1]
