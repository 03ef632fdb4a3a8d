"""The rows below the header: read into columns, and found again for previews and messages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.cells import Indices, Mask
from gd_explorer.files.tables.columns import ColumnReader
from gd_explorer.files.tables.header import TableHeader
from gd_explorer.files.tables.sizes import CHUNK, MAX_CELLS, check_size
from gd_explorer.files.tables.splitting import BLANKS, split_block, split_rows
from gd_explorer.files.tables.text import Text, after_lines, count_lines, line_end

_BYTES_PER_COLUMN = 4_000  # in a block at least, because each column of each block takes time
_BLOCK_CELLS = 2_000_000  # at most, since short lines are filled up


@dataclass(frozen=True)
class TableRows:
    text: Text
    separator: str
    header: TableHeader
    lines: Indices  # where each row begins, from 1
    ragged: Mask  # whether a row's cells cannot be matched to the columns
    skipped: list[int]  # the lines of titles, units and comments
    continued: list[int]  # the lines on which a cell with digits goes on from above

    @cached_property
    def _line_starts(self) -> Indices:
        return np.append(0, np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n")) + 1)

    def cells(self, row: int) -> list[str]:
        start = self._line_starts[self.lines[row] - 1]
        end = self._line_starts[self.lines[row + 1] - 1] if row + 1 < len(self.lines) else len(self.text)
        _span, cells = next(split_rows(self.text[start:end], self.separator))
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
    return TableRows(text, separator, header, lines[:count], ragged[:count], skipped, continued), readers
