"""A run's updates, replayed by the engine and kept for the steps that follow."""

from gd_explorer.base.i18n import _
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.runs.walker import Updates, checkpoint_spacing


class Replays:
    """Steps are the run's own. At its last step, from which no update leaves, the one that led there is meant."""

    def __init__(self, run: Trajectory) -> None:
        self._run = run
        self.has_step = run.steps > 0 or run.ending != Ending.NO_STEP  # a run that is cut to no steps has one
        self._first = 0
        self._kept: Updates | None = None

    def leaving(self, step: int) -> int:
        """The step that the update leaves."""
        return max(min(step, self._run.steps - 1), 0)

    def is_last(self, step: int) -> bool:
        return 0 < self._run.steps <= step

    def caption(self, step: int) -> str:
        if not self.has_step:
            return _("no step from here")
        text = _("step {step:,} → {next:,}, the last") if self.is_last(step) else _("step {step:,} → {next:,}")
        return text.format(step=self.leaving(step), next=self.leaving(step) + 1)

    def around(self, step: int) -> tuple[Updates, int]:
        """Some updates, and the place among them of the one that leaves this step."""
        if self._kept is None or not 0 <= step - self._first < len(self._kept.rate):
            spacing = checkpoint_spacing(self._run.objective, self._run.spec)
            within = step % spacing if self._run.optimizer.memory else 0
            is_playing = self._kept is not None and self._run.objective.is_quadratic  # and steps cost next to nothing
            count = max(2 * within + 1, 32 if is_playing else 1)
            self._first = step - within
            self._kept = self._run.updates(self._first, min(count, spacing))
        return self._kept, step - self._first
