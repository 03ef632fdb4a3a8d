"""Telling a file that is still as an export left it from one that holds someone's own work.

Pictures, PDFs and movies are only ever made by programs. The other formats are also written and edited by hand.
"""

import csv
import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.exporting.formats.beamer import is_snippet

# A format that has comments carries its own checksum in a last line, and is known by it on any machine.
_SEAL = "Written by gd-explorer. Once edited, it is not replaced unasked. {checksum}"
_COMMENTS = {".py": "# {}\n", ".tex": "% {}\n", ".html": "<!-- {} -->\n"}
_STEP_COLUMN = re.compile(r"(own_)?(gradient_)?(w[0-9]*|b)|rate|loss|epoch")


class HandMadeFile(InputError):
    """The file at `path` is not known to be just as an export left it."""


def require_replaceable(path: Path) -> None:
    if is_hand_made(path):
        message = _(
            "{path} may hold your own work: it is not recognized as an unedited export. "
            "Choose another name, or replace it with --force (force=True in Python)."
        )
        raise HandMadeFile(message.format(path=path), path=path)


def is_hand_made(path: Path) -> bool:
    """Whether replacing the file could lose someone's work."""
    is_untouched = _RECOGNIZERS.get(path.suffix.lower())
    if not is_untouched or not os.path.isfile(path):
        return False
    try:
        return path.stat().st_size > 0 and not is_untouched(path)
    except (OSError, ValueError, csv.Error):  # what cannot be read cannot be vouched for
        return True


def seal(draft: Path) -> None:
    """Add the checksum to a file that has just been written, if its format has comments."""
    if draft.suffix.lower() in _COMMENTS:
        last_line = _seal_of(draft.read_text(encoding="utf-8"), draft)
        with draft.open("a", encoding="utf-8") as file:
            file.write(last_line)


def record(path: Path) -> None:
    """Keep the checksum of an exported CSV in the user's cache, because a plain table has no place for it."""
    if path.suffix.lower() == ".csv":
        with suppress(OSError):  # it is then known by its form alone
            entry = _record_of(path)
            entry.parent.mkdir(parents=True, exist_ok=True)
            entry.write_text(_checksum_of_file(path), encoding="ascii")


def _seal_of(text: str, path: Path) -> str:
    checksum = hashlib.sha256(text.encode()).hexdigest()[:16]
    return _COMMENTS[path.suffix.lower()].format(_SEAL.format(checksum=checksum))


def _is_sealed(path: Path) -> bool:
    text = path.read_text(encoding="utf-8")  # with any kind of line ending, as version control changes them
    start_of_last_line = text.rfind("\n", 0, -1) + 1
    return text[start_of_last_line:] == _seal_of(text[:start_of_last_line], path)


def _is_untouched_frame(path: Path) -> bool:
    return _is_sealed(path) or is_snippet(path.read_text(encoding="utf-8"))


def _record_of(path: Path) -> Path:
    from platformdirs import user_cache_path

    home = os.environ.get("GD_EXPLORER_HOME") or user_cache_path("gd-explorer", appauthor=False)
    return Path(home, "exported", hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest())


def _checksum_of_file(path: Path) -> str:
    """A CRC, which notices an edit as well as a hash would, and is quicker over millions of steps."""
    checksum = 0
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 18), b""):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def _is_untouched_table(path: Path) -> bool:
    entry = _record_of(path)
    if os.path.isfile(entry):
        return entry.read_text(encoding="ascii") == _checksum_of_file(path)
    return _is_table_of_steps(path)


def _is_table_of_steps(path: Path) -> bool:
    """Whether the columns are an export's, and every number is written as Python does it. A spreadsheet's are not."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        header = next(rows, [])
        if header[:2] != ["run", "step"] or "loss" not in header or not all(map(_STEP_COLUMN.fullmatch, header[2:])):
            return False
        return all(len(row) == len(header) and row[1].isdigit() and all(map(_is_exact, row[2:])) for row in rows)


def _is_exact(cell: str) -> bool:
    return not cell or repr(float(cell)) == cell


def _is_untouched_deck(path: Path) -> bool:
    """An editor writes down who saved last, or at least counts the slides, which an export leaves at 0."""
    try:
        with zipfile.ZipFile(path) as deck:
            saved_by_us = b"lastModifiedBy>gd-explorer<" in deck.read("docProps/core.xml")
            return saved_by_us and b"<Slides>0</Slides>" in deck.read("docProps/app.xml")
    except KeyError:
        return False
    except zipfile.BadZipFile:  # no deck at all, unless it is one that has a password
        with path.open("rb") as file:
            return file.read(4) != b"\xd0\xcf\x11\xe0"


_RECOGNIZERS: dict[str, Callable[[Path], bool]] = {
    ".py": _is_sealed,
    ".html": _is_sealed,
    ".tex": _is_untouched_frame,
    ".csv": _is_untouched_table,
    ".pptx": _is_untouched_deck,
}
