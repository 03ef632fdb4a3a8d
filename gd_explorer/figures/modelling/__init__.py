"""Figures about the model: several features, overfitting, penalties, bias and variance."""

from gd_explorer.figures.figure import Figure
from gd_explorer.figures.modelling.decomposition import StackByDegree, StackByPenalty
from gd_explorer.figures.modelling.ensemble import Dartboard, Ghosts
from gd_explorer.figures.modelling.errors import ErrorsByDegree, ErrorsByPenalty, ErrorsByStep
from gd_explorer.figures.modelling.features import PlaneFit, PredictedAgainstActual
from gd_explorer.figures.modelling.weights import WeightPaths, Weights

FIGURES: tuple[tuple[str, type[Figure]], ...] = (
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
