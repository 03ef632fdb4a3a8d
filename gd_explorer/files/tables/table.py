"""A table that has been read, and the columns that a fit takes from it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext, sentences
from gd_explorer.files.tables.columns import MIXED_UNITS, Column
from gd_explorer.files.tables.dates import DAY
from gd_explorer.files.tables.forms import DATE, MISSING, TEXT
from gd_explorer.files.tables.numbers import is_currency
from gd_explorer.files.tables.rows import Rows
from gd_explorer.scene.reading import Reading

_IDENTIFIER = re.compile(r"(?i:#|no\.?|nr\.?|id|idx|index|row|rownames|unnamed: 0|序号|编号|.*[ _.]id)|.*[a-z]I[Dd]")


@dataclass(frozen=True, eq=False)
class Selection:
    x: np.ndarray  # (n, d)
    y: np.ndarray  # (n,)
    x_names: tuple[str, ...]  # axis labels
    y_name: str
    columns: tuple[tuple[str, ...], str]  # the names of x and y in the table
    left_out: tuple[int, ...]  # lines of the file
    report: str  # which rows were left out; "" if none


class Table:
    def __init__(
        self,
        name: str,
        headings: list[str],
        columns: list[Column],
        rows: Rows,
        shown: np.ndarray,
        points: np.ndarray,
        reading: Reading,
        sheets: tuple[str, ...],
    ) -> None:
        """Per row, `shown` is false if it is empty, and `points` also if it is ragged, a total or another table's."""
        self._name, self._rows, self._shown, self._points = name, rows, shown, points
        self._places = _places(headings, columns)
        self._columns = {name: columns[index] for name, index in self._places.items()}
        self._unnamed = {name for name, index in self._places.items() if any(headings) and not headings[index]}
        self.names = tuple(self._places)
        self.usable = tuple(name for name, column in self._columns.items() if column.kind != TEXT)
        self.rows = int(shown.sum())
        self.reading, self.sheets = reading, sheets

    def preview(self, count: int, also: Sequence[int] = ()) -> dict[int, list[str]]:
        """By line, as they are written: the first rows, and those on the lines in `also`."""
        rows = sorted({*np.flatnonzero(self._shown)[:count], *self._rows.lines.searchsorted(also)})
        written = {int(self._rows.lines[row]): self._rows.cells(row) for row in rows}
        return {line: [cells[index] for index in self._places.values()] for line, cells in written.items()}

    def suggest(self, x: Sequence[str | int] = (), y: str | int | None = None) -> tuple[tuple[str, ...], str]:
        """The names of the columns that `select` would try."""
        if len(x) > limits.FEATURES:
            raise InputError(_("A fit takes at most {limit} columns as x.").format(limit=limits.FEATURES))
        return self._completed(tuple(map(self._find, x)), None if y is None else self._find(y))

    def select(self, x: Sequence[str | int] = (), y: str | int | None = None) -> Selection:
        x_names, y_name = self.suggest(x, y)
        names = (*x_names, y_name)
        kept = self._points.copy()
        for name in names:
            if fault := self._columns[name].fault:
                raise InputError(self._about(_(fault.message), name, fault.row, fault.other_row))
            kept &= ~np.isnan(self._columns[name].values)
        if not kept.any():
            message = _("No row of {name} has a value in each of {columns}.")
            raise InputError(message.format(name=self._name, columns=_listed(names)))
        values, labels = zip(*(self._axis(name, kept) for name in names), strict=True)
        lost = self._shown & ~kept
        left_out = tuple(self._rows.lines[lost].tolist())
        report = _counted(left_out, self.rows) + self._cause(names, lost) if left_out else ""
        x_values = np.column_stack(values[:-1])
        return Selection(x_values, values[-1], labels[:-1], labels[-1], (x_names, y_name), left_out, report)

    def _find(self, wanted: str | int) -> str:
        alike = [name for name in self.names if isinstance(wanted, str) and _folded(name) == _folded(wanted)]
        if isinstance(wanted, str) and wanted in self.names:
            name = wanted
        elif len(alike) == 1:
            name = alike[0]
        elif re.fullmatch(r"[0-9]{1,9}", str(wanted).strip()) and 1 <= int(wanted) <= len(self.names):
            name = self.names[int(wanted) - 1]
        else:
            raise self._refusal(_("{name} has no column “{column}”.").format(name=self._name, column=wanted))
        if name not in self.usable:
            message = _("Column “{column}” of {name} does not hold numbers or dates.")
            raise self._refusal(message.format(name=self._name, column=name))
        return name

    def _refusal(self, cause: str) -> InputError:
        if self.usable:
            usable = _("Columns with numbers or dates: {columns}.").format(columns=_listed(self.usable))
            return InputError(sentences(cause, usable))
        advice = _("No column has numbers or dates. Check the separator (--separator) and the encoding (--encoding).")
        return InputError(sentences(cause, advice))

    def _completed(self, x: tuple[str, ...], y: str | None) -> tuple[tuple[str, ...], str]:
        """x and y, with suggestions for what the user left open."""
        named = {_folded(name): name for name in reversed(self.usable) if name not in x and name != y}
        x, y = x or ((named["x"],) if "x" in named else ()), y or named.get("y")
        if x and y:
            return x, y
        free = [name for name in self.usable if name not in x and name != y]
        needed = (not x) + (not y)
        if len(free) < needed:
            raise self._refusal(_("A fit needs two columns of numbers or dates from {name}.").format(name=self._name))
        ranks = {name: self._dullness(name) if len(free) > needed else 0 for name in free}
        worst = sorted(ranks.values())[needed - 1]
        if not y:
            good = [name for name in free if ranks[name] <= worst]
            y = min(reversed(good), key=lambda name: (self._is_time(name), ranks[name]))
        return x or (min((name for name in free if name != y), key=ranks.__getitem__),), y

    def _is_time(self, name: str) -> bool:
        return self._columns[name].kind == DATE or _folded(name) in ("year", "jahr", "年", "年份")

    def _dullness(self, name: str) -> int:
        """0 for a measurement, 1 for a column that numbers the rows or holds codes such as 136A, 2 for a constant."""
        values = self._columns[name].values[self._points]
        values = values[~np.isnan(values)]
        if not len(values) or (len(values) > 1 and values.min() == values.max()):
            return 2
        counts = name == self.names[0] and len(values) > 2 and values[0] in (0, 1) and (np.diff(values) == 1).all()
        coded = (fault := self._columns[name].fault) is not None and fault.message == MIXED_UNITS
        return int(counts or coded or name in self._unnamed or bool(_IDENTIFIER.fullmatch(name)))

    def _axis(self, name: str, kept: np.ndarray) -> tuple[np.ndarray, str]:
        column = self._columns[name]
        values = column.values[kept]
        if column.kind == DATE:
            earliest = values.min()
            date = str(np.datetime64(int(earliest // 1), "s")).replace("T", " ").removesuffix(" 00:00:00")
            return (values - earliest) / DAY, _("{column} (days from {date})").format(column=name, date=date)
        if (huge := np.abs(values) > limits.MAGNITUDE).any():
            message = _("Column “{column}” has “{value}” on line {line}, which is too large to fit.")
            raise InputError(self._about(message, name, np.flatnonzero(kept)[huge.argmax()]))
        plain = not column.unit or column.unit in name or is_currency(column.unit)
        return values, name if plain else f"{name} ({column.unit})"

    def _cause(self, names: tuple[str, ...], lost: np.ndarray) -> str:
        """A sentence on the first row that was left out for more than an empty cell."""
        if (ragged := lost & self._rows.ragged).any():
            message = _("Line {line} does not have one cell for each column.")
            return " " + message.format(line=self._rows.lines[ragged.argmax()])
        if (summaries := lost & ~self._points).any():
            message = _("Line {line} is a summary or starts another table.")
            return " " + message.format(line=self._rows.lines[summaries.argmax()])
        for name in names:
            column = self._columns[name]
            if (unread := lost & (column.kinds > MISSING) & np.isnan(column.values)).any():
                message = _("Line {line} has “{value}” in column “{column}”.")
                return " " + self._about(message, name, int(unread.argmax()))
        return ""

    def _about(self, message: str, name: str, row: int, other_row: int = 0) -> str:
        value, other = (self._rows.cells(each)[self._places[name]][:40] for each in (row, other_row))
        line, other_line = self._rows.lines[[row, other_row]]
        return message.format(column=name, value=value, line=line, other=other, other_line=other_line)


def _places(headings: list[str], columns: list[Column]) -> dict[str, int]:
    """A unique name for each column that has a heading or a cell, and its place in a row."""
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


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().lstrip("#").split())


def _listed(names: Sequence[str]) -> str:
    return ", ".join([f"“{name}”" for name in names[:30]] + ["…"] * (len(names) > 30))


def _counted(lines: tuple[int, ...], total: int) -> str:
    runs = np.array(lines)
    breaks = np.flatnonzero(np.diff(runs) > 1)
    firsts, lasts = runs[np.append(0, breaks + 1)][:10], runs[np.append(breaks, -1)][:10]
    spans = [str(first) if first == last else f"{first}–{last}" for first, last in zip(firsts, lasts, strict=True)]
    message = ngettext(
        "{count:,} of {total:,} rows was left out: line {lines}.",
        "{count:,} of {total:,} rows were left out: lines {lines}.",
        len(lines),
    )
    return message.format(count=len(lines), total=total, lines=", ".join(spans + ["…"] * (len(breaks) >= 10)))
