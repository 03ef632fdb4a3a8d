"""The command line. Heavy libraries load only once the arguments are understood."""

import gc
import locale
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from gd_explorer.base import i18n
from gd_explorer.base.errors import InputError
from gd_explorer.cli.parsing import COMMANDS, Parser, language_in


def program() -> None:
    """`main` as a whole process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small: more threads only spin
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")  # nothing uses OpenGL, and its driver is large
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # or numba loads it, if it happens to be installed
    gc.set_threshold(200_000)  # importing numba and Qt makes many objects and no garbage
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # η must not crash a legacy console
    status = main(sys.argv[1:])
    gc.freeze()  # which spares the exit a walk through them all
    sys.exit(status)


def main(arguments: Sequence[str]) -> int:
    arguments = list(arguments)
    try:
        language, arguments = language_in(arguments)
        chinese = (locale.getlocale()[0] or "").lower().startswith(("zh", "chinese"))
        i18n.set_language(language or ("zh" if chinese else "en"))
        name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "window"
        command = import_module(f"gd_explorer.cli.{name}")
        parser = Parser(name)
        command.add_arguments(parser)
        options = parser.parse_args(arguments)
        options.language = language
        command.run(options)
    except InputError as error:
        print(f"gd-explorer: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("gd-explorer: " + i18n._("Cancelled."), file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
