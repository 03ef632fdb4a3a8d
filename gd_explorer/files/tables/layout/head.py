"""The first rows of a file, and which of them hold names, units and data."""

import math
import re
from collections import Counter
from itertools import pairwise

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.tables.layout.splitting import BLANKS, split_rows
from gd_explorer.files.tables.layout.text import Text
from gd_explorer.files.tables.sizes import check_size
from gd_explorer.files.tables.values.forms import MISSING, NUMBER, SUMMARY, form_of
from gd_explorer.files.tables.values.numbers import TYPED, is_currency
from gd_explorer.scene.reading import key_of

_WORDS = "words"
_REMARK = re.compile(r"(?:#+(?!N/A|\w+[!?]| of )|%+$|//|```)\s*")
_PLAIN = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
THOUSANDS = re.compile(r"[-$€£¥]*[1-9][0-9]{0,2},[0-9]{3}(?:\.[0-9]+)?")
_LETTER = re.compile(r"[A-Ea-eАБВ甲乙丙丁]")  # Latin and Cyrillic
_RULE = re.compile(r"[-=:+_ ]*")
_UNIT = re.compile(
    r"|[(\[（].*[)\]）]|in .+|\W+|units?|text|(?:°|deg ?)[CF]?|K|h|min|sec|pp[mb]|(?:sq ?)?ft|in|mph|pcs|"
    r"[kcmµμnMG]?(?:m|g|s|l|L|Hz|Pa|Wh?|V|A|N|J|mol)[23²³]?(?:/\w+)?|"
    r"(?:year|yr|month|week|day|hour|minute|second|lb|meter|metre|mile|knot|degree|dollar|euro)s?|"
    r"[万亿]元|平方米|yyyy\S*"
)


def is_comment(row: list[str]) -> bool:
    return bool(row and _REMARK.match(row[0]) and not re.fullmatch(r"#\w{1,8}", row[0]))


def _sort(cell: str) -> str:
    """What a cell has in common with the others of its column: "" if missing, else words, or a kind and a unit."""
    form = form_of(cell)
    if not form.read:
        return "" if form.kind <= MISSING else _WORDS
    has_unit = form.kind == NUMBER and form.note.isalpha() and not is_currency(form.note)
    return f"{form.kind}{form.note}" if has_unit else str(form.kind)


def _integers(cells: list[str]) -> list[int]:
    return [int(cell.rstrip(TYPED)) for cell in cells if re.fullmatch(f"[0-9]{{1,18}}{TYPED}?", cell)]


def _are_unlike_counting(rows: list[list[str]]) -> bool:
    """Whether 0, 1, … would be out of place as the first of these rows."""
    columns = list(zip(*rows, strict=True))
    decimals = [sum(bool(re.search(r"[.,][0-9]", cell)) for cell in cells) for cells in columns]
    if sum(2 * count > len(rows) for count in decimals) < 2:
        return False
    # A function sampled at 0, 0.5, 1, … may well start at (0, 1).
    cells = [cell.rstrip(TYPED) for cell in columns[0][:2]]
    start = [float(cell.replace(",", ".")) for cell in cells if _PLAIN.fullmatch(cell)]
    return len(start) < 2 or not math.isclose(start[1], 2 * start[0], rel_tol=0.02)


def _lettered_rows(rows: list[list[str]]) -> list[int]:
    """The rows like A, 1, 2 that stand next to the names, where no row of data has a letter for its label."""
    found = []
    for at, row in enumerate(rows[:20]):
        cells = [cell.strip("()（）") for cell in row if cell]
        letters = [cell for cell in cells if _LETTER.fullmatch(cell)]
        numbers = _integers(cells[len(letters) :])
        counts = len(numbers) == len(cells) - len(letters) > 1 and numbers == list(range(1, len(numbers) + 1))
        if not (counts and (cells[0] in "AaА甲" if letters else not row[0])):
            continue
        neighbours = [rows[each] for each in (at - 1, at + 1) if 0 <= each < len(rows)]
        is_by_names = any(len(each) == len(row) and set(map(_sort, each)) - {""} == {_WORDS} for each in neighbours)
        labels = [each[0] for each in rows[at + 2 :] if len(each) == len(row)]
        if (
            is_by_names
            and len(labels) > 1
            and all(len(label) > 1 and (letters or _sort(label) == _WORDS) for label in labels)
        ):
            found.append(at)
    return found


