"""Changing a scene by key, such as "data.n" or "run.start.b", so that the result is valid again.

"run" is the chosen run, and "every_run" is each of them.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.rules.losses import LOSS_SETTINGS, LOSSES
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.mismatches import mixes_thresholds
from gd_explorer.scene.panels import framing_keys
from gd_explorer.scene.schema import Classes, Generated, Landscape, Model, Run, Scene, Start
from gd_explorer.scene.stretches import all_stretches, with_fitting_changes
from gd_explorer.scene.units import tied_to_old_units
from gd_explorer.scene.validation import (
    OPTIONAL_RUN_KEYS,
    PATH_KEYS,
    check,
    feature_count,
    parameter_count,
    weight_count,
)
from gd_explorer.scene.view import View

Changes = dict[str, Any]  # new values, by key


def read(scene: Scene, key: str) -> Any:
    return reduce(getattr, key.split("."), scene)


def edit(scene: Scene, changes: Mapping[str, Any]) -> Scene:
    """The scene with the changes made, and with whatever they outdate brought into line. Raises InputError."""
    edited = reduce(_put, changes.items(), scene)
    # Only the sections that changed are checked again: the data may hold a million points.
    touched = [name for name in scene.__struct_fields__ if getattr(edited, name) is not getattr(scene, name)]
    typed = convert({name: plain(getattr(edited, name), keep_paths=True) for name in touched}, Scene)
    edited = replace(edited, **{name: getattr(typed, name) for name in touched})
    return check(_reconciled(scene, edited, set(changes)))


def with_layer(scene: Scene, layer: str, shown: bool) -> Scene:
    others = tuple(name for name in scene.view.layers if name != layer)
    return edit(scene, {"view.layers": (*others, layer) if shown else others})


def _put(scene: Scene, change: tuple[str, Any]) -> Scene:
    key, value = change
    head, *rest = key.split(".")
    if head not in ("run", "every_run"):
        edited: Scene = _replaced(scene, [head, *rest], value)
        return edited
    runs = list(scene.runs)
    for index, run in enumerate(runs):
        takes_it = run.path is None or not rest or rest[0] in PATH_KEYS
        is_meant = takes_it if head == "every_run" else index == scene.view.run
        if is_meant:
            runs[index] = _replaced(run, rest, value)
    return replace(scene, runs=tuple(runs))


def _replaced(struct: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    if path[0] not in getattr(struct, "__struct_fields__", ()):
        raise InputError(_("This scene has no key {key} to change.").format(key=path[0]), key=path[0])
    return replace(struct, **{path[0]: _replaced(getattr(struct, path[0]), path[1:], value)})


def _reconciled(old: Scene, new: Scene, asked: set[str]) -> Scene:
    """Drop what no longer applies. What was asked for outright stays, for `check` to judge."""
    if isinstance(new.data, Landscape) and len(asked & {"data.name", "data.formula"}) == 1:  # one replaces the other
        new = replace(
            new, data=Landscape(new.data.name) if "data.name" in asked else Landscape(formula=new.data.formula)
        )
    if isinstance(new.data, Landscape) and not isinstance(old.data, Landscape):
        runs = tuple(map(_without_rows, new.runs))
        new = replace(new, model=Model(), runs=runs)
    new = _with_data_and_loss_matched(old, new, asked)
    new = replace(new, model=_fitting_model(old, new, asked))
    if "runs" not in asked:
        new = replace(new, runs=tuple(_fitting_run(run, old, new, asked) for run in new.runs))
    _check_paths_fit(old, new)
    new = replace(new, view=_fitting_view(old, new, asked))
    if new.view.zooms and "view.zooms" not in asked and new.view.run < len(new.runs):
        kept = tuple(zoom for zoom in new.view.zooms if _framing(old, zoom.panel) == _framing(new, zoom.panel))
        new = replace(new, view=replace(new.view, zooms=kept))
    if new.view.run < len(new.runs):
        new = replace(new, view=tied_to_old_units(new.view, old, new, asked))
    return new


def _with_data_and_loss_matched(old: Scene, new: Scene, asked: set[str]) -> Scene:
    """Generated points follow a new loss into classes, and the loss follows new generated points in and out of them."""
    data = new.data
    classifies = LOSSES[new.model.loss].classifies
    if type(data) is type(old.data):
        if isinstance(data, Generated) and classifies and "data" not in asked:
            features = min(feature_count(data), 2)
            return replace(new, data=Classes(features=features, n=max(data.n, 2), n_test=data.n_test, seed=data.seed))
    elif isinstance(data, Classes) and not asked & {"model", "model.loss"}:
        return replace(new, model=replace(new.model, loss="logistic"))
    elif isinstance(data, Generated) and classifies and not asked & {"model", "model.loss"}:
        return replace(new, model=replace(new.model, loss=Model().loss))
    return new


def _without_rows(run: Run) -> Run:
    later = tuple(replace(change, batch_size=None, intercept_rate_factor=None) for change in run.later)
    return replace(run, scaling="none", batch_size=0, intercept_rate_factor=1.0, later=later)


def _fitting_model(old: Scene, new: Scene, asked: set[str]) -> Model:
    model = new.model
    gains_features = feature_count(new.data) > feature_count(old.data)  # the same degree would mean far more weights
    if gains_features and not asked & {"model", "model.degree"}:
        model = replace(model, degree=1)
    unused = [key for key in LOSS_SETTINGS if key not in model.settings and f"model.{key}" not in asked]
    return replace(model, **dict.fromkeys(unused))


def _fitting_run(run: Run, old: Scene, new: Scene, asked: set[str]) -> Run:
    named = {key.partition(".")[2] for key in asked}
    used = run.settings
    unused = [key for key in OPTIONAL_RUN_KEYS if key not in used and key not in named]
    run = replace(run, **dict.fromkeys(unused))
    if run.later and "later" not in named:
        run = with_fitting_changes(run)
    weights = weight_count(new)
    is_mixing = any(mixes_thresholds(new.model, spec, weights) for _step, spec in all_stretches(run))
    if is_mixing and not named & {"scaling", "later"}:  # a branch must not alter the path before it
        run = replace(run, scaling="standardize")
    if weights != weight_count(old) and run.start.w and not named & {"start", "start.w"}:
        padded = run.start.w + (0.0,) * weights
        run = replace(run, start=Start(padded[:weights], run.start.b))
    return run


def _check_paths_fit(old: Scene, new: Scene) -> None:
    """A user's own points cannot follow a change in the number of parameters, and are not dropped unasked."""
    before = [run.path for run in old.runs if run.path is not None]
    if any(run.path in before for run in new.runs) and parameter_count(new) != parameter_count(old):
        message = _(
            "This changes the number of parameters from {old} to {new}, so your own path would no longer fit. "
            "Remove its run first, or begin a new scene."
        )
        raise InputError(message.format(old=parameter_count(old), new=parameter_count(new)), key="run.path")


def _fitting_view(old: Scene, new: Scene, asked: set[str]) -> View:
    view = new.view
    other_parameters = weight_count(new) != weight_count(old) or new.model.fixed_b != old.model.fixed_b
    if other_parameters and "view.parameters" not in asked:
        view = replace(view, parameters=(0, 1))
    if view.run >= len(new.runs) and "view.run" not in asked:
        view = replace(view, run=max(len(new.runs) - 1, 0))
    return view


def _framing(scene: Scene, panel: str) -> list[object]:
    """The values that a panel is framed on."""
    return [read(scene, key) for key in framing_keys(panel)]


def in_notation(scene: Scene, notation: str) -> Scene:
    """The same scene in other letters."""
    return edit(scene, {"view.notation": notation})
