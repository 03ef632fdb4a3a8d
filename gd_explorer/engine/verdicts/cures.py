"""The smallest change to a run's settings that makes it converge, found by running it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from msgspec.structs import replace

from gd_explorer.base.formatting import round_down
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.runs.walker import work_per_step
from gd_explorer.engine.verdicts.remedies import (
    Remedy,
    for_a_lasso_canyon,
    for_a_long_walk,
    more_steps,
    new_rate,
    other_optimizers,
    rates_to_try,
    remedies_for,
)
from gd_explorer.engine.verdicts.verdict import FAR, starting_height, verdict_of
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.conversion import plain
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.mismatches import mismatch
from gd_explorer.scene.notation import USUAL, Symbols
from gd_explorer.scene.schema import Change, Run
from gd_explorer.scene.stretches import CHANGEABLE, all_stretches, with_stretch

Remedies = tuple[Remedy, ...]

# Work is counted in multiplications and never by the clock, so that every machine finds the same cure.
_WORK = 800_000_000
_WORK_PER_TRIAL = 100_000  # to set one up
_WORK_PER_SHUFFLED_ROW = 20
_WORK_PER_SOLVE = 600  # for a rule that sees the whole point, which makes arrays at every step
_LONGEST_TRIAL = 1 / 24  # of the work
_AMPLE_STEPS = 30_000
_TOO_MANY_STEPS = 100_000  # a run that needs more has something else wrong with it
_SAID_LAST = ("schedule", "decay", "max_steps")  # a rate is set before it decays
_ROOM = 3  # a cure with batches must stay this many times nearer than near enough


@dataclass(frozen=True)
class Cure:
    """Changes that were run together, and converged."""

    remedies: Remedies
    first_step: int | None = None  # of the change whose settings they replace
    later: tuple[Change, ...] = ()  # the run's changes, with them made

    @property
    def changes(self) -> Changes:
        """The changes as `edit` takes them for the chosen run, in plain values."""
        changes = {
            f"{each.section}.{each.key}": plain(each.value) for each in self.remedies if not self._is_later(each)
        }
        if self.later:
            changes["run.later"] = list(plain(self.later))
        return changes

    def _is_later(self, remedy: Remedy) -> bool:
        return self.first_step is not None and remedy.key in CHANGEABLE

    def advice(self, symbols: Symbols = USUAL) -> str:
        """All of it as one command, in lower case."""
        in_order = sorted(self.remedies, key=lambda remedy: remedy.key in _SAID_LAST)
        said = [remedy.words(symbols) for remedy in in_order if not self._is_later(remedy)]
        if later := [remedy.words(symbols) for remedy in in_order if self._is_later(remedy)]:
            later[-1] = _("{advice} from step {step:,}").format(step=self.first_step, advice=later[-1])
        *earlier, last = said + later
        if not earlier:
            return last
        listed = earlier[0]
        for words in earlier[1:]:
            listed = _("{earlier}, {next}").format(earlier=listed, next=words)
        return _("{earlier}, and {last}").format(earlier=listed, last=last)

    def sentence(self, symbols: Symbols = USUAL) -> str:
        return _("It converges if you {advice}.").format(advice=self.advice(symbols))


def find_cure(run: Trajectory, steps_allowed: int, progress: Progress) -> Cure | None:
    """The cure with the fewest changes, as far as a bounded search can tell. `max_steps` stays within what is allowed.

    Small sets of remedies are tried first. If the work set aside for that runs out, everything is changed at once,
    and then each change that proves needless is taken back. Another optimizer is the last resort.
    """
    search = _Search(run, progress)
    ample_steps = max(10 * run.spec.max_steps, _AMPLE_STEPS)
    most_steps = min(ample_steps, _TOO_MANY_STEPS, steps_allowed, search.affordable_steps(run.spec))
    most_steps = int(round_down(most_steps)) if most_steps else 0
    remedies = remedies_for(run, most_steps)
    hops = bool(run.batches) or (run.hops_on_corner and verdict_of(run) != "diverged")
    found = search.first_of(_smallest_first(remedies, hops), until=0.45)
    if not found:
        with_momentum = [_Plan(chosen, tunes_rate=True) for chosen in for_a_lasso_canyon(run, most_steps)]
        found = search.first_of(with_momentum, until=0.6)
        found = found or search.first_of(_all_at_once(run, remedies), until=0.7)
        found = found or search.first_of(_with_other_optimizers(run, remedies), until=0.85)
        found = found and search.pruned(found)
    if not found and run.objective.rows and not run.objective.is_quadratic:  # these belong together, so none is pruned
        found = search.first_of([_Plan(for_a_long_walk(run), tunes_rate=False)], until=1.0)
    if not found:
        return None
    shorter = search.with_fewer_steps(found)
    if shorter != found:  # with another length, another change may now be needless
        shorter = search.pruned(shorter)
    if not run.plan.later:
        return Cure(shorter)
    settings = {remedy.key: remedy.value for remedy in shorter}
    first_step = run.stretch.first_step if len(run.stretches) > 1 else None
    return Cure(shorter, first_step, _whole(run, replace(run.spec, **settings)).later)


def _whole(run: Trajectory, spec: Run) -> Run:
    """The run with these settings in the stretch that it ended in."""
    return with_stretch(run.plan, len(run.stretches) - 1, spec) if run.plan.later else spec


class _Plan(NamedTuple):
    remedies: Remedies
    tunes_rate: bool


def _smallest_first(remedies: list[Remedy], hops: bool) -> Iterator[_Plan]:
    """A new rate counts as one change, and is preferred to any other but what ends the hops of noise or a corner."""

    def sets_of(size: int) -> Iterator[Remedies]:
        for count in range(size + 1):
            for chosen in combinations(remedies, count):
                if len({each.key for each in chosen}) == count and sum(each.size for each in chosen) == size:
                    yield chosen

    for size in range(sum(remedy.size for remedy in remedies) + 1):
        plans = [_Plan(chosen, tunes_rate=True) for chosen in sets_of(size)]
        plans += [_Plan(chosen, tunes_rate=False) for chosen in sets_of(size + 1)]
        if hops:
            plans.sort(key=lambda plan: not any(remedy.ends_hops for remedy in plan.remedies))
        yield from plans


def _all_at_once(run: Trajectory, remedies: list[Remedy]) -> Iterator[_Plan]:
    """A remedy for every key, the likeliest first. The run's own schedule and scaling compete, if they are sound."""
    choices: dict[str, list[Remedy | None]] = {}
    for remedy in remedies:
        if remedy.value != "step":  # halving only quells noise, and here the batches go
            choices.setdefault(remedy.key, []).insert(0, remedy)
    if run.spec.schedule in ("constant", "cosine"):
        choices.setdefault("schedule", []).append(None)
    choices["schedule"].sort(key=lambda remedy: (remedy.value if remedy else run.spec.schedule) != "constant")
    if "optimizer" in choices:
        choices["optimizer"].append(None)
    if run.spec.scaling in ("standardize", "whiten"):
        choices.setdefault("scaling", []).append(None)
    for chosen in product(*choices.values()):
        yield _Plan(tuple(remedy for remedy in chosen if remedy), tunes_rate=True)


