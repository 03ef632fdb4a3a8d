"""The commands, and the arguments that they share. Each command is a module with `add_arguments` and `run`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import LANGUAGES, N_, _
from gd_explorer.cli.reading import add_reading
from gd_explorer.rules.losses import LOSS_SETTINGS, LOSSES
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.conversion import convert
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.schema import SCALINGS, Scene

if TYPE_CHECKING:
    from gd_explorer.engine.solution import Solution
    from gd_explorer.teaching.homework.report import Check

COMMANDS = {
    "run": N_("Solve a scene and print how each run ended."),
    "export": N_("Write a picture, a movie, slides or numbers."),
    "check": N_("Compare your own loop's history with a run, and find its bug."),
    "lessons": N_("List the lessons."),
}

# An option's name is the last part of its key.
_OVERRIDES: dict[str, dict[str, Any]] = {
    "model.degree": {"type": int},
    "model.loss": {"choices": tuple(LOSSES)},
    **{f"model.{key}": {"type": type(setting.default)} for key, setting in LOSS_SETTINGS.items()},
    "model.l1": {"type": float},
    "model.l2": {"type": float},
    "model.fixed_b": {"type": float},
    "data.formula": {"type": str},
    "data.test_fraction": {"type": float},
    "every_run.optimizer": {"choices": tuple(OPTIMIZERS)},
    "every_run.learning_rate": {"type": float},
    **{f"every_run.{key}": {"type": type(setting.default)} for key, setting in OPTIMIZER_SETTINGS.items()},
    "every_run.schedule": {"choices": tuple(SCHEDULES)},
    "every_run.scaling": {"choices": tuple(SCALINGS)},
    "every_run.batch_size": {"type": int},
    "every_run.shuffle": {"action": argparse.BooleanOptionalAction},
    "every_run.max_steps": {"type": int},
    "every_run.tolerance": {"type": float},
}

_PLACEHOLDERS: dict[object, dict[str, Any]] = {int: {"metavar": "N"}, float: {"metavar": "N"}, str: {"metavar": "TEXT"}}

# What argparse itself says to users. It looks its words up through its module's `_`.
_ARGPARSE_WORDS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("expected one argument"),
    N_("ignored explicit argument %r"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)
vars(argparse)["_"] = lambda text: _(text) if text in _ARGPARSE_WORDS else text


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str) -> None:
        is_window = command not in COMMANDS
        super().__init__(
            prog="gd-explorer" if is_window else f"gd-explorer {command}",
            description=_window_description() if is_window else _(COMMANDS[command]),
            usage=_("%(prog)s [options]") if command == "lessons" else _("%(prog)s [SOURCE] [options]"),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--language", choices=tuple(LANGUAGES))

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _window_description() -> str:
    others = [f"  gd-explorer {name:8} {_(summary)}" for name, summary in COMMANDS.items()]
    return "\n".join([_("Open the window. Also:"), "", *others])


def language_in(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The language is needed before anything else is said, and may stand anywhere."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--language", choices=tuple(LANGUAGES))
    try:
        known, rest = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise InputError(str(error)) from None
    return known.language, rest


def add_source(parser: Parser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help=_("a scene file, a table or a lesson's name"))
    parser.add_argument("--page", type=int, metavar="N", help=_("a page of a lesson or a lecture, counted from 1"))
    parser.add_argument("--notation", choices=tuple(NOTATIONS), help=_("The letters that your course uses"))
    path_help = _("your own loop's history: a table, a log or a .npy; repeatable")
    parser.add_argument("--path", action="append", default=[], type=Path, metavar="FILE", help=path_help)
    parser.add_argument("--every", type=int, metavar="N", help=_("the steps between its rows, or before its only one"))
    add_reading(parser)
    overrides = parser.add_argument_group(_("overriding the scene, in every run"))
    for key, details in _OVERRIDES.items():
        flag = "--" + key.rpartition(".")[2].replace("_", "-")
        placeholder = _PLACEHOLDERS.get(details.get("type"), {})  # with none, the choices are listed
        overrides.add_argument(flag, dest=key, **placeholder, **details)


def overrides_of(options: argparse.Namespace) -> dict[str, Any]:
    return {key: getattr(options, key) for key in _OVERRIDES if getattr(options, key) is not None}


def is_untouched(options: argparse.Namespace) -> bool:
    """Whether the scene is just what the source holds, but perhaps for its notation."""
    return not (options.x or options.y or options.path or overrides_of(options))


def scene_of(options: argparse.Namespace) -> Scene:
    """The source's scene, with each history as one more run."""
    from gd_explorer.files.sources import solve

    scene = source_scene(options)
    for path in options.path:
        scene = checked_path(solve(scene), path, options.every).scene
    return scene


def checked_path(solution: "Solution", path: Path, every: int | None) -> "Check":
    from gd_explorer.files.histories import checked_history

    return checked_history(solution, path, every)


def source_scene(options: argparse.Namespace) -> Scene:
    from gd_explorer.files import lectures, sources  # they bring the engine, which --help can do without

    reading = convert({key: getattr(options, key, None) for key in Reading.__struct_fields__}, Reading)
    overrides = overrides_of(options)
    sets_run = any(key.startswith(("run.", "every_run.")) for key in overrides)  # a given rate suits scaled rows
    classes = "model.loss" in overrides and LOSSES[overrides["model.loss"]].classifies
    scene = sources.load(
        options.source, options.x, options.y, reading, page=options.page, scaled=sets_run, classes=classes
    )
    if options.notation:
        overrides["view.notation"] = options.notation
        if options.source and sources.is_lesson(options.source):  # whose runs' names have letters too
            scene = replace(scene, runs=lectures.lesson(options.source, options.notation).page(options.page).scene.runs)
    return sources.edited(scene, overrides)
