"""The rows below the header: read into columns, and found again for previews and messages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.cells import BLANKS, Indices, Mask, split
from gd_explorer.files.tables.columns import ColumnReader
from gd_explorer.files.tables.header import TableHeader
from gd_explorer.files.tables.sizes import CHUNK, MAX_CELLS, check_size
from gd_explorer.files.tables.text import Text, count_lines

_BYTES_PER_COLUMN = 4_000  # in a block at least, because each column of each block takes time


@dataclass(frozen=True)
class TableRows:
    text: Text
    separator: str
    header: TableHeader
    lines: Indices  # where each row begins, from 1
    ragged: Mask  # whether a row's cells cannot be matched to the columns
    skipped: list[int]  # the lines of titles, units and comments

    @cached_property
    def _line_starts(self) -> Indices:
        return np.append(0, np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n")) + 1)

    def cells(self, row: int) -> list[str]:
        start = self._line_starts[self.lines[row] - 1]
        end = self._line_starts[self.lines[row + 1] - 1] if row + 1 < len(self.lines) else len(self.text)
        cells = split(self.text[start:end], self.separator, size=0).row(0)
        width = len(self.header.names)
        return [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells))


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
    line = header.start_line
    start = header.start
    count = 0
    while width and start < len(text):
        block = split(text, separator, start, max(CHUNK, _BYTES_PER_COLUMN * width))
        is_comment = block.comments(width)
        is_empty = (block.counts == 1) & (block.starts == block.ends)[block.firsts]
        rows = np.flatnonzero(~is_comment & ~is_empty)
        places = slice(count, count + len(rows))
        count = places.stop
        if count > capacity:
            check_size(name, count, width)
        lines[places] = line + block.lines[rows]
        # Between blanks, an empty cell leaves no trace of where it was.
        ragged[places] = (block.counts != width if separator == BLANKS else block.overflowing(width))[rows]
        skipped += (line + block.lines[:-1][is_comment]).tolist()
        line += int(block.lines[-1])
        start += block.size
        for index, reader in enumerate(readers if len(rows) else ()):
            cells = block.column(index, rows)
            cells[ragged[places]] = 0
            reader.add(cells)
            progress(start / len(text))
    return TableRows(text, separator, header, lines[:count], ragged[:count], skipped), readers