def _with_other_optimizers(run: Trajectory, remedies: list[Remedy]) -> Iterator[_Plan]:
    general = [remedy for remedy in remedies if remedy.key not in (*run.spec.settings, "optimizer")]
    others = other_optimizers(run)
    for plan in _all_at_once(run, general):
        yield from (_Plan((other, *plan.remedies), tunes_rate=True) for other in others)


class _Outcome(NamedTuple):
    """How a trial went. A lower one is better."""

    has_failed: bool
    cost: float  # the steps that it needed; with batches, its excess loss in all; if it failed, the loss that is left


_UNKNOWN = _Outcome(True, float("inf"))


def _holds(trial: Trajectory) -> bool:
    """Whether a run with batches converges with room to spare, at a stable rate, and without blowing up first."""
    if not trial.has_converged or trial.lasting_excess > trial.near_enough / _ROOM:
        return False
    if trial.objective.is_quadratic and trial.spec.learning_rate > (trial.rate_limit or float("inf")):
        return False
    since_change = trial.excess[trial.stretch.first_step :]
    return bool(since_change.max() / FAR <= max(starting_height(trial), since_change[0]))


def _step_cost(objective: Objective, spec: Run) -> int:
    """The multiplications in one step, and as many again as its other chores are worth."""
    work = work_per_step(objective, spec)
    if spec.batch_size < objective.rows:
        work += _WORK_PER_SHUFFLED_ROW * spec.batch_size
    if OPTIMIZERS[spec.optimizer].sees_whole_point:
        work += _WORK_PER_SOLVE
    return work


class _OutOfWork(Exception):
    pass


