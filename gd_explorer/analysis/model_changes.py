"""Changing the model by hand, together with whatever keeps the run converging."""

from gd_explorer.analysis.table_runs import TableRuns
from gd_explorer.base.formatting import round_to
from gd_explorer.engine.runs.walker import shrinks
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.edits import Changes, with_layer
from gd_explorer.scene.presets import CLOUDS
from gd_explorer.scene.schema import File, Generated, Points
from gd_explorer.scene.validation import feature_count

_GENTLER = 8  # how many times less the logistic loss curves, at most, than the mean of squares


def following(key: str, solution: Solution, value: object) -> Changes:
    """Set a key. The run of a user's own table, if it is still as it opened, changes along so that it converges."""
    regression = solution.regression
    if not regression or not isinstance(solution.scene.data, File | Points):
        return {key: value}
    return TableRuns(lambda data: regression.dataset, regression).followed(solution.scene, {key: value})


def with_loss(solution: Solution, loss: str) -> Changes:
    """Changes that set the loss. Between numbers and classes the rate follows, and a line keeps a threshold."""
    scene = solution.scene
    changes = following("model.loss", solution, loss)
    classifies = LOSSES[loss].classifies
    if classifies == solution.objective.classifies:
        return changes
    if not classifies and feature_count(scene.data) == 1:
        changes["view.layers"] = with_layer(scene, "threshold", True).view.layers
    if solution.run.is_given or scene.run.later:
        return changes
    if len(scene.runs) > 1 or "run.learning_rate" in changes or not solution.run.optimizer.stability:
        return changes
    if isinstance(scene.data, Generated):  # which become classes
        changes["run.learning_rate"] = CLOUDS.run.learning_rate
    elif not solution.run.optimizer.own_limit:
        factor = _GENTLER if classifies else 1 / _GENTLER
        changes["run.learning_rate"] = round_to(factor * scene.run.learning_rate, 3)
    return changes


def with_degree(solution: Solution, degree: int) -> Changes:
    """Raw powers of x make a canyon that no rate gets down, so a line that becomes a polynomial is whitened."""
    scene = solution.scene
    changes = following("model.degree", solution, degree)
    stops_being_line = scene.model.degree <= 1 < degree
    if stops_being_line and len(scene.runs) == 1 and scene.run.max_steps and scene.run.path is None:
        changes["run.scaling"] = "whiten" if _can_whiten(solution) else "standardize"
    return changes


def _can_whiten(solution: Solution) -> bool:
    return not shrinks(solution.objective, solution.scene.run)


def with_penalty(solution: Solution, strength: float, key: str = "l2") -> Changes:
    """Changes that set λ. A scaled run that could diverge is whitened, which keeps the bowl from steepening."""
    changes = following(f"model.{key}", solution, strength)
    is_scaled = len(solution.runs) == 1 and solution.run.spec.scaling not in ("none", "whiten")
    if key == "l2" and is_scaled and _can_whiten(solution) and _outgrows_rate(solution, strength):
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
