"""A run's updates, replayed by the engine and kept for the steps that follow."""

from gd_explorer.base.i18n import _
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.runs.walker import Updates, checkpoint_spacing


class Replays:
    """Steps are the run's own. At its last step, from which no update leaves, the one that led there is meant."""

    def __init__(self, run: Trajectory, span: range | None = None) -> None:
        """With a `span`, a step outside it stands for the nearest one inside."""
        self._run = run
        self._span = range(run.steps) if span is None else span
        self.has_step = run.steps > 0 or run.ending != Ending.NO_STEP  # a run that is cut to no steps has one
        self._first = 0
        self._kept: Updates | None = None

    def leaving(self, step: int) -> int:
        """The step that the update leaves."""
        return self._run.clamp(max(min(step, self._span.stop - 1), self._span.start))

    def reached(self, step: int) -> int:
        """The step that the update leads to."""
        return self._run.next_step(self.leaving(step))

    def is_last(self, step: int) -> bool:
        return 0 < self._run.steps <= step and not self._run.is_growing

    def caption(self, step: int) -> str:
        if not self.has_step:
            return _("no step from here")
        text = _("step {step:,} → {next:,}, the last") if self.is_last(step) else _("step {step:,} → {next:,}")
        return text.format(step=self.leaving(step), next=self.reached(step))

    def around(self, step: int) -> tuple[Updates, int]:
        """Some updates, and the place among them of the one that leaves this step."""
        if self._kept is None or not 0 <= step - self._first < len(self._kept.rate):
            run = self._run.during(step)
            spacing = checkpoint_spacing(run.objective, run.spec)
            within = min(step % spacing, step - run.span.start) if run.optimizer.memory else 0
            is_playing = self._kept is not None and run.objective.is_quadratic  # and steps cost next to nothing
            count = max(2 * within + 1, 32 if is_playing else 1)
            self._first = step - within
            self._kept = run.updates(self._first, min(count, spacing, max(run.span.stop - self._first, 1)))
        return self._kept, step - self._first
