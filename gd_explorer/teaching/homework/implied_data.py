"""The data on which a history would be a right descent of the squared error.

Each move is then rate · (mean(u · y) − mean(u uᵀ) θ) with u = (x, 1), so the moves tell the means of x, y and x · y.
"""

from itertools import combinations_with_replacement

import numpy as np

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.teaching.homework.history import History, Steps
from gd_explorer.teaching.homework.search import right_program_of

_MOST_MOVES = 300
_MOST_PARAMETERS = 5


def on_other_data(solution: Solution, history: History, steps: Steps) -> list[str]:
    """How that data differs from the run's. Empty if there is no such data, or the digits do not tell."""
    regression = solution.regression
    program = right_program_of(solution)
    history = history.head(_MOST_MOVES + 1)
    size = history.values.shape[1]
    if not (regression and program.is_plain and program.is_squared_error and regression.has_intercept):
        return []
    if program.model.degree != 1 or program.model.penalties or size > _MOST_PARAMETERS:
        return []
    if len(history) < 3 * size or (np.diff(steps[: len(history)]) != 1).any():
        return []

    # One equation for each move of each parameter, in the entries of a symmetric matrix and then of a vector
    before = history.values[:-1]
    pairs = list(combinations_with_replacement(range(size), 2))
    design = np.zeros((len(before), size, len(pairs) + size))
    for column, (first, second) in enumerate(pairs):
        design[:, first, column] = -before[:, second]
        design[:, second, column] = -before[:, first]
    design[:, :, len(pairs) :] = np.eye(size)
    room = (history.blur[1:] + history.blur[:-1]).max(axis=1)[:, None]
    equations = (design / room[:, :, None]).reshape(-1, design.shape[2])
    made = (np.diff(history.values, axis=0) / room).ravel()
    if not np.isfinite(equations).all() or np.linalg.matrix_rank(equations) < equations.shape[1]:
        return []
    inverse = np.linalg.pinv(equations)
    fitted = inverse @ made
    doubts = 3 * np.linalg.norm(inverse, axis=1)
    last = len(pairs) - 1  # the mean of 1 · 1, which leaves the rate
    if np.abs(equations @ fitted - made).max() > 2 or fitted[last] < 30 * doubts[last]:
        return []

    means = fitted / fitted[last]
    doubts = (doubts + np.abs(means) * doubts[last]) / fitted[last]
    of_x = [pairs.index((index, size - 1)) for index in range(size - 1)]
    of_squares = [pairs.index((index, index)) for index in range(size - 1)]
    if (means[of_squares] < means[of_x] ** 2).any():  # no data has a negative variance
        return []
    dataset = regression.dataset
    inputs = np.column_stack([dataset.x, np.ones(regression.rows)])
    products = inputs.T @ inputs
    ours = np.append([products[pair] for pair in pairs], dataset.y @ inputs) / regression.rows
    differs = np.abs(means - ours) > 3 * doubts + 1e-3 * np.abs(ours)
    off_diagonal = [index for index in range(len(ours)) if index not in (*of_squares, last)]
    scaled = ours[off_diagonal] * (means[-1] / ours[-1] if ours[-1] else 1)
    if (np.abs(means[off_diagonal] - scaled) <= 3 * doubts[off_diagonal] + 1e-3 * np.abs(scaled)).all():
        return []  # a penalty does that on the same data
    text = _("Your moves are right for data in which {name} averages about {yours}. Here it averages {ours}.")
    lines = []
    for name, index in zip([*dataset.x_names, dataset.y_name], [*of_x, -1], strict=True):
        if differs[index]:
            yours = round(float(means[index]), -int(np.floor(np.log10(doubts[index]))))
            lines.append(text.format(name=name, yours=number(yours, 4), ours=number(ours[index], 4)))
    if lines:
        return [*lines[:3], _("Look at which columns and rows you load, and at their units.")]
    if differs.any() and not differs[: len(pairs)].any():
        return [
            _("Your x and y average as here, but are paired otherwise. Look for one that is sorted or shuffled alone.")
        ]
    return []
