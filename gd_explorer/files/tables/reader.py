"""From a file's bytes to a Table."""

import re
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, between, unwatched
from gd_explorer.files.tables.layout.aligned import cut_at_gaps
from gd_explorer.files.tables.layout.formats import JSON_SUFFIXES, refuse_other_formats, values_in
from gd_explorer.files.tables.layout.header import find_header
from gd_explorer.files.tables.layout.rows import TableRows, read_rows
from gd_explorer.files.tables.layout.separators import find_separator
from gd_explorer.files.tables.layout.split_numbers import mark_split_numbers
from gd_explorer.files.tables.layout.splitting import BLANKS, UNIT_SEPARATOR
from gd_explorer.files.tables.layout.text import Text, decode, detect_encoding
from gd_explorer.files.tables.layout.typed_columns import NamedValues, read_values, values_of_frame
from gd_explorer.files.tables.layout.workbook import Workbook, is_workbook
from gd_explorer.files.tables.sizes import check_bytes
from gd_explorer.files.tables.table import Table, blamed_on, name_of
from gd_explorer.files.tables.values.cells import Mask
from gd_explorer.files.tables.values.codes import split_codes
from gd_explorer.files.tables.values.columns import TableColumn
from gd_explorer.files.tables.values.forms import DATE, EMPTY, MISSING, NUMBER, SUMMARY, TEXT
from gd_explorer.scene.reading import Reading, key_of

_ROW_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".prn", ".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (*_ROW_SUFFIXES, *JSON_SUFFIXES, ".arff", ".npy", ".npz")
_AS_FOUND = Reading()


def read_table(
    content: bytes, source: str | Path, reading: Reading = _AS_FOUND, progress: Progress = unwatched
) -> Table:
    """`source` is the file, or what messages call the content. What `reading` leaves open is worked out."""
    name = name_of(source)
    with blamed_on(source):
        check_bytes(name, len(content))
        if not content:
            raise InputError(_("{name} is empty.").format(name=name))
        refuse_other_formats(content, name)
        if (values := values_in(content, name, reading.encoding)) is not None:
            return _read_values(values, source, reading)
        if is_workbook(content) or name.lower().endswith((".xlsx", ".xlsm", ".ods")):
            return _read_workbook(content, source, reading, progress)
        separator = reading.separator
        if separator and not re.fullmatch(r"[\t !#-~]", separator):
            message = _("{separator!r} cannot be the separator.")
            raise InputError(message.format(separator=separator), key=key_of("separator"))
        encoding = reading.encoding or detect_encoding(content, name)
        text = decode(content, name, encoding, between(progress, 0, 0.1))
        if not any(mark in text for mark in b",;\t"):
            text = text.replace("，".encode(), b",")  # as a Chinese keyboard types it
        separator = separator or find_separator(text)
        asked = reading
        reading = replace(reading, sheet=None, separator=separator, encoding=encoding)
        if separator == BLANKS and (cut := cut_at_gaps(text, between(progress, 0.1, 0.2))):
            text = cut
            separator = "\t"
        may_split = separator == "," and not asked.separator
        return _read_text(text, source, separator, reading, between(progress, 0.2, 1), may_split)


def read_frame(frame: object, reading: Reading = _AS_FOUND) -> Table:
    """A pandas or polars DataFrame, a dictionary of columns or an array, read as a file with those cells would be."""
    return _read_values(values_of_frame(frame), _("the table"), reading)


def _read_values(values: NamedValues, source: str | Path, reading: Reading) -> Table:
    rows, columns = read_values(values, name_of(source), split_codes(reading.missing or ())[1], reading)
    shown = np.ones(len(rows.lines), bool)
    used = _settled(columns, reading, _usual_decimal(columns, ","))
    table = Table(source, columns, rows, shown=shown, points=shown, asked=reading, reading=used)
    table.has_layout = False
    return table


def _read_workbook(content: bytes, source: str | Path, reading: Reading, progress: Progress) -> Table:
    """The chosen sheet, or else the first that can be fitted."""
    name = name_of(source)
    book = Workbook(content, name, between(progress, 0, 0.3))

    def read(sheet: str) -> Table:
        text = book.text(sheet, between(progress, 0.3, 0.9))
        used = replace(reading, sheet=sheet, separator=None, encoding=None)
        table = _read_text(text, source, UNIT_SEPARATOR, used, between(progress, 0.9, 1))
        table.sheets = book.sheets
        return table

    if reading.sheet is not None:
        alike = [sheet for sheet in book.sheets if sheet.strip().casefold() == reading.sheet.strip().casefold()]
        numbered = [sheet for number, sheet in enumerate(book.sheets, 1) if str(number) == reading.sheet]
        if not alike + numbered:
            message = _("{name} has no sheet “{sheet}”. Its sheets are: {sheets}.")
            sheets = ", ".join(book.sheets)
            raise InputError(message.format(name=name, sheet=reading.sheet, sheets=sheets), key=key_of("sheet"))
        return read(reading.sheet if reading.sheet in book.sheets else (alike + numbered)[0])
    tables = []
    errors = []
    for sheet in book.visible or book.sheets:
        try:
            tables.append(read(sheet))
        except InputError as error:
            errors.append(error)
        if tables and len(tables[-1].usable) > 1:
            break
    if not tables:
        raise errors[0] if errors else InputError(_("{name} is empty.").format(name=name))
    return max(tables, key=lambda table: len(table.usable))


