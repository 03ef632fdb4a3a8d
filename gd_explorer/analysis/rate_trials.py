"""Learning rates found by trial: one that suits a run, and ones that are too large for it."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.formatting import round_down
from gd_explorer.base.progress import Progress, between, part_of, watched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import before_first_step, descend
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.verdicts.remedies import highest_rate
from gd_explorer.engine.verdicts.verdict import verdict_of
from gd_explorer.scene.schema import Run
from gd_explorer.scene.stretches import ending_with, last_settings, stretches_of

_TRIAL_STEPS = 5000
# Each changes the rounding and nothing else. Luck can hold one time in ten, so one repeat is too few.
_NUDGES = [1 - count * 1e-12 for count in range(1, 6)]


class _Score(NamedTuple):
    """How a trial went. A lower score is better."""

    is_wild: bool
    is_unsettled: bool
    cost: float  # the steps that it took or, if it did not get there, the loss that is left


def _score_of(trial: Trajectory) -> _Score:
    excess = trial.excess[trial.stretch.first_step :]
    is_wild = bool(trial.ending == Ending.OVERFLOW or excess.max() > 1.5 * max(trial.excess[0], excess[0]))
    if trial.converged_at is not None:
        return _Score(is_wild, False, max(trial.converged_at - trial.stretch.first_step, 0))
    last_tenth = trial.excess[-max(trial.steps // 10, 1) :]
    return _Score(is_wild, True, float(last_tenth.max()))


def _scores_by_rate(objective: Objective, trial: Run, rates: list[float], progress: Progress) -> dict[float, _Score]:
    """The best score is one that repeats: an unstable run can come to rest by luck of rounding."""

    def score_at(rate: float, share: Progress) -> _Score:
        return _score_of(descend(objective, ending_with(trial, learning_rate=rate), share))

    trying = between(progress, 0, 0.95)
    repeating = between(progress, 0.95, 0.95)  # it stands still, as the number of repeats is not known
    scores = {}
    for index, rate in enumerate(watched(rates, trying)):
        scores[rate] = score_at(rate, part_of(trying, index, len(rates)))
    for rate in sorted(rates, key=lambda rate: scores[rate]):
        if scores[rate].is_unsettled:
            break
        repeats = [score_at(rate * nudge, repeating) for nudge in _NUDGES]
        failures = [score for score in repeats if score.is_unsettled]
        if not failures:
            break
        scores[rate] = failures[0]
    return scores


def suitable_rate(objective: Objective, run: Run, progress: Progress, slack: float = 1.3) -> float:
    """The gentlest rate that takes at most `slack` times the fewest steps, or else the one that gets furthest."""
    spec = last_settings(run)
    if not spec.has_rate:
        return spec.learning_rate
    kept_steps = stretches_of(run)[-1][0]
    trial = replace(run, max_steps=min(run.max_steps, kept_steps + _TRIAL_STEPS), tolerance=None)
    at_start = before_first_step(objective, spec)
    limit = highest_rate(at_start, at_start.settling_limit)
    top = min(limit or 100 * round_down(max(at_start.adaptive_rate, 1e-300)), 1e99)
    bottom = max(min(top / 1e4, at_start.stable_below / 2), 1e-290)
    if at_start.optimizer.own_limit:  # the rate is a share of a whole step, whatever the units
        rates = [top / 200, top / 20, top / 4, top / 2]
    else:
        tried = np.geomspace(max(0.999 * top, bottom), bottom, 20).tolist()
        if limit:  # in a round bowl, half the limit gets there in one step
            tried.append(max(top / 2, bottom))
        rates = sorted(set(map(round_down, tried)))
    scores = _scores_by_rate(objective, trial, rates, progress)
    best = min(scores.values())
    good_enough = best if best.is_unsettled else best._replace(cost=slack * best.cost)
    return next(rate for rate in rates if scores[rate] <= good_enough)


def diverging_rate(objective: Objective, run: Run, right: float) -> float:
    """A multiple of a good rate at which the run diverges. It is found by trial, as it differs from place to place."""
    for factor in (2, 3, 5, 10, 30, 100):
        if verdict_of(descend(objective, replace(run, learning_rate=right * factor))) in ("diverged", "undefined"):
            return right * factor
    return right * 1000


def bouncing_rate(objective: Objective, run: Run, rate: float) -> float:
    """The first of the rate's doublings at which the loss rises again and again."""
    for _attempt in range(60):
        excess = descend(objective, replace(run, learning_rate=rate)).excess
        late = excess[len(excess) // 2 :]
        if np.mean(late[1:] > late[:-1]) > 0.2 and late.max() > 0.05 * excess[0]:
            break
        rate = round_down(2 * rate, 2)
    return rate
