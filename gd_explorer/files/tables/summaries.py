"""Rows that sum up other rows, and would bend the fit if they were taken for points."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gd_explorer.files.tables.columns import Column
from gd_explorer.files.tables.forms import MISSING, NUMBER, SUMMARY, form_of

_MOST = 1_000  # with more such labels in a column, they are a category
_FOOTER = 12  # rows
# In a footer these need no proof, since the rows above may be an excerpt.
_PLAIN = ("total", "totals", "grand total", "sum", "mean", "median", "summe", "gesamt", "合计", "总计")
_STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "std": lambda values: np.std(values, ddof=1),
    "count": len,
}


def summary_rows(columns: list[Column], used: np.ndarray, cells_of: Callable[[int], list[str]]) -> list[int]:
    """A label is not enough, since Total is a company, Max a person and Average a rating: the numbers must agree."""
    numeric = [column.values for column in columns if column.kind == NUMBER]
    counts = np.zeros(len(used), np.int16)
    for values in numeric:
        counts += used & ~np.isnan(values)
    labels = _labels(columns, counts > 0, cells_of)
    points = counts > 0
    points[list(labels)] = False
    full = np.flatnonzero(points & (counts >= min(2, len(numeric))))  # a note below may hold one number
    if not len(full):
        return []
    last = int(full[-1])
    points[last + 1 :] = False
    footer = [row for row in labels if row > last][:_FOOTER]
    found: list[int] = []
    for above, row in pairwise([-1, *labels]):
        statistic = form_of(labels[row]).note
        at_edge = row in footer or row == 0
        if not (at_edge or statistic == "sum" or row - 1 in labels or row + 1 in labels):
            continue  # amid the rows, a lone Max may just tie with the best
        spans = [slice(above + 1, row), slice(None)] if at_edge else [slice(above + 1, row)]
        agreed = max(_agreement(numeric, points, row, span, statistic, 0.005) for span in spans)
        enough = 0 if statistic == "sum" else 0.5 if statistic == "mean" and at_edge else 0.99
        vouched = row in footer and (labels[row] in _PLAIN or (above in footer and above in found))
        if agreed > enough or vouched:
            found.append(row)
    if not footer and len(full) > 4:
        points[last] = False
        gap = any(column.kinds[last] <= MISSING < column.kinds[full[-2]] for column in columns)
        if (gap or len(numeric) > 1) and _agreement(numeric, points, last, slice(None), "sum", 1e-9) == 1:
            found.append(last)
    return found


def _labels(columns: list[Column], numbered: np.ndarray, cells_of: Callable[[int], list[str]]) -> dict[int, str]:
    """By row, in order. Only subtotals come more than once; any other repeated label is a category."""
    labels: dict[int, str] = {}
    for index, column in enumerate(columns):
        rows = np.flatnonzero((column.kinds == SUMMARY) & numbered)
        if len(rows) + len(labels) <= _MOST:
            found = {row: cells_of(row)[index].lower().strip("*: ") for row in rows.tolist()}
            uses = Counter(found.values())
            for row, label in found.items():
                if (statistic := form_of(label).note) == "sum" or (statistic in _STATISTICS and uses[label] == 1):
                    labels.setdefault(row, label)
    return dict(sorted(labels.items()))


def _agreement(
    numeric: list[np.ndarray], points: np.ndarray, row: int, span: slice, statistic: str, tolerance: float
) -> float:
    """The share of the row's numbers that are this statistic of the points in `span`, rounded or not."""
    agrees = []
    for values in numeric:
        others = values[span][points[span]]
        others = others[~np.isnan(others)]
        if not np.isnan(values[row]) and len(others) > 1 and (statistic == "sum" or others.min() < others.max()):
            with np.errstate(all="ignore"):
                expected, given = float(_STATISTICS[statistic](others)), float(values[row])
            rounded = statistic != "sum" and given in (round(expected, 1), round(expected, 2))
            agrees.append(given != 0 and (rounded or abs(given - expected) <= tolerance * abs(given)))
    return sum(agrees) / len(agrees) if agrees else 0
