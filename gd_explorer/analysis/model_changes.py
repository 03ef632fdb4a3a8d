"""Changing the model by hand, together with whatever keeps the run converging."""

from gd_explorer.analysis.table_runs import TableRuns
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import File, Points


def following(key: str, solution: Solution, value: object) -> Changes:
    """Set a key. The run of a user's own table, if it is still as it opened, changes along so that it converges."""
    regression = solution.regression
    if not regression or not isinstance(solution.scene.data, File | Points):
        return {key: value}
    return TableRuns(lambda data: regression.dataset, regression).followed(solution.scene, {key: value})


def with_degree(solution: Solution, degree: int) -> Changes:
    """Raw powers of x make a canyon that no rate gets down, so a line that becomes a polynomial is whitened."""
    scene = solution.scene
    changes = following("model.degree", solution, degree)
    stops_being_line = scene.model.degree <= 1 < degree
    if stops_being_line and len(scene.runs) == 1 and scene.run.max_steps:
        changes["run.scaling"] = "whiten"
    return changes


def with_penalty(solution: Solution, l2: float) -> Changes:
    """Changes that set λ. A scaled run that could diverge is whitened, which keeps the bowl from steepening."""
    changes = following("model.l2", solution, l2)
    if len(solution.runs) == 1 and solution.run.spec.scaling not in ("none", "whiten") and _outgrows_rate(solution, l2):
        changes["run.scaling"] = "whiten"
    return changes


def _outgrows_rate(solution: Solution, l2: float) -> bool:
    """Whether this penalty could bring the run's rate, which is stable so far, close to its limit."""
    run = solution.run
    regression = solution.regression
    limit = run.rate_limit
    if not regression or not limit or not run.optimizer.stability or not run.steps or run.spec.learning_rate >= limit:
        return False
    added = regression.penalty_steepness(run.surface) * (l2 - regression.model.l2)
    steepening = 1 + added * run.stable_below / 2
    return added > 0 and run.spec.learning_rate * steepening > 0.9 * limit
