"""A scene, solved: its data, the exact optimum and every run's whole path."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import language
from gd_explorer.base.showing import ShowsItself
from gd_explorer.engine.objectives.classifier import Classifier, with_classes
from gd_explorer.engine.objectives.notes import notes_on
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression, with_rows
from gd_explorer.engine.objectives.surface import CANYON
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.engine.summary import optimum_summary, run_summary
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.run_names import run_names
from gd_explorer.scene.schema import File, Scene

MORPH_STAGES = 100  # from raw features to scaled ones

_LONG = 300  # steps
_NARROW = 300  # a condition number
_OTHER_PACE = 30  # times as many steps


@dataclass(frozen=True, eq=False)
class Solution(ShowsItself):
    """A solved scene, with a path for each of its `runs`. It goes wherever a scene does, and pickles with its rows.

    Time is a `step` on one timeline for all runs. When the view's clock is epochs, it counts the steps of the run
    with the smallest batches, and `step_of` gives each other run's step after as many epochs.

    While the view `morphs`, it counts the stages of scaling instead, and every run stands at its end.
    """

    scene: Scene
    objective: Objective
    runs: tuple[SolvedRun, ...]

    def __repr__(self) -> str:
        lines = [f"{name}: {run.outcome}" for name, run in zip(self.names, self.runs, strict=False)]
        return "<Solution: " + "\n           ".join(lines) + ">"

    def solution(self) -> "Solution":
        """Itself, so that it answers as a fitted model does."""
        return self

    @property
    def run(self) -> SolvedRun:
        """The chosen run."""
        return self.runs[self.scene.view.run]

    @property
    def names(self) -> tuple[str, ...]:
        if language() not in self._names:
            self._names[language()] = run_names(self.scene.runs, self.scene.view.symbols)
        return self._names[language()]

    @cached_property
    def _names(self) -> dict[str, tuple[str, ...]]:
        """By language."""
        return {}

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
    def classifier(self) -> Classifier | None:
        """The objective, if it tells two classes apart."""
        return with_classes(self.objective)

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
        each = tuple(max(run.paces) if by_epochs else 1 for run in self.runs)
        return max((each[index] for index in self.shown), default=1), each

    @property
    def can_morph(self) -> bool:
        """Whether there are features to scale, and a plane with one smooth lowest point to show it on."""
        regression = self.regression
        if regression is None or regression.rests_on_corner:  # no rate suits a corner, and descent hops round it
            return False
        return regression.has_minimum and regression.rank == regression.parameters >= 2

    @cached_property
    def morphs(self) -> bool:
        return "morph" in self.scene.view.panels and self.can_morph

    @cached_property
    def last_step(self) -> int:
        if self.morphs:
            return MORPH_STAGES
        return max((self.timeline_step(index, self.runs[index].steps) for index in self.shown), default=0)

    @cached_property
    def resting_step(self) -> int:
        """Where play rests and a movie ends: the last step, but a diverging run counts only until it has exploded."""
        if self.morphs:
            return self.last_step
        ends = [0]
        for index in self.shown:
            run = self.runs[index]
            steps = run.telling_steps if run.runs_away else run.steps
            ends.append(self.timeline_step(index, steps))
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
        if index in self._uneven:
            return int(self._uneven[index].searchsorted(step, side="right")) - 1
        fastest, each = self._pace
        return self.runs[index].clamp(step * each[index] // fastest)

    def steps_of(self, index: int) -> Array:
        """Where one run stands at every step of the timeline."""
        if index in self._uneven:
            return np.asarray(self._uneven[index].searchsorted(np.arange(self.last_step + 1), side="right") - 1)
        fastest, each = self._pace
        return np.minimum(np.arange(self.last_step + 1) * each[index] // fastest, self.runs[index].steps)

    def timeline_step(self, index: int, own: int) -> int:
        """The step of the timeline at which one run reaches a step of its own."""
        if index in self._uneven:
            return int(self._uneven[index][own])
        fastest, each = self._pace
        return -(-own * fastest // each[index])

    @cached_property
    def _uneven(self) -> dict[int, Array]:
        """For the runs whose steps per epoch change on the way, the step of the timeline at each of their own."""
        found = {}
        for index, run in enumerate(self.runs):
            if self.scene.view.clock == "epochs" and len(set(run.paces)) > 1:
                counts = np.diff([*(stretch.first_step for stretch in run.stretches), run.steps])
                lengths = np.repeat(self._pace[0] / np.array(run.paces), counts)
                found[index] = np.ceil(np.append(0, lengths.cumsum()) - 1e-6)
        return found

    def own_step(self, step: int) -> int:
        """Where the chosen run stands."""
        return self.step_of(self.scene.view.run, step)

    def with_view(self, **changes: object) -> "Solution":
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
        return max(run.most_steps for run in self.scene.runs) > _LONG if chosen is None else chosen

    @cached_property
    def log_steps(self) -> bool:
        """Whether the step axis is logarithmic. Left to itself, only if no linear one could show all that happens."""
        if self.scene.view.log_steps is not None or not self.log_pace:
            return self.log_pace
        runs = [self.runs[index] for index in self.shown]
        # A canyon is fallen into at once and then crawled along. That holds at any rate, so dragging it flips nothing.
        if self.regression and any(run.surface.condition > _NARROW for run in runs):
            return True
        paces = [max(run.telling_steps, 10) for run in runs]
        return len(paces) > 1 and max(paces) > _OTHER_PACE * min(paces)

    def equal_axes(self, scaling: str) -> bool:
        if self.morphs:
            return False
        chosen = self.scene.view.equal_axes
        if chosen is not None:
            return chosen
        is_canyon = CANYON < self.objective.surface(scaling).condition < np.inf
        return not is_canyon

    def cure(self, index: int) -> Changes | None:
        """Changes to this scene that make one of its runs converge. They first choose that run, if it is not chosen."""
        cure = self.runs[index].cure()
        if cure is None:
            return None
        changes: Changes = {} if index == self.scene.view.run else {"view.run": index}
        if cure.changes.keys() & {"run.optimizer", "model.l2"} and isinstance(self.scene.data, File):
            # A table's untouched run would otherwise take the settings that suit its new optimizer or model, untried.
            for key in ("learning_rate", "scaling", "schedule", "max_steps"):
                changes[f"run.{key}"] = getattr(self.scene.runs[index], key)
        return changes | cure.changes

    def summary(self) -> dict[str, Any]:
        """Plain numbers for `run --json`; None where one is not finite."""
        summary: dict[str, Any] = {"rows": self.objective.rows}
        if self.regression:
            summary["x"] = self.regression.dataset.x_names
            summary["y"] = self.regression.dataset.y_name
        if self.classifier:
            summary["classes"] = self.classifier.dataset.labels
        summary["notes"] = self.notes
        summary["optimum"] = optimum_summary(self.objective) if self.objective.has_minimum else None
        summary["runs"] = [
            {"name": name, **run_summary(run, self.scene.view.symbols, self.cure(index))}
            for index, (name, run) in enumerate(zip(self.names, self.runs, strict=True))
        ]
        return summary
