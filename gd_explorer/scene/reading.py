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
    encoding: Name | None = None
    missing: Annotated[tuple[Real | Name, ...], Meta(max_length=50)] | None = None  # codes that count as empty cells

    def without_questions(self) -> "Reading":
        """The reading of a saved scene, whose values were accepted as they are unless it says otherwise."""
        return replace(self, missing=self.missing or (), first_year=self.first_year or 0)


def key_of(option: str) -> str:
    """The key of one of these options in a scene, as errors carry it."""
    return f"data.reading.{option}"
