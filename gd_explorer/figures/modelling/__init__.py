"""Figures about the model: several features, overfitting, penalties, bias and variance."""

from gd_explorer.figures.figure import Figure

FIGURES: tuple[tuple[str, type[Figure]], ...] = ()
