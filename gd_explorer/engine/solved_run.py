"""A run as a solution holds it: its path, and the verdict and cure that are worked out on first use."""

from dataclasses import dataclass, field
from functools import cached_property

from gd_explorer.base.i18n import sentences
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.work_limits import allowed_steps
from gd_explorer.engine.verdicts.causes import Judgement, judge
from gd_explorer.engine.verdicts.cures import Cure, find_cure
from gd_explorer.engine.verdicts.milestones import exploded_at, fallen_at, level_at
from gd_explorer.engine.verdicts.penalty_cure import find_penalty_cure
from gd_explorer.engine.verdicts.verdict import verdict_of
from gd_explorer.scene.notation import USUAL, Symbols


@dataclass(frozen=True, eq=False)
class SolvedRun(Trajectory):
    """A trajectory, with the verdict on it and its cure."""

    steps_allowed: int = 0  # the largest max_steps that the limits leave it, beside the scene's other runs
    _cures: list[Cure | None] = field(default_factory=list, repr=False)  # the search's result, once there is one

    @classmethod
    def of(cls, run: Trajectory, steps_allowed: int | None = None) -> "SolvedRun":
        if steps_allowed is None:
            steps_allowed = allowed_steps(run.objective, [run.plan])[0]
        return cls(run.objective, run.z, run.excess, run.ending, run.stretches, run.plan, run.recorded, steps_allowed)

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
