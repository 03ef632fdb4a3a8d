"""Changing the values in a TOML text, and leaving its comments, order and spelling as they are."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import Any

from gd_explorer.base.errors import InputError
from gd_explorer.files.toml_text import COMMENT, STRING, LongLists, Values, parse_toml, toml_text

_COMMENTS = re.compile(rf"{STRING}|(?P<comment>{COMMENT})")


def with_values(text: str, values: Values) -> str:
    """The text, changed only where it does not hold these values."""
    held = parse_toml(text)
    if held == values:
        return text
    import tomlkit  # slow to load

    lists = LongLists()
    # tomlkit cannot make every change to every layout, and does not always say so.
    with suppress(tomlkit.exceptions.TOMLKitError, InputError, KeyError, ValueError):
        document = tomlkit.parse(lists.shortened_text(text))
        _update(document, held, values, lists)
        edited = lists.restored_text(tomlkit.dumps(document))
        if parse_toml(edited) == values:
            return with_comments_of(text, edited)
    return with_comments_of(text, toml_text(values))


def with_comments_of(old: str, new: str) -> str:
    """The new text, headed by any comments of the old that it lacks."""
    lost = Counter(_comments(old)) - Counter(_comments(new))
    body = new.lstrip("\n")
    return new.removesuffix(body) + "".join(f"{comment}\n" for comment in lost.elements()) + body


def split_at(text: str, key: str) -> tuple[str, list[str]]:
    """What comes before the first `[[key]]`, and the text of each such table with the comments that lead up to it."""
    header = rf"""^[ \t]*\[\[[ \t]*["']?{key}["']?[ \t]*\]\]"""
    pattern = rf"(?P<lead>(?:^[ \t]*(?:{COMMENT})?\n)++)?(?:(?P<header>{header})|(?(lead)|(?!)))|{STRING}|{COMMENT}"
    cuts = []
    for found in re.finditer(pattern, text, re.MULTILINE):
        if found["header"]:
            # Comments that a blank line parts from this table, and from nothing above, are about what is above.
            blank = re.search(r"^[ \t]*\n", found["lead"] or "", re.MULTILINE)
            cuts.append(found.start() + (blank.start() if blank else 0))
    head, *tables = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    return head, tables


def _comments(text: str) -> list[str]:
    if "#" not in text:
        return []
    return [found["comment"] for found in _COMMENTS.finditer(text) if found["comment"]]


def _update(table: Any, old: Values, new: Values, lists: LongLists) -> None:
    """Make one of tomlkit's tables, which holds `old`, hold `new`."""
    for key, value in new.items():
        held = old.get(key)
        if held == value:
            continue
        if isinstance(held, dict) and isinstance(value, dict) and value:
            _update(table[key], held, value, lists)
        elif _is_tables(held) and _is_tables(value):
            _update_tables(table[key], old[key], value, lists)
        else:
            if isinstance(held, dict) or _is_tables(held):  # a value cannot stand where a header stood
                del table[key]
            table[key] = _item(lists.shortened_values(value))
    for key in old.keys() - new.keys():
        del table[key]


def _update_tables(tables: Any, old: list[Values], new: list[Values], lists: LongLists) -> None:
    old = list(old)
    while len(old) > len(new):
        gone = next((index for index, table in enumerate(new) if table != old[index]), len(new))
        del old[gone], tables[gone]
    for index, values in enumerate(new):
        if index < len(old):
            _update(tables[index], old[index], values, lists)
        else:
            tables.append(lists.shortened_values(values))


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
