"""Which character separates the cells."""

import re
from collections import Counter

from gd_explorer.files.tables.layout.head import is_comment
from gd_explorer.files.tables.layout.splitting import BLANKS, split_rows
from gd_explorer.files.tables.layout.text import Text, head_of
from gd_explorer.files.tables.values.forms import is_value

_SEPARATORS = "\t;|, "  # the earlier wins a tie, being rarer inside a cell


def find_separator(text: Text) -> str:
    if stated := re.match(rb'"?sep=([\t -~])"?[,;\t]*\n', text, re.IGNORECASE):  # Excel's convention
        return stated[1].decode()
    head = head_of(text)
    present = [mark for mark in _SEPARATORS if mark == BLANKS or mark.encode() in head]
    return max(present, key=lambda separator: _merit(head, separator))


def _merit(head: Text, separator: str) -> float:
    """High when rows are equally long, their digits end up in numbers and dates, and a header fits them."""
    rows = [cells for _span, cells in split_rows(head, separator)]
    rows = rows[:20] + rows[20 :: 1 + len(rows) // 40]
    sample = [row for row in rows if any(row) and not is_comment(row)]
    numeric = [row for row in sample if len(row) > 1 and any(is_value(cell) for cell in row)]
    if not numeric:
        return sum(len(row) > 1 for row in sample) / (len(sample) + 1) / 100
    width, regular = Counter(map(len, numeric)).most_common(1)[0]
    values = [cell for row in numeric for cell in row if is_value(cell)]
    # “1,5 200,5” holds two numbers, though commas would also make three of it.
    spaced = sum(" " in cell for cell in values) if separator == "," else 0
    share = (sum(map(_digits, values)) - 0.01 * spaced) / sum(_digits(cell) for row in sample for cell in row)
    first = next(index for index, row in enumerate(sample) if len(row) == width and row in numeric)
    headed = first > 0 and len(sample[first - 1]) == width
    return share + regular / len(sample) * (1 if headed else 0.5)


def _digits(cell: str) -> int:
    return len(re.findall("[0-9]", cell))
