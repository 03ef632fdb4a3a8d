"""The sheets of xlsx, xls and ods files, as text for the same reader that takes any other table."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Cancelled, Progress
from gd_explorer.files.tables.layout.splitting import UNIT_SEPARATOR
from gd_explorer.files.tables.layout.text import as_cell
from gd_explorer.files.tables.sizes import CHUNK, MAX_LINE, MAX_SHEET_CELLS, check_bytes, check_size

_ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"
_FILLED_XLSX_CELL = re.compile(rb""" r=["']([A-Za-z]{1,7})([0-9]{1,12})["'][^<>/]*>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["']([0-9]{1,18})""")


def is_workbook(content: bytes) -> bool:
    """Whether the content is a workbook's, because programs also save plain text as .xls."""
    return content.startswith((_ZIP, _COMPOUND))


class Workbook:
    def __init__(self, content: bytes, name: str, progress: Progress) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._name = name
        with self._explained():
            if content.startswith(_ZIP):
                _check_archive(content, name, progress)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)

    def text(self, sheet_name: str, progress: Progress) -> bytearray:
        """One line for each row of the sheet, so that line numbers are row numbers."""
        with self._explained():
            sheet = self._book.get_sheet_by_name(sheet_name, load_merged_cells=False)
            if sheet.start is None or sheet.end is None:
                return bytearray(b"\n")
            check_size(self._name, sheet.end[0], sheet.width, MAX_SHEET_CELLS)
            text = bytearray()
            for index, row in enumerate(sheet.iter_rows()):
                text += f"{UNIT_SEPARATOR.join(map(as_cell, row))}\n".encode(errors="replace")
                if index % (1 + 5000 // len(row)) == 0:
                    check_bytes(self._name, len(text))
                    progress(index / (sheet.end[0] + 1))
            return text

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in calamine is no Exception
            message = _(
                "{name} cannot be opened as a workbook. It may be damaged or protected by a password ({cause})."
            )
            raise InputError(message.format(name=self._name, cause=str(error)[:200])) from error


def _check_archive(content: bytes, name: str, progress: Progress) -> None:
    """Calamine takes memory for the whole rectangle around a sheet's cells, so that is measured first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        total = sum(member.file_size for member in archive.infolist())
        done = 0
        check_bytes(name, total)
        for member in archive.infolist():
            with archive.open(member) as stream:
                extents = _ods_extents if member.filename == "content.xml" else _xlsx_extents
                for rows, columns in extents(_whole_tags(stream)):
                    check_size(name, rows, columns, MAX_SHEET_CELLS)
                    progress((done + stream.tell()) / (total + 1))
            done += member.file_size


def _whole_tags(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(CHUNK):
        whole, bracket, tail = (rest + chunk).rpartition(b">")
        rest = tail[-MAX_LINE:]
        yield whole + bracket


def _xlsx_extents(chunks: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    rows = columns = 0
    for chunk in chunks:
        if cells := _FILLED_XLSX_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            for name in letters:  # A is 1, Z is 26, AA is 27
                columns = max(columns, sum((letter & 31) * 26**place for place, letter in enumerate(name[::-1])))
        yield rows, columns


def _ods_extents(chunks: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    row = column = rows = columns = 0
    for chunk in chunks:
        for tag, attributes in _ODS_TAG.findall(chunk):
            repeated = _ODS_REPEAT.search(attributes)
            repeat = int(repeated[1]) if repeated else 1
            if tag == b"table":
                row = 0
            elif tag == b"table-row":
                row += repeat
                column = 0
            else:
                column += repeat
                if b"office:" in attributes or not attributes.endswith(b"/"):
                    rows = max(rows, row)
                    columns = max(columns, column)
        yield rows, columns
