"""Every step of every run as CSV, with all the digits."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.dataset import Array
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.trajectory import Trajectory
from gd_explorer.exporting.options import Options
from gd_explorer.exporting.timing import chosen_steps

_BLOCK = 4096  # steps at a time


def write_csv(solution: Solution, options: Options, path: Path, progress: Progress) -> None:
    # Excel needs the byte-order mark to read anything beyond ASCII.
    with path.open("w", encoding="ascii" if "".join(solution.names).isascii() else "utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows_of(solution, options, progress))


def rows_of(solution: Solution, options: Options, progress: Progress = unwatched) -> Iterator[list[Any]]:
    """The header, then each run's steps. A number that overflowed is an empty cell."""
    chosen = chosen_steps(options, solution.last_step)
    objective = solution.objective
    weights = [f"w{index + 1}" for index in range(objective.weights)] if objective.weights != 1 else ["w"]
    free = [*weights, "b"] if objective.has_intercept else weights
    header = ["run", "step", *weights, *["b"] * bool(solution.regression), *(f"gradient_{name}" for name in free)]
    header += ["rate", "loss"]
    # Under scaling or mini-batches an update follows another gradient than the loss's own.
    inner = any(run.batches or run.spec.scaling != "none" for run in solution.runs)
    header += ["epoch", *(f"{kind}_{name}" for kind in ("own", "own_gradient") for name in free)] if inner else []
    yield header
    for index, (name, run) in enumerate(zip(map(_as_text, solution.names), solution.runs, strict=True)):
        for steps in _blocks(run, [solution.step_of(index, step) for step in chosen]):
            part_of(progress, index, len(solution.runs))(steps.start / (run.steps + 1))
            values = _values(solution, run, steps, inner)
            cells = np.where(np.isfinite(values), values.astype(object), "").tolist()
            yield from ([name, step, *row] for step, row in zip(steps, cells, strict=True))


def _blocks(run: Trajectory, chosen: list[int]) -> Iterator[range]:
    if chosen:
        return (range(step, step + 1) for step in dict.fromkeys(chosen))
    return (range(first, min(first + _BLOCK, run.steps + 1)) for first in range(0, run.steps + 1, _BLOCK))


def _values(solution: Solution, run: Trajectory, steps: range, inner: bool) -> Array:
    rows = slice(steps.start, steps.stop)
    w, b = run.objective.w_and_b(run.theta[rows])
    columns = [w, b] if solution.regression else [w]
    columns += [run.data_gradient(rows), run.rates(steps.start, len(steps)), run.loss[rows]]
    if inner:
        columns += [run.epochs(np.array(steps)), run.z[rows], run.updates(steps.start, len(steps)).gradient]
    return np.column_stack(columns)


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name
