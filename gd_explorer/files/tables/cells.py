"""Where the cells of delimited text begin and end, found for a block of rows at a time.

numpy's loadtxt is no faster at this, and neither takes ragged rows nor tells their lines. The csv module does both,
at a fifth of the speed.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_explorer.files.tables.sizes import HEAD_BYTES
from gd_explorer.files.tables.text import Text, line_end

Cells = NDArray[np.uint8]  # (rows, a multiple of 8): each cell's UTF-8, padded with at least one zero
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

BLANKS = " "  # as a separator, any run of spaces and tabs
UNIT_SEPARATOR = "\x1f"  # between cells that were cut beforehand, where quotes mean nothing
WIDEST = 64  # bytes; a cell that long is text
_OVERHANG = 1 << 15  # bytes by which a quoted cell may run past the end of a block
_NEWLINE, _QUOTE, _SPACE = b'\n" '
_KEEP = np.tril(np.full((WIDEST + 1, WIDEST + 8), 255, np.uint8), -1)  # row n keeps the first n bytes


@dataclass(frozen=True)
class RowBlock:
    text: Text  # with room for the widest cell at its end
    starts: Indices  # per cell
    ends: Indices
    firsts: Indices  # per row: its first cell,
    counts: Indices  # and how many it has
    lines: Indices  # where each row begins, from 0, and where the next block does
    size: int  # bytes

    def rows(self) -> list[list[str]]:
        return [self.row(index) for index in range(len(self.counts))]

    def row(self, index: int) -> list[str]:
        cells = slice(self.firsts[index], self.firsts[index] + self.counts[index])
        bounds = zip(self.starts[cells].tolist(), self.ends[cells].tolist(), strict=True)
        return [unquoted(self.text[start:end].decode(errors="replace")) for start, end in bounds]

    def column(self, index: int, rows: Indices) -> Cells:
        """A row that is too short has an empty cell."""
        cells = np.minimum(self.firsts[rows] + index, len(self.starts) - 1)
        starts = self.starts[cells]
        lengths = np.minimum(self.ends[cells] - starts, np.where(self.counts[rows] > index, WIDEST, 0))
        width = 8 * (int(lengths.max()) // 8 + 1)
        windows = np.ndarray(len(self.text) - width, f"V{width}", self.text, strides=1)  # one starts at every byte
        matrix: Cells = windows[starts].view(np.uint8).reshape(-1, width)
        matrix &= _KEEP[:, :width].take(lengths, axis=0)
        return matrix

    def comments(self, width: int) -> Mask:
        """Per row: whether it is a remark. “#1” or “#N/A” at the start of a full row is a cell."""
        data = np.frombuffer(self.text, np.uint8)
        starts = self.starts[self.firsts]
        found: Mask = (data[starts] == ord("#")) | (data[starts] == ord("`"))
        found[found] = (self.counts[found] < width) | np.isin(data[starts[found] + 1], list(b" #"))
        return found

    def overflowing(self, width: int) -> Mask:
        """Per row: whether it holds something beyond `width` cells."""
        found = self.counts > width
        if not found.any():
            return found
        data = np.frombuffer(self.text, np.uint8)
        is_ink = (data > _SPACE) & (data != _QUOTE)
        is_ink[self.ends] = False
        firsts = self.firsts[found]
        spans = np.column_stack([self.starts[firsts + width], self.ends[firsts + self.counts[found] - 1]])
        found[found] = np.logical_or.reduceat(is_ink, spans.ravel())[::2]
        return found


def unquoted(cell: str) -> str:
    cell = cell.strip(" \t")
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip(" \t") if is_quoted else cell


def split(text: Text, separator: str, start: int = 0, size: int = HEAD_BYTES) -> RowBlock:
    """The rows that begin within `size` bytes of `start`. Even an empty line is a row, with one cell."""
    end = line_end(text, start + size)
    has_quotes = separator != UNIT_SEPARATOR and text.find(b'"', start, end) >= 0
    chunk = text[start : line_end(text, end + _OVERHANG) if has_quotes else end]
    if separator == BLANKS:
        chunk = chunk.replace(b"\t", b" ")
    data = np.frombuffer(chunk, np.uint8)
    is_break = (data == _NEWLINE) | (data == ord(separator))
    if has_quotes:
        is_break &= ~_quoted(chunk, separator, is_break)
    ends = np.flatnonzero(is_break)
    starts = np.append(0, ends[:-1] + 1)
    lasts = np.flatnonzero(data[ends] == _NEWLINE)
    lasts = lasts[: ends[lasts].searchsorted(end - start - 1) + 1]
    firsts = np.append(0, lasts + 1)
    size = int(ends[lasts[-1]]) + 1
    lines = np.arange(len(firsts))
    if has_quotes:
        lines[1:] = np.flatnonzero(is_break[np.flatnonzero(data[:size] == _NEWLINE)]) + 1
    if separator == BLANKS:
        is_kept = ends > starts
        is_kept[lasts] |= ~np.logical_or.reduceat(is_kept[: firsts[-1]], firsts[:-1])
        kept = np.flatnonzero(is_kept)
        starts = starts[kept]
        ends = ends[kept]
        firsts = kept.searchsorted(firsts)
    return RowBlock(chunk + bytes(2 * WIDEST), starts, ends, firsts[:-1], np.diff(firsts), lines, size)


def _quoted(chunk: Text, separator: str, is_break: Mask) -> Mask:
    """Per byte: whether it is in a quoted cell. A stray quote, as in 12" pipe, must not swallow the rows below it."""
    data = np.frombuffer(chunk, np.uint8)
    is_quote = data == _QUOTE
    quotes = np.flatnonzero(is_quote)
    is_edge = is_break | is_quote
    if not (is_edge[quotes[::2] - 1].all() and is_edge[quotes[1::2] + 1].all()):
        # A quoted cell has nothing but spaces between its quotes and the separators.
        edge = re.escape(separator) + r"\n"
        not_in_text = "" if separator == BLANKS else f'(?<![^{edge} ] ")'
        cell = re.compile(f'("(?<![^{edge} ]"){not_in_text}(?:[^"]++|"")*+)"(?= {{0,64}}[{edge}])'.encode())
        quotes = np.array([at for match in cell.finditer(chunk) for at in match.span(1)], np.intp)
    pairs = quotes[: len(quotes) // 2 * 2].reshape(-1, 2)
    inside = _between(pairs, len(data))
    newlines = np.flatnonzero(data == _NEWLINE)
    ends_in_digit = data[newlines - 1] - ord("0") < 10
    tops = np.flatnonzero(inside[newlines] & ends_in_digit)
    tops = tops[ends_in_digit[tops + 1] & ~inside[newlines[tops - 1]]]
    if not len(tops):
        return inside
    # Ditto marks and inches stand in one column of lines that are whole rows without them.
    breaks = np.flatnonzero(is_break)
    widths = np.diff(np.flatnonzero(data[breaks] == _NEWLINE), prepend=-1)
    tops = tops[(widths[tops] > 1) & (widths[tops] == widths[tops + 1])]
    joining = pairs[:, 0].searchsorted(newlines[tops]) - 1
    is_stray = np.diff(breaks.searchsorted(pairs[joining]))[:, 0] % widths[tops] == 0
    return _between(np.delete(pairs, joining[is_stray], axis=0), len(data)) if is_stray.any() else inside


def _between(pairs: Indices, size: int) -> Mask:
    """True from the first place of each pair up to its second."""
    lengths = np.diff(pairs.ravel(), prepend=0, append=size)
    return np.repeat(np.arange(len(lengths)) & 1 == 1, lengths)
