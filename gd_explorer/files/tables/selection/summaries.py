"""Rows that sum up other rows, and would bend the fit if they were taken for points."""

import math
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.files.tables.values.cells import Mask
from gd_explorer.files.tables.values.columns import TableColumn
from gd_explorer.files.tables.values.forms import MISSING, NUMBER, SUMMARY, TEXT, form_of, label_of

_MOST = 1_000  # with more such labels in a column, they are a category
_FOOTER = 12  # rows
# At the top or in a footer these need no proof, since the other rows may be an excerpt.
_PLAIN = ("total", "totals", "grand total", "sum", "mean", "median", "summe", "gesamt", "合计", "总计")
_CERTAIN = re.compile(r"(?:\.\.|…)\W*total\W*|\W*(?:sub-?|grand )total\b.*")  # nobody's name, wherever it stands
_STATISTICS: dict[str, Callable[[Array], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "std": lambda values: float(np.std(values, ddof=1)),
    "count": len,
}


def summary_rows(columns: list[TableColumn], used: Mask, cells_of: Callable[[int], list[str]]) -> list[int]:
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
    points[full[-1] + 1 :] = False
    footer = [row for row in labels if row > full[-1]][:_FOOTER]
    uses = Counter(labels.values())
    bounds = [-1, *labels, len(used)]
    found: list[int] = []
    for above, row, below in zip(bounds, bounds[1:], bounds[2:], strict=False):
        statistic = form_of(labels[row]).note
        at_edge = row in footer or row == 0
        if not (at_edge or statistic == "sum" or row - 1 in labels or row + 1 in labels):
            continue  # amid the rows, a lone Max may just tie with the best
        spans = [slice(above + 1, row)]
        if statistic == "sum":
            spans.append(slice(row + 1, below))
        if at_edge or (statistic == "sum" and len(labels) <= _FOOTER):
            spans.append(slice(None))
        agreed = max(_agreement(numeric, points, row, span, statistic) for span in spans)
        enough = {"sum": 0, "mean": 0.5 if at_edge else 0.99}.get(statistic, 0.99)
        is_plain = label_of(labels[row]) in _PLAIN and (row in footer or (row == 0 and uses[labels[row]] == 1))
        follows_summary = row in footer and above in footer and above in found
        if agreed > enough or is_plain or follows_summary or _CERTAIN.fullmatch(labels[row]):
            found.append(row)
    if len(full) > 4:
        found += _unlabeled_total(columns, points, int(full[-1]))
    return found


def _unlabeled_total(columns: list[TableColumn], points: Mask, last: int) -> list[int]:
    """The row, if any, that is the sum of all others, as “World” is among countries, or their mean below them."""
    has_names = any(column.kind == TEXT for column in columns)
    votes: Counter[int] = Counter()
    numeric = [column.values for column in columns if column.kind == NUMBER]
    for values in numeric:
        known = points & ~np.isnan(values)
        with np.errstate(all="ignore"):
            half = float(values.sum(where=known)) / 2
        low, high = sorted([0.9995 * half, 1.0005 * half])
        for row in np.flatnonzero(known & (values > low) & (values < high))[:1].tolist():
            shares = np.abs(values[known] / values[row])
            is_exact = math.isclose(values[row], half) and shares.max() == 1 and np.count_nonzero(shares) > 3
            # The parts may have been rounded. But in a series that doubles, the last is nearly the sum too.
            is_near = np.count_nonzero(shares > 0.4) == 1
            if (has_names and (is_exact or is_near)) or (is_exact and row in (0, last)):
                votes[row] += 1
            if has_names and is_exact and is_near and row in (0, last) and abs(half) >= 100:
                votes[row] += 1  # too unlikely to be chance, though the other columns may hold rates
    if any(column.kinds[last] <= MISSING < column.kinds[last - 1] for column in columns):
        votes[last] += 1  # its label was left blank
    if has_names and len(numeric) > 1 and _is_mean(numeric, points, last):
        votes[last] += 2
    return [row for row, count in votes.items() if count > 1]


def _is_mean(numeric: list[Array], points: Mask, row: int) -> bool:
    """Whether the row holds every column's mean. Only decimals that no other row has show that it was computed."""
    is_computed = False
    for values in numeric:
        given = values[row]
        others = values[:row][points[:row] & ~np.isnan(values[:row])]
        with np.errstate(all="ignore"):
            if len(others) < 4 or not abs(given - others.mean()) < 0.003 * others.std():
                return False
            is_finer = any(given.round(n) != given and (others.round(n) == others).all() for n in range(6))
            is_computed |= is_finer and not math.isclose(2 * given, others.min() + others.max())  # not a midpoint
    return is_computed


def _labels(columns: list[TableColumn], numbered: Mask, cells_of: Callable[[int], list[str]]) -> dict[int, str]:
    """The labels by row, in order. Only subtotals come more than once; any other repeated label is a category."""
    labels: dict[int, str] = {}
    for index, column in enumerate(columns):
        rows = np.flatnonzero((column.kinds == SUMMARY) & numbered)
        if len(rows) + len(labels) <= _MOST and len(rows) < np.count_nonzero(numbered):
            found = {row: cells_of(row)[index].lower() for row in rows.tolist()}
            uses = Counter(found.values())
            for row, label in found.items():
                statistic = form_of(label).note
                if statistic == "sum" or (statistic in _STATISTICS and uses[label] == 1):
                    labels.setdefault(row, label)
    return dict(sorted(labels.items()))


def _agreement(numeric: list[Array], points: Mask, row: int, span: slice, statistic: str) -> float:
    """The share of the row's numbers that are this statistic of the points in `span`, rounded or not."""
    agrees = []
    for values in numeric:
        given = float(values[row])
        others = values[span][points[span]]
        others = others[~np.isnan(others)]
        if not np.isnan(given) and len(others) > 1 and (statistic == "sum" or others.min() < others.max()):
            with np.errstate(all="ignore"):
                expected = float(_STATISTICS[statistic](others))
            rounded = statistic != "sum" and given in (round(expected, 1), round(expected, 2))
            agrees.append(given != 0 and (rounded or abs(given - expected) <= 0.005 * abs(given)))
    return sum(agrees) / len(agrees) if agrees else 0
