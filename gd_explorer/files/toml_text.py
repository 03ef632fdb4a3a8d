"""TOML text to values and back. Long lists of numbers go by way of JSON, which is tens of times quicker."""

import re
import secrets
import tomllib
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.disk import read_bytes

MAX_BYTES = 100_000_000

Values = dict[str, Any]  # a TOML table

# A pattern that begins with these passes over whatever only looks like TOML, inside a string or a comment.
STRING = r'''"""(?:[^\\]|\\[\s\S])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*\''''
COMMENT = r"#[^\r\n]*"

_NUMBERS = r"[-+0-9.eE, \t\r\n]*+"
_LIST = re.compile(rf"{STRING}|{COMMENT}|(?P<equals>= *)(?P<list>\[{_NUMBERS}(?:\[{_NUMBERS}\]{_NUMBERS})*\])")
_LAST_COMMA = re.compile(r",(?<=[0-9\]],)\s*\]")
_ODD_SPACE = re.compile(rf"{STRING}|{COMMENT}|(?P<space>[\u00a0\u202f\u3000])")
_LONG_TEXT = 1000  # characters
_LONG_LIST = 100  # entries


def read_text(path: Path) -> str:
    try:
        return read_bytes(path, MAX_BYTES).decode()
    except UnicodeDecodeError:
        message = _("{path} is not UTF-8 text, as a scene must be.")
        raise InputError(message.format(path=path.name), path=path) from None


def read_toml(path: Path) -> Values:
    return parse_toml(read_text(path))


def parse_toml(text: str) -> Values:
    text = text.removeprefix("\ufeff")
    lists = LongLists()
    try:
        try:
            values: Values = lists.restored_values(tomllib.loads(lists.shortened_text(text)))
        except tomllib.TOMLDecodeError:
            values = tomllib.loads(text)  # for the error's true line
    except (ValueError, RecursionError) as error:
        _check_spaces(text)
        raise InputError(_("This is not valid TOML: {cause}.").format(cause=error)) from None
    return values


def _check_spaces(text: str) -> None:
    """Name a fault that cannot be seen, and that comes with text pasted from a web page or typed in Chinese."""
    for found in _ODD_SPACE.finditer(text):
        if found["space"]:
            line = text.count("\n", 0, found.start()) + 1
            message = _("Line {line} has a no-break or full-width space. TOML takes only plain spaces outside quotes.")
            raise InputError(message.format(line=line), line=line) from None


def toml_text(values: Values, prose: bool = False) -> str:
    """The values as TOML. With `prose`, a string is written on as many lines as it has, which turns CRLF into LF."""
    lists = LongLists()
    return lists.restored_text(tomli_w.dumps(lists.shortened_values(values), multiline_strings=prose))


class LongLists:
    """Puts a short string in the place of each long list of numbers, and the list back afterwards."""

    def __init__(self) -> None:
        self._prefix = secrets.token_hex(8)  # so that no string of the user's is taken for one
        self._texts: dict[str, str] = {}
        self._lists: dict[str, object] = {}

    def shortened_text(self, text: str) -> str:
        return _LIST.sub(self._shortened_match, text)

    def restored_text(self, text: str) -> str:
        return re.sub(rf'"({self._prefix}-\d+)"', lambda found: self._texts[found[1]], text)

    def shortened_values(self, value: Any) -> Any:
        """A list that was met before gets the same stand-in, and so keeps its text."""
        if isinstance(value, dict):
            return {key: self.shortened_values(item) for key, item in value.items()}
        if not isinstance(value, list | tuple):
            return value
        for name, known in self._lists.items():
            if known is value or known == value:
                return name
        if len(value) < _LONG_LIST or not isinstance(value[0], float | list | tuple):
            return [self.shortened_values(item) for item in value]
        separator = "," if isinstance(value[0], float) else "],"
        rows = msgspec.json.encode(value).decode()[1:-1].replace(separator, separator + "\n    ")
        rows = rows.replace("null", "nan")  # as in a path that overflowed
        return self._stand_in(f"[\n    {rows}\n]", value)

    def restored_values(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.restored_values(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.restored_values(item) for item in value]
        if isinstance(value, str):
            return self._lists.get(value, value)
        return value

    def _shortened_match(self, found: re.Match[str]) -> str:
        text = found["list"]
        if text is None or len(text) < _LONG_TEXT:
            return found[0]
        try:
            numbers = msgspec.json.decode(_LAST_COMMA.sub("]", text))
        except msgspec.DecodeError:  # TOML has spellings that JSON lacks, such as +1
            return found[0]
        return f'{found["equals"]}"{self._stand_in(text, numbers)}"'

    def _stand_in(self, text: str, numbers: object) -> str:
        name = f"{self._prefix}-{len(self._texts)}"
        self._texts[name] = text
        self._lists[name] = numbers
        return name
