"""The figures that can fill each panel. A figure joins by naming its record in `panel`."""

import pkgutil
from functools import cache
from importlib import import_module

from gd_explorer.engine.solution import Solution
from gd_explorer.figures import descent, main, model
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.main.loss import LossByStep
from gd_explorer.scene.panels import PANELS


@cache
def figure_classes() -> dict[str, list[type[Figure]]]:
    """The figures, by the name of their panel. Of one panel's figures, at most one applies to any solution."""
    found: dict[str, list[type[Figure]]] = {name: [] for name in PANELS}
    for room in (main, descent, model):
        for entry in pkgutil.walk_packages(room.__path__, f"{room.__name__}."):
            for member in vars(import_module(entry.name)).values():
                defined_here = isinstance(member, type) and member.__module__ == entry.name
                if defined_here and issubclass(member, Figure) and "panel" in vars(member):
                    found[member.panel].append(member)
    return found


def figure_for(panel: str, solution: Solution) -> type[Figure] | None:
    """The figure that fills a panel, or None when the panel makes no sense for this solution."""
    for figure in figure_classes().get(panel, ()):
        if figure.applies(solution):
            return figure
    return None


def figures_of(solution: Solution) -> dict[str, Figure]:
    """The view's panels that apply. The others wait in the scene until they do again."""
    panels = ("morph",) if solution.morphs else solution.scene.view.panels  # no other can follow its timeline
    kinds = {panel: figure_for(panel, solution) for panel in panels}
    return {panel: kind(solution) for panel, kind in kinds.items() if kind} or {"loss": LossByStep(solution)}
