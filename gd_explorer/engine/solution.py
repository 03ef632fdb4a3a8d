"""A scene, solved: its data, the exact optimum and every run's whole path."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.dataset import Dataset, dataset_of
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.notes import notes_on
from gd_explorer.engine.objective import Objective
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.trajectory import Trajectory
from gd_explorer.scene.schema import File, Landscape, Run, Scene, run_names

TableReader = Callable[[File, Progress], Dataset]


@dataclass(frozen=True, eq=False)
class Solution:
    """Time is a `step` on one timeline for all runs. When the view's clock is epochs, it counts the steps of the run
    with the smallest batches, and `step_of` gives each other run's step after as many epochs."""

    scene: Scene
    objective: Objective
    runs: tuple[Trajectory, ...]

    @property
    def run(self) -> Trajectory:
        """The chosen run."""
        return self.runs[self.scene.view.run]

    @property
    def names(self) -> tuple[str, ...]:
        return run_names(self.scene.runs)

    @property
    def name(self) -> str:
        """The chosen run's."""
        return self.names[self.scene.view.run]

    @property
    def pair(self) -> list[int]:
        """The parameters on a contour's axes. The view may name an intercept that is fixed, and so is not one."""
        chosen = list(self.scene.view.parameters)
        return chosen if max(chosen) < self.objective.parameters else [0, 1]

    @property
    def regression(self) -> Regression | None:
        """The objective, if it has rows."""
        return self.objective if isinstance(self.objective, Regression) else None

    @property
    def least_squares(self) -> Regression | None:
        """The objective, if it has rows and its loss is their squared error."""
        return self.regression

    @property
    def notes(self) -> list[str]:
        """Rows left out, and whatever is odd about the data."""
        return notes_on(self.regression) if self.regression else []

    @cached_property
    def shown(self) -> tuple[int, ...]:
        """Indices of the runs that are not hidden, with the chosen one last so that it is drawn on top."""
        visible = (index for index, run in enumerate(self.scene.runs) if not run.hidden)
        return tuple(sorted(visible, key=lambda index: index == self.scene.view.run))

    @cached_property
    def _pace(self) -> tuple[int, tuple[int, ...]]:
        """Steps per epoch, of the timeline and of each run."""
        by_epochs = self.scene.view.clock == "epochs"
        each = tuple(run.batches.per_epoch if run.batches and by_epochs else 1 for run in self.runs)
        return max((each[index] for index in self.shown), default=1), each

    @cached_property
    def last_step(self) -> int:
        fastest, each = self._pace
        return max((-(-self.runs[index].steps * fastest // each[index]) for index in self.shown), default=0)

    def step_of(self, index: int, step: int) -> int:
        """Where one run stands at a step of the timeline."""
        fastest, each = self._pace
        return self.runs[index].clamp(step * each[index] // fastest)

    def own_step(self, step: int) -> int:
        """Where the chosen run stands."""
        return self.step_of(self.scene.view.run, step)

    def with_view(self, **changes: Any) -> "Solution":
        """The same paths under another view, which is not checked."""
        return Solution(replace(self.scene, view=replace(self.scene.view, **changes)), self.objective, self.runs)

    @property
    def saved_step(self) -> int:
        """The step that a still shows."""
        step = self.scene.view.step
        return self.last_step if step is None else min(step, self.last_step)

    @property
    def log_steps(self) -> bool:
        chosen = self.scene.view.log_steps
        return max(run.max_steps for run in self.scene.runs) > 300 if chosen is None else chosen

    def equal_axes(self, scaling: str) -> bool:
        chosen = self.scene.view.equal_axes
        return not 1000 < self.objective.surface(scaling).condition < np.inf if chosen is None else chosen

    def summary(self) -> dict[str, Any]:
        """Plain numbers for `run --json`; None where one is not finite."""
        regression = self.regression

        def figures(theta: Any, loss: float, fit: Any) -> dict[str, Any]:
            w, b = self.objective.w_and_b(theta)
            found = {"w": [_finite(value) for value in w], "b": _finite(b), "loss": _finite(loss)}
            if regression:
                found["r2"] = _finite(regression.r2(fit))
            if regression and regression.has_test:
                found["test_mse"] = _finite(regression.test_mse(fit))
            return found

        return {
            "rows": regression.rows if regression else 0,
            **({"x": regression.dataset.x_names, "y": regression.dataset.y_name} if regression else {}),
            "notes": self.notes,
            "optimum": figures(self.objective.optimum, self.objective.best_loss, regression and regression.best_fit),
            "runs": [
                {
                    "name": name,
                    "steps": run.steps,
                    "epochs": float(run.epochs(run.steps)),
                    "scaling": run.spec.scaling,
                    "verdict": run.verdict,
                    "explanation": run.explanation,
                    **figures(run.theta[-1], run.loss[-1], regression and run.fit(-1)),
                    "stable_below": _finite(run.stable_below),
                }
                for name, run in zip(self.names, self.runs, strict=True)
            ],
        }


def solve(
    scene: Scene,
    previous: Solution | None = None,
    progress: Progress = unwatched,
    read_table: TableReader | None = None,
) -> Solution:
    """Solve a checked scene, reusing whatever `previous` has that is still right."""
    objective = _problem(scene, previous, progress, read_table)
    if isinstance(objective, Regression):
        work = sum(run.max_steps * run.batch_size for run in scene.runs if run.batch_size < objective.rows)
        if work * objective.parameters > limits.BATCH_WORK:
            message = _("max_steps × batch_size × parameters, over all runs, may be at most {limit:,}.")
            raise InputError(message.format(limit=limits.BATCH_WORK))
    known = {run.spec: run for run in previous.runs} if previous and previous.objective is objective else {}
    for index, spec in enumerate(map(_essence, scene.runs)):
        if spec not in known:
            known[spec] = Trajectory(objective, spec, part_of(progress, index, len(scene.runs)))
    return Solution(scene, objective, tuple(known[_essence(spec)] for spec in scene.runs))


def _problem(scene: Scene, previous: Solution | None, progress: Progress, read_table: TableReader | None) -> Objective:
    same_data = previous is not None and (previous.scene.data is scene.data or previous.scene.data == scene.data)
    if previous and same_data and previous.scene.model == scene.model:
        return previous.objective
    if isinstance(scene.data, Landscape):
        return FormulaObjective(scene.data.name)
    if previous and same_data and previous.regression:
        dataset = previous.regression.dataset
    elif isinstance(scene.data, File):
        assert read_table, "a scene that points to a table is solved through files.sources"
        dataset = read_table(scene.data, progress)
    else:
        dataset = dataset_of(scene.data)
    return Regression(dataset, scene.model, progress, previous.regression if previous else None)


def _essence(run: Run) -> Run:
    """The run without what cannot change its path."""
    return replace(run, name="", hidden=False)


def _finite(value: Any) -> float | None:
    return float(value) if np.isfinite(value) else None
