"""Numbers such as 1,234.5 that stand in a comma file without quotes, and so have become two cells."""

import re

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.files.tables.layout.head import THOUSANDS
from gd_explorer.files.tables.layout.rows import TableRows
from gd_explorer.files.tables.values.cells import Indices, Mask
from gd_explorer.files.tables.values.columns import ColumnFault, TableColumn
from gd_explorer.files.tables.values.forms import EMPTY, NUMBER, TEXT

_LOOKED_AT = 50  # rows
_REMARKS = re.compile(r"(?i)notes?|comments?|remarks?|memo|description|备注|说明|注释")
_ROW_LABELS = re.compile(r"(?i)|id|no|row|index|label|序号|编号")
_BY_CHANCE = 0.02  # what is less likely than this does not count as chance
_SPLIT = N_(
    "Line {line} has “{value}” in column “{column}”, but a number such as 1,234.5 seems to be split at its comma "
    "there. If so, put such numbers in quotes. If they are two cells, choose the separator (--separator ,)."
)


def mark_split_numbers(columns: list[TableColumn], rows: TableRows, points: Mask, header_width: int) -> None:
    """Fault the columns from a split number on, where the cell too many has found room in an empty last column."""
    while len(columns) > max(header_width, 1) and not columns[-1].kinds.any():
        columns = columns[:-1]
    last = columns[-1].kinds
    ends_in_numbers = bool((last[points] == NUMBER).any())
    is_filled = last == NUMBER if ends_in_numbers else last != EMPTY
    filled = np.flatnonzero(points & is_filled)
    whole = points & ~is_filled
    if not len(filled):
        return
    is_unnamed = any(rows.names) and not rows.names[len(columns) - 1]
    cells = [rows.cells(row) for row in filled[:_LOOKED_AT]]
    is_too_long = all(len(row) > header_width > 0 for row in cells) and not is_unnamed
    for index, column in enumerate(columns[:-1]):
        pairs = [row[index : index + 2] for row in cells]
        if column.kind != NUMBER or not all(THOUSANDS.fullmatch(",".join(pair)) for pair in pairs):
            continue
        # Numbers that stayed whole are below 1,000, and yet far above the thousands that were cut off.
        others = np.abs(column.values[whole & (column.kinds != EMPTY)])
        fronts = np.abs(column.values[filled])
        is_dwarfed = len(others) > 0 and bool(np.median(others) > 10 * np.median(fronts))
        has_decimals = (others % 1 > 0).any() and all("." in back for _front, back in pairs)
        is_split = ends_in_numbers and (is_dwarfed or has_decimals or is_too_long or (is_unnamed and not len(others)))
        if not is_split and not len(others) and any(rows.names):
            has_zero = any(back.startswith("0") for _front, back in pairs)  # as in 1,050.5
            is_split = _splits_every_row(columns, index, filled, rows.names, has_zero)
        if is_split:
            for shifted in columns[index:]:
                shifted.fault = ColumnFault(_SPLIT, int(filled[0]), option="separator")
            return


def _splits_every_row(columns: list[TableColumn], index: int, rows: Indices, names: list[str], has_zero: bool) -> bool:
    """Whether this column and the next look like the halves of one, though no row is short enough to show it."""
    if columns[index + 1].kind != NUMBER:
        return False
    fronts = columns[index].values[rows]
    backs = columns[index + 1].values[rows]
    if not ((np.abs(fronts) < 1000) & (backs < 1000)).all():
        return False
    if _REMARKS.fullmatch(names[len(columns) - 1]) and (has_zero or columns[-1].kind == NUMBER):
        return True
    if index + 2 < len(columns):  # a code such as 007 may stand anywhere
        return has_zero and bool((backs % 1 > 0).any())
    earlier = zip(columns[:index], names, strict=False)
    others = [
        column.values[rows] for column, name in earlier if column.kind != TEXT and not _ROW_LABELS.fullmatch(name)
    ]
    if has_zero or not others or len(rows) < 2:
        return has_zero  # joined, they would leave nothing to fit
    if np.ptp(fronts) == 0:
        return True
    return _may_be_last_digits(backs) and not any(_go_together(backs, other) for other in others)


def _may_be_last_digits(values: Array) -> bool:
    """Whether they lie as far apart as the ends of larger numbers would, which fall anywhere below 1,000."""
    count = len(values)
    spread = float(np.ptp(values)) / 1000
    chance_of_so_little = count * spread ** (count - 1) - (count - 1) * spread**count
    return chance_of_so_little > _BY_CHANCE


def _go_together(first: Array, second: Array) -> bool:
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(first, second)[0, 1]) > 0.9)
