"""How large a table may be."""

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

MAX_BYTES = 500_000_000  # of a file, and of a workbook once unpacked
MAX_LINE = 2_000_000  # bytes
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_SHEET_CELLS = 20_000_000  # a sheet is held whole, at 32 bytes a cell, empty or not
MAX_LINES = 2 * limits.ROWS + 10_000  # room for an empty line after every row, and for notes
MAX_ROW_LINES = 200  # that one row may span
HEAD_BYTES = 200_000  # from which the layout is worked out
HEAD_ROWS = 1_000
CHUNK = 1 << 18  # bytes worked on between two calls of `progress`


def check_size(name: str, rows: int = 0, columns: int = 0, cells: int = MAX_CELLS) -> None:
    for size, limit, message in (
        (rows, limits.ROWS, _("{name} has more than {limit:,} rows, which is the limit.")),
        (columns, MAX_COLUMNS, _("{name} has more than {limit:,} columns, which is the limit.")),
        (rows * columns, cells, _("{name} spans more than {limit:,} cells (rows × columns), which is the limit.")),
    ):
        if size > limit:
            raise InputError(message.format(name=name, limit=limit))


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        message = _("{name} holds more than {limit} MB, which is the limit.")
        raise InputError(message.format(name=name, limit=MAX_BYTES // 10**6))
