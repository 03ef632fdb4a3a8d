"""Delimited text as cells: the csv module splits it row by row, and numpy's reader a block of lines at once."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gd_explorer.files.tables.layout.text import Text, after_lines, count_lines
from gd_explorer.files.tables.sizes import MAX_LINE, MAX_ROW_LINES
from gd_explorer.files.tables.values.cells import WIDEST, Cells, Indices
from gd_explorer.files.tables.values.forms import MISSING, form_of

if TYPE_CHECKING:
    from _csv import Reader

BLANKS = " "  # as a separator, any run of spaces and tabs
UNIT_SEPARATOR = "\x1f"  # between cells that are cut already, where quotes mean nothing
_DIGIT = re.compile("[0-9]")
_FILLER = "\x1a"  # in each cell that a row lacks; the text itself has none


@dataclass
class RowBlock:
    columns: list[Cells]
    lines: Indices  # where each row begins, from 0
    counts: NDArray[np.int16]  # per row: how many columns it reaches, and one more if it holds anything beyond them
    comments: list[int]  # their lines
    line_count: int
    continued: list[int] = field(default_factory=list)  # the lines on which a cell with digits goes on from above


def _quote(separator: str) -> str | None:
    return None if separator == UNIT_SEPARATOR else '"'


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=_quote(separator), strict=strict)


def _split_alone(line: str, separator: str) -> list[str]:
    """The cells of one line. If it leaves a quote open, its quotes mean nothing."""
    cells = next(_reader([line + "\n"], separator)) or [""]
    return _split_unquoted(line, separator) if cells[-1].endswith("\n") else cells


def _split_unquoted(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True, quotechar=None))


def split_rows(text: Text, separator: str) -> Iterator[tuple[range, list[str]]]:
    """Each row's lines, from 0, and its cells. A line that csv cannot make part of a row is split alone."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
    lines = text.decode(errors="replace").removesuffix("\n").split("\n")
    if separator == BLANKS:
        lines = [line.replace("\t", " ").strip(" ") for line in lines]

    def is_within_reach(at: int) -> bool:
        return at < start + MAX_ROW_LINES

    start = 0
    while start < len(lines):
        first = start
        reached = takewhile(is_within_reach, range(first, len(lines)))
        rows = _reader((lines[at] + "\n" for at in reached), separator, strict=True)
        with suppress(csv.Error):
            for cells in rows:
                end = first + rows.line_num
                if end > start + 1 and _are_several_rows(lines[start:end], separator):
                    break
                yield range(start, end), [cell.strip(" \t") for cell in cells] or [""]
                start = end
        if start < len(lines):
            yield range(start, start + 1), [cell.strip(" \t") for cell in _split_alone(lines[start], separator)]
            start += 1


def _are_several_rows(lines: list[str], separator: str) -> bool:
    """Whether stray quotes have joined these lines, which csv takes for one row."""
    top = lines[0]
    for line in {lines[1], lines[-1]}:
        # Counting is far quicker than splitting, and tells as much unless a separator may be quoted or a blank.
        is_countable = separator != BLANKS and line.count('"') < 2
        if is_countable and line.count(separator) != top.count(separator):
            continue
        if _are_two_rows(_split_unquoted(top, separator), _split_alone(line, separator)):
            return True
    return False


def _are_two_rows(first: list[str], last: list[str]) -> bool:
    """Whether these lines have numbers in the same columns, as two parts of one row have not."""
    if len(first) != len(last):
        return False
    share_a_number = False
    for above, below in zip(map(form_of, first), map(form_of, last), strict=True):
        if above.read and below.read:
            share_a_number = True
        elif (above.read or below.read) and min(above.kind, below.kind) > MISSING:
            return False
    return share_a_number


def may_hide_rows(cells: list[str]) -> bool:
    """Whether a cell that spans lines has digits, so that stray quotes may have joined rows in it."""
    for cell in cells:  # noqa: SIM110 (twice as quick as `any`, and there may be a million rows)
        if "\n" in cell and _DIGIT.search(cell):
            return True
    return False


