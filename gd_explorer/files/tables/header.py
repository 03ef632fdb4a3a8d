"""Where the table begins, below any titles and comments, and what its columns are called."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.tables.cells import Text, blocks
from gd_explorer.files.tables.forms import MISSING, NUMBER, form_of
from gd_explorer.files.tables.numbers import TYPED, is_currency
from gd_explorer.files.tables.sizes import check_size

HEAD_BYTES = 200_000
HEAD_ROWS = 1_000

_REMARK = re.compile(r"(?:#+(?!N/A|\w+[!?]| of )|%+$|//|```)\s*")
_PLAIN = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_RULE = re.compile(r"[-=:+_ ]*")
_UNIT = re.compile(
    r"|[(\[（].*[)\]）]|in .+|\W+|units?|text|(?:°|deg ?)[CF]?|K|h|min|sec|pp[mb]|(?:sq ?)?ft|in|mph|pcs|"
    r"[kcmµμnMG]?(?:m|g|s|l|L|Hz|Pa|Wh?|V|A|N|J|mol)[23²³]?(?:/\w+)?|"
    r"(?:year|yr|month|week|day|hour|minute|second|lb|meter|metre|mile|knot|degree|dollar|euro)s?|"
    r"[万亿]元|平方米|yyyy\S*"
)


@dataclass(frozen=True)
class Header:
    line: int  # from 1; 0 for none
    names: list[str]  # one per column; "" where there is none
    start: int  # the byte at which the rows begin,
    start_line: int  # and its line


def is_comment(row: list[str]) -> bool:
    return bool(row and _REMARK.match(row[0]) and not re.fullmatch(r"#\w{1,8}", row[0]))


def find_header(text: Text, name: str, separator: str, header_row: int | None) -> Header:
    skipped = max((header_row or 0) - 1, 0)
    start = 0
    for _line in range(skipped):
        start = text.find(b"\n", start) + 1
        if start == len(text):
            raise InputError(_("{name} ends before line {line}, the header row.").format(name=name, line=header_row))
    block = next(blocks(text, separator, start, HEAD_BYTES))
    check_size(name, columns=int(block.counts[len(block.counts) // 2]))
    head = _Head([block.row(index) for index in range(min(len(block.counts), HEAD_ROWS))], bool(header_row))
    at = 0 if header_row else head.header() if header_row is None else None
    if separator == " " and at is not None and len(head.names(at)) > head.width and not header_row:
        at = None  # a title, or names that hold spaces and cannot be told apart
    first = head.first_row() if at is None else head.row_below(at)
    names = [] if at is None else head.names(at)
    lines = [*(block.lines + skipped + 1).tolist(), block.line_count + skipped + 1]
    if at is not None and len(names) < head.width:
        if len(names) == head.width - 1 and head.has_row_labels(first):
            names.insert(0, "")  # as R and pandas print them
        elif not header_row and len(names) < head.filled_width:
            message = _(
                "Line {line} of {name} has {names} names, but the rows below have {cells} cells. "
                "Choose the separator (--separator) or the header row (--header-row; 0 for none)."
            )
            raise InputError(message.format(line=lines[at], name=name, names=len(names), cells=head.filled_width))
    if at is not None and not header_row:  # so that passing the row back gives the same table
        return find_header(text, name, separator, lines[at])
    names += [""] * ((head.widest if at is None and separator != " " else head.width) - len(names))
    offset = int(block.offsets[first]) if first < len(block.offsets) else block.size
    return Header(0 if at is None else lines[at], names, start + offset, lines[first])


def _sort(cell: str) -> str:
    """What a cell has in common with the others of its column: "" if missing, else text, or a kind and a unit."""
    form = form_of(cell)
    if not form.readers:
        return "" if form.kind <= MISSING else "text"
    return f"{form.kind}{form.note if form.note.isalpha() and not is_currency(form.note) else ''}"


def _integers(cells: list[str]) -> list[int]:
    return [int(cell.rstrip(TYPED)) for cell in cells if re.fullmatch(f"[0-9]{{1,18}}{TYPED}?", cell)]


def _are_unlike_counting(rows: list[list[str]]) -> bool:
    """Whether 0, 1, … would be out of place as the first of these rows."""
    columns = list(zip(*rows, strict=True))
    decimal = [2 * sum(bool(re.search(r"[.,][0-9]", cell)) for cell in cells) > len(rows) for cells in columns]
    if sum(decimal) < 2:
        return False
    # A function sampled at 0, 0.5, 1, … may well start at (0, 1).
    start = [float(cell.replace(",", ".")) for each in columns[0][:2] if _PLAIN.fullmatch(cell := each.rstrip(TYPED))]
    return len(start) < 2 or not math.isclose(start[1], 2 * start[0], rel_tol=0.02)


class _Head:
    """The first rows of a file."""

    def __init__(self, rows: list[list[str]], starts_with_header: bool) -> None:
        self.rows = rows
        self.sorts = [[] if is_comment(row) else [_sort(cell) for cell in row] for row in rows]
        body = [at for at in range(starts_with_header, len(rows)) if set(self.sorts[at]) - {"", "text"}]
        body = body or [at for at, sorts in enumerate(self.sorts) if any(sorts)]
        # Later rows win a tie, since what is not the table mostly stands above it.
        self.width = Counter(len(rows[at]) for at in reversed(body)).most_common(1)[0][0] if body else 0
        self.body = [at for at in body if len(rows[at]) == self.width]
        self.widest = max((len(rows[at]) for at in body if not any(rows[at][self.width :])), default=0)
        self.filled_width = max(
            (index + 1 for at in self.body for index, cell in enumerate(rows[at]) if cell), default=0
        )
        self.expected: dict[int, str] = {}  # the sort of each column of numbers or dates
        for index in range(self.width):
            counts = Counter(sort for at in reversed(self.body) if (sort := self.sorts[at][index]))
            if counts and (sort := counts.most_common(1)[0][0]) != "text":
                self.expected[index] = sort

    def _tally(self, at: int) -> tuple[int, int]:
        """How many cells fit their column of numbers or dates, and how many clash with it."""
        fits = [sort == self.expected[i] for i, sort in enumerate(self.sorts[at]) if sort and i in self.expected]
        return sum(fits), len(fits) - sum(fits)

    def _is_data(self, at: int) -> bool:
        fitting, clashing = self._tally(at)
        return fitting > 0 and not clashing and (len(self.rows[at]) >= self.width or fitting > 1)

    def _filled(self, at: int) -> int:
        return min(len(set(self.rows[at]) - {""}), self.width)

    def _is_names(self, at: int) -> bool:
        row = self.rows[at]
        named = sum(bool(row[index]) for index in self.expected if index < len(row))
        return (
            self._tally(at)[1] > 0 and 2 * named >= len(self.expected) and self._filled(at) >= min(2, self.filled_width)
        )

    def first_row(self) -> int:
        """The first row of data. Details such as “Rows,120” above a header only look like one."""
        data = [at for at in range(len(self.rows)) if self._is_data(at)]
        for count, (above, below) in enumerate(pairwise(data[:21]), 1):
            for at in range(above + 1, below):
                if not self._is_names(at) or self._tally(at)[0] or self.rows[at] in self.rows[:at]:
                    continue
                fuller = self._filled(at) > max(self._filled(row) for row in range(at) if self.sorts[row])
                if fuller or (2 * count < len(data) and not any(map(self._is_names, range(at)))):
                    return below
        return data[0] if data else self.body[0] if self.body else 0

    def header(self) -> int | None:
        if not self.expected:
            return self.body[0] if self.body else None
        first = self.first_row()
        candidates: list[int] = []
        for at in reversed(range(first)):
            if self._is_names(at):
                candidates.append(at)
            elif candidates and not any(self.sorts[at]):
                break
        best = max(candidates, key=self._merit, default=None)
        if self._has_numbers_as_names(first) and (best is None or self._filled(best) < self._filled(first)):
            return first
        if best is not None:
            return best
        if not self._is_data(first):
            return first if self._is_names(first) else None
        above = next((at for at in reversed(range(first)) if re.search(r"\w", "".join(self.rows[at]))), None)
        if above is None or len(names := self.names(above)) != self.width or not names[-1]:
            return None
        return above if any(_sort(names[index]) == "text" for index in self.expected) else None

    def _merit(self, at: int) -> tuple[bool, bool, int]:
        fitting, clashing = self._tally(at)
        return not self._is_units(at), clashing > fitting or not fitting, self._filled(at)

    def _is_units(self, at: int) -> bool:
        cells = [cell for index, cell in enumerate(self.rows[at]) if index in self.expected]
        units = sum(bool(_UNIT.fullmatch(cell) or is_currency(cell)) for cell in cells)
        return not self._tally(at)[0] and 2 * units > len(cells)

    def _has_numbers_as_names(self, at: int) -> bool:
        """Years above columns that hold no years, or the 0, 1, 2 that pandas writes."""
        row, below = self.rows[at], [self.rows[each] for each in self.body if each > at]
        if row[:1] == [""] and len(row) > 1 and _integers(row) == list(range(len(row) - 1)):
            return bool(below) and all(each[0] for each in below)  # an index
        if len(row) == self.width > 1 and _integers(row) == list(range(len(row))):
            return _are_unlike_counting(below)
        columns = [index for index, sort in enumerate(self.sorts[at]) if sort == str(NUMBER) and index < self.width]
        years = _integers([row[index] for index in columns])
        if not below or not years or len(years) < len(columns) or not all(1800 <= year <= 2100 for year in years):
            return False
        others = _integers([each[index] for each in below for index in columns])
        if len(years) == 1:
            return not any(100 <= other < 100_000 for other in others)
        steps = {second - first for first, second in pairwise(years)}
        in_order = all(0 < step <= 20 for step in steps) or all(-20 <= step < 0 for step in steps)
        alike = sum(1800 <= other <= 2100 for other in others) / (len(below) * len(columns))
        return in_order and alike < (0.9 if "text" in self.sorts[at] else 0.5)

    def row_below(self, header: int) -> int:
        """The first row after the header, its units and its underlining."""
        at = header + 1
        while at < min(len(self.rows), header + 4):
            rule = all(map(_RULE.fullmatch, self.rows[at])) and "--" in "".join(self.rows[at]).replace("=", "-")
            if not (rule or (self._tally(at)[1] and self._is_units(at))):
                break
            at += 1
        return at

    def names(self, at: int) -> list[str]:
        row = list(self.rows[at])
        if is_comment(row) and not (row[0] == "#" and len(row) == self.width):
            row[0] = _REMARK.sub("", row[0], count=1)
            row = row if row[0] else row[1:]
        while len(row) > self.width and (units := [i for i, cell in enumerate(row) if i and cell[:1] in ("(", "[")]):
            row[units[0] - 1] += " " + row.pop(units[0])  # “time (s)”, split at its blank
        return [" ".join(cell.split()) for cell in row]

    def has_row_labels(self, first: int) -> bool:
        labels = [self.rows[at][0] for at in self.body if at >= first]
        numbers = _integers(labels)
        counting = len(numbers) == len(labels) and all(a < b for a, b in pairwise(numbers)) and numbers[:1] <= [1]
        is_text = not self.expected.get(0, "").startswith(str(NUMBER))
        return self.filled_width == self.width and (counting or is_text)
