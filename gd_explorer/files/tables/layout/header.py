"""Where the table begins, below any titles and comments, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.tables.layout.head import FileHead, is_comment
from gd_explorer.files.tables.layout.splitting import BLANKS, may_hide_rows, split_rows
from gd_explorer.files.tables.layout.text import Text, after_lines, head_of
from gd_explorer.scene.reading import key_of


@dataclass(frozen=True)
class TableHeader:
    line: int  # from 1; 0 for none
    names: list[str]  # one per column, as that line has them; "" where there is none
    width: int  # how many cells that line has
    full_names: list[str]  # completed from the lines above, where they do not tell the columns apart
    start: int  # the byte at which the rows begin,
    start_line: int  # and its line
    continued: range  # the further lines of the names, if they are to be reported
    skipped: list[int]  # the other lines above the rows that hold something
    last_skipped: str  # the text of the last of them


def find_header(text: Text, name: str, separator: str, header_row: int | None) -> TableHeader:
    """`header_row` is the user's, if any. Passing back the line that was found gives the same table."""
    if header_row is None:
        head = FileHead(head_of(text), separator, name)
        found = head.header()
        if found is None or not head.are_column_names(found):
            return find_header(text, name, separator, 0)
        head.check_thousands(found)  # only here, since a saved scene has settled its header
        return find_header(text, name, separator, head.lines[found] + 1)
    above = max(header_row - 1, 0)
    start = after_lines(text, above)
    if start == len(text):
        message = _("{name} ends before line {line}, the header row.")
        raise InputError(message.format(name=name, line=header_row), key=key_of("header_row"))
    head = FileHead(head_of(text, start), separator, name, starts_with_header=header_row > 0)
    names = head.names(0) if header_row else []
    first = head.row_below_header() if header_row else head.first_row_unheaded()
    if header_row and head.lacks_name_for_row_labels(0):
        names.insert(0, "")
    width = head.width if header_row or separator == BLANKS else head.widest
    own_width = len(names)
    names += [""] * (width - len(names))
    passed = head.lines[first]
    rows_start = after_lines(text, passed, start)
    lines = text[:rows_start].decode(errors="replace").split("\n")
    own = range(above, above + head.lines[1]) if header_row else range(0)
    skipped = [at + 1 for at, line in enumerate(lines) if at not in own and line.strip(f" \t{separator}")]
    upper_rows = [cells for _span, cells in split_rows(text[after_lines(text, above - 3) : start], separator)]
    full_names = _stacked(names, upper_rows)
    continued = range(header_row + 1, own.stop + 1) if may_hide_rows(head.rows[0]) else range(0)
    return TableHeader(
        line=header_row,
        names=names,
        width=own_width,
        full_names=full_names,
        start=rows_start,
        start_line=above + passed + 1,
        continued=continued,
        skipped=skipped,
        last_skipped=lines[skipped[-1] - 1].strip() if skipped else "",
    )


def _stacked(names: list[str], upper_rows: list[list[str]]) -> list[str]:
    """The names, with the headings that stand above those which are blank or repeated."""
    names = list(names)
    for row in reversed(upper_rows):
        if not len(names) - 1 <= len(row) <= len(names) or not any(row[1:]) or is_comment(row):
            break
        uses = Counter(names)
        spanning = ""  # a merged cell has its text in the first of its columns
        for index, cell in enumerate(row + [""] * (len(names) - len(row))):
            spanning = cell or spanning
            if not names[index]:
                names[index] = " ".join(cell.split())
            elif uses[names[index]] > 1:
                names[index] = " ".join([*spanning.split(), names[index]])
    return names
