"""A scene, solved: its data, the exact optimum and every run's whole path."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.causes import Judgement, judge
from gd_explorer.engine.cures import Cure, find_cure
from gd_explorer.engine.dataset import Dataset, dataset_of
from gd_explorer.engine.descent import descend
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.milestones import exploded_at, level_at
from gd_explorer.engine.notes import notes_on
from gd_explorer.engine.objective import Objective
from gd_explorer.engine.objectives import regression_of
from gd_explorer.engine.regression import Regression, with_rows
from gd_explorer.engine.trajectory import Trajectory
from gd_explorer.engine.walker import work_per_step
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.notation import USUAL, Symbols
from gd_explorer.scene.run_names import run_names
from gd_explorer.scene.schema import File, Landscape, Run, Scene

MORPH_STAGES = 100  # from raw features to scaled ones

TableReader = Callable[[File, Progress], Dataset]

_LONG = 300  # steps
_CANYON = 300  # a condition number
_OTHER_PACE = 30  # times as many steps


@dataclass(frozen=True, eq=False)
class SolvedRun(Trajectory):
    """A trajectory, with the verdict on it and its cure."""

    steps_allowed: int  # the largest max_steps that the limits leave it, beside the scene's other runs
    _cures: list[Cure | None] = field(default_factory=list, repr=False)  # the search's result, once there is one

    @classmethod
    def of(cls, run: Trajectory, steps_allowed: int | None = None) -> "SolvedRun":
        if steps_allowed is None:
            steps_allowed = _steps_allowed(run.objective, [run.spec])[0]
        return cls(run.objective, run.z, run.excess, run.ending, run.stretches, steps_allowed)

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self)

    @property
    def verdict(self) -> str:
        return self.judgement.verdict

    @cached_property
    def telling_steps(self) -> int:
        """How many steps it takes to level out or, if it diverges, to explode."""
        return exploded_at(self) if self.verdict == "diverged" else level_at(self)

    @property
    def is_cure_known(self) -> bool:
        """Whether `cure` answers at once."""
        return bool(self._cures) or self.has_converged or not self.objective.has_minimum

    def cure(self, progress: Progress = unwatched) -> Cure | None:
        """The first call may search for up to a second or so. None if it needs none, or none is found."""
        if not self.is_cure_known:
            self._cures.append(find_cure(self, self.steps_allowed, progress))
        return self._cures[0] if self._cures else None

    @property
    def explanation(self) -> str:
        """How it ended, and its cure."""
        return self.explained(USUAL)

    def explained(self, symbols: Symbols) -> str:
        """The same in a notation's letters."""
        cure = self.cure()
        return sentences(self.judgement.sentence(symbols), cure.sentence(symbols) if cure else "")


