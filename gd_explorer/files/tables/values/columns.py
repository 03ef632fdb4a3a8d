"""From a column's cells to its values, under the one decimal mark or date order that fits them all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.files.tables.values.cells import Cells, Indices, Mask, hashes_of
from gd_explorer.files.tables.values.dates import DOTTED, SHORT, disguised_dates, with_centuries
from gd_explorer.files.tables.values.forms import DATE, NINES, NUMBER, SUMMARY, TEXT, form_of_shape
from gd_explorer.files.tables.values.numbers import FLAG, is_currency
from gd_explorer.files.tables.values.words import WordTally
from gd_explorer.scene.reading import Reading

_CONVENTIONS = {NUMBER: (".", ","), DATE: ("dmy", "mdy", "ymd")}
_OPTIONS = {NUMBER: "decimal", DATE: "date_order"}
_COMMA_CURRENCIES = {"$", "US$", "£", "¥", "元"}  # written with a comma between thousands
_TIME_UNITS = {" s", " d", " ns", " us", " ps"}  # which look like flags
_AMBIGUOUS = {
    NUMBER: N_(
        "Column “{column}” has “{value}” on line {line}, and nothing in the table shows whether that mark stands "
        "before decimals or between thousands. Choose the decimal mark (--decimal)."
    ),
    DATE: N_(
        "Column “{column}” has “{value}” on line {line}, and nothing in the table shows which part is the day and "
        "which the month. Choose the date order (--date-order)."
    ),
}
_MIXED = {
    NUMBER: N_(
        "Column “{column}” mixes decimal marks: “{value}” on line {line} and “{other}” on line {other_line}. "
        "Correct the file, or choose the decimal mark (--decimal) to leave out the rows that differ."
    ),
    DATE: N_(
        "Column “{column}” mixes date orders: “{value}” on line {line} and “{other}” on line {other_line}. "
        "Correct the file, or choose the date order (--date-order) to leave out the rows that differ."
    ),
}
_UNFIT = {
    NUMBER: N_("Column “{column}” has “{value}” on line {line}, which does not fit the decimal mark (--decimal)."),
    DATE: N_("Column “{column}” has “{value}” on line {line}, which does not fit the date order (--date-order)."),
}
MIXED_UNITS = N_(
    "Column “{column}” mixes units: “{value}” on line {line} and “{other}” on line {other_line}. "
    "Write the whole column in one unit."
)
_NO_CENTURY = N_(
    "Column “{column}” has “{value}” on line {line}, and nothing in the table shows which century is meant. "
    "Choose the first year that two digits can stand for (--first-year)."
)


@dataclass(frozen=True)
class ColumnFault:
    """Why a column cannot be trusted, told only to a user who chooses it."""

    message: str
    row: int
    other_row: int = 0
    option: str | None = None  # of `Reading`, that settles it


@dataclass
class TableColumn:
    kinds: NDArray[np.uint8]  # per row
    kind: int = TEXT  # or NUMBER or DATE
    # The values under each convention that is still possible. NaN where a row has none.
    candidates: dict[str, Array] = field(default_factory=dict)
    fault: ColumnFault | None = None
    unit: str = ""
    short_years: Mask | None = None  # per row, if any has a year of two digits
    words: WordTally | None = None  # of a column of text

    @property
    def values(self) -> Array:
        return next(iter(self.candidates.values()))

    def settle(self, convention: str | None, first_year: int | None) -> None:
        """Take what the rest of the table suggests, if the column's own cells leave a doubt."""
        if convention in self.candidates and not self._is_dwarfed(convention):
            self.candidates = {convention: self.candidates[convention]}
        for other in list(self.candidates.values())[1:]:
            differs = np.abs(self.values - other) > 0
            if differs.any() and not self.fault:
                self.fault = ColumnFault(_AMBIGUOUS[self.kind], int(differs.argmax()), option=_OPTIONS[self.kind])
        if self.short_years is not None and not self.fault:
            dates = with_centuries(self.values, self.short_years, first_year)
            if dates is None:
                latest = np.nanargmax(np.where(self.short_years, self.values, -np.inf))
                self.fault = ColumnFault(_NO_CENTURY, int(latest), option="first_year")
            else:
                self.values[:] = dates

    def _is_dwarfed(self, mark: str) -> bool:
        """Whether this decimal mark would make 1.150 and 1.300 tiny beside a bare 950."""
        if self.kind != NUMBER or len(self.candidates) < 2:
            return False
        sizes = np.abs(self.candidates[mark])
        others = np.abs(self.candidates["," if mark == "." else "."])
        bare = sizes[sizes == others]
        marked = sizes[sizes < others]
        return bool(len(bare) and len(marked) and bare.max() >= max(100 * marked.min(), marked.max()))


