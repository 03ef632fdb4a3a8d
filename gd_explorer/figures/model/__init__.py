"""Figures about the model: overfitting, penalties, bias and variance."""
