"""Delimited text as cells: the csv module splits it row by row, and numpy's reader a block of lines at once."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from gd_explorer.files.tables.cells import Cells
from gd_explorer.files.tables.forms import MISSING, form_of, is_value
from gd_explorer.files.tables.sizes import MAX_LINE, MAX_ROW_LINES
from gd_explorer.files.tables.text import Text

BLANKS = " "  # as a separator, any run of spaces and tabs
UNIT_SEPARATOR = "\x1f"  # between cells that are cut already, where quotes mean nothing
_FILLER = "\x1a"  # in each cell that a row lacks; the text itself has none


@dataclass(frozen=True)
class SplitLines:
    lines: list[str]
    columns: list[Cells]
    counts: NDArray[np.int16]  # per line: how many columns it reaches, and one more if it holds anything beyond them


def _quote(separator: str) -> str | None:
    return None if separator == UNIT_SEPARATOR else '"'


def split_rows(text: Text, separator: str) -> Iterator[tuple[range, list[str]]]:
    """Each row's lines, from 0, and its cells. A line that csv cannot make part of a row is split alone."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
    lines = text.decode(errors="replace").removesuffix("\n").split("\n")
    if separator == BLANKS:
        lines = [line.replace("\t", " ").strip(" ") for line in lines]
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True, quotechar=_quote(separator))

    def alone(line: str) -> list[str]:
        cells = next(reader([line + "\n"])) or [""]
        is_unfinished = cells[-1].endswith("\n")
        return next(reader([line], quotechar=None)) if is_unfinished else cells

    def is_within_reach(at: int) -> bool:
        return at < start + MAX_ROW_LINES

    start = 0
    while start < len(lines):
        first = start
        rows = reader((lines[at] + "\n" for at in takewhile(is_within_reach, range(first, len(lines)))), strict=True)
        with suppress(csv.Error):
            for cells in rows:
                end = first + rows.line_num
                if end > start + 1:
                    top = alone(lines[start])
                    if any(_are_two_rows(top, alone(lines[at])) for at in {start + 1, end - 1}):
                        break
                yield range(start, end), [cell.strip(" \t") for cell in cells] or [""]
                start = end
        if start < len(lines):
            yield range(start, start + 1), [cell.strip(" \t") for cell in alone(lines[start])]
            start += 1


def _are_two_rows(first: list[str], last: list[str]) -> bool:
    """Whether these lines have numbers in the same columns, as two parts of one row have not."""
    if len(first) != len(last):
        return False
    filled = [pair for pair in zip(first, last, strict=True) if all(form_of(cell).kind > MISSING for cell in pair)]
    numbered = {(is_value(above), is_value(below)) for above, below in filled}
    return numbered - {(False, False)} == {(True, True)}


def split_lines(text: Text, separator: str, sizes: list[int]) -> SplitLines:
    """The cells of each line, cut to these sizes. Raises ValueError if the text takes `split_rows`."""
    if separator == BLANKS and (b"\x85" in text or b"\xa0" in text):
        raise ValueError("numpy would take parts of characters for blanks")
    may_pad_quotes = separator not in (BLANKS, UNIT_SEPARATOR) and b'"' in text and b' "' in text
    if may_pad_quotes and re.search(f'[\n{re.escape(separator)}] +"'.encode(), b"\n" + text):
        raise ValueError("numpy has no skipinitialspace")
    width = len(sizes)
    with suppress(ValueError):
        lines, columns = _load(text, separator, sizes)
        return SplitLines(lines, columns, np.full(len(lines), width, np.int16))
    # numpy wants rows of one length, so all are filled up, and what follows the last column is looked at.
    filling = (separator + _FILLER) * (width + 1 if separator == BLANKS else width)
    lines, columns = _load(text.replace(b"\n", f"{filling}\n".encode()), separator, [*sizes, 1], range(width + 1))
    beyond = columns.pop()[:, 0]
    counts = (beyond != ord(_FILLER)).astype(np.int16)
    for column in columns:
        is_own = column[:, 0] != ord(_FILLER)
        counts += is_own
        column[:, 0] *= is_own
    for at in np.flatnonzero((counts > width) & (beyond <= ord(" "))):
        _span, cells = next(split_rows(lines[at].removesuffix(filling).encode("latin-1"), separator))
        if not any(cells[width:]):
            counts[at] = width
    return SplitLines(lines, columns, counts)


def _load(text: Text, separator: str, sizes: list[int], used: range | None = None) -> tuple[list[str], list[Cells]]:
    lines = text.decode("latin-1").split("\n")  # a character for each byte, so that the cells come back as UTF-8
    lines[-1] = separator.join(_FILLER * len(sizes))  # to show whether the last row has ended
    fields = np.dtype([(str(index), f"S{size}") for index, size in enumerate(sizes)])
    delimiter = None if separator == BLANKS else separator
    quote = _quote(separator)
    rows = np.loadtxt(lines, fields, comments=None, delimiter=delimiter, quotechar=quote, usecols=used, ndmin=1)
    if len(rows) < len(lines):
        raise ValueError("a line is empty, or a row spans lines")
    lines.pop()
    return lines, [rows[name][:-1].copy().view(np.uint8).reshape(len(lines), -1) for name in fields.names or ()]


def may_hide_rows(cells: list[str]) -> bool:
    """Whether a cell that spans lines has digits, so that stray quotes may have joined rows in it."""
    return any("\n" in cell and re.search("[0-9]", cell) for cell in cells)
