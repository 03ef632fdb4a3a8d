"""Standard output and error, which may be redirected, closed by their reader, or not there at all."""

import ctypes
import errno
import io
import os
import sys
import traceback
from collections.abc import Callable

_ERROR_ICON = 0x10


def use_utf8() -> None:
    """Windows would write files and pipes in a code page that lacks η and Chinese. Its console has both."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if is_chosen else "utf-8", errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader, such as `head`, has seen enough. Windows reports that as an invalid argument."""
    is_invalid_write = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid_write)


def without_console(command: Callable[[], int], show: Callable[[str], object]) -> int:
    """Run a command whose words nobody can read. If it fails, show them."""
    said = io.StringIO()
    sys.stdout = sys.stderr = said
    try:
        status = command()
    except Exception:
        traceback.print_exc()
        status = 1
    if status:
        show(said.getvalue().removeprefix("gd-explorer: "))
    return status


def message_box(text: str) -> None:
    """Windows's own, since it may be Qt that has failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "gd-explorer", _ERROR_ICON)
