"""The parameters as they are shown to people: the model's own, or a polynomial's centered ones where those fail."""

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import subscript
from gd_explorer.engine.objectives.polynomial import CenteredForm
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution


class ReportedParameters:
    """Weights first, then the constant if there is one. A centered polynomial always has one."""

    def __init__(self, solution: Solution) -> None:
        objective = solution.objective
        regression = solution.regression
        self._form: CenteredForm | None = None
        self.symbols = objective.symbols(solution.scene.view.notation)
        self.optimum = objective.optimum
        self.variable = "x"  # whose powers a polynomial's weights multiply
        self.definition = ""  # of that variable, if it is not x
        if regression and regression.centered and regression.centered.is_needed:
            self._form = regression.centered
            self.symbols = tuple(f"c{subscript(power)}" for power in (*range(1, objective.weights + 1), 0))
            self.optimum = self._form.coefficients(regression.best_fit)
            self.variable = "u"
            self.definition = self._form.variable

    def at(self, run: Trajectory, step: int) -> Array:
        return self._form.coefficients(run.fit(step)) if self._form else run.theta[step]
