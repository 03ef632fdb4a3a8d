"""Which columns are worth fitting, when the user has not said."""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import cache
from itertools import combinations

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.files.tables.values.cells import Mask
from gd_explorer.files.tables.values.columns import MIXED_UNITS, TableColumn
from gd_explorer.files.tables.values.forms import DATE

# These match a name's words, in lower case and with blanks between them.
_IDENTIFIER = re.compile(
    r"|no|nr|idx|index|row|rownames|unnamed 0|obs|identifier|序号|.*(?:编号|代码|邮编)|(?:.+ )?(?:id|code|fips|phone)|"
    r"(?:.+ )?(?:zip|zipcode|postcode|postal|plz)(?: .+)?|(?:is )?(?:train|training|split|fold|kfold)(?: set| flag)?"
)
_TEST_FLAG = re.compile(r"(?:is )?(?:test|valid|validation|set)")
_PLACE = re.compile(r"(?:.+ )?(?:lat|latitude|lon|long|lng|longitude)|经度|纬度")
_TIME = re.compile(r"year|yr|jahr|年|年份|time|timestamp")
_PART_OF_DATE = re.compile(r"decade|month|day|weekday|quarter|hour|minute|月|月份")
_TARGET = re.compile(
    r"target|label|outcome|response|class|survived|(?:.+ )?(?:price|sales|salary|wage)|mpg|miles per gallon|"
    r"median house value|房价|价格"
)
_SAMPLE = 2_000  # rows
_ENOUGH = 20  # rows, for a correlation to mean something
_WEAK = 0.1  # r²
_SAME = 0.9999  # r² of one quantity in two units
_COMPARED = 40  # columns, of which each pair is tried


class Dullness(IntEnum):
    MEASURED = 0
    COARSE = 1  # a coordinate on the map, or a part of a date
    CODE = 2  # it numbers the rows, or holds postal codes or a flag for the training set
    CONSTANT = 3


