"""The columns that a fit takes where the user has named none. `suggestions.py` ranks those of numbers."""

from functools import cached_property

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _, sentences
from gd_explorer.files.tables.selection.names import ColumnNames, folded
from gd_explorer.files.tables.selection.suggestions import Suggester, is_code
from gd_explorer.files.tables.selection.variables import TableVariables
from gd_explorer.files.tables.values.cells import Mask

_SCATTERS = 12


class DefaultColumns:
    def __init__(self, table_name: str, names: ColumnNames, variables: TableVariables, points: Mask) -> None:
        self._table_name = table_name
        self._names = names
        self._variables = variables
        self._points = points
        self._usable = tuple(variables.numeric)

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(self._variables.numeric, self._points, self._names.unnamed, first=self._names.all[0])

    def scatters(self) -> dict[tuple[str, str], tuple[Array, Array]]:
        if len(self._usable) < 3:
            return {}
        free = list(self._usable)
        suggested_x, y = self.completed((), None)
        x = suggested_x[0]
        if y not in free:  # words make no scatter
            y = self._suggester.y_among([name for name in free if name != x], needs_x=False)
        return {pair: self._suggester.sample(*pair) for pair in self._suggester.pairs(x, y, _SCATTERS)}

    def class_column(self, taken: tuple[str, ...]) -> str | None:
        last_first = reversed(self._variables.single)
        for name in sorted(last_first, key=is_code):
            if name not in taken and self._has_two_values(name):
                return name
        return None

    def completed(self, x: tuple[str, ...], y: str | None) -> tuple[tuple[str, ...], str]:
        """x and y, with suggestions for what the user left open."""
        named = {folded(name): name for name in reversed(self._usable) if name not in x and name != y}
        if not x and "x" in named:
            x = (named["x"],)
        y = y or named.get("y")
        free = [name for name in self._usable if name not in x and name != y]
        if not y and len(free) < (1 if x else 2):  # words are suggested only where there are not enough numbers
            y = next((name for name in reversed(self._variables.two_words) if name not in x), None)
        if x and y:
            return x, y
        if len(free) < (1 if x or y else 2):
            cause = _("A fit needs two columns of numbers or dates from {name}.").format(name=self._table_name)
            advice = _("The row's number can stand for x (--x row).") if self._usable and not x else ""
            raise self._variables.refusal(sentences(cause, advice))
        y = y or self._suggested_y(free, needs_x=not x)
        free = [name for name in free if name != y]
        if not x and (plane := self._suggester.plane_among(free)) and self._has_two_values(y):
            return plane, y
        return x or (self._suggester.x_among(free, y),), y

    def _suggested_y(self, free: list[str], needs_x: bool) -> str:
        """A last column of two words is the one to predict, if the numbers say little about each other."""
        y = self._suggester.y_among(free, needs_x)
        last = self._names.all[-1]
        ends_in_classes = last in self._variables.two_words and not is_code(last)
        return last if needs_x and ends_in_classes and self._suggester.is_unexplained(y, free) else y

    def _has_two_values(self, name: str) -> bool:
        values = self._variables.column(name).values[self._points]
        return name not in self._variables.categories and len(np.unique(values[~np.isnan(values)])) == 2
