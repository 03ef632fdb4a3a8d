"""The command line. Heavy libraries load only once the arguments are understood."""

import gc
import locale
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from gd_explorer.base import i18n
from gd_explorer.base.errors import InputError
from gd_explorer.base.startup import trim_process
from gd_explorer.cli import streams


def program() -> None:
    """`main` as a whole process."""
    trim_process()
    streams.use_utf8()
    command = partial(main, sys.argv[1:])
    try:
        sys.exit(command() if sys.stderr else streams.without_console(command, streams.message_box))
    finally:
        gc.freeze()  # which spares the exit a walk through all objects


def main(arguments: Sequence[str]) -> int:
    """Run the command that the arguments name. Returns the exit status."""
    from gd_explorer.cli.parsing import COMMANDS, Parser, language_in  # it loads numpy, so not before `trim_process`

    try:
        language, arguments = language_in(list(arguments))
        i18n.set_language(language or _system_language())
        name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "window"
        command = import_module(f"gd_explorer.cli.{name}")
        parser = Parser(name)
        command.add_arguments(parser)
        options = parser.parse_args(arguments)
        options.language = language
        status = int(command.run(options) or 0)
        print(end="", flush=True)  # so that a closed pipe is met here, and not on the way out
        return status
    except InputError as error:
        print(f"gd-explorer: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("gd-explorer: " + i18n._("Cancelled."), file=sys.stderr)
        return 130
    except OSError as error:
        if not streams.is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _system_language() -> str:
    # The name as the system gives it: `locale.getlocale` raises for one that Python's own table lacks.
    name = locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
