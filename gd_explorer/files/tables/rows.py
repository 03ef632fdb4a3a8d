"""The rows below the header: read into columns, and found again for previews and messages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.cells import WIDEST, Cells, Indices, Mask
from gd_explorer.files.tables.columns import ColumnReader
from gd_explorer.files.tables.header import TableHeader
from gd_explorer.files.tables.sizes import CHUNK, MAX_CELLS, MAX_ROW_LINES, check_size
from gd_explorer.files.tables.splitting import BLANKS, UNIT_SEPARATOR, may_hide_rows, split_lines, split_rows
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


@dataclass(frozen=True)
class _RowBlock:
    columns: list[Cells]
    lines: Indices  # where each row begins, from 0
    ragged: Mask
    comments: list[int]
    line_count: int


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
        end = line_end(text, start + max(CHUNK, _BYTES_PER_COLUMN * width))
        if count_lines(text[start:end]) * width > _BLOCK_CELLS:
            end = after_lines(text, _BLOCK_CELLS // width, start)
        try:
            block = _block(text[start:end], separator, sizes, has_empty_cells=separator != BLANKS)
        except ValueError:
            block, joined = _block_by_rows(text, start, end, separator, sizes)
            continued += [line + each for each in joined]
            end = after_lines(text, block.line_count - text.count(b"\n", start, end), end)
        places = slice(count, count + len(block.lines))
        count = places.stop
        if count > capacity:
            check_size(name, count, width)
        lines[places] = line + block.lines
        ragged[places] = block.ragged
        skipped += [line + each for each in block.comments]
        line += block.line_count
        start = end
        for reader, cells in zip(readers, block.columns, strict=True):
            if len(cells):
                reader.add(cells)
            progress(start / len(text))
    return TableRows(text, separator, header, lines[:count], ragged[:count], skipped, continued), readers


def _block_by_rows(text: Text, start: int, end: int, separator: str, sizes: list[int]) -> tuple[_RowBlock, list[int]]:
    """The rows that begin before `end`, put on one line each, and the lines to report as joined."""
    line_count = text.count(b"\n", start, end)
    lines: list[str] = []
    joined: list[int] = []
    for span, cells in split_rows(text[start : after_lines(text, MAX_ROW_LINES, end)], separator):
        lines.append(UNIT_SEPARATOR.join(cells).replace("\n", " ") + "\n" * len(span))
        if len(span) > 1 and may_hide_rows(cells):
            joined += span[1:]
        if span.stop >= line_count:
            break
    return _block("".join(lines).encode(), UNIT_SEPARATOR, sizes, has_empty_cells=separator != BLANKS), joined


def _block(text: Text, separator: str, sizes: list[int], has_empty_cells: bool) -> _RowBlock:
    """Each line as a row. `sizes` grow until the cells fit. Between blanks, an empty cell leaves no trace."""
    width = len(sizes)
    split = split_lines(text, separator, sizes)
    initials = split.columns[0][:, 0]
    is_row = (split.counts > 1) | (initials != 0)
    marked = np.flatnonzero((initials == ord("#")) | (initials == ord("`"))).tolist()
    comments = [at for at in marked if _is_remark(split.lines[at].lstrip(), is_full=split.counts[at] >= width)]
    is_row[comments] = False
    rows = np.flatnonzero(is_row)
    ragged = (split.counts > width if has_empty_cells else split.counts != width)[rows]
    columns = split.columns if is_row.all() else [column.take(rows, axis=0) for column in split.columns]
    for column in columns if ragged.any() else ():
        column[np.flatnonzero(ragged)] = 0
    cut = [index for index, column in enumerate(columns) if sizes[index] < WIDEST and column[:, -1].any()]
    if not cut:
        return _RowBlock(columns, rows, ragged, comments, len(split.lines))
    for index in cut:
        sizes[index] += 8
    return _block(text, separator, sizes, has_empty_cells)


def _is_remark(line: str, is_full: bool) -> bool:
    """“#1” or “#N/A” at the start of a full row is a cell."""
    return line.startswith(("#", "`")) and (not is_full or line[1:2] in " #")
