"""Why someone's own w and b differ from the chosen run's. Nothing is named that their digits do not single out."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from msgspec import structs

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import edit
from gd_explorer.teaching.homework.pasted import Pasted, read_pasted
from gd_explorer.teaching.homework.replay import diverges
from gd_explorer.teaching.homework.search import SlipFinding, SlipSearch
from gd_explorer.teaching.homework.slips import CONVERGED, ORDER, StudentProgram

# All programs begin at the start, most end at the minimum, and slight variants stay near the right numbers. A fit
# near one of these is chance, so it must be this many last digits away, by the number of mistakes that it supposes.
# There are some twenty single slips and several hundred pairs.
_LEAST_DISTANCE = (300, 300, 10_000)
_SINGLE_PRECISION = 1e-5  # what it loses over many steps, relative to the way gone


class HomeworkOutcome(Enum):
    MATCH = auto()
    NEARLY = auto()  # as single precision would leave it
    SLIP = auto()
    MINIMUM = auto()  # where any program that converges ends
    START = auto()
    TOO_FEW_DIGITS = auto()
    UNEXPLAINED = auto()


@dataclass(frozen=True)
class Divergence:
    """What is known of a student's program that diverges. Each part was run."""

    is_from_slip: bool  # the run without the slip does not diverge
    divisor: float | None  # on its gradient or its rate, which stops it; only for a slip in the loss


@dataclass(frozen=True, eq=False)
class Diagnosis:
    outcome: HomeworkOutcome
    findings: tuple[SlipFinding, ...]  # for a slip; several only if they give the very same numbers
    steps: int
    right_program: StudentProgram
    expected: Array | None  # None if the run ends before that step
    fits_expected: bool
    divergence: Divergence | None  # if every program that was found diverges

    @property
    def matches(self) -> bool:
        return self.outcome == HomeworkOutcome.MATCH


def diagnose(solution: Solution, text: str, steps: int, progress: Progress = unwatched) -> Diagnosis:
    """Compare pasted parameters with the chosen run after so many steps. Raises InputError."""
    if not 0 <= steps < limits.STEPS:
        raise InputError(_("The number of steps must be from 0 to {limit:,}.").format(limit=limits.STEPS - 1))
    longest = structs.replace(solution.scene.run, max_steps=steps + 1)
    edit(solution.scene, {"runs": (longest,)})  # which refuses a run beyond the limits
    pasted = read_pasted(text, solution.objective, solution.scene.view.notation)
    search = SlipSearch(solution, pasted, steps, part_of(progress, 0, 20))
    expected = search.right.at(steps)
    outcome, findings = _Evidence(search, pasted, steps).weighed(progress)
    fits_expected = expected is not None and pasted.fits_in_some_order(expected)
    divergence = _divergence(findings, search.right_program, solution, part_of(progress, 19, 20))
    return Diagnosis(outcome, tuple(findings), steps, search.right_program, expected, fits_expected, divergence)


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


class _Evidence:
    def __init__(self, search: SlipSearch, pasted: Pasted, steps: int) -> None:
        self._search = search
        self._pasted = pasted
        self._steps = steps
        self._start = search.right.points[0]
        self._minimum = search.right.minimum
        self._expected = search.right.at(steps)

    def weighed(self, progress: Progress) -> tuple[HomeworkOutcome, list[SlipFinding]]:
        """What can be said, and the slips that may be named."""
        found = self._search.with_one_slip_at_most(part_of(progress, 0, 2))
        exact = [each for each in found if each.mistakes <= 1 and self._pasted.is_exactly(each.theta)]
        if exact:  # as a step worked by hand on round numbers is: it has no more digits to give
            found = exact
            self._pasted = self._pasted.taken_as_exact()
        outcome = self._without_slips(found)
        if outcome:
            return outcome, []
        if not any(each.mistakes <= 1 for each in found) and self._clearance(None) >= _LEAST_DISTANCE[2]:
            found += self._search.with_two_slips(part_of(progress, 1, 2))
        simplest = _simplest(found)
        if not simplest:
            return HomeworkOutcome.NEARLY if self._is_nearly_right() else HomeworkOutcome.UNEXPLAINED, []
        best = simplest[0]
        is_ambiguous = any(each.differs_from(best) for each in simplest)
        if is_ambiguous or self._clearance(best) < _LEAST_DISTANCE[best.mistakes]:
            return HomeworkOutcome.TOO_FEW_DIGITS, []
        return HomeworkOutcome.SLIP, simplest

    def _without_slips(self, found: list[SlipFinding]) -> HomeworkOutcome | None:
        """The outcome, if the numbers are those of the start, the minimum or the run itself."""
        pasted = self._pasted
        if pasted.fits_in_some_order(self._start):
            if self._steps:
                return HomeworkOutcome.START
            return HomeworkOutcome.MATCH if pasted.is_sharp else HomeworkOutcome.TOO_FEW_DIGITS
        if self._minimum is not None and pasted.fits_in_some_order(self._minimum):
            return HomeworkOutcome.MINIMUM if pasted.is_sharp else HomeworkOutcome.TOO_FEW_DIGITS
        right = next((each for each in found if not each.mistakes), None)
        if not right:
            return None
        # A slip that changes next to nothing, as the size of the loss under Adam, is no rival to being right.
        has_rival = any(each.mistakes == 1 and each.differs_from(right) for each in found)
        if has_rival or self._clearance(right) < _LEAST_DISTANCE[0]:
            return HomeworkOutcome.TOO_FEW_DIGITS
        return HomeworkOutcome.MATCH

    def _is_nearly_right(self) -> bool:
        if self._expected is None:
            return False
        allowed = _SINGLE_PRECISION * np.abs(self._expected - self._start).max()
        return replace(self._pasted, units=self._pasted.units + 2 * allowed).fits_in_some_order(self._expected)

    def _clearance(self, finding: SlipFinding | None) -> float:
        """How many last digits the numbers are from the nearest place where they could be without this finding."""
        pasted = self._pasted
        if finding and ORDER in finding.slips and not pasted.named:
            pasted = pasted.intercept_last()
        places = [self._start, self._minimum]
        if not finding or finding.mistakes:
            places.append(self._expected)
        return min(pasted.distance_to(place) for place in places if place is not None)


def _simplest(found: list[SlipFinding]) -> list[SlipFinding]:
    """Those with the fewest mistakes, which may be two at most."""
    fewest = min((each.mistakes for each in found), default=0)
    return [each for each in found if each.mistakes == fewest < len(_LEAST_DISTANCE)]
