"""The rows below the header: read into columns, and found again for previews and messages."""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.cells import Text, blocks, split
from gd_explorer.files.tables.columns import Gatherer
from gd_explorer.files.tables.header import Header
from gd_explorer.files.tables.sizes import check_size


@dataclass(frozen=True)
class Rows:
    text: Text
    separator: str
    width: int
    bounds: np.ndarray  # (rows, 2): the first byte and the one after the last
    lines: np.ndarray  # from 1
    ragged: np.ndarray  # whether a row's cells cannot be matched to the columns

    def cells(self, row: int) -> list[str]:
        start, end = self.bounds[row]
        cells = split(bytes(self.text[start:end]), self.separator).row(0)
        return [cell.strip() for cell in cells[: self.width]] + [""] * (self.width - len(cells))


def read_rows(text: Text, name: str, separator: str, header: Header, progress: Progress) -> tuple[Rows, list[Gatherer]]:
    width = len(header.names)
    check_size(name, columns=width)
    gatherers = [Gatherer() for _index in range(width)]
    bounds, lines, ragged = [np.zeros((0, 2), np.int64)], [np.zeros(0, np.int64)], [np.zeros(0, bool)]
    start, line, count = header.start, header.start_line, 0
    for block in blocks(text, separator, start):
        edges = np.append(block.offsets, block.size)
        rows = np.flatnonzero((np.diff(edges) > 1) & (block.counts > 0) & ~block.comments(width))
        count += len(rows)
        check_size(name, min(count, limits.ROWS) if count < limits.ROWS + 1000 else count, width)  # notes may follow
        bounds.append(start + np.column_stack([edges[rows], edges[rows + 1]]))
        lines.append(line + block.lines[rows])
        # Between blanks, an empty cell leaves no trace of where it was.
        ragged.append((block.counts != width if separator == " " else block.overflowing(width))[rows])
        for index, gatherer in enumerate(gatherers if len(rows) else ()):
            gatherer.add(block.column(index, rows), ragged[-1])
            progress((start + block.size * (index + 1) / width) / len(text))
        start, line = start + block.size, line + block.line_count
    found = Rows(text, separator, width, np.concatenate(bounds), np.concatenate(lines), np.concatenate(ragged))
    return found, gatherers
