"""A table that has been read, and the columns that a fit takes from it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext, sentences
from gd_explorer.engine.dataset import Dataset, coding_sentence, split
from gd_explorer.files.tables.layout.rows import TableRows
from gd_explorer.files.tables.selection.defaults import DefaultColumns
from gd_explorer.files.tables.selection.groups import group_values, rows_where
from gd_explorer.files.tables.selection.names import ColumnNames, listed
from gd_explorer.files.tables.selection.summaries import summary_rows
from gd_explorer.files.tables.selection.unused_lines import (
    continued_sentence,
    group_sentence,
    left_out_sentence,
    skipped_sentence,
    spans_of,
)
from gd_explorer.files.tables.selection.variables import TableVariables
from gd_explorer.files.tables.sizes import check_size
from gd_explorer.files.tables.values.cells import Indices, Mask
from gd_explorer.files.tables.values.codes import spelled, suspected_codes
from gd_explorer.files.tables.values.columns import TableColumn
from gd_explorer.files.tables.values.dates import DAY, iso_date
from gd_explorer.files.tables.values.forms import DATE, MISSING, NUMBER
from gd_explorer.files.tables.values.numbers import is_currency
from gd_explorer.scene.reading import Reading, key_of


@dataclass(frozen=True, eq=False)
class TableSelection:
    x: Array  # (n, d)
    y: Array  # (n,)
    x_names: tuple[str, ...]  # axis labels
    y_name: str
    labels: tuple[str, str] | None  # the words that y = 0 and y = 1 stand for
    columns: tuple[tuple[str, ...], str]  # the names of x and y in the table
    offered: tuple[str, ...]  # those, and of the other columns that make one feature
    left_out: tuple[int, ...]  # the lines of rows that give no point
    report: str  # accounts for every line but the header, the points and empty lines; "" if there is none

    def dataset(self, test_fraction: float = 0.0, seed: int = 0) -> Dataset:
        dataset = split(self.x, self.y, self.x_names, self.y_name, test_fraction, seed)
        return replace(dataset, report=self.report, columns=self.columns, offered=self.offered, labels=self.labels)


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
        points: Mask,  # and whether it is also not ragged or another table's
        asked: Reading,
        reading: Reading,  # with what was worked out filled in
    ) -> None:
        self._source = source
        self._name = name_of(source)
        self._rows = rows
        self._names = ColumnNames(rows, columns, is_header_given=bool(asked.header_row))
        self._columns = {name: columns[index] for name, index in self._names.places.items()}
        self._all_points = points
        self._all_rows = int(np.count_nonzero(shown))
        if reading.where:
            points = rows_where(reading.where, self._names, self._columns, points)
            shown = points | rows.ragged  # whose group is not known
        self._shown = shown
        self._points = points.copy()
        self._points[summary_rows(columns, points, rows.cells)] = False
        check_size(self._name, int(np.count_nonzero(self._points)))
        self.variables = TableVariables(
            self._name, self._names, self._columns, points=self._points, ragged=rows.ragged, about=self._about
        )
        self._defaults = DefaultColumns(self._name, self._names, self.variables, self._points)
        self.names = self._names.all
        self.headings = rows.names  # as they are written
        self.title = rows.title
        self.usable = tuple(self.variables.numeric)
        self.has_dates = any(column.kind == DATE for column in columns)
        self.has_short_years = any(column.short_years is not None for column in columns)
        self.has_layout = True  # whether its cells and names had to be found, as those of JSON need not
        self.rows = int(np.count_nonzero(shown))
        self.reading = reading
        self.sheets: tuple[str, ...] = ()

    @cached_property
    def groups(self) -> dict[str, Sequence[str]]:
        """The columns that divide the rows into groups, and the values of each."""
        found = {name: group_values(column, self._all_points) for name, column in self._columns.items()}
        return {name: values for name, values in found.items() if values}

    @cached_property
    def scatters(self) -> dict[tuple[str, str], tuple[Array, Array]]:
        """Pairs of columns that are worth a look, the suggested one first, with some points of each."""
        return self._defaults.scatters()

    def class_column(self, x: Sequence[str | int] = ()) -> str | None:
        """The last column, but for these, that has exactly two values. A flag for the training set comes after all."""
        with blamed_on(self._source):
            return self._defaults.class_column(tuple(map(self.variables.find, x)))

    def preview(self, count: int, also: Sequence[int] = ()) -> dict[int, list[str]]:
        """The cells by line, as they are written, of the first rows and of those on the lines in `also`."""
        lines = self._rows.lines
        rows = sorted({*np.flatnonzero(self._shown)[:count], *np.flatnonzero(np.isin(lines, also))})
        cells = {int(lines[row]): self._rows.cells(row) for row in rows}
        return {line: [row[index] for index in self._names.places.values()] for line, row in cells.items()}

    def numbers(self) -> tuple[Array, Indices]:
        """Each usable column's values, with NaN for a gap, and the line of each row. Totals and notes are left out."""
        if not self.usable:
            raise self.variables.refusal("")
        columns = self.variables.numeric.values()
        self._kept(tuple(name for name in self.usable if self._columns[name].fault))  # which raises the fault
        has_value = np.logical_or.reduce([np.isin(column.kinds, (MISSING, NUMBER)) for column in columns])
        kept = (self._points & has_value) | self._rows.ragged
        return np.column_stack([column.values[kept] for column in columns]), self._rows.lines[kept]

    def suggest(self, x: Sequence[str | int] = (), y: str | int | None = None) -> tuple[tuple[str, ...], str]:
        """The names of the columns that `select` would try."""
        find = self.variables.find
        with blamed_on(self._source):
            if len(x) > limits.FEATURES:
                raise InputError(_("A fit takes at most {limit} columns as x.").format(limit=limits.FEATURES))
            return self._defaults.completed(tuple(map(find, x)), None if y is None else find(y))

    def select(self, x: Sequence[str | int] = (), y: str | int | None = None) -> TableSelection:
        chosen, y_name = self.suggest(x, y)
        with blamed_on(self._source):
            if not x and y is None:
                self._check_upright()
            self.variables.check_target(y_name)
            kept = self._kept((*chosen, y_name))
            x_names = self.variables.features(chosen, kept)
            names = (*x_names, y_name)
            remarks = [self._remark_on_codes(name, kept) for name in names if name in self.usable]
            values, labels = zip(*(self._axis(name, kept) for name in names), strict=True)
        lost = self._shown & ~kept
        left_out = tuple(self._rows.lines[lost].tolist())
        report = [
            group_sentence(self.reading.where or (), self.rows, self._all_rows),
            left_out_sentence(left_out, self.rows),
            self._cause(names, lost),
            _("Line 1 is the first row of data.") if left_out and not self.has_layout else "",
            skipped_sentence(self._rows.skipped),
            continued_sentence(self._rows.continued),
            *remarks,
            *self._codings(x_names, kept),
        ]
        return TableSelection(
            x=np.column_stack(values[:-1]) if len(x_names) > 1 else values[0][:, None],
            y=values[-1],
            x_names=labels[:-1],
            y_name=labels[-1],
            labels=self._two_words(y_name),
            columns=(x_names, y_name),
            offered=tuple(dict.fromkeys((*self.variables.single, *names))),
            left_out=left_out,
            report=sentences(*report),
        )

    def _two_words(self, name: str) -> tuple[str, str] | None:
        if name not in self.variables.two_words:
            return None
        first, second = self.variables.words[name].labels
        return first, second

    def _codings(self, x: tuple[str, ...], kept: Mask) -> Iterator[str]:
        """Sentences that say what 0 and 1 stand for."""
        for name in dict.fromkeys(map(self.variables.column_of, x)):
            if name in x and (labels := self._two_words(name)):
                yield coding_sentence(name, labels)
            elif words := self.variables.words.get(name):
                present = [words.labels[place] for place in np.flatnonzero(np.bincount(words.codes[kept]))]
                rest = [word for word in present if f"{name}={word}" not in x]
                message = _("Each word of “{column}” is a feature of 0 and 1, and is compared with {words}.")
                yield message.format(column=name, words=listed(rest)) if rest else ""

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
            column = self.variables.column(name)
            if fault := column.fault:
                message = self._about(_(fault.message), name, fault.row, fault.other_row)
                key = key_of(fault.option) if fault.option else None
                raise InputError(message, key=key, line=int(self._rows.lines[fault.row]))
            kept &= ~np.isnan(column.values)
        if not kept.any():
            message = _("No row of {name} has a value in each of {columns}.")
            raise InputError(message.format(name=self._name, columns=listed(names)))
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

    def _axis(self, name: str, kept: Mask) -> tuple[Array, str]:
        column = self.variables.column(name)
        values = column.values[kept]
        if column.kind == DATE:
            earliest = values.min()
            label = _("{column} (days from {date})").format(column=name, date=iso_date(earliest))
            return (values - earliest) / DAY, label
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
            column = self.variables.column(name)
            unread = lost & (column.kinds > MISSING) & np.isnan(column.values)
            if unread.any():
                return self._about(_("Line {line} has “{value}” in column “{column}”."), name, int(unread.argmax()))
        return ""

    def _about(self, message: str, name: str, row: int, other_row: int = 0) -> str:
        name = self.variables.column_of(name)
        value, other = (self._rows.cells(each)[self._names.places[name]][:40] for each in (row, other_row))
        line, other_line = self._rows.lines[[row, other_row]]
        return message.format(column=name, value=value, line=line, other=other, other_line=other_line)
