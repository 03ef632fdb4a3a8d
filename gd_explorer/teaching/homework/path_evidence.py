"""What a whole history proves. A slip is named only if it reproduces every row, and in more digits than luck would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.runs.walker import work_per_step
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.edits import edit
from gd_explorer.teaching.homework.history import History, Steps, too_long
from gd_explorer.teaching.homework.observations import steady_parameters
from gd_explorer.teaching.homework.placing import Placing, placings
from gd_explorer.teaching.homework.programs import Slip, StudentProgram
from gd_explorer.teaching.homework.replay import PATIENCE, printout_of
from gd_explorer.teaching.homework.search import (
    PAIRS,
    PATIENCE_FOR_PAIRS,
    SINGLES,
    HomeworkOutcome,
    SlipFinding,
    right_program_of,
    simplest,
)
from gd_explorer.teaching.homework.slips import ORDER, OTHER_START

_FIRST_ROWS = 3  # which rule out nearly every guess
_WEIGHED_ROWS = 200
_GUESSED_WORK = 3_000_000  # multiplications that the first rows may cost under a guessed stride
_PATIENCE = 1000  # steps of a loop of its own, to reach the first rows under a guessed stride
_SINGLE = 2.0**-23  # the relative precision of float32
_DOUBLE = 2.0**-48  # and what rounding leaves of float64
# Without any one of its slips, a finding's path must be this many last digits away: at one row, and over all rows.
_LEAST_DISTANCE = 10
_LEAST_TOTAL = 300


class PathVerdict(NamedTuple):
    outcome: HomeworkOutcome
    findings: list[SlipFinding]  # that may be named
    placing: Placing
    may_be_loose: bool = True  # False where the rows were reproduced more closely than single precision would


@dataclass(frozen=True, eq=False)
class _Fit:
    """A program, and a reading under which it gives the rows so far."""

    slips: tuple[Slip, ...]
    program: StudentProgram
    placing: Placing
    is_loose: bool  # only as single precision would


class PathEvidence:
    def __init__(self, solution: Solution, history: History, every: int | None, progress: Progress) -> None:
        self._solution = solution
        self._history = history
        self._every = every
        self._progress = progress
        self._ordered = cache(lambda is_first, rows: Placing(is_intercept_first=is_first).ordered(history.head(rows)))
        self._first_steps: dict[tuple[int, int], tuple[list[Placing], Steps]] = {}  # by batch size and longest stride
        self.right_program = right_program_of(solution)
        work = work_per_step(solution.objective, self.right_program.run)
        self._longest = _GUESSED_WORK // (work * _FIRST_ROWS)
        stated = self._placings(self.right_program, 0)
        if not stated:
            raise too_long()
        longest = self.right_program.with_run(max_steps=int(stated[0].steps_of(history)[-1])).run
        edit(solution.scene, {"runs": (longest,), "view.run": 0})  # which refuses a run beyond the limits

    def weighed(self) -> PathVerdict:
        """What can be said, the slips that may be named, and how the rows are to be read."""
        right = [fit for fit in self._fits([()], self._longest) if not self._mistakes(fit)]
        if right and not right[0].is_loose:
            return self._as_right(right[0])
        found = self._fits(SINGLES, self._longest)
        if right:  # only a slip that gives every digit is a better reason than single precision
            found = [fit for fit in found if not fit.is_loose and self._mistakes(fit) == 1]
            return self._as_slips(found) if found and self._is_clear(found[0]) else self._as_right(right[0])
        found += self._fits([()], self._longest)  # in the other order
        if len(self._history) >= _FIRST_ROWS:
            found += self._fits([(OTHER_START,)], self._longest)
        if not any(self._mistakes(fit) == 1 for fit in found):
            elsewhere = [(*slips, OTHER_START) for slips in SINGLES if len(self._history) > _FIRST_ROWS]
            found += self._fits(elsewhere + PAIRS, min(self._longest, 100))
        return self._as_slips(found)

    def first_miss(self, placing: Placing, may_be_loose: bool) -> tuple[int | None, Array | None]:
        """The first row that is not the right run's, and that run's point there or else at the last row."""
        for rows in sorted({min(_WEIGHED_ROWS, len(self._history)), len(self._history)}):
            history = self._ordered(placing.is_intercept_first, rows)
            steps = placing.steps_of(history)
            points = self._points(self.right_program, steps)
            is_loose = may_be_loose and history.may_be_single
            fitting = history.cells_fit(points, self._slack(self.right_program, history, steps, points, is_loose))
            row = None if fitting.all() else int(fitting.argmin()) // points.shape[1]
            if row is not None:
                break
        point = points[-1 if row is None else row]
        return row, point if np.isfinite(point).all() else None

    # Judging

    def _as_right(self, fit: _Fit) -> PathVerdict:
        history = self._ordered(fit.placing.is_intercept_first, _WEIGHED_ROWS)
        outcome = HomeworkOutcome.NEARLY if fit.is_loose else HomeworkOutcome.MATCH
        start = self._solution.objective.point(fit.program.run.start)
        if history.fits(start) and history.units.any():
            outcome = HomeworkOutcome.START
        elif not history.is_sharp or self._may_be_faster(fit):
            outcome = HomeworkOutcome.TOO_FEW_DIGITS
        return PathVerdict(outcome, [], fit.placing, may_be_loose=outcome != HomeworkOutcome.MATCH)

    def _may_be_faster(self, fit: _Fit) -> bool:
        """Whether one long step gives the same digits as the many short ones that were only guessed."""
        if not fit.placing.is_guessed:
            return False
        faster = fit.program.with_run(learning_rate=fit.program.run.learning_rate * fit.placing.stride)
        placing = Placing(1, int(fit.placing.offset > 1), fit.placing.is_intercept_first)
        return self._holds(replace(fit, program=faster, placing=placing), _WEIGHED_ROWS) is not None

    def _as_slips(self, found: list[_Fit]) -> PathVerdict:
        by_finding = {self._finding(fit): fit for fit in found}
        fewest = simplest(list(by_finding))
        if not fewest:
            return PathVerdict(HomeworkOutcome.UNEXPLAINED, [], self._likeliest_placing())
        if any(not by_finding[each].is_loose for each in fewest):
            fewest = [each for each in fewest if not by_finding[each].is_loose]
        best = by_finding[fewest[0]]
        is_ambiguous = any(each.differs_from(fewest[0]) for each in fewest)
        if is_ambiguous or not self._is_clear(best) or self._may_be_faster(best):
            return PathVerdict(HomeworkOutcome.TOO_FEW_DIGITS, [], self._likeliest_placing())
        return PathVerdict(HomeworkOutcome.SLIP, fewest, best.placing, may_be_loose=best.is_loose)

    def _mistakes(self, fit: _Fit) -> int:
        return len(fit.slips) + int(fit.placing.is_intercept_first and self._history.named)

    def _finding(self, fit: _Fit) -> SlipFinding:
        steps = fit.placing.steps_of(self._history.head(_WEIGHED_ROWS))
        is_swapped = fit.placing.is_intercept_first
        slips = (*fit.slips, ORDER) if is_swapped and self._history.named else fit.slips
        theta = np.roll(self._points(fit.program, steps), int(is_swapped), axis=1)
        return SlipFinding(slips, fit.program, int(steps[-1]), theta, self._mistakes(fit))

    def _is_clear(self, fit: _Fit) -> bool:
        """Whether each of its slips, and its moving at all, shows in enough digits."""
        history = self._ordered(fit.placing.is_intercept_first, _WEIGHED_ROWS)
        steps = fit.placing.steps_of(history)
        points = self._points(fit.program, steps)
        # The slack is what rounding could add up to. What it did add up to shows in how closely the program fits.
        missed = np.maximum.accumulate(np.abs(points - history.values).max(axis=1))[:, None]
        slack = self._slack(fit.program, history, steps, points, fit.is_loose)
        slack = np.minimum(slack, 3 * missed + _SINGLE * history.size)
        rivals = [self._program([each for each in fit.slips if each is not slip], fit.placing) for slip in fit.slips]
        places = [self._points(rival, steps) for rival in rivals if rival]
        if OTHER_START in fit.slips and (usual := rivals[fit.slips.index(OTHER_START)]):
            # The first row may be no start at all, but a later step from the usual one.
            later = [each for each in self._placings(usual, fit.placing.stride) if each.stride == fit.placing.stride]
            places += [self._points(usual, each.steps_of(history)) for each in later]
        may_stay = fit.program.truncates and not history.units.any() and OTHER_START not in fit.slips
        if not may_stay:
            places.append(self._points(fit.program, steps[:1] * 0))
        objective = self._solution.objective
        if objective.has_minimum:  # any quick program leaps from its start to there
            places.append(np.where(steps[:, None] > 0, objective.surface("none").optimum, points))
        is_news = np.append(True, np.diff(history.values, axis=0).any(axis=1))  # a row that repeats proves no more
        is_news[1] = True
        for place in places:
            distances = np.nan_to_num(history.distances(place, slack), nan=np.inf)[is_news]
            if distances.max() < _LEAST_DISTANCE or distances.sum() < _LEAST_TOTAL:
                return False
        return True

    def _likeliest_placing(self) -> Placing:
        """For rows that no program gives: the reading under which most of their first numbers are right."""
        start = self._solution.objective.point(self.right_program.run.start)

        def merit(placing: Placing) -> tuple[int, bool, int]:
            history = self._ordered(placing.is_intercept_first, 8)
            steps = placing.steps_of(history)
            points = self._points(self.right_program, steps)
            slack = self._slack(self.right_program, history, steps, points, history.may_be_single)
            is_telling = np.abs(history.values - start) >= 100 * history.units
            right = int((history.cells_fit(points, slack) & is_telling)[steps > 0][:2].sum())
            if placing.is_guessed and right < 2 * len(start):
                return -1, False, 0
            begins_well = (steps[0] == 0) == _is_at_a_start(history, start)
            return right, begins_well, steady_parameters(self._solution, history, steps)

        candidates = self._placings(self.right_program, self._longest)
        return max((each for each in candidates if not (each.is_intercept_first and self._history.named)), key=merit)

    # Searching

    def _placings(self, program: StudentProgram, longest: int) -> list[Placing]:
        objective = self._solution.objective
        per_epoch = -(-objective.rows // program.run.batch_size) if program.run.batch_size else 1
        return placings(self._history, self._every, per_epoch, longest, objective.has_intercept)

    def _program(self, slips: Sequence[Slip], placing: Placing) -> StudentProgram | None:
        program = self.right_program.after(slips)
        if program and OTHER_START in slips:
            first_row = self._ordered(placing.is_intercept_first, 1).values[0]
            return program.with_run(start=self._solution.objective.start_at(first_row))
        return program

    def _fits(self, candidates: Sequence[tuple[Slip, ...]], longest: int) -> list[_Fit]:
        """Each program that gives all rows, with the likeliest reading under which it does."""
        found = []
        for index, slips in enumerate(candidates):
            self._progress(index / len(candidates))
            for guess in self._guesses(slips, longest):
                fit = self._holds(guess, _WEIGHED_ROWS)
                if fit and len(self._history) > _WEIGHED_ROWS:
                    fit = self._holds(fit, len(self._history))
                if fit:
                    found.append(fit)
                    break
        return found

    def _guesses(self, slips: tuple[Slip, ...], longest: int) -> Iterator[_Fit]:
        """The readings under which a program comes near the first rows."""
        for is_first in (False, True):
            if OTHER_START in slips or not is_first:
                made = self._program(slips, Placing(is_intercept_first=is_first))
                if not made:
                    return
                program = made
                kind = (program.run.batch_size, longest)
                if kind not in self._first_steps:
                    readings = self._placings(program, longest)
                    first_rows = self._history.head(_FIRST_ROWS)
                    self._first_steps[kind] = readings, np.array([each.steps_of(first_rows) for each in readings])
                readings, all_steps = self._first_steps[kind]
                patience = _patience(readings, all_steps) if len(slips) < 2 else PATIENCE_FOR_PAIRS
                all_points = self._points(program, all_steps, patience)
            history = self._ordered(is_first, _FIRST_ROWS)
            slack = 2000 * _SINGLE * history.size + 2 * history.units[0]
            is_near = history.cells_fit(all_points, slack).all(axis=(1, 2))
            for index in np.flatnonzero(is_near):
                placing = readings[index]
                if placing.is_intercept_first == is_first and not (OTHER_START in slips and all_steps[index, 0]):
                    yield _Fit(slips, program, placing, is_loose=False)

    def _holds(self, fit: _Fit, rows: int) -> _Fit | None:
        """The fit, loosened if it must be, or None if it does not give so many rows."""
        history = self._ordered(fit.placing.is_intercept_first, rows)
        steps = fit.placing.steps_of(history)
        points = self._points(fit.program, steps)
        manners = [] if fit.is_loose else [False]
        if history.may_be_single:
            manners.append(True)
        for is_loose in manners:
            if history.cells_fit(points, self._slack(fit.program, history, steps, points, is_loose)).all():
                return replace(fit, is_loose=is_loose)
        return None

    def _points(self, program: StudentProgram, steps: Steps, patience: int = limits.STEPS) -> Array:
        """The program's points at these steps, and NaN where it does not get there."""
        quiet = part_of(self._progress, 0, 1000)
        try:
            points = printout_of(program, self._solution, int(steps.max()), quiet, patience).points
        except InputError:  # with this slip, the numbers overflow from the start
            points = np.full((1, self._solution.objective.parameters), np.nan)
        found = points.take(steps, axis=0, mode="clip")
        found[steps >= len(points)] = np.nan
        return found

    def _slack(self, program: StudentProgram, history: History, steps: Steps, points: Array, is_loose: bool) -> Array:
        """What rounding along the way may add up to, at each row."""
        slack = np.zeros((1, 1))
        if is_loose:
            slack = _SINGLE * history.size * np.minimum(8 + steps[:, None], 1000)
        if program.run.start != self.right_program.run.start:  # which is known only to its last digit
            slack = slack + 2 * history.units[0].max()
        if OPTIMIZERS[program.run.optimizer].adaptive:  # near the minimum these magnify any rounding, as a twin shows
            rate = program.run.learning_rate * (1 + (_SINGLE if is_loose else _DOUBLE))
            apart = np.abs(self._points(program.with_run(learning_rate=rate), steps) - points).max(axis=1)
            slack = slack + 100 * np.fmax.accumulate(apart)[:, None]
        return slack


def _patience(readings: list[Placing], all_steps: Steps) -> int:
    """The steps to spend on the first rows: more where their spacing is known than where it is guessed."""
    known = [int(steps[-1]) for reading, steps in zip(readings, all_steps, strict=True) if not reading.is_guessed]
    return max([_PATIENCE, *(steps for steps in known if steps <= PATIENCE)])


def _is_at_a_start(history: History, start: Array) -> bool:
    """Whether the first row is the run's start, or is no first move from there like the move that follows it."""
    first = history.values[0] - start
    second = history.values[1] - history.values[0]
    if history.head(1).fits(start):
        return True
    lengths = np.linalg.norm([first, second], axis=1)
    return bool(abs(first @ second) < 0.9 * lengths.prod() or lengths[0] > 10 * lengths[1])
