"""From plain values to a checked Scene, or to a message that names the key at fault."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.rules.losses import LOSS_SETTINGS
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS
from gd_explorer.scene.conversion import convert, plain, shown
from gd_explorer.scene.mismatches import mismatch
from gd_explorer.scene.schema import FORMAT, Classes, Data, File, Generated, Landscape, Model, Points, Run, Scene, Start
from gd_explorer.scene.stretches import RULE_KEYS, all_stretches
from gd_explorer.scene.terms import term_count
from gd_explorer.scene.view import TWO_ENDED, Annotation

OPTIONAL_RUN_KEYS = RULE_KEYS
PATH_KEYS = ("name", "hidden", "path", "path_steps")  # all that a run with a path of its own can have


def scene_from(values: Mapping[str, Any]) -> Scene:
    """The scene that a file's values describe."""
    values = dict(values)
    check_format(values.pop("format", FORMAT))
    if isinstance(values.get("data"), dict):
        values["data"] = {"kind": "generated", **values["data"]}
    if values.get("runs") == []:
        del values["runs"]
    return check(convert(values, Scene))


def values_of(scene: Scene) -> dict[str, Any]:
    """The reverse of `scene_from`. Keys at their defaults are left out."""
    return {"format": FORMAT, **plain(scene)}


def check_format(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InputError(
            _("format must be {known}, not {given}.").format(known=FORMAT, given=shown(version)), key="format"
        )
    if version > FORMAT:
        message = _("This file has format {given}, from a newer gd-explorer. This one reads format {known}: upgrade.")
        raise InputError(message.format(given=version, known=FORMAT), key="format")


def feature_count(data: Data) -> int:
    match data:
        case Generated():
            return len(data.w) if data.truth == "line" else 1
        case Classes():
            return data.features
        case Points():
            return len(data.x[0]) if data.x and isinstance(data.x[0], tuple) else 1
        case File():
            return len(data.x) or 1
        case Landscape():
            return len(data.loss.variables)


def weight_count(scene: Scene) -> int:
    return term_count(feature_count(scene.data), scene.model.degree)


def parameter_count(scene: Scene) -> int:
    has_intercept = scene.model.has_intercept and not isinstance(scene.data, Landscape)
    return weight_count(scene) + has_intercept


def start_of(scene: Scene, run: Run) -> Start:
    """Where a run begins. One with a path of its own begins at that path's first row."""
    if run.path is None:
        return run.start
    first = run.path.rows[0].tolist()
    weights = weight_count(scene)
    return Start(tuple(first[:weights]), *first[weights:])


def check(scene: Scene) -> Scene:
    """Refuse keys that are each valid but make no sense together."""
    _check_data(scene.data)
    _check_model(scene.model, scene.data)
    if scene.view.run >= len(scene.runs):
        raise InputError(_("view.run counts from 0 and must be below the number of runs."), key="view.run")
    for index, run in enumerate(scene.runs):
        _check_run(run, f"runs[{index}]", scene)
        _check_path(run, f"runs[{index}]", scene)
        _check_later(run, f"runs[{index}]", scene)
    for index, annotation in enumerate(scene.view.annotations):
        _check_annotation(annotation, f"view.annotations[{index}]")
    parameters = weight_count(scene) + 1
    if max(scene.view.parameters) >= max(parameters, 2) or len(set(scene.view.parameters)) < 2:
        raise InputError(_("view.parameters must be two different parameters, counted from 0."), key="view.parameters")
    if isinstance(scene.data, Generated | Classes):
        check_cells(scene.data.n + scene.data.n_test, max(weight_count(scene), feature_count(scene.data)))
    if sum(run.most_steps for run in scene.runs) * parameters > limits.RECORDED:
        message = _("max_steps × parameters, over all runs, may be at most {limit:,}. Lower max_steps.")
        raise InputError(message.format(limit=limits.RECORDED), key="run.max_steps")
    return scene


def check_cells(rows: int, features: int) -> None:
    if rows * features > limits.CELLS:
        message = _("{rows:,} rows × {features} features is too much: the product may be at most {limit:,}.")
        raise InputError(message.format(rows=rows, features=features, limit=limits.CELLS))


def _check_data(data: Data) -> None:
    match data:
        case Generated():
            _check_generated(data)
        case Points():
            _check_points(data)
        case Landscape(name, str()) if name != Landscape().name:
            raise InputError(_("Give data.name or data.formula, not both."), key="data.formula")
        case File(path=""):
            raise InputError(_("data.path is missing."), key="data.path")


def _check_generated(data: Generated) -> None:
    features = feature_count(data)
    if not data.x_range[0] <= data.x_range[1]:
        raise InputError(_("data.x_range must go from the lower value to the higher."), key="data.x_range")
    if data.truth == "polynomial" and len(data.w) > limits.DEGREE:
        raise InputError(_("data.w may list at most {limit} powers.").format(limit=limits.DEGREE), key="data.w")
    if data.scales and len(data.scales) != features:
        raise InputError(_("data.scales needs one entry for each feature."), key="data.scales")
    if features > 1 and data.spacing == "even":
        raise InputError(_('data.spacing = "even" needs a single feature.'), key="data.spacing")
    if features == 1 and data.correlation:
        raise InputError(_("data.correlation needs several features."), key="data.correlation")


def _check_points(data: Points) -> None:
    features = feature_count(data)
    if not data.x or len(data.x) != len(data.y):
        raise InputError(_("data.x and data.y must have the same length, and at least one point."), key="data.x")
    if not 1 <= features <= limits.FEATURES:
        raise InputError(
            _("Each row of data.x must have 1 to {limit} features.").format(limit=limits.FEATURES), key="data.x"
        )
    kinds = set(map(type, data.x))
    if tuple in kinds and (len(kinds) > 1 or len(set(map(len, data.x))) > 1):  # type: ignore[arg-type]
        raise InputError(_("Every row of data.x must have the same number of features."), key="data.x")
    if data.x_names and len(data.x_names) != features:
        raise InputError(_("data.x_names needs one entry for each feature."), key="data.x_names")
    if str in set(map(type, data.y)):
        values = set(data.y)
        if len(values) != 2 or not all(isinstance(value, str) for value in values):
            raise InputError(_("data.y must hold numbers, or else two words, one for each class."), key="data.y")
    if data.test_x or data.test_y:
        _check_test_points(data, features)


def _check_test_points(data: Points, features: int) -> None:
    shapes = {np.shape(row) for row in data.test_x}
    if len(data.test_x) != len(data.test_y) or len(shapes) > 1 or np.size(data.test_x[0]) != features:
        raise InputError(_("data.test_x needs a row like those of data.x for each of data.test_y."), key="data.test_x")
    if isinstance(data.y[0], str) and not set(data.test_y) <= {0, 1}:
        raise InputError(_("Where data.y holds words, data.test_y gives each class as 0 or 1."), key="data.test_y")
    if data.test_fraction:
        raise InputError(_("These points have their own test rows, so none are held back."), key="data.test_fraction")


def _check_model(model: Model, data: Data) -> None:
    if isinstance(data, Landscape):
        for key in plain(model):
            if getattr(model, key) != getattr(Model(), key):
                raise _not_for_landscapes(f"model.{key}")
    for key in LOSS_SETTINGS:
        if getattr(model, key) is not None and key not in model.settings:
            raise _not_for(f"model.{key}", model.loss)
    weights = term_count(feature_count(data), model.degree)
    if weights > limits.WEIGHTS:
        message = _("model.degree {degree} on {features} features needs {weights:,} weights; the limit is {limit}.")
        facts = {"features": feature_count(data), "degree": model.degree, "weights": weights}
        raise InputError(message.format(**facts, limit=limits.WEIGHTS), key="model.degree")
    if model.degree == 0 and model.fixed_b is not None:
        raise InputError(_("model.degree = 0 with model.fixed_b leaves nothing to fit."), key="model.degree")


def _check_run(run: Run, where: str, scene: Scene) -> None:
    for key in OPTIONAL_RUN_KEYS:
        if getattr(run, key) is not None and key not in run.settings:
            raise _not_for(f"{where}.{key}", run.optimizer if key in OPTIMIZER_SETTINGS else run.schedule)
    if reason := mismatch(scene.model, run, weight_count(scene)):
        raise InputError(_(reason), key=f"{where}.optimizer")
    if run.start.w not in ((), (0.0,)) and len(run.start.w) != weight_count(scene):
        message = _("{key} needs one entry for each weight, {count} in all.")
        raise InputError(message.format(key=f"{where}.start.w", count=weight_count(scene)), key=f"{where}.start.w")
    if isinstance(scene.data, Landscape):
        for key in ("scaling", "batch_size", "intercept_rate_factor"):
            if getattr(run, key) != getattr(Run(), key):
                raise _not_for_landscapes(f"{where}.{key}")


def _check_later(run: Run, where: str, scene: Scene) -> None:
    before = -1
    for index, (step, spec) in enumerate(all_stretches(run)[1:]):
        place = f"{where}.later[{index}]"
        if step <= before:
            message = _("{key} must be above the step of the change before it.")
            raise InputError(message.format(key=f"{place}.step"), key=f"{place}.step")
        before = step
        _check_run(spec, place, scene)


def _check_path(run: Run, where: str, scene: Scene) -> None:
    key = f"{where}.path"
    if run.path is None:
        if run.path_steps != 1:
            raise InputError(_("{key} is missing.").format(key=key), key=key)
        return
    usual = Run()
    for name in run.__struct_fields__:
        if name not in PATH_KEYS and getattr(run, name) != getattr(usual, name):
            raise _not_for(f"{where}.{name}", "path")
    wanted = parameter_count(scene)
    given = run.path.rows.shape[1]
    if given != wanted:
        message = _("Each row of {key} needs one number for each parameter: {wanted} here, not {given}.")
        raise InputError(message.format(key=key, wanted=wanted, given=given), key=key)
    if not (np.abs(run.path.rows[0]) <= limits.MAGNITUDE).all():
        message = _("The first row of {key} is the start, so its numbers must be finite and at most {limit:g}.")
        raise InputError(message.format(key=key, limit=limits.MAGNITUDE), key=key)
    steps = run.path_steps
    if isinstance(steps, tuple) and (len(steps) != len(run.path) or steps[0] or (np.diff(steps) <= 0).any()):
        message = _("{key} needs a step for each of the path's {rows:,} rows, rising from 0.")
        raise InputError(message.format(key=f"{key}_steps", rows=len(run.path)), key=f"{key}_steps")
    if run.most_steps > limits.STEPS:
        message = _("{key} goes on to step {last:,}, and a run may have at most {limit:,}.")
        raise InputError(message.format(key=key, last=run.most_steps, limit=limits.STEPS), key=key)


def _check_annotation(annotation: Annotation, where: str) -> None:
    key = f"{where}.other_end"
    if annotation.kind in TWO_ENDED and annotation.other_end is None:
        raise InputError(_("{key} is missing.").format(key=key), key=key)
    if annotation.kind not in TWO_ENDED and annotation.other_end is not None:
        raise _not_for(key, annotation.kind)
    if annotation.kind == "prediction" and annotation.panel != "fit":
        raise InputError(_('A prediction needs panel = "fit".'), key=f"{where}.panel")


def _not_for(key: str, owner: str) -> InputError:
    return InputError(_('{key} does not apply to "{owner}".').format(key=key, owner=owner), key=key)


def _not_for_landscapes(key: str) -> InputError:
    return InputError(_("{key} does not apply to a landscape, which has no data.").format(key=key), key=key)
