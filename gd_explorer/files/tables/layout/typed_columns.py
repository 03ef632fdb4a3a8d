"""Columns that come as arrays or lists, from a DataFrame or a format that knows its types."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.tables.layout.rows import TableRows
from gd_explorer.files.tables.layout.text import as_cell
from gd_explorer.files.tables.sizes import check_size
from gd_explorer.files.tables.values.cells import WIDEST, Cells
from gd_explorer.files.tables.values.columns import ColumnReader, TableColumn
from gd_explorer.files.tables.values.dates import disguised_dates
from gd_explorer.files.tables.values.forms import DATE, EMPTY, NUMBER
from gd_explorer.files.tables.values.numbers import TYPED
from gd_explorer.scene.reading import Reading

Values = NDArray[Any]
NamedValues = list[tuple[str, Values]]

_BLOCK = 50_000  # rows


def values_of_frame(frame: Any) -> NamedValues:
    """The columns of a pandas or polars DataFrame or Series, a dictionary or an array."""
    if hasattr(frame, "to_frame"):
        frame = frame.to_frame()
    if hasattr(frame, "iter_columns"):
        return spread((series.name, series) for series in frame.iter_columns())
    if hasattr(frame, "index") and hasattr(frame, "columns"):
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        # They go last, so that the frame's own columns keep their numbers.
        index = [(level.name or "index", level) for level in levels if level.name or level.dtype.kind not in "iu"]
        return spread([*frame.items(), *index])
    if isinstance(frame, dict):
        return spread(frame.items())
    if isinstance(frame, np.ndarray):
        return spread([("", frame)])
    message = _("Expected a file's name, a DataFrame, a dictionary of columns or an array, not {kind}.")
    raise InputError(message.format(kind=type(frame).__name__))


def spread(named: Iterable[tuple[object, Any]]) -> NamedValues:
    """Each as one column or, if it is a matrix or has fields, as several. A single value is no column."""
    columns: NamedValues = []
    for label, given in named:
        name = " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)
        values = _as_array(given)
        if values.dtype.names:
            columns += spread((field, values[field]) for field in values.dtype.names)
        elif values.ndim == 2:
            check_size(name or _("The array"), *values.shape)
            is_numbered = name and values.shape[1] > 1
            columns += [(f"{name}{at}" if is_numbered else name, each) for at, each in enumerate(values.T, 1)]
        elif values.ndim == 1:
            columns.append((name, values))
        elif values.ndim:
            message = _("An array of shape {shape} is not a table, which has only rows and columns.")
            raise InputError(message.format(shape=values.shape))
    return columns


def _as_array(given: Any) -> Values:
    if isinstance(given, list | tuple):
        if not set(map(type, given)) <= {int, float, type(None)}:
            return np.fromiter(given, object, len(given))
        try:
            return np.array(given, float)
        except OverflowError:
            return np.array(given, object)
    is_date = getattr(getattr(given, "dtype", None), "kind", "") == "M"  # with a time zone, it would give objects
    return np.asarray(given, "M8[us]" if is_date else None)


def read_values(
    named: NamedValues, name: str, missing: list[str], reading: Reading
) -> tuple[TableRows, list[TableColumn]]:
    """Each row is called a line, and they are counted from 1."""
    lengths = {len(values): heading for heading, values in reversed(named)}
    if len(lengths) > 1:
        sizes = ", ".join(f"“{heading}” {length:,}" for length, heading in list(lengths.items())[:10])
        raise InputError(_("The columns of {name} differ in length: {sizes}.").format(name=name, sizes=sizes))
    count = max(lengths, default=0)
    if not count:
        raise InputError(_("{name} has no rows of data.").format(name=name))
    check_size(name, count, len(named))

    def cells(row: int) -> list[str]:
        return [as_cell(values[row]).removesuffix(TYPED) for _heading, values in named]

    names = [" ".join(heading.split()) for heading, _values in named]
    rows = TableRows(names, names, np.arange(1, count + 1), np.zeros(count, bool), cells)
    return rows, [_column(heading, values, missing, reading) for heading, values in named]


def _column(heading: str, values: Values, missing: list[str], reading: Reading) -> TableColumn:
    match values.dtype.kind:
        case "M":
            return _measured(DATE, (values - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
        case "m":
            return _measured(NUMBER, values / np.timedelta64(1, "D"), unit="d")
        case "i" | "u" | "f":
            column = _measured(NUMBER, values.astype(float))
            if column.kinds.any():
                dates = disguised_dates(heading, column.values, compact=reading.compact_dates is not False)
                return column if dates is None else _measured(DATE, dates)
            return TableColumn(column.kinds)
    reader = ColumnReader(len(values), missing)
    for start in range(0, len(values), _BLOCK):
        reader.add(_cells(values[start : start + _BLOCK].tolist()))
    return reader.column(heading, reading)


def _measured(kind: int, values: Values, unit: str = "") -> TableColumn:
    known = np.isfinite(values)
    values[~known] = np.nan
    return TableColumn(np.where(known, kind, EMPTY).astype(np.uint8), kind, {"": values}, unit=unit)


def _cells(values: list[object]) -> Cells:
    """The values as a file would spell them. Each is spelled once, however often it comes."""
    try:
        distinct = dict.fromkeys(values)
    except TypeError:  # a cell holds a list
        return _cells([None if value is None else str(value) for value in values])
    places = {value: place for place, value in enumerate(distinct)}
    texts = [as_cell(value).encode(errors="replace") for value in distinct]
    width = min(max(map(len, texts)) // 8 * 8 + 8, WIDEST)
    written = np.array(texts, f"S{width}")[np.fromiter(map(places.__getitem__, values), np.intp)]
    return written.view(np.uint8).reshape(len(values), width)
