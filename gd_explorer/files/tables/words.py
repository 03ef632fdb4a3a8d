"""Columns of text that hold just two words, such as yes and no, and so can stand for 0 and 1."""

from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.dataset import in_class_order
from gd_explorer.files.tables.cells import WIDEST, Cells, Indices, Mask

_MOST_SPELLINGS = 12  # of two words in several cases, with a few strays such as a total's label


class TwoWords(NamedTuple):
    labels: tuple[str, str]  # of 0 and of 1
    values: Array  # per row; NaN where it has neither


class WordTally:
    """Which word each row of a column has. It gives up, at no further cost, once there are many."""

    def __init__(self, capacity: int) -> None:
        self._spellings: list[bytes] = []
        self._codes = np.zeros(capacity, np.uint8)  # per row: 0, or the number of its spelling from 1
        self._has_given_up = False

    def add(self, cells: Cells, rows: Indices, first_row: int) -> None:
        """Take these rows of a block that begins at `first_row`."""
        written = cells.view(f"S{cells.shape[1]}")[:, 0]
        while len(rows) and not self._has_given_up:
            spelling = bytes(written[rows[0]])
            if spelling not in self._spellings:
                self._spellings.append(spelling)
            is_same = written[rows] == spelling
            self._codes[first_row + rows[is_same]] = self._spellings.index(spelling) + 1
            rows = rows[~is_same]
            self._has_given_up = len(self._spellings) > _MOST_SPELLINGS or len(spelling) >= WIDEST

    def two_words(self, counted: Mask) -> TwoWords | None:
        """The column as 0 and 1, if the counted rows have two words between them, whatever their case."""
        if self._has_given_up or len(self._spellings) < 2:
            return None
        codes = self._codes[: len(counted)]
        uses = np.bincount(codes[counted], minlength=len(self._spellings) + 1)[1:]
        words = [spelling.decode(errors="replace").strip() for spelling in self._spellings]
        # Each word is called by its most common spelling, or the earliest of those.
        rarest_first = np.argsort(-uses, kind="stable")[::-1]
        by_folded = {words[index].casefold(): words[index] for index in rarest_first if uses[index]}
        if len(by_folded) != 2 or uses.sum() <= 2:
            return None
        first, second = in_class_order(by_folded.values())
        value_of = {first.casefold(): 0.0, second.casefold(): 1.0}
        values = np.array([np.nan, *(value_of.get(word.casefold(), np.nan) for word in words)])
        return TwoWords((first, second), values[codes])
