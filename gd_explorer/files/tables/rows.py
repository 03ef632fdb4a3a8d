"""The rows below the header: read into columns, and found again for previews and messages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.cells import Indices, Mask, blocks, split_rows
from gd_explorer.files.tables.columns import ColumnReader
from gd_explorer.files.tables.header import TableHeader
from gd_explorer.files.tables.sizes import MAX_CELLS, check_size
from gd_explorer.files.tables.text import Text, count_lines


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
        _span, cells = next(split_rows(self.text[start:end].decode(errors="replace").split("\n"), self.separator))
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
    count = 0
    for block in blocks(text, header.start, separator, width) if width else ():
        rows = slice(count, count + len(block.lines))
        count = rows.stop
        if count > capacity:
            check_size(name, count, width)
        lines[rows] = line + block.lines
        ragged[rows] = block.ragged
        skipped += [line + comment for comment in block.comments]
        line += block.line_count
        for reader, cells in zip(readers, block.columns, strict=False):  # a block of comments has no columns
            reader.add(cells, block.ragged)
            progress(block.end / len(text))
    return TableRows(text, separator, header, lines[:count], ragged[:count], skipped), readers