def split_block(text: Text, start: int, end: int, separator: str, sizes: list[int]) -> tuple[RowBlock, int]:
    """The rows that begin between these bytes, and the byte after them. `sizes` grow until the columns' cells fit."""
    chunk = text[start:end]
    if _suits_numpy(chunk, separator):
        with suppress(ValueError):  # a row spans lines
            return _block(chunk, separator, sizes), end
    line_count = count_lines(chunk)
    with_overhang = text[start : after_lines(text, MAX_ROW_LINES, end)]
    if separator != BLANKS and _suits_numpy(with_overhang, separator):
        with suppress(csv.Error, ValueError):  # a quote is astray
            block = _block_of_long_rows(with_overhang, line_count, separator, sizes)
            return block, after_lines(text, block.line_count - line_count, end)
    lines: list[str] = []
    continued: list[int] = []
    for span, cells in split_rows(with_overhang, separator):
        lines.append(UNIT_SEPARATOR.join(cells).replace("\n", " ") + "\n" * len(span))
        if len(span) > 1 and may_hide_rows(cells):
            continued += span[1:]
        if span.stop >= line_count:
            break
    block = _block("".join(lines).encode(), UNIT_SEPARATOR, sizes)
    block.continued = continued
    return block, after_lines(text, block.line_count - line_count, end)


def _block_of_long_rows(text: Text, line_count: int, separator: str, sizes: list[int]) -> RowBlock:
    """The rows that begin on the first so many lines. csv finds where each ends, and numpy gets each as one line."""
    lines = text.decode(errors="replace").split("\n")
    rows = _reader([line + "\n" for line in lines[:-1]], separator, strict=True)
    joined: list[str] = []
    starts: list[int] = []
    continued: list[int] = []
    start = 0
    for cells in rows:
        end = rows.line_num
        if end == start + 1:
            joined.append(lines[start])
        else:
            own = lines[start:end]
            if len(own) > MAX_ROW_LINES or _are_several_rows(own, separator):
                raise ValueError("quotes join several rows")
            joined.append(" ".join(own))
            if may_hide_rows(cells):
                continued += range(start + 1, end)
        starts.append(start)
        start = end
        if start >= line_count:
            break
    block = _block(("\n".join(joined) + "\n").encode(), separator, sizes)
    comments = [starts[at] for at in block.comments]
    return RowBlock(block.columns, np.array(starts)[block.lines], block.counts, comments, start, continued)


def _suits_numpy(text: Text, separator: str) -> bool:
    """numpy takes two bytes of UTF-8 for blanks, and has nothing like csv's `skipinitialspace`."""
    if separator == BLANKS:
        return b"\x85" not in text and b"\xa0" not in text
    return not (b'"' in text and b' "' in text and re.search(f'[\n{re.escape(separator)}] +"'.encode(), b"\n" + text))


def _block(text: Text, separator: str, sizes: list[int]) -> RowBlock:
    """Each line as a row, but for comments and empty lines."""
    try:
        lines, columns = _load(text, separator, sizes)
        counts = np.full(len(lines), len(sizes), np.int16)
    except ValueError:
        lines, columns, counts = _load_ragged(text, separator, sizes)
    initials = columns[0][:, 0]
    is_row = (counts > 1) | (initials != 0)
    marked = np.flatnonzero((initials == ord("#")) | (initials == ord("`"))).tolist()
    # “#1” or “#N/A” at the start of a full row is a cell.
    comments = [at for at in marked if counts[at] < len(sizes) or re.match(r"\s*[#`][ #]", lines[at])]
    is_row[comments] = False
    rows = np.flatnonzero(is_row)
    if len(rows) < len(lines):
        columns = [column.take(rows, axis=0) for column in columns]
    cut = [index for index, column in enumerate(columns) if sizes[index] < WIDEST and column[:, -1].any()]
    for index in cut:
        sizes[index] += 8
    return _block(text, separator, sizes) if cut else RowBlock(columns, rows, counts[rows], comments, len(lines))


def _load_ragged(text: Text, separator: str, sizes: list[int]) -> tuple[list[str], list[Cells], NDArray[np.int16]]:
    """numpy refuses short rows, so all are filled up. One more column shows which are too long."""
    width = len(sizes)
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
    return lines, columns, counts


def _load(text: Text, separator: str, sizes: list[int], used: range | None = None) -> tuple[list[str], list[Cells]]:
    """The lines and their cells, cut to these sizes. Raises ValueError unless each line is one whole row."""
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
