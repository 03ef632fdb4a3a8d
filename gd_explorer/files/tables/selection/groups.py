"""Keeping one group of a long table, such as the rows where kind=oak."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.files.tables.selection.names import ColumnNames, listed
from gd_explorer.files.tables.values.cells import Mask
from gd_explorer.files.tables.values.codes import spelled, split_codes
from gd_explorer.files.tables.values.columns import TableColumn
from gd_explorer.files.tables.values.dates import iso_date
from gd_explorer.files.tables.values.forms import DATE, TEXT
from gd_explorer.scene.conversion import suggestion
from gd_explorer.scene.reading import key_of

_MOST_OFFERED = 500  # values of one column


def rows_where(conditions: Sequence[str], names: ColumnNames, columns: dict[str, TableColumn], among: Mask) -> Mask:
    """The rows that meet a condition on each column that has any."""
    by_column: dict[str, Mask] = defaultdict(lambda: np.zeros(len(among), bool))
    for condition in conditions:
        found = names.split(condition)
        if not found:
            message = _("“{condition}” must be a column, an equals sign and a value. The columns are {columns}.")
            raise InputError(message.format(condition=condition, columns=listed(names.all)), key=key_of("where"))
        name, value = found
        by_column[name] |= _rows_with(value, name, columns[name], among)
    rows: Mask = np.logical_and.reduce([among, *by_column.values()])
    if not rows.any():
        raise InputError(
            _("No row has {conditions} together.").format(conditions=listed(conditions)), key=key_of("where")
        )
    return rows


def group_values(column: TableColumn, among: Mask) -> Sequence[str]:
    """The values by which this column divides the rows into groups. Empty if it does not."""
    rows = int(np.count_nonzero(among))
    most = min(_MOST_OFFERED, rows // 2)
    if column.kind != TEXT:
        most = min(most, max(12, rows // 10))  # measurements repeat too, by chance
        head = column.values[:2000]
        if column.fault or (head % 1 > 0).any() or len(np.unique(head)) > most + 1:
            return ()
    values = _values_of(column, among)
    return values if 1 < len(values) <= most else ()


def _values_of(column: TableColumn, among: Mask) -> Sequence[str]:
    if column.kind == TEXT:
        words = column.words.words(among) if column.words else None
        return words.labels if words else ()
    distinct = np.unique(column.values[among & ~np.isnan(column.values)])[: _MOST_OFFERED + 1].tolist()
    return list(map(iso_date if column.kind == DATE else spelled, distinct))


def _rows_with(value: str, name: str, column: TableColumn, among: Mask) -> Mask:
    if column.kind == TEXT:
        words = column.words.words(among) if column.words else None
        if not words:
            message = _("Column “{column}” holds free text, which does not divide the rows into groups.")
            raise InputError(message.format(column=name), key=key_of("where"))
        rows: Mask = words.codes == words.place_of(value)
    else:
        rows = np.isin(column.values, _seconds_of(value) if column.kind == DATE else split_codes([value])[0])
    if not (rows & among).any():
        known = _values_of(column, among)
        message = _("Column “{column}” never has “{value}”. It has {values}.")
        message = message.format(column=name, value=value, values=listed(known))
        raise InputError(sentences(message, suggestion(value, list(known))), key=key_of("where"))
    return rows


def _seconds_of(date: str) -> list[float]:
    try:
        return [float(np.datetime64(date, "s").astype(float))]
    except ValueError:
        return []
