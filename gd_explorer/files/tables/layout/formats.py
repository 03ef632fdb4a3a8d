"""Files that are not delimited text or workbooks: JSON, ARFF and numpy's are read, and the others are named."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _, sentences
from gd_explorer.base.progress import unwatched
from gd_explorer.files.tables.layout.arff import arff_values
from gd_explorer.files.tables.layout.text import decode, detect_encoding
from gd_explorer.files.tables.layout.typed_columns import NamedValues, spread
from gd_explorer.files.tables.sizes import check_bytes, check_size

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_CONVERT = N_("Save it as CSV, for instance in Python: {code}")
_EXPORT = N_("Export the table as CSV from the program that made it.")
_UNPACK = N_("Unpack it, and open the table that is inside.")
_COPY = N_("Copy the table from it and paste that, or save the table as CSV.")
_DOWNLOAD = N_("Download the raw file, which holds the table itself.")
_REPACK = N_("Save its variables as .npz, for instance in Python: {code}")
_SCIPY = 'm = scipy.io.loadmat("FILE"); numpy.savez("table.npz", X=m["X"], y=m["y"])'
_PANDAS = 'pandas.{}("FILE").to_csv("table.csv")'
# How the content starts, what that is called, what to do, and the code for it.
_UNREAD = (
    (rb"MATLAB 5\.0 MAT", "MATLAB", _REPACK, _SCIPY),
    (rb"MATLAB 7\.3 MAT|Octave-1-", "MATLAB", _EXPORT, ""),
    (rb"PAR1\x15", "Parquet", _CONVERT, _PANDAS.format("read_parquet")),
    (rb"ARROW1\0|FEA1\0", "Feather", _CONVERT, _PANDAS.format("read_feather")),
    (rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0", "Stata", _CONVERT, _PANDAS.format("read_stata")),
    (rb"\$FL[23]@", "SPSS", _EXPORT, ""),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", "SAS", _EXPORT, ""),
    (rb"\x89HDF|CDF[\x01\x02]", "HDF5/NetCDF", _EXPORT, ""),
    (rb"SQLite format 3", "SQLite", _EXPORT, ""),
    (rb"\x80[\x02-\x05]", "pickle", _EXPORT, ""),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "gzip/bzip2/xz/7z/RAR/zstd", _UNPACK, ""),
    (rb"%PDF-", "PDF", _COPY, ""),
    (rb"\{\\rtf", "RTF", _COPY, ""),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "PNG/JPEG/GIF", _EXPORT, ""),
    (rb"(?i:\s*<(?:!doctype html|html))", "HTML", _DOWNLOAD, ""),
    (rb"<\?xml", "XML", _EXPORT, ""),
    (rb"version https://git-lfs", "Git LFS", _DOWNLOAD, ""),
)
# These are packed like other things, so only the suffix tells.
_BY_SUFFIX = {
    **dict.fromkeys((".rds", ".rda", ".rdata"), ("R", _EXPORT)),
    **dict.fromkeys((".pt", ".pth"), ("PyTorch", _EXPORT)),
    **dict.fromkeys((".doc", ".docx", ".odt"), ("Word", _COPY)),
    ".numbers": ("Numbers", _EXPORT),
    ".ipynb": ("Jupyter", _EXPORT),
    ".zip": ("ZIP", _UNPACK),
}


def refuse_other_formats(content: bytes, name: str) -> None:
    """Raises InputError for a format that is known and not read."""
    message = _("{name} is in the {format} format, which cannot be opened here.")
    if known := _BY_SUFFIX.get(PurePath(name).suffix.lower()):
        raise InputError(sentences(message.format(name=name, format=known[0]), _(known[1])))
    for start, title, advice, code in _UNREAD:
        if re.match(start, content[:1000].removeprefix(b"\xef\xbb\xbf")):
            advice = _(advice).format(code=code.replace("FILE", name))
            raise InputError(sentences(message.format(name=name, format=title), advice))
    if name.lower().endswith(".mat") and b"\0" in content[:20]:  # version 4 has no mark, and Octave's text is read
        raise InputError(sentences(message.format(name=name, format="MATLAB"), _(_EXPORT)))


def values_in(content: bytes, name: str, encoding: str | None) -> NamedValues | None:
    """The columns of a format that is read whole. None for any other."""
    suffix = PurePath(name).suffix.lower()
    if content.startswith(b"\x93NUMPY") or suffix in (".npy", ".npz"):
        with _explained(name, "NumPy"):
            return _numpy_values(content, name)
    if suffix in JSON_SUFFIXES or re.match(rb'\s*\[\s*\{\s*"', content):
        with _explained(name, "JSON"):
            text = content.decode(encoding or json.detect_encoding(content))
            return _json_values(_parsed(text), name)
    if suffix == ".arff" or re.search(rb"(?im)^@relation\s", content[:20_000]):
        utf8 = decode(content, name, encoding or detect_encoding(content, name), unwatched)
        with _explained(name, "ARFF"):
            return arff_values(utf8.decode(), name)
    return None


@contextmanager
def _explained(name: str, title: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each library has its own, and lets others through
        message = _("{name} cannot be read as {format}: {cause}")
        raise InputError(message.format(name=name, format=title, cause=str(error)[:200])) from error


def _numpy_values(content: bytes, name: str) -> NamedValues:
    if content.startswith(b"PK"):
        check_bytes(name, sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        return spread(np.load(io.BytesIO(content), allow_pickle=False).items())
    return spread([("", np.lib.format.read_array(io.BytesIO(content), allow_pickle=False))])


def _parsed(text: str) -> Any:
    """One value, or a list of those that stand one on each line."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return json.loads("[" + re.sub(r"(?<=[}\]])(?=\s*\n\s*[{\[])", ",", text) + "]")


def _json_values(found: Any, name: str) -> NamedValues:
    """Records, rows or columns, as they are or wrapped in an object."""
    if isinstance(found, list) and found:
        if all(isinstance(row, dict) for row in found):
            records = list(map(_flat, found))
            keys = dict.fromkeys(key for record in records for key in record)
            check_size(name, len(records), len(keys))
            return spread((key, [record.get(key) for record in records]) for key in keys)
        if all(isinstance(row, list) and len(row) == len(found[0]) for row in found):
            is_headed = all(isinstance(cell, str) and not re.match(r"[-\d.]", cell) for cell in found[0])
            names = found.pop(0) if is_headed else [""] * len(found[0])
            return spread(zip(names, zip(*found, strict=True), strict=False))
        if not any(isinstance(row, list | dict) for row in found):
            return spread([("", found)])
    if isinstance(found, dict) and found:
        if isinstance(found.get("columns"), list) and isinstance(found.get("data"), list):  # pandas's “split”
            return spread(zip(found["columns"], zip(*found["data"], strict=True), strict=False))
        lists = {key: value for key, value in found.items() if isinstance(value, list) and value}
        tables = [value for value in lists.values() if isinstance(value[0], dict | list)]
        if len(tables) == len(lists) == 1:
            return _json_values(tables[0], name)
        if lists and not any(isinstance(value[0], dict) for value in tables):
            return spread(
                (key, np.array(value) if isinstance(value[0], list) else value) for key, value in lists.items()
            )
        if not lists and all(isinstance(value, dict) for value in found.values()):
            if all(key.isdigit() for key in found):  # pandas's “index”
                return _json_values(list(found.values()), name)
            labels = dict.fromkeys(label for column in found.values() for label in column)
            check_size(name, len(labels), len(found))
            return spread((key, list(map(column.get, labels))) for key, column in found.items())
    message = _("{name} does not hold one table. JSON is read as a list of records, such as {example}.")
    raise InputError(message.format(name=name, example='[{"x": 1, "y": 2}, {"x": 2, "y": 5}]'))


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """The record with {"size": {"width": 2}} as {"size.width": 2}."""
    if dict not in map(type, record.values()):
        return record
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{key}.{inner}": each for inner, each in _flat(value).items()})
        else:
            flat[key] = value
    return flat
