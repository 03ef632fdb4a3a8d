"""From a column's cells to its values, under the one decimal mark or date order that fits them all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from gd_explorer.base.i18n import N_
from gd_explorer.files.tables.dates import disguised_dates
from gd_explorer.files.tables.forms import DATE, NINES, NUMBER, SUMMARY, TEXT, form_of_shape
from gd_explorer.files.tables.numbers import is_currency

CONVENTIONS = {NUMBER: (".", ","), DATE: ("dmy", "mdy", "ymd")}

_MANY_SHAPES = 64
_COMMA_CURRENCIES = {"$", "US$", "£", "¥", "元"}  # written with a comma between thousands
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


@dataclass(frozen=True)
class Fault:
    """Why a column cannot be trusted, told only to a user who chooses it."""

    message: str
    row: int
    other_row: int = 0


@dataclass
class Column:
    kinds: np.ndarray  # per row
    kind: int = TEXT  # or NUMBER or DATE
    unit: str = ""
    # The values under each convention that is still possible. NaN where a row has none.
    candidates: dict[str, np.ndarray] = field(default_factory=dict)
    fault: Fault | None = None

    @property
    def values(self) -> np.ndarray:
        return next(iter(self.candidates.values()))

    @property
    def evidence(self) -> str | None:
        """The convention, if only one is possible."""
        return next(iter(self.candidates)) or None if len(self.candidates) == 1 else None

    def settle(self, convention: str | None) -> None:
        """Take what the rest of the table suggests, if the column's own cells leave a doubt."""
        if convention in self.candidates and not self._is_dwarfed(convention):
            self.candidates = {convention: self.candidates[convention]}
        readings = list(self.candidates.values())
        for other in readings[1:]:
            if (differs := np.abs(readings[0] - other) > 0).any():
                self.fault = self.fault or Fault(_AMBIGUOUS[self.kind], int(differs.argmax()))

    def _is_dwarfed(self, mark: str) -> bool:
        """Whether this decimal mark would make 1.150 and 1.300 tiny beside a bare 950."""
        if self.kind != NUMBER or len(self.candidates) < 2:
            return False
        sizes, others = np.abs(self.candidates[mark]), np.abs(self.candidates["," if mark == "." else "."])
        bare, marked = sizes[sizes == others], sizes[sizes < others]
        return bool(len(bare) and len(marked) and bare.max() >= max(100 * marked.min(), marked.max()))


