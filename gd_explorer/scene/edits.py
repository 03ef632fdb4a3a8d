"""Changing a scene by key, such as "data.n" or "run.start.b", so that the result is valid again.

"run" is the chosen run, and "every_run" is each of them.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.scene.panels import framing_keys
from gd_explorer.scene.schema import Landscape, Model, Run, Scene, Start
from gd_explorer.scene.validation import OPTIONAL_RUN_KEYS, check, convert, feature_count, plain, weight_count

Changes = dict[str, Any]  # new values, by key


def read(scene: Scene, key: str) -> Any:
    return reduce(getattr, key.split("."), scene)


def edit(scene: Scene, changes: Mapping[str, Any]) -> Scene:
    """The scene with the changes made, and with whatever they outdate brought into line. Raises InputError."""
    edited = reduce(_put, changes.items(), scene)
    touched = {name: plain(getattr(edited, name)) for name in scene.__struct_fields__ if _differs(scene, edited, name)}
    typed = convert(touched, Scene)
    edited = replace(edited, **{name: getattr(typed, name) for name in touched})
    return check(_reconciled(scene, edited, set(changes)))


def with_layer(scene: Scene, layer: str, shown: bool) -> Scene:
    others = tuple(name for name in scene.view.layers if name != layer)
    return edit(scene, {"view.layers": (*others, layer) if shown else others})


def _differs(old: Scene, new: Scene, name: str) -> bool:
    return getattr(old, name) is not getattr(new, name)


def _put(scene: Scene, change: tuple[str, Any]) -> Scene:
    key, value = change
    head, *rest = key.split(".")
    if head not in ("run", "every_run"):
        return _replaced(scene, [head, *rest], value)
    runs = tuple(
        _replaced(run, rest, value) if head == "every_run" or index == scene.view.run else run
        for index, run in enumerate(scene.runs)
    )
    return replace(scene, runs=runs)


def _replaced(struct: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    if path[0] not in getattr(struct, "__struct_fields__", ()):
        raise InputError(_("This scene has no key {key} to change.").format(key=path[0]))
    return replace(struct, **{path[0]: _replaced(getattr(struct, path[0]), path[1:], value)})


def _reconciled(old: Scene, new: Scene, asked: set[str]) -> Scene:
    """Drop what no longer applies. What was asked for outright stays, for `check` to judge."""
    model, view, runs = new.model, new.view, new.runs
    if isinstance(new.data, Landscape) and not isinstance(old.data, Landscape):
        model = Model()
        runs = tuple(replace(run, scaling="none", batch_size=0, intercept_rate_factor=1.0) for run in runs)
    elif feature_count(new.data) > 1 and "model.degree" not in asked:
        model = replace(model, degree=1)
    new = replace(new, model=model)
    resized = weight_count(new) != weight_count(old)
    if "runs" not in asked:
        runs = tuple(_pruned(run, asked, weight_count(new) if resized else None) for run in runs)
    if resized or model.fixed_b != old.model.fixed_b:
        view = view if "view.parameters" in asked else replace(view, parameters=(0, 1))
    if view.run >= len(runs) and "view.run" not in asked:
        view = replace(view, run=max(len(runs) - 1, 0))
    new = replace(new, runs=runs, view=view)
    if view.zooms and "view.zooms" not in asked and view.run < len(runs):
        kept = tuple(zoom for zoom in view.zooms if framed_on(old, zoom.panel) == framed_on(new, zoom.panel))
        new = replace(new, view=replace(view, zooms=kept))
    return new


def _pruned(run: Run, asked: set[str], weights: int | None) -> Run:
    named = {key.partition(".")[2] for key in asked}
    run = replace(run, **{key: None for key in OPTIONAL_RUN_KEYS if key not in run.settings and key not in named})
    if weights is not None and run.start.w and not named & {"start", "start.w"}:
        run = replace(run, start=Start((*run.start.w, *[0.0] * weights)[:weights], run.start.b))
    return run


def framed_on(scene: Scene, panel: str) -> list[object]:
    """The values that a panel is framed on."""
    return [read(scene, key) for key in framing_keys(panel)]
