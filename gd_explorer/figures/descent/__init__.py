"""Figures that explain why descent goes as it does."""
