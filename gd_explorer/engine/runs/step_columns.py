"""A run's steps as a table of numbers, for a CSV file or a data frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.classifier import with_classes
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.polynomial import CenteredForm
from gd_explorer.engine.objectives.regression import with_rows
from gd_explorer.engine.runs.trajectory import Trajectory


@dataclass(frozen=True)
class StepColumns:
    """The columns that some runs on one objective share."""

    objective: Objective
    with_own: bool  # under scaling or mini-batches an update follows another gradient than the loss's own

    @classmethod
    def of(cls, objective: Objective, *runs: Trajectory) -> "StepColumns":
        return cls(objective, any(run.has_batches or run.spec.scaling != "none" for run in runs))

    @property
    def _centered(self) -> CenteredForm | None:
        regression = with_rows(self.objective)
        return regression.centered if regression else None

    @property
    def names(self) -> list[str]:
        objective = self.objective
        parameters = objective.parameter_names()
        names = list(parameters[: objective.weights])
        if objective.rows:
            names.append("b")
        names += [*(f"gradient_{name}" for name in parameters), "rate", "loss"]
        if classifier := with_classes(objective):
            names += classifier.scores(classifier.best_fit)
        if self.with_own:
            names.append("epoch")
            names += [f"own_{name}" for name in parameters]
            names += [f"own_gradient_{name}" for name in parameters]
        if self._centered:
            names += ["center", "scale", *(f"centered_{name}" for name in (*parameters[: objective.weights], "b"))]
        return names

    def at(self, run: Trajectory, steps: range) -> tuple[NDArray[np.int_], Array]:
        """Those of the steps at which the run has a point, and a row of values for each."""
        values = self._values(run, steps)
        if run.recorded is None:
            return np.arange(steps.start, steps.stop), values
        known = run.recorded[slice(*run.recorded.searchsorted((steps.start, steps.stop)))]
        return known, values[known - steps.start]

    def _values(self, run: Trajectory, steps: range) -> Array:
        rows = slice(steps.start, steps.stop)
        w, b = run.objective.w_and_b(run.theta[rows])
        columns = [w, b] if run.objective.rows else [w]
        columns += [run.data_gradient(rows), run.rates(steps.start, len(steps)), run.loss[rows]]
        if classifier := with_classes(run.objective):
            columns += classifier.scores(run.fit(rows)).values()
        if self.with_own:
            epochs = run.epochs(np.arange(steps.start, steps.stop))
            columns += [epochs, run.z[rows], run.updates(steps.start, len(steps)).gradient]
        if centered := self._centered:
            columns.append(np.tile([centered.center, centered.scale], (len(steps), 1)))
            columns.append(centered.coefficients(run.fit(rows)))
        return np.column_stack(columns)
