"""The arguments that say how a table is read. Each is named after its key in `Reading`."""

import argparse

from gd_explorer.base.i18n import _


def add_reading(parser: argparse.ArgumentParser) -> None:
    table = parser.add_argument_group(_("reading a table"))
    table.add_argument(
        "--x", action="append", default=[], metavar="COLUMN", help=_('a name, a number from 1, or "row"; repeatable')
    )
    table.add_argument("--y", metavar="COLUMN")
    table.add_argument("--where", action="append", metavar="COLUMN=VALUE", help=_("keep only these rows; repeatable"))
    table.add_argument("--sheet", metavar="NAME")
    table.add_argument("--separator", type=_separator, metavar="CHARACTER", help=_("one character, tab or space"))
    table.add_argument("--decimal", choices=(".", ","), metavar="MARK")
    table.add_argument("--header-row", type=int, metavar="N", help=_("counted from 1; 0 for none"))
    table.add_argument("--date-order", choices=("dmy", "mdy", "ymd"))
    table.add_argument("--first-year", type=int, metavar="YEAR", help=_("the earliest that a two-digit year can be"))
    table.add_argument("--encoding", metavar="NAME")
    table.add_argument(
        "--missing", action="append", metavar="CODE", help=_("a value such as -999 that counts as empty; repeatable")
    )


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text.lower(), text)
