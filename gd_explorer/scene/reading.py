"""The choices that say how a table is read."""

from typing import Annotated, Literal

from msgspec import Meta

from gd_explorer.scene.fields import Name, Rows, Section


class Reading(Section, frozen=True):
    """How to read a table. What is None is worked out from the file."""

    sheet: Name | None = None
    separator: Annotated[str, Meta(min_length=1, max_length=1)] | None = None  # " " is any run of blanks
    decimal: Literal[".", ","] | None = None
    header_row: Rows | None = None  # counted from 1; 0 for none
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    encoding: Name | None = None
