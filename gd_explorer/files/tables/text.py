"""From a file's bytes to UTF-8 in which every line ends with a line feed."""

import io
import re

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.sizes import CHUNK, MAX_LINE, MAX_LINES, check_size

_WIDE_DIGIT = re.compile("[０-９]")
_INVISIBLE = "\0\x1a\x1e\x1f\ufeff\u200b\u200e\u200f"


def detect_encoding(content: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    if encoding is None:
        raise InputError(
            _("{name} does not look like text. If it is, choose its encoding (--encoding).").format(name=name)
        )
    return "utf-8" if encoding == "ascii" else encoding.lower()  # only the start of the file was examined


def decode(content: bytes, name: str, encoding: str, progress: Progress) -> bytearray:
    source, text, lines = io.BytesIO(content), bytearray(), 0
    try:
        stream = io.TextIOWrapper(source, encoding, errors="replace")
        while chunk := stream.read(CHUNK):
            text += plain(chunk).encode(errors="replace")
            lines += chunk.count("\n")
            check_size(name, rows=lines if lines > MAX_LINES else 0)
            if len(text) - text.rfind(b"\n") > MAX_LINE:
                raise InputError(_("Line {line} of {name} is too long to be a row.").format(line=lines + 1, name=name))
            progress(source.tell() / len(content))
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        message = _("{name} cannot be read in the encoding “{encoding}”. Choose another encoding (--encoding).")
        raise InputError(message.format(name=name, encoding=encoding)) from error
    if not text.endswith(b"\n"):
        text += b"\n"
    return text


def plain(chunk: str) -> str:
    for character in _INVISIBLE:
        if character in chunk:
            chunk = chunk.replace(character, "")
    return chunk if chunk.isascii() else _WIDE_DIGIT.sub(lambda digit: str(int(digit[0])), chunk)
