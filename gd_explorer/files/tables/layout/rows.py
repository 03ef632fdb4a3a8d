"""The rows below the header: read into columns, and found again for previews and messages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.layout.header import TableHeader
from gd_explorer.files.tables.layout.splitting import BLANKS, split_block, split_rows
from gd_explorer.files.tables.layout.text import Text, after_lines, count_lines, line_end
from gd_explorer.files.tables.sizes import CHUNK, MAX_CELLS, check_size
from gd_explorer.files.tables.values.cells import Indices, Mask
from gd_explorer.files.tables.values.columns import ColumnReader

_BYTES_PER_COLUMN = 4_000  # in a block at least, because each column of each block takes time
_NEAR = 100  # lines, within which a row is found without an index of all lines
_BLOCK_CELLS = 2_000_000  # at most, since short lines are filled up


@dataclass(frozen=True)
class TableRows:
    names: list[str]  # one per column, as the header has them; "" where there is none
    full_names: list[str]  # completed from the lines above it
    lines: Indices  # where each row begins, from 1
    ragged: Mask  # whether a row's cells cannot be matched to the columns
    cells: Callable[[int], list[str]]  # of a row, as they are written; at least one for each column
    skipped: Sequence[int] = ()  # the lines of titles, units and comments
    continued: Sequence[int] = ()  # the lines on which a cell with digits goes on from above
    title: tuple[int, str] = (0, "")  # the last of the skipped lines above the rows: its number and its text


def _cell_finder(text: Text, separator: str, lines: Indices, width: int) -> Callable[[int], list[str]]:
    @cache
    def line_starts() -> Indices:
        return np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1)

    def start_of(row: int) -> int:
        if row == len(lines):
            return len(text)
        line = int(lines[row])
        return after_lines(text, line - 1) if line < _NEAR else int(line_starts()[line - 1])

    def cells(row: int) -> list[str]:
        _span, found = next(split_rows(text[start_of(row) : start_of(row + 1)], separator))
        return [cell.strip() for cell in found] + [""] * (width - len(found))

    return cells


def read_rows(
    text: Text, name: str, separator: str, header: TableHeader, missing: list[str], progress: Progress
) -> tuple[TableRows, list[ColumnReader]]:
    width = len(header.names)
    check_size(name, columns=width)
    most = limits.ROWS + 1000  # notes may follow the last row
    capacity = min(count_lines(text), most, MAX_CELLS // max(width, 1))
    readers = [ColumnReader(capacity, missing) for _index in range(width)]
    lines = np.zeros(capacity, np.intp)
    ragged = np.zeros(capacity, bool)
    skipped = list(header.skipped)
    continued = list(header.continued)
    sizes = [8] * width
    line = header.start_line
    start = header.start
    count = 0
    while width and start < len(text):
        scale = min(max(sizes) // 8, 4)  # long cells have more shapes, each of which takes time in every block
        end = line_end(text, start + max(scale * CHUNK, _BYTES_PER_COLUMN * width))
        if count_lines(text[start:end]) * width > _BLOCK_CELLS:
            end = after_lines(text, _BLOCK_CELLS // width, start)
        block, start = split_block(text, start, end, separator, sizes)
        places = slice(count, count + len(block.lines))
        count = places.stop
        if count > capacity:
            check_size(name, count, width)
        lines[places] = line + block.lines
        # Between blanks, an empty cell leaves no trace of where it was.
        ragged[places] = block.counts != width if separator == BLANKS else block.counts > width
        unmatched = np.flatnonzero(ragged[places])
        continued += [line + each for each in block.continued]
        skipped += [line + each for each in block.comments]
        line += block.line_count
        for reader, cells in zip(readers, block.columns, strict=True):
            cells[unmatched] = 0
            if len(cells):
                reader.add(cells)
            progress(start / len(text))
    finder = _cell_finder(text, separator, lines[:count], width)
    rows = TableRows(
        names=header.names,
        full_names=header.full_names,
        lines=lines[:count],
        ragged=ragged[:count],
        cells=finder,
        skipped=skipped,
        continued=continued,
        title=(max(header.skipped, default=0), header.last_skipped),
    )
    return rows, readers
