"""A table that has been read, and the columns that a fit takes from it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext, sentences
from gd_explorer.engine.dataset import coding_sentence
from gd_explorer.files.tables.cells import Mask
from gd_explorer.files.tables.codes import spelled, suspected_codes
from gd_explorer.files.tables.columns import MIXED_UNITS, TableColumn
from gd_explorer.files.tables.dates import DAY
from gd_explorer.files.tables.forms import DATE, MISSING, NUMBER, TEXT
from gd_explorer.files.tables.numbers import is_currency
from gd_explorer.files.tables.rows import TableRows
from gd_explorer.files.tables.unused_lines import continued_sentence, left_out_sentence, skipped_sentence, spans_of
from gd_explorer.scene.reading import Reading, key_of

_IDENTIFIER = re.compile(r"(?i:#|no\.?|nr\.?|id|idx|index|row|rownames|unnamed: 0|序号|编号|.*[ _.]id)|.*[a-z]I[Dd]")


@dataclass(frozen=True, eq=False)
class TableSelection:
    x: Array  # (n, d)
    y: Array  # (n,)
    x_names: tuple[str, ...]  # axis labels
    y_name: str
    labels: tuple[str, str] | None  # the words that y = 0 and y = 1 stand for
    columns: tuple[tuple[str, ...], str]  # the names of x and y in the table
    left_out: tuple[int, ...]  # the lines of rows that give no point
    report: str  # accounts for every line but the header, the points and empty lines; "" if there is none


class SuspectedCodes(InputError):
    """A chosen column has values such as −999, and only the user knows whether they are real."""

    codes: tuple[float, ...] = ()


def name_of(source: str | Path) -> str:
    return source.name if isinstance(source, Path) else source


@contextmanager
def blamed_on(source: str | Path) -> Iterator[None]:
    """Gives the errors raised within it the path of the file."""
    try:
        yield
    except InputError as error:
        error.path = source if isinstance(source, Path) else None
        raise


class Table:
    def __init__(
        self,
        source: str | Path,
        columns: list[TableColumn],
        rows: TableRows,
        *,
        shown: Mask,  # per row: whether it holds anything
        points: Mask,  # and whether it is also not ragged, a total or another table's
        asked: Reading,
        reading: Reading,  # with what was worked out filled in
    ) -> None:
        headings = rows.header.full_names
        self._source = source
        self._name = name_of(source)
        self._rows = rows
        self._shown = shown
        self._points = points
        self._places = _places(headings, columns)
        # Whoever names the header row, as saved scenes do, may call the columns by what stands in that row alone.
        self._own_places = _places(rows.header.names, columns) if asked.header_row else {}
        self._columns = {name: columns[index] for name, index in self._places.items()}
        self._unnamed = {name for name, index in self._places.items() if any(headings) and not headings[index]}
        self.names = tuple(self._places)
        self.usable = tuple(name for name, column in self._columns.items() if column.kind != TEXT)
        self._labels = self._code_words()
        self.offered = tuple(name for name in self.names if name in self.usable or name in self._labels)
        self.has_short_years = any(column.short_years is not None for column in columns)
        self.rows = int(np.count_nonzero(shown))
        self.reading = reading
        self.sheets: tuple[str, ...] = ()

    def _code_words(self) -> dict[str, tuple[str, str]]:
        """Give each column of two words its values, 0 and 1. Returns those words, by the column's name."""
        tallies = {name: column.words for name, column in self._columns.items() if column.words}
        if not tallies:
            return {}
        has_number = np.zeros(len(self._points), bool)  # a repeated header has none, and its words do not count
        for name in self.usable:
            has_number |= self._columns[name].kinds >= NUMBER
        labels = {}
        for name, tally in tallies.items():
            if found := tally.two_words(self._points & has_number):
                labels[name] = found.labels
                self._columns[name].candidates = {"": found.values}
        return labels

    def class_column(self, x: Sequence[str | int] = ()) -> str | None:
        """The last column, but for these, that has exactly two values."""
        with blamed_on(self._source):
            taken = tuple(map(self._find, x))
        for name in reversed(self.offered):
            values = self._columns[name].values[self._points]
            if name not in taken and len(np.unique(values[~np.isnan(values)])) == 2:
                return name
        return None

    def preview(self, count: int, also: Sequence[int] = ()) -> dict[int, list[str]]:
        """The cells by line, as they are written, of the first rows and of those on the lines in `also`."""
        lines = self._rows.lines
        rows = sorted({*np.flatnonzero(self._shown)[:count], *np.flatnonzero(np.isin(lines, also))})
        cells = {int(lines[row]): self._rows.cells(row) for row in rows}
        return {line: [row[index] for index in self._places.values()] for line, row in cells.items()}

    def suggest(self, x: Sequence[str | int] = (), y: str | int | None = None) -> tuple[tuple[str, ...], str]:
        """The names of the columns that `select` would try."""
        with blamed_on(self._source):
            if len(x) > limits.FEATURES:
                raise InputError(_("A fit takes at most {limit} columns as x.").format(limit=limits.FEATURES))
            return self._completed(tuple(map(self._find, x)), None if y is None else self._find(y))

    def select(self, x: Sequence[str | int] = (), y: str | int | None = None) -> TableSelection:
        x_names, y_name = self.suggest(x, y)
        names = (*x_names, y_name)
        with blamed_on(self._source):
            if not x and y is None:
                self._check_upright()
            kept = self._kept(names)
            remarks = [self._remark_on_codes(name, kept) for name in names]
            values, labels = zip(*(self._axis(name, kept) for name in names), strict=True)
        lost = self._shown & ~kept
        left_out = tuple(self._rows.lines[lost].tolist())
        report = [
            left_out_sentence(left_out, self.rows),
            self._cause(names, lost),
            skipped_sentence(self._rows.skipped),
        ]
        report += [continued_sentence(self._rows.continued), *remarks]
        report += [coding_sentence(name, self._labels[name]) for name in x_names if name in self._labels]
        return TableSelection(
            x=np.column_stack(values[:-1]) if len(x_names) > 1 else values[0][:, None],
            y=values[-1],
            x_names=labels[:-1],
            y_name=labels[-1],
            labels=self._labels.get(y_name),
            columns=(x_names, y_name),
            left_out=left_out,
            report=sentences(*report),
        )

    def _check_upright(self) -> None:
        """A few labeled rows of many numbers may be variables, with a point in each column."""
        has_row_labels = self.usable == self.names[1:]
        if has_row_labels and len(self.usable) > max(int(np.count_nonzero(self._points)), 2):
            message = _(
                "{name} may run sideways: it has labeled rows, and more columns than rows. If each column is a point, "
                "transpose it. If each row is, choose the columns (--x and --y)."
            )
            raise InputError(message.format(name=self._name), key="data.x")

    def _kept(self, names: tuple[str, ...]) -> Mask:
        kept = self._points.copy()
        for name in names:
            if fault := self._columns[name].fault:
                message = self._about(_(fault.message), name, fault.row, fault.other_row)
                key = key_of(fault.option) if fault.option else None
                raise InputError(message, key=key, line=int(self._rows.lines[fault.row]))
            kept &= ~np.isnan(self._columns[name].values)
        if not kept.any():
            message = _("No row of {name} has a value in each of {columns}.")
            raise InputError(message.format(name=self._name, columns=_listed(names)))
        return kept

    def _remark_on_codes(self, name: str, kept: Mask) -> str:
        """A sentence on values such as −999 that are fitted. Raises unless the user has said which codes there are."""
        column = self._columns[name]
        codes = suspected_codes(column.values[kept]) if column.kind == NUMBER else []
        if not codes:
            return ""
        lines = self._rows.lines[kept & np.isin(column.values, codes)].tolist()
        found = ngettext(
            "Column “{column}” has {codes} on line {lines}, far from its other values.",
            "Column “{column}” has {codes} on lines {lines}, far from its other values.",
            len(lines),
        ).format(column=name, codes=", ".join(map(spelled, codes)), lines=spans_of(lines))
        if self.reading.missing is not None:
            return sentences(found, _("It is fitted as a real value."))
        flags = " ".join(f"--missing={spelled(code)}" for code in codes)
        advice = _(
            "If that stands for a missing value, choose it as the code ({flags}). "
            "If it is real, choose no code (--missing none)."
        )
        error = SuspectedCodes(sentences(found, advice.format(flags=flags)), key=key_of("missing"), line=lines[0])
        error.codes = tuple(codes)
        raise error

    def _find(self, wanted: str | int) -> str:
        alike = [name for name in self.names if isinstance(wanted, str) and _folded(name) == _folded(wanted)]
        if isinstance(wanted, str) and wanted in self.names:
            name = wanted
        elif isinstance(wanted, str) and wanted in self._own_places:
            name = next(name for name, index in self._places.items() if index == self._own_places[wanted])
        elif len(alike) == 1:
            name = alike[0]
        elif re.fullmatch(r"[0-9]{1,9}", str(wanted).strip()) and 1 <= int(wanted) <= len(self.names):
            name = self.names[int(wanted) - 1]
        else:
            raise self._refusal(_("{name} has no column “{column}”.").format(name=self._name, column=wanted))
        if name not in self.offered:
            message = _("Column “{column}” of {name} does not hold numbers or dates.")
            is_text = self._columns[name].kinds == TEXT
            example = self._about(_("Line {line} has “{value}” in column “{column}”."), name, int(is_text.argmax()))
            cause = sentences(message.format(name=self._name, column=name), example if is_text.any() else "")
            raise self._refusal(cause)
        return name

    def _refusal(self, cause: str) -> InputError:
        if self.usable:
            usable = _("Columns with numbers or dates: {columns}.").format(columns=_listed(self.usable))
            return InputError(sentences(cause, usable))
        advice = _("No column has numbers or dates. Check the separator (--separator) and the encoding (--encoding).")
        return InputError(sentences(cause, advice), key=key_of("separator"))

    def _completed(self, x: tuple[str, ...], y: str | None) -> tuple[tuple[str, ...], str]:
        """x and y, with suggestions for what the user left open."""
        named = {_folded(name): name for name in reversed(self.usable) if name not in x and name != y}
        if not x and "x" in named:
            x = (named["x"],)
        y = y or named.get("y")
        free = [name for name in self.usable if name not in x and name != y]
        if not y and len(free) < (1 if x else 2):  # words are suggested only where there are not enough numbers
            y = next((name for name in reversed(self._labels) if name not in x), None)
        if x and y:
            return x, y
        needed = 1 if x or y else 2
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
        fault = self._columns[name].fault
        coded = fault is not None and fault.message == MIXED_UNITS
        return int(counts or coded or name in self._unnamed or bool(_IDENTIFIER.fullmatch(name)))

    def _axis(self, name: str, kept: Mask) -> tuple[Array, str]:
        column = self._columns[name]
        values = column.values[kept]
        if column.kind == DATE:
            earliest = values.min()
            date = str(np.datetime64(int(earliest // 1), "s")).replace("T", " ").removesuffix(" 00:00:00")
            return (values - earliest) / DAY, _("{column} (days from {date})").format(column=name, date=date)
        if max(values.max(), -values.min()) > limits.MAGNITUDE:
            row = int((kept & (np.abs(column.values) > limits.MAGNITUDE)).argmax())
            message = _("Column “{column}” has “{value}” on line {line}, which is too large to fit.")
            raise InputError(self._about(message, name, row), line=int(self._rows.lines[row]))
        plain = not column.unit or column.unit in name or is_currency(column.unit)
        return values, name if plain else f"{name} ({column.unit})"

    def _cause(self, names: tuple[str, ...], lost: Mask) -> str:
        """A sentence on the first row that was left out for more than an empty cell."""
        for rows, message in (
            (lost & self._rows.ragged, _("Line {line} does not have one cell for each column.")),
            (lost & ~self._points, _("Line {line} is a summary or starts another table.")),
        ):
            if rows.any():
                return message.format(line=self._rows.lines[rows.argmax()])
        for name in names:
            column = self._columns[name]
            unread = lost & (column.kinds > MISSING) & np.isnan(column.values)
            if unread.any():
                return self._about(_("Line {line} has “{value}” in column “{column}”."), name, int(unread.argmax()))
        return ""

    def _about(self, message: str, name: str, row: int, other_row: int = 0) -> str:
        value, other = (self._rows.cells(each)[self._places[name]][:40] for each in (row, other_row))
        line, other_line = self._rows.lines[[row, other_row]]
        return message.format(column=name, value=value, line=line, other=other, other_line=other_line)


def _places(headings: list[str], columns: list[TableColumn]) -> dict[str, int]:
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
    return "".join(unicodedata.normalize("NFKC", name).casefold().strip('"').lstrip("#").split())


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:30]) + (", …" if len(names) > 30 else "")