class Gatherer:
    """Reads a column's cells, block by block, in every way that they can be read."""

    def __init__(self) -> None:
        self._rows = 0
        self._kinds = [np.zeros(0, np.uint8)]
        self._pieces: dict[tuple[int, str], list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
        self._notes: dict[int, dict[str, int]] = defaultdict(dict)  # by kind: the first row that has each

    def add(self, matrix: np.ndarray, ignored: np.ndarray) -> None:
        kinds = np.full(len(matrix), TEXT, np.uint8)
        for shape, rows in _by_shape(matrix):
            form = form_of_shape(shape)
            kinds[rows] = form.kind
            if not form.readers or not len(rows := rows[~ignored[rows]]):
                continue
            digits = matrix.take(rows, axis=0)[:, [at for at, byte in enumerate(shape) if byte == ord("9")]] - ord("0")
            rows = (rows + self._rows).astype(np.int32)
            self._notes[form.kind].setdefault(form.note, int(rows.min()))
            for convention, read in form.readers.items():
                self._pieces[form.kind, convention].append((rows, read(digits)))
        self._kinds.append(kinds)
        self._rows += len(matrix)

    def column(self, heading: str, chosen: dict[int, str | None]) -> Column:
        """`chosen` holds the user's decimal mark and date order."""
        kinds = np.concatenate(self._kinds)
        counts = np.bincount(kinds, minlength=DATE + 1)
        kind = DATE if counts[DATE] > counts[NUMBER] else NUMBER
        notes = self._notes[kind]
        units = {unit: row for unit, row in notes.items() if kind == NUMBER}
        is_code = sum(unit.isalpha() and not is_currency(unit) for unit in units) > 2  # 1st, 2nd, 3rd; 4A, 4B, 4C
        if not notes or is_code or counts[kind] < counts[TEXT] + counts[SUMMARY] // 2:
            return Column(kinds)
        conventions = [each for each in CONVENTIONS[kind] if (kind, each) in self._pieces]
        conventions += [chosen[kind] or ""] if chosen[kind] or not conventions else []
        candidates, fault = _narrowed({each: self._values(kind, each) for each in conventions}, kind, chosen[kind])
        if not fault and np.isnan(next(iter(candidates.values()))).all():
            return Column(kinds)
        if len(candidates) > 1 and _COMMA_CURRENCIES & units.keys():
            with_point, with_comma = np.abs(candidates["."]), np.abs(candidates[","])
            if (with_point > with_comma).any() and not (with_point < with_comma).any():  # $1.200 may be pesos
                candidates = {".": candidates["."]}
        if kind == DATE:
            candidates = _likely_orders(candidates, dotted=list(notes) == ["."])
        elif (
            len(candidates) == 1 and not fault and (dates := disguised_dates(heading, *candidates.values())) is not None
        ):
            kind, candidates = DATE, {"": dates}
        if any(map(is_currency, units)):
            units.pop("", None)  # people leave out a currency sign, but 0.5 among 50% is another scale
        if len(units) > 1:
            fault = Fault(MIXED_UNITS, *sorted(units.values())[:2])
        return Column(kinds, kind, next(iter(units), ""), candidates, fault)

    def _values(self, kind: int, convention: str) -> np.ndarray:
        values = np.full(self._rows, np.nan)
        for key in {"", convention}:
            for rows, piece in self._pieces.get((kind, key), ()):
                values[rows] = piece
        return values


def _by_shape(matrix: np.ndarray) -> Iterator[tuple[bytes, np.ndarray]]:
    """Each shape and its rows. Of free text, which has a shape for every row, only enough to find summary labels."""
    shapes = np.frombuffer(matrix.tobytes().translate(NINES), np.uint64).reshape(len(matrix), -1)
    keys = np.zeros(len(matrix), np.uint64)
    for word in shapes.T:
        keys = (keys ^ word) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    order = np.argsort(keys)
    ordered = keys[order]
    bounds = np.concatenate([[0], np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, [len(keys)]])

    def shape(row: int) -> bytes:
        return shapes[row].tobytes().rstrip(b"\0")

    groups = np.arange(len(bounds) - 1)
    probes = (form_of_shape(shape(row)).kind for row in range(0, len(keys), 1 + len(keys) // 32))
    if len(groups) > _MANY_SHAPES and sum((kind == TEXT) - 2 * (kind >= NUMBER) for kind in probes) > 0:
        commonest = np.argsort(np.diff(bounds))[-_MANY_SHAPES:]
        groups = np.union1d(commonest, np.searchsorted(ordered[bounds[:-1]], np.append(keys[-8:], keys[0])))
    for group in groups:
        yield shape(order[bounds[group]]), order[bounds[group] : bounds[group + 1]]


def _narrowed(
    readings: dict[str, np.ndarray], kind: int, chosen: str | None
) -> tuple[dict[str, np.ndarray], Fault | None]:
    """The readings that lose no cell which another one can read."""
    read = {convention: ~np.isnan(values) for convention, values in readings.items()}
    readable = np.logical_or.reduce(list(read.values()))
    lost = {convention: readable & ~rows for convention, rows in read.items()}
    if chosen:
        unfit = lost[chosen].sum() > read[chosen].sum()
        return {chosen: readings[chosen]}, Fault(_UNFIT[kind], int(lost[chosen].argmax())) if unfit else None
    if fitting := {convention: readings[convention] for convention in readings if not lost[convention].any()}:
        return fitting, None
    best, second = sorted(lost, key=lambda convention: lost[convention].sum())[:2]
    return {"": readings[best]}, Fault(_MIXED[kind], *sorted(int(lost[each].argmax()) for each in (best, second)))


def _likely_orders(candidates: dict[str, np.ndarray], dotted: bool) -> dict[str, np.ndarray]:
    if dotted and "dmy" in candidates:  # no country writes the month first with points
        candidates = {order: values for order, values in candidates.items() if order != "mdy"}
    if len(candidates) > 1 and "ymd" in candidates:
        # 15/01/24, 28/02/24: taking the days for years would scatter the dates over decades.
        spans = {order: np.nanmax(values) - np.nanmin(values) for order, values in candidates.items()}
        if spans["ymd"] > 3 * min(spans.values()):
            return {order: values for order, values in candidates.items() if order != "ymd"}
    return candidates
