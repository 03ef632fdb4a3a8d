"""From plain values to a checked Scene, or to a message that names the key at fault."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.optimizers import SETTINGS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS
from gd_explorer.scene.schema import FORMAT, Data, File, Generated, Landscape, Model, Points, Run, Scene

T = TypeVar("T")

OPTIONAL_RUN_KEYS = (*SETTINGS, *SCHEDULE_SETTINGS)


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
        raise InputError(_("format must be {known}, not {given}.").format(known=FORMAT, given=_shown(version)))
    if version > FORMAT:
        message = _("This file has format {given}, from a newer gd-explorer. This one reads format {known}: upgrade.")
        raise InputError(message.format(given=version, known=FORMAT))


def plain(value: object) -> Any:
    """Structs as dictionaries, and numpy's numbers and arrays as Python's."""
    return msgspec.to_builtins(value, enc_hook=lambda odd: odd.tolist() if hasattr(odd, "tolist") else repr(odd))


def convert(values: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        raise InputError(_explain(str(error), values, inspect.type_info(kind))) from None
    except UnicodeError:
        raise InputError(_("A name holds a character that is not valid text.")) from None


def feature_count(data: Data) -> int:
    match data:
        case Generated():
            return len(data.w) if data.truth == "line" else 1
        case Points():
            return len(data.x[0]) if data.x and isinstance(data.x[0], tuple) else 1
        case File():
            return len(data.x) or 1
        case Landscape():
            return len(LANDSCAPES[data.name].start)


def weight_count(scene: Scene) -> int:
    return feature_count(scene.data) * scene.model.degree


def check(scene: Scene) -> Scene:
    """Refuse keys that are each valid but make no sense together."""
    _check_data(scene.data)
    _check_model(scene.model, scene.data)
    if scene.view.run >= len(scene.runs):
        raise InputError(_("view.run counts from 0 and must be below the number of runs."))
    for index, run in enumerate(scene.runs):
        _check_run(run, f"runs[{index}]", scene)
    parameters = weight_count(scene) + 1
    if max(scene.view.parameters) >= max(parameters, 2) or len(set(scene.view.parameters)) < 2:
        raise InputError(_("view.parameters must be two different parameters, counted from 0."))
    if isinstance(scene.data, Generated):
        check_cells(scene.data.n + scene.data.n_test, max(weight_count(scene), feature_count(scene.data)))
    if sum(run.max_steps for run in scene.runs) * parameters > limits.RECORDED:
        message = _("max_steps × parameters, over all runs, may be at most {limit:,}. Lower max_steps.")
        raise InputError(message.format(limit=limits.RECORDED))
    return scene


def check_cells(rows: int, features: int) -> None:
    if rows * features > limits.CELLS:
        message = _("{rows:,} rows × {features} features is too much: the product may be at most {limit:,}.")
        raise InputError(message.format(rows=rows, features=features, limit=limits.CELLS))


def _check_data(data: Data) -> None:
    features = feature_count(data)
    if isinstance(data, Generated):
        if not data.x_range[0] <= data.x_range[1]:
            raise InputError(_("data.x_range must go from the lower value to the higher."))
        if data.truth == "polynomial" and len(data.w) > limits.DEGREE:
            raise InputError(_("data.w may list at most {limit} powers.").format(limit=limits.DEGREE))
        if data.scales and len(data.scales) != features:
            raise InputError(_("data.scales needs one entry for each feature."))
        if features > 1 and data.spacing == "even":
            raise InputError(_('data.spacing = "even" needs a single feature.'))
        if features == 1 and data.correlation:
            raise InputError(_("data.correlation needs several features."))
    elif isinstance(data, Points):
        if not data.x or len(data.x) != len(data.y):
            raise InputError(_("data.x and data.y must have the same length, and at least one point."))
        if not 1 <= features <= limits.FEATURES:
            raise InputError(_("Each row of data.x must have 1 to {limit} features.").format(limit=limits.FEATURES))
        if len({len(row) if isinstance(row, tuple) else None for row in data.x}) > 1:
            raise InputError(_("Every row of data.x must have the same number of features."))
        if data.x_names and len(data.x_names) != features:
            raise InputError(_("data.x_names needs one entry for each feature."))
    elif isinstance(data, File) and not data.path:
        raise InputError(_("data.path is missing."))


def _check_model(model: Model, data: Data) -> None:
    if isinstance(data, Landscape):
        for key in plain(model):
            if getattr(model, key) != getattr(Model(), key):
                raise _not_for_landscapes(f"model.{key}")
    if model.degree != 1 and feature_count(data) > 1:
        raise InputError(_("model.degree must be 1 when there are several features."))
    if model.degree == 0 and model.fixed_b is not None:
        raise InputError(_("model.degree = 0 with model.fixed_b leaves nothing to fit."))


def _check_run(run: Run, where: str, scene: Scene) -> None:
    for key in OPTIONAL_RUN_KEYS:
        if getattr(run, key) is not None and key not in run.settings:
            owner = run.optimizer if key in SETTINGS else run.schedule
            raise InputError(_('{key} does not apply to "{owner}".').format(key=f"{where}.{key}", owner=owner))
    if run.start.w not in ((), (0.0,)) and len(run.start.w) != weight_count(scene):
        message = _("{key} needs one entry for each weight, {count} in all.")
        raise InputError(message.format(key=f"{where}.start.w", count=weight_count(scene)))
    if isinstance(scene.data, Landscape):
        for key in ("scaling", "batch_size", "intercept_rate_factor"):
            if getattr(run, key) != getattr(Run(), key):
                raise _not_for_landscapes(f"{where}.{key}")


def _not_for_landscapes(key: str) -> InputError:
    return InputError(_("{key} does not apply to a landscape, which has no data.").format(key=key))


def _explain(error: str, value: Any, kind: inspect.Type) -> str:
    """Follow the path in msgspec's message to the value and its type, and say what was wanted there."""
    place = re.search(r" - at `\$([\w.\[\]]*)`$", error)
    key = place[1].lstrip(".") if place else ""
    for name, index in re.findall(r"(\w+)|\[(\d+)\]", key):
        kind = _narrowed(kind, value)
        if name == "kind":
            tags = tuple(member.tag for member in kind.types) if isinstance(kind, inspect.UnionType) else ()  # type: ignore[attr-defined]
            kind = inspect.LiteralType(tags)
        elif isinstance(kind, inspect.StructType):
            kind = next(field.type for field in kind.fields if field.name == name)
        elif isinstance(kind, inspect.TupleType):
            kind = kind.item_types[int(index)]
        elif isinstance(kind, inspect.VarTupleType):
            kind = kind.item_type
        value = value[name or int(index)]
    kind = _narrowed(kind, value)
    if isinstance(kind, inspect.StructType) and isinstance(value, dict):
        known, prefix = [field.name for field in kind.fields], f"{key}." if key else ""
        for name in value:
            if name not in (*known, kind.tag_field):
                return sentences(_("Unknown key {key}.").format(key=f"{prefix}{name!s:.80}"), suggestion(name, known))
        for field in kind.fields:
            if field.required and field.name not in value:
                return _("{key} is missing.").format(key=prefix + field.name)
    message = _("{key} must be {wanted}, not {given}.").format(key=key, wanted=_wanted(kind), given=_shown(value))
    choices = list(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else []
    return sentences(message, suggestion(value, choices))


def _narrowed(kind: inspect.Type, value: object) -> inspect.Type:
    """The member of a union that the value was meant to be."""
    if not isinstance(kind, inspect.UnionType):
        return kind
    members = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
    if isinstance(members[0], inspect.StructType) and isinstance(value, dict):
        return next((member for member in members if getattr(member, "tag", None) == value.get("kind")), kind)
    return members[-1] if isinstance(value, list | tuple) else members[0]


def _wanted(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType() if kind.ge is not None:
            return _("a whole number from {low:,} to {high:,}").format(low=kind.ge, high=kind.le)
        case inspect.FloatType() if kind.gt is not None:
            return _("a number above {low:g}, up to {high:g}").format(low=kind.gt, high=kind.le)
        case inspect.FloatType() if kind.lt is not None:
            return _("a number from {low:g} to below {high:g}").format(low=kind.ge, high=kind.lt)
        case inspect.FloatType():
            return _("a number from {low:g} to {high:g}").format(low=kind.ge, high=kind.le)
        case inspect.LiteralType():
            return _("one of {choices}").format(choices=", ".join(map(_shown, kind.values)))
        case inspect.BoolType():
            return _("true or false")
        case inspect.StrType():
            return (
                _("text of at most {count} characters").format(count=kind.max_length) if kind.max_length else _("text")
            )
        case inspect.TupleType():
            return _("a list of {count} numbers").format(count=len(kind.item_types))
        case inspect.VarTupleType() if kind.max_length:
            return _("a list of {low} to {high:,} entries").format(low=kind.min_length or 0, high=kind.max_length)
        case inspect.VarTupleType():
            return _("a list")
    return _("a table")


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return _("a list of {count:,}").format(count=len(value))
    if isinstance(value, dict):
        return _("a table")
    if isinstance(value, int) and value.bit_length() > 200:
        return _("a number this large")
    return f'"{value:.60}"' if isinstance(value, str) else f"{value!s:.60}".lower()


def suggestion(given: object, known: list[str]) -> str:
    close = difflib.get_close_matches(given, known, 1) if isinstance(given, str) else []
    return _('Did you mean "{name}"?').format(name=close[0]) if close else ""
