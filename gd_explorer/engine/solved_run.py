"""A run as a solution holds it: its path, and the verdict and cure that are worked out on first use."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.i18n import sentences
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.runs.step_columns import StepColumns
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.work_limits import allowed_steps
from gd_explorer.engine.verdicts.causes import Judgement, judge
from gd_explorer.engine.verdicts.cures import Cure, find_cure
from gd_explorer.engine.verdicts.milestones import exploded_at, fallen_at, level_at
from gd_explorer.engine.verdicts.penalty_cure import find_penalty_cure
from gd_explorer.engine.verdicts.verdict import verdict_of
from gd_explorer.scene.notation import USUAL, Symbols

_MOST_PRINTED = 6  # weights


@dataclass(frozen=True, eq=False)
class SolvedRun(Trajectory):
    """A run's whole path in `w`, `b` and `loss`, with the `verdict` on it, its `explanation` and its cure."""

    steps_allowed: int = 0  # the largest max_steps that the limits leave it, beside the scene's other runs
    _cures: list[Cure | None] = field(default_factory=list, repr=False)  # the search's result, once there is one

    @classmethod
    def of(cls, run: Trajectory, steps_allowed: int | None = None) -> "SolvedRun":
        if steps_allowed is None:
            steps_allowed = allowed_steps(run.objective, [run.plan])[0]
        return cls(run.objective, run.z, run.excess, run.ending, run.stretches, run.plan, run.recorded, steps_allowed)

    def __repr__(self) -> str:
        return f"<Run: {self.outcome}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Only its fields are pickled. What was worked out from them may hold addresses of compiled code."""
        path = (self.objective, self.z, self.excess, self.ending, self.stretches, self.plan, self.recorded)
        return type(self), (*path, self.steps_allowed)

    @property
    def outcome(self) -> str:
        """Its verdict and its last numbers, on one line."""
        w, b = self.objective.w_and_b(self.surface.to_data(self.z[-1]))
        weights = [f"{weight:.6g}" for weight in w[:_MOST_PRINTED]]
        if len(w) > _MOST_PRINTED:
            weights.append("…")
        ending = f"{self.verdict} after {self.steps:,} steps"
        if self.converged_at is not None:
            ending = f"{self.verdict} at step {self.converged_at:,} of {self.steps:,}"
        facts = [ending, f"w = [{', '.join(weights)}]"]
        if self.objective.rows:
            facts.append(f"b = {b:.6g}")
        return ", ".join([*facts, f"loss = {self.surface.best_loss + self.excess[-1]:.6g}"])

    def columns(self) -> dict[str, NDArray[Any]]:
        """Every step's numbers by name, as the CSV export has them. `pandas.DataFrame(run.columns())` is a table."""
        table = StepColumns.of(self.objective, self)
        steps, values = table.at(self, range(self.steps + 1))
        return {"step": steps, **dict(zip(table.names, np.ascontiguousarray(values.T), strict=True))}

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self, self.verdict)

    @cached_property
    def verdict(self) -> str:
        return verdict_of(self)

    @cached_property
    def telling_steps(self) -> int:
        """How many steps it takes to level out or, if it diverges, to explode."""
        return exploded_at(self) if self.verdict == "diverged" else fallen_at(self) or level_at(self)

    @cached_property
    def runs_away(self) -> bool:
        """Whether it leaves for good, upwards or down, so that its later steps show nothing."""
        return self.verdict == "diverged" or (self.verdict == "no-minimum" and fallen_at(self) is not None)

    @property
    def is_cure_known(self) -> bool:
        """Whether `cure` answers at once."""
        is_hopeless = not (self.objective.has_minimum or self.objective.classifies)
        return bool(self._cures) or self.is_given or self.has_converged or is_hopeless

    def cure(self, progress: Progress = unwatched) -> Cure | None:
        """The first call may search for up to a second or so. None if it needs none, or none is found."""
        if not self.is_cure_known:
            find = find_cure if self.objective.has_minimum else find_penalty_cure
            self._cures.append(find(self, self.steps_allowed, progress))
        return self._cures[0] if self._cures else None

    @property
    def explanation(self) -> str:
        """How it ended, and its cure."""
        return self.explained(USUAL)

    def explained(self, symbols: Symbols) -> str:
        """The same in a notation's letters."""
        cure = self.cure()
        return sentences(self.judgement.sentence(symbols), cure.sentence(symbols) if cure else "")
