"""Changing the values in a TOML text, and leaving its comments, order and spelling as they are."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from operator import getitem
from typing import Any

from gd_explorer.files.toml_text import COMMENT, STRING, LongLists, Values, parse_toml, toml_text

Place = tuple[str | int, ...]  # the keys and indices that lead to a value

_COMMENTS = re.compile(rf"""[^"'#]+|{STRING}|(?P<comment>{COMMENT})""")


class TomlText:
    """A TOML text and its values. Its long lists are set aside, so that editing costs the same at any size."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lists = LongLists()
        self._short_text = self._lists.shortened_text(text)
        self._short_values = parse_toml(self._short_text)

    @property
    def values(self) -> Values:
        values: Values = self._lists.restored_values(self._short_values)
        return values

    def with_values(self, values: Values) -> str:
        """The text, changed only where it does not hold these values."""
        short_values = self._lists.shortened_values(values)
        if short_values == self._short_values:
            return self._text
        edited = self._edited(short_values) or toml_text(short_values)
        return self._lists.restored_text(with_comments_of(self._short_text, edited))

    def _edited(self, short_values: Values) -> str | None:
        import tomlkit  # slow to load

        # tomlkit cannot make every change to every layout, and does not always say so.
        with suppress(tomlkit.exceptions.TOMLKitError, LookupError, ValueError):
            document = tomlkit.parse(self._short_text)
            for place, value in _edits(self._short_values, short_values):
                _apply(document, place, value)
            edited = tomlkit.dumps(document)
            if parse_toml(edited) == short_values:
                return edited
        return None


def with_comments_of(old: str, new: str) -> str:
    """The new text, headed by any comments of the old that it lacks."""
    if "#" not in old:
        return new
    lost = Counter(_comments(old)) - Counter(_comments(new))
    body = new.lstrip("\n")
    return new.removesuffix(body) + "".join(f"{comment}\n" for comment in lost.elements()) + body


def split_at(text: str, key: str) -> tuple[str, list[str]]:
    """What comes before the first `[[key]]`, and the text of each such table with the comments that lead up to it."""
    header = rf"""^[ \t]*\[\[[ \t]*["']?{key}["']?[ \t]*\]\]"""
    pattern = rf"(?P<lead>(?:^[ \t]*(?:{COMMENT})?\n)++)?(?:(?P<header>{header})|(?(lead)|(?!)))|{STRING}|{COMMENT}"
    numbers = r"(?:^[ \t]*+\[?[-0-9][-+0-9.eE, \]]*+\n)++"  # a long list's lines, passed over in one match
    cuts = []
    for found in re.finditer(f"{numbers}|{pattern}", text, re.MULTILINE):
        if found["header"]:
            # Comments that a blank line parts from this table, and from nothing above, are about what is above.
            blank = re.search(r"^[ \t]*\n", found["lead"] or "", re.MULTILINE)
            cuts.append(found.start() + (blank.start() if blank else 0))
    head, *tables = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    return head, tables


def _comments(text: str) -> list[str]:
    return [found["comment"] for found in _COMMENTS.finditer(text) if found["comment"]]


def _edits(old: Values, new: Values, place: Place = ()) -> Iterator[tuple[Place, object]]:
    """What to set where, in order, to turn one table into another. None deletes."""
    for key, value in new.items():
        held = old.get(key)
        if held == value:
            continue
        if isinstance(held, dict) and isinstance(value, dict) and held.keys() & value.keys():
            yield from _edits(held, value, (*place, key))
        elif _is_tables(held) and _is_tables(value):
            yield from _list_edits(old[key], value, (*place, key))
        else:
            if isinstance(held, dict) or _is_tables(held):  # a value cannot stand where a header stood
                yield (*place, key), None
            yield (*place, key), value
    for key in old:
        if key not in new:
            yield (*place, key), None


def _list_edits(old: list[Values], new: list[Values], place: Place) -> Iterator[tuple[Place, object]]:
    old = list(old)
    while len(old) > len(new):
        gone = next((index for index, table in enumerate(new) if table != old[index]), len(new))
        del old[gone]
        yield (*place, gone), None
    for index, table in enumerate(new):
        if index < len(old):
            yield from _edits(old[index], table, (*place, index))
        else:
            yield (*place, index), table


def _apply(document: Any, place: Place, value: object) -> None:
    # Looked up afresh each time, as tomlkit's view of dotted keys is stale after a change.
    holder = reduce(getitem, place[:-1], document)
    key = place[-1]
    if value is None:
        del holder[key]
    elif isinstance(key, int):
        holder.append(value)
    else:
        holder[key] = _item(value)


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _item(value: Any) -> Any:
    """The value in a form that fits after `key =`. A new header would capture the keys below it."""
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(item) for item in value)
        return array
    if isinstance(value, str) and "\n" in value and "\r" not in value:
        return tomlkit.value(toml_text({"text": value}, prose=True).removeprefix("text = ").rstrip())
    return value
