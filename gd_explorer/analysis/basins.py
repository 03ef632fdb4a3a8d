"""Where descent ends up from each start on a landscape."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gd_explorer.base.progress import Progress
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import descend
from gd_explorer.scene.schema import Run, Start

NOWHERE = -1  # undefined, diverged, or not yet near any minimum


@dataclass(frozen=True, eq=False)
class Basins:
    box: tuple[tuple[float, float], ...]  # the range of each parameter
    ends: NDArray[np.intp]  # an axis per parameter: the index of the minimum reached from each cell's middle

    @staticmethod
    def essence(run: Run) -> Run:
        """All that the basins depend on."""
        return replace(run, start=Start())


def basins(objective: Objective, run: Run, progress: Progress) -> Basins:
    """Runs the real optimizer from a coarse grid, then again only in the cells on a border, halving them each time."""
    assert objective.formula
    minima = objective.surface("none").minima
    box = tuple((low - (high - low) / 2, high + (high - low) / 2) for low, high in objective.formula.box)
    low, high = np.array(box).T
    beside = min(0.2, float((high - low).max()) / 40)
    sizes = (32, 64, 128, 256)
    ends = np.full((sizes[0] // 2,) * len(box), NOWHERE)
    for level, size in enumerate(sizes if len(minima) else ()):
        for axis in range(len(box)):
            ends = ends.repeat(2, axis)
        doubtful = np.full(ends.shape, level == 0)
        for axis in range(len(box)):
            doubtful |= (ends != np.roll(ends, 1, axis)) | (ends != np.roll(ends, -1, axis))
        cells = np.argwhere(doubtful)
        for done, cell in enumerate(cells):
            progress((level + done / len(cells)) / len(sizes))
            point = low + (cell + 0.5) / size * (high - low)
            if not objective.is_defined_at(point):
                ends[tuple(cell)] = NOWHERE
                continue
            start = objective.start_at(point)
            end = descend(objective, replace(run, start=start)).z[-1]
            distances = np.abs(minima - end).max(axis=1)
            ends[tuple(cell)] = distances.argmin() if distances.min(initial=np.inf) < beside else NOWHERE
    return Basins(box, ends)
