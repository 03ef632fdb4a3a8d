"""The choices that say how a table is read."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from gd_explorer.scene.fields import Name, Real, Rows, Section


class Reading(Section, frozen=True):
    """How to read a table. What is None is worked out from the file."""

    sheet: Name | None = None
    separator: Annotated[str, Meta(min_length=1, max_length=1)] | None = None  # " " is any run of blanks
    decimal: Literal[".", ","] | None = None
    header_row: Rows | None = None  # counted from 1; 0 for none
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    # Two-digit years lie in the century that starts here. With 0 they are worked out, and start at 1969 if in doubt.
    first_year: Annotated[int, Meta(ge=0, le=9900)] | None = None
    # Whether 20240131 under “day” or 202401 under “month” is a date. Version 0.1.0 read such columns as numbers.
    compact_dates: bool | None = None
    encoding: Name | None = None
    missing: Annotated[tuple[Real | Name, ...], Meta(max_length=50)] | None = None  # codes that count as empty cells
    # Conditions such as "kind=oak". A row is kept if it meets one of those on each column.
    where: Annotated[tuple[Name, ...], Meta(max_length=500)] | None = None

    def without_questions(self) -> "Reading":
        """The reading of a saved scene, whose values were accepted as they are unless it says otherwise."""
        # A scene of 0.1.0 has all that was worked out. So has a later one, which then says so if it needs these dates.
        is_complete = self.header_row is not None and bool(self.encoding or self.sheet)
        compact_dates = bool(self.compact_dates) if is_complete else self.compact_dates
        return replace(self, missing=self.missing or (), first_year=self.first_year or 0, compact_dates=compact_dates)


def key_of(option: str) -> str:
    """The key of one of these options in a scene, as errors carry it."""
    return f"data.reading.{option}"
