"""What a fit can take from a table: its columns, the row's number, and a 0/1 feature for a word, as in kind=oak."""

from collections.abc import Callable, Sequence

import numpy as np

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.files.tables.selection.names import ColumnNames, folded, listed
from gd_explorer.files.tables.values.cells import Mask
from gd_explorer.files.tables.values.columns import TableColumn
from gd_explorer.files.tables.values.forms import NUMBER, SUMMARY, TEXT
from gd_explorer.files.tables.values.words import ColumnWords
from gd_explorer.scene.reading import key_of

ROW = "row"  # scenes save it: not translated
_FEW_WORDS = 12  # of a category whose words are each offered as y


class TableVariables:
    def __init__(
        self,
        table_name: str,
        names: ColumnNames,
        columns: dict[str, TableColumn],
        *,
        points: Mask,
        ragged: Mask,
        about: Callable[[str, str, int], str],  # fills a message in with a column's cell in a row
    ) -> None:
        self._table_name = table_name
        self._names = names
        self._columns = columns
        self._about = about
        self.numeric = {name: column for name, column in columns.items() if column.kind != TEXT}
        self._counted = points | ragged
        self.words = self._recurring_words(points)
        self.two_words = tuple(name for name, words in self.words.items() if len(words.labels) == 2)
        self.categories = tuple(name for name in self.words if name not in self.two_words)
        self.single = tuple(name for name in names.all if name in self.numeric or name in self.two_words)

    @property
    def for_x(self) -> tuple[str, ...]:
        own = tuple(name for name in self._names.all if name in self.numeric or name in self.words)
        return own if self._names.find(ROW) else (*own, ROW)

    @property
    def for_y(self) -> tuple[str, ...]:
        few = [name for name in self.categories if len(self.words[name].labels) <= _FEW_WORDS]
        return (*self.single, *(f"{name}={word}" for name in few for word in self.words[name].labels))

    def find(self, wanted: str | int) -> str:
        """The variable's own name. Raises InputError unless it can be fitted."""
        name = self._names.find(wanted)
        if name is None and folded(str(wanted)) == ROW:
            return ROW
        if name is None:
            return self._find_indicator(str(wanted))
        if name not in self.numeric and name not in self.words:
            raise self._not_numbers(name)
        return name

    def has(self, wanted: str | int) -> bool:
        try:
            self.find(wanted)
        except InputError:
            return False
        return True

    def nearest(self, wanted: str | int) -> str | int | None:
        """The variable or, if the kept rows lack its word, its column. None if neither can be fitted."""
        return next((each for each in (wanted, self.column_of(str(wanted))) if self.has(each)), None)

    def column_of(self, name: str) -> str:
        """The name of the column that a variable is made from."""
        found = None if name in self._columns else self._names.split(name)
        return found[0] if found else name

    def column(self, name: str) -> TableColumn:
        """The variable's values. Those of a category say only which rows have a word."""
        if name in self.numeric:
            return self.numeric[name]
        own = self.column_of(name)
        if own not in self._columns:
            return self._row_numbers()
        words = self.words[own]
        place = 1 if name == own else words.labels.index(name[len(own) + 1 :])
        return TableColumn(self._columns[own].kinds, TEXT, {"": words.indicator(place)}, self._columns[own].fault)

    def features(self, x: Sequence[str], kept: Mask) -> tuple[str, ...]:
        """x, with a feature in place of each category for every word of the kept rows but the first."""
        features: list[str] = []
        for name in x:
            if name in self.categories:
                words = self.words[name]
                places = np.flatnonzero(np.bincount(words.codes[kept & (words.codes >= 0)]))
                features += [f"{name}={words.labels[place]}" for place in places[1:]] or [f"{name}={words.labels[1]}"]
            else:
                features.append(name)
        if len(features) > limits.FEATURES:
            message = _("These columns make {count} features, and a fit takes at most {limit}.")
            raise InputError(message.format(count=len(features), limit=limits.FEATURES), key="data.x")
        return tuple(dict.fromkeys(features)) if set(x) & set(self.categories) else tuple(x)

    def check_target(self, name: str) -> None:
        if name in self.categories:
            labels = self.words[name].labels
            message = _(
                "Column “{column}” has {count} words, and y must hold numbers or two classes. "
                "Choose “{column}={first}” to set one word against the rest, or keep only the rows of two (--where)."
            )
            raise InputError(message.format(column=name, count=len(labels), first=labels[0]), key="data.y")

    def refusal(self, cause: str) -> InputError:
        if self.numeric:
            usable = _("Columns with numbers or dates: {columns}.").format(columns=listed(list(self.numeric)))
            return InputError(sentences(cause, usable))
        advice = _("No column has numbers or dates. Check the separator (--separator) and the encoding (--encoding).")
        return InputError(sentences(cause, advice), key=key_of("separator"))

    def _recurring_words(self, points: Mask) -> dict[str, ColumnWords]:
        """The words of each column in which they are categories, and not names."""
        tallies = {name: column.words for name, column in self._columns.items() if column.words}
        if not tallies:
            return {}
        has_number = np.zeros(len(points), bool)  # a repeated header has none, and its words do not count
        for column in self.numeric.values():
            has_number |= column.kinds >= NUMBER
        counted = points & has_number
        found = {}
        for name, tally in tallies.items():
            words = tally.words(counted)
            if not words or not 2 <= len(words.labels) <= limits.FEATURES + 1:
                continue
            if len(words.labels) <= 0.75 * np.count_nonzero(counted & (words.codes >= 0)):
                found[name] = words
        return found

    def _row_numbers(self) -> TableColumn:
        """A row with an empty cell keeps its number. A total, a note or a repeated header has none."""
        kinds = [column.kinds for column in self.numeric.values()]
        has_number = np.logical_or.reduce([each >= NUMBER for each in kinds])
        has_word = np.logical_or.reduce([(each == TEXT) | (each == SUMMARY) for each in kinds])
        counted = self._counted & (has_number | ~has_word | (len(kinds) < 2))
        numbers = np.where(counted, np.cumsum(counted), np.nan)
        return TableColumn(np.zeros(len(counted), np.uint8), TEXT, {"": numbers})

    def _find_indicator(self, wanted: str) -> str:
        found = self._names.split(wanted)
        if not found or found[0] not in self.words:
            raise self.refusal(_("{name} has no column “{column}”.").format(name=self._table_name, column=wanted))
        name, word = found
        words = self.words[name]
        place = words.place_of(word)
        if place is None:
            message = _("Column “{column}” never has “{value}”. It has {values}.")
            raise InputError(message.format(column=name, value=word, values=listed(words.labels)))
        return f"{name}={words.labels[place]}"

    def _not_numbers(self, name: str) -> InputError:
        cause = _("Column “{column}” of {name} does not hold numbers or dates.").format(
            name=self._table_name, column=name
        )
        is_text = self._counted & (self._columns[name].kinds == TEXT)
        if is_text.any():
            example = self._about(_("Line {line} has “{value}” in column “{column}”."), name, int(is_text.argmax()))
            rule = _("Words can be fitted if they recur, and there are from 2 to {limit}.")
            cause = sentences(cause, example, rule.format(limit=limits.FEATURES + 1))
        return self.refusal(cause)
