"""Where the cells of delimited text begin and end, found a block of rows at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gd_explorer.files.tables.sizes import CHUNK

Text = bytes | bytearray

UNIT_SEPARATOR = "\x1f"  # between cells that were cut beforehand, where quotes mean nothing
WIDEST = 64  # bytes; a longer cell is text
_NEWLINE, _QUOTE = b'\n"'
_KEEP = np.tril(np.full((WIDEST + 1, WIDEST), 255, np.uint8), -1)  # row n keeps the first n bytes


@dataclass(frozen=True)
class Block:
    text: bytes
    starts: np.ndarray  # per cell
    ends: np.ndarray
    firsts: np.ndarray  # per row: its first cell,
    counts: np.ndarray  # its number of cells,
    offsets: np.ndarray  # its first byte,
    lines: np.ndarray  # and its line, from 0
    size: int  # bytes taken
    line_count: int

    def row(self, index: int) -> list[str]:
        cells = slice(self.firsts[index], self.firsts[index] + self.counts[index])
        bounds = zip(self.starts[cells].tolist(), self.ends[cells].tolist(), strict=True)
        return [unquoted(self.text[start:end].decode(errors="replace")) for start, end in bounds]

    def column(self, index: int, rows: np.ndarray) -> np.ndarray:
        """(rows, a multiple of 8) bytes: each cell, padded with zeros."""
        cells = np.minimum(self.firsts[rows] + index, len(self.starts) - 1)
        starts = self.starts[cells]
        lengths = np.where(index < self.counts[rows], self.ends[cells] - starts, 0)
        long = lengths > WIDEST
        lengths[long] = 1
        width = max(8, -(-int(lengths.max()) // 8) * 8)
        matrix = sliding_window_view(np.frombuffer(self.text, np.uint8), width)[starts]
        matrix &= _KEEP[:, :width].take(lengths, axis=0)
        matrix[long, 0] = ord("t")
        return matrix

    def overflowing(self, width: int) -> np.ndarray:
        """Per row: whether it holds something beyond `width` cells."""
        if self.counts.max() <= width:
            return np.zeros(len(self.counts), bool)
        blank = np.isin(np.frombuffer(self.text, np.uint8), list(b' \t"'))
        ink = np.concatenate([[0], np.cumsum(~blank)])
        filled = np.concatenate([[0], np.cumsum(ink[self.ends] > ink[self.starts])])
        return filled[self.firsts + self.counts] > filled[self.firsts + np.minimum(self.counts, width)]

    def comments(self, width: int) -> np.ndarray:
        """Per row: whether it is a remark. “#1” or “#N/A” at the start of a full row is a cell."""
        data = np.frombuffer(self.text, np.uint8)
        first, second = data[self.offsets], data[self.offsets + 1]
        rows = np.flatnonzero((first == ord("#")) | (first == ord("`")))
        found = np.zeros(len(first), bool)
        found[rows] = (self.counts[rows] < width) | np.isin(second[rows], list(b" #"))
        return found


def unquoted(cell: str) -> str:
    cell = cell.strip(" \t")
    return cell[1:-1].replace('""', '"').strip(" \t") if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def blocks(text: Text, separator: str, start: int = 0, size: int = CHUNK) -> Iterator[Block]:
    while start < len(text):
        end = text.find(b"\n", start + size) + 1 or len(text)
        block = split(bytes(text[start:end]), separator, more=end < len(text))
        yield block
        start += block.size


def split(text: bytes, separator: str, more: bool = False) -> Block:
    """`text` ends with a line feed. If there is `more`, a row whose quote is still open is left for the next block."""
    marks = b" \t" if separator == " " else separator.encode()
    data = np.frombuffer(text, np.uint8)
    is_break = data == _NEWLINE
    newlines = np.flatnonzero(is_break)
    for mark in marks:
        is_break |= data == mark
    ends = np.flatnonzero(is_break)
    if separator != UNIT_SEPARATOR and b'"' in text:
        quotes = _quotes(text, marks)
        if len(quotes) % 2 and not (more and (np.searchsorted(quotes, newlines) % 2 == 0).any()):
            quotes = quotes[:-1]
        toggles = np.zeros(len(data), bool)
        toggles[quotes] = True
        ends = ends[~np.logical_xor.accumulate(toggles)[ends]]
    lasts = np.flatnonzero(data[ends] == _NEWLINE)
    ends = ends[: lasts[-1] + 1]
    starts = np.concatenate([[0], ends[:-1] + 1])
    bounds = np.concatenate([[0], lasts + 1])
    offsets, size = starts[bounds[:-1]], int(ends[-1]) + 1
    lines = np.arange(len(offsets)) if len(offsets) == len(newlines) else np.searchsorted(newlines, offsets)
    if separator == " ":
        kept = np.flatnonzero(ends > starts)
        starts, ends, bounds = starts[kept], ends[kept], np.searchsorted(kept, bounds)
    line_count = int(np.searchsorted(newlines, size))
    return Block(text + bytes(WIDEST), starts, ends, bounds[:-1], np.diff(bounds), offsets, lines, size, line_count)


def _quotes(text: bytes, marks: bytes) -> np.ndarray:
    """The quotes that open and close cells, in turn. One in the middle of a cell, as in 12" pipe, does neither."""
    data = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    is_edge = np.zeros(256, bool)
    is_edge[list(marks + b'\n"')] = True
    before = quotes[::2] - 1
    before -= (data[before] == ord(" ")) & (b" " not in marks)
    if is_edge[data[before]].all() and is_edge[data[quotes[1::2] + 1]].all():
        return quotes
    edge = re.escape(marks) + rb"\n"
    cell = re.compile(rb'(?<![^%b]) {0,64}+(")(?:[^"]++|"")*+(?:(") {0,64}(?=[%b])|\Z)' % (edge, edge))
    return np.array([at for match in cell.finditer(text) for at in (match.start(1), match.start(2)) if at >= 0], int)
