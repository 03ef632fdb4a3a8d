"""A panel's heading and axis names, with the user's own in place of the figure's."""

from dataclasses import replace
from typing import get_args

from msgspec import structs

from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.text import printable
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.panels import TitlePart
from gd_explorer.scene.schema import Scene
from gd_explorer.scene.units import part_suits, suits, units_of
from gd_explorer.scene.view import Titles

_PARTS: tuple[TitlePart, ...] = get_args(TitlePart)


def own_title(scene: Scene, panel: str, part: TitlePart) -> str | None:
    """The user's text for it, if there is one that was written for the quantity that it names now."""
    for titles in reversed(scene.view.titles):
        text: str | None = getattr(titles, part)
        if titles.panel == panel and text is not None and part_suits(titles, part, scene):
            return printable(text)
    return None


def titles_set_aside(scene: Scene, panel: str) -> dict[TitlePart, str]:
    """The user's latest text for each part that has the figure's own just now, as it names another quantity."""
    texts = {}
    for titles in scene.view.titles:
        for part in _PARTS:
            text: str | None = getattr(titles, part)
            if titles.panel == panel and text and own_title(scene, panel, part) is None:
                texts[part] = printable(text)
    return texts


def heading_of(figure: Figure) -> str:
    own = own_title(figure.scene, figure.panel, "heading")
    return figure.heading() if own is None else own


def named_axes(figure: Figure, axes: Axes | None) -> Axes | None:
    if axes is None or not figure.view.titles:
        return axes
    if (x := own_title(figure.scene, figure.panel, "x")) is not None:
        axes = replace(axes, x=replace(axes.x, label=x))
    if (y := own_title(figure.scene, figure.panel, "y")) is not None:
        axes = replace(axes, y=replace(axes.y, label=y))
    return axes


def retitled(scene: Scene, panel: str, part: TitlePart, text: str | None) -> Changes:
    """The changes that give a part this text, or with None the figure's own again."""
    entries = []
    for titles in scene.view.titles:
        is_replaced = titles.panel == panel and part_suits(titles, part, scene)
        entries.append(structs.replace(titles, **{part: None}) if is_replaced else titles)
    own = next((each for each in entries if each.panel == panel and suits(each, scene)), None)
    if own is None:
        own = Titles(panel, made_for=units_of(scene, panel))
        entries.append(own)
    entries[entries.index(own)] = structs.replace(own, **{part: text})
    return {"view.titles": tuple(each for each in entries if any(getattr(each, name) is not None for name in _PARTS))}
