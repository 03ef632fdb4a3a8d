"""Compiling ahead of need."""

import numpy as np

from gd_explorer.engine.dataset import dataset_of
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.formula_objective import FormulaObjective
from gd_explorer.engine.runs.descent import descend
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.schema import Classes, Model, Run


def compile_everything() -> None:
    """Take a step with every kernel and every rule, so that numba's cache has them all."""
    dataset = dataset_of(Classes(features=1, n=5))
    for loss in LOSSES:
        for degree in (1, 2):
            objective = regression_of(dataset, Model(degree=degree, loss=loss))
            descend(objective, Run(max_steps=1))
            objective.surface("none").hessian(np.zeros(objective.parameters))
    descend(regression_of(dataset, Model(l1=1.0)), Run(optimizer="proximal", max_steps=1))
    landscape = FormulaObjective(next(iter(LANDSCAPES.values())))
    for optimizer in OPTIMIZERS:
        descend(landscape, Run(optimizer=optimizer, max_steps=1))