def _read_text(
    text: Text, source: str | Path, separator: str, reading: Reading, progress: Progress, may_split: bool = False
) -> Table:
    """`may_split` says that commas were taken for the separator, though some may stand between thousands."""
    name = name_of(source)
    header = find_header(text, name, separator, reading.header_row)
    missing_words = split_codes(reading.missing or ())[1]
    rows, readers = read_rows(text, name, separator, header, missing_words, between(progress, 0, 0.9))
    columns = []
    shown = rows.ragged.copy()
    for heading in header.names:  # each reader is let go as soon as its column is made
        columns.append(readers.pop(0).column(heading, reading))
        shown |= columns[-1].kinds != EMPTY
        progress(0.9 + 0.1 * len(columns) / len(header.names))
    if not shown.any():
        raise InputError(_("{name} has no rows of data.").format(name=name))
    used = replace(_settled(columns, reading, _usual_decimal(columns, reading.separator)), header_row=header.line)
    points = shown & ~rows.ragged
    points[_second_table(columns, rows, shown) :] = False
    if may_split:
        mark_split_numbers(columns, rows, points, header.width)
    return Table(source, columns, rows, shown=shown, points=points, asked=reading, reading=used)


def _settled(columns: list[TableColumn], reading: Reading, usual_decimal: str | None) -> Reading:
    """Give each column its final values. Returns the reading with what that has shown filled in."""
    decimal = _settle(columns, NUMBER, usual_decimal)
    date_order = _settle(columns, DATE, first_year=reading.first_year)
    missing_numbers = split_codes(reading.missing or ())[0]
    for column in columns:
        if column.kind == NUMBER and missing_numbers:
            coded = np.isin(column.values, missing_numbers)
            column.values[coded] = np.nan
            column.kinds[coded] = MISSING
    used = replace(reading, decimal=reading.decimal or decimal, date_order=reading.date_order or date_order)
    if reading.compact_dates is None and any(column.kind == DATE for column in columns):
        used = replace(used, compact_dates=True)
    return used


def _settle(
    columns: list[TableColumn], kind: int, usual: str | None = None, first_year: int | None = None
) -> str | None:
    """Let columns in doubt follow the others. Returns the convention if the whole table has one."""
    alike = [column for column in columns if column.kind == kind]
    seen = {each for column in alike if len(column.candidates) == 1 for each in column.candidates if each}
    convention = usual
    if seen:
        convention = seen.pop() if len(seen) == 1 else None
    for column in alike:
        column.settle(convention, first_year)
    affected = [column for column in alike if column.fault or list(column.candidates) != [""]]
    return convention if all(list(column.candidates) == [convention] for column in affected) else None


def _usual_decimal(columns: list[TableColumn], separator: str | None) -> str | None:
    """A point, where programs wrote the file. Spreadsheets write tabs and semicolons in any country's style."""
    if separator not in (",", " ", "|"):
        return None
    doubtful = [column.candidates for column in columns if column.kind == NUMBER and len(column.candidates) > 1]
    commas = [each for each in doubtful if (np.abs(each["."]) > np.abs(each[","])).any()]
    # "1,250" next to 980 is a thousand and more.
    hundreds = any(((each["."] == each[","]) & (each["."] >= 100) & (each["."] < 1000)).any() for each in commas)
    return "." if not commas or (hundreds and separator == ",") else None


def _second_table(columns: list[TableColumn], rows: TableRows, shown: Mask) -> int:
    """The row at which other names follow an empty line, or the number of rows."""
    usable = {index: column.kinds for index, column in enumerate(columns) if column.kind != TEXT}
    if len(usable) < 2:
        return len(shown)
    named = np.logical_and.reduce([(kinds == TEXT) | (kinds == SUMMARY) for kinds in usable.values()])
    for row in np.flatnonzero(named)[:100]:
        above = max(row - 2, 0)  # the table may have a title
        spacing = np.diff(rows.lines[: row + 1]).min(initial=2)  # some programs leave every other line empty
        is_apart = rows.lines[row] - rows.lines[above] > spacing * shown[above:row].sum()
        names = [" ".join(cell.split()) for cell in rows.cells(row)[: len(columns)]]
        if above and is_apart and names != rows.names and len({names[index] for index in usable}) > 1:
            return int(row)
    return len(shown)
