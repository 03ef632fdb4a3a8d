"""Which character separates the cells."""

import re
from collections import Counter

from gd_explorer.files.tables.cells import Text, blocks
from gd_explorer.files.tables.forms import form_of
from gd_explorer.files.tables.header import HEAD_BYTES, HEAD_ROWS, is_comment

_SEPARATORS = "\t;|, "  # the earlier wins a tie, being rarer inside a cell


def find_separator(text: Text) -> str:
    if stated := re.match(rb'"?sep=([\t -~])"?[,;\t]*\n', text, re.IGNORECASE):  # Excel's convention
        return stated[1].decode()
    return max(_SEPARATORS, key=lambda separator: _merit(text, separator))


def _merit(text: Text, separator: str) -> float:
    """High when rows are equally long, their digits end up in numbers and dates, and a header fits them."""
    if separator != " " and separator.encode() not in text[:HEAD_BYTES]:
        return -1
    block = next(blocks(text, separator, size=HEAD_BYTES))
    count = min(len(block.counts), HEAD_ROWS)
    rows = (block.row(index) for index in range(count) if index < 20 or index % (1 + count // 40) == 0)
    sample = [row for row in rows if any(row) and not is_comment(row)]
    numeric = [row for row in sample if len(row) > 1 and any(form_of(cell).readers for cell in row)]
    if not numeric:
        return sum(len(row) > 1 for row in sample) / (len(sample) + 1) / 100
    width, regular = Counter(map(len, numeric)).most_common(1)[0]
    values = [cell for row in numeric for cell in row if form_of(cell).readers]
    # “1,5 200,5” holds two numbers, though commas would also make three of it.
    read = sum(_digits(cell) - 0.01 * (separator == "," and " " in cell) for cell in values)
    share = read / sum(_digits(cell) for row in sample for cell in row)
    first = next(index for index, row in enumerate(sample) if len(row) == width and row in numeric)
    headed = first > 0 and len(sample[first - 1]) == width
    return share + regular / len(sample) * (0.5 + 0.5 * headed)


def _digits(cell: str) -> int:
    return len(re.findall("[0-9]", cell))
