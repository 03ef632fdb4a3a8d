"""From a file's bytes to UTF-8 in which every line ends with a line feed."""

import io
import math
import re

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.sizes import CHUNK, HEAD_BYTES, HEAD_ROWS, MAX_LINE, MAX_LINES, check_size
from gd_explorer.files.tables.values.numbers import TYPED
from gd_explorer.scene.reading import key_of

Text = bytes | bytearray

_WIDE_DIGIT = re.compile("[０-９]")
_INVISIBLE = "\0\x1a\x1e\x1f\ufeff\u200b\u200e\u200f"


def line_end(text: Text, at: int) -> int:
    """The byte after the line in which `at` lies."""
    return text.find(b"\n", at) + 1 or len(text)


def count_lines(text: Text) -> int:
    data = np.frombuffer(text, np.uint8)  # several times as fast as bytes.count
    return sum(int(np.count_nonzero(data[at : at + CHUNK] == ord("\n"))) for at in range(0, len(data), CHUNK))


def after_lines(text: Text, count: int, start: int = 0) -> int:
    """The byte after `count` lines from `start`."""
    for _line in range(count):
        start = line_end(text, start)
    return start


def head_of(text: Text, start: int = 0) -> Text:
    """The first lines from `start`, by which the layout is worked out."""
    return text[start : min(line_end(text, start + HEAD_BYTES), after_lines(text, HEAD_ROWS, start))]


def detect_encoding(content: bytes, name: str) -> str:
    """The encoding, judged by the lines that are not ASCII, because digits would drown their evidence."""
    import chardet

    sample = b""
    start = 0
    while start < len(content) and len(sample) < HEAD_BYTES:
        chunk = content[start : line_end(content, start + CHUNK)]
        if not chunk.isascii():
            sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
        start += len(chunk)
    encoding = chardet.detect(sample or content[:4096], encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    if encoding is None:
        message = _("{name} does not look like text. If it is, choose its encoding (--encoding).")
        raise InputError(message.format(name=name), key=key_of("encoding"))
    return "utf-8" if encoding == "ascii" else encoding.lower()


def decode(content: bytes, name: str, encoding: str, progress: Progress) -> bytearray:
    source = io.BytesIO(content)
    text = bytearray()
    lines = 0
    try:
        stream = io.TextIOWrapper(source, encoding, errors="replace")
        while chunk := stream.read(CHUNK):
            encoded = plain(chunk).encode(errors="replace")
            text += encoded
            lines += count_lines(encoded)
            if lines > MAX_LINES:
                check_size(name, rows=lines)
            if len(text) - text.rfind(b"\n") > MAX_LINE:
                message = _("Line {line} of {name} is too long to be a row.")
                raise InputError(message.format(line=lines + 1, name=name), line=lines + 1)
            progress(source.tell() / len(content))
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        message = _("{name} cannot be read in the encoding “{encoding}”. Choose another encoding (--encoding).")
        raise InputError(message.format(name=name, encoding=encoding), key=key_of("encoding")) from error
    if not text.endswith(b"\n"):
        text += b"\n"
    return text


def as_cell(value: object) -> str:
    """A value that has a type, as the text of a cell."""
    if isinstance(value, np.number):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return ""
    if type(value) in (float, int):
        return repr(value).removesuffix(".0") + TYPED
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else plain(str(value)).replace("\n", " ").replace("\r", " ")


def plain(chunk: str) -> str:
    """The text without invisible characters, and with full-width digits as ordinary ones."""
    for character in _INVISIBLE:
        if character in chunk:
            chunk = chunk.replace(character, "")
    return chunk if chunk.isascii() else _WIDE_DIGIT.sub(lambda digit: str(int(digit[0])), chunk)
