"""Gradient descent as a textbook writes it, on the rows themselves. It shares no code with the engine."""

import numpy as np


def line_data(n=100, seed=666):
    random = np.random.RandomState(seed)
    x = 2 * random.random_sample(n)
    return x, 3 * x + 4 + random.normal(size=n)


def descend(x, y, rate, steps, w=0.0, b=0.0):
    """Rows of (w, b, mean squared error), from step 0."""
    path = []
    for _ in range(steps + 1):
        residuals = w * x + b - y
        path.append((w, b, np.mean(residuals**2)))
        w, b = w - rate * 2 * np.mean(residuals * x), b - rate * 2 * np.mean(residuals)
    return np.array(path)
