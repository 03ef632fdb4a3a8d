"""Why someone's own w and b differ from the chosen run's: each slip is made on purpose, to see which gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from msgspec import structs

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.descent import descend
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.objective import Objective
from gd_explorer.engine.objectives import regression_of
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.trajectory import Trajectory
from gd_explorer.scene.edits import edit
from gd_explorer.teaching.homework.pasted import Pasted, read_pasted
from gd_explorer.teaching.homework.slips import ONE_FEWER, ONE_MORE, ORDER, OTHER_STEP, SLIPS, Program, Slip

# With fewer significant digits, one of so many candidates would fit by chance.
_DIGITS_FOR_PAIRS, _DIGITS_FOR_ANY_STEP = 3, 5
_MOST_RIVALS = 3


@dataclass(frozen=True, eq=False)
class Finding:
    """One way to arrive at the pasted numbers."""

    slips: tuple[Slip, ...]
    step: int
    theta: Array  # in the order of the pasted numbers
    doubt: float  # 1 for each slip; a list without names may be in either order for free

    @property
    def names(self) -> set[str]:
        return {slip.name for slip in self.slips}

    def causes(self) -> list[str]:
        return [_(slip.cause).format(step=self.step) for slip in self.slips]


@dataclass(frozen=True, eq=False)
class Diagnosis:
    expected: Array | None  # None if the run overflows before that step
    finding: Finding | None  # the likeliest
    rivals: tuple[Finding, ...]  # others that the digits given cannot rule out
    few_digits: bool
    shuffled: bool

    @property
    def matches(self) -> bool:
        return self.finding is not None and not self.finding.doubt

    def headline(self) -> str:
        if not self.finding:
            return _("No common slip gives these numbers.")
        if self.matches:
            return _("Your numbers match, as far as their digits go.") if self.rivals else _("Your numbers match.")
        if self.rivals:
            return _("More than one slip gives these numbers. The likeliest:")
        return _("This gives exactly your numbers:")

    def explanations(self) -> list[tuple[str, str]]:
        """The cause and the cure of each slip found."""
        found = self.finding
        return list(zip(found.causes(), (_(slip.cure) for slip in found.slips), strict=True)) if found else []

    def advice(self) -> list[str]:
        if not self.finding:
            lines = [
                _("Check that the data, the start and the learning rate are the same, then compare after one step.")
            ]
            if self.few_digits:
                lines.append(_("With more digits, pairs of slips can be tried too."))
            if self.shuffled:
                lines.append(_("Mini-batches match only if the rows are shuffled in the same order."))
            return lines
        if not self.rivals:
            doubtful = self.few_digits and not self.matches
            return [_("So few digits could also fit by chance. Give more to be sure.")] if doubtful else []
        if any(_differ(rival, self.finding) for rival in self.rivals):
            lead = _("Too few digits to rule out the following. Give more to be sure.")
        else:
            lead = _("The following gives the very same numbers. Compare after another number of steps.")
        shown = self.rivals[:_MOST_RIVALS]
        lines = [lead, *("• " + sentences(*rival.causes()) for rival in shown)]
        if more := len(self.rivals) - len(shown):
            lines.append(_("Others that fit too: {count}.").format(count=more))
        return lines


def diagnose(solution: Solution, text: str, steps: int, progress: Progress = unwatched) -> Diagnosis:
    """Compare pasted parameters with the chosen run after so many steps. Raises InputError."""
    if not 0 <= steps < limits.STEPS:
        raise InputError(_("The number of steps must be from 0 to {limit:,}.").format(limit=limits.STEPS - 1))
    longest = structs.replace(solution.scene.run, max_steps=steps + 1)
    edit(solution.scene, {"runs": (longest,)})  # which refuses a run beyond the limits
    search = _Search(solution, read_pasted(text, solution.objective), steps)
    few_digits = search.pasted.digits < _DIGITS_FOR_PAIRS
    found = search.findings([(), *((slip,) for slip in SLIPS)], part_of(progress, 0, 2))
    if few_digits:
        found = [finding for finding in found if finding.doubt < 2]
    elif not any(finding.doubt < 2 for finding in found):
        pairs = [pair for pair in combinations(SLIPS, 2) if pair[0].family != pair[1].family]
        found += search.findings(pairs, part_of(progress, 1, 2))
    found.sort(key=lambda finding: (finding.doubt, len(finding.slips)))
    best, rivals = found[0] if found else None, list[Finding]()
    for other in found[1:]:
        assert best
        # A slip that changes nothing is no rival to being right, nor is another wording of a slip already listed.
        known = [best, *rivals] if not best.doubt else [each for each in (best, *rivals) if _akin(each, other)]
        if other.doubt <= max(best.doubt, 1) and all(_differ(other, each) for each in known):
            rivals.append(other)
    return Diagnosis(search.expected, best, tuple(rivals), few_digits, solution.run.batches is not None)


def _differ(one: Finding, other: Finding) -> bool:
    return bool(np.abs(one.theta - other.theta).max() > 1e-8 * np.abs(one.theta).max())


def _akin(one: Finding, other: Finding) -> bool:
    return {slip.family for slip in one.slips} - {"order"} == {slip.family for slip in other.slips} - {"order"}


class _Search:
    def __init__(self, solution: Solution, pasted: Pasted, steps: int) -> None:
        self.objective, self.pasted, self.steps = solution.objective, pasted, steps
        self.expected: Array | None = None
        batches, rows = solution.run.batches, solution.regression.rows if solution.regression else 0
        run = structs.replace(solution.scene.run, tolerance=0.0, batch_size=batches.size if batches else 0)
        self._right = Program(solution.scene.model, run, run.batch_size or rows, self.objective.has_intercept)

    def findings(self, candidates: Sequence[tuple[Slip, ...]], progress: Progress) -> list[Finding]:
        found: list[Finding] = []
        for index, slips in enumerate(candidates):
            progress(index / len(candidates))
            program: Program | None = self._right
            for slip in slips:
                program = program and slip.made(program)
            if not program:
                continue
            try:
                first, path = self._path(program, len(slips) < 2, part_of(progress, index, len(candidates)))
            except InputError:  # with this slip, the numbers overflow from the start
                continue
            if not slips and self.steps < len(path):
                self.expected = path[self.steps].copy()
            found += self._readings(slips, first, path)
        return found

    def _readings(self, slips: tuple[Slip, ...], first: int, path: Array) -> Iterator[Finding]:
        """The ways to read the pasted numbers off a path that begins at step `first`."""
        pasted, steps = self.pasted, self.steps
        orders = [((), path)] + [((ORDER,), np.roll(path, 1, axis=1))] * (path.shape[1] > 1)
        for order, points in orders:
            doubt = len(slips) + len(order) * pasted.named
            fitting = first + np.flatnonzero(pasted.fits(points))
            near = [(step, count) for step, count in ((steps, ()), (steps + 1, (ONE_MORE,)), (steps - 1, (ONE_FEWER,)))
                    if step in fitting]  # fmt: skip
            for step, count in near:
                if doubt + len(count) <= 2:
                    yield Finding((*slips, *count, *order), step, points[step - first].copy(), doubt + len(count))
            if not near and len(fitting) and doubt <= 1 and pasted.digits >= _DIGITS_FOR_ANY_STEP:
                step = int(fitting[np.abs(fitting - steps).argmin()])
                yield Finding((*slips, OTHER_STEP, *order), step, points[step - first].copy(), doubt + 1.5)

    def _path(self, program: Program, whole: bool, progress: Progress) -> tuple[int, Array]:
        """The first step known, and the parameters that the program would print from there on."""
        objective, run = self._problem(program, progress), program.run
        start = self.objective.point(run.start)
        outer = self.objective.surface(run.scaling) if program.penalizes_b else None
        if outer:
            start = start if program.reports_scaled else outer.from_data(start)
            run = structs.replace(run, scaling="none")
        elif program.reports_scaled:
            start = objective.surface(run.scaling).to_data(start)
        if run.schedule == "cosine":  # its rates depend on max_steps
            length = max(run.max_steps, self.steps)
        else:
            length = max(run.max_steps * whole, self.steps + 1)
        run = structs.replace(run, start=objective.start_at(start), max_steps=length)
        if program.turns:
            descent = descend(objective, structs.replace(run, tolerance=np.inf))  # stops at once
            first = max(self.steps - 1, 0)
            z = _in_turn(descent, program.turns, first, progress)
        else:
            descent = descend(objective, run, progress)
            first, z = 0, descent.z
        return first, z if program.reports_scaled else (outer or descent.surface).to_data(z)

    def _problem(self, program: Program, progress: Progress) -> Objective:
        own = self.objective
        if not isinstance(own, Regression):
            return own
        if not program.own_scaling and not program.penalizes_b:
            return own if program.model == own.model else regression_of(own.dataset, program.model, progress, own)
        basis, x = own.basis, features(own.dataset.x, own.model.degree)
        if program.own_scaling == "unit-range":
            x = (x - basis.low) / np.where(basis.constant, 1, basis.high - basis.low)
        elif program.own_scaling == "sample":
            x = (x - basis.mean) / np.where(basis.constant, 1, basis.std * np.sqrt(own.rows / max(own.rows - 1, 1)))
        elif program.run.scaling == "standardize":
            x = (x - basis.mean) / np.where(basis.constant, 1, basis.std)
        model = structs.replace(program.model, degree=int(own.weights > 0))
        if program.penalizes_b:  # the intercept as one more weight, on a feature that is always 1
            x, model = (
                np.column_stack([x, np.ones(own.rows)]),
                structs.replace(model, degree=1, penalize="weights", fixed_b=0.0),
            )
        elif not own.weights:
            x = own.dataset.x
        dataset: Dataset = replace(own.dataset, x=x, test_x=x[:0], test_y=own.dataset.y[:0])
        return regression_of(dataset, model, progress)


def _in_turn(descent: Trajectory, turns: str, first: int, progress: Progress) -> Array:
    """Steps first to first + 2 when each parameter's gradient already sees the moves before it.

    The gradient of least squares is affine, so a step is a matrix on (z, 1), and many steps are a product.
    """
    surface, size = descent.surface, descent.objective.parameters
    origin = np.zeros(size)
    gradient = np.column_stack([surface.hessian(origin), surface.gradient(origin)])
    gradient[-1] *= descent.intercept_factor
    w, b = list(range(size - 1)), [size - 1]
    groups = {"w-then-b": [w, b], "b-then-w": [b, w], "one-by-one": [[j] for j in b + w]}[turns]

    def advance(point: Array, step: int, count: int) -> Array:
        rates, maps = descent.rates(step, count)[:, None, None], np.tile(np.eye(size + 1), (count, 1, 1))
        for group in groups:
            maps[:, group] -= rates * (gradient[group] @ maps)
        while len(maps) > 1:
            paired = len(maps) // 2 * 2
            maps = np.concatenate([maps[1:paired:2] @ maps[:paired:2], maps[paired:]])
        return maps[0] @ point

    points, chunk = [np.append(descent.z[0], 1.0)], max(1, 200_000 // (size + 1) ** 2)
    with np.errstate(all="ignore"):
        for step in range(0, first, chunk):
            progress(step / first)
            points[0] = advance(points[0], step, min(chunk, first - step))
        for step in (first, first + 1):
            points.append(advance(points[-1], step, 1))
    return np.array(points)[:, :-1]
