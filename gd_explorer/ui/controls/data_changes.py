"""What else changes in a scene when one of its data's controls is set, so that it stays valid."""

from msgspec.structs import replace

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.edits import Changes, edit, read
from gd_explorer.scene.presets import CLOUDS, FIRST_SCENE, RINGS, USUAL_PANELS, panels_for
from gd_explorer.scene.schema import Classes, Data, Generated, Scene, Start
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


def truth_of(solution: Solution) -> str:
    data = solution.scene.data
    return data.shape if isinstance(data, Classes) else str(read(solution.scene, "data.truth"))


def _begun_like(example: Scene, solution: Solution, data: Data) -> Changes:
    """Other data, with the model and the run that an example has for them. A race keeps its runs."""
    scene = solution.scene
    changes: Changes = {"data": data, "model": example.model, "every_run.start": example.run.start}
    if len(scene.runs) == 1 and scene.run.path is None:
        changes["run.scaling"] = example.run.scaling
        if not OPTIMIZERS[scene.run.optimizer].own_limit:
            changes["run.learning_rate"] = example.run.learning_rate
    if scene.view.panels in (USUAL_PANELS, panels_for(scene)):
        changes["view.panels"] = example.view.panels
    return changes


def with_truth(solution: Solution, truth: str) -> Changes:
    data = solution.scene.data
    assert isinstance(data, Generated | Classes)
    if example := {"clouds": CLOUDS, "rings": RINGS}.get(truth):
        return _begun_like(example, solution, replace(example.data, n=max(data.n, 2), n_test=data.n_test))
    if isinstance(data, Classes):
        return _begun_like(FIRST_SCENE, solution, Generated(n=data.n, n_test=data.n_test)) | {"data.truth": truth}
    kept = 1 if truth == "line" else limits.DEGREE
    return with_weights(solution, read(solution.scene, "data.w")[:kept], truth)


def with_features(solution: Solution, count: int) -> Changes:
    if isinstance(solution.scene.data, Classes):
        if count not in (1, 2):
            raise InputError(_("Generated classes have 1 or 2 features."))
        scene = solution.scene
        changes: Changes = {"data.features": count, "model.degree": scene.model.degree, "every_run.start": Start()}
        if scene.view.panels == panels_for(scene):
            changes["view.panels"] = panels_for(edit(scene, changes))
        return changes
    if not 1 <= count <= limits.FEATURES:
        raise InputError(_("There may be 1 to {limit} features.").format(limit=limits.FEATURES))
    return with_weights(solution, _resized(read(solution.scene, "data.w"), count))


def on_landscape(solution: Solution, name: str | None) -> Changes:
    if name is None:  # the typed formula, which is there already
        return {}
    return {"data.name": name, "every_run.start": Start(), "every_run.learning_rate": LANDSCAPES[name].rate}
