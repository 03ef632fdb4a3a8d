"""Why someone's own numbers differ from the chosen run's, be they one point or a whole history."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import edit
from gd_explorer.scene.own_path import OwnPath
from gd_explorer.scene.schema import Run
from gd_explorer.teaching.homework.history import History
from gd_explorer.teaching.homework.observations import observations
from gd_explorer.teaching.homework.path_evidence import PathEvidence
from gd_explorer.teaching.homework.placing import Placing
from gd_explorer.teaching.homework.point_evidence import PointEvidence
from gd_explorer.teaching.homework.programs import StudentProgram
from gd_explorer.teaching.homework.replay import diverges
from gd_explorer.teaching.homework.rewrite_evidence import rewritten
from gd_explorer.teaching.homework.search import HomeworkOutcome, SlipFinding, SlipSearch
from gd_explorer.teaching.homework.slips import CONVERGED, ORDER


@dataclass(frozen=True)
class Divergence:
    """What is known of a student's program that diverges. Each part was run."""

    is_from_slip: bool  # the run without the slip does not diverge
    divisor: float | None  # on its gradient or its rate, which stops it; only for a slip in the loss


@dataclass(frozen=True, eq=False)
class Diagnosis:
    outcome: HomeworkOutcome
    findings: tuple[SlipFinding, ...]  # for a slip; several only if they give the very same numbers
    steps: int  # where it first differs, or else the last step that was compared
    right_program: StudentProgram
    expected: Array | None  # at that step; None if the run ends before it
    given: Array  # at that step
    fits_expected: bool
    divergence: Divergence | None  # if every program that was found diverges
    history: History
    placing: Placing | None = None  # how the rows were read, if there are several
    observed: tuple[str, ...] = ()  # what their moves show, in words

    @property
    def matches(self) -> bool:
        return self.outcome in (HomeworkOutcome.MATCH, HomeworkOutcome.NEARLY)

    @property
    def first_difference(self) -> int | None:
        return None if self.fits_expected or self.matches else self.steps

    @property
    def slips(self) -> list[str]:
        """The names of all that was found. A list without names may be in either order."""
        slips = [slip for each in self.findings for slip in each.slips if slip is not ORDER or self.history.named]
        return list(dict.fromkeys(slip.name for slip in slips))

    def as_run(self, name: str = "") -> Run:
        """The history as a run of its own, from step 0."""
        points = self.given[None]
        steps = np.array([self.steps])
        if self.placing:
            points = self.placing.ordered(self.history).values
            steps = self.placing.steps_of(self.history)
        if steps[0]:
            start = self.right_program.objective.point(self.right_program.run.start)
            points = np.vstack([start, points])
            steps = np.append(0, steps)
        gaps = np.diff(steps)
        if len(gaps) and np.ptp(gaps):
            return Run(name=name, path=OwnPath(points), path_steps=tuple(steps.tolist()))
        return Run(name=name, path=OwnPath(points), path_steps=int(gaps[0]) if len(gaps) else 1)


def with_rule_chosen(solution: Solution) -> Solution:
    """The solution with a run chosen that can be right or wrong: the first such, if the chosen one is a given path."""
    if not solution.run.is_given:
        return solution
    for index, run in enumerate(solution.runs):
        if not run.is_given:
            return solution.with_view(run=index)
    raise InputError(_("There is no run with an optimizer to compare with."))


def diagnose(solution: Solution, history: History, steps: int | None, progress: Progress = unwatched) -> Diagnosis:
    """Compare with the chosen run. `steps` lie between rows, or before a single point, if known. Raises InputError."""
    solution = with_rule_chosen(solution)
    if steps is not None and not int(len(history) > 1) <= steps < limits.STEPS:
        message = _("The number of steps must be from {least} to {limit:,}.")
        raise InputError(message.format(least=int(len(history) > 1), limit=limits.STEPS - 1))
    if len(history) > 1:
        return _of_path(solution, history, steps, progress)
    if steps is None:
        steps = 1 if history.counts is None else int(history.counts[0])
    longest = structs.replace(solution.scene.run, max_steps=steps + 1)
    edit(solution.scene, {"runs": (longest,), "view.run": 0})  # which refuses a run beyond the limits
    search = SlipSearch(solution, history, steps, part_of(progress, 0, 20))
    expected = search.right.at(steps)
    outcome, findings = PointEvidence(search, history, steps).weighed(progress)
    return Diagnosis(
        outcome=outcome,
        findings=tuple(findings),
        steps=steps,
        right_program=search.right_program,
        expected=expected,
        given=history.values[0],
        fits_expected=expected is not None and history.fits_in_some_order(expected),
        divergence=_divergence(findings, search.right_program, solution, part_of(progress, 19, 20)),
        history=history,
    )


def _of_path(solution: Solution, history: History, every: int | None, progress: Progress) -> Diagnosis:
    evidence = PathEvidence(solution, history, every, progress)
    outcome, findings, placing, may_be_loose = evidence.weighed()
    is_right = outcome in (HomeworkOutcome.MATCH, HomeworkOutcome.NEARLY)
    steps = placing.steps_of(history)
    is_silent = is_right or (findings and np.ptp(history.values, axis=0).any())
    row, expected = evidence.first_miss(placing, may_be_loose)
    observed: list[str] = []
    if not is_silent:
        plain = observations(
            solution, placing.ordered(history), steps, int(steps[-1 if row is None else row]), progress
        )
        found = rewritten(solution, history, steps, progress, by_misprints=not plain.is_whole)
        observed = found.lines if found else plain.lines
        if found and found.is_other_order != placing.is_intercept_first:
            placing = replace(placing, is_intercept_first=found.is_other_order)
            row, expected = evidence.first_miss(placing, may_be_loose)
    ordered = placing.ordered(history)
    shown = len(history) - 1 if row is None else row
    return Diagnosis(
        outcome=outcome,
        findings=tuple(findings),
        steps=int(steps[shown]),
        right_program=evidence.right_program,
        expected=expected,
        given=ordered.values[shown],
        fits_expected=row is None,
        divergence=_divergence(findings, evidence.right_program, solution, part_of(progress, 19, 20)),
        history=history,
        placing=placing,
        observed=tuple(observed),
    )


def _divergence(
    findings: list[SlipFinding], right: StudentProgram, solution: Solution, progress: Progress
) -> Divergence | None:
    if not findings or any(CONVERGED in each.slips for each in findings):  # an exact solver may have given those
        return None
    if not all(diverges(each.program, solution, progress) for each in findings):
        return None
    program = findings[0].program
    divisor = None
    if len(findings) == 1 and findings[0].has_other_loss:
        factor = program.rate_with_loss_of(right) / right.run.learning_rate
        gentler = program.with_run(learning_rate=program.run.learning_rate / factor)
        if factor > 1 and not diverges(gentler, solution, progress):
            divisor = factor
    return Divergence(is_from_slip=not diverges(right, solution, progress), divisor=divisor)
