"""Rows that sum up other rows, and would bend the fit if they were taken for points."""

from collections.abc import Callable

import numpy as np

from gd_explorer.files.tables.columns import Column
from gd_explorer.files.tables.forms import EMPTY, MISSING, NUMBER, SUMMARY, form_of

_MOST = 200  # with more such labels, they are a category
_STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "std": lambda values: np.std(values, ddof=1),
    "count": len,
}


def summary_rows(columns: list[Column], rows_used: np.ndarray, cells_of: Callable[[int], list[str]]) -> list[int]:
    """A label is not enough, since Total is a company, Max a person and Average a rating: the numbers must agree."""
    numeric = [column.values for column in columns if column.kind == NUMBER]
    if not numeric:
        return []
    has_number = rows_used & np.logical_or.reduce([~np.isnan(values) for values in numeric])
    labels: dict[int, str] = {}
    for index, column in enumerate(columns):
        if len(rows := np.flatnonzero((column.kinds == SUMMARY) & has_number).tolist()) <= _MOST:
            labels |= {row: cells_of(row)[index] for row in rows if row not in labels}
    points = has_number.copy()
    points[list(labels)] = False
    last = int(np.flatnonzero(points)[-1]) if points.any() else len(points)
    found, start = [], 0
    for row, label in sorted(labels.items()):
        statistic = form_of(label).note
        spans = [slice(start, row), *([slice(None)] if row > last or row == 0 else [])]
        agreed = max(_agreement(numeric, points, row, span, statistic, 0.005) for span in spans)
        if agreed == 1 or (agreed > 0 and statistic in ("sum", "mean")):
            found.append(row)
            start = row + 1
    footer = [row for row in labels if row > last]
    plain_total = any(_is_plain_total(labels[row], labels) for row in footer)
    if plain_total or set(footer) & set(found):  # one true summary vouches for those next to it
        found += footer
    elif last < len(points) and points.sum() > 4:
        points[last] = False
        gap = any(column.kinds[last] <= MISSING and column.kinds[last - 1] != EMPTY for column in columns)
        if (gap or len(numeric) > 1) and _agreement(numeric, points, last, slice(None), "sum", 1e-9) == 1:
            found.append(last)
    return found


def _is_plain_total(label: str, labels: dict[int, str]) -> bool:
    """A last row called Total is one even when the rows above are an excerpt."""
    words = label.lower().strip("*: ")
    return words in ("total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计") and (
        list(labels.values()).count(label) == 1
    )


def _agreement(
    numeric: list[np.ndarray], points: np.ndarray, row: int, span: slice, statistic: str, tolerance: float
) -> float:
    """The share of the row's numbers that are this statistic of the points in `span`."""
    agrees = []
    for values in numeric:
        others = values[span][points[span]]
        others = others[~np.isnan(others)]
        if not np.isnan(values[row]) and len(others) > 1 and others.min() < others.max():
            with np.errstate(all="ignore"):
                expected = _STATISTICS[statistic](others)
                agrees.append(expected != 0 and abs(values[row] - expected) <= tolerance * abs(expected))
    return sum(agrees) / len(agrees) if agrees else 0
