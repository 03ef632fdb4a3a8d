"""Delimited text as cells. numpy's reader splits blocks of regular rows, and the csv module all that is irregular."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gd_explorer.files.tables.sizes import CHUNK, MAX_LINE
from gd_explorer.files.tables.text import Text, line_end

Cells = NDArray[np.uint8]  # (rows, a multiple of 8): each cell's UTF-8, padded with at least one zero
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

BLANKS = " "  # as a separator, any run of spaces and tabs
UNIT_SEPARATOR = "\x1f"  # between cells that were cut beforehand, where quotes mean nothing
WIDEST = 64  # bytes; a cell that long is text
_BYTEWISE = "latin-1"  # one character for each byte, so that numpy hands UTF-8 back as it was
_BYTES_PER_COLUMN = 4_000  # in a block at least, because each column of each block takes time


@dataclass(frozen=True)
class RowBlock:
    columns: list[Cells]
    lines: Indices  # where each row begins, from 0
    ragged: Mask  # whether a row's cells cannot be matched to the columns
    comments: list[int]  # their lines
    line_count: int
    end: int  # the byte after the block


def split_rows(lines: list[str], separator: str) -> Iterator[tuple[range, list[str]]]:
    """Each row's lines, from 0, and its cells."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    if separator == BLANKS:
        lines = [line.replace("\t", " ").strip(" ") for line in lines]
    quote = None if separator == UNIT_SEPARATOR else '"'
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True, quotechar=quote)
    start = 0
    while start < len(lines):
        first = start
        rows = reader((lines[at] + "\n" for at in range(first, len(lines))), strict=True)
        with suppress(csv.Error):
            for cells in rows:
                end = first + rows.line_num
                if end > start + 1 and _are_whole_rows(lines[start:end], separator, len(cells)):
                    break
                yield range(start, end), [cell.strip(" \t") for cell in cells]
                start = end
        if start < len(lines):  # a stray quote, which must not swallow the rows below it
            is_open = lines[start].count('"') % 2 == 1
            cells = next(reader([lines[start]], quotechar=None if is_open else quote))
            yield range(start, start + 1), [cell.strip(" \t") for cell in cells]
            start += 1


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the quotes that seem to join these lines are ditto marks or inches."""
    rows = [line.split(separator) for line in lines]
    return all(len(row) == width and re.fullmatch(r" *[-+]?[\d.,]*\d", row[-1]) for row in rows)


def blocks(text: Text, start: int, separator: str, width: int) -> Iterator[RowBlock]:
    """The rows from byte `start` on, as `width` columns."""
    sizes = [8] * width
    while start < len(text):
        end = line_end(text, start + max(CHUNK, _BYTES_PER_COLUMN * width))
        try:
            block = _regular_block(text[start:end].decode(_BYTEWISE), end, separator, sizes)
        except ValueError:
            block = _irregular_block(text, start, end, separator, sizes)
        yield block
        start = block.end


def _regular_block(chunk: str, end: int, separator: str, sizes: list[int]) -> RowBlock:
    """Raises ValueError unless each line is empty or one whole row."""
    lines = chunk.split("\n")
    lines.pop()
    line_count = len(lines)
    numbers = np.arange(line_count)
    if not all(lines):
        numbers = np.flatnonzero(list(map(bool, lines)))
        lines = list(filter(None, lines))
    has_comments = any(mark in chunk and f"\n{mark}" in f"\n{chunk}" for mark in "#`")
    has_odd_quotes = '"' in chunk and (f'{separator} "' in chunk or lines[-1].count('"') % 2 == 1)
    has_odd_blanks = separator == BLANKS and not chunk.isascii()  # numpy would split inside characters
    if has_comments or has_odd_quotes or has_odd_blanks or chunk.isspace():
        raise ValueError("not for numpy")
    try:
        columns = _columns(lines, separator, sizes)
    except ValueError:  # many programs leave out the empty cells at the end of a row
        padded = [line + separator * (len(sizes) - 1 - line.count(separator)) for line in lines]
        columns = _columns(padded, separator, sizes)
    if len(columns[0]) != len(lines):
        raise ValueError("a row spans lines")
    return RowBlock(columns, numbers, np.zeros(len(lines), bool), [], line_count, end)


def _irregular_block(text: Text, start: int, end: int, separator: str, sizes: list[int]) -> RowBlock:
    width = len(sizes)
    own_lines = text.count(b"\n", start, end)
    lines = text[start : line_end(text, end + CHUNK)].decode(_BYTEWISE).split("\n")  # a quoted cell may run on
    rows, numbers, ragged, comments = [], [], [], []
    for span, cells in split_rows(lines, separator):
        line = lines[span.start]
        if line.startswith(("#", "`")) and (len(cells) < width or line[1:2] in " #"):  # “#1” may be a cell
            comments.append(span.start)
        elif any(cells):
            numbers.append(span.start)
            # Between blanks, an empty cell leaves no trace of where it was.
            ragged.append(len(cells) != width if separator == BLANKS else any(cells[width:]))
            cells += [""] * (width - len(cells))
            rows.append(UNIT_SEPARATOR.join(cells[:width]).replace("\n", " ") or " ")
        if span.stop >= own_lines:
            break
    end = start + sum(map(len, lines[: span.stop])) + span.stop
    columns = _columns(rows, UNIT_SEPARATOR, sizes) if rows else []
    return RowBlock(columns, np.array(numbers, np.intp), np.array(ragged, bool), comments, span.stop, end)


def _columns(lines: list[str], separator: str, sizes: list[int]) -> list[Cells]:
    """numpy cuts a cell to the size that it is given, so `sizes` grow until the cells fit."""
    fields = np.dtype([(str(index), f"S{size}") for index, size in enumerate(sizes)])
    delimiter = None if separator == BLANKS else separator
    quote = None if separator == UNIT_SEPARATOR else '"'
    rows = np.loadtxt(lines, fields, comments=None, delimiter=delimiter, quotechar=quote, ndmin=1)
    columns = [rows[str(index)].copy().view(np.uint8).reshape(-1, size) for index, size in enumerate(sizes)]
    cut = [index for index, cells in enumerate(columns) if sizes[index] < WIDEST and cells[:, -1].any()]
    for index in cut:
        sizes[index] += 8
    return _columns(lines, separator, sizes) if cut else columns
