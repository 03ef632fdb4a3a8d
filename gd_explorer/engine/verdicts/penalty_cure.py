"""The cure for classes that a boundary parts: a penalty, which gives them a minimum, and a run that reaches it."""

import dataclasses

from msgspec.structs import replace

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_
from gd_explorer.base.progress import Progress, between, part_of
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.verdicts.cures import Cure, find_cure
from gd_explorer.engine.verdicts.remedies import Remedy

_STRENGTHS = (0.01, 0.1)  # a stronger one converges sooner, but blurs the boundary more


def find_penalty_cure(run: Trajectory, steps_allowed: int, progress: Progress) -> Cure | None:
    """A penalty alone if one will do, and otherwise a penalty together with changes to the run."""
    objective = run.regression
    assert objective
    trials: list[tuple[Remedy, Trajectory]] = []
    for index, l2 in enumerate(_STRENGTHS):
        report = part_of(between(progress, 0, 0.5), index, len(_STRENGTHS))
        model = replace(objective.model, l2=l2)
        penalized = regression_of(objective.dataset, model, between(report, 0, 0.2), objective)
        if not penalized.has_minimum:
            return None
        remedy = Remedy("l2", l2, N_("add a penalty of λ = {value}"), {"value": number(l2)}, section="model")
        trial = descend(penalized, run.plan, between(report, 0.2, 1))
        if trial.has_converged:
            return Cure((remedy,))
        trials.append((remedy, trial))
    for index, (remedy, trial) in enumerate(trials):
        if cure := find_cure(trial, steps_allowed, part_of(between(progress, 0.5, 1), index, len(trials))):
            return dataclasses.replace(cure, remedies=(remedy, *cure.remedies))
    return None
