"""From a file's bytes to a Table."""

from pathlib import PurePath

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, between, unwatched
from gd_explorer.files.tables.aligned import cut_at_gaps
from gd_explorer.files.tables.cells import UNIT_SEPARATOR, Text
from gd_explorer.files.tables.columns import Column
from gd_explorer.files.tables.forms import DATE, NUMBER, SUMMARY, TEXT
from gd_explorer.files.tables.header import Header, find_header
from gd_explorer.files.tables.rows import Rows, read_rows
from gd_explorer.files.tables.separators import find_separator
from gd_explorer.files.tables.sizes import check_bytes, check_size
from gd_explorer.files.tables.summaries import summary_rows
from gd_explorer.files.tables.table import Table
from gd_explorer.files.tables.text import decode, detect_encoding
from gd_explorer.files.tables.workbook import Workbook, is_workbook
from gd_explorer.scene.reading import Reading

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".prn", ".xlsx", ".xlsm", ".xls", ".ods")
_AS_FOUND = Reading()


def read_table(content: bytes, name: str, reading: Reading = _AS_FOUND, progress: Progress = unwatched) -> Table:
    """`name` is the file's, for messages. What `reading` leaves open is worked out from the content."""
    check_bytes(name, len(content))
    if not content:
        raise InputError(_("{name} is empty.").format(name=name))
    if is_workbook(content) or PurePath(name).suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        return _read_workbook(content, name, reading, progress)
    if reading.separator and (not reading.separator.isascii() or reading.separator in '"\r\n' or reading.separator[1:]):
        raise InputError(_("{separator!r} cannot be the separator.").format(separator=reading.separator))
    encoding = reading.encoding or detect_encoding(content, name)
    text: Text = decode(content, name, encoding, between(progress, 0, 0.1))
    if not any(mark in text for mark in b",;\t"):
        text = text.replace("，".encode(), b",")  # as a Chinese keyboard types it
    separator = reading.separator or find_separator(text)
    reading = replace(reading, sheet=None, separator=separator, encoding=encoding)
    if separator == " " and (cut := cut_at_gaps(text, between(progress, 0.1, 0.2))):
        text, separator = cut, UNIT_SEPARATOR
    return _read_text(text, name, separator, reading, (), between(progress, 0.2, 1))


def _read_workbook(content: bytes, name: str, reading: Reading, progress: Progress) -> Table:
    """The chosen sheet, or else the first that can be fitted."""
    book = Workbook(content, name, between(progress, 0, 0.3))

    def read(sheet: str) -> Table:
        text = book.text(sheet, between(progress, 0.3, 0.9))
        used = replace(reading, sheet=sheet, separator=None, encoding=None)
        return _read_text(text, name, UNIT_SEPARATOR, used, book.sheets, between(progress, 0.9, 1))

    if reading.sheet is not None:
        alike = [sheet for sheet in book.sheets if sheet.strip().casefold() == reading.sheet.strip().casefold()]
        numbered = [sheet for number, sheet in enumerate(book.sheets, 1) if str(number) == reading.sheet]
        if not alike + numbered:
            message = _("{name} has no sheet “{sheet}”. Its sheets are: {sheets}.")
            raise InputError(message.format(name=name, sheet=reading.sheet, sheets=", ".join(book.sheets)))
        return read(reading.sheet if reading.sheet in book.sheets else (alike + numbered)[0])
    tables, errors = [], []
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
    text: Text, name: str, separator: str, reading: Reading, sheets: tuple[str, ...], progress: Progress
) -> Table:
    header = find_header(text, name, separator, reading.header_row)
    rows, gatherers = read_rows(text, name, separator, header, between(progress, 0, 0.9))
    columns = []
    for heading in header.names:  # each gatherer is let go as soon as its column is made
        columns.append(gatherers.pop(0).column(heading, {NUMBER: reading.decimal, DATE: reading.date_order}))
        progress(0.9 + 0.1 * len(columns) / rows.width)
    shown = rows.ragged.copy()
    for column in columns:
        shown |= column.kinds > 0
    if not shown.any():
        raise InputError(_("{name} has no rows of data.").format(name=name))
    decimal = _settle(columns, NUMBER, _usual_decimal(columns, reading.separator))
    date_order = _settle(columns, DATE, None)
    points = shown & ~rows.ragged
    points[_second_table(columns, rows, header, shown) :] = False
    points[summary_rows(columns, points, rows.cells)] = False
    check_size(name, int(points.sum()))
    used = replace(
        reading, header_row=header.line, decimal=reading.decimal or decimal, date_order=reading.date_order or date_order
    )
    return Table(name, header.names, columns, rows, shown, points, used, sheets)


def _settle(columns: list[Column], kind: int, usual: str | None) -> str | None:
    """Let columns in doubt follow the others. Returns the convention if the whole table has one."""
    alike = [column for column in columns if column.kind == kind]
    seen = {column.evidence for column in alike} - {None}
    convention = usual if not seen else seen.pop() if len(seen) == 1 else None
    for column in alike:
        column.settle(convention)
    agreed = all(
        list(column.candidates) == [convention] or (list(column.candidates) == [""] and not column.fault)
        for column in alike
    )
    return convention if agreed else None


def _usual_decimal(columns: list[Column], separator: str | None) -> str | None:
    """A point, where programs wrote the file. Spreadsheets write tabs and semicolons in any country's style."""
    if separator not in (",", " ", "|"):
        return None
    doubtful = [column.candidates for column in columns if column.kind == NUMBER and len(column.candidates) > 1]
    commas = [each for each in doubtful if (np.abs(each["."]) > np.abs(each[","])).any()]
    # "1,250" next to 980 is a thousand and more.
    hundreds = any(((each["."] == each[","]) & (each["."] >= 100) & (each["."] < 1000)).any() for each in commas)
    return "." if not commas or (hundreds and separator == ",") else None


def _second_table(columns: list[Column], rows: Rows, header: Header, shown: np.ndarray) -> int:
    """The row at which other names follow an empty line, or the number of rows."""
    usable = [column for column in columns if column.kind != TEXT]
    if len(usable) < 2:
        return len(shown)
    named = np.logical_and.reduce([(column.kinds == TEXT) | (column.kinds == SUMMARY) for column in usable])
    for row in np.flatnonzero(named)[:100]:
        above = max(row - 2, 0)  # the table may have a title
        apart = rows.lines[row] - rows.lines[above] > shown[above:row].sum()
        if above and apart and [" ".join(cell.split()) for cell in rows.cells(row)] != header.names:
            return int(row)
    return len(shown)
