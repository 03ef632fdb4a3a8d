"""Every step of every run as CSV, with all the digits."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.objectives.classifier import with_classes
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.polynomial import CenteredForm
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
    # Under scaling or mini-batches an update follows another gradient than the loss's own.
    with_own = any(run.has_batches or run.spec.scaling != "none" for run in solution.runs)
    centered = solution.regression.centered if solution.regression else None
    header = _header(solution.objective, with_own, centered)
    with_changes = any(len(run.stretches) > 1 for run in solution.runs)
    yield [*header, "change"] if with_changes else header
    for index, run in enumerate(solution.runs):
        name = _as_text(solution.names[index])
        changes = dict(changes_in_words(run.plan, solution.scene.view.symbols))
        report = part_of(progress, index, len(solution.runs))
        for block in _blocks(run, [solution.step_of(index, step) for step in steps]):
            report(block.start / (run.steps + 1))
            values = _values(run, block, with_own, centered)
            known = _known_in(run, block)
            values = values[known - block.start]
            cells = np.where(np.isfinite(values), values.astype(object), "").tolist()
            for step, row in zip(known.tolist(), cells, strict=True):
                yield [name, step, *row, changes.get(step, "")] if with_changes else [name, step, *row]


def _known_in(run: Trajectory, block: range) -> NDArray[np.int_]:
    """The steps of a block at which the run has a point."""
    if run.recorded is None:
        return np.arange(block.start, block.stop)
    return run.recorded[slice(*run.recorded.searchsorted((block.start, block.stop)))]


def _header(objective: Objective, with_own: bool, centered: CenteredForm | None) -> list[str]:
    parameters = objective.parameter_names()
    header = ["run", "step", *parameters[: objective.weights]]
    if objective.rows:
        header.append("b")
    header += [*(f"gradient_{name}" for name in parameters), "rate", "loss"]
    if classifier := with_classes(objective):
        header += classifier.scores(classifier.best_fit)
    if with_own:
        header.append("epoch")
        header += [f"own_{name}" for name in parameters]
        header += [f"own_gradient_{name}" for name in parameters]
    if centered:
        header += ["center", "scale", *(f"centered_{name}" for name in (*parameters[: objective.weights], "b"))]
    return header


def _blocks(run: Trajectory, chosen: list[int]) -> Iterator[range]:
    if chosen:
        return (range(step, step + 1) for step in dict.fromkeys(chosen))
    return (range(first, min(first + _BLOCK, run.steps + 1)) for first in range(0, run.steps + 1, _BLOCK))


def _values(run: Trajectory, steps: range, with_own: bool, centered: CenteredForm | None) -> Array:
    rows = slice(steps.start, steps.stop)
    w, b = run.objective.w_and_b(run.theta[rows])
    columns = [w, b] if run.objective.rows else [w]
    columns += [run.data_gradient(rows), run.rates(steps.start, len(steps)), run.loss[rows]]
    if classifier := with_classes(run.objective):
        columns += classifier.scores(run.fit(rows)).values()
    if with_own:
        columns += [run.epochs(np.array(steps)), run.z[rows], run.updates(steps.start, len(steps)).gradient]
    if centered:
        columns += [np.tile([centered.center, centered.scale], (len(steps), 1)), centered.coefficients(run.fit(rows))]
    return np.column_stack(columns)


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name
