"""Tables as people have them, from bytes to the columns of a fit."""

from gd_explorer.files.tables.reader import TABLE_SUFFIXES, read_frame, read_table
from gd_explorer.files.tables.selection.variables import ROW
from gd_explorer.files.tables.sizes import MAX_BYTES
from gd_explorer.files.tables.table import SuspectedCodes, Table
from gd_explorer.files.tables.values.codes import spelled

__all__ = ["MAX_BYTES", "ROW", "TABLE_SUFFIXES", "SuspectedCodes", "Table", "read_frame", "read_table", "spelled"]
