"""What a table's columns are called, and which of them a user means."""

import re
import unicodedata
from collections.abc import Sequence

from gd_explorer.files.tables.layout.rows import TableRows
from gd_explorer.files.tables.values.columns import TableColumn


class ColumnNames:
    """A unique name for each column that has a heading or a cell."""

    def __init__(self, rows: TableRows, columns: list[TableColumn], is_header_given: bool) -> None:
        self.places = _places(rows.full_names, columns)  # in a row
        self.all = tuple(self.places)
        headings = rows.full_names
        self.unnamed = {name for name, index in self.places.items() if any(headings) and not headings[index]}
        # Whoever names the header row, as saved scenes do, may call the columns by what stands in that row alone.
        self._own_places = _places(rows.names, columns) if is_header_given else {}

    def find(self, wanted: str | int) -> str | None:
        """The column with this name, exactly or but for case and blanks, or else with this number from 1."""
        if isinstance(wanted, str):
            if wanted in self.places:
                return wanted
            if wanted in self._own_places:
                return next(name for name, index in self.places.items() if index == self._own_places[wanted])
            alike = [name for name in self.all if folded(name) == folded(wanted)]
            if len(alike) == 1:
                return alike[0]
        if re.fullmatch(r"[0-9]{1,9}", str(wanted).strip()) and 1 <= int(wanted) <= len(self.all):
            return self.all[int(wanted) - 1]
        return None

    def split(self, condition: str) -> tuple[str, str] | None:
        """The column and the value of “kind=oak”. Either may hold an equals sign too."""
        for sign in re.finditer("=", condition):
            if name := self.find(condition[: sign.start()]):
                return name, condition[sign.end() :].strip()
        return None


def _places(headings: list[str], columns: list[TableColumn]) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, (heading, column) in enumerate(zip(headings, columns, strict=True)):
        if heading or column.kinds.any():
            name = stem = heading[:200].strip() or f"Column {len(places) + 1}"  # scenes save it: not translated
            copy = 1
            while name in places:
                copy += 1
                name = f"{stem} ({copy})"
            places[name] = index
    return places


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().strip('"').lstrip("#").split())


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:30]) + (", …" if len(names) > 30 else "")
