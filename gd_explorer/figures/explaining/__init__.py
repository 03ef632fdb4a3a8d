"""Figures that explain why descent goes as it does."""

from gd_explorer.figures.explaining.momentum_map import MomentumMap
from gd_explorer.figures.explaining.profile import LossCurve
from gd_explorer.figures.explaining.rates import Rates
from gd_explorer.figures.explaining.slices import Slices
from gd_explorer.figures.explaining.step import Step
from gd_explorer.figures.explaining.surface import LossSurface
from gd_explorer.figures.explaining.sweep import RateSweep
from gd_explorer.figures.explaining.taylor import Taylor
from gd_explorer.figures.figure import Figure

FIGURES: tuple[tuple[str, type[Figure]], ...] = (
    ("step", Step),
    ("contour", LossCurve),
    ("slices", Slices),
    ("taylor", Taylor),
    ("rates", Rates),
    ("sweep", RateSweep),
    ("momentum-map", MomentumMap),
    ("surface", LossSurface),
)
