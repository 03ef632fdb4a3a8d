"""Columns of text as words that recur: yes and no, species, countries."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.engine.dataset import in_class_order
from gd_explorer.files.tables.values.cells import WIDEST, Cells, Indices, Mask, hashes_of
from gd_explorer.files.tables.values.forms import MISSING

_MOST_SPELLINGS = 10_000
_NONE = {"none", "无"}  # missing among numbers, but a category beside “low” and “high”
_ANSWERS = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"是", "否"})


class ColumnWords(NamedTuple):
    labels: tuple[str, ...]  # in sorted order
    codes: Indices  # per row: the place of its word among them, or -1

    def place_of(self, word: str) -> int | None:
        folded = [label.casefold() for label in self.labels]
        wanted = word.strip().casefold()
        return folded.index(wanted) if wanted in folded else None

    def indicator(self, place: int) -> Array:
        """1 in the rows with that word, 0 in those with another, and NaN in the rest."""
        return np.where(self.codes < 0, np.nan, self.codes == place)


class WordTally:
    """Which word each row of a column has. It gives up, at no further cost, on free text."""

    def __init__(self, capacity: int) -> None:
        self._spellings = {b"": 0}  # and the code of each
        self._codes = np.zeros(capacity, np.uint16)  # per row
        self._has_given_up = False

    def add(self, cells: Cells, kinds: NDArray[np.uint8], first_row: int) -> None:
        """Take a block that begins at `first_row`."""
        if self._has_given_up:
            return
        _hashes, examples, places = np.unique(hashes_of(cells), return_index=True, return_inverse=True)
        spellings = cells.view(f"S{cells.shape[1]}")[examples, 0].tolist()
        is_too_long = max(map(len, spellings)) >= WIDEST
        if is_too_long or len(self._spellings.keys() | spellings) > _MOST_SPELLINGS:
            self._has_given_up = True
            return
        codes = []
        for spelling, kind in zip(spellings, kinds[examples].tolist(), strict=True):
            is_word = kind > MISSING or _word(spelling).casefold() in _NONE
            codes.append(self._spellings.setdefault(spelling.strip() if is_word else b"", len(self._spellings)))
        self._codes[first_row : first_row + len(cells)] = np.array(codes)[places]

    def words(self, counted: Mask) -> ColumnWords | None:
        """The words of the counted rows, whatever their case. None for free text."""
        if self._has_given_up:
            return None
        codes = self._codes[: len(counted)]
        words = list(map(_word, self._spellings))
        uses: Counter[str] = Counter()
        for word, count in zip(words, np.bincount(codes[counted]).tolist(), strict=False):
            if word and count:
                uses[word] += count
        # Each word is called by its most common spelling, or the earliest of those.
        by_folded = {word.casefold(): word for word, _count in reversed(uses.most_common())}
        if by_folded.keys() - _NONE in _ANSWERS:  # there it is Python's None
            by_folded = {folded: word for folded, word in by_folded.items() if folded not in _NONE}
        labels = sorted(by_folded.values(), key=str.casefold)
        if len(labels) == 2:
            labels = in_class_order(labels)
        places = {label.casefold(): place for place, label in enumerate(labels)}
        return ColumnWords(tuple(labels), np.array([places.get(word.casefold(), -1) for word in words])[codes])


def _word(spelling: bytes) -> str:
    return spelling.decode(errors="replace").strip()
