"""Numbers such as 1,234.5 that stand in a comma file without quotes, and so have become two cells."""

import numpy as np

from gd_explorer.base.i18n import N_
from gd_explorer.files.tables.layout.head import THOUSANDS
from gd_explorer.files.tables.layout.rows import TableRows
from gd_explorer.files.tables.values.cells import Mask
from gd_explorer.files.tables.values.columns import ColumnFault, TableColumn
from gd_explorer.files.tables.values.forms import EMPTY, NUMBER

_LOOKED_AT = 50  # rows
_SPLIT = N_(
    "Line {line} has “{value}” in column “{column}”, but a number such as 1,234.5 seems to be split at its comma "
    "there. If so, put such numbers in quotes. If they are two cells, choose the separator (--separator ,)."
)


def mark_split_numbers(columns: list[TableColumn], rows: TableRows, points: Mask, header_width: int) -> None:
    """Fault the columns from a split number on, where the cell too many has found room in an empty last column."""
    while len(columns) > max(header_width, 1) and not columns[-1].kinds.any():
        columns = columns[:-1]
    last = columns[-1].kinds
    filled = np.flatnonzero(points & (last == NUMBER))
    whole = points & (last != NUMBER)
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
        if is_dwarfed or has_decimals or is_too_long or (is_unnamed and not len(others)):
            for shifted in columns[index:]:
                shifted.fault = ColumnFault(_SPLIT, int(filled[0]), option="separator")
            return