class Suggester:
    """Judges the columns of numbers and dates by their names, and by a sample of the rows."""

    def __init__(self, columns: dict[str, TableColumn], points: Mask, unnamed: Collection[str], first: str) -> None:
        self._columns = columns
        self._points = points
        self._unnamed = unnamed
        self._first = first
        rows = np.flatnonzero(points)
        if len(rows) > _SAMPLE:
            rows = rows[np.random.default_rng(0).integers(len(rows), size=_SAMPLE)]
        self._rows = rows
        self._dullness = cache(self._judge)
        self._distinct = cache(self._count_distinct)
        self._strength = cache(self._correlate)

    def sample(self, x: str, y: str) -> tuple[Array, Array]:
        across, up = (self._columns[name].values[self._rows] for name in (x, y))
        known = ~np.isnan(across) & ~np.isnan(up)
        return across[known], up[known]

    def y_among(self, free: list[str], needs_x: bool) -> str:
        """The column that is named like a target, or else the last measurement that another says something about."""
        needed = 2 if needs_x else 1
        if len(free) == needed:
            return min(reversed(free), key=self._is_time)
        worst = sorted(map(self._dullness, free))[needed - 1]
        good = [name for name in free if self._dullness(name) <= worst]

        demerits = {name: self._demerit_as_y(name, is_last=name == free[-1]) for name in reversed(good)}
        least = min(demerits.values())
        best = [name for name in demerits if demerits[name] == least][:_COMPARED]
        if not needs_x or len(self._rows) < _ENOUGH:
            return best[0]
        return max(best, key=lambda name: min(self._explained(name, good), _WEAK))

    def x_among(self, free: list[str], y: str) -> str:
        """The first measurement, unless it says next to nothing about y and another says much more."""
        least = min(map(self._dullness, free))
        good = [name for name in free if self._dullness(name) == least]
        if len(self._rows) < _ENOUGH or y not in self._columns:
            return good[0]
        good = [name for name in good if self._distinct(name) > 5 and not self._is_sparse(name)] or good
        best = max(good, key=lambda name: self._strength(name, y))
        if self._is_time(good[0]) and self._distinct(good[0]) > len(self._rows) / 2:  # a time series
            return good[0]
        return best if self._strength(good[0], y) < min(_WEAK, self._strength(best, y) / 2) else good[0]

    def plane_among(self, free: list[str]) -> tuple[str, ...]:
        """The measurements, if there are just two, which show two classes with the boundary between them."""
        if len(self._rows) < _ENOUGH:
            return ()
        measured = [name for name in free if self._dullness(name) == Dullness.MEASURED and not self._is_time(name)]
        return tuple(measured) if len(measured) == 2 else ()

    def is_unexplained(self, y: str, free: list[str]) -> bool:
        return len(self._rows) >= _ENOUGH and self._explained(y, free) < _WEAK

    def pairs(self, x: str, y: str, count: int) -> list[tuple[str, str]]:
        """This pair, then the columns that say most about its y, then the closest of the other pairs."""
        names = [name for name in self._columns if self._dullness(name) < Dullness.CODE and name != y][:_COMPARED]
        with_y = [(name, y) for name in names if name != x]
        others = [(b, a) if self._is_time(b) else (a, b) for a, b in combinations(names, 2)]
        for pairs in (with_y, others):
            pairs.sort(key=lambda pair: -self._strength(*pair))
        return [(x, y), *with_y[: count // 2], *others][:count]

    def _demerit_as_y(self, name: str, is_last: bool) -> tuple[int, ...]:
        is_target = bool(_TARGET.fullmatch(_words_in(name)))
        is_flag = self._distinct(name) == 2 and not is_last and len(self._rows) >= _ENOUGH
        return self._is_time(name), self._dullness(name), not is_target, is_flag, self._is_sparse(name)

    def _explained(self, y: str, good: list[str]) -> float:
        x = self.x_among([name for name in good[:_COMPARED] if name != y], y)
        return self._strength(x, y)

    def _correlate(self, x: str, y: str) -> float:
        """r², or 0 where that would flatter the pair."""
        across, up = self.sample(x, y)
        if len(across) < 3 or self._columns[x].fault:
            return 0.0
        with np.errstate(all="ignore"):
            strength = float(np.corrcoef(across, up)[0, 1] ** 2)
        return strength if strength < _SAME else 0.0

    def _count_distinct(self, name: str) -> int:
        return len(np.unique(self.sample(name, name)[0]))

    def _is_sparse(self, name: str) -> bool:
        return len(self._rows) >= _ENOUGH and 2 * len(self.sample(name, name)[0]) < len(self._rows)

    def _is_time(self, name: str) -> bool:
        words = _words_in(name)
        is_elapsed = words == "time" and name != self._first  # such as how long a race took
        return self._columns[name].kind == DATE or bool(_TIME.fullmatch(words) and not is_elapsed)

    def _judge(self, name: str) -> Dullness:
        column = self._columns[name]
        values = column.values[self._points]
        values = values[~np.isnan(values)]
        if not len(values) or (len(values) > 1 and values.min() == values.max()):
            return Dullness.CONSTANT
        words = _words_in(name)
        counts = (
            len(values) > (2 if name == self._first else 15) and values[0] in (0, 1) and (np.diff(values) == 1).all()
        )
        has_letters = column.fault is not None and column.fault.message == MIXED_UNITS  # 136A
        is_flag = _TEST_FLAG.fullmatch(words) and self._distinct(name) == 2
        if counts or has_letters or is_flag or name in self._unnamed or is_code(name):
            return Dullness.CODE
        is_cyclic = (
            _PART_OF_DATE.fullmatch(words) and column.kind != DATE and 2 * self._distinct(name) < len(self._rows)
        )
        return Dullness.COARSE if is_cyclic or _PLACE.fullmatch(words) else Dullness.MEASURED


def is_code(name: str) -> bool:
    """Whether the name is that of an identifier, a postal code or a flag for the training set."""
    return bool(_IDENTIFIER.fullmatch(_words_in(name)))


def _words_in(name: str) -> str:
    """“zip code” of ZipCode and of zip_code."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