class ColumnReader:
    """Reads a column's cells, block by block, in every way that they can be read."""

    def __init__(self, capacity: int, missing: list[str]) -> None:
        """`capacity` is at least the number of rows. Cells that are spelled like one in `missing` count as empty."""
        self._rows = 0
        self._missing = [code.encode() for code in missing]
        self._kinds = np.full(capacity, TEXT, np.uint8)
        self._short_years = np.zeros(capacity, bool)
        self._values: dict[tuple[int, str], Array] = defaultdict(lambda: np.full(capacity, np.nan))  # by convention
        self._notes: dict[int, dict[str, int]] = defaultdict(dict)  # by kind: the first row that has each
        self._words = WordTally(capacity)

    def add(self, cells: Cells) -> None:
        block = slice(self._rows, self._rows + len(cells))
        if self._missing:
            written = cells.view(f"S{cells.shape[1]}")[:, 0]
            written[np.isin(np.strings.strip(written), self._missing)] = b"-"
        for shape, rows in _by_shape(cells, thorough=self._rows == 0):
            form = form_of_shape(shape)
            self._kinds[block][rows] = form.kind
            if form.read:
                self._notes[form.kind].setdefault(form.note, block.start + int(rows[0]))
                if form.kind == DATE and SHORT in form.note:
                    self._short_years[block][rows] = True
                for convention, values in form.read(cells.take(rows, axis=0)).items():
                    self._values[form.kind, convention][block][rows] = values
        kinds = self._kinds[block]
        has_letters = any(note.isalpha() for note in self._notes[NUMBER])  # 1st, 2nd, 3rd
        if has_letters or 2 * np.count_nonzero(kinds >= NUMBER) <= len(kinds):
            self._words.add(cells, kinds, block.start)
        self._rows = block.stop

    def column(self, heading: str, reading: Reading) -> TableColumn:
        kinds = self._kinds[: self._rows]
        counts = {kind: np.count_nonzero(kinds == kind) for kind in (TEXT, SUMMARY, NUMBER, DATE)}
        kind = DATE if counts[DATE] > counts[NUMBER] else NUMBER
        notes = self._notes[kind]
        units = _units(notes) if kind == NUMBER else {}
        is_code = sum(unit.isalpha() and not is_currency(unit) for unit in units) > 2  # 1st, 2nd, 3rd; 4A, 4B, 4C
        if not notes or is_code or counts[kind] < counts[TEXT] + counts[SUMMARY] // 2:
            return TableColumn(kinds, words=self._words)
        chosen = getattr(reading, _OPTIONS[kind])
        column = TableColumn(kinds, kind, *_narrowed(self._readings(kind, chosen), kind, chosen))
        if not column.fault and np.isnan(column.values).all():
            return TableColumn(kinds)
        if kind == DATE:
            column.candidates = _likely_orders(column.candidates, dotted=all(DOTTED in note for note in notes))
            column.short_years = self._short_years[: self._rows] if self._short_years.any() else None
            return column
        if len(column.candidates) > 1 and _COMMA_CURRENCIES & units.keys():
            with_point, with_comma = (np.abs(column.candidates[mark]) for mark in ".,")
            if (with_point > with_comma).any() and not (with_point < with_comma).any():  # $1.200 may be pesos
                del column.candidates[","]
        if len(column.candidates) == 1 and not column.fault:
            dates = disguised_dates(heading, column.values, compact=reading.compact_dates is not False)
            if dates is not None:
                column = TableColumn(kinds, DATE, {"": dates})
        if len(units) > 1:
            first, second = sorted(units.values())[:2]
            column.fault = ColumnFault(MIXED_UNITS, first, second)
        column.unit = next(iter(units), "")
        return column

    def _readings(self, kind: int, chosen: str | None) -> dict[str, Array]:
        """The values under each convention that some cell fits, and under the chosen one."""
        conventions = [each for each in _CONVENTIONS[kind] if (kind, each) in self._values or each == chosen]
        readings = {each: self._values[kind, each][: self._rows] for each in conventions or [""]}
        if conventions and (kind, "") in self._values:
            shared = self._values[kind, ""][: self._rows]
            for values in readings.values():
                np.fmin(values, shared, out=values)  # whichever is not NaN
        return readings


