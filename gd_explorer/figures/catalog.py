"""Every panel, and the figures that can fill it. The first figure that applies to a solution is used."""

from gd_explorer.core.solution import Solution
from gd_explorer.figures import explaining, modelling
from gd_explorer.figures.contour import Contour, RawContour
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.fit import Fit
from gd_explorer.figures.loss import Loss
from gd_explorer.figures.results import Results

_ROWS: tuple[tuple[str, type[Figure]], ...] = (
    ("fit", Fit),
    ("contour", Contour),
    ("loss", Loss),
    ("results", Results),
    ("raw-contour", RawContour),
    *explaining.FIGURES,
    *modelling.FIGURES,
)


def figure_for(panel: str, solution: Solution) -> type[Figure] | None:
    """None when the panel makes no sense for this solution."""
    return next((figure for name, figure in _ROWS if name == panel and figure.applies(solution)), None)


def title_of(panel: str) -> str:
    """Untranslated, for menus."""
    return next((figure.title for name, figure in _ROWS if name == panel), panel)


def figures_of(solution: Solution) -> dict[str, Figure]:
    """The view's panels that apply. The others wait in the scene until they do again."""
    kinds = {panel: figure_for(panel, solution) for panel in solution.scene.view.panels}
    return {panel: kind(solution) for panel, kind in kinds.items() if kind} or {"loss": Loss(solution)}