@dataclass(frozen=True, eq=False)
class Solution:
    """Time is a `step` on one timeline for all runs. When the view's clock is epochs, it counts the steps of the run
    with the smallest batches, and `step_of` gives each other run's step after as many epochs.

    While the view `morphs`, it counts the stages of scaling instead, and every run stands at its end.
    """

    scene: Scene
    objective: Objective
    runs: tuple[SolvedRun, ...]

    @property
    def run(self) -> SolvedRun:
        """The chosen run."""
        return self.runs[self.scene.view.run]

    @property
    def names(self) -> tuple[str, ...]:
        return run_names(self.scene.runs, self.scene.view.symbols)

    @property
    def name(self) -> str:
        """The chosen run's name."""
        return self.names[self.scene.view.run]

    @property
    def pair(self) -> list[int]:
        """The parameters on a contour's axes. The view may name an intercept that is fixed, and so is not one."""
        chosen = list(self.scene.view.parameters)
        return chosen if max(chosen) < self.objective.parameters else [0, 1]

    @property
    def regression(self) -> Regression | None:
        """The objective, if it has rows."""
        return with_rows(self.objective)

    @property
    def least_squares(self) -> Regression | None:
        """The objective, if it has rows and its loss is their squared error."""
        return self.regression if self.objective.is_quadratic else None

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

    @property
    def can_morph(self) -> bool:
        """Whether there are features to scale, and a plane with one lowest point to show it on."""
        regression = self.regression
        return regression is not None and regression.has_minimum and regression.rank == regression.parameters >= 2

    @cached_property
    def morphs(self) -> bool:
        return "morph" in self.scene.view.panels and self.can_morph

    @cached_property
    def last_step(self) -> int:
        if self.morphs:
            return MORPH_STAGES
        fastest, each = self._pace
        return max((-(-self.runs[index].steps * fastest // each[index]) for index in self.shown), default=0)

    @cached_property
    def resting_step(self) -> int:
        """Where play rests and a movie ends: the last step, but a diverging run counts only until it has exploded."""
        if self.morphs:
            return self.last_step
        fastest, each = self._pace
        ends = [0]
        for index in self.shown:
            run = self.runs[index]
            steps = run.telling_steps if run.verdict == "diverged" else run.steps
            ends.append(-(-steps * fastest // each[index]))
        return max(ends)

    @cached_property
    def explodes(self) -> bool:
        """Whether every shown run diverges. Only then may the view follow them, as no other run needs it to stay."""
        if self.morphs or not self.shown:
            return False
        return all(self.runs[index].verdict == "diverged" for index in self.shown)

    def step_of(self, index: int, step: int) -> int:
        """Where one run stands at a step of the timeline."""
        if self.morphs:
            return self.runs[index].steps
        fastest, each = self._pace
        return self.runs[index].clamp(step * each[index] // fastest)

    def steps_of(self, index: int) -> Array:
        """Where one run stands at every step of the timeline."""
        fastest, each = self._pace
        return np.minimum(np.arange(self.last_step + 1) * each[index] // fastest, self.runs[index].steps)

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
        return self.resting_step if step is None else min(step, self.last_step)

    @property
    def log_pace(self) -> bool:
        """Whether the scrubber and a movie give the early steps more room."""
        if self.morphs:
            return False
        chosen = self.scene.view.log_steps
        return max(run.max_steps for run in self.scene.runs) > _LONG if chosen is None else chosen

    @cached_property
    def log_steps(self) -> bool:
        """Whether the step axis is logarithmic. Left to itself, only if no linear one could show all that happens."""
        if self.scene.view.log_steps is not None or not self.log_pace:
            return self.log_pace
        runs = [self.runs[index] for index in self.shown]
        # A canyon is fallen into at once and then crawled along. That holds at any rate, so dragging it flips nothing.
        if self.regression and any(run.surface.condition > _CANYON for run in runs):
            return True
        paces = [max(run.telling_steps, 10) for run in runs]
        return len(paces) > 1 and max(paces) > _OTHER_PACE * min(paces)

    def equal_axes(self, scaling: str) -> bool:
        if self.morphs:
            return False
        chosen = self.scene.view.equal_axes
        if chosen is not None:
            return chosen
        is_canyon = 1000 < self.objective.surface(scaling).condition < np.inf
        return not is_canyon

    def cure(self, index: int) -> Changes | None:
        """Changes to this scene that make one of its runs converge. They first choose that run, if it is not chosen."""
        cure = self.runs[index].cure()
        if cure is None:
            return None
        changes: Changes = {} if index == self.scene.view.run else {"view.run": index}
        if "run.optimizer" in cure.changes and isinstance(self.scene.data, File):
            # A table's untouched run would otherwise take the settings that suit its new optimizer, untried.
            for key in ("learning_rate", "schedule", "max_steps"):
                changes[f"run.{key}"] = getattr(self.scene.runs[index], key)
        return changes | cure.changes

    def summary(self) -> dict[str, Any]:
        """Plain numbers for `run --json`; None where one is not finite."""
        summary: dict[str, Any] = {"rows": self.objective.rows}
        if self.regression:
            summary["x"] = self.regression.dataset.x_names
            summary["y"] = self.regression.dataset.y_name
        summary["notes"] = self.notes
        summary["optimum"] = self._optimum_summary() if self.objective.has_minimum else None
        summary["runs"] = [self._run_summary(index) for index in range(len(self.runs))]
        return summary

    def _optimum_summary(self) -> dict[str, Any]:
        fit = self.regression.best_fit if self.regression else self.objective.optimum
        return self._point_summary(self.objective.optimum, self.objective.best_loss, fit)

    def _run_summary(self, index: int) -> dict[str, Any]:
        run = self.runs[index]
        return {
            "name": self.names[index],
            "steps": run.steps,
            "epochs": float(run.epochs(run.steps)),
            "scaling": run.spec.scaling,
            "verdict": run.verdict,
            "converged_at": run.converged_at,
            "explanation": run.explained(self.scene.view.symbols),
            "cure": self.cure(index),
            **self._point_summary(run.theta[-1], run.loss[-1], run.fit(-1)),
            "stable_below": _finite(run.stable_below),
        }

    def _point_summary(self, theta: Array, loss: float, fit: Array) -> dict[str, Any]:
        w, b = self.objective.w_and_b(theta)
        summary: dict[str, Any] = {"w": [_finite(value) for value in w], "b": _finite(b), "loss": _finite(loss)}
        if self.regression:
            summary["r2"] = _finite(self.regression.r2(fit))
        if self.regression and self.regression.has_test:
            summary["test_mse"] = _finite(self.regression.test_mse(fit))
        if self.regression and self.regression.centered:
            summary["centered"] = self.regression.centered.summary(fit)
        return summary


def solve(
    scene: Scene,
    previous: Solution | None = None,
    progress: Progress = unwatched,
    read_table: TableReader | None = None,
) -> Solution:
    """Solve a checked scene, reusing whatever `previous` has that is still right."""
    objective = _objective(scene, previous, progress, read_table)
    _check_work(objective, scene.runs)
    known = {run.spec: run for run in previous.runs} if previous and previous.objective is objective else {}
    specs = [_essence(spec) for spec in scene.runs]
    for index, (spec, allowed) in enumerate(zip(specs, _steps_allowed(objective, specs), strict=True)):
        if spec not in known:
            known[spec] = SolvedRun.of(descend(objective, spec, part_of(progress, index, len(specs))), allowed)
        elif known[spec].steps_allowed != allowed:
            known[spec] = SolvedRun.of(known[spec], allowed)
    return Solution(scene, objective, tuple(known[spec] for spec in specs))


def _check_work(objective: Objective, runs: tuple[Run, ...]) -> None:
    batch_rows = sum(run.max_steps * run.batch_size for run in runs if run.batch_size < objective.rows)
    if batch_rows * objective.parameters > limits.BATCH_WORK:
        message = _("max_steps × batch_size × parameters, over all runs, may be at most {limit:,}.")
        raise InputError(message.format(limit=limits.BATCH_WORK), key="run.max_steps")
    if objective.is_quadratic or not objective.rows:
        return
    work = sum(run.max_steps * work_per_step(objective, run) for run in runs)
    if work > limits.ROW_WORK:
        most = sum(run.max_steps for run in runs) * limits.ROW_WORK // work
        message = _("This loss visits all {rows:,} rows at every step, so max_steps may be at most {most:,} in all.")
        raise InputError(message.format(rows=objective.rows, most=most), key="run.max_steps")


def _steps_allowed(objective: Objective, runs: list[Run]) -> list[int]:
    """For each run, the largest max_steps that keeps all of them within the limits."""
    costs_by_limit = [(limits.RECORDED, [objective.weights + 1 for _run in runs])]
    batch_sizes = [run.batch_size if run.batch_size < objective.rows else 0 for run in runs]
    costs_by_limit.append((limits.BATCH_WORK, [size * objective.parameters for size in batch_sizes]))
    if objective.rows and not objective.is_quadratic:
        costs_by_limit.append((limits.ROW_WORK, [work_per_step(objective, run) for run in runs]))
    allowed = [limits.STEPS for _run in runs]
    for limit, costs in costs_by_limit:
        spare = limit - sum(run.max_steps * cost for run, cost in zip(runs, costs, strict=True))
        for index, (run, cost) in enumerate(zip(runs, costs, strict=True)):
            if cost:
                allowed[index] = min(allowed[index], run.max_steps + spare // cost)
    return allowed


def _objective(
    scene: Scene, previous: Solution | None, progress: Progress, read_table: TableReader | None
) -> Objective:
    if previous and previous.scene.data is not scene.data and previous.scene.data != scene.data:
        previous = None
    if previous and previous.scene.model == scene.model:
        return previous.objective
    if previous and previous.regression:
        return regression_of(previous.regression.dataset, scene.model, progress, previous.regression)
    match scene.data:
        case Landscape(name):
            return FormulaObjective(LANDSCAPES[name])
        case File():
            assert read_table, "a scene that points to a table is solved through files.sources"
            return regression_of(read_table(scene.data, progress), scene.model, progress)
        case _:
            return regression_of(dataset_of(scene.data), scene.model, progress)


def _essence(run: Run) -> Run:
    """The run without what cannot change its path."""
    return replace(run, name="", hidden=False)


def _finite(value: float | Array) -> float | None:
    return float(value) if np.isfinite(value) else None
