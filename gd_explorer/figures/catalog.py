"""Every panel, and the figures that can fill it. The first figure that applies to a solution is used."""

from gd_explorer.engine.solution import Solution
from gd_explorer.figures.descent.momentum_map import MomentumMap
from gd_explorer.figures.descent.rates import Rates
from gd_explorer.figures.descent.slices import Slices
from gd_explorer.figures.descent.surface import LossSurface
from gd_explorer.figures.descent.sweep import RateSweep
from gd_explorer.figures.descent.taylor import Taylor
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.main.contour import Contour, RawContour
from gd_explorer.figures.main.features import PlaneFit, PredictedAgainstActual
from gd_explorer.figures.main.fit import Fit
from gd_explorer.figures.main.loss import Loss
from gd_explorer.figures.main.profile import LossCurve
from gd_explorer.figures.main.results import Results
from gd_explorer.figures.main.step import Step
from gd_explorer.figures.model.decomposition import StackByDegree, StackByPenalty
from gd_explorer.figures.model.ensemble import Dartboard, Ghosts
from gd_explorer.figures.model.errors import ErrorsByDegree, ErrorsByPenalty, ErrorsByStep
from gd_explorer.figures.model.weights import WeightPaths, Weights

FIGURES: tuple[tuple[str, type[Figure]], ...] = (
    ("fit", Fit),
    ("contour", Contour),
    ("loss", Loss),
    ("results", Results),
    ("raw-contour", RawContour),
    ("step", Step),
    ("contour", LossCurve),
    ("slices", Slices),
    ("taylor", Taylor),
    ("rates", Rates),
    ("sweep", RateSweep),
    ("momentum-map", MomentumMap),
    ("surface", LossSurface),
    ("fit", PlaneFit),
    ("fit", PredictedAgainstActual),
    ("weights", Weights),
    ("errors", ErrorsByStep),
    ("by-degree", ErrorsByDegree),
    ("by-lambda", ErrorsByPenalty),
    ("weight-paths", WeightPaths),
    ("ghosts", Ghosts),
    ("dartboard", Dartboard),
    ("bias-variance", StackByDegree),
    ("bias-variance-lambda", StackByPenalty),
)


def figure_for(panel: str, solution: Solution) -> type[Figure] | None:
    """None when the panel makes no sense for this solution."""
    return next((figure for name, figure in FIGURES if name == panel and figure.applies(solution)), None)


def title_of(panel: str) -> str:
    """Untranslated, for menus."""
    return next((figure.title for name, figure in FIGURES if name == panel), panel)


def figures_of(solution: Solution) -> dict[str, Figure]:
    """The view's panels that apply. The others wait in the scene until they do again."""
    kinds = {panel: figure_for(panel, solution) for panel in solution.scene.view.panels}
    return {panel: kind(solution) for panel, kind in kinds.items() if kind} or {"loss": Loss(solution)}
