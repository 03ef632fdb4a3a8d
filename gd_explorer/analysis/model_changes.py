"""Changing the model by hand, together with whatever keeps the run converging."""

from msgspec.structs import replace

from gd_explorer.analysis.table_runs import TableRuns
from gd_explorer.base.formatting import round_down, round_to
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.descent import before_first_step
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.edits import Changes, edit, with_layer
from gd_explorer.scene.mismatches import mixes_thresholds
from gd_explorer.scene.presets import CLOUDS
from gd_explorer.scene.schema import File, Generated, Model, Points, Run, Scene
from gd_explorer.scene.stretches import all_stretches
from gd_explorer.scene.validation import feature_count

_GENTLER = 8  # how many times less the logistic loss curves, at most, than the mean of squares
_UNLIKE_POWERS = 10  # how many times larger or smaller each power of x is than the last, when their weights are unlike


def following(key: str, solution: Solution, value: object) -> Changes:
    """Set a key. The run of a user's own table, if it is still as it opened, changes along so that it converges."""
    return _followed(solution, {key: value})


def _followed(solution: Solution, changes: Changes) -> Changes:
    regression = solution.regression
    if not regression or not isinstance(solution.scene.data, File | Points):
        return changes
    return TableRuns(lambda data: regression.dataset, regression).followed(solution.scene, changes)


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
    """Changes that set the degree. Raw powers of x make a canyon, so a line that becomes a polynomial is whitened.

    Large powers need only tiny weights, which no λ would reach, so any penalty then goes on standardized weights.
    """
    scene = solution.scene
    regression = solution.regression
    changes: Changes = {"model.degree": degree}
    stops_being_line = scene.model.degree <= 1 < degree and _has_one_plain_run(scene)
    if stops_being_line and regression and _has_unlike_powers(regression):
        changes["model.penalize"] = "standardized-weights"
    changes = _followed(solution, changes)
    if stops_being_line:
        changes["run.scaling"] = "whiten" if _can_whiten(solution) else "standardize"
    return changes | _for_lasso(solution, changes)


def _has_one_plain_run(scene: Scene) -> bool:
    return len(scene.runs) == 1 and scene.run.max_steps > 0 and scene.run.path is None


def _has_unlike_powers(regression: Regression) -> bool:
    reaches = [max(-low, high) for low, high in regression.dataset.extent[:-1]]
    return any(reach > _UNLIKE_POWERS or 0 < reach < 1 / _UNLIKE_POWERS for reach in reaches)


def _can_whiten(solution: Solution) -> bool:
    """Whether it could be whitened with several weights, in each of its stretches."""
    scene = solution.scene
    whitened = all_stretches(replace(scene.run, scaling="whiten"))
    return not any(mixes_thresholds(scene.model, spec, weights=2) for _step, spec in whitened)


def with_penalty(solution: Solution, strength: float, key: str = "l2") -> Changes:
    """Changes that set λ. A scaled run that could diverge is whitened, which keeps the bowl from steepening."""
    changes = following(f"model.{key}", solution, strength)
    is_scaled = len(solution.runs) == 1 and solution.run.spec.scaling not in ("none", "whiten")
    if key == "l2" and is_scaled and _can_whiten(solution) and _outgrows_rate(solution, strength):
        changes["run.scaling"] = "whiten"
    return changes | _for_lasso(solution, changes)


def _for_lasso(solution: Solution, changes: Changes) -> Changes:
    """The run's further changes, as a polynomial gains an L1 penalty, changes under one, or loses it.

    Whitening magnifies that penalty's pull a millionfold, so the run takes proximal steps on standardized features.
    """
    scene = solution.scene
    regression = solution.regression
    has_l1 = scene.model.l1 or changes.get("model.l1")
    if not regression or not has_l1 or not _has_one_plain_run(scene) or scene.run.later or regression.has_corner_loss:
        return {}
    edited = edit(scene, changes)
    model = edited.model
    if model.degree <= 1:
        return {}
    if model.l1 and edited.run.scaling == "whiten":
        return _run_of("proximal", "standardize", _stable_below(regression, model, "standardize") / 2)
    if (edited.run.optimizer, edited.run.scaling) != ("proximal", "standardize"):
        return {}
    if not model.l1:
        return _run_of("gd", "whiten", _stable_below(regression, model, "whiten") / 7)
    limit = _stable_below(regression, model, "standardize")
    if 0.9 * limit < scene.run.learning_rate < solution.run.stable_below and limit < 0.99 * solution.run.stable_below:
        return {"run.learning_rate": round_down(limit / 2)}
    return {}


def _run_of(optimizer: str, scaling: str, rate: float) -> Changes:
    return {
        "run.optimizer": optimizer,
        "run.scaling": scaling,
        "run.learning_rate": round_down(rate),
        "run.schedule": "constant",
        "run.decay": None,
    }


def _stable_below(regression: Regression, model: Model, scaling: str) -> float:
    """Plain descent's limit under another degree or penalty. A bowl as steep as the loss gives it without a search."""
    steepness = regression.steepest_weight * regression.rows  # that of the mean of squares is 1
    bowl = Model(degree=model.degree, l2=model.l2 / steepness, penalize=model.penalize, fixed_b=model.fixed_b)
    objective = regression_of(regression.dataset, bowl)
    return before_first_step(objective, Run(scaling=scaling)).stable_below / steepness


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
