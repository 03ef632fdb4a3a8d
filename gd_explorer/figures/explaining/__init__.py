"""Figures that explain why descent goes as it does."""

from gd_explorer.figures.figure import Figure

FIGURES: tuple[tuple[str, type[Figure]], ...] = ()