class FileHead:
    """The first rows of a file. `at` is always an index into them."""

    def __init__(self, head: Text, separator: str, name: str, starts_with_header: bool = False) -> None:
        found = list(split_rows(head, separator))
        self.name = name
        self.separator = separator
        self.lines = [0, *(span.stop for span, _cells in found)]  # where each row begins, and where the last one ends
        self.rows = rows = [cells for _span, cells in found]
        check_size(name, columns=len(rows[len(rows) // 2]))
        self.sorts = [[] if is_comment(row) else [_sort(cell) for cell in row] for row in rows]
        self._lettered = _lettered_rows(rows)
        for at in self._lettered:
            self.sorts[at] = []
        body = [at for at in range(1 if starts_with_header else 0, len(rows)) if set(self.sorts[at]) - {"", _WORDS}]
        body = body or [at for at, sorts in enumerate(self.sorts) if any(sorts)]
        # Later rows win a tie, since what is not the table mostly stands above it.
        self.width = Counter(len(rows[at]) for at in reversed(body)).most_common(1)[0][0] if body else 0
        self.body = [at for at in body if len(rows[at]) == self.width]
        self.widest = max((len(rows[at]) for at in body if not any(rows[at][self.width :])), default=0)
        self.filled_width = max((i + 1 for at in self.body for i, cell in enumerate(rows[at]) if cell), default=0)
        self.expected: dict[int, str] = {}  # the sort of each column of numbers or dates
        for index in range(self.width):
            counts = Counter(self.sorts[at][index] for at in reversed(self.body) if self.sorts[at][index])
            if counts and counts.most_common(1)[0][0] != _WORDS:
                self.expected[index] = counts.most_common(1)[0][0]
        # Per row: how many cells fit their column of numbers or dates, and how many clash with it.
        fits = [
            [sorts[i] == sort for i, sort in self.expected.items() if any(sorts[i : i + 1])] for sorts in self.sorts
        ]
        self.fitting = [row.count(True) for row in fits]
        self.clashing = [row.count(False) for row in fits]
        self.data = [at for at in range(len(rows)) if self._has_values(at) and not self.clashing[at]]

    def header(self) -> int | None:
        if not self.expected:
            return self.body[0] if self.body else None
        first = self._first_row()
        candidates: list[int] = []
        for at in reversed(range(first)):
            if self._is_names(at):
                candidates.append(at)
            elif candidates and not any(self.sorts[at]):
                break
        best = max(candidates, key=self._merit, default=None)  # of equals, the lowest: it names single columns
        if self._has_numbers_as_names(first) and (best is None or self._filled(best) < self._filled(first)):
            return first
        if best is not None:
            return best
        if first not in self.data:
            return first if self._is_names(first) else None
        above = next((at for at in reversed(range(first)) if re.search(r"\w", "".join(self.rows[at]))), None)
        if above is None or self._is_spoiled_row(above):
            return None
        names = self.names(above)  # such as those in a comment
        is_whole = len(names) == self.width and names[-1] and not self._is_prose(names)
        return above if is_whole and any(_sort(names[index]) == _WORDS for index in self.expected) else None

    def are_column_names(self, at: int) -> bool:
        """Whether the row has as many names as there are columns. If not, it is a title, or the separator is wrong."""
        count = len(self.names(at))
        if self.lacks_name_for_row_labels(at):
            return True
        if self.separator == BLANKS:
            return count == self.width
        if count < self.filled_width:
            message = _(
                "Line {line} of {name} has {names} names, but the rows below have {cells} cells. "
                "Choose the separator (--separator) or the header row (--header-row; 0 for none)."
            )
            raise self._doubt(message, at)
        return True

    def first_row_unheaded(self) -> int:
        """The first row that may hold a point."""
        at = next(iter(self.data or self.body), 0)
        while at and self._has_values(at - 1):
            at -= 1
        return at

    def row_below_header(self) -> int:
        """The first row after the header, its units and its underlining."""
        for at, row in enumerate(self.rows[1:4], 1):
            is_rule = all(map(_RULE.fullmatch, row)) and "--" in "".join(row).replace("=", "-")
            if not (is_rule or self._numbers_the_columns(at) or (self.clashing[at] and self._is_units(at))):
                return at
        return min(len(self.rows), 4)

    def names(self, at: int) -> list[str]:
        row = list(self.rows[at])
        if is_comment(row) and not (row[0] == "#" and len(row) == self.width):
            row[0] = _REMARK.sub("", row[0], count=1)
            row = row if row[0] else row[1:]
        if len(row) == self.width + 1 and row[0].lower() in ("data:", "columns:"):
            del row[0]
        for index in reversed(range(1, len(row))):
            if len(row) > self.width and row[index].startswith(("(", "[")):
                row[index - 1] += " " + row.pop(index)  # “time (s)”, split at its blank
        return [" ".join(cell.split()) for cell in row]

    def lacks_name_for_row_labels(self, header: int) -> bool:
        """Whether the first column holds labels and has no name, as R and pandas print it."""
        if not len(self.names(header)) + 1 == self.width == self.filled_width:
            return False
        labels = [self.rows[at][0] for at in self.body if at > header]
        numbers = _integers(labels)
        counting = len(numbers) == len(labels) and all(a < b for a, b in pairwise(numbers)) and numbers[:1] <= [1]
        is_text = not self.expected.get(0, "").startswith(str(NUMBER))
        return counting or is_text

    def check_thousands(self, header: int) -> None:
        """A cell too many in each row may also be a number such as 1,234.5 that its comma has split."""
        below = [at for at in self.body if at > header and len(self.rows[at]) >= self.width]
        if self.separator != "," or not below or not self.lacks_name_for_row_labels(header):
            return
        for column in range(1, self.width - 1):
            joined = [",".join(self.rows[at][column : column + 2]) for at in below]
            if all(map(THOUSANDS.fullmatch, joined)):
                message = _(
                    "Line {line} of {name} has one cell more than there are names. If {number} is one number, put "
                    "such numbers in quotes. If the first column labels the rows, give it a name."
                )
                raise InputError(message.format(line=self.lines[below[0]] + 1, name=self.name, number=joined[0]))

    def _first_row(self) -> int:
        """The first row of data. Above a header, “Rows,120” or years that group its columns only look like one."""
        for above, below in pairwise(self.data[:21]):
            fullest = max(sum(map(bool, self.rows[at])) for at in range(above + 1) if self.sorts[at])
            is_alone = above == self.data[0]
            for at in range(above + 1, below):
                if not self._is_names(at) or self.fitting[at] or self.rows[at] in self.rows[:at]:
                    continue
                if is_alone and self._has_years(above, repeats=True):
                    return below
                if not self._has_varied_names(at) or self._starts_like_data(at):
                    continue
                is_apart = not any(self.rows[at - 1]) and any(self.rows[min(below + 1, len(self.rows) - 1)])
                if self._filled(at) > fullest or (is_alone and is_apart):
                    return below
                if is_alone and not any(map(self._is_names, range(at))) and not self._has_numbers_as_names(above):
                    message = _(
                        "Line {line} of {name} may be the header, but the line above it looks like a row of data. "
                        "Choose the header row (--header-row; 0 for none)."
                    )
                    raise self._doubt(message, at)
        return next(iter(self.data or self.body), 0)

    def _doubt(self, message: str, at: int) -> InputError:
        line = self.lines[at] + 1
        message = message.format(line=line, name=self.name, names=len(self.names(at)), cells=self.filled_width)
        return InputError(message, line=line, key=key_of("header_row"))

    def _has_values(self, at: int) -> bool:
        return self.fitting[at] >= (1 if len(self.rows[at]) >= self.width else 2)

    def _filled(self, at: int) -> int:
        return min(len(set(self.rows[at]) - {""}), self.width)

    def _is_prose(self, row: list[str]) -> bool:
        """Whether the row is like “NOTE: measured in spring” or “BEGIN DATA:”."""
        colons = [cell for cell in row if re.search(r"\w:(?: |$)", cell)]
        return len(colons) == 1 and (self.separator == BLANKS or len(row) < self.width)

    def _is_spoiled_row(self, at: int) -> bool:
        """Whether the row is data with a word in place of a number, such as “12,NR”."""
        has_total_column = any(form_of(cell).kind == SUMMARY for cell in self.rows[at][1:])
        if self.fitting[at] < max(self.clashing[at], 1) or has_total_column or self._has_years(at):
            return False
        return self._starts_like_data(at)

    def _starts_like_data(self, at: int) -> bool:
        first_cell = self.rows[at][0]
        recurs = bool(first_cell) and any(self.rows[below][0] == first_cell for below in self.data if below > at)
        return recurs or self.sorts[at][0] == self.expected.get(0)

    def _is_names(self, at: int) -> bool:
        row = self.rows[at]
        named = sum(bool(row[index]) for index in self.expected if index < len(row))
        is_full = 2 * named >= len(self.expected) and self._filled(at) >= min(2, self.filled_width)
        return is_full and self.clashing[at] > 0 and not self._is_prose(self.names(at)) and not self._is_spoiled_row(at)

    def _has_varied_names(self, at: int) -> bool:
        """Whether the columns of numbers differ in this row, as they do not in “NR,NR”."""
        return len(self.expected) == 1 or len({cell for i, cell in enumerate(self.rows[at]) if i in self.expected}) > 1

    def _merit(self, at: int) -> tuple[bool, ...]:
        is_wordy = self.clashing[at] > self.fitting[at] or self._has_years(at)
        is_wide = len(self.names(at)) >= self.filled_width - 1
        return not self._is_units(at), is_wordy, is_wide, self._has_varied_names(at)

    def _is_units(self, at: int) -> bool:
        cells = [cell for index, cell in enumerate(self.rows[at]) if index in self.expected]
        units = sum(bool(_UNIT.fullmatch(cell) or is_currency(cell)) for cell in cells)
        return not self.fitting[at] and 2 * units > len(cells)

    def _numbers_the_columns(self, at: int) -> bool:
        """Whether the row is the 1, 2, 3 or (1), (2), (3) that yearbooks print below the names."""
        if at in self._lettered:
            return True
        row = self.rows[at]
        columns = [index for index, sort in enumerate(self.sorts[at]) if sort == str(NUMBER)]
        numbers = _integers([row[index].strip("()") for index in columns])
        if len(columns) < 2 or numbers != list(range(1, len(columns) + 1)):
            return False
        below = [self.rows[each][index] for each in self.body if each > at for index in columns if index < self.width]
        is_unlike_data = len(columns) > 2 and len(below) > 9 and min(_integers(below), default=100) >= 100
        is_above_words = len(self.expected) < len(columns) == self.width == len(row)
        return is_unlike_data or is_above_words or all(row[index].startswith("(") for index in columns)

    def _has_numbers_as_names(self, at: int) -> bool:
        """Whether the row holds years, or the 0, 1, 2 that pandas writes."""
        row = self.rows[at]
        below = [self.rows[each] for each in self.body if each > at]
        if row[:1] == [""] and len(row) > 1 and _integers(row) == list(range(len(row) - 1)):
            return bool(below) and all(each[0] for each in below)  # an index
        if len(row) == self.width > 1 and _integers(row) == list(range(len(row))):
            return _are_unlike_counting(below)
        return self._has_years(at)

    def _has_years(self, at: int, repeats: bool = False) -> bool:
        """Whether the row's numbers are years in order, above columns that hold no years."""
        columns = [index for index, sort in enumerate(self.sorts[at][: self.width]) if sort == str(NUMBER)]
        years = _integers([self.rows[at][index] for index in columns])
        below = [self.rows[each] for each in self.body if each > at]
        if not below or not years or len(years) < len(columns) or not all(1800 <= year <= 2100 for year in years):
            return False
        others = _integers([row[index] for row in below for index in columns])
        if len(years) == 1:
            return not any(100 <= other < 100_000 for other in others)
        steps = {second - first for first, second in pairwise(dict.fromkeys(years) if repeats else years)}
        in_order = all(0 < step <= 20 for step in steps) or all(-20 <= step < 0 for step in steps)
        alike = sum(1800 <= other <= 2100 for other in others) / (len(below) * len(columns))
        return in_order and alike < (0.9 if _WORDS in self.sorts[at] else 0.5)
