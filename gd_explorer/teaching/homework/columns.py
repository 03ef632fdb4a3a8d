"""Which columns of a history are its parameters, by their names if they have any."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.teaching.homework.history import History, history_of

STEP_WORDS = "steps?|iterations?|iters?|itr|it|epochs?|步数|步|迭代次数|迭代|轮"
STEP = re.compile(STEP_WORDS + "|t|i")
INTERCEPT = re.compile(r"b|c|bias|intercept|截距|偏置")
WEIGHT = re.compile(r"(w|theta|θ|beta|weight|[abt])\d+|w|m|k|a|weights?|slope|coef|斜率|权重")
_ZEROTH = re.compile(r"(w|theta|θ|beta|[abt])0")
_OTHER = re.compile(r".*(loss|cost|mse|error|grad|rate|time|损失).*|j|l|lr|d[wb]|dj.*")
_JUDGED_ROWS = 50


def plain_name(name: str) -> str:
    """A column's or a variable's name without its trimmings: w for w_final, and theta0 for Theta[0]."""
    lower = unicodedata.normalize("NFKC", name).lower()
    return re.sub(r"final|current|curr|history|hist|\w+\.(?=weight|bias)|[\W_]", "", lower)


def parameter_names(names: Sequence[str], objective: Objective) -> tuple[list[str], list[str]]:
    """Those of these plain names that stand for weights, in order, and the one for the intercept if there is one."""
    intercepts = [name for name in names if INTERCEPT.fullmatch(name)]
    if not intercepts and objective.has_intercept:
        intercepts = [name for name in names if _ZEROTH.fullmatch(name)]
    own = [plain_name(name) for name in objective.parameter_names()]
    if objective.formula and set(own) <= set(names):
        return own, []
    weights = sorted(name for name in names if WEIGHT.fullmatch(name) and name not in intercepts)
    return sorted(weights, key=len), intercepts[:1] if objective.has_intercept else []


def history_in(table: Array, header: Sequence[str], objective: Objective) -> History:
    """The history in a table that may also have a step and a loss. `header` is empty if it has none."""
    names = [plain_name(name) for name in header] or [""] * table.shape[1]
    steps = [index for index, name in enumerate(names) if STEP.fullmatch(name)]
    steps.sort(key=lambda index: not _counts_up(table[:, index]))
    counts = table[:, steps[0]] if steps else None
    weights, intercept = parameter_names(names, objective)
    if len(weights) == objective.weights and len(intercept) == objective.has_intercept:
        return history_of(table[:, [names.index(name) for name in weights + intercept]], True, counts)
    left = [index for index, name in enumerate(names) if index not in steps and not _OTHER.fullmatch(name)]
    wanted = objective.parameters
    if len(left) > wanted and _counts_up(table[:, left[0]]):
        first = table[:, left.pop(0)]
        counts = first if counts is None else counts
    if len(left) == wanted + 1:
        left = _without_loss(table[:_JUDGED_ROWS], left, objective)
    if len(left) != wanted:
        message = _(
            "This run has {symbols}, and the history has {count} columns. Choose the same x, or name the columns."
        )
        raise InputError(message.format(symbols=", ".join(objective.symbols()), count=len(left)))
    return history_of(table if wanted == table.shape[1] else table[:, left], False, counts)


def _counts_up(column: Array) -> bool:
    return bool(len(column) > 1 and (column == np.round(column)).all() and (np.diff(column) > 0).all())


def _without_loss(table: Array, columns: list[int], objective: Objective) -> list[int]:
    """The columns without the first or the last, if that one goes as the loss at the others does."""
    surface = objective.surface("none")
    for loss, others in ((columns[-1], columns[:-1]), (columns[0], columns[1:])):
        for points in (table[:, others], np.roll(table[:, others], -1, axis=1)):
            with np.errstate(all="ignore"):
                ours = surface.loss(points)
                for ratios in (table[:, loss] / ours, table[1:, loss] / ours[:-1]):  # after the update, or before
                    ratios = ratios[np.isfinite(ratios)]
                    if len(ratios) > 1 and np.ptp(ratios) < 0.02 * ratios.mean():
                        return others
    return columns


def history_from(given: Any, objective: Objective) -> History:
    """The history in an array, a DataFrame, a dict of columns, or a list of dicts, arrays, tensors or pairs."""
    try:
        if isinstance(given, list | tuple) and given and isinstance(given[0], dict):
            given = {key: [row[key] for row in given] for key in given[0]}
        if hasattr(given, "keys"):
            columns = [(str(key), _rows(given[key])) for key in given.keys()]  # noqa: SIM118 (a DataFrame is no mapping)
            header = [name for key, rows in columns for name in _numbered(key, rows.shape[1])]
            table = np.column_stack([rows for _key, rows in columns])
        else:
            header = []
            table = _rows(given)
    except (TypeError, ValueError, LookupError):
        raise InputError(_("A path must be rows of numbers, all of the same length."), key="run.path") from None
    if table.shape[1] == 1 < objective.parameters == len(table):  # one point
        table = table.T
    return history_in(table, header if len(header) == table.shape[1] else [], objective)


def _numbered(name: str, width: int) -> list[str]:
    """A name for each of a vector's numbers. They count from 1, so that none is taken for the intercept."""
    return [name] if width == 1 else [f"{name}{index + 1}" for index in range(width)]


def _rows(given: Any) -> Array:
    try:
        rows = np.asarray(given, float)
    except (TypeError, ValueError, RuntimeError):  # w and b of unlike shapes, or tensors that track gradients
        rows = np.array([_flat(row) for row in given])
    return rows.reshape(len(rows), -1)


def _flat(item: Any) -> list[float]:
    item = item.tolist() if hasattr(item, "tolist") else item
    if isinstance(item, list | tuple):
        return [value for part in item for value in _flat(part)]
    return [float(item)]