class _Search:
    def __init__(self, run: Trajectory, progress: Progress) -> None:
        self._run = run
        self._progress = progress
        self._budget = _WORK + run.steps * _step_cost(run.objective, run.spec)
        self._spent = 0
        self._until = 1.0  # the share of the budget at which the present stage ends
        self._outcomes: dict[Run, _Outcome] = {}

    def affordable_steps(self, spec: Run) -> int:
        return int(self._budget * _LONGEST_TRIAL / _step_cost(self._run.objective, spec))

    def first_of(self, plans: Iterable[_Plan], until: float) -> Remedies | None:
        self._until = until
        with suppress(_OutOfWork):
            for plan in plans:
                if found := self._carried_out(plan):
                    return found
        return None

    def pruned(self, found: Remedies) -> Remedies:
        """The cure without the changes that it can do without, trying the most drastic first."""
        for remedy in reversed([each for each in found if each.key != "learning_rate"]):
            rest = tuple(each for each in found if each != remedy)
            untuned = tuple(each for each in rest if each.key != "learning_rate")
            spared = self.first_of([_Plan(rest, False)], until=1.3)  # one trial, which is worth going over for
            found = spared or self.first_of([_Plan(untuned, True)], until=1.0) or found
        untuned = tuple(each for each in found if each.key != "learning_rate")
        return self.first_of([_Plan(untuned, False)], until=1.35) or found

    def with_fewer_steps(self, found: Remedies) -> Remedies:
        """The cure with its `max_steps`, if it changes that, as the lowest round number that does, and said last."""
        others = tuple(remedy for remedy in found if remedy.key != "max_steps")
        if others == found:
            return found
        spec = self._spec(found)
        needed: float = self._run.spec.max_steps
        if not 0 < spec.batch_size < self._run.objective.rows:  # a noisy run takes as long as its decay is given
            needed = max(needed, self._outcomes[spec].cost)
        round_numbers = (digit * 10**power for power in range(1, 7) for digit in (1, 2, 5))
        fewer = [steps for steps in round_numbers if needed < steps < spec.max_steps]
        plans = [_Plan((*others, more_steps(steps)), tunes_rate=False) for steps in fewer]
        return self.first_of(plans, until=1.45) or (*others, more_steps(spec.max_steps))

    def _spec(self, remedies: Remedies) -> Run:
        return replace(self._run.spec, **{remedy.key: remedy.value for remedy in remedies})

    def _carried_out(self, plan: _Plan) -> Remedies | None:
        """The plan's remedies, and the rate if it takes another, provided that they converge."""
        spec = self._spec(plan.remedies)
        regression = self._run.regression
        stretches = all_stretches(_whole(self._run, spec))  # a scaling holds for the earlier ones too
        if regression and any(mismatch(regression.model, each, regression.weights) for _step, each in stretches):
            return None
        if not (plan.tunes_rate and spec.has_rate):
            return None if self._outcome(spec).has_failed else plan.remedies
        rate = self._quickest_rate(spec)
        if rate is None:
            return None
        if rate == spec.learning_rate:
            return plan.remedies
        return (*plan.remedies, new_rate(self._run, rate))

    def _quickest_rate(self, spec: Run) -> float | None:
        """Down the rates, until they only do worse."""
        at_start = self._walk(replace(spec, max_steps=0))
        best = _UNKNOWN
        best_rate = None
        setbacks = 0
        for rate in rates_to_try(at_start):
            outcome = self._outcome(replace(spec, learning_rate=rate))
            if outcome < best:
                best = outcome
                best_rate = rate
                setbacks = 0
            elif best < _Outcome(True, at_start.excess[0]):
                setbacks += 1
            if setbacks == (2 if best.has_failed else 1) or (not best.has_failed and self._is_nearly_spent()):
                break
        return None if best.has_failed else best_rate

    def _is_nearly_spent(self) -> bool:
        """Then a rate that works is taken as it is, lest the work run out in looking for a quicker one."""
        return self._spent > self._budget * (self._until - 2 * _LONGEST_TRIAL)

    def _outcome(self, spec: Run) -> _Outcome:
        if spec not in self._outcomes:
            self._outcomes[spec] = self._tried(spec)
        return self._outcomes[spec]

    def _tried(self, spec: Run) -> _Outcome:
        """A run too long to afford is tried in part. That counts only if it stops by itself, or is then run whole."""
        steps = min(spec.max_steps, self.affordable_steps(spec))
        trial = self._walk(replace(spec, max_steps=steps))
        is_whole = steps == spec.max_steps or (trial.steps < steps and not spec.rates_follow_max_steps)
        if trial.has_converged and not is_whole:
            if spec.max_steps > 6 * steps:
                return _Outcome(True, trial.near_enough)
            trial = self._walk(spec)
        if trial.batches:
            if _holds(trial) and _holds(self._walk(replace(spec, max_steps=trial.spec.max_steps, seed=spec.seed ^ 1))):
                # The sum counts both a slow start and loud noise. Going by steps alone would favour tiny rates.
                return _Outcome(False, float(trial.excess.sum()))
        elif trial.converged_at is not None:
            return _Outcome(False, trial.converged_at)
        if trial.ending == Ending.OVERFLOW:
            return _UNKNOWN
        return _Outcome(True, float(trial.excess[-max(trial.steps // 10, 1) :].max()))

    def _walk(self, spec: Run) -> Trajectory:
        if self._spent > self._budget * self._until:
            raise _OutOfWork
        done = min(self._spent / self._budget, 1.0)
        self._progress(done)
        whole = _whole(self._run, spec) if spec.max_steps else spec
        trial = descend(self._run.objective, whole, lambda fraction: self._progress(done))
        self._spent += _WORK_PER_TRIAL + (trial.steps + 1) * _step_cost(trial.objective, spec)
        if trial.batches and trial.steps:  # however short it is, it shuffles an epoch
            self._spent += _WORK_PER_SHUFFLED_ROW * trial.objective.rows
        return trial
