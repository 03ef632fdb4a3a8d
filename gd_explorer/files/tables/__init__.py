"""Tables as people have them, from bytes to the columns of a fit."""

from gd_explorer.files.tables.codes import spelled
from gd_explorer.files.tables.reader import TABLE_SUFFIXES, read_table
from gd_explorer.files.tables.sizes import MAX_BYTES
from gd_explorer.files.tables.table import SuspectedCodes, Table

__all__ = ["MAX_BYTES", "TABLE_SUFFIXES", "SuspectedCodes", "Table", "read_table", "spelled"]