def _units(notes: dict[str, int]) -> dict[str, int]:
    """The first row with each unit. "" is for bare numbers, where they may be on another scale."""
    flags = {note for note in notes if FLAG.fullmatch(note)}
    if "" in notes or (len(flags) > 1 and not flags & _TIME_UNITS):
        notes = {"": min(notes.values())} | {note: row for note, row in notes.items() if note not in flags}
    units = {note.strip(): row for note, row in notes.items()}
    if any(map(is_currency, units)):
        units.pop("", None)  # people leave out a currency sign, but 0.5 among 50% is another scale
    return units


def _by_shape(cells: Cells, thorough: bool) -> Iterator[tuple[bytes, Indices]]:
    """Each shape and its rows. Of free text, which has a shape for every row, only enough to find summary labels."""
    shaped = cells.tobytes().translate(NINES)
    shapes = np.frombuffer(shaped, f"S{cells.shape[1]}")
    keys = hashes_of(np.frombuffer(shaped, np.uint8).reshape(cells.shape))
    distinct, counts = np.unique(keys, return_counts=True)
    if len(distinct) > (2_000 if thorough else 64):
        probes = [form_of_shape(bytes(shape)).kind for shape in shapes[:: 1 + len(shapes) // 32]]
        if probes.count(TEXT) > 2 * (probes.count(NUMBER) + probes.count(DATE)):
            totals = keys[np.strings.find(shapes, b"otal") >= 0][:64]
            distinct = np.unique(np.concatenate([distinct[counts.argsort()[-16:]], keys[:1], keys[-8:], totals]))
    for key in distinct:
        rows = np.flatnonzero(keys == key)
        yield bytes(shapes[rows[0]]), rows


def _narrowed(readings: dict[str, Array], kind: int, chosen: str | None) -> tuple[dict[str, Array], ColumnFault | None]:
    """The readings that lose no cell which another one can read."""
    read = {convention: ~np.isnan(values) for convention, values in readings.items()}
    readable = np.logical_or.reduce(list(read.values()))
    lost = {convention: readable & ~rows for convention, rows in read.items()}
    if chosen:
        fault = ColumnFault(_UNFIT[kind], int(lost[chosen].argmax()), option=_OPTIONS[kind])
        return {chosen: readings[chosen]}, fault if lost[chosen].sum() > read[chosen].sum() else None
    fitting = {convention: values for convention, values in readings.items() if not lost[convention].any()}
    if fitting:
        return fitting, None
    ranked = sorted(lost, key=lambda convention: lost[convention].sum())
    first, second = sorted(int(lost[convention].argmax()) for convention in ranked[:2])
    return {"": readings[ranked[0]]}, ColumnFault(_MIXED[kind], first, second, _OPTIONS[kind])


def _likely_orders(candidates: dict[str, Array], dotted: bool) -> dict[str, Array]:
    if dotted and "dmy" in candidates:  # no country writes the month first with points
        candidates = {order: values for order, values in candidates.items() if order != "mdy"}
    if len(candidates) > 1 and "ymd" in candidates:
        # 15/01/24, 28/02/24: taking the days for years would scatter the dates over decades.
        spans = {order: np.nanmax(values) - np.nanmin(values) for order, values in candidates.items()}
        if spans["ymd"] > 3 * min(spans.values()):
            return {order: values for order, values in candidates.items() if order != "ymd"}
    return candidates
