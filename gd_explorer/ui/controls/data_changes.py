"""What else changes in a scene when one of its data's controls is set, so that it stays valid."""

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.scene.edits import Changes, read
from gd_explorer.scene.schema import Generated, Start
from gd_explorer.scene.validation import feature_count


def _resized(values: tuple[float, ...], count: int) -> tuple[float, ...]:
    """Cut short, or filled up with ones."""
    return tuple(values[index] if index < len(values) else 1.0 for index in range(count))


def with_weights(solution: Solution, weights: tuple[float, ...], truth: str | None = None) -> Changes:
    """Drop the settings that the new number of features has no use for."""
    data = solution.scene.data
    assert isinstance(data, Generated)
    truth = truth or data.truth
    count = len(weights) if truth == "line" else 1
    changes: Changes = {"data.w": weights, "data.truth": truth}
    if count == feature_count(data):
        return changes
    if count > 1:
        return changes | {"data.scales": _resized(data.scales, count) if data.scales else (), "data.spacing": "random"}
    return changes | {"data.scales": (), "data.correlation": 0.0}


def with_truth(solution: Solution, truth: str) -> Changes:
    kept = 1 if truth == "line" else limits.DEGREE
    return with_weights(solution, read(solution.scene, "data.w")[:kept], truth)


def with_features(solution: Solution, count: int) -> Changes:
    if not 1 <= count <= limits.FEATURES:
        raise InputError(_("There may be 1 to {limit} features.").format(limit=limits.FEATURES))
    return with_weights(solution, _resized(read(solution.scene, "data.w"), count))


def on_landscape(solution: Solution, name: str) -> Changes:
    return {"data.name": name, "every_run.start": Start(), "every_run.learning_rate": LANDSCAPES[name].rate}
