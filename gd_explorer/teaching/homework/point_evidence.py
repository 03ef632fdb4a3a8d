"""What one point proves. Nothing is named that its digits do not single out."""

from dataclasses import replace

import numpy as np

from gd_explorer.base.progress import Progress, part_of
from gd_explorer.teaching.homework.history import History
from gd_explorer.teaching.homework.search import HomeworkOutcome, SlipFinding, SlipSearch, simplest
from gd_explorer.teaching.homework.slips import ORDER

# All programs begin at the start, most end at the minimum, and slight variants stay near the right numbers. A fit
# near one of these is chance, so it must be this many last digits away, by the number of mistakes that it supposes.
# There are some thirty single slips and several hundred pairs.
_LEAST_DISTANCE = (300, 300, 10_000)
_SINGLE_PRECISION = 1e-5  # what it loses over many steps, relative to the way gone


class PointEvidence:
    def __init__(self, search: SlipSearch, pasted: History, steps: int) -> None:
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
        if all(each.mistakes for each in exact) and not all(each.mistakes for each in found):
            exact = []  # the right numbers, rounded, may happen to be a slip's exactly
        if exact:  # as a step worked by hand on round numbers is: it has no more digits to give
            found = exact
            self._pasted = self._pasted.taken_as_exact()
        outcome = self._without_slips(found)
        if outcome:
            return outcome, []
        if not any(each.mistakes <= 1 for each in found) and self._clearance(None) >= _LEAST_DISTANCE[2]:
            found += self._search.with_two_slips(part_of(progress, 1, 2))
        fewest = simplest(found)
        if not fewest:
            return HomeworkOutcome.NEARLY if self._is_nearly_right() else HomeworkOutcome.UNEXPLAINED, []
        best = fewest[0]
        is_ambiguous = any(each.differs_from(best) for each in fewest)
        if is_ambiguous or self._clearance(best) < _LEAST_DISTANCE[best.mistakes]:
            return HomeworkOutcome.TOO_FEW_DIGITS, []
        return HomeworkOutcome.SLIP, fewest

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
