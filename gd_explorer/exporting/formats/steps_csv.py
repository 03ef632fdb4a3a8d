"""Every step of every run as CSV, with all the digits."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.runs.step_columns import StepColumns
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.change_words import changes_in_words

_BLOCK = 4096  # steps at a time


def write_steps(solution: Solution, steps: Sequence[int], path: Path, progress: Progress) -> None:
    # Excel needs the byte-order mark to read anything beyond ASCII.
    encoding = "ascii" if "".join(solution.names).isascii() else "utf-8-sig"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(step_rows(solution, steps, progress))


def step_rows(solution: Solution, steps: Sequence[int] = (), progress: Progress = unwatched) -> Iterator[list[Any]]:
    """The header, then each run at these steps of the timeline, or at all. A number that overflowed is left empty."""
    columns = StepColumns.of(solution.objective, *solution.runs)
    header = ["run", "step", *columns.names]
    with_changes = any(len(run.stretches) > 1 for run in solution.runs)
    yield [*header, "change"] if with_changes else header
    for index, run in enumerate(solution.runs):
        name = _as_text(solution.names[index])
        changes = dict(changes_in_words(run.plan, solution.scene.view.symbols))
        report = part_of(progress, index, len(solution.runs))
        for block in _blocks(run, [solution.step_of(index, step) for step in steps]):
            report(block.start / (run.steps + 1))
            known, values = columns.at(run, block)
            cells = np.where(np.isfinite(values), values.astype(object), "").tolist()
            for step, row in zip(known.tolist(), cells, strict=True):
                yield [name, step, *row, changes.get(step, "")] if with_changes else [name, step, *row]


def _blocks(run: Trajectory, chosen: list[int]) -> Iterator[range]:
    if chosen:
        return (range(step, step + 1) for step in dict.fromkeys(chosen))
    return (range(first, min(first + _BLOCK, run.steps + 1)) for first in range(0, run.steps + 1, _BLOCK))


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name
