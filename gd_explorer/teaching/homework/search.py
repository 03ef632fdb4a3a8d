"""Every way in which slips would give the pasted numbers. Whether the digits prove any of them is judged elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations

import numpy as np
from msgspec import structs

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.solution import Solution
from gd_explorer.teaching.homework.history import History
from gd_explorer.teaching.homework.programs import Slip, StudentProgram
from gd_explorer.teaching.homework.replay import PATIENCE, Printout, printout_of
from gd_explorer.teaching.homework.slips import CONVERGED, ONE_FEWER, ONE_MORE, ORDER, OTHER_STEP, SLIPS

SINGLES = [(slip,) for slip in SLIPS]
PAIRS = [pair for pair in combinations(SLIPS, 2) if pair[0].family != pair[1].family]
PATIENCE_FOR_PAIRS = 60  # steps
# A path passes a great many points, so one of them fits by chance unless they are this many last digits apart.
_LEAST_STRIDE = 300


class HomeworkOutcome(Enum):
    MATCH = auto()
    NEARLY = auto()  # as single precision would leave it
    SLIP = auto()
    MINIMUM = auto()  # where any program that converges ends
    START = auto()
    TOO_FEW_DIGITS = auto()
    UNEXPLAINED = auto()


@dataclass(frozen=True, eq=False)
class SlipFinding:
    """One way to arrive at the pasted numbers."""

    slips: tuple[Slip, ...]
    program: StudentProgram
    step: int
    theta: Array  # in the order of the pasted numbers: a point, or a history's first rows
    mistakes: int  # how many it supposes. A list without names may be in either order for free

    @property
    def names(self) -> set[str]:
        return {slip.name for slip in self.slips}

    @property
    def has_other_loss(self) -> bool:
        return any(slip.family == "loss" for slip in self.slips)

    def differs_from(self, other: "SlipFinding") -> bool:
        """Whether by more than rounding, or the ε of an adaptive rule, would explain."""
        return bool(np.abs(self.theta - other.theta).max() > 1e-8 * np.abs(self.theta).max())


def right_program_of(solution: Solution) -> StudentProgram:
    """The chosen run, made to go on for as long as it is asked to."""
    batches = solution.run.by_stretch[0].batches
    run = structs.replace(solution.scene.run, tolerance=0.0, batch_size=batches.size if batches else 0)
    return StudentProgram(solution.scene.model, run, run.batch_size or solution.objective.rows, solution.objective)


def simplest(found: Sequence[SlipFinding]) -> list[SlipFinding]:
    """Those with the fewest mistakes, which may be two at most."""
    fewest = min((each.mistakes for each in found), default=0)
    return [each for each in found if each.mistakes == fewest <= 2]


class SlipSearch:
    """For a single point."""

    def __init__(self, solution: Solution, pasted: History, steps: int, progress: Progress) -> None:
        self._solution = solution
        self._pasted = pasted
        self._steps = steps
        self.right_program = right_program_of(solution)
        self._whole = max(solution.scene.run.max_steps, steps + 1)
        self.right = printout_of(self.right_program, solution, self._whole, progress)

    def with_one_slip_at_most(self, progress: Progress) -> list[SlipFinding]:
        """The findings whose program has at most one slip. Their steps may be miscounted as well."""
        return [*self._readings((), self.right_program, self.right), *self._tried(SINGLES, progress)]

    def with_two_slips(self, progress: Progress) -> list[SlipFinding]:
        return list(self._tried(PAIRS, progress))

    def _tried(self, candidates: Sequence[tuple[Slip, ...]], progress: Progress) -> Iterator[SlipFinding]:
        for index, slips in enumerate(candidates):
            progress(index / len(candidates))
            program = self.right_program.after(slips)
            if not program:
                continue
            report = part_of(progress, index, len(candidates))
            steps = self._whole if len(slips) == 1 else self._steps + 1
            patience = min(PATIENCE if len(slips) == 1 else PATIENCE_FOR_PAIRS, self._steps + 1)
            try:
                printout = printout_of(program, self._solution, steps, report, patience)
            except InputError:  # with this slip, the numbers overflow from the start
                continue
            yield from self._readings(slips, program, printout)

    def _readings(self, slips: tuple[Slip, ...], program: StudentProgram, printout: Printout) -> Iterator[SlipFinding]:
        """The ways to read the pasted numbers off a program's printout."""
        for order, pasted in (((), self._pasted), ((ORDER,), self._pasted.intercept_last())):
            if len(slips) > 1 and printout.minimum is not None and pasted.fits(printout.minimum):
                return  # many pairs end there
            found = list(self._places(pasted, printout))
            for step, count, theta in found:
                mistakes = len(slips) + len(count) + (len(order) if pasted.named else 0)
                as_pasted = np.roll(theta, len(order))
                yield SlipFinding((*slips, *count, *order), program, step, as_pasted, mistakes)
            if any(not count for _step, count, _theta in found) or not self._solution.objective.has_intercept:
                return

    def _places(self, pasted: History, printout: Printout) -> Iterator[tuple[int, tuple[Slip, ...], Array]]:
        """Each step that fits, with the slip in counting that it implies, and its point."""
        steps = self._steps
        fitting = np.flatnonzero(pasted.cells_fit(printout.points).all(axis=1))
        fitting_steps = set(fitting.tolist())
        counts = {steps: (), steps + 1: (ONE_MORE,), steps - 1: (ONE_FEWER,)}
        near = [step for step in counts if step in fitting_steps]
        has_converged = printout.minimum is not None and pasted.fits(printout.minimum)
        if has_converged and steps not in near:
            assert printout.minimum is not None
            yield steps, (CONVERGED,), printout.minimum
        elif near:
            for step in near:
                yield step, counts[step], printout.points[step]
        elif len(fitting) == 1 and fitting[0] > 0:
            index = int(fitting[0])
            if pasted.distance_to(printout.points[index - 1]) >= _LEAST_STRIDE:
                yield index, (OTHER_STEP,), printout.points[index]
