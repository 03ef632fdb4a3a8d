"""What else changes in a scene when it is given a typed formula."""

import numpy as np
from msgspec.structs import replace

from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.solving import objective_on
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.presets import landscape_panels
from gd_explorer.scene.schema import Landscape, Run, Scene, Start


def with_formula(scene: Scene, text: str) -> Changes:
    """A start or a rate that the user chose stays, so that two formulas can be compared. Others suit the new one."""
    data = Landscape(formula=text)
    new = objective_on(data)
    old = objective_on(scene.data) if isinstance(scene.data, Landscape) else None
    changes: Changes = {"data": data, "runs": tuple(_following(run, old, new) for run in scene.runs)}
    if old is None or scene.view.panels == landscape_panels(old.parameters):
        changes["view.panels"] = landscape_panels(new.parameters)
    return changes


def _following(run: Run, old: Objective | None, new: Objective) -> Run:
    assert new.formula
    if run.path is not None:  # the user's own points, which have no start or rate to suit
        return run
    is_same_kind = old is not None and old.parameters == new.parameters
    if not (is_same_kind and run.start.w and _is_in_frame(run.start, new)):
        run = replace(run, start=Start())
    is_chosen = is_same_kind and old is not None and old.formula is not None and run.learning_rate != old.formula.rate
    if is_chosen or OPTIMIZERS[run.optimizer].own_limit:
        return run
    return replace(run, learning_rate=new.formula.rate)


def _is_in_frame(start: Start, objective: Objective) -> bool:
    """Whether the formula has a value there, in or near the range worth seeing."""
    assert objective.formula
    point = np.resize(start.w, objective.parameters)
    box = np.array(objective.formula.box)
    is_near = (np.abs(point - box.mean(axis=1)) <= np.ptp(box, axis=1)).all()
    return bool(is_near and objective.is_defined_at(point))
