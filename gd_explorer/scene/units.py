"""What a panel's axes measure, so that a mark or a title is shown only on the axes that it was made for."""

import re
from functools import reduce
from typing import TypeVar

from msgspec.structs import replace

from gd_explorer.base.formatting import subscript
from gd_explorer.scene.panels import PANELS, TitlePart
from gd_explorer.scene.schema import Data, File, Landscape, Points, Scene
from gd_explorer.scene.validation import feature_count, weight_count
from gd_explorer.scene.view import Annotation, Titles, View

Tied = TypeVar("Tied", Annotation, Titles)

_DEFAULTS = Scene()
_LONGEST_SUBJECT = 300  # characters
_BEFORE_A_KEY = re.compile(r", (?=(?:model|run|view)\.\w+=)")


def units_of(scene: Scene, panel: str) -> str:
    """The data's columns, then the keys that are off their defaults: "price by area, run.scaling=standardize"."""
    keys = PANELS[panel].units
    if isinstance(scene.data, Landscape) and "view.above_best" in keys:  # a log axis measures from a negative minimum
        keys = (*keys, "view.log_loss")
    parts = [_subject(scene.data)[:_LONGEST_SUBJECT]]
    if "view.parameters" in keys and weight_count(scene) > 1:  # these decide how many parameters become two axes
        keys = (*keys, "view.others")
        if "penalty" in scene.view.layers:
            parts.append("penalty")
    for key in keys:
        value, default = (reduce(getattr, key.split("."), each) for each in (scene, _DEFAULTS))
        if value != default:
            parts.append(f"{key}={str(value).lower()}")
    return ", ".join(parts)


def _subject(data: Data) -> str:
    """The same for generated points as for the typed ones that they become when one is moved."""
    if isinstance(data, Landscape):
        return data.name if data.formula is None else f"formula of {' '.join(data.loss.letters)}"
    count = feature_count(data)
    x: tuple[object, ...] = ("x",) if count == 1 else tuple(f"x{subscript(index + 1)}" for index in range(count))
    y: object = "y"
    if isinstance(data, Points):
        x = data.x_names or x
        y = data.y_name
    elif isinstance(data, File):
        x = data.x
        y = data.y
    return f"{y} by {' '.join(map(str, x))}"


def suits(tied: Annotation | Titles, scene: Scene) -> bool:
    """Whether it was made for the axes that its panel has in this scene."""
    return not tied.made_for or tied.made_for == units_of(scene, tied.panel)


def part_suits(titles: Titles, part: TitlePart, scene: Scene) -> bool:
    """Whether what this part names is still the same quantity, though perhaps in other units."""
    keys = PANELS[titles.panel].quantities.get(part)
    if keys is None or not titles.made_for:
        return part == "heading" or suits(titles, scene)
    then = _by_key(titles.made_for)
    now = _by_key(units_of(scene, titles.panel))
    return all(then.get(key) == now.get(key) for key in keys)


def _by_key(units: str) -> dict[str, str]:
    """What `units_of` wrote, with the columns as "data.x" and "data.y"."""
    subject, *settings = _BEFORE_A_KEY.split(units)
    y, _by, x = subject.partition(" by ")
    values = {"data.x": x, "data.y": y}
    for setting in settings:
        key, _equals, value = setting.partition("=")
        values[key] = value
    return values


def tied_to_old_units(view: View, old: Scene, new: Scene, asked: set[str]) -> View:
    """The view, with `made_for` filled in for whatever an edit would otherwise carry over to other axes."""

    def tied(each: Tied) -> Tied:
        before = units_of(old, each.panel)
        if each.made_for or before == units_of(new, each.panel):
            return each
        return replace(each, made_for=before)

    if "view" in asked:
        return view
    if view.annotations and "view.annotations" not in asked:
        view = replace(view, annotations=tuple(map(tied, view.annotations)))
    if view.titles and "view.titles" not in asked:
        view = replace(view, titles=tuple(map(tied, view.titles)))
    return view
